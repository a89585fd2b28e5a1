"""The formula that is being realised, as a bag of predications, and the ways in which a meaning fits into it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, reduce
from operator import or_
import networkx as nx
from itertools import combinations, combinations_with_replacement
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
        self._counts: dict[Bag, int] = {}  # how often each stands in the formula
        self.occurrences: dict[str, list[_Occurrence]] = defaultdict(list)
        self.bias = self.carries = 0
        self._counters: dict[str, Bag] = defaultdict(int)
        for each in {(each.label, each.index): each for each in found}.values():
            self._add(each, counts[each.label, each.index])
        self._roles: dict[int, set[tuple[str, int]]] = defaultdict(set)
        for each in (each for each in found if each.label[0] != "%"):
            for place, entity in enumerate(atoms(each.index)):
                self._roles[entity].add((each.label, place))
        self.implicit: Bag = 0  # the counters of the details, which need no word of their own
        self.missing = cache(self._missing)
        self.said_of, self.is_connected = cache(self._said_of), cache(self._is_connected)
        self.labels |= self.occurrences.keys()

    def _add(self, predication: Predication, count: int) -> None:
        """Each word of its name gets a counter, with a bit above it that shows an overflow."""
        words, ones, width = name_words(predication.label), [], count.bit_length()
        for _ in words:
            ones.append(one := 1 << self.carries.bit_length())
            counter = (one << width) - one
            self.bias += counter - count * one
            self.carries += one << width
            self._counters[predication.label] |= counter
            self.predications[counter], self._counts[counter] = predication, count
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                occurrence = _Occurrence(predication.index, sum(ones[start:end]), end - start == len(words))
                self.occurrences["_".join(words[start:end])].append(occurrence)

    def _missing(self, bag: Bag) -> Bag:
        """The counters of what it has yet to say. Once will do for a name or a description, which may be copied."""
        return sum(
            [
                counter
                for counter, each in self.predications.items()
                if (bag & counter) < (counter & -counter) * (1 if each.index else self._counts[counter])
            ]
        )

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
            repeated = any(self._counts[bag] > 1 for bag in about)
            if not named and not repeated and not any(self._alike(entity, each) for each in self._roles if each != entity):
                found |= sum(about)
        return found & ~self.implicit

    def _alike(self, a: int, b: int) -> bool:
        return a == b or not self._roles[a].isdisjoint(self._roles[b])

    def _is_connected(self, bag: Bag) -> bool:
        """Whether its predications hang together, as those of most phrases do."""
        reached, found = 0, bag & -bag
        while found != reached:
            reached = found
            found = bag & reduce(or_, [near for counter, near in self._neighbours.items() if counter & reached])
        return reached == bag

    @cached_property
    def _neighbours(self) -> dict[Bag, Bag]:
        """Those about the same or a like entity; those that it is inside, or has inside; and all in other clauses."""
        about = {counter: entities(each.index) for counter, each in self.predications.items()}
        alike = {a: sum([b for b in self._roles if self._alike(a, b)]) for a in self._roles}
        graph = nx.Graph()
        graph.add_nodes_from(about)
        for (a, first), (b, second) in combinations(self.predications.items(), 2):
            if about[b] & reduce(or_, [alike.get(each, each) for each in atoms(first.index)], 0) or first is second:
                graph.add_edge(a, b)
        clause = {counter: sum(each) for each in nx.connected_components(graph) for counter in each}
        embedding = sum([counter for counter, each in self.predications.items() if each.embeds])
        return {
            counter: -1 if counter & embedding else counter | sum(graph[counter]) | ~clause[counter] | embedding
            for counter in about
        }

    def fits(self, meaning: FlatMeaning, entity: bool = False) -> list[Fit]:
        """Also as several copies: a meaning may be used twice over, as "sleep" is in "Rex and Tom sleep"."""
        if not meaning.predications:
            return [Fit(meaning.typing, 0)]
        if not all(each.label in self.occurrences for each in meaning.predications):
            return []
        matches = list(self._matches(meaning.predications, {}, 0))
        if entity:
            matches = [each for each in matches if type(resolved(meaning.typing[0], each[0])) is not tuple]
        single = list(dict.fromkeys(Fit(canonical(meaning.typing, bindings), bag) for bindings, bag in matches))
        found = list(single)
        unindexed = any(each.index is None for each in meaning.predications)
        if len(single) > 1 or unindexed:
            sizes = range(2, (_MOST_COPIES if len(single) <= _MOST_COPIES else 2) + 1)
            choose = combinations_with_replacement if unindexed else combinations
            groups = [group for size in sizes for group in choose(single, size)]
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
