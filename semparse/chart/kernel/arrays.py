"""The arrays that the compiled loops work on, and how the loops are compiled."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]


class Upward(NamedTuple):
    """Rules by their first child. Each `first_` array gives the range of the next level that a key owns."""

    first_group: Ints  # [symbol + 1]; a group is the binary rules with one left child and one parent
    group_parent: Ints  # [group]
    first_binary: Ints  # [group + 1]
    first_unary: Ints  # [symbol + 1]
    other: Ints  # [rule]: a binary rule's right child, or a unary rule's parent
    rank: Ints  # [symbol]: unary rules are applied in this order of their children


class Downward(NamedTuple):
    """Rules by their parent."""

    first_rule: Ints  # [symbol + 1]
    left: Ints  # [rule]; -1 in an empty rule
    right: Ints  # [rule]; -1 in a unary or empty rule
    score: Floats  # [rule]
    empty: Floats  # [symbol + 1]: its best score over no words


class Chart(NamedTuple):
    """A symbol's value over a span is `values[rows[start, symbol] + end - 1]`."""

    values: Floats  # rows, and the vectors of folds
    rows: Ints  # [start, symbol]; 0 where the symbol has no span that starts there
    folds: Ints  # [split, left child]: its fold's first entry; 0 until it is needed
    entries: Ints  # [entry, (parent, first end - 1, place in `values`)]; a fold ends at a parent of -1
    lefts: Ints  # [start, 1 + symbol]: how many left children have a row there, then which
    unaries: Ints  # [start, 1 + symbol]: the same for the children of unary rules, by rank
    used: Ints  # how much of `values` and of `entries` is taken


_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Without numba's reference counts, which would cost more than the arithmetic. So nothing allocates."""
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, _nrt=False)(function))
    except RuntimeError:  # there is no folder that numba can write to
        return cast(_Function, numba.njit(nogil=True, _nrt=False)(function))


def inlined(function: _Function) -> _Function:
    return cast(_Function, numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True)(function))


@cache
def _announce() -> None:
    print("semparse: compiling the parser for large grammars; this happens once", file=sys.stderr)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith(__package__):
            _announce()

    def on_end(self, compilation: Any) -> None:
        """Nothing to add."""


event.register("numba:compile", _Announcer())
