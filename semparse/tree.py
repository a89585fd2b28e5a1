"""A derivation as people see it: labels, words, and the meaning at each node."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from semparse.logic import Term


class Tree(NamedTuple):
    """A constituent over the tokens from `start` up to `end`.

    A string child is a word, or the words of a multiword entry. An empty constituent has no children.
    `combinator` is None in a CFG. In a CCG it names the step (`>`, `<Bx`, `>T`, or a unary rule's name),
    and is empty for a lexical entry. In a figure, `note` has a meaning's type, or what takes scope there.
    """

    label: str
    children: tuple[Tree | str, ...]
    meaning: Term | None = None
    combinator: str | None = None
    start: int = 0
    end: int = 0
    note: str = ""

    def subtrees(self) -> Iterator[Tree]:
        """This tree and all below it, parents first, left to right."""
        stack = [self]
        while stack:
            tree = stack.pop()
            yield tree
            stack += [child for child in reversed(tree.children) if isinstance(child, Tree)]

    def to_nltk(self) -> Any:
        """As an `nltk.Tree`, which has no place for meanings. This needs NLTK."""
        import nltk

        return nltk.Tree(self.label, [child if isinstance(child, str) else child.to_nltk() for child in self.children])

    @classmethod
    def from_nltk(cls, tree: Any, start: int = 0) -> Tree:
        children: list[Tree | str] = []
        end = start
        for child in tree:
            converted = cls.from_nltk(child, end) if isinstance(child, list) else str(child)
            end = end + len(converted.split()) if isinstance(converted, str) else converted.end
            children.append(converted)
        label = tree.label()
        return cls(label if isinstance(label, str) else repr(label), tuple(children), start=start, end=end)

    def words(self) -> list[str]:
        return [w for child in self.children for w in ([child] if isinstance(child, str) else child.words())]
