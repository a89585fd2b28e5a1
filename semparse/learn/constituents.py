"""Trains a scorer of tags and phrases on a treebank, with torch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from semparse.chart.scoring.constituents import SpanScorer, all_spans, label_scores
from semparse.chart.scoring.model import ScorerModel
from semparse.chart.scoring.network import Weights
from semparse.errors import SemparseError
from semparse.grammar.shapes import unescaped
from semparse.learn.bilstm import HIDDEN, WIDTH, BiLstm, common_features, train
from semparse.learn.state_splitting import SplitNode, cleaned
from semparse.limits import LABELS, nesting_limit
from semparse.tree import Tree

EPOCHS = 10
_FIRST_ODDS = -6.0  # of a phrase over a span: nearly all have none


class Bracketing(NamedTuple):
    words: tuple[str, ...]
    tags: list[str]
    phrases: list[tuple[int, int, str]]  # each one's start, end and label, but for the root


def _bracketing(root: SplitNode) -> Bracketing:
    leaves: list[SplitNode] = []
    phrases = []

    def visit(node: SplitNode) -> None:
        start = len(leaves)
        for child in node.children:
            visit(child)
        if not node.children:
            leaves.append(node)
        elif node is not root:
            phrases.append((start, len(leaves), node.label))

    visit(root)
    return Bracketing(tuple([unescaped(leaf.word) for leaf in leaves]), [leaf.label for leaf in leaves], phrases)


@nesting_limit("a tree")
def learn_span_scorer(
    trees: Sequence[Tree],
    network: ScorerModel | None = None,
    epochs: int = EPOCHS,
    report: Callable[[str], None] = lambda _: None,
) -> SpanScorer:
    """Training starts from the BiLSTM of another scorer's `network`, if one is given."""
    if network and network.encoder:
        raise SemparseError("a scorer of spans cannot start from a network that reads a pretrained encoder")
    sentences = list(map(_bracketing, cleaned(trees)))
    tags = _numbered({tag for each in sentences for tag in each.tags})
    phrases = _numbered({label for each in sentences for _, _, label in each.phrases})
    features = list(dict.fromkeys([*(network.inputs if network else ()), *common_features(sentences)]))
    outputs = dict.fromkeys(("start", "before_start", "end", "before_end"), (WIDTH, HIDDEN, (4 * WIDTH) ** -0.5))
    outputs["supertag_hidden"] = WIDTH, HIDDEN, WIDTH**-0.5
    outputs |= {"tag": (HIDDEN, len(tags), 0.01), "phrase": (HIDDEN, len(phrases), HIDDEN**-0.5)}
    module = BiLstm(features, outputs)
    module.outputs["phrase_bias"].data += _FIRST_ODDS
    if network:
        module.start_from(network.weights)

    def loss(weights: Weights, states: Any, batch: list[Bracketing]) -> Any:
        length = len(batch[0].words)
        gold = torch.zeros(len(batch), length + 1, length + 1, len(phrases))
        places = [(at, i, j, phrases[label]) for at, each in enumerate(batch) for i, j, label in each.phrases]
        gold[torch.tensor(places, dtype=torch.long).view(-1, 4).unbind(1)] = 1
        gold_tags = torch.tensor([tags[tag] for each in batch for tag in each.tags])
        tag_scores, phrase_scores = (each.float() for each in label_scores(weights, states))
        of_phrases = binary_cross_entropy_with_logits(phrase_scores, gold[:, *all_spans(length)], reduction="sum")
        return of_phrases + cross_entropy(tag_scores.flatten(0, 1), gold_tags, reduction="sum")

    return SpanScorer(train(module, sentences, loss, epochs, report), features, list(tags), list(phrases))


def _numbered(labels: set[str]) -> dict[str, int]:
    LABELS.check(len(labels), "the treebank has {:,} labels")
    return {label: at for at, label in enumerate(sorted(labels))}
