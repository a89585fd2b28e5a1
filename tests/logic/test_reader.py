import json
from fractions import Fraction

import pytest

from semparse.errors import LimitError, SourceError
from semparse.formats import SyntaxNode
from semparse.logic import EVENT, Const, Free, Num, free_variables, read_formula, show
from semparse.logic.reader import read_type
from semparse.source import Source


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
        ("∃x[man(x)] ∧ walk(x)", "(exists y.man(y)) & walk(x)"),
        ("exists x.(man(x) & p) -> walk(x)", "(exists y.(man(y) & p)) -> walk(x)"),
        ("∀x ∃y ¬(R(x,y)) ∧ P(x)", "(all z.exists y.-R(z,y)) & P(x)"),
        ("∀x y [R(x,y)] ∨ P(y)", "(all x z.R(x,z)) | P(y)"),
        ("∀x.P(x) → ∃x[Q(x)] ∧ R(x)", "all x.(P(x) -> ((exists y.Q(y)) & R(x)))"),
        ("ιx[king(x)] = father(x)", "(iota y.king(y)) = father(x)"),
        ("(∀x)(∃y)[R(x,y)] ∧ p", "(all x.exists y.R(x,y)) & p"),
        ("ιx.(x + 1) = f(x)", "iota x.(x + 1 = f(x))"),
        (r"\x.(f(x)) + x", r"\x.(f(x) + x)"),
        (r"\x.(P)(x) & Q(x)", r"\x.(P(x) & Q(x))"),
        ("all x.(a(x) + 1) > b(x) -> c(x)", "all x.(a(x) + 1 > b(x) -> c(x))"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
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
        ("9:30HR", Const("9:30HR")),
        ("-2.5", Num(Fraction(-5, 2))),
        ("0.1", Num(Fraction(1, 10))),
        ("1e-30", Num(Fraction(1, 10**30))),
        ("9007199254740993.0", Num(9007199254740993)),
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
        ("1e999999", 1, "too large"),
        ("1e-999999999", 1, "too many digits"),
        ("λP_<e,t.P(x)", 8, "'>'"),
        ("λn_n.odd(n)", 1, "'n' is free"),
        ("p & ∀x₁ (odd(x))", 5, "'x' is free"),
        ("∀x ∈ D.P(x)", 7, "a type"),
    ],
)
def test_faults_have_a_place(text, column, said):
    with pytest.raises(SourceError) as caught:
        read_formula(text)
    assert caught.value.column == column
    assert said in caught.value.reason


@pytest.mark.parametrize(
    ("written", "meant", "sorts"),
    [
        ("λx_e.dog(x)", "λx.dog(x)", ["e"]),
        ("λx_e.rain", "λx.rain", ["e"]),
        ("λP_<e,t> x_e.P(x)", "λP x.P(x)", ["<e,t>", "e"]),
        ("λx P_{<e,t>}.P(x)", "λx P.P(x)", ["None", "<e,t>"]),
        ("λQ_⟨et,t⟩λP_et.Q(P)", "λQ P.Q(P)", ["<<e,t>,t>", "<e,t>"]),
        ("λR_eet.λx_{e}.R(x,x)", "λR x.R(x,x)", ["<e,<e,t>>", "e"]),
        ("λP:<e,t>, x:e.P(x)", "λP x.P(x)", ["<e,t>", "e"]),
        ("λx:e y: e. R(x,y)", "λx y.R(x,y)", ["e", "e"]),
        ("λP ∈ D_<e,t> . λx∈De.P(x)", "λP x.P(x)", ["<e,t>", "e"]),
        ("∀u_v∃t_i[at(u,t)]", "∀x∃y at(x,y)", ["v", "i"]),
        ("∀u_v w_s (at(u,w))", "∀x y.at(x,y)", ["v", "s"]),
        ("∃u_v.run(u) ∧ fast(u)", "∃x.(run(x) ∧ fast(x))", ["v"]),
        ("λx_1 x_i.R(x_1,x_i,x)", "λy z.R(y,z,x)", ["None", "None"]),
        ("∀x:e (man(x) → mortal(x))", "∀x.(man(x) → mortal(x))", ["e"]),
        ("∃u:e(dog(u))", "∃x.dog(x)", ["e"]),
        ("∃u: v (run(u))", "∃x.run(x)", ["v"]),
        ("λx:e[dog(x)]", "λx.dog(x)", ["e"]),
        ("∀u:e ∃w:v run(w,u)", "∀x∃y.run(y,x)", ["e", "v"]),
        ("∀u: die(f(u))", "∀x.die(f(x))", ["None"]),
        ("λe u: e (u)", "λP x.P(x)", ["None", "None"]),
        ("λu: t and u", "λu.(t & u)", ["None"]),
        ("λPₑₜ λx ∈ Dₑ.P(x)", "λP x.P(x)", ["<e,t>", "e"]),
        ("∀uₑ[dog(u)]", "∀x.dog(x)", ["e"]),
        ("∀x₁ (dog(x₁))", "∀x.dog(x)", ["None"]),
        ("λxᵢ.dog(xᵢ)", "λx.dog(x)", ["None"]),
        ("λP<e,t>.λx_E.P(x)", "λP x.P(x)", ["<e,t>", "e"]),
        ("λu: t", "λu.t", ["None"]),
    ],
)
def test_typed_variables(written, meant, sorts):
    term = read_formula(written)
    assert term == read_formula(meant)
    assert [str(binder.sort) for binder in [term, term.body][: len(sorts)]] == sorts


def test_a_declared_sort_overrides_the_spelling():
    assert read_formula("∃x_v.run(x)").sort is read_formula("∃e.run(e)").sort is EVENT
    assert read_formula("∃e_e.dog(e)").sort == "e"


def test_a_file_keeps_the_meaning_it_was_written_with():
    def in_file(text):
        return read_formula(SyntaxNode.whole(Source(text, "old.ax")))

    with pytest.warns(SyntaxWarning, match="old.ax:2:1: 'all x.' reaches past its brackets"):
        assert in_file("\nall x.(p(x) | q(x)) -> r(x)") == read_formula("all x.((p(x) | q(x)) -> r(x))")
    assert in_file(r"\x x_s.dog(x)") == read_formula(r"\x y.dog(x)")


@pytest.mark.parametrize(
    "text", ["all x.(man(x) | woman(x)) -> mortal(x)", "∃x[man(x)] ∧ walk(x)", "∀x¬(p(x) ∧ q(x)) → r(x)"]
)
def test_a_variable_just_outside_its_binders_brackets_gets_a_warning(text):
    with pytest.warns(SyntaxWarning, match="the last 'x' is outside the scope of"):
        assert Free("x") in free_variables(read_formula(text))


def test_types():
    assert read_type("<et,t>") == read_type("<<e,t>t>") == read_type("⟨⟨e, t⟩, t⟩") == (("e", "t"), "t")
    for text, said in ("<e,t", "expected '>', but the type ends"), ("entity", "the end"), ("<entity,t>", "a type"):
        with pytest.raises(SourceError, match=said):
            read_type(text)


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
