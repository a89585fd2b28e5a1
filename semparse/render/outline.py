"""A tree or derivation as an indented outline, for when its drawing is too wide."""

from __future__ import annotations

from semparse.render.nodes import Line, Node
from semparse.render.terminal import columns, paint
from semparse.render.wrap import wrap

_NARROWEST = 16  # any less leaves no room beside the margin


def outline(nodes: list[Node], colour: bool, width: int) -> str:
    width = max(width, _NARROWEST)
    rows = []
    # What stands before each node's first row, and before everything under that row.
    margins = {nodes[0]: ("", "")}
    for node in nodes:
        if node not in margins:
            continue  # a word, shown beside its parent
        first, under = margins.pop(node)
        parts = [_name(node), Line(node.combinator, "combinator")]
        if any(child.children for child in node.children):
            margins |= dict.fromkeys(node.children, (under + "├─ ", under + "│  "))
            margins[node.children[-1]] = under + "└─ ", under + "   "
            under += "│ "
        else:
            parts += map(_name, node.children)
            under += "  "
        parts.append(Line(node.meaning, "meaning"))
        first, under = (_shorten(margin, node.depth, width * 3 // 5) for margin in (first, under))
        for i, row in enumerate(_fill(parts, width - len(under))):
            text = "  ".join(paint(text, role, colour) for text, role in row)
            rows.append(paint(under if i else first, "faint", colour) + text)
    return "\n".join(rows)


def _name(node: Node) -> Line:
    # Without colour, only the quotes tell the word "dog" from the meaning dog beside it.
    return Line(f'"{node.text}"' if node.role == "word" else node.text, node.role)


def _shorten(margin: str, depth: int, most: int) -> str:
    """Where indenting would leave no room to write, give the depth as a number instead."""
    mark = f"{depth}…"
    return margin if len(margin) <= most else mark + margin[len(mark) - most :]


def _fill(parts: list[Line], room: int) -> list[list[Line]]:
    """Parts share a row where they fit whole; one that does not starts a row of its own."""
    rows: list[list[Line]] = []
    for text, role in parts:
        if text and rows and sum(columns(part.text) + 2 for part in rows[-1]) + columns(text) <= room:
            rows[-1].append(Line(text, role))
        else:
            rows += [[Line(line, role)] for line in wrap(text, room, columns, cut=True)]
    return rows
