"""Reads a grammar's `%scale` lines: meanings in order of strength (Horn 1972). docs/pragmatics.md has their form."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from pragmatics.relevance import remembered
from semparse.grammar import RuleSet
from semparse.grammar.meanings import MeaningReader
from semparse.logic import App, Bind, Const, Term, Var, operator
from semparse.logic.partiality import is_lambda
from semparse.logic.spelling import NAME
from semparse.source import Cursor

_NAME, _WORD = re.compile(NAME), re.compile(r"[^\s,<{}#]+")


class Member(NamedTuple):
    """A meaning on a scale. If it has words, it is on the scale only where one of them brings it."""

    meaning: Term
    words: frozenset[str] = frozenset()
    weakest: Term | None = None  # of those below it on the first scale that has any
    stronger: Term | None = None  # the next one up
    counts: bool = False  # its first argument is a number, and the next number makes it stronger


def head(term: Term) -> str | None:
    """The predicate, connective or quantifier that a meaning applies."""
    while is_lambda(term):
        term = term.body
    term = term.function if type(term) is App else term
    return term.name if type(term) is Const else operator(term)


@remembered
def scales(grammar: RuleSet) -> dict[str | None, list[Member]]:
    """The members of all its scales, by their heads."""
    found: dict[str | None, list[Member]] = defaultdict(list)
    meanings = MeaningReader()
    for directive in grammar.declarations:
        if directive.name == "scale":
            first, last = directive.line, (directive.line, *directive.block)[-1]
            for member in _scale(Cursor(first.source, first.at, last.end), meanings):
                mates = found[head(member.meaning)]
                reversed_already = any(each.weakest and each.meaning == member.meaning for each in mates)
                mates.append(member._replace(weakest=None) if reversed_already else member)
    found.pop(None, None)  # such a meaning is only ever an alternative
    return dict(found)


def _scale(cursor: Cursor, meanings: MeaningReader) -> list[Member]:
    rungs = [_rung(cursor, meanings)]
    cursor.require("<", "'<' and a stronger member")
    if cursor.take("..."):
        cursor.finish()
        return [each._replace(counts=True) for each in rungs[0]]
    rungs.append(_rung(cursor, meanings))
    while not cursor.done:
        cursor.require("<")
        rungs.append(_rung(cursor, meanings))
    terms: list[Term | None] = [*[rung[0].meaning for rung in rungs], None]
    return [
        each._replace(weakest=terms[0] if at else None, stronger=terms[at + 1])
        for at, rung in enumerate(rungs)
        for each in rung
    ]


def _rung(cursor: Cursor, meanings: MeaningReader) -> list[Member]:
    """A `{meaning}`, perhaps after its words; or the names of one-place predicates that are equally strong."""
    words: list[str] = []
    while not (meaning := meanings.braced(cursor)) and (not words or cursor.take(",")):
        words.append(cursor.expect(_WORD, "a name, a word or a {meaning}")[0])
    if meaning:
        return [Member(meaning, frozenset(map(str.casefold, words)))]
    if not all(map(_NAME.fullmatch, words)):
        raise cursor.expected("a {meaning}, since these words are not all names")
    return [Member(Bind("lambda", App(Const(each), (Var(0),)))) for each in words]
