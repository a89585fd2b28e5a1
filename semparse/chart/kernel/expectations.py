"""Reads inside scores and expected counts off a sum-product chart. Counts are for grammars with no empty rule."""

from __future__ import annotations

import math
from collections import defaultdict
from functools import cached_property

import numpy as np

from semparse.chart.forest import NodeCounts
from semparse.chart.kernel.arrays import Chart, Floats
from semparse.chart.kernel.outside import propagate
from semparse.chart.kernel.tables import Tables
from semparse.chart.sums import Node
from semparse.grammar import Rule


class Expectations:
    """`scale` is the log of the factor that each word's value carries."""

    def __init__(self, tables: Tables, chart: Chart, goal: int, scale: float) -> None:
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
            found.append(
                (
                    symbols[which],
                    starts,
                    starts + extra + 1,
                    np.log(inside) - self.scale * (extra + 1),
                    inside * outside,
                )
            )
        return NodeCounts(*map(np.concatenate, zip(*found, strict=True)))
