"""Reads the tables and views of a SQLite database, which is opened read-only."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import groupby
from pathlib import Path, PurePath

import pyarrow.compute as pc

from semparse.errors import LimitError, SemparseError
from semparse.files import reading
from semparse.limits import VIEW
from semparse.world.tables.arrays import Array
from semparse.world.tables.headers import WORDS, symbols
from semparse.world.tables.raw import Cells, ForeignKey, RawTable
from semparse.world.tables.readers.cells import read_columns
from semparse.world.tables.readers.frames import as_array, as_cells

_STEPS_A_ROW = 100  # of SQLite's machine, so that a view which makes no rows ends too
_PATIENCE = 3  # seconds to wait for a writer
_DATE_ENCODINGS = {"julian_day": (1_721_426, 5_373_484), "unix_time": (10**8, 10**10)}  # with their likely ranges
_UNIX_EPOCH = 2_440_587.5  # as a Julian day
_BATCH = 20_000
_LISTING = r"""select name, type from pragma_table_list
    where schema = 'main' and type != 'shadow' and name not like 'sqlite\_%' escape '\' order by type, name"""


def connect(path: Path) -> sqlite3.Connection:
    with reading(path), path.open("rb") as file:  # SQLite would say only that it cannot open it
        start, size = file.read(100), path.stat().st_size
    page = int.from_bytes(start[16:18])  # where 1 stands for the largest size
    if start.startswith(b"SQLite") and size % (page if page > 1 else 2**16):  # SQLite would read the rest as zeros
        raise SemparseError(f"the database '{path}' is cut short: copy it again")
    has_log = start[18:19] == b"\2"  # it is in WAL mode
    try:
        database = _opened(path.resolve(), has_log)
        _distrust(database)
        has_tables = bool(listed(database))
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise _unreadable(path, error) from None
    if not has_tables:
        hint = f": if it is a copy, copy '{path.name}-wal' too" if has_log else ""
        raise SemparseError(f"the database '{path}' has no tables{hint}")
    return database


def _distrust(database: sqlite3.Connection) -> None:
    """The file's schema may call only harmless functions. A table that calls another is left out."""
    database.execute("pragma trusted_schema = off")
    try:
        listed(database)
    except sqlite3.DatabaseError as error:
        if "unsafe use" not in str(error):
            raise
        database.execute("pragma writable_schema = on")  # which passes over such an entry; the file stays read-only


def read_database(path: Path) -> tuple[list[RawTable], dict[str, str]]:
    """The tables, and for each table or view that cannot be read, why not."""
    try:
        with closing(connect(path)) as database:
            sources, faults = _tables(database, path)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise _unreadable(path, error) from None
    if not sources:
        raise SemparseError(next(iter(faults.values())))
    return sources, faults


def listed(database: sqlite3.Connection) -> list[tuple[str, str]]:
    """The name of each table and view, and which it is."""
    return database.execute(_LISTING).fetchall()


def declared(database: sqlite3.Connection, title: str) -> tuple[dict[str, str], list[str]]:
    """The type of each column, and the primary key."""
    query = "select name, type, pk from pragma_table_xinfo(?) where hidden != 1"
    columns = database.execute(query, [title]).fetchall()
    key = [header for header, _, place in sorted(columns, key=lambda column: column[2]) if place]
    return {header: kind for header, kind, _ in columns}, key


@contextmanager
def bounded_work(database: sqlite3.Connection) -> Iterator[None]:
    """Interrupts a view that goes on without end."""
    database.set_progress_handler(lambda: True, min(VIEW.most * _STEPS_A_ROW, 2**31 - 1))
    try:
        yield
    finally:
        database.set_progress_handler(None, 0)


def cause(error: Exception) -> str:
    return f"{error}{': another program is writing to it' if _code(error) == sqlite3.SQLITE_BUSY else ''}"


def _unreadable(path: Path, error: Exception) -> SemparseError:
    return SemparseError(f"cannot read '{path}' as a SQLite database: {cause(error)}")


def _code(error: Exception) -> int | None:
    return getattr(error, "sqlite_errorcode", None)


