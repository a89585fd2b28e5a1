"""Turns entries of the common ground into the prover's premises.

A description becomes a name for the one that is meant. With a world, things get its names for them, and its rows for
the words in use come first. Different names are of different things, unless the talk has equated them.

Cost: an entry is worked through once, and then takes a few set operations in each query.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pragmatics.acts.patterns import modifiers_in
from pragmatics.conversation.common_ground import Entries, GroundEntry
from pragmatics.conversation.world_premises import WorldPremises
from semparse import Reading, Term
from semparse.inference import Grounds
from semparse.inference.relevance import RelevanceFilter, equations
from semparse.inference.signature import signature
from semparse.inference.taxonomy import implied
from semparse.logic import builtin, connect, instantiate, operator, rebuild, substitute, subterms
from semparse.logic.terms import TRUE, App, Bind, Const, Op

WORLD = "the world"

_RUN = 6  # names whose differences are one premise


class PremiseSet(NamedTuple):
    """The prover's premises: that names differ, then what the world says, and last one for each entry."""

    entries: Entries
    premises: list[Term]
    worldly: int  # how many are the world's
    names: list[Const]
    omitted: list[str]  # the world's words that have too many rows

    def entries_at(self, positions: Iterable[int]) -> list[GroundEntry]:
        first = len(self.premises) - len(self.entries)
        return [self.entries[at - first] for at in positions if at >= first]

    def cited(self, grounds: Grounds | None) -> list[str]:
        """The turns that a proof used, and the world if it used that."""
        used, first = grounds.premises if grounds else (), len(self.premises) - len(self.entries)
        turns = list(map(str, self.entries_at(used)))
        return [*turns, WORLD] if any(first - self.worldly <= at < first for at in used) else turns


class _Premise:
    """A formula as the prover gets it, with what is needed to choose the premises that go with it."""

    def __init__(self, builder: PremiseBuilder, formula: Term, plain: Term) -> None:
        self.builder, self.source, self.plain, self.formula = builder, formula, plain, builder.translated(formula)
        self.words, self.equations = signature(self.formula), list(equations(self.formula))
        self.names = [name for name in self.words.names if name not in builder.made_up]
        inner = subterms(self.formula)
        self.tells_apart = any(operator(each) in ("=", "iota") or builtin(each, "counting") for each in inner)
        self.counts = any(builtin(each) in ("atleast", "exactly") for each in subterms(formula))
        self.vague = self.counts or len(self.names) < len(self.words.names)  # it does not say which things it is about

    @cached_property
    def denies(self) -> frozenset[str]:
        return self.builder.relevance.either(self.formula).negative

    @cached_property
    def affirms(self) -> frozenset[str]:
        return self.builder.relevance.links(self.source).positive

    @cached_property
    def introduces(self) -> bool:
        return bool(self.builder.facts and self.builder.facts.introduces(self.plain))

    @cached_property
    def listed(self) -> bool:
        return bool(self.builder.facts and self.builder.facts.lists(self.source))


