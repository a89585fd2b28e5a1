"""The indexes that keep `check` linear, against comparing every pair."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.authoring.check.shelf import Shelf
from semparse.authoring.check.spelling import Speller, _is_slip
from semparse.grammar.features import Struct, unify

GROUND = st.dictionaries(st.sampled_from("fg"), st.sampled_from("abc")).map(Struct)
NESTED = st.tuples(GROUND, st.dictionaries(st.sampled_from("h/"), GROUND)).map(lambda p: Struct(p[0].features | p[1]))


@settings(max_examples=30)
@given(st.lists(NESTED, max_size=20), NESTED)
def test_a_shelf_finds_what_unifies(categories, slot):
    shelf = Shelf(categories)
    assert list(shelf.among(shelf.fitting(slot))) == [i for i, each in enumerate(categories) if unify(slot, each, {})]


def test_a_speller_finds_every_slip():
    names = ["".join(letters) for size in range(1, 5) for letters in product("abA", repeat=size)]
    speller = Speller(names)
    for name in names:
        assert list(speller.near(name)) == [k for k in names if k != name and _is_slip(name.lower(), k.lower())]
