"""Chart realisation (Kay 1996), with a beam.

A phrase is a category, an index type and the bag of the goal's predications that it expresses. Two phrases combine
if the grammar's combiner allows it, their indices unify, and their bags do not overlap. A bag stands where a parser has
a span: small ones are filled first, each with the phrases that cost little more than its cheapest.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from semparse.chart import Forest
from semparse.chart.steps import HIDDEN, Combiner, Results, Step
from semparse.chart.sums import Edge, Node
from semparse.generate.realisation.goal import Bag, Goal
from semparse.generate.realisation.indices import Index, Typing, applied
from semparse.grammar.features import Value

_BAGS = 6  # of one size, for each unit of width
_AGAIN = 1.0  # the cost of saying something a second time
_MEETINGS = 60  # of symbols, in the time that a phrase takes
_AUXILIARY = 1.0  # more width for a connective alone, which may hang on an empty word, as "not" does
_TOP = -1, -1, -1
_DISJOINTED = 6.0  # the width from which a phrase may leave things out, or have parts about different things


class StepUse(NamedTuple):
    """A step as it may serve one goal."""

    step: Step  # its score is less than zero by what it costs here
    typing: Typing
    bag: Bag


class Phrase(NamedTuple):
    symbol: int
    indices: tuple[Index, ...]  # one, unless it is the first items of a longer rule
    bag: Bag


_Way = tuple[Step, tuple[Phrase, ...]]


class RealisationChart:
    def __init__(
        self,
        combiner: Combiner,
        goal: Goal,
        contributions: Callable[[Step], Sequence[StepUse]],
        share: Callable[[Bag], float],
        width: float,
    ) -> None:
        self.combiner, self.goal, self._contributions, self._width = combiner, goal, contributions, width
        self.ways: dict[Phrase, list[_Way]] = {}  # of each phrase that has left the agenda
        self.pruned, self._share = False, share
        self._agenda: list[tuple[int, float, int, Phrase, _Way]] = []
        self._pushed = 0
        self._bounds: dict[Bag, float] = {0: width}  # the most that a phrase may cost
        self._done: dict[int, list[tuple[Phrase, float]]] = {}  # by symbol, with their costs
        self._rights: dict[int, None] = {}
        self._partners: dict[int, list[tuple[int, bool, Results]]] = defaultdict(list)  # and if that is on the right

    def fill(self, words: Mapping[int, bool], spend: Callable[[int], None]) -> None:
        """From the symbols of words, each with whether longer rules name it."""
        unary = self.combiner.unary([(symbol, 0, 1) for symbol in words])
        self._extend(self.combiner.empty, (), 0.0)
        for symbol, in_rules in words.items():
            self.ways[word := Phrase(symbol, (None,), 0)] = [(HIDDEN, ())]
            self._extend(unary(symbol), (word,), 0.0)
            if in_rules:
                self._combine(word, 0.0)
        filled = 0
        while self._agenda:
            size, cost, _, phrase, way = heapq.heappop(self._agenda)
            if size > filled:
                self._choose_bags(filled := size)
            if cost > self._bounds[phrase.bag]:
                self.pruned = True
            elif phrase in self.ways:
                self.ways[phrase].append(way)
            else:
                spend(1 if phrase.symbol in self._done else 1 + len(self._done) // _MEETINGS)
                self.ways[phrase] = [way]
                if self.combiner.categories[phrase.symbol] is not None:
                    self._extend(unary(phrase.symbol), (phrase,), cost)
                self._combine(phrase, cost)

    def _choose_bags(self, size: int) -> None:
        """Of one size, those are kept that cost least beyond their cheapest words."""
        bags = [bag for bag, bound in self._bounds.items() if bag.bit_count() == size and bound > -math.inf]
        bags.sort(key=lambda bag: self._bounds[bag] - self._share(bag))
        self._bounds |= dict.fromkeys(bags[int(_BAGS * self._width) :], -math.inf)

    def complete(self, root: Value) -> list[Phrase]:
        whole = (each for each in self.ways if each.bag == self.goal.whole)
        return [each for each in whole if self.combiner.is_root(each.symbol, root)]

    def _combine(self, phrase: Phrase, cost: float) -> None:
        if phrase.symbol not in self._done:
            self._meet(phrase.symbol)
        self._done[phrase.symbol].append((phrase, cost))
        bag, once, bound = phrase.bag, self.goal.once, self._bounds.get
        for symbol, on_right, results in self._partners[phrase.symbol]:
            for other, more in self._done[symbol]:
                if (twice := bag & other.bag) & once or (other is phrase and not on_right):
                    continue
                if twice and bag == other.bag and not self._in_longer_rule(phrase, other, results):  # "Ann Ann"
                    continue
                if twice:  # saying it again costs little
                    more -= max(self._share(twice) - _AGAIN, 0)
                if cost + more > bound(bag | other.bag, math.inf):
                    self.pruned = True
                else:
                    self._extend(results, (phrase, other) if on_right else (other, phrase), cost + more)

    def _in_longer_rule(self, one: Phrase, other: Phrase, results: Results) -> bool:
        """Whether they are items of a rule with more than two, such as `S -> NP 'likes' NP`."""
        begun = any(self.combiner.categories[each.symbol] is None for each in (one, other))
        return begun or any(step is HIDDEN for _, step in results)

    def _meet(self, symbol: int) -> None:
        pairs = list(self.combiner.pairs(self._done, {symbol: None})) if self.combiner.categories[symbol] else []
        self._done[symbol] = []
        if self.combiner.categories[symbol]:
            self._rights[symbol] = None
        for left, right, results in (*pairs, *self.combiner.pairs([symbol], self._rights)):
            self._partners[left].append((right, True, results))
            self._partners[right].append((left, False, results))

    def _extend(self, results: Results, children: tuple[Phrase, ...], cost: float) -> None:
        goal = self.goal
        indices: tuple[Index, ...] = ()
        bag = 0
        for child in children:
            indices, bag = indices + child.indices, bag | child.bag
        if goal.twins and children[1:] and not _in_order(children[0].bag, children[1].bag, goal.twins):
            return
        for symbol, step in results:
            if step is HIDDEN:
                self._push(cost, Phrase(symbol, indices, bag), (step, children))
                continue
            for scored, typing, own in self._contributions(step):
                if cost - scored.score > self._bounds.get(whole := bag | own, math.inf):
                    self.pruned = True
                elif not bag & own & goal.once and (found := applied(typing, indices)):
                    if self._width >= _DISJOINTED or not goal.leaves_out(whole, *found):
                        self._push(cost - scored.score, Phrase(symbol, found[:1], whole), (scored, children))
                    else:
                        self.pruned = True

    def _push(self, cost: float, phrase: Phrase, way: _Way) -> None:
        if phrase.bag not in self._bounds and self._width < _DISJOINTED and not self.goal.is_connected(phrase.bag):
            self._bounds[phrase.bag] = -math.inf
        self._pushed += 1
        self._bounds[phrase.bag] = min(
            self._bounds.get(phrase.bag, math.inf),
            cost + self._width + _AUXILIARY * (0 < phrase.bag == phrase.bag & self.goal.connectives),
        )
        heapq.heappush(self._agenda, (phrase.bag.bit_count(), cost, self._pushed, phrase, way))


def _in_order(left: Bag, right: Bag, twins: list[Bag]) -> bool:
    return all(left & each < (own & -own) for each in twins if (own := right & each))


class PhraseForest(Forest):
    """The complete phrases of a chart. A node has a phrase's number where a parser's has its start.

    A word may leave a phrase as it was, as "too" does. A node ends at 1 below such a word, and then takes no other.
    """

    def __init__(self, chart: RealisationChart, complete: list[Phrase]) -> None:
        self.combiner, self.root, self._chart, self._complete = chart.combiner, _TOP, chart, complete
        self._phrases = list(chart.ways)
        self._numbers = {phrase: at for at, phrase in enumerate(self._phrases)}

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        if node == _TOP:
            return [(HIDDEN, ((each.symbol, self._numbers[each], 0),)) for each in self._complete[:most]]
        phrase = self._phrases[node[1]]
        return [
            (step, tuple([(each.symbol, self._numbers[each], int(each == phrase)) for each in children]))
            for step, children in self._chart.ways[phrase]
            if not node[2] or phrase not in children
        ][:most]

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return ()
