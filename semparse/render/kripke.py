"""A world file as a picture: a box for each possible world, and arrows for accessibility, time and attitudes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from semparse.errors import SemparseError
from semparse.render.excerpt import MOST_ENTITIES, Entity, Excerpt, excerpt
from semparse.render.graph import graph_svg
from semparse.world import Model, names
from semparse.world.generics import ABNORMAL
from semparse.world.intensions import ends_in_worlds
from semparse.world.possible_worlds import ACCESSIBLE, CLOSER, EARLIER, at_point

_Row = tuple[names.Entity, ...]
_MOST_ROWS = 12  # of one relation


def world_svg(model: Model) -> str:
    """Without possible worlds, the boxes are entities, unless some fact could then not be shown."""
    if model.intensional:
        return graph_svg(model.name, frame(model.intensional), in_full=True)
    small = not model.schema and len(model.codes) <= MOST_ENTITIES
    if small and (model.propositions or not model.codes or any(each.arity > 2 for each in model.relations.values())):
        return graph_svg(model.name, Excerpt([Entity(model.name, _facts(model, None), False)], {}, {}, []), True)
    return graph_svg(model.name, excerpt(model, model.relations if small else None), in_full=small)


def frame(model: Model) -> Excerpt:
    """An intensional model's points, with the actual one marked."""
    points = model.points
    if len(points) > MOST_ENTITIES:
        raise SemparseError(f"'{model.name}' has {len(points):,} worlds, and a picture holds {MOST_ENTITIES}")
    links: dict[tuple[int, int], list[str]] = defaultdict(list)

    def link(source: object, target: object, label: str) -> None:
        links[points.index(source), points.index(target)].append(label)

    access, order, closer = model.facts(ACCESSIBLE), set(model.facts(EARLIER)), model.facts(CLOSER)
    times = len(points) // max(1, len({str(each).partition("@")[0] for each in points})) if order else 1
    if closer or len(access) * times < len(points) ** 2 or (len(points) == 1 and access):  # or else all see all
        for here, there in access:
            nearer = {near for origin, near, far in closer if (origin, far) == (here, there)}
            is_ranked = here != there and any(origin == here for origin, _, _ in closer)
            link(here, there, f"R, rank {len(nearer - {here}) + 1}" if is_ranked else "R")
    for first, second in sorted(order):
        if not any((first, each) in order and (each, second) in order for each in points):
            link(first, second, "<")
    for name in [each for each in model.relations if type(each) is str and ends_in_worlds(model, each)]:
        for point in points:
            for *holder, there in _rows(model, name, point):
                if holder and not any(type(each) is names.Point for each in holder):
                    link(point, there, f"{name}({', '.join(map(str, holder))})")
    return Excerpt([Entity(str(each), _facts(model, each), each == points[0]) for each in points], dict(links), {}, [])


def _rows(model: Model, name: str, point: names.Point | None) -> list[_Row]:
    if at_point(name) in model.relations:
        return [row[1:] for row in model.facts(at_point(name)) if row[0] == point]
    return model.facts(name) if name in model.relations else [()] * model.propositions[name]


def _facts(model: Model, point: names.Point | None) -> list[str]:
    """A line for each symbol. A relation that links worlds is left to the arrows."""
    lines = [f"{name} = {entity}" for name, entity in model.names.items() if type(entity) is not names.Point]
    lines += [name if _rows(model, name, point) else f"¬{name}" for name in model.propositions]
    for name in model.relations:
        rows, is_shown = _rows(model, name, point), type(name) is str or name == ABNORMAL or name in model.definitions
        if is_shown and not (ends_in_worlds(model, name) and (not rows or rows[0][1:])):
            lines.append(f"{name}: {_set(rows)}")
    return lines


def _set(rows: Sequence[_Row]) -> str:
    def member(row: Iterable[object]) -> str:
        return f"({', '.join(map(str, row))})" if len(rows[0]) > 1 else "".join(map(str, row))

    more = ", …" if len(rows) > _MOST_ROWS else ""
    return "{" + ", ".join(map(member, rows[:_MOST_ROWS])) + more + "}"
