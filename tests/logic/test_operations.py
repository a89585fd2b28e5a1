import pytest

from semparse.logic import (
    Num,
    Op,
    TypeClash,
    connect,
    eta_reduce,
    free_variables,
    infer_type,
    read_formula,
    read_type,
    reduce,
)


@pytest.mark.parametrize(
    ("term", "normal"),
    [
        (r"(\P Q.all x.(P(x) -> Q(x)))(dog, \y.bark(y))", "all x.(dog(x) -> bark(x))"),
        (r"(\y.exists x.see(x,y))(x)", "exists z.see(z,x)"),
        (r"\z.(\x y.see(x,y))(z)", r"\z y.see(z,y)"),
        (r"(\F x.F(F(x)))(\F x.F(F(x)), succ, zero)", "succ(succ(succ(succ(zero))))"),
        (r"(\q p.(p & q))(walk, \x.talk(x))", r"\x.(talk(x) & walk(x))"),
        (r"(-walk | talk)(ann)", "-walk(ann) | talk(ann)"),
        (r"(\F.(bark(e) & F(e)))(\e.true)", "bark(e)"),
        (r"(presup(rain, \x.wet(x)))(ann)", "presup(rain, wet(ann))"),
    ],
)
def test_reduction(term, normal):
    assert reduce(read_formula(term)) == read_formula(normal)


def test_alphabetic_variants_hash_alike():
    assert len({read_formula("all x.dog(x)"), read_formula("∀y dog(y)")}) == 1


def test_eta():
    assert eta_reduce(read_formula(r"\z.f(\x y.see(z,x,y), z)")) == read_formula(r"\z.f(see(z), z)")


def test_free_variables_come_in_order():
    assert [v.name for v in free_variables(read_formula("see(y,x) & all z.see(z,y)"))] == ["y", "x"]


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (r"\P Q.all x.(P(x) -> Q(x))", "<<e,t>,<<e,t>,t>>"),
        (r"\P.iota x.P(x)", "<<et>e>"),
        (r"\x.count(\y.see(y,y)) > x", "<e,t>"),
        (r"\p q.(p & q)", "<t,<t,t>>"),
        (r"(\x.x > 1) & (\x.x < 3)", "<e,t>"),
    ],
)
def test_types(term, expected):
    assert infer_type(read_formula(term)) == read_type(expected)


@pytest.mark.parametrize("term", [r"\x.x(x)", "all x.x", "1 & rain", "exists x.(see(x) & see(x,x))"])
def test_type_clashes(term):
    with pytest.raises(TypeClash):
        infer_type(read_formula(term))


def test_a_number_too_large_to_hold_is_not_computed():
    large = Op("*", (Num(10**300), Num(10**300)))
    assert connect("computed", large) == Op("computed", (large,))


def test_an_island_stays_unless_its_operands_are_islands():
    sealed = connect("and", *[connect("island", read_formula(each)) for each in ("bark(rex)", "purr(tom)")])
    assert [each.name for each in sealed.args] == ["island", "island"]
    assert connect("island", sealed) == sealed
