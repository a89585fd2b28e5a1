"""Reading and running a grammar's tests. The expected values are model-labelled."""

import json
from pathlib import Path

import pytest

import pragmatics
import semparse
from semparse import limits
from semparse.authoring.testing import Suite
from semparse.authoring.testing.for_pytest import as_test
from semparse.errors import SemparseError, SourceError

CYCLE = "S -> S | A 'b'\nA -> 'a' | 'c'\nS -> 'c'\n"
PURRS = '"Tom purrs"\n  '
SCOPES = '"Every dog chased a cat"\n  '
WIDE = "means all a.(dog(a) -> exists b.(cat(b) & chase(a,b)))"
NARROW = "means ∃y(cat(y) ∧ ∀x(dog(x) → chase(x,y)))"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8", "surrogateescape")
    return name


def outcomes(suite):
    return [result.outcome for result in suite.results()]


def over_english(text, **options):
    return Suite(write("g.ccg", f"%import english\n{text}\n"), **{"layers": pragmatics.LAYERS} | options)


# A test that holds, one that fails, and what that finds instead.
EXPECTATIONS = [
    (PURRS + "parses 1", PURRS + "parses infinite", "1"),
    (SCOPES + "readings 2", SCOPES + "readings 1", "2"),
    (SCOPES + WIDE + "  # the best", SCOPES + NARROW, "all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))"),
    (f"{SCOPES}{NARROW}\n  {WIDE}", f"{PURRS}means purr(tom)\n  means purr(rex)", "purr(tom)"),
    (
        '"A big dog barks"\n  means exists z.(big(z) & (dog(z) & \\\n bark(z)))',
        '"Tom purrs and runs"\n  means run(tom) & purr(tom)',
        "purr(tom) & run(tom)",
    ),
    (SCOPES + "presupposes exists y.dog(y)", PURRS + "presupposes exists y.dog(y)", "nothing"),
    (PURRS + "presupposes nothing", SCOPES + "presupposes nothing", "exists x.dog(x)"),
    (PURRS + "act statement", PURRS + "act question", "statement"),
    (PURRS + "in pets: true", PURRS + "in pets: 1", "true"),
    ('"The king barks"\n  in pets: undefined', '"The king barks"\n  in pets: false', "undefined"),
    ('"Who barks"\n  in pets: {rex, "fido"}', '"Who barks"\n  in pets: {}', "{fido, rex}"),
    ('"How many dogs bark"\n  in pets: 2.0', '"How many dogs bark"\n  in pets: "2"', "2"),
    ('"the big dog"\n  root NP\n  in pets: rex', '"Rex"\n  root NP\n  in pets: tom', "rex"),
]


def test_each_expectation_can_hold_and_fail():
    results = over_english("\n".join(f"%test {right}\n%test {wrong}" for right, wrong, _ in EXPECTATIONS)).results()
    for right, wrong, actual in EXPECTATIONS:
        passed, failed = next(results), next(results)
        assert (passed.outcome, failed.outcome) == ("passed", "failed"), (right, wrong)
        assert [each.actual[0] for each in failed.mismatches] == [actual]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("g.cfg", "S -> A 'b'\nA -> 'a'"),
        ("g.fcfg", "S -> A[n=?n] B[n=?n]\nA[n=1] -> 'a'\nB[n=1] -> 'b'"),
        ("g.ccg", ":- S, A\na => A\nb => S\\A"),
    ],
)
def test_acceptance_rejection_and_known_failures(name, rules):
    tests = {
        '%test "a b"': "passed",
        '%test "b a"': "failed",
        '%reject "b a"': "passed",
        '%reject "a b"': "failed",
        '%reject "a z"': "failed",
        '%reject "a b"\n  root A': "passed",
        '%reject "a b"\n  root Nowhere': "failed",
        '%test "a b"\n  means p': "failed",
        '%test "b a"\n  known failure': "known failure",
        '%test "a b"\n  known failure': "unexpected pass",
    }
    inside = Suite(write(name, "\n".join([rules, *tests])))
    assert outcomes(inside) == list(tests.values())
    assert inside.unused() == []
    assert outcomes(Suite(write(name, rules), [write("apart.test", "\n".join(tests))])) == list(tests.values())


def test_what_a_test_needs_is_never_passed_over(monkeypatch):
    monkeypatch.setattr(limits.READINGS, "default", 1)
    text = f"%test {PURRS}presupposes nothing\n%test {PURRS}answer true\n%test {SCOPES}readings 1"
    found = [result.mismatches[0].actual[0] for result in over_english(text, layers=()).results()]
    assert all(
        word in each for word, each in zip(["layers", "a world is needed", "--limit readings=N"], found, strict=True)
    )


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("# only a comment", 1, "has none"),
        ('{"sentence": "a", "count": NaN}', 1, '"count"'),
        ("%test a b", 1, "a sentence in quotes"),
        ('%test "a b" parses 1', 1, "indented below"),
        ('%test "a b"\nparses 1', 2, "an indented line"),
        ('%test "a b"\n  parse 1', 2, "did you mean 'parses'"),
        ('%test "a b"\n  parses 0', 2, "%reject"),
        ('%test "a b"\n  readings 1 2', 2, "the end of the line"),
        ('%test "a b"\n\n  means p(', 3, "expected"),
        ('%test "a b"\n  in pest: true', 2, "no world 'pest'"),
        ('%test "a b"\n  in pets: {a b}', 2, "',' or '}'"),
        ('%reject "a b"\n  means p', 2, "goes under %test"),
        ("1 : a b\na b", 2, "a number of parses"),
        ("1 : a \udcf6", 1, "UTF-8"),
        ('{"sentence": "a b"}\n{"sentence"', 2, "not JSON"),
        ('{"formula": "p"}', 1, '"sentence"'),
        ('{"sentence": "a", "count": true}', 1, '"count"'),
        ('{"sentence": "a", "status": "fine"}', 1, '"status"'),
        ('\n{"sentence": "a", "formula": "p("}', 2, "in the formula"),
    ],
)
def test_a_faulty_suite_is_refused_at_its_line(text, line, reason):
    with pytest.raises(SourceError) as caught:
        Suite(write("g.cfg", CYCLE), [write("suite", text)])
    assert (caught.value.file, caught.value.line) == ("suite", line)
    assert reason in caught.value.reason


