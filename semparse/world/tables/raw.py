"""A table as it was read, before its values have codes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from semparse.errors import SemparseError
from semparse.logic.numbers import Number
from semparse.world.schema import Kind
from semparse.world.tables.headers import WORDS, ends_in, singulars, stem, symbol, symbols

Array = Any  # pyarrow has no type stubs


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
        coded = [name for name, cells in zip(source.names, source.columns, strict=True) if _has_digits(cells)]
        keys = [name for name in coded if name == source.names[0] or ends_in(name, WORDS["key"] + WORDS["label"])]
        called = {
            f"{one}{end}"
            for one in singulars(source.name)[1:] or [source.name]
            for key in keys
            for end in ("", f"_{key}")
        }
        called |= {key for key in keys if stem(key) != key}
        for other in sources if keys else ():
            declared = [key.columns for key in other.foreign_keys if key.table.lower() == source.title.lower()]
            for at, cells in enumerate(other.columns):
                keyed = [other.headers[at]] in declared and {*symbols(source.primary_key)} & {*coded}
                if (
                    cells.kind == "number"
                    and not cells.long
                    and other is not source
                    and (keyed or other.names[at] in called)
                ):
                    with suppress(pa.ArrowInvalid):  # fractions are no codes
                        digits = cells.values.cast(pa.int64()).cast(pa.string())
                        if not cells.long and pc.any(pc.is_in(digits, _texts(source, keys))).as_py():
                            other.columns[at] = Cells("text", digits, cells.at)


def _has_digits(cells: Cells) -> bool:
    return cells.kind == "text" and bool(pc.any(pc.ascii_is_decimal(cells.values)).as_py())


def _texts(source: RawTable, names: list[str]) -> Array:
    return pa.concat_arrays([source.columns[source.names.index(name)].values for name in names]).drop_null()
