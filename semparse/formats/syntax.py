"""The syntax tree that every language is read into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from semparse.errors import SourceError
from semparse.source import Place, Source


class SyntaxNode:
    """A stretch of a source. `kind` is a rule or alias of the `.lark` file (`entry`), or a terminal (`NAME`)."""

    __slots__ = ("children", "end", "kind", "source", "start")
    __match_args__ = ("kind", "children")

    def __init__(self, kind: str, source: Source, start: int, end: int, children: Sequence[SyntaxNode] = ()) -> None:
        self.kind, self.source, self.start, self.end, self.children = kind, source, start, end, children

    @classmethod
    def whole(cls, source: Source) -> SyntaxNode:
        """All of a source, not yet parsed."""
        return cls("TEXT", source, 0, len(source.text))

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(map(repr, self.children)) or repr(self.text)})"

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> Place:
        return Place(self.source, self.start)

    def error(self, reason: str) -> SourceError:
        return self.source.error(self.start, reason)

    def inside(self) -> SyntaxNode:
        """Without its first and last characters: the formula of `{walk(x)}`."""
        return SyntaxNode(self.kind, self.source, self.start + 1, self.end - 1)

    def find(self, kind: str) -> SyntaxNode | None:
        """The first child of a kind."""
        for child in self.children:
            if child.kind == kind:
                return child
        return None

    def find_all(self, *kinds: str) -> list[SyntaxNode]:
        return [child for child in self.children if child.kind in kinds]

    def walk(self) -> Iterator[SyntaxNode]:
        """This node and all below it, in the order of the text."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)


class ErrorNode(SyntaxNode):
    """Text that does not parse. Its children are what was read before the `fault`, where `expected` could come."""

    __slots__ = ("expected", "fault")

    def __init__(self, text: SyntaxNode, read: Sequence[SyntaxNode], fault: SourceError, expected: set[str]) -> None:
        super().__init__("error", text.source, text.start, text.end, read)
        self.fault, self.expected = fault, expected
