"""A term's type in a world, as far as its head shows it.

A world overloads its names. `bone` may be a predicate and an entity, `age(rex)` is a number though `age(rex, 5)` is a
formula, a table has several arities, and a column may be called `count`.
"""

from __future__ import annotations

from semparse.logic import BUILTINS, App, Const, E, Free, Function, Num, Op, T, Term, Type, Var
from semparse.logic.operators import CONNECTIVES, TABLE, Operator
from semparse.logic.shapes import evident_type, is_lambda
from semparse.world.model import Model

_BUILTINS = {each.name: each for each in TABLE if each.family in ("counting", "measuring", "plug")}


def head(term: Term) -> tuple[str, tuple[Term, ...]]:
    """The name that a term applies, or "" if it is not a name, and the arguments."""
    function, args = (term.function, term.args) if type(term) is App else (term, ())
    return function.name if isinstance(function, Const | Free) else "", args


def fixed_type(model: Model, name: str) -> Type | None:
    """A name's type if it has only one. A relation of several arguments has two, as it is also a function."""
    if not model.knows(name):
        return BUILTINS.get(name)
    types = [T] if name in model.propositions else [Function(E, T)] if model.arities(name) == [1] else []
    if model.denotation(name) is not None:
        return None if types or name in model.relations or name in model.definitions else E
    return types[0] if types and name not in BUILTINS else None


def builtin_in(model: Model, term: Term) -> Operator | None:
    """The built-in that a term applies. A world's own relation of that name takes entities, and not sets."""
    name, args = head(term)
    if not args or not (found := _BUILTINS.get(name)):
        return None
    if found.family == "plug":
        return None if name in model.relations else found
    if found.family == "measuring" and not 2 <= len(args) <= len(found.operands):
        return None
    members = args[-1 if found.family == "counting" else 0]
    predicate, given = head(members)
    if name not in model.relations:  # an unknown set is reported as a predicate; but `count(x,y)` is itself unknown
        is_name = not given and predicate not in model.relations and model.denotation(predicate) is not None
        return None if is_name or type(members) in (Var, Num) else found
    if model.schema and given and len(args) == 1:  # the column `count` of a function's value
        return None
    is_short = predicate in model.relations and len(given) + 1 in (model.arities(predicate) or [len(given) + 1])
    return found if is_short or missing_arguments(model, members) else None


def missing_arguments(model: Model, term: Term) -> int:
    """How many a lambda, a bare predicate or a combination of them lacks. A table alone lacks all its columns."""
    if is_lambda(term):
        return 1 + missing_arguments(model, term.body)
    if type(term) is Op and term.name in (*CONNECTIVES, "presup", "island"):
        operands = term.args[1:] if term.name == "presup" else term.args
        return min(min(_arities_of_predicate(model, each) or [missing_arguments(model, each)]) for each in operands)
    if (found := builtin_in(model, term)) and found.family == "measuring":
        return len(found.operands) - len(head(term)[1])
    return next(iter(_arities_of_predicate(model, term)), 0)


def _arities_of_predicate(model: Model, term: Term) -> list[int]:
    return model.arities(term.name) or [1] if isinstance(term, Const | Free) and term.name in model.relations else []


def is_formula_in(model: Model, term: Term) -> bool:
    """Whether it has a truth value, and could not be an entity."""
    if type(term) is Op and term.name in ("presup", "island"):
        return is_formula_in(model, term.args[-1])
    name, args = head(term)
    if args:
        return found.result == T if (found := builtin_in(model, term)) else len(args) in model.arities(name)
    return name in model.propositions or evident_type(term) == T


def is_entity_in(model: Model, term: Term) -> bool:
    """Whether it is a name, a number, a description, or a relation short of its last argument."""
    if type(term) is Op and term.name in ("presup", "island"):
        return is_entity_in(model, term.args[-1])
    name, args = head(term)
    if is_formula_in(model, term) or is_lambda(term):
        return False
    if not args:
        return name not in model.relations
    return bool(builtin_in(model, term)) or len(args) + 1 in model.arities(name)
