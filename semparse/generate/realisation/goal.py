"""The formula that is being realised, as a bag of predications, and the ways in which a meaning fits into it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

from semparse.generate.realisation.flat import FlatMeaning, Predication, flat_meaning, labels
from semparse.generate.realisation.indices import (
    Bindings,
    Index,
    Typing,
    atoms,
    canonical,
    entities,
    resolved,
    unify,
    union,
)
from semparse.logic import Term

Bag = int  # a counter for each distinct predication, side by side, so that bags are added as numbers

IDLE, NO_EVENT = 1, 2  # as entities: a meaning that is thrown away, and the event that a plain formula leaves out
_FIRST_ENTITY = 2
_MOST_COPIES = 4


class Fit(NamedTuple):
    """One way for a meaning to be part of the goal."""

    typing: Typing
    bag: Bag
    copies: int = 1


class _Occurrence(NamedTuple):
    index: Index
    bag: Bag
    whole: bool  # or else it is a part of a name: the `pick` of `pick_up`


class Goal:
    def __init__(self, formula: Term) -> None:
        self.labels = labels(formula)
        found = _with_entities(flat_meaning(formula).predications)
        counts = Counter((each.label, each.index) for each in found)
        self.predications: dict[Bag, Predication] = {}  # by the whole of each one's counter
        self.ones: dict[Bag, int] = {}  # the lowest bit of each counter, and how high it must count
        self.occurrences: dict[str, list[_Occurrence]] = defaultdict(list)
        self.whole = self.bias = self.carries = 0
        self._counters: dict[str, Bag] = defaultdict(int)
        for each in {(each.label, each.index): each for each in found}.values():
            self._add(each, counts[each.label, each.index])
        self._roles: dict[int, set[tuple[str, int]]] = defaultdict(set)
        for each in (each for each in found if each.label[0] != "%"):
            for place, entity in enumerate(atoms(each.index)):
                self._roles[entity].add((each.label, place))
        self.said_of = cache(self._said_of)
        self.labels |= self.occurrences.keys()

    def _add(self, predication: Predication, count: int) -> None:
        """Each word of its name gets a counter, with a bit above it that shows an overflow."""
        words, ones, width = name_words(predication.label), [], count.bit_length()
        for _ in words:
            ones.append(one := 1 << self.carries.bit_length())
            counter = (one << width) - one
            self.whole += count * one
            self.bias += counter - count * one
            self.carries += one << width
            self._counters[predication.label] |= counter
            self.predications[counter], self.ones[one] = predication, count
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                occurrence = _Occurrence(predication.index, sum(ones[start:end]), end - start == len(words))
                self.occurrences["_".join(words[start:end])].append(occurrence)

    def holds(self, bag: Bag) -> bool:
        return not (bag + self.bias) & self.carries

    def counters(self, some_labels: Iterable[str]) -> Bag:
        return sum(self._counters.get(label, 0) for label in some_labels)

    def _said_of(self, some: int) -> Bag:
        """The counters of all that is said of some entities, if nothing else can refer to them and none is a copy."""
        found = 0
        for entity in (each for each in self._roles if each & some):
            about = {bag: each for bag, each in self.predications.items() if entities(each.index) & entity}
            named = any(each.index == entity and each.label[0] != "%" for each in about.values())
            repeated = any(self.ones[bag & -bag] > 1 for bag in about)
            if not named and not repeated and not any(self._alike(entity, each) for each in self._roles if each != entity):
                found |= sum(about)
        return found

    def _alike(self, a: int, b: int) -> bool:
        return a == b or not self._roles[a].isdisjoint(self._roles[b])

    def fits(self, meaning: FlatMeaning) -> list[Fit]:
        """Also as several copies: a meaning may be used twice over, as "sleep" is in "Rex and Tom sleep"."""
        matches = list(self._matches(meaning.predications, {}, 0))
        single = list(dict.fromkeys(Fit(canonical(meaning.typing, bindings), bag) for bindings, bag in matches))
        found = list(single)
        if meaning.predications and (len(single) > 1 or any(self.holds(2 * each.bag) for each in single)):
            sizes = range(2, (_MOST_COPIES if len(single) <= _MOST_COPIES else 2) + 1)
            groups = [group for size in sizes for group in combinations_with_replacement(single, size)]
            found += filter(None, map(self._copied, [*groups, tuple(single)] if len(single) > sizes[-1] else groups))
        return found

    def _copied(self, group: tuple[Fit, ...]) -> Fit | None:
        first, bag = group[0], 0
        for each in group:
            pairs = zip(atoms_of(first.typing), atoms_of(each.typing), strict=False)
            if not self.holds(bag := bag + each.bag) or not all(self._alike(*pair) for pair in pairs if min(pair) > 0):
                return None
        return Fit(tuple(reduce(union, indices) for indices in zip(*[each.typing for each in group], strict=True)), bag, len(group))

    def _matches(self, wanted: tuple[Predication, ...], bindings: Bindings, bag: Bag) -> Iterator[tuple[Bindings, Bag]]:
        if not wanted:
            yield bindings, bag
            return
        first = wanted[0]
        for index, own, whole in self.occurrences.get(first.label, ()):
            if (whole or first.joinable) and self.holds(bag + own):
                lacks_event = first.eventive and _arity(index) < _arity(first.index)
                tried = dict(bindings)
                if unify(first.index, (NO_EVENT, index) if lacks_event else index, tried, exactly=True) and (
                    _arity(index) in (0, _arity(first.index) - lacks_event) or not _arity(first.index)
                ):
                    yield from self._matches(wanted[1:], tried, bag + own)


def atoms_of(typing: Typing) -> list[int]:
    return [atom for index in typing for atom in atoms(index)]


def name_words(label: str) -> list[str]:
    """`post_office` may be one word of the grammar, or be joined from two."""
    words = label.split("_")
    return words if all(words) and len(words) <= 12 else [label]


def _arity(index: Index) -> int:
    return 1 + _arity(index[1]) if type(index) is tuple else 0


def _with_entities(predications: tuple[Predication, ...]) -> list[Predication]:
    """With an entity of its own for each variable. An argument that is a formula or a function is no entity."""
    variables = dict.fromkeys(atom for each in predications for atom in atoms(each.index))
    bindings: Bindings = {variable: 1 << at for at, variable in enumerate(variables, _FIRST_ENTITY)}
    return [each._replace(index=resolved(each.index, bindings)) for each in predications]
