"""What each step costs in realising a formula. A grammar's weights rank a word's entries, but do not say which words
and constructions are the plain ones. Its `%usage` does, or else the words of its tests."""

from __future__ import annotations

import math
import os
from collections import Counter

from semparse.chart.steps import Step
from semparse.generate.realisation.usage import Usage, words_of

def P(n, d): return float(os.environ.get(n, d))
_WORD = P("WORD", 0.3)
_RARE = P("RARE", 0.5)  # for each nat of a step's surprise
_NEW_WORD = P("NEW", 0.002)  # the share of one unseen word in the count of those seen once
_UNSEEN = P("UNSEEN", 0.1)
_COMBINATOR = P("COMB", 1.5)  # for raising or composing
_GUESS = P("GUESS", 1.0)
_LEAST = P("LEAST", 0.1)


class Costs:
    def __init__(self, usage: Usage | None, tested: Counter[str]) -> None:
        self._usage, self._tested, self._commonest = usage, tested, max(tested.values(), default=0)

    def of(self, step: Step, idle: bool = False) -> float:
        if step.rule is None:
            return _LEAST if step.combinator in ("<", ">") else _COMBINATOR
        words = words_of(step.rule).split()
        if self._usage:
            own, new = self._usage.count(step)
            surprise = math.log(min(self._usage.rivals(step) + 1, P('CAP', 1) * self._usage.sentences) / (own + _NEW_WORD * new + _UNSEEN))
            surprise *= (not idle or 0.2)
            surprise *= 1 if words else P("RULE", 0.5)
        else:
            surprise = sum(1 + math.log((self._commonest + 1) / (self._tested[word] + 1)) / 2 for word in words)
        cost = _WORD * len(words) + _RARE * max(surprise, 0) + _GUESS * bool(step.rule.guess)
        return max(cost - P("WEIGHT", 0.7) * step.logweight, _LEAST)
