"""Tables that are in memory already: from CSV files, workbooks or frames. DuckDB scans their Arrow arrays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semparse.query.catalog import BaseTable, Catalog, Join
from semparse.query.databases.base import Database
from semparse.query.databases.declaration import SAMPLE, TableDeclaration
from semparse.query.databases.duck import in_memory
from semparse.query.databases.profiling import declared_keys, sampled
from semparse.query.definitions import define
from semparse.world.schema import Table
from semparse.world.tables import RawTable, TableModel
from semparse.world.tables.arrays import Array
from semparse.world.tables.raw import Cells


class LoadedDatabase(Database):
    dialect, failure = "duckdb", duckdb.Error

    def __init__(self, model: TableModel) -> None:
        self._model, self.name = model, model.name

    @cached_property
    def _frames(self) -> dict[str, pa.Table]:
        return {raw.title: pa.table(list(map(_array, raw.columns)), raw.headers) for raw in self._model.sources}

    def connect(self) -> duckdb.DuckDBPyConnection:
        connection = in_memory()
        for title, frame in self._frames.items():
            connection.register(title, frame)
        return connection

    def describe(self) -> list[TableDeclaration]:
        return [
            TableDeclaration(
                raw.title,
                {header: cells.kind for header, cells in zip(raw.headers, raw.columns, strict=True)},
                raw.primary_key,
                [key for key in raw.foreign_keys if len(key.columns) > 1],
            )
            for raw in self._model.sources
        ]

    @cached_property
    def catalog(self) -> Catalog:
        """With the labels, keys and references that were found from all the rows."""
        assert self._model.schema
        read, declarations = self._model.schema.tables.values(), self.describe()
        tables = dict(zip(read, map(self._table, read, self._model.sources, declarations), strict=True))
        keys = [key for table in tables for key in _references(table, tables)]
        for table, declaration in zip(tables.values(), declarations, strict=True):
            keys += declared_keys(table, declaration, list(tables.values()))
        catalog = Catalog(self.name, list(tables.values()), keys)
        define(catalog, self._model.definitions)
        return catalog

    def _table(self, read: Table, raw: RawTable, declaration: TableDeclaration) -> BaseTable:
        columns = [column.to_pylist() for column in self._frames[raw.title].slice(0, SAMPLE + 1).columns]
        table = sampled(declaration, list(zip(*columns, strict=True)), self.dialect)
        for attribute, column in zip(table.columns, read.columns, strict=True):
            attribute.unit, attribute.doubt, attribute.unique = column.unit, column.doubt, column.unique
        table.key = table.key or tuple(filter(None, [table.column(read.key.header) if read.key else None]))
        table.label = table.label or (table.column(read.label.header) if read.label else None)
        offset = [header for header, cells in zip(raw.headers, raw.columns, strict=True) if cells.local is not None]
        table.remarks = (
            *raw.remarks,
            *[f"took the times in '{each}' as written, without their offsets" for each in offset],
        )
        return table

    def model(self) -> TableModel:
        return self._model


def _array(cells: Cells) -> Array:
    values = cells.values if cells.local is None else cells.local
    if cells.kind == "date":
        values = values.cast(pa.int64()).cast(pa.timestamp("s"))
    elif pa.types.is_floating(values.type) and not pc.any(pc.not_equal(values, pc.floor(values))).as_py():
        with suppress(pa.ArrowInvalid):  # too large to be exact
            values = values.cast(pa.int64())
    return cells.spread(values)


def _references(table: Table, tables: dict[Table, BaseTable]) -> Iterator[Join]:
    """The column that is referred to is the one that has a cell's value in the row that the cell refers to."""
    for column, attribute in zip(table.columns, tables[table].columns, strict=True):
        if (other := column.refers) is None or column.referents is None:
            continue
        at = int(np.argmax(column.referents != column.codes))
        for theirs, target in zip(other.columns, tables[other].columns, strict=True):
            may_be = theirs is not column and theirs.unique and theirs.kind == column.kind
            if may_be and column.codes[at] in theirs.codes[other.rows == column.referents[at]]:
                yield Join((attribute,), (target,))
                break
