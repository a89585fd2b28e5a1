"""Finds the edits of one word that make a sentence parse, and the likeliest of them.

An edit that supplies a word takes one parse: all the candidates are seeded at that place, and a derivation of
the whole says which one fits. So there are five parses a word at most, each cubic. They are tried nearest to
the break first, until a fixed amount of chart work is spent, so the result never depends on the machine.

A sentence often has several repairs. Each is weighed by how common its kind of slip is, and the word to blame is
the one with most weight on or beside it.
"""

from __future__ import annotations

import math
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
_ODDS: dict[Kind, float] = {"form": 4, "swapped": 8, "extra": 0.5, "missing": 1, "wrong": 1}
# A round is tried only if those before it found nothing, since seeding every class of word costs most.
_ROUNDS: list[tuple[Kind, ...]] = [("form", "swapped"), ("extra", "missing"), ("wrong",)]
_TAKEN: dict[Kind, int] = {"form": 1, "swapped": 2, "extra": 1, "missing": 0, "wrong": 1}


class Repair(NamedTuple):
    """The sentence parses with `words` in place of the tokens from `start` up to `end`."""

    kind: Kind
    start: int
    end: int
    words: tuple[str, ...]
    derivation: Derivation  # of the repaired sentence
    choices: int  # how many unlike words would do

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

    def likeliest(self, near: int) -> tuple[Repair, int] | None:
        """A repair, and the position of the word to blame."""
        length = len(self.words)
        repairs = next(filter(None, (list(self._repairs(kinds, near)) for kinds in _ROUNDS)), None)
        if not repairs:
            return None

        def merit(choice: tuple[Repair, int]) -> tuple[float, ...]:
            repair, at = choice
            beside = [
                each
                for each in repairs
                if at in each.blames(length) or (each.kind != "missing" and each.start - 1 <= at <= each.end)
            ]
            return sum(map(_weight, beside)), _weight(repair), at == repair.start, -abs(at - near), at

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
            options: list[tuple[str, ...]] = [taken[::-1] if kind == "swapped" else ()]
        else:
            choices = self.lexicon.forms(*taken) if kind == "form" else self.lexicon.samples
            options = [(word,) for word in self._fitting(before, choices, after)]
        # One candidate may have let a CCG raise a category for another, so each is checked by itself.
        for words in options:
            if (repaired := before + words + after) and (
                found := self._budget.best(self.combiner, repaired, self.root)
            ):
                return Repair(kind, start, end, words, found, len(options))
        return None

    def _fitting(self, before: tuple[str, ...], choices: list[str], after: tuple[str, ...]) -> list[str]:
        seeds, at = list(dict.fromkeys(self.lexicon.seeds(before, choices, after))), len(before)
        forest = self._budget.parse(self.combiner, seeds, at + 1 + len(after), self.root) if choices else None
        return list(filter(_words_at(forest, at).__contains__, choices)) if forest else []


def _words_at(forest: Forest, at: int) -> set[str]:
    """The words that whole derivations have at a position."""
    assert forest.root
    nodes = [node for component in components(forest.edges, [forest.root]) for node, _ in component]
    found = [
        (forest.combiner.categories[symbol], start) for symbol, start, end in nodes if start <= at < end and symbol >= 0
    ]
    return {word.text.split()[at - start] for word, start in found if isinstance(word, Word)}


def _weight(repair: Repair) -> float:
    return _ODDS[repair.kind] * math.exp(repair.derivation.logweight)
