"""Decides whether some formulas have a model: first by the model finder, then by a portfolio of Z3 strategies.

Invariant: a strategy is believed only in what it is sound for. With cardinality laws, Z3 can only refute. With
a bounded domain or slots, it can only find models. An aggregate is left uninterpreted, so it rules out a model.

Cost: effort triples each round, so the strategy that succeeds gets a fixed share of the time.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.abstraction import abstracted
from semparse.inference.counting import CardinalityLaws, in_slots, nesting, slots
from semparse.inference.descriptions import with_epsilon_terms
from semparse.inference.export import smt_assertions
from semparse.inference.expressions import Expression
from semparse.inference.grounding import grounded
from semparse.inference.herbrand import with_herbrand_instances
from semparse.inference.model_finder import IncrementalModelFinder
from semparse.inference.solver import Outcome, SolverOptions, read_model, solve, unsat_core
from semparse.inference.structure import Structure
from semparse.inference.theories import theory_axioms

_EFFORT, _EFFORT_A_PART, _STEPS_A_SECOND = 30_000, 100, 3_000_000  # in Z3's steps
_LARGEST, _MAX_SUMMANDS = 30, 5_000
_SMALL = (3, 6)  # the sizes tried for a world to show


class Strategy(NamedTuple):
    """One way to put a problem to Z3."""

    laws: int = 0  # the level of the cardinality laws, from 1 for the basic ones to 3 for them all
    slots: int = 0  # for counted things, in a search for a model
    bound: int = 0  # on the number of things and of worlds
    ematching: bool = False  # universals are instantiated only with the terms at hand, which settles most proofs
    herbrand: bool = False  # and also with small terms that no formula mentions
    abstraction: int = 0  # hide the recurring parts of counted sets: 1 for all, 2 for those not about a member

    @property
    def refutes(self) -> bool:
        return not (self.slots or self.bound)


class Search:
    """For a model of some formulas. The answer is left in `satisfiable`, which is None while it is not known."""

    def __init__(
        self,
        formulas: Sequence[Expression],
        deadline: float,
        finder: IncrementalModelFinder | None = None,
        given: Sequence[Expression] = (),
        given_stats: Sequence[fol.FormulaStats] = (),
    ) -> None:
        """The `given` formulas, which several searches share, come first, so that the finder can reuse their model."""
        self.symbols, self.parts, self.counts = fol.total([*given_stats, *map(fol.stats, formulas)])
        self.given, self.stats, self.asked, self.laws = given, given_stats, formulas, theory_axioms(self.symbols)
        self.formulas, self.deadline = [*given, *formulas, *self.laws], deadline
        self.finder = finder or IncrementalModelFinder()
        self.exact = not any(each.kind == "aggregate" for each in self.symbols)
        self.satisfiable: bool | None = None
        self.strategy, self.effort, self.round = Strategy(), 0, 0  # those that last ran
        self._texts: dict[Strategy, str | None] = {}
        self._found: Structure | None = None
        self._model: Any = None
        self.patience = math.inf  # the seconds that the model finder gets before Z3 does
        self.part: tuple[Search, Sequence[int]] | None = None  # a refutation of some given formulas, and their places

    def steps(self) -> Iterator[bool]:
        """Works a little before each yield, until it knows, the time is up, or no strategy is left."""
        if self.find_model(seconds=self.patience):
            return
        spent: set[Strategy] = set()
        for round in count():
            strategies = [each for each in self._strategies(round) if each not in spent]
            for self.strategy in strategies:
                self.effort, self.round = self.first_effort * 3**round, round
                if monotonic() >= self.deadline:
                    return
                found, self._model = self.run(self.strategy, self.effort, self.deadline, round)
                if found is not None and (self.exact and not self.strategy.laws if found else self.strategy.refutes):
                    self.satisfiable = found
                    return
                if found is not None:
                    spent.add(self.strategy)
                yield True
            if not strategies:
                return

    def find_model(self, merge: bool = True, seconds: float = math.inf) -> bool:
        """Whether the model finder succeeds, without Z3."""
        return self.exact and self._take(self.finder.find([*self.given, *self.laws], self.asked, merge, seconds))

    def _take(self, model: Structure | None) -> bool:
        if model:
            self.satisfiable, self._found = True, model.copy()
        return bool(self.satisfiable)

    def blamed(self) -> list[int]:
        """The given formulas that stood in the way of the finder's last model, in the order that it met them."""
        positions = {id(each): at for at, each in enumerate(self.given)}
        return list(dict.fromkeys(positions[id(each)] for each in self.finder.blamed if id(each) in positions))

    def find_model_before(self, some: Sequence[int], seconds: float) -> bool:
        """Whether the finder succeeds if some of the given formulas are built last."""
        rest = [each for at, each in enumerate(self.given) if at not in some]
        last = [*self.asked, *[self.given[at] for at in some]]
        return self._take(self.finder.find([*rest, *self.laws], last, seconds=seconds))

    def refute_from(self, some: Sequence[int], seconds: float = 0) -> bool:
        """Whether some of the given formulas suffice for Z3's quickest strategy, or else for any in so many seconds."""
        few = Search(self.asked, self.deadline, None, [self.given[at] for at in some], [self.stats[at] for at in some])
        if seconds:
            few.deadline, few.patience = monotonic() + seconds, seconds
            run_searches(few)
        else:
            few.strategy, few.effort = Strategy(int(few.counts), ematching=True), few.first_effort
            few.satisfiable = few.run(few.strategy, few.effort, few.deadline)[0]
        if few.satisfiable is False:
            self.satisfiable, self.part = False, (few, some)
        return few.satisfiable is False

    @property
    def first_effort(self) -> int:
        return _EFFORT + _EFFORT_A_PART * self.parts

    @property
    def has_time(self) -> bool:
        """Whether Z3 could get through a first try."""
        return monotonic() + self.first_effort / _STEPS_A_SECOND < self.deadline

    def _strategies(self, round: int) -> list[Strategy]:
        laws, size = int(self.counts), min(_LARGEST, 3 + round * (round + 3) // 2)
        strategies = [Strategy(laws, ematching=True)] if round < 3 else []
        if self.counts:
            strategies += [Strategy(slots=size, bound=size), Strategy(1, abstraction=1), Strategy(1, abstraction=2)]
            strategies += [Strategy(1), Strategy(2), Strategy(3), Strategy(slots=min(_LARGEST, 3 + round))]
        else:
            strategies += [Strategy(bound=size), Strategy()]
        if 0 < round < 4:
            strategies.append(Strategy(laws, ematching=True, herbrand=True))
        depth = max(map(nesting, self.formulas)) if laws else 1
        return [each for each in strategies if each.refutes or (self.exact and each.slots**depth <= _MAX_SUMMANDS)]

    def run(self, strategy: Strategy, effort: int, deadline: float, seed: int = 0) -> Outcome:
        if strategy not in self._texts:
            formulas = self.encoded(strategy)
            self._texts[strategy] = grounded(formulas, strategy.bound) if strategy.bound else smt_assertions(formulas)
        effort *= 4 if strategy.bound else 1  # without quantifiers, steps are cheap
        text, seconds = self._texts[strategy], deadline - monotonic()
        if not text or seconds <= 0:
            return None, None
        eliminating = bool(strategy.bound and seed % 2) and any(map(_over_numbers, fol.nodes(*self.formulas)))
        return solve(text, SolverOptions(effort, seconds, seed, strategy.ematching, eliminating))

    def encoded(self, strategy: Strategy) -> list[Expression]:
        """Formulas without counts, the first of which stand for those given."""
        if strategy.slots:
            return in_slots(self.formulas, strategy.slots)
        laws = CardinalityLaws()
        formulas = with_epsilon_terms(abstracted(self.formulas) if strategy.abstraction == 1 else self.formulas)
        formulas = abstracted(formulas, only_independent=True) if strategy.abstraction == 2 else formulas
        formulas = [*map(laws.replaced, formulas), *laws.laws(strategy.laws)] if self.counts else formulas
        formulas = list(map(_with_actual_instance, formulas)) if strategy.ematching else formulas
        return with_herbrand_instances(formulas) if strategy.herbrand else formulas

    def refutes(self, formulas: Sequence[Expression], deadline: float) -> bool:
        """Whether other formulas are refuted as these were, with a little more effort."""
        other = Search(formulas, deadline)
        if monotonic() >= deadline or other.find_model(seconds=self.effort / _STEPS_A_SECOND):  # it only spares Z3
            return False
        return other.run(self.strategy, 3 * self.effort, deadline, self.round)[0] is False

    def unsat_core(self, deadline: float) -> list[int] | None:
        """Which of the given formulas the solver takes to refute these again, if it does."""
        options = SolverOptions(3 * self.effort, deadline - monotonic(), ematching=self.strategy.ematching)
        return unsat_core(text, len(self.given), options) if (text := self._texts[self.strategy]) else None

    def model(self, seconds: float) -> Structure:
        """A small model of satisfiable formulas. Shrinking Z3's model gets `seconds`, and so does reading it."""
        if self._found:
            return self._found
        model, strategy, deadline = self._model, self.strategy, monotonic() + seconds
        for trial in [Strategy(slots=size * self.counts, bound=size) for size in _SMALL if not strategy.bound]:
            found, small = self.run(trial, 3 * self.effort, deadline)
            if found:
                model, strategy = small, trial
                break
        formulas = in_slots(self.formulas, strategy.slots) if strategy.slots else self.formulas
        structure = read_model(model, formulas, monotonic() + seconds)
        for thing, weight in slots(strategy.slots):
            if (least := structure.minimize_weight(weight, formulas)) > 1:
                structure.weights[structure.value(thing, {})] = least
        structure.minimize(formulas)
        return structure


def _with_actual_instance(formula: Expression) -> Expression:
    """E-matching has no term to set off a plain fact of all worlds, such as `∀w.person(w,ann)`."""
    match formula:
        case fol.FolNode("forall", (fol.FolVar(_, fol.WORLD) as world, fact)) if not _is_quantified(fact):
            return fol.both(formula, fol.replaced(fact, world, fol.ACTUAL()))
    return formula


def _is_quantified(formula: Expression) -> bool:
    return any(each.head in fol.BINDERS for each in fol.nodes(formula))


def _over_numbers(node: fol.FolNode) -> bool:
    return node.head in fol.BINDERS and fol.sort_of(node.args[0]) == fol.REAL


def run_searches(*searches: Search, until_model: bool = False) -> None:
    """Run searches by turns, until each has ended, or if so asked until one has a model."""
    running = [each.steps() for each in searches]
    while running and not (until_model and any(each.satisfiable for each in searches)):
        running = [each for each in running if next(each, False)]
