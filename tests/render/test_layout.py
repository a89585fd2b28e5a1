from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.render.layout import Metrics, flatten, place_derivation, place_tree, start


@pytest.mark.parametrize("place", [place_tree, place_derivation])
@settings(max_examples=30)
@given(data=st.data(), room=st.integers(5, 40))
def test_tiers_keep_their_order_their_distance_and_all_their_text(trees, place, data, room):
    figure = place(flatten(data.draw(trees)), Metrics(lambda _, text: len(text), 2, room))
    for tier in figure.tiers:
        edges = [(start(node.x, node.width), start(node.x, node.width) + node.width) for node in tier]
        assert edges[0][0] >= 0
        assert edges[-1][1] <= figure.width
        assert all(right + 2 <= left for (_, right), (left, _) in pairwise(edges))
        for node in tier:
            shown = "".join(line.text for line in node.lines)
            assert shown.replace(" ", "") == (node.text + node.meaning).replace(" ", "")
