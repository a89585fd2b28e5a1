"""Premise selection: which of many formulas bear on another, by the polarities of their predicates.

A least set of formulas that clash is connected by predicates that one affirms and another denies (Plaisted and Yahya
2003). So of consistent premises, only what such links reach from a formula can settle it. The axioms lead from a
predicate to others, which count as well. An equation is linked to everything.

Cost: a few set operations for each premise and each step away from the formula.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TypeVar

from semparse.inference.axioms import Axioms, TaxonomyLink
from semparse.inference.signature import Signature, signature
from semparse.inference.taxonomy import reach
from semparse.logic import EVENT, Bind, Const, Op, Term, subterms
from semparse.logic.operators import names
from semparse.logic.polarity import Polarities, polarities, united

FEW = 16
"""So many premises are proved from as they are. Among more, it pays to select."""

_CACHE = 4096


@dataclass(frozen=True, eq=False)
class Belief:
    formula: Term
    links: Polarities | None = field(repr=False)  # what it may make true or false; None if that may be anything

    def bears_on(self, links: Polarities) -> bool:
        return self.links is None or self.links.opposes(links)

    @cached_property
    def words(self) -> Signature:
        return signature(self.formula)

    @cached_property
    def names(self) -> frozenset[str]:
        """The things that it is about."""
        return frozenset(self.words.names)

    @cached_property
    def general(self) -> bool:
        """Whether it denies something of all things, as "every" and "no" do, and so may be about any."""
        binders = (each for each in subterms(self.formula) if type(each) is Bind and each.kind != "iota")
        return any(each.sort != EVENT for each in binders) and bool(polarities(self.formula).negative)


Held = TypeVar("Held", bound=Belief)


def equations(formula: Term) -> Iterator[tuple[Const, Const]]:
    for part in subterms(formula):
        match part:
            case Op("=", (Const() as one, Const() as other)):
                yield one, other


class RelevanceFilter:
    """Finds what a formula may make true or false, through some axioms. `details`, such as tenses, link nothing."""

    def __init__(self, axioms: Axioms) -> None:
        self.axioms = axioms
        self.details: set[str] = set()
        self._groups: dict[object, set[str]] = defaultdict(set)
        for word, places in axioms.disjoint.items():
            for place in places:
                self._groups[place].add(word)
        leads = {word: list(found) for word, found in axioms.implied.items()}
        laws = [(word, each) for each in axioms.formulas for word in polarities(each.formula).words]
        for word, law in (*laws, *axioms.definitions.items()):
            leads.setdefault(word, []).extend(TaxonomyLink(it, law.places[0]) for it in polarities(law.formula).words)
        formulas = [each.formula for each in (*axioms.formulas, *axioms.definitions.values())]
        self._lawful = polarities(*formulas).words.union(axioms.definitions, axioms.opposite)
        self._above = lru_cache(_CACHE)(lambda word: frozenset(reach(word, leads)))
        self._either = lru_cache(_CACHE)(lambda each: self.links(Op("and", (each, Op("not", (each,))))))
        self.word = lru_cache(_CACHE)(self._affirmed)

    def above(self, words: Iterable[str]) -> frozenset[str]:
        """These predicates, their hypernyms, and those that share an axiom with one."""
        return frozenset[str]().union(*map(self._above, words))

    def may_clash(self, one: Polarities, other: Polarities) -> bool:
        """Whether one side may affirm what the other denies. A clash of comparisons and equations alone is missed."""
        pairs = (one.positive, other.negative), (other.positive, one.negative)
        return any(said and denied and not denied.isdisjoint(self.above(said)) for said, denied in pairs)

    def may_exclude(self, one: Collection[str], other: Collection[str]) -> bool:
        """Whether the axioms make some predicate of one set disjoint from one of the other."""
        first, second = self.above(one), self.above(other)
        return not self._rivals(first - second).isdisjoint(second - first)

    def _rivals(self, words: Iterable[str]) -> set[str]:
        disjoint = self.axioms.disjoint
        return {rival for each in words for place in disjoint.get(each, ()) for rival in self._groups[place] - {each}}

    def _affirmed(self, word: str) -> Polarities:
        above = self._above(word)
        opposites = self.above(link.word for each in above for link in self.axioms.opposite.get(each, ()))
        return Polarities(above | opposites, (above & self._lawful) | self._rivals(above) | opposites)

    def links(self, formula: Term) -> Polarities:
        found, words = polarities(formula), signature(formula)
        unsigned = {name for name, arity in words.predicates if not arity}.union(words.scales)
        idle = self.details.union(names("gradable"))
        denied = (found.negative | unsigned) - idle
        implied = united(map(self.word, (found.positive | unsigned | (denied & self._lawful)) - idle))
        return Polarities(implied.positive - idle, (denied | implied.negative) - idle)

    def either(self, *formulas: Term) -> Polarities:
        """The links of formulas that may be affirmed or denied, as a question is."""
        return Polarities(*[side - self.details for side in united(map(self._either, formulas))])

    def belief(self, formula: Term) -> Belief:
        links = self.links(formula)
        return Belief(formula, links if any(links) and not any(equations(formula)) else None)

    def reached(self, beliefs: Sequence[Held], *formulas: Term, most: int = FEW) -> list[Held] | None:
        """All the beliefs that could help to settle some formulas, in their order, unless there are over `most`."""
        found = set(islice(chain.from_iterable(breadth_first(beliefs, self.either(*formulas))), most + 1))
        return [each for each in beliefs if each in found] if len(found) <= most else None

    def near(self, beliefs: Sequence[Held], formula: Term, most: int = FEW) -> list[Held]:
        """Those that are `reached`, or else the nearest."""
        if (reached := self.reached(beliefs, formula, most=most)) is not None:
            return reached
        found = set(islice(_nearest(beliefs, self.either(formula), signature(formula)), most))
        return [each for each in beliefs if each in found]


def breadth_first(beliefs: Sequence[Held], links: Polarities) -> Iterator[list[Held]]:
    """The beliefs that are one link away, then those that are two, and so on."""
    left = list(beliefs)
    while found := [each for each in left if each.bears_on(links)]:
        yield found
        taken = set(found)
        left = [each for each in left if each not in taken]
        links = _united(found)


def _nearest(beliefs: Sequence[Held], links: Polarities, words: Signature) -> Iterator[Held]:
    """The beliefs that a proof of a formula with these words is likeliest to rest on, the likeliest first.

    The links are followed as before, but a belief joins only by a thing that has been met, or as a general one. A
    general one goes first if what it needs in turn is said of those things. So some that matter may be missed.
    """
    names, own = frozenset(words.names), set(words.predicates)
    left = sorted(beliefs, key=lambda each: len(own.intersection(each.words.predicates)))[::-1]  # the latest first
    while True:
        linked = [each for each in left if each.bears_on(links)]
        about = [each for each in linked if not names or not each.names.isdisjoint(names)]
        known = _united(each for each in beliefs if not each.general and not each.names.isdisjoint(names))
        general = [each for each in linked if each.general and names and each.names.isdisjoint(names)]
        if not (found := about + sorted(general, key=lambda each: not (each.links and each.links.opposes(known)))):
            return
        yield from found
        taken = set(found)
        left = [each for each in left if each not in taken]
        links, names = _united(found), names.union(*[each.names for each in about if names])


def _united(beliefs: Iterable[Belief]) -> Polarities:
    return united(each.links for each in beliefs if each.links)
