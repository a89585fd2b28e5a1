"""Reads a CSV file as spreadsheets save it. Arrow parses it, once the first lines have shown where the table is."""

from __future__ import annotations

import csv
import io
import math
import re
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from semparse.errors import SemparseError
from semparse.files import reading
from semparse.source import NOT_UTF8, UNDECODED
from semparse.world.names import ISO_DATE
from semparse.world.tables.cells import read_columns, text_cells
from semparse.world.tables.headers import WORDS, symbols
from semparse.world.tables.sheets import Array, Cells, Sheet

_HEAD_BYTES, _HEAD_ROWS = 2**17, 100
_VALUE = re.compile(rf"-?\d+(?:[.,]\d+)?|{ISO_DATE}")


class _Line(NamedTuple):
    end: int
    """The number of its last line, as a quoted cell may take several."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def read_csv(path: Path) -> Sheet:
    with reading(path):
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    head = data[:_HEAD_BYTES].decode(errors="replace")
    if b"\0" in data:
        raise _not_text(path, data)
    separator = _separator(head)
    header = _header(path, _lines(head, separator))
    start = sum(map(len, data[:_HEAD_BYTES].splitlines(keepends=True)[: header.end]))
    if UNDECODED.search(data[:start].decode(errors="surrogateescape")):
        raise _not_text(path, data)
    columns = [text_cells(column) for column in _parse(path, data, start, separator, header)]
    del data
    kept = [(name, c) for name, c in zip(header.cells, columns, strict=True) if name or _filled(c).true_count]
    headers = [name or f"_{at}" for at, (name, _) in enumerate(kept, 1)]
    columns = _typed(path, symbols(headers), _without_blank_rows([c for _, c in kept]), "." * (separator != ";"))
    return Sheet(path.stem, str(path), headers, columns, len(_filled(columns[0])))


def _not_text(path: Path, data: bytes) -> SemparseError:
    text = data.decode(errors="surrogateescape")
    found = UNDECODED.search(text)
    line = text.count("\n", 0, found.start() if found else 0) + 1
    return SemparseError(f"{path}:{line}: {NOT_UTF8}")


def _lines(text: str, separator: str) -> list[_Line]:
    """The first few that are not blank."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines = (_Line(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader)
    return list(islice((line for line in lines if line.filled and line.cells[0][:4] != "sep="), _HEAD_ROWS))


def _separator(head: str) -> str:
    """The one that cuts most lines alike. `csv.Sniffer` is misled by a title, and by decimal commas."""
    if declared := re.match(r'"?sep=([ -~\t])', head):
        return declared[1]

    def agreement(separator: str) -> tuple[int, int]:
        widths = Counter(len(line.cells) for line in _lines(head, separator))
        cuts = [(times, width) for width, times in widths.items() if width > 1 and 2 * times > widths[1]]
        return max(cuts, default=(0, 0))

    best = max("\t;,|", key=agreement)
    lines = _lines(head, best)
    # A list of names or decimals, some with a comma, under a header that has none
    lone = len(lines) > 1 and len(lines[0].cells) == 1 and best != "," and len(lines[-1].cells) == 1
    return "," if lone or not agreement(best)[0] else best


def _header(path: Path, lines: list[_Line]) -> _Line:
    """The first line that is about as full as any. What stands above it is a title."""
    if not lines:
        raise SemparseError(f"{path}: the file is empty: expected a line of column names")
    width = Counter(len(line.cells) for line in lines).most_common(1)[0][0]
    fullest = max(line.filled for line in lines if len(line.cells) == width)
    header = next(line for line in lines if line.filled + (fullest > 3 or not line.cells[0]) >= fullest)
    values = [cell for cell in header.cells if _VALUE.fullmatch(cell)]
    series = len(values) > 1 and all((len(a), a) < (len(b), b) for a, b in pairwise(values))  # a column a year
    if values and not (series and len(values) < header.filled):
        raise SemparseError(f"{path}:{header.end}: expected a name for each column, found the value '{values[0]}'")
    return header


