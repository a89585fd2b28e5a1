"""Prepares a higher-order formula, so that a variable for a set, a relation or an intension is only ever applied.

Two functions are equal if they agree everywhere, so `P = dog` becomes `∀x.(P(x) = dog(x))`. A function to entities is a
relation that gives each argument one value. What is left is second-order logic, over entities and worlds.
"""

from __future__ import annotations

from semparse.errors import SemparseError
from semparse.logic.operations import (
    apply,
    bind,
    bind_all,
    connect,
    new_variable,
    opening,
    operator,
    parts,
    sort_of,
    subterms,
)
from semparse.logic.operators import CONNECTIVES, CONSTANTS
from semparse.logic.printer import show
from semparse.logic.shapes import builtin, formula_operands, is_lambda, leading_lambdas
from semparse.logic.sorts import WORLD, E, Function, T, Type, argument_types, function_type, is_relation, last_result
from semparse.logic.terms import EXTENSION, INTENSION, STAR, App, Bind, Const, Free, Op, Term, Var
from semparse.logic.types import Inference, Solution


def is_higher_order(term: Term) -> bool:
    """Whether it quantifies over anything but entities, or equates functions."""
    return any(
        Var in map(type, _no_entities(part))
        or (type(part) is Bind and is_relation(part.sort))
        or (operator(part) == "=" and any(map(_argument_types, parts(part))))
        for part in subterms(term)
        if part.size > 1
    )


def _no_entities(term: Term) -> tuple[Term, ...]:
    """The immediate parts that stand where no entity can: `P` in `P(a)`, and `p` in `¬p`."""
    if type(term) is not App:
        return parts(term) if operator(term) in (*CONNECTIVES, "all", "exists") else ()
    if term.function in (EXTENSION, STAR):
        return term.args[:1]
    return (term.function, *(term.args[-2:] if builtin(term, "counting") else formula_operands(term)))


def second_order(term: Term) -> Term:
    """Of a reduced term. Each binder that is not over entities has its type declared."""
    inference = Inference(term, Solution(), overloaded=True)
    found = inference.infer(term)
    for each in [found, *[joined for joined, _ in inference.joined]]:
        inference.solution.bind(last_result(inference.solution.resolve(each)), T)
    return _saturated(inference.declared())


def _argument_types(term: Term) -> list[Type]:
    """What a term evidently still takes."""
    if is_lambda(term):
        return [term.sort if term.sort == WORLD else E, *_argument_types(term.body)]
    if type(term) is App and term.function == INTENSION:
        return [WORLD, *_argument_types(term.args[0])][len(term.args) - 1 :]
    if type(term) is App and term.function == EXTENSION:
        return _argument_types(term.args[0])[len(term.args) :]
    function, args = (term.function, term.args) if type(term) is App else (term, ())
    return argument_types(sort_of(function) or E)[len(args) :]


def _saturated(term: Term) -> Term:
    match term:
        case Bind(kind, _, hint, _, Function() as sort):
            if any(map(is_relation, argument_types(sort))):
                raise SemparseError(f"{hint} takes a set: a variable may stand for a set, but not for a set of sets")
            if last_result(sort) != T:
                return _saturated(_as_relation(term, kind, sort))
        case Op("=", sides) if sorts := max(map(_argument_types, sides), key=len):
            args = [new_variable("w" if each == WORLD else "x", each) for each in sorts]
            return _saturated(bind_all("all", args, Op("=", tuple([apply(side, *args) for side in sides]))))
        case Op("=", sides) if any(map(_is_stated, sides)):
            return _saturated(Op("iff", sides))
        case App(Const(name) as function, args) if not builtin(term, "intensional", "modal", "plug"):
            row = CONSTANTS.get((name, len(args)))
            if row and row.family in ("counting", "measuring"):
                return App(function, tuple([_saturated(_eta_expanded(each)) for each in args]))
            for each in args[function == STAR :]:
                if type(each) is Free and isinstance(sort_of(each), Function):
                    said = show(App(function, tuple([_spelt(arg) for arg in args])))
                    raise SemparseError(f"{said} is said of a function: define '{name}' by what it says of its values")
    return opening(term, _saturated)


def _spelt(term: Term) -> Term:
    return Free(term.binder.hint) if type(term) is Free and term.binder else opening(term, _spelt)


def _is_stated(term: Term) -> bool:
    """Whether it is a variable for a relation, with all its arguments."""
    head = term.args[0] if type(term) is App and term.function == EXTENSION else getattr(term, "function", term)
    return is_relation(sort_of(head))


def _eta_expanded(term: Term) -> Term:
    args = [new_variable("x") for _ in _argument_types(term)[leading_lambdas(term) :]]
    return term if is_lambda(term) else bind_all("lambda", args, apply(term, *args))


def _as_relation(binder: Bind, kind: str, sort: Function) -> Term:
    """`∃f.P(f(a))` is `∃R.(∀x.∃!y.R(x,y) ∧ P(ιy.R(a,y)))`."""
    relation = new_variable(binder.hint, function_type(*argument_types(sort), last_result(sort), T))
    args, value = [new_variable("x", each) for each in argument_types(sort)], new_variable("y", last_result(sort))
    rival = new_variable("z", last_result(sort))
    alone = bind("all", rival, Op("iff", (apply(relation, *args, rival), Op("=", (rival, value)))))
    functional = bind_all("all", args, bind("exists", value, alone))
    function = bind_all("lambda", args, bind("iota", value, apply(relation, *args, value)))
    body = apply(binder.recast("lambda"), function)
    return bind(kind, relation, connect("implies" if kind == "all" else "and", functional, body))
