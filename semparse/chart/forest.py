"""The packed forest: what every chart gives, and all that is asked of one.

A chart need only list each node's edges. The array chart overrides the sums with compiled ones.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from semparse.chart.steps import Combiner
from semparse.chart.sums import Component, Edge, Node, best_scores, components, counts, expected_uses, totals
from semparse.grammar import Rule

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class NodeCounts(NamedTuple):
    """Arrays over the nodes that whole derivations use."""

    symbol: NDArray[np.int64]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    inside: NDArray[np.float64]  # a logarithm
    expected: NDArray[np.float64]  # how often a derivation has the node, on average


class Forest(ABC):
    """All derivations of one sentence. Every node has at least one. `root` is None if the sentence has none."""

    combiner: Combiner
    root: Node | None

    @abstractmethod
    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        """The ways to make a node, or any `most` of them. A terminal has one, with no children."""

    @abstractmethod
    def symbols(self, start: int, end: int) -> Iterable[int]:
        """All that the words of a span make, whether or not a whole derivation uses it."""

    def ranked(self, node: Node) -> Iterator[tuple[float, Edge]]:
        """A node's edges with the score of the best derivation through each, best first."""
        best = self._best
        scored = [
            (step.score + sum([best[c] for c in children]), (step, children)) for step, children in self.edges(node)
        ]
        return iter(sorted(scored, key=lambda each: (-each[0], each[1][0].order, each[1][1][:1] and each[1][1][0][2])))

    def best_edge(self, node: Node) -> Edge:
        return next(self.ranked(node))[1]

    def best_steps(self) -> list[tuple[Node, Edge]]:
        """Those of the best derivation, parents first."""
        return self._best_steps

    @cached_property
    def _best_steps(self) -> list[tuple[Node, Edge]]:
        found, stack = [], [self.root] if self.root else []
        while stack:
            found.append((node := stack.pop(), edge := self.best_edge(node)))
            stack += edge[1]
        return found

    @property
    def ambiguous(self) -> bool:
        """Whether there is a second derivation, without the cost of finding it."""
        stack = [self.root] if self.root else []
        while stack:
            first, *others = self.edges(stack.pop(), 2)
            if others:
                return True
            stack += first[1]
        return False

    @cached_property
    def count(self) -> int | float:
        """The number of derivations: an integer, or infinity."""
        return counts(self._components)[self.root] if self.root else 0

    @property
    def total(self) -> float:
        """The log of the summed weight of all derivations."""
        return self.inside(self.root) if self.root else -math.inf

    def inside(self, node: Node) -> float:
        return self._totals[node]

    def rule_counts(self) -> dict[Rule, float]:
        """How often a derivation uses each rule, on average. The total must be finite."""
        expected: dict[Rule, float] = defaultdict(float)
        for _, (step, _), uses in self._uses():
            if step.rule and uses:
                expected[step.rule] += uses
        return dict(expected)

    def rules(self) -> set[Rule]:
        """The rules that some derivation uses."""
        if self.total < math.inf:
            return set(self.rule_counts())  # compiled, in the array chart
        return {step.rule for each in self._components for _, edges in each for step, _ in edges if step.rule}

    def node_counts(self) -> NodeCounts:
        import numpy as np

        expected: dict[Node, float] = defaultdict(float)
        for node, _, uses in self._uses():
            if uses and node[0] >= 0:
                expected[node] += uses
        symbol, start, end = np.array(list(expected)).T
        inside = np.array([self._totals[node] for node in expected])
        return NodeCounts(symbol, start, end, inside, np.array(list(expected.values())))

    def _uses(self) -> Iterable[tuple[Node, Edge, float]]:
        return expected_uses(self._components, self.root, self._totals.__getitem__) if self.root else ()

    @cached_property
    def _totals(self) -> dict[Node, float]:
        return totals(self._components, self._best)

    @cached_property
    def _components(self) -> list[Component]:
        return components(self.edges, [self.root] if self.root else [])

    @cached_property
    def _best(self) -> dict[Node, float]:
        return best_scores(self._components)
