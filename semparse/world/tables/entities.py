"""The codes of a world of tables, without a Python object for each entity.

Codes run through the distinct numbers, dates and texts, then each table's rows, and last `BLANK`.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semparse.logic.numbers import Number
from semparse.world.arithmetic import Numbers
from semparse.world.index import Codes
from semparse.world.names import BLANK, DAY, Date, Entity, RowEntity, Tagged, as_number, date_at, is_short
from semparse.world.schema import Table
from semparse.world.tables.arrays import Array
from semparse.world.tables.cache import LruCache
from semparse.world.tables.raw import Cells
from semparse.world.tables.spellings import Spellings

_ABSENT = pa.scalar(-1, pa.int32())
_TYPES = (pa.float64(), pa.int64(), pa.string())


def as_cells(entities: Sequence[Entity]) -> list[Cells]:
    """Some entities as a column of each type, in which those of the other types are empty."""
    long = {at: e for at, e in enumerate(entities) if not isinstance(e, str) and not is_short(e)}
    numbers = [None if isinstance(e, str) or at in long else float(e) for at, e in enumerate(entities)]
    dates = [e.tag if isinstance(e, Date) else None for e in entities]
    texts = [e if type(e) is str else None for e in entities]
    columns = [Cells("text", pa.array(*each)) for each in zip((numbers, dates, texts), _TYPES, strict=True)]
    return [columns[0]._replace(long=long), *columns[1:]]


def encode(columns: Sequence[Cells]) -> tuple[Entities, list[Codes]]:
    """Numbers the values of some columns."""
    pools, codes, start = [], {}, 1
    long: dict[Number, int] = {}
    for kind in _TYPES:
        members = [(at, cells) for at, cells in enumerate(columns) if cells.values.type == kind]
        values = pa.chunked_array([_without_long(cells) for _, cells in members], kind)
        pool, places = _distinct_numbers(values) if kind == pa.float64() else _distinct(values)
        for at, cells in members:
            own, places = places[: len(cells.values)], places[len(cells.values) :]
            own = np.where(own < 0, 0, own + start)
            own[list(cells.long)] = [long.setdefault(n, start + len(pool) + len(long)) for n in cells.long.values()]
            codes[at] = own if cells.at is None else np.append(own, 0)[pc.fill_null(cells.at, _ABSENT).to_numpy()]
        pools.append(pool)
        start = 1 + len(long) + sum(map(len, pools))
    return Entities(long, *pools), [codes[at] for at in range(len(columns))]


def _without_long(cells: Cells) -> Array:
    if not cells.long:
        return cells.values
    return pc.if_else(np.isin(np.arange(len(cells.values)), list(cells.long)), None, cells.values)


def _distinct(values: Array) -> tuple[Array, Codes]:
    """The distinct values, and where each value is among them: -1 for a null."""
    chunks = pc.dictionary_encode(values).chunks
    places = pc.fill_null(pa.chunked_array([chunk.indices for chunk in chunks], pa.int32()), _ABSENT)
    return chunks[0].dictionary if chunks else pa.array([], values.type), places.to_numpy().astype(np.intp)


def _distinct_numbers(values: Array) -> tuple[Array, Codes]:
    """As `_distinct`. Small whole numbers, such as keys, address an array and so need no hashing."""
    numbers = values.to_numpy() + 0.0  # -0 + 0 is 0
    small = (numbers >= 0) & (numbers < 4 * len(numbers)) & (numbers == np.floor(numbers))
    whole = numbers[small].astype(np.intp)
    seen = np.zeros(whole.max(initial=0) + 1, bool)
    seen[whole] = True
    others, found = _distinct(pa.chunked_array([pa.array(numbers[~small], from_pandas=True)]))
    places = np.empty(len(numbers), np.intp)
    places[small], places[~small] = (seen.cumsum() + len(others) - 1)[whole], found
    return pa.concat_arrays([others, pa.array(np.flatnonzero(seen).astype(float))]), places


def _whole_numbers(digits: Array) -> Numbers:
    try:
        whole = digits.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        whole = np.array(list(map(int, digits.to_pylist())), object)
    return Numbers(whole.astype(float), whole, np.ones(len(whole), int))


class Entities(Mapping[Entity, int]):
    def __init__(self, long: dict[Number, int], numbers: Array, dates: Array, texts: Array) -> None:
        self._numbers, self._dates, self._texts = numbers.to_numpy(), dates.to_numpy(), texts
        self._long_numbers, self._long = long, list(long)
        self._starts = np.cumsum([1, len(numbers) + len(long), len(dates), len(texts)]).tolist()
        self._tables: list[Table] = []
        self._found = LruCache[int]()
        self.long_codes: list[Codes] = []
        """The texts in each column of `long_digits`."""
        self.spellings = Spellings(texts)

    def add_rows(self, table: Table) -> None:
        table.rows = np.arange(self.blank, self.blank + table.size)
        self._tables.append(table)
        self._starts.append(self.blank + table.size)

    @property
    def first_row(self) -> int:
        return int(self._starts[3])

    @property
    def blank(self) -> int:
        return int(self._starts[-1])

    def __len__(self) -> int:
        return self.blank

    def __iter__(self) -> Iterator[Entity]:
        return map(self.decode, range(1, self.blank + 1))

    def __getitem__(self, entity: Entity) -> int:
        if isinstance(entity, RowEntity):
            code = entity.tag
        elif not isinstance(entity, str) and not is_short(entity):
            code = self._long_numbers.get(entity, 0)
        elif isinstance(entity, str) or len(self._found) < LruCache.most:
            code = self._found.fetch(entity, lambda: self._search(entity))
        else:  # a scan serves a formula's few numbers, but not a column of computed ones
            code = self._number_codes.get(float(entity), 0)
        if not code:
            raise KeyError(entity)
        return code

    def _search(self, entity: Entity) -> int:
        if entity == BLANK:
            return self.blank
        if isinstance(entity, Date):
            found, start = np.flatnonzero(self._dates == entity.tag).tolist(), self._starts[1]
        elif isinstance(entity, str):
            found, start = [] if isinstance(entity, Tagged) else self.spellings.exact.places(entity), self._starts[2]
        else:
            found, start = np.flatnonzero(self._numbers == float(entity)).tolist(), self._starts[0]
        return int(start + found[0]) if found else 0

    @cached_property
    def _number_codes(self) -> dict[float, int]:
        return dict(zip(self._numbers.tolist(), count(1), strict=False))

    def decode(self, code: int) -> Entity:
        block = bisect_right(self._starts, code) - 1
        at = code - self._starts[block]
        if block == 0:
            return as_number(self._numbers.item(at)) if at < len(self._numbers) else self._long[at - len(self._numbers)]
        if block == 1:
            return date_at(int(self._dates[at]))
        if block == 2:
            return str(self._texts[at].as_py())
        if code == self.blank:
            return BLANK
        table = self._tables[block - 3]
        named = (table.label and table.label.codes.item(at)) or (table.key and table.key.codes.item(at))
        label = self.decode(named) if named else f"{table.name} {at + 1}"
        row = RowEntity(str(label), code)
        row.label = label
        return row

    @cached_property
    def magnitudes(self) -> Numbers:
        """As `Model.magnitudes`. A long code counts as its number, and a row as the number or date that it goes by."""
        dates = Numbers(self._dates / DAY)
        if (self._dates % DAY).any():
            dates = Numbers(dates.floats, self._dates, np.full(len(self._dates), DAY))
        values = Numbers.concatenate(Numbers.of([None]), Numbers(self._numbers), Numbers.of(self._long), dates)
        places = np.zeros(self.blank + 1, np.intp)
        places[: self._starts[2]] = np.arange(self._starts[2])
        for codes in self.long_codes:
            places[codes] = len(values.floats) + np.arange(len(codes))
            values = Numbers.concatenate(values, _whole_numbers(self._texts.take(codes - self._starts[2])))
        for table in self._tables:
            if table.naming and (table.naming[0].kind in ("number", "date") or table.naming[0].long_digits):
                places[table.rows] = places[table.naming[0].codes]
        return values.take(places)

    def has_dates(self, codes: Codes) -> bool:
        return bool(((codes >= self._starts[1]) & (codes < self._starts[2])).any())

    def spelt_like(self, text: str) -> list[int]:
        """The codes of the texts that differ from this one at most in case."""
        return [self._starts[2] + at for at in self.spellings.in_any_case(text)]


class Decoded(Sequence[Entity]):
    """As `Model.entities`."""

    def __init__(self, entities: Entities) -> None:
        self._entities, self._codes = entities, range(1, len(entities) + 1)

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, at: Any) -> Any:
        codes = self._codes[at]
        return list(map(self._entities.decode, codes)) if isinstance(codes, range) else self._entities.decode(codes)
