"""An excerpt of a world as a graph in SVG: a box for each entity, and a named arrow for each link."""

from __future__ import annotations

from functools import partial

import numpy as np

from semparse.render.canvas import MARKED, PLAIN, box, document, measure, text, titled
from semparse.render.excerpt import Entity, Excerpt
from semparse.render.packing import Points, place
from semparse.render.terminal import clipped
from semparse.render.wrap import wrap

_LINE, _PAD, _ROOM, _LINES, _LETTERS = 19, 16, 170, 2, 26
_BOW, _LOOP, _HEAD = 36, 40, 11
_ARROWS = {  # colour and stroke: of a plain link, of one that is evidence, and of one whose absence is
    None: ("#9c2a5b", 'stroke-width="1.6"'),
    True: ("#9a6a00", 'stroke-width="4"'),
    False: ("#ab1f24", 'stroke-width="2.5" stroke-dasharray="7 5"'),
}


def graph_svg(title: str, world: Excerpt, in_full: bool = False) -> str:
    """The world must have an entity. `in_full` gives each fact a line of its own."""
    lines = list(map(_all_lines if in_full else _lines, world.entities))
    sizes = np.array([(max(measure(*line) for line in each) + _PAD, len(each) * _LINE + _PAD) for each in lines], float)
    labels = {pair: clipped(", ".join(names), _LETTERS * (1 + in_full)) for pair, names in world.links.items()}
    # A loop stands on its box, and needs room of its own.
    loops = np.array([(0, _LOOP * ((at, at) in labels)) for at in range(len(lines))])
    edges = [(a, b, measure("combinator", label) + 60) for (a, b), label in labels.items()]
    centres = place((sizes + loops).tolist(), edges) + loops / 2
    arrows, names, taken = [], [], list(zip(centres, sizes, strict=True))
    for (a, b), label in labels.items():
        curve = _loop(centres[a], sizes[a]) if a == b else _curve(centres, sizes, a, b, (b, a) in labels)
        size = np.array([measure("combinator", label) + 6, 18])
        middle = _clear_spot(curve, size, np.array(taken))
        taken.append((middle, size))
        arrows.append(_arrow(curve, *_ARROWS[world.evidence.get((a, b))]))
        names += [box(*middle, *size, 'fill="#ffffff"'), text(label, "combinator", *middle)]  # type: ignore[call-arg]
    corners = [centre + side * size / 2 for centre, size in taken for side in (-1, 1)]
    boxes = map(_box, world.entities, lines, centres, sizes)
    (left, top), (width, height) = np.min(corners, axis=0), np.ptp(corners, axis=0)
    parts = [f'<g transform="translate({-left:.0f} {-top:.0f})">', *arrows, *boxes, *names, "</g>"]
    return document(title, width, height, parts)


def _all_lines(entity: Entity) -> list[tuple[str, str]]:
    return [("label", entity.name), *[("meaning", clipped(fact, 3 * _LETTERS)) for fact in entity.facts]]


def _lines(entity: Entity) -> list[tuple[str, str]]:
    """Roles and texts. Facts share a line where they fit."""
    facts = ", ".join(clipped(fact, _LETTERS).replace(" ", "\u2007") for fact in entity.facts[: _LINES * 8])
    lines = wrap(facts, _ROOM, partial(measure, "meaning"))
    if len(lines) > _LINES:
        lines[_LINES - 1 :] = [lines[_LINES - 1] + " …"]
    return [("label", clipped(entity.name, _LETTERS)), *[("meaning", line.replace("\u2007", " ")) for line in lines]]


def _box(entity: Entity, lines: list[tuple[str, str]], centre: Points, size: Points) -> str:
    (x, y), (width, height) = centre, size
    texts = [text(line, role, x, y + (at - (len(lines) - 1) / 2) * _LINE) for at, (role, line) in enumerate(lines)]
    title = " — ".join(filter(None, [entity.name, ", ".join(entity.facts)]))
    return titled(title, [box(x, y, width, height, MARKED if entity.marked else PLAIN), *texts])


def _curve(centres: Points, sizes: Points, a: int, b: int, bowed: bool) -> Points:
    """Points from the edge of one box to the edge of another, on the flattest arc that passes behind the fewest."""
    along, t = centres[b] - centres[a], np.linspace(0, 1, 121)[:, None]
    side = np.array([along[1], -along[0]]) / np.linalg.norm(along)
    bows = (1, 2, 3, 4, 5) if bowed else (0, 1, -1, 2, -2, 3, -3, 4, -4)
    arcs = [centres[a] + t * along + 2 * t * (1 - t) * bow * _BOW * side for bow in bows]

    def inside(arc: Points) -> np.typing.NDArray[np.bool_]:
        return np.asarray((np.abs(arc[:, None] - centres) < sizes / 2 + 2).all(axis=2))

    arc = min(arcs, key=lambda arc: np.delete(inside(arc), [a, b], axis=1).any(axis=0).sum())
    return np.asarray(arc[~inside(arc)[:, [a, b]].any(axis=1)])


def _clear_spot(curve: Points, size: Points, taken: Points) -> Points:
    """Of the points near the middle, the one where a label covers least of what is `taken`: centres and sizes."""
    spots = curve[[round((len(curve) - 1) * share) for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2)]]
    overlaps = ((size + taken[:, 1]) / 2 - np.abs(spots[:, None] - taken[:, 0])).clip(0).prod(axis=2)
    return np.asarray(spots[overlaps.sum(axis=1).argmin()])


def _loop(centre: Points, size: Points) -> Points:
    turn = np.linspace(0, np.pi, 25)
    return np.asarray(centre + np.column_stack([-20 * np.cos(turn), -size[1] / 2 - (_LOOP - 10) * np.sin(turn)]))


def _arrow(curve: Points, ink: str, stroke: str) -> str:
    tip, way = curve[-1], curve[-1] - curve[-2]
    way = way / np.linalg.norm(way) * _HEAD
    wing = np.array([way[1], -way[0]]) * 0.42
    shaft, head = _points(np.array([*curve[:-1:4], tip - way / 2])), _points(tip - [0 * way, way + wing, way - wing])
    line = f'<polyline points="{shaft}" fill="none" stroke="{ink}" {stroke}/>'
    return f'{line}<polygon points="{head}" fill="{ink}"/>'


def _points(points: Points) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
