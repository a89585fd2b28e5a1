"""A reading's logical form: one full formula, its plain view for display and worlds, and its eventful one for proofs.

A grammar writes `event(\\e.(bark(e,rex) & detail(past(e))))`. Its plain view is `bark(rex)`, and its eventful one
`∃e.(bark(e,rex) ∧ past(e))` (Davidson 1967).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from semparse.logic import EVENT, TRUE, App, Bind, Const, Op, Term, Var, connect, mentions, rebuild, shift
from semparse.logic.terms import MARK

HOLDS, SORTAL = Const("holds"), Const("sortal")
PAST: Term = Const("past")
PRESENT: Term = Const("present")
FUTURE: Term = Const("future")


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


def denial(formula: Term) -> Term:
    """The negation, without a double one: `p` for `-p`."""
    return formula.args[0] if type(formula) is Op and formula.name == "not" else Op("not", (formula,))


def eventful_view(term: Term, wanted: Callable[[Term], bool] = bool) -> Term:
    """With each event existentially bound, and the wanted details. A bare `holds(e, p)` becomes `p`."""
    return _view(term, wanted, plain=False, pragmatic=False)


def plain_view(term: Term) -> Term:
    """Without details; and an event that is then only the first argument of one predicate disappears."""
    return _view(term, lambda _: False, plain=True, pragmatic=False)


def sorted_view(term: Term, known: Callable[[Term], bool]) -> Term:
    """The plain view, with each `sortal(p, q)` whose `p` is known: what "who" ranges over is of one of its kinds."""

    def restricted(part: Term) -> Term:
        if type(part) is App and part.function == SORTAL:
            return connect("or", *filter(known, part.args))
        return rebuild(part, restricted)

    def wanted(detail: Term) -> bool:
        return type(detail) is App and detail.function == SORTAL and known(detail.args[0])

    return restricted(_view(term, wanted, plain=True, pragmatic=False))


def _view(term: Term, wanted: Callable[[Term], bool], plain: bool, pragmatic: bool) -> Term:
    def view(part: Term) -> Term:
        if not part.holds & MARK:
            return part
        if type(part) is not Op:
            return rebuild(part, view)
        if part.name == "detail":
            return view(part.args[0] if wanted(part.args[0]) else (*part.args, TRUE)[1])
        if part.name == "implicature":
            return view(part.args[0]) if pragmatic else TRUE
        part = connect(part.name, *map(view, part.args), origin=part.origin)
        match part:
            case Op("event", (Bind(_, body, hint),)):
                bare = type(body) is App and body.function == HOLDS
                erased = _without_event(body, 0) if plain or bare else None
                return shift(erased, -1) if erased else Bind("exists", body, hint, sort=EVENT)
        return part

    return view(term)


def _without_event(term: Term, event: int) -> Term | None:
    """`bark(rex)` for `bark(e,rex)`, where `event` is the index of `e`. None if `e` is used in any other way."""
    match term:
        case App(function, (Var(index), *rest)) if index == event:
            plain = function if not rest else rest[0] if function == HOLDS else App(function, tuple(rest))
            return None if mentions(plain, event) else plain
        case Bind("exists", body) if inner := _without_event(body, event + 1):
            return term.recast("exists", inner)
        case Op("and", conjuncts):
            about = [each for each in conjuncts if mentions(each, event)]
            if len(about) == 1 and (inner := _without_event(about[0], event)):
                return Op("and", tuple(inner if each is about[0] else each for each in conjuncts))
    return None
