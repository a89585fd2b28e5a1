"""Sums over a packed forest: exact counts, best scores, inside scores and expected counts.

Each visits every edge once, children first. The nodes of a cycle are solved together: a count there is
infinite, a best score is a fixed point, an inside score is found by Newton's method (Etessami and
Yannakakis 2009), which is exact in one step for a unary cycle, and expected counts by a linear system.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from semparse.chart.graph import strong_components
from semparse.chart.steps import Step
from semparse.errors import SemparseError

Node = tuple[int, int, int]  # symbol, start, end
Edge = tuple[Step, tuple[Node, ...]]
Component = list[tuple[Node, list[Edge]]]


def components(edges_of: Callable[[Node], list[Edge]], roots: Iterable[Node]) -> list[Component]:
    """What can be reached from some nodes, children first, each node with its edges."""
    edges: dict[Node, list[Edge]] = {}

    def children(node: Node) -> Iterable[Node]:
        edges[node] = edges_of(node)
        return [child for _, below in edges[node] for child in below]

    return [[(node, edges[node]) for node in each] for each in strong_components(roots, children)]


def _is_cyclic(component: Component) -> bool:
    node, edges = component[0]
    return len(component) > 1 or any(node in children for _, children in edges)


def counts(ordered: list[Component]) -> dict[Node, int | float]:
    count: dict[Node, int | float] = {}
    endless: set[Node] = set()
    for component in ordered:
        node, edges = component[0]
        if _is_cyclic(component) or (endless and not all(endless.isdisjoint(children) for _, children in edges)):
            endless.update(node for node, _ in component)
        else:
            count[node] = sum([math.prod([count[child] for child in children]) for _, children in edges])
    return count | dict.fromkeys(endless, math.inf)


def best_scores(ordered: list[Component]) -> dict[Node, float]:
    best = {node: -math.inf for component in ordered for node, _ in component}
    for component in ordered:
        cyclic = _is_cyclic(component)
        for _ in range(len(component) + 1):
            changed = False
            for node, edges in component:
                score = max([step.score + sum([best[c] for c in children]) for step, children in edges])
                changed, best[node] = changed or score > best[node], score
            if not (cyclic and changed):
                break
        else:
            raise SemparseError("no derivation is best: a cycle of rules has a weight above 1")
    return best


def totals(ordered: list[Component], best: dict[Node, float]) -> dict[Node, float]:
    total: dict[Node, float] = {}
    for component in ordered:
        if _is_cyclic(component):
            total |= _solve(component, best, total)
            continue
        node, edges = component[0]
        terms = [step.logweight + sum([total[child] for child in children]) for step, children in edges]
        top = max(terms)
        total[node] = top if math.isinf(top) else top + math.log(sum([math.exp(term - top) for term in terms]))
    return total


def _solve(component: Component, best: dict[Node, float], total: dict[Node, float]) -> dict[Node, float]:
    """The least solution of a cycle's equations. Each unknown is relative to its best score, so none underflows."""
    import numpy as np

    index = {node: i for i, (node, _) in enumerate(component)}
    terms = []
    for node, edges in component:
        for step, children in edges:
            known = step.logweight + sum(best[c] if c in index else total[c] for c in children) - best[node]
            terms.append((index[node], known, [index[c] for c in children if c in index]))
    endless = dict.fromkeys(index, math.inf)
    if any(known > 700 for _, known, _ in terms):
        return endless
    x = np.zeros(len(index))
    for _ in range(200):
        value, slope = np.zeros(len(x)), np.zeros((len(x), len(x)))
        for parent, known, unknowns in terms:
            value[parent] += math.exp(known) * x[unknowns].prod()
            for i, unknown in enumerate(unknowns):
                slope[parent, unknown] += math.exp(known) * x[unknowns[:i] + unknowns[i + 1 :]].prod()
        if np.allclose(value, x, rtol=1e-14, atol=0):
            break
        if np.abs(np.linalg.eigvals(slope)).max() >= 1 - 1e-10:
            return endless
        x += np.linalg.solve(np.eye(len(x)) - slope, value - x)
    return {node: best[node] + math.log(x[i]) for node, i in index.items()}


def share(edge: Edge, node: Node, inside: Callable[[Node], float]) -> float:
    """The probability that a derivation of a node begins with an edge."""
    return math.exp(edge[0].logweight + sum(map(inside, edge[1])) - inside(node))


def expected_uses(
    ordered: list[Component], root: Node, inside: Callable[[Node], float]
) -> Iterator[tuple[Node, Edge, float]]:
    """How often a derivation of the root uses each edge, on average."""
    uses: dict[Node, float] = defaultdict(float, {root: 1.0})
    for component in reversed(ordered):
        shares = [(node, edge, share(edge, node, inside)) for node, edges in component for edge in edges]
        visits = [uses[node] for node, _ in component]
        index = {node: i for i, (node, _) in enumerate(component)}
        if _is_cyclic(component):
            import numpy as np

            system = np.eye(len(index))
            for node, (_, children), part in shares:
                for child in index.keys() & children:
                    system[index[child], index[node]] -= part * children.count(child)
            visits = np.linalg.solve(system, visits).tolist()
        for node, edge, part in shares:
            yield node, edge, visits[index[node]] * part
            for child in edge[1]:
                uses[child] += visits[index[node]] * part
