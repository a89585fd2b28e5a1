"""The forest of a plain CFG, kept to the constituents that a scorer of spans proposes.

The search is top-down with a memo, and a rule is tried only where the label of its first child is proposed. So the work
follows the few likely constituents, however large the grammar is. A unary step that would close a cycle is left out.

Invariant: if all labels are proposed everywhere and the grammar has no unary cycle, the derivations are the general
chart's.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from semparse.chart.forest import Forest
from semparse.chart.ground import GroundCombiner
from semparse.chart.steps import HIDDEN, Memo, Seed, Step
from semparse.chart.sums import Edge, Node
from semparse.grammar import Word
from semparse.grammar.features import Value
from semparse.grammar.labels import Labels

_WRITTEN = 0.3  # how much a rule's weight counts beside the scorer

Key = str | int | None  # a category's label, a terminal's symbol, or None for a hidden symbol
Proposals = Mapping[tuple[int, int], Mapping[str, float]]  # the labels of a span, with their scores
_Scored = tuple[float, float, Step, tuple[Node, ...]]  # the best score through an edge, its own score, and the edge
_Expansions = dict[Key, list[tuple[int, int, Step]]]  # a left child, a right child or -1, and the step


class RulesByLabel:
    """Each symbol's rules, by the key of their first child."""

    def __init__(self, combiner: GroundCombiner, labels: Labels) -> None:
        self.combiner = combiner
        self.keys: list[Key] = [
            symbol if type(each) is Word else labels(each) if isinstance(each, str) else None
            for symbol, each in enumerate(combiner.categories)
        ]
        self.unary: list[_Expansions] = [{} for _ in self.keys]
        self.binary: list[_Expansions] = [{} for _ in self.keys]
        for child, results in combiner.unaries.items():
            for parent, step in results:
                self.unary[parent].setdefault(self.keys[child], []).append((child, -1, step))
        for left, row in combiner.binaries.items():
            for right, results in row.items():
                for parent, step in results:
                    self.binary[parent].setdefault(self.keys[left], []).append((left, right, step))
        self.tags: Memo[int, set[Key]] = Memo(self._tags)

    def _tags(self, terminal: int) -> set[Key]:
        """The labels that can stand right above it."""
        reached, pending = set[int](), [terminal]
        while pending:
            parents = {parent for parent, _ in self.combiner.unaries.get(pending.pop(), ())} - reached
            reached |= parents
            pending += [parent for parent in parents if self.keys[parent] is None]
        return {self.keys[symbol] for symbol in reached}


class GuidedForest(Forest):
    """The scorer chooses and ranks the derivations. Their weights stay the grammar's."""

    def __init__(
        self,
        rules: RulesByLabel,
        seeds: list[Seed],
        length: int,
        root: Value,
        proposals: Proposals,
        unpruned: Callable[[], Forest],
    ) -> None:
        self.combiner, self.unpruned, self._rules = rules.combiner, unpruned, rules
        self._proposed: list[dict[int, dict[Key, float]]] = [defaultdict(dict) for _ in range(length)]  # [start][end]
        for (start, end), labels in proposals.items():
            self._proposed[start][end].update(labels.items())
        self._edges: dict[Node, list[_Scored]] = {}
        self._scores: dict[Node, float] = {}
        for symbol, start, end in seeds:
            self._proposed[start][end][symbol] = self._scores[symbol, start, end] = 0.0
            self._edges[symbol, start, end] = [(0.0, 0.0, HIDDEN, ())]
        goal = self.combiner.symbols.get(root, -1), 0, length
        self.root = goal if goal[0] >= 0 and self._search(goal) > -math.inf else None

    def _search(self, node: Node) -> float:
        """The score of a node's best derivation."""
        scores, keys, (symbol, start, end) = self._scores, self._rules.keys, node
        if node in scores:
            return scores[node]
        scores[node] = -math.inf  # until it is known, which cuts cycles
        proposed, edges = self._proposed[start], list[_Scored]()
        unary, binary = self._rules.unary[symbol], self._rules.binary[symbol]
        here = proposed.get(end, {})
        own = here.get(keys[symbol], 0.0)
        for key in (None, *here) if unary else ():
            for child, _, step in unary.get(key, ()) if key is None or key != keys[symbol] else ():
                if (below := self._search(only := (child, start, end))) > -math.inf:
                    edges.append((below + (score := own + _WRITTEN * step.score), score, step, (only,)))
        for split in (range(start + 1, end) if None in binary else proposed) if binary else ():
            for key in (None, *proposed.get(split, ())) if split < end else ():
                for left, right, step in binary.get(key, ()):
                    if keys[right] is not None and keys[right] not in self._proposed[split].get(end, ()):
                        continue
                    first, second = (left, start, split), (right, split, end)
                    if (below := self._search(first)) > -math.inf and (
                        below := below + self._search(second)
                    ) > -math.inf:
                        edges.append((below + (score := own + _WRITTEN * step.score), score, step, (first, second)))
        if edges:
            edges.sort(key=lambda edge: -edge[0])
            self._edges[node], scores[node] = edges, edges[0][0]
        return scores[node]

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        return [(step._replace(score=score), children) for _, score, step, children in self._edges[node][:most]]

    def ranked(self, node: Node) -> Iterator[tuple[float, Edge]]:
        return ((best, (step._replace(score=own), children)) for best, own, step, children in self._edges[node])

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return [node[0] for node in self._edges if node[1:] == (start, end)]
