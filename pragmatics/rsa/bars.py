"""Probability distributions as bar charts, in text and in SVG."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from html import escape
from typing import NamedTuple

from semparse.render.terminal import columns, paint, printable

_LONGEST_FRACTION = 15
_EIGHTHS = ("", *"▏▎▍▌▋▊▉")
_CELLS = 24
_FONT = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"  # so that widths are known
_COLUMN, _LINE, _BAR, _MARGIN = 9, 22, 240, 16  # pixels


class Bar(NamedTuple):
    name: str
    share: float
    figure: str


class Chart(NamedTuple):
    title: str
    bars: list[Bar]


def chart(title: str, distribution: Mapping[str, Fraction | float]) -> Chart:
    bars = [Bar(printable(str(name)), float(p), _figure(p)) for name, p in distribution.items()]
    return Chart(printable(title) + ": undefined" * (not bars), bars)


def _figure(p: Fraction | float) -> str:
    shown = isinstance(p, Fraction) and p.denominator > 1 and len(str(p)) <= _LONGEST_FRACTION
    return f"{float(p):.3f}" + f"  {p}" * shown


def _widths(charts: Sequence[Chart]) -> tuple[int, int]:
    """The columns that the names take, and the figures."""
    bars = [bar for each in charts for bar in each.bars]
    return max((columns(bar.name) for bar in bars), default=0), max((len(bar.figure) for bar in bars), default=0)


def text(charts: Sequence[Chart], colour: bool, width: int | None) -> str:
    names, figures = _widths(charts)
    cells = _CELLS if width is None else max(4, min(_CELLS, width - names - figures - 6))
    lines = []
    for title, bars in charts:
        lines.append(paint(title, "word", colour))
        for name, share, figure in bars:
            whole, part = divmod(round(share * cells * 8), 8)
            bar = paint(("█" * whole + _EIGHTHS[part]).ljust(cells), "meaning", colour)
            lines.append(f"  {name}{' ' * (names - columns(name))}  {bar}  {figure}")
    return "\n".join(lines)


def svg(charts: Sequence[Chart], title: str) -> str:
    names, figures = _widths(charts)
    left = _MARGIN + (names + 3) * _COLUMN
    parts, y = [], _MARGIN
    for heading, bars in charts:
        parts.append(f'<text x="{_MARGIN}" y="{y + 15}" font-weight="bold" fill="#173a70">{escape(heading)}</text>')
        for name, share, figure in bars:
            y += _LINE
            parts += [
                f'<text x="{left - _COLUMN}" y="{y + 15}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{left}" y="{y + 2}" width="{_BAR}" height="16" fill="#eef1f5"/>',
                f'<rect x="{left}" y="{y + 2}" width="{share * _BAR:.1f}" height="16" fill="#0a6355"/>',
                f'<text x="{left + _BAR + _COLUMN}" y="{y + 15}" xml:space="preserve">{figure}</text>',
            ]
        y += _LINE + 8
    headings = [_MARGIN + columns(each.title) * _COLUMN for each in charts]
    width, height = max(left + _BAR + (figures + 1) * _COLUMN, *headings) + _MARGIN, y + 8
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" role="img">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
            f'<g font-family="{_FONT}" font-size="14" fill="#111111">',
            *parts,
            "</g>",
            "</svg>",
        ]
    )
