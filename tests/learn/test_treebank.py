import pytest

from semparse import SourceError
from semparse.learn import read_trees
from semparse.learn.treebank import bare_label


def test_trees_may_span_lines_and_lack_a_root_label(treebank):
    trees = read_trees(treebank.replace("\n", "\r\n"))
    assert [tree.label for tree in trees] == ["", "", ""]
    assert trees[0].words() == ["The", "dog", "barked", "*-1", "."]


def test_a_hash_is_a_comment_only_between_trees():
    assert [tree.words() for tree in read_trees("# (no tree\n(A\n(# #))")] == [["#"]]


@pytest.mark.parametrize(
    ("text", "line", "column", "reason"),
    [
        ("(A a)\n (A (B b)\n(A a)", 2, 2, "lacks a ')'"),
        ("(A a)\n(A a))", 2, 6, "found ')'"),
        ("a sentence", 1, 1, "expected '('"),
        ("(A caf\udce9)", 1, 7, "UTF-8"),
        ("(A " * 999 + "a" + ")" * 999, 1, 1, "--limit tree=N"),
    ],
    ids=["unclosed", "unopened", "text", "latin-1", "deep"],
)
def test_a_fault_has_its_place(text, line, column, reason):
    with pytest.raises(SourceError) as caught:
        read_trees(text, "bank.mrg")
    assert (caught.value.file, caught.value.line, caught.value.column) == ("bank.mrg", line, column)
    assert reason in caught.value.reason


def test_a_label_loses_its_function_tags_and_indices():
    assert list(map(bare_label, ["NP-SBJ-1", "NP=2", "-LRB-", "=", ""])) == ["NP", "NP", "-LRB-", "=", ""]
