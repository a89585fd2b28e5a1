"""Structural priming (Bock 1986): a forest that ranks first what was done with the same words elsewhere.

Between any two words a derivation makes one join, and on each side it has one entry. Those choices are its *cues*, each
under the pair of words. A primed forest charges for every cue that differs from the one that primes it.

Cost: linear in the forest.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from semparse.chart.beam import FRAGMENT
from semparse.chart.derivation import Derivation
from semparse.chart.forest import Forest
from semparse.chart.steps import Step
from semparse.chart.sums import Edge, Node

_PRICE, _PROHIBITIVE = 2.0, 2.0**20  # in units of log probability

_Pair = tuple[str, str]


class Prime(NamedTuple):
    """What one derivation did with some of its words, which are in lower case."""

    words: frozenset[str]
    pairs: frozenset[_Pair]
    cues: frozenset[tuple[_Pair, Hashable]]

    @classmethod
    def of(cls, derivation: Derivation, tokens: Sequence[str], words: frozenset[str]) -> Prime:
        padded = _padded(tokens)
        cues = (
            cue
            for node in derivation.nodes()
            for cue in _cues(node.step, node.start, _split(node), node.end, padded, words)
        )
        pairs = (pair for pair in pairwise(padded) if all(word in words or not word for word in pair))
        return cls(words, frozenset(pairs), frozenset(cues))


class PrimedForest(Forest):
    """The steps keep their `logweight`, and only their rank changes. No fragment is set aside to fit a prime."""

    def __init__(self, forest: Forest, tokens: Sequence[str], primes: Sequence[Prime]) -> None:
        self.combiner, self.root = forest.combiner, forest.root
        self._forest, self._padded, self._primes = forest, _padded(tokens), primes

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        return [self._charged(node, *edge) for edge in self._forest.edges(node, most)]

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return self._forest.symbols(start, end)

    def _charged(self, node: Node, step: Step, children: tuple[Node, ...]) -> Edge:
        _, start, end = node
        split = children[0][2] if len(children) == 2 else None
        price = _PROHIBITIVE if step.combinator == FRAGMENT else 0
        for prime in self._primes if step.rule or step.combinator else ():
            for cue in _cues(step, start, split, end, self._padded, prime.words):
                if cue[0] in prime.pairs and cue not in prime.cues:
                    price += _PRICE / len(self._primes)
        return step._replace(score=step.score - price) if price else step, children


def _padded(tokens: Sequence[str]) -> list[str]:
    return ["", *map(str.lower, tokens), "", ""]


def _split(node: Derivation) -> int | None:
    left = node.children[0] if len(node.children) == 2 else None
    return left.end if isinstance(left, Derivation) else None


def _cues(
    step: Step, start: int, split: int | None, end: int, padded: Sequence[str], words: Collection[str]
) -> Iterator[tuple[_Pair, Hashable]]:
    """A join is known by the first of `words` on its left, so that a modifier may be put in before that."""
    if split is not None:
        first = next((word for word in padded[start + 1 : split + 1] if word in words), "")
        yield (padded[split], padded[split + 1]), first
    elif step.rule and step.rule.word:
        yield (padded[start], padded[start + 1]), ("begins", step.meaning)
        yield (padded[end], padded[end + 1]), ("ends", step.meaning)
    else:
        yield (padded[start], padded[start + 1]), ("becomes", step.meaning)
