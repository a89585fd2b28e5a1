"""An open vocabulary, whose entries are made on demand, and the word lattices of a sentence.

Ways to read a sentence that have equally many tokens share one lattice, and so one chart: a capital or none, what a
clitic is short for, a hyphenated word or its parts, a last stop or none, and each repair of a typo.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, groupby, islice, product
from string import ascii_lowercase
from typing import NamedTuple

from semparse.grammar.lexicon import dictionary
from semparse.grammar.lexicon.chain import LOWER_CASE, OTHER_CLASS, Chain, distinct, is_code, is_name, weighed
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import MAX_LETTERS
from semparse.grammar.lexicon.repair import COMMON_TYPO, candidates, name_candidates, near_misses
from semparse.grammar.lexicon.sources import WordSource, last_words, source_matches
from semparse.grammar.punctuation import PUNCTUATION, STOPS, quoted_chunks
from semparse.grammar.rules import Match, Rule, Word
from semparse.grammar.segmentation import long_words
from semparse.grammar.shapes import lower_cases, stand_ins
from semparse.grammar.tokens import MAX_SPELLINGS, Tokens, Vocabulary
from semparse.logic import substitute

WHOLE = 0.005  # for guessing at a hyphenated word whose parts are known
_EXOCENTRIC = 1.5  # and for one with an adjective that is not said of the noun after it

_CLASS_OF = dictionary.CLASS_OF | {"NNP": "name", "NNPS": "name"}
_COMPARED = 20_000  # past so many lemmas, a suggestion must begin as the unknown word does
_QUOTED = re.compile(r"(?<!\S)['‘’](\w.*?\S)['‘’](?!\w)")
_RUN_ON = re.compile(r"(?<=[^\W\d]{2})(?:,|\"?(?:\.{2,}|…)|[?!]+(?!\S*=))(?=[^\W\d])")  # no space after: "meat,fish"
_HYPHENATED = re.compile(r"(?=.*[^\W\d]{2})\w+(?:-\w+)+")
_MINUS = re.compile(r"(?<![^\W\d])-\W?\d")  # not a hyphen: "$-5", "1.5-2"

Options = Mapping[str, float]  # the words that may stand at one place, and their weights; the first is as typed
Choices = list[tuple[Tokens, float]]  # the ways to split one chunk


class Lattice(NamedTuple):
    places: list[Options]
    ends: tuple[int, ...]  # how many places a sentence may take, best first; the first is as typed
    hyphenated: Mapping[tuple[int, int], str]  # the stretches that were typed as one word
    quoted: frozenset[int] = frozenset()  # the places inside quotation marks

    def speeches(self) -> Iterator[tuple[int, int]]:
        """From the first word to the last of each quotation that has several sentences."""
        tokens = self.tokens
        for quoted, run in groupby(range(len(tokens)), self.quoted.__contains__):
            words = [at for at in run if quoted and tokens[at] not in PUNCTUATION]
            if words and any(token in STOPS for token in tokens[words[0] : words[-1]]):
                yield words[0], words[-1] + 1

    @property
    def tokens(self) -> Tokens:
        return tuple(next(iter(options)) for options in self.places)


class OpenVocabulary(Vocabulary):
    """The words of a grammar's rules and of its lexicon, and those of the classes that it opens."""

    _is_alphabet = False
    _indivisible = r"\.?\d+(?:[.,:]\d+)*|[A-Za-z]+(?:\.[A-Za-z]+)+"  # 1,000.5 and Ph.D

    def __init__(self, lexicon: Lexicon, rules: Sequence[Rule], guesses: bool = False) -> None:
        super().__init__([item.text for rule in rules for item in rule.rhs if type(item) is Word], guesses)
        self.chain = Chain(lexicon, rules)
        self._source: WordSource | None = None
        self._opens_with_name = False

    def with_source(self, source: WordSource | None) -> OpenVocabulary:
        if source is None:
            return self
        joined = copy(self)
        joined._source = source
        return joined

    def opening_with_name(self) -> OpenVocabulary:
        """For a sentence whose first capital is known to be that of a name."""
        knowing = copy(self)
        knowing._opens_with_name = True
        return knowing

    @property
    def words(self) -> frozenset[str]:
        """Those that the grammar lists, in every form."""
        return self.chain.words

    def lists(self, word: str) -> bool:
        written = word in self._written or word in self.chain.lexicon.phrase_words
        return written or bool(self.chain.listed(word) or self.chain.phrases(word))

    def _in_source(self, word: str) -> bool:
        return bool(self._source and last_words(self.chain, self._source, word.casefold()))

    def _cased(self, word: str, first: bool) -> list[str]:
        if self.lists(word) or self._in_source(word):
            return [word]
        if "'" in word and self.lists(curly := word.replace("'", "’")):
            return [curly]
        if first and word.istitle() and self.chain.is_closed(lower := self.chain.lowered(word)):
            return [lower]
        if self.chain.entries(word, first) and (
            ("'" not in word and word[-1] != ".") or is_name(word) or is_code(word)
        ):
            return [word]
        return super()._cased(word, first)

    def _alternatives(self, unknown: str) -> Iterable[str]:
        """For a wrong form of a known word, its right forms."""
        stems = [stem for stem in self.chain.lexicon.stems(unknown) if self.chain.entries(stem, False)]
        if forms := [form for stem in stems for form in self.chain.kin(stem) if form not in stems]:
            return forms
        lexicon = self.chain.lexicon
        if len(lexicon.listings) > _COMPARED:
            return [*self._written, *lexicon.spellings(unknown[:2])]
        return self.chain.attested

    def _casings(self) -> Iterable[str]:
        return {*self._written, *self.chain.lexicon.unusual}

    def _is_one_word(self, text: str) -> bool:
        return bool(_HYPHENATED.fullmatch(text)) or text.isalpha()

    def _host(self, word: str, first: bool) -> list[str]:
        return self._cased(word, first) or ([word] if word.replace("-", "").isalpha() else [])

    def lattices(self, sentence: str) -> Iterator[Lattice]:
        """The ways to split a sentence, nearest to what was typed first."""
        sentence = _RUN_ON.sub(r"\g<0> ", sentence)
        chunks, quoted = self.choices(_QUOTED.sub(r"\1", sentence)), quoted_chunks(sentence)
        rows = [_shared([(tokens, 1.0) for tokens in choices]) for choices in chunks]
        for parts in islice(product(*rows), MAX_SPELLINGS):
            lattice = self._without_hyphens(
                [(options, inside) for part, inside in zip(parts, quoted, strict=True) for options in part]
            )
            size = len(lattice.places)
            if self._may_drop_stop(lattice.tokens, sentence):
                yield lattice._replace(ends=(size, size - 1))
            elif stops := dict.fromkeys(self._missing_stops(lattice.tokens), 1.0):
                yield lattice._replace(places=[*lattice.places, stops], ends=(size, size + 1))
            else:
                yield lattice

    def _without_hyphens(self, places: list[tuple[Options, bool]]) -> Lattice:
        """Each place comes with whether it is quoted."""
        split: list[Options] = []
        hyphenated, quoted = {}, set()
        for options, inside in places:
            if inside:
                quoted.add(len(split))
            token = next(iter(options))
            parts = token.split("-")
            whole = (
                len(parts) == 1 or _MINUS.search(token) or is_name(token) or is_code(token) or self._in_source(token)
            )
            if whole or self.lists(token) or self.lists(token.lower()) or not all(map(self._is_part, parts)):
                split.append(options)
            else:
                hyphenated[len(split), len(split) + len(parts)] = token
                split += _fixed(parts)
        return Lattice(split, (len(split),), hyphenated, frozenset(quoted))

    def _is_part(self, word: str) -> bool:
        return bool(word and (self.chain.entries(word, False) or self.lists(word) or self._in_source(word)))

    def matches(self, lattice: Lattice, likely: Sequence[Iterable[str]] = ()) -> list[Match]:
        """The entries of each span. A token is guessed only if no multiword entry covers it.

        `likely` has the tags that a scorer finds likely at each place, which open their classes to any word.
        """
        chain, tokens = self.chain, lattice.tokens
        found: dict[tuple[int, int], list[Match]] = defaultdict(list)
        first, tags = -1 if self._opens_with_name else _first_word(tokens), self._tags(tokens)
        longer = [*self._phrases(lattice.places, first)]
        for start, end, word in long_words(tokens):
            longer.append(Match(start, end, chain.entries(word, False), tuple(chain.in_rules & {word})))
        longer += source_matches(chain, self._source, tokens) if self._source else ()
        covered = {at for match in longer for at in range(match.start, match.end)}
        for at, options in enumerate(lattice.places):
            quotation = at in lattice.quoted and at - 1 not in lattice.quoted
            opens = at == first or quotation or (at > 0 and tokens[at - 1] in STOPS)  # so its capital says nothing
            for word, weight in options.items():
                rules = chain.entries(word, opens)
                spellings = tuple(chain.in_rules.intersection({word, chain.lowered(word)}))
                if at not in covered and not spellings:
                    rules += self._stand_in(word, opens, tags[at]) if not rules else ()
                    rules += chain.guessed(word, opens) if not self.guesses else ()
                for kind in dict.fromkeys(filter(None, map(_CLASS_OF.get, likely[at]))) if likely else ():
                    rules += chain.tagged(word, opens, kind)
                longer.append(Match(at, at + 1, tuple(weighed(rules, weight)), spellings))
        for (start, end), word in lattice.hyphenated.items():
            whole = _EXOCENTRIC if _is_exocentric(word) else WHOLE
            rules = (*weighed(chain.entries(word, True), OTHER_CLASS), *weighed(chain.guessed(word, True), whole))
            longer.append(Match(start, end, rules))
        for match in longer:
            if match.rules or match.spellings:
                quoted = match.start in lattice.quoted and tokens[match.start].isalpha()
                found[match.start, match.end].append(self._shifted(match) if quoted else match)
        return [some[0] if len(some) == 1 else _merged(some) for some in found.values()]

    def _shifted(self, match: Match) -> Match:
        """In direct speech, "I" is whoever is quoted."""
        shifts = self.chain.lexicon.quoted
        rules = [rule._replace(meaning=rule.meaning and substitute(rule.meaning, shifts)) for rule in match.rules]
        return match._replace(rules=tuple(rules))

    def _stand_in(self, word: str, first: bool, tag: str | None) -> tuple[Rule, ...]:
        stand_in = next(filter(self.chain.listed, stand_ins(word, first, tag)), "") if self.guesses and word else ""
        return tuple(rule._replace(guess=stand_in) for rule in self.chain.listed(stand_in))

    def _phrases(self, places: list[Options], first: int) -> Iterator[Match]:
        """The multiword entries that the places spell, in any case."""
        caseless: dict[str, dict[int, float]] = defaultdict(dict)  # a word in lower case: its weight at each place
        for at, options in enumerate(places):
            for word, weight in options.items():
                for lower in {word.lower(), *lower_cases(word)}:
                    caseless[lower][at] = max(weight, caseless[lower].get(at, 0))

        def weight_at(at: int, word: str) -> float:
            return places[at].get(word) or caseless[word.lower()].get(at, 0) * (1 if at == first else LOWER_CASE)

        cases = {*caseless, *(case for options in places for word in options for case in (word, word.title()))}
        for phrase in sorted({phrase for word in cases for phrase in self.chain.phrases(word)}):
            if not all(caseless.get(word.lower()) for word in phrase):
                continue
            spelling = " ".join(phrase)
            for start in range(len(places) - len(phrase) + 1):
                if weight := math.prod(weight_at(at, word) for at, word in enumerate(phrase, start)):
                    rules = tuple(weighed(self.chain.listed(spelling), weight))
                    yield Match(start, start + len(phrase), rules, tuple(self.chain.in_rules & {spelling}))

    def lookup(self, tokens: Sequence[str]) -> list[Match]:
        return self.matches(as_lattice(tokens))

    def terminals(self, tokens: Tokens) -> Tokens:
        self.require(tokens, self.lookup(tokens))
        return tokens

    def require(self, tokens: Tokens, matches: list[Match]) -> None:
        """An error names the tokens that nothing covers."""
        self._refuse(self.unknown(tokens, matches))

    def unknown(self, tokens: Tokens, matches: list[Match]) -> Iterator[str]:
        covered = {at for match in matches for at in range(match.start, match.end)}
        return (token for at, token in enumerate(tokens) if at not in covered and not self._in_phrase(token))

    def _in_phrase(self, token: str) -> bool:
        """Whether it is known only within a multiword entry, as "York" is. That is no parse, not an unknown word."""
        return self.lists(token) or self._in_source(token)

    def typos(self, lattice: Lattice) -> dict[int, Choices]:
        """By place, what each token that is no real word may have been meant for."""
        found = {}
        first = _first_word(lattice.tokens)
        for at, token in enumerate(lattice.tokens if self.chain.lexicon.repairs else ()):
            word = token.lower()
            if word.isalpha() and len(word) <= MAX_LETTERS and (word == token or token.istitle()):
                real = any(self.lists(each) or dictionary.is_word(each) for each in (word, word.title()))
                if real or self._in_source(word) or (self.chain.lexicon.long_word and dictionary.is_derived(word)):
                    continue
                if word == token or at == first:
                    found[at] = self._corrections(word)
                elif self._source:
                    found[at] = name_candidates(word, self._source.has_word, self._letters)
        return found

    def real_word_typos(self, lattice: Lattice) -> dict[int, Choices]:
        """By place, the grammar's words that a real word is one typo from.

        A word that the grammar lacks is likely meant as it stands, unless a letter is doubled, dropped or swapped.
        """
        found = {}
        for at, token in enumerate(lattice.tokens):
            if token.isalpha() and len(word := token.lower()) <= MAX_LETTERS and not self._in_source(word):
                near = near_misses(word, self.words.__contains__, self._letters)
                least = 0 if self.lists(word) else COMMON_TYPO
                found[at] = [(meant, chance) for meant, chance in near if meant != (word,) and chance >= least]
        return {at: some for at, some in found.items() if some}

    def function_words_near(self, token: str) -> Choices:
        return near_misses(token.lower(), lambda word: word in self.words and self.chain.is_closed(word), self._letters)

    def _corrections(self, word: str) -> Choices:
        clipped = (self._core(f"{word[:at]}'{word[at:]}", False) for at in (-1, -2) if len(word) > -at)
        if contracted := [(tokens, 1.0) for some in clipped for tokens in some if self.chain.is_closed(tokens[0])]:
            return contracted  # an apostrophe was left out
        if not (least := self.chain.lexicon.long_word):
            return candidates(word, self._is_listed, dictionary.spellings(), self._letters)
        return near_misses(word, self._is_listed, self._letters) if len(word) >= least else []

    def _is_listed(self, word: str) -> bool:
        return word in self.words or bool(self._source and self._source.has_word(word))

    @cached_property
    def _letters(self) -> str:
        return "".join(sorted({letter for letter in "".join(self.words) if letter.islower()} | set(ascii_lowercase)))


