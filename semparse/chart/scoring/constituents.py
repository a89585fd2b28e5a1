"""A scorer of a treebank's own labels: a tag for each word, and phrases for each span (after Stern et al. 2017).

Each phrase label is a question of yes or no, so the log-probability of a tree is, but for a constant, the sum of its
phrases' log-odds and its tags' log-probabilities. Cost: the BiLSTM's, and quadratic for the spans.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from semparse.chart.guided import Proposals
from semparse.chart.scoring.model import packed, unpacked
from semparse.chart.scoring.network import Floats, Network, Weights, affine
from semparse.grammar.shapes import unescaped

_LISTS = ("inputs", "tags", "phrases")
_MARGINS = (4.0, 9.0)  # by how much a phrase's log-odds may be below 0, and a tag's score below the best


@lru_cache(maxsize=256)
def all_spans(length: int) -> tuple[Any, Any]:
    """Their starts and their ends, in the order in which they are scored."""
    return np.triu_indices(length + 1, 1)


def label_scores(weights: Weights, states: Any) -> tuple[Any, Any]:
    """Logits [token, tag] and [span, phrase]. A span's bounds see the states on both sides, with the root's outside."""
    dense, length = partial(affine, weights), states.shape[-2] - 1
    tags = dense("tag", dense("supertag_hidden", states[..., :-1, :]).clip(min=0))
    before, (starts, ends) = np.arange(-1, length), all_spans(length)
    opening, closing = (dense(f"before_{b}", states)[..., before, :] + dense(b, states) for b in ("start", "end"))
    return tags, dense("phrase", (opening[..., starts, :] + closing[..., ends, :]).clip(min=0))


class SpanScorer:
    def __init__(self, weights: Weights, inputs: Sequence[str], tags: Sequence[str], phrases: Sequence[str]) -> None:
        """`inputs` are the network's features of words."""
        self.inputs, self.tags, self.phrases = inputs, tags, phrases
        self._network = Network(weights, inputs)

    @classmethod
    def read(cls, path: Path) -> SpanScorer:
        with unpacked(path, _LISTS, "learn treebank --scorer") as (weights, lists, _):
            scorer = cls(weights, **lists)
            tags, phrases = scorer(["."])  # arrays that do not fit together fail here
            if (tags.shape[1], phrases.shape[1]) != (len(scorer.tags), len(scorer.phrases)):
                raise ValueError("its labels are not those of its network")
            return scorer

    def to_bytes(self) -> bytes:
        return packed(self._network.weights, {name: getattr(self, name) for name in _LISTS})

    def __call__(self, tokens: Sequence[str]) -> tuple[Floats, Floats]:
        """Log-probabilities [token, tag], and log-odds [span, phrase]."""
        tags, phrases = label_scores(self._network.weights, self._network.states(list(map(unescaped, tokens))))
        tags -= tags.max(1, keepdims=True)
        return tags - np.log(np.exp(tags).sum(1, keepdims=True)), phrases

    def proposals(self, tokens: Sequence[str], possible: Mapping[int, Container[object]]) -> Iterator[Proposals]:
        """Ever more of them. `possible` has the tags that the grammar allows the word at each place."""
        (tags, phrases), (starts, ends) = self(tokens), all_spans(len(tokens))
        ranked = [
            [(self.tags[tag], scores[tag]) for tag in order if self.tags[tag] in possible.get(at, ())]
            for at, (order, scores) in enumerate(zip((-tags).argsort(1).tolist(), tags.tolist(), strict=True))
        ]
        for margin in _MARGINS:
            found: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
            for at, some in enumerate(ranked):
                found[at, at + 1] = {tag: score for tag, score in some if score > some[0][1] - margin}
            spans, labels = np.nonzero(phrases > -margin)
            columns = starts[spans], ends[spans], labels, phrases[spans, labels]
            for start, end, label, score in zip(*[each.tolist() for each in columns], strict=True):
                found[start, end][self.phrases[label]] = score
            yield found
