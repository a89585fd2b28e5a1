"""The common ground's entries, and the relevance filter that selects those that bear on a formula.

A least set of formulas that clash is connected by predicates that one affirms and another denies (Plaisted and Yahya
2003). The ground is consistent, so only what such links reach from a formula can settle it. An equation is linked to
everything.

Cost: a few set operations for each entry and each step away from the formula.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pragmatics.acts.patterns import as_event
from pragmatics.polarity import Polarities, polarities, united
from pragmatics.relevance import consequences
from semparse import Reading, Term
from semparse.inference import Axioms
from semparse.inference.signature import Signature, signature
from semparse.logic import Bind, Const, Op, conjuncts, subterms
from semparse.logic.operators import names
from semparse.semantics.contribution import WitnessKey


@dataclass(frozen=True, eq=False)
class GroundEntry:
    turn: int
    said: str
    formula: Term
    reading: Reading = field(repr=False)
    links: Polarities | None = field(repr=False)  # what it may make true or false; None if that may be anything
    doubtful: bool = False  # the prover could not tell whether it fits the earlier ones

    def bears_on(self, links: Polarities) -> bool:
        return self.links is None or self.links.opposes(links)

    @cached_property
    def conjuncts(self) -> frozenset[Term]:
        """What follows from it with no proof: its conjuncts, and the statement before it was Skolemised."""
        said = [self.reading.eventful] if self.witnesses else []
        return frozenset([self.formula, *said, *conjuncts(self.formula)])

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
        return not all(map(as_event, binders)) and bool(polarities(self.formula).negative)

    @property
    def witnesses(self) -> Mapping[WitnessKey, Const]:
        return self.reading.contribution.witnesses if self.reading.contribution else {}

    @property
    def shown(self) -> str:
        """The sentence; or what it took for granted, if that is all that it added."""
        if self.reading.is_statement:
            return f"{self.said}  {self.reading}"
        granted = [str(each.formula) for each in self.reading.presuppositions if each.outcome != "weak"]
        return f"{self.said}  presupposing {' and '.join(granted) or self.formula}"

    def __str__(self) -> str:
        said = self.said.removesuffix(".")
        cited = f'turn {self.turn} "{said}"'
        return cited if self.reading.is_statement else f"what {cited} took for granted"


Entries = Sequence[GroundEntry]


def has_used(ground: Iterable[GroundEntry], words: Container[str]) -> bool:
    return any(name in words for each in ground for name, _ in each.words.predicates)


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
        self.above = consequences(axioms)
        self._groups: dict[object, set[str]] = defaultdict(set)
        for word, places in axioms.disjoint.items():
            for place in places:
                self._groups[place].add(word)
        laws = [each.formula for each in (*axioms.formulas, *axioms.definitions.values())]
        self._lawful = polarities(*laws).words.union(axioms.definitions, axioms.opposite)
        self._either = lru_cache(maxsize=4096)(lambda each: self.links(Op("and", (each, Op("not", (each,))))))
        self.word = lru_cache(maxsize=None)(self._affirmed)

    def _affirmed(self, word: str) -> Polarities:
        above, disjoint, opposite = self.above(word), self.axioms.disjoint, self.axioms.opposite
        rivals = {rival for each in above for place in disjoint.get(each, ()) for rival in self._groups[place] - {each}}
        opposites = {each for one in above for link in opposite.get(one, ()) for each in self.above(link.word)}
        return Polarities(above | opposites, (above & self._lawful) | rivals | opposites)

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

    def entry(self, turn: int, said: str, formula: Term, reading: Reading, doubtful: bool) -> GroundEntry:
        links = self.links(formula)
        linked = any(links) and not any(equations(formula))
        return GroundEntry(turn, said, formula, reading, links if linked else None, doubtful)


def breadth_first(ground: Entries, links: Polarities) -> Iterator[list[GroundEntry]]:
    """A breadth-first search: the entries that are one link away, then those that are two, and so on."""
    left = list(ground)
    while found := [each for each in left if each.bears_on(links)]:
        yield found
        taken = set(found)
        left = [each for each in left if each not in taken]
        links = _united(found)


def nearest(ground: Entries, links: Polarities, words: Signature) -> Iterator[GroundEntry]:
    """The entries that a proof of a formula with these words is likeliest to rest on, the likeliest first.

    The links are followed as before, but an entry joins only by a thing that has been met, or as a general one. A
    general entry goes first if what it needs in turn is said of those things. So some that matter may be missed.
    """
    names, own = frozenset(words.names), set(words.predicates)
    left = sorted(ground, key=lambda each: (-len(own.intersection(each.words.predicates)), -each.turn))
    while True:
        linked = [each for each in left if each.bears_on(links)]
        about = [each for each in linked if not names or not each.names.isdisjoint(names)]
        known = _united(each for each in ground if not each.general and not each.names.isdisjoint(names))
        general = [each for each in linked if each.general and names and each.names.isdisjoint(names)]
        if not (found := about + sorted(general, key=lambda each: not (each.links and each.links.opposes(known)))):
            return
        yield from found
        taken = set(found)
        left = [each for each in left if each not in taken]
        links, names = _united(found), names.union(*[each.names for each in about if names])


def _united(entries: Iterable[GroundEntry]) -> Polarities:
    return united(each.links for each in entries if each.links)
