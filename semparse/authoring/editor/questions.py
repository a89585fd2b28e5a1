"""Answers an editor's questions about one place in a buffer. Lines count from 0, and columns are the readers'."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from semparse.authoring.check.findings import line_text
from semparse.authoring.editor.completing import built_in, candidates, imported, is_ccg
from semparse.authoring.editor.hovering import describe
from semparse.authoring.editor.index import Index
from semparse.authoring.editor.session import Whole
from semparse.authoring.editor.spots import Kind, Spot, spot_at
from semparse.authoring.editor.text import Text
from semparse.files import real
from semparse.source import Place

MOST_DEFINITIONS = 1_000  # a part of speech may have a line for each word

_FILES = ("import", "axioms")
_NAME = re.compile(r"""\??\w(?:\w|-(?!>))*|"[^"]*"|'[^']*'|\S?""")


class Span(NamedTuple):
    path: Path
    line: int
    start: int
    end: int


def span_from(path: Path, line: int, column: int, text: str, name: str = "") -> Span:
    """From a column of a line's text to the end of `name`, or of whatever is there."""
    found = _NAME.match(text, column)
    end = column + len(name) if name and text.startswith(name, column) else found.end() if found else column
    return Span(path, line, column, max(column, end))


def span_of(place: Place, name: str, resolve: Callable[[str], Path] = real) -> Span:
    source, line = place.source, place.line
    column = place.offset - source.line_starts[line - 1]
    return span_from(resolve(source.name), line - 1, column, line_text(source, line), name)


class Question:
    def __init__(self, text: Text, line: int, column: int, whole: Whole) -> None:
        self.text, self.line, self.column, self.whole = text, line, column, whole
        self.indexes = whole.indexes
        self.ccg = is_ccg(text, self.indexes)
        self.spot = spot_at(text, line, column, self.ccg)

    def _resolved(self) -> tuple[Index, Spot] | None:
        spots = [self.spot, _between_slashes(self.spot, self.column)] if self.spot and self.spot.name else []
        found = ((index, index.resolve(spot)) for index in self.indexes for spot in dict.fromkeys(spots))
        return next(((index, spot) for index, spot in found if spot), None)

    def _span(self, spot: Spot) -> Span:
        return Span(self.text.path, self.line, spot.start, spot.end)

    def hover(self) -> tuple[list[str], Span] | None:
        if not (spot := self.spot):
            return None
        if spot.kinds[0] in _FILES:
            return ([str(path)], self._span(spot)) if (path := imported(spot, self.text)) else None
        resolved = self._resolved()
        if (note := built_in(spot.kinds[-1], self.ccg).get(spot.name)) and not (
            resolved and resolved[1].kinds == ("definition",)
        ):
            return [f"{'%' * (spot.kinds == ('directive',))}{spot.name} : {note}"], self._span(spot)
        return resolved and (describe(resolved[1], resolved[0], self.whole.types), self._span(resolved[1]))

    def definitions(self) -> list[Span]:
        if self.spot and self.spot.kinds[0] in _FILES:
            path = imported(self.spot, self.text)
            return [Span(real(path), 0, 0, 0)] if path and path.is_file() else []
        if not (resolved := self._resolved()):
            return []
        index, spot = resolved
        places = index.places(spot)[:MOST_DEFINITIONS]
        paths = {name: real(name) for name in {place.source.name for place in places}}
        return [span_of(place, spot.name, paths.__getitem__) for place in places]

    def references(self, read: Callable[[Path], Text]) -> Iterator[Span]:
        """Each place in the whole where this name is written as the same kind of thing."""
        if not (resolved := self._resolved()):
            return
        index, wanted = resolved
        written = re.compile(rf"(?<!\w){re.escape(wanted.name)}(?!\w)")
        for text in map(read, self.whole.parts):
            for number, line in enumerate(text.lines):
                for found in written.finditer(line) if wanted.name in line else ():
                    spot = spot_at(text, number, found.start(), self.ccg)
                    spot = spot and (spot if spot.name == wanted.name else _between_slashes(spot, found.start()))
                    if spot and spot.name == wanted.name and _is_alike(spot, wanted, index):
                        yield Span(text.path, number, *found.span())

    def completions(self) -> tuple[dict[str, tuple[Kind, str]], Span]:
        """With the stretch that the chosen one replaces."""
        here = Span(self.text.path, self.line, self.column, self.column)
        if not self.spot:
            return {}, here
        for spot in self.spot, _between_slashes(self.spot, self.column):
            typed = self.text.lines[self.line][spot.start : self.column]
            if found := candidates(spot, typed, self.text, self.indexes):
                return found, here._replace(start=min(spot.start, self.column))
        return {}, here


def _between_slashes(spot: Spot, column: int) -> Spot:
    """Of a category with a gap, the part at a column."""
    if spot.kinds[0] != "category":
        return spot
    before, after = (
        spot.name[: column - spot.start].rpartition("/")[2],
        spot.name[column - spot.start :].partition("/")[0],
    )
    return spot._replace(name=before + after, start=column - len(before), end=column + len(after))


def _is_alike(spot: Spot, wanted: Spot, index: Index) -> bool:
    if wanted.kinds[0] not in spot.kinds:
        return False
    if wanted.kinds == ("value",):
        return not set(index.owners(spot)).isdisjoint(index.owners(wanted))
    same = spot if len(spot.kinds) == 1 else index.resolve(spot)
    return bool(same and same.kinds == wanted.kinds)
