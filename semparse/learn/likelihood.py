"""How probable a weighted grammar finds a text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from semparse.api import Grammar, Parse
from semparse.errors import LimitError, SemparseError, UnknownWordError

Sentence = str | Sequence[str]
"""As typed, or as a list of tokens."""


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
