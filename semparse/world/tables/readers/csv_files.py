"""Reads a CSV file as spreadsheets save it. Arrow parses it, once the first lines have shown where the table is."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from semparse.errors import SemparseError, require_extra
from semparse.files import reading
from semparse.source import NOT_UTF8, UNDECODED
from semparse.world.tables.arrays import Array, some
from semparse.world.tables.raw import RawTable
from semparse.world.tables.readers.cells import text_cells
from semparse.world.tables.readers.frames import cell_text
from semparse.world.tables.readers.grid import Grid
from semparse.world.tables.readers.heading import Heading, find_heading
from semparse.world.tables.readers.margins import data_columns, is_note

_BLOCK = 2**20  # bytes that Arrow takes at a time, unless the rows are so long that a block would have few

csv.field_size_limit(2**31 - 1)  # the file is in memory already, so the default guards nothing


_Parsed = tuple[list[Array], Sequence[int]]
"""The columns, and each row's line. Blank rows are kept, as they set the data apart from what is below it."""


def read_csv(path: Path) -> RawTable:
    with reading(path):
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").removesuffix(b"\x1a")  # which Windows' `copy` adds
    return _table(path, data, path.stem)


def sheets_of(path: Path) -> dict[str, list[list[str]]]:
    """The cells of each sheet of a workbook that has any, as text."""
    require_extra("A workbook", "excel", "python_calamine")
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(path), CalamineWorkbook.from_path(path) as book:
            opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
            sheets = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in opened}
    except CalamineError as error:
        raise SemparseError(f"cannot read '{path}' as a workbook: {error}") from None
    if not (sheets := {name: rows for name, rows in sheets.items() if rows}):
        raise SemparseError(f"the workbook '{path}' is empty")
    return {name: [[cell_text(cell) or "" for cell in row] for row in rows] for name, rows in sheets.items()}


def read_workbook(path: Path) -> list[RawTable]:
    """Each sheet is read as if it had been saved as CSV. A lone one is called after the file."""
    found, sheets = [], sheets_of(path)
    for name, rows in sheets.items():
        csv.writer(text := io.StringIO()).writerows(rows)
        found.append(_table(Path(f"{path}[{name}]"), text.getvalue().encode(), name if len(sheets) > 1 else path.stem))
    return found


def _table(path: Path, data: bytes, title: str) -> RawTable:
    if b"\0" in data:
        raise _not_text(path, data)
    heading = find_heading(path, data)
    if UNDECODED.search(data[: heading.start].decode(errors="surrogateescape")):
        raise _not_text(path, data)
    texts, lines = _parse(data, heading) or _parse_slowly(path, data, heading)
    del data
    columns = list(map(text_cells, texts))
    del texts
    grid = Grid(path, heading.names, columns, lines)
    headers, columns, remarks = data_columns(grid, "" if heading.separator == ";" else ".")
    return RawTable(title, str(path), headers, columns, columns[0].size, remarks=remarks)


def _not_text(path: Path, data: bytes) -> SemparseError:
    text = data.decode(errors="surrogateescape")
    found = UNDECODED.search(text)
    line = text.count("\n", 0, found.start() if found else 0) + 1
    return SemparseError(f'{path}:{line}: {NOT_UTF8} (in a spreadsheet, as "CSV UTF-8")')


def _parse(data: bytes, heading: Heading) -> _Parsed | None:
    """None for what Arrow refuses or might misread, such as a space before a quote."""
    names, start = [str(at) for at in range(len(heading.names))], heading.start
    quoted = data.find(b'"', start) >= 0
    if quoted and (data.count(b'"', start) % 2 or heading.separator.encode() + b' "' in data):
        return None
    edge = re.escape(heading.separator.encode()) + rb'\r\n"'
    if quoted and re.compile(rb'"(?<![%b=]")(?!"|\s*(?:[%b]|\Z))' % (edge, edge)).search(data, start):
        return None  # Arrow drops the quotes of `"Big" Al`
    block = min(max(_BLOCK, 10_000 * len(names)), 2**30)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=block, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=heading.separator, newlines_in_values=quoted, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and any(some(pc.match_substring(column, "\n")) for column in table.columns):
        return None  # two stray quotes would swallow the rows between
    return list(table.columns), range(heading.line + 1, heading.line + 1 + len(table))


def _parse_slowly(path: Path, data: bytes, heading: Heading) -> _Parsed:
    try:
        text = io.StringIO(data[heading.start :].decode(), newline=None)
    except UnicodeDecodeError:
        raise _not_text(path, data) from None
    reader = csv.reader(text, delimiter=heading.separator, skipinitialspace=True, strict=True)
    width, named = len(heading.names), max(at for at, name in enumerate(heading.names, 1) if name)
    rows, lines = [], [heading.line + 1]
    try:
        for cells in reader:
            if len(cells) != width:
                if not any(map(str.strip, cells)) or (len(cells) == 1 and is_note(cells[0].strip())):
                    cells = []
                elif len(cells) < named or any(map(str.strip, cells[width:])):
                    hint = f" (a cell that holds '{heading.separator}' needs quotes)" if len(cells) > width else ""
                    wanted = f"expected {width} cells, as on line {heading.line}"
                    raise SemparseError(f"{path}:{lines[-1]}: {wanted}, found {len(cells)}{hint}")
                cells += [""] * (width - len(cells))
            rows.append(cells)
            lines.append(heading.line + reader.line_num + 1)
    except csv.Error as error:
        raise SemparseError(f"{path}:{lines[-1]}: a quoted cell does not end as it should ({error})") from None
    return [pa.array([row[at] for row in rows], pa.string()) for at in range(width)], lines[:-1]
