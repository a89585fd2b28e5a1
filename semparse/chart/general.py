"""The general chart: CKY (Younger 1967) over any combiner, with unary and empty steps closed in each cell.

It keeps every edge and needs no compiler, so it starts at once. Time is cubic in the sentence at worst, but only splits
next to a cell with something in it are tried, so a long sentence of few constituents is quadratic.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from semparse.chart.forest import Forest
from semparse.chart.steps import HIDDEN, Combiner, Results, Seed, Step
from semparse.chart.sums import Edge, Node
from semparse.grammar.features import Value
from semparse.limits import CATEGORIES, EDGES

_TOP = -1  # the symbol of the node above all the categories that count as a sentence

_Packed = tuple[Step, int, int, int]  # step, left symbol, split, right symbol; -1 where there is none
_Cell = dict[int, list[_Packed]]

_NOTHING: _Cell = {}  # the empty cells share these, and nothing writes to them
_NO_RIGHTS: dict[int, None] = {}

_FORESIGHT = 3  # with a ninth of the edges spent, a chart that heads for three times too many is given up


class OverBudget(Exception):
    """Another chart would be quicker."""


class GeneralForest(Forest):
    def __init__(
        self, combiner: Combiner, seeds: list[Seed], length: int, root: Value, budget: float = math.inf
    ) -> None:
        """`work` counts edges and splits. As soon as it looks set to pass `budget`, this raises OverBudget."""
        self.combiner, self._unary = combiner, combiner.unary(seeds)
        self.cells = [[_NOTHING] * (length + 1) for _ in range(length + 1)]
        # Of each cell, the symbols that can be a right child: the chart's own never are.
        self._rights = [[_NO_RIGHTS] * (length + 1) for _ in range(length + 1)]
        # Where the cells that have words and symbols end, for each start, and start, for each end. Narrowest first.
        self._ends: list[list[int]] = [[] for _ in range(length + 1)]
        self._starts: list[list[int]] = [[] for _ in range(length + 1)]
        for symbol, start, end in seeds:
            self.cells[start][end] = cell = self.cells[start][end] or defaultdict(list)
            cell[symbol].append((HIDDEN, -1, -1, -1))
        self.work = splits = 0
        self._tried = 0  # splits with something on one side, which take time even where they give no edge
        self._most_in_cell, most_edges = CATEGORIES.most, EDGES.most
        all_splits, size = (length**3 - length) / 6, 0
        for width in range(length + 1):
            size_before, splits_before = size, splits
            for start in range(length - width + 1):
                self.work += self._fill(start, start + width) + width
                splits += max(width - 1, 0)
                if self.work > budget or (width == 1 and self.work * length > budget * (start + 1)):
                    raise OverBudget
                if width > 2 and self.work * all_splits > budget * splits:
                    raise OverBudget
                if (size := max(self.work - splits, self._tried)) > most_edges:
                    raise EDGES.error("the chart has grown too large")
            if width > 2 and size > most_edges / _FORESIGHT**2:
                rate = (size - size_before) / (splits - splits_before)
                if rate * (all_splits - splits) > most_edges * _FORESIGHT:
                    raise EDGES.error("the chart is set to grow too large")
        whole = self.cells[0][length]
        tops = [(HIDDEN, symbol, length, -1) for symbol in whole if combiner.is_root(symbol, root)]
        self.cells[0][length] = whole | {_TOP: tops}
        self.root = (_TOP, 0, length) if tops else None

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        symbol, start, end = node
        return [
            (
                step,
                () if left < 0 else ((left, start, end),) if right < 0 else ((left, start, split), (right, split, end)),
            )
            for step, left, split, right in self.cells[start][end].get(symbol, [])[:most]
        ]

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return [symbol for symbol in self.cells[start][end] if symbol != _TOP]

    def _fill(self, start: int, end: int) -> int:
        cell, pairs = self.cells[start][end] or defaultdict(list), self.combiner.pairs
        if start == end:
            for symbol, step in self.combiner.empty:
                cell[symbol].append((step, -1, -1, -1))
        ends, starts = self._ends[start], self._starts[end]
        self._tried += min(len(ends), len(starts))
        for split in ends if len(ends) <= len(starts) else reversed(starts):
            lefts, rights = self.cells[start][split], self._rights[split][end]
            if lefts and rights:
                _add(cell, split, pairs(lefts, rights))
        if not cell:
            return 0
        self.cells[start][end], self._rights[start][end] = cell, {}
        self._close(start, end)
        if start < end:
            ends.append(end)
            starts.append(start)
        return sum(map(len, cell.values()))

    def _close(self, start: int, end: int) -> None:
        """Add what unary steps and empty neighbours make of a cell's symbols, until nothing is new."""
        cell, pairs, categories = self.cells[start][end], self.combiner.pairs, self.combiner.categories
        done = 0
        while done < len(cell):
            if len(cell) > self._most_in_cell:
                raise CATEGORIES.error("one stretch of the sentence has too many categories")
            new = list(islice(reversed(cell), len(cell) - done))[::-1]
            rights = {symbol: None for symbol in new if categories[symbol] is not None}
            self._rights[start][end] |= rights
            for symbol in rights:
                for parent, step in self._unary(symbol):
                    cell[parent].append((step, symbol, end, -1))
            if self.combiner.empty:
                _add(cell, end, pairs(new, self._rights[end][end]))
                _add(cell, start, pairs(list(cell)[:done] if start == end else self.cells[start][start], rights))
            done += len(new)


def _add(cell: _Cell, split: int, found: Iterable[tuple[int, int, Results]]) -> None:
    for left, right, results in found:
        for parent, step in results:
            cell[parent].append((step, left, split, right))
