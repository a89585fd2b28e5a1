"""Finds the rows of a CSV file that add up or average the others. The figures must agree, as a name may be "Total".

Cost: a look at the first row and the last few; and only if one of them is such a row, a pass over the table.
"""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from semparse.world.index import Floats, Mask
from semparse.world.tables.headers import WORDS, symbols
from semparse.world.tables.readers.cells import looks_like_value, read_columns
from semparse.world.tables.readers.grid import Grid, rows_where

_FOOT = 6  # how many of the last rows may be totals, or below one
_TOTAL, _AVERAGE = ("|".join(WORDS[kind]) for kind in ("total", "average"))
_SUMMARY = rf"(?i)^(?:{_TOTAL}|{_AVERAGE})(?:$|[ :(])| (?:{_TOTAL}|{_AVERAGE}):?$"  # Arrow must read it too


def total_rows(grid: Grid, mark: str) -> Mask:
    """A row may sum up all below it if it is first, and otherwise all above it or those since the last such row."""
    found, last = np.zeros(grid.size, bool), grid.size - 1
    if not (labels := _candidates(grid)):
        return found
    typed = read_columns(symbols(grid.headers), grid.columns, mark)
    amounts = [c.spread(c.values).to_numpy(zero_copy_only=False) for c in typed if c.kind == "number"]
    above = _running(amounts, sorted({0, grid.size, *labels, *[at + 1 for at in labels]}))
    dropped, since, doubtful = above[0], 0, []
    for at, label in labels.items():
        bare = label.lower().rstrip(":") in (*WORDS["total"], *WORDS["average"])
        averaged = bool(re.search(rf"(?i)\b(?:{_AVERAGE})\b", label))
        least = 3 if averaged else 1 if since or (bare and at == last) else 2  # with fewer, to agree shows little
        spans = [above[at] - dropped, above[at] - above[since]] if at else [above[grid.size] - above[1]]
        figures = np.array([column[at] for column in amounts])
        if any(_adds_up(figures, span, averaged, bare, least) for span in spans):
            found[at], since, dropped = True, at + 1, dropped + above[at + 1] - above[at]
        elif bare and not averaged:
            doubtful.append(at)
    for at in doubtful:
        if at == last or since:
            cause = f"this row is called '{labels[at]}' but is not the sum of the others"
            raise grid.fault(at, f"{cause}: delete it, or move it up if it is data")
    if 1 < since <= last:
        raise grid.fault(since, "this row is below a total: delete it, or move it above if it is data")
    return found


def _candidates(grid: Grid) -> dict[int, str]:
    """The rows that look like totals, each with its label. Only the last may lack one."""
    if grid.size < 2 or not any(_is_summary(grid.row(at)) for at in {0, *range(grid.size)[-_FOOT:]}):
        return {}
    likely = np.any([rows_where(c, pc.match_substring_regex(c.values, _SUMMARY)) for c in grid.columns], axis=0)
    likely[-1] |= grid.columns[0].spread(grid.columns[0].values).null_count == 1
    rows = {at: grid.row(at) for at in np.flatnonzero(likely).tolist()}
    return {at: next(filter(re.compile(_SUMMARY).search, row), "") for at, row in rows.items() if _is_summary(row)}


def _is_summary(row: list[str]) -> bool:
    """Whether a row has figures, and either no word but one such as "Total", or no first cell and no word at all."""
    labels = [cell for cell in row if re.search(_SUMMARY, cell)]
    words = [cell for cell in row if cell and not looks_like_value(cell) and cell not in labels]
    idle = all(word.lower() in WORDS["missing"] or word.lower() in WORDS["all"] for word in words)
    return idle and any(map(looks_like_value, row)) and bool(labels or not row[0])


def _running(amounts: list[Floats], places: list[int]) -> dict[int, Floats]:
    """For each place, the sums of the numbers above it in each column, and how many there are."""
    running = np.zeros((len(places), 2, len(amounts)))
    for at, column in enumerate(amounts):
        for kind, values in enumerate((np.nan_to_num(column), ~np.isnan(column))):
            running[:, kind, at] = np.append(0, values.cumsum())[places]
    return dict(zip(places, running, strict=True))


def _adds_up(row: Floats, span: Floats, averaged: bool, bare: bool, least: int) -> bool:
    """Under a bare "Total" one figure is evidence enough. "Total Recall" may be a name, so all of its must agree."""
    sums, counts = span
    means = sums / np.maximum(counts, 1)
    as_sum = (np.abs(row - sums) <= 1e-3 * np.abs(sums)) & (counts >= least) & (bare | (sums != 0))
    as_mean = np.any([np.abs(row - means.round(places)) < 1e-9 for places in range(10)], axis=0) & (counts >= least)
    agrees = as_mean if averaged else as_sum
    return bool(agrees.any() and (bare or (as_sum | as_mean | np.isnan(row)).all()))
