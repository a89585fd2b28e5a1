"""The common ground's entries, and which of them bear on a formula.

A least set of formulas that clash is connected by predicates that one affirms and another denies (Plaisted and Yahya
2003). The ground is consistent, so only what such links reach from a formula can settle it. An equation is linked to
everything.

Cost: a few set operations for each entry and each step away from the formula.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from pragmatics.acts.patterns import as_event
from pragmatics.relevance import Taxonomy
from pragmatics.signs import signs
from semparse import Reading, Term
from semparse.inference import Axioms
from semparse.inference.vocabulary import Vocabulary, vocabulary
from semparse.logic import Bind, Const, Op, operator, parts, subterms
from semparse.logic.operators import names


class Links(NamedTuple):
    """The predicates that a formula may make true of something, and those that it may make false."""

    affirms: frozenset[str]
    denies: frozenset[str]

    def meet(self, other: Links) -> bool:
        return not (self.affirms.isdisjoint(other.denies) and self.denies.isdisjoint(other.affirms))


@dataclass(frozen=True, eq=False)
class Entry:
    turn: int
    said: str
    formula: Term
    reading: Reading = field(repr=False)
    links: Links | None = field(repr=False)  # None if it may bear on anything
    doubtful: bool = False  # the prover could not tell whether it fits the earlier ones

    @cached_property
    def conjuncts(self) -> frozenset[Term]:
        """What follows from it at sight: its parts, and the statement as it was before its indefinites had names."""
        said = [self.reading.eventful] * (self.reading.force in (None, "statement") and bool(self.witnesses))
        return frozenset([self.formula, *said, *(parts(self.formula) if operator(self.formula) == "and" else ())])

    @cached_property
    def words(self) -> Vocabulary:
        return vocabulary(self.formula)

    @cached_property
    def names(self) -> frozenset[str]:
        """The things that it is about."""
        return frozenset(self.words.names)

    @cached_property
    def general(self) -> bool:
        """Whether it denies something of all things, as "every" and "no" do, and so may be about any."""
        quantifies = any(
            type(each) is Bind and each.kind != "iota" and not as_event(each) for each in subterms(self.formula)
        )
        return quantifies and bool(signs(self.formula).negative)

    @cached_property
    def witnesses(self) -> set[Const]:
        """The names that its indefinites have got."""
        return set(self.reading.contribution.witnesses.values() if self.reading.contribution else ())

    @property
    def shown(self) -> str:
        """The sentence; or what it took for granted, if that is all that it added."""
        if self.reading.force in (None, "statement"):
            return f"{self.said}  {self.reading}"
        granted = [str(each.formula) for each in self.reading.presuppositions if each.outcome != "weak"]
        return f"{self.said}  presupposing {' and '.join(granted) or self.formula}"

    def __str__(self) -> str:
        said = self.said.removesuffix(".")
        cited = f'turn {self.turn} "{said}"'
        return cited if self.reading.force in (None, "statement") else f"what {cited} took for granted"


def equations(formula: Term) -> Iterator[tuple[Const, Const]]:
    for part in subterms(formula):
        match part:
            case Op("=", (Const() as one, Const() as other)):
                yield one, other


class Linker:
    """Finds links through some axioms. `details`, such as tenses, are in every clause and so link none."""

    def __init__(self, axioms: Axioms) -> None:
        self.axioms = axioms
        self.details: set[str] = set()
        self.above = Taxonomy(axioms).above
        self._groups: dict[object, set[str]] = defaultdict(set)
        for word, places in axioms.disjoint.items():
            for place in places:
                self._groups[place].add(word)
        laws = [each.formula for each in (*axioms.formulas, *axioms.definitions.values())]
        self._lawful = signs(*laws).words.union(axioms.definitions, axioms.opposite)
        self._either = lru_cache(maxsize=4096)(lambda each: self.links(Op("and", (each, Op("not", (each,))))))
        self.word = lru_cache(maxsize=None)(self._affirmed)

    def _affirmed(self, word: str) -> Links:
        above = self.above(word)
        rivals = {
            rival
            for each in above
            for place in self.axioms.disjoint.get(each, ())
            for rival in self._groups[place] - {each}
        }
        opposites = frozenset[str]().union(
            *[self.above(link.word) for each in above for link in self.axioms.opposite.get(each, ())]
        )
        return Links(above | opposites, (above & self._lawful) | rivals | opposites)

    def links(self, formula: Term) -> Links:
        found, words = signs(formula), vocabulary(formula)
        unsigned = {name for name, arity in words.predicates if not arity}.union(words.scales)
        idle = self.details.union(names("gradable"))
        denied = (found.negative | unsigned) - idle
        parts = [self.word(each) for each in (found.positive | unsigned | (denied & self._lawful)) - idle]
        affirms = frozenset[str]().union(*[each.affirms for each in parts])
        return Links(affirms - idle, denied.union(*[each.denies for each in parts]) - idle)

    def either(self, *formulas: Term) -> Links:
        """Those of formulas that may be affirmed or denied."""
        found = [self._either(each) for each in formulas]
        return Links(*[frozenset[str]().union(*[each[side] for each in found]) - self.details for side in (0, 1)])

    def entry(self, turn: int, said: str, formula: Term, reading: Reading, doubtful: bool) -> Entry:
        links = self.links(formula)
        linked = any(links) and not any(equations(formula))
        return Entry(turn, said, formula, reading, links if linked else None, doubtful)


def steps(ground: Sequence[Entry], links: Links) -> Iterator[list[Entry]]:
    """The entries that are one link away, then those that are two, and so on."""
    left = list(ground)
    while found := [each for each in left if each.links is None or each.links.meet(links)]:
        yield found
        taken = set(found)
        left = [each for each in left if each not in taken]
        links = _united(found)


def reached(ground: Sequence[Entry], links: Links) -> list[Entry]:
    """All that could bear on a formula, in the order in which it was said."""
    return sorted(chain.from_iterable(steps(ground, links)), key=attrgetter("turn"))


def nearest(ground: Sequence[Entry], links: Links, words: Vocabulary) -> Iterator[Entry]:
    """The entries that a proof of a formula with these words is likeliest to rest on, the likeliest first.

    The links are followed as before, but an entry joins only by a thing that has been met, or as a general one. A
    general entry goes first if what it needs in turn is said of those things. So some that matter may be missed.
    """
    names, own = frozenset(words.names), set(words.predicates)
    left = sorted(ground, key=lambda each: (-len(own.intersection(each.words.predicates)), -each.turn))
    while True:
        linked = [each for each in left if each.links is None or each.links.meet(links)]
        about = [each for each in linked if not names or not each.names.isdisjoint(names)]
        known = _united(each for each in ground if not each.general and not each.names.isdisjoint(names))
        general = [each for each in linked if each.general and names and each.names.isdisjoint(names)]
        if not (found := about + sorted(general, key=lambda each: not (each.links and each.links.meet(known)))):
            return
        yield from found
        taken = set(found)
        left = [each for each in left if each not in taken]
        links, names = _united(found), names.union(*[each.names for each in about if names])


def _united(entries: Iterable[Entry]) -> Links:
    linked = [each.links for each in entries if each.links]
    return Links(*[frozenset[str]().union(*[each[side] for each in linked]) for side in (0, 1)])
