"""The editor server, over the real protocol. Each server takes a second to start, so each test is a whole sitting."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from semparse.authoring.check import check
from semparse.authoring.editor.worker import CheckJob, Workers
from semparse.files import write_whole

SONGS = """\
S -> N[NUM=?n] V[NUM=?n] {$2($1)}
N[NUM=sg] -> 'Ida' {ida} | '```<b>' {tag}
V[NUM=sg] -> 'sings' {\\x.sing(x)} | hums
V[NMU=pl] -> 'sing' {\\x.sing(x)}
"""


@pytest.fixture
def start(tmp_path):
    from tests.authoring.editor_client import Editor

    editors = []

    def start(*options):
        editors.append(Editor(tmp_path, *options))
        return editors[-1]

    yield start
    assert [editor.quit() for editor in editors] == [(0, "")]


def covered(editor, uri, found):
    """The text in a range, which counts in UTF-16."""
    line = editor.texts[uri].split("\n")[found.range.start.line].encode("utf-16-le")
    return line[2 * found.range.start.character : 2 * found.range.end.character].decode("utf-16-le")


def as_one_types(editor, folder):
    from lsprotocol import types as lsp

    path = folder / "my songs é.fcfg"
    path.write_text(SONGS, "utf-8")
    editor.write(uri := path.as_uri(), SONGS)
    found = editor.findings(uri)
    assert [(d.code, d.range.start.line + 1, d.range.start.character + 1, d.message) for d in found] == [
        (f.kind, f.line, f.column, f"{f.message}\nfix: {f.fix}") for f in check(path)
    ]
    assert [(covered(editor, uri, d), d.severity) for d in found] == [("hums", 1), ("NMU", 2)]

    editor.write(uri, mended := SONGS.replace(" | hums", "").replace("NMU=pl", "NUM=sg"))
    assert editor.findings(uri) == []
    assert editor.ask("hover", uri, "?n] ‸V[").contents.value.startswith("```text\nV : <?,?>\nV[NUM=sg] -> 'sings'")
    assert editor.ask("hover", uri, "<‸b>").contents.value == "````text\nN[NUM=sg] -> '```<b>'\n    {tag}\n````"
    assert [each.range.start.line for each in editor.ask("definition", uri, "?n] ‸V[")] == [2, 3]
    uses = editor.ask("references", uri, "?n] ‸V[", context=lsp.ReferenceContext(include_declaration=False))
    assert [str(each.range) for each in uses] == ["0:15-0:16"]
    symbols = editor.request("textDocument/documentSymbol", lsp.DocumentSymbolParams(lsp.TextDocumentIdentifier(uri)))
    assert [each.name for each in symbols] == ["S", "N", "V"]

    editor.write(uri, mended + "S -> V[NUM=s")
    assert [d.code for d in editor.findings(uri)] == ["syntax"]
    (item,) = editor.ask("completion", uri, "S -> V[NUM=s‸").items
    assert (item.text_edit.new_text, covered(editor, uri, item.text_edit)) == ("sg", "s")


def with_odd_text(editor):
    uri, name = "untitled:Untitled-1", "Cafe\u0301"
    editor.write(uri, f"\ufeffS -> '😀λ' {name} Lost\r\n# \u2028\f\r\n{name} -> 'e\u0301\u200b😀' Gone | 'x'\r\n")
    assert [covered(editor, uri, d) for d in editor.findings(uri)] == ["Lost", "Gone"]
    assert covered(editor, uri, editor.ask("hover", uri, f"λ' ‸{name}")) == name
    assert [covered(editor, uri, each) for each in editor.ask("definition", uri, f"{name}‸ Lost")] == [name]
    for number, (language, text, lines) in enumerate(
        [
            ("val", "dog => {rex}\ncat => {tom\n", [1]),
            ("semparse-ax", "all x.dog(x)\n%knds a\n%same b\n", [1, 2]),
            ("", "S -> 'a'\n%import a\0b.cfg\n", [1]),
            ("gr", "S a\n", [0]),
            ("", "S -> A\nA -> {(\\x.x(x))(\\x.x(x))}\n", [1]),
        ]
    ):
        editor.write(uri := f"untitled:{number}", text, language)
        assert [(d.code, d.range.start.line) for d in editor.findings(uri)] == [("syntax", line) for line in lines]


def in_parts(editor, folder):
    (folder / "small").mkdir()
    top, kinds, words = folder / "small.ccg", folder / "small/kinds.ccg", folder / "small/words.ccg"
    top.write_text("%import small/kinds.ccg\n%import small/words.ccg\n")
    kinds.write_text(":- S, NP\n")
    words.write_text("Rex => NP {rex}\nbarks => S\\NP {\\x.bark(x)}\n")
    editor.write(uri := words.as_uri(), words.read_text())
    assert editor.findings(uri) == []
    assert [(each.uri, str(each.range)) for each in editor.ask("definition", uri, "S\\N‸P")] == [
        (kinds.as_uri(), "0:6-0:8")
    ]

    def shown():
        return [d.message[:26] for d in editor.published[uri].diagnostics]

    editor.write(kinds.as_uri(), ":- S, DP\n")  # and not saved
    editor.until(lambda: shown() == ["the category 'NP' is not d"] * 2)
    editor.close(kinds.as_uri())
    editor.until(lambda: shown() == [])
    write_whole(top, top.read_text() + "%import later.ccg\n")  # by another program; the server must not find it empty
    editor.write(uri, words.read_text() + "\n")
    assert editor.findings(uri) and shown() == ["not checked until small.cc"]
    # Each file's findings are a message of their own, so those of the next may not have come yet.
    editor.until(lambda: top.as_uri() in editor.published and editor.published[top.as_uri()].diagnostics)
    assert editor.published[top.as_uri()].diagnostics[0].range.start.line == 2
    editor.write(later := (folder / "later.ccg").as_uri(), "purrs => S\\NP\n")
    assert editor.findings(later)[0].message.startswith("not checked until")
    (folder / "later.ccg").write_text(editor.texts[later])  # its first saving
    editor.until(lambda: [d.code for d in editor.published[later].diagnostics] == ["no-meaning"])
    editor.until(lambda: not shown() and not editor.published[top.as_uri()].diagnostics)
    editor.close(later)
    editor.close(uri)
    editor.until(lambda: not editor.published[later].diagnostics)


def past_a_check_that_never_ends(editor, folder):
    os.mkfifo(folder / "never.cfg")
    editor.write(uri := (folder / "g.cfg").as_uri(), sound := "S -> Name\nName -> 'Rex'\n")
    assert editor.findings(uri) == []
    editor.write(uri, sound + "%import never.cfg\n")
    with (folder / "never.cfg").open("w"):  # which returns once a check has opened it too
        assert "'Rex'" in editor.ask("hover", uri, "-> Na‸me").contents.value
        assert editor.published[uri].version == 1
        editor.write(uri, sound)
        assert editor.findings(uri) == []


def test_a_sitting(start, tmp_path):
    editor = start("--timeout", "300")
    as_one_types(editor, tmp_path)
    with_odd_text(editor)
    in_parts(editor, tmp_path)
    if sys.platform != "win32":  # it needs a named pipe
        past_a_check_that_never_ends(editor, tmp_path)


def test_a_check_that_is_stopped_says_so(tmp_path):
    job = CheckJob(path := tmp_path / "g.cfg", ".cfg", {path: "S -> 'a'\n" * 100_000}, None)
    (finding,) = asyncio.run(Workers(0.001).check(job, lambda loaded: None)).report.findings
    assert (finding.line, "stopped after 0.001 s (--timeout" in finding.message) == (1, True)


def test_without_the_extra_it_says_what_to_install():
    program = "import sys, cli; sys.modules['pygls'] = None; sys.argv[1:] = ['lsp']; sys.exit(cli.main())"
    ended = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], capture_output=True)
    assert (ended.returncode, ended.stdout) == (2, b"")
    assert b'pip install ".[lsp]"' in ended.stderr
