"""Estimates an n-gram model from counts, by the methods of Chen and Goodman (1998).

Each method takes a discount from the counts after a context, and gives what it took to the next lower order, or at the
lowest to all words alike. So the probabilities after every context sum to 1. The cost is one sort for each order.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.errors import SemparseError, suggest
from semparse.limits import NGRAMS
from semparse.ngrams.model import BEGIN, END, MAX_ORDER, UNKNOWN, Floats, Ints, NgramLevel, NgramModel, escaped, padded
from semparse.ngrams.pieces import BytePairs

METHODS = ("kneser-ney", "backoff", "laplace")
_BEGIN, _END = 0, 1
_NEVER = -99.0  # ARPA's log probability for `<s>`
_FALLBACK = (0.5, 1.0, 1.5)  # KenLM's discounts for a text that is too small to estimate them from


class NgramCounts(NamedTuple):
    """Of the n-grams of one order."""

    keys: Ints
    counts: Ints
    suffixes: Ints  # where each is in the order below, without its first word
    initial: NDArray[np.bool_]  # whether it begins with `<s>`


def learn_ngrams(
    sentences: Iterable[Sequence[str]], order: int = 3, smoothing: str = METHODS[0], bpe: int | None = None
) -> NgramModel:
    """A model of sentences that are lists of words; with `bpe`, of about so many pieces of words."""
    if smoothing not in METHODS:
        raise SemparseError(f"no smoothing '{smoothing}'{suggest(smoothing, METHODS)}; use {', '.join(METHODS)}")
    if not 1 <= order <= MAX_ORDER:
        raise SemparseError(f"the order of an n-gram model must be from 1 to {MAX_ORDER}, not {order}")
    units = list(sentences)
    if not units or any(isinstance(each, str) for each in units):
        raise SemparseError("expected sentences to learn from, each a list of words")
    pieces = BytePairs.learn(chain.from_iterable(units), bpe) if bpe else None
    units = list(map(pieces.split_all, units)) if pieces else units
    tokens = list(chain.from_iterable(units))
    # A new word may need a letter or a piece that the text has only inside larger ones.
    parts = [*"".join(dict.fromkeys(tokens)), *map("".join, pieces.merges)] if pieces else []
    ids = {word: at for at, word in enumerate(dict.fromkeys([UNKNOWN, *tokens, *parts]), _END + 1)}
    if " ".join(ids).split() != list(ids):
        raise SemparseError(f"{next(w for w in ids if w.split() != [w])!r} is no word: it is empty or has a space")
    words = [BEGIN, END, *map(escaped, ids)]
    text, starts = padded(list(map(ids.__getitem__, tokens)), list(map(len, units)), _BEGIN, _END)
    orders: list[NgramCounts] = []
    for counts in _counted(text, starts, len(words), order):
        orders.append(counts)
        NGRAMS.check(sum(len(each.keys) for each in orders), "the text has at least {:,} different n-grams")
    return NgramModel(words, _levels(orders, smoothing), pieces)


def _counted(text: Ints, starts: NDArray[np.bool_], size: int, order: int) -> Iterator[NgramCounts]:
    counts = np.bincount(text[~starts], minlength=size)
    yield (level := NgramCounts(np.arange(size), counts, np.zeros(size, np.int64), np.arange(size) == _BEGIN))
    nodes = text  # where the n-gram that ends at each word is in its level, or -1
    for _ in range(1, order):
        ends = np.flatnonzero(~starts & (np.roll(nodes, 1) >= 0))
        keys, places, counts = np.unique(nodes[ends - 1] * size + text[ends], return_inverse=True, return_counts=True)
        suffixes = np.empty(len(keys), np.int64)
        suffixes[places] = nodes[ends]
        yield (level := NgramCounts(keys, counts, suffixes, level.initial[keys // size]))
        nodes = np.full(len(text), -1)
        nodes[ends] = places


def _levels(orders: list[NgramCounts], method: str) -> list[NgramLevel]:
    size = len(orders[0].keys)
    levels: list[NgramLevel] = []
    lower = np.array([1 / (size - 1)])  # below the unigrams, every word but `<s>` is equally likely
    for at, level in enumerate(orders):
        counts = level.counts
        if at + 1 < len(orders) and method != "backoff":
            # Kneser-Ney's lower orders count the different words that come before, and Laplace's are uniform.
            before = np.bincount(orders[at + 1].suffixes, minlength=len(counts)) if method == "kneser-ney" else 0
            counts = np.where(level.initial, counts, before)
        contexts, below = level.keys // size, lower[level.suffixes]
        totals = np.bincount(contexts, counts, len(lower))
        if method == "laplace":
            own = counts / (totals + size - 1)[contexts]
        else:
            own = (counts - _discounts(counts)) / totals[contexts]
        weights = np.ones(len(lower)) - np.bincount(contexts, own, len(lower))
        lower = own + weights[contexts] * below
        if method == "backoff" and at:  # only unseen words share what was taken, if there are any
            unseen = np.bincount(contexts, minlength=len(weights)) < size - 1
            weights /= np.where(unseen, 1 - np.bincount(contexts, below, len(weights)), 1)
            lower = np.where(unseen[contexts], own, lower)
        if levels:
            levels[-1].backoffs[:] = np.log10(weights)
        levels.append(NgramLevel(level.keys, np.log10(lower), np.zeros(len(lower))))
    levels[0].logprobs[_BEGIN] = _NEVER
    return levels


def _discounts(counts: Ints) -> Floats:
    """For each count: one amount for 1, one for 2, and one for more, from how many n-grams have each count."""
    having = np.bincount(np.minimum(counts, 5), minlength=6)
    amounts: Sequence[float] = _FALLBACK
    if having[1:4].all():
        ratio = having[1] / (having[1] + 2 * having[2])
        estimates = [count - (count + 1) * ratio * having[count + 1] / having[count] for count in (1, 2, 3)]
        amounts = estimates if all(0 < each < count for count, each in enumerate(estimates, 1)) else amounts
    return np.array([0, *amounts])[np.minimum(counts, 3)]
