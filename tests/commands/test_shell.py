import ntpath
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest

GRAMMAR = "S -> NP VP {$2($1)}\nNP -> 'Rex' {rex}\n%import verbs.cfg\n"


@pytest.fixture
def shell(semparse, monkeypatch):
    """Each step is a line to type, or something to do meanwhile."""

    def run(*steps, arguments=("g.cfg",)):
        def lines():
            for step in steps:
                yield from [step] if isinstance(step, str) else step() or []

        def typed(prompt, lines=lines()):  # noqa: B008
            for line in lines:
                return line
            raise EOFError

        monkeypatch.setattr("builtins.input", typed)
        return semparse("shell", *arguments)

    Path("g.cfg").write_text(GRAMMAR)
    Path("verbs.cfg").write_text("VP -> 'barks' {bark}")
    return run


def edit(text):
    def write():
        before = Path("verbs.cfg").stat().st_mtime_ns
        Path("verbs.cfg").write_text(text)
        os.utime("verbs.cfg", ns=(before + 10**9, before + 10**9))

    return write


def test_an_import_is_read_again_and_a_fault_in_it_ends_nothing(shell):
    ran = shell("Rex runs", edit("VP -> 'runs"), "Rex runs", "Rex runs", edit("VP -> 'runs' {run}"), "Rex runs")
    assert (ran.status, ran.out.count("statement: run(rex)")) == (0, 1)
    assert "unknown word 'runs'" in ran.err and ran.err.count("verbs.cfg:1:7") == 2


def test_switching_and_evaluating(shell):
    switches = ":world pets", ":grammar nowhere", "Rex barks", ":grammar english"
    ran = shell(*switches, "Who bit John?", ":eval count(cat)", ":wrold")
    assert "true     bark(rex)" in ran.out and "rex      λx.bite(x,john)" in ran.out and ran.out.endswith("\n2\n")
    assert "did you mean ':world'" in ran.err


def test_the_last_sentence_can_be_parsed_with_options(shell):
    assert shell("Rex", ":parse --bogus", ":parse --root NP --format brackets").out == "(NP Rex)\n"


def test_saved_tests_pass(shell, semparse):
    shell("Rex barks", ":save", "barks Rex", ":save", arguments=("g.cfg", "-w", "pets"))
    assert Path("g.test").read_text() == (
        '%test "Rex barks"\n  parses 1\n  means bark(rex)\n  in pets: true\n\n%reject "barks Rex"\n'
    )
    shell("Which dogs bark?", ":save", ":save my.test", "The king is bald", ":save my.test", arguments=("-w", "pets"))
    assert "2 passed" in semparse("test", "g.cfg").out
    Path("mine.ccg").write_text("%import english")  # whose own tests are not then run
    assert "2 passed" in semparse("test", "mine.ccg", "my.test").out
    assert Path("my.test").read_text().count("in pets") == 2


@pytest.mark.skipif(os.name != "posix", reason="needs a Unix terminal")
def test_a_terminal_has_completion_and_history(tmp_path):
    import pty

    pytest.importorskip("readline")
    ours, theirs = pty.openpty()
    command = [sys.executable, Path(__file__).parents[2] / "cli.py", "shell", "textbook.cfg"]
    environment = os.environ | {"HOME": str(tmp_path), "TERM": "dumb"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
        shown = b""
        for prompts, keys in enumerate([b"Pep\tpurre\t\n", b":q\t\n"], 1):
            while shown.count(b"textbook> ") < prompts and select.select([ours], [], [], 30)[0]:
                shown += os.read(ours, 4096)
            os.write(ours, keys)
    os.close(ours), os.close(theirs)
    assert b"purr(pepper)" in shown
    assert "purred" in (tmp_path / ".semparse_history").read_text()


def test_a_world_on_another_drive_is_saved_by_its_whole_path(shell, monkeypatch):
    Path("w.val").write_text("bark => {rex}")
    monkeypatch.setattr(os.path, "relpath", lambda path, start, real=ntpath.relpath: real("D:/w.val", "C:/"))
    shell("Rex barks", ":save", arguments=("g.cfg", "-w", "w.val"))
    assert f"in {Path('w.val').absolute()}: true" in Path("g.test").read_text()
