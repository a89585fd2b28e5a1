"""Scores a grammar's steps by the supertags and dependencies that a network finds (after Yoshikawa et al. 2017).

The head of a span is the word that most likely depends on something outside it. To join two spans is to link their
heads: one depends on the other; or both on a third word, as "is" and "not" do; or one through a third, as "of" does on
"proud". Two tables relate the treebank's terms to the grammar's coarse categories, so they outlive edits of its rules.

A step has two scores: how usual it is in the treebank, and how well it fits the words, however rare it may be. Written
weights know the rare constructions of short sentences best, so there the scorer only objects to what plainly misfits.

Cost: cubic in the sentence, in array operations.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from semparse.chart.beam import FRAGMENT, BeamForest
from semparse.chart.scoring.network import Floats, Posteriors
from semparse.chart.steps import Combiner, Memo
from semparse.grammar import Word
from semparse.grammar.categories import is_function, name_of
from semparse.grammar.features import Struct, Value

PUNCTUATION = "punct"
CORE = ("nsubj", "obj", "iobj", "obl", "amod")  # the relations that `confidence` is about
LINK_KINDS = 4
COMMON = 0.05  # a link with this share of a join fits it fully
_USUAL_RATE = 0.2  # of a category that the tables lack
_TOLERATED, _WORST_MISFIT = 2.0, 3.0
_FRAGMENT_PRICE, _MARK_PRICE = 7.0, 5.0
_MOST_LOST = 4.0  # for one word, since the treebank and the grammar may just disagree


class Tables(NamedTuple):
    """What the treebank's derivations show of a grammar."""

    features: Sequence[str]  # those that a coarse category keeps
    relations: Sequence[str]
    categories: Sequence[str]
    rates: Floats  # [category]: how often a word that can have it does
    entries: Floats  # [category, supertag]: the factor by which the supertag changes that
    joins: Sequence[str]  # pairs of categories
    links: Floats  # [join, kind of link and relation]: the share of the join that is such a link
    calibration: Floats  # the weights of a logistic regression from `evidence` to confidence


def coarse(category: Value | Word | None, features: Collection[str]) -> str:
    """A category's names and slashes, and the values of a few features: `(S[fin]\\NP)/NP`."""
    if category is None or isinstance(category, Word):
        return ""
    if is_function(category):
        result, argument = (
            f"({coarse(e, features)})" if is_function(e) else coarse(e, features) for e in category.items
        )
        return result + category.kind[0] + argument
    values = [category.features.get(each) for each in features] if type(category) is Struct else []
    return (name_of(category) or "X") + "".join(f"[{each}]" for each in values if type(each) is str)


class TableScorer:
    """The tables, by the symbols of one chart. Each has its usual and its fitting form, and a row for what it lacks."""

    def __init__(self, tables: Tables, combiner: Combiner) -> None:
        self.tables = tables
        self.is_core = [each.partition(":")[0] in CORE for each in tables.relations]
        self.punctuation = tables.relations.index(PUNCTUATION) if PUNCTUATION in tables.relations else None
        lifts = np.pad(tables.entries.astype(np.float32), [(0, 1), (0, 0)], constant_values=1)
        rates = np.append(tables.rates, _USUAL_RATE).astype(np.float32)
        self.entries = np.stack([lifts.T * rates, lifts.T]).clip(1e-8, 1)  # [form, supertag, category]
        shares = np.pad(tables.links.astype(np.float32), [(0, 1), (0, 0)], constant_values=COMMON)
        self.links = np.stack([shares, shares / COMMON], 1).clip(max=1)  # [join, form, link]
        categories, joins = (
            {name: row for row, name in enumerate(names)} for names in (tables.categories, tables.joins)
        )
        self.coarse = Memo(lambda symbol: coarse(combiner.categories[symbol], tables.features))
        self.category_rows = Memo(lambda symbol: categories.get(self.coarse[symbol], -1))
        self.join_rows = Memo(lambda left: Memo(lambda right: joins.get(self.join(left, right), -1)))

    def join(self, left: int, right: int) -> str:
        return f"{self.coarse[left]} {self.coarse[right]}"


