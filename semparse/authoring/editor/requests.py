"""Answers the requests about one position in a document. Lines count from 0, and columns are the readers'."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from semparse.authoring.check.findings import line_text
from semparse.authoring.editor.completion import built_in, candidates, imported
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.hover import HoverText
from semparse.authoring.editor.occurrences import NameOccurrence, SymbolKind, occurrence_at, occurrences
from semparse.authoring.editor.symbols import SymbolTable
from semparse.authoring.editor.workspace import Project
from semparse.files import real
from semparse.source import Place

MOST_DEFINITIONS = 1_000  # a part of speech may have a line for each word

_FILES = ("import", "axioms")
_UNDERLINED = re.compile(r"""\??\w(?:\w|-(?!>))*|"[^"\n]*"|'[^'\n]*'|\S?""")  # where a fault leaves no token


class TextRange(NamedTuple):
    path: Path
    line: int
    start: int
    end: int


def range_from(path: Path, line: int, column: int, text: str, name: str = "") -> TextRange:
    """From a column of a line's text to the end of `name`, or of whatever is there."""
    found = _UNDERLINED.match(text, column)
    end = column + len(name) if name and text.startswith(name, column) else found.end() if found else column
    return TextRange(path, line, column, max(column, end))


def range_of(place: Place, name: str, resolve: Callable[[str], Path]) -> TextRange:
    source, line = place.source, place.line
    column = place.offset - source.line_starts[line - 1]
    return range_from(resolve(source.name), line - 1, column, line_text(source, line), name)


def _range(document: Document, start: int, end: int) -> TextRange:
    line = Place(document.source, start).line - 1
    margin = document.source.line_starts[line]
    return TextRange(document.path, line, start - margin, end - margin)


class Request:
    def __init__(self, document: Document, line: int, column: int, project: Project) -> None:
        self.document, self.project, self.offset = document, project, document.source.line_starts[line] + column
        self.ccg = project.tables[0].ccg if project.tables else document.suffix == ".ccg"
        found = occurrence_at(document, self.offset, self.ccg)
        self.found = [each for each in found.parts() if each.start <= self.offset <= each.end] if found else []

    def _resolved(self) -> tuple[SymbolTable, NameOccurrence] | None:
        found = ((table, table.resolve(each)) for table in self.project.tables for each in self.found if each.name)
        return next(((table, symbol) for table, symbol in found if symbol), None)

    def hover(self) -> tuple[list[str], TextRange] | None:
        if not self.found:
            return None
        written, resolved = self.found[0], self._resolved()
        note = built_in(written.kinds[-1], self.ccg).get(written.name)
        if written.kinds[0] in _FILES and (path := imported(written, self.document)):
            lines = [str(path)]
        elif note and not (resolved and resolved[1].kinds == ("definition",)):
            lines = [f"{'%' if written.kinds == ('directive',) else ''}{written.name} : {note}"]
        elif resolved:
            table, written = resolved
            lines = HoverText(table, self.project.types).describe(written)
        else:
            return None
        return lines, _range(self.document, written.start, written.end)

    def definitions(self) -> list[TextRange]:
        if self.found and self.found[0].kinds[0] in _FILES:
            path = imported(self.found[0], self.document)
            return [TextRange(real(path), 0, 0, 0)] if path and path.is_file() else []
        if not (resolved := self._resolved()):
            return []
        (table, symbol), resolve = resolved, cache(real)
        return [range_of(place, symbol.name, resolve) for place in table.places(symbol)[:MOST_DEFINITIONS]]

    def references(self, read: Callable[[Path], Document]) -> Iterator[TextRange]:
        """Each place in the project where this name is written as the same kind of symbol."""
        if not (resolved := self._resolved()):
            return
        table, wanted = resolved
        for document in map(read, self.project.parts):
            for statement in document.statements(document.source) if wanted.name in document.source.text else ():
                if any(wanted.name in line for line in statement.lines):
                    for each in (part for name in occurrences(document, statement, self.ccg) for part in name.parts()):
                        if each.name == wanted.name and table.is_same(each, wanted):
                            yield _range(document, each.start, each.end)

    def completions(self) -> tuple[dict[str, tuple[SymbolKind, str]], TextRange]:
        """With the range that the chosen one replaces."""
        for each in self.found:
            typed = each.name[: self.offset - each.start]
            if names := candidates(each, typed, self.document, self.project.tables, self.ccg):
                return names, _range(self.document, each.start, self.offset)
        return {}, _range(self.document, self.offset, self.offset)
