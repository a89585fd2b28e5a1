"""A tree on one line, in the Penn Treebank's brackets, as NLTK's `Tree.fromstring` takes it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from semparse.render.terminal import printable

if TYPE_CHECKING:
    from semparse.tree import Tree


def brackets(tree: Tree) -> str:
    """Labels and words only: `(S (NP John) (VP (V runs)))`."""
    parts = []
    stack: list[Iterator[Tree | str]] = [iter((tree,))]
    while stack:
        for child in stack[-1]:
            if isinstance(child, str):
                parts.append(_leaves(child))
            elif child.children:
                parts.append(_opening(child.label))
                stack.append(iter(child.children))
                break
            else:
                parts.append(_opening(child.label) + " )")
        else:
            stack.pop()
            parts.append(")")
    return "".join(parts)[1:-1]


@lru_cache(maxsize=1 << 14)
def _opening(label: str) -> str:
    # With no label at all, a reader would take the first word for it.
    return " (" + (printable(label).replace("(", "[").replace(")", "]").replace(" ", "_") or "_")


@lru_cache(maxsize=1 << 16)
def _leaves(words: str) -> str:
    text = " ".join(printable(words).replace("(", "-LRB-").replace(")", "-RRB-").split())
    # NLTK reads `\)` as part of a word, so a final backslash must not touch the bracket.
    return f" {text} " if text.endswith("\\") else f" {text}"
