import json

import pytest

from semparse.errors import LimitError, SourceError
from semparse.logic import Const, Free, Num, read_formula, show


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("all x.dog(x) -> bark(x)", "all x.(dog(x) -> bark(x))"),
        ("all x.dog(x) -> rain", "(all x.dog(x)) -> rain"),
        ("all x.dog(x) -> bark(x) & rain", "all x.(dog(x) -> (bark(x) & rain))"),
        ("exists x.dog(x) & bark(x) -> rain", "(exists x.(dog(x) & bark(x))) -> rain"),
        ("exists x.P(x) & exists x.Q(x) & R(x)", "(exists x.P(x)) & (exists y.(Q(y) & R(y)))"),
        ("all x.(exists x.P(x) & Q(x))", "all x.((exists y.P(y)) & Q(x))"),
        ("all x.exists y.R(x,y) & Q(x)", "all x.((exists y.R(x,y)) & Q(x))"),
        ("-exists x.P(x) & Q(x)", "-(exists x.(P(x) & Q(x)))"),
        ("-a = b & p", "(-(a = b)) & p"),
        ("a != b", "-(a = b)"),
        ("p ⊕ q ∧ r ∨ s", "-(p <-> (q & r)) | s"),
        ("∀x ∃y (Dog(x) → ¬Cat(y))", "all x.exists y.(Dog(x) -> -Cat(y))"),
        ("∀x∃yLoves(x,y)", "all x.exists y.Loves(x,y)"),
        ("all x P(x)", "all x.P(x)"),
        ("all x y (R(x,y))", "all x.all y.R(x,y)"),
        ("λx.x ≤ 3", r"\x.(x <= 3)"),
        (r"\subj.walk(subj)", r"\x.walk(x)"),
        (r"\x.walk(x)(john)", r"(\x.walk(x))(john)"),
        (r"\x y.F(x)(y)", r"\x y.F(x,y)"),
        (r"\x.$1(x)($2)", r"\x.$1(x,$2)"),
        ("iota x.king(x) = ann", "(iota x.king(x)) = ann"),
        ("iota x.x = ann", "iota x.(x = ann)"),
        ("F(P & Q, x = y)", "F((P & Q),(x = y))"),
        ("not p and q or r implies s iff t", "((((-p) & q) | r) -> s) <-> t"),
        ("1 + 2 * 3 < x - 1", "(1 + (2 * 3)) < (x - 1)"),
        ("(p & q) & r", "p & (q & r)"),
        ("notable(order) & allies(some_one)", "'notable'('order') & 'allies'('some_one')"),
    ],
)
def test_grouping(written, meant):
    assert read_formula(written) == read_formula(meant)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("d1", Free("d1")),
        ("'d1'", Const("d1")),
        ('"New York"', Const("New York")),
        ("o'brien", Const("o'brien")),
        ("v2.5beta", Const("v2.5beta")),
        ("λόγος", Const("λόγος")),
        ("हिन्दी", Const("हिन्दी")),
        ("cafe\u0301", Const("café")),
        ("ice-skate", Const("ice-skate")),
        ("1990s", Const("1990s")),
        ("-2.5", Num(-2.5)),
    ],
)
def test_names(text, term):
    assert read_formula(text) == term


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        ("p -> q -> r", 8, "brackets"),
        ("1 < x < 3", 7, "p < q & q < r"),
        ("dog(x", 6, "')'"),
        ("dog(x))", 7, "the end of the formula"),
        ("dog(x) &", 9, "a name"),
        ("dog(x) cat(x)", 8, "an operator"),
        ("P()", 3, "a name"),
        ("some(x)", 1, "a variable after 'some'"),
        ("p ; q", 3, "found ';'"),
        ("", 1, "the formula ends"),
        ("1e999", 1, "too large"),
    ],
)
def test_faults_have_a_place(text, column, said):
    with pytest.raises(SourceError) as caught:
        read_formula(text)
    assert caught.value.column == column
    assert said in caught.value.reason


def test_a_long_conjunction_is_flat():
    text = " & ".join(f"exists x.p{i}x(x)" for i in range(10_000))
    assert show(read_formula(text), "ascii") == text


def test_deep_nesting_is_a_limit():
    with pytest.raises(LimitError):
        read_formula("f(" * 20_000 + "a" + ")" * 20_000)


def test_published_unicode_formulas_read_back(corpora):
    for line in (corpora / "folio/problems.jsonl").read_text("utf-8").splitlines():
        problem = json.loads(line)
        for text in [*problem["premises"], problem["hypothesis"]]:
            term = read_formula(text)
            assert read_formula(show(term, "ascii")) == term
