"""A conversation's knowledge base: whether a formula is true, by the world and the common ground.

The world's evaluator answers alone where it can. Most other formulas are left open, which one model of the whole
ground shows: it is kept from turn to turn. A proof is sought first from the formulas that stood in the way of
such a model, then with the nearest too, and last from all.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

from pragmatics.acts import conventions_of
from pragmatics.acts.patterns import modifiers_in
from pragmatics.conversation.common_ground import Entries, GroundEntry, RelevanceFilter, breadth_first, nearest
from pragmatics.conversation.premises import WORLD, PremiseBuilder, PremiseSet
from pragmatics.conversation.world_premises import MAX_ROWS, WorldPremises
from pragmatics.discourse.declarations import declarations
from pragmatics.polarity import Polarities
from semparse import Term, UnknownNameError, World
from semparse.grammar import RuleSet
from semparse.inference import Axioms, InconsistentError, Judgement, Prover
from semparse.inference.normality import NORMALITY, has_generic, normal_cases
from semparse.inference.signature import signature
from semparse.logic import connect
from semparse.semantics import LogicalForm
from semparse.world import Verdict

FEW = 16

_STAGES = (FEW // 3, FEW, 3 * FEW)
_TRUTH = {"entailment": True, "contradiction": False}


class QueryResult(NamedTuple):
    """The result of a query: a value, or None if it is not known. The basis is worked out only on demand."""

    value: object = None
    basis: Callable[[], Sequence[str]] = tuple
    undecided: bool = False  # the prover gave up


class KnowledgeBase:
    """`notes` collects what may have kept an answer back. Formulas come as `for_prover` gives them."""

    def __init__(self, axioms: Axioms, timeout: float, world: World | None, grammar: RuleSet) -> None:
        self.unlisted, self.declared = conventions_of(grammar).unlisted, declarations(grammar)
        if world:  # it has the last word on its own names
            axioms = replace(axioms, named={k: v for k, v in axioms.named.items() if world.model.denotation(k) is None})
        self.prover, self.world = Prover(axioms, timeout), world
        self.relevance = RelevanceFilter(axioms)
        facts = WorldPremises(world, self.relevance.details, self.unlisted) if world else None
        self.builder = PremiseBuilder(self.relevance, facts)
        self.notes: list[str] = []

    @cached_property
    def _persistent(self) -> Prover:
        """The prover for premises that hold the whole ground. It keeps its model from turn to turn."""
        return Prover(self.prover.axioms, self.prover.timeout, persistent=True)

    @cached_property
    def without_world(self) -> KnowledgeBase:
        """What the talk alone has established."""
        view = copy(self)
        view.world, view.builder = None, self.builder.without_world()
        vars(view).pop("_persistent", None)
        return view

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

    def near(self, ground: Entries, formula: Term, most: int = FEW) -> list[GroundEntry]:
        """The entries that are relevant to a formula, or the nearest if there are many."""
        links = self.relevance.either(formula)
        if (entries := _at_most(most, ground, links)) is None:
            entries = list(islice(nearest(ground, links, signature(formula)), most))
        return sorted(entries, key=attrgetter("turn"))

    def relevant(self, ground: Entries, formula: Term) -> Entries:
        """All entries that are relevant to a formula; or if they are many the whole ground, whose model is kept."""
        entries = _at_most(FEW, ground, self.relevance.either(formula))
        if entries and self.world:  # a world's rows both affirm and deny
            entries = _at_most(FEW, ground, self.relevance.either(formula, *[each.formula for each in entries]))
        return self._trusted(ground, formula) if entries is None else sorted(entries, key=attrgetter("turn"))

    def _trusted(self, ground: Entries, formula: Term) -> Entries:
        """Without the distant entries whose consistency is unknown, which would make each proof time out."""
        if not (doubtful := {each for each in ground if each.doubtful}):
            return ground
        doubtful.difference_update(self.near(ground, formula, _STAGES[0]))
        self.notes += [f"{each} was left aside, as it could not be checked" for each in ground if each in doubtful]
        return [each for each in ground if each not in doubtful]

    def premises_for(self, entries: Entries, *formulas: Term, loose: bool = True, among: Entries = ()) -> PremiseSet:
        problem = self.builder.premises_for(entries, *formulas, loose=loose, among=among)
        for name in problem.omitted:
            self.notes.append(f"the prover was not given the world's '{name}', which has over {MAX_ROWS} rows")
        return problem

    def may_follow(self, problem: PremiseSet, formulas: Sequence[Term]) -> list[bool]:
        """For each formula, False if it is sure not to follow."""
        return self._prover(problem).may_follow(problem.premises, list(map(self.builder.translated, formulas)))

    def _prover(self, problem: PremiseSet) -> Prover:
        return self._persistent if len(problem.entries) > FEW else self.prover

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
        entries = self.relevant(ground, formula)
        whole = self.premises_for(entries, formula)
        if len(entries) <= _STAGES[0]:
            found = self.judged(whole, formula)
            if found.value is None and self.world and any(it.vague for it in self.builder.prepared(entries, [formula])):
                return self.judged(self.premises_for(entries, formula, loose=False), formula)
            return found
        if not (found := self._quickly_judged(whole, [formula], sought)[0]).undecided:
            return found
        translated, opposites = self.builder.translated(formula), [not each for each in sought]
        if (blamed := self._prover(whole).conflicting_premises(whole.premises, translated, opposites)) is None:
            return QueryResult()
        for some in self._stages(entries, formula, whole.entries_at(blamed)):
            found = self.judged(self.premises_for(some, formula, among=entries), formula, self.prover)
            if found.value is not None:
                return found
            if found.undecided:  # each longer one would run out of time too
                break
        return self.judged(whole, formula)

    def by_default(self, ground: Entries, formula: Term) -> QueryResult:
        """Whether it follows if the generics near it hold of the things that are named."""
        if not any(has_generic(each.formula) for each in ground):
            return QueryResult()
        problem = self.premises_for(self.near(ground, formula), formula)
        if not (cases := normal_cases(problem.premises, self.builder.translated(formula), self.prover)):
            return QueryResult()
        found = self.judged(problem._replace(premises=[connect("and", *cases), *problem.premises]), formula)
        self.notes += [f"granting {NORMALITY}"] if found.value is not None else []
        return found

    def each_proved(self, ground: Entries, entries: Entries, formulas: Sequence[Term]) -> list[QueryResult]:
        """Whether each formula follows. They share the premises of some entries, which hold all that is relevant."""
        found = {each: _said(ground, each) for each in formulas}
        if len(entries) > _STAGES[0] and (rest := [each for each in found if not found[each]]):
            glanced = zip(rest, self._quickly_judged(self.premises_for(entries, *rest), rest, [True]), strict=True)
            found |= {each: result for each, result in glanced if result.value}
        return [found[each] or self.proved(ground, each, [True]) for each in formulas]

    def leaves_open(self, ground: Entries, formula: Term) -> bool:
        """Whether the kept model shows at once that neither a formula nor its negation follows."""
        if any(each.doubtful for each in ground) or len(entries := self.relevant(ground, formula)) <= FEW:
            return False
        (found,) = self._quickly_judged(self.premises_for(entries, formula), [formula], (True, False))
        return found.value is None and not found.undecided

    def _quickly_judged(self, problem: PremiseSet, formulas: list[Term], sought: Collection[bool]) -> list[QueryResult]:
        verdicts = [verdict for verdict, value in _TRUTH.items() if value in sought]
        asked = list(map(self.builder.translated, formulas))
        return [_result(problem, each) for each in self._prover(problem).quick_judge(problem.premises, asked, verdicts)]

    def _stages(self, entries: Entries, formula: Term, blamed: list[GroundEntry]) -> Iterator[list[GroundEntry]]:
        """Growing sets of entries to try, since a proof from few is much quicker than one from many."""
        yield blamed
        tried = len(blamed)
        for most in _STAGES:
            if len(entries) > 2 * most and len(some := {*blamed, *self.near(entries, formula, most)}) > tried:
                yield [each for each in entries if each in some]
                tried = len(some)

    def judged(self, problem: PremiseSet, formula: Term, prover: Prover | None = None) -> QueryResult:
        try:
            judgement = (prover or self._prover(problem)).judge(problem.premises, self.builder.translated(formula))
        except InconsistentError as error:
            clash = [*problem.cited(error.grounds), *map(str, error.grounds.axioms if error.grounds else ())]
            self.notes.append(f"nothing is drawn from these, which cannot all be true: {'; '.join(clash)}")
            return QueryResult()
        self.notes += filter(None, [judgement.note])
        return _result(problem, judgement)


def _said(ground: Entries, formula: Term) -> QueryResult | None:
    return next((QueryResult(True, [str(each)].copy) for each in ground if formula in each.conjuncts), None)


def _result(problem: PremiseSet, judgement: Judgement) -> QueryResult:
    verdict = judgement.verdict
    return QueryResult(_TRUTH.get(verdict), lambda: problem.cited(judgement.grounds), verdict == "unknown")


def _at_most(most: int, ground: Entries, links: Polarities) -> list[GroundEntry] | None:
    """The entries that some links reach, if they are so few."""
    found = list(islice(chain.from_iterable(breadth_first(ground, links)), most + 1))
    return found if len(found) <= most else None


def words_of(formula: Term) -> set[str]:
    return {name for name, _ in signature(formula).predicates}


def from_world(verdict: Verdict) -> QueryResult:
    return QueryResult(verdict.value, lambda: [f"{WORLD}: {verdict.reason}" if verdict.reason else WORLD])
