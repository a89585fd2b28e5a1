"""Trains the scorer's network on a dependency treebank, with torch.

Each batch has sentences of one length, so nothing is padded. Cost: about a minute an epoch for 300,000 words.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import Any, NamedTuple

import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout

from semparse.chart.scoring.encoder import Encoder
from semparse.chart.scoring.network import LAYERS, ROOT, Weights, output_scores, word_features
from semparse.learn.dependencies import DependencyTree

_EMBEDDING, _STATE, _HIDDEN, _RELATION = 128, 192, 256, 48
_DROPOUT, _WORD_DROPOUT, _RATE, _BATCH = 0.3, 0.2, 3e-3, 700
_LEAST_FEATURE, _LEAST_SUPERTAG = 2, 5  # occurrences
_LONGEST = 80


class Inventory(NamedTuple):
    """The names of the network's inputs and outputs. A rare supertag is known by its tag alone."""

    features: list[str]
    supertags: list[str]
    relations: list[str]

    @classmethod
    def of(cls, trees: Sequence[DependencyTree]) -> Inventory:
        features = Counter(each for tree in trees for word in (*tree.words, ROOT) for each in word_features(word))
        supertags = Counter(each for tree in trees for each in tree.supertags)
        return cls(
            sorted(each for each, count in features.items() if count >= _LEAST_FEATURE),
            sorted({each if count >= _LEAST_SUPERTAG else each.split()[0] for each, count in supertags.items()}),
            sorted({each for tree in trees for each in tree.relations}),
        )


