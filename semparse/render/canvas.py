"""What the drawings of charts and worlds share. Their type and colours are those of trees."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from semparse.render.svg import _FONT, _MARGIN, _STYLES, _measure, _text
from semparse.render.terminal import printable

MARKED = 'fill="#fff1c2" stroke="#9a6a00" stroke-width="2"'
PLAIN = 'fill="#f1f5fb" stroke="#9fb0c8"'
_LONGEST_TIP = 2_000


def measure(role: str, text: str) -> int:
    return _measure(role, printable(text))


def text(words: str, role: str, x: float, y: float) -> str:
    """Centred on `x` and `y`."""
    return _text(printable(words), role, round(x), round(y + _STYLES[role][0] * 0.35))


def clipped(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def box(x: float, y: float, width: float, height: float, style: str) -> str:
    """Centred on `x` and `y`."""
    corner = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}"'
    return f'<rect {corner} width="{width:.0f}" height="{height:.0f}" rx="7" {style}/>'


def titled(title: str, parts: Iterable[str]) -> str:
    return f"<g><title>{escape(printable(clipped(title, _LONGEST_TIP)))}</title>{''.join(parts)}</g>"


def document(title: str, width: float, height: float, parts: Iterable[str]) -> str:
    size = round(width) + 2 * _MARGIN, round(height) + 2 * _MARGIN
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">'.format(*size),
            f"<title>{escape(printable(title))}</title>",
            '<rect width="{}" height="{}" rx="6" fill="#ffffff"/>'.format(*size),
            f'<g transform="translate({_MARGIN} {_MARGIN})" font-family="{_FONT}" text-anchor="middle">',
            *parts,
            "</g>",
            "</svg>",
        ]
    )
