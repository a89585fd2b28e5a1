"""Reduction step by step, normal forms, truth tables, the signs of plurals and intensions, and DRSs."""

from itertools import product
from random import Random

import pytest
from nltk.sem import drt

from semparse import SemparseError, read_formula, show
from semparse.logic import operator, reduce, subterms
from semparse.logic.drs import drs_of, resolutions
from semparse.logic.normal_forms import FORMS, in_form, truth_table
from semparse.logic.steps import steps
from tests.world.tarski import Structure, formula


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("meet(john ⊕ mary ⊕ sue)", "meet(john (+) mary (+) sue)"),
        ("rain ⊕ snow", "-(rain <-> snow)"),
        ("believe(j, rain ⊕ snow)", "believe(j,-(rain <-> snow))"),
        ("(a ⊕ b) ⊕ c = c ⊔ b", "(a (+) b (+) c) = (c (+) b)"),
        ("∀y(y ≤ σx.*dog(x) → y ⊑ a)", "all y.(y <: (sigma x.*dog(x)) -> y <: a)"),
        ("n ≤ 2 * m", "n <= (2 * m)"),
        ("p ◇→ q", "-counterfactual(p,-q)"),
        ("ˆp = ^q ^ ˇP(x)", "(^p) = (^q) & `P(x)"),
        ("sigma(3)", "sigma(3)"),
    ],
)
def test_signs(text, meant):
    assert show(term := read_formula(text), "ascii") == meant
    assert read_formula(meant) == term


@pytest.mark.parametrize(
    ("text", "rules", "normal"),
    [
        (r"(\x y.love(x,y))(y)", ["β"], r"\x.love(y,x)"),
        (r"(\x.a)((\x.x(x))(\x.x(x)))", ["β"], "a"),
        ("(walk & -talk)(j)", ["pointwise", "pointwise"], "walk(j) & -talk(j)"),
        (r"(\P.ˇP(j))(^walk)", ["β", "ˇ^"], "walk(j)"),
        (r"(\x y.□see(y,x))(iota z.king(z))", ["de re"], r"\y.exists x.(x = (iota z.king(z)) & □see(y,x))"),
        (r"(\x.□spy(x))(bill)", ["β"], "□spy(bill)"),
    ],
)
def test_steps(text, rules, normal):
    taken = list(steps(read_formula(text)))
    assert ([each.rule for each in taken], taken[-1].result) == (rules, read_formula(normal))
    assert all("«" in str(each.marked) for each in taken)


def test_a_term_with_no_normal_form():
    with pytest.raises(SemparseError, match="reduces to itself"):
        list(steps(read_formula(r"(\x.x(x))(\x.x(x))")))


def test_normal_forms_and_boxes_keep_the_value():
    random = Random(0)
    structures = [Structure(random) for _ in range(4)]
    for term in (formula(random, "modal", 3) for _ in range(60)):
        forms = {name: in_form(term, name) for name in FORMS}
        box = drs_of(term)
        for other, each in product([*forms.values(), box.formula, read_formula(str(box))], structures):
            assert str(other) in ("true", "false") or "true" in str(other) or each.value(other) == each.value(term), (
                term,
                other,
            )
        assert operator(forms["nnf"]) not in ("implies", "iff")


def test_cnf_has_no_conjunction_under_a_disjunction():
    found = in_form(read_formula("-(p & (q | -r)) | (s <-> p)"), "cnf")
    assert operator(found) == "and" and all("and" not in map(operator, subterms(each)) for each in found.args)


def test_truth_table():
    table = truth_table(read_formula("(p -> q) & p"))
    assert list(map(str, table.columns)) == ["p", "q", "p → q", "(p → q) ∧ p"]
    assert ["".join("FT"[cell] for cell in row) for row in table.rows] == ["TTTT", "TFFF", "FTTF", "FFTF"]
    assert [truth_table(read_formula(each)).verdict for each in ("p | -p", "p & -p")] == ["tautology", "contradiction"]


@pytest.mark.parametrize(
    "text",
    [
        "DRS([x,y],[man(x), see(x,y)])",
        "([x],[man(x)]) + ([],[walk(x)])",
        "([x],[man(x)]) + ([x],[dog(x)])",
        "([],[(([x,y],[farmer(x), own(x,y)]) -> ([z],[beat(x,z), (z = y)]))])",
        "([x],[-([y],[own(x,y)]), (([],[walk(x)]) | ([],[run(x)]))])",
        r"(\P Q.((DRS([x],[])+P(x))+Q(x)))(\x.DRS([],[dog(x)]))(\y.DRS([x],[cat(x), see(y,x)]))",
    ],
)
def test_drss_mean_what_they_do_in_nltk(text):
    from semparse import Reasoner

    ours, theirs = reduce(read_formula(text)), drt.DrtExpression.fromstring(text).simplify()
    written = drt.DrtExpression.fromstring(str(drs_of(ours)))
    assert {Reasoner().compare(ours, str(each.fol())).verdict for each in (theirs, written)} == {"equivalent"}


@pytest.mark.parametrize(
    ("text", "antecedents"),
    [
        ("exists x.dog(x) & exists y.cat(y) & {}", ["y", "x"]),
        ("-exists x.dog(x) & {}", []),
        ("(exists x.dog(x)) -> {}", ["x"]),
        ("(exists x.dog(x)) | {}", []),
        ("(all x.(dog(x) -> see(x,rex))) & {}", ["rex"]),
    ],
)
def test_accessibility(text, antecedents):
    box = drs_of(read_formula(text.format(r"exists u.anaphor(u, \z.true)")))
    found = [str(each).partition("u = ")[2].partition(")")[0] for each in resolutions(box)]
    assert found == antecedents
