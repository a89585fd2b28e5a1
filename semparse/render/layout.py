"""Places nodes from left to right, in whole units of any size: text and SVG share this.

A tree is packed by the contours of its subtrees, after Reingold and Tilford, in time nodes × depth.
A derivation gives each step the width of its span. In both, nodes of one tier are at least `gap` apart,
and the drawing starts at 0. The nodes come in a flat list, so that no tree is too deep to draw.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from semparse.logic.printer import Notation, show
from semparse.render.terminal import printable
from semparse.render.wrap import wrap
from semparse.tree import Tree

EMPTY = "ε"


class StyledText(NamedTuple):
    text: str
    role: str


class TreeBox:
    """`role` is `label` for a constituent, `word` for a word, and `faint` for the ε of an empty one."""

    def __init__(
        self, text: str, role: str, depth: int, meaning: str = "", combinator: str = "", note: str = ""
    ) -> None:
        self.text = printable(text).strip() or "_"
        self.meaning, self.note = printable(meaning), printable(note)
        self.combinator = printable(combinator).strip()
        self.role, self.depth = role, depth
        self.children: list[TreeBox] = []
        # A layout fills in the rest.
        self.lines: list[StyledText] = []
        self.left = self.width = self.x = 0


def flatten(tree: Tree, notation: Notation = "unicode") -> list[TreeBox]:
    """All the nodes, parents first, left to right."""
    nodes = []
    stack: list[tuple[Tree | str | None, list[TreeBox], int]] = [(tree, [], 0)]
    while stack:
        item, siblings, depth = stack.pop()
        if isinstance(item, Tree):
            meaning = "" if item.meaning is None else show(item.meaning, notation)
            node = TreeBox(item.label, "label", depth, meaning, item.combinator or "", item.note)
            stack += [(child, node.children, depth + 1) for child in item.children[::-1] or [None]]
        else:
            node = TreeBox(EMPTY, "faint", depth) if item is None else TreeBox(item, "word", depth)
        siblings.append(node)
        nodes.append(node)
    return nodes


def by_depth(nodes: list[TreeBox]) -> list[list[TreeBox]]:
    """The tiers of a tree: the root first, and all the words last."""
    bottom = max(node.depth for node in nodes)
    return _tiers(nodes, {node: node.depth if node.children else bottom for node in nodes})


def by_height(nodes: list[TreeBox]) -> list[list[TreeBox]]:
    """The tiers of a derivation: the words first, and each step as early as it can be taken."""
    height: dict[TreeBox, int] = {}
    for node in reversed(nodes):
        height[node] = max((height[child] + 1 for child in node.children), default=0)
    return _tiers(nodes, height)


def _tiers(nodes: list[TreeBox], level: dict[TreeBox, int]) -> list[list[TreeBox]]:
    tiers: list[list[TreeBox]] = [[] for _ in range(max(level.values()) + 1)]
    for node in nodes:
        tiers[level[node]].append(node)
    return tiers


class Metrics(NamedTuple):
    """`measure` takes a role and text. Text wraps at `room`, or later if the nodes below are wider."""

    measure: Callable[[str, str], int]
    gap: int
    room: int


class Figure(NamedTuple):
    """Placed nodes, in tiers from the top down."""

    tiers: list[list[TreeBox]]
    width: int


def start(x: int, width: int) -> int:
    """Where something begins that is centred on `x`."""
    return x - max(width - 1, 0) // 2


def place_tree(nodes: list[TreeBox], metrics: Metrics) -> Figure:
    tiers = by_depth(nodes)
    # A contour is a subtree's extent in each tier, from the words up, measured from its root.
    contours: dict[TreeBox, list[tuple[int, int]]] = {}
    for node in reversed(nodes):
        if node.children:
            contour = _pack(node.children, contours, metrics.gap)
            lefts, rights = zip(*contour, strict=True)
            _set_text(node, metrics, 2 * min(-min(lefts), max(rights)))
            contours[node] = [*contour, _extent(node.width)]
        else:
            _set_text(node, metrics, 0)
            stem = [_extent(1)] * (len(tiers) - 1 - node.depth)
            contours[node] = [_extent(node.width), *stem]
    root = nodes[0]
    root.x = -min(left for left, _ in contours[root])
    for node in nodes:
        for child in node.children:
            child.x += node.x
    return Figure(tiers, root.x + max(right for _, right in contours[root]))


def _extent(width: int) -> tuple[int, int]:
    return start(0, width), start(0, width) + width


def _pack(children: list[TreeBox], contours: dict[TreeBox, list[tuple[int, int]]], gap: int) -> list[tuple[int, int]]:
    """Push siblings together, set each `x` relative to their parent, and give their joint contour."""
    children[0].x = 0
    joint = contours.pop(children[0])
    for child in children[1:]:
        pairs = list(zip(joint, contours.pop(child), strict=True))
        child.x = gap + max(right - left for (_, right), (left, _) in pairs)
        joint = [(left, child.x + right) for (left, _), (_, right) in pairs]
    middle = children[-1].x // 2
    # A branch that just misses the vertical looks like a mistake.
    middle = next((child.x for child in children[1:-1] if abs(child.x - middle) <= gap), middle)
    for child in children:
        child.x -= middle
    return [(left - middle, right - middle) for left, right in joint]


def place_derivation(nodes: list[TreeBox], metrics: Metrics) -> Figure:
    """Besides `x`, this sets `left` and `width` to the extent of each step's rule."""

    def span(node: TreeBox) -> int:
        return sum(child.width + metrics.gap for child in node.children) - metrics.gap

    for node in reversed(nodes):
        _set_text(node, metrics, span(node))
        rule = metrics.gap + metrics.measure("combinator", node.combinator) if node.children else 0
        node.width = max(node.width, span(node), rule)
    for node in nodes:
        node.x = node.left - start(0, node.width)
        left, spare = node.left, node.width - span(node)
        for i, child in enumerate(node.children):
            child.left = left
            child.width += (spare + i) // len(node.children)
            left += child.width + metrics.gap
    return Figure(by_height(nodes), nodes[0].width)


def _set_text(node: TreeBox, metrics: Metrics, free: int) -> None:
    room = max(metrics.room, free)
    node.lines = [
        StyledText(line, role)
        for text, role in [(node.text, node.role), (node.meaning, "meaning"), (node.note, "note")]
        for line in wrap(text, room, partial(metrics.measure, role))
    ]
    node.width = max(1, *(metrics.measure(line.role, line.text) for line in node.lines))
