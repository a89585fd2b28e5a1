"""Trains a tagger with scikit-learn or CRFsuite, and keeps nothing of theirs but the weights."""

from __future__ import annotations

import math
import warnings
from array import array
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from pragmatics.tagging.features import features
from pragmatics.tagging.model import Matrix, Tagger
from pragmatics.tagging.table import Turn, conversations
from semparse.errors import SemparseError, require_extra, suggest
from semparse.limits import LABELS

DEFAULT, HELD_OUT = "crf", 0.05
_DECIMALS = 4
_NEGLIGIBLE = 0.002  # most of a regression's weights are smaller, and would only fill its file
_Fit = tuple[Matrix, Matrix, Matrix]  # weights, bias, transitions


class _Examples(NamedTuple):
    matrix: Any  # sparse, turns × features, with each conversation's turns together
    targets: list[int]
    bounds: list[int]  # where each conversation begins, and where the last ends
    labels: int

    @property
    def penalty(self) -> float:
        """Of the squared weights. It is light on a small table, where a word's one use is all the evidence."""
        return math.sqrt(len(self.targets)) / 100


def hold_out(turns: Sequence[Turn], share: float = HELD_OUT) -> tuple[list[Turn], list[Turn]]:
    """Turns to train on, and turns to score on: that share of the conversations, rounded down, always the same."""
    names = list(dict.fromkeys(turn.conversation for turn in turns))
    if not 0 <= share < 1:
        raise SemparseError("the share held out should be from 0 to below 1")
    held = set(Random(0).sample(names, int(round(len(names) * share, 6))))
    return [turn for turn in turns if turn.conversation not in held], [t for t in turns if t.conversation in held]


def train(turns: Sequence[Turn], method: str = DEFAULT) -> Tagger:
    """By one of `METHODS`. The same turns always give the same tagger."""
    if method not in METHODS:
        raise SemparseError(f"no method '{method}'{suggest(method, METHODS)}; use {', '.join(METHODS)}")
    labels = sorted({turn.label or "" for turn in turns})
    if "" in labels:
        raise SemparseError("every turn to learn from needs a label")
    if len(labels) < 2:
        raise SemparseError(f"learning needs at least two different labels, and the turns have {len(labels)}")
    LABELS.check(len(labels), "the turns have {:,} different labels")
    require_extra("training", "acts", "sklearn", "pycrfsuite")
    names, examples = _examples(turns, labels)
    weights, bias, transitions = (np.round(part.astype(float), _DECIMALS) for part in METHODS[method](examples))
    return Tagger(method, labels, {name: row for row, name in enumerate(names)}, weights, bias, transitions)


def _examples(turns: Sequence[Turn], labels: list[str]) -> tuple[list[str], _Examples]:
    from scipy.sparse import csr_matrix

    numbers: dict[str, int] = {}
    columns, starts, bounds = array("i"), [0], [0]
    order = conversations(turns)
    for positions in order:
        for names in features([turns[at] for at in positions]):
            columns.extend([numbers.setdefault(name, len(numbers)) for name in names])
            starts.append(len(columns))
        bounds.append(bounds[-1] + len(positions))
    least = max(1, int(math.log10(len(turns))) - 2)  # rare features add only size to a large table's model
    (kept,) = (np.bincount(columns) >= least).nonzero()
    matrix = csr_matrix((np.ones(len(columns), np.float32), columns, starts))[:, kept]
    targets = [labels.index(str(turns[at].label)) for positions in order for at in positions]
    every = list(numbers)
    return [every[number] for number in kept], _Examples(matrix, targets, bounds, len(labels))


def _bayes(examples: _Examples) -> _Fit:
    from sklearn.naive_bayes import MultinomialNB

    model = MultinomialNB(alpha=0.3).fit(examples.matrix, examples.targets)
    return model.feature_log_prob_.T, model.class_log_prior_, np.zeros((examples.labels,) * 2)


def _logistic(examples: _Examples) -> _Fit:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    passes = max(20, min(300, 2_000_000 // len(examples.targets)))
    model = LogisticRegression(C=1 / (2 * examples.penalty), solver="saga", max_iter=passes, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # accuracy settles long before
        model.fit(examples.matrix, examples.targets)
    weights, bias = np.where(abs(model.coef_) < _NEGLIGIBLE, 0, model.coef_), model.intercept_
    if examples.labels == 2:  # then there is one row, of log-odds for the second label
        weights, bias = np.vstack([np.zeros_like(weights), weights]), np.append(0, bias)
    return weights.T, bias, np.zeros((examples.labels,) * 2)


def _crf(examples: _Examples) -> _Fit:
    import pycrfsuite

    # Features and labels go by number, because CRFsuite gives its weights back as text that a name could confuse.
    matrix, (turns, size) = examples.matrix, examples.matrix.shape
    names = [b"%d" % number for number in range(size + 1)]  # the last is always on, and its weights are the bias
    # With common features scaled down, the optimiser needs half as many steps.
    scales = (1 + np.append(np.bincount(matrix.indices), turns) / max(turns / 100, 100)) ** -0.5
    values = scales.tolist()
    settings = {"c2": 0.8 * examples.penalty, "max_iterations": 40, "num_memories": 12}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for start, end in pairwise(examples.bounds):
        rows = [matrix.indices[a:b].tolist() for a, b in pairwise(matrix.indptr[start : end + 1])]
        items = [{names[at]: values[at] for at in (*row, size)} for row in rows]
        trainer.append(items, list(map(str, examples.targets[start:end])))
    try:
        with TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "model")))
            if not _is_whole(Path(path).read_bytes()):
                raise OSError("it was cut short")
            tagger = pycrfsuite.Tagger()
            with tagger.open(path):
                learnt = tagger.info()
    except OSError as error:
        raise SemparseError(f"CRFsuite cannot write its temporary file (TMPDIR says where): {error}") from None
    weights, transitions = np.zeros((size + 1, examples.labels)), np.zeros((examples.labels,) * 2)
    for table, entries in (weights, learnt.state_features), (transitions, learnt.transitions):
        for (row, column), weight in entries.items():
            table[int(row), int(column)] = weight
    weights *= scales[:, None]
    return weights[:-1], weights[-1], transitions


def _is_whole(model: bytes) -> bool:
    """CRFsuite does not report a failed write, and crashes on what is left. The last chunk must end the file."""
    last = int.from_bytes(model[44:48], "little")  # its offset, in the header
    return model[last : last + 8] == b"AFRF" + max(len(model) - last, 0).to_bytes(4, "little")


METHODS: dict[str, Callable[[_Examples], _Fit]] = {"crf": _crf, "logistic": _logistic, "bayes": _bayes}
