"""What the world and the common ground say of a formula.

The world's evaluator answers alone where it can. Otherwise the prover gets the entries that bear on the formula, the
world's rows for their words, and that different names are different things unless the talk has equated them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import combinations, islice
from operator import attrgetter
from typing import NamedTuple

from pragmatics.acts.patterns import marks_in
from pragmatics.conversation.facts import MAX_ROWS, Facts
from pragmatics.conversation.ground import Entry, Linker, equations, nearest, reached
from semparse import Reading, Term, UnknownNameError, World
from semparse.inference import Axioms, Grounds, InconsistentError, Prover
from semparse.inference.taxonomy import implied
from semparse.inference.vocabulary import Vocabulary, vocabulary
from semparse.logic import TRUE, App, Bind, Const, Op, connect, instantiate, operator, rebuild, substitute, subterms
from semparse.logic.partiality import counter
from semparse.world import Verdict

WORLD = "the world"
FEW = 16

_STAGES = (FEW // 3, FEW, 3 * FEW)
_TRUTH = {"entailment": True, "contradiction": False}


class Finding(NamedTuple):
    """A value, or None if it is not known. The basis is worked out only when it is asked for."""

    value: object = None
    basis: Callable[[], Sequence[str]] = tuple


class Case(NamedTuple):
    """The prover's premises: that names differ, then what the world says, and last one for each entry."""

    entries: Sequence[Entry]
    premises: list[Term]
    worldly: int  # how many are the world's
    names: list[Const]
    prover: Prover


