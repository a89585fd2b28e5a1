"""Parts a CSV file's data from what people put around it: blank rows, rules, repeated headers, notes and totals.

A row is dropped only on evidence, such as a total that adds up. One that may or may not be data is refused.
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from semparse.world.index import Mask
from semparse.world.tables.headers import WORDS, symbols
from semparse.world.tables.raw import Cells
from semparse.world.tables.readers.cells import looks_like_value, read_columns
from semparse.world.tables.readers.grid import Grid, rows_where
from semparse.world.tables.readers.heading import stands_over_values
from semparse.world.tables.readers.totals import total_rows

_FOOT = 6  # how many of the last rows may be notes
_MOST_BLOCKS = 100  # of rows between blank ones, that are looked at for a second header
_RULE = re.compile(r":?[-=]{2,}:?|")
_NOTE = re.compile(rf"[*#†©]|\(.*\)$|(?:{'|'.join(WORDS['notes'])})\b(?:\s*:|.*\d)", re.IGNORECASE)


def data_columns(grid: Grid, mark: str) -> tuple[list[str], list[Cells], tuple[str, ...]]:
    """The headers, the data with its kinds found, and a remark on any totals. `mark` is as for `read_columns`."""
    grid = _used(grid)
    idle = (grid.filled == 0) | _repeated_headers(grid)
    if grid.size and any(first := grid.row(0)) and all(map(_RULE.fullmatch, first)):
        idle[0] = True
    idle[_notes(grid, idle)] = True
    _refuse_second_table(grid, idle)
    grid = grid.without(idle)
    totals = total_rows(grid, mark)
    labels = [f"line {grid.lines[at]} ({next(filter(None, grid.row(at)))})" for at in np.flatnonzero(totals).tolist()]
    remarks = (f"left out of '{grid.path.name}' as summing up other rows: {', '.join(labels[:_FOOT])}",)
    grid = _used(grid.without(totals))
    headers = [header or f"_{at}" for at, header in enumerate(grid.headers, 1)]
    columns = read_columns(symbols(headers), grid.columns, mark)
    _refuse_units(grid, columns)
    return headers, columns, remarks if labels else ()


def is_note(cell: str) -> bool:
    """Whether a text that is alone on its line is plainly a remark on the table."""
    return bool(_NOTE.match(cell))


def _used(grid: Grid) -> Grid:
    """Without the columns that have neither a name nor a cell."""
    pairs = zip(grid.headers, grid.columns, strict=True)
    kept = [(header, cells) for header, cells in pairs if header or cells.values.null_count < len(cells.values)]
    return replace(grid, headers=[header for header, _ in kept], columns=[cells for _, cells in kept])


def _repeated_headers(grid: Grid) -> Mask:
    """As there are where files were joined. In a list of one column, its name may be a member."""
    named = [(header, cells) for header, cells in zip(grid.headers, grid.columns, strict=True) if header]
    rows = np.full(grid.size, len(named) > 1)
    for header, cells in named:
        if rows.any():
            rows &= rows_where(cells, pc.equal(cells.values, header))
    return rows


def _notes(grid: Grid, idle: Mask) -> list[int]:
    """The last rows that have one cell each, from the first that is plainly a note."""
    if not grid.size or grid.filled[-1] > 1:
        return []
    rows = np.flatnonzero(~idle)
    full = np.flatnonzero(grid.filled[rows] > 1)
    if not len(full):
        return []
    lone: list[int] = rows[full[-1] + 1 :].tolist()
    texts = ["".join(grid.row(at)) for at in lone[:_FOOT]]
    # Where other rows have one cell too, or blank rows part them, such a row is nothing odd.
    regular = len(full) <= full[-1] or rows[full[-1]] - rows[0] > full[-1]
    for number, text in enumerate(texts):
        if is_note(text):
            return lone[number:]
        if not regular and idle[lone[number] - 1] and not looks_like_value(text):
            raise grid.fault(lone[number], f"'{text[:40]}' may be a note or a row: delete it, or the blank row above")
    return []


def _refuse_second_table(grid: Grid, idle: Mask) -> None:
    """After a blank row, a row of words above numbers or dates is another table's header."""
    starts = np.flatnonzero((grid.filled[:-2] == 0) & ~idle[1:-1] & ~idle[2:] & (grid.filled[1:-1] > 1)) + 1
    for at in starts[starts > np.argmin(idle)][:_MOST_BLOCKS].tolist() if len(starts) else ():
        if stands_over_values(grid.row(at), [grid.row(at + 1)]):
            raise grid.fault(at, "this looks like the header of another table: keep one table in a file")


def _refuse_units(grid: Grid, columns: list[Cells]) -> None:
    """A first row of units might be data."""
    first = grid.row(0) if grid.size > 2 else []
    stray = [cell for cell, c in zip(first, columns, strict=False) if c.doubt.startswith(f"row 1 has {cell!r},")]
    if stray and not first[0] and not re.search(r"\d", "".join(first)):
        raise grid.fault(0, f"the first row has '{stray[0]}' above numbers: delete a row of units")
