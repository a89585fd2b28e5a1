"""What all databases share: a connection that is made when first needed, and a catalog made from a sample."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from semparse.errors import SemparseError
from semparse.limits import ROWS
from semparse.query.databases.declaration import SAMPLE, Record, TableDeclaration
from semparse.query.databases.profiling import profiled
from semparse.world.tables.readers.databases import quoted

if TYPE_CHECKING:
    from semparse.query.algebra import Select
    from semparse.query.catalog import Catalog
    from semparse.world import Model


class Database(ABC):
    dialect: str
    name: str

    @abstractmethod
    def connect(self) -> Any:
        """A read-only DB-API connection."""

    @abstractmethod
    def describe(self) -> list[TableDeclaration]: ...

    @property
    @abstractmethod
    def failure(self) -> type[Exception]:
        """What the driver raises."""

    @cached_property
    def connection(self) -> Any:
        with self.reported():
            return self.connect()

    def __getstate__(self) -> dict[str, Any]:
        """Another process makes its own connection."""
        return {name: value for name, value in vars(self).items() if name not in ("connection", "catalog")}

    @contextmanager
    def reported(self) -> Iterator[None]:
        try:
            yield
        except (self.failure, OverflowError, UnicodeError) as error:
            raise SemparseError(f"cannot read the database '{self.name}': {self.cause(error)}") from None

    def cause(self, error: Exception) -> str:
        return str(error).strip().partition("\n")[0]

    def fetch(self, sql: str, parameters: Sequence[object] = ()) -> list[Record]:
        with self.reported():
            cursor = self.connection.execute(sql, parameters)
            rows: list[Record] = []
            while batch := cursor.fetchmany(SAMPLE):
                rows += batch
                ROWS.check(len(rows), "the answer has too many rows")
            return rows

    def run(self, query: Select) -> list[Record]:
        from semparse.query.sql import statement

        return self.fetch(*statement(query, self.dialect))

    def sample(self, table: TableDeclaration) -> list[Record]:
        """One row more than `SAMPLE`, if there are more."""
        return self.fetch(f"select {', '.join(map(quoted, table.types))} from {table.quoted} limit {SAMPLE + 1}")

    @cached_property
    def catalog(self) -> Catalog:
        samples, faults = [], []
        for table in self.describe():
            try:
                samples.append((table, self.sample(table)))
            except SemparseError as error:  # a view whose definition fails
                faults.append(error)
        if not samples:
            raise faults[0] if faults else SemparseError(f"the database '{self.name}' has no tables")
        return profiled(self.name, self.dialect, samples)

    def model(self) -> Model:
        """All its rows in memory, for the evaluator of formulas."""
        from semparse.world.tables import build_table_model
        from semparse.world.tables.readers.frames import read_records

        sources = []
        for table in self.describe():
            rows = self.fetch(f"select {', '.join(map(quoted, table.types))} from {table.quoted}")
            sources.append(source := read_records(table.name, self.name, list(table.types), rows))
            source.primary_key, source.foreign_keys = list(table.key), list(table.foreign_keys)
        return build_table_model(self.name, sources, {}, {})
