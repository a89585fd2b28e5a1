"""Reads a sentence from the left and says what can follow (Earley 1970), by word class.

A column holds, for each symbol that can begin there, the set of lengths that it may have if the sentence is to
come out at the length asked for. So a predicted word always leads to a sentence, and a search never backs out of
a dead end. A set of lengths is an integer's bits, and ANY is all of them. A column costs time linear in the
grammar and, at worst, quadratic in the words before it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from semparse.authoring.generate.skeleton import TOP, BinaryGrammar

ANY = -1
_NOTHING = -1  # the right child of a step that has only one with words
Ending = list[tuple[int, int]]  # the symbols that end at one word of a prefix, and where each starts


class EarleyColumn(NamedTuple):
    wanted: dict[int, int]  # the lengths that each symbol may have
    waiting: dict[int, list[tuple[int, int]]]  # the parents that each symbol would finish, and where they began


class Predictor:
    def __init__(self, skeleton: BinaryGrammar) -> None:
        self.classes, self.nullable = skeleton.classes, TOP in skeleton.nullable
        firsts = {word: symbol for symbol, words in self.classes.items() for word in words}
        self.class_of = firsts.get
        others = skeleton.words.keys() - self.classes.keys()
        ways = [way for way in skeleton.ways if others.isdisjoint(way.children)]
        self._binary = [(way.parent, *way.children) for way in ways if len(way.children) == 2]
        unary = [(way.parent, child, _NOTHING) for way in ways for child in skeleton.unit_children(way)]
        self._below: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self._above: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for parent, left, right in dict.fromkeys(unary + self._binary):
            self._below[parent].append((left, right))
            self._above[left].append((parent, right))
        self._any = [ANY] * skeleton.size
        self._lengths = [0] * skeleton.size  # of each symbol's phrases, but for the empty one
        self._mirrored = [0] * skeleton.size  # the same, counted back from `_measured`
        self._measured = self._longest = 0

    def exhausted(self, length: int) -> bool:
        """Whether no phrase is this long or longer. The shortest such would have a child of half its length."""
        self._measure(length)
        return length > max(2 * self._longest, 1)

    def _measure(self, length: int) -> None:
        lengths = self._lengths
        while self._measured < length:
            self._measured += 1
            mirrored = self._mirrored = [each << 1 for each in self._mirrored]
            found = [parent for parent, left, right in self._binary if lengths[left] & mirrored[right]]
            if self._measured == 1:
                found += self.classes
            for symbol in found:
                if not mirrored[symbol] & 1:
                    mirrored[symbol] |= 1
                    lengths[symbol] |= 1 << self._measured
                    self._longest = self._measured
                    found += [parent for parent, right in self._above[symbol] if right == _NOTHING]

    def following(self, prefix: Sequence[Ending]) -> list[int]:
        """The classes that can come next in a sentence of any length."""
        return self._next(self._read(prefix, ANY, self._any)[-1])

    def patterns(self, length: int, prefix: Sequence[Ending] = ()) -> Iterator[tuple[int, ...]]:
        """Each sequence of classes that makes a shorter prefix into a sentence of this length, once."""
        if not length:
            yield from [()] if self.nullable else []
            return
        self._measure(length)
        columns = self._read(prefix, 1 << length, self._lengths)
        pattern: list[int] = []
        choices = [iter(self._next(columns[-1]))]
        while choices:
            choice = next(choices[-1], None)
            if choice is None:
                del choices[-1], columns[-1], pattern[-1:]
            elif len(columns) == length:
                yield (*pattern, choice)
            else:
                pattern.append(choice)
                columns.append(self._advance(columns, [(choice, len(columns) - 1)], self._lengths))
                choices.append(iter(self._next(columns[-1])))

    def _next(self, column: EarleyColumn) -> list[int]:
        return sorted(column.wanted.keys() & self.classes.keys())

    def _read(self, prefix: Sequence[Ending], whole: int, lengths: list[int]) -> list[EarleyColumn]:
        columns = [EarleyColumn(self._predict({TOP: whole & lengths[TOP]}, lengths), {})]
        for ending in prefix:
            columns.append(self._advance(columns, ending, lengths))
        return columns

    def _advance(self, columns: list[EarleyColumn], ending: Ending, lengths: list[int]) -> EarleyColumn:
        end = len(columns)
        wanted: dict[int, int] = {}
        waiting: dict[int, list[tuple[int, int]]] = defaultdict(list)
        agenda, done = list(ending), set()
        while agenda:
            symbol, start = phrase = agenda.pop()
            if phrase in done:
                continue
            done.add(phrase)
            column = columns[start]
            agenda += column.waiting.get(symbol, ())
            for parent, right in self._above[symbol]:
                if parent not in column.wanted:
                    continue
                if right == _NOTHING:
                    agenda.append((parent, start))
                elif rest := column.wanted[parent] >> (end - start) & lengths[right]:
                    wanted[right] = wanted.get(right, 0) | rest
                    waiting[right].append((parent, start))
        return EarleyColumn(self._predict(wanted, lengths), waiting)

    def _predict(self, wanted: dict[int, int], lengths: list[int]) -> dict[int, int]:
        """Add the left corners of the symbols that are wanted."""
        fresh = dict(wanted)
        while fresh:
            parents, fresh = fresh, {}
            for parent, whole in parents.items():
                for left, right in self._below[parent]:
                    part = whole if right == _NOTHING or whole == ANY else _differences(whole, lengths[right])
                    if new := part & lengths[left] & ~wanted.get(left, 0):
                        wanted[left] = wanted.get(left, 0) | new
                        fresh[left] = fresh.get(left, 0) | new
        return wanted


@lru_cache(maxsize=1 << 16)
def _differences(wholes: int, parts: int) -> int:
    """What is left of any of the wholes without any of the parts."""
    left = 0
    parts &= (1 << wholes.bit_length()) - 1
    while parts:
        lowest = parts & -parts
        left |= wholes >> (lowest.bit_length() - 1)
        parts ^= lowest
    return left
