"""Sentences drawn at random, by a grammar's weights or by an n-gram model, with temperature, top-k and top-p."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from random import Random
from typing import TYPE_CHECKING
from warnings import warn

from semparse.chart.diagnosis.usage import is_wide
from semparse.errors import LimitError, SemparseError, counted
from semparse.generate.binary import BinaryGrammar
from semparse.generate.language import HORIZON, Language
from semparse.generate.prefixes import Prefix
from semparse.grammar import Rule, RuleSet
from semparse.grammar.features import Value, canonical
from semparse.limits import UNFOLDING

if TYPE_CHECKING:
    from semparse.ngrams import NgramModel

# The default greatest lengths. Probabilities make long sentences rare, but scores do not.
PLAIN_LENGTH, SCORED_LENGTH = 30, 10
MAX_LENGTH = 200
MAX_REJECTED = 1_000
_MAX_LOG = 600.0  # a weight stays within what a float can hold, and so above zero
_RIVALS = 4
_PRUNED = "use its commonest ones"

Draw = Callable[[Random], tuple[str, ...]]


class PartialSamples(UserWarning):
    """A limit keeps the samples to a part of the language."""


@dataclass(frozen=True)
class Sampling:
    """How the weights of rival rules, words or tokens are tempered and cut before one is drawn."""

    temperature: float = 1.0
    top_k: int | None = None
    top_p: float | None = None
    epsilon: float | None = None

    def __post_init__(self) -> None:
        if not 0 < self.temperature < math.inf:
            raise SemparseError(f"the temperature must be a number above 0, not {self.temperature}")
        if self.top_k is not None and self.top_k < 1:
            raise SemparseError(f"top-k must be at least 1, not {self.top_k}")
        if self.top_p is not None and not 0 < self.top_p <= 1:
            raise SemparseError(f"top-p must be above 0 and at most 1, not {self.top_p}")
        if self.epsilon is not None and not 0 < self.epsilon < 1:
            raise SemparseError(f"epsilon must be above 0 and below 1, not {self.epsilon}")

    def weights(self, logs: Sequence[float], scale: float) -> list[float]:
        """Those that are kept, of some falling log weights, with `scale` taken from each."""
        logs = [(log - scale) / self.temperature for log in logs[: self.top_k]]
        weights = [math.exp(max(-_MAX_LOG, min(log, _MAX_LOG))) for log in logs]
        if self.top_p is not None and self.top_p < 1:
            sums = list(accumulate(weights))
            weights = weights[: bisect_left(sums, self.top_p * sums[-1] * (1 - 1e-12)) + 1]
        least = min(weights[0], (self.epsilon or 0) * sum(weights))
        return [weight for weight in weights if weight >= least]


def checked_length(language: Language, max_length: int | None) -> int:
    if max_length is None:
        return PLAIN_LENGTH if language.rules.ground else SCORED_LENGTH
    if not 0 <= max_length <= MAX_LENGTH:
        raise SemparseError(f"the greatest length of a sample must be from 0 to {MAX_LENGTH}")
    return max_length


def sampled(
    language: Language, sampling: Sampling, max_length: int, random: Random, ngrams: NgramModel | None = None
) -> Iterator[tuple[str, ...]]:
    """Independent draws, without end. If there is nothing to draw, that is an error."""
    if ngrams:
        draw, limit = _by_model(language, sampling, max_length, ngrams)
    elif is_wide(language.rules) and not language.unfolds(max_length) and (ngrams := language.usage.ngrams):
        draw, limit = _by_model(language, sampling, max_length, ngrams)  # weights do not say which words go together
        draw = draw and partial(_resampled, language, draw)
    else:
        draw, limit = _by_weight(language, sampling, max_length)
    if not draw:
        none = f"no sentence of at most {counted(max_length, 'word')}"
        if not ngrams and replace(sampling, temperature=1) != Sampling():
            none += f" among the rules that {'epsilon, ' if sampling.epsilon else ''}top-k and top-p keep"
        if limit:
            raise UNFOLDING.error(f"the grammar has too many categories to unfold, and its commonest make {none}")
        raise SemparseError(f"the grammar has {none}")
    if limit:
        warn(f"the grammar has too many categories to unfold, so the samples {limit}", PartialSamples, stacklevel=2)
    yield from confirmed(language, iter(partial(draw, random), None))


def confirmed(language: Language, draws: Iterator[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    rejected = 0
    for words in draws:
        rejected = 0 if language.confirms(words) else rejected + 1
        if not rejected:
            yield words
        elif rejected == MAX_REJECTED:
            raise LimitError(f"{rejected:,} draws in a row needed raising that their words do not license; use %raise")


def _by_model(language: Language, sampling: Sampling, max_length: int, ngrams: NgramModel) -> tuple[Draw | None, str]:
    """Each word is drawn by the model, from among those that lead to a sentence that is short enough."""
    start = language.recogniser.up_to(max_length)

    def choice(prefix: Prefix, words: list[str], random: Random) -> str | None:
        options = [*prefix.words, None] if prefix.may_end else [*prefix.words]
        logs = {each: max(log, -_MAX_LOG) for each, log in zip(options, ngrams.following(words, options), strict=True)}
        options.sort(key=logs.__getitem__, reverse=True)
        weights = sampling.weights([logs[each] for each in options], logs[options[0]])
        return random.choices(options[: len(weights)], weights)[0]

    def draw(random: Random) -> tuple[str, ...]:
        prefix, words = start, list[str]()
        while (word := choice(prefix, words, random)) is not None:
            prefix = prefix.after(word)
            words.append(word)
        return tuple(words)

    return draw if start.classes or start.may_end else None, "" if language.unfolds(HORIZON) else _PRUNED


def _resampled(language: Language, draw: Draw, random: Random) -> tuple[str, ...]:
    """One of several draws, by the weight of its best derivation (Rubin 1987): rare rules let most words parse."""
    rivals = [draw(random) for _ in range(_RIVALS)]
    logs = [min(0, language.parse(words).written) for words in rivals]
    return random.choices(rivals, [math.exp(each - max(logs)) for each in logs])[0]


def _by_weight(language: Language, sampling: Sampling, max_length: int) -> tuple[Draw | None, str]:
    """From the whole grammar, or else its pruned form, or else its shortest sentences; and that limit in words."""
    from semparse.generate.drawing import LengthSampler  # numpy is slow to import, and listing does without it

    if (rules := reweighted(language.rules, sampling)) is not language.rules:
        language = language.with_rules(rules)
    if not language.unfolds(max_length) and (sampler := LengthSampler(language.pruned, max_length, rules.ground)):
        return sampler.draw, _PRUNED
    whole = language.unfolding
    length = max_length if whole.reaches(max_length) else max(len(whole.layers) - 1, 0)
    sampler = LengthSampler(BinaryGrammar(whole.combiner, whole.ways(length), language.root), length, rules.ground)
    return sampler.draw if sampler else None, f"have at most {counted(length, 'word')}" if length < max_length else ""


def reweighted(grammar: RuleSet, sampling: Sampling) -> RuleSet:
    """With each category's rules tempered and cut. A plain CFG comes back as a PCFG, with or without weights."""
    if sampling == Sampling() and (grammar.weighted or not grammar.ground):
        return grammar
    rivals: dict[Value, list[Rule]] = defaultdict(list)
    for rule in grammar.rules:
        if rule.weight != 0:
            rivals[canonical([rule.lhs], {})[0]].append(rule)
    rules = []
    for some in rivals.values():
        some = sorted(some, key=lambda rule: -(rule.weight or 1))
        logs = [math.log(rule.weight or 1) for rule in some]
        weights = sampling.weights(logs, logs[0] if grammar.ground else 0)
        total = sum(weights) if grammar.ground else 1
        rules += [rule._replace(weight=weight / total) for rule, weight in zip(some, weights, strict=False)]
    return replace(grammar, rules=rules, weighted=True)
