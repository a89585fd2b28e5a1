"""What takes part only in future events need not exist yet: "Ann will build a house" does not say that there is one.

A noun holds of its thing at all times, which spares most arguments any reasoning about time. Only where an argument
says outright that there is, or is not, some thing, does the noun of such an indefinite become "now or later".
Cost: quadratic in a formula's depth.
"""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic import (
    EVENT,
    App,
    Bind,
    Op,
    Term,
    Var,
    builtin,
    conjuncts,
    connect,
    mentions,
    operator,
    parts,
    rebuild,
    shift,
    subterms,
)
from semparse.logic.operators import CONNECTIVES
from semparse.semantics.form import FUTURE, HOLDS

_FUTURE = App(FUTURE, (Var(0),))


def speaks_of_existence(formula: Term) -> bool:
    """Whether it affirms or denies that there is some thing, with no event: "There is a house", "Ann has no house"."""
    if operator(formula) == "presup":
        return speaks_of_existence(parts(formula)[1])
    if operator(formula) in CONNECTIVES:
        return any(map(speaks_of_existence, parts(formula)))
    return (operator(formula) == "exists" or _is_counted(formula)) and not any(map(_is_event, subterms(formula)))


def with_future_things(term: Term) -> Term:
    """With `house(x) | exists d.(holds(d,house(x)) & future(d))` for the noun of each thing that may be yet to come."""
    term = rebuild(term, with_future_things)
    match term:
        case Bind("exists", Op("and", said) as body) if not _is_event(term) and _is_only_future(body):
            nouns = [each for each in said if mentions(each) and not any(map(_is_event, subterms(each)))]
            if nouns:
                rest = [each for each in said if each not in nouns]
                return term.over(connect("and", _now_or_later(connect("and", *nouns)), *rest))
        case App(head, (*number, Bind(_, noun) as things, Bind(_, body) as scope)) if _is_counted(term):
            if _is_only_future(connect("and", noun, body)):
                return App(head, (*number, things.over(_now_or_later(noun)), scope))
    return term


def _is_event(term: Term) -> bool:
    return type(term) is Bind and term.sort == EVENT


def _is_counted(term: Term) -> bool:
    return builtin(term) in ("atleast", "atmost", "exactly")


def _is_only_future(body: Term) -> bool:
    """Whether the nearest binder's variable takes part in some event, and in none that is not future."""
    events = list(_events_of(body, 0))
    return bool(events) and all(_FUTURE in conjuncts(each.body) for each in events)


def _events_of(term: Term, index: int) -> Iterator[Bind]:
    if type(term) is Bind and _is_event(term) and mentions(term, index):
        yield term
        return
    for part in parts(term):
        yield from _events_of(part, index + (type(term) is Bind))


def _now_or_later(state: Term) -> Term:
    later = Bind("exists", Op("and", (App(HOLDS, (Var(0), shift(state, 1))), _FUTURE)), "d", sort=EVENT)
    return Op("or", (state, later))
