"""Runs the likely queries, and gives the answer that most of the probability agrees on, or says why there is none."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import islice, product
from typing import Any, NamedTuple

from semparse.errors import AmbiguityError, UnknownNameError, series
from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Lookup,
    Row,
    Select,
    SemiJoin,
    blocks,
    parts,
)
from semparse.query.databases import Database
from semparse.query.databases.declaration import Record
from semparse.query.frames import is_aggregated
from semparse.query.gloss import gloss, gloss_part
from semparse.query.planning import output_columns, shown
from semparse.query.ranking import Candidate, probabilities
from semparse.query.sql import checked_dialect, printed

SURE = 0.65  # the least probability of an answer that is given
_MOST_MATCHINGS = 24
_NEGLIGIBLE, _PLAUSIBLE = 0.02, 0.1  # the least probability of a query that is run, and of one that is shown
_DIGITS = 14  # a sum of doubles is not exact beyond these


class _Table(NamedTuple):
    rows: list[Record]
    ordered: bool


@dataclass(frozen=True)
class TableAnswer:
    """An answer as a table. `notes` say what was assumed."""

    columns: list[str]
    rows: list[Record]
    notes: list[str]
    confidence: float
    candidate: Candidate
    database: Database

    @property
    def value(self) -> Any:
        """A truth value, a number, a list of values, or a list of rows."""
        if self.candidate.frame.form != "table" and len(self.rows) == len(self.columns) == 1:
            return bool(self.rows[0][0]) if self.candidate.frame.form == "truth" else self.rows[0][0]
        return [row[0] for row in self.rows] if len(self.columns) == 1 else self.rows

    @property
    def gloss(self) -> str:
        """How the question was read, in words."""
        return gloss(self.candidate.query)

    def sql(self, dialect: str | None = None, pretty: bool = False) -> str:
        """In any of sqlglot's dialects, and by default in the database's own."""
        return printed(self.candidate.query, checked_dialect(dialect or self.database.dialect), pretty)

    def to_arrow(self) -> Any:
        """pandas and Polars take this: `.to_pandas()`, `polars.from_arrow(…)`."""
        import pyarrow as pa

        from semparse.world.tables.readers.frames import as_array

        return pa.table([as_array([row[at] for row in self.rows]) for at in range(len(self.columns))], self.columns)


def answered(found: list[Candidate], faults: Sequence[str], database: Database) -> TableAnswer:
    """Runs queries, best first, until one's answer includes those of enough of the probability."""
    if not found:
        raise UnknownNameError(faults[0] if faults else "no reading of this question fits the tables")
    if objection := found[0].frame.objection:
        raise UnknownNameError(objection)
    allowed = [each for each in zip(found, probabilities(found), strict=True) if not each[0].frame.objection]
    found, chances = [each for each, _ in allowed], [chance for _, chance in allowed]
    tables: list[_Table] = []
    support: list[float] = []
    for at, (candidate, chance) in enumerate(zip(found, chances, strict=True)):
        if chance < _NEGLIGIBLE or sum(chances) < SURE:
            break
        tables.append(table := _Table(rows_of(candidate, database), bool(candidate.query.order)))
        support = [so_far + chance * _includes(other, table) for so_far, other in zip(support, tables, strict=False)]
        own = sum(each for each, other in zip(chances, tables[:-1], strict=False) if _includes(table, other))
        support.append(chance + own * (chance > _PLAUSIBLE))
        if (most := max(support)) >= SURE:
            best, rows = found[support.index(most)], tables[support.index(most)].rows
            return TableAnswer(headers(best), rows, list(dict.fromkeys(_notes(best, database))), most, best, database)
        if most + sum(chances[at + 1 :]) < SURE and not all(_includes(tables[0], each) for each in tables):
            break
    for rival, table in zip(found, tables, strict=False):
        if not _includes(tables[0], table):
            raise AmbiguityError(_which(found[0], rival))
    raise AmbiguityError(f"no reading is likely enough to answer; the best is: {gloss(found[0].query)}")


def rows_of(candidate: Candidate, database: Database) -> list[Record]:
    """In order, unless the question gives one. A list of one column has no nulls, and no repeats but of rows."""
    rows = [tuple(map(plain_value, row)) for row in database.run(candidate.query)]
    frame, items = candidate.frame, shown(candidate.frame)
    if len(candidate.query.outputs) == 1:
        rows = [row for row in rows if row[0] is not None]
        is_value = isinstance(items[0], Cell) and items[0].attribute is not items[0].node.table.label
        rows = list(dict.fromkeys(rows)) if is_value and frame.limit is None and not frame.order else rows
    if not candidate.query.order:
        rows.sort(key=lambda row: [(each is None, isinstance(each, str), each) for each in row])
    return rows


