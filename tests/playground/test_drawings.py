from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest

from semparse import World
from semparse.render.excerpt import excerpt
from semparse.render.graph import graph_svg
from semparse.render.triangle import triangle_svg

HOSTILE = "</text><script>&\x01\udc80"


def boxes(svg):
    rects = ElementTree.fromstring(svg).iterfind(".//{*}g/{*}title/../{*}rect")
    return [[float(rect.get(name)) for name in ("x", "y", "width", "height")] for rect in rects]


def apart(found):
    return all(
        a[0] + a[2] <= b[0] or b[0] + b[2] <= a[0] or a[1] + a[3] <= b[1] or b[1] + b[3] <= a[1]
        for a, b in combinations(found, 2)
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_graph_has_every_fact_and_no_boxes_that_meet(seed):
    random = Random(seed)
    names = [f"e{'x' * random.randrange(12)}{n}" for n in range(random.randint(1, 20))]
    pairs = {(random.choice(names), random.choice(names)) for _ in range(random.randint(1, 25))}
    pairs = {(names[0], name) for name in names} if seed % 4 == 0 else pairs  # a star's leaves are all alike
    part = excerpt(World.from_dict({"thing": names, "link": [list(pair) for pair in sorted(pairs)]}).model)
    assert {(part.entities[a].name, part.entities[b].name) for a, b in part.links} == pairs
    svg = graph_svg("world", part)
    assert len(boxes(svg)) == len(names) and apart(boxes(svg)) and svg.count("<polygon") == len(pairs)
    assert "nan" not in svg and float(ElementTree.fromstring(svg).get("width")) < 6_000


def test_an_excerpt_keeps_what_is_marked_and_its_neighbours():
    model = World.from_dict({"next": [[f"e{n}", f"e{n + 1}"] for n in range(500)], "age": [["e400", 7]]}).model
    part = excerpt(model, marked=[model.codes["e400"]])
    assert part.entities[0] == ("e400", ["age: 7"], True) and part.omitted == ["all but 24 entities"]
    assert {each.name for each in part.entities[1:3]} == {"e399", "e401"}


def test_words_stay_text():
    chart = triangle_svg([HOSTILE, "b"], {(0, 1): [HOSTILE], (0, 2): list("ABCDE")}, {(0, 2): ["E"]})
    graph = graph_svg(HOSTILE, excerpt(World.from_dict({"<i>": ["<b>&"], "<u>": [["<b>&", "x"]]}).model))
    for svg in (chart, graph):
        tags = {each.tag.partition("}")[2] for each in ElementTree.fromstring(svg.encode()).iter()}
        assert tags <= {"svg", "title", "rect", "g", "text", "polyline", "polygon"} and apart(boxes(svg))
    assert [each.text for each in ElementTree.fromstring(chart).iterfind(".//{*}text")][:3] == ["E", "A", "+3"]
