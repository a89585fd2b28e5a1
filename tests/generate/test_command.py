import os
import subprocess
import sys
from pathlib import Path

import pytest

import cli
from semparse import limits
from semparse.chart.diagnosis import usage
from tests.commands.conftest import semparse  # noqa: F401

PETS = r"""
S -> N V {$2($1)} | S 'and' S {$1 & $3}
N -> 'Rex' {rex} | 'Tom' {tom} | 'Zed' {zed}
V -> 'barks' {\x.bark(x)}
"""


@pytest.fixture
def generate(semparse):  # noqa: F811
    def run(grammar, *options):
        Path("g.cfg").write_text(grammar)
        return semparse("generate", "g.cfg", *options)

    return run


def test_the_shortest_sentences_of_a_recursive_grammar(generate):
    ran = generate("S -> 'very' S | 'good'", "-n", 3, "--json")
    assert ran.records == [{"status": "ok", "sentence": each} for each in ["good", "very good", "very very good"]]
    assert ran.status == 0


def test_finite_and_empty_languages(generate):
    assert generate("S -> 'a' | 'b' 'c'") == (0, "a\nb c\n", "")
    assert generate("S -> 'a' S") == (1, "", "semparse: the grammar has no sentence\n")
    assert generate("S -> 'a' 'b'", "--max-length", 1).err.endswith("no sentence of at most 1 word\n")
    assert generate("S -> 'a' S", "--sample", "--json").records[0]["status"] == "error"


def test_meanings_and_values(generate):
    assert generate(PETS, "--root", "N", "--meanings").out == "Rex\trex\nTom\ttom\nZed\tzed\n"
    assert generate("S -> 'a'", "--meanings").out == "a\t(no meaning)\n"
    assert generate(PETS, "-w", "pets", "--true", "-n", 2).out == "Rex barks\nRex barks and Rex barks\n"
    (record,) = generate(PETS, "-w", "pets", "--false", "-n", 1, "--meanings", "--json").records
    assert (record["sentence"], record["reading"]["formula"], record["value"]) == ("Tom barks", "bark(tom)", False)


def test_commands_do_not_crowd_out_statements(generate, monkeypatch):
    monkeypatch.setattr(limits.SEARCH, "default", 50)
    commands = "".join(f"\nS -> 'go{i}' {{speech_act(command, bark(rex))}}" for i in range(9))
    assert generate(PETS + commands, "-w", "pets", "--true", "-n", 1) == (0, "Rex barks\n", "")


def test_a_wide_grammar_gives_a_selection_unless_all_is_asked_for(generate, monkeypatch):
    monkeypatch.setattr(usage, "MOST_CATEGORIES", 0)
    grammar = "S -> A[f=x] | A[f=x] S\nA[f=x] -> 'a' | 'b'"
    ran = generate(grammar, "-n", 5)
    lengths = [len(line.split()) for line in set(ran.out.splitlines())]
    assert len(lengths) == 5 and max(lengths) > 4 and "--all" in ran.err
    assert len(generate(grammar, "--max-length", 2).out.splitlines()) == 6
    assert generate(grammar, "--all", "-n", 2) == (0, "a\nb\n", "")


def test_a_hopeless_search_stops(generate, monkeypatch):
    monkeypatch.setattr(limits.SEARCH, "default", 1_000)
    ran = generate(PETS.replace("{tom}", "{fido}"), "-w", "pets", "--false", "--json")
    assert (ran.status, [record["status"] for record in ran.records]) == (1, ["limit"])
    assert "no predicate 'woof'" in generate(PETS.replace("bark(", "woof("), "-w", "pets", "--true", "--sample").err


@pytest.mark.parametrize(
    "options",
    [
        ["--true"],
        ["-w", "pets"],
        ["-g", "english"],
        ["--root", "Z"],
        ["--all", "--sample"],
        ["--temperature", "0"],
        ["--top-p", "0"],
    ],
)
def test_bad_usage(generate, options):
    ran = generate(PETS, *options)
    assert (ran.status, ran.out) == (2, "") and ran.err


def test_output_does_not_depend_on_the_hash_seed():
    command = [sys.executable, cli.__file__, "generate", "textbook.ccg", "--seed", "1"]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second and first.count(b"\n") == 10
