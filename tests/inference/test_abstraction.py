"""Proofs about counts that need not look inside what is counted."""

import pytest

import semparse

LIKED = "most(\\y.critic(y), \\y.exists e.like(e,y,x))"
PREMISE = f"red(iota x.(vase(x) & {LIKED}))"


@pytest.mark.parametrize(
    ("hypothesis", "verdict"),
    [
        (f"exactly(1, \\x.(vase(x) & {LIKED}), \\x.red(x))", "entailment"),
        (f"atleast(2, \\x.vase(x), \\x.{LIKED})", "contradiction"),
        (f"exactly(1, \\x.vase(x), \\x.{LIKED.replace('y,x', 'x,y')})", "neutral"),
    ],
)
def test_a_recurring_part_is_one_predicate(hypothesis, verdict):
    assert semparse.Reasoner().entail([PREMISE], hypothesis).verdict == verdict


def test_so_are_the_conditions_of_a_report():
    reasoner = semparse.Reasoner(semparse.load_grammar())
    deed = "persuaded this clerk to hide those keys"
    assert reasoner.entail([f"It was Ann who {deed}"], f"Exactly one person {deed}").verdict == "entailment"


def test_a_wide_table_is_read_only_where_the_formulas_look():
    wide = "r(" + ",".join("xab" * 7) + ")"
    judgement = semparse.Reasoner().entail([f"count(\\x.{wide}) = 2", "count(\\x.q(x)) = 3", "a != b"], "q(a)")
    for text in judgement.countermodels.values():
        assert semparse.World.from_text(text).evaluate(f"count(\\x.{wide})") == 2
