"""State splitting: parent annotation (Johnson 1998) and structural annotation (Klein and Manning 2003).

Their splits are chosen by a linguist. These are the same for any treebank, and the counts decide where each is used.
Every mark of a split comes after a `^`, so trimming there gives the label back. The cost is linear in the treebank.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from semparse.learn.treebank import TRACE, bare_label, is_tag
from semparse.learn.writer import as_symbol
from semparse.tree import Tree

ROOT = "ROOT"
BARE = "@word"  # the hidden tag of a word that was written without one
FREQUENT = 150  # a word that has a tag this often gets a tag of its own
MIN_GAIN = 60.0  # in nats: what a mark must say about the surroundings of the phrases that have it


@dataclass(slots=True, eq=False)
class SplitNode:
    """A tag over its word, or a phrase over its children."""

    label: str
    children: list[SplitNode]
    word: str = ""
    own_word: str = ""  # the frequent word that this tag is kept for
    ancestors: tuple[str, ...] = ()
    marks: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return as_symbol(self.label) if self.label else BARE

    @property
    def category(self) -> str:
        tail = "^".join(self.ancestors) + "".join(f".{mark}" for mark in self.marks)
        if self.own_word:
            tail += f"/{self.own_word}"
        return f"{self.name}^{tail}" if tail else self.name

    def walk(self) -> Iterator[SplitNode]:
        """Parents first, left to right."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += reversed(node.children)


def cleaned(trees: Sequence[Tree]) -> list[SplitNode]:
    """Without traces, function tags and indices, and all under one root label that occurs nowhere else."""
    tops = [nodes for tree in trees if (nodes := _cleaned(tree))]
    roots = {nodes[0].label if len(nodes) == 1 and nodes[0].children else "" for nodes in tops}
    inner = {node.label for nodes in tops for top in nodes for child in top.children for node in child.walk()}
    if len(roots) == 1 and roots.isdisjoint(inner | {""}):
        return [top for (top,) in tops]
    return [SplitNode(ROOT, nodes[0].children if len(nodes) == 1 and _is_root(nodes[0]) else nodes) for nodes in tops]


def _is_root(node: SplitNode) -> bool:
    return node.label in (ROOT, "TOP") and not node.word


def _cleaned(tree: Tree | str) -> list[SplitNode]:
    if isinstance(tree, str):
        return [SplitNode("", [], tree)]
    if tree.label == TRACE:
        return []
    if is_tag(tree):
        return [SplitNode(tree.label, [], tree.words()[0])]
    children = [node for child in tree.children for node in _cleaned(child)]
    return [SplitNode(bare_label(tree.label), children)] if children and tree.label else children


def annotate_parents(roots: Sequence[SplitNode], vertical: int) -> None:
    for root in roots:
        for node in root.walk():
            for child in node.children:
                child.ancestors = (node.name, *node.ancestors)[: vertical - 1]


def split_states(roots: Sequence[SplitNode]) -> None:
    nodes = [node for root in roots for child in root.children for node in child.walk()]
    tags, phrases = [node for node in nodes if node.word], [node for node in nodes if node.children]
    uses = Counter((tag.label, tag.word.lower()) for tag in tags)
    for tag in tags:
        if uses[tag.label, tag.word.lower()] >= FREQUENT:
            tag.own_word = as_symbol(tag.word.lower())
    for phrase in phrases:
        if len(phrase.children) == 1:
            phrase.marks.append("unary")
            if phrase.children[0].word:
                phrase.children[0].marks.append("only")
    parents = [*roots, *phrases]
    _split_if_informative(parents, _head_tags(parents).__getitem__)
    _split_if_informative(parents, lambda phrase: "flat" if all(child.word for child in phrase.children) else "")
    _split_if_informative(parents, lambda phrase: "nested" if phrase.children[-1].label == phrase.label else "")


def _head_tags(parents: Sequence[SplitNode]) -> dict[SplitNode, str]:
    """A phrase's head is a tag that is mostly found in such phrases, or else its most usual kind of child."""
    links = Counter((parent.label, child.label) for parent in parents for child in parent.children)
    sizes = Counter(child.label for parent in parents for child in parent.children)
    having = Counter((parent.label, label) for parent in parents for label in {c.label for c in parent.children})
    heads: dict[SplitNode, str] = {}

    def rank(parent: SplitNode, child: SplitNode) -> tuple[bool, int]:
        pair = parent.label, child.label
        return bool(child.word) and 2 * links[pair] > sizes[child.label], having[pair]

    for parent in reversed(parents):
        head = max(parent.children, key=partial(rank, parent))
        heads[parent] = heads.get(head, head.name)
    return heads


def _split_if_informative(parents: Sequence[SplitNode], mark_of: Callable[[SplitNode], str]) -> None:
    """Give a label a mark if that helps to predict its parent and sisters, at a price of one nat a parameter."""
    phrases, cases = [], []
    for parent in parents:
        labels = ["", *[child.label for child in parent.children], ""]
        for before, child, after in zip(labels, parent.children, labels[2:], strict=False):
            if child.children:
                phrases.append(child)
                cases.append((child.label, mark_of(child), (parent.label, before, after)))
    sizes = Counter(label for label, _, _ in cases)
    marked = Counter((label, mark) for label, mark, _ in cases)
    placed = Counter((label, place) for label, _, place in cases)
    gains: dict[tuple[str, str], float] = dict.fromkeys(marked, 0.0)
    for (label, mark, place), count in Counter(cases).items():
        gains[label, mark] += count * math.log(count * sizes[label] / (marked[label, mark] * placed[label, place])) - 1
    for phrase, (label, mark, _) in zip(phrases, cases, strict=True):
        if mark and gains[label, mark] > MIN_GAIN:
            phrase.marks.append(mark)
