"""A backoff n-gram model as a trie of sorted arrays (Pauls and Klein 2011), which scores a whole text at once.

An n-gram's key is `context * len(words) + word`, where `context` is the position of its first n - 1 words in the level
above. A word costs one binary search for each order.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.ngrams.pieces import BytePairs

BEGIN, END, UNKNOWN = "<s>", "</s>", "<unk>"
MAX_ORDER = 20
_MARKER = re.compile(r"\\*</?s>")

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


class NgramLevel(NamedTuple):
    """The n-grams of one order. Logarithms are to base 10, as in ARPA."""

    keys: Ints
    logprobs: Floats  # NaN for one that a pruned model has only as the context of others
    backoffs: Floats


class TextScore(NamedTuple):
    logprob: float  # a natural logarithm
    sentences: int
    words: int
    unknown: int  # words or pieces that the model lacks
    skipped: int  # those of them that are not scored, since it has no `<unk>` either

    @property
    def perplexity(self) -> float:
        """For each word and each end of a sentence."""
        try:
            return math.exp(-self.logprob / max(self.words + self.sentences - self.skipped, 1))
        except OverflowError:
            return math.inf


class NgramModel:
    def __init__(self, words: list[str], levels: list[NgramLevel], pieces: BytePairs | None = None) -> None:
        """`words` are spelt as in ARPA, and the first level has each of them, in order."""
        self.words, self.levels, self.pieces = words, levels, pieces

    @property
    def order(self) -> int:
        return len(self.levels)

    @cached_property
    def _ids(self) -> dict[str, int]:
        """By a word as a text spells it."""
        return {unescaped(word): at for at, word in enumerate(self.words) if word not in (BEGIN, END)}

    @cached_property
    def _markers(self) -> tuple[int, int, int]:
        """The numbers of `<s>`, `</s>` and `<unk>`, or -1."""
        begin, end, unknown = (self.words.index(each) if each in self.words else -1 for each in (BEGIN, END, UNKNOWN))
        return begin, end, unknown

    def knows(self, word: str) -> bool:
        return self.pieces is not None or word in self._ids

    def score(self, sentences: Iterable[Sequence[str]]) -> TextScore:
        """The probability of some sentences, each a list of words, with their ends."""
        given = list(sentences)
        ids, starts = self._numbered(given)
        logprobs, unknown = self._logprobs(ids, starts), int(np.count_nonzero(ids[~starts] == self._markers[2]))
        skipped = unknown if self._markers[2] < 0 else 0
        return TextScore(float(logprobs[ids >= 0].sum()), len(given), sum(map(len, given)), unknown, skipped)

    def logprobs(self, sentences: Iterable[Sequence[str]]) -> list[float]:
        """The natural logarithm of each sentence's probability, with its end."""
        ids, starts = self._numbered(list(sentences))
        return list(np.bincount(np.cumsum(starts) - 1, self._logprobs(ids, starts)).tolist())

    def surprisals(self, words: Sequence[str]) -> list[float]:
        """In bits, of each word of a sentence, and last of its end."""
        sizes = [len(self.pieces.split(word)) if self.pieces else 1 for word in words]
        logprobs = np.add.reduceat(self._logprobs(*self._numbered([words])), np.cumsum([1, *sizes]))
        return list((0 - logprobs / math.log(2)).tolist())

    def following(self, prefix: Sequence[str], words: Sequence[str | None]) -> list[float]:
        """The log probability of each word after the first words of a sentence. None stands for the sentence's end."""
        context = self._numbered([prefix])[0][:-1][-self.order :]
        if self.pieces:
            ends = [[self._markers[1]] if word is None else self._lookup(self.pieces.split(word)) for word in words]
            ids, sizes = np.fromiter(chain.from_iterable(ends), np.int64), np.fromiter(map(len, ends), np.int64)
        else:
            ids, sizes = np.array(self._lookup(words), np.int64), np.ones(len(words), np.int64)
            ids[[word is None for word in words]] = self._markers[1]
        # Each word gets a copy of the context before it.
        owners = np.repeat(np.arange(len(words)), sizes + len(context))
        offsets = np.arange(len(owners)) - np.searchsorted(owners, owners)
        own, runs = offsets >= len(context), context[np.minimum(offsets, len(context) - 1)]
        runs[own] = ids
        return list(np.bincount(owners[own], self._logprobs(runs, offsets == 0)[own], len(words)).tolist())

    def unigram_logprob(self, words: Sequence[str]) -> float:
        """Of some words, with no context."""
        ids = self._lookup(self.pieces.split_all(words) if self.pieces else words)
        return math.log(10) * sum(-math.inf if each < 0 else float(self.levels[0].logprobs[each]) for each in ids)

    def _lookup(self, words: Iterable[str | None]) -> list[int]:
        return list(map(self._ids.get, words, repeat(self._markers[2])))  # type: ignore[arg-type]

    def _numbered(self, sentences: Sequence[Sequence[str]]) -> tuple[Ints, NDArray[np.bool_]]:
        units = list(map(self.pieces.split_all, sentences)) if self.pieces else sentences
        return padded(self._lookup(chain.from_iterable(units)), list(map(len, units)), *self._markers[:2])

    def _logprobs(self, ids: Ints, starts: NDArray[np.bool_]) -> Floats:
        """Of each word, given those since the last start. A start costs nothing, and the number -1 is impossible."""
        above, nodes = self.levels[0], ids  # where the n-gram that ends at each word is in its level, or -1
        logprobs = np.where(ids < 0, -np.inf, above.logprobs[ids])
        for level in self.levels[1:]:
            contexts = np.where(starts, -1, np.roll(nodes, 1))
            logprobs += np.where(contexts < 0, 0, above.backoffs[contexts])
            if not len(level.keys):
                break
            keys = contexts * len(self.words) + ids
            nodes = np.minimum(np.searchsorted(level.keys, keys), len(level.keys) - 1)
            nodes[(level.keys[nodes] != keys) | (ids < 0)] = -1
            listed = (nodes >= 0) & ~np.isnan(level.logprobs[nodes])
            logprobs[listed], above = level.logprobs[nodes[listed]], level
        return np.where(starts, 0, logprobs * math.log(10))


def padded(ids: Sequence[int], lengths: Sequence[int], begin: int, end: int) -> tuple[Ints, NDArray[np.bool_]]:
    """The numbers of a text's words with markers around each sentence, and whether each is a sentence's start."""
    sizes = np.array(lengths, np.int64) + 2
    ends = np.cumsum(sizes) - 1
    text, starts = np.full(sizes.sum(), end), np.zeros(sizes.sum(), bool)
    starts[ends + 1 - sizes] = True
    inner = ~starts
    inner[ends] = False
    text[starts], text[inner] = begin, ids
    return text, starts


def escaped(word: str) -> str:
    r"""A text's own `<s>` is `\<s>` in a model, so that it marks no sentence."""
    return "\\" + word if word.endswith("s>") and _MARKER.fullmatch(word) else word


def unescaped(word: str) -> str:
    return word[1:] if word.endswith("s>") and _MARKER.fullmatch(word) else word