def as_lattice(tokens: Sequence[str]) -> Lattice:
    return Lattice(_fixed(tokens), (len(tokens),), {})


def corrected(lattice: Lattice, typos: Mapping[int, Choices]) -> Iterator[tuple[Lattice, dict[int, range]]]:
    """The lattices of the repairs, each with the places that every typo takes in it."""
    rows = [_shared(typos[at]) if at in typos else [[options]] for at, options in enumerate(lattice.places)]
    for parts in islice(product(*rows), MAX_SPELLINGS):
        moved = [0, *accumulate(map(len, parts))]
        hyphenated = {(moved[start], moved[end]): word for (start, end), word in lattice.hyphenated.items()}
        places = [options for part in parts for options in part]
        taken = {at: range(moved[at], moved[at + 1]) for at in typos}
        quoted = frozenset(new for at in lattice.quoted for new in range(moved[at], moved[at + 1]))
        yield Lattice(places, tuple(moved[end] for end in lattice.ends), hyphenated, quoted), taken


def _shared(choices: Choices) -> list[list[Options]]:
    """The choices as few rows of places: those that differ in one token alone share a row."""
    rows: dict[tuple[Tokens, Tokens], dict[str, float]] = {}
    for tokens, weight in (choice for choice in choices if choice[0]):
        rivals = [other for other, _ in choices if len(other) == len(tokens)]
        at = max((i for i, token in enumerate(tokens) if any(other[i] != token for other in rivals)), default=0)
        rows.setdefault((tokens[:at], tokens[at + 1 :]), {}).setdefault(tokens[at], weight)
    return [[*_fixed(before), options, *_fixed(after)] for (before, after), options in rows.items()] or [[]]


def _fixed(tokens: Iterable[str]) -> list[Options]:
    return [{token: 1.0} for token in tokens]


def _merged(matches: list[Match]) -> Match:
    spellings = dict.fromkeys(spelling for match in matches for spelling in match.spellings)
    return Match(*matches[0][:2], distinct(rule for match in matches for rule in match.rules), tuple(spellings))


def _is_exocentric(word: str) -> bool:
    """A "short-distance" flight need not be short, nor "gluten-free" bread free. A "dark-blue" car is blue."""
    first, *_, last = word.lower().split("-")
    opening, closing = (dictionary.inflections(each, "adjective") or {} for each in (first, last))
    if closing.get("JJR") and not last.endswith("ed"):
        return not opening.get("JJR")
    return bool(opening.get("JJR")) and word.count("-") == 1 and (not closing or last.endswith("ed"))


def _first_word(tokens: Tokens) -> int:
    return next((at for at, token in enumerate(tokens) if any(map(str.isalnum, token))), 0)
