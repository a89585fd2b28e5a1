"""Chart realisation (Kay 1996), best first.

A phrase is a category, an index type and the bag of the goal's predications that it expresses. Two phrases combine
if the grammar's combiner allows it, their indices unify, and their bags do not overlap. Phrases leave the agenda by how
much more they cost than the cheapest words for their bags, which is A* search. It is exponential at worst.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from semparse.chart import Forest
from semparse.chart.steps import HIDDEN, Combiner, Results, Seed, Step
from semparse.chart.sums import Edge, Node
from semparse.generate.realisation.goal import Bag, Goal
from semparse.generate.realisation.indices import Index, Typing, applied
from semparse.grammar.features import Value

_TOP = -1, -1, -1


class Use(NamedTuple):
    """A step as it may serve one goal."""

    step: Step  # its score is what it costs here
    typing: Typing
    bag: Bag
    implied: Bag  # the counters of the predications that it may account for without a word for each
    excess: float  # over the least that its bag could cost


class Phrase(NamedTuple):
    symbol: int
    indices: tuple[Index, ...]  # one, unless it is the first items of a longer rule
    bag: Bag
    implied: Bag


_Way = tuple[Step, tuple[Phrase, ...]]


class RealisationChart:
    def __init__(
        self, combiner: Combiner, goal: Goal, root: Value, seeds: list[Seed], uses: Callable[[Step], Sequence[Use]]
    ) -> None:
        self.combiner, self.goal, self._root, self._uses = combiner, goal, root, uses
        self._unary = combiner.unary(seeds)
        self.ways: dict[Phrase, list[_Way]] = {}  # of each phrase that has left the agenda
        self.complete: list[Phrase] = []
        self._agenda: list[tuple[float, int, Phrase, _Way]] = []
        self._pushed = 0
        self._done: dict[int, list[tuple[Phrase, float]]] = {}  # by symbol, with their excesses
        self._rights: dict[int, None] = {}
        self._partners: dict[int, list[tuple[int, bool, Results]]] = defaultdict(list)  # and if that is on the right
        self._extend(combiner.empty, (), 0.0)

    def add_word(self, symbol: int, in_rules: bool) -> None:
        word = Phrase(symbol, (None,), 0, 0)
        if word not in self.ways:
            self.ways[word] = [(HIDDEN, ())]
            self._extend(self._unary(symbol), (word,), 0.0)
            if in_rules:
                self._combine(word, 0.0)

    @property
    def frontier(self) -> float:
        """The least excess of any derivation that is not yet in the chart."""
        return self._agenda[0][0] if self._agenda else math.inf

    def advance(self) -> None:
        excess, _, phrase, way = heapq.heappop(self._agenda)
        if phrase in self.ways:
            self.ways[phrase].append(way)
            return
        self.ways[phrase] = [way]
        if self.combiner.categories[phrase.symbol] is not None:
            if not (self.goal.whole - phrase.bag) & ~phrase.implied and self.combiner.is_root(phrase.symbol, self._root):
                self.complete.append(phrase)
            self._extend(self._unary(phrase.symbol), (phrase,), excess)
        self._combine(phrase, excess)

    def _combine(self, phrase: Phrase, excess: float) -> None:
        if phrase.symbol not in self._done:
            self._meet(phrase.symbol)
        self._done[phrase.symbol].append((phrase, excess))
        bag, carries = phrase.bag + self.goal.bias, self.goal.carries
        for symbol, on_right, results in self._partners[phrase.symbol]:
            for other, more in self._done[symbol]:
                if not (bag + other.bag) & carries and (on_right or other is not phrase):
                    self._extend(results, (phrase, other) if on_right else (other, phrase), excess + more)

    def _meet(self, symbol: int) -> None:
        pairs = list(self.combiner.pairs(self._done, {symbol: None})) if self.combiner.categories[symbol] else []
        self._done[symbol] = []
        if self.combiner.categories[symbol]:
            self._rights[symbol] = None
        for left, right, results in (*pairs, *self.combiner.pairs([symbol], self._rights)):
            self._partners[left].append((right, True, results))
            self._partners[right].append((left, False, results))

    def _extend(self, results: Results, children: tuple[Phrase, ...], excess: float) -> None:
        goal = self.goal
        indices: tuple[Index, ...] = ()
        bag = implied = 0
        for child in children:
            indices, bag, implied = indices + child.indices, bag + child.bag, implied | child.implied
        for symbol, step in results:
            if step is HIDDEN:
                self._push(excess, Phrase(symbol, indices, bag, implied), (step, children))
                continue
            for scored, typing, own, also, more in self._uses(step):
                if (bag + own + goal.bias) & goal.carries or not (found := applied(typing, indices)):
                    continue
                phrase = Phrase(symbol, found[:1], bag + own, implied | also)
                # What a phrase no longer has an index for, nothing outside it can say any more of.
                if not found[1] or not (goal.whole - phrase.bag) & goal.said_of(found[1]):
                    self._push(excess + more, phrase, (scored, children))

    def _push(self, excess: float, phrase: Phrase, way: _Way) -> None:
        self._pushed += 1
        heapq.heappush(self._agenda, (excess, self._pushed, phrase, way))


class PhraseForest(Forest):
    """The complete phrases of a chart so far. A node has a phrase's number where a parser's has its span."""

    def __init__(self, chart: RealisationChart) -> None:
        self.combiner, self.root, self._chart = chart.combiner, _TOP, chart
        self._phrases: list[Phrase] = []
        self._nodes: dict[Phrase, Node] = {}

    def _node(self, phrase: Phrase) -> Node:
        if phrase not in self._nodes:
            self._nodes[phrase] = phrase.symbol, len(self._phrases), len(self._phrases)
            self._phrases.append(phrase)
        return self._nodes[phrase]

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        chart = self._chart
        ways = [(HIDDEN, (each,)) for each in chart.complete] if node == _TOP else chart.ways[self._phrases[node[1]]]
        return [(step, tuple(map(self._node, children))) for step, children in ways[:most]]

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return ()
