"""A listener or a speaker: a table of probabilities that draws itself as bar charts, in text or SVG."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from semparse.errors import SemparseError, suggest
from semparse.render.canvas import document
from semparse.render.terminal import columns, paint, printable

FORMATS = ("text", "svg")
Distribution = Mapping[str, Any]
_LONGEST_FRACTION = 15
_EIGHTHS = ("", *"▏▎▍▌▋▊▉")
_CELLS = 24
_FONT = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"  # so that widths are known
_COLUMN, _LINE, _BAR = 9, 22, 240  # pixels


class Agent(Mapping[str, Distribution]):
    """`listener[utterance][state]`, or `speaker[state][utterance]`: floats, unless `exact` (or symbolic).

    A row is empty if the utterance is true in no possible state, or the state has nothing that a speaker could say.
    """

    def __init__(self, name: str, rows: Mapping[str, Distribution], exact: bool) -> None:
        self.name, self._rows, self.exact = name, rows, exact

    def __getitem__(self, given: str) -> Distribution:
        return self._rows[given]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return self.draw()

    def _repr_svg_(self) -> str:
        return self.draw("svg")

    def draw(self, format: str = "text", *, colour: bool = False, width: int | None = None) -> str:
        """As `text` or `svg`. `colour` and `width` (in columns) are for text."""
        if format not in FORMATS:
            raise SemparseError(f"unknown format '{format}'{suggest(format, FORMATS)}; use {', '.join(FORMATS)}")
        charts = [_chart(f"{self.name} | {given}", row) for given, row in self.items()]
        return _text(charts, colour, width) if format == "text" else _svg(charts, self.name)


class Bar(NamedTuple):
    name: str
    share: float
    figure: str


class BarChart(NamedTuple):
    title: str
    bars: list[Bar]


def _chart(title: str, distribution: Mapping[str, Any]) -> BarChart:
    bars = [Bar(printable(str(name)), as_float(p) or 0, _figure(p)) for name, p in distribution.items()]
    return BarChart(printable(title if bars else f"{title}: undefined"), bars)


def as_float(p: Any) -> float | None:
    """None for an expression with variables."""
    return None if getattr(p, "free_symbols", None) else float(p)


def _figure(p: Any) -> str:
    if as_float(p) is None:
        return printable(str(p))
    shown = getattr(p, "denominator", 1) > 1 and len(str(p)) <= _LONGEST_FRACTION
    return f"{float(p):.3f}  {p}" if shown else f"{float(p):.3f}"


def _widths(charts: Sequence[BarChart]) -> tuple[int, int]:
    """The columns that the names take, and the figures."""
    bars = [bar for each in charts for bar in each.bars]
    return max((columns(bar.name) for bar in bars), default=0), max((len(bar.figure) for bar in bars), default=0)


def _text(charts: Sequence[BarChart], colour: bool, width: int | None) -> str:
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


def _svg(charts: Sequence[BarChart], title: str) -> str:
    names, figures = _widths(charts)
    left = (names + 3) * _COLUMN
    parts, y = [], 0
    for heading, bars in charts:
        parts.append(f'<text y="{y + 15}" font-weight="bold" fill="#173a70">{escape(heading)}</text>')
        for name, share, figure in bars:
            y += _LINE
            parts += [
                f'<text x="{left - _COLUMN}" y="{y + 15}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{left}" y="{y + 2}" width="{_BAR}" height="16" fill="#eef1f5"/>',
                f'<rect x="{left}" y="{y + 2}" width="{share * _BAR:.1f}" height="16" fill="#0a6355"/>',
                f'<text x="{left + _BAR + _COLUMN}" y="{y + 15}" xml:space="preserve">{escape(figure)}</text>',
            ]
        y += _LINE + 8
    width = max(left + _BAR + (figures + 1) * _COLUMN, *[columns(each.title) * _COLUMN for each in charts])
    style = f'<g font-family="{_FONT}" font-size="14" fill="#111111" text-anchor="start">'
    return document(title, width, y - 8, [style, *parts, "</g>"], shrinks=True)
