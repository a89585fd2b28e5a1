"""What the layers ask of a context's common ground. They ask only where its `relevance` filter leaves the answer open.

That filter is linear in the formulas, where a proof takes a millisecond or more and the first one loads the solver.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, wraps
from typing import TYPE_CHECKING, TypeVar

from semparse import Context, Term
from semparse.grammar import RuleSet
from semparse.logic.polarity import Polarities, polarities
from semparse.semantics.form import eventful_view

if TYPE_CHECKING:
    from semparse.inference import BeliefBase

TIMEOUT = 1.0
"""For each proof, where the caller has no prover of its own."""

Made = TypeVar("Made")


def cached_per_grammar(make: Callable[[RuleSet], Made]) -> Callable[[RuleSet], Made]:
    """Caches a function of a grammar for the latest two: strict and loose. A grammar has no hash for `lru_cache`."""
    latest: deque[tuple[RuleSet, Made]] = deque(maxlen=2)

    @wraps(make)
    def made(grammar: RuleSet) -> Made:
        if not any(known is grammar for known, _ in latest):
            latest.append((grammar, make(grammar)))
        return next(value for known, value in latest if known is grammar)

    return made


@cached_per_grammar
def _own_base(grammar: RuleSet) -> BeliefBase:
    from semparse.inference import BeliefBase, read_axioms

    return BeliefBase(read_axioms(grammar.axioms), TIMEOUT)


_NO_GRAMMAR = RuleSet([], "S")


class CommonGround:
    """Entailment and consistency given a context's common ground. What is not proved in time does not follow."""

    def __init__(self, context: Context) -> None:
        self.context, self.formulas = context, context.ground

    @cached_property
    def prover(self) -> BeliefBase:
        return self.context.prover or _own_base(self.context.grammar or _NO_GRAMMAR)

    @cached_property
    def polarities(self) -> Polarities:
        return polarities(*self.formulas)

    def above(self, words: Iterable[str]) -> frozenset[str]:
        return self.prover.relevance.above(words)

    def may_clash(self, one: Polarities, other: Polarities) -> bool:
        is_possible = (one.positive and other.negative) or (other.positive and one.negative)  # else no axioms are read
        return bool(is_possible) and self.prover.relevance.may_clash(one, other)

    def may_exclude(self, one: Collection[str], other: Collection[str]) -> bool:
        return bool(one and other) and self.prover.relevance.may_exclude(one, other)

    def entails(self, premises: Iterable[Term], conclusion: Term) -> bool:
        """Whether the common ground and some premises entail a conclusion. The formulas may have their marks.

        The ground's generics apply by default.
        """
        from semparse.inference.normality import has_generic, normal_cases

        ground, given, wanted = self.formulas, list(map(eventful_view, premises)), eventful_view(conclusion)
        if any(map(has_generic, ground)):
            given += normal_cases([*ground, *given], wanted, self.prover)
        return bool(self.prover.entails([*ground, *given], wanted))

    def consistent(self, formulas: Iterable[Term]) -> bool:
        return self.prover.consistent([*self.formulas, *map(eventful_view, formulas)]) is not False
