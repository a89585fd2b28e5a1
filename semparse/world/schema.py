"""What a world knows of the tables that it came from: enough to derive a vocabulary, and to show rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

import numpy as np

from semparse.world.index import Codes, Mask, RowIndex
from semparse.world.names import Entity, RowEntity, shown

Kind = Literal["text", "number", "date", "flag", "empty"]


@dataclass(eq=False)
class TableColumn:
    name: str
    """As a relation: `unit_price` for the header "Unit Price"."""
    header: str
    kind: Kind
    codes: Codes = field(repr=False)
    """Of each row's value, and 0 for an empty cell."""
    doubt: str = ""
    """Why a column that looks like numbers or dates is text."""
    truths: Mask | None = field(default=None, repr=False)
    """The rows that say yes, in a flag."""
    refers: Table | None = field(default=None, repr=False)
    referents: Codes | None = field(default=None, repr=False)
    """The row that each cell refers to, or the cell's own value if there is no such row."""
    relation: str = ""
    """The relation that gives the referents: `publisher` for `publisher_id`. Otherwise spelt as `name`.

    Put this very string in a `Const`: it tells the column from a table of the same name."""
    unit: str = ""
    """The sign or word that was dropped from its numbers."""
    long_digits: bool = False
    """Whole numbers, some of over 15 digits. They are texts, as card numbers are, but can be calculated with."""

    @cached_property
    def unique(self) -> bool:
        """Whether it has values, and none twice."""
        return bool(np.bincount(self.codes)[1:].max(initial=0) == 1)

    @cached_property
    def index(self) -> RowIndex:
        return RowIndex([self.codes])

    def rows_with(self, code: int) -> Codes:
        return np.flatnonzero(self.codes == code)


@dataclass(eq=False)
class Table:
    name: str
    """As a predicate: `order_lines` for the title "Order Lines"."""
    title: str
    file: str
    size: int
    columns: list[TableColumn] = field(repr=False)
    label: TableColumn | None = field(default=None, repr=False)
    """What rows are shown by. It is not among `columns` if it joins two of them."""
    key: TableColumn | None = field(default=None, repr=False)
    role: Literal["things", "link", "extension"] = "things"
    """A link relates its two columns directly. An extension says more of the rows that its `label` refers to."""
    rows: Codes = field(default_factory=lambda: np.empty(0, np.intp), repr=False)
    """The code of each row's entity."""
    composites: list[TableColumn] = field(default_factory=list, repr=False)
    """References that take several columns, each as one."""

    @property
    def naming(self) -> list[TableColumn]:
        """The columns by whose values a row can be named."""
        return [column for column in dict.fromkeys((self.label, self.key)) if column]


class ValueMention(NamedTuple):
    """A text, and a column that has it. `rows` are the entities that it names there, if the column is a label."""

    text: str
    table: Table
    column: TableColumn
    rows: list[RowEntity]


class TableRecord(NamedTuple):
    """A row as its file has it. Rows count from 1, below the header; an empty cell is None."""

    table: str
    number: int
    cells: dict[str, object]


class TextIndex(Protocol):
    def has_word(self, word: str) -> bool: ...

    def texts(self, words: tuple[str, ...]) -> list[str]: ...


class Store(Protocol):
    def decode(self, code: int) -> Entity: ...

    def spelt_like(self, text: str) -> list[int]: ...

    @property
    def spellings(self) -> TextIndex: ...


@dataclass(frozen=True, eq=False)
class Schema:
    tables: Mapping[str, Table]
    _store: Store = field(repr=False)

    @property
    def spellings(self) -> TextIndex:
        """The texts, by their words."""
        return self._store.spellings

    def lookup(self, text: str) -> list[ValueMention]:
        """Where a text is a value, ignoring case."""
        found = []
        for code in self._store.spelt_like(text):
            for table in self.tables.values():
                for column in dict.fromkeys([*table.columns, *table.naming]):
                    if column.kind in ("text", "flag") and len(at := column.rows_with(code)):
                        named = map(self._store.decode, table.rows[at].tolist() if column is table.label else [])
                        rows = [row for row in named if isinstance(row, RowEntity)]
                        found.append(ValueMention(str(self._store.decode(code)), table, column, rows))
        return found

    def namesakes(self, text: str) -> dict[str, int]:
        """The tables in which a text is the label of several rows, and of how many."""
        found = [each for each in self.lookup(text) if each.text == text and len(each.rows) > 1]
        return {each.table.name: len(each.rows) for each in found}

    def records(self, rows: Sequence[RowEntity]) -> list[TableRecord]:
        """The rows of the tables that some entities are, in the tables' order."""
        codes = np.array([row.tag for row in rows], np.intp)
        places = {table: np.flatnonzero(np.isin(table.rows, codes)).tolist() for table in self.tables.values()}
        return [record for table in places for record in self.records_at(table, places[table])]

    def records_at(self, table: Table, places: list[int]) -> list[TableRecord]:
        columns = [column.codes[places].tolist() for column in table.columns]
        values = {code: shown(self._store.decode(code)) for code in set().union(*columns) if code}
        headers = [column.header for column in table.columns]
        rows = (dict(zip(headers, map(values.get, codes), strict=True)) for codes in zip(*columns, strict=True))
        return [TableRecord(table.name, at + 1, cells) for at, cells in zip(places, rows, strict=True)]
