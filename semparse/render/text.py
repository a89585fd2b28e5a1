"""Trees and derivations in box-drawing characters, or as an indented outline where that would be too wide."""

from __future__ import annotations

import sys
from collections import defaultdict

from semparse.render.layout import Figure, Metrics, StyledText, TreeBox, flatten, place_derivation, place_tree, start
from semparse.render.terminal import columns, paint
from semparse.render.wrap import wrap
from semparse.tree import Tree

# Ever tighter wrapping to try. Below the last, an outline reads better.
_ROOMS = (sys.maxsize, 60, 48, 40, 32, 26, 21, 17)
_WIDEST = 1_000  # where no width is given; a figure's area grows with the square of a long sentence

_Canvas = defaultdict[int, dict[int, StyledText]]  # row, then column
_NARROWEST = 16  # any less leaves no room beside the margin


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
    stems: list[TreeBox] = []  # words on their way down to the last tier
    for tier in figure.tiers[:-1]:
        fork = top + max(len(node.lines) for node in tier)
        for word in stems:
            _stem(canvas, word.x, top, fork + 1)
        for node in tier:
            _write(canvas, node, top)
            _stem(canvas, node.x, top + len(node.lines), fork)
            canvas[fork][node.children[0].x] = StyledText(_fork(node), "faint")
            stems += [child for child in node.children if not child.children]
        top = fork + 1
    for word in figure.tiers[-1]:
        _write(canvas, word, top)
    return canvas


def _stem(canvas: _Canvas, x: int, top: int, bottom: int) -> None:
    for y in range(top, bottom):
        canvas[y][x] = StyledText("│", "faint")


def _fork(node: TreeBox) -> str:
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
                canvas[top - 1][node.left] = StyledText("─" * length, "faint")
                canvas[top - 1][node.left + length] = StyledText(node.combinator, "combinator")
            _write(canvas, node, top)
        top += max(len(node.lines) for node in tier) + 1
    return canvas


def _write(canvas: _Canvas, node: TreeBox, top: int) -> None:
    for y, line in enumerate(node.lines, top):
        canvas[y][start(node.x, columns(line.text))] = line


def _row(cells: dict[int, StyledText], colour: bool) -> str:
    row, end = "", 0
    for x, (text, role) in sorted(cells.items()):
        row += " " * (x - end) + paint(text, role, colour)
        end = x + columns(text)
    return row


def outline(nodes: list[TreeBox], colour: bool, width: int) -> str:
    width = max(width, _NARROWEST)
    rows = []
    # What stands before each node's first row, and before everything under that row.
    margins = {nodes[0]: ("", "")}
    for node in nodes:
        if node not in margins:
            continue  # a word, shown beside its parent
        first, under = margins.pop(node)
        parts = [_name(node), StyledText(node.combinator, "combinator")]
        if any(child.children for child in node.children):
            margins |= dict.fromkeys(node.children, (under + "├─ ", under + "│  "))
            margins[node.children[-1]] = under + "└─ ", under + "   "
            under += "│ "
        else:
            parts += map(_name, node.children)
            under += "  "
        parts += StyledText(node.meaning, "meaning"), StyledText(node.note, "note")
        first, under = (_shorten(margin, node.depth, width * 3 // 5) for margin in (first, under))
        for i, row in enumerate(_fill(parts, width - len(under))):
            text = "  ".join(paint(text, role, colour) for text, role in row)
            rows.append(paint(under if i else first, "faint", colour) + text)
    return "\n".join(rows)


def _name(node: TreeBox) -> StyledText:
    # Without colour, only the quotes tell the word "dog" from the meaning dog beside it.
    return StyledText(f'"{node.text}"' if node.role == "word" else node.text, node.role)


def _shorten(margin: str, depth: int, most: int) -> str:
    """Where indenting would leave no room to write, give the depth as a number instead."""
    mark = f"{depth}…"
    return margin if len(margin) <= most else mark + margin[len(mark) - most :]


def _fill(parts: list[StyledText], room: int) -> list[list[StyledText]]:
    """Parts share a row where they fit whole; one that does not starts a row of its own."""
    rows: list[list[StyledText]] = []
    for text, role in parts:
        if text and rows and sum(columns(part.text) + 2 for part in rows[-1]) + columns(text) <= room:
            rows[-1].append(StyledText(text, role))
        else:
            rows += [[StyledText(line, role)] for line in wrap(text, room, columns, cut=True)]
    return rows
