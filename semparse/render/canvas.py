"""What all SVG drawings share: their type, colours and frame.

Styles are attributes, not a style sheet, which would leak into the rest of a notebook.
"""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from semparse.render.terminal import clipped, columns, printable

MARKED = 'fill="#fff1c2" stroke="#9a6a00" stroke-width="2"'
PLAIN = 'fill="#f1f5fb" stroke="#9fb0c8"'
_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_STYLES = {  # size in pixels, and other attributes
    "label": (17, 'fill="#173a70" font-weight="bold"'),
    "word": (18, 'fill="#111111" font-style="italic"'),
    "meaning": (15, 'fill="#0a6355"'),
    "note": (13, 'fill="#9c2a5b"'),
    "combinator": (14, 'fill="#9c2a5b" font-weight="bold"'),
    "faint": (18, 'fill="#5c6470"'),
}
# The viewer picks the font, so widths are generous estimates, in ems.
_EMS = (
    dict.fromkeys("abcdeghknopqsuvxyz0123456789λ=<>_", 0.58)
    | dict.fromkeys(" !'(),./:;I[\\]fijlrt-ι", 0.33)
    | dict.fromkeys("%@MWmw—…→↔", 0.98)
)
_OTHER_EM = 0.76
_MARGIN, _LONGEST_TIP = 16, 2_000


def measure(role: str, text: str) -> int:
    return round(_STYLES[role][0] * sum(_EMS.get(c, _OTHER_EM * columns(c)) for c in printable(text)))


def written(words: str, role: str, x: int, baseline: int) -> str:
    size, style = _STYLES[role]
    return f'<text x="{x}" y="{baseline}" font-size="{size}" {style}>{escape(printable(words))}</text>'


def text(words: str, role: str, x: float, y: float) -> str:
    """Centred on `x` and `y`."""
    return written(words, role, round(x), round(y + _STYLES[role][0] * 0.35))


def box(x: float, y: float, width: float, height: float, style: str) -> str:
    """Centred on `x` and `y`."""
    corner = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}"'
    return f'<rect {corner} width="{width:.0f}" height="{height:.0f}" rx="7" {style}/>'


def titled(title: str, parts: Iterable[str]) -> str:
    return f"<g><title>{escape(printable(clipped(title, _LONGEST_TIP)))}</title>{''.join(parts)}</g>"


def document(title: str, width: float, height: float, parts: Iterable[str], shrinks: bool = False) -> str:
    """One that `shrinks` is a single image, no wider than the page that it is put in."""
    image = ' style="max-width:100%;height:auto" role="img"' if shrinks else ""
    size = round(width) + 2 * _MARGIN, round(height) + 2 * _MARGIN
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}"{2}>'.format(
                *size, image
            ),
            f"<title>{escape(printable(title))}</title>",
            '<rect width="{}" height="{}" rx="6" fill="#ffffff"/>'.format(*size),
            f'<g transform="translate({_MARGIN} {_MARGIN})" font-family="{_FONT}" text-anchor="middle">',
            *parts,
            "</g>",
            "</svg>",
        ]
    )
