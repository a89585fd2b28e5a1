"""CKY under a scorer and a beam: only likely spans are tried, and each cell passes on only its likeliest symbols.

With `fragments`, a constituent that combines with nothing may be set aside beside the one that it depends on, at a
price. So every sentence has a derivation, and what the grammar can analyse of it is kept.

Invariant: with an unbounded beam and no fragments, the forest is the general chart's.
Cost: linear in the splits of the spans that are tried, times the square of a cell's symbols.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from semparse.chart.derivation import Derivation
from semparse.chart.forest import Forest
from semparse.chart.steps import HIDDEN, Combiner, Memo, Seed, Step
from semparse.chart.sums import Edge, Node
from semparse.grammar import Word
from semparse.grammar.categories import spine
from semparse.grammar.features import Value
from semparse.limits import CATEGORIES, EDGES
from semparse.logic import TRUE, Free

FRAGMENT = "set aside"
"""The combinator of a step that sets a fragment aside, and no name that a rule can have. It keeps the other meaning."""

_ASIDE_LEFT, _ASIDE_RIGHT = (Step(None, FRAGMENT, Free(host), order=1 << 30) for host in ("$2", "$1"))
_ALL_ASIDE = Step(None, FRAGMENT, TRUE, order=1 << 30)
_TOP = -1
_UNFILLED = 1.0  # the price of each argument that a fragment lacks
_RIVALS = 8  # how many of a cell's symbols may be the one to set aside

_Packed = tuple[Step, int, int, int, float]  # step, left symbol, split, right symbol (-1 if none), the scorer's score
_Scored = dict[int, float]  # symbols, with the scores of their best derivations


class BeamScorer(Protocol):
    """What a scorer says of one sentence, as logarithms. Written weights are added to them."""

    spans: list[list[float]]  # how much is lost by taking a span for a constituent, by its start and end

    weight: float  # how much the scores of steps count
    written: float  # how much a rule's written weight counts

    def phrase(self, start: int, end: int) -> float:
        """Of taking some words for one entry."""

    def changes(self, start: int, end: int) -> Callable[[int, int], float]:
        """Of a unary step here, from a word or a child to its parent."""

    def combinations(self, start: int, split: int, end: int) -> Callable[[int, int], float]:
        """Of joining a left and a right symbol here."""

    def unlinked(self, start: int, split: int, end: int) -> float:
        """The least that is lost by joining anything here, before `weight`."""

    def fragment(self, start: int, split: int, end: int) -> tuple[bool, float]:
        """Whether it is the left side that would be set aside here, and the score of doing so."""


class Beam(NamedTuple):
    span: float = math.inf  # the most that a span may lose
    margin: float = math.inf  # the most by which a symbol may trail the best of its cell
    size: int | None = None  # the most symbols that a cell passes on
    fragments: bool = False
    link: float = math.inf  # the most that a join may be sure to lose


def fragments(derivation: Derivation) -> list[Derivation | Word]:
    """What a derivation sets aside."""
    nodes = [node for node in derivation.nodes() if node.step.combinator == FRAGMENT]
    return [node.children[node.step.meaning == _ASIDE_RIGHT.meaning] for node in nodes]


def fragment_spans(forest: Forest) -> list[tuple[int, int]]:
    """The same for the best derivation of a forest, as starts and ends."""
    steps = forest.best_steps() if isinstance(forest, BeamForest) and forest.beam.fragments else ()
    aside = [edge for _, edge in steps if edge[0].combinator == FRAGMENT]
    return sorted(children[step.meaning == _ASIDE_RIGHT.meaning][1:] for step, children in aside)


def _arity(category: Value | Word | None) -> int:
    return 0 if category is None or isinstance(category, Word) else len(spine(category)[1])


class BeamForest(Forest):
    def __init__(
        self, combiner: Combiner, seeds: list[Seed], ends: Sequence[int], root: Value, scores: BeamScorer, beam: Beam
    ) -> None:
        """`ends` are the places at which the sentence may end."""
        self.combiner, self.scores, self.beam, self.unary = combiner, scores, beam, combiner.unary(seeds)
        self._edges: dict[tuple[int, int], dict[int, list[_Packed]]] = {}
        self._inside: dict[tuple[int, int], _Scored] = {}
        self._kept: list[dict[int, _Scored]] = [{} for _ in range(max(ends) + 1)]  # by start, and then by end
        self._highest: list[dict[int, float]] = [{} for _ in self._kept]  # the best score that each cell keeps
        self._words: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._unfilled: Memo[int, float] = Memo(lambda symbol: -_UNFILLED * _arity(combiner.categories[symbol]))
        self._discount = scores.written - 1
        self._work, self._given = 0, (seeds, root)
        for symbol, start, end in seeds:
            self._words[start, end].append(symbol)
        self._terminals = {symbol for symbol, _, _ in seeds}
        length = max(ends)
        for width in range(1, length + 1):
            for start in range(length - width + 1):
                end = start + width
                if scores.spans[start][end] <= beam.span or (start, end) in self._words:
                    self._fill(start, end)
                if beam.fragments and start == 0 and end not in self._kept[0]:  # this keeps the cover connected
                    self._fill(start, end, True)
        self.root = self._rooted(ends, root)

    @property
    def score(self) -> float:
        """Of the best derivation."""
        return self._inside[self.root[1:]][_TOP] if self.root else -math.inf

    def edges(self, node: Node, most: int | None = None) -> list[Edge]:
        return [self._edge(node, each) for each in self._edges[node[1:]][node[0]][:most]]

    def ranked(self, node: Node) -> Iterator[tuple[float, Edge]]:
        symbol, start, end = node

        def score(packed: _Packed) -> float:
            step, left, split, right, own = packed
            below = self._inside[start, split][left] if left >= 0 else 0
            return step.score + own + below + (self._inside[split, end][right] if right >= 0 else 0)

        scored = [(score(each), each) for each in self._edges[start, end][symbol]]
        scored.sort(key=lambda each: (-round(each[0], 9), each[1][0].order, each[1][2]))
        return ((value, self._edge(node, each)) for value, each in scored)

    def unpruned(self) -> BeamForest:
        """All derivations of the same words, under the same scores."""
        assert self.root
        seeds, root = self._given
        return BeamForest(self.combiner, seeds, [self.root[2]], root, self.scores, Beam())

    def symbols(self, start: int, end: int) -> Iterable[int]:
        return [symbol for symbol in self._edges.get((start, end), ()) if symbol != _TOP]

    def _edge(self, node: Node, packed: _Packed) -> Edge:
        step, left, split, right, own = packed
        if own:
            step = step._replace(score=step.score + own, logweight=step.logweight + own)
        children = (left, node[1], split), (right, split, node[2])
        return step, tuple([child for child in children if child[0] >= 0])

    def _rooted(self, ends: Sequence[int], root: Value) -> Node | None:
        """At the best end. With fragments, all of the words may be set aside as one."""
        found = []
        for end in filter(self._kept[0].__contains__, ends):
            edges, inside = self._edges[0, end], self._inside[0, end]
            tops = [symbol for symbol in inside if self.combiner.is_root(symbol, root)]
            best, unfilled = self._best_fragment(self._kept[0][end])
            if self.beam.fragments and best >= 0:
                tops.append(cover := self.combiner.symbol((FRAGMENT, root), root))
                price = self.scores.fragment(0, 0, end)[1] + unfilled
                edges[cover], inside[cover] = [(_ALL_ASIDE, best, end, -1, price)], inside[best] + price
            if tops:
                edges[_TOP] = [(HIDDEN, top, end, -1, 0.0) for top in tops]
                inside[_TOP] = max(map(inside.__getitem__, tops))
                found.append((_TOP, 0, end))
        return max(found, key=lambda node: self._inside[node[1:]][_TOP] if self.beam.fragments else 0, default=None)

    def _fill(self, start: int, end: int, forced: bool = False) -> None:
        edges: dict[int, list[_Packed]] = defaultdict(list)
        inside: _Scored = defaultdict(lambda: -math.inf)
        # An unlikely span keeps less.
        margin = self.beam.margin - min(self.scores.spans[start][end], self.beam.margin / 2)
        least = -math.inf  # no edge below this can outlast the pruning
        splits = self._splits(start, end, forced)
        for bound, split in splits:
            if bound < least:
                break
            lefts, rights = self._near(start, split, bound - least), self._near(split, end, bound - least)
            scored = None
            for left, right, results in self.combiner.pairs(lefts, rights):
                scored = scored or self.scores.combinations(start, split, end)
                own = scored(left, right)
                if (score := lefts[left] + rights[right] + own) < least:
                    continue
                for parent, step in results:
                    edges[parent].append((step, left, split, right, own))
                    if score + step.score > inside[parent]:
                        inside[parent] = score + step.score
            least = max(inside.values(), default=least) - margin
        for _, split in splits if self.beam.fragments else ():
            self._set_aside(start, split, end, least, edges, inside)
        words, changes = self._words.get((start, end), ()), self.scores.changes(start, end)
        for word in words:
            edges[word].append((HIDDEN, -1, end, -1, 0.0))
            inside[word], phrase = 0.0, self.scores.phrase(start, end)
            for parent, step in self.unary(word):
                own = phrase + changes(word, parent) + self._discount * step.logweight
                edges[parent].append((step, word, end, -1, own))
                inside[parent] = max(inside[parent], step.score + own)
        if not inside:
            return
        self._close(end, changes, margin, edges, inside)
        self._work += sum(map(len, edges.values()))
        EDGES.check(self._work, "the chart has grown too large")
        self._edges[start, end], self._inside[start, end] = edges, dict(inside)
        kept = self._kept[start][end] = self._pruned(inside, margin, bool(words)) | dict.fromkeys(words, 0.0)
        self._highest[start][end] = max(kept.values())

    def _splits(self, start: int, end: int, forced: bool) -> list[tuple[float, int]]:
        """Those worth trying, best first, each after the most that a join there can score."""
        found = []
        for split, best in self._highest[start].items():
            if end in self._highest[split]:
                loss = self.scores.unlinked(start, split, end)
                if forced or loss <= self.beam.link:
                    found.append((best + self._highest[split][end] - self.scores.weight * loss, split))
        return sorted(found, reverse=True)

    def _near(self, start: int, end: int, margin: float) -> _Scored:
        """A cell's symbols that trail its best by no more than this."""
        kept, least = self._kept[start][end], self._highest[start][end] - margin
        return kept if margin >= self.beam.margin else {each: score for each, score in kept.items() if score >= least}

    def _pruned(self, inside: _Scored, margin: float, lexical: bool = False) -> _Scored:
        """The symbols that the beam keeps, best first. A comma has many entries, so a word may keep more."""
        size = self.beam.size and self.beam.size * (3 if lexical else 1)
        ranked = sorted([each for each in inside if each not in self._terminals], key=inside.__getitem__, reverse=True)
        least = inside[ranked[0]] - margin if ranked else 0
        return {each: inside[each] for each in ranked[:size] if inside[each] >= least}

    def _close(
        self,
        end: int,
        changes: Callable[[int, int], float],
        margin: float,
        edges: dict[int, list[_Packed]],
        inside: _Scored,
    ) -> None:
        """Under unary steps. A symbol that gets a better score is taken again, once for each other symbol at most."""
        fresh, closed = self._pruned(inside, margin), set[int]()
        least = next(iter(fresh.values()), 0) - margin
        for _ in range(CATEGORIES.most):
            better = {}
            for symbol in fresh:
                for parent, step in self.unary(symbol) if self.combiner.categories[symbol] is not None else ():
                    own = changes(symbol, parent) + self._discount * step.logweight
                    if symbol not in closed:
                        edges[parent].append((step, symbol, end, -1, own))
                    if (score := inside[symbol] + step.score + own) > inside[parent]:
                        inside[parent] = score
                        if score >= least:
                            better[parent] = score
                closed.add(symbol)
            if not (fresh := better):
                return
        raise CATEGORIES.error("one stretch of the sentence has too many categories")

    def _best_fragment(self, symbols: _Scored) -> tuple[int, float]:
        """The symbol to set aside, or -1, and its score for the arguments that it lacks. A word is a last resort."""
        shown = [each for each in islice(symbols, _RIVALS) if self.combiner.categories[each] is not None]
        phrases = [each for each in shown if each not in self._terminals] or shown
        best = max(phrases, key=lambda each: symbols[each] + self._unfilled[each], default=-1)
        return best, self._unfilled[best] if phrases else 0

    def _set_aside(
        self, start: int, split: int, end: int, least: float, edges: dict[int, list[_Packed]], inside: _Scored
    ) -> None:
        """Each symbol of the head's side goes on over the other side, which is its best symbol or a bare word."""
        lefts, rights = self._kept[start][split], self._kept[split][end]
        is_left, own = self.scores.fragment(start, split, end)
        if self._highest[start][split] + self._highest[split][end] + own < least:
            return
        if next(iter(rights if is_left else lefts)) in self._terminals:
            is_left = not is_left
        hosts, others = (rights, lefts) if is_left else (lefts, rights)
        other, unfilled = self._best_fragment(others)
        own += unfilled
        for host, score in hosts.items() if other >= 0 else ():
            if score + others[other] + own < least:
                break
            if host not in self._terminals and self.combiner.categories[host] is not None:
                packed = (_ASIDE_LEFT, other, split, host, own) if is_left else (_ASIDE_RIGHT, host, split, other, own)
                edges[host].append(packed)
                inside[host] = max(inside[host], score + others[other] + own)
