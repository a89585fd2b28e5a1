import pytest

from semparse import SemparseError, SourceError
from semparse.learn import Parameters, parseval, read_parameters, read_parses, read_trees

GOLD = "(ROOT (S (NP-SBJ (D a) (N b)) (VP (V c) (PRT (R d)) (NP (-NONE- *))) (. .)))"


def summary(test, parameters=None):
    return parseval(read_trees(GOLD), read_trees(test), parameters).all


def test_roots_traces_function_tags_and_punctuation_do_not_count():
    assert summary("( (S (NP (D a) (N b)) (VP (V c) (ADVP (R d)) (. .))))").complete_match == 100


def test_brackets_match_once_and_may_cross():
    scores = summary("(S (S (D a) (X (N b) (N c)) (PRT (R d)) (. .)))")
    assert (scores.recall, scores.precision, scores.average_crossing, scores.tagging_accuracy) == (50, 50, 1, 75)


def test_a_word_mistaken_for_punctuation_is_an_error_only_to_evalb():
    test = "(S (NP (D a) (N b)) (VP (V c) (, d)) (. .))"
    assert (summary(test).errors, summary(test).recall) == (0, 75)
    assert summary(test, Parameters(as_evalb=True)).errors == 1


@pytest.mark.parametrize(
    "text",
    [
        f"{GOLD}\n\n",
        f"{GOLD}\n(())\n",
        GOLD.replace(" (", "\n (") + "\n\n(())",
        f'{{"parses": [{{"tree": "{GOLD}"}}]}}\n{{"status": "no-parse", "parses": []}}\n',
    ],
    ids=["blank", "empty", "many-lines", "json"],
)
def test_a_failed_parse_counts_against_recall(tmp_path, text):
    (tmp_path / "test").write_text(text)
    scores = parseval(read_trees(GOLD * 2), read_parses(tmp_path / "test", 2)).all
    assert (scores.failed, scores.recall, scores.precision, scores.complete_match) == (1, 50, 100, 50)


def test_the_numbers_of_trees_must_agree():
    with pytest.raises(SemparseError, match="2 gold trees but 1"):
        parseval(read_trees(GOLD * 2), read_trees(GOLD))


def test_a_parameter_file_replaces_the_defaults(tmp_path):
    (tmp_path / "p").write_text("# a comment\nLABELED 0  # why\nDELETE_LABEL #\nCUTOFF_LEN 3\n")
    parameters = read_parameters(tmp_path / "p")
    assert (parameters.deleted, parameters.cutoff) == ({"#"}, 3)
    assert parseval(read_trees("(A (T a) (T b))"), read_trees("(B (T a) (T b))"), parameters).short.f1 == 100


@pytest.mark.parametrize("line", ["LABELLED 1", "EQ_LABEL A", "CUTOFF_LEN many", "DELETE_LABEL A B"])
def test_a_bad_parameter_has_its_line(tmp_path, line):
    (tmp_path / "p").write_text(f"DEBUG 0\n{line}\n")
    with pytest.raises(SourceError, match="p:2:1"):
        read_parameters(tmp_path / "p")


@pytest.mark.parametrize("text", ["\n", "(())\n", "(S (, a) (. b))\n"])
def test_evalb_skips_a_parse_with_no_word_to_score(tmp_path, text):
    (tmp_path / "test").write_text(text)
    assert parseval(read_trees(GOLD), read_parses(tmp_path / "test", 1), Parameters(as_evalb=True)).all.skipped == 1


def test_a_quotation_mark_is_put_back_though_other_punctuation_differs():
    gold, test = read_trees("(S (N a) (, ,) (POS ') (V b)) (S (N a) ('' ') (V b))")
    scores = parseval([gold], [test], Parameters(quotes=frozenset({"POS", "''"}), as_evalb=True)).all
    assert (scores.errors, scores.f1, round(scores.tagging_accuracy)) == (0, 100, 67)


def test_brackets_cross_from_either_side():
    trees = read_trees("(S (X (A a) (B b)) (C c)) (S (A a) (X (B b) (C c)))")
    assert [each.crossing for each in parseval(trees, trees[::-1]).sentences] == [1, 1]
