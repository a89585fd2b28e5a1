"""Tells without the solver that a formula does not follow: it is false in a small model of the premises."""

from __future__ import annotations

from collections.abc import Sequence

from semparse import Term
from semparse.inference import Prover
from semparse.inference.structure import MAX_STEPS
from semparse.inference.translation import translate
from semparse.logic import Op


class Sifter(Prover):
    def leaves_open(self, premises: Sequence[Term], formula: Term) -> bool:
        """Whether models are found at once in which it is true, and in which it is not."""
        problem = self._problem(premises, formula)
        true = problem.questions[0].conditions.true
        return problem.search(true).chase() and problem.search(Op("not", (true,))).chase()

    def hopeful(self, premises: Sequence[Term], formulas: Sequence[Term]) -> list[bool]:
        """For each formula, False if it is sure not to follow."""
        problem = self._problem(premises, *formulas)
        if not problem.search().chase():
            return [True] * len(formulas)
        model = self._builder.model
        model.steps = MAX_STEPS
        denials = (translate(Op("not", (each.conditions.true,)), problem.setting) for each in problem.questions)
        return [not model.holds([each]) for each in denials]
