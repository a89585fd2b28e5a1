"""What a chart needs to know of a grammar: which symbols combine, into what, and by which step."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import compress
from typing import Generic, NamedTuple, Self, TypeVar

from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.features import Compound, Struct, Value
from semparse.grammar.rules import Match
from semparse.grammar.segmentation import long_words, spelling
from semparse.limits import FEATURES
from semparse.logic import Term

QUANTUM = 2.0**-36


class Step(NamedTuple):
    """One use of a rule or combinator. A step with neither is the chart's own, and never shows in a tree.

    `score` ranks derivations. It is the log weight rounded to a multiple of QUANTUM, less one QUANTUM.
    Sums of such numbers are exact, so every chart ranks alike whatever order it adds in, and
    going round a cycle always costs something. `order` breaks ties.
    """

    rule: Rule | None = None
    combinator: str | None = None
    meaning: Term | None = None
    logweight: float = 0.0
    score: float = 0.0
    order: int = 0


HIDDEN = Step()
Results = Sequence[tuple[int, Step]]  # each parent symbol, and the step that makes it
Seed = tuple[int, int, int]  # a terminal's symbol, start and end
Lookup = Callable[[Sequence[str]], list[Match]]


def rule_steps(grammar: RuleSet) -> Iterator[tuple[Rule, Step]]:
    """Each rule with its step. A rule of weight zero derives nothing, and is left out."""
    for order, rule in enumerate(grammar.rules):
        if rule.weight != 0 and not (grammar.lexicon and rule.word):  # with a lexicon, entries come with the sentence
            yield rule, _step(rule, grammar.ccg, order)


def _step(rule: Rule, ccg: bool, order: int) -> Step:
    if rule.weight is None:
        return Step(rule, rule.name if ccg else None, rule.meaning, 0.0, -QUANTUM, order)
    logweight = math.log(rule.weight)
    if not math.isfinite(logweight):
        raise rule.place.error("the weights that apply here multiply to a number that is too large")
    score = (round(logweight / QUANTUM) - 1) * QUANTUM
    return Step(rule, rule.name if ccg else None, rule.meaning, logweight, score, order)


class Combiner(ABC):
    """A grammar in binary steps over integer symbols."""

    def __init__(self) -> None:
        self.categories: list[Value | Word | None] = []  # None for a symbol that is the chart's own
        self.symbols: dict[Hashable, int] = {}
        self.empty: list[tuple[int, Step]] = []
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the multiword terminals that a word opens

    def symbol(self, key: Hashable, category: Value | Word | None) -> int:
        symbol = self.symbols.setdefault(key, len(self.categories))
        if symbol == len(self.categories):
            self.categories.append(category)
            if type(category) is Word and " " in category.text:
                self._lengths[category.text.partition(" ")[0]].add(category.text.count(" ") + 1)
        return symbol

    def seeds(self, tokens: Sequence[str]) -> list[Seed]:
        """Every terminal in a sentence, in order of start."""
        words = [
            (start, start + length, " ".join(tokens[start : start + length]))
            for start, token in enumerate(tokens)
            for length in (1, *self._lengths.get(token, ()))
            if start + length <= len(tokens)
        ]
        if longer := long_words(tokens):
            words = sorted(words + longer)
        return [(self.symbols[word], start, end) for start, end, text in words if (word := Word(text)) in self.symbols]

    @abstractmethod
    def unary(self, seeds: list[Seed]) -> Callable[[int], Results]:
        """What a symbol becomes by itself, in a sentence with these terminals."""

    @abstractmethod
    def pairs(self, lefts: Collection[int], rights: Mapping[int, object]) -> Iterable[tuple[int, int, Results]]:
        """Each left and right symbol that combine."""

    @abstractmethod
    def is_root(self, symbol: int, root: Value) -> bool: ...


Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


class Memo(dict[Key, Result], Generic[Key, Result]):
    """A function's results. Looking up one that is known runs no Python."""

    def __init__(self, compute: Callable[[Key], Result]) -> None:
        self.compute = compute

    def __missing__(self, key: Key) -> Result:
        result = self[key] = self.compute(key)
        return result


class LazyCombiner(Combiner):
    """For grammars with no end of categories: each pair is worked out when it first meets."""

    def __init__(self, grammar: RuleSet) -> None:
        super().__init__()
        self.grammar = grammar
        self.lookup: Lookup | None = None
        self.entries: dict[int, list[Step]] = {}  # of each terminal that is known by its entries
        self.entry_count = 0
        self._rows: Memo[int, Memo[int, Results] | None] = Memo(self._row)

    def seeds(self, tokens: Sequence[str]) -> list[Seed]:
        return list(self.seeds_of(tokens, self.lookup(tokens))) if self.lookup else super().seeds(tokens)

    def looking_up(self, lookup: Lookup) -> Self:
        """The same symbols and steps, with a way to find the words of a grammar whose entries are made on demand."""
        other = copy(self)
        other.lookup = lookup
        return other

    def seeds_of(self, tokens: Sequence[str], matches: Iterable[Match]) -> Iterator[Seed]:
        for start, end, rules, spellings in matches:
            for text in spellings:
                if (symbol := self.symbols.get(Word(text))) is not None:
                    yield symbol, start, end
            word = Word(spelling(tokens, start, end))
            symbol = self.symbol((word, rules), word)
            if symbol not in self.entries:
                numbered = enumerate(rules, -len(rules))
                self.entries[symbol] = [_step(rule, self.grammar.ccg, i) for i, rule in numbered if rule.weight != 0]
                self.entry_count += len(rules) + 1
            yield symbol, start, end

    def _row(self, left: int) -> Memo[int, Results] | None:
        combine = self.combiner_for(left)
        return None if combine is None else Memo(combine)

    @abstractmethod
    def combiner_for(self, left: int) -> Callable[[int], Results] | None:
        """What a symbol makes with each one on its right, or None if it takes nothing."""

    def pairs(self, lefts: Collection[int], rights: Mapping[int, object]) -> Iterator[tuple[int, int, Results]]:
        for left in lefts:
            row = self._rows[left]
            if row is not None:
                for right in compress(rights, map(row.__getitem__, rights)):
                    yield left, right, row[right]


def bounded(category: Value) -> Value:
    if isinstance(category, (Struct, Compound)):
        FEATURES.check(category.size, "a category has grown to {:,} parts, so perhaps some rule feeds itself")
    return category
