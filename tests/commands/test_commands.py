import json
from pathlib import Path
from xml.etree import ElementTree

import nltk
import pytest

PCFG = "S -> NP VP [1]\nVP -> 'v' NP [0.6] | VP PP [0.4]\nNP -> NP PP [0.2] | 'n' [0.8]\nPP -> 'p' NP [1]"


def test_ask_shows_the_readings_whose_values_differ(semparse):
    ran = semparse("ask", "Every dog chased a cat.", "-w", "pets")
    assert [line for line in ran.out.splitlines() if line[0] != " "] == [
        "true     ∀x.(dog(x) → ∃y.(cat(y) ∧ chase(x,y)))",
        "false    ∃y.(cat(y) ∧ ∀x.(dog(x) → chase(x,y)))",
    ]
    assert (ran.status, ran.err) == (0, "")


def test_a_failed_presupposition_is_a_result_and_names_its_words(semparse):
    ran = semparse("ask", "The king isn't bald.", "-w", "pets", "--json")
    assert (ran.status, ran.records[0]["answer"]) == (0, None)
    assert ran.records[0]["message"] == '"the king" presupposes exactly one king, and there is none'


def test_ask_takes_the_best_reading_that_the_world_can_answer(semparse):
    Path("w.json").write_text('{"cat": ["tom"], "water": ["puddle"], "like": [["tom", "puddle"]]}')
    (record,) = semparse("ask", "Some cats like water", "-w", "w.json", "--json").records
    assert record["answer"] is True
    assert "water(y)" in record["readings"][0]["formula"]


def test_parse_says_when_there_is_more(semparse):
    ran = semparse("parse", "Every dog chased a cat")
    assert ran.out.count("statement: ") == 1
    assert "more readings" in ran.err
    assert "\x1b" not in ran.out


def test_nltk_reads_the_json(semparse):
    (record,) = semparse("parse", "No cat that the dog chased is happy.", "--json").records
    assert nltk.Tree.fromstring(record["parses"][0]["tree"]).leaves() == record["tokens"]
    (reading,) = record["readings"]
    assert nltk.Expression.fromstring(reading["formula"]).free() == set()
    assert (reading["act"], reading["presuppositions"][0]["trigger"]) == ("statement", "the dog")


def test_formats(semparse):
    arguments = "parse", "Rex barks", "-g", "textbook.cfg", "--root", "S", "--format"
    assert semparse(*arguments, "brackets").out == "(S (NP[num=sg] Rex) (VP[form=finite,num=sg] barks))\n"
    assert ElementTree.fromstring(semparse(*arguments, "svg").out).tag.endswith("svg")
    assert r"\begin{forest}" in semparse(*arguments, "latex").out


@pytest.mark.parametrize("formula", ["-walk(rex)", "-in(rex,house)", "-(rex = fido)", "--bark(rex)", "-john = mary"])
def test_a_negated_formula_is_not_an_option(semparse, formula):
    Path("w.val").write_text("walk => {john, mary, fido}\nin => {(john, house)}\nbark => {rex}")
    assert semparse("eval", formula, "-w", "w.val", "--json").records[0]["value"] is True


def test_one_bad_line_stops_no_other(semparse):
    lines = [
        '{"sentence": "Rex barks", "id": 1}',
        '{"sentence": "Rex goed"}',
        '{"sentence": "Rex bark"}',
        "{oops",
        "",
        '{"formula": "rain"}',
        '{"sentence": "Rex barks", "world": {"bark": [], "rex": "r"}}',
        '{"sentence": "Rex barks", "world": [1]}',
        '{"sentence": "Rex barks", "world": "nowhere"}',
        '{"sentence": "Bark!"}',
    ]
    Path("in.jsonl").write_bytes(b"\xef\xbb\xbf" + "\r\n".join(lines).encode() + b'\n{"sentence": "caf\xe9"}')
    ran = semparse("ask", "-w", "pets", "-i", "in.jsonl", "--json", "--count")
    assert [(r["status"], r.get("answer")) for r in ran.records] == [
        ("ok", True),
        ("unknown-word", None),
        ("no-parse", None),
        ("error", None),
        ("error", None),
        ("ok", False),
        *[("error", None)] * 4,
    ]
    assert (ran.status, ran.records[1]["count"]) == (1, 0)
    assert "UTF-8" in ran.records[-1]["message"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "usage"),
        (["prase"], "did you mean 'parse'"),
        (["parse"], "give a sentence"),
        (["parse", "a", "-g", "englsh"], "did you mean 'english'"),
        (["parse", "a", "-g", "."], "folder"),
        (["parse", "a", "--root", "Np"], "did you mean 'NP'"),
        (["parse", "a", "-n", "0"], "above 0"),
        (["parse", "-i", "missing.txt"], "missing.txt"),
        (["ask", "Rex barks"], "-w"),
        (["lsp", "--timeout", "100000"], "--timeout is at most a day\n"),
        (["eval", "p", "-w", "pest"], "did you mean 'pets'"),
    ],
)
def test_bad_usage(semparse, arguments, said):
    ran = semparse(*arguments)
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err


