"""Trains a tagger of words: a bigram HMM by counting, and a MEMM or CRF by maximum likelihood."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from semparse.errors import SemparseError
from semparse.grammar.shapes import word_classes
from semparse.limits import LABELS
from semparse.source import straight
from semparse.tagging.crf import Weights, encode, fit_crf
from semparse.tagging.linear_chain import Matrix
from semparse.tagging.words import END, FORM, START, WordTagger, window_features

_RARE = 5  # words that are no commoner show what unknown words are like
_WORD_PRIOR, _CLASS_PRIOR = 0.5, 5  # how many occurrences the next wider class counts for
_FLOOR = 1e-4  # of a tag's probability given a word; values at the floor take no room in the file
_PENALTY, _ITERATIONS = 0.3, 50
_LARGE = 50_000  # words: past this, a feature that occurs once adds only size
_FORBIDDEN = -250
_DECIMALS = 3

_Sentences = list[tuple[list[str], list[int]]]  # words, and their tags by number
_Fitted = tuple[list[str], Weights]  # with the names of the features


def learn_tagger(sentences: Sequence[Sequence[tuple[str, str]]], model: str = "crf") -> WordTagger:
    """From sentences of (word, tag), by `hmm`, `memm` or `crf`. The same data always gives the same tagger."""
    if model not in _MODELS:
        raise SemparseError(f"no model '{model}'; use {', '.join(_MODELS)}")
    tags = sorted({tag for sentence in sentences for _, tag in sentence})
    if len(tags) < 2:
        raise SemparseError(f"learning needs at least two different tags, and the words have {len(tags)}")
    LABELS.check(len(tags), "the words have {:,} different tags")
    numbers = {tag: number for number, tag in enumerate(tags)}
    data = [([straight(word) for word, _ in each], [numbers[tag] for _, tag in each]) for each in sentences if each]
    names, parts = _MODELS[model](data, len(tags))
    weights, bias, transitions = (part.round(_DECIMALS) for part in parts)
    tagger = WordTagger(model, tags, {name: row for row, name in enumerate(names)}, weights, bias, transitions)
    _keep_names_whole(tagger, _bigrams(data, len(tags)))
    return tagger


def _bigrams(data: _Sentences, size: int) -> Matrix:
    """How often each tag follows each. The last row and column are the edge of a sentence."""
    counts = np.zeros((size + 1, size + 1))
    for _, tags in data:
        np.add.at(counts, ([size, *tags], [*tags, size]), 1)
    return counts


def _keep_names_whole(tagger: WordTagger, bigrams: Matrix) -> None:
    """Lets `I-PER` follow only `B-PER` or `I-PER`, unless the data has it elsewhere."""
    for inside, tag in enumerate(tagger.labels):
        strangers = [at for at, other in enumerate(tagger.labels) if other not in (tag, f"B{tag[1:]}")]
        if tag.startswith("I-") and not bigrams[[*strangers, -1], inside].any():
            tagger.transitions[strangers, inside] = _FORBIDDEN
            tagger.weights[tagger.features[START], inside] = _FORBIDDEN


def _hmm(data: _Sentences, size: int) -> _Fitted:
    """P(word | tag) is held as P(tag | word) / P(tag), which differs from it by a factor that no tag affects."""
    bigrams = _bigrams(data, size)
    prior = bigrams.sum(axis=0)[:size] / bigrams[:, :size].sum()
    steps = np.log((bigrams + 0.1) / (bigrams + 0.1).sum(axis=1, keepdims=True))
    given = _tags_given_words(data, prior)
    weights = np.vstack([steps[size, :size], steps[:size, size], np.log(np.maximum([*given.values()], _FLOOR))])
    return [START, END, *[FORM + word for word in given]], (weights, -np.log(prior), steps[:size, :size])


def _tags_given_words(data: _Sentences, prior: Matrix) -> dict[str, Matrix]:
    """For each word, and each class of rare words by shape and suffix. Each is smoothed by the next wider class."""
    frequency = Counter(word for words, _ in data for word in words)
    counts: dict[str, Matrix] = defaultdict(lambda: np.zeros(len(prior)))
    wider: dict[str, str] = {}
    for words, tags in data:
        for at, (word, tag) in enumerate(zip(words, tags, strict=True)):
            classes = word_classes(word, at == 0)[::-1] if frequency[word] <= _RARE else []
            for parent, each in zip(["", *classes], [*classes, word], strict=True):
                counts[each][tag] += 1
                wider.setdefault(each, parent)
    given: dict[str, Matrix] = {}
    for each, seen in counts.items():  # a class comes before those within it
        weight = _WORD_PRIOR if each in frequency else _CLASS_PRIOR
        given[each] = (seen + weight * given.get(wider[each], prior)) / (seen.sum() + weight)
    return given


def _crf(data: _Sentences, size: int) -> _Fitted:
    targets = [tag for _, tags in data for tag in tags]
    examples = encode((window_features(words) for words, _ in data), targets, _least(targets))
    return examples.names, fit_crf(examples, _PENALTY, _ITERATIONS)


def _memm(data: _Sentences, size: int) -> _Fitted:
    """A logistic regression that sees the tag before, which is a CRF over sequences of one word."""

    def singles() -> Iterator[list[list[str]]]:
        for words, tags in data:
            for names, before in zip(window_features(words), [START, *tags], strict=False):
                yield [[*names, f"after {before}"]]

    targets = [tag for _, tags in data for tag in tags]
    examples = encode(singles(), targets, _least(targets))
    weights, bias, transitions = fit_crf(examples, _PENALTY, _ITERATIONS)
    for tag in range(size):
        if (name := f"after {tag}") in examples.names:
            transitions[tag] = weights[examples.names.index(name)]
    return examples.names, (weights, bias, transitions)


def _least(targets: list[int]) -> int:
    return 2 if len(targets) > _LARGE else 1


_MODELS: dict[str, Callable[[_Sentences, int], _Fitted]] = {"hmm": _hmm, "memm": _memm, "crf": _crf}
