"""The belief base that `entail`, `talk` and the pragmatic layers all ask: a prover for premises that may be many.

Each question comes with its premises, so to tell or to retract is to ask with a longer list or a shorter one. The base
keeps a model of them, and mends it by the difference. Among many premises, a question goes through stages:

1. The model is repaired to be a counterexample. Most questions are left open, and end here.
2. The premises that blocked the repair are the *core*, and go to Z3's quickest strategy. If they prove nothing, the
   question is built before them. Whatever blocks that joins the core, and so on.
3. The core and the premises in much the same words go to every strategy, and last all the premises do.

Invariant: no verdict differs from one that the plain prover reaches.
Cost: a few set operations for each premise, until the last stage.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from importlib import import_module
from time import monotonic, process_time

from semparse.inference import expressions as fol
from semparse.inference.axioms import Axiom, Axioms
from semparse.inference.model_finder import PersistentModelFinder
from semparse.inference.problem import Grounds, Problem
from semparse.inference.prover import VERDICTS, InconsistentError, Judgement, Prover
from semparse.inference.relevance import FEW, RelevanceFilter
from semparse.inference.search import Search, run_searches
from semparse.limits import nesting_limit
from semparse.logic import Term

_NOGOODS = 64  # sets of premises that are known to clash
_ROUNDS = 6  # of the second stage
_SHARE, _LEAST = 1 / 2, 0.001  # of the time that is left, for a step that others may follow; and in seconds


class BeliefBase(Prover):
    """A `persistent` base keeps its model wherever the premises change, so its countermodels depend on its history.

    Any other keeps it only for the premises that begin as the last ones did.
    """

    cache_size = 16_384

    def __init__(self, axioms: Axioms, timeout: float, modal: str = "D", persistent: bool = False) -> None:
        super().__init__(axioms, timeout, modal)
        self.persistent, self._kept, self._held = persistent, PersistentModelFinder(), set[Term]()
        self._nogoods = deque[tuple[set[Term], tuple[Axiom, ...]]](maxlen=_NOGOODS)
        self._deadline = math.inf

    def __reduce__(self) -> tuple[type[Prover], tuple[object, ...]]:
        return BeliefBase, (self.axioms, self.timeout, self.modal, self.persistent)

    @cached_property
    def relevance(self) -> RelevanceFilter:
        return RelevanceFilter(self.axioms)

    @contextmanager
    def sharing(self, seconds: float) -> Iterator[None]:
        """The questions in a block share so much processor time. Once it is spent, all are left undecided."""
        if seconds < math.inf:
            import_module("z3")  # which would take half of that time
        outer, self._deadline = self._deadline, process_time() + seconds
        try:
            yield
        finally:
            self._deadline = outer

    @property
    def has_time(self) -> bool:
        return process_time() < self._deadline

    def judge(
        self,
        premises: Iterable[Term],
        hypothesis: Term,
        originals: Sequence[object] = (),
        sought: Collection[str] = VERDICTS,
    ) -> Judgement:
        """A persistent base remembers the latest sets of premises that clashed, and knows them again at once."""
        premises = list(premises)
        positions = {each: at for at, each in enumerate(premises)}
        for nogood, axioms in self._nogoods:
            if positions.keys() >= nogood:
                clash = Grounds(tuple(sorted(positions[each] for each in nogood)), axioms)
                raise InconsistentError.of(clash, originals or premises)
        try:
            return super().judge(premises, hypothesis, originals, sought)
        except InconsistentError as error:
            if self.persistent and error.grounds and error.grounds.premises:
                self._nogoods.append(({premises[at] for at in error.grounds.premises}, error.grounds.axioms))
            raise

    def consistent(self, formulas: Iterable[Term]) -> bool | None:
        return super().consistent(formulas) if self.has_time else None

    def entails(self, premises: Iterable[Term], conclusion: Term) -> bool | None:
        return super().entails(premises, conclusion) if self.has_time else None

    @nesting_limit("the formula")
    def quick_judge(
        self, premises: Iterable[Term], formulas: Sequence[Term], verdicts: Collection[str]
    ) -> list[Judgement]:
        """For each formula, one of the verdicts, `neutral` if all are ruled out, or `unknown` after stage 2."""
        problem = self._problem(premises, *formulas)

        def judged(at: int) -> Judgement:
            undecided = False
            for verdict in verdicts:
                self._repair(search := problem.search(case := problem.case(at, verdict != "entailment")))
                if search.satisfiable is False:
                    return Judgement(verdict, "", partial(problem.grounds, [search], case))
                undecided = undecided or not search.satisfiable
            return Judgement("unknown" if undecided else "neutral")

        return list(map(judged, range(len(formulas))))

    @nesting_limit("the formula")
    def may_follow(self, premises: Iterable[Term], formulas: Sequence[Term]) -> list[bool]:
        """For each formula, False if it is sure not to follow. One model rules out most, without the solver."""
        return self._problem(premises, *formulas).true_in_a_model()

    @nesting_limit("the formula")
    def obstacles(self, premises: Iterable[Term]) -> list[int]:
        """The positions of the premises that keep a model of them all from being built. Empty if there is one."""
        search = (problem := self._problem(premises)).search()
        return [] if search.find_model() else [at for at in search.blamed() if at < len(problem.premises)]

    def _problem(self, premises: Iterable[Term], *questions: Term) -> Problem:
        """The kept model is for the whole of the premises: a selection from them would evict it."""
        problem = super()._problem(premises := list(premises), *questions)
        if self.persistent and len(premises) > FEW:
            held = len(self._held)
            if len(premises) > 2 * held or len(self._held.intersection(premises)) >= min(held / 2, 3 * FEW):
                problem.finder, self._held = self._kept, set(premises)
        return problem

    def _run(self, problem: Problem, *searches: Search) -> None:
        if len(problem.premises) <= FEW and not self.is_shared:
            return run_searches(*searches)
        cores = [self._repair(each) for each in searches]
        for search, core in zip(searches, cores, strict=True):
            if search.satisfiable is None and self.has_time and not search.refute_from(_with_kin(search, core, 1)):
                search.refute_from(_with_kin(search, core, 0), min(self._share, self.timeout * _SHARE))
        left = [each for each in searches if each.satisfiable is None]
        if left and problem.finder is self._kept and not self.is_shared and not problem.search().find_model():
            self._kept.reset()  # things that a former premise merged stay one, which may be all that is in the way
            for search in left:
                self._repair(search)
            left = [each for each in left if each.satisfiable is None]
        for search in left:
            search.deadline, search.patience = min(search.deadline, monotonic() + self._share), self._share
        return run_searches(*[each for each in left if each.has_time or not self.is_shared])

    def _repair(self, search: Search) -> list[int]:
        """The first two stages. Returns the core."""
        core: list[int] = []
        if not search.exact or not self.has_time or search.find_model(False, self._share):
            return core
        for round in range(_ROUNDS):
            new = [at for at in search.blamed() if at not in core]
            core += new
            if (round and not new) or search.refute_from(core) or not self.has_time:
                break
            if not round and (search.refute_from(_with_kin(search, core, 0)) or search.find_model(True, self._share)):
                break
            if core and search.find_model_before(core, self._share):
                break
        return core

    @property
    def is_shared(self) -> bool:
        return self._deadline < math.inf

    @property
    def _share(self) -> float:
        return max(_SHARE * (self._deadline - process_time()), _LEAST)

    def _why_undecided(self, search: Search) -> str:
        return "in the time that was left" if search.exact and self.is_shared else super()._why_undecided(search)


def _with_kin(search: Search, core: list[int], strangers: int) -> list[int]:
    """The core, the bare equations, and each given formula with at most so many other symbols.

    A failed repair blames only the choices that it met, so a proof may need these too.
    """
    known = set(fol.symbols(*search.asked)).union(*[search.stats[at].symbols for at in core])

    def is_kin(symbols: list[fol.FolSymbol]) -> bool:
        return len(set(symbols) - known) <= strangers or not any(each.args for each in symbols)

    return [at for at, each in enumerate(search.stats) if is_kin(each.symbols)]
