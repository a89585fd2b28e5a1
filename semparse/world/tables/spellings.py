"""Finds a world's texts by their words, whatever their case and punctuation.

A small world gets dictionaries. In a large one they would cost more than the question, so a look-up is one scan.
"""

from __future__ import annotations

from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from semparse.grammar.words.sources import BETWEEN_WORDS, name_words
from semparse.world.tables.sheets import Array

FEW = 20_000


class Spellings:
    def __init__(self, texts: Array) -> None:
        self._texts = texts
        self._asked: dict[str, bool] = {}

    def has_word(self, word: str) -> bool:
        if len(self._texts) <= FEW:
            return word in self._words
        if word not in self._asked:
            self._asked[word] = _bytes(f" {word} ") in self._joined
        return self._asked[word]

    def texts(self, words: tuple[str, ...]) -> list[str]:
        if len(self._texts) <= FEW:
            return self._by_words.get(words, [])
        return list(self._texts.filter(pc.equal(self._keys.view(pa.binary()), _bytes(" ".join(words)))).to_pylist())

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], list[str]]:
        found: dict[tuple[str, ...], list[str]] = {}
        for text in self._texts.to_pylist():
            found.setdefault(name_words(text), []).append(text)
        return found

    @cached_property
    def _words(self) -> set[str]:
        return {word for words in self._by_words for word in words}

    @cached_property
    def _keys(self) -> Array:
        """Each text as `name_words` gives it. To replace is slow, so texts of plain words are passed over."""
        lower = pc.utf8_lower(self._texts)
        marked = pc.match_substring_regex(lower, "[^a-z0-9 ]|  ")
        spaced = pc.replace_substring_regex(lower.filter(marked), BETWEEN_WORDS, " ")
        return pc.replace_with_mask(lower, marked, pc.utf8_trim_whitespace(spaced))

    @cached_property
    def _joined(self) -> bytes:
        joined = pc.binary_join(pa.ListArray.from_arrays([0, len(self._keys)], self._keys), " ")[0]
        return b" %b " % joined.as_buffer()


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
