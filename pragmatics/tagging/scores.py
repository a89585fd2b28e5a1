"""How well tags agree with given labels: accuracy, each label's F1, and Cohen's kappa."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from semparse.errors import SemparseError


class LabelScore(NamedTuple):
    """A precision or recall with nothing to count is 0."""

    precision: float
    recall: float
    f1: float
    turns: int


class TaggingScores(NamedTuple):
    turns: int
    accuracy: float
    kappa: float | None  # None if chance alone gives full agreement
    macro_f1: float
    labels: dict[str, LabelScore]  # each that was given or predicted, commonest first


def score(given: Sequence[str], predicted: Sequence[str]) -> TaggingScores:
    if not given or len(given) != len(predicted):
        raise SemparseError(f"cannot score {len(predicted):,} tags against {len(given):,} labels")
    truths, guesses, total = Counter(given), Counter(predicted), len(given)
    hits = Counter(label for label, guess in zip(given, predicted, strict=True) if label == guess)
    labels = {
        label: LabelScore(
            hits[label] / (guesses[label] or 1),
            hits[label] / (truths[label] or 1),
            2 * hits[label] / (guesses[label] + truths[label]),
            truths[label],
        )
        for label in sorted(truths | guesses, key=lambda label: (-truths[label], label))
    }
    accuracy, chance = hits.total() / total, sum(truths[label] * guesses[label] for label in truths) / total**2
    kappa = (accuracy - chance) / (1 - chance) if chance < 1 else None
    return TaggingScores(total, accuracy, kappa, sum(each.f1 for each in labels.values()) / len(labels), labels)
