"""What users stored or programmed with the release still gives the values that it gave."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.commands.conftest import semparse  # noqa: F401
from tests.test_docs import BLOCK

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "values.jsonl").read_text("utf-8").splitlines()]
PAGES = dict(page.split("\n", 1) for page in (HERE / "manual.md").read_text("utf-8").split("\n## ")[1:])


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda digits: round(float(digits), 6))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["command"][:70])
def test_stored_files(case, semparse, monkeypatch):  # noqa: F811
    monkeypatch.chdir(HERE / "files")
    ran = semparse(*shlex.split(case["command"]), "--json")
    assert ran.status == 0 and "no such rule" not in ran.err, ran
    assert rounded({key: [each.get(key) for each in ran.records] for key in case["values"]}) == rounded(case["values"])


@pytest.mark.parametrize("page", PAGES)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _, block in BLOCK.findall(PAGES[page]):
        if name := re.match(r"# file: (\S+)", block):
            Path(name[1]).write_text(block, "utf-8")
        else:
            exec(block, {})
