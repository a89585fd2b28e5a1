"""Decides whether some formulas have a model, by turns of several methods with ever more effort.

Invariant: a method is believed only in what it is sound for. With the laws of counts, Z3 can only refute. With
a bounded domain or slots, it can only find models. An aggregate is left uninterpreted, so it rules out a model.

Cost: effort triples each round, so the method that succeeds gets a fixed share of the time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.abstraction import abstracted
from semparse.inference.counting import Laws, in_slots, nesting, slots
from semparse.inference.descriptions import with_choices
from semparse.inference.expressions import BOOL, THING, WORLD, Expression, Symbol
from semparse.inference.grounding import grounded
from semparse.inference.instances import with_instances
from semparse.inference.keeper import Keeper
from semparse.inference.notation import smt_assertions
from semparse.inference.solver import Outcome, core, read_model, solve
from semparse.inference.structure import Structure

_EFFORT, _EFFORT_A_PART = 30_000, 100  # Z3 takes about 3,000 steps a millisecond
_LARGEST, _MAX_SUMMANDS = 30, 5_000
_SMALL = (3, 6)  # the sizes tried for a world to show


class Method(NamedTuple):
    laws: int = 0  # from 1 for the basic laws of counts, to 3 for them all
    slots: int = 0
    bound: int = 0  # on the number of things and of worlds
    hasty: bool = False  # instances of universals come only from the terms at hand, which settles most proofs at once
    seeded: bool = False  # and also from small terms that no formula mentions
    coarse: int = (
        0  # with the recurring parts of counted sets hidden: 1 for all, 2 for those that are not about a member
    )

    @property
    def refutes(self) -> bool:
        return not (self.slots or self.bound)


def built_in(symbols: Sequence[Symbol]) -> list[Expression]:
    """What the fixed symbols mean."""
    laws: list[Expression] = []
    for each in symbols:
        if each.kind == "numeral":
            laws.append(fol.both(fol.NUMERIC(each()), fol.relate("=", fol.VALUE(each()), Fraction(each.name))))
        if each.kind == "attitude" and (plain := Symbol(each.name, (*each.args, THING), BOOL)) in symbols:
            *holder, said = fol.variables("x", plain.args)  # an attitude to a formula is one to something
            something = fol.relate("exists", said, plain(*holder, said))
            laws.append(fol.quantified("forall", holder, fol.implies(each(*holder), something)))
    if fol.NUMERIC in symbols or any(each.kind == "numeral" for each in symbols):
        x, y = fol.variables("x", (THING, THING))
        alike = fol.both(fol.NUMERIC(x), fol.NUMERIC(y), fol.relate("=", fol.VALUE(x), fol.VALUE(y)))
        laws.append(fol.quantified("forall", (x, y), fol.implies(alike, fol.relate("=", x, y))))
    if fol.POSSIBLE in symbols:
        x, y = fol.variables("x", (WORLD, WORLD))
        laws.append(fol.relate("forall", x, fol.relate("exists", y, fol.POSSIBLE(x, y))))
    return laws


class Given(NamedTuple):
    """Formulas that several searches share."""

    formulas: Sequence[Expression]
    summary: fol.Summary


NOTHING = Given((), fol.total([]))


class Search:
    def __init__(
        self, formulas: Sequence[Expression], deadline: float, keeper: Keeper | None = None, given: Given = NOTHING
    ) -> None:
        """For a model of the `given` formulas, which the keeper is likely to meet again, and then of the others."""
        self.symbols, self.parts, self.counts = fol.total([given.summary, *map(fol.summary, formulas)])
        self.given, self.asked, self.laws = given.formulas, formulas, built_in(self.symbols)
        self.formulas, self.deadline = [*self.given, *formulas, *self.laws], deadline
        self.keeper = keeper or Keeper()
        self.exact = not any(each.kind == "aggregate" for each in self.symbols)
        self.satisfiable: bool | None = None
        self.method, self.effort, self.round = Method(), 0, 0  # those that last ran
        self._texts: dict[Method, str | None] = {}
        self._chased: Structure | None = None
        self._model: Any = None

    def turns(self) -> Iterator[bool]:
        """Works a little before each yield, until it knows, the time is up, or no method is left."""
        if self.chase():
            return
        spent: set[Method] = set()
        for round in count():
            methods = [each for each in self._methods(round) if each not in spent]
            for self.method in methods:
                self.effort, self.round = (_EFFORT + _EFFORT_A_PART * self.parts) * 3**round, round
                if monotonic() >= self.deadline:
                    return
                found, self._model = self.run(self.method, self.effort, self.deadline, round)
                if found is not None and (self.exact and not self.method.laws if found else self.method.refutes):
                    self.satisfiable = found
                    return
                spent |= {self.method} if found is not None else set()
                yield True
            if not methods:
                return

    def chase(self, hasty: bool = False) -> bool:
        if self.exact and (model := self.keeper.find([*self.given, *self.laws], self.asked, hasty)):
            self.satisfiable, self._chased = True, model.copy()
        return bool(self.satisfiable)

    def hasten(self) -> bool:
        """Whether the solver's first and quickest try refutes the formulas."""
        self.method, self.effort = Method(int(self.counts), hasty=True), _EFFORT + _EFFORT_A_PART * self.parts
        return self.run(self.method, self.effort, self.deadline)[0] is False

    def _methods(self, round: int) -> list[Method]:
        laws, size = int(self.counts), min(_LARGEST, 3 + round * (round + 3) // 2)
        methods = [Method(laws, hasty=True)] * (round < 3) + [Method(slots=size * laws, bound=size)]
        methods += [Method(laws, coarse=1), Method(laws, coarse=2)] * laws + [Method(laws)]
        methods += [Method(laws=2), Method(laws=3), Method(slots=min(_LARGEST, 3 + round))] * laws
        methods += [Method(laws, hasty=True, seeded=True)] * (0 < round < 4)
        depth = max(map(nesting, self.formulas)) if laws else 1
        return [each for each in methods if each.refutes or (self.exact and each.slots**depth <= _MAX_SUMMANDS)]

    def run(self, method: Method, effort: int, deadline: float, seed: int = 0) -> Outcome:
        if method not in self._texts:
            formulas = self.encoded(method)
            self._texts[method] = grounded(formulas, method.bound) if method.bound else smt_assertions(formulas)
        effort *= 4 if method.bound else 1  # without quantifiers, steps are cheap
        text, seconds = self._texts[method], deadline - monotonic()
        if not text or seconds <= 0:
            return None, None
        eliminating = bool(method.bound and seed % 2) and any(map(_over_numbers, fol.nodes(*self.formulas)))
        return solve(text, effort, seconds, seed, method.hasty, eliminating)

    def encoded(self, method: Method) -> list[Expression]:
        """Formulas without counts, the first of which stand for those given."""
        if method.slots:
            return in_slots(self.formulas, method.slots)
        formulas, laws = with_choices(abstracted(self.formulas) if method.coarse == 1 else self.formulas), Laws()
        formulas = abstracted(formulas, aside=True) if method.coarse == 2 else formulas
        formulas = [*map(laws.replaced, formulas), *laws.laws(method.laws)] if self.counts else formulas
        return with_instances(formulas) if method.seeded else formulas

    def refutes(self, formulas: Sequence[Expression], deadline: float) -> bool:
        """Whether other formulas are refuted as these were, with a little more effort."""
        other = Search(formulas, deadline)
        if monotonic() >= deadline or other.chase():
            return False
        return other.run(self.method, 3 * self.effort, deadline, self.round)[0] is False

    def used(self, deadline: float) -> list[int] | None:
        """Which of the given formulas the solver takes to refute these again, if it does."""
        text = self._texts[self.method]
        return core(text, len(self.given), 3 * self.effort, deadline - monotonic(), self.method.hasty) if text else None

    def model(self, deadline: float) -> Structure:
        """A small model of satisfiable formulas."""
        if self._chased:
            return self._chased
        model, method = self._model, self.method
        for trial in [Method(slots=size * self.counts, bound=size) for size in _SMALL if not method.bound]:
            found, small = self.run(trial, 3 * self.effort, deadline)
            if found:
                model, method = small, trial
                break
        formulas = in_slots(self.formulas, method.slots) if method.slots else self.formulas
        structure = read_model(model, formulas)
        for thing, weight in slots(method.slots):
            if (least := structure.lower(weight, formulas)) > 1:
                structure.weights[structure.value(thing, {})] = least
        structure.thin(formulas)
        return structure


def _over_numbers(node: fol.Node) -> bool:
    return node.head in fol.BINDERS and fol.sort_of(node.args[0]) == fol.REAL


def settle(*searches: Search, until_model: bool = False) -> None:
    """Run searches by turns, until each has ended, or if so asked until one has a model."""
    running = [each.turns() for each in searches]
    while running and not (until_model and any(each.satisfiable for each in searches)):
        running = [each for each in running if next(each, False)]
