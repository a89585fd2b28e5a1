"""Questions for the prover, asked only where the words that formulas share leave the answer open.

Formulas can clash only where their `signs` do. The axioms lead from a word to others, which count as well. A clash that
rests on comparisons and equations alone is missed.

Cost: linear in the formulas, where a proof takes a millisecond or more and the first one loads the solver.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, TypeVar

from pragmatics.signs import Signs, signs
from semparse import Context, Term
from semparse.grammar import RuleSet
from semparse.semantics.form import eventful_view

if TYPE_CHECKING:
    from semparse.inference import Axioms, Prover

TIMEOUT = 1.0
"""For each proof, where the caller has no prover of its own."""

_LIKELIEST = 3

Made = TypeVar("Made")


def remembered(make: Callable[[RuleSet], Made]) -> Callable[[RuleSet], Made]:
    """Keeps what was made of the last grammar, which has no hash."""
    last: list[tuple[RuleSet, Made]] = []

    @wraps(make)
    def made(grammar: RuleSet) -> Made:
        if not last or last[0][0] is not grammar:
            last[:] = [(grammar, make(grammar))]
        return last[0][1]

    return made


@remembered
def _own_prover(grammar: RuleSet) -> Prover:
    from semparse.inference import Prover, read_axioms

    return Prover(read_axioms(grammar.axioms), TIMEOUT)


class Taxonomy:
    """Where some axioms lead from a word."""

    def __init__(self, axioms: Axioms) -> None:
        self.axioms, self.mates = axioms, defaultdict[str, set[str]](set)
        for axiom in self.axioms.formulas:
            for word in (words := signs(axiom.formula).words):
                self.mates[word] |= words
        for word, definition in self.axioms.definitions.items():
            self.mates[word] |= signs(definition.formula).words
        self.above = lru_cache(maxsize=4096)(self._above)

    def _above(self, word: str) -> frozenset[str]:
        found, stack = {word}, [word]
        while stack:
            word = stack.pop()
            new = {link.word for link in self.axioms.implied.get(word, ())}.union(self.mates.get(word, ())) - found
            found |= new
            stack += new
        return frozenset(found)


@lru_cache(maxsize=4)
def _taxonomy(prover: Prover) -> Taxonomy:
    return Taxonomy(prover.axioms)


_NO_GRAMMAR = RuleSet([], "S")


class Oracle:
    """What follows from a context's common ground. What is not proved in time is taken not to follow."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @cached_property
    def prover(self) -> Prover:
        return self.context.prover or _own_prover(self.context.grammar or _NO_GRAMMAR)

    @cached_property
    def ground(self) -> Signs:
        return signs(*self.context.ground)

    def above(self, words: Iterable[str]) -> frozenset[str]:
        """These words, and all that the axioms lead to from them."""
        return frozenset[str]().union(*map(_taxonomy(self.prover).above, words))

    def may_clash(self, one: Signs, other: Signs) -> bool:
        pairs = (one.positive, other.negative), (other.positive, one.negative)
        return any(said and denied and not denied.isdisjoint(self.above(said)) for said, denied in pairs)

    def may_exclude(self, one: Collection[str], other: Collection[str]) -> bool:
        """Whether the axioms keep the things of some word apart from those of another."""
        if not one or not other:
            return False
        disjoint = self.prover.axioms.disjoint
        first, second = self.above(one), self.above(other)
        groups = {id(place) for word in first - second for place in disjoint.get(word, ())}
        return any(id(place) in groups for word in second - first for place in disjoint.get(word, ()))

    def entails(self, premises: Iterable[Term], conclusion: Term) -> bool:
        """With the common ground. The formulas may still have their marks."""
        ground, given, wanted = self.context.ground, list(map(eventful_view, premises)), eventful_view(conclusion)
        if len(ground) > 2 * _LIKELIEST:  # a proof from few formulas is much quicker than one from many
            (judgement,) = self.prover.glance([*ground, *given], [wanted], ["entailment"])
            if judgement.verdict != "unknown":
                return judgement.verdict == "entailment"
            words = signs(conclusion).words
            likeliest = sorted(ground, key=lambda each: words.isdisjoint(signs(each).words))[:_LIKELIEST]
            if self.prover.entails([*likeliest, *given], wanted):
                return True
        return bool(self.prover.entails([*ground, *given], wanted))

    def consistent(self, formulas: Iterable[Term]) -> bool:
        return self.prover.consistent([*self.context.ground, *map(eventful_view, formulas)]) is not False
