"""Worlds to and from networkx."""

import subprocess
import sys
from random import Random

import networkx as nx
import numpy as np
import pytest

from semparse import SemparseError, World, load_world


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_graph_comes_back_equal(kind):
    random, values = Random(0), ["a", " b c", "3", 0, 1, 2, 0.1, 1 / 3, 2**70]

    def attributes(name, flag):
        return dict(random.sample([(name, random.choice(values)), (flag, True)], random.randint(0, 2)))

    for _ in range(40):
        graph = kind(**attributes("title", "planar"))
        graph.add_nodes_from((node, attributes("age", "red")) for node in random.sample(values, random.randint(0, 4)))
        for _ in range(random.randint(0, 6)):
            graph.add_edge(*random.choices(values, k=2), **attributes("weight", "toll"))
        back = World.from_networkx(graph).to_networkx()
        assert type(back) is kind and nx.utils.graphs_equal(back, graph), graph.adj


def test_a_graph_is_asked_about():
    graph = nx.Graph([("a", "b", {"weight": np.float32(0.1)}), ("b", "c", {"weight": 0.2, "toll": False})])
    value = World.from_networkx(graph).evaluate
    assert value("edge(b, x)") == ["a", "c"] and value("toll(x, y)") == []
    assert value("weight(b, a) + weight(b, c) = 0.3") is True


def test_what_is_left_out_of_a_graph():
    women = World.from_networkx(nx.davis_southern_women_graph(), attributes=[])  # the graph's own attributes are lists
    assert women.evaluate("all x.exists y.edge(x, y)") is True
    graph = nx.Graph([("a", "b", {"km": 2, "via": [0, 1]})], name="roads")
    assert World.from_networkx(graph, ["km"]).evaluate("x = x") == [2, "a", "b"]
    with pytest.raises(SemparseError, match="has the attribute 'kms'"):
        World.from_networkx(graph, ["kms"])


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.grid_2d_graph(1, 1), r"the node \(0, 0\) cannot be kept"),
        (nx.Graph([(1, 2, {"w": float("nan")})]), "'w' of the edge 1, 2 cannot be kept"),
        (nx.random_geometric_graph(2, 1, seed=0), "'pos' of the node 0 .* list the attributes to keep"),
        (nx.Graph([(1, 2, {"w": True}), (2, 3, {"w": 1})]), "True in one place"),
        (nx.Graph([(1, 2, {"node": 1})]), "both the nodes and an attribute of edges"),
    ],
)
def test_what_a_world_cannot_keep(graph, message):
    with pytest.raises(SemparseError, match=message):
        World.from_networkx(graph)


def test_other_worlds_give_a_digraph():
    graph = load_world("pets").to_networkx()
    assert graph.nodes["tom"]["age"] == 9 and graph.nodes["tom"]["cat"] and graph.edges["rex", "john"] == {"bite": True}
    graph = load_world("bookshop").to_networkx(["publisher", "city"])
    assert graph.edges["Dune", "Orbit"] == {"publisher": True} and graph.nodes["Orbit"] == {"city": "London"}
    with pytest.raises(SemparseError, match="'size' has several values"):
        World.from_dict({"size": [["a", 1], ["a", 2]]}).to_networkx()


def test_an_ordinary_question_does_not_import_it():
    code = "import semparse, sys; semparse.load_world('pets').evaluate('dog'); sys.exit('networkx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
