"""Parts a CSV file's data from what people put around it: blank rows, rules, repeated headers, notes and totals.

A row is dropped only on evidence, such as a total that adds up. One that may or may not be data is refused.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semparse.errors import SemparseError
from semparse.world.index import Mask, Numbers
from semparse.world.tables.headers import WORDS, symbols
from semparse.world.tables.readers.cells import looks_like_value, read_columns, text_cells
from semparse.world.tables.readers.heading import stands_over_values
from semparse.world.tables.sheets import Array, Cells

_FOOT = 6  # how many of the last rows may be notes and totals
_MOST_BLOCKS = 100  # of rows between blank ones, that are looked at for a second header
_FALSE = pa.scalar(False, pa.bool_())
_RULE = re.compile(r":?[-=]{2,}:?|")
_NOTE = re.compile(rf"[*#†©]|\(.*\)$|(?:{'|'.join(WORDS['notes'])})\b(?:\s*:|.*\d)", re.IGNORECASE)
_TOTAL, _AVERAGE = ("|".join(WORDS[kind]) for kind in ("total", "average"))
_SUMMARY = rf"(?i)^(?:{_TOTAL}|{_AVERAGE})(?:$|[ :(])| (?:{_TOTAL}|{_AVERAGE}):?$"  # Arrow must read it too


@dataclass(frozen=True)
class Grid:
    """All that is below a header, as text, with the line of each row."""

    path: Path
    headers: list[str]
    columns: list[Cells]
    lines: Sequence[int]

    @property
    def size(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells each row has."""
        counts = np.zeros(self.size, np.int32)
        for cells in self.columns:
            whole = not cells.values.null_count and (cells.at is None or not cells.at.null_count)
            counts += 1 if whole else _mask(cells, cells.values.is_valid())
        return counts

    def row(self, at: int) -> list[str]:
        places = [at if cells.at is None else cells.at[at].as_py() for cells in self.columns]
        return ["" if n is None else c.values[n].as_py() or "" for c, n in zip(self.columns, places, strict=True)]

    def without(self, rows: Mask) -> Grid:
        if not rows.any():
            return self
        kept = pa.array(~rows)
        columns = [text_cells(cells.spread(cells.values).filter(kept)) for cells in self.columns]
        return replace(self, columns=columns, lines=np.asarray(self.lines)[~rows])  # type: ignore[arg-type]

    def fault(self, at: int, cause: str) -> SemparseError:
        return SemparseError(f"{self.path}:{self.lines[at]}: {cause}")


def data_columns(grid: Grid, mark: str) -> tuple[list[str], list[Cells]]:
    """The headers, and the data with its kinds found. `mark` is as for `read_columns`."""
    grid = _used(grid)
    idle = (grid.filled == 0) | _repeated_headers(grid)
    if grid.size and any(first := grid.row(0)) and all(map(_RULE.fullmatch, first)):
        idle[0] = True
    idle[_notes(grid, idle)] = True
    _refuse_second_table(grid, idle)
    grid = grid.without(idle)
    if any(_is_summary(grid.row(at)) for at in {0, *range(grid.size)[-_FOOT:]} if grid.size > 1):
        grid = grid.without(_summaries(grid, mark))
    grid = _used(grid)
    headers = [header or f"_{at}" for at, header in enumerate(grid.headers, 1)]
    columns = read_columns(symbols(headers), grid.columns, mark)
    _refuse_units(grid, columns)
    return headers, columns


def is_note(cell: str) -> bool:
    """Whether a text that is alone on its line is plainly a remark on the table."""
    return bool(_NOTE.match(cell))


def _mask(cells: Cells, each: Array) -> Mask:
    return np.asarray(cells.spread(each).fill_null(_FALSE).to_numpy(zero_copy_only=False))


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
            rows &= _mask(cells, pc.equal(cells.values, header))
    return rows


def _notes(grid: Grid, idle: Mask) -> list[int]:
    """The last rows that have one cell each, from the first that is plainly a note."""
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


