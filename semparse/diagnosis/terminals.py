"""Finds the terminals of edited sentences. Each word is looked up once, whatever the number of edits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from copy import copy

from semparse.chart.steps import Combiner, LazyCombiner, Memo, Results, Seed
from semparse.diagnosis.lexicon import Lexicon
from semparse.grammar.rules import Match

_RARE = math.log(0.055)


class Terminals:
    def __init__(self, combiner: Combiner, lexicon: Lexicon) -> None:
        self.combiner, self._lexicon = combiner, lexicon
        self._symbols = Memo(self._look_up)
        self._models = Memo(self._model)
        self._phrases = Memo(lexicon.phrases)

    def without_rare_steps(self) -> Terminals:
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

    def _model(self, word: str) -> list[int]:
        if not (self._lexicon.wide and isinstance(self.combiner, LazyCombiner) and self.combiner.lookup):
            return self._symbols[word,]
        match = Match(0, 1, self._lexicon.usual(word), (word,))
        return [symbol for symbol, _, _ in self.combiner.seeds_of([word], [match])]

    def over(self, words: tuple[str, ...], at: int, model: bool) -> Iterator[Seed]:
        """Those that have the word at a place. A `model` stands for its kind, and has only its usual entries."""
        word = words[at]
        yield from ((symbol, at, at + 1) for symbol in (self._models[word] if model else self._symbols[word,]))
        for phrase in self._phrases[word]:
            for start in range(max(0, at + 1 - len(phrase)), at + 1):
                if words[start : start + len(phrase)] == phrase:
                    yield from ((symbol, start, start + len(phrase)) for symbol in self._symbols[phrase])
