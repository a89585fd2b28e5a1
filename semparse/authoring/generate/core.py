"""The core of a grammar that is too wide to unfold: its likeliest categories, and the ways in which those combine.

Categories are taken best first (Knuth 1977), and each meets all that were taken before it, until a fixed amount of
work is spent. A phrase costs what its dearest part does, and a little more. So common words and heavy rules come first,
and phrases of any length can be made of them. All its sentences are the grammar's, but not the other way round.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from heapq import heappop, heappush

from semparse.authoring.generate.partners import JoinKey, Keys, PartnerIndex
from semparse.authoring.generate.unfolding import Binariser, BinaryRule
from semparse.chart.diagnosis.usage import words_of
from semparse.grammar import RuleSet, Word
from semparse.grammar.categories import is_function, name_of, spine
from semparse.limits import nesting_limit

_STEP = 1.5  # the cost of any step, which keeps a rule that feeds itself from taking all the work
_SEEN = 20  # how many times as likely a word is for each use in a test
_SHARPNESS = 2  # a weight says how to read a word once it is there, and a writer avoids rare readings still more
_PER_WAY = 4  # pairs that fail in the time that one way takes


class Core(Binariser):
    def __init__(self, rules: RuleSet, usage: Counter[str], work: int) -> None:
        """`work` counts the pairs that are tried, so the result is the same on every machine."""
        super().__init__(rules)
        self.ways: list[BinaryRule] = []
        self._agenda: list[tuple[float, int]] = []
        self._costs: dict[int, float] = {}  # the least so far
        self._made_by: dict[int, str] = {}
        self._lefts, self._rights = PartnerIndex(self.partners), PartnerIndex(self.partners)
        self._gaps = _gaps(rules)
        self._likelihoods: dict[int, float] = {}  # logarithms, against as many words that no test has
        total = math.log(1 + _SEEN * sum(usage[word] for word in words_of(usage)))
        for symbol, word in enumerate(self.combiner.categories):
            if type(word) is Word:
                own = math.log(1 + _SEEN * usage[word.text])
                self._costs[symbol] = -own
                self._likelihoods[symbol] = own and own + total * word.text.count(" ")
        self._grow(work)

    @nesting_limit("a category")
    def _grow(self, work: int) -> None:
        work -= sum(map(self._take, self._likelihoods))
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
        as_left = self._useful(symbol, self.partners.as_left[symbol])
        as_right = self._useful(symbol, self.partners.as_right[symbol]) if self.combiner.categories[symbol] else []
        lefts = self._lefts.matching(as_right)
        self._lefts.add(symbol, as_left)
        self._rights.add(symbol, as_right)
        rights = self._rights.matching(as_left)
        ways = self.together(list(lefts), {symbol: None}) + self.together([symbol], rights)
        self._add(ways)
        return 1 + len(lefts) + len(rights) + _PER_WAY * len(ways)

    def _useful(self, symbol: int, keys: Keys) -> list[JoinKey]:
        """Raising and composing mostly bracket the same words anew, so here they only carry a gap up to its filler."""
        made_by = self._made_by.get(symbol, "")
        return [
            key
            for key in keys
            if (key.passed is None or name_of(key.passed) in self._gaps)
            and not (key.wants and ("B" in made_by or ("T" in made_by and not key.composing)))
        ]

    def _add(self, ways: Iterable[BinaryRule]) -> None:
        for parent, children, given, combinator in ways:
            logweight = min(given, 0)  # a weight above 1 is there to beat a rival reading, and makes nothing common
            likelihood = sum([self._likelihoods.get(child, 0) for child in children])
            self.ways.append(BinaryRule(parent, children, _SHARPNESS * logweight + likelihood))
            cost = max([self._costs[child] for child in children], default=0) + _STEP - logweight
            if cost < self._costs.get(parent, math.inf):
                self._costs[parent], self._made_by[parent] = cost, combinator
                heappush(self._agenda, (cost, parent))


def _gaps(rules: RuleSet) -> set[str]:
    """The atoms that some slot wants its filler to lack."""
    slots = [layer.items[1] for category in set(rules.made) for layer in spine(category)[1]]
    slots += [item for rule in rules.rules for item in rule.rhs if not isinstance(item, Word)]
    return {name for slot in slots if is_function(slot) and (name := name_of(slot.items[1]))}
