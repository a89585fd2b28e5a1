"""A text document: its statements, and the conversion between the editor's positions and the readers' columns."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS, WORLD, fact_statements
from semparse.errors import SemparseError
from semparse.files import read_text
from semparse.formats import FileLanguage
from semparse.formats.grammar_files import GRAMMAR, Statement, language_of, statements
from semparse.source import Source


class Document:
    """`path` names the file, though the editor may never have saved it. `suffix` gives its notation."""

    def __init__(self, path: Path, content: str, suffix: str = "") -> None:
        self.path, self.suffix = path, suffix or path.suffix.lower()
        self.content = content.replace("\r\n", "\n").replace("\r", "\n")

    @classmethod
    def on_disk(cls, path: Path) -> Document:
        """Empty if the file cannot be read."""
        try:
            return cls(path, read_text(path))
        except SemparseError:
            return cls(path, "")

    @cached_property
    def lines(self) -> list[str]:
        return self.content.split("\n")

    @cached_property
    def source(self) -> Source:
        """As the readers see it: with accents composed, and without characters of no width."""
        return Source(self.content, str(self.path))

    @cached_property
    def language(self) -> FileLanguage:
        return (
            fact_statements(self.source, self.suffix)[0] if self.suffix in (AXIOMS, WORLD) else language_of(self.source)
        )

    def statements(self, source: Source) -> list[Statement]:
        """Those of its source or of an excerpt, not yet parsed. In a world or an axiom file, only the imports."""
        if self.suffix in (AXIOMS, WORLD):
            language, lines, _ = fact_statements(source, self.suffix)
            return [Statement("import", line, []) for line in lines if language.pattern("_IMPORT").search(line.text)]
        if self.suffix == ".gr":
            return [Statement("", line, []) for line in GRAMMAR.split(source, "GR_LINE")]
        return list(statements(source))

    def excerpt(self, offset: int) -> tuple[int, int]:
        """The lines around an offset, as far as ones that surely open a statement. So a long file costs no more."""
        text, starts = self.source.text, self.source.line_starts

        def opens(start: int) -> bool:
            return text[start : start + 1] not in " \t\n#|" and "\\" not in text[max(0, start - 3) : start]

        line = bisect_right(starts, offset)
        return next(filter(opens, reversed(starts[:line])), 0), next(filter(opens, starts[line:]), len(text))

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
