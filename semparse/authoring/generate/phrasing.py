"""How like the grammar's tests a row of words is: a bigram model over word classes (Brown et al. 1992).

Weights and word counts say nothing of which words go together, so a draw by them alone may well be five names in a
row. To draw several and keep one by this measure (Rubin 1987) favours the phrasing that the tests have.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

from semparse.grammar import RuleSet

_SMOOTHING = 0.3


class Phrasing:
    def __init__(self, rules: RuleSet, usage: Counter[str]) -> None:
        """A word's class is the category of its heaviest entry."""
        self._classes: dict[str, Hashable] = {}
        for rule in sorted(rules.rules, key=lambda rule: -(1 if rule.weight is None else rule.weight)):
            if rule.word:
                self._classes.setdefault(rule.word.text, rule.lhs)
        self._pairs, self._counts = Counter[tuple[Hashable, ...]](), Counter[Hashable]()
        for text, count in usage.items():
            if len(pair := self._classed(text.split(" "))) == 2:
                self._pairs[pair] += count
                self._counts[pair[0]] += count
        self._total = self._counts.total() or 1

    def _classed(self, words: Sequence[str]) -> tuple[Hashable, ...]:
        return tuple(self._classes.get(word) or self._classes.get(word.lower(), word) for word in words)

    def logodds(self, words: Sequence[str]) -> float:
        """Of the tests having these neighbours, against chance. EDGE marks an end of the sentence."""
        counts = self._counts
        return sum(
            math.log((self._pairs[left, right] + _SMOOTHING) / (counts[left] * counts[right] / self._total + 1))
            for left, right in pairwise(self._classed(words))
        )
