"""What a term's head shows, with no inference: the built-in that it applies, and its type where that is evident."""

from __future__ import annotations

from typing import TypeGuard

from semparse.logic.operators import CONSTANTS, LOGICAL, OPERATORS, SIGNED, Family, Operator
from semparse.logic.sorts import DEGREE, E, Function, T, Type
from semparse.logic.terms import App, Bind, Const, Num, Op, Term


def head_operator(term: Term) -> Operator | None:
    """The table's row for a term. `count(\\x.dog(x))` has one, but `count(a)` is of someone's own relation."""
    if type(term) is App:
        name = term.function.name if type(term.function) is Const else ""
        found = CONSTANTS.get((name, len(term.args))) or SIGNED.get(name)
        if found is None or found.family not in ("counting", "measuring", "gradable"):
            return found
        if found.family == "gradable":
            return found if type(term.args[0]) is Const else None
        typed = zip(term.args, found.operands, strict=True)
        return found if any(_is_set(arg) for arg, wanted in typed if type(wanted) is Function) else None
    if type(term) is Op:
        return OPERATORS.get(term.name)
    if type(term) is Bind:
        return OPERATORS[term.kind]
    return CONSTANTS.get((term.name, 0)) if type(term) is Const else None


def builtin(term: Term, *families: Family) -> str | None:
    """The name of the logical constant that a term applies, or of one in these families: `most` for `most(P,Q)`."""
    found = head_operator(term) if type(term) is App else None
    return found.name if found and found.family in (families or LOGICAL) else None


def is_plug(term: Term) -> bool:
    """Whether presuppositions stay inside its last operand, as they do in `accommodated(p)` and `PAST(p)`."""
    return bool(type(term) is App and (found := head_operator(term)) and found.plugs)


def formula_operands(term: Term) -> tuple[Term, ...]:
    """What a modal operator takes in other worlds: `p` in `holds(e,p)`."""
    found = head_operator(term)
    if type(term) is not App or not found or found.family != "modal":
        return ()
    return term.args[-found.operands.count(T) :]


def evident_type(term: Term) -> Type | None:
    """`T`, `E` or `DEGREE`. `f(a)` might be a formula or a function's value, so it has none; nor has a lambda."""
    if type(term) is Num:
        return DEGREE
    if type(term) is Op and term.name == "presup":
        return evident_type(term.args[1])
    found = head_operator(term)
    if found is None or not (type(term) in (Op, Bind) or found.family in (*LOGICAL, "gradable")):
        return None
    return T if found.family == "connective" else found.result if isinstance(found.result, str) else None


def is_formula(term: Term) -> bool:
    return evident_type(term) == T


def is_number(term: Term) -> bool:
    return evident_type(term) == DEGREE


def is_entity(term: Term) -> bool:
    return evident_type(term) in (E, DEGREE)


def is_lambda(term: Term) -> TypeGuard[Bind]:
    return type(term) is Bind and term.kind == "lambda"


def leading_lambdas(term: Term) -> int:
    """How many arguments a term takes by its binders: 2 for `\\x y.see(x,y)`."""
    return 1 + leading_lambdas(term.body) if is_lambda(term) else 0


def _is_set(term: Term) -> bool:
    return _is_set(term.args[1]) if type(term) is Op and term.name == "presup" else is_lambda(term)