def _parse(path: Path, data: bytes, start: int, separator: str, header: _Line) -> list[Array]:
    names = [str(at) for at in range(len(header.cells))]
    if not re.compile(rb"\S").search(data, start):
        return [pa.array([], pa.string()) for _ in names]
    quoted = data.find(b'"', start) >= 0
    if quoted and (data.count(b'"', start) % 2 or separator.encode() + b' "' in data):
        return _parse_slowly(path, data, start, separator, header)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            pyarrow.csv.ReadOptions(use_threads=False, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return _parse_slowly(path, data, start, separator, header)
    if quoted and any(pc.any(pc.match_substring(column, "\n")).as_py() for column in table.columns):
        return _parse_slowly(path, data, start, separator, header)  # two stray quotes would swallow the rows between
    return list(table.columns)


def _parse_slowly(path: Path, data: bytes, start: int, separator: str, header: _Line) -> list[Array]:
    """For what Arrow misreads, such as a space before a quote, and for the line of what it refuses."""
    try:
        text = data[start:].decode()
    except UnicodeDecodeError:
        raise _not_text(path, data) from None
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    width, line = len(header.cells), header.end + 1
    named = max(at for at, name in enumerate(header.cells, 1) if name)
    rows = []
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                if len(cells) < named or any(map(str.strip, cells[width:])):
                    hint = f" (a cell that holds '{separator}' needs quotes)" * (len(cells) > width)
                    wanted = f"expected {width} cells, as on line {header.end}"
                    raise SemparseError(f"{path}:{line}: {wanted}, found {len(cells)}{hint}")
                rows.append(cells + [""] * (width - len(cells)))
            line = header.end + reader.line_num + 1
    except csv.Error as error:
        raise SemparseError(f"{path}:{line}: a quoted cell does not end as it should ({error})") from None
    return [pa.array([row[at] for row in rows], pa.string()) for at in range(width)]


def _filled(cells: Cells) -> Array:
    return cells.spread(cells.values.is_valid())


def _only(columns: list[Cells], rows: Array) -> list[Cells]:
    return [text_cells(cells.spread(cells.values).filter(rows)) for cells in columns]


def _without_blank_rows(columns: list[Cells]) -> list[Cells]:
    if not all(cells.values.null_count for cells in columns):
        return columns
    filled = _filled(columns[0])
    for cells in columns[1:]:
        filled = pc.or_(filled, _filled(cells))
    return _only(columns, filled) if filled.false_count else columns


def _row(columns: list[Cells], at: int) -> list[str]:
    return [c.values[at if c.at is None else c.at[at].as_py()].as_py() or "" for c in columns]


def _typed(path: Path, names: list[str], columns: list[Cells], mark: str) -> list[Cells]:
    """Without a last row of totals. A first row of units is refused, as it might be data."""
    size = len(_filled(columns[0]))
    first, last = (_row(columns, 0), _row(columns, size - 1)) if size > 2 else ([], [])
    words = [cell for cell in last if cell and not re.search(r"\d", cell)]
    if len(words) == 1 and words[0].lower().rstrip(":") in WORDS["total"] and sum(map(bool, last)) > 1:
        typed = read_columns(names, columns, mark)
        amounts = [c.spread(c.values) for c in typed if c.kind == "number"]
        totals = [(pc.sum(a[:-1]).as_py() or 0, a[-1].as_py()) for a in amounts if a[-1].is_valid]
        if not any(math.isclose(added, total, rel_tol=1e-3) for added, total in totals):
            cause = f"the last row is called '{words[0]}' but is not the sum of the others"
            raise SemparseError(f"{path}: {cause}: delete it, or move it up if it is data")
        columns = _only(columns, pa.array([True] * (size - 1) + [False]))
    typed = read_columns(names, columns, mark)
    stray = [cell for cell, c in zip(first, typed, strict=False) if c.doubt.startswith(f"row 1 has {cell!r},")]
    if stray and not first[0] and not re.search(r"\d", "".join(first)):
        raise SemparseError(f"{path}: the first row has '{stray[0]}' above numbers: delete a row of units")
    return typed
