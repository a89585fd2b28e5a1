"""`semparse test`: what it prints, and its exit status."""

import json
from pathlib import Path

from tests.commands.conftest import semparse  # noqa: F401

# ruff: noqa: F811

RULES = "S -> 'a' {p} | 'b' {q}\n"


def test_exit_status(semparse):
    for tests, status in [
        ("", 0),
        ('%test "a"', 0),
        ('%test "a a"\n  known failure', 0),
        ('%test "a"\n  known failure', 1),
        ('%test "a a"', 1),
        ("%test a", 2),
    ]:
        Path("g.cfg").write_text(RULES + tests)
        assert semparse("test", "g.cfg").status == status, tests
    assert semparse("test", "textbook.cfg", "missing.test").status == 2


def test_json(semparse):
    Path("g.cfg").write_text(RULES + '%test "a"\n  means q')
    failed, unused = semparse("test", "g.cfg", "--json", "--unused").records
    assert failed == {
        "status": "error",
        "message": "failed",
        "outcome": "failed",
        "file": "g.cfg",
        "line": 2,
        "sentence": "a",
        "mismatches": [{"what": "means", "expected": ["q"], "actual": ["p"]}],
    }
    assert unused == {"status": "ok", "file": "g.cfg", "line": 1, "unused": "S -> 'b'"}


def test_comparing(semparse):
    Path("g.cfg").write_text(RULES + '%test "a"\n%test "b"')
    Path("other.cfg").write_text(RULES.replace("q", "r"))
    assert semparse("test", "g.cfg", "--compare", "g.cfg")[:2] == (0, "the grammars differ on 0 of 2 tests\n")
    ran = semparse("test", "g.cfg", "--compare", "other.cfg", "--json")
    assert ran.status == 1
    assert [each["differences"] for each in ran.records] == [[{"what": "only it means", "this": ["q"], "other": ["r"]}]]


def test_unused_rules_are_grouped_unless_all_are_asked_for(semparse):
    Path("g.cfg").write_text('%test "w0"\n' + "".join(f"S -> 'w{i}' | 'w{i}' S\n" for i in range(100)))
    grouped = semparse("test", "g.cfg").out.splitlines()
    assert grouped[0] == "no test uses 100 of 100 rules and 99 of 100 entries:"
    assert len(grouped) < 10
    assert semparse("test", "g.cfg", "--unused").out.splitlines()[-2] == "  g.cfg:101: S -> 'w99' S"


def test_the_output_of_parse_and_ask_is_a_suite(semparse):
    Path("g.ccg").write_text("%import english")
    sentences = ["Who barks?", "The king is bald", "Rex bark", "Rex yodels", "Rex swims", "Ann hurt himself"]
    for command, *options in ["parse"], ["ask", "-w", "pets"]:
        Path("g.jsonl").write_text(semparse(command, *sentences, "--count", "--json", *options).out, "utf-8")
        assert semparse("test", "g.ccg", *options).out.endswith("\n6 passed\n")


def test_a_suite_may_expect_a_doubtful_reading_or_an_ambiguous_question(semparse):
    Path("g.ccg").write_text("%import english")
    Path("t.csv").write_text("name,home city,work city\nAnn,Oslo,Rome\nBo,Rome,Oslo\n")
    lines = [
        {"sentence": "Who is in Oslo?", "world": "t.csv", "status": "ambiguous"},
        *[{"sentence": each, "status": "partial"} for each in ("Ann wrote a letter ¶ to the bank", "Ann sings")],
    ]
    Path("g.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert [each["outcome"] for each in semparse("test", "g.ccg", "--json").records] == ["passed", "passed", "failed"]
