"""The forest of a plain CFG, kept to the constituents that a scorer of spans proposes.

The search is top-down with a memo, and a rule is tried only where the label of its first child is proposed. So the work
follows the few likely constituents, however large the grammar is. A unary step that would close a cycle is left out.

Invariant: if all labels are proposed everywhere and the grammar has no unary cycle, the derivations are the general
chart's.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter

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
_NOTHING: Mapping[Key, float] = {}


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
        self._scores: Memo[Node, float] = Memo(self._search)
        for symbol, start, end in seeds:
            self._proposed[start][end][symbol] = self._scores[symbol, start, end] = 0.0
            self._edges[symbol, start, end] = [(0.0, 0.0, HIDDEN, ())]
        self._firsts = Memo(partial(_first_children, self._proposed))
        goal = self.combiner.symbols.get(root, -1), 0, length
        self.root = goal if goal[0] >= 0 and self._scores[goal] > -math.inf else None
        del self._scores  # it refers back here, and would keep the forest until a garbage collection

    def _search(self, node: Node) -> float:
        """The score of a node's best derivation."""
        scores, keys, (symbol, start, end) = self._scores, self._rules.keys, node
        scores[node] = -math.inf  # until it is known, which cuts cycles
        proposed, label = self._proposed[start], keys[symbol]
        here = proposed.get(end, _NOTHING)
        own = here.get(label, 0.0)
        edges: list[_Scored] = []
        if unary := self._rules.unary[symbol]:
            for key in (None, *here):
                for child, _, step in unary[key] if key in unary and (key is None or key != label) else ():
                    if (below := scores[only := (child, start, end)]) > -math.inf:
                        edges.append((below + (score := own + _WRITTEN * step.score), score, step, (only,)))
        if binary := self._rules.binary[symbol]:
            for split, key in self._firsts[start, None in binary]:
                if split >= end or key not in binary:
                    continue
                after = self._proposed[split].get(end, _NOTHING)
                for left, right, step in binary[key]:
                    if keys[right] is not None and keys[right] not in after:
                        continue
                    if (below := scores[first := (left, start, split)]) == -math.inf:
                        continue
                    if (below := below + scores[second := (right, split, end)]) > -math.inf:
                        edges.append((below + (score := own + _WRITTEN * step.score), score, step, (first, second)))
        if edges:
            edges.sort(key=itemgetter(0), reverse=True)
            self._edges[node] = edges
        return edges[0][0] if edges else -math.inf

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        return [(step._replace(score=score), children) for _, score, step, children in self._edges[node][:most]]

    def ranked(self, node: Node) -> Iterator[tuple[float, Edge]]:
        return ((best, (step._replace(score=own), children)) for best, own, step, children in self._edges[node])

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return [node[0] for node in self._edges if node[1:] == (start, end)]


def _first_children(proposed: Sequence[Mapping[int, Iterable[Key]]], place: tuple[int, bool]) -> list[tuple[int, Key]]:
    """The end and key of what is proposed from a start, and if asked those of a hidden symbol, which ends anywhere."""
    start, hidden = place
    if not hidden:
        return [(end, key) for end, keys in proposed[start].items() for key in keys]
    return [(end, key) for end in range(start + 1, len(proposed)) for key in (None, *proposed[start].get(end, ()))]
