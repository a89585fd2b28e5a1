"""The part of an unfolded grammar that sentences use: a plain binary CFG whose leaves are single words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from semparse.chart.graph import derivable
from semparse.chart.steps import Combiner
from semparse.generate.unfolding import BinaryRule
from semparse.grammar import Word
from semparse.grammar.features import Value

TOP = 0  # the symbol above all the categories that count as a sentence


class BinaryGrammar:
    """Symbols are numbered from TOP without gaps. Each can be reached from TOP, and derives some words."""

    def __init__(self, combiner: Combiner, ways: Iterable[BinaryRule], root: Value) -> None:
        made: dict[int, list[BinaryRule]] = defaultdict(list)
        for way in ways:
            made[way.parent].append(way)
        made[-1] = [BinaryRule(-1, (symbol,), 0.0) for symbol in made if combiner.is_root(symbol, root)]
        keys: list[int | str] = [-1]
        numbers = {keys[TOP]: TOP}

        def number(key: int | str) -> int:
            if isinstance(key, int) and type(word := combiner.categories[key]) is Word:
                key = word.text
            if key not in numbers:
                numbers[key] = len(keys)
                keys.append(key)
            return numbers[key]

        self.ways: list[BinaryRule] = []
        self.words: dict[int, str] = {}
        for symbol, key in enumerate(keys):
            if isinstance(key, int):
                self.ways += [BinaryRule(symbol, tuple(map(number, way.children)), way.logweight) for way in made[key]]
            elif " " in key:
                self.ways.append(BinaryRule(symbol, tuple(map(number, key.split(" ", 1))), 0.0))
            else:
                self.words[symbol] = key
        self.size = len(keys)
        named = [(symbol, combiner.categories[key]) for symbol, key in enumerate(keys) if type(key) is int and symbol]
        self.categories = {symbol: each for symbol, each in named if each is not None and not isinstance(each, Word)}

    @cached_property
    def symbols(self) -> dict[Value, list[int]]:
        """Of each category. A CCG has one for each way to make it."""
        found = defaultdict(list)
        for symbol, category in self.categories.items():
            found[category].append(symbol)
        return dict(found)

    @cached_property
    def nullable(self) -> set[int]:
        """The symbols that can have no words."""
        return derivable((way.parent, way.children) for way in self.ways)

    def unit_children(self, way: BinaryRule) -> Iterator[int]:
        """The children that can have all of their parent's words."""
        for child, sibling in zip(way.children, reversed(way.children), strict=True):
            if len(way.children) == 1 or sibling in self.nullable:
                yield child

    @cached_property
    def classes(self) -> dict[int, list[str]]:
        """Words that can stand in the same places, under the symbol of the first of them."""
        places: dict[int, set[tuple[int, ...]]] = {symbol: set() for symbol in self.words}
        for parent, children, _ in self.ways:
            for at, child in enumerate(children):
                if child in places:
                    places[child].add((parent, at, *children[:at], *children[at + 1 :]))
        firsts: dict[frozenset[tuple[int, ...]], int] = {}
        classes: dict[int, list[str]] = defaultdict(list)
        for symbol, word in self.words.items():
            classes[firsts.setdefault(frozenset(places[symbol]), symbol)].append(word)
        return dict(classes)
