"""From readings to an argument: the formulas of its premises and of its hypothesis, as the prover takes them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from semparse.errors import SemparseError
from semparse.logic import TRUE, Bind, Op, Term, conjuncts, connect, instantiate, is_lambda, parts, subterms
from semparse.logic.partiality import answered
from semparse.semantics.contribution import without_uniqueness
from semparse.semantics.progression import retold_denials, without_denials
from semparse.semantics.reading import Reading, asserted

if TYPE_CHECKING:
    from semparse.inference import Prover


@dataclass(frozen=True)
class Argument:
    premises: list[Term]
    hypothesis: Term
    readings: Sequence[Reading]  # of the premises and hypothesis that were sentences
    hypothesis_reading: Reading | None

    @property
    def all_sentences(self) -> bool:
        return len(self.readings) > len(self.premises)

    @property
    def definites(self) -> list[Term]:
        """The descriptions whose uniqueness is only a default."""
        return [it for each in self.readings if each.contribution for it in each.contribution.defeasible]

    def without_uniqueness(self, definites: Sequence[Term]) -> Argument:
        if not definites:
            return self
        formulas = (*self.premises, self.hypothesis)
        *premises, hypothesis = [without_uniqueness(each, definites, formulas) for each in formulas]
        return replace(self, premises=premises, hypothesis=hypothesis)

    def without_defeasible(self, prover: Prover) -> Argument:
        """Drops the uniqueness of "the dog", and each denial that "then" confines to an earlier time."""
        weaker = self.without_uniqueness(self.definites)
        premises, hypothesis = weaker.premises, weaker.hypothesis
        if denials := retold_denials(premises):
            undecided = next(prover.fresh_constants("denial", [*premises, hypothesis]))  # it may be of either time
            premises = [without_denials(each, denials) for each in premises]
            hypothesis = without_denials(hypothesis, denials, undecided)
        return replace(self, premises=premises, hypothesis=hypothesis)


def build_argument(premises: Sequence[Reading | Term], hypothesis: Reading | Term) -> Argument:
    force = hypothesis.force if isinstance(hypothesis, Reading) else None
    if is_lambda(formula_of(hypothesis)) or force not in (None, "statement", "question"):
        raise SemparseError(f"the hypothesis is a {force or 'lambda'}, which is neither true nor false")
    readings = [each for each in (*premises, hypothesis) if isinstance(each, Reading)]
    referents = {part for each in readings if each.resolutions for part in subterms(each.eventful)}
    assumed = [fact for each in readings if each.contribution for fact in each.contribution.assumed]
    referents.update(*map(parts, assumed))
    reading = hypothesis if isinstance(hypothesis, Reading) else None
    argument = Argument([_premise(each, referents) for each in premises], formula_of(hypothesis), readings, reading)
    return argument.without_uniqueness(list(_belied(readings[:-1] if reading else readings)))


def _belied(premises: Sequence[Reading]) -> Iterator[Term]:
    """Each "the dog" that "a dog" follows: who knew of only one would say "the" again (Heim 1991)."""
    definites: dict[Bind, None] = {}
    for reading in premises:
        if not (added := reading.contribution):
            continue
        definites |= {each: None for each in added.defeasible if type(each) is Bind}
        if definites and added.witnesses:
            said = set(conjuncts(asserted(added.witnessed(reading.eventful))))
            for each in definites:
                if any(said.issuperset(conjuncts(instantiate(each.body, it))) for it in added.witnesses.values()):
                    yield each


def with_implicatures(premises: list[Reading | Term], prover: Prover) -> list[Reading | Term]:
    """Each premise with its implicatures, unless what the premises say cancels them (Gazdar 1979)."""
    for at, each in enumerate(premises):
        if isinstance(each, Reading) and (strengthened := each.strengthened()) is not each:
            trial = [*premises[:at], strengthened, *premises[at + 1 :]]
            if len(trial) == 1 or is_consistent(build_argument(trial, TRUE), prover) is not False:
                premises = trial
    return premises


def is_consistent(argument: Argument, prover: Prover) -> bool | None:
    return prover.consistent(argument.without_defeasible(prover).premises)


def formula_of(meaning: Reading | Term) -> Term:
    return meaning.eventful if isinstance(meaning, Reading) else meaning


def _premise(meaning: Reading | Term, referents: set[Term]) -> Term:
    """A premise with what its pronouns assume, and with Skolem constants for the indefinites that are antecedents."""
    if not isinstance(meaning, Reading) or not (contribution := meaning.contribution):
        return _commitment(meaning)
    formula = contribution.witnessed(_commitment(meaning), referents)
    referents.difference_update(contribution.witnesses.values())  # separate readings may share a name
    return connect("and", *contribution.assumed, formula)


def _commitment(meaning: Reading | Term) -> Term:
    """What a premise commits its speaker to. A wh-question presupposes that it has an answer."""
    if not isinstance(meaning, Reading):
        return meaning
    if meaning.force == "question" and is_lambda(meaning.eventful):
        return connect("and", meaning.commitment, answered(meaning.eventful))
    if meaning.is_statement or is_lambda(formula := meaning.eventful):
        return meaning.commitment
    return connect("and", meaning.granted, Op("or", (formula, Op("not", (formula,)))))  # true wherever defined
