"""What users write stays text, whichever command prints it."""

import json
import re
from pathlib import Path

import pytest

WORD = "a\x1b[31m\u202e\x9b1mz"
GRAMMAR = f"S -> '{WORD}' 'v' {{'{WORD}p'('{WORD}')}}\nU -> '{WORD}u'\n%test \"{WORD} v v\""
SENTENCES = "-g", "g.cfg", f"{WORD} v", f"{WORD}q v", f"v {WORD}"
COMMANDS = [
    ["parse", *SENTENCES, "--trace", "--spans", "--rule-counts"],
    *[["parse", *SENTENCES, "--format", form] for form in ("brackets", "svg", "latex")],
    ["parse", "-n", WORD],
    ["ask", *SENTENCES, "-w", "w.json"],
    ["talk", *SENTENCES, "-w", "w.json"],
    ["eval", f"'{WORD}p'(x)", f"'{WORD}q'(x)", WORD, "-w", "w.json"],
    ["entail", "--logic", "-p", f"p('{WORD}')", f"all x.'{WORD}'(x)"],
    ["rsa", *SENTENCES[:3], "-w", "w.json"],
    ["test", "g.cfg"],
    ["generate", "g.cfg", "--meanings"],
]


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_nothing_steers_a_terminal(semparse, arguments, form):
    Path("g.cfg").write_text(GRAMMAR, "utf-8")
    Path("w.json").write_text(json.dumps({f"{WORD}p": [WORD]}))
    _, out, err = semparse(*arguments, *form)
    assert "31m" in out + err and not re.search("[\x1b\x9b\u202e]", out + err)


def test_a_record_is_one_line_to_any_reader(semparse):
    sentence = "Rex\u2028barks\x85now"
    assert [record["sentence"] for record in semparse("parse", sentence, "-g", "textbook.cfg", "--json").records] == [
        sentence
    ]


def test_exported_problems_have_no_heading(semparse):
    lines = semparse("entail", "--logic", "p(a)", "q(a)", "--export", "tptp").out.splitlines()
    assert len(lines) == 2 and all(line.startswith("fof(") for line in lines)
