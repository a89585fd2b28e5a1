"""Numbers are exact, and the same in a proof, a world, a countermodel and an export."""

import pytest
import z3

from semparse import Reasoner, World

REASONER = Reasoner()


@pytest.mark.parametrize(
    ("formula", "true"),
    [
        ("0.1 + 0.2 = 0.3", True),
        ("1 / 3 * 3 = 1", True),
        ("1 / 3 = 0.3333333333333333", False),
        ("9007199254740993 = 9007199254740992", False),
        ("0.10000000000000000001 > 0.1", True),
        ("1e30 + 1e-400 > 1e30", True),
    ],
)
def test_the_prover_the_evaluator_and_the_export_agree(formula, true):
    assert REASONER.entails([], formula) is World.from_text("p => True").evaluate(formula) is true
    assert (z3.Solver().check(*z3.parse_smt2_string(REASONER.export([], formula, "smtlib"))) == z3.unsat) is true


def test_tptp_has_exact_quotients():
    assert "$less($quotient(-1.0,10.0),9007199254740993.0)" in REASONER.export([], "-0.1 < 9007199254740993", "tptp")


@pytest.mark.parametrize(
    "premise", ["3 * x = 1", "x = 9007199254740993.5", "x = 1e-30", "P(1 / 3) & R(a, -2 / 3)", "f(a) * 7 = 1"]
)
def test_a_countermodel_reads_back_as_the_same_numbers(premise):
    assert World.from_text(REASONER.entail(premise, "q").countermodels["entailment"]).evaluate(premise) is True


def test_a_countermodel_says_what_it_cannot_write():
    assert "approximated" in REASONER.entail("x * x = 2", "q").countermodels["entailment"]
    judgement = REASONER.entail("x = 1e300" + " * 1e300" * 20, "q")
    assert (judgement.verdict, judgement.countermodels) == ("neutral", {})
