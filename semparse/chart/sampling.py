"""Derivations drawn from a forest, each as often as its share of the total weight (Goodman 1998)."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from random import Random

from semparse.chart.derivation import Derivation, derive
from semparse.chart.forest import Forest
from semparse.chart.steps import Memo
from semparse.chart.sums import Edge, Node, share


def sample(forest: Forest, random: Random) -> Iterator[Derivation]:
    """Independent draws, without end. The forest's total must be finite."""
    inside = Memo(forest.inside).__getitem__

    def wheel(node: Node) -> tuple[list[Edge], list[float]]:
        edges = [edge for _, edge in forest.ranked(node)]  # in an order that both charts agree on
        return edges, list(accumulate(share(edge, node, inside) for edge in edges))

    wheels = Memo(wheel)

    def draw(node: Node) -> Edge:
        edges, bounds = wheels[node]
        return random.choices(edges, cum_weights=bounds)[0] if len(edges) > 1 else edges[0]

    while forest.root:
        yield derive(forest, draw)
