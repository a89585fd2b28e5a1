"""Events and details. A grammar writes `event(\\e.(bark(e,x) & detail(past(e))))`; plain sentences get plain forms."""

from __future__ import annotations

from collections.abc import Callable

from semparse.logic import App, Bind, Const, Op, Term, Var, connect, mentions, rebuild, shift
from semparse.logic.terms import MARK, TRUE

HOLDS = Const("holds")


def with_events(term: Term, wanted: Callable[[Term], bool] = bool) -> Term:
    """With each event as an existential quantifier, and the wanted details. A state with nothing said of it holds."""
    return _convert(term, wanted, plain=False)


def without_idle_events(term: Term) -> Term:
    """Without details; and an event that is then only the first argument of one predicate disappears."""
    return _convert(term, lambda _: False, plain=True)


def _convert(term: Term, wanted: Callable[[Term], bool], plain: bool) -> Term:
    if not term.holds & MARK:
        return term
    if type(term) is not Op:
        return rebuild(term, lambda part: _convert(part, wanted, plain))
    if term.name == "detail":
        return _convert((*term.args, TRUE)[not wanted(term.args[0])], wanted, plain)
    term = connect(term.name, *[_convert(part, wanted, plain) for part in term.args], origin=term.origin)
    match term:
        case Op("event", (Bind(_, body, hint),)):
            bare = type(body) is App and body.function == HOLDS
            erased = _erased(body, 0) if plain or bare else None
            return shift(erased, -1) if erased else Bind("exists", body, hint)
    return term


def _erased(term: Term, event: int) -> Term | None:
    match term:
        case App(function, (Var(index), *rest)) if index == event:
            plain = function if not rest else rest[0] if function == HOLDS else App(function, tuple(rest))
            return None if mentions(plain, event) else plain
        case Bind("exists", body, hint) if inner := _erased(body, event + 1):
            return Bind("exists", inner, hint)
        case Op("and", conjuncts):
            about = [each for each in conjuncts if mentions(each, event)]
            if len(about) == 1 and (inner := _erased(about[0], event)):
                return Op("and", tuple(inner if each is about[0] else each for each in conjuncts))
    return None
