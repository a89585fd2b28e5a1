"""Tables of variable bindings, held by column, and the relational algebra on them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set

import numpy as np

from semparse.world.budget import check_rows
from semparse.world.calculus import NEVER, Atom, Subgoal
from semparse.world.index import Codes, Mask, group_rows
from semparse.world.model import Relation

_BLOCK = 2**13  # rows whose signatures fit in the cache

ROW = -1
"""A variable that holds the number of the row that an assignment grew from."""


class Bindings:
    """Distinct rows. With no variables there is one row or none: true or false."""

    __slots__ = ("columns", "size", "variables")

    def __init__(self, columns: dict[int, Codes], size: int) -> None:
        self.columns, self.size, self.variables = columns, size, frozenset(columns)

    @classmethod
    def empty(cls, variables: Iterable[int]) -> Bindings:
        return cls(dict.fromkeys(variables, np.empty(0, np.intp)), 0)

    @classmethod
    def union(cls, tables: Sequence[Bindings], variables: Set[int]) -> Bindings:
        size = check_rows(sum(table.size for table in tables), len(variables))
        columns = {v: np.concatenate([table.columns[v] for table in tables]) for v in variables}
        return cls(columns, size)._distinct()[0]

    def as_goal(self) -> Subgoal:
        """What is true of just these rows."""
        return Atom(Relation(list(self.columns.values())), list(self.columns)) if self.size else NEVER

    def take(self, rows: Codes) -> Bindings:
        return Bindings({v: column[rows] for v, column in self.columns.items()}, len(rows))

    def run(self, start: int, end: int) -> Bindings:
        if not start and end >= self.size:
            return self
        return Bindings({v: column[start:end] for v, column in self.columns.items()}, min(end, self.size) - start)

    def where(self, mask: Mask) -> Bindings:
        rows = mask.nonzero()[0]
        return self if len(rows) == self.size else self.take(rows)

    def assign(self, variable: int, column: Codes) -> Bindings:
        return Bindings({**self.columns, variable: column}, self.size)

    def numbered(self, variables: Set[int]) -> Bindings:
        """Some of the columns, and `ROW` to keep the rows apart."""
        return self.only(variables).assign(ROW, np.arange(self.size))

    def project(self, variables: Set[int]) -> Bindings:
        return self if self.variables <= variables else self.only(variables)._distinct()[0]

    def group(self, variables: Set[int]) -> tuple[Bindings, Codes]:
        """The projection, and the row of it that each row became."""
        if self.variables <= variables:
            return self, np.arange(self.size)
        return self.only(variables)._distinct()

    def only(self, variables: Set[int]) -> Bindings:
        return Bindings({v: column for v, column in self.columns.items() if v in variables}, self.size)

    def _distinct(self) -> tuple[Bindings, Codes]:
        if self.size <= 1 or not self.columns:
            return Bindings(self.columns, min(self.size, 1)), np.zeros(self.size, np.intp)
        chosen, groups = group_rows(list(self.columns.values()))
        return self.take(chosen), groups

    def _shared(self, variables: Sequence[int]) -> tuple[tuple[int, ...], list[Codes]]:
        positions = tuple([at for at, v in enumerate(variables) if v in self.columns])
        return positions, [self.columns[variables[at]] for at in positions]

    def matched(self, relation: Relation, variables: Sequence[int]) -> Mask:
        """Which rows agree with some row of a relation (not empty) whose columns are these variables."""
        positions, columns = self._shared(variables)
        return relation.index(positions).contains(columns) if positions else np.ones(self.size, bool)

    def matches(self, relation: Relation, variables: Sequence[int]) -> Codes:
        """With how many rows of the relation each row agrees."""
        positions, columns = self._shared(variables)
        return relation.index(positions).count(columns) if positions else np.full(self.size, relation.size)

    def may_meet(self, *sides: tuple[Relation, Sequence[int]]) -> Mask:
        """False for most rows from which two binary relations lead to nothing in common, and for no others."""
        found, mask = [], np.ones(self.size, bool)
        for relation, variables in sides:
            (at,), (keys,) = self._shared(variables)
            if 2 * relation.index((at,)).span > relation.size + _BLOCK or 16 * self.size < relation.size:
                return mask  # the signatures would outweigh the facts, or the work that they save
            found.append((relation.index((at,)).signatures(relation.columns[1 - at]), keys))
        for start in range(0, self.size, _BLOCK):
            one, other = (bits.take(keys[start : start + _BLOCK], axis=0, mode="clip") for bits, keys in found)
            one &= other
            mask[start : start + _BLOCK] = (one != 0).view(np.uint64)[:, 0]  # eight truth values read as one
        return mask

    def nth(self, relation: Relation, variables: Sequence[int], n: int) -> Bindings:
        """Each row, extended by one of the more than `n` rows of the relation that agree with it."""
        positions, columns = self._shared(variables)
        index = relation.index(positions)
        rows = index.order[index.find(columns)[0] + n]
        fresh = {v: relation.columns[at][rows] for at, v in enumerate(variables) if at not in positions}
        return Bindings(self.columns | fresh, self.size)

    def join(self, relation: Relation, variables: Sequence[int]) -> Bindings:
        """Each row, extended by each row of the relation that agrees with it."""
        positions, columns = self._shared(variables)
        fresh = {v: relation.columns[at] for at, v in enumerate(variables) if at not in positions}
        counts: Codes | int
        if positions:
            index = relation.index(positions)
            starts, counts = index.find(columns)
            size = check_rows(int(counts.sum()), len(self.columns) + len(fresh))
            rows = (starts - counts.cumsum() + counts).repeat(counts)
            rows += np.arange(size)
            rows = index.order[rows]
            fresh = {v: column[rows] for v, column in fresh.items()}
        else:
            counts, size = relation.size, check_rows(self.size * relation.size, len(self.columns) + len(fresh))
            if self.size != 1:
                fresh = {v: column[None].repeat(self.size, 0).ravel() for v, column in fresh.items()}
            elif size > _BLOCK:  # a search may stop at the first few rows, so nothing is copied
                return Bindings({v: np.broadcast_to(column, size) for v, column in self.columns.items()} | fresh, size)
        return Bindings({v: column.repeat(counts) for v, column in self.columns.items()} | fresh, size)


UNIT = Bindings({}, 1)
