"""The compiled loops of the array chart.

The chart is filled one width at a time, with all start positions side by side in vector lanes. A symbol
gets its block of the chart when it is first derived, and a row is used only if something in it is, so the
work follows what the sentence makes of the grammar. Splits are summed once for each pair of children, and
the pair's rules are applied to that sum. No back-pointers are kept: `edges_into` finds edges from the scores.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from semparse.chart.kernel.lanes import LANES, add, differs, larger, load, multiply, remainder, splat, store

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
MAX_PLUS, SUM_PRODUCT = -1.0, 0.0  # a semiring; any greater number is sum-product modulo that number

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _compiled(function: _Function) -> _Function:
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # there is no folder that numba can write to
        return cast(_Function, numba.njit(nogil=True)(function))


def _inlined(function: _Function) -> _Function:
    return cast(_Function, numba.njit(inline="always")(function))


class Upward(NamedTuple):
    """Rules by their children. Each `first_` array gives the range of the next level that a key owns."""

    first_pair: Ints  # [symbol + 1], by left child
    right: Ints  # [pair]
    first_binary: Ints  # [pair + 1]
    first_unary: Ints  # [symbol + 1], by child
    parent: Ints  # [rule]
    unary_order: Ints  # the children of unary rules, each before its parents


class Downward(NamedTuple):
    """Rules by their parent."""

    first_rule: Ints  # [symbol + 1]
    left: Ints  # [rule]; -1 in an empty rule
    right: Ints  # [rule]; -1 in a unary or empty rule
    score: Floats  # [rule]
    empty: Floats  # [symbol]: its best score over no words


class Chart(NamedTuple):
    """A symbol's value over a span is `values[slots[symbol] * rows[-1] + rows[width] + start]`."""

    values: Floats
    rows: Ints  # [length + 2]; a row is padded, so that a vector may run past its end
    slots: Ints  # [symbol]; -1 until it is derived
    live: Ints  # [slot, length + 1]: whether each row is in use; column 0 counts them
    widths: Ints  # [slot, length + 1]: the rows in use, ascending; column 0 is the symbol


@_inlined
def _plus(a: Any, b: Any, semiring: float) -> Any:
    return larger(b, a) if semiring < 0 else add(a, b)


@_inlined
def _times(a: Any, b: Any, semiring: float) -> Any:
    if semiring < 0:
        return add(a, b)
    if semiring == 0:
        return multiply(a, b)
    modulus = splat(semiring)
    return remainder(multiply(remainder(a, modulus), remainder(b, modulus)), modulus)


@_compiled
def _open_row(chart: Chart, used: int, symbol: int, width: int, zero: float) -> int:
    """Clear a symbol's row. Returns how many slots are now in use, or -1 if there is no room."""
    slot = chart.slots[symbol]
    if slot < 0:
        if used == len(chart.live):
            return -1
        slot = chart.slots[symbol] = used
        for each in range(chart.live.shape[1]):
            chart.live[slot, each] = 0
        chart.widths[slot, 0] = symbol
        used += 1
    chart.live[slot, width] = 1
    chart.live[slot, 0] += 1
    chart.widths[slot, chart.live[slot, 0]] = width
    base = slot * np.int64(chart.rows[-1])
    for at in range(base + chart.rows[width], base + chart.rows[width + 1], LANES):
        store(chart.values, at, splat(zero))
    return used


