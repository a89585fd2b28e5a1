"""A grammar that has too many categories to unfold, cut down to its likeliest ones and the ways in which they combine.

Categories are taken best first (Knuth 1977), and each meets all that were taken before it, until a fixed amount of
work is spent. A phrase costs what its dearest part does, and a little more, so phrases of any length can be made.
All its sentences are the grammar's, but not the other way round.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from semparse.chart.diagnosis.usage import is_wide
from semparse.generate.partners import PartnerIndex
from semparse.generate.unfolding import Binariser, BinaryRule
from semparse.grammar import RuleSet, Word
from semparse.limits import nesting_limit

if TYPE_CHECKING:
    from semparse.ngrams import NgramModel

WORK = 70_000  # pairs that are tried, so the result is the same on every machine
_PER_WAY = 4  # pairs that fail in the time that one way takes
_STEP = 1.5  # the cost of any step, which keeps a rule that feeds itself from taking all the work


class PrunedGrammar(Binariser):
    def __init__(self, rules: RuleSet, ngrams: NgramModel | None) -> None:
        """A word costs its surprisal under `ngrams`."""
        if is_wide(rules):  # raising and composing would spend the work on bracketing the same words anew
            rules = replace(rules, combinators={name: 1 for name in ("<", ">") if name in rules.combinators})
        super().__init__(rules)
        self.ways: list[BinaryRule] = []
        self._agenda: list[tuple[float, int]] = []
        words = {symbol: word.text for symbol, word in enumerate(self.combiner.categories) if type(word) is Word}
        self._costs = {  # the least so far
            symbol: -ngrams.unigram_logprob(text.split()) if ngrams else 0.0 for symbol, text in words.items()
        }
        self._lefts, self._rights = PartnerIndex(self.partners), PartnerIndex(self.partners)
        self._grow()

    @nesting_limit("a category")
    def _grow(self) -> None:
        work = WORK - sum(map(self._take, list(self._costs)))
        self._add(BinaryRule(parent, (), step.logweight) for parent, step in self.combiner.empty)
        taken = set()
        while self._agenda and work > 0:
            symbol = heappop(self._agenda)[1]
            if symbol not in taken:
                taken.add(symbol)
                work -= self._take(symbol)

    def _take(self, symbol: int) -> int:
        """Let a symbol meet those before it, and say what work that was."""
        self._add(self.alone(symbol))
        if not self.joins(symbol):
            return 0
        as_left = self.partners.as_left[symbol]
        as_right = self.partners.as_right[symbol] if self.combiner.categories[symbol] else ()
        lefts = self._lefts.matching(as_right)
        self._lefts.add(symbol, as_left)
        self._rights.add(symbol, as_right)
        rights = self._rights.matching(as_left)
        ways = self.together(list(lefts), {symbol: None}) + self.together([symbol], rights)
        self._add(ways)
        return 1 + len(lefts) + len(rights) + _PER_WAY * len(ways)

    def _add(self, ways: Iterable[BinaryRule]) -> None:
        for parent, children, given in ways:
            logweight = min(given, 0)  # a weight above 1 is there to beat a rival reading, and makes nothing common
            self.ways.append(BinaryRule(parent, children, logweight))
            cost = max([self._costs[child] for child in children], default=0) + _STEP - logweight
            if parent not in self._costs or cost < self._costs[parent]:
                self._costs[parent] = cost
                heappush(self._agenda, (cost, parent))
