"""What a grammar's sentences are generated from: its entries, its unfolded or pruned rules, and class bigrams."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise, starmap
from weakref import WeakKeyDictionary

from semparse.api import Grammar
from semparse.authoring.generate.core import Core
from semparse.authoring.generate.unfolding import UnfoldedGrammar
from semparse.chart.diagnosis.usage import EDGE, is_wide, usage, words_of
from semparse.chart.steps import Memo
from semparse.grammar import Rule, RuleSet, spelt_out
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.normal_form import MOST_WORDS

_SMOOTHING = 0.3


class SentenceSource:
    def __init__(self, rules: RuleSet, usage: Counter[str]) -> None:
        self.rules, self.usage, self._wide = rules, usage, is_wide(rules)
        self.cores = Memo[int, Core](lambda work: Core(rules, usage, work))

    @cached_property
    def unfolding(self) -> UnfoldedGrammar:
        return UnfoldedGrammar(self.rules)

    @cached_property
    def bigrams(self) -> ClassBigrams:
        return ClassBigrams(self.rules, self.usage)

    def unfolds(self, length: float) -> bool:
        """Whether `unfolding` now has all the sentences of so many words."""
        return not self._wide and self.unfolding.reaches(length)


_sources: WeakKeyDictionary[Grammar, SentenceSource] = WeakKeyDictionary()


def source_of(grammar: Grammar) -> SentenceSource:
    """Unfolding is the costly part of generating, so it lasts as long as the grammar does."""
    if grammar not in _sources:
        counts = usage(grammar.rules, grammar.vocabulary)
        _sources[grammar] = SentenceSource(_spelt_out(grammar, words_of(counts)), counts)
    return _sources[grammar]


def _spelt_out(grammar: Grammar, words: list[str]) -> RuleSet:
    """The rules with entries for these words, and for more of each family's first words if these are few."""
    rules, vocabulary = grammar.rules, grammar.vocabulary
    if not isinstance(vocabulary, OpenVocabulary):
        return rules
    chain = vocabulary.chain

    def anywhere(word: str) -> list[Rule]:
        """The entries that a word has both first and in mid-sentence, where a capital may make it a name."""
        as_first = {(rule.lhs, rule.meaning) for rule in chain.entries(word, word != word.lower())}
        return [rule for rule in chain.entries(word, False) if (rule.lhs, rule.meaning) in as_first]

    entries = [rule for word in words for rule in chain.listed(word) or anywhere(word) if rule.template]
    return spelt_out(replace(rules, rules=rules.rules + entries), most=max(0, MOST_WORDS - 2 * len(words)))


class ClassBigrams:
    """A bigram model over word classes (Brown et al. 1992), from the grammar's tests.

    Weights do not say which words go together, so a draw by them alone may be five names in a row. To draw several and
    resample one by this model (Rubin 1987) favours the phrasing of the tests.
    """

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

    def pmi(self, left: Hashable, right: Hashable) -> float:
        """The smoothed pointwise mutual information of two adjacent classes."""
        by_chance = self._counts[left] * self._counts[right] / self._total
        return math.log((self._pairs[left, right] + _SMOOTHING) / (by_chance + 1))

    def logodds(self, sentence: Sequence[str]) -> float:
        return sum(starmap(self.pmi, pairwise(map(self.class_of, [EDGE, *sentence, EDGE]))))


def _classes(rules: Iterable[Rule]) -> dict[str, Hashable]:
    """A word's class is the category of its heaviest entry, or of the first of those."""
    heaviest_first = sorted(rules, key=lambda rule: -(1 if rule.weight is None else rule.weight))
    return {rule.word.text: rule.lhs for rule in reversed(heaviest_first) if rule.word}
