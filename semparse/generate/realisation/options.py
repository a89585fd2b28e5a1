"""A grammar made ready for realising: each entry and rule with its flat meaning, its polarity and its cost."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from semparse.chart import Parser
from semparse.chart.steps import LazyCombiner, Step, rule_steps
from semparse.generate.realisation.costs import Costs
from semparse.generate.realisation.entries import ReverseLexicon
from semparse.generate.realisation.flat import FlatMeaning
from semparse.generate.realisation.indices import is_reflexive
from semparse.generate.realisation.polarity import Polarity, PolarityCounter, shape_of
from semparse.grammar import Rule, RuleSet, Vocabulary
from semparse.grammar.categories import name_of
from semparse.grammar.rules import Match
from semparse.logic import Const, Num
from semparse.logic.sorts import argument_types

_PASSING, _OPAQUE = FlatMeaning((-1, -1), ()), FlatMeaning((None,), ())  # for steps that have no meaning


class Option(NamedTuple):
    cost: float
    step: Step
    flat: FlatMeaning
    word: int | None = None  # an entry's symbol
    polarity: Polarity | None = None  # a combinator has none
    arity: int | None = None  # of a constant, if its category has a declared type
    idle: bool = False  # whether its meaning may be thrown away
    is_reflexive: bool = False


class ReverseGrammar:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, costs: Costs) -> None:
        self._grammar, self._costs = grammar, costs
        self.lexicon, self.parser = ReverseLexicon(grammar, vocabulary), Parser(grammar)
        self.combiner = self.parser.combiner
        self.polarities = PolarityCounter([*self.lexicon.shapes, (grammar.start, grammar.start)])
        self._unary, self.of_entry = self.combiner.unary([]), lru_cache(1 << 16)(self._of_entry)
        self.rules = [self.option(step) for rule, step in rule_steps(grammar) if not rule.word]
        defaults = [each.flat.implied for each in self.rules if each.flat.force and each.flat.implied]
        self.usual = Counter(defaults).most_common(1)[0][0] if defaults else frozenset()  # such as the present tense
        self.empty = [each for entry in self.lexicon.empty for each in self.of_entry(entry)]
        self.forces = {"statement", *[each.flat.force for each in (*self.rules, *self.empty) if each.flat.force]}
        self.in_rules = [self.combiner.symbols[each] for each in self.lexicon.in_rules]

    def _of_entry(self, entry: Rule) -> list[Option]:
        assert entry.word
        if entry.weight == 0:
            return []
        if self._grammar.lexicon and isinstance(self.combiner, LazyCombiner):
            ((symbol, _, _),) = self.combiner.seeds_of([entry.word.text], [Match(0, 1, (entry,))])
        else:
            symbol = self.combiner.symbols[entry.word]
        return [self.option(step, symbol) for _, step in self._unary(symbol) if step.rule == entry][:1]

    def option(self, step: Step, word: int | None = None) -> Option:
        rule, meaning = step.rule, step.meaning
        flat = self.lexicon.flat(meaning) if meaning else _PASSING if rule and len(rule.rhs) == 1 else _OPAQUE
        if rule is None:
            return Option(self._costs.of(step), step, flat)
        idle, declared = self.lexicon.may_idle(rule), self._grammar.types.get(name_of(rule.lhs) or "")
        arity = len(argument_types(declared)) if declared and type(meaning) in (Const, Num) else None
        polarity, reflexive = self.polarities.of(shape_of(rule)), not flat.predications and is_reflexive(flat.typing[0])
        return Option(self._costs.of(step, idle), step, flat, word, polarity, arity, idle, reflexive)
