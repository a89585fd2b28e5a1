"""Many categories, indexed by their values, so that those that clash with another are found with no unifying.

Each category is a bit, and each value at each path a set of bits. A set is made only when it is asked for: a lexicon
may have as many values as categories, and all their sets would take room by the square of that.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from semparse.grammar.features import FeaturePath, Value, atoms

_KEPT = 1_024  # sets of bits


class Shelf:
    def __init__(self, categories: Sequence[Value]) -> None:
        self.categories, self.all = categories, (1 << len(categories)) - 1
        self.values: dict[FeaturePath, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, category in enumerate(categories):
            for path, value in atoms(category):
                self.values[path][value].append(number)
        self.lacking, self.allowing = lru_cache(_KEPT)(self._lacking), lru_cache(_KEPT)(self._allowing)

    def having(self, path: FeaturePath, values: Iterable[str]) -> int:
        own, bits = self.values[path], bytearray(len(self.categories) // 8 + 1)
        for value in values:
            for number in own.get(value, ()):
                bits[number >> 3] |= 1 << (number & 7)
        return int.from_bytes(bits, "little")

    def _lacking(self, path: FeaturePath) -> int:
        return self.all ^ self.having(path, self.values[path])

    def _allowing(self, path: FeaturePath, value: str) -> int:
        return self.lacking(path) | self.having(path, [value])

    def fitting(self, other: Value) -> int:
        """Those with no value that clashes with one of the other's."""
        bits = self.all
        for path, value in atoms(other):
            bits &= self.allowing(path, value)
        return bits

    def among(self, bits: int) -> Iterator[int]:
        """The numbers of the categories in a set."""
        data = bits.to_bytes(len(self.categories) // 8 + 1, "little")
        for found in re.finditer(b"[^\0]", data):
            yield from (8 * found.start() + bit for bit in range(8) if found[0][0] >> bit & 1)
