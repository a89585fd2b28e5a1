"""Turns entries of the common ground into the prover's premises.

A description becomes a name for the one that is meant. With a world, things get its names for them, and its rows for
the words in use come first. Different names are of different things, unless the talk has equated them.

Cost: an entry is worked through once, and then takes a few set operations in each case.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from pragmatics.acts.patterns import marks_in
from pragmatics.conversation.facts import Facts
from pragmatics.conversation.ground import Entry, Linker, equations
from semparse import Reading, Term
from semparse.inference.taxonomy import implied
from semparse.inference.vocabulary import vocabulary
from semparse.logic import (
    TRUE,
    App,
    Bind,
    Const,
    Op,
    builtin,
    connect,
    instantiate,
    operator,
    rebuild,
    substitute,
    subterms,
)

_RUN = 6  # names whose differences are one premise


class Case(NamedTuple):
    """The prover's premises: that names differ, then what the world says, and last one for each entry."""

    entries: Sequence[Entry]
    premises: list[Term]
    worldly: int  # how many are the world's
    names: list[Const]
    omitted: list[str]  # the world's words that have too many rows


class _Posed:
    """A formula as the prover gets it, and what a case needs to know of it."""

    def __init__(self, poser: Poser, formula: Term, plain: Term) -> None:
        self.poser, self.source, self.plain, self.formula = poser, formula, plain, poser.posed(formula)
        self.words, self.equations = vocabulary(self.formula), list(equations(self.formula))
        self.names = [name for name in self.words.names if name not in poser.made_up]
        self.tells_apart = any(
            operator(each) in ("=", "iota") or builtin(each, "counting") for each in subterms(self.formula)
        )
        self.counts = any(builtin(each) in ("atleast", "exactly") for each in subterms(formula))
        self.vague = self.counts or len(self.names) < len(self.words.names)  # it does not say which things it is about

    @cached_property
    def denies(self) -> frozenset[str]:
        return self.poser.linker.either(self.formula).denies

    @cached_property
    def affirms(self) -> frozenset[str]:
        return self.poser.linker.links(self.source).affirms

    @cached_property
    def brings(self) -> bool:
        return bool(self.poser.facts and self.poser.facts.brings(self.plain))

    @cached_property
    def listed(self) -> bool:
        return bool(self.poser.facts and self.poser.facts.lists(self.source))


