from random import Random

import pytest

from semparse.errors import LimitError
from semparse.logic import TRUE, Bind, read_formula, subterms
from semparse.logic.partiality import conditions, definedness, is_partial, projected, uniqueness
from tests.world.generate import Formulas, random_world
from tests.world.naive import Naive


def size(term):
    return sum(1 for _ in subterms(term))


def test_a_total_formula_is_left_alone():
    formula = read_formula("all x.(dog(x) -> most(cat, chase(x)))")
    assert conditions(formula).true is formula and definedness(formula) == TRUE


@pytest.mark.parametrize(
    ("formula", "true", "false"),
    [
        ("-presup(p, q)", "p & -q", "p & q"),
        ("r & presup(p, q)", "r & p & q", "-r | (p & -q)"),
        ("all x.presup(P(x), Q(x))", "all x.(P(x) & Q(x))", "exists x.(P(x) & -Q(x))"),
        ("P(presup(p, a))", "p & P(a)", "p & -P(a)"),
    ],
)
def test_conditions(formula, true, false):
    assert conditions(read_formula(formula))[:2] == (read_formula(true), read_formula(false))


def test_a_description_is_russells():
    found = conditions(read_formula("bald(iota x.king(x))"))
    assert found.true == read_formula("exists x.(all y.(king(y) <-> y = x) & bald(x))")


def test_the_conditions_are_classical_and_agree_with_three_values():
    random, undefined = Random(0), 0
    for _ in range(600):
        formula, naive = Formulas(random, functions=False).formula(2), Naive(random_world(random))
        found = conditions(formula)
        assert not any(map(is_partial, found)), formula
        binders = sum(type(part) is Bind for part in subterms(found.true))
        if binders > 4 or any(word in str(formula) for word in ("count", "+", "/")):
            continue  # the oracle is slow on these, or treats calculations in a way of its own
        value = naive.evaluate(formula)
        true, false, defined, plain = map(naive.evaluate, found)
        assert (true, false, defined) == (value is True, value is False, value is not None), formula
        assert value in (None, plain), formula
        undefined += value is None
    assert undefined > 30


def test_uniqueness_keeps_outer_variables():
    description = read_formula(r"\z.iota x.own(z, x)").body
    wanted = read_formula(r"\z.exists x.(own(z, x) & all y.(own(z, y) -> y = x))").body
    assert uniqueness(description) == wanted


def test_only_triggers_free_of_the_lambda_project():
    question = read_formula(r"\x.presup(rain, see(iota y.own(x, y), iota y.king(y)))")
    assert list(projected(question)) == [read_formula("presup(rain, true)"), read_formula("iota y.king(y)")]


@pytest.mark.parametrize(
    "layer",
    [
        "({} <-> presup(p, q))",
        "(({} & presup(p, q)) | presup(p, q))",
        "P(iota x.(Q(x) & {}))",
        "all x.(presup(p, Q(x)) -> exists y.(Q(y) & {}))",
    ],
)
def test_nesting_does_not_blow_up(layer):
    text = "presup(p, q)"
    for _ in range(20):
        text = layer.format(text)
    formula = read_formula(text)
    assert max(map(size, conditions(formula))) < 20 * size(formula)


def test_runaway_growth_is_refused():
    text = "presup(p, q)"
    for _ in range(30):
        text = f"-exists x.({text} & presup(p, Q(x)))"
    with pytest.raises(LimitError):
        conditions(read_formula(text))


@pytest.mark.parametrize(
    ("formula", "defined", "value"),
    [
        ("believe(a, r & presup(p, q))", "-r | p", "believe(a, r & q)"),
        ("possibly(-presup(p, q))", "p", "possibly(-q)"),
        ("holds(s, believe(a, all x.presup(p, Q(x))))", None, "holds(s, believe(a, all x.(p & Q(x))))"),
        (r"good(a, \x.presup(p, presup(P(x), Q(x))))", "p", r"good(a, \x.(p & P(x) & Q(x)))"),
        (r"good(a, \x.accommodated(presup(p, Q(x))))", "true", r"good(a, \x.(p & Q(x)))"),
        (r"sum(\x.P(x), \x.presup(Q(x), f(x))) > 2", "true", r"sum(\x.P(x), \x n.(Q(x) & f(x) = n)) > 2"),
        ("-accommodated(presup(p, q))", "true", "-(p & q)"),
        ("say(a, accommodated(presup(p, q)))", "true", "say(a, p & q)"),
    ],
)
def test_arguments_are_holes_and_accommodation_is_a_plug(formula, defined, value):
    found = conditions(read_formula(formula))
    assert not any(map(is_partial, found)) and found.value == read_formula(value)
    assert defined is None or found.defined == read_formula(defined)
