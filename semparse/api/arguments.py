"""From readings to the formulas that `entail` gives the prover."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from semparse.api.grammar import Parse
from semparse.logic import Const, Op, Term, connect, is_lambda, parts, subterms
from semparse.logic.partiality import answered
from semparse.semantics import Reading
from semparse.semantics.contribution import without_uniqueness
from semparse.semantics.sequels import retold, without_denials


class Argument(NamedTuple):
    """Premises and a hypothesis as formulas, with the parses of those that were sentences."""

    premises: list[Term]
    hypothesis: Term
    parses: list[Parse]
    readings: Sequence[Reading] = ()  # of those that were sentences
    asked: Reading | None = None  # that of the hypothesis

    @property
    def cautious(self) -> Argument:
        """Without taking any plain description to fit only one thing, or a denial with a sequel to be of all time."""
        found = [each for reading in self.readings if reading.contribution for each in reading.contribution.defeasible]
        *premises, hypothesis = [without_uniqueness(each, found) for each in (*self.premises, self.hypothesis)]
        if denials := retold(premises):
            premises = [without_denials(each, denials) for each in premises]
            hypothesis = without_denials(hypothesis, denials, Const("denial_"))  # open: it may be of either time
        return self._replace(premises=premises, hypothesis=hypothesis)


def argued(given: Sequence[Reading | Term], asked: Reading | Term, parses: list[Parse]) -> Argument:
    readings = [each for each in (*given, asked) if isinstance(each, Reading)]
    used = {part for each in readings if each.resolutions for part in subterms(each.eventful)}
    used.update(
        part for each in readings if each.contribution for fact in each.contribution.assumed for part in parts(fact)
    )
    last = asked if isinstance(asked, Reading) else None
    return Argument([_told(each, used) for each in given], formula_of(asked), parses, readings, last)


def formula_of(meaning: Reading | Term) -> Term:
    return meaning.eventful if isinstance(meaning, Reading) else meaning


def _told(meaning: Reading | Term, used: set[Term]) -> Term:
    """A premise with what its pronouns assume, and with names for those of its indefinites that are picked up."""
    if not isinstance(meaning, Reading) or not (added := meaning.contribution):
        return _granted(meaning)
    formula = added.witnessed(_granted(meaning), used)
    used.difference_update(added.witnesses.values())  # readings that were made apart may have the same names
    return connect("and", *added.assumed, formula)


def _granted(meaning: Reading | Term) -> Term:
    """What a premise contributes. Whoever asks a wh-question takes it that something answers it."""
    if not isinstance(meaning, Reading):
        return meaning
    if meaning.force == "question" and is_lambda(meaning.eventful):
        return connect("and", meaning.commitment, answered(meaning.eventful))
    if meaning.force in (None, "statement") or is_lambda(formula := meaning.eventful):
        return meaning.commitment
    return connect("and", meaning.granted, Op("or", (formula, Op("not", (formula,)))))  # it keeps its descriptions
