"""The join graph of a schema: its nodes are sorts (tables and value columns), and its edges are columns.

A join path follows references backwards and then forwards, never the other way round: two books of one publisher are
not each other's. It is found breadth first, so the cost is that of the schema and not of the rows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from semparse.errors import SemparseError, UnknownNameError
from semparse.world.names import Entity
from semparse.world.schema import Table, TableColumn
from semparse.world.tables.cache import LruCache
from semparse.world.tables.headers import WORDS, ends_in, singulars
from semparse.world.tables.symbols import base
from semparse.world.tables.world import TableModel

LONGEST = 3
_NAMED = 6  # choices in a message

Sort = Table | TableColumn
"""A table's rows, or a column's values."""
Sorts = frozenset[Sort]

NUMBERS = TableColumn("numbers", "", "number", np.zeros(0, np.intp))
"""The sort of what is counted or calculated."""


class LinkingError(UnknownNameError):
    """A word of a reading matches no column of the things that it is said of. Another reading may link."""


class JoinEdge(NamedTuple):
    """A column, as a relation from one sort to another."""

    relation: str
    source: Sort
    target: Sort
    table: Table
    column: TableColumn

    def __str__(self) -> str:
        return f"{self.table.name}.{self.column.name}"

    @property
    def is_link(self) -> bool:
        return self.table.role == "link"

    def is_called(self, names: list[str]) -> bool:
        """By its last word; or by its first if that joins things, as in `from_city`."""
        first = self.column.name.partition("_")[0]
        return ends_in(str(self.relation), names) or (first in names and first in WORDS["joins"])


class JoinStep(NamedTuple):
    edge: JoinEdge
    forward: bool

    @property
    def start(self) -> Sort:
        return self.edge.source if self.forward else self.edge.target

    @property
    def end(self) -> Sort:
        return self.edge.target if self.forward else self.edge.source


JoinPath = tuple[JoinStep, ...]


class JoinGraph:
    def __init__(self, model: TableModel) -> None:
        assert model.schema
        self.model, self._known = model, LruCache[Sorts]()
        self.tables = list(model.schema.tables.values())
        self.by_relation: dict[str, list[JoinEdge]] = defaultdict(list)
        self.edges: list[JoinEdge] = []
        for name, symbol in model.symbols.items():
            for subject, value in symbol.get(2, ()):
                if value.table and value.column and (subject.holds or value.table.role == "link"):
                    source = subject.holds or subject.column
                    if source and (subject.holds or name not in (value.table.name, value.table.title)):
                        edge = JoinEdge(name, source, value.holds or value.column, value.table, value.column)
                        self.by_relation[name].append(edge)
                        if name == value.column.relation:
                            self.edges.append(edge)
        # A link table's two columns are one edge.
        links = {edge.table: edge for edge in self.edges if edge.is_link and edge.column.kind != "flag"}
        joining = [edge for edge in self.edges if not edge.is_link] + list(links.values())
        # A loop must lead to another row of its table, and not be what makes the table an extension.
        joining = [edge for edge in joining if edge.source is not edge.target or edge.table.role == "things"]
        self._steps = [JoinStep(edge, forward) for edge in joining for forward in (True, False)]
        self._steps_from: dict[Sort, list[JoinStep]] = defaultdict(list)
        for step in self._steps:
            self._steps_from[step.start].append(step)

    def sorts(self, value: Entity) -> Sorts:
        """What a value may stand for: the rows that it names, and itself in the columns that have it."""
        return self._known.fetch(value, lambda: frozenset(self._sorts(value)))

    def _sorts(self, value: Entity) -> Iterator[Sort]:
        codes = [code for each in {value, str(value)} if (code := self.model.codes.get(each))]
        for table in self.tables if codes else ():
            for column in dict.fromkeys([*table.columns, *table.naming]):
                usable = column.kind == "text" or column in table.naming
                if usable and any(code in column.codes for code in codes):
                    yield base(column.refers) if column.refers else base(table) if column in table.naming else column

    def twins(self, sorts: Sorts, preferred: list[str]) -> Sorts:
        """The columns in which a value of these might have been: a customer's city, if a supplier's has it."""
        own = [edge for edge in self.edges if edge.target in sorts and isinstance(edge.target, TableColumn)]
        tables: dict[str, set[Table]] = defaultdict(set)
        for edge in own:
            tables[_last_word(edge)].add(edge.table)
        plain = [e for e in self.edges if isinstance(e.target, TableColumn) and e.column not in e.table.naming]
        elsewhere = [e for e in plain if e.column.kind == "text" and tables[_last_word(e)] - {e.table}]
        called = [edge for edge in self.edges if edge.is_called(preferred)]
        beside = [e for e in called if any(e.table is one.table and _share(one.column, e.column) > 0 for one in own)]
        return sorts | {edge.target for edge in (*elsewhere, *beside)}

    def named(self, sorts: Sorts) -> Sorts:
        """With the tables whose rows these values name, though no reference was seen."""
        columns = [sort for sort in sorts if isinstance(sort, TableColumn) and sort.kind == "text"]
        labelled = [(table, table.label) for table in self.tables if table.label and table.role == "things"]
        return sorts | {table for table, label in labelled if any(_share(each, label) >= 0.5 for each in columns)}

    def paths(self, starts: Collection[Sort], ends: Collection[Sort]) -> Iterator[JoinPath]:
        """Shortest first."""
        paths: list[JoinPath] = [(step,) for step in self._steps if step.start in starts]
        within = [set(ends)]  # the sorts from which an end is no more than 0, 1, ... steps away
        while len(within) < LONGEST:
            within.append(within[-1] | {step.end for sort in within[-1] for step in self._steps_from.get(sort, ())})
        for near in reversed(within):
            paths = [path for path in paths if path[-1].end in near]
            yield from (path for path in paths if path[-1].end in ends)
            if near is not within[0]:
                paths = [(*p, step) for p in paths for step in self._steps_from[p[-1].end] if _continues(p, step)]

    def from_sorts(self, sorts: Sorts) -> list[JoinEdge]:
        return [edge for edge in self.edges if edge.source in sorts]

    def describe(self, sorts: Iterable[Sort]) -> str:
        names = {f"the values of {s.name}" if isinstance(s, TableColumn) and s.header else s.name for s in sorts}
        return _either(names) or "just anything"


def _either(names: Collection[str]) -> str:
    others = [f"{len(names) - _NAMED:,} others"] if len(names) > _NAMED + 1 else []
    return " or ".join([*sorted(names)[: _NAMED if others else None], *others])


def _last_word(edge: JoinEdge) -> str:
    return edge.column.name.rpartition("_")[2]


def _share(column: TableColumn, other: TableColumn) -> float:
    """Of a column's cells, the share whose value the other has."""
    filled = column.codes[:10_000][column.codes[:10_000] > 0]
    return float(np.isin(filled, other.codes).mean()) if len(filled) else 0


