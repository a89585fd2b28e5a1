"""Negation, prenex, conjunctive and disjunctive normal forms, and truth tables. sympy does the propositional work."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from semparse.errors import SemparseError
from semparse.limits import CLAUSES, STEPS
from semparse.logic.operations import bind, connect, opening, operator, parts, subterms, unbind
from semparse.logic.operators import CONNECTIVES
from semparse.logic.shapes import builtin, is_lambda
from semparse.logic.terms import FALSE, TRUE, App, Bind, Const, Free, Op, Term

_DUAL = {"and": "or", "or": "and", "all": "exists", "exists": "all"}
_MODAL_DUAL = {"necessarily": "possibly", "possibly": "necessarily"}


def nnf(formula: Term, positive: bool = True) -> Term:
    """With only `∧`, `∨` and quantifiers above negations of atoms."""
    match formula:
        case Op("not", (body,)):
            return nnf(body, not positive)
        case Op("implies", (left, right)):
            return nnf(Op("or", (Op("not", (left,)), right)), positive)
        case Op("iff", (left, right)):
            found = nnf(Op("and", (Op("implies", (left, right)), Op("implies", (right, left)))), positive)
            STEPS.check(found.size, "a formula has grown too large")
            return found
        case Op("and" | "or" as name, operands):
            return Op(name if positive else _DUAL[name], tuple([nnf(each, positive) for each in operands]))
        case Bind("all" | "exists" as kind, body):
            return formula.recast(kind if positive else _DUAL[kind], nnf(body, positive))
        case App(Const(name), (body,)) if builtin(formula, "modal") in _MODAL_DUAL:
            return App(Const(name if positive else _MODAL_DUAL[name]), (nnf(body, positive),))
        case Const() if formula in (TRUE, FALSE):
            return TRUE if (formula == TRUE) == positive else FALSE
    return formula if positive else Op("not", (formula,))


def _prenex(formula: Term, matrix: Callable[[Term], Term]) -> Term:
    """With its quantifiers in front, in the order in which they stand, and its matrix changed."""
    prefix: list[tuple[str, Free]] = []

    def stripped(part: Term) -> Term:
        if type(part) is Bind and part.kind in _DUAL:
            variable, body = unbind(part)
            prefix.append((part.kind, variable))
            return stripped(body)
        return opening(part, stripped) if operator(part) in _DUAL else part

    found = matrix(stripped(nnf(formula)))
    for kind, variable in reversed(prefix):
        found = bind(kind, variable, found)
    return found


def _clausal(matrix: Term, outer: str) -> Term:
    from sympy.logic import boolalg

    def clauses(part: Term) -> int:
        if operator(part) not in _DUAL:
            return 1
        return (sum if operator(part) == outer else math.prod)(map(clauses, parts(part)))

    CLAUSES.check(clauses(matrix), "the normal form is too large")
    symbols = _symbols(matrix)
    atoms = {symbol: atom for atom, symbol in symbols.items()}

    def term(expression: Any) -> Term:
        if not expression.args:
            return atoms.get(expression) or (TRUE if expression else FALSE)
        operands = sorted(expression.args, key=lambda each: sorted(map(str, each.free_symbols)))
        return connect(type(expression).__name__.lower(), *map(term, operands))

    kind, convert = (boolalg.And, boolalg.to_cnf) if outer == "and" else (boolalg.Or, boolalg.to_dnf)
    found = kind.make_args(convert(_expression(matrix, symbols)))
    return term(kind(*[each for each in found if not any(~literal in each.args for literal in each.args)]))


FORMS: dict[str, Callable[[Term], Term]] = {
    "nnf": nnf,
    "cnf": lambda formula: _prenex(formula, lambda matrix: _clausal(matrix, "and")),
    "dnf": lambda formula: _prenex(formula, lambda matrix: _clausal(matrix, "or")),
    "prenex": lambda formula: _prenex(formula, lambda matrix: matrix),
}


def in_form(formula: Term, form: str) -> Term:
    """A reduced formula, or the body of a lambda, in one of the `FORMS`."""
    if any(operator(part) == "presup" for part in subterms(formula)):
        raise SemparseError("a formula with presup has three values, and these normal forms keep only two")
    return opening(formula, lambda body: in_form(body, form)) if is_lambda(formula) else FORMS[form](formula)


class TruthTable(NamedTuple):
    columns: list[Term]  # the atoms, then each compound part after its own parts
    rows: list[list[bool]]

    @property
    def verdict(self) -> str:
        values = {row[-1] for row in self.rows}
        return "neither" if len(values) > 1 else "tautology" if values.pop() else "contradiction"


def truth_table(formula: Term) -> TruthTable:
    """Whatever is no connective counts as an atom."""
    from sympy.logic import boolalg

    if any(operator(part) == "presup" for part in subterms(formula)):
        raise SemparseError("a formula with presup has three values, and a truth table has only two")
    symbols = _symbols(formula)
    CLAUSES.check(2 ** len(symbols), f"the truth table of {len(symbols)} atoms is too large")
    columns = list(dict.fromkeys([*symbols, *[each for each in _postorder(formula) if each not in symbols]]))
    tables = [boolalg.truth_table(_expression(each, symbols), list(symbols.values()), input=False) for each in columns]
    return TruthTable(columns, [list(map(bool, row)) for row in zip(*tables, strict=True)][::-1])


def _postorder(formula: Term) -> list[Term]:
    return [
        *[each for part in parts(formula) if operator(formula) in CONNECTIVES for each in _postorder(part)],
        formula,
    ]


def _symbols(formula: Term) -> dict[Term, Any]:
    """sympy sorts them by name, so they are named in the order in which their atoms stand."""
    from sympy import Symbol

    atoms = (each for each in _postorder(formula) if operator(each) not in CONNECTIVES and each not in (TRUE, FALSE))
    return {atom: Symbol(f"a{at:06}") for at, atom in enumerate(dict.fromkeys(atoms))}


def _expression(formula: Term, symbols: dict[Term, Any]) -> Any:
    from sympy import And, Equivalent, Implies, Not, Or, sympify

    if type(formula) is Op and formula.name in CONNECTIVES:
        connective = {"not": Not, "and": And, "or": Or, "implies": Implies, "iff": Equivalent}[formula.name]
        return connective(*[_expression(each, symbols) for each in formula.args])
    return symbols.get(formula, sympify(formula == TRUE))
