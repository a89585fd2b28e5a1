"""Finds the edits of one word that make a sentence parse, and the likeliest of them.

A sentence often has several repairs. Each is weighed by its kind, by how common a word it supplies, and by its best
derivation. The word to blame is the one with most weight on or beside it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semparse.chart import Derivation
from semparse.chart.steps import Combiner
from semparse.diagnosis.budget import Budget
from semparse.diagnosis.edits import Edit, Kind
from semparse.diagnosis.lexicon import Lexicon, Terminals
from semparse.grammar.features import Value

# Far more sentences can be mended by adding or dropping a word, so that says less of what went wrong.
_ODDS: dict[Kind, float] = {"form": 10, "similar": 3, "swapped": 10, "extra": 0.5, "missing": 1, "wrong": 0.1}
_FEW, _MANY = 16, 48  # the kinds of word that are tried in a wide grammar: at first, and if no repair is likely
_LIKELY = (0.5, 0.02, 0.0, 0.0)
_POWER = 1.0
_COMMON = 0.5


class Repair(NamedTuple):
    """The sentence parses with `words` in place of the tokens from `start` up to `end`."""

    kind: Kind
    start: int
    end: int
    words: tuple[str, ...]
    derivation: Derivation  # of the repaired sentence

    def apply(self, tokens: Sequence[str]) -> tuple[str, ...]:
        return (*tokens[: self.start], *self.words, *tokens[self.end :])


class Search:
    """The repairs of one sentence."""

    def __init__(self, combiner: Combiner, lexicon: Lexicon, words: tuple[str, ...], root: Value) -> None:
        self.lexicon, self.words, self.root = lexicon, words, root
        self._terminals, self._budget = Terminals(combiner, lexicon), Budget()

    def likeliest(self, near: int) -> tuple[Repair, int] | None:
        """A repair, and the position of the word to blame. Of equal ones, that `near` the break."""
        weights: dict[Edit, float] = {}
        for edits, likely in zip(self._rounds(), _LIKELY, strict=False):
            for edit, score in self._budget.scores(self._terminals, self.words, edits, self.root).items():
                common = self.lexicon.models[edit.words[0]] if edit.kind in ("missing", "wrong") else 1
                weights[edit] = math.log(_ODDS[edit.kind] * common**_COMMON) + score * _POWER
            if weights and (not self.lexicon.wide or math.exp(max(weights.values())) > likely):
                break
        # One candidate may have let a CCG raise a category for another, so the choice is checked by itself.
        budget = Budget()
        for edit, at in self._ranked(weights, near):
            edited = (*self.words[: edit.start], *edit.words, *self.words[edit.end :])
            if best := budget.best(self._terminals.combiner, edited, self.root):
                return Repair(*edit, best), at
        return None

    def _rounds(self) -> Iterator[list[Edit]]:
        words, models = self.words, list(self.lexicon.models)
        edits = [Edit("form", at, at + 1, (form,)) for at in range(len(words)) for form in self._forms(at)]
        for at in range(len(words)) if len(words) > 1 else ():
            edits += [Edit("extra", at, at + 1, ())]
            edits += [Edit("swapped", at - 1, at + 1, (words[at], words[at - 1]))] if at else []
        edits += [
            Edit("similar", at, at + 1, (each,)) for at, word in enumerate(words) for each in self.lexicon.similar(word)
        ]
        if not self.lexicon.wide:
            yield edits + self._supplying("missing", models)
            yield self._supplying("wrong", models)
            return
        yield edits
        yield self._supplying("missing", models[:_FEW])
        yield self._supplying("missing", models[_FEW:_MANY])
        yield self._supplying("wrong", models[:_FEW])

    def _forms(self, at: int) -> list[str]:
        word = self.words[at]
        return self.lexicon.forms(word) or (self.lexicon.forms(word.lower()) if at == 0 else [])

    def _supplying(self, kind: Kind, models: list[str]) -> list[Edit]:
        taken = kind == "wrong"
        return [Edit(kind, at, at + taken, (word,)) for at in range(len(self.words) + 1 - taken) for word in models]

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
