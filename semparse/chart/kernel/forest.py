"""The forest of the array chart. It holds scores only; each sum is one more pass of the same compiled loop."""

from __future__ import annotations

import math
import weakref
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from semparse.chart.forest import Forest, NodeCounts
from semparse.chart.kernel.arrays import Chart, Floats
from semparse.chart.kernel.inside import MAX_PLUS, SUM_PRODUCT, edges_into, fill, fill_best
from semparse.chart.kernel.lanes import LANES
from semparse.chart.kernel.outside import Expectations
from semparse.chart.kernel.tables import RuleArrays
from semparse.chart.steps import HIDDEN, Seed
from semparse.chart.sums import Edge, Node
from semparse.grammar import Rule, Word
from semparse.grammar.features import Value

_SAMPLE, _LONG = 48, 300  # words


class KernelForest(Forest):
    def __init__(self, tables: RuleArrays, seeds: list[Seed], length: int, root: Value) -> None:
        self.tables, self.combiner, self.length = tables, tables.combiner, length
        self._seeds = np.array(seeds, np.int32).reshape(-1, 3)
        self._goal = self.combiner.symbols.get(root, -1)

    @cached_property
    def root(self) -> Node | None:  # type: ignore[override]
        derived = self.count > 0 if "count" in vars(self) else self._viterbi[1] > -math.inf
        return (self._goal, 0, self.length) if derived else None

    @cached_property
    def _viterbi(self) -> tuple[Chart, float]:
        return self._run(self.tables.scores, MAX_PLUS, 0.0, keep=True)

    def _run(self, weights: Floats, semiring: float, per_word: float, keep: bool = False) -> tuple[Chart, float]:
        """A filled chart and its root's value. Unless it is kept, the next run writes over the chart."""
        memory, loop = self.tables.memory, fill_best if semiring == MAX_PLUS else fill
        is_long = self.length > _LONG
        room = self._foreseen_room if is_long else memory.room
        chart, block = memory.chart(self.length, room)
        while not loop(self.tables.upward, weights, semiring, self._seeds, per_word, chart):
            room += room // 2
            del chart, block
            chart, block = memory.chart(self.length, room)
        if is_long:
            self._foreseen_room = room
        else:
            memory.room = room
        row = int(chart.rows[0, self._goal]) if self._goal >= 0 else 0
        value = float(chart.values[row + self.length - 1]) if row else -math.inf if semiring == MAX_PLUS else 0.0
        if keep:
            weakref.finalize(self, memory.release, block)
        else:
            memory.release(block)
        return chart, value

    @cached_property
    def _foreseen_room(self) -> int:
        """By the sparser of the sentence's two ends, so that one whose chart is too large is refused at once."""

        def used(first: int) -> int:
            seeds = [(symbol, start - first, end - first) for symbol, start, end in self._seeds.tolist()]
            inside = [seed for seed in seeds if seed[1] >= 0 and seed[2] <= _SAMPLE]
            return int(KernelForest(self.tables, inside, _SAMPLE, "")._viterbi[0].used[0])

        return min(used(0), used(self.length - _SAMPLE)) * 5 // 4 // (_SAMPLE + LANES) ** 2 + LANES

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        if type(self.combiner.categories[node[0]]) is Word:
            return [(HIDDEN, ())]
        return [self._edge(node, rule, split) for _, rule, split in self._found(node, most).tolist()]

    def ranked(self, node: Node) -> Iterator[tuple[float, Edge]]:
        if type(self.combiner.categories[node[0]]) is Word:
            yield 0.0, (HIDDEN, ())
            return
        ((score, rule, split),) = self._found(node, 1, only_best=True).tolist()
        yield score, self._edge(node, rule, split)
        found = self._found(node, None)
        for row in found[np.argsort(-found[:, 0], kind="stable")[1:]]:
            score, rule, split = row.tolist()
            yield score, self._edge(node, rule, split)

    def best_edge(self, node: Node) -> Edge:
        if type(self.combiner.categories[node[0]]) is Word:
            return HIDDEN, ()
        return self._edge(node, *self._found(node, 1, only_best=True)[0, 1:].tolist())

    def _found(self, node: Node, most: int | None, only_best: bool = False) -> Floats:
        rules, chart, (symbol, start, end) = self.tables.downward, self._viterbi[0], node
        found = np.empty((most or int(rules.first_rule[symbol + 1] - rules.first_rule[symbol]) * (end - start + 1), 3))
        return found[: edges_into(*rules, chart.values, chart.rows, symbol, start, end, only_best, found)]

    def _edge(self, node: Node, rule: float, split: float) -> Edge:
        _, start, end = node
        step, left, right = self.tables.by_parent[int(rule)]
        if right >= 0:
            return step, ((left, start, int(split)), (right, int(split), end))
        return step, ((left, start, end),) if left >= 0 else ()

    def symbols(self, start: int, end: int) -> list[int]:
        chart = self._viterbi[0]
        symbols = np.flatnonzero(chart.rows[start, : len(self.combiner.categories)])
        return list(symbols[chart.values[chart.rows[start, symbols] + end - 1] > -math.inf].tolist())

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
    def _sums(self) -> Expectations | None:
        """The sum-product chart, unless floats cannot hold it.

        Each word is scaled so that the best derivation weighs 1, which keeps long sentences in range.
        """
        scale = -self._viterbi[1] / self.length
        if scale > 700:
            return None
        chart, total = self._run(self.tables.probabilities, SUM_PRODUCT, math.exp(scale), keep=True)
        return Expectations(self.tables, chart, self._goal, scale) if 0.5 < total < math.inf else None

    def inside(self, node: Node) -> float:
        return self._sums.inside(node) if self._sums else super().inside(node)

    def rule_counts(self) -> dict[Rule, float]:
        return self._sums.rule_counts() if self._sums and not self.combiner.empty else super().rule_counts()

    def node_counts(self) -> NodeCounts:
        return self._sums.node_counts() if self._sums and not self.combiner.empty else super().node_counts()
