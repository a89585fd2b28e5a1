"""An exact prefix recogniser (Earley 1970): it reads a sentence from the left and says what can follow, by word class.

A column holds, for each symbol that can begin there, the set of lengths that it may have if the sentence is to
come out at a length that is asked for. So a predicted word always leads to a sentence, and a search never backs out of
a dead end. A set of lengths is an integer's bits, and ANY is all of them. A column costs time linear in the
grammar and, at worst, quadratic in the words before it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from semparse.chart.graph import reached
from semparse.chart.steps import Memo
from semparse.generate.binary import TOP, BinaryGrammar

ANY = -1
Phrase = tuple[int, int]  # a symbol, and where it starts


class Prefix:
    """The first words of a sentence, as the last column of their chart. It never changes, so others can share it."""

    __slots__ = ("_earlier", "_recogniser", "_waiting", "_wanted", "bounded", "may_end")

    def __init__(self, recogniser: Recogniser, earlier: tuple[Prefix, ...], bounded: bool) -> None:
        self._recogniser, self._earlier, self.bounded, self.may_end = recogniser, earlier, bounded, False
        self._wanted: dict[int, int] = {}  # the lengths that each symbol may have
        self._waiting: dict[int, list[Phrase]] = defaultdict(list)  # the phrases that each symbol would finish

    @property
    def length(self) -> int:
        return len(self._earlier)

    @property
    def classes(self) -> list[int]:
        """Of the words that can come next."""
        return sorted(self._wanted.keys() & self._recogniser.classes.keys())

    @property
    def words(self) -> list[str]:
        """Those that can come next."""
        return [word for symbol in self.classes for word in self._recogniser.classes[symbol]]

    def after(self, word: str, phrases: Iterable[Phrase] = ()) -> Prefix:
        """With one more word. `phrases` are any that are known to end with it, though the rules may not make them."""
        grammar, columns, bounded = self._recogniser, (*self._earlier, self), self.bounded
        new, end, lengths = Prefix(grammar, columns, bounded), len(columns), grammar.lengths
        wanted, waiting = defaultdict[int, int](int), new._waiting
        agenda: dict[int, set[int]] = defaultdict(set)  # the symbols that end here, by where they start
        for symbol, start in (grammar.class_of.get(word, -1), end - 1), *phrases:
            agenda[start].add(symbol)
        while agenda:
            found = agenda.pop(start := max(agenda))
            allowed = columns[start]._wanted
            for symbol in allowed.keys() & set().union(*map(grammar.chains.__getitem__, found)):
                for parent, origin in columns[start]._waiting.get(symbol, ()):
                    agenda[origin].add(parent)
                for parent, right in grammar.above[symbol]:
                    if parent not in allowed:
                        continue
                    if rest := allowed[parent] >> (end - start) & lengths[right] if bounded else ANY:
                        wanted[right] |= rest
                        waiting[right].append((parent, start))
                if symbol == TOP:
                    new.may_end = bool(allowed[TOP] >> end & 1)
        new._wanted = grammar.predicted(dict(wanted), bounded)
        return new


class Recogniser:
    def __init__(self, grammar: BinaryGrammar) -> None:
        self.classes, self._nullable = grammar.classes, TOP in grammar.nullable
        self.class_of = {word: symbol for symbol, words in self.classes.items() for word in words}
        others = grammar.words.keys() - self.classes.keys()
        ways = [way for way in grammar.ways if others.isdisjoint(way.children)]
        self._binary = list(dict.fromkeys((way.parent, *way.children) for way in ways if len(way.children) == 2))
        self.above: dict[int, list[tuple[int, int]]] = defaultdict(list)  # each left child's parents and siblings
        self._below: dict[int, list[tuple[int, int | None]]] = defaultdict(list)
        for parent, left, right in self._binary:
            self._below[parent].append((left, right))
            self.above[left].append((parent, right))
        parents = defaultdict(list)
        for parent, child in dict.fromkeys((way.parent, each) for way in ways for each in grammar.unit_children(way)):
            self._below[parent].append((child, None))
            parents[child].append(parent)
        lefts = {parent: [left for left, _ in some] for parent, some in self._below.items()}
        self.chains = Memo[int, set[int]](lambda symbol: reached(symbol, parents))  # all that a symbol is by itself
        self._corners = Memo[int, set[int]](lambda symbol: reached(symbol, lefts))  # all that it can begin with
        self.lengths = [0] * grammar.size  # of each symbol's phrases, but for the empty one
        self._mirrored = [0] * grammar.size  # the same, counted back from `_measured`
        self._measured = self._longest = 0

    def start(self, lengths: int = ANY) -> Prefix:
        """No words yet, of a sentence that is to have one of these lengths."""
        empty = Prefix(self, (), lengths != ANY)
        if empty.bounded:
            self._measure(lengths.bit_length() - 1)
        empty._wanted = self.predicted({TOP: lengths & self.lengths[TOP] if empty.bounded else ANY}, empty.bounded)
        empty.may_end = self._nullable and bool(lengths & 1)
        return empty

    def up_to(self, length: int) -> Prefix:
        return self.start((2 << length) - 1)

    def exhausted(self, length: int) -> bool:
        """Whether no phrase is this long or longer. The shortest such would have a child of half its length."""
        self._measure(length)
        return length > max(2 * self._longest, 1)

    def _measure(self, length: int) -> None:
        lengths = self.lengths
        while self._measured < length:
            self._measured += 1
            mirrored = self._mirrored = [each << 1 for each in self._mirrored]
            found = {parent for parent, left, right in self._binary if lengths[left] & mirrored[right]}
            for symbol in set().union(*map(self.chains.__getitem__, found if self._measured > 1 else self.classes)):
                mirrored[symbol] |= 1
                lengths[symbol] |= 1 << self._measured
                self._longest = self._measured

    def endings(self, prefix: Prefix, length: int) -> Iterator[tuple[int, ...]]:
        """Each sequence of classes that makes a sentence of a prefix, once. It was started for this one length."""
        if prefix.may_end:
            yield ()
        path, chosen = [(prefix, iter(prefix.classes))], list[int]()
        while path:
            prefix, choices = path[-1]
            if (choice := next(choices, None)) is None:
                del path[-1], chosen[-1:]
            elif prefix.length + 1 == length:
                yield (*chosen, choice)
            else:
                chosen.append(choice)
                path.append((longer := prefix.after(self.classes[choice][0]), iter(longer.classes)))

    def predicted(self, wanted: dict[int, int], bounded: bool) -> dict[int, int]:
        """With the left corners of the symbols that are wanted."""
        if not bounded:
            corners: set[int] = set()
            for symbol in wanted:
                if symbol not in corners:
                    corners |= self._corners[symbol]
            return dict.fromkeys(corners, ANY)
        fresh, lengths = dict(wanted), self.lengths
        while fresh:
            parents, fresh = fresh, {}
            for parent, whole in parents.items():
                for left, right in self._below[parent]:
                    part = whole if right is None else _differences(whole, lengths[right])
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
