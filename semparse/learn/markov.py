"""The phrase rules of a treebank grammar: children come left to right, each given a few sisters (Collins 1999).

A state that has seen little hands over to a more general one by a unary rule, with the weight that Witten and Bell
(1991) give to the unseen. So smoothing costs one rule a state, and the grammar is linear in the treebank.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from semparse.learn.state_splitting import SplitNode

Weights = dict[str, dict[str, float]]
"""For each left side, the weight of each right side as it is written. They are not yet normalised."""

FRAGMENTS, FRAGMENT = "@.fragments", "@.fragment"
LAST_RESORT = 1e-9  # the chance that a sentence is a mere row of fragments
BACK_OFF = 2.0  # how many uses the general state gets for each distinct rule of the particular one


def phrase_rules(roots: Sequence[SplitNode], horizontal: int) -> Weights:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    fallbacks: dict[str, str] = {}
    least = min(horizontal, 1)
    for phrase in (node for root in roots for node in root.walk() if node.children):
        names = [child.name for child in phrase.children]
        # From the most particular: a state's name, and how many sisters it remembers.
        views = [(phrase.category, memory) for memory in range(min(horizontal, len(names)), least - 1, -1)]
        for at, child in enumerate(phrase.children):
            steps: dict[str, str] = {}
            for owner, memory in [*views, (f"{phrase.name}^.any", least)]:
                here = phrase.category if not at and owner == phrase.category else _state(owner, names[:at], memory)
                rest = f" {_state(owner, names[: at + 1], memory)}" if at + 1 < len(names) else ""
                steps.setdefault(here, child.category + rest)
            # Shared unary rules would join most categories in one cycle, which is slow to parse.
            chain = list(steps)[: 1 if len(names) == 1 else None]
            for state in chain:
                counts[state][steps[state]] += 1
            fallbacks |= itertools.pairwise(chain)
    weights: Weights = {state: dict(each) for state, each in counts.items()}
    for state, general in fallbacks.items():
        weights[state][general] = BACK_OFF * len(counts[state])
    return weights


def _state(owner: str, before: list[str], memory: int) -> str:
    """What is left of a phrase after some children."""
    if not before:
        return f"@{owner}<"
    return f"@{owner}<" + ("<".join(before[-memory:]) if memory else "...")


def fragment_rules(roots: Sequence[SplitNode]) -> Weights:
    """Any row of phrases and tags is a sentence, though a very unlikely one."""
    pieces = Counter(node.category for root in roots for child in root.children for node in child.walk())
    return {
        roots[0].category: {FRAGMENTS: LAST_RESORT * len(roots)},
        FRAGMENTS: {FRAGMENT: 1, f"{FRAGMENT} {FRAGMENTS}": 1},
        FRAGMENT: dict(pieces),
    }