def test_the_probability_toolkit(semparse):
    Path("g.pcfg").write_text(PCFG)
    arguments = "parse", "n v n p n", "-g", "g.pcfg", "--json"
    (record,) = semparse(*arguments, "--spans", "--rule-counts", "--recall").records
    spans = {(s["label"], s["start"], s["end"]): s["posterior"] for s in record["spans"]}
    assert (spans["VP", 1, 3], spans["NP", 2, 5]) == pytest.approx((2 / 3, 1 / 3))
    assert record["rule_counts"][0] == {"rule": "NP -> 'n'", "count": 3}
    assert record["parses"][0]["tree"] == "(S (NP n) (VP (VP v (NP n)) (PP p (NP n))))"
    drawn = semparse(*arguments, "--sample", "-n", 30, "--seed", 1).out
    assert drawn == semparse(*arguments, "--sample", "-n", 30, "--seed", 1).out
    assert len({parse["tree"] for parse in json.loads(drawn)["parses"]}) == 2


@pytest.mark.parametrize(("setting", "mode"), [("--seed", "--sample"), ("--cost", "--recall"), ("--least", "--spans")])
def test_a_setting_is_refused_without_the_option_that_uses_it(semparse, setting, mode):
    Path("g.pcfg").write_text(PCFG)
    arguments = "parse", "n v n", "-g", "g.pcfg", setting, 0
    assert semparse(*arguments) == (2, "", f"semparse: {setting} does nothing without {mode}\n")
    assert semparse(*arguments, mode).status == 0


def test_all_of_endless_derivations_says_that_it_stopped(semparse):
    Path("g.cfg").write_text("S -> S | 'a'")
    (record,) = semparse("parse", "a", "-g", "g.cfg", "--all", "--json").records
    assert record["more_parses"] and "too many" in record["message"]


def test_a_missing_meaning_names_its_rule(semparse):
    Path("g.cfg").write_text("S -> NP VP {$2($1)}\nNP -> 'a' {ann} | 'k' {k}\nVP -> 'not' VP | 'b' {run}")
    (record,) = semparse("parse", "a not b", "-g", "g.cfg", "--json").records
    assert (record["status"], record["readings"]) == ("ok", [])
    assert "VP -> 'not' VP has no meaning (g.cfg:3)" in record["message"]
    assert "has no name 'k'" in semparse("ask", "k b", "-g", "g.cfg", "-w", "pets").err


def test_ask_tells_true_from_one(semparse):
    Path("g.cfg").write_text("S -> 'a' {1 = 1} | 'a' {1}")
    (record,) = semparse("ask", "a", "-g", "g.cfg", "-w", "pets", "--json").records
    assert sorted(str(each["value"]) for each in record["readings"]) == ["1", "True"]


def test_a_failure_sets_the_exit_status_though_later_inputs_succeed(semparse):
    assert semparse("parse", "barks Rex", "Rex barks", "-g", "textbook.cfg").status == 1


def test_an_item_of_a_list_begins_a_paragraph(semparse):
    Path("notes.txt").write_text("Rex\nbarks\n- Tom\npurrs\n2. Fido barks\n")
    ran = semparse("parse", "--text", "-i", "notes.txt", "-g", "textbook.cfg", "--json")
    assert [each["sentence"] for each in ran.records] == ["Rex barks", "Tom purrs", "Fido barks"]
