"""The manual's examples, run as a reader would, and its links and index.

A `python` block must run. Each command of a `console` block must print what follows it. A block whose
first line is `# file: NAME` is saved under that name for the examples after it on the same page.
"""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import pytest

import cli
import semparse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROGRAM = f'semparse() {{ {shlex.join([sys.executable, str(ROOT / "cli.py")])} "$@"; }}; '
# A command that needs nothing of a shell, but perhaps to filter its output.
PLAIN = re.compile(r"""(semparse (?:[\w ./=,:-]|'[^']*'|"(?:[^"$`\\]|\\\w)*")*)(?:( 2>&1| 2>/dev/null)? \| (.*))?""")


def in_shell(command, given=None):
    script = f"{PROGRAM}{command} 2>&1"
    return subprocess.run(["sh", "-c", script], input=given, capture_output=True, encoding="utf-8").stdout


def in_process(monkeypatch, command, redirection, filters):
    monkeypatch.setattr(sys, "argv", shlex.split(command))
    printed = io.StringIO()
    errors = io.StringIO() if filters and redirection != " 2>&1" else printed
    with redirect_stdout(printed), redirect_stderr(errors), suppress(SystemExit):
        cli.main()
    return in_shell(filters, printed.getvalue()) if filters else printed.getvalue()


def anchors(page):
    """Its headings as GitHub names them: `## 5. From Python` is `5-from-python`."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for language, block in BLOCK.findall(text):
        if name := re.match(r"# file: (\S+)", block):
            Path(name[1]).write_text(block, "utf-8")
        elif language == "python":
            exec(block, {})
        elif language == "console" and os.name == "posix":
            for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                plain = page.name != "README.md" and PLAIN.fullmatch(command)
                assert (in_process(monkeypatch, *plain.groups()) if plain else in_shell(command)) == expected, command


def test_the_formulas_of_the_english_page():
    english, text = semparse.load_grammar("english"), (ROOT / "docs/english.md").read_text("utf-8")
    for part, form in zip(text.split("## What the prover sees"), ("assertion", "eventful"), strict=True):
        rows = re.findall(r"\| ([^|]+) \| `(.+)` \|", part.split("## Time")[0])
        for sentence, formula in rows:
            assert semparse.show(getattr(next(english.parse(sentence).readings()), form), "ascii") == formula
        assert len(rows) > 4


def test_the_fragments_of_the_teaching_guide():
    text = (ROOT / "docs/guides/teaching.md").read_text("utf-8")
    rows = re.findall(r"^\| .+ \| (`.+`) \| `(\w+)` \| (.+) \|$", text, re.MULTILINE)
    assert len(rows) > 6
    for grammars, world, sentence in rows:
        for name in re.findall("`(.+?)`", grammars):
            answer = semparse.load_grammar(name).ask(sentence, semparse.load_world(world))
            assert answer.verdict.value in (True, False), sentence


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_headline_figures_are_those_of_the_results():
    table = (ROOT / "README.md").read_text("utf-8").split("| task")[1].split("\n\n")[0]
    figures = set(re.findall(r"\d+\.\d%?", table))
    assert figures
    assert figures <= set(re.findall(r"\d+\.\d%?", (ROOT / "docs/results.md").read_text("utf-8")))


def test_the_index_lists_every_command():
    usage = subprocess.run([sys.executable, ROOT / "cli.py", "--help"], capture_output=True, encoding="utf-8").stdout
    commands = set(re.findall(r"^  (\w+)  ", usage, re.MULTILINE))
    assert commands
    assert commands <= set(re.findall(r"^\| `(\w+)`", (ROOT / "docs/index.md").read_text("utf-8"), re.MULTILINE))