def _continues(path: JoinPath, step: JoinStep) -> bool:
    if isinstance(step.start, TableColumn) or step.edge.source is step.edge.target:
        return False
    if any(step.edge.column is each.edge.column or each.edge.source is each.edge.target for each in path):
        return False
    turned = any(each.forward or each.edge.is_link for each in path)
    return not turned or (step.forward and not step.edge.is_link)


def is_amount(sort: Sort) -> bool:
    return isinstance(sort, TableColumn) and sort.kind in ("number", "date")


def is_people(sort: Sort) -> bool:
    named = isinstance(sort, Table) and sort.label is not None and sort.label not in sort.columns
    return isinstance(sort, Table) and (named or not {*singulars(sort.name)}.isdisjoint(WORDS["people"]))


def turns(path: JoinPath) -> bool:
    """Whether it goes through rows that refer to both ends."""
    linked = len(path) > 1 and any(step.edge.is_link for step in path)
    return linked or len({step.forward for step in path}) > 1


def shortest(paths: Iterable[JoinPath]) -> list[JoinPath]:
    found = list(paths)
    return [path for path in found if len(path) == len(found[0])]


def only(word: str, choices: Collection[JoinPath], lacking: str) -> JoinPath:
    """The one path that a word can mean."""
    if not choices:
        raise LinkingError(f"cannot ground '{word}': {lacking}")
    # Namesakes in two tables may share a relation, which then serves for both.
    if len({tuple((step.edge.relation, step.forward) for step in path) for path in choices}) > 1:
        named = {" then ".join(str(step.edge) for step in path) for path in choices}
        raise SemparseError(f"'{word}' is ambiguous here: it may mean {_either(named)}; name the column")
    return next(iter(choices))
