import pytest

from semparse import read_formula
from semparse.logic.polarity import polarities


@pytest.mark.parametrize(
    ("formula", "positive", "negative"),
    [
        ("all x.(dog(x) -> bark(x))", "bark", "dog"),
        ("-(dog(rex) | bark(rex) | -purr(rex))", "purr", "dog bark"),
        ("dog(rex) <-> bark(rex)", "dog bark", "dog bark"),
        ("most(\\x.dog(x), \\x.bark(x))", "dog bark", "dog"),
        ("-possibly(dog(rex))", "", "dog"),
        ("-presup(dog(rex), bark(rex))", "dog", "dog bark"),
        ("bark(iota x.dog(x))", "dog bark", "dog"),
    ],
)
def test_polarity_follows_the_table_of_operators(formula, positive, negative):
    assert polarities(read_formula(formula)) == (set(positive.split()), set(negative.split()))
