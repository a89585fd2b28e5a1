import json
from pathlib import Path

import pytest
import z3

from semparse import World
from tests.commands.conftest import semparse  # noqa: F401

GRAMMAR = r"""
:- S, NP, N
%axioms pets.ax
rex => NP {rex}
dog => N {\x.dog(x)}
cat => N {\x.cat(x)}
the => NP/N {\P.iota x.P(x)}
every => NP/N {\P.scope(\Q.all x.(P(x) -> Q(x)))}
a => NP/N {\P.scope(\Q.exists x.(P(x) & Q(x)))}
barks => S\NP {\x.event(\e.(bark(e,x) & detail(now(e))))}
barked => S\NP {\x.event(\e.(bark(e,x) & detail(past(e))))}
sounds => S\NP {\x.event(\e.sound(e,x))}
sees => (S\NP)/NP {\y x.see(x,y)}
whether => S/S {\p.speech_act(question, p)}
who => S/(S\NP) {\P.speech_act(question, \x.P(x))}
feed => S/NP {\x.speech_act(command, feed(x))}
exists => S\NP {\x.(x = x)}
"""


@pytest.fixture
def entail(semparse):  # noqa: F811
    Path("pets.ax").write_text("%kinds sound: bark\n")
    Path("g.ccg").write_text(GRAMMAR)
    return lambda *arguments: semparse("entail", *[] if "--logic" in arguments else ["-g", "g.ccg"], *arguments)


def test_grounds_name_premises_and_the_grammars_axioms(entail):
    ran = entail("-p", "a cat barks", "every dog barks", "-p", "a dog exists", "a dog sounds")
    assert ran.status == 0 and ran.out.splitlines()[:3] == [
        "entailment",
        "    premise 2: every dog barks",
        "    premise 3: a dog exists",
    ]
    assert ran.out.rstrip().endswith("pets.ax:1)")
    assert entail("--logic", "-p", "bark(a,b)", "sound(a,b)").out.startswith("neutral")
    assert entail("--logic", "--axioms", "pets.ax", "-p", "-sound(a,b)", "-bark(a,b)").out.startswith("entailment")


@pytest.mark.parametrize(
    ("premise", "hypothesis", "verdict"),
    [
        ("rex barked", "rex barks", "neutral"),
        ("whether rex sees the dog", "a dog exists", "entailment"),
        ("whether rex sees the dog", "rex sees the dog", "neutral"),
        ("who sees the dog", "a dog exists", "entailment"),
        ("feed the dog", "a dog exists", "entailment"),
        ("every dog barks", "the dog barks", "neutral"),
        ("rex barks", "whether rex sounds", "entailment"),
    ],
)
def test_what_a_sentence_contributes(entail, premise, hypothesis, verdict):
    assert entail("--json", "-p", premise, hypothesis).records[0]["verdict"] == verdict


def test_a_batch_has_a_record_for_each_line(entail):
    lines = [
        {"premises": ["rex barks"], "hypothesis": "a dog barks"},
        {"premises": ["rex barks", "barks rex"], "hypothesis": "a dog barks"},
        {"hypothesis": "rex purrs"},
        {"premises": "rex barks", "hypothesis": "rex barks"},
        {"hypothesis": "who barks"},
    ]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ran = entail("-i", "in.jsonl", "--json")
    neutral, unparsed, unknown, *_ = ran.records
    assert ran.status == 1 and [r["status"] for r in ran.records] == ["ok", "no-parse", "unknown-word"] + 2 * ["error"]
    assert 'premise 2, "barks rex"' in unparsed["message"] and 'hypothesis, "rex purrs"' in unknown["message"]
    for against, text in neutral["countermodels"].items():
        assert list(map(World.from_text(text).evaluate, neutral["formulas"])) == [True, against == "contradiction"]
    assert entail("-i", "in.jsonl", "--json", "-j", "2").out == ran.out


def test_readings_are_told_apart(entail):
    (record,) = entail("--readings", "every dog sees a cat", "--json").records
    world = World.from_text(record["readings"][1]["world"])
    assert record["verdict"] == "different"
    assert [world.evaluate(each["formula"]) for each in record["readings"]] == [True, False]
    assert entail("--logic", "--equivalent", "p -> q", "-q -> -p").out == "equivalent\n"


def test_exported_names_stay_text(entail):
    odd = r"""'a|b) (assert false) \\ \' é'"""
    for hypothesis, result in (f"{odd}(a, 2) & 'and'", z3.sat), (f"exists n.({odd}(a, n) & n > -1.5)", z3.unsat):
        solver = z3.Solver()
        solver.from_string(entail("--logic", "--export", "smtlib", "-p", f"{odd}(a, 2)", hypothesis).out)
        assert solver.check() == result
    assert entail("--logic", "--export", "tptp", "-p", f"all x.{odd}(x)", "Q").out.splitlines() == [
        "fof(premise_1, axiom, (! [X0] : 'a%7Cb) (assert false) %5C %27 %C3%A9/1'(X0))).",
        "fof(hypothesis, conjecture, 'Q/0').",
    ]


def test_bad_usage(entail):
    for arguments in ["-p", "p"], ["--timeout", "0", "p"], ["--axioms", "none.ax", "p"], ["--readings", "p"]:
        assert entail("--logic", *arguments).status == 2


def test_hints(entail):
    assert "use --logic" in entail("-p", "dog(rex)", "rex barks").err
    assert "--logic" not in entail("rex purrs").err
    assert "real numbers" in entail("--logic", "-p", "all x.(x <= a)", "p").err
    assert "real numbers" in entail("--logic", "all x.(x > 0 | x <= 0)").err
    assert not entail("--logic", "-p", "age(a) > 3", "p -> q").err
    assert entail("--logic", "--axioms", "none.ax", "p").err.rstrip().endswith("there is no such file")
    Path("pets.ax").write_text("all e x.-bark(e,x)\n")
    assert "--no-grammar-axioms" in entail("-p", "rex barks", "rex sounds").err
    assert entail("--no-grammar-axioms", "-p", "rex barks", "rex sounds").out.startswith("neutral")


def test_a_premise_may_be_several_sentences(entail):
    ran = entail("-p", "a cat barks. rex barks", "rex sounds")
    assert ran.out.splitlines()[:2] == ["entailment", "    premise 2: rex barks"]


def test_axioms_get_no_events_for_formulas(entail):
    Path("own.ax").write_text("all x.(snore(x) -> sleep(x))")
    ran = entail("--logic", "--axioms", "own.ax", "-p", "exists e.snore(e,a)", "exists e.sleep(e,a)")
    assert ran.out.startswith("neutral")
