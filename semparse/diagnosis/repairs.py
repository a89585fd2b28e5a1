"""Finds the edits of one word that make a sentence parse, and the likeliest of them.

An edit that supplies a word takes one trial: all the candidates are seeded at that place, and the derivations of
the whole say which fit. So there are five trials a word at most, each cubic. The cheap kinds come first, and each
kind starts at the break, in case the budget runs out.

A sentence often has several repairs. Each is weighed by its kind and by the derivations that it allows, and the
word to blame is the one with most weight on or beside it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from semparse.chart import Derivation, Forest
from semparse.chart.steps import Combiner
from semparse.chart.sums import components
from semparse.diagnosis.budget import Budget
from semparse.diagnosis.lexicon import Lexicon
from semparse.grammar import Word
from semparse.grammar.features import Value

Kind = Literal["form", "swapped", "extra", "missing", "wrong"]
# Far more sentences can be mended by adding or dropping a word, so that says less of what went wrong.
_ODDS: dict[Kind, float] = {"form": 10, "swapped": 30, "extra": 1.5, "missing": 1, "wrong": 1}
_WIDE_TRIALS = 3  # of each kind, nearest to the break
_TAKEN: dict[Kind, int] = {"form": 1, "swapped": 2, "extra": 1, "missing": 0, "wrong": 1}


class Repair(NamedTuple):
    """The sentence parses with `words` in place of the tokens from `start` up to `end`."""

    kind: Kind
    start: int
    end: int
    words: tuple[str, ...]
    derivation: Derivation  # of the repaired sentence
    logweight: float  # against the sentence's other repairs

    def apply(self, tokens: Sequence[str]) -> tuple[str, ...]:
        return (*tokens[: self.start], *self.words, *tokens[self.end :])

    def blames(self, length: int) -> range:
        """The positions of the words that it changes, or that stand beside the one that it adds."""
        return range(self.start, self.end) or range(max(self.start - 1, 0), min(self.start + 1, length))


class Search:
    """The repairs of one sentence."""

    def __init__(self, combiner: Combiner, lexicon: Lexicon, words: tuple[str, ...], root: Value) -> None:
        self.combiner, self.lexicon, self.words, self.root = combiner, lexicon, words, root
        self._budget = Budget()
        self._sampled: Counter[Kind] = Counter()

    def likeliest(self, near: int) -> tuple[Repair, int] | None:
        """A repair, and the position of the word to blame."""
        length = len(self.words)
        repairs = list(self._repairs(("form", "swapped"), near))
        repairs += self._repairs(("extra",) if repairs and self.lexicon.wide else ("extra", "missing"), near)
        repairs = repairs or list(self._repairs(("wrong",), near))
        if not repairs:
            return None
        top = max(repair.logweight for repair in repairs)
        support = [0.0] * length
        for repair in repairs:
            for at in range(max(repair.start - 1, 0), min(repair.end + 1, length)):
                support[at] += math.exp(repair.logweight - top)

        def merit(choice: tuple[Repair, int]) -> tuple[float, ...]:
            repair, at = choice
            # A likely change of form or order says the most, so it must not lose its own word to a neighbour.
            own = math.exp(repair.logweight - top) if repair.kind in ("form", "swapped") else 0
            return support[at] + own, repair.logweight, at == repair.start, -abs(at - near), at

        return max(((repair, at) for repair in repairs for at in repair.blames(length)), key=merit)

    def _repairs(self, kinds: tuple[Kind, ...], near: int) -> Iterator[Repair]:
        for start in sorted(range(len(self.words) + 1), key=lambda start: abs(start - near)):
            for kind in kinds:
                if (
                    start + _TAKEN[kind] <= len(self.words)
                    and self._budget.left > 0
                    and (repair := self._try(kind, start))
                ):
                    yield repair

    def _try(self, kind: Kind, start: int) -> Repair | None:
        end = start + _TAKEN[kind]
        before, taken, after = self.words[:start], self.words[start:end], self.words[end:]
        if kind in ("swapped", "extra"):
            words = taken[::-1] if kind == "swapped" else ()
            forest, options = self._parse(before + words + after), [words]
        else:
            choices = self.lexicon.forms(*taken) if kind == "form" else self._samples(kind)
            forest = self._parse_with_any(before, choices, after) if choices else None
            fitting = _words_at(forest, start) if forest else ()
            options = [(word,) for word in choices if word in fitting]
        # One candidate may have let a CCG raise a category for another, so each is checked by itself.
        for words in options:
            if forest and (best := self._budget.best(self.combiner, before + words + after, self.root)):
                total = forest.total if math.isfinite(forest.total) else best.logweight
                # Halved, so that a repair does not win by ambiguity alone.
                return Repair(kind, start, end, words, best, math.log(_ODDS[kind]) + total / 2)
        return None

    def _samples(self, kind: Kind) -> list[str]:
        """In a wide grammar, trying every kind of word makes categories that edges do not count: so do it seldom."""
        self._sampled[kind] += 1
        return [] if self.lexicon.wide and self._sampled[kind] > _WIDE_TRIALS else self.lexicon.samples

    def _parse(self, words: tuple[str, ...]) -> Forest | None:
        return self._budget.parse(self.combiner, self.combiner.seeds(words), len(words), self.root) if words else None

    def _parse_with_any(self, before: tuple[str, ...], choices: list[str], after: tuple[str, ...]) -> Forest | None:
        seeds = list(dict.fromkeys(self.lexicon.seeds(self.combiner, before, choices, after)))
        return self._budget.parse(self.combiner, seeds, len(before) + 1 + len(after), self.root)


def _words_at(forest: Forest, at: int) -> set[str]:
    """The words that whole derivations have at a position."""
    assert forest.root
    nodes = [node for component in components(forest.edges, [forest.root]) for node, _ in component]
    found = [
        (forest.combiner.categories[symbol], start) for symbol, start, end in nodes if start <= at < end and symbol >= 0
    ]
    return {word.text.split()[at - start] for word, start in found if isinstance(word, Word)}
