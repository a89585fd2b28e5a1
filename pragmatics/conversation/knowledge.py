"""What the world and the common ground say of a formula.

The world's evaluator answers alone where it can. Otherwise the prover gets the entries that bear on the formula, the
world's rows for their words, and that different names are different things unless the talk has equated them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from pragmatics.acts.patterns import marks_in
from pragmatics.conversation.facts import MAX_ROWS, Facts
from pragmatics.conversation.ground import Entry, Linker, equations, reached
from semparse import Reading, Term, UnknownNameError, World
from semparse.inference import InconsistentError, Prover
from semparse.inference.taxonomy import implied
from semparse.inference.vocabulary import Vocabulary, vocabulary
from semparse.logic import Const, Op, connect, operator, subterms
from semparse.logic.partiality import counter
from semparse.semantics.contribution import without_uniqueness
from semparse.world import Verdict

WORLD = "the world"

_TRUTH = {"entailment": True, "contradiction": False}


class Finding(NamedTuple):
    """A value, or None if it is not known. The basis is worked out only when it is asked for."""

    value: object = None
    basis: Callable[[], Sequence[str]] = tuple


class Case(NamedTuple):
    """The prover's premises: first one for each entry, and then what the world adds."""

    entries: Sequence[Entry]
    premises: list[Term]
    worldly: int  # how many are the world's
    names: list[Const]


class Knowledge:
    """`notes` collects what may have kept an answer back."""

    def __init__(self, prover: Prover, world: World | None, unlisted: Collection[str]) -> None:
        self.prover, self.world, self.unlisted, self.linker = prover, world, unlisted, Linker(prover)
        self.facts = Facts(world, self.linker.details, unlisted) if world else None
        self.notes: list[str] = []
        self._descriptions: list[Term] = []  # each is of the one that is meant, however many others fit it
        self._witnesses: set[str] = set()

    def meet(self, reading: Reading) -> None:
        """Learn from a reading which of its symbols are details or witnesses. That commits to nothing."""
        self.linker.details |= marks_in(reading.eventful) - marks_in(reading.formula)
        if added := reading.contribution:
            self._descriptions += [each for each in added.defeasible if each not in self._descriptions]
            self._witnesses.update(each.name for each in added.witnesses.values())

    def without_world(self) -> Knowledge:
        """What the talk alone has established."""
        view = copy(self)
        view.world = view.facts = None
        return view

    def meant(self, formula: Term) -> Term:
        return without_uniqueness(formula, self._descriptions) if self._descriptions else formula

    def posed(self, formula: Term) -> Term:
        """As the prover gets it, once its descriptions are `meant`."""
        return self.facts.timeless(formula) if self.facts else formula

    def names(self, formulas: Iterable[Term]) -> list[Const]:
        """The proper names in them."""
        made_up = self._witnesses.union(f"iota_{at}" for at in range(1, len(self._descriptions) + 1))
        found = dict.fromkeys(name for each in formulas for name in vocabulary(each).names)
        return [Const(name) for name in found if name not in made_up]

    def in_world(self, ground: Sequence[Entry], plain: Term, eventful: Term) -> Verdict | None:
        """The world's own verdict, if it has all the words and the talk has said nothing of strangers that matters."""
        if not self.world or not marks_in(eventful).isdisjoint(self.unlisted):
            return None
        links = self.linker.either(eventful)
        told = reached(ground, links)
        if any(map(self._has_stranger, told)):
            words = {name for name, _ in vocabulary(plain).predicates}
            news = [each for each in told if self._has_stranger(each) or not self._is_listed(each)]
            if any(each.links is None or words & each.links.affirms for each in news):
                return None
        try:
            return self.world.explain(plain)
        except UnknownNameError:
            return None

    def _has_stranger(self, entry: Entry) -> bool:
        return any(self.facts and self.facts.is_stranger(each) for each in self.names([entry.formula]))

    def _is_listed(self, entry: Entry) -> bool:
        """Whether it says no more than the world's rows do."""
        words = vocabulary(self.posed(entry.formula)).predicates
        return all(self.facts and self.facts.rows(each) is not None for each in words)

    def case(self, ground: Sequence[Entry], *formulas: Term) -> Case:
        entries = reached(ground, self.linker.either(*formulas))
        if self.facts:  # a world's rows both affirm and deny
            entries = reached(ground, self.linker.either(*formulas, *[each.formula for each in entries]))
        premises = [self.posed(each.formula) for each in entries]
        posed, worldly = [*premises, *map(self.posed, formulas)], []
        if self.facts:
            used = Vocabulary()
            for each in posed:
                used.update(vocabulary(each))
            words = [*implied(used.predicates, self.prover.axioms)]
            words += [(name, 1) for name in sorted(self.linker.either(*posed).denies) if (name, 1) not in words]
            worldly = list(self.facts.premises(words, self.names(posed)))
            for name, _ in filter(self.facts.too_long, words):
                self.notes.append(f"the prover was not given the world's '{name}', which has over {MAX_ROWS} rows")
        names = self.names([*posed, *worldly])
        return Case(entries, [*premises, *worldly, *self._distinct(names, [*posed, *worldly])], len(worldly), names)

    def _distinct(self, names: Sequence[Const], formulas: Sequence[Term]) -> list[Term]:
        if not any(map(_tells_apart, formulas)):
            return []
        equated = {name for each in formulas for pair in _equations(each) if set(pair) <= set(names) for name in pair}
        equated.update(each for each in names if each.name in self.prover.axioms.same)
        pairs = [Op("not", (Op("=", pair),)) for pair in combinations(names, 2) if not equated.issuperset(pair)]
        return [connect("and", *pairs)] if pairs else []

    def follows(self, case: Case, formula: Term) -> bool:
        found = self.prover.entails(case.premises, self.posed(formula))
        if found is None:
            self.notes.append(f"a question to the prover was not decided within {self.prover.timeout:g} s")
        return bool(found)

    def proved(self, ground: Sequence[Entry], formula: Term) -> Finding:
        """Of a formula whose descriptions are `meant`."""
        return self.judged(self.case(ground, formula), formula)

    def judged(self, case: Case, formula: Term) -> Finding:
        try:
            judgement = self.prover.judge(case.premises, self.posed(formula))
        except InconsistentError:
            self.notes.append("what has been said has turned out to be inconsistent, so nothing is drawn from it")
            return Finding()
        self.notes += filter(None, [judgement.note])

        def basis() -> list[str]:
            used, told = judgement.grounds.premises if judgement.grounds else (), len(case.entries)
            worldly = any(told <= at < told + case.worldly for at in used)
            return [str(case.entries[at]) for at in used if at < told] + [WORLD] * worldly

        return Finding(_TRUTH.get(judgement.verdict), basis)

    def truth(self, ground: Sequence[Entry], plain: Term, eventful: Term) -> Finding:
        if (verdict := self.in_world(ground, plain, eventful)) and verdict.value is not None:
            return from_world(verdict)
        return self.proved(ground, self.meant(eventful))


def from_world(verdict: Verdict) -> Finding:
    return Finding(verdict.value, lambda: [f"{WORLD}: {verdict.reason}" if verdict.reason else WORLD])


@lru_cache(maxsize=4096)
def _tells_apart(formula: Term) -> bool:
    """Whether it can matter to a formula that two names are of different things."""
    return any(operator(each) in ("=", "iota") or counter(each) for each in subterms(formula))


@lru_cache(maxsize=4096)
def _equations(formula: Term) -> list[tuple[Const, Const]]:
    return list(equations(formula))
