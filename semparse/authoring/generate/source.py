"""What a grammar's sentences are made from: its words spelt out, and all its categories or only their core."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

from semparse.api import Grammar
from semparse.authoring.generate.core import Core
from semparse.authoring.generate.phrasing import Phrasing
from semparse.authoring.generate.unfolding import Unfolding
from semparse.chart.diagnosis.usage import is_wide, usage, words_of
from semparse.chart.steps import Memo
from semparse.grammar import Rule, RuleSet, spelt_out
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.normal_form import MOST_WORDS


class Source:
    def __init__(self, rules: RuleSet, usage: Counter[str]) -> None:
        self.rules, self.usage, self._wide = rules, usage, is_wide(rules)
        self.cores = Memo[int, Core](lambda work: Core(rules, usage, work))

    @cached_property
    def unfolding(self) -> Unfolding:
        return Unfolding(self.rules)

    @cached_property
    def phrasing(self) -> Phrasing:
        return Phrasing(self.rules, self.usage)

    def unfolds(self, length: float) -> bool:
        """Whether `unfolding` now has all the sentences of so many words."""
        return not self._wide and self.unfolding.reaches(length)


_sources: WeakKeyDictionary[Grammar, Source] = WeakKeyDictionary()


def source_of(grammar: Grammar) -> Source:
    """Unfolding is the costly part of generating, so it lasts as long as the grammar does."""
    if grammar not in _sources:
        counts = usage(grammar.rules, grammar.vocabulary)
        _sources[grammar] = Source(_spelt_out(grammar, words_of(counts)), counts)
    return _sources[grammar]


def _spelt_out(grammar: Grammar, words: list[str]) -> RuleSet:
    """Of a large lexicon, some words. The fewer those are, the more of each family's first words join them."""
    rules, vocabulary = grammar.rules, grammar.vocabulary
    if not isinstance(vocabulary, OpenVocabulary):
        return rules
    chain = vocabulary.chain

    def anywhere(word: str) -> list[Rule]:
        """A capital may make a name of a word in mid-sentence, and not of the first."""
        as_first = {(rule.lhs, rule.meaning) for rule in chain.entries(word, word != word.lower())}
        return [rule for rule in chain.entries(word, False) if (rule.lhs, rule.meaning) in as_first]

    entries = [rule for word in words for rule in chain.listed(word) or anywhere(word) if rule.template]
    return spelt_out(replace(rules, rules=rules.rules + entries), most=max(0, MOST_WORDS - 2 * len(words)))
