"""Labelled spans with their inside, outside and posterior scores, and the tree that recalls most of them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from semparse.chart.forest import Forest
from semparse.grammar import Word
from semparse.grammar.features import Value
from semparse.tree import Tree


class Span(NamedTuple):
    """`inside` and `outside` are logarithms, and their sum less the sentence's total is the log of `posterior`.

    That is how often a derivation has the span, on average: a probability, unless a unary chain repeats a label.
    Where several categories share a label, their inside scores and posteriors add.
    """

    label: str
    start: int
    end: int
    inside: float
    outside: float
    posterior: float


def labelled_spans(forest: Forest, label_of: Callable[[Value], str | None], least: float) -> list[Span]:
    """Those with a posterior of at least `least`, by start, then longest first, then likeliest first."""
    import numpy as np

    nodes, total = forest.node_counts(), forest.total
    symbols, which = np.unique(nodes.symbol, return_inverse=True)
    categories = [forest.combiner.categories[symbol] for symbol in symbols.tolist()]
    shown = ["" if each is None or isinstance(each, Word) else label_of(each) or "" for each in categories]
    labels, numbers = np.unique(["", *shown], return_inverse=True)
    shape = len(labels), int(nodes.end.max()) + 1, int(nodes.end.max()) + 1
    visible = numbers[1:][which] > 0
    keys = np.ravel_multi_index((numbers[1:][which], nodes.start, nodes.end), shape)[visible]
    keys, groups = np.unique(keys, return_inverse=True)
    posterior, inside = np.bincount(groups, nodes.expected[visible], len(keys)), np.full(len(keys), -np.inf)
    np.logaddexp.at(inside, groups, nodes.inside[visible])
    kept = posterior >= least
    label, start, end = np.unravel_index(keys[kept], shape)
    columns = labels[label], start, end, inside[kept], (np.log(posterior) + total - inside)[kept], posterior[kept]
    spans = map(Span, *[column.tolist() for column in columns])
    return sorted(spans, key=lambda span: (span.start, -span.end, -round(span.posterior, 12), span.label))


def recall_tree(spans: list[Span], tokens: Sequence[str], root: str, tags: Collection[str], cost: float) -> Tree:
    """The tree whose brackets have the greatest summed posterior, less a `cost` for each (Goodman 1996).

    A span takes its likeliest label, and any other that is more likely there than not. Each word takes its
    likeliest tag. The tree need not be one that the grammar derives.
    """
    phrases: dict[tuple[int, int], list[Span]] = defaultdict(list)
    words: dict[int, str] = {}
    for span in spans:
        where = span.start, span.end
        if span.end - span.start == 1 and span.label in tags:
            words.setdefault(span.start, span.label)
        elif (span.label, where) != (root, (0, len(tokens))) and span.posterior > max(
            cost, 0.5 if phrases[where] else 0
        ):
            phrases[where].append(span)

    gain: dict[tuple[int, int], float] = {}
    splits: dict[tuple[int, int], int] = {}
    for width in range(1, len(tokens) + 1):
        for start in range(len(tokens) - width + 1):
            end = start + width
            below, splits[start, end] = max(
                ((round(gain[start, k] + gain[k, end], 9), k) for k in range(start + 1, end)), default=(0.0, start)
            )
            gain[start, end] = below + math.fsum(span.posterior - cost for span in phrases[start, end])

    def build(start: int, end: int) -> tuple[Tree | str, ...]:
        built: tuple[Tree | str, ...]
        if end - start > 1:
            built = build(start, splits[start, end]) + build(splits[start, end], end)
        else:
            built = (Tree(words[start], (tokens[start],), start=start, end=end) if start in words else tokens[start],)
        # In a unary chain the upper label has the lower inside score, since it pays for one more rule.
        for span in sorted(phrases[start, end], key=lambda span: -span.inside):
            built = (Tree(span.label, built, start=start, end=end),)
        return built

    children = build(0, len(tokens)) if tokens else ()
    only = children[0] if len(children) == 1 else None
    return only if isinstance(only, Tree) and only.label == root else Tree(root, children, end=len(tokens))
