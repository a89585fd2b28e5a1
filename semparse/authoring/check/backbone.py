"""A grammar's context-free backbone: its rules with the features left out. A fault there is one with them too."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Set
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from semparse.chart.graph import Vertex, derivable
from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.categories import name_of
from semparse.grammar.features import Value

ANY = "?"  # the name of a category that is a variable, or has features alone


class Production(NamedTuple):
    head: str
    needs: list[str]  # the names on the right side
    rule: Rule


def label(category: Value) -> str:
    return name_of(category) or ANY


def categories(rule: Rule) -> list[Value]:
    """The left side, then the categories of the right."""
    return [rule.lhs, *[item for item in rule.rhs if not isinstance(item, Word)]]


def reached(roots: Iterable[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]) -> dict[Vertex, list[Vertex]]:
    """The graph that some roots lead to, discovered depth first: each vertex with its successors."""
    graph, stack = {}, list(roots)
    while stack:
        if (vertex := stack.pop()) not in graph:
            graph[vertex] = list(successors(vertex))
            stack += graph[vertex]
    return graph


def components(graph: Mapping[Vertex, Collection[Vertex]]) -> list[list[Vertex]]:
    """The strongly connected components, each after those that it leads to. Only a cycle needs networkx imported."""
    try:
        return [[vertex] for vertex in TopologicalSorter(graph).static_order()]
    except CycleError:
        import networkx as nx

        directed: Any = nx.from_dict_of_lists(dict(graph), nx.DiGraph)
        condensed = nx.condensation(directed)
        return [list(condensed.nodes[each]["members"]) for each in nx.dfs_postorder_nodes(condensed)]


def deriving(productions: Iterable[Production], given: Iterable[str] = ()) -> set[str]:
    """The names that some productions derive from the given ones. Any name makes ANY."""
    clauses = [(head, needs) for head, needs, _ in productions]
    found = derivable(clauses, given)
    return derivable(clauses, found | {ANY}) if found and any(ANY in needs for _, needs in clauses) else found


class Backbone:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self.start = grammar, label(grammar.start)
        name = str if grammar.ground else label
        self.productions = [
            Production(name(rule.lhs), [name(item) for item in rule.rhs if not isinstance(item, Word)], rule)
            for rule in grammar.rules
        ]
        self.by_head: dict[str, list[Production]] = {}
        for production in self.productions:
            self.by_head.setdefault(production.head, []).append(production)

    @cached_property
    def children(self) -> dict[str, set[str]]:
        return {head: {name for each in own for name in each.needs} for head, own in self.by_head.items()}

    def below(self, names: Iterable[str], barred: Set[str] = frozenset()) -> set[str]:
        """Some names, and all that they lead to without passing through a `barred` one."""
        return set(reached(names, lambda name: self.children.get(name, set()) - barred))

    @cached_property
    def reachable(self) -> set[str]:
        found = self.below({self.start} | self.by_head.keys() & {ANY})
        return (
            self.below(self.by_head)
            if self.start == ANY or any(ANY in self.children.get(n, ()) for n in found)
            else found
        )

    @cached_property
    def undefined(self) -> set[str]:
        used = {self.start}.union(*self.children.values())
        return set() if ANY in self.by_head else used - self.by_head.keys() - {ANY}

    @cached_property
    def productive(self) -> set[str]:
        """An undefined name counts as productive, so that one fault is not reported again for all above it."""
        if ANY in self.by_head:
            return {self.start}.union(self.by_head, *self.children.values())
        return deriving([each for each in self.productions if each.rule.weight != 0], self.undefined)
