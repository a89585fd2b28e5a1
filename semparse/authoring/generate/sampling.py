"""Sentences drawn at random by weight."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from semparse.api import Grammar
from semparse.authoring.generate.skeleton import Skeleton
from semparse.authoring.generate.unfolding import Unfolding, unfolding_of
from semparse.authoring.generate.weights import reweighted
from semparse.errors import LimitError, SemparseError

# The default greatest lengths. Probabilities make long sentences rare, but scores do not.
PLAIN_LENGTH, SCORED_LENGTH = 30, 10
MAX_LENGTH = 200
MAX_REJECTED = 1_000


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
    from semparse.authoring.generate.drawing import Drawer  # numpy is slow to import, and listing does without it

    goal, rules = grammar.category(root), reweighted(grammar.rules, temperature, top_k, top_p)
    unfolding = unfolding_of(grammar) if rules is grammar.rules else Unfolding(rules)
    if max_length is None:
        max_length = int(unfolding.attempt(PLAIN_LENGTH if rules.ground else SCORED_LENGTH))
    elif not 0 <= max_length <= MAX_LENGTH:
        raise LimitError(f"the greatest length of a sample must be from 0 to {MAX_LENGTH}")
    unfolding.reach(max_length)
    drawer = Drawer(Skeleton(unfolding, goal, max_length), max_length, proper=rules.ground)
    if not drawer:
        unfolding.reach(max_length + 1)  # if a limit is to blame, say that instead
        cut = "" if top_k is top_p is None else " among the rules that top-k and top-p keep"
        raise SemparseError(f"the grammar has no sentence of at most {max_length} words{cut}")
    random, rejected = Random(seed), 0
    while rejected < MAX_REJECTED:
        words = drawer.draw(random)
        if unfolding.overgenerates and not grammar.parse(words, root=root):
            rejected += 1
        else:
            rejected = 0
            yield words
    raise LimitError(f"{MAX_REJECTED:,} draws in a row needed raising that their words do not license; use %raise")
