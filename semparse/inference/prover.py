"""The questions that can be asked of formulas: what follows, what is consistent, and what is equivalent."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import count

from semparse.errors import SemparseError, series
from semparse.inference.axiom_selection import AxiomSelector
from semparse.inference.axioms import Axioms
from semparse.inference.calendar import with_calendar
from semparse.inference.defaults import with_defaults
from semparse.inference.model_finder import IncrementalModelFinder
from semparse.inference.normal_form import Normalizer, common_arity
from semparse.inference.problem import ClassicalFormula, Grounds, Problem
from semparse.inference.search import Search, run_searches
from semparse.inference.signature import PredicateKey
from semparse.inference.theories import MODAL_LOGICS
from semparse.limits import nesting_limit
from semparse.logic import TRUE, Const, Free, Op, Term, apply, is_lambda, reduce, subterms
from semparse.logic.partiality import conceding, conditions
from semparse.logic.steps import ATTITUDES, de_re

VERDICTS = ("entailment", "contradiction")


class InconsistentError(SemparseError):
    """The premises cannot all be true."""

    def __init__(self, message: str, grounds: Grounds | None = None) -> None:
        super().__init__(message)
        self.grounds = grounds

    @classmethod
    def of(cls, grounds: Grounds, premises: Iterable[object]) -> InconsistentError:
        named = [f'premise {at + 1} "{each}"' for at, each in enumerate(premises) if at in grounds.premises]
        named += [f"the axiom {each}" for each in grounds.axioms]
        clash = " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))
        tail = {1: "cannot be true", 2: "cannot both be true"}.get(len(named), "cannot all be true")
        return cls(f"the {'premises' if grounds.premises else 'axioms'} are inconsistent: {clash} {tail}", grounds)


@dataclass(frozen=True)
class Judgement:
    """Whether a hypothesis follows. Its grounds and countermodels are computed on first use."""

    verdict: str  # entailment, contradiction, neutral or unknown
    note: str = ""  # what was left undecided
    _grounds: Callable[[], Grounds] | None = field(default=None, repr=False, compare=False)
    _countermodels: Mapping[str, Callable[..., str | None]] = field(default_factory=dict, repr=False, compare=False)
    defeasible: bool = False  # whether it rests on a default
    partial: bool = False  # whether it rests on a doubtful reading, or leaves a premise aside
    proved: tuple[Sequence[Term], Term] | None = field(default=None, repr=False, compare=False)  # with what is granted
    ruled_out: Collection[str] = field(default=(), repr=False, compare=False)  # of the verdicts, if it is unknown

    @cached_property
    def grounds(self) -> Grounds | None:
        """The premises and axioms that the proof of an entailment or a contradiction uses."""
        return self._grounds() if self._grounds else None

    @cached_property
    def countermodels(self) -> dict[str, str]:
        """For a neutral verdict, a world that refutes `entailment` and one for `contradiction`, unless too large."""
        return {verdict: text for verdict, world in self._countermodels.items() if (text := world()) is not None}

    def restricted_countermodel(self, verdict: str, predicates: Collection[PredicateKey]) -> str | None:
        """A countermodel's reduct to these predicates. The caller must check that it is still a countermodel."""
        return self._countermodels[verdict](predicates)


@dataclass(frozen=True)
class Equivalence:
    """Whether two formulas have the same value in every world."""

    verdict: str  # equivalent, different or unknown
    note: str = ""  # how they differ, or what was left undecided
    _world: Callable[[], str | None] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def world(self) -> str | None:
        """The text of a world that tells them apart, unless it is too large."""
        return self._world() if self._world else None


