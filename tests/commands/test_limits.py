"""Each limit names itself and its option, and the option raises it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import semparse
from semparse.limits import LIMITS

ROOT = Path(__file__).parents[2]
FILES = {
    "pairs.fcfg": "S[f=?x] -> S[f=?x] S[f=?x] {$1 & $2} | 'a' {p}",
    "nest.cfg": "S -> S 'a' {f($1,$1)} | 'a' {a}",
    "grow.fcfg": "S -> A\nA[f=[g=?x]] -> A[f=?x] 'a'\nA[f=z] -> 'a'",
    "kinds.fcfg": "S -> A\nA[f=1] -> 'a'\nA[f=2] -> 'a'\nA[f=3] -> 'a'",
    "scope.cfg": "S -> Q Q Q {r($1,$2,$3)}\nQ -> 'a' {scope(\\P.all x.P(x))}",
    "tested.cfg": "S -> S S {f($1,$2)} | 'a' {a}\n%test \"a a a a\"\n  readings 5",
    "outer.cfg": "%import nest.cfg",
    "m.arpa": "\\data\\\nngram 1=2\n\\1-grams:\n-1 </s>\n-1 <unk>\n\\end\\",
    "deep.mrg": "(S (S (S a)))",
}
CASES = [
    ("words", 2, ["parse", "a a a", "-g", "nest.cfg"]),
    ("steps", 200, ["parse", "a " * 8, "-g", "nest.cfg"]),
    ("growth", 1, ["eval", "bark(iota x.king(x))", "-w", "pets"]),
    ("features", 4, ["parse", "a " * 8, "-g", "grow.fcfg"]),
    ("categories", 2, ["parse", "a", "-g", "kinds.fcfg"]),
    ("edges", 20, ["parse", "a " * 8, "-g", "pairs.fcfg"]),
    ("derivations", 20, ["parse", "a " * 8, "-g", "pairs.fcfg", "-n", 2]),
    ("scopings", 2, ["parse", "a a a", "-g", "scope.cfg"]),
    ("readings", 4, ["test", "tested.cfg"]),
    ("imports", 1, ["parse", "a", "-g", "outer.cfg"]),
    ("rows", 3, ["eval", "dog(x) & cat(y)", "-w", "pets"]),
    ("tree", 2, ["learn", "treebank", "deep.mrg", "-o", "out.pcfg"]),
    ("ngrams", 1, ["score", "--lm", "m.arpa", "deep.mrg"]),
    ("letters", 2, ["learn", "ngrams", "m.arpa", "--bpe", 30, "-o", "out.arpa"]),
    ("alignment", 2, ["score", "--wer", "deep.mrg", "deep.mrg"]),
    ("export", 1, ["export", "nest.cfg", "--to", "cnf"]),
    ("depth", 1, ["rsa", "Some dogs bark", "-g", "textbook.ccg", "-w", "pets", "--depth", 2]),
]


@pytest.fixture(name="run")
def _run(semparse):
    for name, text in FILES.items():
        Path(name).write_text(text)
    return semparse


@pytest.mark.parametrize(("name", "low", "arguments"), CASES, ids=[case[0] for case in CASES])
def test_a_limit_is_named_and_can_be_raised(run, monkeypatch, name, low, arguments):
    monkeypatch.setattr(LIMITS[name], "default", low)
    refused = run(*arguments)
    said = " ".join((refused.out + refused.err).split())
    assert refused.status and re.search(f"the limit is {low} .*; --limit {name}=N raises it", said)
    assert run(*arguments, "--limit", f"{name}=10,000").status == 0


def test_workers_keep_the_limits(run):
    records = run("parse", "a", "a a a", "-g", "nest.cfg", "--limit", "words=2", "-j", 2, "--json").records
    assert [record["status"] for record in records] == ["ok", "limit"]


@pytest.mark.parametrize(("option", "said"), [("word=5", "did you mean 'words'"), ("words", "a whole number")])
def test_a_bad_limit_is_bad_usage(run, option, said):
    ran = run("parse", "a", "--limit", option)
    assert ran.status == 2 and said in ran.err


def test_limits_in_python_last_only_meanwhile():
    grammar = semparse.Grammar.from_text(FILES["nest.cfg"])
    with semparse.with_limits(words=1), pytest.raises(semparse.LimitError, match="has 2 words"):
        grammar.parse("a a")
    with semparse.with_limits(words=2):
        assert grammar.parse("a a")
    assert grammar.parse("a a")


@pytest.mark.skipif(os.name != "posix", reason="Windows gives no thread so large a stack")
def test_deep_nesting_gets_a_stack_to_match():
    """Comparing two deep terms goes through C, where running out of stack would kill the process."""
    deep = "-(" * 12_000 + "dog(rex)" + ")" * 12_000
    command = [sys.executable, ROOT / "cli.py", "eval", "-i", "-", "-w", "pets", "--json", "--limit", "nesting=200000"]
    ran = subprocess.run(command, input=f"{deep} & {deep}", capture_output=True, text=True)
    assert json.loads(ran.stdout)["value"] is True


def test_a_long_conjunction_is_within_the_limits(run):
    facts = [f"p(e{n})" for n in range(10_000)]
    Path("w.json").write_text(json.dumps({"p": [fact[2:-1] for fact in facts]}))
    assert run("eval", " & ".join(facts), "-w", "w.json", "--json").records[0]["value"] is True
    assert run("entail", "--logic", "-p", " & ".join(facts), "p(e7777)").out.startswith("entailment")


def test_a_long_chain_of_clauses_has_one_reading(run):
    (record,) = run("parse", " and ".join(["a dog barks"] * 12), "--json").records
    assert (record["readings"][0]["formula"].count("bark"), record["more_readings"]) == (12, False)


def test_the_manual_gives_each_limit():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE)
    assert dict(rows) == {name: f"{limit.default:,}" for name, limit in LIMITS.items()}


def test_a_long_chain_of_reasoning_is_followed(run):
    chain = [f"all x.(p{n}(x) -> exists y.(r(x,y) & p{n + 1}(y)))" for n in range(25)]
    assert run("entail", "--logic", "-p", "p0(a)", *chain, "exists x.p25(x)").out.startswith("entailment")


def test_a_stack_is_whole_pages(semparse, monkeypatch):
    sizes = []
    monkeypatch.setattr("threading.stack_size", sizes.append)
    assert semparse("eval", "true", "-w", "pets", "--limit", "nesting=10000").status == 0
    assert sizes[0] >= 20_000_000 and sizes[0] % 16_384 == 0
