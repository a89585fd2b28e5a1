"""A trained tagger, and its file.

Every method ends in the same linear model: a weight for each feature and label, and one for each label after
another, which only a CRF learns. A turn gets the label that is most probable given the whole conversation, by
the forward-backward recurrence (Lafferty, McCallum and Pereira 2001), at a cost of labels² a turn.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pragmatics.tagging.features import features
from pragmatics.tagging.table import Turn, conversations
from semparse.errors import SemparseError
from semparse.files import read_text, write_whole

FORMAT, VERSION = "semparse-acts", 1  # the version also stands for the features, whose names a file holds
_LARGEST = 300  # no exponential of a transition overflows or vanishes
Matrix = NDArray[np.float64]


class Tag(NamedTuple):
    label: str
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    method: str
    labels: Sequence[str]
    features: dict[str, int]  # each one's row of `weights`
    weights: Matrix  # features × labels
    bias: Matrix  # labels
    transitions: Matrix  # labels × the labels that follow

    def __repr__(self) -> str:
        return f"<Tagger: {self.method}, {len(self.labels):,} labels, {len(self.features):,} features>"

    def tag(self, turns: Sequence[Turn]) -> list[Tag]:
        """One tag for each turn, in order. Their own labels play no part."""
        return [Tag(self.labels[row.argmax()], float(row.max())) for row in self.probabilities(turns)]

    def probabilities(self, turns: Sequence[Turn]) -> Matrix:
        """Turns × labels."""
        table = np.empty((len(turns), len(self.labels)))
        for positions in conversations(turns):
            rows = (
                [row for row in map(self.features.get, names) if row is not None]
                for names in features([turns[at] for at in positions])
            )
            scores = np.array([self.weights[each].sum(axis=0) for each in rows]) + self.bias
            table[positions] = _marginals(scores, self.transitions)
        return table

    def save(self, path: str | Path) -> None:
        """As JSON, whole or not at all. A feature lists only the labels for which its weight is not the usual one."""
        usual, weights = np.quantile(self.weights, 0.5, axis=0, method="lower"), {}
        for name, row in self.features.items():
            (used,) = (self.weights[row] != usual).nonzero()
            weights[name] = [used.tolist(), self.weights[row, used].tolist()]
        fields = {
            "format": FORMAT,
            "version": VERSION,
            "method": self.method,
            "labels": self.labels,
            "bias": self.bias.tolist(),
            "transitions": self.transitions.tolist(),
            "usual": usual.tolist(),
            "weights": weights,
        }
        write_whole(path, json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n")


def _marginals(scores: Matrix, transitions: Matrix) -> Matrix:
    likelihoods, steps = np.exp(scores - scores.max(axis=1, keepdims=True)), np.exp(transitions)
    forward, backward = likelihoods.copy(), np.ones_like(likelihoods)
    for at in range(1, len(scores)):
        forward[at] *= forward[at - 1] / forward[at - 1].sum() @ steps
        after = likelihoods[-at] * backward[-at]
        backward[-at - 1] = steps @ (after / after.sum())
    joint = forward / forward.sum(axis=1, keepdims=True) * backward
    return joint / joint.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def load_tagger(path: str | Path) -> Tagger:
    """Reads data and runs none of it."""
    try:
        fields = json.loads(read_text(Path(path)))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise SemparseError(f"'{path}' is not a whole model file, as 'acts train' writes one")
    if fields.get("version") != VERSION:
        raise SemparseError(f"'{path}' is in format {fields.get('version')!r}, and this is {VERSION}: train it again")
    try:
        return _tagger(fields)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise SemparseError(f"the model in '{path}' is damaged: train it again") from None


def _tagger(fields: dict[str, Any]) -> Tagger:
    labels, size = fields["labels"], len(fields["labels"])
    if not size or not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
        raise ValueError
    bias, usual, transitions = (np.array(fields[key], float) for key in ("bias", "usual", "transitions"))
    if (bias.shape, usual.shape, transitions.shape) != ((size,), (size,), (size, size)):
        raise ValueError
    weights = np.tile(usual, (len(fields["weights"]), 1))
    for row, (used, values) in enumerate(fields["weights"].values()):
        weights[row, used] = values
    if not all((abs(part) < _LARGEST).all() for part in (weights, bias, transitions)):
        raise ValueError
    rows = {name: row for row, name in enumerate(fields["weights"])}
    return Tagger(str(fields["method"]), labels, rows, weights, bias, transitions)
