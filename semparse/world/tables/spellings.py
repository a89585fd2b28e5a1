"""Finds a world's texts: exactly, whatever their case, or by their words whatever their case and punctuation.

In a large world an index would cost more than one question, so the first look-ups are scans. Once they have cost about
what sorting does, the texts are sorted, and a look-up is a binary search.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from semparse.grammar.lexicon.sources import BETWEEN_WORDS, name_words
from semparse.world.tables.arrays import Array
from semparse.world.tables.cache import LruCache

SCANS = 100
_NEAR = 2_000  # how many texts a misspelt name is compared with


class TextSearch:
    def __init__(self, texts: Array) -> None:
        self._texts, self._found, self._searches = texts.view(pa.binary()), LruCache[list[int]](), 0

    def places(self, text: str) -> list[int]:
        """Where a text is, in order."""
        return self._found.fetch(text, lambda: self._search(_bytes(text)))

    def _search(self, text: bytes) -> list[int]:
        self._searches += 1
        if self._searches <= SCANS:
            return list(pc.indices_nonzero(pc.equal(self._texts, pa.scalar(text, pa.binary()))).to_pylist())
        start = bisect_left(self._order, text, key=self._text)
        return list(self._order[start : bisect_right(self._order, text, start, key=self._text)].tolist())

    def _text(self, at: int) -> bytes:
        return bytes(self._texts[at].as_py())

    @cached_property
    def _order(self) -> Array:
        return pc.sort_indices(self._texts).to_numpy()


class Spellings:
    def __init__(self, texts: Array) -> None:
        self._texts, self.exact = texts, TextSearch(texts)
        self._asked: dict[str, bool] = {}

    def in_any_case(self, text: str) -> list[int]:
        return self._by_folded.places(_folded(text))

    def near(self, name: str) -> list[str]:
        """Texts among which to look for what a name was meant to be: in a large world, those that begin alike."""
        texts, folded = self._texts, self._lower
        for length in range(1, min(len(name), 100) + 1):
            if len(texts) > _NEAR and (alike := pc.starts_with(folded, _bytes(name[:length].lower()))).false_count:
                texts, folded = texts.filter(alike), folded.filter(alike)
        return list(texts[:_NEAR].to_pylist())

    def has_word(self, word: str) -> bool:
        if word not in self._asked and len(self._asked) < SCANS:
            self._asked[word] = _bytes(f" {word} ") in self._joined
        return self._asked[word] if word in self._asked else bool(self._by_word.places(word))

    def texts(self, words: tuple[str, ...]) -> list[str]:
        return [self._texts[at].as_py() for at in self._by_key.places(" ".join(words))]

    @cached_property
    def _lower(self) -> Array:
        return pc.utf8_lower(self._texts)

    @cached_property
    def _by_folded(self) -> TextSearch:
        return TextSearch(self._lower)

    @cached_property
    def _by_key(self) -> TextSearch:
        return TextSearch(self._keys)

    @cached_property
    def _by_word(self) -> TextSearch:
        return TextSearch(pc.unique(pc.split_pattern(self._keys, " ").flatten()))

    @cached_property
    def _keys(self) -> Array:
        """Each text as `name_words` gives it. To replace is slow, so texts of plain words are passed over."""
        marked = pc.match_substring_regex(self._lower, "[^a-z0-9 ]|  |^ | $")
        spaced = pc.utf8_trim_whitespace(pc.replace_substring_regex(self._lower.filter(marked), BETWEEN_WORDS, " "))
        keys = pc.replace_with_mask(self._lower, marked, spaced)
        odd = pc.match_substring_regex(self._texts, "[Σİ]")  # which Arrow and Python put in lower case differently
        mended = [" ".join(name_words(text)) for text in self._texts.filter(odd).to_pylist()]
        return pc.replace_with_mask(keys, odd, pa.array(mended, keys.type)) if mended else keys

    @cached_property
    def _joined(self) -> bytes:
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(self._keys)], self._keys), " ")[0]
        return b" %b " % joined.as_buffer()


def _folded(text: str) -> str:
    return str(pc.utf8_lower(pa.scalar(_bytes(text), pa.string())).as_py())


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
