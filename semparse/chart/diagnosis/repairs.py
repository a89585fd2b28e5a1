"""Finds the edits of one word that make a sentence parse, and the likeliest of them.

A sentence often has several repairs. Each is weighed by its kind, by how common a word it supplies, and by its best
derivation. The word to blame is the one with most weight on or beside it. The edits are tried in rounds, one chart for
each, and cheapest first.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from semparse.chart import Derivation, best_derivation
from semparse.chart.diagnosis.candidates import Candidates
from semparse.chart.diagnosis.edits import Edit, EditChart, Kind, TerminalIndex
from semparse.chart.general import GeneralForest, OverBudget
from semparse.chart.steps import Combiner
from semparse.errors import SemparseError
from semparse.grammar.features import Value

if TYPE_CHECKING:
    from semparse.ngrams import NgramModel

# Far more sentences can be mended by adding or dropping a word, so that says less of what went wrong.
_ODDS: dict[Kind, float] = {"form": 10, "similar": 1, "swapped": 10, "extra": 0.5, "missing": 1, "wrong": 0.1}
_IN_FRONT, _NEEDLESS = 0.7, 0.1  # for a missing first word, and for an extra content word that is no repetition
_FEW, _MANY = 16, 48  # the kinds of word that are tried in a wide grammar: at first, and if no repair is likely
_SURE, _LIKELY = math.log(0.6), math.log(0.01)
_RIVAL = math.log(0.3)  # another change of form is told of too, if it is this likely against the best
WORK = 150_000  # edges, over all the trials of one search
_FAULTS = (OverBudget, SemparseError, RecursionError)  # a candidate may feed a rule that runs away


class Repair(NamedTuple):
    """The sentence parses with `words` in place of the tokens from `start` up to `end`."""

    kind: Kind
    start: int
    end: int
    words: tuple[str, ...]
    derivation: Derivation  # of the repaired sentence
    rival: Edit | None = None  # where two words disagree, a change to the other

    def apply(self, tokens: Sequence[str]) -> tuple[str, ...]:
        return (*tokens[: self.start], *self.words, *tokens[self.end :])


class RepairSearch:
    """The repairs of one sentence."""

    def __init__(self, combiner: Combiner, candidates: Candidates, words: tuple[str, ...], root: Value) -> None:
        self.candidates, self.words, self.root = candidates, words, root
        self._terminals, self._budget = TerminalIndex(combiner, candidates), Budget()

    def likeliest(self, near: int, ngrams: NgramModel | None = None) -> tuple[Repair, int] | None:
        """A repair, and the position of the word to blame. Ties go to the word nearest to position `near`."""
        weights: dict[Edit, float] = {}
        for terminals, edits, enough in self._rounds():
            for edit, score in self._budget.scores(terminals, self.words, edits, self.root).items():
                weights[edit] = math.log(self._odds(edit)) + score
            if weights and max(weights.values()) > enough:
                break
        for edit, logodds in self._fluency(list(weights), ngrams).items() if ngrams else ():
            weights[edit] += logodds
        # One candidate may have let a CCG raise a category for another, so the choice is checked by itself.
        budget, ranked = Budget(), self._ranked(weights, near)
        for edit, at in ranked:
            if best := budget.best(self._terminals.combiner, self._edited(edit), self.root):
                others = (each for each, _ in ranked if each.kind == edit.kind == "form" and each.start != edit.start)
                rival = next((each for each in others if weights[each] > weights[edit] + _RIVAL), None)
                return Repair(*edit, best, rival), at
        return None

    def _edited(self, edit: Edit) -> tuple[str, ...]:
        return (*self.words[: edit.start], *edit.words, *self.words[edit.end :])

    def _fluency(self, edits: list[Edit], ngrams: NgramModel) -> dict[Edit, float]:
        """The log odds of each edited sentence against the likeliest of its length: any model favours the short."""
        sentences = list(map(self._edited, edits))
        scored = list(zip(map(len, sentences), ngrams.logprobs(sentences), strict=True))
        best = dict(sorted(scored))
        return {
            edit: logprob - best[size]
            for edit, (size, logprob) in zip(edits, scored, strict=True)
            if best[size] > -math.inf
        }

    def reinflected(self) -> float:
        """The score of the best derivation with another form of one word, or a like function word ("than" for "then").

        It is far cheaper than a repair.
        """
        typos = (edit for edit in self._small_edits() if edit.kind in ("form", "similar"))
        edits = [edit for edit in typos if any(map(str.isalpha, self.words[edit.start]))]
        found = self._budget.scores(self._terminals.without_rare_steps(), self.words, edits, self.root)
        return max(found.values(), default=-math.inf)

    def _odds(self, edit: Edit) -> float:
        if edit.kind in ("missing", "wrong"):
            # A word in front is the easy way to turn a broken statement into a question.
            return (
                _ODDS[edit.kind] * math.sqrt(self.candidates.exemplars[edit.words[0]]) * (1 if edit.end else _IN_FRONT)
            )
        if edit.kind == "extra" and self.candidates.is_content(word := self.words[edit.start]):
            return _ODDS[edit.kind] * (1 if word in self.words[edit.end : edit.end + 1] else _NEEDLESS)
        if edit.kind in ("form", "similar"):
            return _ODDS[edit.kind] * self.candidates.rarity(edit.words[0], self.words[edit.start])
        return _ODDS[edit.kind]

    def _rounds(self) -> Iterator[tuple[TerminalIndex, list[Edit], float]]:
        """The edits to try together, and the log weight of a repair that makes later rounds needless."""
        every, exemplars, small = self._terminals, list(self.candidates.exemplars), list(self._small_edits())
        if not self.candidates.wide:
            yield every, small + self._supplying("missing", exemplars), -math.inf
            yield every, self._supplying("wrong", exemplars), -math.inf
            return
        common = every.without_rare_steps()
        yield common, small, _SURE
        yield common, self._supplying("missing", exemplars[:_FEW]), _LIKELY
        yield every, small, _LIKELY
        yield common, self._supplying("missing", exemplars[_FEW:_MANY]), -math.inf
        yield common, self._supplying("wrong", exemplars[:_FEW]), -math.inf

    def _small_edits(self) -> Iterator[Edit]:
        for at, word in enumerate(self.words):
            yield from (Edit("form", at, at + 1, (form,)) for form in self._forms(at))
            yield from (Edit("similar", at, at + 1, (other,)) for other in self.candidates.similar(word))
            if len(self.words) > 1:
                yield Edit("extra", at, at + 1, ())
            if at:
                yield Edit("swapped", at - 1, at + 1, (word, self.words[at - 1]))

    def _forms(self, at: int) -> list[str]:
        word = self.words[at]
        return self.candidates.forms(word) or (self.candidates.forms(word.lower()) if at == 0 else [])

    def _supplying(self, kind: Kind, exemplars: list[str]) -> list[Edit]:
        taken = 1 if kind == "wrong" else 0  # how many words it replaces
        return [Edit(kind, at, at + taken, (word,)) for at in range(len(self.words) + 1 - taken) for word in exemplars]

    def _ranked(self, weights: dict[Edit, float], near: int) -> list[tuple[Edit, int]]:
        """Each edit with each word that it changes, or that stands beside the one that it adds. Likeliest first."""
        length, top = len(self.words), max(weights.values(), default=0)
        shares = {edit: round(math.exp(weight - top), 6) for edit, weight in weights.items()}
        support = [0.0] * length
        for edit, share in shares.items():
            for at in range(max(edit.start - 1, 0), min(edit.end + 1, length)):
                support[at] += share

        def blamed(edit: Edit) -> range:
            return range(edit.start, edit.end) or range(max(edit.start - 1, 0), min(edit.start + 1, length))

        def merit(choice: tuple[Edit, int]) -> tuple[float, ...]:
            edit, at = choice
            # Its own share counts again, so that a likely repair does not lose its word to an unlikely neighbour.
            return round(support[at] + 2 * shares[edit], 5), at == edit.start, -abs(at - near), at

        return sorted(((edit, at) for edit in shares for at in blamed(edit)), key=merit, reverse=True)


class Budget:
    """Trial parses that share a fixed amount of chart work. Work is counted, not timed, so results never vary."""

    def __init__(self) -> None:
        self.left = WORK

    def scores(
        self, terminals: TerminalIndex, words: tuple[str, ...], edits: list[Edit], root: Value
    ) -> dict[Edit, float]:
        """The score of each edit that makes a sentence. A trial over budget finds none, and uses the budget up."""
        try:
            chart = EditChart(terminals, words, edits, root, self.left)
            self.left = chart.left
            return chart.scores()
        except _FAULTS:
            self.left = 0
            return {}

    def best(self, combiner: Combiner, words: tuple[str, ...], root: Value) -> Derivation | None:
        try:
            forest = GeneralForest(combiner, combiner.seeds(words), len(words), root, self.left)
            self.left -= forest.work
            return best_derivation(forest)
        except _FAULTS:
            self.left = 0
            return None
