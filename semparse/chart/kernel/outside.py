"""Outside scores and expected counts: the inside loop run backwards, as its gradient (Eisner 2016).

Expected counts are for grammars with no empty rule.
"""

from __future__ import annotations

import math
from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from semparse.chart.forest import NodeCounts
from semparse.chart.kernel.arrays import Chart, Floats, Upward, compiled, inlined
from semparse.chart.kernel.lanes import add, load, multiply, splat, store, sum_of_lanes
from semparse.chart.kernel.tables import RuleArrays
from semparse.chart.sums import Node
from semparse.grammar import Rule


@inlined
def _accumulate(values: Floats, at: int, a: Any, b: Any) -> None:
    store(values, at, add(load(values, at), multiply(a, b)))


@inlined
def _unfold(
    rules: Upward, weights: Floats, chart: Chart, outside: Floats, slopes: Floats, split: int, left: int
) -> None:
    entries, entry, rule = chart.entries, chart.folds[split, rules.column[left]], 0
    while entries[entry, 0] >= 0:
        parent, ends, above = entries[entry, 0], entries[entry, 1], load(outside, entries[entry, 2])
        if entry == chart.folds[split, rules.column[left]] or ends != entries[entry - 1, 1]:
            rule = rules.first_binary[left]
        while rule < rules.first_binary[left + 1] and rules.parent[rule] <= parent:
            row = chart.rows[split, rules.right[rule]]
            if row and rules.parent[rule] == parent:
                slopes[rule] += sum_of_lanes(multiply(above, load(chart.values, row + ends)))
                _accumulate(outside, row + ends, above, splat(weights[rule]))
            rule += 1
        entry += 1


@compiled
def propagate(rules: Upward, weights: Floats, chart: Chart, outside: Floats, slopes: Floats) -> None:
    """Given a sum-product chart, and `outside` laid out like its values with only the root's set, fill in the rest.

    `slopes` [rule] receives the derivative of the root's value by each weight.
    """
    values, entries, length = chart.values, chart.entries, len(chart.rows)
    for start in range(length):
        rows = chart.rows[start]
        for column in range(len(rules.lefts)):
            if chart.folds[start, column]:
                _unfold(rules, weights, chart, outside, slopes, start, rules.lefts[column])
        for last in range(length - 1, start - 1, -1):
            for turn in range(1, chart.lefts[start, 0] + 1 if last + 1 < length else 0):
                left = chart.lefts[start, turn]
                value, entry, total = values[rows[left] + last], chart.folds[last + 1, rules.column[left]], splat(0.0)
                while value and entries[entry, 0] >= 0:
                    above = load(outside, rows[entries[entry, 0]] + entries[entry, 1])
                    total = add(total, multiply(above, load(values, entries[entry, 2])))
                    _accumulate(outside, entries[entry, 2], above, splat(value))
                    entry += 1
                outside[rows[left] + last] += sum_of_lanes(total)
            for turn in range(chart.unaries[start, 0], 0, -1):
                child = chart.unaries[start, turn]
                at = rows[child] + last
                for rule in range(rules.first_unary[child], rules.first_unary[child + 1] if values[at] else 0):
                    outer = outside[rows[rules.parent[rule]] + last]
                    outside[at] += outer * weights[rule]
                    slopes[rule] += outer * values[at]


class Expectations:
    """`scale` is the log of the factor that each word's value carries."""

    def __init__(self, tables: RuleArrays, chart: Chart, goal: int, scale: float) -> None:
        self.tables, self.chart, self.goal, self.scale = tables, chart, goal, scale

    def inside(self, node: Node) -> float:
        symbol, start, end = node
        if start == end:
            return self.tables.empty_totals[symbol, 0, 0]
        value = self.chart.values[self.chart.rows[start, symbol] + end - 1]
        return math.log(value) - self.scale * (end - start) if value > 0 else -math.inf

    @cached_property
    def _gradient(self) -> tuple[Floats, Floats]:
        """Of the log total: by each value in the chart, and by each rule's weight."""
        chart, weights = self.chart, self.tables.probabilities
        outside, slopes = np.zeros(chart.used[0]), np.zeros(len(weights))
        root = chart.rows[0, self.goal] + len(chart.rows) - 1
        outside[root] = 1 / chart.values[root]
        propagate(self.tables.upward, weights, chart, outside, slopes)
        return outside, slopes

    def _spans(self, values: Floats, symbols: list[int]) -> Floats:
        """[symbol, start, end - 1]"""
        rows, lasts = self.chart.rows[:, symbols].T[..., None], np.arange(len(self.chart.rows))
        return np.where((rows > 0) & (lasts >= lasts[:, None]), values[rows + lasts], 0.0)

    @cached_property
    def _in_cycles(self) -> dict[int, tuple[Floats, Floats]]:
        """The inside and outside of each symbol in a cycle. Its outside includes the ways round the cycle."""
        found: dict[int, tuple[Floats, Floats]] = {}
        for cycle, closure in self.tables.closures():
            outside = np.tensordot(closure.T, self._spans(self._gradient[0], cycle), 1)
            found |= dict(zip(cycle, zip(self._spans(self.chart.values, cycle), outside, strict=True), strict=True))
        return found

    def rule_counts(self) -> dict[Rule, float]:
        tables, counts = self.tables, defaultdict[Rule | None, float](float)
        uses = self._gradient[1] * tables.probabilities
        used = np.flatnonzero((uses > 0) & (tables.rule_order < len(tables.steps)))
        for place, count in zip(tables.rule_order[used].tolist(), uses[used].tolist(), strict=True):
            counts[tables.steps[place].rule] += count
        for parent, child, _, step in tables.in_cycles:
            counts[step.rule] += math.exp(step.logweight) * float(
                np.vdot(self._in_cycles[parent][1], self._in_cycles[child][0])
            )
        return {rule: count for rule, count in counts.items() if rule and count}

    def node_counts(self) -> NodeCounts:
        chart, found = self.chart, []
        for start, rows in enumerate(chart.rows):
            symbols = np.flatnonzero(rows[: len(self.tables.combiner.categories)])
            places = rows[symbols, None] + np.arange(start, len(chart.rows))
            inside, outside = chart.values[places], self._gradient[0][places]
            for symbol, (_, around) in self._in_cycles.items():
                outside[symbols == symbol] = around[start, start:]
            which, extra = np.nonzero(inside * outside)
            inside, outside = inside[which, extra], outside[which, extra]
            starts = np.full(len(which), start)
            unscaled = np.log(inside) - self.scale * (extra + 1)
            found.append((symbols[which], starts, starts + extra + 1, unscaled, inside * outside))
        return NodeCounts(*map(np.concatenate, zip(*found, strict=True)))
