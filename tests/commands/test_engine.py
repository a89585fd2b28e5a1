"""Inputs that the first release got wrong or refused, each with its right (model-labelled) value."""

import json
from pathlib import Path

import pytest

FILES = [Path(__file__).with_name(name) for name in ("engine.jsonl", "tables.jsonl", "meaning.jsonl")]
CASES = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()]


def listed(answer):
    return answer if isinstance(answer, list) else [answer]


@pytest.mark.parametrize("case", CASES, ids=[f"{line} {case['kind']}" for line, case in enumerate(CASES, 1)])
def test_case(case, semparse):
    for name, text in case.get("files", {}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    command, *arguments = case["args"]
    ran = semparse(command, *([] if command == "learn" else ["--json"]), *arguments)
    record, expect = (ran.records or [{}])[0], dict(case["expect"])
    results = [record.get(key) for key in ("value", "answer", "verdict")]
    refused = ran.status and (ran.err or record.get("message")) and not record.get("parses") and results == [None] * 3
    assert "usage:" not in ran.err
    if expect.pop("or_refused", False) and refused:
        return
    for key, expected in expect.items():
        if key == "refused":
            assert refused
        elif key == "verdict":
            assert record[key] in (expected if isinstance(expected, list) else [expected])
        elif key == "answer" and "columns" in record:
            assert sorted(listed(record[key])) == sorted(listed(expected))
        elif key == "rows":
            assert record["answer"] == expected
        elif key == "answer":
            assert record["value" if command == "eval" else key] == expected
        elif key == "presuppositions_lack":
            assert all(expected not in json.dumps(each["presuppositions"]) for each in record["readings"][:1])
        elif key == "says":
            assert all(word in record["message"] for word in expected)
        elif key == "writes":
            assert all(text in Path(name).read_text("utf-8") for name, text in expected.items())
        else:
            assert record[key] == expected
