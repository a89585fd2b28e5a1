"""Finds the verbs of a formula: the predicates that are said of an event."""

from __future__ import annotations

import re

from semparse.inference.vocabulary import Word
from semparse.logic import App, Bind, Const, Term, Var, parts
from semparse.logic.partiality import modality

_EVENT = re.compile(r"e\d*'*|ev|event")


def verbs(*formulas: Term, every: bool = False) -> set[Word]:
    """The first thing, or else every thing, that is said of each variable that is spelt as an event."""
    found: set[Word] = set()

    def visit(term: Term, waiting: tuple[list[bool], ...]) -> None:
        if type(term) is Bind:
            waiting = (*waiting, [True] * bool(_EVENT.fullmatch(term.hint)))
        elif type(term) is App and type(first := term.args[0]) is Var and waiting[~first.index]:
            waiting[~first.index][:] = [True] * every
            if type(term.function) is Const and not modality(term):
                found.add((term.function.name, len(term.args)))
        for part in parts(term):
            visit(part, waiting)

    for formula in formulas:
        visit(formula, ())
    return found
