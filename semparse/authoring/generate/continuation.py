"""The words that may come after the beginning of a sentence."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from semparse.api import Grammar
from semparse.authoring.generate.prediction import Predictor
from semparse.authoring.generate.skeleton import Skeleton
from semparse.authoring.generate.unfolding import Unfolding, unfolding_of
from semparse.grammar.features import Value
from semparse.grammar.words.vocabulary import OpenVocabulary

_HORIZON = 40  # a grammar that still makes new categories at this length is taken to make them for ever
# The search for a sentence that shows a word to be possible, where the unfolded grammar alone cannot.
_WITNESSES, _WITNESS_WORDS = 30, 12


class NextWords(NamedTuple):
    words: tuple[str, ...]  # sorted; each leads to a sentence
    may_end: bool  # whether the prefix is itself a sentence
    exhaustive: bool  # if not, a limit may have kept some words out


def next_words(grammar: Grammar, prefix: Sequence[str], root: str | None = None) -> NextWords:
    """`prefix` is tokens, as the grammar spells them. An unknown one raises an error."""
    may_end = bool(grammar.parse(list(prefix), root=root))
    tokens = grammar.vocabulary.terminals(tuple(" ".join(prefix).split()))
    closed = grammar.closed
    tokens = tuple(_stand_in(grammar, token, first=not i) for i, token in enumerate(tokens))
    unfolding = unfolding_of(closed)
    words, exhaustive = (set(), False) if unfolding.wide else _following(closed, unfolding, tokens, root)
    if grammar.rules.ccg and not unfolding.complete:
        words |= _following(closed, unfolding.applicative, tokens, root)[0]
    return NextWords(tuple(sorted(words)), may_end, exhaustive and closed is grammar)


def _stand_in(grammar: Grammar, token: str, first: bool) -> str:
    """The closed grammar's word that has a token's likeliest categories and no other."""
    words = grammar.vocabulary
    if not isinstance(words, OpenVocabulary):
        return token
    entries = words.chain.entries(token, first) or words.chain.guessed(token, first)
    own = {rule.lhs: rule.weight or 1.0 for rule in entries}
    categories = defaultdict(set)
    for rule in grammar.closed.rules.rules:
        if rule.word and rule.weight != 0 and " " not in rule.word.text:
            categories[rule.word.text].add(rule.lhs)
    fitting = [word for word, some in categories.items() if some <= own.keys()]
    return max(
        fitting, key=lambda word: (math.fsum(map(own.__getitem__, categories[word])), word == token), default=token
    )


def _following(
    grammar: Grammar, unfolding: Unfolding, tokens: Sequence[str], root: str | None
) -> tuple[set[str], bool]:
    unfolding.attempt(math.inf if grammar.rules.ground else _HORIZON)
    predictor = _predictor(unfolding, grammar.category(root))
    pattern = [symbol for symbol in map(predictor.class_of, tokens) if symbol is not None]
    possible = predictor.following(pattern) if len(pattern) == len(tokens) else []

    def witnessed(symbol: int) -> bool:
        begun = [*pattern, symbol]
        lengths = range(len(begun) + 1, len(begun) + _WITNESS_WORDS)
        longer = (each for length in lengths for each in predictor.patterns(length, begun))
        return any(
            grammar.parse([predictor.classes[each][0] for each in sentence], root=root)
            for sentence in islice(chain([begun], longer), _WITNESSES)
        )

    sure = list(filter(witnessed, possible)) if unfolding.overgenerates else possible
    return {word for symbol in sure for word in predictor.classes[symbol]}, unfolding.complete and sure == possible


@lru_cache(maxsize=2)  # a caller who completes words asks again at every one
def _predictor(unfolding: Unfolding, root: Value) -> Predictor:
    return Predictor(Skeleton(unfolding, root, math.inf))
