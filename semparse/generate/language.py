"""The sentences of one category of a grammar, with the tables that generating them needs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from semparse.chart import Parser
from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.diagnosis.outlines import outline
from semparse.chart.diagnosis.usage import is_wide, tested_sentences
from semparse.errors import SemparseError
from semparse.generate.binary import BinaryGrammar
from semparse.generate.idle_features import without_idle_features
from semparse.generate.prefixes import Prefix, Recogniser
from semparse.generate.pruning import PrunedGrammar
from semparse.generate.unfolding import UnfoldedGrammar
from semparse.grammar import Rule, RuleSet, Vocabulary, show_category, spelt_out
from semparse.grammar.features import Value
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.normal_form import MOST_WORDS
from semparse.grammar.segmentation import fewest_words, long_words
from semparse.source import plain

if TYPE_CHECKING:
    from semparse.generate.surprisal import PrefixWeights
    from semparse.ngrams import NgramModel

HORIZON = 40  # a grammar that still makes new categories at this length is taken to make them for ever


class Language:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, root: Value) -> None:
        self.grammar, self.vocabulary, self.root = grammar, vocabulary, root
        self.last_read: list[tuple[str, Prefix]] = []  # a caller who completes words asks again at every one

    def with_rules(self, rules: RuleSet) -> Language:
        """The same but for `rules`, which are some of its own, or have other weights."""
        other = Language(self.grammar, self.vocabulary, self.root)
        other.rules = rules
        return other

    @cached_property
    def rules(self) -> RuleSet:
        """With every word among them. An open vocabulary gives those of the tests, and more if these are few."""
        rules, vocabulary = self.grammar, self.vocabulary
        if isinstance(vocabulary, OpenVocabulary):
            words = self._common
            entries = [rule for word in words for rule in _entries(vocabulary, word) if rule.template]
            return spelt_out(replace(rules, rules=rules.rules + entries), most=max(0, MOST_WORDS - 2 * len(words)))
        return rules

    @cached_property
    def _syntax(self) -> RuleSet:
        return without_idle_features(self.rules, self.root)

    @cached_property
    def _tested(self) -> list[list[str]]:
        return tested_sentences(self.grammar, self.vocabulary)

    @cached_property
    def _common(self) -> list[str]:
        return [word for word, _ in Counter(word for each in self._tested for word in each).most_common()]

    @cached_property
    def ngrams(self) -> NgramModel | None:
        """The model that `%ngrams` names, or else trigrams from the sentences under `%test`, if there are any."""
        if not self.grammar.ngrams and not self._tested:
            return None
        from semparse.ngrams import learn_ngrams, read_arpa

        return read_arpa(self.grammar.ngrams) if self.grammar.ngrams else learn_ngrams(self._tested)

    def words(self, tokens: Sequence[str]) -> tuple[str, ...]:
        """Some tokens, with the pieces of a text that has no spaces joined into the fewest words."""
        whole = fewest_words(tokens, self.vocabulary.lists) if long_words(tokens) else tokens
        return tuple(plain(" ".join(whole)).split())

    def familiar(self, word: str) -> str:
        """The word if `ngrams` knows it, and otherwise one that can stand for it in a context: "dog" for "aardvark"."""
        if not self.ngrams or self.ngrams.knows(word):
            return word
        if self.ngrams.knows(word.lower()) or not isinstance(self.vocabulary, OpenVocabulary):
            return word.lower()
        return self._exemplars.get(_category(self.vocabulary, word), word)

    @cached_property
    def _exemplars(self) -> dict[Value | None, str]:
        """Of each category, the word that the tests use most."""
        assert isinstance(self.vocabulary, OpenVocabulary)
        return {_category(self.vocabulary, word): word for word in reversed(self._common)} | {None: "<unk>"}

    @cached_property
    def unfolding(self) -> UnfoldedGrammar:
        return UnfoldedGrammar(self._syntax)

    def unfolds(self, length: float) -> bool:
        """Whether `unfolding` now has all the sentences of so many words. A wide CCG is not worth trying."""
        return not (self.rules.ccg and is_wide(self.rules)) and self.unfolding.reaches(length)

    @cached_property
    def finite(self) -> bool:
        """Whether its categories are few enough that `binary` has them all."""
        # Only once each two categories have met is it known that they make no more.
        return self.unfolds(math.inf if self.rules.ground else 2 * HORIZON) and self.unfolding.complete

    @cached_property
    def pruned(self) -> BinaryGrammar:
        pruned = PrunedGrammar(self._syntax, self.ngrams)
        return BinaryGrammar(pruned.combiner, pruned.ways, self.root)

    @cached_property
    def binary(self) -> BinaryGrammar:
        """The whole grammar if it is `finite`, and otherwise as much of it as can be had."""
        if self.finite or self.unfolds(HORIZON):
            return BinaryGrammar(self.unfolding.combiner, self.unfolding.ways(math.inf), self.root)
        return self.pruned

    @cached_property
    def recogniser(self) -> Recogniser:
        return Recogniser(self.binary)

    @property
    def overgenerates(self) -> bool:
        """A CCG that lists no targets raises over those of a sentence's own words, but `binary` over every word's."""
        return self.rules.ccg and self.rules.raising is None and any("T" in name for name in self.rules.combinators)

    def confirms(self, words: Sequence[str]) -> bool:
        """Whether a sentence of `binary` is one of the grammar's."""
        return not self.overgenerates or self.parse(words).forest.root is not None

    def parse(self, sentence: str | Sequence[str]) -> Attempt:
        return self._parser.read(sentence)

    @cached_property
    def prefix_weights(self) -> PrefixWeights:
        from semparse.generate.surprisal import PrefixWeights

        if not self.rules.weighted:
            raise SemparseError("the grammar has no weights, so it gives a word no probability")
        if self.shortfalls:
            raise SemparseError(f"prefix probabilities need the grammar as a plain CFG, but {self.shortfalls[0]}")
        return PrefixWeights(self.binary)

    @cached_property
    def shortfalls(self) -> list[str]:
        """Each way in which the sentences of `binary` are not the grammar's."""
        found = []
        if self.grammar.lexicon:
            found.append(f"its vocabulary is open, and only {len(self.binary.words):,} words are kept")
        if not self.finite and self.unfolds(HORIZON):
            commonest = Counter(map(outline, self.binary.symbols)).most_common(1)
            forms = "".join(f" ({show_category(name)} has {count:,} forms)" for name, count in commonest)
            found.append(f"its categories keep growing{forms}, so sentences of over {HORIZON} words may be lost")
        elif not self.finite:
            kept = f"only the likeliest {len(self.binary.symbols):,} are kept, and sentences that need others are lost"
            found.append(f"it has too many categories to unfold, so {kept}")
        if self.overgenerates:
            found.append("it has no %raise, so what is raised depends on the sentence, and some non-sentences may pass")
        return found

    @cached_property
    def _parser(self) -> SentenceParser:
        return SentenceParser(Parser(self.grammar), self.vocabulary, self.root, "auto")


def _entries(vocabulary: OpenVocabulary, word: str) -> Sequence[Rule]:
    """Those that are listed; or else those that it has both first and in mid-sentence, where it may be a name."""
    chain = vocabulary.chain
    if listed := chain.listed(word):
        return listed
    as_first = {(rule.lhs, rule.meaning) for rule in chain.entries(word, word != word.lower())}
    return [rule for rule in chain.entries(word, False) if (rule.lhs, rule.meaning) in as_first]


def _category(vocabulary: OpenVocabulary, word: str) -> Value | None:
    """Of its heaviest entry, or of the first of those."""
    entries = vocabulary.chain.entries(word, False) or vocabulary.chain.guessed(word, False)
    return max(entries, key=lambda rule: 1 if rule.weight is None else rule.weight).lhs if entries else None