def _is_summary(row: list[str]) -> bool:
    """Whether a row has figures, and either no word but one such as "Total", or no first cell and no word at all."""
    labels = [cell for cell in row if re.search(_SUMMARY, cell)]
    words = [cell for cell in row if cell and not looks_like_value(cell) and cell not in labels]
    idle = all(word.lower() in WORDS["missing"] or word.lower() in WORDS["all"] for word in words)
    return idle and any(map(looks_like_value, row)) and bool(labels or not row[0])


def _summaries(grid: Grid, mark: str) -> Mask:
    """The rows that add up or average the others: all of them, all above, or those since the last such row."""
    labelled = np.any([_mask(c, pc.match_substring_regex(c.values, _SUMMARY)) for c in grid.columns], axis=0)
    likely, last = labelled.copy(), grid.size - 1
    likely[last] |= grid.columns[0].spread(grid.columns[0].values).null_count == 1  # a total may have no label
    rows = {at: row for at in np.flatnonzero(likely).tolist() if _is_summary(row := grid.row(at))}
    found = np.zeros(grid.size, bool)
    if not rows:
        return found
    typed = read_columns(symbols(grid.headers), grid.columns, mark)
    amounts = [c.spread(c.values).to_numpy(zero_copy_only=False) for c in typed if c.kind == "number"]
    figures = np.column_stack(amounts) if amounts else np.empty((grid.size, 0))
    # For each row and column, the sum and the count of all the numbers above.
    above = np.stack([np.nan_to_num(figures), ~np.isnan(figures)], axis=1).cumsum(axis=0)
    above = np.concatenate([np.zeros_like(above[:1]), above])
    dropped, since, total, doubtful = np.zeros_like(above[0]), 0, None, []
    for at, row in rows.items():
        label = next((cell for cell in row if re.search(_SUMMARY, cell)), "")
        bare = label.lower().rstrip(":") in (*WORDS["total"], *WORDS["average"])
        spans = [above[at] - dropped, above[at] - above[since]] if at else [above[-1] - above[1]]
        sure = bare and (at == last or bool(since))
        averaged = bool(re.search(rf"(?i)\b(?:{_AVERAGE})\b", label))
        if any(
            _adds_up(figures[at], span, averaged, bare, 3 if averaged else 2 - (sure or bool(since))) for span in spans
        ):
            found[at], since, total = True, at + 1, at if at else None
            dropped += above[at + 1] - above[at]
        elif bare and not averaged:
            doubtful.append((at, label))
    for at, label in doubtful:
        if at == last or found.any():
            cause = f"this row is called '{label}' but is not the sum of the others"
            raise grid.fault(at, f"{cause}: delete it, or move it up if it is data")
    if total is not None and total < last:
        raise grid.fault(total + 1, "this row is below a total: delete it, or move it above if it is data")
    return found


def _adds_up(row: Numbers, span: Numbers, averaged: bool, bare: bool, least: int) -> bool:
    """Under a bare "Total" one figure is evidence enough. "Total Recall" may be a name, so all of its must agree."""
    sums, counts = span
    means = sums / np.maximum(counts, 1)
    as_sum = (np.abs(row - sums) <= 1e-3 * np.abs(sums)) & (counts >= least) & (bare | (sums != 0))
    as_mean = np.any([np.abs(row - means.round(places)) < 1e-9 for places in range(10)], axis=0) & (counts >= least)
    agrees = as_mean if averaged else as_sum
    return bool(agrees.any() and (bare or (as_sum | as_mean | np.isnan(row)).all()))


def _refuse_units(grid: Grid, columns: list[Cells]) -> None:
    """A first row of units might be data."""
    first = grid.row(0) if grid.size > 2 else []
    stray = [cell for cell, c in zip(first, columns, strict=False) if c.doubt.startswith(f"row 1 has {cell!r},")]
    if stray and not first[0] and not re.search(r"\d", "".join(first)):
        raise grid.fault(0, f"the first row has '{stray[0]}' above numbers: delete a row of units")
