"""The derivations whose words cover a formula, cheapest first, in ever wider beams. Not all compose to it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from semparse.chart import Derivation, Ranking
from semparse.chart.steps import Memo, Step
from semparse.generate.realisation.chart import Contribution, PhraseForest, RealisationChart
from semparse.generate.realisation.costs import P
from semparse.generate.realisation.goal import IDLE, Bag, Fit, Goal
from semparse.generate.realisation.options import Option, ReverseGrammar
from semparse.generate.realisation.polarity import usable
from semparse.grammar.features import Value
from semparse.limits import PHRASES

_NARROWEST, _WIDER = P("W0", 2.5), P("W1", 1.4)
_DEPTH = P("DEPTH", 16)  # derivations from a beam, for each unit of its width

# What a step costs besides, for one formula.
_UNSAID = P("UNSAID", 1.0)  # if it implies or presupposes what a plain formula does not say, such as `past`
_CONTRARY = P("CONTRARY", 3.0)  # if it gives a value that a detailed formula does not have
_OTHER_FORCE = 5.0  # than the formula suggests
_COPY, _PRONOUN, _UNSURE = 0.5, P("PRON", 0.0), 3.5

_Choice = tuple[Option, list[Contribution]]


class DerivationSearch:
    def __init__(self, grammar: ReverseGrammar, goal: Goal, force: str, forced: bool) -> None:
        """Unless it is `forced`, the force is only the likeliest."""
        self._grammar, self._goal, self._force, self._forced, self._work = grammar, goal, force, forced, 0
        known = {*goal.occurrences, *[each.label for flat, _, _ in goal.pronouns for each in flat.predications]}
        entries = grammar.lexicon.entries(known, goal.occurrences, goal.pieces)
        self._choices = self._with_contributions([*grammar.rules, *[it for each in entries for it in grammar.of_entry(each)]])
        self._least = dict.fromkeys(goal.predications, math.inf)  # that each predication can cost
        for each in (each for _, found in self._choices for each in found if each.bag):
            for bit in filter(each.bag.__and__, self._least):
                self._least[bit] = min(self._least[bit], -each.step.score / each.bag.bit_count())
        self._share = Memo[Bag, float](lambda bag: sum([cost for bit, cost in self._least.items() if bit & bag]))
        self._by_combinator = Memo[Step, list[Contribution]](lambda step: self._contributions(grammar.option(step)))
        self.wordless = [goal.predications[bit] for bit, cost in self._least.items() if cost == math.inf]
        self.said: set[Bag] = set()  # the bags of the phrases in the last beam

    def spend(self, work: int) -> None:
        self._work += work
        PHRASES.check(self._work if work else 0, "the search was given up")

    def rounds(self, root: Value) -> Iterator[Iterator[Derivation]]:
        """Each has those of the round before."""
        empty, width, taken, last = self._grammar.empty, _NARROWEST, 0, False
        while not last:
            more = list(takewhile(lambda each: each.cost <= width, empty[taken:]))  # noqa: B023
            self._choices += self._with_contributions(more)
            within = [(option, near) for option, found in self._choices if (near := self._within(found, width))]
            chart, taken = self._chart(within, root, width), taken + len(more)
            last = not chart.pruned and taken == len(empty) and within == self._choices
            if complete := chart.complete(root):
                yield islice(Ranking(PhraseForest(chart, complete)), None if last else int(_DEPTH * width))
            width *= _WIDER

    def _within(self, contributions: list[Contribution], width: float) -> list[Contribution]:
        return [each for each in contributions if -each.step.score - self._share[each.bag] <= width]

    def _chart(self, choices: list[_Choice], root: Value, width: float) -> RealisationChart:
        grammar = self._grammar
        kept = usable(grammar.polarities.of((root, root)), [each.polarity for each, _ in choices if each.polarity])
        choices = [(option, found) for option, found in choices if option.polarity in kept]
        by_rule = {id(option.step.rule): found for option, found in choices}

        def contributions(step: Step) -> Sequence[Contribution]:
            return by_rule.get(id(step.rule), ()) if step.rule else self._by_combinator[step]

        words = {option.word: False for option, _ in choices if option.word is not None}
        chart = RealisationChart(grammar.combiner, self._goal, contributions, self._share.__getitem__, width)
        chart.fill(words | dict.fromkeys(grammar.in_rules, True), self.spend)
        self.said = {each.bag for each in chart.ways}
        return chart

    def _with_contributions(self, options: list[Option]) -> list[_Choice]:
        return [(each, found) for each in options if (found := self._contributions(each))]

    def _contributions(self, option: Option) -> list[Contribution]:
        goal, flat = self._goal, option.flat
        fits = [(each, _COPY * (each.copies > 1)) for each in goal.fits(flat, option.arity)]
        fits += [(each, _PRONOUN if sure else _UNSURE) for each, sure in goal.anaphoric_fits(flat)]
        fits += [(Fit((IDLE,), 0), 0.0)] * option.idle
        cost = self._cost(option) if fits else 0
        found = [Contribution(option.step._replace(score=-cost - more), each.typing, each.bag) for each, more in fits]
        return found if cost < math.inf else []

    def _cost(self, option: Option) -> float:
        flat, goal, cost = option.flat, self._goal, option.cost
        if flat.force not in (None, self._force):
            cost += math.inf if self._forced else _OTHER_FORCE
        contrary = flat.implied - goal.labels - (self._grammar.usual if flat.force or not goal.detailed else set())
        cost += (_CONTRARY if goal.detailed and contrary - self._grammar.usual else _UNSAID) * bool(contrary)
        if unsaid := (flat.details | flat.presupposed) - self._grammar.lexicon.values:
            cost = cost + _UNSAID if unsaid - goal.labels else cost / 2 if goal.detailed else cost
        return cost
