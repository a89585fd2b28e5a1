"""Finding and grouping rows of small integers.

A row is packed into one integer key, in mixed radix. Where the keys are few enough they address an
array directly, and a look-up is one read; otherwise they are sorted, and a look-up is a binary search.

Invariant: keys order as their rows do, and two rows share a key only if they are equal or both absent.
Cost: linear in the rows with direct addressing, and n log n without.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

_WIDEST_KEY = 2**62
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash


def _is_dense(span: int, rows: int) -> bool:
    return span <= 8 * rows + 2**14


def _search(known: Codes, keys: Codes) -> tuple[Codes, Mask]:
    """Where each key is in a sorted array, and whether it is there at all."""
    at = known.searchsorted(keys)
    return at, known.take(at, mode="clip") == keys


class _Packing:
    """Keys for some rows (at least one), and for any others that are to be compared with them."""

    def __init__(self, columns: Sequence[Codes]) -> None:
        # The top digit of each radix stands for every value that the column lacks.
        self.radices = [int(column.max()) + 2 for column in columns]
        self.ranks: dict[int, Codes] = {}  # before these columns, keys are renumbered lest they overflow
        self.keys, self.span = columns[0], self.radices[0]
        for at in range(1, len(columns)):
            if self.span * self.radices[at] > _WIDEST_KEY:
                self.ranks[at], self.keys = np.unique(self.keys, return_inverse=True)
                self.span = len(self.ranks[at]) + 1
            self.keys, self.span = self.keys * self.radices[at] + columns[at], self.span * self.radices[at]

    def pack(self, columns: Sequence[Codes]) -> Codes:
        keys = np.minimum(columns[0], self.radices[0] - 1)
        for at in range(1, len(columns)):
            if at in self.ranks:
                rank, found = _search(self.ranks[at], keys)
                keys = np.where(found, rank, len(self.ranks[at]))
            keys *= self.radices[at]
            keys += np.minimum(columns[at], self.radices[at] - 1)
        return keys


def group_rows(columns: Sequence[Codes]) -> tuple[Codes, Codes]:
    """One row number for each distinct row, in sorted order, and the group that each row is in."""
    packing = _Packing(columns)
    keys = packing.keys
    if _is_dense(packing.span, len(keys)):
        slots = np.full(packing.span, -1)
        slots[keys] = np.arange(len(keys))
        used = (slots >= 0).nonzero()[0]
        chosen = slots[used]
        slots[used] = np.arange(len(used))
        return chosen, slots[keys]
    order = keys.argsort()
    keys = keys[order]
    fresh = np.concatenate(([True], keys[1:] != keys[:-1]))
    groups = np.empty_like(order)
    groups[order] = fresh.cumsum() - 1
    return order[fresh], groups


class RowIndex:
    """Finds rows (at least one) by their values in some columns. Each part is built on first use."""

    def __init__(self, columns: Sequence[Codes]) -> None:
        self._packing = _Packing(columns)
        self._dense = len(columns) == 1 or _is_dense(self._packing.span, len(columns[0]))
        self.span = self._packing.span
        self._signatures: NDArray[np.uint64] | None = None

    @cached_property
    def order(self) -> Codes:
        """The row numbers, with equal rows together."""
        return self._packing.keys.argsort(kind="stable")

    @cached_property
    def _sorted(self) -> Codes:
        return np.sort(self._packing.keys)

    @cached_property
    def _counts(self) -> Codes:
        return np.bincount(self._packing.keys, minlength=self._packing.span)

    @cached_property
    def _starts(self) -> Codes:
        starts: Codes = self._counts.cumsum() - self._counts
        return starts

    @cached_property
    def _present(self) -> Mask:
        present = np.zeros(self._packing.span, bool)
        present[self._packing.keys] = True
        return present

    @cached_property
    def _hashes(self) -> Mask:
        """Rules out most absent keys with one read, which spares their binary search."""
        hashes = np.zeros(8 << len(self._packing.keys).bit_length(), bool)
        hashes[self._slots(self._packing.keys)] = True
        return hashes

    def _slots(self, keys: Codes) -> Codes:
        slots = keys.view(np.uint64) * _GOLDEN
        slots >>= np.uint64(61 - len(self._packing.keys).bit_length())
        return slots.view(np.intp)

    @cached_property
    def variety(self) -> int:
        """How many distinct values a one-column index has."""
        return int(np.count_nonzero(self._present))

    @cached_property
    def unique(self) -> bool:
        """Whether no two rows are equal."""
        keys = self._packing.keys
        return self.variety == len(keys) if self._dense else bool(np.diff(np.sort(keys)).all())

    def contains(self, columns: Sequence[Codes]) -> Mask:
        if len(columns) == 1:
            return self._present.take(columns[0], mode="clip")
        keys = self._packing.pack(columns)
        if self._dense:
            return self._present[keys]
        found = self._hashes.take(self._slots(keys))
        likely = found.nonzero()[0]
        found[likely] = _search(self._sorted, keys[likely])[1]
        return found

    def count(self, columns: Sequence[Codes]) -> Codes:
        return self._counts.take(columns[0], mode="clip") if len(columns) == 1 else self.find(columns)[1]

    def signatures(self, values: Codes) -> NDArray[np.uint64]:
        """For each key of a binary relation, 512 bits with one set for each of its `values`, the other column."""
        if self._signatures is None:
            words = np.zeros(8 * self.span, np.uint64)
            np.bitwise_or.at(words, 8 * self._packing.keys + (values >> 6 & 7), (1 << (values & 63)).view(np.uint64))
            self._signatures = words.reshape(-1, 8)
        return self._signatures

    def find(self, columns: Sequence[Codes]) -> tuple[Codes, Codes]:
        """For each row sought, where its matches start in `order`, and how many there are."""
        keys = self._packing.pack(columns)
        if self._dense:
            return self._starts[keys], self._counts[keys]
        starts = self._sorted.searchsorted(keys)
        return starts, self._sorted.searchsorted(keys, "right") - starts
