"""The arrays that the compiled loops work on, their memory, and how the loops are compiled."""

from __future__ import annotations

import math
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

from semparse.chart.kernel.lanes import LANES
from semparse.limits import CHART

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
_LINE = 8 * LANES  # each vector is one cache line

Block = NDArray[np.uint8]


class Upward(NamedTuple):
    """Rules by their first child. Each `first_` array gives the range of rules that a symbol has."""

    first_binary: Ints  # [symbol + 1]; a left child's rules are in order of parent
    first_unary: Ints  # [symbol + 1]
    parent: Ints  # [rule]
    right: Ints  # [binary rule]
    rank: Ints  # [symbol]: unary rules are applied in this order of their children
    lefts: Ints  # the symbols that are left children
    column: Ints  # [symbol]: a left child's place among them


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
    folds: Ints  # [split, column]: its fold's first entry; 0 until it is needed
    entries: Ints  # [entry, (parent, first end - 1, place in `values`)]; a fold ends at a parent of -1
    lefts: Ints  # [start, 1 + symbol]: how many left children have a row there, then which
    unaries: Ints  # [start, 1 + symbol]: the same for the children of unary rules, by rank
    chosen: Ints  # scratch for the rules of one fold
    used: Ints  # how much of `values` and of `entries` is taken


_Function = TypeVar("_Function", bound=Callable[..., Any])


# Numba's reference counts would cost more than the arithmetic, so they are off, and no loop allocates.
_SETTINGS = {"nogil": True, "_nrt": False}
# Numba notices a change to a loop's own file only, so a loop's name in the cache tells of the others too.
_SOURCES = f"_{zlib.crc32(b''.join(map(Path.read_bytes, sorted(Path(__file__).parent.glob('*.py'))))):08x}"


def compiled(function: _Function) -> _Function:
    """A loop that Python calls. Numba caches it beside the source, or else in the user's cache folder."""
    function.__qualname__ += _SOURCES
    try:
        loop = numba.njit(cache=True, **_SETTINGS)(function)
    except RuntimeError:  # there is no folder that it can write to
        loop = numba.njit(**_SETTINGS)(function)

    def call(*args: object) -> object:
        try:
            return loop(*args)
        except Exception:  # the loops raise nothing, so the cache is damaged; this empties it
            loop.recompile()
            return loop(*args)

    return cast(_Function, call)


def inlined(function: _Function) -> _Function:
    """A part of a loop."""
    return cast(_Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_SETTINGS)(function))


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


class ChartPool:
    """Blocks of memory that charts reuse, since fresh pages cost a good part of what filling them does."""

    def __init__(self, rules: Upward) -> None:
        self._symbols = len(rules.rank)
        self._most_lefts = len(rules.lefts)
        self._most_unaries = int(np.count_nonzero(np.diff(rules.first_unary)))
        self._most_rules = int(np.diff(rules.first_binary).max())
        self.room = min(512, self._symbols + LANES)  # values for each span; it grows with what short sentences need
        self._spare: list[Block] = []

    def chart(self, length: int, room: int) -> tuple[Chart, Block]:
        """An empty chart, and the block that it lies in."""
        size = room * (length + LANES) ** 2
        shapes: list[tuple[int, ...]] = [(length, self._symbols), (length, self._most_lefts), (size // LANES, 3)]
        shapes += [(length, self._most_lefts + 1), (length, self._most_unaries + 1), (self._most_rules + 1,), (2,)]
        needed = 8 * size + 4 * sum(map(math.prod, shapes)) + _LINE
        CHART.check(needed >> 20, "the sentence needs a chart of {:,} megabytes")
        block = self._spare.pop() if self._spare else None
        if block is None or len(block) < needed:
            block = np.empty(needed, np.uint8)
        at = -block.ctypes.data % _LINE
        arrays: list[Any] = [np.ndarray(size, float, block, at)]
        for shape in shapes:
            at += arrays[-1].nbytes
            arrays.append(np.ndarray(shape, np.int32, block, at))
        chart = Chart._make(arrays)
        chart.rows.fill(0)
        chart.folds.fill(0)
        return chart, block

    def release(self, block: Block) -> None:
        if len(self._spare) < 2:
            self._spare.append(block)
