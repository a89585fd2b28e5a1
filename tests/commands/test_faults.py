"""Kinds of fault that users of other tools run into, each with its right (model-labelled) value."""

import json
from pathlib import Path

import pytest

from semparse import read_formula

CASES = [json.loads(line) for line in Path(__file__).with_name("faults.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_fault(case, semparse):
    if case["command"] == "parse":
        Path(f"g.{case['format']}").write_text(case["grammar"])
        ran = semparse("parse", case["input"], "-g", f"g.{case['format']}", "--all", "--count", "--json")
    elif case["command"] == "entail":
        ran = semparse("entail", "--logic", case["input"], "--json")
    else:
        Path("w.val").write_text(case["world"])
        ran = semparse("eval", case["input"], "-w", "w.val", "--json")
    record = ran.records[0] if ran.records else {"status": "error", "message": ran.err}
    for key, expected in case["expect"].items():
        if key == "refused":
            assert ran.status and record["status"] == "error" and not record.get("parses") and "value" not in record
        elif key == "names":
            assert all(name in record["message"] for name in expected)
        elif key == "formulas":
            assert [read_formula(r["formula"]) for r in record["readings"]] == list(map(read_formula, expected))
        elif key == "readings":
            assert len(record["readings"]) == expected
        elif key == "logprob":
            assert record["parses"][0]["logprob"] == pytest.approx(expected)
        elif key == "tree_has":
            assert expected in record["parses"][0]["tree"]
        else:
            assert record[key] == (pytest.approx(expected) if type(expected) is float else expected)
