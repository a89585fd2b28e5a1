"""The sentences of one category of a grammar, with the tables that generating them needs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from semparse.chart import Parser
from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.diagnosis.outlines import outline
from semparse.chart.diagnosis.usage import is_wide
from semparse.errors import SemparseError
from semparse.generate.binary import BinaryGrammar
from semparse.generate.idle_features import without_idle_features
from semparse.generate.prefixes import Prefix, Recogniser
from semparse.generate.pruning import PrunedGrammar
from semparse.generate.unfolding import UnfoldedGrammar
from semparse.generate.words import WordUsage
from semparse.grammar import RuleSet, Vocabulary, show_category
from semparse.grammar.features import Value
from semparse.grammar.segmentation import fewest_words, long_words
from semparse.source import plain

if TYPE_CHECKING:
    from semparse.generate.surprisal import PrefixWeights

HORIZON = 40  # a grammar that still makes new categories at this length is taken to make them for ever


class Language:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, root: Value) -> None:
        self.grammar, self.vocabulary, self.root = grammar, vocabulary, root
        self.usage = WordUsage(grammar, vocabulary)
        self.last_read: list[tuple[str, Prefix]] = []  # a caller who completes words asks again at every one

    def with_rules(self, rules: RuleSet) -> Language:
        """The same but for `rules`, which are some of its own, or have other weights."""
        other = Language(self.grammar, self.vocabulary, self.root)
        other.rules, other.usage = rules, self.usage
        return other

    @cached_property
    def rules(self) -> RuleSet:
        return self.usage.closed_rules()

    @cached_property
    def _syntax(self) -> RuleSet:
        return without_idle_features(self.rules, self.root)

    def words(self, tokens: Sequence[str]) -> tuple[str, ...]:
        """Some tokens, with the pieces of a text that has no spaces joined into the fewest words."""
        whole = fewest_words(tokens, self.vocabulary.lists) if long_words(tokens) else tokens
        return tuple(plain(" ".join(whole)).split())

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
        pruned = PrunedGrammar(self._syntax, self.usage.ngrams)
        return BinaryGrammar(pruned.combiner, pruned.ways, self.root)

    @cached_property
    def binary(self) -> BinaryGrammar:
        """The whole grammar if it is `finite`, and otherwise as much of it as can be had."""
        if not self.finite and not self.unfolds(HORIZON) and self.pruned.ways:
            return self.pruned
        return BinaryGrammar(self.unfolding.combiner, self.unfolding.ways(math.inf), self.root)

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
            kept = f"only {len(self.binary.symbols):,} are kept, and sentences that need others are lost"
            found.append(f"it has too many categories to unfold, so {kept}")
        if self.overgenerates:
            found.append("it has no %raise, so what is raised depends on the sentence, and some non-sentences may pass")
        return found

    @cached_property
    def _parser(self) -> SentenceParser:
        return SentenceParser(Parser(self.grammar), self.vocabulary, self.root, "auto")