class Poser:
    def __init__(self, linker: Linker, facts: Facts | None) -> None:
        self.linker, self.facts = linker, facts
        self.made_up: set[str] = set()  # the names of what descriptions and indefinites are about
        self._meant: dict[Term, Const] = {}
        self._pinned: dict[Term, Term] = {}
        self._entries: dict[Entry, _Posed] = {}

    def without_world(self) -> Poser:
        view = Poser(self.linker, None)
        view.made_up, view._meant = self.made_up, self._meant
        return view

    def meet(self, reading: Reading) -> None:
        """Learn from a reading which of its symbols are details or witnesses. That commits to nothing."""
        self.linker.details |= marks_in(reading.eventful) - marks_in(reading.formula)
        if added := reading.contribution:
            for each in dict.fromkeys(each for each in added.defeasible if each not in self._meant):
                self._meant[each] = name = Const(f"iota_{len(self._meant) + 1}")
                self.made_up.add(name.name)
                if self.facts and type(each) is Bind:
                    self._pinned |= self.facts.sole(name, self.posed(instantiate(each.body, name)))
            self.made_up.update(each.name for each in added.witnesses.values())

    def pin(self, reading: Reading) -> None:
        """Take each of a statement's indefinites for the one thing in the world that it can be."""
        if self.facts and (added := reading.contribution):
            for name in added.witnesses.values():
                self._pinned.pop(name, None)
                self._pinned |= self.facts.sole(name, self.aliased(added.witnessed(reading.formula, [name])))
                self._entries = {entry: each for entry, each in self._entries.items() if name.name not in entry.names}

    def meant(self, formula: Term) -> Term:
        """With each plain description as a name for the one that is meant, however many others fit it."""
        inner = rebuild(formula, self.meant)
        if type(inner) is Bind and inner.kind == "iota" and (name := self._meant.get(formula)):
            return Op("presup", (instantiate(inner.body, name), name), inner.origin)
        return inner

    def aliased(self, formula: Term) -> Term:
        """With the world's own name for each thing that it is known to have."""
        if not self.facts:
            return formula
        names = map(Const, vocabulary(formula).names)
        own: dict[Term, Term] = {
            each: found for each in names if (found := self._pinned.get(each) or self.facts.alias(each))
        }
        return substitute(formula, own) if own else formula

    def posed(self, formula: Term) -> Term:
        """As the prover gets it, once its descriptions are `meant`."""
        return self.facts.timeless(self.aliased(formula)) if self.facts else formula

    def names(self, entries: Iterable[Entry]) -> list[Const]:
        """The proper names in them, as they were said."""
        found = dict.fromkeys(chain.from_iterable(each.words.names for each in entries))
        return [Const(name) for name in found if name not in self.made_up]

    def is_vague(self, entries: Sequence[Entry], formula: Term) -> bool:
        return any(each.vague for each in self._all(entries, [formula]))

    def _all(self, entries: Sequence[Entry], formulas: Sequence[Term] = ()) -> list[_Posed]:
        known = self._entries
        known |= {each: _Posed(self, each.formula, each.reading.formula) for each in entries if each not in known}
        return [*map(known.__getitem__, entries), *[_Posed(self, each, each) for each in formulas]]

    def unsealed(self, entries: Sequence[Entry]) -> set[str]:
        """The words that some entries may make true of something that is new to the world."""
        return _unsealed(self._all(entries), [], loose=False)

    def case(self, entries: Sequence[Entry], *formulas: Term, loose: bool = True, among: Sequence[Entry] = ()) -> Case:
        """Which of the world's things an indefinite is takes a search, which a `loose` case spares.

        A case of a few entries `among` many assumes nothing that the rest take back: they may bring in a new thing, or
        equate two names.
        """
        every = self._all(among or entries)
        posed = self._all(entries, formulas)
        told, asked, worldly, omitted = posed[: len(entries)], posed[len(entries) :], list[Term](), list[str]()
        names = list(map(Const, dict.fromkeys(chain.from_iterable([each.names for each in posed]))))
        if self.facts:
            used = dict.fromkeys(chain.from_iterable([each.words.predicates for each in posed]))
            denied = set[str]().union(*[each.denies for each in posed]) - self.linker.details
            words = implied(used, self.linker.axioms) | {(name, 1): None for name in sorted(denied)}
            unsealed = _unsealed(every, asked, loose) | self._said_of_strangers(names)
            worldly = self.facts.premises(words, names, unsealed, self.linker.above)
            omitted = [name for name, _ in filter(self.facts.too_long, words)]
        own = [Const(name) for each in worldly for name in vocabulary(each).names if name not in self.made_up]
        counted = worldly or any(each.tells_apart for each in posed)
        apart = self._distinct([*names, *own], [*every, *asked]) if counted else []
        premises = [*apart, *worldly, *[each.formula for each in told]]  # a model is built best in this order
        return Case(entries, premises, len(worldly), list(dict.fromkeys([*own, *names])), omitted)

    def _said_of_strangers(self, names: Sequence[Const]) -> set[str]:
        """The words that the axioms affirm of these names, and of any that the world lacks."""
        kinds = {link.word for name in names for link in self.linker.axioms.named.get(name.name, ())}
        return set[str]().union(self._strange, *[self.linker.word(kind).affirms for kind in kinds])

    @cached_property
    def _strange(self) -> set[str]:
        assert self.facts
        knows, facts = self.facts.world.model.knows, [each.formula for each in self.linker.axioms.formulas]
        strange = [each for each in facts if type(each) is App and not all(map(knows, vocabulary(each).names))]
        return set[str]().union(*[self.linker.links(each).affirms for each in strange])

    def _distinct(self, names: Sequence[Const], posed: Sequence[_Posed]) -> list[Term]:
        """A few names share a premise, so that one more name changes little."""
        known = dict.fromkeys(names)
        equated = {name for each in posed for pair in each.equations if known.keys() >= set(pair) for name in pair}
        equated.update(each for each in known if each.name in self.linker.axioms.same)
        listed = [(each.name, each in equated) for each in known]
        return [_apart(tuple(listed[: start + _RUN]), start) for start in range(0, len(listed), _RUN)]


def _unsealed(told: Sequence[_Posed], asked: Sequence[_Posed], loose: bool) -> set[str]:
    """If `loose`, any indefinite may be new."""
    new = {each for each in told if each.brings or (loose and each.vague)}
    new.update(each for each in asked if each.brings or (loose and each.counts))
    return set[str]().union(*[each.affirms for each in (*new, *[each for each in told if new and not each.listed])])


@lru_cache(maxsize=1024)
def _apart(names: tuple[tuple[str, bool], ...], start: int) -> Term:
    """That each name from `start` on differs from those before it, unless both have been equated with something."""
    pairs = [
        Op("not", (Op("=", (Const(other), Const(name))),))
        for at, (name, equated) in enumerate(names[start:], start)
        for other, too in names[:at]
        if not (equated and too)
    ]
    return connect("and", TRUE, *pairs)
