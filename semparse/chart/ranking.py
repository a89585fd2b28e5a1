"""Derivations, best first and only as far as they are asked for (Huang and Chiang 2005, algorithm 3).

With a `key`, each node keeps only the best of its derivations that have the same key, so a million
derivations of one meaning cost no more than one. Inside a cycle of rules, keyed derivations after the first
may come slightly out of order.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Hashable, Iterator
from itertools import count

from semparse.chart.derivation import Derivation, Run, assemble, derive
from semparse.chart.forest import Forest
from semparse.chart.sums import Edge, Node
from semparse.limits import DERIVATIONS

_Candidate = tuple[Edge, tuple[int, ...]]  # an edge, and the rank of the derivation taken from each child


class _Stream:
    __slots__ = ("edges", "found", "heap", "keys", "more_edges", "stalled", "waiting")

    def __init__(self, edges: Iterator[tuple[float, Edge]]) -> None:
        self.edges, self.more_edges = edges, True
        self.found: list[tuple[float, Run]] = []
        self.heap: list[tuple[float, int, _Candidate]] = []
        self.waiting: list[_Candidate] = []  # candidates that cannot be scored until a child has found more
        self.keys: set[Hashable] = set()
        self.stalled = -1  # how many derivations the whole ranking had when this last failed to find one


class Ranking:
    def __init__(self, forest: Forest, key: Callable[[Run], Hashable] | None = None, odds: float = math.inf) -> None:
        """A derivation is left out if the best is more than `odds` times as likely."""
        self.forest, self.key, self._margin = forest, key, math.log(odds)
        self._streams: dict[Node, _Stream] = {}
        self._busy: set[Node] = set()
        self._ticket = count().__next__
        self._found = self._repeats = 0

    def __iter__(self) -> Iterator[Derivation]:
        root = self.forest.root
        if root is None:
            return
        if self.key is None:  # the best alone, which is often all that is wanted, needs no queues
            yield derive(self.forest, self.forest.best_edge)
        for rank in count(self.key is None):
            if not self._reach(root, rank):
                return
            (derivation,) = self._streams[root].found[rank][1]
            assert isinstance(derivation, Derivation)
            yield derivation

    def _stream(self, node: Node) -> _Stream:
        stream = self._streams.get(node)
        if stream is None:
            stream = self._streams[node] = _Stream(self.forest.ranked(node))
        return stream

    def _reach(self, root: Node, rank: int) -> bool:
        """Find the root's derivation of a rank. The stack is explicit, since trees can be very deep."""
        for _ in range(len(self._stream(root).found), rank + 1):
            self._repeats = 0
            stack, busy = [(root, self._next(root))], self._busy
            busy.add(root)
            while stack:
                child = next(stack[-1][1], None)
                if child is None:
                    busy.remove(stack.pop()[0])
                elif child not in busy:
                    busy.add(child)
                    stack.append((child, self._next(child)))
        return rank < len(self._streams[root].found)

    def _next(self, node: Node) -> Iterator[Node]:
        """Find one more derivation of a node, yielding each child of which one more is needed first."""
        stream, streams = self._stream(node), self._streams
        while stream.stalled != self._found:
            if stream.waiting:
                yield from self._score_waiting(stream)
            if stream.more_edges:
                stream.more_edges = False
                for score, edge in stream.edges:
                    heapq.heappush(stream.heap, (-score, self._ticket(), (edge, (0,) * len(edge[1]))))
                    break
            # What is too far behind its own node's best is as far behind in any derivation of the whole.
            if not stream.heap or (stream.found and -stream.heap[0][0] < stream.found[0][0] - self._margin):
                stream.stalled = self._found
                return
            cost, _, ((step, children), ranks) = heapq.heappop(stream.heap)
            stream.more_edges = not any(ranks)
            run: Run = ()
            for child, rank in zip(children, ranks, strict=True):
                if child not in streams or not streams[child].found:
                    yield child
                run += streams[child].found[rank][1]
            # Each pair of ranks has one predecessor, so no candidate is made twice.
            for i in reversed(range(len(ranks))):
                stream.waiting.append(((step, children), (*ranks[:i], ranks[i] + 1, *ranks[i + 1 :])))
                if ranks[i]:
                    break
            run = assemble(self.forest.combiner, node, step, run)
            if self._is_new(stream, run):
                stream.found.append((-cost, run))
                self._found += 1
                return

    def _score_waiting(self, stream: _Stream) -> Iterator[Node]:
        candidates, stream.waiting = stream.waiting, []
        for candidate in candidates:
            (step, children), ranks = candidate
            score = step.score
            for child, rank in zip(children, ranks, strict=True):
                below = self._streams[child]
                if rank >= len(below.found):
                    yield child
                if rank >= len(below.found):
                    if below.waiting or child in self._busy:  # in a cycle, so it may yet find more
                        stream.waiting.append(candidate)
                    break
                score += below.found[rank][0]
            else:
                heapq.heappush(stream.heap, (-score, self._ticket(), candidate))

    def _is_new(self, stream: _Stream, run: Run) -> bool:
        if self.key is None:
            return True
        known = len(stream.keys)
        stream.keys.add(self.key(run))
        if len(stream.keys) > known:
            return True
        self._repeats = DERIVATIONS.check(self._repeats + 1, "the search for another meaning was given up")
        return False
