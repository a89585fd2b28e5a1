"""The relations that tables give, as views of their columns. One is built when a formula first needs it.

A name may have facts of several arities: `books(x)` is true of rows, and `books(t,a,p)` of their values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semparse.world.index import Codes, RowIndex
from semparse.world.model import Relation
from semparse.world.names import Tagged
from semparse.world.schema import Table, TableColumn


@dataclass(frozen=True, eq=False)
class ArgumentPlace:
    """One argument of some facts. It holds either values or the rows of one table."""

    codes: Codes
    holds: Table | None = None
    table: Table | None = None
    column: TableColumn | None = None
    distinct: bool = False
    dated: bool = False

    @property
    def names(self) -> Table | None:
        """The table whose rows these values are known to stand for."""
        if self.table is None or self.column is None or self.holds:
            return None
        if self.column.refers:
            return base(self.column.refers)
        return base(self.table) if self.column in self.table.naming or len(self.table.columns) == 1 else None


Facts = tuple[ArgumentPlace, ...]
Symbol = dict[int, list[Facts]]
"""By arity. The first is meant where a formula does not show which."""


class ArgumentUse(NamedTuple):
    """What a formula wants of one argument."""

    tables: frozenset[Table] = frozenset()
    """Values that name rows of these become those rows."""
    blank: int = 0
    """The code for an empty cell, or 0 to leave its fact out."""
    merged: tuple[int, ...] = ()
    """The others become the first: a name stands for several rows."""


def base(table: Table) -> Table:
    while table.role == "extension" and table.label and table.label.refers:
        table = table.label.refers
    return table


def shadowed(name: str) -> Tagged:
    """For columns called as a table of two columns is: `artist` in albums, beside `artist(id,name)`."""
    return Tagged(name, "column")


def table_symbols(tables: Collection[Table]) -> dict[str, Symbol]:
    symbols: dict[str, Symbol] = defaultdict(dict)
    shared: dict[tuple[str, int], list[Facts]] = defaultdict(list)
    spare: dict[tuple[str, int], list[Facts]] = defaultdict(list)
    referring = {column.relation for table in tables for column in table.columns if column.refers}
    for table in tables:
        for name in dict.fromkeys((table.name, table.title)):
            symbols[name][len(table.columns)] = [tuple(_values(table, column) for column in table.columns)]
            symbols[name].setdefault(1, [(_rows(table),)])
        for column in dict.fromkeys([*table.columns, *table.composites, *table.naming]):
            for name, facts in _column_facts(table, column):
                # A customer is not its own customer.
                idle = column is table.label and (
                    table.role == "extension" or (name in referring and not column.refers)
                )
                (spare if idle else shared)[name, len(facts)].append(facts)
    for (name, arity), parts in sorted((spare | shared).items(), key=lambda item: item[0][1]):
        taken = symbols[name].setdefault(arity, parts)
        if taken is not parts and arity == 2 and any(facts[1].table is not taken[0][0].table for facts in parts):
            symbols[shadowed(name)][arity] = parts
            for column in [facts[1].column for facts in parts if facts[1].column]:
                column.relation = shadowed(name) if column.relation == name else column.relation
    return dict(symbols)


def _rows(table: Table) -> ArgumentPlace:
    naming = base(table).naming
    return ArgumentPlace(table.rows, base(table), table, distinct=True, dated=bool(naming) and naming[0].kind == "date")


def _values(table: Table, column: TableColumn) -> ArgumentPlace:
    return ArgumentPlace(column.codes, None, table, column, dated=column.kind == "date")


def _referents(table: Table, column: TableColumn) -> ArgumentPlace:
    if column.refers is None or column.referents is None:
        return _values(table, column)
    return ArgumentPlace(column.referents, base(column.refers), table, column)


def _column_facts(table: Table, column: TableColumn) -> Iterator[tuple[str, Facts]]:
    subject = _rows(table)
    if table.role == "link" and column is not table.key:
        ends = [each for each in table.columns if each is not table.key or each.refers]
        if column is ends[0] and ends[0].refers is ends[1].refers:
            return  # `neighbor` goes one way; its inverse would be called by the table's own noun
        subject = _referents(table, ends[column is ends[0]])
    relation = column.relation or column.name
    for name in dict.fromkeys((column.name, column.header, relation)):
        raw = name != relation and relation != column.name
        yield name, (subject, _values(table, column) if raw else _referents(table, column))
        if column.truths is not None:
            yield name, (ArgumentPlace(subject.codes[column.truths], subject.holds, table),)


def build(parts: Sequence[Facts], uses: Sequence[ArgumentUse]) -> Relation:
    built = [_columns(facts, uses) for facts in parts]
    columns = built[0] if len(built) == 1 else [np.concatenate(each) for each in zip(*built, strict=True)]
    keyed = len(parts) == 1 and any(map(_tells_apart, parts[0])) and not any(use.merged for use in uses)
    return Relation(columns) if keyed or not len(columns[0]) else Relation.distinct(columns)


def _tells_apart(place: ArgumentPlace) -> bool:
    return place.distinct or bool(place.column and place.column.unique and place.column.codes.all())


def _columns(facts: Facts, uses: Sequence[ArgumentUse]) -> list[Codes]:
    columns, unsure = [], []
    for at, (place, use) in enumerate(zip(facts, uses, strict=True)):
        codes = place.codes
        if use.tables and not place.holds:
            if place.column and place.column.referents is not None:
                codes = place.column.referents
            elif place.table and place.names in use.tables:
                codes = np.where(codes, place.table.rows, 0)
            else:
                unsure.append(at)
        columns.append(np.where(codes, codes, use.blank) if use.blank else codes)
    if not all(column.all() for column in columns):
        whole = np.all(columns, axis=0)
        columns = [column[whole] for column in columns]
    for at in unsure:
        columns = _by_name(columns, at, uses[at].tables)
    for at, use in enumerate(uses):
        if use.merged:
            columns[at] = np.where(np.isin(columns[at], use.merged), use.merged[0], columns[at])
    return columns


def _by_name(columns: list[Codes], at: int, tables: frozenset[Table]) -> list[Codes]:
    """Each fact once for each row that its value at one place names, and as it was if that names none."""
    naming = [(column.codes, table.rows) for table in tables for column in table.naming if table.size]
    if not naming:
        return columns
    names, rows = (np.concatenate(each) for each in zip(*naming, strict=True))
    index = RowIndex([names])
    starts, counts = index.find([columns[at]])
    copies = np.maximum(counts, 1)
    found = (starts - copies.cumsum() + copies).repeat(copies) + np.arange(copies.sum())
    columns = [column.repeat(copies) for column in columns]
    columns[at] = np.where(counts.repeat(copies), rows[index.order.take(found, mode="clip")], columns[at])
    return columns
