"""The words that may come after the beginning of a sentence."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, product
from typing import NamedTuple

from semparse.api import Grammar, Parse
from semparse.authoring.generate.core import Core
from semparse.authoring.generate.prediction import Ending, Predictor
from semparse.authoring.generate.skeleton import BinaryGrammar
from semparse.authoring.generate.source import source_of
from semparse.authoring.generate.unfolding import UnfoldedGrammar
from semparse.chart.diagnosis.pieces import categories
from semparse.chart.diagnosis.usage import EDGE
from semparse.errors import UnknownWordError
from semparse.grammar.features import Value
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.tokens import MAX_SPELLINGS
from semparse.source import plain

CORE_WORK = 70_000
_HORIZON = 40  # a grammar that still makes new categories at this length is taken to make them for ever
# The search for a sentence that shows a word to be possible, where the unfolded grammar alone cannot.
_WITNESSES, _WITNESS_WORDS = 30, 12


class NextWords(NamedTuple):
    words: tuple[str, ...]  # each leads to a sentence. The likeliest come first, as far as the grammar's tests tell
    may_end: bool  # whether the prefix is itself a sentence
    exhaustive: bool  # if not, a limit may have kept some words out


def next_words(grammar: Grammar, prefix: Sequence[str], root: str | None = None) -> NextWords:
    """`prefix` is tokens, as the grammar spells them. An unknown one raises an error."""
    parse, source = grammar.parse(list(prefix), root=root), source_of(grammar)
    tokens = grammar.vocabulary.terminals(parse.tokens)
    unfolded = source.unfolds(math.inf if grammar.rules.ground else _HORIZON)
    binariser = source.unfolding if unfolded else source.cores[CORE_WORK]
    whole = unfolded and source.unfolding.complete and not grammar.rules.lexicon
    predictor, symbols = _predictor(binariser, grammar.category(root))
    endings: list[Ending] = [[(predictor.class_of(token, -1), at)] for at, token in enumerate(tokens)]
    if not whole:
        _add_phrases(endings, parse, symbols)
    possible = predictor.following(endings)

    def witnessed(symbol: int) -> bool:
        begun = [*endings, [(symbol, len(tokens))]]
        lengths = range(len(begun) + 1, len(begun) + _WITNESS_WORDS)
        longer = (each for length in lengths for each in predictor.patterns(length, begun))
        return any(
            grammar.parse([*tokens, *[predictor.classes[each][0] for each in (symbol, *rest)]], root=root)
            for rest in islice(chain([()], longer), _WITNESSES)
        )

    sure = list(filter(witnessed, possible)) if binariser.overgenerates else possible
    words = sorted(word for symbol in sure for word in predictor.classes[symbol])
    if source.usage:
        words.sort(key=_likelihood(grammar, (EDGE, *tokens)[-1]), reverse=True)
    return NextWords(tuple(words), bool(parse), whole and sure == possible)


def completions(grammar: Grammar, typed: str) -> tuple[str, list[str]]:
    """For a text as it is being typed: the word begun at its end, and the words that may stand in its place.

    A word that is whole, and begins no other, counts as finished: then the words are those that may follow it.
    """
    begun = "" if not typed or typed[-1].isspace() else typed.split()[-1]
    start = plain(begun).casefold()
    words = [word for word in _after(grammar, typed.removesuffix(begun)) if word.casefold().startswith(start)]
    if begun and all(word.casefold() == start for word in words):
        return "", list(_after(grammar, typed))
    return begun, words


def _after(grammar: Grammar, text: str) -> Sequence[str]:
    """By the first way to split the text that has a future."""
    for parts in islice(product(*grammar.vocabulary.choices(plain(text))), MAX_SPELLINGS):
        with suppress(UnknownWordError):
            if words := next_words(grammar, [token for part in parts for token in part]).words:
                return words
    return ()


def _likelihood(grammar: Grammar, last: str) -> Callable[[str], float]:
    """Of a word after another, as far as the tests tell. Which classes go together counts for more than the word."""
    source, vocabulary = source_of(grammar), grammar.vocabulary
    entries = vocabulary.chain.entries(last, False) if isinstance(vocabulary, OpenVocabulary) else ()
    bigrams, before = source.bigrams, source.bigrams.class_of(last, entries)
    return lambda word: math.log(source.usage[word] + 0.1) + 2 * bigrams.pmi(before, bigrams.class_of(word))


def _add_phrases(endings: list[Ending], parse: Parse, symbols: dict[Value, list[int]]) -> None:
    """What the parser makes of the prefix, so that it may have words and phrases that were never unfolded."""
    for end, ending in enumerate(endings, 1):
        for start in range(end):
            found = categories(parse._forest, start, end).values()
            ending += [(symbol, start) for category in found for symbol in symbols.get(category, ())]


@lru_cache(maxsize=2)  # a caller who completes words asks again at every one
def _predictor(binariser: UnfoldedGrammar | Core, root: Value) -> tuple[Predictor, dict[Value, list[int]]]:
    """Also its symbols for each category."""
    skeleton = BinaryGrammar(
        binariser.combiner, binariser.ways if isinstance(binariser, Core) else binariser.ways(math.inf), root
    )
    symbols = defaultdict(list)
    for symbol, category in skeleton.categories.items():
        symbols[category].append(symbol)
    return Predictor(skeleton), symbols
