"""The worlds and times of a valuation, and what holds at each. A *point* is a world at a time (Montague 1973).

A symbol that varies gets a second relation with a point in front: `dog(w1, rex)`. So do the frame's own relations.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple

from semparse.errors import SemparseError, suggest
from semparse.formats import SyntaxNode
from semparse.logic.spelling import read_name
from semparse.world.model import Entry, Facts
from semparse.world.names import Entity, Point, Tagged

POINT, ACCESSIBLE, EARLIER = Tagged("world"), Tagged("accessible"), Tagged("earlier")
CLOSER = Tagged("closer")  # to the first point, the second is closer than the third
ENTITY = Tagged("entity")  # all worlds have the same entities

_Pair = tuple[str, str]  # a world and a time. Either is "" if the file names none


def at_point(symbol: str) -> Tagged:
    """The name of a varying symbol's relation at all points."""
    return Tagged(symbol, ("at", getattr(symbol, "tag", "")))


class Block(NamedTuple):
    """What follows `%at`, with the worlds and times that it names."""

    names: list[SyntaxNode]
    entries: dict[str, Entry]


@dataclass
class Frame:
    worlds: list[str] = field(default_factory=list)  # the actual one first
    times: list[str] = field(default_factory=list)  # the earliest first
    now: SyntaxNode | None = None
    blocks: list[Block] = field(default_factory=list)
    relating: list[SyntaxNode] = field(default_factory=list)  # %access, %closest and %history

    def add(self, statement: SyntaxNode) -> None:
        if statement.kind == "at":
            self.blocks.append(Block(list(statement.children), {}))
        elif statement.kind in ("worlds", "times"):
            declared = self.worlds if statement.kind == "worlds" else self.times
            if declared:
                raise statement.error(f"'%{statement.kind}' is given twice: expected all of them on one line")
            for node in _names(statement):
                if (name := read_name(node.text)) in (*self.worlds, *self.times):
                    raise node.error(f"'{name}' is given twice: expected each world and time once")
                declared.append(name)
        else:
            self.relating.append(statement)

    def update(self, importer: Frame) -> None:
        self.worlds, self.times = importer.worlds or self.worlds, importer.times or self.times
        self.now = importer.now or self.now
        self.blocks += importer.blocks
        self.relating += importer.relating

    def _pairs(self) -> list[_Pair]:
        """The actual world at present comes first."""
        if self.times and not self.now:
            raise SemparseError(f"expected a line that says which time is the present, such as %now {self.times[0]}")
        now = self._known(self.now, self.times, "time") if self.now and (self.times or not self.now.children) else ""
        pairs = list(product(self.worlds or [""], self.times or [""]))
        return sorted(pairs, key=lambda pair: pair != (pairs[0][0], now))

    def _known(self, node: SyntaxNode, names: list[str], kind: str) -> str:
        if (name := read_name(node.text)) not in names:
            listing = " or ".join(f"%{each}s" for each in kind.split(" or "))
            date = "; a date is such as 1993, 1993-05 or 1993-05-31" if node is self.now and not names else ""
            raise node.error(f"no {kind} '{name}' is listed by {listing}{suggest(name, names)}{date}")
        return name

    def entries(self, common: Mapping[str, Entry]) -> dict[Point, dict[str, Entry]]:
        """Every symbol at every point. A block that names a world and a time comes before one that names either."""
        absent: dict[str, Entry] = {
            name: [] if isinstance(it, list) else False for _, some in self.blocks for name, it in some.items()
        }
        found = {pair: {**absent, **common} for pair in self._pairs()}
        named = [{self._known(it, self.worlds + self.times, "world or time") for it in each} for each, _ in self.blocks]
        axes = [[names.intersection(axis) for axis in (self.worlds, self.times)] for names in named]
        givers: dict[tuple[_Pair, str], bool] = {}
        for chosen, block in sorted(zip(axes, self.blocks, strict=True), key=lambda each: all(each[0])):
            for pair, symbol in product(found, block.entries):
                if all(name in some or not some for name, some in zip(pair, chosen, strict=True)):
                    if givers.get((pair, symbol)) == all(chosen):
                        raise block.names[0].error(f"'{symbol}' is given twice for {_point(*pair)}")
                    if isinstance(common.get(symbol, []), Entity) and type(common[symbol]) is not bool:
                        raise block.names[0].error(f"'{symbol}' is a name, so it is the same in all worlds")
                    found[pair][symbol], givers[pair, symbol] = block.entries[symbol], all(chosen)
        return {_point(*pair): self._with_points(entries, pair) for pair, entries in found.items()}

    def _with_points(self, entries: dict[str, Entry], here: _Pair) -> dict[str, Entry]:
        """In a fact, a world's name stands for that world at the fact's own time."""
        points: dict[Entity, Entity] = {name: _point(name, here[1]) for name in self.worlds}
        points = points or {name: _point("", name) for name in self.times}
        for symbol, rows in entries.items() if points else ():
            if isinstance(rows, list):
                entries[symbol] = [tuple([points.get(cell, cell) for cell in row]) for row in rows]
        return entries

    def indexed(self, at_points: dict[Point, dict[str, Entry]]) -> tuple[dict[str, Entry], dict[str, Facts]]:
        """The actual world's entries, which have no points in them; and the relations that do."""
        actual, indexed = dict(next(iter(at_points.values()))), dict[str, Facts]()
        if not (self.worlds or self.times or self.relating):
            return actual, indexed
        indexed |= {POINT: [(each,) for each in at_points], ACCESSIBLE: [], EARLIER: [], CLOSER: []}
        for symbol, pairs in self._relations():
            indexed[symbol] = [*indexed[symbol], tuple([_point(*pair) for pair in pairs])]
        for symbol in list(actual):
            values = {point: entries.get(symbol, []) for point, entries in at_points.items()}
            rows = [(point, *row) for point, value in values.items() for row in _rows(value)]
            if len({isinstance(each, bool) for each in values.values()}) > 1 or len(set(map(len, rows))) > 1:
                raise SemparseError(f"'{symbol}' has different numbers of arguments in different worlds")
            if any(each != actual[symbol] for each in values.values()):
                indexed[at_point(symbol)] = rows
            if any(type(cell) is Point for row in rows for cell in row[1:]):
                indexed[symbol], actual[symbol] = list(_rows(actual[symbol])), []
        actual[ENTITY] = [(it,) for rows in indexed.values() for row in rows for it in row if type(it) is not Point]
        return actual, indexed

    def _relations(self) -> Iterator[tuple[str, Iterable[_Pair]]]:
        """Accessibility and closeness are the same at every time."""
        worlds, times = self.worlds or [""], self.times or [""]
        access = [] if any(each.kind == "access" for each in self.relating) else list(product(worlds, worlds))
        tiers: dict[str, list[list[str]]] = {}
        histories: list[str] = []
        for statement in self.relating:
            first, *rest = [
                [self._known(it, self.worlds, "world") for it in _names(each)] for each in statement.children
            ]
            if statement.kind == "access":
                access += product(first, rest[0] if rest else [])
            elif statement.kind == "closest" and tiers.setdefault(first[0], rest) is not rest:
                raise statement.error(f"the worlds closest to '{first[0]}' are given twice: expected one line")
            elif statement.kind == "history":
                line = [name for (name,) in (first, *rest)]
                histories += line
                if self.times or len(set(histories)) < len(histories):
                    raise statement.error("expected each world in one history at most, and no %times beside them")
                yield from ((EARLIER, [(name, "") for name in pair]) for pair in combinations(line, 2))
        for world, pair in product(worlds, combinations(times, 2)):
            yield EARLIER, [(world, time) for time in pair]
        for time in times:
            yield from ((ACCESSIBLE, [(world, time) for world in pair]) for pair in access)
            for here, ranked in tiers.items():
                rank = {name: at for at, tier in reversed(list(enumerate(ranked))) for name in tier}
                for near, far in product(rank, worlds):
                    if rank[near] < rank.get(far, len(ranked)):
                        yield CLOSER, [(world, time) for world in (here, near, far)]


def _point(world: str, time: str) -> Point:
    return Point("@".join(filter(None, [world, time])))


def _names(node: SyntaxNode) -> list[SyntaxNode]:
    return [each for each in node.walk() if each.kind == "POINT"]


def _rows(entry: Entry) -> Facts:
    return [()] if entry is True else entry if isinstance(entry, list) else []
