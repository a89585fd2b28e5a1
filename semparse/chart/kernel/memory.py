"""Memory for charts. Blocks are used again, since fresh pages cost a good part of what filling them does."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semparse.chart.kernel.arrays import Chart, Upward
from semparse.chart.kernel.lanes import LANES
from semparse.limits import CHART

_LINE = 8 * LANES  # each vector is one cache line

Block = NDArray[np.uint8]


class Memory:
    def __init__(self, rules: Upward) -> None:
        self._symbols = len(rules.rank)
        self._most_lefts = len(rules.lefts)
        self._most_unaries = int(np.count_nonzero(np.diff(rules.first_unary)))
        self._most_rules = int(np.diff(rules.first_binary).max())
        self._room = min(512, self._symbols + LANES)  # values for each span; it grows with what sentences need
        self._spare: list[Block] = []

    def chart(self, length: int) -> tuple[Chart, Block]:
        """An empty chart, and the block that it lies in."""
        size = self._room * (length + LANES) ** 2
        shapes: list[tuple[int, ...]] = [(length, self._symbols), (length, self._most_lefts), (size // LANES, 3)]
        shapes += [(length, self._most_lefts + 1), (length, self._most_unaries + 1), (self._most_rules + 1,), (2,)]
        needed = 8 * size + 4 * sum(map(math.prod, shapes)) + _LINE
        CHART.check(needed >> 20, "the sentence needs a chart of {:,} megabytes")
        block = self._spare.pop() if self._spare else None
        if block is None or len(block) < needed:
            block = np.empty(needed, np.uint8)
        at = -block.ctypes.data % _LINE
        arrays: list[Any] = [np.ndarray(size, float, block, at)]
        for shape in shapes:
            at += arrays[-1].nbytes
            arrays.append(np.ndarray(shape, np.int32, block, at))
        chart = Chart._make(arrays)
        chart.rows.fill(0)
        chart.folds.fill(0)
        return chart, block

    def release(self, block: Block) -> None:
        if len(self._spare) < 2:
            self._spare.append(block)

    def grow(self) -> None:
        self._room += self._room // 2
