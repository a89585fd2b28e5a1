"""Trains the scorer's network on a dependency treebank, with torch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import torch
from torch.nn.functional import cross_entropy

from semparse.chart.scoring.encoder import Encoder
from semparse.chart.scoring.network import Weights, output_scores
from semparse.learn.bilstm import HIDDEN, WIDTH, BiLstm, common_features, train
from semparse.learn.dependencies import DependencyTree

_RELATION = 48
_LEAST_SUPERTAG = 5  # occurrences


class Inventory(NamedTuple):
    """The names of the network's inputs and outputs. A rare supertag is known by its tag alone."""

    features: list[str]
    supertags: list[str]
    relations: list[str]

    @classmethod
    def of(cls, trees: Sequence[DependencyTree]) -> Inventory:
        supertags = Counter(each for tree in trees for each in tree.supertags)
        return cls(
            common_features(trees),
            sorted({each if count >= _LEAST_SUPERTAG else each.split()[0] for each, count in supertags.items()}),
            sorted({each for tree in trees for each in tree.relations}),
        )


def train_network(
    trees: Sequence[DependencyTree],
    inventory: Inventory,
    epochs: int,
    report: Callable[[str], None],
    encoder: Encoder | None = None,
) -> Weights:
    _, supertags, relations = ({name: at for at, name in enumerate(names)} for names in inventory)
    outputs = dict.fromkeys(("supertag_hidden", "arc_dependent", "arc_head"), (WIDTH, HIDDEN, WIDTH**-0.5))
    outputs |= dict.fromkeys(("relation_dependent", "relation_head"), (WIDTH, _RELATION, WIDTH**-0.5))
    outputs |= {"supertag": (HIDDEN, len(supertags), HIDDEN**-0.5), "arc": (HIDDEN, HIDDEN, 0.01)}
    outputs["relation"] = _RELATION, len(relations) * _RELATION, 0.01

    def loss(weights: Weights, states: Any, batch: list[DependencyTree]) -> Any:
        tags = [supertags.get(each, supertags.get(each.split()[0], 0)) for tree in batch for each in tree.supertags]
        heads = torch.tensor([head % (len(tree.words) + 1) for tree in batch for head in tree.heads])
        labels = torch.tensor([relations[each] for tree in batch for each in tree.relations])
        tag_scores, arc_scores, label_scores = (each.flatten(0, 1) for each in output_scores(weights, states))
        label_scores = label_scores[torch.arange(len(heads)), :, heads]
        pairs = (tag_scores, torch.tensor(tags)), (arc_scores, heads), (label_scores, labels)
        return torch.stack([cross_entropy(found.float(), gold, reduction="sum") for found, gold in pairs]).sum()

    return train(BiLstm(inventory.features, outputs, encoder), trees, loss, epochs, report, _as_typed)


def _as_typed(tree: DependencyTree, random: Random) -> DependencyTree:
    """People leave out last stops, and the tokeniser may leave out quotation marks."""
    last, quotes = random.random() < 0.15, random.random() < 0.5

    def is_left_out(at: int) -> bool:
        word = tree.words[at]
        return (last and at == len(tree.words) - 1 and word in ".?!") or (quotes and word in '"“”')

    return tree.without(is_left_out)
