import json
from pathlib import Path

import pytest

from semparse.commands import COMMANDS, run

# Kinds of fault that other tools answer with silence, and the name that a finding must give.
SILENT = [
    ("ccg", ":- S, NP\nida => NP {ida}\nsings => S\\NP {\\x y.sing(x,y)}", "sings"),
    ("cfg", "Atom -> 'tea' | 'milk'\nS -> Atom | S 'or' S", "Atom"),
    ("cfg", "S -> 'ida' V\nV -> sleeps | 'sings'", "sleeps"),
    ("fcfg", "%start S\nS -> N[NUM=?n] V[NUM=?n]\nN[NUM=sg] -> 'ida'\nV[NMU=pl] -> 'sing'", "NMU"),
]


@pytest.fixture
def check(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def checked(name, text, *options):
        Path(name).write_text(text, "utf-8")
        status, out = run(["check", name, *options], COMMANDS, []), capsys.readouterr().out
        return status, list(map(json.loads, out.splitlines())) if "--json" in options else out

    return checked


@pytest.mark.parametrize(("notation", "text", "name"), SILENT, ids=[name for *_, name in SILENT])
def test_silent_faults_are_named(check, notation, text, name):
    status, records = check(f"g.{notation}", text, "--json")
    assert any(name in record["message"] for record in records)
    assert status == any(record["severity"] == "error" for record in records)
    assert all({"status", "severity", "file", "line", "message", "source", "fix"} <= each.keys() for each in records)


def test_every_bad_line_is_reported_also_in_imports(check):
    Path("more.cfg").write_text("A -> 'a'\nB 'b'\n")
    text = "S -> A [\n%family F\n  A[$form {x}\n%import more.cfg\n%strat S\nS -> B[f=$x]\nS -> 'fine'"
    status, records = check("g.cfg", text, "--json")
    places = [(record["file"], record["line"]) for record in records]
    assert (status, places) == (1, [("g.cfg", 1), ("g.cfg", 3), ("g.cfg", 5), ("g.cfg", 6), ("more.cfg", 2)])


def test_a_fault_of_the_whole_file_is_a_finding(check):
    status, (record,) = check("g.cfg", "", "--json")
    assert (status, record["status"], record["kind"]) == (1, "error", "syntax")


def test_a_clean_grammar_prints_nothing(check):
    assert check("g.cfg", "S -> 'a'") == (0, "")


def test_a_missing_file_is_bad_usage(check):
    assert check("g.cfg", "S -> 'a'", "-w", "nowhere") == (2, "")


def test_no_control_character_reaches_the_terminal(check):
    _, out = check("g.cfg", "S -> 'a\x1b[2J' | 'a\x1b[2J'")
    assert "repeats line 1" in out and "\x1b" not in out
