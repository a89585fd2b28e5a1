"""Sets of assignments to variables, held by column, and the relational operations on them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set

import numpy as np

from semparse.errors import LimitError
from semparse.world.index import Column, Mask, group_rows
from semparse.world.model import Relation

MAX_ROWS = 30_000_000
"""The most assignments that one step of an evaluation may hold."""

ROW = -1
"""A variable that holds the number of the row that an assignment grew from."""


def _check(rows: int) -> int:
    if rows > MAX_ROWS:
        raise LimitError(f"the formula needs a table of {rows:,} rows, and the limit is {MAX_ROWS:,}")
    return rows


class Table:
    """Distinct rows. With no variables there is one row or none: true or false."""

    __slots__ = ("columns", "size", "variables")

    def __init__(self, columns: dict[int, Column], size: int) -> None:
        self.columns, self.size, self.variables = columns, size, frozenset(columns)

    @classmethod
    def empty(cls, variables: Iterable[int]) -> Table:
        return cls(dict.fromkeys(variables, np.empty(0, np.intp)), 0)

    @classmethod
    def union(cls, tables: Sequence[Table], variables: Set[int]) -> Table:
        size = _check(sum(table.size for table in tables))
        columns = {v: np.concatenate([table.columns[v] for table in tables]) for v in variables}
        return cls(columns, size)._distinct()[0]

    def take(self, rows: Column) -> Table:
        return Table({v: column[rows] for v, column in self.columns.items()}, len(rows))

    def where(self, mask: Mask) -> Table:
        rows = mask.nonzero()[0]
        return self if len(rows) == self.size else self.take(rows)

    def assign(self, variable: int, column: Column) -> Table:
        return Table({**self.columns, variable: column}, self.size)

    def numbered(self, variables: Set[int]) -> Table:
        """Some of the columns, and `ROW` to keep the rows apart."""
        return self._only(variables).assign(ROW, np.arange(self.size))

    def project(self, variables: Set[int]) -> Table:
        return self if self.variables <= variables else self._only(variables)._distinct()[0]

    def group(self, variables: Set[int]) -> tuple[Table, Column]:
        """The projection, and the row of it that each row became."""
        if self.variables <= variables:
            return self, np.arange(self.size)
        return self._only(variables)._distinct()

    def _only(self, variables: Set[int]) -> Table:
        return Table({v: column for v, column in self.columns.items() if v in variables}, self.size)

    def _distinct(self) -> tuple[Table, Column]:
        if self.size <= 1 or not self.columns:
            return Table(self.columns, min(self.size, 1)), np.zeros(self.size, np.intp)
        chosen, groups = group_rows(list(self.columns.values()))
        return self.take(chosen), groups

    def _shared(self, variables: Sequence[int]) -> tuple[tuple[int, ...], list[Column]]:
        positions = tuple([at for at, v in enumerate(variables) if v in self.columns])
        return positions, [self.columns[variables[at]] for at in positions]

    def matched(self, relation: Relation, variables: Sequence[int]) -> Mask:
        """Which rows agree with some row of a relation (not empty) whose columns are these variables."""
        positions, columns = self._shared(variables)
        return relation.index(positions).contains(columns) if positions else np.ones(self.size, bool)

    def matches(self, relation: Relation, variables: Sequence[int]) -> Column:
        """With how many rows of the relation each row agrees."""
        positions, columns = self._shared(variables)
        return relation.index(positions).find(columns)[1] if positions else np.full(self.size, relation.size)

    def join(self, relation: Relation, variables: Sequence[int]) -> Table:
        """Each row, extended by each row of the relation that agrees with it."""
        positions, columns = self._shared(variables)
        fresh = {v: relation.columns[at] for at, v in enumerate(variables) if at not in positions}
        counts: Column | int
        if positions:
            index = relation.index(positions)
            starts, counts = index.find(columns)
            size = _check(int(counts.sum()))
            rows = (starts - counts.cumsum() + counts).repeat(counts)
            rows += np.arange(size)
            rows = index.order[rows]
            fresh = {v: column[rows] for v, column in fresh.items()}
        else:
            counts, size = relation.size, _check(self.size * relation.size)
            if self.size != 1:
                fresh = {v: np.tile(column, self.size) for v, column in fresh.items()}
        return Table({v: column.repeat(counts) for v, column in self.columns.items()} | fresh, size)
