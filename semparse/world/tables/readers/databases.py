"""Reads the tables and views of a SQLite database, which is opened read-only."""

from __future__ import annotations

import os
import re
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from semparse.errors import LimitError, SemparseError
from semparse.files import reading
from semparse.limits import VIEW
from semparse.world.tables.arrays import Array, some
from semparse.world.tables.headers import symbols
from semparse.world.tables.raw import Cells, ForeignKey, RawTable
from semparse.world.tables.readers.cells import read_columns, text_cells
from semparse.world.tables.readers.numbers import number_cells

_STEPS_A_ROW = 100  # of SQLite's machine, so that a view which makes no rows ends too
_PATIENCE = 3  # seconds to wait for a writer
_BATCH = 20_000
_LISTING = r"""select name, type from pragma_table_list
    where schema = 'main' and type != 'shadow' and name not like 'sqlite\_%' escape '\' order by type, name"""


def read_database(path: Path) -> tuple[list[RawTable], dict[str, str]]:
    """The tables, and for each table or view that cannot be read, why not."""
    with reading(path), path.open("rb") as file:  # SQLite would say only that it cannot open it
        start, size = file.read(100), path.stat().st_size
    page = int.from_bytes(start[16:18])  # where 1 stands for the largest size
    if start.startswith(b"SQLite") and size % (page if page > 1 else 2**16):  # SQLite would read the rest as zeros
        raise SemparseError(f"the database '{path}' is cut short: copy it again")
    has_log = start[18:19] == b"\2"  # it is in WAL mode
    try:
        with closing(_opened(path.resolve(), has_log)) as database:
            sources, faults = _tables(database, path)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        busy = ": another program is writing to it" if _code(error) == sqlite3.SQLITE_BUSY else ""
        raise SemparseError(f"cannot read '{path}' as a SQLite database: {error}{busy}") from None
    if not sources:
        hint = f": if it is a copy, copy '{path.name}-wal' too" if has_log else ""
        raise SemparseError(next(iter(faults.values()), f"the database '{path}' has no tables{hint}"))
    return sources, faults


def _code(error: Exception) -> int | None:
    return getattr(error, "sqlite_errorcode", None)


def _opened(path: Path, has_log: bool) -> sqlite3.Connection:
    """To read a database in WAL mode, SQLite makes files beside it. Where it cannot, and none is there, it need not."""
    sealed = has_log and not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal")
    return sqlite3.connect(f"{_uri(path)}?mode=ro{'&immutable=1' if sealed else ''}", timeout=_PATIENCE, uri=True)


def _uri(path: PurePath) -> str:
    """SQLite allows no host in a URI, so a Windows share goes in its path: `file:////server/share/d.db`."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _tables(database: sqlite3.Connection, path: Path) -> tuple[list[RawTable], dict[str, str]]:
    sources, faults = [], {}
    database.execute("pragma trusted_schema = off")
    database.execute("begin")  # every table as of one moment
    for title, kind in database.execute(_LISTING).fetchall():
        try:
            sources.append(_table(database, path, title, kind != "table"))
        except (sqlite3.Error, LimitError) as error:
            why = VIEW.error("it takes too much work") if _code(error) == sqlite3.SQLITE_INTERRUPT else error
            faults[title] = f"{path}: cannot read the {kind} '{title}': {why}"
            if kind == "table" and _code(error) != sqlite3.SQLITE_ERROR:  # which is a fault of its own definition
                raise SemparseError(faults[title]) from None
    return sources, faults


def _table(database: sqlite3.Connection, path: Path, title: str, is_view: bool) -> RawTable:
    database.set_progress_handler((lambda: True) if is_view else None, min(VIEW.most * _STEPS_A_ROW, 2**31 - 1))
    query = "select name, type, pk from pragma_table_xinfo(?) where hidden != 1"
    declared = database.execute(query, [title]).fetchall()
    cursor = database.execute('select * from "{}"'.format(title.replace('"', '""')))
    batches: list[list[Array]] = [[] for _ in declared]
    size = 0
    while rows := cursor.fetchmany(_BATCH):
        size += len(rows)
        if is_view:
            VIEW.check(size, "it has too many rows")
        for at, column in enumerate(batches):
            column.append(_array([row[at] for row in rows]))
    headers = [header for header, _, _ in declared]
    columns = [_cells(column, kind) for column, (_, kind, _) in zip(batches, declared, strict=True)]
    key = [header for header, _, place in sorted(declared, key=lambda column: column[2]) if place]
    columns = read_columns(symbols(headers), columns, ".")
    return RawTable(title, str(path), headers, columns, size, key, _foreign_keys(database, title), is_view)


def _array(values: list[Any]) -> Array:
    """Integers or doubles if either holds them all, and otherwise text. A blob is an empty cell."""
    try:
        array = pa.array(values)
        if not pa.types.is_binary(array.type) and not (array.type == pa.float64() and some(pc.is_inf(array))):
            return array
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        pass
    return pa.array([_text(value) for value in values], pa.string())


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, bytes):
        return None
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _cells(batches: list[Array], declared: str) -> Cells:
    def joined(kind: pa.DataType) -> Array:
        return pa.chunked_array([batch.cast(kind, safe=False) for batch in batches], kind).combine_chunks()

    if any(pa.types.is_string(batch.type) for batch in batches):
        return text_cells(joined(pa.string()))
    numbers = joined(pa.float64())
    if numbers.null_count == len(numbers):
        return Cells("empty", numbers)
    if pc.max(pc.abs(numbers)).as_py() >= 2**53:
        return number_cells(joined(pa.string()), numbers)
    return Cells("flag" if declared.lower() in ("bool", "boolean", "bit") else "number", numbers)


def _foreign_keys(database: sqlite3.Connection, title: str) -> list[ForeignKey]:
    query = 'select id, "table", "from", "to" from pragma_foreign_key_list(?) order by id, seq'
    keys = [list(parts) for _, parts in groupby(database.execute(query, [title]), lambda part: part[0])]
    return [ForeignKey([p[2] for p in parts], parts[0][1], [p[3] for p in parts if p[3]]) for parts in keys]