class Prover:
    """Formulas may be partial. Each question gets `timeout` seconds, and so does each explanation.

    A prover is not thread-safe. It reuses its model for premises that share a prefix with the last question's.
    """

    cache_size = 1024  # in formulas

    def __init__(self, axioms: Axioms, timeout: float, modal: str = "D") -> None:
        if not timeout > 0:
            raise SemparseError(f"the time limit must be above 0 seconds, not {timeout}")
        if modal not in MODAL_LOGICS:
            raise SemparseError(f"no modal logic '{modal}': there are {series(list(MODAL_LOGICS))}")
        self.axioms, self.timeout, self.modal = axioms, timeout, modal
        self._selector = AxiomSelector(axioms)
        self._finder = IncrementalModelFinder()
        self._classical = lru_cache(self.cache_size)(self._make_classical)

    def has_axioms_for(self, word: str) -> bool:
        return word in self._selector.names or word in self.axioms.same or word in self.axioms.opposite

    def __reduce__(self) -> tuple[type[Prover], tuple[object, ...]]:
        return Prover, (self.axioms, self.timeout, self.modal)

    def _make_classical(self, formula: Term, is_plural: bool = False) -> ClassicalFormula:
        normalizer = Normalizer(self.axioms.definitions)
        formula = normalizer.prepared(with_defaults(de_re(formula, {*ATTITUDES, *self.axioms.closed})), is_plural)
        return ClassicalFormula(conditions(with_calendar(formula)), tuple(normalizer.used), normalizer.plural)

    def _problem(self, premises: Iterable[Term], *questions: Term) -> Problem:
        formulas = [*premises, *questions]
        found = list(map(self._classical, formulas))
        if any(each.plural for each in found):  # then `atom` has its fixed meaning in them all
            found = [self._classical(each, True) for each in formulas]
        stated = len(found) - len(questions)
        return Problem(self._selector, self._finder, found[:stated], found[stated:], self.timeout, self.modal)

    def _run(self, problem: Problem, *searches: Search) -> None:
        run_searches(*searches)

    def _why_undecided(self, search: Search) -> str:
        return f"within {self.timeout:g} s" if search.exact else "as sums, averages and extremes are not interpreted"

    @nesting_limit("the formula")
    def judge(
        self,
        premises: Iterable[Term],
        hypothesis: Term,
        originals: Sequence[object] = (),
        sought: Collection[str] = VERDICTS,
    ) -> Judgement:
        """What the premises presuppose is taken as true. What the hypothesis presupposes must follow from them.

        A verdict is proved if it has no countermodel. An error quotes the premises from `originals`, if given.
        With one verdict `sought`, `neutral` says only that it does not hold, and the premises are not checked.
        """
        premises = list(premises)
        problem = self._problem(premises, hypothesis)
        cases = {verdict: problem.case(0, verdict != "entailment") for verdict in sought}
        searches = {verdict: problem.search(case) for verdict, case in cases.items()}
        self._run(problem, *searches.values())
        proved = [verdict for verdict, search in searches.items() if search.satisfiable is False]
        if len(proved) == 2:
            raise InconsistentError.of(problem.grounds(searches.values()), originals or premises)
        undecided = {verdict: search for verdict, search in searches.items() if search.satisfiable is None}
        why = "".join(map(self._why_undecided, list(undecided.values())[:1]))
        if proved:
            note = f"the premises could not be shown consistent {why}" if undecided and premises else ""
            grounds = partial(problem.grounds, [searches[proved[0]]], cases[proved[0]])
            return Judgement(proved[0], note, grounds, proved=(premises, hypothesis))
        if undecided:
            note = f"{' and '.join(undecided)} could be neither proved nor ruled out {why}"
            return Judgement("unknown", note, ruled_out=searches.keys() - undecided)
        if conceding(hypothesis) and (denial := problem.search(problem.questions[0].conditions.false)).find_model():
            searches["entailment"] = denial  # more telling than a world where only existential import fails
        worlds = {verdict: partial(problem.countermodel, search) for verdict, search in searches.items()}
        return Judgement("neutral", _countermodels=worlds)

    def fresh_constants(self, stem: str, formulas: Iterable[Term]) -> Iterator[Const]:
        """`stem1`, `stem2` and so on, skipping the names that the formulas or the axioms use."""
        taken = {part.name for each in formulas for part in subterms(each) if isinstance(part, Const | Free)}
        names = (f"{stem}{number}" for number in count(1))
        return (Const(name) for name in names if name not in taken and name not in self._selector.names)

    def require_sorts(self, formulas: Iterable[Term]) -> None:
        """Raises an error if an axiom might apply to the formulas, but its variables' sorts are unknown."""
        self._selector.event_insertion.require_sorts(formulas)

    @nesting_limit("the formula")
    def consistent(self, formulas: Iterable[Term]) -> bool | None:
        """Whether they can all be true, or None if that is not known in time."""
        problem = self._problem(formulas)
        self._run(problem, search := problem.search())
        return search.satisfiable

    @nesting_limit("the formula")
    def entails(self, premises: Iterable[Term], conclusion: Term) -> bool | None:
        """None if it is not known in time. Anything follows from inconsistent premises."""
        problem = self._problem(premises, conclusion)
        self._run(problem, search := problem.search(problem.case(0, False)))
        return None if search.satisfiable is None else not search.satisfiable

    @nesting_limit("the formula")
    def compare(self, first: Term, second: Term, premises: Iterable[Term] = ()) -> Equivalence:
        """Equivalence given the premises. Functions, such as wh-questions, are applied to fresh constants."""
        arity = common_arity(first, second) if any(is_lambda(reduce(each)) for each in (first, second)) else 0
        if arity is None:
            return Equivalence("different", "they have different types")
        premises = list(premises)
        names = self.fresh_constants("argument", [first, second, *premises])
        args = [next(names) for _ in range(arity)]
        problem = self._problem(premises, apply(first, *args), apply(second, *args))
        one, other = (each.conditions for each in problem.questions)
        opposite_values: dict[str, tuple[Term, Term]] = {
            "the first is true and the second false": (one.true, other.false),
            "the first is false and the second true": (one.false, other.true),
        }
        truth_value_gaps: dict[str, tuple[Term, Term]] = {
            "only the first has a value": (one.defined, Op("not", (other.defined,))),
            "only the second has a value": (other.defined, Op("not", (one.defined,))),
        }
        # These put every predicate of both formulas in the countermodel's signature.
        tautologies = [Op("or", (each.true, Op("not", (each.true,)))) for each in (one, other) if each.defined != TRUE]
        undecided: list[Search] = []
        for cases in [opposite_values] if one.defined == other.defined else [opposite_values, truth_value_gaps]:
            searches = {how: problem.search(*case, *tautologies) for how, case in cases.items()}
            run_searches(*searches.values(), until_model=True)
            for how, search in searches.items():
                if search.satisfiable:
                    return Equivalence("different", how, partial(problem.nonempty_countermodel, search))
            undecided += [each for each in searches.values() if each.satisfiable is None]
        if undecided:
            why = self._why_undecided(undecided[0])
            return Equivalence("unknown", f"they could be neither proved equivalent nor told apart {why}")
        return Equivalence("equivalent")

    @nesting_limit("the formula")
    def export(self, premises: Iterable[Term], hypothesis: Term, notation: str) -> str:
        """The question whether the hypothesis follows, with the axioms that bear on it, in `tptp` or `smtlib`."""
        return self._problem(premises, hypothesis).export(notation)
