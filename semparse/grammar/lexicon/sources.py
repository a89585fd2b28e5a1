"""Words that come with a sentence and not with the grammar: the names of a world's tables, columns and values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Protocol

from semparse.grammar.lexicon.chain import Chain, distinct
from semparse.grammar.lexicon.dictionary import inflections
from semparse.grammar.lexicon.paradigms import WORLD_CLASSES
from semparse.grammar.rules import Match, Rule
from semparse.logic import Const, Term, subterms

BETWEEN_WORDS = r"""[\s\xa0.,;:!?'"‘’“”()\[\]—–_…-]+"""
"""What parts the words of a name, and is no part of them. Arrow's regular expressions must read it too."""

UNMARKED = 0.05  # for a name of function words or numbers alone, unless a capital sets it off
LONGER = 2  # for each word of a name after the first, against readings of its parts
AS_TYPED = 1.4  # against a value of another case than was typed, and again if of other marks: A, for A-

_CLOSING = frozenset(")]!?.")


class WordSource(Protocol):
    """Every word that it is asked about is as `name_words` gives it."""

    def has_word(self, word: str) -> bool:
        """Whether this is one of the words of any name."""

    def senses(self, words: tuple[str, ...]) -> Iterable[tuple[str, Term]]:
        """For each thing of exactly this name, its class (of `WORLD_CLASSES`, or `table.column`) and its `$lemma`."""


def name_words(text: str) -> tuple[str, ...]:
    """In lower case and without punctuation, so that it does not matter how a name is typed or split into tokens."""
    return tuple(re.sub(BETWEEN_WORDS, " ", text.lower()).split())


def last_words(chain: Chain, source: WordSource, word: str) -> list[str]:
    """The source's words that a word may be a form of, or share a lemma with: a table `books` has each `book`."""
    return list(filter(source.has_word, _kin(chain, word)))


@lru_cache(1 << 12)
def _kin(chain: Chain, word: str) -> tuple[str, ...]:
    openings = [
        each for kind, some in chain.lexicon.open.items() if kind in WORLD_CLASSES or "." in kind for each in some
    ]
    forms = dict.fromkeys(form for each in openings for form in each.family.paradigm.values())
    lemmas = [stem for stem in chain.lexicon.stems(word) if any(word in form.spellings(stem) for form in forms)]
    spellings = [spelling for lemma in lemmas for form in forms for spelling in form.spellings(lemma)]
    return tuple(dict.fromkeys([word, *lemmas, *spellings])) if forms else ()


def source_matches(chain: Chain, source: WordSource, tokens: Sequence[str]) -> Iterator[Match]:
    """Each stretch of tokens that is a name. Its last word is the one that is inflected."""
    words = list(map(name_words, tokens))
    earliest = 0
    for end, own in enumerate(words, 1):
        names = last_words(chain, source, own[-1]) if own else []
        for start in range(earliest, end) if names else ():
            *before, word = [word for some in words[start:end] for word in some]
            senses = [(name, *sense) for name in names if words[start] for sense in source.senses((*before, name))]
            for stop in _stops(chain, tokens, end) if senses else ():
                spelling, weight = " ".join(tokens[start:stop]), _weight(chain, tokens, start, end)
                rules = [rule for sense in senses for rule in _entries(chain, *sense, word, spelling, weight)]
                if rules:
                    yield Match(start, stop, distinct(rules))
        earliest = earliest if all(map(source.has_word, own)) else end


def _stops(chain: Chain, tokens: Sequence[str], end: int) -> list[int]:
    """Where a name may end: also after a closing mark, as in "Acme Inc.", unless that is the sentence's stop."""
    closed = end < len(tokens) and tokens[end] in _CLOSING and (end + 1 < len(tokens) or not chain.listed(tokens[end]))
    return [end, end + 1] if closed else [end]


def _weight(chain: Chain, tokens: Sequence[str], start: int, end: int) -> float:
    typed = tokens[start:end]
    marked = any(token != token.lower() for token in typed[start == 0 :])
    plain = all(chain.is_closed(token.lower()) or not any(map(str.isalpha, token)) for token in typed)
    return UNMARKED if plain and not marked else float(LONGER ** min(len(typed) - 1, 8))


def _entries(
    chain: Chain, name: str, kind: str, lemma: Term, word: str, spelling: str, weight: float
) -> Iterator[Rule]:
    typed = spelling.replace(" ", "")
    for text in {part.name.replace(" ", "") for part in subterms(lemma) if type(part) is Const and part.quoted}:
        weight /= AS_TYPED ** ((text != typed) + (text.lower() != typed.lower()))
    for opening in chain.lexicon.open.get(kind, ()):
        forms = opening.family.paradigm.values()
        stems = [stem for stem in chain.lexicon.stems(name) if any(name in form.spellings(stem) for form in forms)]
        # A name that is a known word's inflected form is not also a lemma, and a known lemma is not cut short.
        known = [stem for stem in stems if any(inflections(stem, each) for each in opening.family.kinds)]
        for form in forms:
            if any(word in form.spellings(stem) for stem in known or stems):
                yield from chain.made(opening, form, spelling, lemma, weight)
