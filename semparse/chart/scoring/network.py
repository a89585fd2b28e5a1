"""A supertagger and dependency scorer: a BiLSTM over words and subwords, with biaffine heads (Dozat and Manning 2017).

It knows no grammar. A supertag is a treebank's own: a part of speech, a relation and a valency, as in `VBZ root obj`.
Cost: linear in the sentence for the BiLSTM, and quadratic for the arcs.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.chart.scoring.encoder import Encoder
from semparse.grammar.lexicon import dictionary

Floats = NDArray[np.float32]
Weights = Mapping[str, Any]  # numpy's arrays, or torch's in training

ROOT = "<root>"
LAYERS = 3
_TEMPERATURE = 2  # a network is too sure of text that it was not trained on


class Posteriors(NamedTuple):
    """What is probable of a sentence of n tokens. The head n is the root."""

    supertags: Floats  # [token, supertag]
    heads: Floats  # [dependent, head]
    relations: Floats  # [dependent, head, relation], given that arc


@lru_cache(maxsize=1 << 14)
def word_features(token: str) -> tuple[str, ...]:
    """Its form and lemmas; and then its shape, its affixes, and the tags that the dictionary allows it."""
    word = re.sub(r"\d", "0", token.lower())
    last = word.rpartition("-")[2] or word
    lemmas = dictionary.lemmas(last)
    tables = [dictionary.inflections(lemma, kind) or {} for lemma in lemmas for kind in dictionary.BASE_TAGS]
    tags = sorted({tag for forms in tables for tag, spellings in forms.items() if last in spellings})
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in token)
    shape = re.sub(r"(.)\1\1+", r"\1\1", shape)
    return (
        *[f"word {each}" for each in dict.fromkeys([word, last, *lemmas])],
        f"shape {shape}",
        f"tags {' '.join(tags)}",
        *[f"suffix {word[-size:]}" for size in (1, 2, 3, 4) if size < len(word)],
        *[f"prefix {word[:size]}" for size in (2, 3) if size < len(word)],
    )


def affine(weights: Weights, name: str, inputs: Any) -> Any:
    return inputs @ weights[name] + weights[f"{name}_bias"]


def output_scores(weights: Weights, states: Any) -> tuple[Any, Any, Any]:
    """Logits [token, supertag], [dependent, head] and [dependent, relation, head]. The last state is the root's."""
    dense, tokens = partial(affine, weights), states[..., :-1, :]
    supertags = dense("supertag", dense("supertag_hidden", tokens).clip(min=0))
    arcs = dense("arc", dense("arc_dependent", tokens).clip(min=0)) @ dense("arc_head", states).clip(min=0).mT
    heads = dense("relation_head", states).clip(min=0)
    dependents = dense("relation", dense("relation_dependent", tokens).clip(min=0))
    relations = dependents.reshape(*tokens.shape[:-2], -1, heads.shape[-1]) @ heads.mT
    return supertags, arcs, relations.reshape(*tokens.shape[:-1], -1, heads.shape[-2])


class Network:
    def __init__(self, weights: Weights, features: Sequence[str], encoder: Encoder | None = None) -> None:
        self.weights, self.rows = weights, {feature: row for row, feature in enumerate(features)}
        self.encoder = encoder
        self._embedded = lru_cache(maxsize=1 << 14)(self._embedding)
        self._latest = lru_cache(maxsize=8)(self._posteriors)  # the strict rules and the loose ones both ask

    def __call__(self, tokens: Sequence[str]) -> Posteriors:
        return self._latest(tuple(tokens))

    def _posteriors(self, tokens: Sequence[str]) -> Posteriors:
        supertags, arcs, relations = output_scores(self.weights, self.states(tokens))
        np.fill_diagonal(arcs, -np.inf)
        return Posteriors(_softmax(supertags), _softmax(arcs), _softmax(relations.swapaxes(1, 2)))

    def states(self, tokens: Sequence[str]) -> Floats:
        """The BiLSTM's, for each token and then the root."""
        states = np.array([self._embedded(token) for token in (*tokens, ROOT)])
        if self.encoder:
            states = np.concatenate([states, self.encoder(tokens)], 1)
        for layer in range(LAYERS):
            states = self._bilstm(states, layer)
        return states

    def _embedding(self, token: str) -> Floats:
        rows = [self.rows[each] for each in word_features(token) if each in self.rows]
        return np.asarray(self.weights["embedding"][rows].sum(0), np.float32)

    def _bilstm(self, inputs: Floats, layer: int) -> Floats:
        """Both directions step together. Gates are in torch's order: input, forget, cell, output."""
        recurrent = self.weights[f"recurrent{layer}"]  # [direction, state, gate]
        size = recurrent.shape[1]
        driven = inputs @ self.weights[f"input{layer}"] + self.weights[f"input{layer}_bias"]  # [direction, token, gate]
        driven = np.stack([driven[0], driven[1, ::-1]], 1)[:, :, None]
        states = np.zeros((len(inputs) + 1, 2, 1, size), np.float32)
        cell, gates = np.zeros((2, 1, size), np.float32), np.empty((2, 1, 4 * size), np.float32)
        entering, kept, new, shown = (gates[..., at * size : (at + 1) * size] for at in range(4))
        slopes, offsets = _rescaling(size)
        for before, after, drive in zip(states, states[1:], driven, strict=False):  # all in place, for speed
            np.matmul(before, recurrent, out=gates)
            gates += drive
            gates *= slopes
            np.tanh(gates, out=gates)
            gates *= slopes
            gates += offsets
            cell *= kept
            cell += entering * new
            np.multiply(np.tanh(cell), shown, out=after)
        return np.concatenate([states[1:, 0, 0], states[:0:-1, 1, 0]], 1)


@cache
def _rescaling(size: int) -> tuple[Floats, Floats]:
    """The slopes and offsets that make a tanh the sigmoid of each gate but the cell's."""
    slopes = np.tile(np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size), (2, 1, 1))
    return slopes, 1 - slopes


def _softmax(logits: Floats) -> Floats:
    scores: Floats = np.exp((logits - logits.max(-1, keepdims=True)) / _TEMPERATURE)
    return np.asarray(scores / scores.sum(-1, keepdims=True), np.float32)
