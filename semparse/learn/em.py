"""A text's likelihood under a PCFG, and inside-outside estimation (Baker 1979) of the weights from that text alone.

Each iteration makes a rule's weight its share of its left side's expected uses, so the likelihood of the sentences
never falls. It costs one inside and one outside pass over each sentence.
"""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from semparse.api import Grammar, Parse
from semparse.errors import LimitError, SemparseError, UnknownWordError
from semparse.grammar import Rule
from semparse.grammar.features import Value
from semparse.learn.writer import require_plain

Sentence = str | Sequence[str]
"""As typed, or as a list of tokens."""

JITTER = 0.5  # with a seed, each first weight moves by up to this share of itself


@dataclass
class Likelihood:
    """The figures are for the sentences that have a parse. With any other, the whole text's probability is 0."""

    logprob: float = 0.0
    parsed: int = 0
    words: int = 0
    guessed: int = 0  # words that were scored as their stand-ins
    unparsed: dict[int, str] = field(default_factory=dict)  # the reason, by the sentence's index

    @property
    def sentences(self) -> int:
        return self.parsed + len(self.unparsed)

    @property
    def perplexity(self) -> float | None:
        """For each word; None if there are no words."""
        if not self.words:
            return None
        try:
            return math.exp(-self.logprob / self.words)
        except OverflowError:
            return math.inf

    def add(self, grammar: Grammar, sentence: Sentence) -> Parse | None:
        """Count one more sentence, and return its parse if it has one."""
        try:
            parse = grammar.parse(sentence)
            logprob, problem = parse.total_logprob, parse.problem
        except (UnknownWordError, LimitError) as error:
            logprob, problem = None, str(error)
        if logprob is None or not math.isfinite(logprob):
            self.unparsed[self.sentences] = problem or "the weights of its derivations sum to 0 or to infinity"
            return None
        self.logprob += logprob
        self.parsed += 1
        self.words += len(parse.tokens)
        self.guessed += sum(token in parse.guesses for token in parse.tokens)
        return parse


def likelihood(grammar: Grammar, sentences: Iterable[Sentence]) -> Likelihood:
    if not grammar.rules.weighted:
        raise SemparseError("the grammar has no weights, so it gives a text no probability")
    result = Likelihood()
    for sentence in sentences:
        result.add(grammar, sentence)
    return result


class Estimate(NamedTuple):
    grammar: Grammar
    likelihood: Likelihood


def learn_sentences(
    grammar: Grammar, sentences: Iterable[Sentence], iterations: int = 10, seed: int | None = None
) -> Iterator[Estimate]:
    """The starting weights, then those after each iteration. A grammar without weights starts from equal ones."""
    require_plain(grammar.rules)
    weights = [1.0 if rule.weight is None else rule.weight for rule in grammar.rules.rules]
    if seed is not None:
        generator = random.Random(seed)
        weights = [weight * generator.uniform(1 - JITTER, 1 + JITTER) for weight in weights]
    text = list(sentences)
    for to_go in range(iterations, -1, -1):
        grammar = _reweighted(grammar, weights)
        likelihood = Likelihood()
        uses: dict[Rule, float] = defaultdict(float)
        for index, sentence in enumerate(text):
            if parse := likelihood.add(grammar, sentence):
                text[index] = parse.tokens  # every iteration must explain the same words
                for rule, count in parse.rule_counts().items() if to_go else ():
                    uses[rule] += count
        yield Estimate(grammar, likelihood)
        weights = [uses[rule] for rule in grammar.rules.rules]


def _reweighted(grammar: Grammar, weights: Sequence[float]) -> Grammar:
    """Normalised for each left side. One that has no weight at all keeps what it had."""
    pairs = list(zip(grammar.rules.rules, weights, strict=True))
    totals: dict[Value, float] = defaultdict(float)
    for rule, weight in pairs:
        totals[rule.lhs] += weight
    rules = [rule._replace(weight=weight / totals[rule.lhs]) if totals[rule.lhs] else rule for rule, weight in pairs]
    return Grammar(replace(grammar.rules, rules=rules, weighted=True))
