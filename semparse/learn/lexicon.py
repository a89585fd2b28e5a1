"""The word rules of a treebank grammar, with classes of shape and suffix for the words that it lacks.

Rare words stand for unseen ones. A class's tags are smoothed with those of the wider class, as in TnT (Brants 2000),
and a rare word's tags with those of its class. All the split forms of a tag share one hidden list of words, so the
lexicon stays linear in the vocabulary.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

from semparse.grammar.rules import quotable, quoted
from semparse.grammar.shapes import ANY_WORD, word_classes
from semparse.learn.markov import Weights
from semparse.learn.state_splitting import SplitNode

LIKE_UNSEEN = 2  # words seen at most this often show what unseen words do
SMOOTHED = 10  # words seen at most this often may also take the tags of their class
MIN_CLASS = 8  # a class needs this many uses
CLASS_PRIOR, WORD_PRIOR = 5.0, 0.5  # how many uses the wider evidence counts for
MIN_CLASS_SHARE, MIN_WORD_SHARE = 0.002, 0.04  # a tag with less of a class is not given to it, or to its words

Shares = dict[str, float]


def word_rules(roots: Sequence[SplitNode]) -> Weights:
    own: dict[str, Counter[str]] = defaultdict(Counter)
    shared: dict[str, str] = {}
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    inside: set[str] = set()  # words seen after a sentence's first
    reserved: set[str] = set()  # words with a tag of their own
    for root in roots:
        for at, tag in enumerate(node for node in root.walk() if node.word):
            word = tag.word if quotable(tag.word) else ANY_WORD
            shared[tag.category] = f"@{tag.name}/{tag.own_word}" if tag.own_word else f"@{tag.name}"
            own[tag.category][quoted(word)] += 1
            tags[word][shared[tag.category]] += 1
            inside.update([word] if at else [])
            reserved.update([word] if tag.own_word else [])
    weights: Weights = defaultdict(lambda: defaultdict(float))
    for category, words in own.items():
        weights[category] |= {**words, shared[category]: len(words)}  # as Witten and Bell weigh the unseen
    classes = {word: word_classes(word, first=word not in inside) for word in tags if word not in reserved}
    for word, counts in _smoothed(tags, classes):
        for tag_list, count in counts.items():
            weights[tag_list][quoted(word)] += count
    return weights


def _smoothed(tags: dict[str, Counter[str]], classes: dict[str, list[str]]) -> list[tuple[str, Shares]]:
    """How often each word and each class is to be expected with each tag."""
    shares = _class_shares(tags, classes)
    sizes = dict.fromkeys(shares, 1)
    expected = []
    for word, seen in tags.items():
        counts: Shares = dict(seen)
        uses = seen.total()
        if word in classes and uses <= SMOOTHED:
            nearest = next(filter(shares.__contains__, classes[word]))
            sizes[nearest] += uses == 1  # Good and Turing: the unseen are as common as those seen once
            priors = [{tag: share for tag, share in shares[nearest].items() if share > MIN_WORD_SHARE}]
            if word != word.lower() and word.lower() in tags:
                priors.append(_scaled(dict(tags[word.lower()]), 1))
            for tag, share in (each for prior in priors for each in prior.items()):
                counts[tag] = counts.get(tag, 0) + WORD_PRIOR * share
        expected.append((word, _scaled(counts, uses)))
    for name, each in shares.items():
        least = min(MIN_CLASS_SHARE, max(each.values()))
        expected.append((name, _scaled({tag: share for tag, share in each.items() if share >= least}, sizes[name])))
    return expected


def _class_shares(tags: dict[str, Counter[str]], classes: dict[str, list[str]]) -> dict[str, Shares]:
    """Each tag's share of each class that is common enough. The class of all words always is."""
    rare = [word for word in classes if tags[word].total() <= LIKE_UNSEEN]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word in rare:
        for name in classes[word]:
            counts[name].update(tags[word])
    everything = counts[ANY_WORD] or Counter(tag for each in tags.values() for tag in each)
    shares = {ANY_WORD: _scaled(dict(everything), 1)}
    for word in rare:
        names = classes[word][::-1]
        for wider, name in itertools.pairwise(names):
            if name not in shares and counts[name].total() >= MIN_CLASS:
                mixed = {tag: counts[name][tag] + CLASS_PRIOR * share for tag, share in shares[wider].items()}
                shares[name] = _scaled(mixed, 1)
    return shares


def _scaled(counts: Shares, total: float) -> Shares:
    factor = total / sum(counts.values())
    return {key: count * factor for key, count in counts.items()}
