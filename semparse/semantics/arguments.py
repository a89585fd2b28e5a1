"""From readings to an argument: the formulas of its premises and of its hypothesis, as the prover takes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from semparse.errors import SemparseError
from semparse.logic import TRUE, Op, Term, connect, is_lambda, parts, subterms
from semparse.logic.partiality import answered
from semparse.semantics.contribution import without_uniqueness
from semparse.semantics.progression import retold_denials, without_denials
from semparse.semantics.reading import Reading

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

    def without_defeasible(self, prover: Prover) -> Argument:
        """Drops the uniqueness of "the dog", and each denial that "then" confines to an earlier time."""
        definites = [it for each in self.readings if each.contribution for it in each.contribution.defeasible]
        formulas = (*self.premises, self.hypothesis)
        *premises, hypothesis = [without_uniqueness(each, definites, formulas) for each in formulas]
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
    return Argument([_premise(each, referents) for each in premises], formula_of(hypothesis), readings, reading)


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
