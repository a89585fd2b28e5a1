"""Among many premises the belief base takes short cuts, and still says what the plain prover says."""

from random import Random

import pytest

from semparse.inference import BeliefBase, InconsistentError, Prover, read_axioms_text
from semparse.inference.relevance import FEW
from semparse.logic import TRUE, read_formula

MANY = FEW + 8
AXIOMS = read_axioms_text("%kinds pred1: pred2, pred3\n%disjoint pred4, pred5\nall x y.(rel(x,y) -> rel(y,x))")
FORMS = [
    *["{p}({a})", "-{p}({a})"] * 3, "{p}({a}) | {q}({b})", "rel({a},{b})", "{p}({a}) -> -{q}({b})", "-({a} = {b})",
    "all x.({p}(x) -> {q}(x))", "all x.({p}(x) | {q}(x) -> rel(x,{a}))", "exists x.({p}(x) & -{q}(x))",
    "-exists x.({p}(x) & rel(x,{a}))", "{q}(iota x.({p}(x) & rel(x,{a})))", r"atleast(2, \x.{p}(x), \x.{q}(x))",
]  # fmt: skip


def drawn(random, predicates=10):
    (p, q), (a, b) = random.sample(range(predicates), 2), random.sample(["aa", "bb", "cc", "dd", "ee"], 2)
    return read_formula(random.choice(FORMS).format(p=f"pred{p}", q=f"pred{q}", a=a, b=b))


def consistent_premises(random, prover, number, predicates=10):
    premises = []
    while len(premises) < number:
        if prover.consistent([*premises, new := drawn(random, predicates)]):
            premises.append(new)
    return premises


@pytest.mark.parametrize(("persistent", "seed"), [(False, 0), (True, 1), (True, 2)])
def test_verdicts_and_grounds_are_the_plain_provers(persistent, seed):
    random, base, plain = Random(seed), BeliefBase(AXIOMS, 5, persistent=persistent), Prover(AXIOMS, 5)
    premises, verdicts = consistent_premises(random, plain, MANY, 14), set()
    for _ in range(70):
        judgement = base.judge(premises, formula := drawn(random, 14))
        assert plain.judge(premises, formula).verdict in (judgement.verdict, "unknown"), formula
        if judgement.grounds:
            assert (
                plain.judge([premises[at] for at in judgement.grounds.premises], formula).verdict == judgement.verdict
            )
        if judgement.verdict == "neutral":
            premises[random.randrange(len(premises))] = formula
        verdicts.add(judgement.verdict)
    assert verdicts == {"entailment", "contradiction", "neutral"}


@pytest.mark.parametrize("hypothesis", ["true", "pred0(aa)", "other(aa)"])
def test_a_clash_among_many_is_named_until_it_is_retracted(hypothesis):
    base = BeliefBase(AXIOMS, 5, persistent=True)
    idle = [read_formula(f"idle(name{at}a)") for at in range(MANY)]
    clash = list(map(read_formula, ["pred0(aa)", "all x.(pred0(x) -> pred2(x))", "-pred1(aa)"]))
    for premises, places in ([*idle, *clash], (MANY, MANY + 1, MANY + 2)), ([*clash, *idle], (0, 1, 2)):
        with pytest.raises(InconsistentError) as raised:
            base.judge(premises, read_formula(hypothesis))
        assert raised.value.grounds.premises == places
    assert base.judge([*idle, *clash[1:]], TRUE).verdict == "entailment"


def test_what_is_not_reached_settles_nothing():
    random, base, plain, dropped = Random(3), BeliefBase(AXIOMS, 5), Prover(AXIOMS, 5), 0
    premises = consistent_premises(random, plain, 12, predicates=24)
    beliefs = list(map(base.relevance.belief, premises))
    for formula in [drawn(random, 24) for _ in range(40)]:
        reached = [each.formula for each in base.relevance.reached(beliefs, formula)]
        assert plain.judge(reached, formula).verdict == plain.judge(premises, formula).verdict
        dropped += len(premises) - len(reached)
    assert dropped > 100


def test_with_no_time_left_nothing_is_decided():
    base, formula = BeliefBase(AXIOMS, 5), read_formula("pred0(aa)")
    with base.sharing(0):
        judgement = base.judge([formula], formula)
    assert (judgement.verdict, judgement.note.endswith("in the time that was left")) == ("unknown", True)
    assert base.judge([formula], formula).verdict == "entailment"
