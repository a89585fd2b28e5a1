"""The compiled loop that fills the array chart, in any of three semirings.

Starts are taken from right to left, and a symbol's spans from one start lie side by side in vector lanes.
When a left child first ends at a split, its rules are folded (Eisner and Blatz 2007): for each parent, the
weighted sum of the right children that start there. Each span of that child then costs one pass over the
fold, with no tests in it. Rows and folds exist only where they have a value, so the work follows what the
sentence makes of the grammar. No back-pointers are kept: `edges_into` finds edges from the scores.

Indices in the hot loops are unsigned, which spares numba a test for negative ones.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from semparse.chart.kernel.arrays import Chart, Floats, Ints, Upward, compiled, inlined
from semparse.chart.kernel.lanes import (
    LANES,
    add,
    choose,
    differs,
    first_lane,
    larger,
    load,
    multiply,
    remainder,
    splat,
    store,
)

MAX_PLUS, SUM_PRODUCT = -1.0, 0.0  # a semiring; any greater number is sum-product modulo that number


@inlined
def _zero(semiring: float) -> float:
    return -np.inf if semiring < 0 else 0.0


@inlined
def _plus_times(total: Any, a: Any, b: Any, semiring: float) -> Any:
    if semiring < 0:
        return larger(add(a, b), total)
    if semiring == 0:
        return add(multiply(a, b), total)
    modulus = splat(semiring)
    return remainder(add(multiply(remainder(a, modulus), b), total), modulus)


@inlined
def _open(rules: Upward, chart: Chart, start: int, symbol: int, zero: float) -> int:
    """Give a symbol a row. If there is no room, the chart is marked as full and the row is a spare one."""
    first, top = start // LANES * LANES, chart.used[0]
    size = (len(chart.rows) + LANES - 1) // LANES * LANES - first
    chart.used[0] = min(top + size, len(chart.values))
    if top + size > len(chart.values):
        return 0
    for at in range(top, top + size, LANES):
        store(chart.values, at, splat(zero))
    row = chart.rows[start, symbol] = top - first
    if rules.first_binary[symbol] < rules.first_binary[symbol + 1]:
        chart.lefts[start, 0] += 1
        chart.lefts[start, chart.lefts[start, 0]] = symbol
    if rules.first_unary[symbol] < rules.first_unary[symbol + 1]:
        at = chart.unaries[start, 0] = chart.unaries[start, 0] + 1
        while at > 1 and rules.rank[chart.unaries[start, at - 1]] > rules.rank[symbol]:
            chart.unaries[start, at] = chart.unaries[start, at - 1]
            at -= 1
        chart.unaries[start, at] = symbol
    return row  # type: ignore[no-any-return]


@inlined
def _fold(rules: Upward, weights: Floats, semiring: float, chart: Chart, split: int, left: int) -> bool:
    """Returns whether there was room. Which rules apply cannot be predicted, so no loop here branches on it."""
    values, rows, zero, length = chart.values, chart.rows[split], splat(_zero(semiring)), len(chart.rows)
    top, entry, chosen = chart.used[0], np.uint64(chart.used[1]), np.uint64(0)
    for each in range(np.uint64(rules.first_binary[left]), np.uint64(rules.first_binary[left + 1])):
        chart.chosen[chosen] = each
        chosen += np.uint64(rows[np.uint32(rules.right[each])] != 0)
    most = (np.int64(chosen) + 1) * ((length - split) // LANES + 2)
    if top + most * LANES > len(values) or np.int64(entry) + most >= len(chart.entries):
        return False
    chart.folds[split, rules.column[left]] = entry
    for ends in range(split // LANES * LANES, length if chosen else 0, LANES):
        total, parent = zero, -1
        for each in range(chosen):
            rule = np.uint32(chart.chosen[each])
            is_new, parent = rules.parent[rule] != parent, rules.parent[rule]
            keep = is_new & differs(total, zero)
            top, entry = top + keep * LANES, entry + np.uint64(keep)
            right = load(values, rows[np.uint32(rules.right[rule])] + ends)
            total = _plus_times(choose(is_new, zero, total), right, splat(weights[rule]), semiring)
            store(values, top, total)
            chart.entries[entry, 0], chart.entries[entry, 1], chart.entries[entry, 2] = parent, ends, top
        keep = differs(total, zero)
        top, entry = top + keep * LANES, entry + np.uint64(keep)
    chart.entries[entry, 0] = -1
    chart.used[0], chart.used[1] = top, entry + np.uint64(1)
    return True


@inlined
def _fill(rules: Upward, weights: Floats, semiring: float, seeds: Ints, per_word: float, chart: Chart) -> bool:
    values, entries, length, zero = chart.values, chart.entries, len(chart.rows), _zero(semiring)
    chart.used[0], chart.used[1] = (length // LANES + 2) * LANES, 1  # the spare row comes first
    seed = len(seeds) - 1
    for start in range(length - 1, -1, -1):
        rows = chart.rows[start]
        chart.lefts[start, 0] = chart.unaries[start, 0] = 0
        while seed >= 0 and seeds[seed, 1] == start:
            end = seeds[seed, 2]
            values[_open(rules, chart, start, seeds[seed, 0], zero) + end - 1] = per_word ** (end - start)
            seed -= 1
        for last in range(start, length):
            turn = 0
            while turn < chart.unaries[start, 0]:  # a parent that is opened here ranks later in the list
                turn += 1
                child = chart.unaries[start, turn]
                value = values[rows[child] + last]
                for rule in range(rules.first_unary[child], rules.first_unary[child + 1] if value != zero else 0):
                    at = (rows[rules.parent[rule]] or _open(rules, chart, start, rules.parent[rule], zero)) + last
                    values[at] = first_lane(
                        _plus_times(splat(values[at]), splat(value), splat(weights[rule]), semiring)
                    )
            for turn in range(1, chart.lefts[start, 0] + 1 if last + 1 < length else 0):
                left = chart.lefts[start, turn]
                value = values[rows[left] + last]
                if value == zero:
                    continue
                if not chart.folds[last + 1, rules.column[left]] and not _fold(
                    rules, weights, semiring, chart, last + 1, left
                ):
                    return False
                entry = np.uint64(chart.folds[last + 1, rules.column[left]])
                while entries[entry, 0] >= 0:
                    parent = entries[entry, 0]
                    at = (rows[np.uint32(parent)] or _open(rules, chart, start, parent, zero)) + entries[entry, 1]
                    store(
                        values,
                        at,
                        _plus_times(load(values, at), splat(value), load(values, entries[entry, 2]), semiring),
                    )
                    entry += np.uint64(1)
            if chart.used[0] == len(values):
                return False
    return True


@compiled
def fill_best(rules: Upward, weights: Floats, semiring: float, seeds: Ints, per_word: float, chart: Chart) -> bool:
    """`fill` for MAX_PLUS alone, so that the compiler leaves out the other semirings."""
    return _fill(rules, weights, MAX_PLUS, seeds, per_word, chart)


@compiled
def fill(rules: Upward, weights: Floats, semiring: float, seeds: Ints, per_word: float, chart: Chart) -> bool:
    """Fill a chart from `seeds` [terminal, (symbol, start, end)], in order of start. False if it is too small."""
    return _fill(rules, weights, semiring, seeds, per_word, chart)


@inlined
def _best(values: Floats, rows: Ints, empty: Floats, symbol: int, start: int, end: int) -> Any:
    if start == end:
        return empty[symbol]
    return values[rows[start, symbol] + end - 1] if rows[start, symbol] else -np.inf


@compiled
def edges_into(
    first_rule: Ints,
    lefts: Ints,
    rights: Ints,
    scores: Floats,
    empty: Floats,
    values: Floats,
    rows: Ints,
    symbol: int,
    start: int,
    end: int,
    only_best: bool,
    found: Floats,
) -> int:
    """List a node's edges in `found` [edge, (score, rule, split)] by rule and split, as many as there is room for.

    The first five arrays are a `Downward`, unpacked because numba is slow to check the type of a tuple.
    """
    wanted, count = _best(values, rows, empty, symbol, start, end), 0
    for rule in range(first_rule[symbol], first_rule[symbol + 1]):
        left, right = lefts[rule], rights[rule]
        if start < end and (left < 0 or (not rows[start, left] and empty[left] == -np.inf)):
            continue
        for split in range(start if right >= 0 else end, end + 1):
            score = scores[rule] + _best(values, rows, empty, left, start, split)
            if right >= 0 and score > -np.inf:
                score += _best(values, rows, empty, right, split, end)
            if score == wanted or (score > -np.inf and not only_best):
                found[count, 0], found[count, 1], found[count, 2] = score, rule, split
                count += 1
                if count == len(found):
                    return count
    return count
