"""Each word's surprisal (Hale 2001), from the exact prefix probabilities of a weighted grammar (Stolcke 1995).

The grammar is first normalised over its finite derivations. `wanted[i][X]` is the probability that X is asked for at
word i, given the words before, so for a word X it is the probability that X comes next. Each word's inside weight is
divided by that, so nothing underflows. A sentence costs two sparse solves for each span, and time cubic in its length.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semparse.errors import SemparseError
from semparse.generate.binary import TOP, BinaryGrammar
from semparse.generate.weights import Floats, Ints, NoFiniteSum, RuleWeights


class DottedRules(NamedTuple):
    """Those whose left child ends at one word."""

    starts: Ints
    rules: Ints
    inner: Floats  # the rule's weight times the left child's


class PrefixWeights:
    def __init__(self, grammar: BinaryGrammar) -> None:
        if not grammar.ways:
            raise SemparseError("the grammar has no sentence")
        self._rules = rules = RuleWeights(grammar)
        try:
            rules.normalise(rules.totals())
        except NoFiniteSum:
            raise SemparseError(
                "the weights of the grammar's sentences sum to infinity, so none has a probability"
            ) from None
        self._empty = rules.totals(per_word=0)
        self._units, self._corners = rules.units(self._empty), rules.left_corners(self._empty)
        self._symbols = {word: symbol for symbol, word in grammar.words.items()}

    def surprisals(self, words: Sequence[str]) -> list[float]:
        """In bits, for each word and then the end. They are infinite from the first word that no sentence has there."""
        rules = self._rules
        wanted, dotted = np.zeros((len(words) + 1, rules.size)), list[DottedRules]()
        wanted[0, TOP] = 1
        probabilities, ending = [], self._empty[TOP]
        for at, word in enumerate(words):
            wanted[at] = self._corners.out_of(wanted[at])
            if word not in self._symbols or not (probability := wanted[at, self._symbols[word]]) > 0:
                ending = 0
                break
            probabilities.append(probability)
            inside = np.zeros((at + 1, rules.size))  # of the spans that end with this word, by their starts
            inside[at, self._symbols[word]] = 1 / probability
            dotted.append(new := self._completed(inside, wanted, dotted))
            forward = wanted[new.starts, rules.parents[new.rules]] * new.inner
            wanted[at + 1], ending = np.bincount(rules.rights[new.rules], forward, rules.size), inside[0, TOP]
        bits = [max(0.0, -math.log2(each)) for each in (*probabilities, ending) if each > 0]
        return bits + [math.inf] * (len(words) + 1 - len(bits))

    def _completed(self, inside: Floats, wanted: Floats, dotted: list[DottedRules]) -> DottedRules:
        """Fills `inside` in, narrowest span first."""
        rules, found = self._rules, []
        for start in reversed(range(len(inside))):
            if inside[start].any():
                row = inside[start] = self._units.into(inside[start]) * (wanted[start] > 0)
                if start:
                    starts, waiting, inner = dotted[start - 1]
                    places = starts * rules.size + rules.parents[waiting]
                    np.add.at(inside.reshape(-1), places, inner * row[rules.rights[waiting]])
                begun = np.flatnonzero(row[rules.lefts])
                begun = begun[(rules.rights[begun] != rules.blank) & (wanted[start, rules.parents[begun]] > 0)]
                found.append((np.full(len(begun), start), begun, rules.weights[begun] * row[rules.lefts[begun]]))
        return DottedRules(*map(np.concatenate, zip(*found, strict=True)))
