"""A table as it was read, before its values have codes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from semparse.errors import SemparseError
from semparse.logic.numbers import Number
from semparse.world.schema import Kind
from semparse.world.tables.arrays import Array, some
from semparse.world.tables.headers import WORDS, ends_in, singulars, stem, symbol, symbols


class Cells(NamedTuple):
    """A column: row `n` has `values[at[n]]`, or `values[n]` without `at`. A null is an empty cell.

    Dates are whole seconds since 1970. Numbers are doubles, each for its shortest decimal; `long` has those that no
    double stands for, by their places in `values`. The rest are strings.
    """

    kind: Kind
    values: Array
    at: Array | None = None
    doubt: str = ""
    unit: str = ""
    long: Mapping[int, Number] = {}
    long_digits: bool = False
    local: Array | None = None  # the times as they were written, where they have offsets from UTC

    @property
    def size(self) -> int:
        return len(self.values if self.at is None else self.at)

    def spread(self, each: Array) -> Array:
        """From something for each of `values`, the same for each row."""
        return each if self.at is None else each.take(self.at)


Readings = dict[str, Cells]
"""The ways to read a column, each under the convention that it takes: a decimal mark, or the first part of a date."""


class ForeignKey(NamedTuple):
    """By header and title. Without `targets`, it means the table's primary key."""

    columns: list[str]
    table: str
    targets: list[str]


@dataclass(eq=False)
class RawTable:
    title: str
    file: str
    headers: list[str]
    columns: list[Cells]
    size: int
    primary_key: list[str] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    is_view: bool = False
    remarks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.name, self.names = symbol(self.title), symbols(self.headers)
        places: dict[str, int] = {}
        for at, name in enumerate(self.names):
            if (first := places.setdefault(name, at)) < at:
                where = f"{self.file}: columns {first + 1} and {at + 1} of '{self.title}'"
                raise SemparseError(f"{where} are both called '{name}': rename one")


def keep_codes_as_text(sources: Sequence[RawTable]) -> None:
    """Where one table's keys are text (`007`, `12`), a column that refers to them is too, though it has only `12`."""
    for source in sources:
        columns = dict(zip(source.names, source.columns, strict=True))
        coded = [name for name, c in columns.items() if c.kind == "text" and some(pc.ascii_is_decimal(c.values))]
        keys = [name for name in coded if name == source.names[0] or ends_in(name, WORDS["key"] + WORDS["label"])]
        if not keys:
            continue
        texts = pa.concat_arrays([columns[key].values for key in keys]).drop_null()
        nouns = singulars(source.name)[1:] or [source.name]
        called = {*nouns, *[f"{noun}_{key}" for noun in nouns for key in keys], *[k for k in keys if stem(k) != k]}
        is_keyed = not {*symbols(source.primary_key)}.isdisjoint(coded)
        for other in sources:
            declared = [key.columns for key in other.foreign_keys if key.table.lower() == source.title.lower()]
            for at, cells in enumerate(other.columns):
                refers = other.names[at] in called or (is_keyed and [other.headers[at]] in declared)
                if refers and other is not source and cells.kind == "number" and not cells.long:
                    with suppress(pa.ArrowInvalid):  # fractions are no codes
                        if some(pc.is_in(digits := cells.values.cast(pa.int64()).cast(pa.string()), texts)):
                            other.columns[at] = Cells("text", digits, cells.at)
