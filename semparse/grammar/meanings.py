"""Reads the meanings in a grammar file, and picks out the marks that steer later stages."""

from __future__ import annotations

import re

from semparse.logic import (
    App,
    Bind,
    Const,
    Free,
    Op,
    Term,
    Var,
    apply,
    connect,
    free_variables,
    parts,
    read_formula_at,
    rebuild,
    reduce,
)
from semparse.logic.spelling import QUOTATION
from semparse.source import Cursor, Place, Source

_BRACED = re.compile(rf"\{{(?:[^}}'\"‘“]++|{QUOTATION}|[^}}])*+\}}")
_NOT_AN_ENTITY = re.compile(r"[a-df-t][0-9]*|[A-Z].*")


class MeaningReader:
    """Reads each distinct text once: a large lexicon repeats a few meanings many times."""

    def __init__(self) -> None:
        self.seen: dict[tuple[str, bool], Term] = {}

    def between(self, source: Source, start: int, end: int, marks: bool = True) -> Term:
        key = source.text[start:end], marks
        if key not in self.seen:
            term = read_formula_at(source, start, end)
            self.seen[key] = reduce(marked(term) if marks else term)
        return self.seen[key]

    def braced(self, cursor: Cursor) -> Term | None:
        """A `{meaning}`, if one comes next."""
        if not cursor.text.startswith("{", cursor.at, cursor.end):
            return None
        place, found = cursor.place, cursor.match(_BRACED)
        if not found:
            raise place.error("expected '}' to close this meaning")
        return self.between(cursor.source, found.start() + 1, found.end() - 1)


def check_placeholders(meaning: Term, allowed: list[str], place: Place) -> None:
    for free in free_variables(meaning):
        if free.name[0] == "$" and free.name not in allowed:
            raise place.error(f"{free.name} stands for nothing here: expected {' or '.join(allowed) or 'no $'}")


def marked(term: Term, hints: tuple[str, ...] = ()) -> Term:
    """With the marks as operators, except where they are said of an entity."""
    if type(term) not in (App, Bind, Op):
        return term
    inner = (*hints, term.hint) if type(term) is Bind else hints
    term = rebuild(term, lambda part: marked(part, inner))
    if type(term) is not App or type(term.function) is not Const:
        return term
    name, args = term.function.name, term.args
    match (None if term.function.quoted else name), args:
        case (
            ("speech_act", (Const(), _))
            | ("event", (Bind("lambda"),))
            | ("let", (Const(), _, _))
            | ("outscopes", (_, _))
        ):
            return Op(name, args)
        case "scope" | "island" | "detail", (arg,) if not _is_entity(arg, hints):
            return Op(name, args)
        case "scope" | "detail", (arg, _) if parts(arg):
            return Op(name, args)
        case "joined", (first, second, *rest):
            return apply(connect(name, first, second), *rest)
        case "computed", (sum_,):
            return connect(name, sum_)
    return term


def _is_entity(term: Term, hints: tuple[str, ...]) -> bool:
    if type(term) is Var:
        return not _NOT_AN_ENTITY.match(hints[~term.index])
    return type(term) is Const or (type(term) is Free and term.name[0] not in "$?")
