"""The prover on modal, plural, generic and second-order formulas, held against the definitions and the evaluator."""

from collections import Counter
from random import Random

import pytest

from semparse import Reasoner, SemparseError, World
from semparse.inference import InconsistentError
from semparse.logic import Op
from tests.world.tarski import Structure, formula

EMPTY = {"f_": "{}", "g_": "{}", "r_": "{}", "p": "False", "q": "False"}


@pytest.mark.parametrize(("kind", "logic"), [("modal", "K"), ("modal", "T"), ("plural", "K"), ("sets", "K")])
def test_verdicts_hold_in_every_structure_and_countermodels_are_real(kind, logic):
    random, verdicts, reasoner = Random(0), Counter(), Reasoner(timeout=0.15, modal=logic)
    structures = [Structure(random, kind == "plural", logic) for _ in range(12)]
    for _ in range(24):
        premise, hypothesis = formula(random, kind, 2), formula(random, kind, 2)
        hypothesis = Op("or", (hypothesis, premise)) if random.random() < 0.2 else hypothesis
        granted = [each for each in structures if each.value(premise)]
        try:
            judgement = reasoner.entail([premise], hypothesis)
        except InconsistentError:
            assert not granted, premise
            continue
        verdicts[judgement.verdict] += 1
        if judgement.grounds:
            assert {each.value(hypothesis) for each in granted} <= {judgement.verdict == "entailment"}, (
                premise,
                hypothesis,
            )
        for against, text in judgement.countermodels.items():
            if "# in a report" in text:  # a file cannot say that a name is read de dicto
                continue
            world = World.from_text(text)
            unlisted = "".join(f"{name} => {value}\n" for name, value in EMPTY.items() if not world.model.knows(name))
            values = list(map(World.from_text(unlisted + text).evaluate, (premise, hypothesis)))
            assert values == [True, against == "contradiction"], (premise, hypothesis, text)
    assert min(verdicts["entailment"], verdicts["neutral"]) >= 3, verdicts


AXIOMS = {"D": "□p → ◇p", "T": "□p → p", "B": "p → □◇p", "4": "□p → □□p", "5": "◇p → □◇p"}


@pytest.mark.parametrize(
    ("logic", "valid"), [("K", ""), ("D", "D"), ("T", "DT"), ("B", "DTB"), ("S4", "DT4"), ("S5", "DTB45")]
)
def test_each_logic_has_its_axioms_and_no_others(logic, valid):
    verdicts = {name: Reasoner(modal=logic).entail([], axiom).verdict for name, axiom in AXIOMS.items()}
    assert verdicts == {name: "entailment" if name in valid else "neutral" for name in AXIOMS}


@pytest.mark.parametrize(
    ("premises", "hypothesis", "follows"),
    [
        (["p □→ q"], "(p & r) □→ q", False),
        (["p □→ q", "q □→ r"], "p □→ r", False),
        (["p □→ q"], "-q □→ -p", False),
        (["p □→ q", "p"], "q", True),
        (["p □→ q", "p □→ r"], "(p & q) □→ r", True),
        (["FUT(p)", "FUT(q)"], "FUT(p & q) | FUT(p & FUT(q)) | FUT(q & FUT(p))", True),
        (["believe(j, exists x.spy(x))"], "exists x.believe(j, spy(x))", False),
        (["know(j, p & q)"], "p & believe(j, q)", True),
        (["all x.know(j,x)"], "know(j, mother(b))", True),
        ([r"(\x.□spy(x))(iota y.mayor(y))"], "□spy(iota y.mayor(y))", False),
        (["age(a) = 5"], "□(age(a) = 5)", False),
        (["rise(^iota x.degrees(x))", "(iota x.degrees(x)) = 90"], "rise(^90)", False),
        (["^p = ^q"], "□(p <-> q)", True),
        (["p <-> q"], "^p = ^q", False),
        (["meet(a ⊕ b)"], "meet(b ⊕ a)", True),
        (["lift(a ⊕ b, c)"], "lift(a,c)", False),
        (["lift(a,c)", "lift(b,d)"], "**lift(a ⊕ b, c ⊕ d)", True),
        (["exists x.boy(x)"], "*boy(σx.boy(x))", True),
        (["GEN(bird, fly)"], "all x.(bird(x) -> fly(x))", False),
        (["GEN(bird, fly)", "GEN(bird, sing)"], r"GEN(bird, \x.(fly(x) & sing(x)))", True),
        (["all P.(P(a) -> P(b))"], "a = b", True),
        (["exists P.(P(a) & P(b))"], "a = b", False),
        (["DRS([x],[dog(x)]) + DRS([],[bark(x)])"], "exists x.bark(x)", True),
    ],
)
def test_textbook_inferences(premises, hypothesis, follows):
    assert Reasoner().entail(premises, hypothesis).verdict == ("entailment" if follows else "neutral")


def test_an_unknown_logic_is_refused():
    with pytest.raises(SemparseError, match="there are K, D"):
        Reasoner(modal="S3")
