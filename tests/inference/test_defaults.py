import re
from pathlib import Path

import pytest

import semparse
from pragmatics.discourse import anaphora
from semparse import Reasoner

BIRD = "bird(t) & presumed(that_birds_fly, fly(t)) & presumed(that_birds_sing, sing(t))"


@pytest.mark.parametrize(
    ("premises", "hypothesis", "verdict", "note"),
    [
        ([BIRD], "bird(t)", "entailment", ""),
        ([BIRD], "fly(t)", "entailment", "granting that birds fly"),
        ([BIRD], "-sing(t)", "contradiction", "granting that birds sing"),
        ([BIRD, "-fly(t)"], "sing(t)", "entailment", "granting that birds sing"),
        ([BIRD, "-fly(t)"], "swim(t)", "neutral", ""),
        ([BIRD, "-(fly(t) & sing(t))"], "fly(t) & bird(t)", "entailment", "granting that birds fly"),
        (["bird(t)"], BIRD, "entailment", ""),
        (["bird(t)"], f"{BIRD} & fly(t)", "neutral", ""),
    ],
)
def test_a_default_is_named_where_it_is_needed(premises, hypothesis, verdict, note):
    judgement = Reasoner().entail(premises, hypothesis)
    assert (judgement.verdict, judgement.note) == (verdict, note)


@pytest.fixture(scope="module")
def english():
    return Reasoner(semparse.load_grammar("english"), layers=[anaphora])


def test_a_strict_reading_is_named(english):
    judgement = english.entail("John fed his dog. So did Bill.", "Bill fed John's dog")
    assert judgement.verdict == "entailment"
    assert "the strict reading" in judgement.note


def test_the_table_of_time(english):
    text = (Path(__file__).parents[2] / "docs/english.md").read_text("utf-8").split("## Time")[1].split("## ")[0]
    rows = re.findall(r"^\| .+ \| ([A-Z].+) \| (.+) \|$", text, re.MULTILINE)
    assert len(rows) > 8
    for premises, hypothesis in rows:
        assert english.entail(premises.split(". "), hypothesis).verdict == "entailment", hypothesis
