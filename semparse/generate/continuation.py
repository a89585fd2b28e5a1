"""The words that may come after the beginning of a sentence."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from semparse.chart import Forest
from semparse.chart.diagnosis.pieces import categories
from semparse.chart.parser import check_length
from semparse.errors import UnknownWordError
from semparse.generate.language import Language
from semparse.generate.prefixes import Phrase, Prefix
from semparse.grammar.tokens import MAX_SPELLINGS
from semparse.source import plain

# The search for a sentence that shows a word to be possible, where the unfolded grammar alone cannot.
_WITNESSES, _WITNESS_WORDS = 30, 12


class NextWords(NamedTuple):
    words: tuple[str, ...]  # each leads to a sentence. The likeliest come first, if the grammar has an n-gram model
    may_end: bool  # whether the prefix is itself a sentence
    exhaustive: bool  # if not, a limit may have kept some words out


def following(language: Language, prefix: Sequence[str]) -> NextWords:
    """`prefix` is tokens, as the grammar spells them. An unknown one raises an error."""
    check_length(len(prefix))
    typed = language.words(prefix)
    tokens, classes = language.vocabulary.terminals(typed), language.recogniser.classes
    whole = language.finite and not language.grammar.lexicon
    # The parser knows the words and phrases that were never unfolded.
    forest = None if whole and not language.overgenerates else language.parse(typed).forest
    phrases = [_phrases(language, forest, end) if forest and not whole else [] for end in range(1, len(tokens) + 1)]
    read = _read(language, tokens, phrases)
    sure = possible = read.classes
    if language.overgenerates:
        sure = _witnessed(language, tokens, phrases, possible)
    words = language.usage.ranked(typed, sorted(word for symbol in sure for word in classes[symbol]))
    return NextWords(tuple(words), forest.root is not None if forest else read.may_end, whole and sure == possible)


def _phrases(language: Language, forest: Forest, end: int) -> list[Phrase]:
    found = ((category, start) for start in range(end) for category in categories(forest, start, end).values())
    return [(symbol, start) for category, start in found for symbol in language.binary.symbols.get(category, ())]


def _read(language: Language, tokens: Sequence[str], phrases: Sequence[list[Phrase]]) -> Prefix:
    """It goes on from where the tokens part from those that were read last."""
    path = language.last_read or [("", language.recogniser.start())]
    for at, token in enumerate(tokens, 1):
        if at == len(path) or path[at][0] != token:
            path[at:] = [(token, path[at - 1][1].after(token, phrases[at - 1]))]
    language.last_read = path
    return path[len(tokens)][1]


def _witnessed(
    language: Language, tokens: Sequence[str], phrases: Sequence[list[Phrase]], possible: list[int]
) -> list[int]:
    """The classes with which one of the shortest sentences is confirmed by the parser."""
    recogniser, tries, sure = language.recogniser, dict.fromkeys(possible, _WITNESSES), set()
    for length in range(len(tokens) + 1, len(tokens) + _WITNESS_WORDS + 1):
        prefix = recogniser.start(1 << length)
        for token, known in zip(tokens, phrases, strict=True):
            prefix = prefix.after(token, known)
        for symbol in filter(tries.get, prefix.classes):
            for rest in islice(recogniser.endings(prefix.after(recogniser.classes[symbol][0]), length), tries[symbol]):
                tries[symbol] -= 1
                if language.confirms([*tokens, *[recogniser.classes[each][0] for each in (symbol, *rest)]]):
                    sure.add(symbol)
                    tries[symbol] = 0
                    break
        if not any(tries.values()):
            break
    return sorted(sure)


def completions(language: Language, typed: str) -> tuple[str, list[str]]:
    """For a text as it is being typed: the word begun at its end, and the words that may stand in its place.

    A word that is whole, and begins no other, counts as finished: then the words are those that may follow it.
    """
    begun = "" if not typed or typed[-1].isspace() else typed.split()[-1]
    start = plain(begun).casefold()
    words = [word for word in _after(language, typed.removesuffix(begun)) if word.casefold().startswith(start)]
    if begun and all(word.casefold() == start for word in words):
        return "", list(_after(language, typed))
    return begun, words


def _after(language: Language, text: str) -> Sequence[str]:
    """By the first way to split the text that has a future."""
    for parts in islice(product(*language.vocabulary.choices(plain(text))), MAX_SPELLINGS):
        with suppress(UnknownWordError):
            if words := following(language, [token for part in parts for token in part]).words:
                return words
    return ()
