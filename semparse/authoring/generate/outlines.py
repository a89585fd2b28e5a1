"""Rules out most pairs of CCG categories in bulk: two that cannot combine without features cannot with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from operator import neg

from semparse.chart.combinators import combinations
from semparse.chart.steps import Combiner, Memo
from semparse.grammar import Word
from semparse.grammar.categories import BACKWARD, FORWARD, function, is_function, name_of
from semparse.grammar.features import NAME, Struct, Value, canonical, rename

Block = tuple[list[int], dict[int, None]]  # symbols on the left, each to meet all those on the right


class Outlines:
    def __init__(self, combiner: Combiner, combinators: Mapping[str, int]) -> None:
        self._categories, self._combinators = combiner.categories, combinators
        self._numbers: dict[Value, int] = {}
        self._outlines: list[tuple[Value, Value]] = []  # each also with variables that no other has
        self._number_of = Memo(self._number)
        self._compatible = Memo(self._combine)

    def blocks(self, lefts: Iterable[int], rights: Iterable[int]) -> Iterator[Block]:
        """The pairs that are worth trying."""
        others = self._groups(rights)
        for left, some in self._groups(lefts).items():
            yield some, {each: None for right in others if self._compatible[left, right] for each in others[right]}

    def count(self, symbols: Iterable[int]) -> int:
        return len(self._groups(symbols))

    def _groups(self, symbols: Iterable[int]) -> dict[int, list[int]]:
        groups = defaultdict(list)
        for symbol in symbols:
            groups[self._number_of[symbol]].append(symbol)
        return groups

    def _number(self, symbol: int) -> int:
        category = self._categories[symbol]
        assert category is not None and not isinstance(category, Word)
        outline = canonical([_outline(category)], {})[0]
        if outline not in self._numbers:
            self._numbers[outline] = len(self._outlines)
            self._outlines.append((outline, rename(outline, neg)))
        return self._numbers[outline]

    def _combine(self, pair: tuple[int, int]) -> bool:
        (left, left_apart), (right, right_apart) = self._outlines[pair[0]], self._outlines[pair[1]]
        tries = (left_apart, right, FORWARD), (right_apart, left, BACKWARD)
        return any(any(combinations(*each, self._combinators)) for each in tries)


def _outline(category: Value) -> Value:
    if is_function(category):
        return function(_outline(category.items[0]), category.kind, _outline(category.items[1]))
    name = name_of(category)
    return category if name is None else Struct({NAME: name})
