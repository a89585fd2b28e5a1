"""The memory and work budgets of one evaluation. Both are multiples of the limit `rows`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from semparse.limits import ROWS

_WORK = 30  # times the limit on rows may pass through an evaluation in pieces
_TRIAL = 3  # times that limit are spent before the rest is forecast
_OBJECT = 10  # rows that weigh as much as one value in a list of Python's


def row_weight(rows: int, width: int) -> int:
    """How many rows these count as, so that the limit bounds memory: a row of six columns counts as three."""
    return rows * max(width, 2) // 2


def check_rows(rows: int, width: int) -> int:
    if row_weight(rows, width) > ROWS.most:
        wide = f" of {width} columns, which count as {row_weight(rows, width):,}" if rows <= ROWS.most else ""
        raise ROWS.error(f"the formula needs a table of at least {rows:,} rows{wide}")
    return rows


def check_values(values: int, doing: str) -> None:
    if _OBJECT * values > ROWS.most:
        raise ROWS.error(f"the formula {doing} at least {values:,} values, and each counts as {_OBJECT} rows")


class WorkBudget:
    """Counts the rows that are tried. Work that is well on the way to twice the limit is refused early."""

    def __init__(self) -> None:
        self._spent = self._before = 0
        self._loops: list[list[int]] = []  # outermost first: how many pieces each has done, and has

    def pieces(self, number: int) -> Iterator[int]:
        """The numbers of a join's pieces, shuffled so that the first few forecast the cost of the rest."""
        self._before = self._before if self._loops else self._spent
        self._loops.append(loop := [0, number])
        try:
            for at in np.random.default_rng(0).permutation(number).tolist():
                yield at
                loop[0] += 1
        finally:
            self._loops = [other for other in self._loops if other is not loop]

    def spend(self, rows: int) -> None:
        self._spent += rows
        most = _WORK * ROWS.most
        if self._spent > most:
            raise ROWS.error(
                f"the formula needs to try at least {self._spent:,} rows, which is over {_WORK} full steps"
            )
        if (spent := self._spent - self._before) > _TRIAL * ROWS.most:
            share = 1.0  # of the outermost loop that is done, if the innermost piece is taken to be
            for done, number in reversed(self._loops):
                share = (done + share) / number
            if spent > 2 * most * share:
                raise ROWS.error(f"the formula is set to try far more rows than {_WORK} full steps have")
