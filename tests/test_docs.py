"""The manual's examples, run as a reader would.

A `python` block must run. Each command of a `console` block must print what follows it. A block whose
first line is `# file: NAME` is saved under that name for the examples after it on the same page.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import semparse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROGRAM = f'semparse() {{ {shlex.join([sys.executable, str(ROOT / "cli.py")])} "$@"; }}; '


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+\.md|LICENSE)", text):
        assert (page.parent / target).exists()
    for language, block in BLOCK.findall(text):
        if name := re.match(r"# file: (\S+)", block):
            Path(name[1]).write_text(block, "utf-8")
        elif language == "python":
            exec(block, {})
        elif language == "console" and os.name == "posix":
            for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                ran = subprocess.run(["sh", "-c", f"{PROGRAM}{command} 2>&1"], capture_output=True, encoding="utf-8")
                assert ran.stdout == expected, command


def test_the_formulas_of_the_english_page():
    english, text = semparse.load_grammar("english"), (ROOT / "docs/english.md").read_text("utf-8")
    for part, form in zip(text.split("## What the prover sees"), ("assertion", "eventful"), strict=True):
        rows = re.findall(r"\| ([^|]+) \| `(.+)` \|", part)
        for sentence, formula in rows:
            assert semparse.show(getattr(next(english.parse(sentence).readings()), form), "ascii") == formula
        assert len(rows) > 4
