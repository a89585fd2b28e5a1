"""What a database says of a table, and how much of the table is sampled."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from semparse.world.tables.raw import ForeignKey
from semparse.world.tables.readers.databases import quoted

SAMPLE = 5_000  # rows of each table

Record = tuple[Any, ...]


class TableDeclaration(NamedTuple):
    """A table as its database declares it. `types` has each column's type, by its header."""

    name: str
    types: Mapping[str, str]
    key: Sequence[str] = ()
    foreign_keys: Sequence[ForeignKey] = ()
    namespace: str = ""

    @property
    def quoted(self) -> str:
        return ".".join(quoted(part) for part in (self.namespace, self.name) if part)
