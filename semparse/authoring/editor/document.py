"""A text document: its statements, and the conversion between the editor's positions and the readers' columns."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS, WORLD, fact_statements
from semparse.formats import Language, Node
from semparse.formats.grammar_files import GRAMMAR, Statement, language_of, statements
from semparse.source import Source


class Document:
    """`path` names the file, though the editor may never have saved it. `suffix` gives its notation."""

    def __init__(self, path: Path, content: str, suffix: str = "") -> None:
        self.path, self.suffix = path, suffix or path.suffix.lower()
        self.content = content.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        return self.content.split("\n")

    @cached_property
    def source(self) -> Source:
        """As the readers see it: with accents composed, and without characters of no width."""
        return Source(self.content, str(self.path))

    @cached_property
    def syntax(self) -> tuple[Language, list[Statement]]:
        """Its language and its statements, not yet parsed. Of a world or an axiom file, only the imports."""
        if self.suffix in (AXIOMS, WORLD):
            language, lines, _ = fact_statements(self.source, self.suffix)
            return language, [Statement("import", x, []) for x in lines if language.pattern("_IMPORT").search(x.text)]
        if self.suffix == ".gr":
            return GRAMMAR, [Statement("", line, []) for line in GRAMMAR.split(self.source, "GR_LINE")]
        return language_of(self.source), list(statements(self.source))

    def trees(self, statement: Statement, ccg: bool) -> list[Node]:
        language = self.syntax[0]
        if self.suffix in (AXIOMS, WORLD):
            return [language.attempt(statement.line)]
        return statement.attempt("ccg" if ccg else "cfg", language)

    def column(self, line: int, units: int, measure: Callable[[str], int]) -> int:
        """The readers' column at a position of the editor's, which `measure`s text in its own units."""
        return _length_as_read(_longest_prefix(self.lines[line], units, measure))

    def units(self, line: int, column: int, measure: Callable[[str], int]) -> int:
        """The reverse."""
        return measure(_longest_prefix(self.lines[line] if line < len(self.lines) else "", column, _length_as_read))


def _length_as_read(text: str) -> int:
    return len(Source(text, "").text)


def _longest_prefix(text: str, most: int, size: Callable[[str], int]) -> str:
    if text.isascii():
        return text[:most]
    return text[: bisect_right(range(1, len(text) + 1), most, key=lambda end: size(text[:end]))]
