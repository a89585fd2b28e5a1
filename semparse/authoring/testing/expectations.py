"""What a test can expect of a sentence. Every kind of suite file is read into these."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from semparse.api import World
from semparse.authoring.testing.cases import Expectation
from semparse.authoring.testing.trial import Trial
from semparse.authoring.testing.values import same_value, show_value
from semparse.errors import SemparseError
from semparse.logic import Term, eta_reduce, reduce, show

STATUSES = ("ok", "partial", "no-parse", "unknown-word", "ambiguous", "limit", "error")


def accepted() -> Expectation:
    return Expectation("sentence", ["accepted"], lambda trial: None if trial.parse else [str(trial.problem)])


def rejected() -> Expectation:
    """An unknown word is no rejection, or a typo would make the test pass for ever."""
    return Expectation("sentence", ["rejected"], lambda t: ["accepted", str(t.parse.best)] if t.parse else None)


def status(expected: str) -> Expectation:
    """That of `ask` if there is a world, and otherwise that of `parse`."""

    def differs(trial: Trial) -> list[str] | None:
        if expected == "partial" and trial.is_partial:
            return None
        try:
            if trial.parse and trial.world:
                trial.answer(None)
        except SemparseError as error:
            return None if error.status == expected else [error.status, str(error)]
        return None if trial.status == expected else _explained(trial.status, trial.problem)

    return Expectation("status", [expected], differs)


def parses(count: int | float) -> Expectation:
    def differs(trial: Trial) -> list[str] | None:
        return None if trial.count == count else _explained(show_count(trial.count), trial.problem)

    return Expectation("parses", [show_count(count)], differs)


def readings(count: int) -> Expectation:
    def differs(trial: Trial) -> list[str] | None:
        found = [reading.assertion for reading in trial.readings]
        return None if len(found) == count else [str(len(found)), *show_formulas(found)]

    return Expectation("readings", [str(count)], differs)


def means(formulas: Sequence[Term]) -> Expectation:
    """One formula is the best reading. Several are all the readings, in any order."""

    def differs(trial: Trial) -> list[str] | None:
        found = [reading.assertion for reading in (trial.readings if len(formulas) > 1 else [trial.best])]
        return None if normal(found) == normal(formulas) else show_formulas(found)

    return Expectation("means", show_formulas(formulas), differs)


def presupposes(formula: Term | None) -> Expectation:
    """The formula is among the best reading's presuppositions; for None, there are none."""
    formulas = [formula] if formula else []

    def differs(trial: Trial) -> list[str] | None:
        found = [each.formula for each in trial.annotated.presuppositions]
        holds = normal(formulas) <= normal(found) if formulas else not found
        return None if holds else show_formulas(found)

    return Expectation("presupposes", show_formulas(formulas), differs)


def verdict(hypothesis: str, expected: str) -> Expectation:
    """That of `entail`, with the sentence as its premise."""

    def differs(trial: Trial) -> list[str] | None:
        found = trial.judge(hypothesis)
        return None if found == expected else [found]

    return Expectation(f'"{hypothesis}"', [expected], differs)


def act(name: str) -> Expectation:
    return Expectation("act", [name], lambda t: None if t.annotated.act == name else [t.annotated.act or "none"])


def answer(value: object, world: World | None = None, what: str = "answer") -> Expectation:
    def differs(trial: Trial) -> list[str] | None:
        found = trial.answer(world)
        if same_value(found.verdict.value, value):
            return None
        return _explained(show_value(found.verdict.value), *show_formulas([found.reading.assertion]), found.reason)

    return Expectation(what, [show_value(value)], differs)


def normal(formulas: Iterable[Term]) -> set[Term]:
    """Equality of terms already passes over the names of variables and the grouping of conjuncts."""
    return {eta_reduce(reduce(formula)) for formula in formulas}


def show_formulas(formulas: Iterable[Term]) -> list[str]:
    return [show(formula, "ascii") for formula in formulas] or ["nothing"]


def show_count(count: int | float) -> str:
    return "infinite" if count == math.inf else str(count)


def _explained(*lines: str | None) -> list[str]:
    return [line for line in lines if line]
