from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from semparse import Reasoner, SourceError, read_formula
from semparse.inference import InconsistentError, Prover, read_axioms_text


def verdict(prover, premises, hypothesis):
    try:
        return prover.judge(map(read_formula, premises), read_formula(hypothesis)).verdict
    except InconsistentError:
        return "inconsistent"


def test_choosing_axioms_loses_nothing():
    """Against all of them, spelt out as premises."""
    random, words, seen = Random(0), [f"word{n}" for n in range(9)], set()
    shapes = ["all x.({}(x) -> {}(x) | {}(x))", "all x.({}(x) -> exists y.({}(y) & -{}(y)))", "{}(ann)"]
    shapes += ["all x.({}(x) | {}(x))", "all x.({}(x) <-> {}(x) & -{}(x))"]
    for _ in range(30):
        lines = [random.choice(shapes).format(*random.sample(words, 3)) for _ in range(2)]
        spelt = lines[:]
        for a, b in [random.sample(words, 2) for _ in range(5)]:
            same = random.random() < 0.2
            lines.append(f"%same {a}, {b}" if same else f"%kinds {a}: {b}")
            spelt.append(f"all x.({b}(x) {'<->' if same else '->'} {a}(x))")
        apart = random.sample(words, 3)
        lines.append(f"%disjoint {', '.join(apart)}")
        spelt += [f"-exists x.({a}(x) & {b}(x))" for a, b in combinations(apart, 2)]
        premise, hypothesis = (f"{random.choice(['', '', '-'])}{word}(ann)" for word in random.sample(words, 2))
        found = verdict(Prover(read_axioms_text("\n".join(lines)), 10), [premise], hypothesis)
        assert found == verdict(Prover(read_axioms_text(""), 10), [*spelt, premise], hypothesis), lines
        seen.add(found)
    assert seen == {"entailment", "contradiction", "neutral", "inconsistent"}


def test_a_problem_gets_only_the_axioms_that_it_reaches():
    text = "%kinds animal: dog, cat\nall x.(animal(x) -> eat(x))\nall x.(cat(x) -> purr(x))"
    problem = Prover(read_axioms_text(text), 10).export([read_formula("dog(a)")], read_formula("p"), "tptp")
    assert "'eat/1'" in problem and "cat" not in problem and "purr" not in problem


def test_files_continue_lines_and_import_each_other(tmp_path):
    (tmp_path / "a.ax").write_text("%import b.ax # more\r\nall x.(dog(x) # a comment\r\n\r\n    -> 'pet #1'(x))\r\n")
    (tmp_path / "b.ax").write_text("\ufeff%import a.ax\n  %kinds dog: pug,\n    'St Bernard',\n", "utf-8")
    grounds = Reasoner(axioms=tmp_path / "a.ax").entail("'St Bernard'(a)", "'pet #1'(a)").grounds
    assert [Path(line).name for each in grounds.axioms for line in each.lines] == ["a.ax:2", "b.ax:2"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("%kind dog: pug", "did you mean 'kinds'"),
        ("%kinds dog pug", "expected ':'"),
        ("%same sofa", "expected another name"),
        ("%disjoint dog cat", "expected ','"),
        ("%opposite a, b, c", "two opposites"),
        ("%import nowhere", "no axiom file 'nowhere'"),
        ("%define f = \\x.-f(x)", "in terms of itself"),
        ("all x.(dog(x) ->", "the formula ends"),
        ("all Q.Q(\\x.dog(x))", "a set of sets"),
        ("dog(x) -> animal(x)", "nothing binds 'x'"),
        ("dog(caf\udce9)", "UTF-8"),
    ],
)
def test_a_fault_names_its_line(text, reason):
    with pytest.raises(SourceError, match=f"axioms:3:.*{reason}"):
        Prover(read_axioms_text(f"rain\n# comment\n{text}\nsnow"), 10)


def test_a_named_fact_goes_only_to_problems_with_its_name():
    prover = Prover(read_axioms_text("%named person: ann, bo\n%kinds animal: person"), 10)
    assert verdict(prover, ["sing(ann)"], "exists x.(animal(x) & sing(x))") == "entailment"
    assert verdict(prover, ["sing(rex)"], "exists x.person(x)") == "neutral"
