"""What the translation needs to know of a term's shape."""

from __future__ import annotations

from semparse.inference.vocabulary import graded
from semparse.logic import (
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Term,
    Var,
    apply,
    builtin,
    is_formula,
    is_lambda,
    is_number,
    mentions,
    parts,
    rebuild,
    shift,
    show,
)
from semparse.logic.operators import ARITHMETIC, COMPARISONS, CONNECTIVES


def defining(binder: Bind) -> Term | None:
    """The `t` of `exists n.(n = t & …)` or `all n.(n = t & … -> …)`, if it is a number, as seen from outside."""
    match binder:
        case Bind("exists", condition) | Bind("all", Op("implies", (condition, _))):
            for each in condition.args if type(condition) is Op and condition.name == "and" else (condition,):
                if type(each) is Op and each.name == "=":
                    for variable, value in each.args, each.args[::-1]:
                        if variable == Var(0) and is_number(value) and not mentions(value):
                            return shift(value, -1)
    return None


def only_calculated(term: Term, index: int = 0) -> bool:
    """Whether a variable occurs, and only as a number: never as an argument, or as equal to a thing."""
    if type(term) is Var or not mentions(term, index):
        return False
    inner = parts(term)
    if type(term) is App and not (builtin(term, "counting", "modal")):
        return False
    calculates = type(term) is Op and term.name in COMPARISONS + ARITHMETIC
    calculates &= type(term) is not Op or term.name != "=" or any(map(is_number, inner))
    calculates |= bool(builtin(term, "counting"))
    index += type(term) is Bind
    uses = [each for each in inner if mentions(each, index)]
    return all(calculates if type(each) is Var else only_calculated(each, index) for each in uses)


def superlative(term: App) -> Term:
    """`argmax(P,f,x)`, as that `x` is a `P` and no `P` has a greater `f`. `f` may be a relation to numbers."""
    order = ">" if term.function == Const("argmax") else "<"
    members, measure, best = term.args
    if not (is_lambda(measure) and is_lambda(measure.body)):
        above, rival = shift(measure, 1), apply(shift(members, 1), Var(0))
        beats = Op(order, (apply(above, Var(0)), apply(above, shift(best, 1))))
        unbeaten, own = Op("not", (Bind("exists", Op("and", (rival, beats))),)), apply(measure, best)
        return Op("and", (apply(members, best), *[Op("<=", (own, own))] * (not is_number(own)), unbeaten))
    own, rival = apply(shift(measure, 1), shift(best, 1), Var(0)), apply(shift(members, 3), Var(1))
    beats = Op("and", (rival, apply(shift(measure, 3), Var(1), Var(0)), Op(order, (Var(0), Var(2)))))
    unbeaten = Op("not", (Bind("exists", Bind("exists", beats)),))
    return Op("and", (apply(members, best), Bind("exists", Op("and", (own, unbeaten)))))


def form(term: Term) -> tuple[str, list[Term]]:
    """A term written with a gap for each thing that it mentions, and those things.

    Names leave gaps as variables do, so that what is said of everyone can be said of someone by name.
    """
    things: list[Term] = []

    def gapped(part: Term, depth: int, argument: bool) -> Term:
        thing = type(part) is Var or (argument and isinstance(part, Const | Num | App) and not _is_fixed(part))
        if thing and not any(mentions(part, index) for index in range(depth)):
            things.append(shift(part, -depth))
            return Free("_")
        if type(part) is Bind:
            return Bind(part.kind, gapped(part.body, depth + 1, False))
        if type(part) is App:
            kept, words = part.args[: bool(graded(part))], not (builtin(part, "counting", "measuring", "modal"))
            return App(part.function, (*kept, *[gapped(each, depth, words) for each in part.args[len(kept) :]]))
        stated = type(part) is Op and part.name in CONNECTIVES
        return rebuild(part, lambda each: gapped(each, depth, not stated and type(each) is not Num))

    return show(gapped(term, 0, False), "ascii"), things


def _is_fixed(term: Term) -> bool:
    return type(term) is App and (is_number(term) or is_formula(term))
