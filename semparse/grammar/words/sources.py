"""Words that come with a sentence and not with the grammar: the names of a world's tables, columns and values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from semparse.grammar.lexicon.dictionary import inflections
from semparse.grammar.lexicon.paradigms import WORLD_CLASSES
from semparse.grammar.rules import Match, Rule
from semparse.grammar.words.chain import Chain, distinct
from semparse.logic import Term


class WordSource(Protocol):
    """Every word that it is asked about is case-folded."""

    def has_word(self, word: str) -> bool:
        """Whether this is one of the words of any name."""

    def senses(self, words: tuple[str, ...]) -> Iterable[tuple[str, Term]]:
        """For each thing of exactly this name, its class (`table`, `column` or `value`) and its `$lemma`."""


def last_words(chain: Chain, source: WordSource, word: str) -> list[str]:
    """The source's words that a word may be a form of, or share a lemma with: a table `books` has each `book`."""
    openings = [each for kind in WORLD_CLASSES for each in chain.lexicon.open.get(kind, ())]
    forms = dict.fromkeys(form for each in openings for form in each.family.paradigm.values())
    lemmas = [stem for stem in chain.lexicon.stems(word) if any(word in form.spellings(stem) for form in forms)]
    spellings = [spelling for lemma in lemmas for form in forms for spelling in form.spellings(lemma)]
    return list(filter(source.has_word, dict.fromkeys([word, *lemmas, *spellings])))


def source_matches(chain: Chain, source: WordSource, tokens: Sequence[str]) -> Iterator[Match]:
    """Each stretch of tokens that is a name. Its last word is the one that is inflected."""
    words = [token.casefold() for token in tokens]
    earliest = 0
    for end, word in enumerate(words, 1):
        names = last_words(chain, source, word)
        for start in range(earliest, end) if names else ():
            spelling = " ".join(tokens[start:end])
            rules = [
                rule
                for name in names
                for kind, lemma in source.senses((*words[start : end - 1], name))
                for rule in _entries(chain, kind, lemma, spelling, word, name)
            ]
            if rules:
                yield Match(start, end, distinct(rules))
        earliest = earliest if source.has_word(word) else end


def _entries(chain: Chain, kind: str, lemma: Term, spelling: str, word: str, name: str) -> Iterator[Rule]:
    for opening in chain.lexicon.open.get(kind, ()):
        forms = opening.family.paradigm.values()
        stems = [stem for stem in chain.lexicon.stems(name) if any(name in form.spellings(stem) for form in forms)]
        # A name that is a known word's inflected form is not also a lemma, and a known lemma is not cut short.
        known = [stem for stem in stems if any(inflections(stem, each) for each in opening.family.kinds)]
        for form in forms:
            if any(word in form.spellings(stem) for stem in known or stems):
                yield from chain.made(opening, form, spelling, lemma, 1)
