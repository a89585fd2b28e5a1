"""The forest of the array chart. It holds scores only; each sum is one more pass of the same compiled loop."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from numba.core import event

from semparse.chart.forest import Edge, Forest, Node
from semparse.chart.kernel.lanes import LANES
from semparse.chart.kernel.loops import MAX_PLUS, SUM_PRODUCT, Chart, Floats, edges_into, fill
from semparse.chart.kernel.tables import Tables
from semparse.chart.steps import HIDDEN, Seed
from semparse.errors import LimitError
from semparse.grammar import Word
from semparse.grammar.features import Value

MAX_CHART_BYTES = 4 << 30


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"] is fill:
            print("semparse: compiling the parser for large grammars; this happens once", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        """Nothing to add."""


event.register("numba:compile", _Announcer())


@cache
def _rows(length: int) -> Any:
    """Where each width's row begins: whole vectors, with at least LANES - 1 spare places."""
    sizes = [0] + [(length - width + 2 * LANES - 1) // LANES * LANES for width in range(1, length + 1)]
    return np.cumsum([0, *sizes]).astype(np.int32)


class KernelForest(Forest):
    def __init__(self, tables: Tables, seeds: list[Seed], length: int, root: Value) -> None:
        self.tables, self.combiner, self.length = tables, tables.combiner, length
        self._seeds = np.array(seeds, np.int32).reshape(-1, 3)
        self._goal = self.combiner.symbols.get(root, -1)

    @cached_property
    def root(self) -> Node | None:  # type: ignore[override]
        derived = self.count > 0 if "count" in vars(self) else self._viterbi[1] > -math.inf
        return (self._goal, 0, self.length) if derived else None

    @cached_property
    def _viterbi(self) -> tuple[Chart, float]:
        return self._run(self.tables.scores, MAX_PLUS, 0.0)

    def _run(self, weights: Floats, semiring: float, per_word: float) -> tuple[Chart, float]:
        """A filled chart, and the value of its root."""
        tables, rows = self.tables, _rows(self.length)
        while True:
            room = min(tables.room, tables.size, MAX_CHART_BYTES // (8 * int(rows[-1])))
            live, widths = np.empty((2, room, self.length + 1), np.int32)
            chart = Chart(np.empty(room * int(rows[-1])), rows, np.full(tables.size, -1, np.int32), live, widths)
            if fill(tables.upward, weights, semiring, self._seeds, per_word, chart) >= 0:
                break
            if room < tables.room:
                raise LimitError(f"the chart for {self.length} words needs more than {MAX_CHART_BYTES >> 30} GB")
            tables.room *= 2
        slot = int(chart.slots[self._goal]) if self._goal >= 0 else -1
        if slot < 0 or not chart.live[slot, self.length]:
            return chart, -math.inf if semiring == MAX_PLUS else 0.0
        return chart, float(chart.values[slot * int(rows[-1]) + int(rows[self.length])])

    def _edge(self, node: Node, rule: float, split: float) -> Edge:
        _, start, end = node
        step, left, right = self.tables.by_parent[int(rule)]
        if right >= 0:
            return step, ((left, start, int(split)), (right, int(split), end))
        return step, ((left, start, end),) if left >= 0 else ()

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        if type(self.combiner.categories[node[0]]) is Word:
            return [(HIDDEN, ())]
        found = edges_into(self.tables.downward, self._viterbi[0], *node, False)
        return [self._edge(node, rule, split) for _, rule, split in found[:most].tolist()]

    def symbols(self, start: int, end: int) -> list[int]:
        chart = self._viterbi[0]
        symbols = np.flatnonzero(chart.slots[: len(self.combiner.categories)] >= 0)
        symbols = symbols[chart.live[chart.slots[symbols], end - start] > 0]
        places = chart.slots[symbols].astype(int) * int(chart.rows[-1]) + int(chart.rows[end - start]) + start
        return list(symbols[chart.values[places] > -math.inf].tolist())

    def ranked(self, node: Node) -> Iterator[tuple[float, Edge]]:
        if type(self.combiner.categories[node[0]]) is Word:
            yield 0.0, (HIDDEN, ())
            return
        rules, chart = self.tables.downward, self._viterbi[0]
        ((score, rule, split),) = edges_into(rules, chart, *node, True).tolist()
        yield score, self._edge(node, rule, split)
        found = edges_into(rules, chart, *node, False)
        for row in found[np.argsort(-found[:, 0], kind="stable")[1:]]:
            score, rule, split = row.tolist()
            yield score, self._edge(node, rule, split)

    @cached_property
    def count(self) -> int | float:
        marks = self.tables.cycle_marks
        if marks is not None and self._run(marks, MAX_PLUS, 0.0)[1] > 0:
            return math.inf
        estimate = self._run(self.tables.ones[0], SUM_PRODUCT, 1.0)[1]
        if estimate < 2**53:
            return int(estimate)
        if not estimate < 1e307:
            return super().count if self._viterbi[1] > -math.inf else 0
        # Too large for a float to hold exactly, so build it from its remainders (the Chinese remainder theorem).
        count, known, modulus = 0, 1, 2**25
        while known < 2 * estimate:
            modulus -= 1
            if math.gcd(known, modulus) == 1:
                rest = int(self._run(self.tables.ones[modulus], float(modulus), 1.0)[1])
                count += known * ((rest - count) * pow(known, -1, modulus) % modulus)
                known *= modulus
        return count

    @cached_property
    def total(self) -> float:
        best = self._viterbi[1]
        if best == -math.inf:
            return best
        # Scaling each word so that the best derivation weighs 1 keeps long sentences within a float's range.
        scaled = self._run(self.tables.probabilities, SUM_PRODUCT, math.exp(min(-best / self.length, 700)))[1]
        return math.log(scaled) + best if 0.5 < scaled < math.inf and -best < 700 * self.length else super().total
