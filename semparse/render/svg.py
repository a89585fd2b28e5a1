"""Trees and derivations as stand-alone SVG.

Styles are attributes, not a style sheet, which would leak into the rest of a notebook.
"""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from semparse.render.layout import Figure, Metrics, place_derivation, place_tree
from semparse.render.nodes import flatten
from semparse.render.terminal import columns
from semparse.tree import Tree

_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_STYLES = {  # size in pixels, and other attributes
    "label": (17, 'fill="#173a70" font-weight="bold"'),
    "word": (18, 'fill="#111111" font-style="italic"'),
    "meaning": (15, 'fill="#0a6355"'),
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
_MARGIN, _GAP, _ROOM, _LINE = 16, 22, 300, 21
_BRANCH, _RULE = 30, 18  # the space between tiers


def svg(tree: Tree) -> str:
    place, strokes, space = (
        (place_tree, _branches, _BRANCH) if tree.combinator is None else (place_derivation, _rules, _RULE)
    )
    figure = place(flatten(tree), Metrics(_measure, _GAP, _ROOM))
    tops = [0]
    for tier in figure.tiers:
        tops.append(tops[-1] + _LINE * max(len(node.lines) for node in tier) + space)
    width, height = figure.width + 2 * _MARGIN, tops[-1] - space + 2 * _MARGIN
    texts = [
        _text(line.text, line.role, node.x, top + i * _LINE + 16)
        for tier, top in zip(figure.tiers, tops, strict=False)
        for node in tier
        for i, line in enumerate(node.lines)
    ]
    sentence = " ".join(word.text for tier in figure.tiers for word in tier if word.role == "word")
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" role="img">',
            f"<title>{escape(sentence)}</title>",
            f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})" font-family="{_FONT}" text-anchor="middle">',
            *strokes(figure, tops),
            *texts,
            "</g>",
            "</svg>",
        ]
    )


def _measure(role: str, text: str) -> int:
    return round(_STYLES[role][0] * sum(_EMS.get(c, _OTHER_EM * columns(c)) for c in text))


def _text(text: str, role: str, x: int, y: int) -> str:
    size, style = _STYLES[role]
    return f'<text x="{x}" y="{y}" font-size="{size}" {style}>{escape(text)}</text>'


def _path(steps: str, style: str = "") -> str:
    return f'<path d="{steps}" fill="none" stroke="#5c6470" stroke-width="1.4"{style}/>'


def _branches(figure: Figure, tops: list[int]) -> Iterator[str]:
    for tier, top, below in zip(figure.tiers[:-1], tops, tops[1:], strict=False):
        # Branches part under the tallest node of the tier, so that none crosses a neighbour's text.
        fork = below - _BRANCH + 3
        for node in tier:
            stem = f"M{node.x} {top + _LINE * len(node.lines) + 3}V{fork}"
            yield _path(stem + "".join(f"M{node.x} {fork}L{c.x} {below - 2}" for c in node.children))
            for child in node.children:
                if not child.children and below < tops[-2]:
                    yield _path(f"M{child.x} {below + 2}V{tops[-2] - 2}", ' stroke-dasharray="2 4"')


def _rules(figure: Figure, tops: list[int]) -> Iterator[str]:
    for tier, top in zip(figure.tiers[1:], tops[1:], strict=False):
        y = top - _RULE // 2
        for node in tier:
            right, name = node.left + node.width, _measure("combinator", node.combinator)
            yield _path(f"M{node.left} {y}H{right - name - 3 * bool(name)}")
            if name:
                yield _text(node.combinator, "combinator", right - name // 2, y + 5)
