"""A greedy cover of a failed parse by fragments: the longest first constituent, the longest after it, and so on."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from semparse.chart import Forest
from semparse.chart.sums import best_scores, components
from semparse.grammar import Word
from semparse.grammar.features import Value

_NEARLY = math.log(0.45)

Labeller = Callable[[Value], str | None]  # None for a category that the grammar hides


class Fragment(NamedTuple):
    """The tokens from `start` up to `end`. A word that makes nothing by itself has no category."""

    start: int
    end: int
    words: str
    category: str | None

    def __str__(self) -> str:
        return f'"{self.words}"' + (f" ({self.category})" if self.category else "")


def categories(forest: Forest, start: int, end: int) -> dict[int, Value]:
    """The grammar's own categories over a span, by symbol."""
    found = ((symbol, forest.combiner.categories[symbol]) for symbol in forest.symbols(start, end))
    return {symbol: each for symbol, each in found if each is not None and not isinstance(each, Word)}


def labels(forest: Forest, start: int, end: int, label: Labeller) -> list[str]:
    """What a span makes, plainest first: a category that a unary rule makes of another comes after it."""
    shown = {symbol: text for symbol, each in categories(forest, start, end).items() if (text := label(each))}
    unary = forest.combiner.unary([])
    derived = {parent for symbol in shown for parent, _ in unary(symbol)}
    ranked = sorted((symbol in derived, len(text), text) for symbol, text in shown.items())
    return list(dict.fromkeys(text for _, _, text in ranked))


def _likely_label(forest: Forest, start: int, end: int, label: Labeller) -> str:
    """Of the labels of a span that are nearly as heavy as any, the plainest."""
    shown = {(symbol, start, end): label(each) for symbol, each in categories(forest, start, end).items()}
    scores = best_scores(components(forest.edges, shown))
    least = min(0, max(scores[node] for node, text in shown.items() if text)) + _NEARLY
    likely = {text for node, text in shown.items() if scores[node] >= least}
    return next(text for text in labels(forest, start, end, label) if text in likely)


def largest_pieces(forest: Forest, tokens: Sequence[str], label: Labeller, by_weight: bool) -> list[Fragment]:
    """`by_weight` is for a grammar in which a word's plainest category may be a rare one."""
    pieces: list[Fragment] = []
    start = 0
    while start < len(tokens):
        found = ((end, some[0]) for end in range(len(tokens), start, -1) if (some := labels(forest, start, end, label)))
        end, category = next(found, (start + 1, None))
        category = _likely_label(forest, start, end, label) if category and by_weight else category
        pieces.append(Fragment(start, end, " ".join(tokens[start:end]), category))
        start = end
    return pieces
