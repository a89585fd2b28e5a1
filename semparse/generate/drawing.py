"""Draws sentences from a binary grammar by weight, with no rejection (Hickey and Cohen 1983).

`inside[n, symbol]` is the log of the total weight of a symbol's derivations that have n words. A draw picks a
length, then from the top down each way and split by its share of that total, so it always ends and is never too
long. The table takes time linear in the grammar and quadratic in the greatest length.
"""

from __future__ import annotations

import math
from random import Random

import numpy as np
from numpy.typing import NDArray

from semparse.chart.steps import Memo
from semparse.generate.binary import TOP, BinaryGrammar

_ROUNDS = 2_000  # to sum a cycle in
_Floats = NDArray[np.float64]


class LengthSampler:
    def __init__(self, grammar: BinaryGrammar, max_length: int, proper: bool) -> None:
        """`proper` says that the weights are probabilities, so that every cycle has a finite sum."""
        self._words, ways = grammar.words, grammar.ways
        # Padded with a symbol that has no words and weight 1, every way has two children.
        self._blank = grammar.size
        table = np.array([(way.parent, *way.children, self._blank, self._blank)[:3] for way in ways], dtype=np.intp)
        self._parents, self._lefts, self._rights = table.reshape(-1, 3).T
        self._logweights = np.array([way.logweight for way in ways])
        self._same_length = np.flatnonzero(
            [not way.children or any(True for _ in grammar.unit_children(way)) for way in ways]
        )
        self._inside = np.empty((max_length + 1, grammar.size + 1))
        with np.errstate(over="ignore", invalid="ignore"):
            while not all(self._fill(length) or proper for length in range(max_length + 1)):
                self._logweights[_in_cycles(grammar)] -= math.log(2)
        # Scores can grow without bound with the length, and the longest sentences would then be the only ones.
        self._lengths = np.minimum(self._inside[:, TOP], 0)
        self._distributions = Memo(self._distribution)

    def __bool__(self) -> bool:
        """Whether there is any sentence to draw."""
        return bool(self._lengths.max() > -np.inf)

    def _fill(self, length: int) -> bool:
        """Work out one row, and say whether its cycles had a sum."""
        inside, row = self._inside, self._inside[length]
        base = np.full(len(row), -np.inf)
        if length < 2:
            base[list(self._words) if length else self._blank] = 0
        else:
            binary = np.flatnonzero(self._rights != self._blank)
            terms = inside[1:length, self._lefts[binary]] + inside[length - 1 : 0 : -1, self._rights[binary]]
            np.logaddexp.at(base, self._parents[binary], np.logaddexp.reduce(terms) + self._logweights[binary])
        some = self._same_length
        parents, lefts, rights = self._parents[some], self._lefts[some], self._rights[some]
        row[:] = base
        for _ in range(_ROUNDS + len(row)):
            terms = row[lefts] + inside[0, rights]
            if length:
                terms = np.logaddexp(terms, inside[0, lefts] + row[rights])
            new = base.copy()
            np.logaddexp.at(new, parents, terms + self._logweights[some])
            if not (new < 1e100).all():
                return False
            settled = not (new - row > 1e-9).any()
            row[:] = new
            if settled:
                return True
        return False

    def _distribution(self, node: tuple[int, int]) -> tuple[NDArray[np.intp], _Floats]:
        """A symbol's ways, and the running total of the weight of each with each split."""
        symbol, length = node
        ways = np.arange(*np.searchsorted(self._parents, [symbol, symbol + 1]))
        terms = self._inside[: length + 1, self._lefts[ways]] + self._inside[length::-1, self._rights[ways]]
        return ways, _cumulative((terms + self._logweights[ways]).ravel())

    def draw(self, random: Random) -> tuple[str, ...]:
        words = []
        agenda = [(TOP, _pick(_cumulative(self._lengths), random))]
        while agenda:
            symbol, length = node = agenda.pop()
            if symbol in self._words:
                words.append(self._words[symbol])
            elif length:
                ways, bounds = self._distributions[node]
                split, at = divmod(_pick(bounds, random), len(ways))
                agenda += [(int(self._rights[ways[at]]), length - split), (int(self._lefts[ways[at]]), split)]
        return tuple(words)


def _cumulative(logs: _Floats) -> _Floats:
    return np.cumsum(np.exp(logs - logs.max()))


def _pick(bounds: _Floats, random: Random) -> int:
    return int(bounds.searchsorted((1 - random.random()) * bounds[-1]))


def _in_cycles(grammar: BinaryGrammar) -> list[bool]:
    """For each way, whether it can lead back to its parent without adding a word."""
    import networkx as nx

    graph = nx.DiGraph((way.parent, child) for way in grammar.ways for child in grammar.unit_children(way))
    number = {symbol: i for i, component in enumerate(nx.strongly_connected_components(graph)) for symbol in component}
    return [any(number[child] == number[way.parent] for child in grammar.unit_children(way)) for way in grammar.ways]
