"""Many-sorted first-order logic with counts: what terms are translated to, and what solvers and exports are given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

THING, WORLD, REAL, INT, BOOL = "Thing", "World", "Real", "Int", "Bool"
RELATION = "Relation"  # what a variable for a set or a relation ranges over
DOMAINS = (THING, WORLD, RELATION)
BINDERS = ("exists", "forall", "count")


class FolSymbol(NamedTuple):
    """`kind` is empty for the user's own words. It keeps every other symbol apart from them."""

    name: str
    args: tuple[str, ...]
    result: str
    kind: str = ""

    def __call__(self, *args: Expression) -> FolNode:
        return FolNode(self, args)


class FolVar(NamedTuple):
    name: str
    sort: str


class FolNode(NamedTuple):
    """A symbol or operator applied. A binder's arguments are its variable and its body.

    The operators are `not`, `and`, `or`, `iff`, `=`, `<`, `<=`, `+`, `-`, `*`, `/`, `ite` and the binders.
    """

    head: FolSymbol | str
    args: tuple[Expression, ...]

    def map(self, change: Callable[[Expression], Expression]) -> FolNode:
        """With each argument changed."""
        return FolNode(self.head, tuple(map(change, self.args)))


Expression = FolNode | FolVar | Fraction

TRUE, FALSE = FolNode("and", ()), FolNode("or", ())
NUMERIC, VALUE = FolSymbol("numeric", (THING,), BOOL, "fixed"), FolSymbol("value", (THING,), REAL, "fixed")
ACTUAL, STATE = FolSymbol("actual", (), WORLD, "fixed"), FolSymbol("state", (THING,), WORLD, "fixed")
EARLIER = FolSymbol("earlier", (WORLD, WORLD), BOOL, "fixed")
DISTANCE = FolSymbol("distance", (WORLD, WORLD), REAL, "fixed")
MEMBER = FolSymbol("member", (THING, THING), BOOL, "member")


def accessibility(logic: str) -> FolSymbol:
    """It is named after the modal logic whose laws it obeys."""
    return FolSymbol(logic, (WORLD, WORLD), BOOL, "access")


def sort_of(expression: Expression) -> str:
    """Of a term, not a formula. Integers are taken as reals."""
    if isinstance(expression, FolVar):
        return expression.sort
    if isinstance(expression, FolNode) and isinstance(expression.head, FolSymbol) and expression.head.result != INT:
        return expression.head.result
    return REAL


def relate(operator: str, *args: Expression) -> FolNode:
    return FolNode(operator, args)


def negation(formula: Expression) -> Expression:
    if isinstance(formula, FolNode) and formula.head == "not":
        return formula.args[0]
    return FALSE if formula == TRUE else TRUE if formula == FALSE else FolNode("not", (formula,))


def operands(operator: str, formula: Expression) -> tuple[Expression, ...]:
    """The conjuncts, for `and`, or the disjuncts. Any other formula is its own only operand."""
    return formula.args if isinstance(formula, FolNode) and formula.head == operator else (formula,)


def joined(operator: str, formulas: Iterable[Expression]) -> Expression:
    flat = [part for each in formulas for part in operands(operator, each)]
    return flat[0] if len(flat) == 1 else FolNode(operator, tuple(flat))


def both(*formulas: Expression) -> Expression:
    return joined("and", formulas)


def implies(condition: Expression, result: Expression) -> Expression:
    return joined("or", (negation(condition), result))


def quantified(binder: str, variables: Iterable[FolVar], body: Expression) -> Expression:
    for variable in reversed(list(variables)):
        body = FolNode(binder, (variable, body))
    return body


def variables(prefix: str, sorts: Iterable[str]) -> list[FolVar]:
    return [FolVar(f"{prefix}{number}", sort) for number, sort in enumerate(sorts)]


def bound(binder: FolNode) -> tuple[FolVar, Expression]:
    variable, body = binder.args
    assert isinstance(variable, FolVar)
    return variable, body


def nodes(*expressions: Expression) -> Iterator[FolNode]:
    """Outermost first, left to right."""
    stack = list(reversed(expressions))
    while stack:
        node = stack.pop()
        if type(node) is FolNode:
            yield node
            stack += node.args[::-1]


def symbols(*expressions: Expression) -> list[FolSymbol]:
    return list(dict.fromkeys([node.head for node in nodes(*expressions) if isinstance(node.head, FolSymbol)]))


class FormulaStats(NamedTuple):
    symbols: list[FolSymbol]
    parts: int  # the number of nodes
    counts: bool  # whether there is any count


@lru_cache(maxsize=1024)
def stats(formula: Expression) -> FormulaStats:
    heads = [node.head for node in nodes(formula)]
    found = [each for each in dict.fromkeys(heads) if isinstance(each, FolSymbol)]
    return FormulaStats(found, len(heads), "count" in heads)


def total(several: Sequence[FormulaStats]) -> FormulaStats:
    found = list(dict.fromkeys(chain.from_iterable([each.symbols for each in several])))
    return FormulaStats(found, sum([each.parts for each in several]), any(each.counts for each in several))


def free(expression: Expression) -> list[FolVar]:
    if not isinstance(expression, FolNode):
        return [expression] if isinstance(expression, FolVar) else []
    found = dict.fromkeys(variable for arg in expression.args for variable in free(arg))
    return [each for each in found if not (expression.head in BINDERS and each == expression.args[0])]


def replaced(expression: Expression, variable: FolVar, value: Expression) -> Expression:
    """Nothing within may bind the variable, or any in the value."""
    if isinstance(expression, FolNode):
        return expression.map(lambda each: replaced(each, variable, value))
    return value if expression == variable else expression


def instantiated(expression: Expression, values: Mapping[FolVar, Expression], depth: int = 0) -> Expression:
    """With values for free variables. Bound ones are named `b` and their depth, so alphabetic variants become equal."""
    if not isinstance(expression, FolNode):
        return values.get(expression, expression) if isinstance(expression, FolVar) else expression
    if expression.head in BINDERS:
        old, _ = bound(expression)
        values, depth = {**values, old: FolVar(f"b{depth}", old.sort)}, depth + 1
    return expression.map(lambda each: instantiated(each, values, depth))
