"""A finite model, and the value of a formula in it.

This is apart from `semparse.world`, whose joins pay on large worlds: here a few facts change at every step.
Cost: a variable ranges over the things that a guarding atom is true of, or else over them all.
"""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, THING, WORLD, Expression, Node, Symbol, Variable

Value = int | Fraction  # things and worlds are each numbered from 0
Row = tuple[Value, ...]
Assignment = dict[Variable, Value]
Guard = tuple[Symbol, int]  # a predicate, and a place among its arguments

MAX_STEPS = 200_000

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "iff": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: Fraction(a) / b if b else 0,  # a division presupposes its divisor, so this 0 decides nothing
}


class Undecided(Exception):
    """A formula ranges over all numbers, or would take too long."""


class Structure:
    """A predicate is false, and a function is 0, wherever its table says nothing."""

    def __init__(self) -> None:
        self.sizes = {THING: 1, WORLD: 1}
        self.tables: dict[Symbol, dict[Row, Value]] = defaultdict(dict)
        self.weights: dict[Value, int] = {}  # of the things that stand for several alike
        self.steps = math.inf  # how many more values of variables may be tried
        self._guards: dict[int, tuple[Node, Guard | None]] = {}  # holds each binder, so that its id stays its own

    def value(self, expression: Expression, given: Assignment) -> Value:
        if type(expression) is not Node:
            return given[expression] if type(expression) is Variable else expression  # type: ignore[return-value]
        head, args = expression
        if isinstance(head, Symbol):
            return self.tables[head].get(tuple([self.value(each, given) for each in args]), 0)
        if head == "and" or head == "or":
            decisive = head == "or"
            for each in args:
                if self.value(each, given) == decisive:
                    return decisive
            return not decisive
        if head == "not":
            return not self.value(args[0], given)
        if head == "count":
            return len(self.cases(expression, given, math.inf))
        if head == "exists" or head == "forall":
            return bool(self.cases(expression, given, 1)) == (head == "exists")
        found: Value = _OPERATORS[head](self.value(args[0], given), self.value(args[1], given))
        return found

    def cases(self, binder: Node, given: Assignment, limit: float) -> list[Value]:
        """The examples of an existential or a count, or the counterexamples of a universal."""
        (variable, body), wanted, found = fol.bound(binder), binder.head != "forall", []
        inner = given.copy()
        for inner[variable] in self.candidates(binder):
            self.steps -= 1
            if self.value(body, inner) == wanted:
                found.append(inner[variable])
                if len(found) >= limit:
                    break
        if self.steps < 0:
            raise Undecided
        return found

    def candidates(self, binder: Node) -> Collection[Value]:
        """All that could be cases."""
        if id(binder) not in self._guards:
            variable, body = fol.bound(binder)
            if variable.sort not in self.sizes:
                raise Undecided
            self._guards[id(binder)] = binder, _guard(body, variable, binder.head != "forall")
        if guard := self._guards[id(binder)][1]:
            return {row[guard[1]]: None for row in self.tables[guard[0]]}
        return range(self.sizes[fol.sort_of(binder.args[0])])

    def thin(self, formulas: list[Expression]) -> None:
        """Drop each fact that the formulas do not need, as far as there is time."""
        self.steps, before = MAX_STEPS, None
        users = [(formula, set(fol.symbols(formula))) for formula in formulas]
        while not self.weights and self.steps > 0 and before != (before := sum(map(len, self.tables.values()))):
            for symbol in [each for each in self.tables if each.result == BOOL]:
                for row in list(self.tables[symbol]):
                    del self.tables[symbol][row]
                    try:
                        spare = all(self.value(formula, {}) for formula, used in users if symbol in used)
                    except Undecided:
                        spare = False
                    if not spare:
                        self.tables[symbol][row] = True


def _guard(formula: Expression, variable: Variable, value: bool) -> Guard | None:
    """An atom about the variable that must be true for the formula to have this value."""
    if not isinstance(formula, Node):
        return None
    head, args = formula
    if isinstance(head, Symbol):
        return (head, args.index(variable)) if value and variable in args else None
    if head == "not":
        return _guard(args[0], variable, not value)
    if head in ("exists", "forall"):
        return _guard(args[1], variable, value)
    if head == ("and" if value else "or"):
        return next(filter(None, (_guard(each, variable, value) for each in args)), None)
    return None
