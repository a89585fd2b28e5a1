"""An index of symbols by what they might combine with, so that most pairs of categories are never tried.

A function has a key for the slot that it wants filled, and any category has keys for the slots that it might fill. Two
symbols can only combine if they have keys of one kind whose heads fit. With features, a partly matched rule has a key
for the name of each category that it wants next. The symbols of a plain CFG have one key.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import invert
from typing import NamedTuple

from semparse.chart.ccgbank import is_conjunct
from semparse.chart.steps import Combiner, Memo
from semparse.chart.unification import FeatureCombiner
from semparse.grammar import RuleSet, Word
from semparse.grammar.categories import BACKWARD, FORWARD, MARKS, NO_COMPOSING, Slash, fits, name_of, spine
from semparse.grammar.features import Value, canonical, rename

_ANY_FILLER, _ANY_SLOT = "*", "?"  # the kinds for a slot, and for a filler, that a variable heads


class JoinKey(NamedTuple):
    kind: str  # the direction of the function, and the name and slashes of its slot
    head: int = 0  # the number of the slot's or the filler's last result
    wants: bool = False


Keys = tuple[JoinKey, ...]


class Partners:
    def __init__(self, combiner: Combiner, rules: RuleSet) -> None:
        self._combiner, self._categories, self._ccg = combiner, combiner.categories, rules.ccg
        self._degree = max((degree for name, degree in rules.combinators.items() if name[1:2] in ("B", "S")), default=0)
        self._substitutes = any("S" in name for name in rules.combinators)
        self._heads: list[Value] = [0]
        self._numbers = Memo(self._number)
        self.fit = Memo[tuple[int, int], bool](self._fit)
        self.as_left = Memo[int, Keys](lambda symbol: self._keys(symbol, FORWARD, BACKWARD))
        self.as_right = Memo[int, Keys](lambda symbol: self._keys(symbol, BACKWARD, FORWARD))

    def _keys(self, symbol: int, ahead: str, behind: str) -> Keys:
        category = self._categories[symbol]
        if isinstance(self._combiner, FeatureCombiner):
            return _by_name(self._combiner.wanted(symbol)) if ahead == FORWARD else _names(category)
        if not self._ccg or category is None or isinstance(category, Word):
            return (JoinKey(""),)
        keys = (*self._wants(category, ahead), *self._has(category, behind))
        if is_conjunct(category) or name_of(category) in MARKS:
            return JoinKey(ahead + _ANY_FILLER, wants=True), *keys
        return keys

    def _wants(self, category: Value, direction: str) -> Iterator[JoinKey]:
        for depth, layer in enumerate(spine(category)[1][: 1 + self._substitutes]):
            if layer.kind[0] == direction:
                head, layers = spine(layer.items[1])
                yield JoinKey(direction + (_ANY_FILLER if type(head) is int else _ANY_SLOT), wants=True)
                if not depth:
                    yield self._key(direction, head, layers, False)._replace(wants=True)
                if NO_COMPOSING not in layer.kind:
                    yield self._key(direction, head, layers, True)._replace(wants=True)

    def _has(self, category: Value, direction: str) -> Iterator[JoinKey]:
        head, layers = spine(category)
        yield JoinKey(direction + _ANY_FILLER)
        yield JoinKey(direction + _ANY_SLOT) if type(head) is int else self._key(direction, head, layers, False)
        for passed, layer in enumerate(layers[: self._degree], 1):
            if NO_COMPOSING in layer.kind:
                break
            yield self._key(direction, head, layers[passed:], True)

    def _key(self, direction: str, head: Value, layers: Sequence[Slash], composing: bool) -> JoinKey:
        kind = f"{direction}{composing:d}{name_of(head)}{''.join(layer.kind[0] for layer in layers)}"
        return JoinKey(kind, self._numbers[head])

    def _number(self, head: Value) -> int:
        if (plain := canonical([head], {})[0]) != head:
            return self._numbers[plain]
        self._heads.append(head)
        return len(self._heads) - 1

    def _fit(self, heads: tuple[int, int]) -> bool:
        return not heads[0] or fits(rename(self._heads[heads[0]], invert), self._heads[heads[1]], {})


def _by_name(wanted: Sequence[Word | str | None]) -> Keys:
    """The keys of a partly matched rule with features."""
    kinds = [_ANY_SLOT, *[_ANY_FILLER if each is None else repr(each) for each in wanted]] if wanted else []
    return tuple(JoinKey(kind, wants=True) for kind in kinds)


def _names(category: Value | Word | None) -> Keys:
    """The keys of what it might take."""
    if category is None or isinstance(category, Word):
        return (JoinKey(repr(category)),)
    return JoinKey(_ANY_FILLER), JoinKey(repr(name) if (name := name_of(category)) else _ANY_SLOT)


class PartnerIndex:
    """Some symbols, by their keys on one side."""

    def __init__(self, partners: Partners) -> None:
        self._fit = partners.fit
        self._symbols: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))

    def add(self, symbol: int, keys: Iterable[JoinKey]) -> None:
        for key in keys:
            self._symbols[key.kind][key.head].append(symbol)

    def matching(self, keys: Iterable[JoinKey]) -> dict[int, None]:
        """Those that a symbol with these keys on the other side might combine with."""
        return {
            symbol: None
            for key in keys
            for head, symbols in self._symbols[key.kind].items()
            if self._fit[(key.head, head) if key.wants else (head, key.head)]
            for symbol in symbols
        }