def _opened(path: Path, has_log: bool) -> sqlite3.Connection:
    """To read a database in WAL mode, SQLite makes files beside it. Where it cannot, and none is there, it need not."""
    sealed = has_log and not os.access(path.parent, os.W_OK) and not os.path.exists(f"{path}-wal")
    uri = f"{_uri(path)}?mode=ro{'&immutable=1' if sealed else ''}"
    return sqlite3.connect(uri, timeout=_PATIENCE, uri=True, check_same_thread=False)


def _uri(path: PurePath) -> str:
    """SQLite allows no host in a URI, so a Windows share goes in its path: `file:////server/share/d.db`."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _tables(database: sqlite3.Connection, path: Path) -> tuple[list[RawTable], dict[str, str]]:
    sources, faults = [], {}
    database.execute("begin")  # every table as of one moment
    for title, kind in listed(database):
        try:
            with nullcontext() if kind == "table" else bounded_work(database):
                sources.append(_table(database, path, title, kind != "table"))
        except (sqlite3.Error, LimitError) as error:
            why = VIEW.error("it takes too much work") if _code(error) == sqlite3.SQLITE_INTERRUPT else error
            faults[title] = f"{path}: cannot read the {kind} '{title}': {why}"
            if kind == "table" and _code(error) != sqlite3.SQLITE_ERROR:  # which is a fault of its own definition
                raise SemparseError(faults[title]) from None
    return sources, faults


def _table(database: sqlite3.Connection, path: Path, title: str, is_view: bool) -> RawTable:
    types, key = declared(database, title)
    references = foreign_keys(database, title)
    keys = {header.lower() for header in (*key, *[header for each in references for header in each.columns])}
    values = [
        _key_value(database, each, types[each], references) if each.lower() in keys else quoted(each) for each in types
    ]
    cursor = database.execute(f"select {', '.join(values)} from {quoted(title)} as own")
    batches: list[list[Array]] = [[] for _ in types]
    size = 0
    while rows := cursor.fetchmany(_BATCH):
        size += len(rows)
        if is_view:
            VIEW.check(size, "it has too many rows")
        for at, column in enumerate(batches):
            column.append(as_array([row[at] for row in rows]))
    headers, columns = list(types), list(map(_as_dates, map(as_cells, batches, types.values()), types.values()))
    names = [
        WORDS["key"][0] if own.lower() in keys else name for own, name in zip(headers, symbols(headers), strict=True)
    ]
    return RawTable(title, str(path), headers, read_columns(names, columns, "."), size, key, references, is_view)


def _key_value(database: sqlite3.Connection, header: str, kind: str, references: list[ForeignKey]) -> str:
    """SQL for a key's cell: as the row that it refers to spells it, by that column's collation, and a blob in hex."""
    value = f"own.{quoted(header)}"
    for columns, table, targets in references:
        if [each.lower() for each in columns] == [header.lower()] and kind.lower() != "integer":
            types, key = declared(database, table)
            if len(targets := targets or key) == 1 and targets[0].lower() in map(str.lower, types):
                theirs = f"other.{quoted(targets[0])}"
                value = f"coalesce((select {theirs} from {quoted(table)} as other where {theirs} = {value}), {value})"
    return (
        f"(select iif(typeof(cell) = 'blob', 'x' || hex(cell), cell) from (select {value} as cell))"
        if kind.lower() != "integer"
        else value
    )


def date_encoding(kind: str, least: float, most: float) -> str | None:
    """How numbers stand for dates, in a column that is declared to have dates."""
    fits = (name for name, (start, end) in _DATE_ENCODINGS.items() if start <= least and most < end)
    return next(fits, None) if re.search("(?i)date|timestamp", kind) else None


def _as_dates(cells: Cells, kind: str) -> Cells:
    encoding = cells.kind == "number" and date_encoding(kind, *pc.min_max(cells.values).as_py().values())
    if not encoding:
        return cells
    is_days = encoding == "julian_day"
    seconds = pc.multiply(pc.subtract(cells.values, _UNIX_EPOCH), 86_400) if is_days else cells.values
    return Cells("date", pc.round(seconds).cast("int64"))


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def foreign_keys(database: sqlite3.Connection, title: str) -> list[ForeignKey]:
    query = 'select id, "table", "from", "to" from pragma_foreign_key_list(?) order by id, seq'
    keys = [list(parts) for _, parts in groupby(database.execute(query, [title]), lambda part: part[0])]
    return [ForeignKey([p[2] for p in parts], parts[0][1], [p[3] for p in parts if p[3]]) for parts in keys]
