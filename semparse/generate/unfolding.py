"""Unfolds any grammar into plain binary rules, by a chart that is indexed by length alone (after Knuth 1977).

Layer n holds the symbols whose shortest phrase has n words, and the ways whose shortest use has n words. So
the first n layers derive exactly the grammar's sentences of up to n words. Each pair of symbols meets once,
which is quadratic in the categories; features and combinators may make no end of those, hence the budget.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from semparse.chart import Parser
from semparse.errors import LimitError
from semparse.generate.partners import PartnerIndex, Partners
from semparse.grammar import RuleSet, Word
from semparse.limits import UNFOLDING, nesting_limit

_PAIRS_A_CATEGORY = 50


class BinaryRule(NamedTuple):
    """A rule with at most two children: one of the `ways` to make a symbol."""

    parent: int
    children: tuple[int, ...]
    logweight: float


class LengthLayer(NamedTuple):
    lefts: list[int]
    rights: dict[int, None]
    ways: list[BinaryRule]


class Binariser:
    """Makes binary rules of a grammar's steps, as the chart would, but with no sentence."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.combiner = rules, Parser(rules).combiner
        self.partners = Partners(self.combiner, rules)
        self.terminals: dict[int, list[int]] = defaultdict(list)  # by their number of words
        for symbol, category in enumerate(self.combiner.categories):
            if type(category) is Word:
                self.terminals[category.text.count(" ") + 1].append(symbol)
        self._unary = self.combiner.unary([(each, 0, size) for size, some in self.terminals.items() for each in some])
        self._in_phrases = {item for rule in rules.rules if len(rule.rhs) > 1 for item in rule.rhs}

    def joins(self, symbol: int) -> bool:
        """Most words only have entries, and need never meet another symbol."""
        category = self.combiner.categories[symbol]
        return type(category) is not Word or category in self._in_phrases

    def alone(self, symbol: int) -> list[BinaryRule]:
        results = () if self.combiner.categories[symbol] is None else self._unary(symbol)
        return [BinaryRule(parent, (symbol,), step.logweight) for parent, step in results]

    def together(self, lefts: list[int], rights: dict[int, None]) -> list[BinaryRule]:
        try:
            found = list(self.combiner.pairs(lefts, rights))
        except LimitError:
            if not self.rules.ccg:
                raise
            # A row of conjunctions doubles a category at each word. What is too large to parse is left out.
            singles = [([left], {right: None}) for left, right in product(lefts, rights)]
            return [way for single in singles for way in self.together(*single)] if len(singles) > 1 else []
        return [BinaryRule(parent, (a, b), step.logweight) for a, b, some in found for parent, step in some]


class UnfoldedGrammar(Binariser):
    def __init__(self, rules: RuleSet) -> None:
        super().__init__(rules)
        self.layers: list[LengthLayer] = []
        self._known: set[int] = set()
        self._deepest = self._pairs = 0
        self._fault: str | None = None

    @property
    def complete(self) -> bool:
        """Whether every pair has met, so that the layers hold the whole grammar."""
        return len(self.layers) > max([2 * self._deepest, *self.terminals])

    def ways(self, length: float) -> list[BinaryRule]:
        """Those that are unfolded, of all that a sentence of so many words can use."""
        return [way for size, layer in enumerate(self.layers) if size <= length for way in layer.ways]

    def reaches(self, length: float) -> bool:
        """Unfold for this length, if the budget allows."""
        try:
            self.reach(length)
        except LimitError:
            return False
        return True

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
    def _layer(self, length: int) -> LengthLayer:
        layer, categories = LengthLayer([], {}, []), self.combiner.categories
        splits = [(self.layers[split].lefts, self.layers[length - split].rights) for split in range(1, length)]
        found = self._join(*splits)
        if not length:
            found = [BinaryRule(parent, (), step.logweight) for parent, step in self.combiner.empty]
        empty = self.layers[0] if length else layer
        words = self.terminals.get(length, [])
        while found or words:
            layer.ways.extend(found)
            new = [*words, *dict.fromkeys(way.parent for way in found if way.parent not in self._known)]
            self._known.update(new)
            lefts = list(filter(self.joins, new))
            rights = {each: None for each in lefts if categories[each] is not None}
            found = [way for each in new for way in self.alone(each)]
            layer.rights.update(rights)
            found += self._join((lefts, empty.rights), (empty.lefts, rights))
            layer.lefts.extend(lefts)
            words = []
        if layer.lefts:
            self._deepest = length
        return layer

    def _join(self, *sides: tuple[list[int], dict[int, None]]) -> list[BinaryRule]:
        """The cost is counted before the work, so that a hopeless layer is refused at once."""
        blocks = []
        for lefts, rights in sides:
            index, alike = PartnerIndex(self.partners), defaultdict(list)
            for right in rights if lefts else ():
                index.add(right, self.partners.as_right[right])
            for left in lefts if rights else ():
                alike[self.partners.as_left[left]].append(left)
            blocks += [(some, index.matching(keys)) for keys, some in alike.items()]
        sorted_out = sum(len(lefts) + len(rights) for lefts, rights in sides if lefts and rights)
        self._spend(sorted_out + sum(len(lefts) * len(rights) for lefts, rights in blocks))
        ways = []
        for block in blocks:
            ways += self.together(*block)
            self._spend(0)
        return ways

    def _spend(self, pairs: int) -> None:
        self._pairs += pairs
        made = len(self.combiner.categories) - sum(map(len, self.terminals.values()))
        if not self.rules.ground and max(self._pairs / _PAIRS_A_CATEGORY, made) > UNFOLDING.most:
            raise UNFOLDING.error(f"the grammar has too many categories for phrases of {len(self.layers)} words")
