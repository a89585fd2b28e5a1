"""Relational algebra in select-project-join-group blocks, with order, limit and uncorrelated subqueries.

A `Node` is a table as reached by one path of joins, so the nodes of a block form a tree, and are its joins. Conditions
have SQL's three values. A subquery has nodes of its own, even where they are the same objects as its block's.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from semparse.query.catalog import Attribute, BaseTable, Join


@dataclass(eq=False)
class Node:
    """There is one object for each path from a root."""

    table: BaseTable
    parent: Node | None = None
    join: Join | None = field(default=None, repr=False)
    _children: dict[Join, Node] = field(default_factory=dict, repr=False)
    _paths: dict[Node, list[Node]] = field(default_factory=dict, repr=False)

    def child(self, join: Join) -> Node:
        """From a row to those that refer to it, and back, is that row again."""
        if self.parent and join.forward and self.join == join.reverse:
            return self.parent
        if join not in self._children:
            self._children[join] = Node(join.target[0].table, self, join)
        return self._children[join]

    @cached_property
    def lineage(self) -> list[Node]:
        """Itself, its parent, and so on."""
        return [self, *self.parent.lineage] if self.parent else [self]

    def path(self, other: Node) -> list[Node]:
        """The nodes from this one to another of its tree, with both."""
        if other not in self._paths:
            up, down = self.lineage, other.lineage
            meeting = next(node for node in up if node in down)
            self._paths[other] = [*up[: up.index(meeting)], *down[down.index(meeting) :: -1]]
        return self._paths[other]

    def join_to(self, neighbour: Node) -> Join:
        join = neighbour.join if neighbour.parent is self else self.join and self.join.reverse
        assert join
        return join

    def reaches_many(self, other: Node) -> bool:
        return any(here.join_to(there).to_many for here, there in pairwise(self.path(other)))


@dataclass(frozen=True, slots=True)
class Row:
    """A node's row as a whole. As a condition, it says that there is one."""

    node: Node


@dataclass(frozen=True, slots=True)
class Cell:
    node: Node
    attribute: Attribute


@dataclass(frozen=True, slots=True)
class Constant:
    value: object


@dataclass(frozen=True, slots=True)
class Call:
    """An operator on the values of one row. `sql.py` has the table of them."""

    operator: str
    args: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Aggregate:
    function: str
    args: tuple[Expression, ...]
    distinct: bool = False


@dataclass(frozen=True, slots=True)
class SemiJoin:
    """Whether the `args` are among a query's rows, which have no nulls. With a null among them, `not` of it holds."""

    args: tuple[Expression, ...]
    query: Select


@dataclass(frozen=True, slots=True)
class Lookup:
    """The last output of a query's row whose other outputs are the `args`, or null. With no `args`, of its only row."""

    args: tuple[Expression, ...]
    query: Select


Expression = Row | Cell | Constant | Call | Aggregate | SemiJoin | Lookup


class SortKey(NamedTuple):
    """Nulls come last either way."""

    value: Expression
    descending: bool = False


@dataclass(frozen=True, slots=True)
class Select:
    nodes: tuple[Node, ...]
    """Each but the first is joined to a neighbour that comes before it."""
    outputs: tuple[Expression, ...]
    where: tuple[Expression, ...] = ()
    groups: tuple[Expression, ...] = ()
    having: tuple[Expression, ...] = ()
    order: tuple[SortKey, ...] = ()
    limit: int | None = None
    offset: int = 0

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return (*self.outputs, *self.where, *self.groups, *self.having, *[key.value for key in self.order])


def call(operator: str, *args: Expression) -> Expression:
    """`and` or `or` of one condition is that condition."""
    return args[0] if len(args) == 1 and operator in ("and", "or") else Call(operator, args)


def conjuncts(condition: Expression) -> Iterator[Expression]:
    if isinstance(condition, Call) and condition.operator == "and":
        for each in condition.args:
            yield from conjuncts(each)
    else:
        yield condition


def typed(value: Expression) -> Expression:
    """As a number or a date, if it is stored as something else."""
    return (
        Call(value.attribute.conversion, (value,)) if isinstance(value, Cell) and value.attribute.conversion else value
    )


def is_among(value: Expression, options: Iterable[object]) -> Expression:
    constants = tuple(map(Constant, options))
    return Call("=" if len(constants) == 1 else "in", (value, *constants))


def holds(flag: Cell) -> Expression:
    return is_among(flag, flag.attribute.truths)


def cells(node: Node, attributes: Iterable[Attribute]) -> tuple[Expression, ...]:
    return tuple(Cell(node, each) for each in attributes)


def parts(*expressions: Expression) -> list[Expression]:
    """The expressions and all within them, outside subqueries, in order."""
    found, stack = [], list(expressions[::-1])
    while stack:
        found.append(each := stack.pop())
        stack += getattr(each, "args", ())[::-1]
    return found


def rewrite(expression: Expression, change: Callable[[Expression], Expression | None]) -> Expression:
    """With each outermost part replaced for which `change` gives something."""
    if changed := change(expression):
        return changed
    if isinstance(expression, Row | Cell | Constant):
        return expression
    args = tuple(rewrite(each, change) for each in expression.args)
    if isinstance(expression, Call):
        return Call(expression.operator, args)
    if isinstance(expression, Aggregate):
        return Aggregate(expression.function, args, expression.distinct)
    return type(expression)(args, expression.query)


def nodes_of(*expressions: Expression) -> list[Node]:
    return list(dict.fromkeys(each.node for each in parts(*expressions) if isinstance(each, Row | Cell)))


def spanning(nodes: Collection[Node]) -> tuple[Node, ...]:
    """The smallest tree that has these nodes, in an order in which they can be joined."""
    first = next(iter(nodes))
    return tuple(dict.fromkeys(each for node in nodes for each in first.path(node)))


def blocks(query: Select) -> Iterator[Select]:
    """A query and its subqueries."""
    yield query
    for each in parts(*query.expressions):
        if isinstance(each, SemiJoin | Lookup):
            yield from blocks(each.query)


def expanded(cell: Cell) -> Expression:
    """A computed attribute's definition, said of the cell's row."""

    def placed(node: Node) -> Node:
        return placed(node.parent).child(node.join) if node.parent and node.join else cell.node

    def moved(part: Expression) -> Expression | None:
        return expanded(Cell(placed(part.node), part.attribute)) if isinstance(part, Cell) else None

    return rewrite(cell.attribute.definition, moved) if cell.attribute.definition else cell
