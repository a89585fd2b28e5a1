"""One chart for all the sentences that are one edit away from a given one (after Aho and Peterson 1972).

Its positions are those of the sentence before the edit, one inside each edit of two words, and those of the sentence
after the edit. Only an edit leads from the first kind to the last, so each derivation of the whole has exactly one.
Edits in one span share its categories, so the cost is cubic however many there are.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Literal, NamedTuple

from semparse.chart.diagnosis.candidates import Candidates
from semparse.chart.general import GeneralForest, OverBudget
from semparse.chart.steps import Combiner, LazyCombiner, Memo, Results, Seed
from semparse.chart.sums import Node, best_scores, components
from semparse.grammar.features import Value
from semparse.grammar.rules import Match

_RARE = math.log(0.055)
Kind = Literal["form", "similar", "swapped", "extra", "missing", "wrong"]


class TerminalIndex:
    """The terminals of edited sentences. Each word is looked up once, whatever the number of edits."""

    def __init__(self, combiner: Combiner, candidates: Candidates) -> None:
        self.combiner, self._candidates = combiner, candidates
        self._symbols = Memo(self._look_up)
        self._exemplars = Memo(self._exemplar)
        self._phrases = Memo(candidates.phrases)

    def without_rare_steps(self) -> TerminalIndex:
        """The same for a grammar without its lightest entries and unary rules, which make most of a chart."""
        other, unary = copy(self), self.combiner.unary

        def common(seeds: list[Seed]) -> Callable[[int], Results]:
            results = unary(seeds)
            kept = Memo[int, Results](lambda symbol: [each for each in results(symbol) if each[1].logweight > _RARE])
            return kept.__getitem__

        other.combiner = copy(self.combiner)
        other.combiner.unary = common  # type: ignore[method-assign]
        return other

    def _look_up(self, words: tuple[str, ...]) -> list[int]:
        return [symbol for symbol, start, end in self.combiner.seeds(words) if end - start == len(words)]

    def _exemplar(self, word: str) -> list[int]:
        if not (self._candidates.wide and isinstance(self.combiner, LazyCombiner) and self.combiner.lookup):
            return self._symbols[word,]
        match = Match(0, 1, self._candidates.usual(word), (word,))
        return [symbol for symbol, _, _ in self.combiner.seeds_of([word], [match])]

    def over(self, words: tuple[str, ...], at: int, exemplar: bool) -> Iterator[Seed]:
        """The terminals that cover a position. An `exemplar` stands for its word class, with its usual entries."""
        word = words[at]
        yield from ((symbol, at, at + 1) for symbol in (self._exemplars[word] if exemplar else self._symbols[word,]))
        for phrase in self._phrases[word]:
            for start in range(max(0, at + 1 - len(phrase)), at + 1):
                if words[start : start + len(phrase)] == phrase:
                    yield from ((symbol, start, start + len(phrase)) for symbol in self._symbols[phrase])


class Edit(NamedTuple):
    """`words` in place of the tokens from `start` up to `end`."""

    kind: Kind
    start: int
    end: int
    words: tuple[str, ...]


class EditChart(GeneralForest):
    def __init__(
        self, terminals: TerminalIndex, words: tuple[str, ...], edits: Iterable[Edit], root: Value, budget: int
    ) -> None:
        """Raises OverBudget after `budget` edges."""
        self._words, self._after, self.left = words, 2 * len(words), budget
        self._edits: dict[Seed, list[Edit]] = defaultdict(list)  # by the terminal that each begins with
        plain = terminals.combiner.seeds(words)
        seeds = plain + [(symbol, self._after + start, self._after + end) for symbol, start, end in plain]
        for edit in edits:
            for seed in self._seeds(terminals, edit):
                seeds.append(seed)
                if seed[1] <= len(words):
                    self._edits[seed].append(edit)
        super().__init__(terminals.combiner, list(dict.fromkeys(seeds)), self._after + len(words), root)

    def _seeds(self, terminals: TerminalIndex, edit: Edit) -> Iterator[Seed]:
        """The terminals that have any of an edit's words."""
        kind, start, end, words = edit
        if not words:  # a terminal cannot be empty, so a neighbour takes the place of both
            start, end = (start, end + 1) if end < len(self._words) else (start - 1, end)
            words = (self._words[start if start < edit.start else edit.end],)
        edited = (*self._words[:start], *words, *self._words[end:])

        def position(at: int) -> int:
            beyond = at - start - len(words)
            return at if at <= start else self._after + end + beyond if beyond >= 0 else len(self._words) + at

        for at in range(start, start + len(words)):
            for symbol, left, right in terminals.over(edited, at, exemplar=kind in ("missing", "wrong")):
                yield symbol, position(left), position(right)

    def _fill(self, start: int, end: int) -> int:
        edges = super()._fill(start, end)
        self.left -= edges
        if self.left < 0:
            raise OverBudget
        return edges

    def scores(self) -> dict[Edit, float]:
        """For each edit that makes a sentence, the log weight of its best derivation."""
        if not self.root:
            return {}
        ordered = components(self.edges, [self.root])
        inside = best_scores(ordered)
        through: dict[Node, float] = defaultdict(lambda: -math.inf, {self.root: inside[self.root]})
        for component in reversed(ordered):
            for node, edges in component * len(component):  # enough to go round a cycle
                for step, children in edges:
                    score = through[node] - inside[node] + step.score + sum([inside[child] for child in children])
                    for child in children:
                        through[child] = max(through[child], score)
        scores: dict[Edit, float] = {}
        for seed, edits in self._edits.items():
            for edit in edits if seed in through else ():
                scores[edit] = max(scores.get(edit, -math.inf), through[seed])
        return scores