class SentenceScores:
    def __init__(self, scorer: TableScorer, posteriors: Posteriors, trust: float = 1) -> None:
        """`trust` is the share of the scores that goes by what is usual."""
        self.scorer, self.posteriors, self.trust = scorer, posteriors, trust
        heads, length = posteriors.heads, len(posteriors.heads)
        self._relations = np.einsum("dh,dhr->dr", heads, posteriors.relations)
        marks = np.zeros(length, np.float32) if scorer.punctuation is None else self._relations[:, scorer.punctuation]
        self._is_mark: list[bool] = (marks > 0.5).tolist()
        self._siblings, self._grandparents = heads @ heads.T, heads[:, :-1] @ heads
        self._entries = np.log(posteriors.supertags @ scorer.entries)
        self.heads, self.spans = _spans(heads, self._siblings, 1 - marks)
        self._combinations: dict[tuple[int, int], Callable[[int, int], float]] = {}

    def entry(self, symbol: int, start: int, end: int) -> float:
        usual, fitting = self._entries[:, self.heads[start][end], self.scorer.category_rows[symbol]].tolist()
        return self._blended(usual - min(self.spans[start][end], _MOST_LOST) / 4, fitting)

    def _blended(self, usual: float, fitting: float) -> float:
        return self.trust * usual + (1 - self.trust) * max(min(fitting + _TOLERATED, 0), -_WORST_MISFIT)

    def combinations(self, start: int, split: int, end: int) -> Callable[[int, int], float]:
        heads = self.heads[start][split], self.heads[split][end]
        return self._combinations.get(heads) or self._combinations.setdefault(heads, self._linking(heads))

    def fragment(self, start: int, split: int, end: int) -> tuple[bool, float]:
        if start == split:
            return False, -_FRAGMENT_PRICE
        left, right = self.heads[start][split], self.heads[split][end]
        if self._is_mark[left] or self._is_mark[right]:
            return self._is_mark[left], -_MARK_PRICE
        heads = self.posteriors.heads
        linked = heads.item(left, right) + heads.item(right, left) + self._siblings.item(left, right) / 4
        return self.heads[start][end] >= split, math.log(linked + math.exp(-_MOST_LOST)) - _FRAGMENT_PRICE

    def link(self, left: int, right: int) -> Floats | None:
        """How probable each kind of link between two heads is, with each relation. Punctuation has none."""
        if self._is_mark[left] or self._is_mark[right]:
            return None
        _, heads, relations = self.posteriors
        arcs = [heads.item(*arc) * relations[arc] for arc in ((left, right), (right, left))]
        through = self._grandparents.item(right, left) * self._relations[right]
        return np.concatenate([*arcs, self._siblings.item(left, right) * self._relations[right], through])

    def arcs(self, forest: BeamForest) -> set[tuple[int, int, int]]:
        """The dependent, head and relation that each step of the best derivation most likely stands for."""
        found, count = set(), len(self.scorer.tables.relations)
        waiting: list[tuple[int, int]] = []  # siblings, whose head is that of the other
        for (_, start, end), (step, children) in forest.best_steps():
            if len(children) == 2 and step.combinator != FRAGMENT:
                (left, _, split), (right, _, _) = children
                pair = self.heads[start][split], self.heads[split][end]
                if (link := self.link(*pair)) is not None:
                    kind, relation = divmod(
                        int((link * self.scorer.links[self.scorer.join_rows[left][right], 0]).argmax()), count
                    )
                    if kind < 2:
                        found.add((pair[kind], pair[1 - kind], relation))
                    elif kind == 2:
                        waiting += [pair, pair[::-1]]
        heads = {dependent: head for dependent, head, _ in found}
        for word, sibling in waiting:
            if word not in heads and sibling in heads:
                heads[word] = heads[sibling]
                found.add((word, heads[word], int(self.posteriors.relations[word, heads[word]].argmax())))
        return found

    def evidence(self, forest: BeamForest) -> list[float]:
        """For the best derivation: how many core arcs it likely has wrong and misses, its worst step, and its size."""
        _, heads, relations = self.posteriors
        core = np.array(self.scorer.is_core)
        taken = [(d, h, r) for d, h, r in self.arcs(forest) if core[r]]
        right = sum(heads.item(d, h) * relations.item(d, h, r) for d, h, r in taken)
        wrong, missed = len(taken) - right, float(self._relations[:, core].sum()) - right
        worst = min(step.logweight for _, (step, _) in forest.best_steps())
        return [
            1.0,
            *[math.log(0.02 + max(each, 0)) for each in (wrong, missed)],
            worst,
            math.log(len(heads)),
            forest.partial,
        ]

    def confidence(self, forest: BeamForest) -> float:
        """The probability that every subject, object and modifier is where the treebank would have it."""
        return 1 / (1 + math.exp(-float(np.dot(self.scorer.tables.calibration, self.evidence(forest)))))

    def _linking(self, heads: tuple[int, int]) -> Callable[[int, int], float]:
        if (link := self.link(*heads)) is None:
            return lambda left, right: 0.0
        table, rows, least = self.scorer.links, self.scorer.join_rows, math.exp(-2 * _MOST_LOST)

        def score(row: int) -> float:
            usual, fitting = table[row].dot(link).tolist()
            return self._blended(math.log(usual + least), math.log(fitting + least))

        scores = Memo(score)
        return lambda left, right: scores[rows[left][right]]


def _spans(heads: Floats, siblings: Floats, weights: Floats) -> tuple[list[list[int]], list[list[float]]]:
    """Each span's head, and its loss from the arcs that would cross its bounds. Arrays are [start, end, word]."""
    length = len(heads)
    words, bounds = np.arange(length), np.arange(length + 1)
    before = np.concatenate([np.zeros((1, length), np.float32), heads[:, :-1].T.cumsum(0)])
    within = before[None] - before[:, None]  # that a word's head is in the span
    inside = (bounds[:, None, None] <= words) & (words < bounds[None, :, None])
    outward = (1.001 - within) * (weights + 0.001) * np.float32(0.99) ** words.astype(np.float32)  # ties go left
    head = np.where(inside, outward, -1).argmax(2)
    fits = np.where(inside, within + siblings[head], 1 - within + heads.T[head])
    lost = -np.log(fits.clip(math.exp(-_MOST_LOST), 1)) * (words != head[:, :, None])
    return head.tolist(), (lost @ weights).tolist()
