"""Whether a formula is true, by a conversation's world and its common ground.

The world's evaluator answers alone where it can. Otherwise the relevant entries, and the world's rows for their words,
are the premises of a question to the belief base.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from itertools import chain, filterfalse
from typing import NamedTuple
from weakref import WeakSet

from pragmatics.acts import conventions_of
from pragmatics.acts.patterns import modifiers_in
from pragmatics.conversation.common_ground import Entries, GroundEntry
from pragmatics.conversation.premises import WORLD, PremiseBuilder, PremiseSet
from pragmatics.conversation.world_premises import MAX_ROWS, WorldPremises, yielding_to
from pragmatics.discourse.declarations import declarations
from semparse import Reading, Term, UnknownNameError, World
from semparse.grammar import RuleSet
from semparse.inference import Axioms, BeliefBase, InconsistentError, Judgement
from semparse.inference.normality import NORMALITY, has_generic, normal_cases
from semparse.inference.relevance import FEW, breadth_first
from semparse.inference.signature import signature
from semparse.logic.polarity import polarities
from semparse.semantics import LogicalForm
from semparse.world import Verdict

_FEWEST, _LONG = FEW // 3, 2 * FEW  # entries
_TRUTH = {"entailment": True, "contradiction": False}


class QueryResult(NamedTuple):
    """The result of a query: a value, or None if it is not known. The basis is worked out only on demand."""

    value: object = None
    basis: Callable[[], Sequence[str]] = tuple
    undecided: Collection[bool] = ()  # the values that the prover could neither prove nor rule out


class GroundReasoner:
    """`notes` collects what may have kept an answer back. Formulas come as `for_prover` gives them."""

    def __init__(self, axioms: Axioms, timeout: float, world: World | None, grammar: RuleSet) -> None:
        self.unlisted, self.declared = conventions_of(grammar).unlisted, declarations(grammar)
        axioms = yielding_to(world, axioms) if world else axioms
        self.prover, self.world = BeliefBase(axioms, timeout, persistent=True), world
        self.relevance = self.prover.relevance
        facts = WorldPremises(world, self.relevance.details, self.unlisted) if world else None
        self.builder = PremiseBuilder(self.relevance, facts)
        self.notes: list[str] = []
        self._unmodelled = WeakSet[GroundEntry]()

    @cached_property
    def without_world(self) -> GroundReasoner:
        """What the talk alone has established."""
        view = copy(self)
        view.world, view.builder = None, self.builder.without_world()
        return view

    @contextmanager
    def limited(self, ground: Entries, seconds: float) -> Iterator[None]:
        """If the ground is long, the proofs in a block share so much processor time."""
        with self.prover.sharing(seconds if len(ground) > _LONG else math.inf):
            yield
            if not self.prover.has_time:
                self.notes.append("the time ran out, so something may have been missed")

    def in_world(self, ground: Entries, form: LogicalForm) -> Verdict | None:
        """The world's own verdict, if it has all the words, and the talk has not applied them to things it lacks."""
        if not self.world or not modifiers_in(form.eventful).isdisjoint(self.unlisted):
            return None
        relevant = list(chain.from_iterable(breadth_first(ground, self.relevance.either(form.eventful))))
        if self.builder.open_words(relevant) & words_of(form.plain):
            return None
        try:
            named = self.builder.made_up.isdisjoint(signature(form.plain).names)
            return self.world.explain(form.plain if named else self.builder.aliased(form.plain))
        except UnknownNameError:
            return None

    def entry(self, turn: int, said: str, formula: Term, reading: Reading, doubtful: bool = False) -> GroundEntry:
        return GroundEntry(formula, self.relevance.belief(formula).links, turn, said, reading, doubtful)

    def relevant(self, ground: Entries, formula: Term) -> Entries:
        """All entries that are relevant to a formula; or if they are many the whole ground, whose model is kept."""
        entries = self._reached(ground, formula)
        return list(filterfalse(self._is_doubtful, ground)) if entries is None else entries

    def _reached(self, ground: Entries, formula: Term) -> Entries | None:
        entries = self.relevance.reached(ground, formula)
        if entries and self.world:  # a world's rows both affirm and deny
            return self.relevance.reached(ground, formula, *[each.formula for each in entries])
        return entries

    def _is_doubtful(self, entry: GroundEntry) -> bool:
        """Whether the kept model does without it. With it, each question would go to the solver and time out."""
        return entry.doubtful or entry in self._unmodelled

    def premises_for(self, entries: Entries, *formulas: Term, loose: bool = True, among: Entries = ()) -> PremiseSet:
        problem = self.builder.premises_for(entries, *formulas, loose=loose, among=among)
        for name in problem.omitted:
            self.notes.append(f"the prover was not given the world's '{name}', which has over {MAX_ROWS} rows")
        return problem

    def may_follow(self, problem: PremiseSet, formulas: Sequence[Term]) -> list[bool]:
        """For each formula, False if it is sure not to follow."""
        return self.prover.may_follow(problem.premises, list(map(self.builder.translated, formulas)))

    def for_prover(self, form: LogicalForm) -> Term:
        return self.builder.descriptions_named(form.eventful)

    def truth(self, ground: Entries, form: LogicalForm) -> QueryResult:
        if (verdict := self.in_world(ground, form)) and verdict.value is not None:
            return from_world(verdict)
        return self.proved(ground, self.for_prover(form))

    def proved(self, ground: Entries, formula: Term, sought: Collection[bool] = (True, False)) -> QueryResult:
        """Whether the ground entails a formula or its negation. A value that is not `sought` may go unfound."""
        if found := _said(ground, formula):
            return found
        if not self.prover.has_time:
            return QueryResult(undecided=sought)
        if (entries := self._reached(ground, formula)) is None:
            return self._proved_among_many(ground, formula, sought)
        found = self.judged(self.premises_for(entries, formula), formula)
        is_worth_more = found.value is None and self.world and len(entries) <= _FEWEST
        if is_worth_more and any(each.vague for each in self.builder.prepared(entries, [formula])):
            return self.judged(self.premises_for(entries, formula, loose=False), formula)
        return found

    def _proved_among_many(self, ground: Entries, formula: Term, sought: Collection[bool]) -> QueryResult:
        """From the entries that the kept model has, and then from the nearest if a doubtful one is among them."""
        whole = self.premises_for(list(filterfalse(self._is_doubtful, ground)), formula)
        found = self.judged(whole, formula, sought)
        may_be_blocked = found.undecided and self.prover.has_time
        if may_be_blocked and (blocking := whole.entries_at(self.prover.obstacles(whole.premises))):
            self._unmodelled.add(blocking[0])
            return self._proved_among_many(ground, formula, sought)
        if not (doubtful := list(filter(self._is_doubtful, ground))):
            return found
        near = self.relevance.near(ground, formula, _FEWEST)
        self.notes += [f"{each} was left aside, as it could not be checked" for each in doubtful if each not in near]
        if found.value is None and any(each in near for each in doubtful):
            closer = self.judged(self.premises_for(near, formula, among=ground), formula)
            return found if closer.value is None else closer
        return found

    def by_default(self, ground: Entries, formulas: Sequence[Term]) -> list[QueryResult]:
        """Whether each follows if the generics near it hold of the things that are named."""
        rules = [each for each in ground if polarities(each.formula).negative]  # a plain fact leads no further
        linked = chain.from_iterable(breadth_first(rules, self.relevance.either(*formulas)))
        applies = any(has_generic(each.formula) for each in linked)
        return [self._by_default(ground, it) if applies and self.prover.has_time else QueryResult() for it in formulas]

    def _by_default(self, ground: Entries, formula: Term) -> QueryResult:
        problem = self.premises_for(near := self.relevance.near(ground, formula), formula)
        if not (cases := normal_cases(problem.premises, self.builder.translated(formula), self.prover)):
            return QueryResult()
        found = self.judged(problem._replace(premises=[*cases, *problem.premises]), formula)
        if found.value is None:
            return QueryResult()
        strict = self.proved(ground, formula, [not found.value]) if len(near) == FEW else QueryResult()
        if strict.undecided or strict.value == (not found.value):  # an exception may be known from afar
            return QueryResult()
        self.notes.append(f"granting {NORMALITY}")
        return found

    def each_proved(self, ground: Entries, entries: Entries, formulas: Sequence[Term]) -> list[QueryResult]:
        """Whether each formula follows. They share the premises of some entries, which hold all that is relevant."""
        found = {each: _said(ground, each) for each in formulas}
        if len(entries) > _FEWEST and (rest := [each for each in found if not found[each]]):
            problem, asked = self.premises_for(entries, *rest), list(map(self.builder.translated, rest))
            for each, it in zip(rest, self.prover.quick_judge(problem.premises, asked, ["entailment"]), strict=True):
                found[each] = None if it.verdict == "unknown" else _result(problem, it)
        return [found[each] or self.proved(ground, each, [True]) for each in formulas]

    def judged(self, problem: PremiseSet, formula: Term, sought: Collection[bool] = (True, False)) -> QueryResult:
        verdicts = [verdict for verdict, value in _TRUTH.items() if value in sought]
        try:
            judgement = self.prover.judge(problem.premises, self.builder.translated(formula), (), verdicts)
        except InconsistentError as error:
            clash = [*problem.cited(error.grounds), *map(str, error.grounds.axioms if error.grounds else ())]
            self.notes.append(f"nothing is drawn from these, which cannot all be true: {'; '.join(clash)}")
            return QueryResult()
        self.notes += filter(None, [judgement.note])
        return _result(problem, judgement)


def _said(ground: Entries, formula: Term) -> QueryResult | None:
    return next((QueryResult(True, [str(each)].copy) for each in ground if formula in each.conjuncts), None)


def _result(problem: PremiseSet, judgement: Judgement) -> QueryResult:
    is_unknown = judgement.verdict == "unknown"
    undecided = [value for verdict, value in _TRUTH.items() if is_unknown and verdict not in judgement.ruled_out]
    return QueryResult(_TRUTH.get(judgement.verdict), lambda: problem.cited(judgement.grounds), undecided)


def words_of(formula: Term) -> set[str]:
    return {name for name, _ in signature(formula).predicates}


def from_world(verdict: Verdict) -> QueryResult:
    return QueryResult(verdict.value, lambda: [f"{WORLD}: {verdict.reason}" if verdict.reason else WORLD])
