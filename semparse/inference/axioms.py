"""Reads axiom files: a formula a line, and directives for taxonomies, definitions and attitudes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError, SourceError, suggest
from semparse.files import find, read_text
from semparse.limits import nesting_limit
from semparse.logic import App, Free, Term, read_formula_at, show, subterms
from semparse.logic.printer import Notation
from semparse.logic.spelling import NAME, QUOTATION, QUOTED, read_name
from semparse.source import Cursor, Place, Source

AXIOM_SUFFIXES = (".ax",)

_STATEMENT = re.compile(r"^[ \t]*[^\s#](?:\\[ \t]*\n|.|\n(?:[ \t]*(?:#.*)?\n)*[ \t]+(?=[^\s%#]))*+", re.MULTILINE)
_COMMENT = re.compile(rf"({QUOTATION})|#.*")
_DIRECTIVE, _NAME = re.compile(r"%\s*(\w*)"), re.compile(rf"{NAME}|{QUOTED}")
_PATH = re.compile(rf"({QUOTED})|.*\S")


class Axiom(NamedTuple):
    """A background formula, and the lines that it comes from. A law of degrees comes from none."""

    formula: Term
    places: tuple[Place, ...] = ()
    directive: str = ""  # how it is written, if that is not as a formula

    def __str__(self) -> str:
        return self.text("unicode") + (f" ({', '.join(self.lines)})" if self.places else "")

    def text(self, style: Notation) -> str:
        return self.directive or show(self.formula, style)

    @property
    def lines(self) -> list[str]:
        return list(dict.fromkeys(f"{place.source.name}:{place.line}" for place in self.places))


class Link(NamedTuple):
    word: str
    place: Place


@dataclass
class Axioms:
    """What some axiom files say. Each table is keyed by word."""

    formulas: list[Axiom] = field(default_factory=list)
    definitions: dict[str, Axiom] = field(default_factory=dict)
    named: dict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))  # the kinds of a name's bearer
    closed: dict[str, Place] = field(default_factory=dict)
    implied: dict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))
    same: dict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))
    opposite: dict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))
    disjoint: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))  # a line stands for its group
    grammar_files: set[str] | None = None  # None if these axioms are for formulas, not for sentences

    def is_grammars(self, axiom: Axiom) -> bool:
        return any(place.source.name in (self.grammar_files or ()) for place in axiom.places)


def read_axioms(names: Iterable[str | Path], grammars: Iterable[str | Path] | None = None) -> Axioms:
    """The axioms of some files, by path or bundled name. For sentences, `grammars` are the grammar's own files."""
    reader = _Reader()
    for name in grammars or ():
        reader.file(find(name, "axiom file", AXIOM_SUFFIXES))
    reader.axioms.grammar_files = None if grammars is None else set(reader.seen.values())
    for name in names:
        reader.file(find(name, "axiom file", AXIOM_SUFFIXES))
    return reader.axioms


def read_axioms_text(text: str, name: str = "axioms") -> Axioms:
    reader = _Reader()
    reader.text(Source(text, name), Path())
    return reader.axioms


class _Reader:
    def __init__(self) -> None:
        self.axioms, self.seen = Axioms(), dict[Path, str]()
        self.directives: dict[str, Callable[[Cursor, Place], None]] = {
            "kinds": partial(self.kinds, self.axioms.implied),
            "named": partial(self.kinds, self.axioms.named),
            "same": self.same,
            "disjoint": self.disjoint,
            "opposite": self.opposite,
            "define": self.define,
            "closed": self.closed,
        }

    @nesting_limit("the axiom file")
    def file(self, path: Path) -> None:
        if path.resolve() not in self.seen:  # axioms only add up, so a circle of imports does no harm
            self.seen[path.resolve()] = str(path)
            source = Source(read_text(path), str(path))
            if not source.text.strip():
                raise source.error(0, "expected an axiom or a comment, but the file is empty")
            self.text(source, path.parent)

    def text(self, source: Source, folder: Path) -> None:
        source.text = _COMMENT.sub(lambda found: found[1] or "", source.text)  # a formula may run past a comment
        for cursor in source.spans(_STATEMENT):
            place = cursor.place
            if not (directive := cursor.match(_DIRECTIVE)):
                self.axioms.formulas.append(_axiom(cursor, place))
            elif directive[1] == "import":
                self.imported(cursor, folder)
            elif directive[1] in self.directives:
                self.directives[directive[1]](cursor, place)
            else:
                raise place.error(
                    f"no directive '%{directive[1]}'{suggest(directive[1], [*self.directives, 'import'])}"
                )

    def imported(self, cursor: Cursor, folder: Path) -> None:
        place, found = cursor.place, cursor.expect(_PATH, "a file or a bundled name")
        name = found[0][1:-1] if found[1] else found[0]  # a backslash in a path is no escape
        cursor.finish()
        try:
            self.file(find(name, "axiom file", AXIOM_SUFFIXES, folder))
        except SourceError:
            raise
        except SemparseError as error:
            raise place.error(str(error)) from None

    def kinds(self, table: dict[str, list[Link]], cursor: Cursor, place: Place) -> None:
        head = _name(cursor, "a name")
        cursor.require(":")
        for word in _names(cursor, 1):
            table[word].append(Link(head, place))

    def same(self, cursor: Cursor, place: Place) -> None:
        first, *others = _names(cursor, 2)
        for word in others:
            for table in self.axioms.same, self.axioms.implied:
                table[first].append(Link(word, place))
                table[word].append(Link(first, place))

    def disjoint(self, cursor: Cursor, place: Place) -> None:
        for word in _names(cursor, 2):
            self.axioms.disjoint[word].append(place)

    def opposite(self, cursor: Cursor, place: Place) -> None:
        words = _names(cursor, 2)
        if len(words) > 2:
            raise place.error(f"expected two opposites, found {len(words)}")
        for word, other in words, words[::-1]:
            self.axioms.opposite[word].append(Link(other, place))
            self.axioms.disjoint[word].append(place)

    def define(self, cursor: Cursor, place: Place) -> None:
        name = _name(cursor, "a name to define")
        cursor.require("=")
        new = _axiom(cursor, place)
        if (old := self.axioms.definitions.setdefault(name, new)).formula != new.formula:
            raise place.error(f"'{name}' has another definition at {old.lines[0]}")

    def closed(self, cursor: Cursor, place: Place) -> None:
        self.axioms.closed |= dict.fromkeys(_names(cursor, 1), place)


def _axiom(cursor: Cursor, place: Place) -> Axiom:
    formula = read_formula_at(cursor.source, cursor.at, cursor.end)
    for part in subterms(formula):
        for each in part.args if type(part) is App else ():
            if type(each) is Free:  # as a constant, it would make a rule about everything into a fact about one thing
                raise place.error(f"nothing binds '{each}': write all {each}.(…), or quote it if it is a name")
    return Axiom(formula, (place,))


def _name(cursor: Cursor, what: str) -> str:
    return read_name(cursor.expect(_NAME, what)[0])


def _names(cursor: Cursor, least: int) -> list[str]:
    names: dict[str, None] = {}
    while len(names) < least or not cursor.done:
        names[_name(cursor, "another name" if names else "a name")] = None
        if not cursor.done:
            cursor.require(",")
    return list(names)
