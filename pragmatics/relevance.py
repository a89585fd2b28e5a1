"""A relevance filter before the prover, which is asked only where shared predicates leave the answer open.

Formulas can clash only where their `polarities` are opposed. The axioms lead from a predicate to others, which count as
well. A clash that rests on comparisons and equations alone is missed.

Cost: linear in the formulas, where a proof takes a millisecond or more and the first one loads the solver.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, TypeVar

from pragmatics.polarity import Polarities, polarities
from semparse import Context, Term
from semparse.grammar import RuleSet
from semparse.semantics.form import eventful_view

if TYPE_CHECKING:
    from semparse.inference import Axioms, Prover

TIMEOUT = 1.0
"""For each proof, where the caller has no prover of its own."""

_LIKELIEST = 3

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
def _own_prover(grammar: RuleSet) -> Prover:
    from semparse.inference import Prover, read_axioms

    return Prover(read_axioms(grammar.axioms), TIMEOUT)


def consequences(axioms: Axioms) -> Callable[[str], frozenset[str]]:
    """From a predicate to all that the axioms lead to: its hypernyms, and those that share an axiom with one."""
    from semparse.inference.axioms import TaxonomyLink
    from semparse.inference.taxonomy import reach

    links = {word: list(found) for word, found in axioms.implied.items()}
    laws = [(word, each) for each in axioms.formulas for word in polarities(each.formula).words]
    for word, law in (*laws, *axioms.definitions.items()):
        links.setdefault(word, []).extend(TaxonomyLink(each, law.places[0]) for each in polarities(law.formula).words)
    return lru_cache(maxsize=4096)(lambda word: frozenset(reach(word, links)))


_consequences_for = lru_cache(maxsize=4)(lambda prover: consequences(prover.axioms))
_NO_GRAMMAR = RuleSet([], "S")


class CommonGround:
    """Entailment and consistency given a context's common ground. What is not proved in time does not follow."""

    def __init__(self, context: Context) -> None:
        self.context, self.formulas = context, context.ground

    @cached_property
    def prover(self) -> Prover:
        return self.context.prover or _own_prover(self.context.grammar or _NO_GRAMMAR)

    @cached_property
    def polarities(self) -> Polarities:
        return polarities(*self.formulas)

    def above(self, words: Iterable[str]) -> frozenset[str]:
        """These words, and all that the axioms lead to from them."""
        return frozenset[str]().union(*map(_consequences_for(self.prover), words))

    def may_clash(self, one: Polarities, other: Polarities) -> bool:
        pairs = (one.positive, other.negative), (other.positive, one.negative)
        return any(said and denied and not denied.isdisjoint(self.above(said)) for said, denied in pairs)

    def may_exclude(self, one: Collection[str], other: Collection[str]) -> bool:
        """Whether the axioms make some predicate of one set disjoint from one of the other."""
        if not one or not other:
            return False
        disjoint = self.prover.axioms.disjoint
        first, second = self.above(one), self.above(other)
        groups = {id(place) for word in first - second for place in disjoint.get(word, ())}
        return any(id(place) in groups for word in second - first for place in disjoint.get(word, ()))

    def entails(self, premises: Iterable[Term], conclusion: Term) -> bool:
        """Whether the common ground and some premises entail a conclusion. The formulas may have their marks.

        The ground's generics apply by default.
        """
        from semparse.inference.normality import has_generic, normal_cases

        ground, given, wanted = self.formulas, list(map(eventful_view, premises)), eventful_view(conclusion)
        given += normal_cases([*ground, *given], wanted, self.prover) if any(map(has_generic, ground)) else []
        if len(ground) > 2 * _LIKELIEST:  # a proof from few formulas is much quicker than one from many
            (judgement,) = self.prover.quick_judge([*ground, *given], [wanted], ["entailment"])
            if judgement.verdict != "unknown":
                return judgement.verdict == "entailment"
            words = polarities(conclusion).words
            likeliest = sorted(ground, key=lambda each: words.isdisjoint(polarities(each).words))[:_LIKELIEST]
            if self.prover.entails([*likeliest, *given], wanted):
                return True
        return bool(self.prover.entails([*ground, *given], wanted))

    def consistent(self, formulas: Iterable[Term]) -> bool:
        return self.prover.consistent([*self.formulas, *map(eventful_view, formulas)]) is not False
