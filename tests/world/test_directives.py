"""Kinds, sorts, times and attitudes."""

import pytest

from semparse import World
from semparse.errors import SourceError

WORLD = World.from_text("""
    john => j
    poodle => {fifi}
    dog => {rex}
    cat => {tom}
    person => {j, mary}
    table => {t1}
    idea => {i1}
    brown => {t1}
    sleep => {fifi}
    colorless => {}
    bark => {}
    %kinds animal: dog, cat, person
    %kinds dog: poodle, terrier
    %kinds concrete: animal, table
    %sort sleep, bark: animal
    %sort colorless: concrete
    %sort bite: animal, _

    bite => {(e1, rex, j), (e2, tom, j), (e3, rex, tom)}
    %time e1: 1993-05-31
    %time e2: 1993-06 .. 1995
    %time e3: 2030
    %now 2000-01-01

    %holds believe(john, bark(rex) & -sleep(tom) & poodle(tom))
    %holds believe(john, all x.(cat(x) -> bark(x)))
    %holds believe(mary, believe(john, unicorn(fifi)))
""")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("dog", ["fifi", "rex"]),
        ("animal(fifi) & -terrier(rex) & count(concrete) = 6", True),
        ("all x.(sleep(x) -> dog(x))", True),
        ("exists x.(brown(x) & sleep(x))", False),
        ("exists x.(terrier(x) & sleep(x))", False),
        ("exists x.(concrete(x) & sleep(x))", True),
        ("exists e.(bite(e,rex,john) & past(e) & in(e,1993))", True),
        ("exists e.(bite(e,rex,john) & future(e))", False),
        ("in(e2, y)", [1993, 1994, 1995]),
        ("before(e1,e2) & -before(e2,e1) & after(e3,e2) & before(e1,1994) & -before(e1,1993) & after(e3,2029)", True),
        ("believe(john, bark(rex)) & -bark(rex)", True),
        ("believe(john, sleep(fifi)) | believe(john, -sleep(fifi))", False),
        ("believe(john, -sleep(tom) & exists x.(dog(x) & -sleep(x)))", True),
        ("believe(john, animal(x))", ["tom"]),
        ("believe(x, bark(rex) | sleep(rex))", ["j"]),
        ("believe(john, all y.(cat(y) -> bark(y)))", True),
        ("believe(mary, all y.(cat(y) -> bark(y)))", False),
        ("believe(x, believe(john, unicorn(fifi)))", ["mary"]),
    ],
)
def test_values(formula, expected):
    assert WORLD.evaluate(formula) == expected


@pytest.mark.parametrize(
    "formula",
    [
        "all x.(colorless(x) & idea(x) -> sleep(x))",
        "-exists x.(table(x) & sleep(x))",
        "most(idea, sleep)",
        "sleep(iota x.idea(x))",
        "-sleep(i1)",
        "exists e.bite(e, t1, rex)",
    ],
)
def test_senseless_is_not_false(formula):
    verdict = WORLD.explain(formula)
    assert verdict.value is None and "senseless" in verdict.reason


def test_events_without_times_are_in_every_tense():
    assert World.from_text("event => {e1}").evaluate("past(e1) & present(e1)") is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%kinds dog: pup\n%kinds pup: dog", "in terms of itself"),
        ("rex => r\n%kinds dog: rex", "'rex' is not a predicate"),
        ("%kinds dog poodle", "expected ':'"),
        ("animal => {a}\n%sort sleep: animl", "did you mean 'animal'"),
        ("%time e1: 1993-02-30", "no such day"),
        ("%time e1: 1995 .. 1993", "ends before it starts"),
        ("%holds bark(rex)", "expected a verb, a name and a formula"),
    ],
)
def test_faults(text, message):
    with pytest.raises(SourceError, match=message):
        World.from_text(text)


def test_a_sort_is_checked_in_a_sentence_of_plain_relations():
    world = World.from_text("animal => {rex}\nidea => {hope}\nsleep => {rex}\n%sort sleep: animal")
    assert [world.evaluate(each) for each in ("sleep(rex)", "sleep(hope)", "-sleep(hope)")] == [True, None, None]


def test_the_days_beside_the_present_are_past_and_future():
    world = World.from_text("%time e1: 1999-12-31\n%time e2: 2000-01-01\n%time e3: 2000-01-02\n%now 2000-01-01")
    assert [world.evaluate(tense) for tense in ("past", "present", "future")] == [["e1"], ["e2"], ["e3"]]
