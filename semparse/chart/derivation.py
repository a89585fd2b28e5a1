"""One derivation, in the author's own rules: the best of a forest, or one drawn at random."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from operator import invert
from random import Random

from semparse.chart.forest import Forest
from semparse.chart.steps import Combiner, Memo, Step
from semparse.chart.sums import Edge, Node, share
from semparse.grammar import RuleSet, Word
from semparse.grammar.features import Bindings, Compound, Value, canonical, rename, unify
from semparse.logic import Free, Term


class Derivation:
    """Derivations of one sentence share their parts, so `meaning` is composed once for each, on demand."""

    __slots__ = ("category", "children", "composed", "end", "meaning", "start", "step")

    def __init__(
        self, category: Value, step: Step, children: tuple[Derivation | Word, ...], start: int, end: int
    ) -> None:
        self.category, self.step, self.children, self.start, self.end = category, step, children, start, end
        self.meaning: Term | None = None
        self.composed = False

    def nodes(self) -> Iterator[Derivation]:
        """This and all below it, parents first, left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += [child for child in node.children[::-1] if type(child) is Derivation]

    @property
    def logweight(self) -> float:
        return math.fsum([node.step.logweight for node in self.nodes()])


Run = tuple[Derivation | Word, ...]  # what a forest node adds to its parent's children


def assemble(combiner: Combiner, node: Node, step: Step, children: Run) -> Run:
    """A terminal adds its word, a step of the chart's own adds its children, and any other adds a derivation."""
    if children and not (step.rule or step.combinator):
        return children
    category = combiner.categories[node[0]]
    assert category is not None
    return (category if isinstance(category, Word) else Derivation(category, step, children, node[1], node[2]),)


def derive(forest: Forest, choose: Callable[[Node], Edge]) -> Derivation:
    """The derivation that takes the chosen edge at each node, from the root down."""
    assert forest.root
    (derivation,) = _derive(forest.combiner, choose, forest.root)
    assert isinstance(derivation, Derivation)
    return derivation


def best_derivation(forest: Forest) -> Derivation | None:
    return derive(forest, forest.best_edge) if forest.root else None


def _derive(combiner: Combiner, choose: Callable[[Node], Edge], node: Node) -> Run:
    # Not a closure: one that called itself would keep the chart alive until the next garbage collection.
    step, children = choose(node)
    run: Run = ()
    for child in children:
        run += _derive(combiner, choose, child)
    return assemble(combiner, node, step, run)


def resolved_categories(derivation: Derivation, grammar: RuleSet, root: Value) -> list[Value]:
    """The category of each of `nodes()`, with what the whole tree says of its variables.

    The chart only passes features upward. Each `@x` in a formula becomes a new variable here.
    """
    bindings: Bindings = {}
    stride, fresh, copies = len(grammar.variables), count(1), count(1)
    categories: list[Value] = []

    def copy(node: Derivation) -> Value:
        """Apply the node's rule, with variables of its own, to its children."""
        rule, base = node.step.rule, next(copies) * stride
        assert rule

        def own(variable: int) -> int:
            if grammar.variables[variable][0] == "@" and base + variable not in bindings:
                bindings[base + variable] = Compound(Free(f"z{next(fresh)}"))
            return base + variable

        categories.append(lhs := rename(rule.lhs, own))
        for pattern, child in zip(rule.rhs, node.children, strict=True):
            if isinstance(child, Derivation) and not isinstance(pattern, Word):
                unify(rename(pattern, own), copy(child), bindings)
        return lhs

    unify(rename(root, invert), copy(derivation), bindings)
    return [canonical([category], bindings)[0] for category in categories]


def sample(forest: Forest, random: Random) -> Iterator[Derivation]:
    """Endless draws, each as likely as its share of the total weight, which must be finite (Goodman 1998)."""
    inside = Memo(forest.inside).__getitem__

    def distribution(node: Node) -> tuple[list[Edge], list[float]]:
        edges = [edge for _, edge in forest.ranked(node)]  # in an order that both charts agree on
        return edges, list(accumulate(share(edge, node, inside) for edge in edges))

    distributions = Memo(distribution)

    def draw(node: Node) -> Edge:
        edges, bounds = distributions[node]
        return random.choices(edges, cum_weights=bounds)[0] if len(edges) > 1 else edges[0]

    while forest.root:
        yield derive(forest, draw)
