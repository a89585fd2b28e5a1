"""Many-sorted first-order logic with counts: what terms are translated to, and what solvers and exports are given."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

THING, WORLD, REAL, INT, BOOL = "Thing", "World", "Real", "Int", "Bool"
BINDERS = ("exists", "forall", "count")


class Symbol(NamedTuple):
    """`kind` is empty for the user's own words. It keeps every other symbol apart from them."""

    name: str
    args: tuple[str, ...]
    result: str
    kind: str = ""

    def __call__(self, *args: Expression) -> Node:
        return Node(self, args)


class Variable(NamedTuple):
    name: str
    sort: str


class Node(NamedTuple):
    """A symbol or operator applied. A binder's arguments are its variable and its body.

    The operators are `not`, `and`, `or`, `iff`, `=`, `<`, `<=`, `+`, `-`, `*`, `/`, `ite` and the binders.
    """

    head: Symbol | str
    args: tuple[Expression, ...]


Expression = Node | Variable | Fraction

TRUE, FALSE = Node("and", ()), Node("or", ())
NUMERIC, VALUE = Symbol("numeric", (THING,), BOOL, "fixed"), Symbol("value", (THING,), REAL, "fixed")
ACTUAL, POSSIBLE = Symbol("actual", (), WORLD, "fixed"), Symbol("possible", (WORLD, WORLD), BOOL, "fixed")
STATE = Symbol("state", (THING,), WORLD, "fixed")


def sort_of(expression: Expression) -> str:
    """Of a term, not a formula. Integers are taken as reals."""
    if isinstance(expression, Variable):
        return expression.sort
    if isinstance(expression, Node) and isinstance(expression.head, Symbol) and expression.head.result != INT:
        return expression.head.result
    return REAL


def relate(operator: str, *operands: Expression) -> Node:
    return Node(operator, operands)


def negation(formula: Expression) -> Expression:
    if isinstance(formula, Node) and formula.head == "not":
        return formula.args[0]
    return FALSE if formula == TRUE else TRUE if formula == FALSE else Node("not", (formula,))


def joined(operator: str, operands: Iterable[Expression]) -> Expression:
    flat: list[Expression] = []
    for each in operands:
        flat += each.args if isinstance(each, Node) and each.head == operator else (each,)
    return flat[0] if len(flat) == 1 else Node(operator, tuple(flat))


def both(*operands: Expression) -> Expression:
    return joined("and", operands)


def implies(condition: Expression, result: Expression) -> Expression:
    return joined("or", (negation(condition), result))


def quantified(binder: str, variables: Iterable[Variable], body: Expression) -> Expression:
    for variable in reversed(list(variables)):
        body = Node(binder, (variable, body))
    return body


def variables(prefix: str, sorts: Iterable[str]) -> list[Variable]:
    return [Variable(f"{prefix}{number}", sort) for number, sort in enumerate(sorts)]


def bound(binder: Node) -> tuple[Variable, Expression]:
    variable, body = binder.args
    assert isinstance(variable, Variable)
    return variable, body


def nodes(*expressions: Expression) -> Iterator[Node]:
    """Outermost first, left to right."""
    stack = list(reversed(expressions))
    while stack:
        node = stack.pop()
        if type(node) is Node:
            yield node
            stack += node.args[::-1]


def symbols(*expressions: Expression) -> list[Symbol]:
    return list(dict.fromkeys([node.head for node in nodes(*expressions) if isinstance(node.head, Symbol)]))


class Summary(NamedTuple):
    symbols: list[Symbol]
    parts: int
    counts: bool  # whether there is any count


@lru_cache(maxsize=1024)
def summary(formula: Expression) -> Summary:
    heads = [node.head for node in nodes(formula)]
    return Summary([each for each in dict.fromkeys(heads) if isinstance(each, Symbol)], len(heads), "count" in heads)


def total(summaries: Sequence[Summary]) -> Summary:
    found = list(dict.fromkeys(chain.from_iterable([each.symbols for each in summaries])))
    return Summary(found, sum([each.parts for each in summaries]), any(each.counts for each in summaries))


def free(expression: Expression) -> list[Variable]:
    if not isinstance(expression, Node):
        return [expression] if isinstance(expression, Variable) else []
    found = dict.fromkeys(variable for arg in expression.args for variable in free(arg))
    return [each for each in found if not (expression.head in BINDERS and each == expression.args[0])]


def replaced(expression: Expression, variable: Variable, value: Expression) -> Expression:
    """Nothing within may bind the variable, or any in the value."""
    if isinstance(expression, Node):
        return Node(expression.head, tuple([replaced(each, variable, value) for each in expression.args]))
    return value if expression == variable else expression


def filled(expression: Expression, values: Mapping[Variable, Expression], depth: int = 0) -> Expression:
    """With values for free variables. Bound ones are named `b` and their depth, so alphabetic variants become equal."""
    if not isinstance(expression, Node):
        return values.get(expression, expression) if isinstance(expression, Variable) else expression
    if expression.head in BINDERS:
        old, _ = bound(expression)
        values, depth = {**values, old: Variable(f"b{depth}", old.sort)}, depth + 1
    return Node(expression.head, tuple([filled(arg, values, depth) for arg in expression.args]))
