"""Priors, costs and rationalities with variables, such as `1 - p`, and tables of sympy expressions over them.

A variable is taken to be positive. Expressions can multiply in size at each level, so a table's size is limited, and
only those of low degree are put in lowest terms.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import sympy

from pragmatics.rsa.recursion import MAX_DIGITS, WeightTable
from semparse import LimitError, read_formula
from semparse.limits import SYMBOLIC
from semparse.logic import App, Const, Free, Num, Op, Term

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_NO_VARIABLES = ("nan", "inf", "infinity", "none", "true", "false")
_MAX_DEGREE, _MAX_MONOMIALS = 40, 500  # of a polynomial that is worth factorising


def expression(given: object) -> Any:
    """A sympy expression as it is, or one from arithmetic. The formula reader reads it, since sympy's runs code."""
    found = given if isinstance(given, sympy.Expr) else _converted(read_formula(str(given)))
    if found.has(sympy.nan, sympy.zoo, sympy.oo) or found.is_negative or found.is_real is False:
        raise ValueError(given)
    return found


def _converted(term: Term) -> Any:
    match term:
        case Num(value):
            return sympy.Rational(value)
        case Const(name) | Free(name) if name.isidentifier() and name.lower() not in _NO_VARIABLES:
            return sympy.Symbol(name)
        case Op(name, (first, second)) if name in _ARITHMETIC:
            return _ARITHMETIC[name](_converted(first), _converted(second))
        case App(Const(name), (argument,)) if name in ("ln", "log"):
            return sympy.log(_converted(argument))
    raise ValueError(term)


class SymbolicTable(WeightTable):
    """An array of sympy expressions."""

    @classmethod
    def of(cls, fractions: Sequence[Any]) -> WeightTable:
        return cls(np.array(fractions, object) * sympy.S.One)

    @classmethod
    def of_logs(cls, logs: Sequence[Any]) -> WeightTable:
        return cls.of([sympy.exp(each) for each in logs])

    def power(self, exponent: Any) -> WeightTable:
        exponent, numbers = sympy.S.One * exponent, sympy.Tuple(*self.values.flat).atoms(sympy.Rational)
        if (
            exponent.is_number
            and exponent * math.log10(max(max(abs(n.p), n.q) for n in numbers | {sympy.S.Half})) > MAX_DIGITS
        ):
            raise LimitError(f"the symbolic probabilities need numbers of over {MAX_DIGITS:,} digits")
        return self.of([[each and each**exponent for each in row] for row in self.values])

    def normalised(self) -> WeightTable:
        totals = [sympy.Add(*row) or 1 for row in self.values]
        rows = [[each / total for each in row] for row, total in zip(self.values, totals, strict=True)]
        parts = (part for row in rows for each in row if each for part in sympy.preorder_traversal(each))
        SYMBOLIC.check(
            sum(1 for _ in islice(parts, SYMBOLIC.most + 1)), "the symbolic probabilities have grown too large"
        )
        return self.of([list(map(_simplified, row)) for row in rows])


def _simplified(value: Any) -> Any:
    variables, degree = len(value.atoms(sympy.Symbol, sympy.exp)), max(map(_degree, value.as_numer_denom()))
    if degree > _MAX_DEGREE or math.comb(int(degree) + variables, variables) > _MAX_MONOMIALS:
        return value
    return sympy.factor(value)


def _degree(value: Any) -> float:
    """A bound on the degree of a polynomial, without expanding it. Infinite for a power that is not whole."""
    if value.is_Pow:
        return _degree(value.base) * int(value.exp) if value.exp.is_Integer else math.inf
    if value.is_Add or value.is_Mul:
        return (max if value.is_Add else sum)(map(_degree, value.args))
    return 0 if value.is_Rational else max([1, *[abs(each.p) for each in value.atoms(sympy.Rational)]])  # exp(3*c): 3
