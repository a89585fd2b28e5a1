"""A schema without its rows: tables, attributes, keys, and the join paths between tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

MOST_JOINS = 4  # in one path
_MOST_PATHS = 6  # between two tables

Domain = Literal["text", "number", "date"]


@dataclass(eq=False)
class Attribute:
    """A column, or a value that is computed from a row."""

    table: BaseTable = field(repr=False)
    header: str
    domain: Domain = "text"
    definition: Any = field(default=None, repr=False)
    """An expression of the `algebra` over the table's root node, if the attribute is computed."""
    conversion: str = ""
    """The operator that makes a number or a date of what is stored, such as `from_unix_time`."""
    unit: str = ""
    doubt: str = ""
    """Why a column that looks like numbers or dates is text."""
    truths: tuple[object, ...] = ()
    """The values that say yes, in a column of yes and no."""
    sample: Sequence[Any] = field(default=(), repr=False)
    """Its distinct values in the table's first rows."""
    unique: bool = False
    """Whether no value repeats there."""
    repeated: Collection[object] = field(default=(), repr=False)
    has_gaps: bool = False

    def __str__(self) -> str:
        return f"{self.table.name}.{self.header}"

    @property
    def mostly_repeats(self) -> bool:
        return 2 * len(self.repeated) > len(self.sample)


@dataclass(eq=False)
class BaseTable:
    name: str
    namespace: str = ""
    columns: list[Attribute] = field(default_factory=list, repr=False)
    computed: list[Attribute] = field(default_factory=list, repr=False)
    key: tuple[Attribute, ...] = field(default=(), repr=False)
    label: Attribute | None = field(default=None, repr=False)
    """What a row is shown by."""
    large: bool = False
    """Whether it has rows beyond those that were sampled."""
    remarks: tuple[str, ...] = ()
    """What its reader assumed, to be said with any answer that uses it."""

    def __str__(self) -> str:
        return self.name

    @property
    def attributes(self) -> list[Attribute]:
        return [*self.columns, *self.computed]

    def column(self, header: str) -> Attribute | None:
        return next((each for each in self.columns if each.header.lower() == header.lower()), None)


class Join(NamedTuple):
    """One direction of a foreign key: from the rows with the `source` columns to those with the `target` ones."""

    source: tuple[Attribute, ...]
    target: tuple[Attribute, ...]
    forward: bool = True
    """From the referring row to the one that it refers to."""

    @property
    def reverse(self) -> Join:
        return Join(self.target, self.source, not self.forward)

    @property
    def referring(self) -> tuple[Attribute, ...]:
        return self.source if self.forward else self.target

    @property
    def to_many(self) -> bool:
        return self.target != self.target[0].table.key and not (self.forward and self.target[0].unique)


Route = tuple[Join, ...]


@dataclass(eq=False)
class Catalog:
    name: str
    tables: list[BaseTable]
    foreign_keys: list[Join]
    synonyms: list[tuple[str, Attribute | BaseTable]] = field(default_factory=list)
    _routes: dict[BaseTable, dict[BaseTable, list[Route]]] = field(default_factory=dict, repr=False)

    @cached_property
    def joins(self) -> dict[BaseTable, list[Join]]:
        """Those that lead from each table."""
        found: dict[BaseTable, list[Join]] = {table: [] for table in self.tables}
        for key in self.foreign_keys:
            for join in key, key.reverse:
                found[join.source[0].table].append(join)
        return found

    @cached_property
    def references(self) -> dict[Attribute, Join]:
        """The foreign key that each referring column is."""
        return {key.source[0]: key for key in self.foreign_keys if len(key.source) == 1}

    def routes(self, start: BaseTable, end: BaseTable) -> list[Route]:
        """The shortest paths of joins, and those of one more, that visit no table twice."""
        if start not in self._routes:
            found = self._routes[start] = defaultdict[BaseTable, list[Route]](list, {start: [()]})
            level: list[tuple[BaseTable, Route]] = [(start, ())]
            for _ in range(MOST_JOINS):
                level = list(self._extended(level, found))
        return self._routes[start].get(end, [])

    def _extended(
        self, level: Sequence[tuple[BaseTable, Route]], found: dict[BaseTable, list[Route]]
    ) -> Iterator[tuple[BaseTable, Route]]:
        for table, route in level:
            visited = {table, *[join.source[0].table for join in route]}
            for join in self.joins[table]:
                if (reached := join.target[0].table) in visited:
                    continue
                known = found[reached]
                if not known or (len(known) < _MOST_PATHS and len(route) <= len(known[0])):
                    known.append(longer := (*route, join))
                    yield reached, longer
