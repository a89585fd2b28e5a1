import pytest

from semparse import SemparseError, SourceError
from semparse.learn import read_treebank, read_trees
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
        ("(S (-LRB- () (N cats))", 1, 1, "lacks a ')'"),
        ("a sentence", 1, 1, "expected '('"),
        ("(A caf\udce9)", 1, 7, "UTF-8"),
        ("(A " * 999 + "a" + ")" * 999, 1, 1, "--limit tree=N"),
    ],
    ids=["unclosed", "unopened", "raw bracket", "text", "latin-1", "deep"],
)
def test_a_fault_has_its_place(text, line, column, reason):
    with pytest.raises(SourceError) as caught:
        read_trees(text, "bank.mrg")
    assert (caught.value.file, caught.value.line, caught.value.column) == ("bank.mrg", line, column)
    assert reason in caught.value.reason


def test_a_label_loses_its_function_tags_and_indices():
    assert list(map(bare_label, ["NP-SBJ-1", "NP=2", "-LRB-", "=", ""])) == ["NP", "NP", "-LRB-", "=", ""]


DIALECTS = {
    "bracketed leaves": "(S (NP (NN (kucing))) (VP (VB (makan)) (NP (NN (nasi goreng)))))",
    "AUTO": r"(<T S[dcl] 1 2> (<L NP NNP NNP Ida NP>) (<L S[dcl]\NP VBZ VBZ hums S[dcl]\NP>) )",
    "ID": "( (IP-MAT (NP-SBJ (PRO I)) (VBD came)) (ID DIARY,1.2))",
    "traces": "(S (NP-SBJ *con*) (VP (V came) (NP *T*-1)))",
    "comment": "(S ;; the subject\n (NP (N Ida)) (VP (V hums)))",
    "discontinuous": "(S (VP (VB 0=is) (JJ 2=rich)) (NP 1=John))",
    "lemmas": "(S (NNS owls owl) (VBP hoot hoot))",
    "chunks": "(S (NP the/DT owl/NN) hoots/VBZ ./.)",
    "quoted": '(S (N "Ida") (V "hums"))',
    "single quotes": "(S (N 'dog') (V 'barks') (. '.'))",
    "curly quotes": "(N “dog”)",
    "underscores": "(S (NP the_DT dog_NN1) barks_VBZ ''_'')",
    "bars": "(S (NP my|PRP$ dog|NN) barks|VBZ)",
    "one tagged tree": "(S (N dogs) (V bark))" * 9 + "(S dogs_NNS bark_VBP)",
    "unlike lemmas": "(S (N Hunde Hund) (V sind sein) (N Männer Mann))",
    "one lemma": "(S (N Hunde Hund) (V bellen))",
    "lemmas and features": "(S (N dogs dog pl) (V ran run past))",
    "positions": "(S (N dogs-1) (V bark-2) (. .-3))",
    "leading positions": "(S (N 1:dogs) (V 2:bark))",
    "raw brackets": "(S (N dogs) (-LRB- () (N cats) (-RRB- )))",
    "raw brackets as tags": "(S (N dogs) (( () (N cats) () )))",
    "a raw closing bracket": "(S (LS 1) (-RRB- )) (N cats))",
    "brackets after a word": "(S (N dog(s)) (V bark))",
    "brackets before a word": "(S (N (s)he) (V barks))",
    "tuples": "('S', ('N', 'Ida'), ('V', 'hums'))",
    "parse column": "(TOP(S(NP*\n*)\n(VP*)))",
    "AMR": "(w / want-01 :ARG0 (b / boy))",
    "export": "#BOS 1\nIda\tNE\t--\tSB\t500\n#500\tS\t--\t--\t0\n#EOS 1",
    "CoNLL": "# text = Ida\n1\tIda\tIda\tPROPN\t_\t_\t0\troot\t_\t_",
    "square": "[S [NP Ida] [VP hums]]",
    "qtree": r"\Tree [.S [.NP Ida ] [.VP hums ] ]",
    "Sinica": "#1:1.[0] S(agent:NP(Head:Nhaa:我)|Head:VA4:走)#。(PERIODCATEGORY)",
}


@pytest.mark.parametrize("text", DIALECTS.values(), ids=DIALECTS)
def test_another_dialect_is_refused(text, tmp_path):
    (tmp_path / "bank").write_text(text, "utf-8")
    with pytest.raises(SemparseError, match=r"expected|no trees"):
        read_treebank(tmp_path / "bank")


def test_what_only_looks_like_another_dialect_is_read():
    text = "(S (NP the owl) (SYM /) (NN AC/DC) (NN TCP/IP) (NN #tag)\n (# #) (X *really*) (ID he) (Opt) (-NONE- *T*-1))"
    assert len(read_trees(text)[0].words()) == 10


@pytest.mark.parametrize(
    "text",
    [
        "(S (NP the theory) (VP holds up))",
        "(NP (N rock) (CC 'n') (N roll))",
        "(S (NP (N F-16)) (VP (V flew) (NP (-NONE- *-1)) (NP (-NONE- *T*-2))))",
        "(S (-LRB- -LRB-) (N MAX_SIZE) (-RRB- -RRB-) (Opt ))",
        "( S ( N dogs ) ( V bark ) )",
    ],
)
def test_a_word_may_look_like_a_convention(text):
    assert len(read_trees(text)) == 1
