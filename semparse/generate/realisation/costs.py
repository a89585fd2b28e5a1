"""What each step costs in realising a formula. A grammar's weights rank a word's entries, but do not say which words
and constructions are the plain ones. Its `%usage` does, or else the words of its tests."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Container

from semparse.chart.steps import Step
from semparse.generate.realisation.usage import Usage, words_of

_WORD = 0.3
_RARE = 0.5  # for each nat of an entry's surprise
_RULE, _IDLE = 0.5, 0.2  # the share of that for a rule, and for a word that a construction asks for by name
_NEW_WORD = 0.002  # the share of one unseen word in the count of those that were seen once
_UNSEEN = 0.1  # the count of anything else
_WRITTEN = 0.7  # for each nat of the grammar's own weight
_COMBINATOR = 1.5  # for raising or composing
_GUESS, _MARKED = 1.0, 3.0
_LEAST = 0.1


class Costs:
    def __init__(self, usage: Usage | None, tested: Counter[str], marked: Container[str]) -> None:
        self._marked = marked
        self._usage, self._tested, self._commonest = usage, tested, max(tested.values(), default=0)

    def of(self, step: Step, idle: bool = False) -> float:
        if step.rule is None:
            return _LEAST if step.combinator in ("<", ">") else _COMBINATOR
        words = words_of(step.rule).split()
        if self._usage:
            surprise = self._surprise(self._usage, step) * (_IDLE if idle else 1 if words else _RULE)
        else:
            surprise = sum(1 + math.log((self._commonest + 1) / (self._tested[word] + 1)) / 2 for word in words)
        cost = _WORD * len(words) + _RARE * surprise + _GUESS * bool(step.rule.guess) - _WRITTEN * step.logweight
        return max(cost, _LEAST) + _MARKED * (words_of(step.rule) in self._marked)

    @staticmethod
    def _surprise(usage: Usage, step: Step) -> float:
        """In a sentence; or where its category is needed, if that is rare: "than" is no surprise after "taller"."""
        own, new = usage.count(step)
        return max(math.log(min(usage.rivals(step) + 1, usage.sentences) / (own + _NEW_WORD * new + _UNSEEN)), 0)
