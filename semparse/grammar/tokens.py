"""Splits a sentence as people type it into the words that a grammar has.

The grammar's vocabulary decides everything: a chunk that it lists is left alone, and only the others
lose their capitals, their punctuation or their clitics.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice, product

from semparse.errors import UnknownWordError, suggest
from semparse.files import BUNDLED, read_text
from semparse.grammar.shapes import stand_ins
from semparse.source import straight

MAX_SPELLINGS = 16

STOPS = ".?!。？！…"
_BRACKETS = "()[]"  # these group words, so they are never dropped
_PUNCTUATION = STOPS + _BRACKETS + ",;:\"'¿¡«»„“”‘’—–"

Tokens = tuple[str, ...]


@cache
def _contractions() -> dict[str, list[Tokens]]:
    table = defaultdict(list)
    for line in read_text(BUNDLED / "contractions.txt").splitlines():
        if words := line.partition("#")[0].split():
            table[words[0]].append(tuple(words[1:]))
    return dict(table)


class Vocabulary:
    def __init__(self, terminals: Iterable[str], guesses: bool) -> None:
        self._written, self.guesses = frozenset(" ".join(terminals).split()), guesses

    @property
    def words(self) -> frozenset[str]:
        return self._written

    def lists(self, word: str) -> bool:
        return word in self._written

    def terminals(self, tokens: Tokens) -> Tokens:
        """The grammar's word for each token. An error names those that it has none for."""
        if self.words.issuperset(tokens):
            return tokens
        found = [self._terminal(token, first=i == 0) for i, token in enumerate(tokens)]
        self._refuse(token for token, word in zip(tokens, found, strict=True) if not word)
        return tuple(filter(None, found))

    def _refuse(self, tokens: Iterable[str]) -> None:
        if unknown := tuple(dict.fromkeys(tokens)):
            named = [
                f"'{word}'{suggest(word, self._alternatives(word)) if i < 3 else ''}" for i, word in enumerate(unknown)
            ]
            raise UnknownWordError(f"unknown word{'s' * (len(named) > 1)} {', '.join(named)}", unknown)

    def _alternatives(self, unknown: str) -> Iterable[str]:
        return self.words

    def _terminal(self, token: str, first: bool) -> str | None:
        if token in self.words:
            return token
        return next(filter(self.words.__contains__, stand_ins(token, first)), None) if self.guesses else None

    def choices(self, sentence: str) -> list[list[Tokens]]:
        """The ways to split each chunk between spaces."""
        return [self._chunk(chunk, first=i == 0) for i, chunk in enumerate(sentence.split())]

    def spellings(self, sentence: str) -> Iterator[Tokens]:
        """The ways to split a sentence, nearest to what was typed first."""
        for parts in islice(product(*self.choices(sentence)), MAX_SPELLINGS):
            tokens = tuple(token for part in parts for token in part)
            yield tokens
            if tokens and tokens[-1] in STOPS and tokens[-1] != sentence.split()[-1]:
                yield tokens[:-1]  # the grammar may not want it here
            if tokens and tokens[-1] not in STOPS and not self.guesses:
                yield from ((*tokens, stop) for stop in ".?!" if stop in self.words)

    def _casings(self) -> Iterable[str]:
        """The words that may be typed in another case."""
        return self._written

    @cached_property
    def _by_case(self) -> dict[str, list[str]]:
        variants = defaultdict(list)
        for word in sorted(self._casings(), reverse=True):  # lower case first
            variants[straight(word).casefold()].append(word)
        return dict(variants)

    def _cased(self, word: str, first: bool) -> list[str]:
        """A capital that opens a sentence may or may not belong to its word."""
        if self.lists(word):
            lower = word.lower()
            return [word, lower] if first and lower != word and self.lists(lower) else [word]
        if self.guesses:  # the capital is evidence for the guess
            return []
        return self._by_case.get(straight(word).casefold(), [])

    def _host(self, word: str, first: bool) -> list[str]:
        """What a clitic leans on."""
        return self._cased(word, first)

    def _chunk(self, chunk: str, first: bool) -> list[Tokens]:
        typed, chunk = chunk, straight(chunk)
        if cased := self._cased(chunk, first) or [typed] * (typed != chunk and self.lists(typed)):
            return [(word,) for word in cased]
        start, end = len(chunk) - len(chunk.lstrip(_PUNCTUATION)), len(chunk.rstrip(_PUNCTUATION))
        if start >= end:
            return [self._marks(chunk)]
        # Take off as little as will do, since a word may have its own: "p.m.," or "dogs'".
        for left, right in product(range(max(0, start - 2), start + 1), range(min(len(chunk), end + 2), end - 1, -1)):
            if cores := self._core(chunk[left:right], first):
                before, after = self._marks(chunk[:left]), self._marks(chunk[right:])
                return [before + core + after for core in cores]
        word, mark = chunk[start:end], chunk.rfind("'", start, end) - start
        host = (word[:mark], word[mark:]) if mark > 0 and self.guesses and self.lists(word[mark:]) else (word,)
        return [(*self._marks(chunk[:start]), *host, *self._marks(chunk[end:]))]

    def _marks(self, marks: str) -> Tokens:
        return (
            (marks,)
            if marks and self.lists(marks)
            else tuple(mark for mark in marks if self.lists(mark) or mark in _BRACKETS or self.guesses)
        )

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
