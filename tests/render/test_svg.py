from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.render import draw
from semparse.tree import Tree

SVG = "{http://www.w3.org/2000/svg}"


def read(tree):
    return ElementTree.fromstring(draw(tree, "svg").encode())


def heights(tree):
    return {text.text: int(text.get("y")) for text in read(tree).iter(SVG + "text")}


def test_a_tree_has_its_words_level_at_the_bottom(cfg):
    y = heights(cfg)
    assert y["S"] < y["see(john,nyc)"] < y["VP"] < y["V"] < y["John"] == y["sees"] == y["New York"]


def test_a_derivation_has_its_words_on_top(ccg):
    y = heights(ccg)
    assert y["John"] == y["runs"] < y["NP"] < y[">T"] < y[r"S/(S\NP)"] < y["λP.P(john)"] < y[">"] < y["S"]


def test_markup_stays_text():
    assert list(heights(Tree("<b>", ("]]>&amp;\x00",)))) == ["<b>", "]]>&amp;?"]


@settings(max_examples=30)
@given(data=st.data())
def test_any_tree_is_well_formed_and_inside_the_picture(trees, data):
    svg = read(data.draw(trees))
    assert {part.tag.removeprefix(SVG) for part in svg.iter()} == {
        "svg",
        "title",
        "rect",
        "g",
        "path",
        "text",
    }
    for text in svg.iter(SVG + "text"):
        assert 0 <= int(text.get("x")) < int(svg.get("width"))
        assert 0 <= int(text.get("y")) < int(svg.get("height"))
