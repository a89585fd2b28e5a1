"""The formula that is being realised, as a bag of predications, and the ways in which a meaning fits into it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, cached_property, reduce
from itertools import combinations, islice
from operator import or_
from typing import NamedTuple

from semparse.errors import LimitError
from semparse.generate.realisation.flat import BOTH, FlatMeaning, Predication, flat_meaning, labels
from semparse.generate.realisation.indices import (
    Bindings,
    Index,
    Typing,
    atoms,
    canonical,
    entities,
    function,
    is_reflexive,
    resolved,
    unify,
    union,
)
from semparse.logic import TRUE, Term, operator, parts, rebuild, subterms
from semparse.semantics.form import plain_view

Bag = int  # a bit for each predication, or for each word of its name

# As entities: a meaning that is thrown away, the event that a plain formula leaves out, and any complex argument.
IDLE, _NO_EVENT, _COMPLEX = 1, 2, 4
_FIRST_ENTITY = 3
_MOST_COPIES, _MOST_WORDS, _MOST_FITS = 4, 12, 32


class Fit(NamedTuple):
    """One way for a meaning to be part of the goal."""

    typing: Typing
    bag: Bag
    copies: int = 1


class _Occurrence(NamedTuple):
    about: Index
    bag: Bag
    eventive: bool = False
    whole: bool = True  # or else it is a part of a name: the `pick` of `pick_up`


Pronouns = Callable[[set[str]], Iterable[tuple[Term, bool]]]
"""From the nouns or the name of an entity, to the meanings of pronouns for it, each with whether it surely fits."""


class Goal:
    def __init__(self, formula: Term, values: Container[str], pronouns: Pronouns | None = None) -> None:
        """`values` has the names, such as `past`, that a grammar says of an event with no word of their own."""
        self.predications: dict[Bag, Predication] = {}
        self.whole: Bag = 0
        self.once: Bag = -1  # those that stand only once, and so may not be said twice
        self.occurrences: dict[str, list[_Occurrence]] = defaultdict(list)
        self._described: dict[int, Bag] = defaultdict(int)  # what is inside each entity's description
        self._roles: dict[int, set[tuple[str, int]]] = defaultdict(set)
        found = flat_meaning(plain_view(formula)).predications
        said = tuple(each for each in found if not (each.eventive and each.label in values))
        self._add_all(said)
        self.connectives: Bag = sum([bit for bit, each in self.predications.items() if each.about is None])
        self.reflexive = any(is_reflexive(each.about) for each in self.predications.values())
        twins = defaultdict[tuple[str, Index], Bag](int)
        for bit, each in self.predications.items():
            twins[each.label, each.about] |= bit * ("_" not in each.label)
        self.twins = [bag for bag in twins.values() if bag.bit_count() > 1]  # which are said from left to right
        if often := [label for label, found in self.occurrences.items() if len(found) > _MOST_FITS]:
            raise LimitError(
                f"the formula has '{often[0].lstrip('%')}' more than {_MOST_FITS} times: realise it in parts"
            )
        self.labels, self.presupposed = labels(formula), presupposed(formula)
        self.stated = labels(_without_implicatures(formula))
        self.pieces = self.occurrences.keys() - self.labels  # of names
        self.detailed = len(said) < len(found) or plain_view(formula) != formula
        self.occurrences[BOTH] += [_Occurrence(function([a, b], a | b), 0) for a, b in self._conjuncts()]
        self.pronouns: list[tuple[FlatMeaning, int, bool]] = [
            (flat_meaning(meaning), entity, sure)
            for entity, words in self._antecedents()
            for meaning, sure in (pronouns(words) if pronouns else ())
        ]
        self._said_about, self.is_connected = cache(self._said_of), cache(self._is_connected)

    def _antecedents(self) -> Iterator[tuple[int, set[str]]]:
        """The entities that may need a second mention, each with its name or its nouns."""
        for entity in self._roles:
            about = {bit: each for bit, each in self.predications.items() if entities(each.about) & entity}
            own = {bit: each.label for bit, each in about.items() if each.about in (entity, (entity, None))}
            related = {(each.label, each.about) for each in about.values() if _arity(each.about) > 1}
            bound = "%iota" not in own.values() and any(label[0] == "%" for label in own.values())
            if sum(own) & ~self.once or (bound and len(related) > 1):
                yield entity, set(own.values())

    def _add_all(self, found: tuple[Predication, ...]) -> None:
        """Each variable becomes an entity. An argument that is a formula or a function is none."""
        variables = dict.fromkeys(atom for each in found for atom in atoms(each.about))
        bindings: Bindings = {variable: 1 << at for at, variable in enumerate(variables, _FIRST_ENTITY)}
        bags: dict[tuple[str, Index], Bag] = {}
        for each in (each._replace(about=resolved(each.about, bindings)) for each in found):
            if (key := (each.label, each.about)) in bags and (each.descriptions or type(each.about) is int):
                self.once &= ~bags[key]
            else:
                bags[key] = self._add(each)
            for description in each.descriptions:
                self._described[entities(bindings.get(description))] |= bags[key]
            for place, entity in enumerate(atoms(each.about)) if each.label[0] != "%" else ():
                self._roles[entity].add((each.label, place))

    def _add(self, predication: Predication) -> Bag:
        """`post_office` may be one word of the grammar, or be joined from two."""
        words, first = predication.label.split("_"), self.whole.bit_length()
        words = words if all(words) and len(words) <= _MOST_WORDS else [predication.label]
        bits = [1 << at for at in range(first, first + len(words))]
        for start, end in combinations(range(len(words) + 1), 2):
            found = _Occurrence(
                _filled(predication.about), sum(bits[start:end]), predication.eventive, end - start == len(words)
            )
            self.occurrences["_".join(words[start:end])].append(found)
        self.predications |= dict.fromkeys(bits, predication)
        self.whole |= sum(bits)
        return sum(bits)

    def _conjuncts(self) -> Iterator[tuple[int, int]]:
        """Each entity, with each set of like ones that a list may go on to."""
        for first in self._roles:
            like = [each for each in self._roles if each != first and self._alike(first, each)]
            yield from ((first, sum(group)) for size in _sizes(len(like), 1) for group in combinations(like, size))

    def leaves_out(self, bag: Bag, index: Index, lost: int) -> bool:
        """Whether a phrase lacks what nothing outside it can add (Kay 1996): part of its own description, or something
        about the entities that it has `lost` the index for."""
        inside = self._described.get(index, 0) if type(index) is int else 0
        return bool(~bag & ((lost and self._said_about(lost)) | (inside if bag & inside & -inside else 0)))

    def _said_of(self, some: int) -> Bag:
        """All that is said of some entities, if nothing else can refer to them and none is a copy."""
        found = 0
        for entity in (each for each in self._roles if each & some & ~sum({entity for _, entity, _ in self.pronouns})):
            about = sum([bit for bit, each in self.predications.items() if entities(each.about) & entity])
            if not about & ~self.once and not any(self._alike(entity, each) for each in self._roles if each != entity):
                found |= about
        return found

    def _alike(self, a: int, b: int) -> bool:
        return a == b or not self._roles.get(a, set()).isdisjoint(self._roles.get(b, ()))

    def _is_connected(self, bag: Bag) -> bool:
        """Whether its predications hang together, as those of most phrases do."""
        return _reach(bag & -bag, self._neighbours, bag) == bag

    @cached_property
    def _neighbours(self) -> dict[Bag, Bag]:
        """Those about the same or a like entity, and all in other clauses. What embeds a formula is next to all."""
        about = {bit: entities(each.about) for bit, each in self.predications.items()}
        near = {
            bit: sum([b for b in self._roles if any(self._alike(a, b) for a in atoms(each.about))])
            for bit, each in self.predications.items()
        }
        linked = {
            bit: bit | sum([other for other in about if about[other] & (own | near[bit])]) for bit, own in about.items()
        }
        embedding = sum([bit for bit, each in self.predications.items() if each.embeds])
        return {
            bit: -1 if bit & embedding else own | embedding | ~_reach(bit, linked, -1) for bit, own in linked.items()
        }

    def lacks_presupposition_of(self, plain: Term) -> bool:
        """Whether a reading takes more for granted, as "stopped" does. That "every dog" has some dogs is no more."""
        for condition in _presuppositions(plain):
            allowed = {"%exists", *self.labels} if operator(condition) == "exists" else self.presupposed
            if not labels(condition) <= allowed:
                return True
        return False

    def fits(self, meaning: FlatMeaning, arity: int | None = None) -> list[Fit]:
        """Also as several copies: a meaning may be used twice over, as "sleep" is in "Rex and Tom sleep".

        A constant whose category has a declared type fits only a predicate of that `arity`, or an entity.
        """
        if not meaning.predications:
            return [Fit(meaning.typing, 0)]
        wanted = tuple(each for each in meaning.predications if not each.optional or each.label in self.occurrences)
        if not all(self.occurrences.get(each.label) for each in wanted):
            return []
        matches = (Fit(canonical(meaning.typing, each), bag) for each, bag in self._matches(wanted, {}, 0, arity))
        single = list(dict.fromkeys(islice(matches, _MOST_FITS)))
        return single + [
            found
            for size in _sizes(len(single), 2)
            for group in combinations(single, size)
            if (found := self._copied(group))
        ]

    def anaphoric_fits(self, meaning: FlatMeaning) -> Iterator[tuple[Fit, bool]]:
        """Those in which its pronoun stands for an entity that is mentioned elsewhere, and whether it surely may."""
        for pronoun, entity, sure in self.pronouns:
            marks = {each.label for each in pronoun.predications}
            for variable in {each.about for each in meaning.predications if each.label == "%iota"}:
                inside = [each for each in meaning.predications if variable in each.descriptions[-1:]]
                rest = tuple(
                    each
                    for each in meaning.predications
                    if each not in inside and (each.label, each.about) != ("%iota", variable)
                )
                if {"%iota", *[each.label for each in inside]} == marks and all(
                    self.occurrences.get(each.label) for each in rest
                ):
                    assert type(variable) is int
                    for bindings, bag in self._matches(rest, {variable: entity}, 0, None):
                        yield Fit(canonical(meaning.typing, bindings), bag), sure

    def _copied(self, group: tuple[Fit, ...]) -> Fit | None:
        bag = 0
        for each in group:
            pairs = zip(atoms(function(group[0].typing)), atoms(function(each.typing)), strict=False)
            if (
                bag & each.bag & self.once
                or not each.bag & ~bag
                or not all(self._alike(*pair) for pair in pairs if min(pair) > 0)
            ):
                return None
            bag |= each.bag
        return Fit(
            tuple(reduce(union, indices) for indices in zip(*[each.typing for each in group], strict=True)),
            bag,
            len(group),
        )

    def _matches(
        self, wanted: tuple[Predication, ...], bindings: Bindings, bag: Bag, arity: int | None
    ) -> Iterator[tuple[Bindings, Bag]]:
        if not wanted:
            yield bindings, bag
            return
        first = wanted[0]
        for index, own, eventive, whole in self.occurrences[first.label]:
            index = (_NO_EVENT, index) if first.eventive and not eventive else index
            usable = (whole or first.joinable) and not bag & own & self.once
            if whole and arity is not None and type(first.about) is int:
                usable &= _arity(index) in (0, arity)
            if (
                usable
                and _arity(first.about) in (0, _arity(index))
                and unify(first.about, index, tried := dict(bindings))
            ):
                yield from self._matches(wanted[1:], tried, bag | own, arity)


def presupposed(formula: Term) -> set[str]:
    """The labels in its presuppositions."""
    return {label for each in _presuppositions(_without_implicatures(formula)) for label in labels(each)}


def _presuppositions(formula: Term) -> Iterator[Term]:
    return (parts(each)[0] for each in subterms(formula) if operator(each) == "presup")


def _without_implicatures(term: Term) -> Term:
    """A layer may have added them, and then no word says them."""
    return TRUE if operator(term) == "implicature" else rebuild(term, _without_implicatures)


def _sizes(count: int, least: int) -> Iterable[int]:
    """Of the subsets that are tried."""
    return range(least, count + 1) if count <= _MOST_COPIES else (least, count)


def _reach(start: Bag, neighbours: dict[Bag, Bag], within: Bag) -> Bag:
    reached = 0
    while new := start & ~reached:
        reached, start = start, within & reduce(or_, [near for bit, near in neighbours.items() if bit & new], start)
    return reached


def _filled(index: Index) -> Index:
    return (_COMPLEX if index[0] is None else index[0], _filled(index[1])) if type(index) is tuple else index


def _arity(index: Index) -> int:
    return 1 + _arity(index[1]) if type(index) is tuple else 0
