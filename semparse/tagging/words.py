"""A tagger of words: an HMM, a MEMM or a CRF, each held as a linear-chain model and decoded by Viterbi.

A model file holds the names of these features, so a change to them, or to `word_features`, is a new `VERSION`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from semparse.chart.scoring.network import word_features
from semparse.grammar.shapes import stand_ins
from semparse.grammar.tokens import Vocabulary
from semparse.source import straight
from semparse.tagging.linear_chain import LinearChain, viterbi

START, END, FORM = "<s>", "</s>", "form "
_APART = re.compile(r"[—…]|[$£€¥](?=\d)|(?<=\d)%")


class WordTagger(LinearChain):
    FORMAT, VERSION, COMMAND = "semparse-tagger", 1, "learn tagger"
    METHODS = ("hmm", "memm", "crf")

    def tag(self, tokens: Sequence[str]) -> list[str]:
        """One tag for each token: `["Dogs", "bark"]` gives `["NOUN", "VERB"]`."""
        if not tokens:
            return []
        words = list(map(straight, tokens))
        items = self._observations(words) if self.method == "hmm" else window_features(words)
        return [self.labels[at] for at in viterbi(self.scores(items), self.transitions, local=self.method == "memm")]

    def tokens(self, sentence: str) -> list[str]:
        """Splits marks and clitics from their words, as the training data does."""
        spaced = _APART.sub(r" \g<0> ", sentence)
        return [token for first, *_ in self._vocabulary.choices(spaced) for token in first]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        words = {name.removeprefix(FORM) for name in self.features if name.startswith(FORM)}
        clitics = {word for word in words if word.startswith("'") and word[1:].isalpha()}
        words -= {word for word in words - clitics if word.endswith(tuple(clitics))}  # "it's", where "its" was meant
        return Vocabulary([*words, *map(str.capitalize, words), *map(str.upper, words)], guesses=True)

    def _observations(self, words: Sequence[str]) -> Iterator[list[str]]:
        """What an HMM emits: each word, or else the narrowest known class of it, such as `<unk:a:ing>`."""
        for at, word in enumerate(words):
            options = (FORM + each for each in (word, *stand_ins(word, at == 0)))
            yield [next(filter(self.features.__contains__, options), ""), *_edges(at, words)]


def window_features(words: Sequence[str]) -> Iterator[list[str]]:
    """For a MEMM or CRF: each word's own features, its neighbours', and the words two away."""
    lower = [START, START, *map(str.lower, words), END, END]
    own = [word_features(word) for word in words]
    outlines = [[], *[[n for n in names if n.startswith(("shape", "tags"))] for names in own], []]
    for at, word in enumerate(words):
        far_left, left, middle, right, far_right = lower[at : at + 5]
        yield [
            FORM + word,
            *own[at],
            *_edges(at, words),
            *[f"-1 {name}" for name in (left, f"suffix {left[-2:]}", *outlines[at])],
            *[f"+1 {name}" for name in (right, f"suffix {right[-2:]}", *outlines[at + 2])],
            f"-2 {far_left}",
            f"+2 {far_right}",
            f"left {left} {middle}",
            f"right {middle} {right}",
        ]


def _edges(at: int, words: Sequence[str]) -> list[str]:
    return [name for name, place in ((START, 0), (END, len(words) - 1)) if at == place]
