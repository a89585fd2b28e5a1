"""Sentences drawn at random by weight, with temperature, top-k and top-p."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import TYPE_CHECKING
from warnings import warn

from semparse.api import Grammar
from semparse.authoring.generate.core import Core
from semparse.authoring.generate.skeleton import BinaryGrammar
from semparse.authoring.generate.source import ClassBigrams, SentenceSource, source_of
from semparse.authoring.generate.unfolding import Binariser, BinaryRule
from semparse.errors import LimitError, SemparseError
from semparse.grammar import Rule, RuleSet
from semparse.grammar.features import Value, canonical
from semparse.limits import UNFOLDING
from semparse.render.terminal import counted

if TYPE_CHECKING:
    from semparse.authoring.generate.drawing import LengthSampler

# The default greatest lengths. Probabilities make long sentences rare, but scores do not.
PLAIN_LENGTH, SCORED_LENGTH = 30, 10
MAX_LENGTH = 200
MAX_REJECTED = 1_000
CORE_WORK = 30_000
_DRAWS_PER_WORD = 5  # draws from a core for each word of the one that is kept
_MAX_LOG = 600.0  # a weight stays within what a float can hold, and so above zero


class PartialSamples(UserWarning):
    """A limit keeps the samples to a part of the language."""


def samples(
    grammar: Grammar,
    seed: int | None = None,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    max_length: int | None = None,
    root: str | None = None,
) -> Iterator[tuple[str, ...]]:
    """Independent draws, without end. If there is nothing to draw, that is an error."""
    source = source_of(grammar)
    rules = reweighted(source.rules, temperature, top_k, top_p)
    if max_length is None:
        max_length = PLAIN_LENGTH if rules.ground else SCORED_LENGTH
    if not 0 <= max_length <= MAX_LENGTH:
        raise SemparseError(f"the greatest length of a sample must be from 0 to {MAX_LENGTH}")
    source = source if rules is source.rules else SentenceSource(rules, source.usage)
    return _draws(grammar, source, root, max_length, Random(seed), cut=top_k is not None or top_p is not None)


def _draws(
    grammar: Grammar, source: SentenceSource, root: str | None, max_length: int, random: Random, cut: bool
) -> Iterator[tuple[str, ...]]:
    sampler, binariser, limit = _sampler(source, grammar.category(root), max_length)
    if not sampler:
        none = f"no sentence of at most {counted(max_length, 'word')}"
        none += " among the rules that top-k and top-p keep" if cut else ""
        if limit:
            raise UNFOLDING.error(f"the grammar has too many categories to unfold, and its commonest make {none}")
        raise SemparseError(f"the grammar has {none}")
    if limit:
        warn(f"the grammar has too many categories to unfold, so the samples {limit}", PartialSamples, stacklevel=2)
    bigrams = source.bigrams if isinstance(binariser, Core) else None
    rejected = 0
    while rejected < MAX_REJECTED:
        words = _resampled(sampler, bigrams, random) if bigrams else sampler.draw(sampler.length(random), random)
        if binariser.overgenerates and not grammar.parse(words, root=root):
            rejected += 1
        else:
            rejected = 0
            yield words
    raise LimitError(f"{MAX_REJECTED:,} draws in a row needed raising that their words do not license; use %raise")


def _sampler(source: SentenceSource, goal: Value, max_length: int) -> tuple[LengthSampler, Binariser, str]:
    """A sampler for the whole grammar, or else its core, or else its shortest sentences; and that limit in words."""
    from semparse.authoring.generate.drawing import (
        LengthSampler,  # numpy is slow to import, and listing does without it
    )

    def sampler(binariser: Binariser, ways: list[BinaryRule], length: int) -> LengthSampler:
        return LengthSampler(BinaryGrammar(binariser.combiner, ways, goal), length, proper=source.rules.ground)

    if not source.unfolds(max_length):
        core = source.cores[CORE_WORK]
        if found := sampler(core, core.ways, max_length):
            return found, core, "use its commonest ones"
    whole = source.unfolding
    length = max_length if whole.reaches(max_length) else max(len(whole.layers) - 1, 0)
    limit = f"have at most {counted(length, 'word')}" if length < max_length else ""
    return sampler(whole, whole.ways(length), length), whole, limit


def _resampled(sampler: LengthSampler, bigrams: ClassBigrams, random: Random) -> tuple[str, ...]:
    length = max(sampler.length(random), sampler.length(random))  # there are few short sentences, and they would repeat
    rivals = [sampler.draw(length, random) for _ in range(1 + _DRAWS_PER_WORD * length)]
    odds = list(map(bigrams.logodds, rivals))
    return random.choices(rivals, [math.exp(each - max(odds)) for each in odds])[0]


def reweighted(grammar: RuleSet, temperature: float, top_k: int | None, top_p: float | None) -> RuleSet:
    """With each category's rules tempered and cut. A plain CFG comes back as a PCFG, with or without weights."""
    if not 0 < temperature < math.inf:
        raise SemparseError(f"the temperature must be a number above 0, not {temperature}")
    if top_k is not None and top_k < 1:
        raise SemparseError(f"top-k must be at least 1, not {top_k}")
    if top_p is not None and not 0 < top_p <= 1:
        raise SemparseError(f"top-p must be above 0 and at most 1, not {top_p}")
    if (temperature, top_k, top_p) == (1, None, None) and (grammar.weighted or not grammar.ground):
        return grammar
    rivals: dict[Value, list[Rule]] = defaultdict(list)
    for rule in grammar.rules:
        if rule.weight != 0:
            rivals[canonical([rule.lhs], {})[0]].append(rule)
    rules = []
    for some in rivals.values():
        some = sorted(some, key=lambda rule: -(rule.weight or 1))[:top_k]
        logs = [math.log(rule.weight or 1) for rule in some]
        scale = logs[0] if grammar.ground else 0
        weights = [math.exp(max(-_MAX_LOG, min((log - scale) / temperature, _MAX_LOG))) for log in logs]
        weights = _nucleus(weights, top_p)
        total = sum(weights) if grammar.ground else 1
        rules += [rule._replace(weight=weight / total) for rule, weight in zip(some, weights, strict=False)]
    return replace(grammar, rules=rules, weighted=True)


def _nucleus(weights: list[float], share: float | None) -> list[float]:
    """The fewest of some falling weights that make up a share of them all."""
    if share is None or share == 1:
        return weights
    sums = list(accumulate(weights))
    return weights[: bisect_left(sums, share * sums[-1] * (1 - 1e-12)) + 1]
