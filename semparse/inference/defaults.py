"""Defaults, which a grammar writes as `presumed(name, p)`: true in any case, and `p` where `name` is granted.

They are normal defaults (Reiter 1980), taken a name at a time. `stipulated(p & q)`, with no variable, is a
fact wherever it stands, even in a question. It is kept from the prover until defaults are tried. Cost: linear.
"""

from __future__ import annotations

from collections.abc import Container, Iterator

from semparse.logic import TRUE, App, Const, Op, Term, connect, rebuild, subterms


def default_names(term: Term) -> Iterator[str]:
    """The names of a term's defaults: `that_birds_fly` for `presumed(that_birds_fly, fly(t))`."""
    for part in subterms(term):
        match part:
            case App(Const("presumed"), (Const(name), _)):
                yield name


def stipulations(term: Term) -> Iterator[Term]:
    for part in subterms(term):
        match part:
            case App(Const("stipulated"), (Op() as fact,)) if not fact.loose:
                yield fact


def with_defaults(term: Term, granted: Container[str] = ()) -> Term:
    """With the defaults of these names as plain formulas, and without the others."""
    match term:
        case App(Const("presumed"), (Const(name), formula)):
            return with_defaults(formula) if name in granted else TRUE
        case App(Const("stipulated"), (Op(),)):
            return TRUE
        case Op("and", args):
            return connect("and", *[with_defaults(each, granted) for each in args], origin=term.origin)
    return rebuild(term, lambda part: with_defaults(part, granted))
