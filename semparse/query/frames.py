"""A frame: what a phrase has said of a query so far, and how likely that reading is.

A frame is flat. All its expressions are over one tree of nodes, and a node stands for the same row throughout.
Two operators are for frames only, and the planner removes them:

- `per(subject, aggregate)` is the aggregate over the rows that go with one row or value;
- `each_of(p, q)` says that p holds of some row that goes with what is shown, and q of some row.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, NamedTuple, Self

from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Node,
    Row,
    SortKey,
    conjuncts,
    nodes_of,
    parts,
    rewrite,
)
from semparse.query.catalog import Domain

EVERY_ROW = Constant(None)  # as the subject of a `per`
_BOUNDS = {
    "=": {"at"},
    "in": {"at"},
    "<": {"below"},
    "<=": {"below", "at"},
    ">": {"above"},
    ">=": {"above", "at"},
}


class Superlative(NamedTuple):
    """Keeps the rows whose key is the best, or the second best, and so on. Ties share a rank."""

    key: SortKey
    rank: int = 1


class Objection(str):
    """A note that says why a reading must not be answered. The reading keeps its probability, lest a worse one win."""


class Paraphrase(str):
    """A note on how some words were read. It holds only while the query has the expression that they were read as."""

    about: Expression

    def __new__(cls, text: str, about: Expression) -> Self:
        note = super().__new__(cls, text)
        note.about = about
        return note


class QueryFrame(NamedTuple):
    items: tuple[Expression, ...] = ()
    foci: tuple[Expression, ...] = ()
    """What a modifier may be said of. The first is the subject: the row or the value that the phrase is about."""
    conditions: tuple[Expression, ...] = ()
    groups: tuple[Expression, ...] = ()
    order: tuple[SortKey, ...] = ()
    superlative: Superlative | None = None
    limit: int | None = None
    distinct: bool = False
    form: str = "table"
    """Of the answer: "table", "number" or "truth"."""
    score: float = 0.0
    features: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def subject(self) -> Expression:
        return self.foci[0]

    @property
    def content(self) -> tuple[Any, ...]:
        """All but how it was arrived at."""
        return self[:9]

    @property
    def keys(self) -> list[Expression]:
        """What it sorts or ranks by."""
        return [key.value for key in (*self.order, *([self.superlative.key] if self.superlative else []))]

    @property
    def expressions(self) -> list[Expression]:
        return [*self.items, *self.conditions, *self.groups, *self.keys]

    @property
    def objection(self) -> str | None:
        return next((each for each in self.notes if isinstance(each, Objection)), None)

    def agrees_with(self, other: QueryFrame) -> bool:
        both_rank = self.superlative and other.superlative
        return not both_rank and not contradicted(self.conditions + other.conditions)

    def merged(self, other: QueryFrame) -> QueryFrame:
        """With all that another says, but its items and foci. At most one of them may have a superlative."""
        return QueryFrame(
            self.items,
            self.foci,
            tuple(dict.fromkeys(self.conditions + other.conditions)),
            self.groups + other.groups,
            self.order + other.order,
            self.superlative or other.superlative,
            self.limit if other.limit is None else other.limit,
            self.distinct,
            self.form,
            self.score + other.score,
            self.features + other.features,
            self.notes + other.notes,
        )

    def saying(self, *conditions: Expression) -> QueryFrame:
        """With these conditions in place of all that it said."""
        return QueryFrame(conditions=conditions, score=self.score, features=self.features, notes=self.notes)

    def rewritten(self, change: Callable[[Expression], Expression | None]) -> QueryFrame:
        """With the parts of its expressions replaced for which `change` gives something."""

        def key_of(key: SortKey) -> SortKey:
            return key._replace(value=rewrite(key.value, change))

        items, conditions, groups = (
            tuple(rewrite(each, change) for each in some) for some in (self.items, self.conditions, self.groups)
        )
        best = self.superlative and self.superlative._replace(key=key_of(self.superlative.key))
        order = tuple(map(key_of, self.order))
        return self._replace(items=items, conditions=conditions, groups=groups, order=order, superlative=best)

    def noting(self, *notes: str) -> QueryFrame:
        return self._replace(notes=self.notes + notes)

    def revising(self, earlier: QueryFrame) -> QueryFrame:
        """Without the notes on what an earlier question had, and this follow-up has dropped."""
        dropped = {*parts(*earlier.expressions)} - {*parts(*self.expressions)}
        kept = [each for each in self.notes if not (isinstance(each, Paraphrase) and each.about in dropped)]
        return self._replace(notes=tuple(kept))


def contradicted(conditions: Iterable[Expression]) -> Cell | None:
    """A cell that cannot meet two of the conditions at once."""
    bounds: list[tuple[Expression, set[str], Any]] = []
    for each in (each for some in conditions for each in conjuncts(some)):
        if type(each) is Call and each.operator in _BOUNDS and type(limit := each.args[1]) is Constant:
            bounds.append((each.args[0], _BOUNDS[each.operator], limit.value))
    for (cell, first, a), (other, second, b) in combinations(bounds, 2):
        if cell == other and (type(a) is type(b) or {type(a), type(b)} == {int, float}):
            lower, higher = (first, second) if a < b else (second, first)
            if ("above" not in lower and "below" not in higher) if a != b else not first & second:
                while type(cell) is Call and len(cell.args) == 1:  # a conversion, or a part of a date
                    cell = cell.args[0]
                if type(cell) is Cell:
                    return cell
    return None


def node_of(expression: Expression) -> Node:
    return expression.node if isinstance(expression, Row | Cell) else nodes_of(expression)[0]


def is_row(expression: Expression) -> bool:
    return isinstance(expression, Row)


def is_call(expression: Expression, operator: str) -> bool:
    return isinstance(expression, Call) and expression.operator == operator


def is_aggregated(expression: Expression) -> bool:
    """Whether it has an aggregate that is not taken `per` something."""
    if isinstance(expression, Call):
        return expression.operator != "per" and any(map(is_aggregated, expression.args))
    return isinstance(expression, Aggregate)


def has_figure(expression: Expression) -> bool:
    return any(is_call(part, "per") for part in parts(expression))


def domain_of(expression: Expression) -> Domain | None:
    """None for a row."""
    match expression:
        case Row():
            return None
        case Cell(_, attribute):
            return attribute.domain
        case Aggregate("minimum" | "maximum", (value,)) | Call("per", (_, value)):
            return domain_of(value)
    return "number"


def kind_of(expression: Expression | None) -> str:
    """For features."""
    match expression:
        case None:
            return "none"
        case Row():
            return "row"
        case Cell(_, attribute):
            return "flag" if attribute.truths else "key" if attribute in attribute.table.key else attribute.domain
    return "figure"
