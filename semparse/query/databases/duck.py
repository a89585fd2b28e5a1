"""What DuckDB runs: its own files, and Parquet files as views."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import duckdb
from sqlglot import exp

from semparse.files import reading
from semparse.query.databases.base import Database
from semparse.query.databases.declaration import TableDeclaration
from semparse.world.tables.raw import ForeignKey

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
_COLUMNS = """select schema_name, table_name, column_name, data_type from duckdb_columns()
    where not internal order by schema_name, table_name, column_index"""
_KEYS = """select schema_name, table_name, constraint_column_names, referenced_table, referenced_column_names
    from duckdb_constraints() where constraint_type in ('PRIMARY KEY', 'FOREIGN KEY')"""


def in_memory() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config=_SETTINGS)


class DuckDatabase(Database):
    dialect, failure = "duckdb", duckdb.Error

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.resolve().stem

    def connect(self) -> duckdb.DuckDBPyConnection:
        with reading(self.path):  # a view in the file must not reach other files
            return duckdb.connect(self.path, read_only=True, config=_SETTINGS | {"enable_external_access": False})

    def describe(self) -> list[TableDeclaration]:
        types: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for namespace, name, header, declared in self.fetch(_COLUMNS):
            types[namespace, name][header] = declared
        keys, foreign_keys = {}, defaultdict(list)
        for namespace, name, columns, other, targets in self.fetch(_KEYS):
            if other:
                foreign_keys[namespace, name].append(ForeignKey(columns, other, targets))
            else:
                keys[namespace, name] = columns
        return [
            TableDeclaration(at[1], types[at], keys.get(at, ()), foreign_keys[at], "" if at[0] == "main" else at[0])
            for at in types
        ]


class ParquetDatabase(DuckDatabase):
    def __init__(self, path: Path, files: Sequence[Path]) -> None:
        super().__init__(path)
        self.files = files

    def connect(self) -> duckdb.DuckDBPyConnection:
        connection = in_memory()
        for file in self.files:
            with reading(file):  # DuckDB would take these marks for a pattern of names
                pattern = "".join(f"[{mark}]" if mark in "*?[" else mark for mark in str(file.resolve()))
                # A file's statistics leave NaN out, and by default DuckDB trusts them.
                rows = f"from read_parquet({exp.Literal.string(pattern).sql('duckdb')}, can_have_nan = true)"
                connection.sql(rows).create_view(file.stem, replace=False)
        return connection
