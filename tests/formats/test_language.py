"""The shared parser: its trees, its messages, continued lines, and its cache."""

import shutil

import pytest

from semparse.formats import FileLanguage, SyntaxNode, tables
from semparse.inference.axioms import read_axioms_text
from semparse.source import Source

SUMS = """
sum: _term ("+" _term)* ["!" NUMBER]
_term: atom | "let" IDENTIFIER
?atom: NUMBER | IDENTIFIER | QUOTED | "(" sum ")" | "-" atom -> minus
NUMBER.2: /[0-9]+/
STATEMENT: /.+/
%import .common (IDENTIFIER, QUOTED, SPACE)
%ignore SPACE
// expected NUMBER LPAR: a term
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copy(tables.FOLDER / "common.lark", tmp_path)
    (tmp_path / "sums.lark").write_text(SUMS)
    monkeypatch.setattr(tables, "FOLDER", tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    return tmp_path


def read(text):
    return FileLanguage("sums", "sum").attempt(SyntaxNode.whole(Source(text, "text")))


def test_a_tree_has_larks_shape_and_knows_its_places(folder):
    tree = read(" (1 + letter) + let x + -'a\\'b' # so")
    assert [(node.kind, node.text) for node in tree.children] == [
        ("sum", "1 + letter"),
        ("IDENTIFIER", "x"),
        ("minus", "-'a\\'b'"),
    ]
    assert (tree.start, tree.end) == (1, 31)


@pytest.mark.parametrize(
    ("text", "column", "reason"),
    [
        ("1 + ", 4, "expected a term, but the line ends"),
        ("1 ) 2", 3, "expected '!', '+' or the end of the line, found ')'"),
        ("(1", 3, "expected '!', '+' or ')', but the line ends"),
        ("1 + 'caf\udce9'", 5, "this is not UTF-8 text; save the file as UTF-8"),
    ],
)
def test_a_fault_says_what_could_have_come(folder, text, column, reason):
    tree = read(text)
    assert (tree.fault.column, tree.fault.reason) == (column, reason)
    assert "1" in [node.text for node in tree.walk()]


@pytest.mark.parametrize("ending", ["\\", "\\ ", "\\# so", "\\  # so"])
def test_a_continued_axiom_has_no_lambda(ending):
    (axiom,) = read_axioms_text(f"all x.(dog(x) -> {ending}\nanimal(x))").formulas
    assert axiom.text("ascii") == "all x.(dog(x) -> animal(x))"


def test_a_damaged_stale_or_unwritable_cache_does_no_harm(folder, monkeypatch):
    cache = folder / "__pycache__" / "sums.json"
    read("1")
    cache.write_text(cache.read_text().replace("0-9", "5-9"))
    assert read("1").children[0].kind == "NUMBER"
    (folder / "sums.lark").write_text(SUMS.replace('"+"', '"*"'))
    assert read("1 * 2").kind == "sum"
    shutil.rmtree(cache.parent)
    cache.parent.touch()
    assert read("1 * 2").kind == "sum"
    monkeypatch.setattr(tables, "open_lark", None)  # the user's folder has the tables now
    assert read("1 * 2").kind == "sum"
