"""How like the grammar's tests a row of words is: a bigram model over word classes (Brown et al. 1992).

Weights and word counts say nothing of which words go together, so a draw by them alone may well be five names in a
row. To draw several and keep one by this measure (Rubin 1987) favours the phrasing that the tests have.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, starmap

from semparse.chart.diagnosis.usage import EDGE
from semparse.grammar import Rule, RuleSet

_SMOOTHING = 0.3


class Phrasing:
    def __init__(self, rules: RuleSet, usage: Counter[str]) -> None:
        self._classes = _classes(rules.rules)
        self._pairs, self._counts = Counter[tuple[Hashable, ...]](), Counter[Hashable]()
        for text, count in usage.items():
            if text.count(" ") == 1:
                pair = tuple(map(self.class_of, text.split(" ")))
                self._pairs[pair] += count
                self._counts[pair[0]] += count
        self._total = self._counts.total() or 1

    def class_of(self, word: str, entries: Iterable[Rule] = ()) -> Hashable:
        """`entries` serve for a word that the rules lack."""
        return self._classes.get(word) or self._classes.get(word.lower()) or _classes(entries).get(word, word)

    def affinity(self, left: Hashable, right: Hashable) -> float:
        """The log of how many times as often as by chance the tests have two classes side by side."""
        by_chance = self._counts[left] * self._counts[right] / self._total
        return math.log((self._pairs[left, right] + _SMOOTHING) / (by_chance + 1))

    def logodds(self, sentence: Sequence[str]) -> float:
        return sum(starmap(self.affinity, pairwise(map(self.class_of, [EDGE, *sentence, EDGE]))))


def _classes(rules: Iterable[Rule]) -> dict[str, Hashable]:
    """A word's class is the category of its heaviest entry, or of the first of those."""
    heaviest_first = sorted(rules, key=lambda rule: -(1 if rule.weight is None else rule.weight))
    return {rule.word.text: rule.lhs for rule in reversed(heaviest_first) if rule.word}