class PremiseBuilder:
    def __init__(self, relevance: RelevanceFilter, facts: WorldPremises | None) -> None:
        self.relevance, self.facts = relevance, facts
        self.made_up: set[str] = set()  # the names of what descriptions and indefinites are about
        self._description_names: dict[Term, Const] = {}
        self._anchors: dict[Term, Term] = {}
        self._entries = WeakKeyDictionary[GroundEntry, _Premise]()

    def without_world(self) -> PremiseBuilder:
        view = PremiseBuilder(self.relevance, None)
        view.made_up, view._description_names = self.made_up, self._description_names
        return view

    def register(self, reading: Reading) -> None:
        """Records a reading's details, descriptions and witnesses. That commits to nothing."""
        self.relevance.details |= modifiers_in(reading.eventful) - modifiers_in(reading.formula)
        if added := reading.contribution:
            for each in dict.fromkeys(each for each in added.defeasible if each not in self._description_names):
                self._description_names[each] = name = Const(f"%iota{len(self._description_names) + 1}")
                self.made_up.add(name.name)
                if self.facts and type(each) is Bind:
                    self._anchors |= self.facts.sole(name, self.translated(instantiate(each.body, name)))
            self.made_up.update(each.name for each in added.witnesses.values())

    def anchor(self, reading: Reading) -> None:
        """Anchors each of a statement's witnesses to the one entity of the world that it can be, if there is one."""
        if self.facts and (added := reading.contribution):
            for name in added.witnesses.values():
                self._anchors.pop(name, None)
                self._anchors |= self.facts.sole(name, self.aliased(added.witnessed(reading.formula, [name])))
                for entry in [each for each in self._entries if name.name in each.names]:
                    del self._entries[entry]

    def descriptions_named(self, formula: Term) -> Term:
        """With each plain description as a name for the one that is meant, however many others fit it."""
        inner = rebuild(formula, self.descriptions_named)
        if type(inner) is Bind and inner.kind == "iota" and (name := self._description_names.get(formula)):
            return Op("presup", (instantiate(inner.body, name), name), inner.origin)
        return inner

    def aliased(self, formula: Term) -> Term:
        """With the world's own name for each thing that it is known to have."""
        if not self.facts:
            return formula
        own = {each: self._anchors.get(each) or self.facts.alias(each) for each in map(Const, signature(formula).names)}
        aliases: dict[Term, Term] = {each: alias for each, alias in own.items() if alias}
        return substitute(formula, aliases) if aliases else formula

    def translated(self, formula: Term) -> Term:
        """A formula with its `descriptions_named`, in the world's terms where there is one."""
        return self.facts.eventless(self.aliased(formula)) if self.facts else formula

    def names(self, entries: Iterable[GroundEntry]) -> list[Const]:
        """The proper names in them, as they were said."""
        found = dict.fromkeys(chain.from_iterable(each.words.names for each in entries))
        return [Const(name) for name in found if name not in self.made_up]

    def prepared(self, entries: Entries, formulas: Sequence[Term] = ()) -> list[_Premise]:
        known = self._entries
        known |= {each: _Premise(self, each.formula, each.reading.formula) for each in entries if each not in known}
        return [*map(known.__getitem__, entries), *[_Premise(self, each, each) for each in formulas]]

    def open_words(self, entries: Entries) -> set[str]:
        """The predicates whose closed-world assumption some entries lift, by applying them to something new."""
        return _open_words(self.prepared(entries), [], loose=False)

    def premises_for(self, entries: Entries, *formulas: Term, loose: bool = True, among: Entries = ()) -> PremiseSet:
        """The premises for a query about some formulas. `loose` ones spare the search for what each indefinite is.

        Those of a few entries `among` many assume nothing that the rest take back, by bringing in a new thing or by
        equating two names.
        """
        every = self.prepared(among or entries)
        translated = self.prepared(entries, formulas)
        told, asked = translated[: len(entries)], translated[len(entries) :]
        worldly, omitted = list[Term](), list[str]()
        names = list(map(Const, dict.fromkeys(chain.from_iterable([each.names for each in translated]))))
        if self.facts:
            used = dict.fromkeys(chain.from_iterable([each.words.predicates for each in translated]))
            denied = set[str]().union(*[each.denies for each in translated]) - self.relevance.details
            words = implied(used, self.relevance.axioms) | {(name, 1): None for name in sorted(denied)}
            open_words = _open_words(every, asked, loose) | self._affirmed_by_axioms(names)
            worldly = self.facts.premises(words, names, open_words, self.relevance.above)
            omitted = [name for name, _ in filter(self.facts.too_long, words)]
        own = [Const(name) for each in worldly for name in signature(each).names if name not in self.made_up]
        counted = worldly or any(each.tells_apart for each in translated)
        apart = self._distinct([*names, *own], [*every, *asked]) if counted else []
        premises = [*apart, *worldly, *[each.formula for each in told]]  # a model is built best in this order
        return PremiseSet(entries, premises, len(worldly), list(dict.fromkeys([*own, *names])), omitted)

    def _affirmed_by_axioms(self, names: Sequence[Const]) -> set[str]:
        """The words that the axioms affirm of these names, and of any that the world lacks."""
        kinds = {link.word for name in names for link in self.relevance.axioms.named.get(name.name, ())}
        return set[str]().union(self._affirmed_of_unknown, *[self.relevance.word(kind).positive for kind in kinds])

    @cached_property
    def _affirmed_of_unknown(self) -> set[str]:
        assert self.facts
        knows, facts = self.facts.world.model.knows, [each.formula for each in self.relevance.axioms.formulas]
        strange = [each for each in facts if type(each) is App and not all(map(knows, signature(each).names))]
        return set[str]().union(*[self.relevance.links(each).positive for each in strange])

    def _distinct(self, names: Sequence[Const], translated: Sequence[_Premise]) -> list[Term]:
        """The unique-name assumption. A few names share a premise, so that one more name changes little."""
        known = dict.fromkeys(names)
        equated = {name for each in translated for pair in each.equations if known.keys() >= set(pair) for name in pair}
        equated.update(each for each in known if each.name in self.relevance.axioms.same)
        listed = [(each.name, each in equated) for each in known]
        return [_unique_names(tuple(listed[: start + _RUN]), start) for start in range(0, len(listed), _RUN)]


def _open_words(told: Sequence[_Premise], asked: Sequence[_Premise], loose: bool) -> set[str]:
    """The predicates that may hold of something that the world lacks. If `loose`, any indefinite may be that."""
    new = {each for each in told if each.introduces or (loose and each.vague)}
    new.update(each for each in asked if each.introduces or (loose and each.counts))
    return set[str]().union(*[each.affirms for each in (*new, *[each for each in told if new and not each.listed])])


@lru_cache(maxsize=1024)
def _unique_names(names: tuple[tuple[str, bool], ...], start: int) -> Term:
    """That each name from `start` on differs from those before it, unless both have been equated with something."""
    pairs = [
        Op("not", (Op("=", (Const(other), Const(name))),))
        for at, (name, equated) in enumerate(names[start:], start)
        for other, too in names[:at]
        if not (equated and too)
    ]
    return connect("and", TRUE, *pairs)
