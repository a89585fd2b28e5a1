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
    readings: Sequence[Reading]  # of those that were sentences
    asked: Reading | None  # that of the hypothesis

    def weakened(self, prover: Prover) -> Argument:
        """Without its defeasible parts: that "the dog" fits only one thing, and that a retold denial is timeless."""
        found = [each for reading in self.readings if reading.contribution for each in reading.contribution.defeasible]
        formulas = (*self.premises, self.hypothesis)
        *premises, hypothesis = [without_uniqueness(each, found, formulas) for each in formulas]
        if denials := retold_denials(premises):
            undecided = next(prover.fresh_constants("denial", [*premises, hypothesis]))  # it may be of either time
            premises = [without_denials(each, denials) for each in premises]
            hypothesis = without_denials(hypothesis, denials, undecided)
        return replace(self, premises=premises, hypothesis=hypothesis)


def build_argument(given: Sequence[Reading | Term], asked: Reading | Term) -> Argument:
    force = asked.force if isinstance(asked, Reading) else None
    if is_lambda(formula_of(asked)) or force not in (None, "statement", "question"):
        raise SemparseError(f"the hypothesis is a {force or 'lambda'}, which is neither true nor false")
    readings = [each for each in (*given, asked) if isinstance(each, Reading)]
    used = {part for each in readings if each.resolutions for part in subterms(each.eventful)}
    assumed = [fact for each in readings if each.contribution for fact in each.contribution.assumed]
    used.update(*map(parts, assumed))
    last = asked if isinstance(asked, Reading) else None
    return Argument([_premise(each, used) for each in given], formula_of(asked), readings, last)


def with_implicatures(premises: list[Reading | Term], prover: Prover) -> list[Reading | Term]:
    """Each premise with its implicatures, unless what the premises say cancels them (Gazdar 1979)."""
    for at, each in enumerate(premises):
        if isinstance(each, Reading) and (meant := each.strengthened()) is not each:
            trial = [*premises[:at], meant, *premises[at + 1 :]]
            if len(trial) == 1 or prover.consistent(build_argument(trial, TRUE).weakened(prover).premises) is not False:
                premises = trial
    return premises


def formula_of(meaning: Reading | Term) -> Term:
    return meaning.eventful if isinstance(meaning, Reading) else meaning


def _premise(meaning: Reading | Term, used: set[Term]) -> Term:
    """A premise with what its pronouns assume, and with names for those of its indefinites that are antecedents."""
    if not isinstance(meaning, Reading) or not (added := meaning.contribution):
        return _commitment(meaning)
    formula = added.witnessed(_commitment(meaning), used)
    used.difference_update(added.witnesses.values())  # readings that were made apart may have the same names
    return connect("and", *added.assumed, formula)


def _commitment(meaning: Reading | Term) -> Term:
    """What a premise contributes. Whoever asks a wh-question takes it that something answers it."""
    if not isinstance(meaning, Reading):
        return meaning
    if meaning.force == "question" and is_lambda(meaning.eventful):
        return connect("and", meaning.commitment, answered(meaning.eventful))
    if meaning.is_statement or is_lambda(formula := meaning.eventful):
        return meaning.commitment
    return connect("and", meaning.granted, Op("or", (formula, Op("not", (formula,)))))  # it keeps its descriptions
