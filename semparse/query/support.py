"""The rows that an answer rests on. To number them, each of their tables is read through."""

from __future__ import annotations

from semparse.query.algebra import Row, Select, cells, nodes_of
from semparse.query.answering import TableAnswer, plain_value
from semparse.query.frames import Superlative, is_aggregated, is_call
from semparse.query.planning import block, runnable, separated, shown, with_superlative_met
from semparse.world import TableRecord
from semparse.world.tables.headers import symbol


def supporting_rows(result: TableAnswer) -> list[TableRecord]:
    """Those of each table that the query shows or tests, if they meet its conditions."""
    frame, database = result.candidate.frame, result.database
    if frame.limit and frame.order and not frame.superlative and not is_aggregated(frame.order[0].value):
        frame = frame._replace(superlative=Superlative(frame.order[0]))
    frame = with_superlative_met(frame._replace(conditions=tuple(separated(frame, shown(frame)))))
    conditions = tuple(each for each in frame.conditions if not is_aggregated(each))
    found = set()
    for node in nodes_of(*shown(frame), *[each for each in conditions if not is_call(each, "not")]):
        columns, row = cells(node, node.table.columns), (Row(node),)
        meeting = frame.saying(*conditions)._replace(items=row, foci=row)
        wanted = set(map(repr, database.run(runnable(block(meeting, columns)))))
        for number, record in enumerate(database.run(Select((node,), columns)), 1):
            if repr(record) in wanted:
                found.add((database.catalog.tables.index(node.table), number, tuple(map(plain_value, record))))
    records = []
    for at, number, values in sorted(found, key=lambda each: each[:2]):
        table = database.catalog.tables[at]
        headers = [each.header for each in table.columns]
        records.append(TableRecord(symbol(table.name), number, dict(zip(headers, values, strict=True))))
    return records
