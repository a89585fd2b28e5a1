import pytest
from hypothesis import strategies as st

from semparse.logic import Const, read_formula
from semparse.tree import Tree


def node(label, meaning, *children, combinator=None):
    return Tree(label, children, read_formula(meaning), combinator)


@pytest.fixture
def cfg():
    verb = node("V", r"\y x.see(x,y)", "sees")
    phrase = node("VP", r"\x.see(x,nyc)", verb, node("NP", "nyc", "New York"))
    return node("S", "see(john,nyc)", node("NP", "john", "John"), phrase)


@pytest.fixture
def ccg():
    subject = node(r"S/(S\NP)", r"\P.P(john)", node("NP", "john", "John", combinator=""), combinator=">T")
    return node("S", "run(john)", subject, node(r"S\NP", "run", "runs", combinator=""), combinator=">")


@pytest.fixture(scope="session")
def trees():
    """A strategy for trees and derivations of any shape, with awkward text in every place."""
    awkward = "ab ()[]{}\\,=<>&%$#_\n\t\x00\x1b\x9b\xa0\u202e\u0301\udc80\uffff犬λ"
    texts = st.lists(st.sampled_from(awkward), max_size=6).map("".join)
    long = read_formula(r"\P.all x.(department(x) & exists y.(employee(y) & works_in(y,x)) -> P(x))")
    meanings = st.none() | st.just(long) | texts.map(lambda text: Const("c" + text))

    def over(children):
        below = st.lists(children, max_size=3).map(tuple)
        return st.builds(Tree, texts, below, meanings, st.none() | texts, note=st.just(""))

    return over(st.recursive(texts, over, max_leaves=6))
