"""Splits a sentence as people type it into the words that a grammar has.

The grammar's vocabulary decides everything: a chunk that it lists is left alone, and only the others
lose their capitals, their punctuation or their clitics, or are segmented.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import filterfalse, islice, product

from semparse.errors import UnknownWordError, suggest
from semparse.files import BUNDLED, read_text
from semparse.grammar.punctuation import PUNCTUATION, STOPS, WIDE_MARKS, is_optional, significant
from semparse.grammar.segmentation import fewest_words, is_unspaced, long_words, segment
from semparse.grammar.shapes import lower_cases, stand_ins
from semparse.source import straight

MAX_SPELLINGS = 16
_MAX_DESCRIBED = 100  # characters of an unknown word that is searched for known ones

_CHUNK = re.compile(r"\S+")

Tokens = tuple[str, ...]


@cache
def _contractions() -> dict[str, list[Tokens]]:
    table = defaultdict(list)
    for line in read_text(BUNDLED / "contractions.txt").splitlines():
        if words := line.partition("#")[0].split():
            table[words[0]].append(tuple(words[1:]))
    return dict(table)


class Vocabulary:
    """A closed list of words. With `guesses`, any other word is read as a stand-in such as `<unk>`."""

    tagger: Callable[[Tokens], list[str]] | None = None

    def __init__(self, terminals: Iterable[str], guesses: bool) -> None:
        self._written, self.guesses = frozenset(" ".join(terminals).split()), guesses

    @property
    def words(self) -> frozenset[str]:
        return self._written

    def lists(self, word: str) -> bool:
        return word in self._written

    @cached_property
    def _is_alphabet(self) -> bool:
        """Whether no word has two letters or digits, as in a formal language."""
        return all(sum(map(str.isalnum, word)) < 2 for word in self._written)

    @property
    def _indivisible(self) -> str:
        """The pattern of what is never split. In arithmetic, `21` must not be read as 2 times 1."""
        if not self._is_alphabet:
            return r"\d+"
        return r"\w" if self._written.isdisjoint("+-*/×÷^") else r"\d+|\w"

    def terminals(self, tokens: Tokens) -> Tokens:
        """The grammar's word for each token. An error names those that it has none for."""
        if self.words.issuperset(tokens):
            return tokens
        found = [self._terminal(tokens[at], at == 0, tag) for at, tag in enumerate(self._tags(tokens))]
        for start, end, _ in long_words(tokens):
            found[start:end] = tokens[start:end]
        self._refuse(token for token, word in zip(tokens, found, strict=True) if not word)
        return tuple(filter(None, found))

    def _refuse(self, tokens: Iterable[str]) -> None:
        if unknown := tuple(dict.fromkeys(tokens)):
            named = [self._described(word) if i < 3 else f"'{word}'" for i, word in enumerate(unknown)]
            raise UnknownWordError(f"unknown {'words' if len(named) > 1 else 'word'} {', '.join(named)}", unknown)

    def _described(self, unknown: str) -> str:
        """With the part that stops it from being split, as in `'21' in '1+21'`, or else with a suggestion."""
        part, lookup = unknown, self._spelling
        if len(unknown) <= _MAX_DESCRIBED and "'" not in unknown:
            unlisted = list(filterfalse(lookup, fewest_words(segment(unknown, lookup, self._indivisible), lookup)))
            part = unlisted[0] if "".join(unlisted).isalnum() else unknown
        named = f"'{unknown}'" if part == unknown else f"'{part}' in '{unknown}'"
        if part.isdigit() and all(map(self.lists, part)) and len(part) > 1:
            return f"{named} (a numeral is not split: for its digits, write '{' '.join(part)}')"
        return named + suggest(part, self._alternatives(part))

    def _alternatives(self, unknown: str) -> Iterable[str]:
        return self.words

    def _tags(self, tokens: Tokens) -> Sequence[str | None]:
        return self.tagger(tokens) if self.tagger else [None] * len(tokens)

    def _terminal(self, token: str, first: bool, tag: str | None) -> str | None:
        if token in self.words:
            return token
        return next(filter(self.words.__contains__, stand_ins(token, first, tag)), None) if self.guesses else None

    def choices(self, sentence: str) -> list[list[Tokens]]:
        """The ways to split each chunk between spaces."""
        kept = significant(straight(sentence))
        chunks = enumerate(_CHUNK.finditer(sentence))
        return [self._chunk(chunk[0], i == 0, chunk.start(), kept) for i, chunk in chunks]

    def spellings(self, sentence: str) -> Iterator[Tokens]:
        """The ways to split a sentence, nearest to what was typed first."""
        for parts in islice(product(*self.choices(sentence)), MAX_SPELLINGS):
            tokens = tuple(token for part in parts for token in part)
            yield tokens
            if self._may_drop_stop(tokens, sentence):
                yield tokens[:-1]
            yield from ((*tokens, stop) for stop in self._missing_stops(tokens))

    def _may_drop_stop(self, tokens: Tokens, sentence: str) -> bool:
        """Whether the last token is a stop that was typed against its word. The grammar may not want it there."""
        return bool(tokens) and is_optional(tokens[-1], "".join(tokens[-2:-1])) and tokens[-1] != sentence.split()[-1]

    def _missing_stops(self, tokens: Tokens) -> list[str]:
        """Those that the grammar may want after a sentence that has none."""
        if not tokens or tokens[-1] in STOPS or self.guesses:
            return []
        return [stop for stop in ".?!。" if self.lists(stop) and is_optional(stop, tokens[-1])]

    def _casings(self) -> Iterable[str]:
        """The words that may be typed in another case."""
        return self._written

    @cached_property
    def _by_case(self) -> dict[str, list[str]]:
        variants = defaultdict(list)
        for word in sorted(self._casings(), reverse=True):  # lower case first
            for key in _caseless(word):
                variants[key].append(word)
        return dict(variants)

    def _cased(self, word: str, first: bool) -> list[str]:
        """A capital that opens a sentence may or may not belong to its word."""
        if self.lists(word):
            return list(dict.fromkeys([word, *filter(self.lists, lower_cases(word))])) if first else [word]
        if self.guesses:  # the capital is evidence for the guess
            return []
        return next(filter(None, map(self._by_case.get, [*_folded(word), word])), [])

    def _spelling(self, word: str) -> str | None:
        return next(iter(self._cased(word, False)), None)

    def _host(self, word: str, first: bool) -> list[str]:
        """The spellings of a word that a clitic is attached to: the `dog` of "dog's"."""
        return self._cased(word, first)

    def _chunk(self, typed: str, first: bool, offset: int, kept: Container[int]) -> list[Tokens]:
        """The chunk is at `offset` in a sentence, and `kept` has the offsets of the marks that may not be dropped."""
        chunk = straight(typed)
        if cased := self._cased(chunk, first):
            return [(word,) for word in cased]
        if typed != chunk and self.lists(typed):
            return [(typed,)]
        chunk = self._with_minus(chunk)

        def marks(start: int, end: int) -> Tokens:
            if start < end and self.lists(chunk[start:end]):
                return (chunk[start:end],)
            each = enumerate(chunk[start:end], offset + start)
            return tuple(mark for at, mark in each if self.guesses or at in kept or self.lists(mark))

        size = len(chunk)
        start, end = size - len(chunk.lstrip(PUNCTUATION)), len(chunk.rstrip(PUNCTUATION))
        if start >= end:
            return [marks(0, size)]
        # Take off as little as will do, since a word may have its own: "p.m.," or "dogs'".
        for left, right in product(range(max(0, start - 2), start + 1), range(min(size, end + 2), end - 1, -1)):
            if cores := self._core(chunk[left:right], first):
                return [marks(0, left) + core + marks(right, size) for core in cores]
        if chunk[start - 1 : start] == "." and offset + start - 1 in kept:  # a decimal point is part of its number
            start -= 1
        return [marks(0, start) + self._unlisted(chunk[start:end]) + marks(end, size)]

    def _with_minus(self, chunk: str) -> str:
        """With `-` for a dash that the grammar does not list, if the grammar has `-` or the dash is a sign: `–3`."""
        if chunk.isascii() or self.guesses:
            return chunk
        dash = "[−–]" if self.lists("-") else r"(?<!\w)[−–](?=\.?\d)"
        return re.sub(dash, lambda found: found[0] if self.lists(found[0]) else "-", chunk)

    def _is_one_word(self, text: str) -> bool:
        return text.isalpha()

    def _unlisted(self, text: str) -> Tokens:
        """As several words, if it is in a script without spaces or they are all known, and otherwise whole."""
        unspaced = is_unspaced(text)

        def lookup(word: str) -> str | None:
            return self._spelling(word) or (word if unspaced and word in set(WIDE_MARKS) else None)

        if unspaced or (not self.guesses and (self._is_alphabet or not self._is_one_word(text))):
            pieces = segment(text, lookup, self._indivisible)
            if unspaced:
                return tuple(each for each in pieces if self.guesses or each.strip(WIDE_MARKS) or self.lists(each))
            if all(map(lookup, fewest_words(pieces, lookup))):
                return pieces
        mark = text.rfind("'")
        return (text[:mark], text[mark:]) if mark > 0 and self.guesses and self.lists(text[mark:]) else (text,)

    def _core(self, word: str, first: bool) -> list[Tokens]:
        """A word whole, or as a host and a clitic, or with a contraction spelt out."""
        if cased := self._cased(word, first):
            return [(each,) for each in cased]
        if "'" not in word:
            return []
        mark = word.rindex("'")
        splits = [(word[:at], word[at:]) for at in (mark - 1, mark, mark + 1) if 0 < at < len(word)]
        if word.lower() in _contractions():  # its host is no word, though it may look like a name
            splits = [split for split in splits if self.lists(split[0].lower()) or self.lists(split[0])]
        options = [*splits, *(full for full in _contractions().get(word.lower(), []) if self._cased(full[0], first))]
        options += [(host, *full) for host, clitic in splits for full in _contractions().get(clitic.lower(), [])]
        return [
            tokens
            for host, *rest in options
            for tokens in product(self._host(host, first), *[self._cased(each, False) for each in rest])
        ]


def _folded(word: str) -> list[str]:
    return [each.casefold() for each in lower_cases(straight(word))]


def _caseless(word: str) -> set[str]:
    """The keys under which a word is found in another case. Greek in capitals has no accents."""
    keys = set(_folded(word))
    if not word.isascii() and re.search("[ά-ώ]", word):
        keys.add(unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).upper().replace("\u0301", "")))
    return keys
