"""Sentences drawn at random by weight."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING
from warnings import warn

from semparse.api import Grammar
from semparse.authoring.generate.core import Core
from semparse.authoring.generate.phrasing import Phrasing
from semparse.authoring.generate.skeleton import Skeleton
from semparse.authoring.generate.source import Source, source_of
from semparse.authoring.generate.unfolding import Joiner, Way
from semparse.authoring.generate.weights import reweighted
from semparse.errors import LimitError, SemparseError
from semparse.grammar.features import Value
from semparse.limits import UNFOLDING

if TYPE_CHECKING:
    from semparse.authoring.generate.drawing import Drawer

# The default greatest lengths. Probabilities make long sentences rare, but scores do not.
PLAIN_LENGTH, SCORED_LENGTH = 30, 10
MAX_LENGTH = 200
MAX_REJECTED = 1_000
CORE_WORK = 30_000
_RIVALS = 5  # draws from a core for each word of the one that is kept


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
    source = source if rules is source.rules else Source(rules, source.usage)
    return _draws(grammar, source, root, max_length, Random(seed), cut=top_k is not None or top_p is not None)


def _draws(
    grammar: Grammar, source: Source, root: str | None, max_length: int, random: Random, cut: bool
) -> Iterator[tuple[str, ...]]:
    drawer, joiner, limit = _affordable(source, grammar.category(root), max_length)
    if not drawer:
        none = f"no sentence of at most {_words(max_length)}{' among the rules that top-k and top-p keep' * cut}"
        if limit:
            raise UNFOLDING.error(f"the grammar has too many categories to unfold, and its commonest make {none}")
        raise SemparseError(f"the grammar has {none}")
    if limit:
        warn(f"the grammar has too many categories to unfold, so the samples {limit}", PartialSamples, stacklevel=2)
    phrasing = source.phrasing if isinstance(joiner, Core) else None
    rejected = 0
    while rejected < MAX_REJECTED:
        words = _natural(drawer, phrasing, random) if phrasing else drawer.draw(drawer.length(random), random)
        if joiner.overgenerates and not grammar.parse(words, root=root):
            rejected += 1
        else:
            rejected = 0
            yield words
    raise LimitError(f"{MAX_REJECTED:,} draws in a row needed raising that their words do not license; use %raise")


def _affordable(source: Source, goal: Value, max_length: int) -> tuple[Drawer, Joiner, str]:
    """For all the grammar if it unfolds, or else its core, or else its shortest sentences. Last is which, if a part."""
    from semparse.authoring.generate.drawing import Drawer  # numpy is slow to import, and listing does without it

    def drawer(joiner: Joiner, ways: list[Way], length: int) -> Drawer:
        return Drawer(Skeleton(joiner.combiner, ways, goal), length, proper=source.rules.ground)

    if not source.unfolds(max_length):
        core = source.cores[CORE_WORK]
        if found := drawer(core, core.ways, max_length):
            return found, core, "use its commonest ones"
    whole = source.unfolding
    length = max_length if whole.reaches(max_length) else max(len(whole.layers) - 1, 0)
    return drawer(whole, whole.ways(length), length), whole, f"have at most {_words(length)}" * (length < max_length)


def _words(count: int) -> str:
    return f"{count} word{'s' * (count != 1)}"


def _natural(drawer: Drawer, phrasing: Phrasing, random: Random) -> tuple[str, ...]:
    length = max(drawer.length(random), drawer.length(random))  # there are few short sentences, and they would repeat
    rivals = [drawer.draw(length, random) for _ in range(1 + _RIVALS * length)]
    odds = list(map(phrasing.logodds, rivals))
    return random.choices(rivals, [math.exp(each - max(odds)) for each in odds])[0]
