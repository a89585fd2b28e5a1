"""Reads tables whose cells have types already: data frames, Parquet files, JSON records and a database's rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from semparse.errors import SemparseError
from semparse.files import reading
from semparse.world.tables.arrays import Array, some
from semparse.world.tables.headers import symbols
from semparse.world.tables.raw import Cells, RawTable
from semparse.world.tables.readers.cells import read_columns, text_cells
from semparse.world.tables.readers.numbers import number_cells

_UNNAMED_INDEX = "__index_level_"  # what is left of the row numbers of a filtered pandas frame


def read_frame(title: str, file: str, frame: object) -> RawTable:
    """From pandas, Polars, or anything else that Arrow can make a table of."""
    try:
        table = pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise SemparseError(f"cannot read '{title}' as a data frame: {error}") from None
    table = table.drop_columns([name for name in table.column_names if name.startswith(_UNNAMED_INDEX)])
    return _raw(title, file, table.column_names, [_column(each.combine_chunks()) for each in table.columns])


def read_parquet(path: Path) -> RawTable:
    import pyarrow.parquet

    try:
        with reading(path), path.open("rb") as file:
            return read_frame(path.stem, str(path), pyarrow.parquet.ParquetFile(file).read())
    except pa.ArrowException as error:
        raise SemparseError(f"cannot read '{path}' as Parquet: {error}") from None


def read_records(title: str, file: str, headers: list[str], rows: Sequence[Sequence[object]]) -> RawTable:
    return _raw(title, file, headers, [_column(as_array([row[at] for row in rows])) for at in range(len(headers))])


def read_objects(title: str, file: str, objects: Sequence[Mapping[str, object]]) -> RawTable:
    """JSON records. A key that one lacks is an empty cell."""
    headers = list(dict.fromkeys(key for each in objects for key in each))
    return read_records(title, file, headers, [list(map(each.get, headers)) for each in objects])


def _raw(title: str, file: str, headers: list[str], arrays: list[Array]) -> RawTable:
    if not headers:
        raise SemparseError(f"{file}: the table '{title}' has no columns")
    columns = read_columns(symbols(headers), [as_cells([each], str(each.type)) for each in arrays], ".")
    return RawTable(title, file, headers, columns, len(arrays[0]))


def _is_plain(kind: pa.DataType) -> bool:
    return bool(kind in (pa.string(), pa.bool_(), pa.null()) or pa.types.is_integer(kind) or pa.types.is_floating(kind))


def _column(array: Array) -> Array:
    """NaN is an empty cell, as it is in pandas."""
    if pa.types.is_floating(array.type):
        return pc.if_else(pc.is_finite(array), array, None)
    if array.type in (pa.large_string(), pa.string_view()):
        return array.cast(pa.string())
    return array if _is_plain(array.type) else as_array(array.to_pylist())


def as_array(values: list[Any]) -> Array:
    """Integers or doubles if either holds them all, and otherwise text. A blob is an empty cell."""
    try:
        array = pa.array(values)
        if _is_plain(array.type) and not (array.type == pa.float64() and some(pc.is_inf(array))):
            return array
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
        pass
    return pa.array([cell_text(value) for value in values], pa.string())


def cell_text(value: Any) -> str | None:
    if value is None or isinstance(value, bytes):
        return None
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def as_cells(batches: list[Array], declared: str) -> Cells:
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
