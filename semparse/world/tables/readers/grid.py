"""The cells below a CSV file's header, while they are still text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from semparse.errors import SemparseError
from semparse.world.index import Mask
from semparse.world.tables.arrays import Array
from semparse.world.tables.raw import Cells
from semparse.world.tables.readers.cells import text_cells

_FALSE = pa.scalar(False, pa.bool_())


@dataclass(frozen=True)
class Grid:
    """`lines` has the line in the file of each row."""

    path: Path
    headers: list[str]
    columns: list[Cells]
    lines: Sequence[int] | np.ndarray

    @property
    def size(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> np.ndarray:
        """How many cells each row has."""
        counts = np.zeros(self.size, np.int32)
        for cells in self.columns:
            whole = not cells.values.null_count and (cells.at is None or not cells.at.null_count)
            counts += 1 if whole else rows_where(cells, cells.values.is_valid())
        return counts

    def row(self, at: int) -> list[str]:
        places = [at if cells.at is None else cells.at[at].as_py() for cells in self.columns]
        return ["" if n is None else c.values[n].as_py() or "" for c, n in zip(self.columns, places, strict=True)]

    def without(self, rows: Mask) -> Grid:
        if not rows.any():
            return self
        kept = pa.array(~rows)
        columns = [text_cells(cells.spread(cells.values).filter(kept)) for cells in self.columns]
        return replace(self, columns=columns, lines=np.asarray(self.lines)[~rows])

    def fault(self, at: int, cause: str) -> SemparseError:
        return SemparseError(f"{self.path}:{self.lines[at]}: {cause}")


def rows_where(cells: Cells, each: Array) -> Mask:
    """From a test of a column's values, the rows that pass it."""
    return np.asarray(cells.spread(each).fill_null(_FALSE).to_numpy(zero_copy_only=False))
