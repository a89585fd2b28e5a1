"""Possible worlds and times, sums, generics, and quantifiers over sets."""

from random import Random

import pytest

from semparse import LimitError, SemparseError, World, load_world
from tests.world.tarski import Structure, formula

TOWN = World.from_text("""
    %worlds w0, w1, w2, w3
    %access w0: w0, w1, w2, w3
    %access w1: w1
    %closest w0: w1 < w2
    person => {ann, bill, cal}
    believe => {(ann, w1), (ann, w2)}
    ought => {w1}
    sunny => {w0, w2}
    %kinds official: mayor
    %at w0
    mayor => {bill}
    spy => {cal}
    %at w1, w2
    rain => True
    %at w1
    wet => True
    mayor => {cal}
    spy => {cal}
    %at w2
    mayor => {ann}
    spy => {ann}
""")
BAND, PETS = load_world("band"), load_world("pets")


@pytest.mark.parametrize("kind", ["modal", "plural", "sets"])
def test_against_the_definitions(kind):
    random, values = Random(0), set()
    for _ in range(15):
        structure = Structure(random, plural=kind == "plural")
        world = World.from_text(structure.text())
        for term in (formula(random, kind, 3) for _ in range(10)):
            if "believe" not in str(term) or any(structure.beliefs.values()):
                values.add(expected := structure.value(term))
                assert (verdict := world.explain(term)).value is expected, (str(term), structure.text())
                assert verdict.reason
    assert values == {True, False}


@pytest.mark.parametrize(
    ("world", "text", "expected"),
    [
        (TOWN, "believe(ann, spy(iota x.mayor(x)))", True),
        (TOWN, r"(\x.believe(ann, spy(x)))(iota x.mayor(x))", False),
        (TOWN, "believe(ann, exists x.spy(x)) & -exists x.believe(ann, spy(x))", True),
        (TOWN, "believe(x, rain)", ["ann"]),
        (TOWN, "◇official(x)", ["ann", "bill", "cal"]),
        (TOWN, "all x.person(x)", True),
        (TOWN, "^rain", ["w1", "w2"]),
        (TOWN, "^iota x.mayor(x)", [("w0", "bill"), ("w1", "cal"), ("w2", "ann")]),
        (TOWN, "sunny & ought(-sunny) & rain(w1) & -(^rain)(w3)", True),
        (TOWN, "all w_s.(rain(w) -> exists x.spy(w,x))", True),
        (TOWN, "^rain = ^wet", False),
        (TOWN, "◇most(spy, mayor)", True),
        (TOWN, "exists p_st.(believe(ann, ˇp) & -ˇp)", True),
        (TOWN, "◇spy(iota x.(spy(x) & mayor(x)))", None),
        (TOWN, "wet □→ spy(iota x.(spy(x) & mayor(x)))", True),
        (BAND, "σx.boy(x)", "george⊕john⊕paul"),
        (BAND, "σx.(boy(x) & girl(x))", None),
        (BAND, "*sing(x) & *boy(x)", ["john", "john⊕paul", "paul"]),
        (BAND, "john ≤ john ⊕ paul & atom(john) & -atom(john ⊕ paul)", True),
        (PETS, "*dog(rex ⊕ fido) & (dog(rex) ⊕ dog(tom))", True),
        (PETS, r"\x.∀P.((P(john) ∧ ∀y.∀z.(P(y) ∧ love(y,z) → P(z))) → P(x))", ["john", "mary", "pepper"]),
        (PETS, "∃f.∀x.(dog(x) → chase(x,f(x)))", True),
        (PETS, "∃P.(count(P) = 3 ∧ ∀x.(P(x) → dog(x)))", False),
        (PETS, r"\P.∀x.(P(x) → dog(x))", ["{fido, rex}", "{fido}", "{rex}", "{}"]),
        (World.from_text("member => {(a, club)}\nmeet => {a⊕b}"), "member(a, club) & -member(a, a ⊕ b)", True),
    ],
)
def test_values(world, text, expected):
    assert world.evaluate(text) == expected


def test_the_world_that_decides_is_the_witness():
    assert TOWN.explain("believe(ann, wet)").witness["counterexamples"] == [{"w": "w2"}]
    assert TOWN.explain("◇wet").reason == "w = w1: accessible(w0,w1), wet(w1)"
    assert PETS.explain("∀P.(P(rex) → P(fido))").witness["counterexamples"] == [{"P": "{rex}"}]


def test_stated_beliefs_are_closed_under_consequence():
    world = World.from_text("%holds believe(j, all x.(dog(x) -> bark(x)))\n%holds believe(j, dog(rex))\ncat => {tom}")
    assert world.evaluate("believe(j, bark(x))") == ["rex"]
    assert world.evaluate("believe(j, cat(tom) | -cat(tom)) & -believe(j, cat(tom)) & -believe(tom, true)") is True
    torn = World.from_text("%holds say(j, rain)\n%holds say(j, -rain)\nsnow => False")
    assert torn.evaluate("say(j, rain) & say(j, -rain) & -say(j, snow)") is True


def test_stated_beliefs_beside_tables(tmp_path):
    (tmp_path / "w.val").write_text("%import bookshop\n%holds believe(ann, dull('Dune'))", "utf-8")
    assert load_world(tmp_path / "w.val").evaluate("believe(x, dull('Dune'))") == ["ann"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%worlds w0\n%at w1\np => True", "2:5: no world or time 'w1'"),
        ("%worlds w0, w0", "'w0' is given twice"),
        ("%times t0, t1", "which time is the present"),
        ("%times t0\n%now t3", "no time 't3'"),
        ("%worlds w0, w1\n%at w1\nking => louis", "a name stands for one thing"),
        ("%worlds w0, w1\n%at w0\np => True\n%at w1\np => {a}", "different numbers of arguments"),
        ("%worlds w0\n%at w0\np => True\n%at w0\np => False", "'p' is given twice for w0"),
        ("%worlds a, b\n%history a < b\n%history b < a", "one history at most"),
        ("%worlds w0\nborn => {(a, 2001-01-01)}", "cannot also have possible worlds"),
    ],
)
def test_faulty_files(text, message):
    with pytest.raises(SemparseError, match=message):
        World.from_text(text)


def test_what_is_too_large_is_refused():
    crowd = World.from_dict({"person": [f"p{each}" for each in range(900)]})
    assert crowd.evaluate("*person(σx.person(x))") is True
    for text in "∃x.(*person(x) ∧ ¬atom(x))", "∃R.∀x.∀y.(R(x,y) ∧ person(x))":
        with pytest.raises(LimitError):
            crowd.evaluate(text)


def test_a_picture_has_each_world_and_attitude():
    assert all(each in TOWN.draw() for each in ("w3", "believe(ann)", "mayor: {cal}", "¬rain", "R, rank 2"))
    assert "rain" in World.from_text("rain => True").draw()
