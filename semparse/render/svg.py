"""Trees and derivations as stand-alone SVG."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.render.canvas import document, measure, written
from semparse.render.layout import Figure, Metrics, flatten, place_derivation, place_tree
from semparse.tree import Tree

_GAP, _ROOM, _LINE = 22, 300, 21
_BRANCH, _RULE = 30, 18  # the space between tiers


def svg(tree: Tree) -> str:
    place, strokes, space = (
        (place_tree, _branches, _BRANCH) if tree.combinator is None else (place_derivation, _rules, _RULE)
    )
    figure = place(flatten(tree), Metrics(measure, _GAP, _ROOM))
    tops = [0]
    for tier in figure.tiers:
        tops.append(tops[-1] + _LINE * max(len(node.lines) for node in tier) + space)
    texts = [
        written(line.text, line.role, node.x, top + i * _LINE + 16)
        for tier, top in zip(figure.tiers, tops, strict=False)
        for node in tier
        for i, line in enumerate(node.lines)
    ]
    sentence = " ".join(word.text for tier in figure.tiers for word in tier if word.role == "word")
    return document(sentence, figure.width, tops[-1] - space, [*strokes(figure, tops), *texts], shrinks=True)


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
            right, name = node.left + node.width, measure("combinator", node.combinator)
            yield _path(f"M{node.left} {y}H{right - (name + 3 if name else 0)}")
            if name:
                yield written(node.combinator, "combinator", right - name // 2, y + 5)
