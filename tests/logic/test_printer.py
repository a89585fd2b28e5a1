import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.sem import logic as nltk

from semparse.logic import App, Const, Free, Num, Op, bind, read_formula, show
from semparse.logic.numbers import exact
from semparse.logic.operators import ARITHMETIC, COMPARISONS, CONNECTIVES

VARIABLES = st.sampled_from(["x", "y", "e1", "P", "subj"]).map(Free)
AWKWARD = ["dog", "x", "all", "New York", "it's", "a\\b", "3", "1990s", "λx", "presup", "", "$1", "é", "and"]


def grow(terms, binders=("lambda", "all", "exists", "iota"), operators=(*COMPARISONS, *ARITHMETIC, "presup")):
    return st.one_of(
        st.builds(bind, st.sampled_from(binders), VARIABLES, terms),
        st.builds(Op, st.just("not"), st.tuples(terms)),
        st.builds(Op, st.sampled_from([*CONNECTIVES[1:], *operators]), st.tuples(terms, terms)),
    )


ANY = st.recursive(
    VARIABLES | st.sampled_from(AWKWARD).map(Const) | st.sampled_from([0, -3, 2.5, 1e-7]).map(exact).map(Num),
    lambda terms: grow(terms) | st.builds(App, terms, st.lists(terms, min_size=1, max_size=2).map(tuple)),
    max_leaves=12,
)
INDIVIDUALS = VARIABLES | st.just(Const("ann"))
FIRST_ORDER = st.recursive(
    st.builds(App, st.just(Const("see")), st.tuples(INDIVIDUALS, INDIVIDUALS))
    | st.builds(Op, st.just("="), st.tuples(INDIVIDUALS, INDIVIDUALS)),
    lambda terms: grow(terms, ("all", "exists"), ()),
    max_leaves=8,
)


@settings(max_examples=600)
@given(ANY, st.sampled_from(["ascii", "unicode"]))
def test_what_is_printed_reads_back(term, notation):
    term = bind("lambda", Free("subj"), term)
    assert read_formula(show(term, notation)) == term


def bracketed(expression):
    """NLTK's own structure, with every bracket written."""
    if isinstance(expression, nltk.BinaryExpression):
        return f"({bracketed(expression.first)} {expression.getOp()} {bracketed(expression.second)})"
    if isinstance(expression, nltk.QuantifiedExpression):
        return f"({expression.getQuantifier()} {expression.variable}.{bracketed(expression.term)})"
    if isinstance(expression, nltk.NegatedExpression):
        return f"(-{bracketed(expression.term)})"
    return str(expression)


@settings(max_examples=200)
@given(FIRST_ORDER)
def test_nltk_reads_the_ascii_form_alike(term):
    term = bind("all", Free("subj"), term)
    assert read_formula(bracketed(nltk.Expression.fromstring(show(term, "ascii")))) == term


@pytest.mark.parametrize(
    ("notation", "shown"),
    [
        ("ascii", "all x1.(big_dog(x1) -> x1 != 'R&D')"),
        ("unicode", "∀x1.(big_dog(x1) → x1 ≠ 'R&D')"),
        ("latex", r"\forall x_{1}.(\textrm{big\_dog}(x_{1}) \to x_{1} \neq \textrm{'R\&D'})"),
    ],
)
def test_notations(notation, shown):
    assert show(read_formula("all x1.(big_dog(x1) -> -(x1 = 'R&D'))"), notation) == shown


def test_a_function_variable_gets_a_capital():
    assert show(read_formula(r"\f.f(ann)"), "ascii") == r"\P.P(ann)"
