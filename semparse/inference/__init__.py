"""Entailment, consistency and equivalence of formulas, with the grounds or the worlds that show them.

From formula to verdict: `prover` puts each formula in `normal_form`. A `problem` adds what `axiom_selection` chooses,
and takes all through `translation` to first-order `expressions`. A `search` tries the `model_finder`, and then Z3
(`solver`). A refutation gives the grounds, and a model is written out by `countermodels`. The `belief_base`
puts these steps in stages for premises that are many, and `relevance` selects among them.
"""

from semparse.inference.axioms import Axiom, Axioms, read_axioms, read_axioms_text
from semparse.inference.belief_base import BeliefBase
from semparse.inference.problem import NOTATIONS, Grounds
from semparse.inference.prover import Equivalence, InconsistentError, Judgement, Prover
from semparse.inference.theories import MODAL_LOGICS

__all__ = [
    "MODAL_LOGICS",
    "NOTATIONS",
    "Axiom",
    "Axioms",
    "BeliefBase",
    "Equivalence",
    "Grounds",
    "InconsistentError",
    "Judgement",
    "Prover",
    "read_axioms",
    "read_axioms_text",
]