def plain_value(value: object) -> object:
    """As JSON has it."""
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) < 2**53 else _rounded(value)
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if value is None or isinstance(value, int | str):
        return value
    return None if isinstance(value, bytes) else str(value)


def _rounded(value: float) -> float:
    rounded = float(f"{value:.{_DIGITS}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 10**_DIGITS else rounded


def headers(candidate: Candidate) -> list[str]:
    """Those that would be alike have their tables' names."""
    items = output_columns(candidate.frame)
    names = [_header(each, False) for each in items]
    return [name if names.count(name) == 1 else _header(item, True) for name, item in zip(names, items, strict=True)]


def _header(item: Expression, qualified: bool) -> str:
    match item:
        case Row(node):
            return node.table.name
        case Cell(_, attribute):
            return str(attribute) if qualified else attribute.header
        case Constant(value):
            return str(value)
        case Aggregate("average", (Call("coalesce", (Call("indicator"), _)),)):
            return "share"
        case Call("*", (Constant(100), fraction)):
            return "percentage" if (name := _header(fraction, qualified)) == "share" else f"100 * {name}"
        case Aggregate(function, args):
            return f"{function}({', '.join(_header(each, qualified) for each in args)})"
        case Call("+" | "-" | "*" | "/" as operator, args):
            return f" {operator} ".join(_header(each, qualified) for each in args)
        case Call(operator, args) if operator in ("per", "abs", "when") or operator.startswith("from_"):
            return _header(args[-1], qualified)
        case Call("days", args):
            return f"days({', '.join(_header(each, qualified) for each in args)})"
    return "answer"


def _notes(candidate: Candidate, database: Database) -> Iterator[str]:
    yield from candidate.frame.notes
    for query in blocks(candidate.query):
        yield from (remark for node in query.nodes for remark in node.table.remarks)
        for part in parts(*query.outputs):
            match part:
                case Aggregate(function, (Cell(_, attribute), *_)) if function != "count" and attribute.has_gaps:
                    yield f"rows with no {attribute.header} are left out of the {function}"
    if _cuts_a_tie(candidate.query, database):
        yield "another row ties with the last one shown, and is left out"
    for part in parts(*candidate.frame.conditions):
        match part:
            case Call("=", (Cell(node, attribute), Constant(name))) if (
                attribute is node.table.label and name in attribute.repeated
            ):
                yield f"'{name}' names several rows of {node.table.name}, and stands for any of them"


def _cuts_a_tie(query: Select, database: Database) -> bool:
    """Whether the first row past the limit ranks with the last one within it."""
    if not query.limit or not query.order:
        return False
    keys = tuple(key.value for key in query.order)
    rows = list(database.run(replace(query, outputs=keys, limit=2, offset=query.offset + query.limit - 1)))
    return len(rows) == 2 and rows[0] == rows[1]


def _which(first: Candidate, second: Candidate) -> str:
    """Names the columns in which two queries differ, or else gives both."""

    def columns(candidate: Candidate) -> set[str]:
        used = [part for query in blocks(candidate.query) for part in parts(*query.expressions)]
        figures = [part for part in used if isinstance(part, Aggregate) and not is_aggregated(part.args[0])]
        cells = [part for part in used if isinstance(part, Cell) and part.attribute not in part.node.table.key]
        joins = [part for part in used if isinstance(part, SemiJoin | Lookup)]
        keys = {key for join in joins for key in (*join.args, *join.query.outputs[: len(join.args)])}
        plain = {*cells} - {*parts(*figures)} - (keys - {*candidate.query.outputs})
        named: list[Expression] = [*figures, *plain]
        return {gloss_part(part, candidate.query) for part in named}

    own, other = sorted(columns(first) - columns(second)), sorted(columns(second) - columns(first))
    if own and other:
        return f"this is ambiguous: do you mean {series(own)}, or {series(other)}?"
    if own or other:
        return f"this is ambiguous: is it about {series(own or other)}, or not?"
    return f"this is ambiguous: do you mean {gloss(first.query)}; or {gloss(second.query)}?"


def _includes(table: _Table, other: _Table) -> bool:
    """Whether one answer shows all that another does: its columns, in any order, and at most one more."""
    if not table.rows or not other.rows:
        return table.rows == other.rows
    columns, wanted = (list(map(frozenset, zip(*each.rows, strict=True))) for each in (table, other))
    if not 0 <= len(columns) - len(wanted) <= 1:
        return False
    fits = [[at for at, column in enumerate(columns) if column == each] for each in wanted]
    for places in islice(product(*fits), _MOST_MATCHINGS):
        rows = dict.fromkeys(tuple(row[at] for at in places) for row in table.rows)
        if len(rows) == len({*table.rows}) and rows.keys() == {*other.rows}:
            return not other.ordered or list(rows) == list(dict.fromkeys(other.rows))
    return False