def test_counts_and_coverage_where_the_total_is_infinite():
    write("g_sentences.txt", "\ufeff# Ljungl\udcf6f\r\n\r\ninfinite: a b\r\n0 : a z\r\n0 : A b\r\n1 : b\r\n")
    suite = Suite(write("g.cfg", CYCLE))
    assert outcomes(suite) == ["passed", "passed", "passed", "failed"]
    assert [case.line for case in suite.cases] == [3, 4, 5, 6]
    assert list(map(str, suite.unused())) == ["A -> 'c'", "S -> 'c'"]


def test_unused_rules_show_no_helper_category():
    suite = Suite(write("g.cfg", "S -> 'b' A* | 'c' (A ',')+ T\nT -> A+ A+\nA -> 'a'\n%test 'b'"))
    assert outcomes(suite) == ["passed"]
    assert set(map(str, suite.unused())) == {"S -> 'b' A+", "S -> 'c' (A ',')+ T", "T -> A T…", "A -> 'a'"}


def test_json_lines_and_their_worlds():
    write("suites/quiet.val", "bark => {}\nrex => r")
    lines = [
        ({"sentence": "Rex barks", "answer": True, "formula": "bark(rex)", "status": "ok"}, "passed"),
        ({"sentence": "Rex barks", "answer": False, "world": "quiet.val"}, "passed"),
        ({"sentence": "Who barks?", "answer": ["b", "a"], "world": {"bark": ["a", "b"]}}, "passed"),
        ({"sentence": "How many dogs bark?", "answer": [2]}, "passed"),
        ({"sentence": "You exist", "count": 1.0}, "passed"),
        ({"sentence": "Rex barks", "answer": None}, "failed"),
        ({"sentence": "Rex bark", "status": "no-parse"}, "passed"),
        ({"sentence": "Rex goed", "status": "unknown-word", "count": 0}, "passed"),
        ({"sentence": "Rex goed", "status": "no-parse"}, "failed"),
        ({"sentence": "Rex swims", "status": "error"}, "passed"),
        ({"sentence": "Rex bark"}, "failed"),
    ]
    file = write("suites/a.jsonl", "\n".join(json.dumps(fields) for fields, _ in lines))
    assert outcomes(over_english("", files=[file], world=semparse.load_world("pets"))) == [each for _, each in lines]


def test_which_files_are_tested():
    write("g/part.cfg", "A -> 'a'\n%test \"own\"")
    write("base.cfg", "B -> 'b'\n%test \"imported\"")
    write("g.test", '%test "beside"')
    write("g.cfg", "S -> A B\n%import g/part.cfg\n%import base.cfg")
    suites = Suite("g.cfg"), Suite("g.cfg", imports=True), Suite("g.cfg", [write("named", "1 : named")])
    assert [[case.sentence for case in suite.cases] for suite in suites] == [
        ["own", "beside"],
        ["own", "imported", "beside"],
        ["own", "named"],
    ]
    assert [len(suite.unused()) for suite in suites] == [2, 3, 2]


def test_comparison():
    shared = "S -> 'same' {p}\nS -> 'order' {p} [0.5]\nS -> 'meaning' {p}\nS -> 'count' {p}\n%start S\n"
    this = shared + "S[+a] -> 'gone' {p} | 'order' {q} [0.1]\n"
    other = shared + "S[+a] -> 'order' {q} [0.9] | 'meaning' {q} [0.1] | 'count' {p}\n"
    write("g.test", "\n".join(f'%test "{word}"' for word in ["same", "gone", "count", "meaning", "order"]))
    differences = Suite(write("g.cfg", this)).compare(semparse.Grammar.from_text(other))
    assert {case.sentence: [each.what for each in found] for case, found in differences} == {
        "gone": ["sentence"],
        "count": ["parses"],
        "meaning": ["parses", "only it means"],
        "order": ["best reading"],
    }


def test_under_pytest():
    with pytest.raises(SemparseError, match="no tests"):
        as_test(Suite(write("g.cfg", CYCLE)))
    suite = Suite(write("g.cfg", CYCLE + '%test "b"\n%test "b"\n known failure\n%test "c"\n known failure'))
    endings = [(pytest.fail, "g.cfg:4: failed"), (pytest.xfail, "known failure"), (pytest.fail, "unexpected pass")]
    for case, (ending, message) in zip(suite.cases, endings, strict=True):
        with pytest.raises(ending.Exception, match=message):
            as_test(suite)(case)


def test_the_published_counts_of_atis(corpora):
    assert outcomes(Suite(corpora / "nltk/large_grammars/atis.cfg")) == ["passed"] * 98
