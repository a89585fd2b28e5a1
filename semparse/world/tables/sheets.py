"""A table as it was read, before its values have codes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from semparse.errors import SemparseError
from semparse.world.schema import Kind
from semparse.world.tables.headers import symbol, symbols

Array = Any  # pyarrow has no type stubs


class Cells(NamedTuple):
    """A column: row `n` has `values[at[n]]`, or `values[n]` without `at`. A null is an empty cell.

    Numbers are doubles, dates are whole seconds since 1970, and the rest are strings.
    """

    kind: Kind
    values: Array
    at: Array | None = None
    doubt: str = ""

    def spread(self, each: Array) -> Array:
        """From something for each of `values`, the same for each row."""
        return each if self.at is None else each.take(self.at)


class ForeignKey(NamedTuple):
    """By header and title. Without `targets`, it means the table's primary key."""

    columns: list[str]
    table: str
    targets: list[str]


@dataclass(eq=False)
class Sheet:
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
        for at, name in enumerate(self.names):
            if (first := self.names.index(name)) < at:
                where = f"{self.file}: columns {first + 1} and {at + 1} of '{self.title}'"
                raise SemparseError(f"{where} are both called '{name}': rename one")