class Knowledge:
    """`notes` collects what may have kept an answer back."""

    def __init__(self, axioms: Axioms, timeout: float, world: World | None, unlisted: Collection[str]) -> None:
        if world:  # it has the last word on its own names
            axioms = replace(axioms, named={k: v for k, v in axioms.named.items() if world.model.denotation(k) is None})
        self.prover, self.world, self.unlisted = Prover(axioms, timeout), world, unlisted
        self.linker = Linker(self.prover)
        self.facts = Facts(world, self.linker.details, unlisted) if world else None
        self.notes: list[str] = []
        self._meant: dict[Term, Const] = {}
        self._pinned: dict[Term, Term] = {}
        self._made_up: set[str] = set()

    @cached_property
    def _long(self) -> Prover:
        """For long cases alone, so that it keeps their model from turn to turn."""
        return Prover(self.prover.axioms, self.prover.timeout, running=True)

    def meet(self, reading: Reading) -> None:
        """Learn from a reading which of its symbols are details or witnesses. That commits to nothing."""
        self.linker.details |= marks_in(reading.eventful) - marks_in(reading.formula)
        if added := reading.contribution:
            for each in dict.fromkeys(each for each in added.defeasible if each not in self._meant):
                self._meant[each] = name = Const(f"iota_{len(self._meant) + 1}")
                self._made_up.add(name.name)
                if self.facts and type(each) is Bind:
                    self._pinned |= self.facts.sole(name, self.posed(instantiate(each.body, name)))
            self._made_up.update(each.name for each in added.witnesses.values())

    def without_world(self) -> Knowledge:
        """What the talk alone has established."""
        view = copy(self)
        view.world = view.facts = None
        return view

    def meant(self, formula: Term) -> Term:
        """With each plain description as a name for the one that is meant, however many others fit it."""
        inner = rebuild(formula, self.meant)
        if type(inner) is Bind and inner.kind == "iota" and (name := self._meant.get(formula)):
            return Op("presup", (instantiate(inner.body, name), name), inner.origin)
        return inner

    def posed(self, formula: Term) -> Term:
        """As the prover gets it, once its descriptions are `meant`."""
        return self.facts.timeless(self._aliased(formula)) if self.facts else formula

    def names(self, formulas: Iterable[Term]) -> list[Const]:
        """The proper names in them."""
        found = dict.fromkeys(name for each in formulas for name in vocabulary(each).names)
        return [Const(name) for name in found if name not in self._made_up]

    def in_world(self, ground: Sequence[Entry], plain: Term, eventful: Term) -> Verdict | None:
        """The world's own verdict, if it has all the words and the talk has said nothing of strangers that matters."""
        if not self.world or not marks_in(eventful).isdisjoint(self.unlisted):
            return None
        if self._unsealed(reached(ground, self.linker.either(eventful))) & words_of(plain):
            return None
        try:
            return self.world.explain(
                plain if self._made_up.isdisjoint(vocabulary(plain).names) else self._aliased(plain)
            )
        except UnknownNameError:
            return None

    def _unsealed(self, entries: Sequence[Entry], *formulas: Term, loose: bool = False) -> set[str]:
        """The words that may be true of something new to the world. If `loose`, any indefinite may be new."""
        facts = self.facts
        assert facts
        new = [
            each for each in entries if facts.brings(each.reading.formula) or (loose and self._is_vague(each.formula))
        ]
        asked = [self.linker.links(each) for each in formulas if facts.brings(each) or (loose and _counts(each))]
        told = [each for each in entries if each in new or not facts.lists(each.formula)] if new or asked else []
        links = [*asked, *[each.links or self.linker.links(each.formula) for each in told]]
        if formulas:  # the prover also hears what the axioms say of new things
            axioms = self.prover.axioms
            names = self.names([*formulas, *[each.formula for each in entries]])
            kinds = {link.word for name in names for link in axioms.named.get(name.name, ())}
            links += [self.linker.links(App(Const(kind), (TRUE,))) for kind in kinds]
            links += [self.linker.links(each.formula) for each in axioms.formulas if self._has_stranger(each.formula)]
        return set().union(*[each.affirms for each in links])

    def _has_stranger(self, axiom: Term) -> bool:
        """Whether it is a plain fact about a name that the world lacks."""
        return type(axiom) is App and any(
            self.world and not self.world.model.knows(each) for each in vocabulary(axiom).names
        )

    def _is_vague(self, formula: Term) -> bool:
        return _counts(formula) or not self._made_up.isdisjoint(vocabulary(self.posed(formula)).names)

    def pin(self, reading: Reading) -> None:
        """Take each of a statement's indefinites for the one thing in the world that it can be."""
        added = reading.contribution
        for name in added.witnesses.values() if added and self.facts else ():
            assert added and self.facts
            self._pinned.pop(name, None)
            self._pinned |= self.facts.sole(name, self._aliased(added.witnessed(reading.formula, [name])))

    def _aliased(self, formula: Term) -> Term:
        """With the world's own name for each thing that it is known to have."""
        if not self.facts:
            return formula
        names = map(Const, vocabulary(formula).names)
        own: dict[Term, Term] = {
            each: found for each in names if (found := self._pinned.get(each) or self.facts.alias(each))
        }
        return substitute(formula, own) if own else formula

    def near(self, ground: Sequence[Entry], formula: Term, most: int = FEW) -> list[Entry]:
        """All that could bear on it, or the nearest if there are many."""
        links = self.linker.either(formula)
        if len(entries := reached(ground, links)) <= most:
            return entries
        found = islice(nearest(entries, links, frozenset(vocabulary(formula).names)), most)
        return sorted(found, key=attrgetter("turn"))

    def whole(self, ground: Sequence[Entry], formula: Term) -> list[Entry]:
        """All that could bear on it. A long case takes the rest too, since it then begins as the last one did."""
        entries = reached(ground, self.linker.either(formula))
        if self.facts:  # a world's rows both affirm and deny
            entries = reached(ground, self.linker.either(formula, *[each.formula for each in entries]))
        return list(ground) if len(entries) > FEW else entries

    def case(self, entries: Sequence[Entry], *formulas: Term, loose: bool = True, lasting: bool = True) -> Case:
        """Which of the world's things an indefinite is takes a search, which a `loose` case spares."""
        premises = [self.posed(each.formula) for each in entries]
        posed, worldly = [*premises, *map(self.posed, formulas)], []
        if self.facts:
            used = Vocabulary()
            for each in posed:
                used.update(vocabulary(each))
            words = [*implied(used.predicates, self.prover.axioms)]
            words += [(name, 1) for name in sorted(self.linker.either(*posed).denies) if (name, 1) not in words]
            worldly = list(
                self.facts.premises(words, self.names(posed), self._unsealed(entries, *formulas, loose=loose))
            )
            for name, _ in filter(self.facts.too_long, words):
                self.notes.append(f"the prover was not given the world's '{name}', which has over {MAX_ROWS} rows")
        names = self.names([*worldly, *posed])
        first = [*self._distinct(names, [*posed, *worldly]), *worldly]  # a model is built best from these on
        prover = self._long if len(entries) > FEW and lasting else self.prover
        return Case(entries, [*first, *premises], len(worldly), names, prover)

    def _distinct(self, names: Sequence[Const], formulas: Sequence[Term]) -> list[Term]:
        if not any(map(_tells_apart, formulas)):
            return []
        equated = {name for each in formulas for pair in _equations(each) if set(pair) <= set(names) for name in pair}
        equated.update(each for each in names if each.name in self.prover.axioms.same)
        return _apart(tuple(names), frozenset(equated))

    def hopeful(self, case: Case, formulas: Sequence[Term]) -> list[bool]:
        """For each formula, False if it is sure not to follow."""
        return case.prover.hopeful(case.premises, list(map(self.posed, formulas)))

    def proved(self, ground: Sequence[Entry], formula: Term) -> Finding:
        """Of a formula whose descriptions are `meant`."""
        for entry in ground:
            if formula in entry.conjuncts:
                return Finding(True, [str(entry)].copy)
        entries, tried = self.whole(ground, formula), 0
        whole = self.case(entries, formula)
        if len(entries) > 2 * _STAGES[0] and whole.prover.leaves_open(whole.premises, self.posed(formula)):
            return Finding()
        for most in _STAGES:  # a proof from few entries is much quicker than one from many
            if len(entries) > 2 * most and len(near := self.near(ground, formula, most)) > tried:
                if (found := self.judged(self.case(near, formula, lasting=False), formula)).value is not None:
                    return found
                tried = len(near)
        found = self.judged(whole, formula)
        if (
            found.value is None
            and self.facts
            and len(entries) <= _STAGES[0]
            and any(map(self._is_vague, [formula, *[each.formula for each in entries]]))
        ):
            return self.judged(self.case(entries, formula, loose=False), formula)
        return found

    def judged(self, case: Case, formula: Term) -> Finding:
        try:
            judgement = case.prover.judge(case.premises, self.posed(formula))
        except InconsistentError as error:
            clash = self._cited(case, error.grounds) + [
                str(each) for each in (error.grounds.axioms if error.grounds else ())
            ]
            self.notes.append(f"nothing is drawn from these, which cannot all be true: {'; '.join(clash)}")
            return Finding()
        self.notes += filter(None, [judgement.note])
        return Finding(_TRUTH.get(judgement.verdict), lambda: self._cited(case, judgement.grounds))

    def _cited(self, case: Case, grounds: Grounds | None) -> list[str]:
        used, first = grounds.premises if grounds else (), len(case.premises) - len(case.entries)
        worldly = any(first - case.worldly <= at < first for at in used)
        return [str(case.entries[at - first]) for at in used if at >= first] + [WORLD] * worldly

    def truth(self, ground: Sequence[Entry], plain: Term, eventful: Term) -> Finding:
        if (verdict := self.in_world(ground, plain, eventful)) and verdict.value is not None:
            return from_world(verdict)
        return self.proved(ground, self.meant(eventful))


def words_of(formula: Term) -> set[str]:
    return {name for name, _ in vocabulary(formula).predicates}


def from_world(verdict: Verdict) -> Finding:
    return Finding(verdict.value, lambda: [f"{WORLD}: {verdict.reason}" if verdict.reason else WORLD])


@lru_cache(maxsize=64)
def _apart(names: tuple[Const, ...], equated: frozenset[Const]) -> list[Term]:
    pairs = [Op("not", (Op("=", pair),)) for pair in combinations(names, 2) if not equated.issuperset(pair)]
    return [connect("and", *pairs)] if pairs else []


@lru_cache(maxsize=4096)
def _counts(formula: Term) -> bool:
    """Whether it says that there are several things, without saying which."""
    return any(counter(each) in ("atleast", "exactly") for each in subterms(formula))


@lru_cache(maxsize=4096)
def _tells_apart(formula: Term) -> bool:
    """Whether it can matter to a formula that two names are of different things."""
    return any(operator(each) in ("=", "iota") or counter(each) for each in subterms(formula))


@lru_cache(maxsize=4096)
def _equations(formula: Term) -> list[tuple[Const, Const]]:
    return list(equations(formula))
