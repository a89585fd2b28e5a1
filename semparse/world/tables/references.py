"""Schema inference: each table's label column and primary key, and its foreign keys (references).

A declared foreign key is believed. Otherwise a reference needs the header to name the table and half the values to be
in it; or else text that is wholly among the names of just one table. Numbers never refer by their values alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from semparse.world.index import Codes, RowIndex
from semparse.world.schema import Table, TableColumn
from semparse.world.tables.entities import Entities
from semparse.world.tables.headers import WORDS, endings, ends_in, singulars, stem
from semparse.world.tables.raw import ForeignKey, RawTable

_LEAST_EVIDENCE = 3  # distinct values, for a reference that no header suggests

Target = tuple[Table, Codes]
"""A table, and for each cell the number of its row there, or -1."""


def connect(sources: Mapping[Table, RawTable], entities: Entities) -> None:
    """Fills in each table's label, key, role and rows, and each column's referents."""
    tables = list(sources)
    nouns = _Directory(tables, lambda table: singulars(table.name))
    for table, source in sources.items():
        table.key = _key(table, source, nouns)
        table.label = table.label or _titled(table)
    targets: dict[TableColumn, Target] = {}
    for table, source in sources.items():
        for key in source.foreign_keys:
            targets |= _declared(table, key, sources)
    stored = [table for table in tables if table.size and not sources[table].is_view]
    headed = _Directory(stored, lambda t: [*singulars(t.name), *[c.name for c in (*t.naming, t.columns[0])]])
    for table in tables:
        for column in [column for column in table.columns if column not in targets and column not in table.naming]:
            names = [column.name, *endings(stem(column.name))]
            if found := _by_header(table, column, headed.find(names, table)):
                targets[column] = found
    for table in tables:
        table.label = table.label or _likely_label(table, targets)
    # Widest last, so that of two tables with the same names it is the one that the other extends.
    probes = {c: _first_code(c) for t in tables for c in t.columns if c.kind == "text" or sources[t].is_view}
    probed = np.zeros(entities.first_row, bool)
    probed[list(probes.values())] = True
    holders = _Directory(stored, lambda t: [code for c in t.naming for code in c.codes[probed[c.codes]].tolist()])
    for table in sorted(tables, key=lambda table: len(table.columns)):
        for column in [column for column in table.columns if column not in targets and probes.get(column)]:
            bases = [t for t in holders.find([probes[column]]) if t.label not in targets]
            if found := _by_values(table, column, bases, sources[table].is_view):
                targets[column] = found
    _assign_rows(tables, targets, entities)


class _Directory:
    """Tables by some names or codes of theirs, so that a column need not be tried against every table."""

    def __init__(self, tables: Sequence[Table], keys: Callable[[Table], Iterable[Hashable]]) -> None:
        self._places = {table: at for at, table in enumerate(tables)}
        self._tables: dict[Hashable, set[Table]] = defaultdict(set)
        for table in tables:
            for key in keys(table):
                self._tables[key].add(table)

    def find(self, keys: Iterable[Hashable], *more: Table) -> list[Table]:
        """In their first order. Of `more`, those that are listed at all."""
        found = {table for table in more if table in self._places}.union(*[self._tables.get(key, ()) for key in keys])
        return sorted(found, key=self._places.__getitem__)


def _first_code(column: TableColumn) -> int:
    return int(column.codes[(column.codes > 0).argmax()]) if len(column.codes) else 0


def _own(table: Table, words: list[str]) -> list[TableColumn]:
    """The columns called by one of some words, alone or after the table's name, in the words' order."""
    prefixes = ["", *[one + gap for one in singulars(table.name) for gap in ("_", "")]]
    ranks = {prefix + word: rank for rank, word in enumerate(words) for prefix in prefixes}
    return sorted([column for column in table.columns if column.name in ranks], key=lambda column: ranks[column.name])


def _key(table: Table, source: RawTable, nouns: _Directory) -> TableColumn | None:
    if source.primary_key:
        return table.columns[source.headers.index(source.primary_key[0])] if len(source.primary_key) == 1 else None
    first = table.columns[0]
    foreign = any(other is not table for other in nouns.find(endings(stem(first.name))))
    keylike = ends_in(first.name, WORDS["key"]) or first.header == "_1"  # a data frame's index has no header
    likely = _own(table, WORDS["key"]) + ([first] if keylike and not foreign else [])
    return next((column for column in likely if column.unique and column.codes.all()), None)


def _titled(table: Table) -> TableColumn | None:
    called = [column for column in table.columns if column.name in singulars(table.name) and column.kind == "text"]
    same = [column for column in called if column is table.columns[0] or column.unique]
    return next((column for column in _own(table, WORDS["label"]) + same if column.kind != "empty"), None)


def _likely_label(table: Table, targets: Mapping[TableColumn, Target]) -> TableColumn | None:
    """The first column but the key, if it tells most rows apart; or else one that ends like a label."""
    others = [column for column in table.columns if column is not table.key]
    if not others or (table.columns[0] in targets and table.key is None):
        return None
    if table.key is None and len(others) > 1 and others[0].kind in ("number", "date") and others[0].unique:
        return others[0] if len(others) > 2 or others[1] not in targets else None
    texts = [column for column in others if column.kind == "text" and column not in targets and not column.doubt]
    texts = [c for c in texts if not ends_in(c.name, WORDS["joins"]["in"]["never"])]  # a flight is not its origin
    named = [c for c in texts if table.key and ends_in(c.name, WORDS["label"])]
    # Beside a key, a column that repeats or holds people is only something that rows have: an order's customer.
    first = not table.key or len(others) == 1 or (others[0].unique and others[0].name not in WORDS["people"])
    likely = [c for c in texts if (c is others[0] and first) or c in named]
    return next((c for c in likely if len(others) == 1 or 2 * c.index.variety > table.size), None)


def _places(index: RowIndex, columns: Sequence[Codes]) -> Codes:
    starts, counts = index.find(columns)
    found = (counts == 1) & np.all(columns, axis=0)
    return np.where(found, index.order.take(starts, mode="clip"), -1)


def _declared(table: Table, key: ForeignKey, sources: Mapping[Table, RawTable]) -> dict[TableColumn, Target]:
    def columns(owner: Table, headers: list[str]) -> list[TableColumn]:
        return [c for header in headers for c in owner.columns if c.header.lower() == header.lower()]

    for other, source in sources.items():
        if other.title.lower() == key.table.lower() and other.file == table.file and other.size and table.size:
            own, theirs = columns(table, key.columns), columns(other, key.targets or source.primary_key)
            if len(own) == len(theirs):
                places = _places(RowIndex([c.codes for c in theirs]), [c.codes for c in own])
                if len(own) > 1:
                    own = [TableColumn(other.name, other.title, "empty", np.zeros(table.size, np.intp))]
                    table.composites += own
                return {own[0]: (other, places)}
    return {}


def _by_header(table: Table, column: TableColumn, tables: Sequence[Table]) -> Target | None:
    if column.kind not in ("text", "number"):
        return None
    for _, theirs, other in sorted(_suggested(table, column, tables), key=lambda found: -found[0]):
        if theirs is not column and theirs.kind == column.kind and theirs.unique:
            places = _places(theirs.index, [column.codes])
            if 2 * np.count_nonzero(places >= 0) >= np.count_nonzero(column.codes):
                return other, places
    return None


def _suggested(table: Table, column: TableColumn, tables: Sequence[Table]) -> Iterator[tuple[int, TableColumn, Table]]:
    """The columns that a header may mean, each with the length of the match."""
    base = stem(column.name)
    for other in tables:
        ones = singulars(other.name)
        if other is table:
            named = base in WORDS["same_table"] or (base != column.name and ends_in(base, ones))
        elif column.kind == "number":  # `books`, in a table of shops, is a count; and so may `best_book` be
            named = ends_in(base, ones) if base != column.name else base in (ones[1:] or ones)
        else:
            named = ends_in(base, ones)
        if named:
            exact = [c for c in other.columns if column.name in (f"{base}_{c.name}", c.name)]
            first = [c for c in other.columns[:1] if c.kind == "text"]
            yield from ((len(other.name), c, other) for c in [*exact, *other.naming[::-1], *first])
        elif other is not table and column.name not in (*WORDS["key"], *WORDS["label"]):
            heads = [c for c in other.columns[:1] if c.kind == "text" and column is not table.columns[0]]
            yield from ((0, c, other) for c in (*other.naming, *heads) if c.name == column.name)


def _by_values(table: Table, column: TableColumn, tables: Sequence[Table], is_view: bool) -> Target | None:
    found, filled = [], column.codes[column.codes > 0]
    for other in tables:
        for theirs in other.naming:
            copied = is_view and theirs.name == column.name and (column.kind == "text" or _shares(table, other))
            if theirs is column or not (copied or theirs.kind == column.kind == "text"):
                continue
            if column in table.naming and (other is table or not (column.unique and theirs.name == column.name)):
                continue
            among = (theirs.codes == filled[0]).any() and theirs.unique and theirs.index.contains([filled]).all()
            if among and (copied or len(np.unique(filled[:10_000])) >= _LEAST_EVIDENCE):
                found.append((other, _places(theirs.index, [column.codes])))
                break
        if len(found) > 1:
            return None
    return found[0] if found else None


def _shares(view: Table, table: Table) -> bool:
    return {column.name for column in view.columns} <= {column.name for column in table.columns}


def _is_end(link: Table, column: TableColumn) -> bool:
    """Whether a column holds things, and not their amounts."""
    return column.kind == "text" or ends_in(column.name, WORDS["key"]) or column.name in link.name.split("_")[:-1]


def _assign_rows(tables: Sequence[Table], targets: dict[TableColumn, Target], entities: Entities) -> None:
    done: set[Table] = set()

    def assign(table: Table) -> None:
        done.add(table)
        subject = table.label or table.key or table.columns[0]
        others = [column for column in table.columns if column is not table.key or column in targets]
        if len(others) == 2 and not table.label and all(c in targets or _is_end(table, c) for c in others):
            table.role = "link" if any(column in targets for column in others) else "things"
        if table.role != "link" and subject in targets and subject.unique:
            base, places = targets[subject]
            if base not in done:
                assign(base)
            # An order with one customer each, or with a second reference, is still not a customer.
            alone = subject in table.naming or all(targets.get(c, (base,))[0] is base for c in table.columns)
            if len(base.rows) and (places >= 0).all() and alone:
                table.role, table.label, table.rows = "extension", subject, base.rows[places]
                return
        entities.add_rows(table)

    for table in tables:
        if table not in done:
            assign(table)
    for table in tables:
        taken = {column.name for column in table.columns}
        for column in (*table.columns, *table.composites):
            column.relation = column.name
            if column in targets:
                column.refers, places = targets[column]
                column.referents = np.where(places >= 0, column.refers.rows[places], column.codes)
                column.relation = column.name if stem(column.name) in taken else stem(column.name)
                taken.add(column.relation)
