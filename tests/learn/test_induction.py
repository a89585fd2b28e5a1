import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse import Grammar, SemparseError, Tree
from semparse.grammar.shapes import stand_ins
from semparse.learn import learn_treebank, parseval, read_treebank, read_trees
from semparse.learn.markov import BACK_OFF, phrase_rules
from semparse.learn.state_splitting import cleaned


def learnt(text, **options):
    return Grammar.from_text(learn_treebank(read_trees(text), **options))


@pytest.mark.parametrize("vertical", [1, 2, 3])
@pytest.mark.parametrize("horizontal", [0, 1, 2])
@pytest.mark.parametrize("plain", [False, True])
def test_trees_come_back_in_the_treebanks_labels(treebank, vertical, horizontal, plain):
    grammar = learnt(treebank, vertical=vertical, horizontal=horizontal, plain=plain)
    assert str(grammar.parse("The dog barked.").best) == "(ROOT (S (NP (DT The) (NN dog)) (VP (VBD barked)) (. .)))"


def test_signs_survive_in_labels_and_words(treebank):
    expected = """(ROOT (NP (DT a) (NN cat) (PRN (-LRB- -LRB-) (NN 6'2") (-RRB- -RRB-)) ('' '')))"""
    for opening, closing in ("()", ("-LRB-", "-RRB-")):
        assert str(learnt(treebank).parse(["a", "cat", opening, "6'2\"", closing, "''"]).best) == expected


def test_an_unseen_word_is_tagged_by_its_ending():
    bank = "".join(f"(S (N {letter}oxa) (V {letter}ixu))(S (V {letter}axu) (N {letter}exa))" for letter in "bcdfghjk")
    assert str(learnt(bank).parse("žuxu žoka").best) == "(S (V žuxu) (N žoka))"


def test_a_frequent_word_gets_its_own_tag():
    text = learn_treebank(read_trees("(S (P ab) (N cd))" * 150 + "(S (P ef) (N cd))"), vertical=1)
    assert "P^/ab ->" in text
    assert "/ef" not in text
    assert str(Grammar.from_text(text).parse("ab cd").best) == "(S (P ab) (N cd))"


def test_stand_ins_go_from_spellings_to_ever_wider_classes():
    assert stand_ins("Éste", first=True) == ["éste", "<unk:^Aa:te>", "<unk:^Aa:e>", "<unk:^Aa>", "<unk>"]
    assert stand_ins("3-4", first=False) == ["<unk:-0>", "<unk>"]
    assert (stand_ins("(", first=False)[0], stand_ins("-RRB-", first=False)[0]) == ("-LRB-", ")")


def test_a_treebank_of_traces_is_refused():
    with pytest.raises(SemparseError, match="no words"):
        learnt("(S (-NONE- *))")


WORDS = st.sampled_from(["a", "B", "#", "'\"", "'\"”’", "\\", "<unk>", "|", "%"])
LABELS = st.sampled_from(["A", "B", "ROOT", ",", "''", "@A", "A^B", "#", "$", "-X-", "Ж", "1", "A/B", "[1]", "-"])
TREES = st.recursive(
    st.builds(Tree, LABELS, st.tuples(WORDS)),
    lambda trees: st.builds(Tree, LABELS, st.lists(trees | WORDS, min_size=1, max_size=3).map(tuple)),
    max_leaves=6,
)


@settings(max_examples=60)
@given(st.lists(TREES, min_size=1, max_size=3), st.lists(WORDS | st.just("new"), min_size=1, max_size=4))
def test_any_treebank_gives_a_grammar_that_parses_anything(trees, words):
    parse = Grammar.from_text(learn_treebank(trees)).parse(words, engine="general")
    labels = {node.label for tree in trees for node in tree.subtrees()} | {"ROOT"}
    assert parse.best.tree.words() == words
    assert {node.label for node in parse.best.tree.subtrees()} <= labels
    assert -math.inf < parse.best.logprob <= 0


def test_a_real_treebank_is_learnt(corpora):
    trees = read_treebank(corpora / "gum/original/GUM_news_iodine.ptb")
    grammar = Grammar.from_text(learn_treebank(trees))
    short = sorted(trees, key=lambda tree: len(tree.words()))[:10]
    assert parseval(short, [grammar.parse(tree.words(), engine="general").best.tree for tree in short]).all.f1 > 90


def test_a_state_backs_off_by_its_number_of_distinct_rules():
    weights = phrase_rules(cleaned(read_trees("(S (A a) (B b)) (S (A a) (B b)) (S (C c) (B b))")), 1)
    assert weights["S"] == {"A @S<A": 2, "C @S<C": 1, "@S^.any<": 2 * BACK_OFF}
