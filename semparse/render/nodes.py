"""A tree made ready to draw: words and ε are nodes too, and all text is printable.

The nodes come in a flat list, so that no drawing recurses and no tree is too deep to draw.
"""

from __future__ import annotations

from typing import NamedTuple

from semparse.logic.printer import Notation, show
from semparse.render.terminal import printable
from semparse.tree import Tree

EMPTY = "ε"


class Line(NamedTuple):
    text: str
    role: str


class Node:
    """`role` is `label` for a constituent, `word` for a word, and `faint` for the ε of an empty one."""

    def __init__(self, text: str, role: str, depth: int, meaning: str = "", combinator: str = "") -> None:
        self.text = printable(text).strip() or "_"
        self.meaning = printable(meaning)
        self.combinator = printable(combinator).strip()
        self.role, self.depth = role, depth
        self.children: list[Node] = []
        # A layout fills in the rest.
        self.lines: list[Line] = []
        self.left = self.width = self.x = 0


def flatten(tree: Tree, notation: Notation = "unicode") -> list[Node]:
    """All the nodes, parents first, left to right."""
    nodes = []
    stack: list[tuple[Tree | str | None, list[Node], int]] = [(tree, [], 0)]
    while stack:
        item, siblings, depth = stack.pop()
        if isinstance(item, Tree):
            meaning = "" if item.meaning is None else show(item.meaning, notation)
            node = Node(item.label, "label", depth, meaning, item.combinator or "")
            stack += [(child, node.children, depth + 1) for child in item.children[::-1] or [None]]
        else:
            node = Node(EMPTY, "faint", depth) if item is None else Node(item, "word", depth)
        siblings.append(node)
        nodes.append(node)
    return nodes


def by_depth(nodes: list[Node]) -> list[list[Node]]:
    """The tiers of a tree: the root first, and all the words last."""
    bottom = max(node.depth for node in nodes)
    return _tiers(nodes, {node: node.depth if node.children else bottom for node in nodes})


def by_height(nodes: list[Node]) -> list[list[Node]]:
    """The tiers of a derivation: the words first, and each step as early as it can be taken."""
    height: dict[Node, int] = {}
    for node in reversed(nodes):
        height[node] = max((height[child] + 1 for child in node.children), default=0)
    return _tiers(nodes, height)


def _tiers(nodes: list[Node], level: dict[Node, int]) -> list[list[Node]]:
    tiers: list[list[Node]] = [[] for _ in range(max(level.values()) + 1)]
    for node in nodes:
        tiers[level[node]].append(node)
    return tiers
