"""The derivations whose words cover a formula, cheapest first, in ever wider beams. Not all compose to it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import islice, takewhile
from operator import or_
from typing import NamedTuple

from semparse.chart import Derivation, Parser, Ranking
from semparse.chart.steps import LazyCombiner, Memo, Step, rule_steps
from semparse.generate.realisation.chart import Contribution, PhraseForest, RealisationChart
from semparse.generate.realisation.costs import COPY, FORCE, UNSAID, Costs, P
from semparse.generate.realisation.entries import ReverseLexicon
from semparse.generate.realisation.flat import FlatMeaning
from semparse.generate.realisation.goal import IDLE, Fit, Goal
from semparse.generate.realisation.polarity import Polarities, Polarity, shape_of, usable
from semparse.grammar import Rule, RuleSet, Vocabulary
from semparse.grammar.categories import name_of
from semparse.grammar.features import Value
from semparse.grammar.rules import Match
from semparse.limits import PHRASES
from semparse.logic import Const, Num
from semparse.logic.sorts import argument_types

_NARROWEST, _WIDER = P("W0", 2.5), P("W1", 1.4)
_DEPTH = P('DEPTH', 16)
_PASSING = FlatMeaning((-1, -1), (), frozenset(), frozenset(), None)
_OPAQUE = FlatMeaning((None,), (), frozenset(), frozenset(), None)


class Option(NamedTuple):
    """An entry or a rule, for formulas that have some details."""

    cost: float
    step: Step
    word: int | None  # an entry's symbol
    flat: FlatMeaning
    polarity: Polarity
    arity: int | None  # of a constant, if its category has a declared type
    idle: bool


class Force(NamedTuple):
    name: str
    given: bool  # or else it is only what the formula suggests


def with_force(options: list[Option], force: Force) -> list[Option]:
    own = [each for each in options if each.flat.force in (None, force.name)]
    others = [] if force.given else [each for each in options if each.flat.force not in (None, force.name)]
    return own + [each._replace(cost=each.cost + FORCE, step=each.step._replace(score=-each.cost - FORCE)) for each in others]


class ReverseGrammar:
    """What the searches with one grammar share."""

    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, costs: Costs) -> None:
        self.grammar, self.costs = grammar, costs
        self.lexicon, self.combiner = ReverseLexicon(grammar, vocabulary), Parser(grammar).combiner
        self.polarities = Polarities([*self.lexicon.shapes, (grammar.start, grammar.start)])
        self._rules = [step for rule, step in rule_steps(grammar) if not rule.word]
        self._arities: dict[str | None, int] = {name: len(argument_types(kind)) for name, kind in grammar.types.items()}
        flat = [self.lexicon.flat(step.meaning, ()) for step in self._rules if step.meaning]
        self._usual = frozenset[str]().union(*[each.implied for each in flat if each.force])  # the default tense
        self._entries = Memo(self._entry)
        self.of_entry, self.always = lru_cache(1 << 16)(self._of_entry), lru_cache(1 << 6)(self._always)

    def _entry(self, entry: Rule) -> tuple[int, list[Step]]:
        assert entry.word
        if self.grammar.lexicon and isinstance(self.combiner, LazyCombiner):
            ((symbol, _, _),) = self.combiner.seeds_of([entry.word.text], [Match(0, 1, (entry,))])
        else:
            symbol = self.combiner.symbols[entry.word]
        return symbol, [step for _, step in self.combiner.unary([])(symbol) if step.rule == entry]

    def _of_entry(self, entry: Rule, known: frozenset[str]) -> list[Option]:
        symbol, steps = self._entries[entry] if entry.weight != 0 else (0, [])
        return [self.option(step, symbol, known) for step in steps]

    def _always(self, known: frozenset[str], force: Force) -> tuple[list[Option], list[Option]]:
        """The rules, and the entries that need no label, cheapest first."""
        rules = [self.option(step, None, known) for step in self._rules]
        entries = [each for entry in self.lexicon.empty for each in self.of_entry(entry, known)]
        return with_force(rules, force), sorted(with_force(entries, force), key=lambda each: each.cost)

    def option(self, step: Step, word: int | None, known: frozenset[str]) -> Option:
        rule = step.rule
        if step.meaning:
            flat = self.lexicon.flat(step.meaning, known)
        else:
            flat = _PASSING if rule and len(rule.rhs) == 1 else _OPAQUE
        cost = self.costs.of(step, bool(rule and self.lexicon.may_idle(rule))) + UNSAID * min(len((flat.unsaid | flat.implied) - known - self._usual), P("UM", 2))
        step = step._replace(score=-cost)
        if rule is None:
            return Option(cost, step, word, flat, Polarity(0, 0, 0, False), None, False)
        arity = self._arities.get(name_of(rule.lhs)) if type(step.meaning) in (Const, Num) else None
        return Option(cost, step, word, flat, self.polarities.of(shape_of(rule)), arity, self.lexicon.may_idle(rule))


class DerivationSearch:
    def __init__(self, grammar: ReverseGrammar, goal: Goal, force: Force) -> None:
        self._grammar, self._goal, self._force, self._work = grammar, goal, force, 0
        timed = any(each.eventive and each.label in grammar.lexicon.values for each in goal.predications.values())
        self._prepare(frozenset(goal.labels) if timed else frozenset())
        if self.wordless and not timed:
            self._prepare(frozenset(goal.labels))

    def _prepare(self, known: frozenset[str]) -> None:
        """`known` has the labels of the details that are to be said."""
        grammar, goal = self._grammar, self._goal
        self._known = known = known & grammar.lexicon.detailed
        rules, self._empty = grammar.always(known, self._force)
        entries = [each for entry in grammar.lexicon.entries(goal.labels, goal.pieces) for each in grammar.of_entry(entry, known)]
        options = rules + with_force(entries, self._force)
        implied = frozenset[str]().union(*[each.flat.implied for each in (*options, *self._empty)]) if known else ()
        goal.implicit = goal.bag_of(known.intersection(implied))
        self._options = [(each, found) for each in options if (found := self._contributions(each))]
        said = reduce(or_, [each.bag for _, found in self._options for each in found], goal.implicit)
        least = dict.fromkeys(goal.predications, math.inf)  # that one of each predication can cost
        for each in (each for _, found in self._options for each in found if each.bag):
            own = [counter for counter in least if counter & each.bag]
            least |= {counter: min(least[counter], -each.step.score / len(own)) for counter in own}
        self._share = Memo(lambda bag: sum([cost for counter, cost in least.items() if counter & bag]))
        self.wordless = [each for counter, each in goal.predications.items() if not counter & said]

    def spend(self, work: int = 1) -> None:
        self._work += work
        PHRASES.check(self._work, "no sentence was found")

    def rounds(self, root: Value) -> Iterator[Iterator[Derivation]]:
        """Each has those of the round before."""
        grammar, width, options, taken = self._grammar, _NARROWEST, self._options, 0
        while True:
            more = list(takewhile(lambda each: each.cost <= width, self._empty[taken:]))
            options, taken = options + [(each, self._contributions(each)) for each in more], taken + len(more)
            within = [(each, near) for each, found in options if (near := [it for it in found if -it.step.score - self._share[it.bag] <= width])]
            kept = usable(grammar.polarities.of((root, root)), [each.polarity for each, found in within])
            chosen = [(each, found) for each, found in within if each.polarity in kept]
            by_rule = {id(each.step.rule): found for each, found in chosen}
            by_combinator = Memo(lambda step: self._contributions(grammar.option(step, None, self._known)))
            words = dict.fromkeys([each.word for each, _ in chosen if each.word is not None], False)
            words |= dict.fromkeys([grammar.combiner.symbols[each] for each in grammar.lexicon.in_rules], True)

            def contributions(step: Step) -> Sequence[Contribution]:
                return by_rule.get(id(step.rule), ()) if step.rule else by_combinator[step]

            chart = RealisationChart(grammar.combiner, self._goal, contributions, self._share.__getitem__, width)
            self.width = width; self.chart = chart; self.kept = len(options), len(chosen)
            chart.fill(words, self.spend)
            last = not chart.pruned and taken == len(self._empty) and within == [each for each in options if each[1]]
            if complete := chart.complete(root):
                yield islice(Ranking(PhraseForest(chart, complete)), None if last else int(_DEPTH * width))
            if last:
                return
            width *= _WIDER

    def _contributions(self, option: Option) -> list[Contribution]:
        goal, flat, step = self._goal, option.flat, option.step
        implied = goal.implicit and goal.bag_of(flat.implied) & goal.implicit
        fits = goal.fits(flat, option.arity) + [Fit((IDLE,), 0)] * option.idle
        return [
            Contribution(step if copies == 1 else step._replace(score=step.score - COPY), typing, bag, implied)
            for typing, bag, copies in fits
        ]
