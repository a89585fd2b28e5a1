"""A reading's logical form: one full formula, and the views of it that people, worlds and the prover take.

A grammar writes `event(\\e.(bark(e,rex) & detail(past(e))))`. Its plain view is `bark(rex)`, and its eventful one
`∃e.(bark(e,rex) ∧ past(e))` (Davidson 1967).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from semparse.logic import EVENT, TRUE, App, Bind, Const, Op, Term, Var, connect, mentions, rebuild, shift
from semparse.logic.terms import MARK

HOLDS = Const("holds")


@dataclass(frozen=True)
class LogicalForm:
    full: Term  # scoped, with its events, details and implicatures still as marks
    pragmatic: bool = False  # whether its implicatures count as said

    @classmethod
    def of(cls, plain: Term, eventful: Term) -> LogicalForm:
        """The form that has these views."""
        return cls(Op("detail", (eventful, plain)))

    @cached_property
    def plain(self) -> Term:
        return plain_view(self.full)

    @cached_property
    def eventful(self) -> Term:
        return _view(self.full, bool, plain=False, pragmatic=self.pragmatic)


def eventful_view(term: Term, wanted: Callable[[Term], bool] = bool) -> Term:
    """With each event as an existential quantifier, and the wanted details. A state with nothing said of it holds."""
    return _view(term, wanted, plain=False, pragmatic=False)


def plain_view(term: Term) -> Term:
    """Without details; and an event that is then only the first argument of one predicate disappears."""
    return _view(term, lambda _: False, plain=True, pragmatic=False)


def _view(term: Term, wanted: Callable[[Term], bool], plain: bool, pragmatic: bool) -> Term:
    def view(part: Term) -> Term:
        if not part.holds & MARK:
            return part
        if type(part) is not Op:
            return rebuild(part, view)
        if part.name == "detail":
            return view((*part.args, TRUE)[not wanted(part.args[0])])
        if part.name == "implicature":
            return view(part.args[0]) if pragmatic else TRUE
        part = connect(part.name, *map(view, part.args), origin=part.origin)
        match part:
            case Op("event", (Bind(_, body, hint),)):
                bare = type(body) is App and body.function == HOLDS
                erased = _erased(body, 0) if plain or bare else None
                return shift(erased, -1) if erased else Bind("exists", body, hint, sort=EVENT)
        return part

    return view(term)


def _erased(term: Term, event: int) -> Term | None:
    match term:
        case App(function, (Var(index), *rest)) if index == event:
            plain = function if not rest else rest[0] if function == HOLDS else App(function, tuple(rest))
            return None if mentions(plain, event) else plain
        case Bind("exists", body) if inner := _erased(body, event + 1):
            return term.recast("exists", inner)
        case Op("and", conjuncts):
            about = [each for each in conjuncts if mentions(each, event)]
            if len(about) == 1 and (inner := _erased(about[0], event)):
                return Op("and", tuple(inner if each is about[0] else each for each in conjuncts))
    return None