@_compiled
def fill(rules: Upward, weights: Floats, semiring: float, seeds: Ints, per_word: float, chart: Chart) -> int:
    """Fill a chart from `seeds` [terminal, (symbol, start, end)]. Returns the slots used, or -1 for too few."""
    values, rows, slots, live, widths = chart
    first_pair, pair_right, first_binary, first_unary, parents, unary_order = rules
    length, block = len(rows) - 2, np.int64(rows[-1])
    zero = -np.inf if semiring < 0 else 0.0
    lefts, rights = np.empty(length, np.int64), np.empty(length, np.int64)
    sums = np.empty(length + LANES)
    used = 0
    for symbol, start, end in seeds:
        if slots[symbol] < 0:
            used = _open_row(chart, used, symbol, end - start, zero)
        if used < 0:
            return -1
        values[slots[symbol] * block + rows[end - start] + start] = per_word ** (end - start)
    terminals = used

    for width in range(1, length + 1):
        starts, row = length - width + 1, rows[width]
        binary = used if width > 1 else 0
        # Each turn takes a left child through its pairs, or, after those, a child through its unary rules.
        for turn in range(binary + terminals + len(unary_order)):
            if turn < binary + terminals:
                left = turn if turn < binary else turn - binary
            else:
                left = slots[unary_order[turn - binary - terminals]]
            if left < 0 or (turn >= binary and not live[left, width]):
                continue
            symbol = widths[left, 0]
            for pair in range(first_pair[symbol], first_pair[symbol + 1] if turn < binary else first_pair[symbol] + 1):
                if turn < binary:
                    right = slots[pair_right[pair]]
                    if right < 0:
                        continue
                    splits = 0
                    from_left = live[left, 0] <= live[right, 0]
                    sparse, other = (left, right) if from_left else (right, left)
                    for each in range(1, live[sparse, 0] + 1):
                        part = widths[sparse, each]
                        if part < width and live[other, width - part]:
                            split = part if from_left else width - part
                            lefts[splits] = left * block + rows[split]
                            rights[splits] = right * block + rows[width - split] + split
                            splits += 1
                    found = False
                    for start in range(0, starts if splits else 0, LANES):
                        total = splat(zero)
                        for each in range(splits):
                            both = _times(
                                load(values, lefts[each] + start), load(values, rights[each] + start), semiring
                            )
                            total = _plus(total, both, semiring)
                        store(sums, start, total)
                        found |= differs(total, splat(zero))
                    if not found:
                        continue
                    first, last = first_binary[pair], first_binary[pair + 1]
                else:
                    for start in range(0, starts, LANES):
                        store(sums, start, load(values, left * block + row + start))
                    first, last = first_unary[symbol], first_unary[symbol + 1]
                for rule in range(first, last):
                    parent = parents[rule]
                    if slots[parent] < 0 or not live[slots[parent], width]:
                        used = _open_row(chart, used, parent, width, zero)
                        if used < 0:
                            return -1
                    base, weight = slots[parent] * block + row, splat(weights[rule])
                    for start in range(0, starts, LANES):
                        total = _plus(load(values, base + start), _times(load(sums, start), weight, semiring), semiring)
                        store(values, base + start, total)
    return used


@_inlined
def _best(chart: Chart, empty: Floats, symbol: int, start: int, end: int) -> float:
    if start == end:
        return empty[symbol]  # type: ignore[no-any-return]
    slot = chart.slots[symbol]
    if slot < 0 or not chart.live[slot, end - start]:
        return -np.inf
    return chart.values[slot * np.int64(chart.rows[-1]) + chart.rows[end - start] + start]  # type: ignore[no-any-return]


@_compiled
def edges_into(rules: Downward, chart: Chart, symbol: int, start: int, end: int, only_best: bool) -> Floats:
    """The edges into a node of a max-plus chart, as [edge, (score, rule, split)], in order of rule and split."""
    first, last = rules.first_rule[symbol], rules.first_rule[symbol + 1]
    found, count = np.empty((1 if only_best else (last - first) * (end - start + 1), 3)), 0
    wanted = _best(chart, rules.empty, symbol, start, end)
    for rule in range(first, last):
        left, right = rules.left[rule], rules.right[rule]
        for split in range(start if right >= 0 else end, end + 1):
            score = rules.score[rule]
            if left >= 0:
                score += _best(chart, rules.empty, left, start, split)
            elif start < end:
                continue
            if right >= 0 and score > -np.inf:
                score += _best(chart, rules.empty, right, split, end)
            if score == wanted or (score > -np.inf and not only_best):
                found[count, 0], found[count, 1], found[count, 2] = score, rule, split
                count += 1
                if only_best:
                    return found
    return found[:count]
