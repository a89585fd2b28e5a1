"""The BiLSTM under every scorer, in torch, and the loop that trains it.

Each batch has sentences of one length, so nothing is padded. Cost: about a minute an epoch for 300,000 words.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, Protocol, TypeVar

import torch
from torch import nn
from torch.nn.functional import dropout

from semparse.chart.scoring.encoder import Encoder
from semparse.chart.scoring.network import LAYERS, ROOT, Weights, word_features

_EMBEDDING, _STATE = 128, 192
WIDTH, HIDDEN = 2 * _STATE, 256  # of a token's state, and of a hidden layer above it
_DROPOUT, _WORD_DROPOUT, _RATE, _BATCH = 0.3, 0.2, 3e-3, 700
_LEAST_FEATURE = 2  # occurrences
_LONGEST = 80


class Worded(Protocol):
    @property
    def words(self) -> tuple[str, ...]: ...


Sentence = TypeVar("Sentence", bound=Worded)


def common_features(sentences: Iterable[Worded]) -> list[str]:
    features = Counter(
        each for sentence in sentences for word in (*sentence.words, ROOT) for each in word_features(word)
    )
    return sorted(each for each, count in features.items() if count >= _LEAST_FEATURE)


class BiLstm(nn.Module):  # type: ignore[misc]
    def __init__(
        self, features: Sequence[str], outputs: Mapping[str, tuple[int, int, float]], encoder: Encoder | None = None
    ) -> None:
        """`outputs` has the rows, the columns and the first deviation of each affine layer above the states."""
        super().__init__()
        torch.manual_seed(0)
        self.rows = {name: at for at, name in enumerate(features)}
        self.encoded = cache(lambda words: torch.from_numpy(encoder(words)).half() if encoder else _nothing(words))
        self.embedding = nn.EmbeddingBag(len(features), _EMBEDDING, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.1)
        inputs = _EMBEDDING + self.encoded((".",)).shape[1]
        self.layers = nn.ModuleList(
            nn.LSTM(WIDTH if layer else inputs, _STATE, batch_first=True, bidirectional=True) for layer in range(LAYERS)
        )
        self.outputs = nn.ParameterDict()
        for name, (rows, columns, deviation) in outputs.items():
            self.outputs[name] = torch.randn(rows, columns) * deviation
            self.outputs[f"{name}_bias"] = torch.zeros(columns)

    def forward(self, batch: Sequence[Worded], features: Callable[[str], list[int]]) -> torch.Tensor:
        """States [sentence, token and then the root, WIDTH]."""
        bags = [features(word) for sentence in batch for word in (*sentence.words, ROOT)]
        offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        embedded = self.embedding(torch.tensor([row for bag in bags for row in bag], dtype=torch.long), offsets)
        encoded = torch.stack([self.encoded(sentence.words) for sentence in batch]).float()
        states = torch.cat([embedded.view(*encoded.shape[:2], _EMBEDDING), encoded], 2)
        for layer in self.layers:
            states = layer(self._dropped(states))[0]
        return self._dropped(states)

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

    def start_from(self, weights: Weights) -> None:
        """Take over what a trained network shares with this one. Its features must be the first of these."""
        given = {name: torch.tensor(values) for name, values in weights.items()}
        self.embedding.weight.data[: len(given["embedding"])] = given["embedding"]
        for name in given.keys() & self.outputs.keys():
            self.outputs[name].data.copy_(given[name])
        for at, layer in enumerate(self.layers):
            bias = given[f"input{at}_bias"][:, 0] / 2
            parts = given[f"input{at}"].mT, given[f"recurrent{at}"].mT, bias, bias
            for (name, value), both in zip(_forward(layer), parts, strict=True):
                value.data.copy_(both[0])
                getattr(layer, f"{name}_reverse").data.copy_(both[1])


def _nothing(words: Sequence[str]) -> torch.Tensor:
    return torch.zeros(len(words) + 1, 0)


def _forward(layer: nn.Module) -> Iterator[tuple[str, torch.Tensor]]:
    return ((name, value) for name, value in layer.named_parameters() if not name.endswith("_reverse"))


def train(
    module: BiLstm,
    sentences: Sequence[Sentence],
    loss: Callable[[Weights, Any, list[Sentence]], Any],
    epochs: int,
    report: Callable[[str], None],
    varied: Callable[[Sentence, Random], Sentence] = lambda sentence, _: sentence,
) -> Weights:
    """`loss` takes the weights of the outputs, a batch's states and the batch. Each epoch's sentences are `varied`."""
    random = Random(0)
    optimiser = torch.optim.AdamW(module.parameters(), _RATE, (0.9, 0.95), weight_decay=0.03, fused=True)
    counts = Counter(word.lower() for sentence in sentences for word in sentence.words)

    def features(word: str) -> list[int]:
        """A word is sometimes hidden, a rare one more often, so that the network learns to do without."""
        hidden = word != ROOT and random.random() < _WORD_DROPOUT / 4 + 2 * _WORD_DROPOUT / (1 + counts[word.lower()])
        kept = [each for each in word_features(word) if not (hidden and each.startswith("word "))]
        return [module.rows[each] for each in kept if each in module.rows]

    for epoch in range(epochs):
        batches, total = _batches([varied(each, random) for each in sentences], random), 0.0
        for step, batch in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = _RATE * min(50 * done + 0.01, (1 + math.cos(math.pi * done)) / 2)
            with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
                lost = loss(dict(module.outputs), module(batch, features), batch)
            optimiser.zero_grad()
            (lost / _BATCH).backward()
            nn.utils.clip_grad_norm_(module.parameters(), 3.0)
            optimiser.step()
            total += lost.item()
        report(f"epoch {epoch + 1}: loss {total / counts.total():.3f}")
    return module.weights()


def _batches(sentences: list[Sentence], random: Random) -> list[list[Sentence]]:
    random.shuffle(sentences)
    groups = defaultdict(list)
    for sentence in sentences:
        if len(sentence.words) <= _LONGEST:
            groups[len(sentence.words)].append(sentence)
    batches = []
    for length, group in groups.items():
        parts = math.ceil(len(group) * length / _BATCH)
        batches += [group[part::parts] for part in range(parts)]
    random.shuffle(batches)
    return batches
