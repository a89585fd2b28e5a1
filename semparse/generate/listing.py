"""A grammar's sentences in order of length. Each sequence of word classes is found once, so no sentence repeats."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, product

from semparse.generate.binary import BinaryGrammar
from semparse.generate.language import Language
from semparse.generate.prefixes import Recogniser
from semparse.limits import WORDS


def listed(language: Language, max_length: int | None = None) -> Iterator[tuple[str, ...]]:
    """Every sentence once, shortest first. It ends if the language does, and raises LimitError if it cannot go on."""
    unfolding, whole = language.unfolding, False
    for length in count() if max_length is None else range(max_length + 1):
        if not whole:
            unfolding.reach(length)
            recogniser = Recogniser(BinaryGrammar(unfolding.combiner, unfolding.ways(length), language.root))
            whole = unfolding.complete and length >= len(unfolding.layers) - 1
        if whole and recogniser.exhausted(length):
            return
        for pattern in recogniser.endings(recogniser.start(1 << length), length):
            WORDS.check(length, "the next sentence has {:,} words")
            choices = [recogniser.classes[symbol] for symbol in pattern]
            if language.confirms([words[0] for words in choices]):
                yield from product(*choices)
