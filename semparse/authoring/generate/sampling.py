"""Sentences drawn at random by weight."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from warnings import warn

from semparse.api import Grammar
from semparse.authoring.generate.skeleton import Skeleton
from semparse.authoring.generate.unfolding import Unfolding, unfolding_of
from semparse.authoring.generate.weights import reweighted
from semparse.errors import LimitError, SemparseError

# The default greatest lengths. Probabilities make long sentences rare, but scores do not.
PLAIN_LENGTH, SCORED_LENGTH = 30, 10
MAX_LENGTH = 200
MAX_REJECTED = 1_000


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
    grammar = grammar.closed
    rules = reweighted(grammar.rules, temperature, top_k, top_p)
    if max_length is not None and not 0 <= max_length <= MAX_LENGTH:
        raise SemparseError(f"the greatest length of a sample must be from 0 to {MAX_LENGTH}")
    unfolding = unfolding_of(grammar) if rules is grammar.rules else Unfolding(rules)
    return _draws(grammar, unfolding, root, max_length, Random(seed), cut=top_k is not None or top_p is not None)


def _draws(
    grammar: Grammar, unfolding: Unfolding, root: str | None, max_length: int | None, random: Random, cut: bool
) -> Iterator[tuple[str, ...]]:
    from semparse.authoring.generate.drawing import Drawer  # numpy is slow to import, and listing does without it

    goal = grammar.category(root)
    unfolding, max_length = _affordable(unfolding, max_length)
    drawer = Drawer(Skeleton(unfolding, goal, max_length), max_length, proper=grammar.rules.ground)
    if not drawer:
        among = " among the rules that top-k and top-p keep" * cut
        raise SemparseError(f"the grammar has no sentence of at most {max_length} word{'s' * (max_length != 1)}{among}")
    rejected = 0
    while rejected < MAX_REJECTED:
        words = drawer.draw(random)
        if unfolding.overgenerates and not grammar.parse(words, root=root):
            rejected += 1
        else:
            rejected = 0
            yield words
    raise LimitError(f"{MAX_REJECTED:,} draws in a row needed raising that their words do not license; use %raise")


def _affordable(unfolding: Unfolding, max_length: int | None) -> tuple[Unfolding, int]:
    """As much of the grammar as the budget allows, and the greatest length that it serves."""
    default = PLAIN_LENGTH if unfolding.rules.ground else SCORED_LENGTH
    wanted, cuts = default if max_length is None else max_length, []
    if unfolding.rules.ccg and ((wanted > 2 and unfolding.wide) or unfolding.attempt(wanted) < wanted):
        unfolding = unfolding.applicative
        cuts.append("use application alone")
    reached = int(unfolding.attempt(wanted))
    if reached < wanted:
        cuts.append(f"have at most {reached} word{'s' * (reached != 1)}")
    if cuts:
        warn(f"the grammar has too many categories, so the samples {' and '.join(cuts)}", PartialSamples, stacklevel=3)
    return unfolding, reached
