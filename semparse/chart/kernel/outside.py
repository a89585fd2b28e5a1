"""The compiled loop for outside scores: the inside loop run backwards, as its gradient (Eisner 2016)."""

from __future__ import annotations

from typing import Any

from semparse.chart.kernel.arrays import Chart, Floats, Upward, compiled, inlined
from semparse.chart.kernel.lanes import add, load, multiply, splat, store, sum_of_lanes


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