class _Module(nn.Module):  # type: ignore[misc]
    def __init__(self, inventory: Inventory, encoded: int) -> None:
        """`encoded` is how many features a pretrained encoder gives."""
        super().__init__()
        self.embedding = nn.EmbeddingBag(len(inventory.features), _EMBEDDING, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.layers = nn.ModuleList(
            nn.LSTM(2 * _STATE if layer else _EMBEDDING + encoded, _STATE, batch_first=True, bidirectional=True)
            for layer in range(LAYERS)
        )
        sizes = dict.fromkeys(("supertag_hidden", "arc_dependent", "arc_head"), (2 * _STATE, _HIDDEN))
        sizes |= dict.fromkeys(("relation_dependent", "relation_head"), (2 * _STATE, _RELATION))
        sizes |= {"supertag": (_HIDDEN, len(inventory.supertags)), "arc": (_HIDDEN, _HIDDEN)}
        sizes["relation"] = _RELATION, len(inventory.relations) * _RELATION
        self.outputs = nn.ParameterDict()
        for name, (rows, columns) in sizes.items():
            self.outputs[name] = torch.randn(rows, columns) * (0.01 if name in ("arc", "relation") else rows**-0.5)
            self.outputs[f"{name}_bias"] = torch.zeros(columns)

    def forward(self, features: torch.Tensor, offsets: torch.Tensor, encoded: torch.Tensor) -> tuple[Any, Any, Any]:
        states = torch.cat([self.embedding(features, offsets).view(*encoded.shape[:2], _EMBEDDING), encoded], 2)
        for layer in self.layers:
            states = layer(self._dropped(states))[0]
        return output_scores(dict(self.outputs), self._dropped(states))

    def _dropped(self, states: torch.Tensor) -> torch.Tensor:
        """One mask for a whole sentence (Gal and Ghahramani 2016)."""
        return states * dropout(torch.ones_like(states[:, :1]), _DROPOUT, self.training)

    def weights(self) -> Weights:
        found = {"embedding": self.embedding.weight, **self.outputs}
        for at, layer in enumerate(self.layers):
            both = {name: torch.stack([value, getattr(layer, f"{name}_reverse")]) for name, value in _forward(layer)}
            found[f"input{at}"], found[f"recurrent{at}"] = both["weight_ih_l0"].mT, both["weight_hh_l0"].mT
            found[f"input{at}_bias"] = (both["bias_ih_l0"] + both["bias_hh_l0"])[:, None]
        return {name: value.detach().contiguous().numpy() for name, value in found.items()}


def _forward(layer: nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    return ((name, value) for name, value in layer.named_parameters() if not name.endswith("_reverse"))


def train_network(
    trees: Sequence[DependencyTree],
    inventory: Inventory,
    epochs: int,
    report: Callable[[int, float], None],
    encoder: Encoder | None = None,
) -> Weights:
    """`report` gets each epoch's number and its loss a word."""
    random = Random(0)
    torch.manual_seed(0)

    @cache
    def encoded(words: tuple[str, ...]) -> torch.Tensor:
        return torch.from_numpy(encoder(words)).half() if encoder else torch.zeros(len(words) + 1, 0)

    module = _Module(inventory, encoded(trees[0].words).shape[1])
    optimiser = torch.optim.AdamW(module.parameters(), _RATE, (0.9, 0.95), weight_decay=0.03, fused=True)
    rows, supertags, relations = ({name: at for at, name in enumerate(names)} for names in inventory)
    counts = Counter(word.lower() for tree in trees for word in tree.words)

    def features(word: str) -> list[int]:
        """A word is sometimes hidden, a rare one more often, so that the network learns to do without."""
        hidden = word != ROOT and random.random() < _WORD_DROPOUT / 4 + 2 * _WORD_DROPOUT / (1 + counts[word.lower()])
        return [rows[f] for f in word_features(word) if f in rows and not (hidden and f.startswith("word "))]

    for epoch in range(epochs):
        batches, losses = _batches([_as_typed(tree, random) for tree in trees], random), []
        for step, batch in enumerate(batches):
            done, length = (epoch + step / len(batches)) / epochs, len(batch[0].words)
            optimiser.param_groups[0]["lr"] = _RATE * min(50 * done + 0.01, (1 + math.cos(math.pi * done)) / 2)
            bags = [features(word) for tree in batch for word in (*tree.words, ROOT)]
            offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
            tags = [supertags.get(each, supertags.get(each.split()[0], 0)) for t in batch for each in t.supertags]
            heads = torch.tensor([head % (length + 1) for tree in batch for head in tree.heads])
            labels = torch.tensor([relations[each] for tree in batch for each in tree.relations])
            given = torch.stack([encoded(tree.words) for tree in batch]).float()
            with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                scores = module(torch.tensor([row for bag in bags for row in bag]), offsets, given)
            tag_scores, arc_scores, label_scores = (each.flatten(0, 1) for each in scores)
            label_scores = label_scores[torch.arange(len(heads)), :, heads]
            pairs = (tag_scores, torch.tensor(tags)), (arc_scores, heads), (label_scores, labels)
            loss = torch.stack([cross_entropy(found.float(), gold, reduction="sum") for found, gold in pairs]).sum()
            optimiser.zero_grad()
            (loss / _BATCH).backward()
            nn.utils.clip_grad_norm_(module.parameters(), 3.0)
            optimiser.step()
            losses.append(loss.item())
        report(epoch + 1, sum(losses) / sum(len(tree.words) for tree in trees))
    return module.weights()


def _as_typed(tree: DependencyTree, random: Random) -> DependencyTree:
    """People leave out last stops, and the tokeniser may leave out quotation marks."""
    last, quotes = random.random() < 0.15, random.random() < 0.5

    def is_left_out(at: int) -> bool:
        word = tree.words[at]
        return (last and at == len(tree.words) - 1 and word in ".?!") or (quotes and word in '"“”')

    return tree.without(is_left_out)


def _batches(trees: list[DependencyTree], random: Random) -> list[list[DependencyTree]]:
    random.shuffle(trees)
    groups = defaultdict(list)
    for tree in trees:
        if len(tree.words) <= _LONGEST:
            groups[len(tree.words)].append(tree)
    batches = []
    for length, group in groups.items():
        parts = math.ceil(len(group) * length / _BATCH)
        batches += [group[part::parts] for part in range(parts)]
    random.shuffle(batches)
    return batches
