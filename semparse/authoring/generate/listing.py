"""A grammar's sentences in order of length. Each sequence of word classes is found once, so no sentence repeats."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, product

from semparse.api import Grammar
from semparse.authoring.generate.prediction import Predictor
from semparse.authoring.generate.skeleton import BinaryGrammar
from semparse.authoring.generate.source import source_of
from semparse.limits import WORDS


def sentences(grammar: Grammar, root: str | None = None, max_length: int | None = None) -> Iterator[tuple[str, ...]]:
    """Every sentence once, shortest first. It ends if the language does, and raises LimitError if it cannot go on."""
    goal, unfolding = grammar.category(root), source_of(grammar).unfolding
    whole = False
    for length in count() if max_length is None else range(max_length + 1):
        if not whole:
            unfolding.reach(length)
            predictor = Predictor(BinaryGrammar(unfolding.combiner, unfolding.ways(length), goal))
            whole = unfolding.complete and length >= len(unfolding.layers) - 1
        if whole and predictor.exhausted(length):
            return
        for pattern in predictor.patterns(length):
            WORDS.check(length, "the next sentence has {:,} words")
            choices = [predictor.classes[symbol] for symbol in pattern]
            if not unfolding.overgenerates or grammar.parse([words[0] for words in choices], root=root):
                yield from product(*choices)
