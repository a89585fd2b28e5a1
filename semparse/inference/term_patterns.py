"""Patterns in a term that its translation treats specially: numeric variables, and opaque arguments."""

from __future__ import annotations

from semparse.inference.signature import scale_of
from semparse.logic import builtin, is_formula, is_number, show
from semparse.logic.operations import conjuncts, mentions, operator, parts, rebuild, shift
from semparse.logic.operators import ARITHMETIC, COMPARISONS, CONNECTIVES
from semparse.logic.terms import INTENSION, App, Bind, Const, Free, Num, Op, Term, Var


def equated_number(binder: Bind) -> Term | None:
    """The `t` of `exists n.(n = t & …)` or `all n.(n = t & … -> …)`, if it is a number, as seen from outside."""
    match binder:
        case Bind("exists", condition) | Bind("all", Op("implies", (condition, _))):
            for each in conjuncts(condition):
                if type(each) is Op and each.name == "=":
                    for variable, value in each.args, each.args[::-1]:
                        if variable == Var(0) and is_number(value) and not mentions(value):
                            return shift(value, -1)
    return None


def is_purely_numeric(term: Term, index: int = 0) -> bool:
    """Whether a variable occurs, and only as a number: never as an argument, or as equal to a thing."""
    if type(term) is Var or not mentions(term, index):
        return False
    inner = parts(term)
    if type(term) is App and not builtin(term, "counting", "modal", "intensional"):
        return False
    if type(term) is Op and term.name == "=":
        calculates = any(map(is_number, inner))
    else:
        calculates = operator(term) in COMPARISONS + ARITHMETIC or bool(builtin(term, "counting"))
    index += type(term) is Bind
    uses = [each for each in inner if mentions(each, index)]
    return all(calculates if type(each) is Var else is_purely_numeric(each, index) for each in uses)


def is_index(term: Term, index: int = 0) -> bool:
    """Whether a variable is the world at which an intension is taken: `w` in `(^rain)(w)` or `p(w)`."""
    if type(term) is App and Var(index) in term.args and (term.function == INTENSION or type(term.function) is Var):
        return True
    return any(is_index(part, index + (type(term) is Bind)) for part in parts(term) if part.loose)


def template(term: Term) -> tuple[str, list[Term]]:
    """A term with a gap for each thing that it mentions, and those things: `see(_,_)` and `[a, b]`.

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
            kept, words = (
                part.args[: bool(scale_of(part))],
                not builtin(part, "counting", "measuring", "modal", "intensional"),
            )
            return App(part.function, (*kept, *[gapped(each, depth, words) for each in part.args[len(kept) :]]))
        stated = type(part) is Op and part.name in CONNECTIVES
        return rebuild(part, lambda each: gapped(each, depth, not stated and type(each) is not Num))

    return show(gapped(term, 0, False), "ascii"), things


def _is_fixed(term: Term) -> bool:
    return type(term) is App and (is_number(term) or is_formula(term) or term.function == INTENSION)
