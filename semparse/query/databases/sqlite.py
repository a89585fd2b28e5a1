"""A SQLite file. It lacks some aggregates, and folds the case of ASCII letters only, so Python supplies those."""

from __future__ import annotations

import sqlite3
import statistics
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from semparse.query.databases.base import Database
from semparse.query.databases.declaration import Record, TableDeclaration
from semparse.world import Model, read_world
from semparse.world.tables.readers import databases as files


class _Statistic:
    """An aggregate that keeps its rows, without those that have a null."""

    def __init__(self, function: Callable[..., float]) -> None:
        self._function, self._rows = function, list[Record]()

    def step(self, *values: object) -> None:
        if None not in values:
            self._rows.append(values)

    def finalize(self) -> float | None:
        with suppress(statistics.StatisticsError):  # too few rows, or no variance
            return self._function(*zip(*self._rows, strict=True)) if self._rows else None
        return None


_STATISTICS: list[tuple[str, int, Callable[..., float]]] = [
    ("percentile_cont", 2, lambda values, shares: float(np.quantile(values, shares[0]))),
    ("stddev_samp", 1, statistics.stdev),
    ("variance", 1, statistics.variance),
    ("corr", 2, statistics.correlation),
]


class SqliteDatabase(Database):
    dialect, failure = "sqlite", sqlite3.Error

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem

    def connect(self) -> sqlite3.Connection:
        connection = files.connect(self.path)
        connection.text_factory = lambda raw: raw.decode(errors="replace")
        connection.create_function("lower", 1, lambda text: text and str(text).lower(), deterministic=True)
        for name, arity, function in _STATISTICS:
            made: Any = partial(_Statistic, function)
            connection.create_aggregate(name, arity, made)
        return connection

    def cause(self, error: Exception) -> str:
        return files.cause(error)

    def describe(self) -> list[TableDeclaration]:
        found = []
        with self.reported():
            for title, _ in files.listed(self.connection):
                with suppress(sqlite3.OperationalError):  # its own definition fails
                    types, key = files.declared(self.connection, title)
                    found.append(TableDeclaration(title, types, key, files.foreign_keys(self.connection, title)))
        return found

    def sample(self, table: TableDeclaration) -> list[Record]:
        with files.bounded_work(self.connection):
            return super().sample(table)

    def model(self) -> Model:
        return read_world(self.path)
