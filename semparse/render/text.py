"""Trees and derivations in box-drawing characters."""

from __future__ import annotations

import sys
from collections import defaultdict

from semparse.render.layout import Figure, Metrics, place_derivation, place_tree, start
from semparse.render.nodes import Line, Node, flatten
from semparse.render.outline import outline
from semparse.render.terminal import columns, paint
from semparse.tree import Tree

# Ever tighter wrapping to try. Below the last, an outline reads better.
_ROOMS = (sys.maxsize, 60, 48, 40, 32, 26, 21, 17)
_WIDEST = 1_000  # where no width is given; a figure's area grows with the square of a long sentence

_Canvas = defaultdict[int, dict[int, Line]]  # row, then column


def text(tree: Tree, colour: bool, width: int | None) -> str:
    nodes = flatten(tree)
    place, sketch = (place_tree, _tree) if tree.combinator is None else (place_derivation, _derivation)
    width = width or _WIDEST
    words_fit = sum(columns(node.text) + 2 for node in nodes if not node.children and " " not in node.text) <= 2 * width
    for room in _ROOMS if words_fit else ():
        figure = place(nodes, Metrics(lambda _, text: columns(text), 2, room))
        if figure.width <= width:
            canvas = sketch(figure)
            return "\n".join(_row(canvas[y], colour) for y in sorted(canvas))
    return outline(nodes, colour, width)


def _tree(figure: Figure) -> _Canvas:
    canvas: _Canvas = defaultdict(dict)
    top = 0
    stems: list[Node] = []  # words on their way down to the last tier
    for tier in figure.tiers[:-1]:
        fork = top + max(len(node.lines) for node in tier)
        for word in stems:
            _stem(canvas, word.x, top, fork + 1)
        for node in tier:
            _write(canvas, node, top)
            _stem(canvas, node.x, top + len(node.lines), fork)
            canvas[fork][node.children[0].x] = Line(_fork(node), "faint")
            stems += [child for child in node.children if not child.children]
        top = fork + 1
    for word in figure.tiers[-1]:
        _write(canvas, word, top)
    return canvas


def _stem(canvas: _Canvas, x: int, top: int, bottom: int) -> None:
    for y in range(top, bottom):
        canvas[y][x] = Line("│", "faint")


def _fork(node: Node) -> str:
    if len(node.children) == 1:
        return "│"
    down = {child.x for child in node.children}
    inner = range(min(down) + 1, max(down))
    return "┌" + "".join("─┬┴┼"[(x in down) + 2 * (x == node.x)] for x in inner) + "┐"


def _derivation(figure: Figure) -> _Canvas:
    canvas: _Canvas = defaultdict(dict)
    top = 0
    for tier in figure.tiers:
        for node in tier:
            if node.children:
                length = node.width - columns(node.combinator)
                canvas[top - 1][node.left] = Line("─" * length, "faint")
                canvas[top - 1][node.left + length] = Line(node.combinator, "combinator")
            _write(canvas, node, top)
        top += max(len(node.lines) for node in tier) + 1
    return canvas


def _write(canvas: _Canvas, node: Node, top: int) -> None:
    for y, line in enumerate(node.lines, top):
        canvas[y][start(node.x, columns(line.text))] = line


def _row(cells: dict[int, Line], colour: bool) -> str:
    row, end = "", 0
    for x, (text, role) in sorted(cells.items()):
        row += " " * (x - end) + paint(text, role, colour)
        end = x + columns(text)
    return row
