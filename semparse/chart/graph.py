"""Strongly connected components (Tarjan 1972) and derivable symbols, in linear time and with no recursion.

networkx would take longer to import than a small parse takes to run.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def derivable(rules: Iterable[tuple[Vertex, Iterable[Vertex]]], given: Iterable[Vertex] = ()) -> set[Vertex]:
    """The `given` symbols, and the head of each rule whose children are all derivable (Dowling and Gallier 1984)."""
    found, waiting = set(given), defaultdict(list)
    agenda = list(rules)
    while agenda:
        head, children = agenda.pop()
        if head not in found:
            for child in (rest := iter(children)):
                if child not in found:
                    waiting[child].append((head, rest))
                    break
            else:
                found.add(head)
                agenda += waiting.pop(head, ())
    return found


def reached(root: Vertex, successors: Mapping[Vertex, Iterable[Vertex]]) -> set[Vertex]:
    """The root, and all that it leads to."""
    found, agenda = {root}, [root]
    while agenda:
        agenda += (new := set(successors.get(agenda.pop(), ())) - found)
        found |= new
    return found


def strong_components(
    roots: Iterable[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]
) -> Iterator[list[Vertex]]:
    """Each component that the roots reach, after all those that it reaches."""
    low: dict[Vertex, int] = {}
    open_: list[Vertex] = []
    path: list[tuple[Vertex, int, Iterator[Vertex]]] = []

    def enter(vertex: Vertex) -> None:
        low[vertex] = len(open_)
        path.append((vertex, len(open_), iter(successors(vertex))))
        open_.append(vertex)

    for root in roots:
        if root not in low:
            enter(root)
        while path:
            vertex, position, rest = path[-1]
            for successor in rest:
                if successor not in low:
                    enter(successor)
                    break
                if low[successor] < low[vertex]:
                    low[vertex] = low[successor]
            else:
                path.pop()
                if low[vertex] == position:
                    component = open_[position:]
                    del open_[position:]
                    low.update(dict.fromkeys(component, sys.maxsize))
                    yield component
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[vertex])
