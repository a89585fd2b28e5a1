"""Worlds to and from networkx graphs.

Nodes are the predicate `node`, and edges the relation `edge`. An attribute is a relation with its value last, as in
`weight(a, b, 2.5)`; one that is `True` has no value. In a multigraph, an edge's key follows its two ends.
"""

from __future__ import annotations

import numbers
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from semparse.errors import SemparseError, suggest
from semparse.logic import Const
from semparse.world.answering import evaluate
from semparse.world.model import Model, build_model
from semparse.world.names import Entity, as_number, shown

if TYPE_CHECKING:
    from networkx import Graph

_Facts = list[tuple[Any, ...]]
_CHOOSE = "; list the attributes to keep, as in from_networkx(graph, attributes=[])"


class GraphLayout(NamedTuple):
    """What a graph's facts do not show: its class, its own attributes, and which relations are of nodes."""

    kind: type[Graph[Any]]
    node_attributes: Collection[str]
    graph_attributes: Mapping[Any, object]


def model_from_graph(graph: Graph[Any], kept: Collection[str] | None) -> tuple[Model, GraphLayout]:
    """With these attributes of nodes and edges, or with all."""
    facts: dict[str, _Facts] = defaultdict(list, node=[], edge=[])
    owners = {"node": "the nodes", "edge": "the edges"}

    def claim(symbol: object, owner: str) -> str:
        if not isinstance(symbol, str):
            raise SemparseError(f"the attribute {symbol!r} needs a string for its name")
        if (other := owners.setdefault(symbol, owner)) != owner:
            raise SemparseError(f"'{symbol}' would name both {other} and {owner}: rename the attribute")
        return symbol

    def add(kind: str, parts: tuple[object, ...], attributes: Mapping[Any, object]) -> None:
        where = f"the {kind} {', '.join(map(repr, parts))}"
        facts[kind].append(subject := tuple(_entity(part, where) for part in parts))
        for symbol, value in attributes.items():
            if kept is not None and symbol not in kept:
                continue
            rows = facts[claim(symbol, f"an attribute of {kind}s")]
            if not isinstance(value, bool | np.bool_ | None):
                rows.append((*subject, _entity(value, f"'{symbol}' of {where}", _CHOOSE)))
            elif value:
                rows.append(subject)
            if rows and len(rows[0]) != len(rows[-1]):
                raise SemparseError(f"'{symbol}' is True in one place and has a value in another: see {where}")

    for node, attributes in graph.nodes(data=True):
        add("node", (node,), attributes)
    layout = GraphLayout(type(graph), set(facts) - {"edge"}, dict(graph.graph))
    for start, neighbours in graph.adjacency():  # which has an undirected edge from both ends
        for end, data in neighbours.items():
            for key, attributes in data.items() if graph.is_multigraph() else [(None, data)]:
                add("edge", (start, end) if key is None else (start, end, key), attributes)
    if missing := [symbol for symbol in kept or () if symbol not in owners]:
        raise SemparseError(f"no node or edge has the attribute '{missing[0]}'{suggest(missing[0], owners)}")
    return build_model("graph", facts), layout


def _entity(value: object, where: str, fix: str = "") -> Entity:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value != value or value in (np.inf, -np.inf):
        raise SemparseError(f"{where} cannot be kept: {value!r} is neither a string nor a finite number{fix}")
    return as_number(value if isinstance(value, float) else str(value))


def graph_from_model(model: Model, layout: GraphLayout | None, chosen: Collection[str] | None) -> Graph[Any]:
    """Without a layout it is a `DiGraph`, and `bite(rex, john)` is an edge with the attribute `bite=True`."""
    import networkx

    graph = (layout.kind if layout else networkx.DiGraph)()
    facts = dict(_facts(model, chosen))
    firsts = {row[0] for rows in facts.values() for row in rows}
    for symbol, rows in sorted(facts.items(), key=lambda item: item[0] != "node"):
        # Numbers, and a table's plain values, are attributes unless something is said of them.
        values = all(row[-1] not in firsts and (model.schema or type(row[-1]) is not str) for row in rows)
        of_nodes = symbol in layout.node_attributes if layout else all(len(row) <= 1 + values for row in rows)
        width = 1 if of_nodes else 3 if graph.is_multigraph() else 2
        for row in rows:
            subject, (value, *extra) = row[:width], row[width:] or (True,)
            (graph.add_node if of_nodes else graph.add_edge)(*subject)
            attributes = graph.nodes[row[0]] if of_nodes else graph.edges[subject]
            if symbol == ("node" if of_nodes else "edge") and len(row) == width:
                continue
            if extra or attributes.setdefault(symbol, value) != value:
                fault = "has too many arguments" if extra else f"has several values for {subject}"
                raise SemparseError(f"'{symbol}' {fault}, so it is no attribute: list the relations to keep")
    own = {symbol: shown(value) for symbol, value in {**model.names, **model.propositions}.items()}
    graph.graph.update(layout.graph_attributes if layout else own)
    return graph


def _facts(model: Model, chosen: Collection[str] | None) -> Iterator[tuple[str, _Facts]]:
    if model.schema and model.schema.tables and chosen is None:
        raise SemparseError("list the columns to keep, such as ['author', 'publisher']")
    for name in [n for n in (*model.relations, *model.definitions) if type(n) is str] if chosen is None else chosen:
        if isinstance(value := evaluate(model, Const(name)).value, list):
            yield name, [row if isinstance(row, tuple) else (row,) for row in value]
