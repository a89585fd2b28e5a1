import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.render import brackets, printable
from semparse.tree import Tree


def test_only_labels_and_words_show(cfg, ccg):
    assert brackets(cfg) == "(S (NP John) (VP (V sees) (NP New York)))"
    assert brackets(ccg) == r"(S (S/[S\NP] (NP John)) (S\NP runs))"


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (Tree("A", ()), "(A )"),
        (Tree("S", (Tree("A", ()), "b")), "(S (A ) b)"),
        (Tree("N[a=1, b=2]", (":-)", "(")), "(N[a=1,_b=2] :--RRB- -LRB-)"),
        (Tree("X", ("\\",)), "(X \\ )"),
        (Tree("", ("a",)), "(_ a)"),
    ],
)
def test_spelling(tree, expected):
    assert brackets(tree) == expected


def shape(tree):
    children = []
    for child in tree.children:
        if isinstance(child, Tree):
            children.append(shape(child))
        else:
            children += printable(child).replace("(", "-LRB-").replace(")", "-RRB-").split()
    return nltk.Tree(printable(tree.label).translate(str.maketrans("() ", "[]_")) or "_", children)


@settings(max_examples=80)
@given(data=st.data())
def test_nltk_reads_the_same_shape(trees, data):
    tree = data.draw(trees)
    assert nltk.Tree.fromstring(brackets(tree)) == shape(tree)
