"""A ground grammar as arrays, with its empty rules and unary cycles summed out in advance.

A binary rule with a child that can be empty also acts as a unary rule. Each cycle of unary rules is then
opened: its symbols get a twin that collects what comes from outside the cycle, and closure rules lead from
the twins to the symbols. What is left has no cycle, so one pass in order applies it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from semparse.chart.general import GeneralForest
from semparse.chart.graph import strong_components
from semparse.chart.ground import GroundCombiner
from semparse.chart.kernel.arrays import ChartPool, Downward, Floats, Ints, Upward
from semparse.chart.steps import Memo, Step
from semparse.chart.sums import Node, best_scores, components, counts, totals
from semparse.grammar import Word

_MAX_CYCLE = 400  # a cycle's closure has a rule for each pair of its symbols


def _ints(values: ArrayLike) -> Ints:
    return np.asarray(values, np.int32)


def _firsts(keys: ArrayLike, size: int) -> Ints:
    """Where each key begins in a sorted array of them."""
    return _ints(np.searchsorted(_ints(keys), np.arange(size + 1)))


class RuleArrays:
    def __init__(self, combiner: GroundCombiner) -> None:
        self.combiner = combiner
        self.ones = Memo(self._ones)
        size = len(combiner.categories)
        binary = [
            (parent, left, right, step)
            for left, row in combiner.binaries.items()
            for right, results in row.items()
            for parent, step in results
        ]
        unary = [(parent, child, -1, step) for child, results in combiner.unaries.items() for parent, step in results]

        nothing = GeneralForest(combiner, [], 0, "")
        nullable = {symbol for symbol in nothing.cells[0][0] if symbol >= 0}
        self._empties = components(nothing.edges, [(symbol, 0, 0) for symbol in nullable])
        self._set_downward(binary + unary + [(parent, -1, -1, step) for parent, step in combiner.empty], size)

        # From here on a unary rule is a parent, a child, the empty sibling or -1, and a step.
        for parent, left, right, step in binary if nullable else ():
            unary += [(parent, one, other, step) for one, other in ((left, right), (right, left)) if other in nullable]
        order, twin = self._open_cycles(unary, size)
        cycle_of = {symbol: cycle for cycle in self._cycles for symbol in cycle}
        self.in_cycles = [rule for rule in unary if rule[0] in twin and cycle_of[rule[0]] is cycle_of.get(rule[1])]
        outer = [rule for rule in unary if rule[0] not in twin or cycle_of[rule[0]] is not cycle_of.get(rule[1])]
        self.suitable = all(len(cycle) <= _MAX_CYCLE for cycle in self._cycles)
        closure = [(twin[b], a) for cycle in self._cycles if self.suitable for a, b in product(cycle, cycle)]

        self.size = size + len(twin)
        self.steps = [rule[3] for rule in binary + outer]
        self._siblings = _ints([-1] * len(binary) + [rule[2] for rule in outer])
        rank = np.full(self.size, -1, np.int32)
        rank[order] = np.arange(len(order))
        self._set_upward(
            [(left, twin.get(parent, parent), right) for parent, left, right, _ in binary],
            [(child, twin.get(parent, parent)) for parent, child, _, _ in outer] + closure,
            rank,
        )
        self.memory = ChartPool(self.upward)

    def _set_upward(self, binary: list[tuple[int, int, int]], unary: list[tuple[int, int]], rank: Ints) -> None:
        (lefts, parents, rights), (children, above) = _ints(binary).reshape(-1, 3).T, _ints(unary).reshape(-1, 2).T
        by_left, by_child = np.lexsort((parents, lefts)), np.argsort(children, kind="stable")
        self.rule_order = np.concatenate([by_left, by_child + len(binary)])  # each array rule's place in `steps`
        self.upward = Upward(
            _firsts(lefts[by_left], self.size),
            _firsts(children[by_child], self.size) + len(binary),
            np.concatenate([parents, above])[self.rule_order],
            rights[by_left],
            rank,
            np.unique(lefts),
            _firsts(np.unique(lefts), self.size),
        )

    def _set_downward(self, rules: list[tuple[int, int, int, Step]], size: int) -> None:
        rules.sort(key=lambda rule: (rule[0], rule[3].order))
        self.by_parent = [(step, left, right) for _, left, right, step in rules]
        parents, lefts, rights, steps = zip(*rules, strict=True) if rules else ((), (), (), ())
        self._best_empty = best_scores(self._empties)
        self.downward = Downward(
            _firsts(parents, size),
            _ints(lefts),
            _ints(rights),
            np.array([step.score for step in steps], float),
            self._by_symbol(self._best_empty, -np.inf, 0.0),
        )

    def _open_cycles(self, unary: list[tuple[int, int, int, Step]], size: int) -> tuple[list[int], dict[int, int]]:
        """The order in which to apply unary rules, and the twin of each symbol in a cycle."""
        above = defaultdict(list)
        for parent, child, _, _ in unary:
            if type(self.combiner.categories[child]) is not Word:
                above[child].append(parent)
        order: list[int] = []
        twin: dict[int, int] = {}
        self._cycles = []
        for component in reversed(list(strong_components(above, lambda symbol: above.get(symbol, ())))):
            if len(component) > 1 or component[0] in above.get(component[0], ()):
                self._cycles.append(component)
                order += [twin.setdefault(symbol, size + len(twin)) for symbol in component]
            order += [symbol for symbol in component if symbol in above]
        return order, twin

    def _by_symbol(self, empties: Mapping[Node, float], zero: float, one: float) -> Floats:
        """Each symbol's value over no words. The last place, which -1 finds, is for no symbol at all."""
        values = np.full(len(self.combiner.categories) + 1, zero)
        values[[node[0] for node in empties]] = list(empties.values())
        values[-1] = one
        return values

    def _weights(
        self, of_step: Callable[[Step], float], empty: Floats, times: np.ufunc, close: Callable[[list[int]], Floats]
    ) -> Floats:
        own = times(np.array([of_step(step) for step in self.steps], float), empty[self._siblings])
        return np.concatenate([own, *[close(cycle).ravel() for cycle in self._cycles]]).take(self.rule_order)

    def _closed(self, of_step: Callable[[Step], float], empty: Floats, maximum: bool) -> Floats:
        """Weights, with each cycle closed by Kleene's algorithm."""
        plus, times, zero, one = (np.maximum, np.add, -np.inf, 0.0) if maximum else (np.add, np.multiply, 0.0, 1.0)
        inner = defaultdict(list)
        for rule in self.in_cycles:
            inner[rule[0]].append(rule)

        def close(cycle: list[int]) -> Floats:
            paths = np.full((len(cycle), len(cycle)), zero)
            for a, symbol in enumerate(cycle):
                for _, child, sibling, step in inner[symbol]:
                    b = cycle.index(child)
                    paths[a, b] = plus(paths[a, b], times(of_step(step), empty[sibling]))
            with np.errstate(all="ignore"):  # a sum that diverges shows in the result
                for k in range(len(cycle)):
                    loops = one if maximum else 1 / np.maximum(1 - paths[k, k], 0)
                    paths = plus(paths, times.outer(times(paths[:, k], loops), paths[k]))
            np.fill_diagonal(paths, plus(paths.diagonal(), one))
            return paths

        return self._weights(of_step, empty, times, close)

    @cached_property
    def scores(self) -> Floats:
        """Max-plus weights that give the best score."""
        return self._closed(lambda step: step.score, self.downward.empty, maximum=True)

    @cached_property
    def empty_totals(self) -> dict[Node, float]:
        return totals(self._empties, self._best_empty)

    def closures(self) -> Iterator[tuple[list[int], Floats]]:
        """Each cycle, with the summed probability of the unary chains from each of its symbols down to each."""
        weights = self.probabilities[np.argsort(self.rule_order)][len(self.steps) :] if self._cycles else np.empty(0)
        for cycle in self._cycles:
            yield cycle, weights[: len(cycle) ** 2].reshape(len(cycle), -1)
            weights = weights[len(cycle) ** 2 :]

    @cached_property
    def probabilities(self) -> Floats:
        empty = np.exp(self._by_symbol(self.empty_totals, -np.inf, 0.0))
        return self._closed(lambda step: math.exp(step.logweight), empty, maximum=False)

    @cached_property
    def cycle_marks(self) -> Floats | None:
        """Max-plus weights whose sum is positive if a derivation meets a cycle; None if there is no cycle."""
        endless = {node: float(count == math.inf) for node, count in counts(self._empties).items()}
        empty = self._by_symbol(endless, 0.0, 0.0)
        marks = self._weights(lambda _: 0.0, empty, np.add, lambda cycle: np.ones((len(cycle), len(cycle))))
        return marks if marks.any() else None

    def _ones(self, modulus: int) -> Floats:
        """Weights that count the derivations that meet no cycle, modulo a number unless that is 0."""
        finite = {node: int(count) for node, count in counts(self._empties).items() if count != math.inf}
        empty = {node: count % modulus if modulus else float(min(count, 10**308)) for node, count in finite.items()}
        values = self._by_symbol(empty, 0.0, 1.0)
        return self._weights(lambda _: 1.0, values, np.multiply, lambda cycle: np.zeros((len(cycle), len(cycle))))
