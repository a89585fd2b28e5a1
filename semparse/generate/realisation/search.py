"""The derivations whose words cover a formula, cheapest first, in ever wider beams. Not all compose to it."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter

from semparse.chart import Forest
from semparse.chart.steps import Memo, Step
from semparse.generate.realisation.chart import PhraseForest, RealisationChart, StepUse
from semparse.generate.realisation.goal import IDLE, Bag, Fit, Goal
from semparse.generate.realisation.options import Option, ReverseGrammar
from semparse.generate.realisation.polarity import usable
from semparse.grammar.features import Value
from semparse.limits import PHRASES

_NARROWEST, _WIDER = 2.7, 1.4
_DEPTH = 16  # derivations from a beam, for each unit of its width

# What a step costs besides, for one formula.
_UNSAID = 1.5  # if it has a detail or gives a value that the formula lacks, such as `past`
_CONTRARY = 3.0  # if it gives a value that a detailed formula does not have
_CALLED_FOR = 2.5  # less, if it gives a value that the formula has and that is not the usual one
_COVERT = 2.0  # for a noun phrase whose quantifier no word says, as in "dogs" or "the dogs"
_PRESUPPOSING = 0.3
_OTHER_FORCE = 5.0  # than the formula suggests
_COPY, _UNSURE = 0.5, 3.5  # for a meaning that is used twice, and a pronoun that guesses a gender

_Choice = tuple[Option, list[StepUse]]


class DerivationSearch:
    def __init__(self, grammar: ReverseGrammar, goal: Goal, force: str, forced: bool) -> None:
        """Unless it is `forced`, the force is only the likeliest."""
        self._grammar, self._goal, self._force, self._forced, self._work = grammar, goal, force, forced, 0
        known = {*goal.occurrences, *[each.label for flat, _, _ in goal.pronouns for each in flat.predications]}
        entries = grammar.lexicon.entries(known, goal.occurrences, goal.pieces)
        self._choices = self._with_contributions(
            [*grammar.rules, *[it for each in entries for it in grammar.of_entry(each)]]
        )
        self._least = dict.fromkeys(goal.predications, math.inf)  # that each predication can cost
        for each in (each for _, found in self._choices for each in found if each.bag):
            for bit in filter(each.bag.__and__, self._least):
                self._least[bit] = min(self._least[bit], -each.step.score / each.bag.bit_count())
        self._share = Memo[Bag, float](lambda bag: sum([cost for bit, cost in self._least.items() if bit & bag]))
        self._by_combinator = Memo[Step, list[StepUse]](lambda step: self._contributions(grammar.option(step)))
        self.wordless = [goal.predications[bit] for bit, cost in self._least.items() if cost == math.inf]
        self.said: set[Bag] = set()  # the bags of the phrases in the last beam

    def spend(self, work: int) -> None:
        self._work += work
        PHRASES.check(self._work if work else 0, "the search was given up")

    def rounds(self, root: Value) -> Iterator[tuple[Forest, int | None]]:
        """Each beam's derivations, with how many are worth trying before the next."""
        priced = [(cost, each) for each in self._grammar.empty if (cost := self._cost(each)) < math.inf]
        empty, width, taken, last = sorted(priced, key=itemgetter(0)), _NARROWEST, 0, False
        while not last:
            more = [each for _, each in empty[taken : bisect_right(empty, width, key=itemgetter(0))]]
            self._choices += self._with_contributions(more)
            within = [(option, near) for option, found in self._choices if (near := self._within(found, width))]
            chart, taken = self._chart(within, root, width), taken + len(more)
            last = not chart.pruned and taken == len(empty) and within == self._choices
            if complete := chart.complete(root):
                yield PhraseForest(chart, complete), None if last else int(_DEPTH * width)
            width *= _WIDER

    def _within(self, contributions: list[StepUse], width: float) -> list[StepUse]:
        return [each for each in contributions if -each.step.score - self._share[each.bag] <= width]

    def _chart(self, choices: list[_Choice], root: Value, width: float) -> RealisationChart:
        grammar = self._grammar
        kept = usable(grammar.polarities.of((root, root)), [each.polarity for each, _ in choices if each.polarity])
        choices = [(option, found) for option, found in choices if option.polarity in kept]
        by_rule = {id(option.step.rule): found for option, found in choices}

        def contributions(step: Step) -> Sequence[StepUse]:
            return by_rule.get(id(step.rule), ()) if step.rule else self._by_combinator[step]

        words = {option.word: False for option, _ in choices if option.word is not None}
        chart = RealisationChart(grammar.combiner, self._goal, contributions, self._share.__getitem__, width)
        chart.fill(words | dict.fromkeys(grammar.in_rules, True), self.spend)
        self.said = {each.bag for each in chart.ways}
        return chart

    def _with_contributions(self, options: list[Option]) -> list[_Choice]:
        return [(each, found) for each in options if (found := self._contributions(each))]

    def _contributions(self, option: Option) -> list[StepUse]:
        goal, flat = self._goal, option.flat
        fits = [(each, _COPY * (each.copies > 1)) for each in goal.fits(flat, option.arity)]
        fits += [(each, _UNSURE * (not sure)) for each, sure in goal.anaphoric_fits(flat)]
        fits += [(Fit((IDLE,), 0), 0.0)] * option.idle
        cost = self._cost(option) if fits else 0
        found = [StepUse(option.step._replace(score=-cost - more), each.typing, each.bag) for each, more in fits]
        return found if cost < math.inf else []

    def _cost(self, option: Option) -> float:
        flat, goal, usual = option.flat, self._goal, self._grammar.usual
        if option.word is not None and flat.presupposed and not (flat.predications or flat.implied or goal.presupposed):
            return math.inf  # "too" or "again" would only add a presupposition
        details = flat.details - self._grammar.lexicon.values
        asides = details | flat.presupposed
        if option.is_reflexive:
            cost = option.cost / 3 if goal.reflexive else option.cost
        else:
            cost = option.cost / 2 if goal.detailed and asides and asides <= goal.labels else option.cost
        cost += _UNSAID * bool(details - goal.labels) + _PRESUPPOSING * bool(flat.presupposed - goal.labels)
        if option.word is None and type(flat.typing[0]) is int:
            cost += _COVERT * any(each.label in ("%all", "%exists") for each in flat.predications)
        if flat.force not in (None, self._force):
            cost += math.inf if self._forced else _OTHER_FORCE
        if flat.implied - goal.labels - usual:
            return cost + (_CONTRARY if goal.detailed else _UNSAID)
        return max(cost - _CALLED_FOR, cost / 4) if goal.detailed and flat.implied - usual else cost
