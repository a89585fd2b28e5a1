"""Events. A grammar writes `event(\\e.bark(e,x))`; plain sentences then get plain forms."""

from __future__ import annotations

from semparse.logic import App, Bind, Op, Term, Var, mentions, rebuild, shift
from semparse.logic.terms import MARK


def with_events(term: Term) -> Term:
    """Each event as an existential quantifier."""
    return _convert(term, erase=False)


def without_idle_events(term: Term) -> Term:
    """The same, but an event that is only the first argument of one predicate disappears."""
    return _convert(term, erase=True)


def _convert(term: Term, erase: bool) -> Term:
    if not term.holds & MARK:
        return term
    term = rebuild(term, lambda part: _convert(part, erase))
    match term:
        case Op("event", (Bind(_, body, hint),)):
            plain = _erased(body, 0) if erase else None
            return shift(plain, -1) if plain else Bind("exists", body, hint)
    return term


def _erased(term: Term, event: int) -> Term | None:
    match term:
        case App(function, (Var(index), *rest)) if index == event:
            plain = App(function, tuple(rest)) if rest else function
            return None if mentions(plain, event) else plain
        case Bind("exists", body, hint) if inner := _erased(body, event + 1):
            return Bind("exists", inner, hint)
        case Op("and", conjuncts):
            about = [each for each in conjuncts if mentions(each, event)]
            if len(about) == 1 and (inner := _erased(about[0], event)):
                return Op("and", tuple(inner if each is about[0] else each for each in conjuncts))
    return None
