import json
import math
import os

import pytest


def test_a_learnt_grammar_is_parsed_with_and_scored(cli, treebank, tmp_path):
    for seed in "12":
        cli(f"learn treebank bank -o {seed}.pcfg", {"bank": treebank}, os.environ | {"PYTHONHASHSEED": seed})
    assert (tmp_path / "1.pcfg").read_bytes() == (tmp_path / "2.pcfg").read_bytes()
    parsed = cli("parse -g 1.pcfg --json -i text", {"text": "The zebra barked.\n"})
    gold = "(S (NP (DT The) (NN zebra)) (VP (VBD barked)) (. .))"
    scored = cli("score gold test --json", {"gold": gold, "test": parsed.stdout})
    assert json.loads(scored.stdout)["all"]["f1"] == 100


@pytest.mark.parametrize(
    ("stem", "parameters", "result"), [("sample/sample", "sample/sample.prm", "rsl"), ("bug/bug", "new.prm", "rsl-new")]
)
def test_evalbs_summaries_are_reproduced(cli, corpora, tmp_path, stem, parameters, result):
    (tmp_path / "e").symlink_to(corpora / "evalb")
    ours = cli(f"score e/{stem}.gld e/{stem}.tst --parameters e/{parameters}").stdout.splitlines()
    theirs = (corpora / f"evalb/{stem}.{result}").read_text().splitlines()
    theirs = theirs[theirs.index("=== Summary ===") :]
    has_f1 = any("FMeasure" in line for line in theirs)  # older versions of EVALB do not give it
    assert [line for line in ours if has_f1 or "FMeasure" not in line] == theirs


def test_sentences_with_no_parse_are_named(cli):
    learnt = cli("learn sentences text -g g.cfg -o g.pcfg", {"g.cfg": "S -> 'a' | 'b'", "text": "a\na\n\nc\nb\n"})
    assert (learnt.returncode, learnt.stdout) == (1, "")
    assert "text:4: unknown word 'c'" in learnt.stderr
    assert "iteration 10: log-likelihood -1.9095" in learnt.stderr
    scored = cli("score -g g.pcfg text --json")
    record = json.loads(scored.stdout)
    assert (scored.returncode, record["sentences"], record["parsed"]) == (1, 4, 3)
    assert record["logprob"] == pytest.approx(math.log(4 / 27))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("learn treebank one bad -o out", "bad:1:1: this tree lacks a ')'"),
        ("learn treebank out -o out", "one of the files to learn from"),
        ("learn treebank one -o .", "cannot write"),
        ("learn treebank one -o out --seed 0", "--seed is an option of 'learn sentences'"),
        ("learn sentences one -o out", "with -g"),
        ("score out one", "'out' has 2 trees but 'one' has 1"),
        ("score one", "give GOLD TEST"),
    ],
)
def test_a_fault_is_named_and_leaves_the_output_alone(cli, tmp_path, command, message):
    files = {"one": "(A a)", "bad": "(A", "out": "(A a)(A a)"}
    result = cli(command, files)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
