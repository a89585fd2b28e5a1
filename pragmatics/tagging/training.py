"""Trains a tagger of dialogue acts: a CRF, or one of scikit-learn's classifiers, of which only the weights are kept."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from pragmatics.tagging.features import features
from pragmatics.tagging.model import Tagger
from pragmatics.tagging.table import Turn, conversations
from semparse.errors import SemparseError, require_extra, suggest
from semparse.limits import LABELS
from semparse.tagging.crf import Sequences, Weights, encode, fit_crf

DEFAULT, HELD_OUT = "crf", 0.05
_DECIMALS = 4
_NEGLIGIBLE = 0.002  # most of a regression's weights are smaller, and would only fill its file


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
    examples = _examples(turns, labels)
    weights, bias, transitions = (np.round(part.astype(float), _DECIMALS) for part in METHODS[method](examples))
    return Tagger(method, labels, {name: row for row, name in enumerate(examples.names)}, weights, bias, transitions)


def _examples(turns: Sequence[Turn], labels: list[str]) -> Sequences:
    talks = [[turns[at] for at in positions] for positions in conversations(turns)]
    least = max(1, int(math.log10(len(turns))) - 2)  # rare features add only size to a large table's model
    return encode(map(features, talks), [labels.index(str(turn.label)) for talk in talks for turn in talk], least)


def _penalty(examples: Sequences) -> float:
    """Of the squared weights. It is light on a small table, where a word's one use is all the evidence."""
    return math.sqrt(len(examples.targets)) / 100


def _matrix(examples: Sequences) -> Any:
    """Turns × features, for scikit-learn."""
    require_extra("this method", "acts", "sklearn")
    from scipy.sparse import csr_matrix

    return csr_matrix((np.ones(len(examples.columns), np.float32), examples.columns, examples.starts))


def _bayes(examples: Sequences) -> Weights:
    matrix = _matrix(examples)
    from sklearn.naive_bayes import MultinomialNB

    model = MultinomialNB(alpha=0.3).fit(matrix, examples.targets)
    return model.feature_log_prob_.T, model.class_log_prior_, np.zeros((examples.labels,) * 2)


def _logistic(examples: Sequences) -> Weights:
    matrix = _matrix(examples)
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    passes = max(20, min(300, 2_000_000 // len(examples.targets)))
    model = LogisticRegression(C=1 / (2 * _penalty(examples)), solver="saga", max_iter=passes, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # accuracy settles long before
        model.fit(matrix, examples.targets)
    weights, bias = np.where(abs(model.coef_) < _NEGLIGIBLE, 0, model.coef_), model.intercept_
    if examples.labels == 2:  # then there is one row, of log-odds for the second label
        weights, bias = np.vstack([np.zeros_like(weights), weights]), np.append(0, bias)
    return weights.T, bias, np.zeros((examples.labels,) * 2)


def _crf(examples: Sequences) -> Weights:
    return fit_crf(examples, 0.8 * _penalty(examples), iterations=40)


METHODS: dict[str, Callable[[Sequences], Weights]] = {"crf": _crf, "logistic": _logistic, "bayes": _bayes}
