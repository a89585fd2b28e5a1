"""The grammar `shapes`, by its own tests. The judgements are model-labelled."""

import pragmatics
import semparse
from semparse.authoring.check import check
from semparse.authoring.testing import Suite
from semparse.authoring.testing.for_pytest import as_test

SUITE = Suite("shapes", layers=pragmatics.LAYERS)

test_shapes = as_test(SUITE)


def test_check_finds_nothing():
    assert [finding.message for finding in check(SUITE.grammar)] == []


def test_a_colour_or_shape_that_a_scene_lacks_is_just_absent():
    facts = {"box": ["b"], "item": ["o"], "in": [["o", "b"]], "color": [["o", "black"]], "shape": [["o", "square"]]}
    world = semparse.World.from_dict(facts)
    sentences = "There is a blue circle", "There is no blue circle"
    assert [next(world.answers(SUITE.grammar.parse(s).readings())).verdict.value for s in sentences] == [False, True]


def test_a_repair_is_reported():
    assert SUITE.grammar.parse("There is a yelow cirlce").repairs == {"yelow": "yellow", "cirlce": "circle"}
