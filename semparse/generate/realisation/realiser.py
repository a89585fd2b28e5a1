"""From a formula to sentences. The chart proposes derivations, and those that compose to the formula are kept."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile

from semparse.chart import Derivation, Parser, Ranking
from semparse.chart.steps import LazyCombiner, Memo, Seed, Step, rule_steps
from semparse.errors import SemparseError
from semparse.generate.realisation.chart import PhraseForest, RealisationChart
from semparse.generate.realisation.costs import WORD, Costs
from semparse.generate.realisation.entries import ReverseLexicon
from semparse.generate.realisation.equivalence import is_variant
from semparse.generate.realisation.flat import labels
from semparse.generate.realisation.goal import Goal
from semparse.generate.words import WordUsage
from semparse.grammar import Rule, RuleSet, Vocabulary, Word
from semparse.grammar.features import Value
from semparse.grammar.rules import Match
from semparse.limits import PHRASES
from semparse.logic import Term, is_lambda
from semparse.semantics import Interpreter, Reading
from semparse.semantics.form import eventful_view
from semparse.semantics.reading import asserted

STATS = Counter()
MARGIN = 0.7
_BATCH = 24
LOOSE = 2.0
RARE = 0.35


class NoSentenceError(SemparseError):
    status = "no-sentence"


class Realiser:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, interpreter: Interpreter, strict: RuleSet, usage) -> None:
        self.grammar, self._interpreter, self.usage = grammar, interpreter, usage
        self._lexicon, self._combiner = ReverseLexicon(grammar, vocabulary), Parser(grammar).combiner
        self._rules = [step for rule, step in rule_steps(grammar) if not rule.word]
        flat = [self._lexicon.flat(step.meaning, ()) for step in self._rules if step.meaning]
        self._usual = frozenset[str]().union(*[each.implied for each in flat if each.force])
        self._files = {rule.place.source.name for rule in strict.rules}
        self._files |= {line.place.source.name for line in (strict.lexicon.lines if strict.lexicon else ())}
        self._seeds: dict[int, tuple[Rule, int]] = {}
        self._counts = Counter(word for each in usage._tested for word in each)
        self._rarities = {}

    def _rarity(self, rule: Rule) -> float:
        words = [word for item in rule.rhs if type(item) is Word for word in item.text.split()]
        loose = (rule.template or rule.place).source.name not in self._files
        top = max(self._counts.values(), default=0) if not hasattr(self, "_top") else self._top
        self._top = top
        return LOOSE * loose + sum(WORD + RARE * math.log((top + 1) / (self._counts[word] + 1)) for word in words)

    def _seed(self, rule: Rule) -> int:
        if id(rule) not in self._seeds:
            assert rule.word
            if self.grammar.lexicon and isinstance(self._combiner, LazyCombiner):
                ((symbol, _, _),) = self._combiner.seeds_of([rule.word.text], [Match(0, 1, (rule,))])
            else:
                symbol = self._combiner.symbols[rule.word]
            self._seeds[id(rule)] = rule, symbol
        return self._seeds[id(rule)][1]

    def derivations(self, formula: Term, force: str, root: Value) -> Iterator[list[tuple[float, Derivation]]]:
        goal = Goal(formula)
        words = dict.fromkeys([self._seed(rule) for rule in self._lexicon.entries(goal.labels) if rule.weight != 0], False)
        words |= dict.fromkeys([self._combiner.symbols[each] for each in self._lexicon.in_rules], True)
        seeds: list[Seed] = [(symbol, 0, 1) for symbol in words]
        costs, unary = Costs(goal, force, self._lexicon, self._usual, self._rarity), self._combiner.unary(seeds)
        costs.estimate([*self._rules, *[step for symbol in words for _, step in unary(symbol)]])
        if lacking := [goal.predications[each].label for each, cost in costs.least.items() if cost == math.inf]:
            raise NoSentenceError(f"no word for {lacking}")
        chart = self.chart = RealisationChart(self._combiner, goal, root, seeds, costs.uses)
        for symbol, in_rules in words.items():
            chart.add_word(symbol, in_rules)
        STATS["words"] += len(words)
        floor, bound, work = costs.share(goal.whole), -1.0, 0
        seen = set()
        while chart.frontier < math.inf:
            bound = math.inf
            while chart.frontier <= bound and chart.frontier < math.inf:
                STATS["pops"] += 1
                PHRASES.check(work := work + 1, "no sentence was found")
                if chart.complete and bound == math.inf:
                    bound = chart.frontier + MARGIN
                chart.advance()
            if not chart.complete:
                return
            scored = ((-sum([node.step.score for node in each.nodes()]), each) for each in Ranking(PhraseForest(chart)))
            sure = takewhile(lambda each: each[0] <= floor + chart.frontier, scored)
            new = ((cost, each) for cost, each in sure if (key := tuple([id(n.step) for n in each.nodes()])) not in seen and not seen.add(key))
            while batch := list(islice(new, _BATCH)):
                STATS["derivations"] += len(batch)
                PHRASES.check(work := work + 10 * len(batch), "no sentence was found")
                yield batch

    def candidates(self, formula: Term, force: str, root: Value) -> Iterator[tuple[str, ...]]:
        known, wanted = labels(formula), asserted(formula)
        for batch in self.derivations(formula, force, root):
            for cost, each in batch:
                tokens: list[str] = []
                placed = _placed(each, tokens)
                STATS["composed"] += 1
                for reading in islice(self._interpreter.readings_of(placed, root, tuple(tokens)), 24):
                    if is_variant(asserted(reading.formula), wanted):
                        yield tuple(tokens)
                        break


def _placed(node: Derivation, tokens: list[str]) -> Derivation:
    start, children = len(tokens), list[Derivation | Word]()
    for child in node.children:
        if isinstance(child, Word):
            tokens += child.text.split()
        children.append(child if isinstance(child, Word) else _placed(child, tokens))
    return Derivation(node.category, node.step, tuple(children), start, len(tokens))
