"""Which words to generate with, and how likely each is. A grammar's weights say neither, so its tests do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from semparse.chart.diagnosis.usage import tested_sentences
from semparse.grammar import Rule, RuleSet, Vocabulary, spelt_out
from semparse.grammar.features import Value
from semparse.grammar.lexicon.chain import Chain
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.normal_form import MOST_WORDS

if TYPE_CHECKING:
    from semparse.ngrams import NgramModel


class WordUsage:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary) -> None:
        self._grammar, self._vocabulary = grammar, vocabulary
        self._chain = vocabulary.chain if isinstance(vocabulary, OpenVocabulary) else None

    @cached_property
    def _tested(self) -> list[list[str]]:
        return tested_sentences(self._grammar, self._vocabulary)

    @cached_property
    def _commonest_first(self) -> list[str]:
        return [word for word, _ in Counter(word for each in self._tested for word in each).most_common()]

    def closed_rules(self) -> RuleSet:
        """With every word among them. An open vocabulary gives those of the tests, and more if these are few."""
        if not self._chain:
            return self._grammar
        entries = [rule for word in self._commonest_first for rule in _entries(self._chain, word) if rule.template]
        most = max(0, MOST_WORDS - 2 * len(self._commonest_first))
        return spelt_out(replace(self._grammar, rules=self._grammar.rules + entries), most)

    @cached_property
    def ngrams(self) -> NgramModel | None:
        """The model that `%ngrams` names, or else trigrams from the sentences under `%test`, if there are any."""
        if not self._grammar.ngrams and not self._tested:
            return None
        from semparse.ngrams import learn_ngrams, read_arpa

        return read_arpa(self._grammar.ngrams) if self._grammar.ngrams else learn_ngrams(self._tested)

    def ranked(self, prefix: Sequence[str], words: list[str]) -> list[str]:
        """The likeliest first, after some words. Ties, and all words if there is no model, keep their order."""
        if not words or not self.ngrams:
            return words
        context = [self._familiar(self.ngrams, word) for word in prefix]
        logprobs = dict(zip(words, self.ngrams.following(context, words), strict=True))
        return sorted(words, key=logprobs.__getitem__, reverse=True)

    def _familiar(self, ngrams: NgramModel, word: str) -> str:
        """The word if the model knows it, and otherwise one that can stand for it: "dog" for "aardvark"."""
        if known := next(filter(ngrams.knows, [word, word.lower()]), None):
            return known
        category = self._category(word)
        return word if category is None else self._exemplars.get(category, word)

    @cached_property
    def _exemplars(self) -> dict[Value | None, str]:
        """Of each category, the word that the tests use most."""
        return {self._category(word): word for word in reversed(self._commonest_first)}

    def _category(self, word: str) -> Value | None:
        """In an open vocabulary, that of a word's heaviest entry."""
        entries = self._chain and (self._chain.entries(word, False) or self._chain.guessed(word, False))
        return max(entries, key=lambda rule: 1 if rule.weight is None else rule.weight).lhs if entries else None


def _entries(chain: Chain, word: str) -> Sequence[Rule]:
    """Those that are listed; or else those that it has both first and in mid-sentence, where it may be a name."""
    if listed := chain.listed(word):
        return listed
    as_first = {(rule.lhs, rule.meaning) for rule in chain.entries(word, word != word.lower())}
    return [rule for rule in chain.entries(word, False) if (rule.lhs, rule.meaning) in as_first]
