"""From readings to an argument: the formulas of its premises and of its hypothesis, as the prover takes them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from semparse.errors import SemparseError
from semparse.logic import TRUE, Bind, Op, Term, conjuncts, connect, instantiate, is_lambda, parts, subterms
from semparse.logic.partiality import answered
from semparse.semantics.contribution import without_uniqueness
from semparse.semantics.existence import speaks_of_existence, with_future_things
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

    def with_provisos(self) -> Argument | None:
        """With what a consequent presupposes granted only under its antecedent. None if that is no different."""
        if not self.all_sentences or not any(each.unconditional for each in self.readings[:-1]):
            return None
        *premises, hypothesis = self.readings
        return build_argument(list(map(_with_proviso, premises)), hypothesis)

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
    existence_matters = any(speaks_of_existence(each.eventful) for each in readings)
    referents = {part for each in readings if each.resolutions for part in subterms(each.eventful)}
    assumed = [fact for each in readings if each.contribution for fact in each.contribution.assumed]
    referents.update(*map(parts, assumed))
    reading = hypothesis if isinstance(hypothesis, Reading) else None
    goal = with_future_things(reading.eventful) if reading and existence_matters else formula_of(hypothesis)
    argument = Argument([_premise(each, referents, existence_matters) for each in premises], goal, readings, reading)
    return argument.without_uniqueness(list(_not_unique(readings[:-1] if reading else readings)))


def _with_proviso(reading: Reading) -> Reading:
    doubted = {part for each in reading.unconditional for part in conjuncts(each)}
    kept = [each for each in conjuncts(reading.granted) if each not in doubted]
    return replace(reading, granted=connect("and", TRUE, *kept), unconditional=())


def _not_unique(premises: Sequence[Reading]) -> Iterator[Term]:
    """Each "the dog" that "a dog" follows. By Maximize Presupposition (Heim 1991), "a" implies that there are more."""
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


def joined_notes(*notes: str) -> str:
    """As a judgement's one `note`."""
    return "; ".join(dict.fromkeys(filter(None, notes)))


def formula_of(meaning: Reading | Term) -> Term:
    return meaning.eventful if isinstance(meaning, Reading) else meaning


def _premise(meaning: Reading | Term, referents: set[Term], existence_matters: bool) -> Term:
    """A premise with what its pronouns assume, and with Skolem constants for the indefinites that are antecedents."""
    if not isinstance(meaning, Reading):
        return meaning
    formula = with_future_things(_commitment(meaning)) if existence_matters else _commitment(meaning)
    if not (contribution := meaning.contribution):
        return formula
    formula = contribution.witnessed(formula, referents)
    referents.difference_update(contribution.witnesses.values())  # separate readings may share a name
    return connect("and", *contribution.assumed, formula)


def _commitment(meaning: Reading) -> Term:
    """What a premise commits its speaker to. A wh-question presupposes that it has an answer."""
    if meaning.force == "question" and is_lambda(meaning.eventful):
        return connect("and", meaning.commitment, answered(meaning.eventful))
    if meaning.is_statement or is_lambda(formula := meaning.eventful):
        return meaning.commitment
    return connect("and", meaning.granted, Op("or", (formula, Op("not", (formula,)))))  # true wherever defined
