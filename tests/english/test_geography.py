"""The grammar `geography`, by its own tests. The judgements are model-labelled."""

import pytest

import semparse
from semparse.authoring.check import check
from semparse.authoring.testing import Suite
from semparse.authoring.testing.for_pytest import as_test

SUITE = Suite("geography")

test_geography = as_test(SUITE)


def test_check_finds_nothing():
    assert [finding.message for finding in check(SUITE.grammar)] == []


def test_a_slip_in_a_worlds_name_is_repaired():
    grammar, atlas = SUITE.grammar, semparse.load_world("atlas")
    assert grammar.parse("which rivers corss corrran", world=atlas).repairs == {"corss": "cross", "corrran": "corran"}
    assert grammar.parse("Where is Dunmoore?", world=atlas).repairs == {"Dunmoore": "Dunmore"}
    with pytest.raises(semparse.UnknownWordError):
        grammar.parse("Where is Caldor?", world=atlas)
