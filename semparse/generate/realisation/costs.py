"""What each step costs in realising one formula, in nats. A grammar's weights alone would not favour plain words."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from semparse.chart.steps import QUANTUM, Step
from semparse.generate.realisation.chart import Use
from semparse.generate.realisation.entries import ReverseLexicon
from semparse.generate.realisation.flat import FlatMeaning
from semparse.generate.realisation.goal import IDLE, Bag, Fit, Goal
from semparse.grammar import Rule, RuleSet
from semparse.logic import Free
from semparse.semantics.form import TRUE

WORD = 1.0
COMBINATOR = 1.5  # for raising or composing
UNSAID = 0.4  # for each name that a step presupposes or implies and the formula lacks, such as `past`
COPY = 0.5
_LEAST = 0.02

_PASSING = FlatMeaning((-1, -1), (), frozenset(), frozenset(), None)
_OPAQUE = FlatMeaning((None,), (), frozenset(), frozenset(), None)


class Costs:
    def __init__(self, goal: Goal, force: str, lexicon: ReverseLexicon, usual: frozenset[str], rarity: Callable[[Rule], float]) -> None:
        self.goal, self._force, self._lexicon, self._usual, self._rarity = goal, force, lexicon, usual, rarity
        self._uses: dict[int, list[Use]] = {}
        self._options: dict[int, tuple[Step, float, list[Fit], Bag]] = {}
        self.least: dict[Bag, float] = dict.fromkeys(goal.predications, math.inf)  # for one of each predication
        self.implied = 0

    def estimate(self, steps: Iterable[Step]) -> None:
        """Share each step's cost among the predications that it expresses."""
        for step in steps:
            _, cost, fits, implied = self._option(step)
            self.implied |= implied if fits else 0
            for fit in fits:
                if fit.bag and fit.copies == 1:
                    own = [counter for counter in self.least if counter & fit.bag]
                    for counter in own:
                        self.least[counter] = min(self.least[counter], cost / len(own))
        self.least |= {counter: 0.0 for counter in self.least if counter & self.implied}

    def share(self, bag: Bag) -> float:
        return sum([(bag & each) // (each & -each) * cost for each, cost in self.least.items() if bag & each])

    def _option(self, step: Step) -> tuple[Step, float, list[Fit], Bag]:
        if found := self._options.get(id(step)):
            return found
        goal, rule = self.goal, step.rule
        unary = rule and len(rule.rhs) == 1
        flat = self._lexicon.flat(step.meaning, goal.labels) if step.meaning else _PASSING if unary else _OPAQUE
        fits = goal.fits(flat) if flat.force in (None, self._force) else []
        if rule and self._lexicon.may_idle(rule):
            fits = [*fits, Fit((IDLE,), 0)]
        cost = self._rarity(rule) - step.logweight if rule else 0 if step.combinator in ("<", ">") else COMBINATOR
        cost += UNSAID * len((flat.unsaid | flat.implied) - goal.labels - self._usual)
        self._options[id(step)] = found = step, max(cost, _LEAST), fits, goal.counters(flat.implied)
        return found

    def uses(self, step: Step) -> list[Use]:
        if (found := self._uses.get(id(step))) is None:
            _, cost, fits, implied = self._option(step)
            found = self._uses[id(step)] = []
            for typing, bag, copies in fits:
                whole = cost * copies + COPY * (copies > 1)
                share = self.share(bag) if bag else 0
                found.append(Use(step._replace(score=-max(whole, share)), typing, bag, implied, max(whole - share, 0)))
        return found
