"""Unfolds any grammar into plain binary rules, by a chart that is indexed by length alone (after Knuth 1977).

Layer n holds the symbols whose shortest phrase has n words, and the ways whose shortest use has n words. So
the first n layers derive exactly the grammar's sentences of up to n words. Each pair of symbols meets once,
which is quadratic in the categories; features and combinators may make no end of those, hence the budget.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

from semparse.api import Grammar
from semparse.authoring.generate.outlines import Block, Outlines
from semparse.chart import Parser
from semparse.errors import LimitError, nesting_limit
from semparse.grammar import RuleSet, Word

MAX_PAIRS = 1_000_000
MAX_SYMBOLS = 20_000
_WIDE = 500


class Way(NamedTuple):
    """One way to make a symbol, from at most two others."""

    parent: int
    children: tuple[int, ...]
    logweight: float


class Layer(NamedTuple):
    lefts: list[int]
    rights: dict[int, None]
    ways: list[Way]


class Unfolding:
    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.combiner = rules, Parser(rules).combiner
        self.layers: list[Layer] = []
        self._terminals: dict[int, list[int]] = defaultdict(list)  # by their number of words
        for symbol, category in enumerate(self.combiner.categories):
            if type(category) is Word:
                self._terminals[category.text.count(" ") + 1].append(symbol)
        self._unary = self.combiner.unary([(each, 0, size) for size, some in self._terminals.items() for each in some])
        # Most words only have entries, and need never meet another symbol.
        self._in_phrases = {item for rule in rules.rules if len(rule.rhs) > 1 for item in rule.rhs}
        self._outlines = Outlines(self.combiner, rules.combinators)
        self._known: set[int] = set()
        self._deepest = self._pairs = 0
        self._fault: str | None = None

    @property
    def complete(self) -> bool:
        """Whether every pair has met, so that the layers hold the whole grammar."""
        return len(self.layers) > max([2 * self._deepest, *self._terminals])

    @property
    def overgenerates(self) -> bool:
        """A CCG that lists no targets raises over those of a sentence's own words, but here over every word's."""
        return self.rules.ccg and self.rules.raising is None and any("T" in name for name in self.rules.combinators)

    @property
    def wide(self) -> bool:
        """Whether a CCG's words have so many categories that only application is worth unfolding."""
        return self.rules.ccg and self.attempt(1) == 1 and len(self.layers) > 1 and len(self.layers[1].lefts) > _WIDE

    @cached_property
    def applicative(self) -> Unfolding:
        """A CCG with application alone: it has only some of the sentences, but far fewer categories."""
        kept = {name: degree for name, degree in self.rules.combinators.items() if name in (">", "<")}
        return Unfolding(replace(self.rules, combinators=kept))

    def attempt(self, length: float) -> float:
        """Unfold for this length if the budget allows, and return the length that was reached."""
        try:
            self.reach(length)
        except LimitError:
            if len(self.layers) < 2:
                raise
            return len(self.layers) - 1
        return length

    def reach(self, length: float) -> None:
        """Unfold all that a sentence of so many words can use."""
        while len(self.layers) <= length and not self.complete:
            if self._fault:
                raise LimitError(self._fault)
            try:
                self.layers.append(self._layer(len(self.layers)))
            except LimitError as error:
                self._fault = str(error)

    @nesting_limit("a category")
    def _layer(self, length: int) -> Layer:
        layer, categories = Layer([], {}, []), self.combiner.categories
        splits = [(self.layers[split].lefts, self.layers[length - split].rights) for split in range(1, length)]
        found = self._join(*splits)
        if not length:
            found = [Way(parent, (), step.logweight) for parent, step in self.combiner.empty]
        empty = self.layers[0] if length else layer
        words = self._terminals.get(length, [])
        while found or words:
            layer.ways.extend(found)
            new = [*words, *dict.fromkeys(way.parent for way in found if way.parent not in self._known)]
            self._known.update(new)
            lefts = [each for each in new if type(categories[each]) is not Word or categories[each] in self._in_phrases]
            rights = {each: None for each in lefts if categories[each] is not None}
            found = [
                Way(parent, (each,), step.logweight)
                for each in new
                if categories[each] is not None
                for parent, step in self._unary(each)
            ]
            layer.rights.update(rights)
            found += self._join((lefts, empty.rights), (empty.lefts, rights))
            layer.lefts.extend(lefts)
            words = []
        if layer.lefts:
            self._deepest = length
        return layer

    def _join(self, *blocks: Block) -> list[Way]:
        """The cost is counted before the work, so that a hopeless layer is refused at once."""
        if self.rules.ccg:
            outlines = self._outlines
            self._spend(sum(outlines.count(lefts) * outlines.count(rights) for lefts, rights in blocks if rights))
            blocks = tuple(block for lefts, rights in blocks if rights for block in outlines.blocks(lefts, rights))
        self._spend(sum(len(lefts) * len(rights) for lefts, rights in blocks))
        return [way for lefts, rights in blocks if rights for way in self._ways(lefts, rights)]

    def _ways(self, lefts: list[int], rights: dict[int, None]) -> list[Way]:
        try:
            found = list(self.combiner.pairs(lefts, rights))
        except LimitError:
            if not self.rules.ccg:
                raise
            # A row of conjunctions doubles a category at each word. What is too large to parse is left out.
            singles = [([left], {right: None}) for left, right in product(lefts, rights)]
            return [way for single in singles for way in self._ways(*single)] if len(singles) > 1 else []
        self._spend(0)
        return [Way(parent, (left, right), step.logweight) for left, right, some in found for parent, step in some]

    def _spend(self, pairs: int) -> None:
        self._pairs += pairs
        if not self.rules.ground and (self._pairs > MAX_PAIRS or len(self.combiner.categories) > MAX_SYMBOLS):
            raise LimitError(f"the grammar has too many categories for phrases of {len(self.layers)} words")


_unfoldings: WeakKeyDictionary[Grammar, Unfolding] = WeakKeyDictionary()


def unfolding_of(grammar: Grammar) -> Unfolding:
    """Unfolding is the costly part of generating, so it lasts as long as the grammar does."""
    if grammar not in _unfoldings:
        _unfoldings[grammar] = Unfolding(grammar.rules)
    return _unfoldings[grammar]
