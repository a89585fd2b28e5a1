"""Entailment, consistency and equivalence of formulas, with the grounds or the worlds that show them."""

from semparse.inference.axioms import Axiom, Axioms, read_axioms, read_axioms_text
from semparse.inference.problem import NOTATIONS, Grounds
from semparse.inference.prover import Comparison, InconsistentError, Judgement, Prover

__all__ = [
    "NOTATIONS",
    "Axiom",
    "Axioms",
    "Comparison",
    "Grounds",
    "InconsistentError",
    "Judgement",
    "Prover",
    "read_axioms",
    "read_axioms_text",
]
