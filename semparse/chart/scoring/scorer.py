"""Scores a grammar's steps by the supertags and dependencies that a network finds (after Yoshikawa et al. 2017).

The head of a span is the word that most likely depends on something outside it. To join two spans is to link their
heads: one depends on the other; or both on a third word, as "is" and "not" do; or one through a third, as "of" does on
"proud". Two tables relate the treebank's terms to the grammar's coarse categories, so they outlive edits of its rules.

Cost: cubic in the sentence, in array operations.
"""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from semparse.chart.scoring.network import Floats, Posteriors
from semparse.chart.steps import Combiner, Memo
from semparse.grammar import Word
from semparse.grammar.categories import is_function, name_of
from semparse.grammar.features import Struct, Value

PUNCTUATION = "punct"
LINK_KINDS = 4
UNSEEN_CHANGE, UNSEEN_LINK = 0.05, 0.02
UNCALIBRATED = (-1, -0.5, -0.5, 0, 0, 0, -1)  # a weight for each piece of `evidence`
_LIKELY = 0.03  # the least probability of a tag that opens its class
_FRAGMENT_PRICE, _MARK_PRICE = 11.0, 7.0
_WRITTEN = 0.3
_IDIOM = 1.5  # for each further word of one entry, such as "a lot of", which a treebank takes apart
_MOST_LOST = 4.0  # for one word, since the treebank and the grammar may just disagree
_LEAST = math.exp(-2 * _MOST_LOST)


class Tables(NamedTuple):
    """What the treebank's derivations show of a grammar."""

    features: Sequence[str]  # those that a coarse category keeps
    relations: Sequence[str]
    supertags: Sequence[str]
    changes: Sequence[str]  # unary steps, as a pair of categories; a word has none
    rates: Floats  # [change, supertag]: how often a phrase with such a head takes the step, if it can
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


def bare(coarse: str) -> str:
    """Without features."""
    return re.sub(r"\[.*?\]", "", coarse)


class ChartTables:
    """The tables, by the symbols of one chart. What they lack goes by its bare form, or by a last row."""

    def __init__(self, tables: Tables, combiner: Combiner) -> None:
        self.relations, self.calibration = tables.relations, tables.calibration
        self.punctuation = tables.relations.index(PUNCTUATION) if PUNCTUATION in tables.relations else None
        self.rates = np.pad(tables.rates.astype(np.float32), [(0, 1), (0, 0)], constant_values=UNSEEN_CHANGE).T
        self.links = np.pad(tables.links.astype(np.float32), [(0, 1), (0, 0)], constant_values=UNSEEN_LINK)
        self.tags, tag_of = np.unique([each.split()[0] for each in tables.supertags], return_inverse=True)
        self.tag_sums = np.eye(len(self.tags), dtype=np.float32)[tag_of]
        self.coarse: Memo[int, str] = Memo(lambda symbol: coarse(combiner.categories[symbol], tables.features))
        self.change_rows, self.join_rows = self._rows(tables.changes), self._rows(tables.joins)

    def _rows(self, pairs: Sequence[str]) -> Memo[int, Memo[int, int]]:
        rows = {name: row for row, name in enumerate(pairs)}

        def row(pair: str) -> int:
            return rows.get(pair, rows.get(bare(pair), -1))

        return Memo(lambda first: Memo(lambda second: row(self.pair(first, second))))

    def pair(self, first: int, second: int) -> str:
        return f"{self.coarse[first]} {self.coarse[second]}"


class SentenceScores:
    def __init__(
        self, tables: ChartTables, posteriors: Posteriors, weight: float = 1, written: float = _WRITTEN
    ) -> None:
        """`weight` scales the scores of steps, and `written` their written weights."""
        self.tables, self.posteriors, self.weight = tables, posteriors, weight
        self.written = written
        heads, length = posteriors.heads, len(posteriors.heads)
        self.relations = np.einsum("dh,dhr->dr", heads, posteriors.relations)
        marks = np.zeros(length, np.float32) if tables.punctuation is None else self.relations[:, tables.punctuation]
        self._is_mark: list[bool] = (marks > 0.5).tolist()
        self._siblings, self._grandparents = heads @ heads.T, heads[:, :-1] @ heads
        linked = (
            heads[:, :-1] + heads[:, :-1].T + self._siblings + self._grandparents[:, :-1].T + marks + marks[:, None]
        )
        self._unlinked: list[list[float]] = (-np.log(linked + _LEAST)).tolist()
        self._changes = weight * np.log(posteriors.supertags @ tables.rates + _LEAST**2)
        self.tags = [tables.tags[each > _LIKELY].tolist() for each in posteriors.supertags @ tables.tag_sums]
        self.heads, self.spans = _spans(heads, self._siblings, 1 - marks)
        self._combinations: dict[tuple[int, int], Callable[[int, int], float]] = {}

    def bracketed(self, first: int, last: int) -> SentenceScores:
        """Where the words from `first` up to `last` must be a constituent."""
        scores = copy.copy(self)
        scores.spans = [
            [math.inf if i < first < j < last or first < i < last < j else loss for j, loss in enumerate(row)]
            for i, row in enumerate(self.spans)
        ]
        return scores

    def phrase(self, start: int, end: int) -> float:
        return _IDIOM * (end - start - 1) - self.weight * min(self.spans[start][end], _MOST_LOST) / 4

    def changes(self, start: int, end: int) -> Callable[[int, int], float]:
        score, rows = self._changes[self.heads[start][end]].item, self.tables.change_rows
        return lambda child, parent: score(rows[child][parent])

    def combinations(self, start: int, split: int, end: int) -> Callable[[int, int], float]:
        heads = self.heads[start][split], self.heads[split][end]
        return self._combinations.get(heads) or self._combinations.setdefault(heads, self._linking(heads))

    def unlinked(self, start: int, split: int, end: int) -> float:
        return self._unlinked[self.heads[start][split]][self.heads[split][end]]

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
        through = self._grandparents.item(right, left) * self.relations[right]
        return np.concatenate([*arcs, self._siblings.item(left, right) * self.relations[right], through])

    def _linking(self, heads: tuple[int, int]) -> Callable[[int, int], float]:
        if (link := self.link(*heads)) is None:
            return lambda left, right: 0.0
        table, rows, weight = self.tables.links, self.tables.join_rows, self.weight
        scores: Memo[int, float] = Memo(lambda row: weight * math.log(table[row].dot(link) + _LEAST))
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
