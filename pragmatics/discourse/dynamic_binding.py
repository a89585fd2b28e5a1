"""Formulas with named variables, and dynamic binding (Groenendijk and Stokhof 1991).

An opened binder is an operator such as `%exists(v, body)`. A pronoun may put `v` to the right of its binder. Closing
makes that classical: `∃v.p ∧ q` becomes `∃v.(p ∧ q)`, and `∃v.p → q` becomes `∀v.(p → q)`.

Invariant: only a binder whose variable is needed moves, with those round it. Cost: quadratic in a formula's depth.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import reduce
from typing import TypeGuard

from semparse.logic import App, Bind, Const, Free, Num, Op, Term, bind, connect, operator, parts, rebuild
from semparse.logic.terms import SUM, Span
from semparse.semantics.form import HOLDS

STRIDE = 10_000  # a copy's words are numbered as if they came this far on, for each gap
PROPORTIONAL, GENERIC = Const("most"), Const("GEN")
LISTED = (-1, -1)  # the origin of an equation that resolution has made, which may be simplified away


def listed(variable: Term, thing: Term) -> Term:
    return Op("=", (variable, thing), LISTED)


def binder(kind: str, variable: Term, body: Term, origin: Span | None = None) -> Op:
    return Op(f"%{kind}", (variable, body), origin)


def is_binder(term: Term) -> TypeGuard[Op]:
    return type(term) is Op and term.name[0] == "%"


def free(term: Term) -> set[Term]:
    if type(term) is Free:
        return {term}
    found = set[Term]().union(*map(free, parts(term)))
    return found - {term.args[0]} if is_binder(term) else found


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """With values for its free variables."""
    if type(term) is Free or not values:
        return values.get(term, term) if values else term
    if is_binder(term) and term.args[0] in values:
        values = {key: value for key, value in values.items() if key != term.args[0]}
    return rebuild(term, lambda part: replaced(part, values))


def with_origins(term: Term, place: Callable[[Span], Span]) -> Term:
    """With other origins. A quantifier's mark is known by its origin, so a moved one is a new one."""
    term = rebuild(term, lambda part: with_origins(part, place))
    if type(term) is Bind and term.origin:
        return term.at(place(term.origin))
    if type(term) is Op and term.origin and term.origin != LISTED:
        span, args = place(term.origin), term.args
        return Op(term.name, (*args[:-3], *map(Num, span), args[-1]) if term.name == "scope" else args, span)
    return term


def stated(term: Term) -> Iterator[App]:
    """The atoms that a formula plainly states."""
    if type(term) is App:
        yield from stated(term.args[-1]) if term.function == HOLDS else (term,)
    elif type(term) is Op and term.name in ("and", "presup", "detail", "event", "%exists", "%lambda"):
        for part in term.args:
            yield from stated(part)


def kinds_of(entity: Term, formula: Term) -> tuple[str, ...]:
    """The one-place predicates that a formula states of an entity."""
    said = (atom.function for atom in stated(formula) if atom.args == (entity,))
    return tuple(each.name for each in said if type(each) is Const)


def closed(term: Term) -> Term:
    """The classical formula, with each existential widened over the anaphors that it binds."""
    return _indexed(_widened(term))


def _indexed(term: Term) -> Term:
    if not is_binder(term):
        return rebuild(term, _indexed)
    variable, body = term.args
    assert type(variable) is Free
    return bind(term.name[1:], variable, _indexed(body)).at(term.origin)


def _widened(term: Term) -> Term:
    term = rebuild(term, _widened)
    match term:
        case Op("and" | "presup" | "implies" as name, args) if len(args) > 1:
            for at in reversed(range(len(args) - 1)):
                lifted, rest = _lifted(args[at], set[Term]().union(*map(free, args[at + 1 :])))
                if lifted:
                    later = [_repeating(each, lifted) if name == "presup" else each for each in args[at + 1 :]]
                    joined = _under(lifted, name, Op(name, (rest, *later), term.origin))
                    args = (*args[:at], joined)
            return args[0] if len(args) == 1 else Op(name, args, term.origin)
        case App(function, (*number, Op("%lambda", (_, restrictor)) as first, Op("%lambda", (variable, body)))):
            lifted, rest = _lifted(restrictor, free(body) - {variable})
            if lifted:  # most who have one beat all that they have; three who have one beat some one
                name = "implies" if function in (PROPORTIONAL, GENERIC) else "and"
                body = _under(lifted, name, Op(name, (rest, body)))
                return App(function, (*number, first, binder("lambda", variable, body)))
        case Op("%all", (variable, Op("implies", (restrictor, body)))) if things := _things(variable, restrictor):
            return connect("and", *[replaced(body, {variable: each}) for each in things])
        case Op("%exists", (variable, Op("and", (restrictor, *scope)))) if things := _things(variable, restrictor):
            return connect("or", *[replaced(connect("and", *scope), {variable: each}) for each in things])
        case Op("%exists", (whole, Op("and", (Op("%all", (variable, Op("iff", (members, _)))), *scope)))):
            if things := _things(variable, members):  # the sum of things that are named one by one
                return replaced(connect("and", *scope), {whole: reduce(lambda some, it: App(SUM, (some, it)), things)})
    return term


def _things(variable: Term, restrictor: Term) -> list[Term] | None:
    """The things that a pronoun's restriction names one by one."""
    cases = parts(restrictor) if operator(restrictor) == "or" else (restrictor,)
    named = [each.args[1] for each in cases if type(each) is Op and each.name == "=" and each.origin == LISTED]
    return named if len(named) == len(cases) and all(parts(each)[0] == variable for each in cases) else None


def _repeating(body: Term, binders: list[Op]) -> Term:
    """With the indefinites that a body repeats from its presupposition bound to that one's variables."""
    body = rebuild(body, lambda part: _repeating(part, binders))
    for each in binders if type(body) is Op and body.name == "%exists" else ():
        if each.origin and each.origin == getattr(body, "origin", None):
            return replaced(parts(body)[1], {parts(body)[0]: each.args[0]})
    return body


def _under(binders: list[Op], connective: str, body: Term) -> Term:
    for each in reversed(binders):
        body = binder("all" if connective == "implies" else "exists", each.args[0], body, each.origin)
    return body


def _lifted(term: Term, needed: Collection[Term]) -> tuple[list[Op], Term]:
    """The existential binders that reach out of a formula and are needed, and the formula without them."""
    if not needed or type(term) is not Op or term.name not in ("%exists", "and", "presup"):
        return [], term
    if term.name == "%exists":
        lifted, rest = _lifted(term.args[1], needed)
        return ([term, *lifted], rest) if lifted or term.args[0] in needed else ([], term)
    pieces = [_lifted(part, needed) for part in term.args]
    remainder = Op(term.name, tuple(rest for _, rest in pieces), term.origin)
    return [each for lifted, _ in pieces for each in lifted], remainder
