"""What keeps `check` from growing faster than a grammar. Each index is held against comparing every pair."""

from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse import Grammar
from semparse.authoring.check import check
from semparse.authoring.check.matching import FeatureIndex
from semparse.authoring.check.misspellings import Speller, _is_typo
from semparse.errors import LimitError
from semparse.grammar.features import Struct, unify
from semparse.limits import with_limits

GROUND = st.dictionaries(st.sampled_from("fg"), st.sampled_from("abc")).map(Struct)
NESTED = st.tuples(GROUND, st.dictionaries(st.sampled_from("h/"), GROUND)).map(lambda p: Struct(p[0].features | p[1]))


@settings(max_examples=30)
@given(st.lists(NESTED, max_size=20), NESTED)
def test_a_feature_index_finds_what_unifies(categories, slot):
    index = FeatureIndex(categories)
    assert list(index.among(index.fitting(slot))) == [i for i, each in enumerate(categories) if unify(slot, each, {})]


def test_a_speller_finds_every_typo():
    names = ["".join(letters) for size in range(1, 5) for letters in product("abA", repeat=size)]
    speller = Speller(names)
    for name in names:
        assert list(speller.near(name)) == [k for k in names if k != name and _is_typo(name.lower(), k.lower())]


def test_a_type_that_doubles_with_each_variable_meets_a_limit():
    names = [f"x{i}" for i in range(40)]
    body = ",".join(f"{after}({before},{before})" for before, after in pairwise(names))
    grammar = Grammar.from_text(f":- S\na => S {{\\{' '.join(names)}.g({body})}}", "ccg")
    with with_limits(steps=5_000), pytest.raises(LimitError, match="type of a meaning"):
        check(grammar)
