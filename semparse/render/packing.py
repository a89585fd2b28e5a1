"""Places the boxes of a small graph: each connected part by itself, and then the parts in rows.

A part is placed by stress majorisation (Gansner, Koren and North 2004), which brings distances in the plane near to
those along the edges, and is then spread until no boxes meet. It starts from a circle, so the same graph always looks
the same. The cost is cubic in the number of boxes.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_ROUNDS = 150
_APART = np.array([30.0, 22.0])  # between any two boxes
_RISE = 66  # the room for an upright edge and its label
_SHAPE = 2.4  # the drawing's width over its height, as on a screen below other things


def place(sizes: Sequence[tuple[float, float]], edges: Iterable[tuple[int, int, float]]) -> Points:
    """The centre of each box. An edge joins two boxes, and needs so much room across for its label."""
    boxes = np.array(sizes, float)
    graph, gaps = nx.empty_graph(len(boxes)), np.tile(_APART, (len(boxes), len(boxes), 1))
    for a, b, room in edges:
        graph.add_edge(a, b)
        gaps[a, b] = gaps[b, a] = np.maximum(gaps[a, b], (room, _RISE))
    needed = (boxes[:, None] + boxes[None]) / 2 + gaps
    parts = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    centres = np.zeros_like(boxes)
    extents = []
    for part in parts:
        points = _spread(_majorised(nx.floyd_warshall_numpy(graph.subgraph(part), part)), needed[np.ix_(part, part)])
        centres[part] = points - (points - boxes[part] / 2).min(axis=0)
        extents.append((centres[part] + boxes[part] / 2).max(axis=0) + _APART)
    for part, corner in zip(parts, _in_rows(np.array(extents)), strict=True):
        centres[part] += corner
    return centres


def _majorised(hops: Points) -> Points:
    """Points at about these distances, with their longest axis level and the first to the left."""
    size = len(hops)
    if size == 1:
        return np.zeros((1, 2))
    angles = np.arange(size) * 2 * math.pi / size
    points = np.column_stack([np.cos(angles), np.sin(angles) * 0.9])
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_ROUNDS):
        offsets = points[:, None] - points[None]
        pull = weights * hops / np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        points = inverse @ (pull[..., None] * offsets).sum(axis=1)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    return np.asarray(points * np.where(points[0] > 0, -1, 1))


def _spread(points: Points, needed: Points) -> Points:
    """Stretched across and upward, by the pair of factors that parts all boxes and is smallest on a screen."""
    if len(points) == 1:
        return points
    others = ~np.eye(len(points), dtype=bool)
    factors = (needed / np.maximum(np.abs(points[:, None] - points[None]), 1e-9))[others]
    stretches = [np.array([1, flat]) * (factors / (1, flat)).min(axis=1).max() for flat in (0.3, 0.4, 0.55, 0.75, 1)]
    return np.asarray(points * min(stretches, key=lambda each: (np.ptp(points * each, axis=0) * (1, _SHAPE)).max()))


def _in_rows(extents: Points) -> Points:
    """The top left corner of each rectangle, in centred rows of the width that suits a screen best."""

    def rows_of(width: float) -> list[list[int]]:
        rows: list[list[int]] = [[]]
        for at, (across, _) in enumerate(extents):
            if rows[-1] and extents[rows[-1], 0].sum() + across > width:
                rows.append([])
            rows[-1].append(at)
        return rows

    def size(rows: list[list[int]]) -> tuple[float, float]:
        return max(extents[row, 0].sum() for row in rows), _SHAPE * sum(extents[row, 1].max() for row in rows)

    rows = min(map(rows_of, np.linspace(extents[:, 0].max(), extents[:, 0].sum() + 1, 24)), key=lambda r: max(size(r)))
    corners, top, widest = np.zeros_like(extents), 0.0, size(rows)[0]
    for row in rows:
        across, down = extents[row].T
        corners[row, 0] = (widest - across.sum()) / 2 + across.cumsum() - across
        corners[row, 1] = top + (down.max() - down) / 2
        top += down.max()
    return corners
