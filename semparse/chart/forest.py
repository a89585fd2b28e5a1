"""The packed forest, and the sums over it: exact count, best score and total weight.

Each sum visits every reachable edge once, children first. Strongly connected components are solved
together: a count there is infinite, a best score is a fixed point, and a total is found by Newton's method
(Etessami and Yannakakis 2009), which is exact in one step for a unary cycle.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

from semparse.chart.graph import strong_components
from semparse.chart.steps import Combiner, Step
from semparse.errors import SemparseError

Node = tuple[int, int, int]  # symbol, start, end
Edge = tuple[Step, tuple[Node, ...]]
Component = list[tuple[Node, list[Edge]]]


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

    @cached_property
    def total(self) -> float:
        """The log of the summed weight of all derivations."""
        return totals(self._components, self._best)[self.root] if self.root else -math.inf

    @cached_property
    def _components(self) -> list[Component]:
        return components(self, [self.root] if self.root else [])

    @cached_property
    def _best(self) -> dict[Node, float]:
        return best_scores(self._components)


def components(forest: Forest, roots: Iterable[Node]) -> list[Component]:
    """What can be reached from some nodes, children first, each node with its edges."""
    edges: dict[Node, list[Edge]] = {}

    def children(node: Node) -> Iterable[Node]:
        edges[node] = forest.edges(node)
        return [child for _, below in edges[node] for child in below]

    return [[(node, edges[node]) for node in each] for each in strong_components(roots, children)]


def _is_cyclic(component: Component) -> bool:
    node, edges = component[0]
    return len(component) > 1 or any(node in children for _, children in edges)


def counts(ordered: list[Component]) -> dict[Node, int | float]:
    count: dict[Node, int | float] = {}
    endless: set[Node] = set()
    for component in ordered:
        node, edges = component[0]
        if _is_cyclic(component) or (endless and not all(endless.isdisjoint(children) for _, children in edges)):
            endless.update(node for node, _ in component)
        else:
            count[node] = sum([math.prod([count[child] for child in children]) for _, children in edges])
    return count | dict.fromkeys(endless, math.inf)


def best_scores(ordered: list[Component]) -> dict[Node, float]:
    best = {node: -math.inf for component in ordered for node, _ in component}
    for component in ordered:
        cyclic = _is_cyclic(component)
        for _ in range(len(component) + 1):
            changed = False
            for node, edges in component:
                score = max([step.score + sum([best[c] for c in children]) for step, children in edges])
                changed, best[node] = changed or score > best[node], score
            if not (cyclic and changed):
                break
        else:
            raise SemparseError("no derivation is best: a cycle of rules has a weight above 1")
    return best


def totals(ordered: list[Component], best: dict[Node, float]) -> dict[Node, float]:
    total: dict[Node, float] = {}
    for component in ordered:
        if _is_cyclic(component):
            total |= _solve(component, best, total)
            continue
        node, edges = component[0]
        terms = [step.logweight + sum([total[child] for child in children]) for step, children in edges]
        top = max(terms)
        total[node] = top if math.isinf(top) else top + math.log(sum([math.exp(term - top) for term in terms]))
    return total


def _solve(component: Component, best: dict[Node, float], total: dict[Node, float]) -> dict[Node, float]:
    """The least solution of a cycle's equations. Each unknown is relative to its best score, so none underflows."""
    import numpy as np

    index = {node: i for i, (node, _) in enumerate(component)}
    terms = []
    for node, edges in component:
        for step, children in edges:
            known = step.logweight + sum(best[c] if c in index else total[c] for c in children) - best[node]
            terms.append((index[node], known, [index[c] for c in children if c in index]))
    endless = dict.fromkeys(index, math.inf)
    if any(known > 700 for _, known, _ in terms):
        return endless
    x = np.zeros(len(index))
    for _ in range(200):
        value, slope = np.zeros(len(x)), np.zeros((len(x), len(x)))
        for parent, known, unknowns in terms:
            value[parent] += math.exp(known) * x[unknowns].prod()
            for i, unknown in enumerate(unknowns):
                slope[parent, unknown] += math.exp(known) * x[unknowns[:i] + unknowns[i + 1 :]].prod()
        if np.allclose(value, x, rtol=1e-14, atol=0):
            break
        if np.abs(np.linalg.eigvals(slope)).max() >= 1 - 1e-10:
            return endless
        x += np.linalg.solve(np.eye(len(x)) - slope, value - x)
    return {node: best[node] + math.log(x[i]) for node, i in index.items()}
