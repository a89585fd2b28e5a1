"""A linear-chain model and its file: a weight for each feature and label, and one for each label after another.

`viterbi` gives the best sequence of labels, and `marginals` each label's probability by the forward-backward
recurrence (Lafferty, McCallum and Pereira 2001). Both cost labels² an item.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from semparse.errors import series
from semparse.files import write_whole
from semparse.json_text import model_fields
from semparse.limits import MEGABYTE, MODEL

_LARGEST = 300  # no exponential of a transition overflows or vanishes
Matrix = NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class LinearChain:
    FORMAT: ClassVar[str]
    VERSION: ClassVar[int]  # it also stands for the features, whose names a file holds
    COMMAND: ClassVar[str]  # which writes such a file
    METHODS: ClassVar[tuple[str, ...]] = ()  # the only ones, if decoding depends on the method

    method: str
    labels: Sequence[str]
    features: dict[str, int]  # each one's row of `weights`
    weights: Matrix  # features × labels
    bias: Matrix  # labels
    transitions: Matrix  # labels × the labels that follow

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.method}, {len(self.labels):,} labels, {len(self.features):,} features>"

    def scores(self, items: Iterable[Iterable[str]]) -> Matrix:
        """Items × labels, from the names of each item's features."""
        rows = ([row for row in map(self.features.get, names) if row is not None] for names in items)
        return np.array([self.weights.take(each, axis=0).sum(axis=0) + self.bias for each in rows])

    def save(self, path: str | Path) -> None:
        """As JSON, whole or not at all. A feature lists only the labels for which its weight is not the usual one."""
        usual, weights = np.quantile(self.weights, 0.5, axis=0, method="lower"), {}
        for name, row in self.features.items():
            (used,) = (self.weights[row] != usual).nonzero()
            weights[name] = [used.tolist(), self.weights[row, used].tolist()]
        fields = {
            "format": self.FORMAT,
            "version": self.VERSION,
            "method": self.method,
            "labels": self.labels,
            "bias": self.bias.tolist(),
            "transitions": self.transitions.tolist(),
            "usual": usual.tolist(),
            "weights": weights,
        }
        write_whole(path, json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Reads data and runs none of it."""
        with model_fields(Path(path), cls.FORMAT, cls.VERSION, cls.COMMAND) as fields:
            return cls._from_fields(fields)

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        if cls.METHODS and fields["method"] not in cls.METHODS:
            raise ValueError(f'"method" is not {series(cls.METHODS, " or ")}')
        labels = fields["labels"]
        if not labels or not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
            raise ValueError('"labels" is not a list of names')
        size, count = len(labels), len(fields["weights"])
        bias, usual, transitions = (np.array(fields[key], float) for key in ("bias", "usual", "transitions"))
        if (bias.shape, usual.shape, transitions.shape) != ((size,), (size,), (size, size)):
            raise ValueError(f'"bias", "usual" and "transitions" are not all for {size} labels')
        MODEL.check(count * usual.nbytes // MEGABYTE, "the model's weights take {:,} megabytes")
        weights = np.tile(usual, (count, 1))
        for row, (name, (used, values)) in enumerate(fields["weights"].items()):
            if len(used) != len(values) or not all(type(label) is int and 0 <= label < size for label in used):
                raise ValueError(f"the feature {name!r} does not have one label's number for each weight")
            weights[row, used] = values
        if not all((abs(part) < _LARGEST).all() for part in (weights, bias, transitions)):
            raise ValueError(f"a weight is not a number between -{_LARGEST} and {_LARGEST}")
        rows = {name: row for row, name in enumerate(fields["weights"])}
        return cls(str(fields["method"]), labels, rows, weights, bias, transitions)


def marginals(scores: Matrix, transitions: Matrix) -> Matrix:
    """Items × labels."""
    likelihoods, steps = np.exp(scores - scores.max(axis=1, keepdims=True)), np.exp(transitions)
    forward, backward = likelihoods.copy(), np.ones_like(likelihoods)
    for at in range(1, len(scores)):
        forward[at] *= forward[at - 1] / forward[at - 1].sum() @ steps
        after = likelihoods[-at] * backward[-at]
        backward[-at - 1] = steps @ (after / after.sum())
    joint = forward / forward.sum(axis=1, keepdims=True) * backward
    return joint / joint.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]


def viterbi(scores: Matrix, transitions: Matrix, local: bool = False) -> list[int]:
    """The labels of highest total score. If `local`, as in a MEMM, each step is normalised given the label before."""
    best, pointers = scores[0], []
    for row in scores[1:]:
        step = transitions + row
        if local:
            step -= np.logaddexp.reduce(step, axis=1, keepdims=True)
        totals = best[:, None] + step
        pointers.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    path = [int(best.argmax())]
    for before in reversed(pointers):
        path.append(int(before[path[-1]]))
    return path[::-1]
