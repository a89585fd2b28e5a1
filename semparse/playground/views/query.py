"""A question about tables: its result and a chart of that, its SQL, and the rows that it rests on."""

from __future__ import annotations

from contextlib import suppress
from itertools import groupby

from semparse.api import Answer, Grammar, World
from semparse.errors import SemparseError
from semparse.playground.requests import Json, PageRequest
from semparse.playground.views.wording import spelt, value_record
from semparse.query.algebra import blocks
from semparse.render.table import Rows, cell_text, chart_svg, csv_text

MOST_ROWS, MOST_SUPPORTING, MOST_EXPORTED = 200, 50, 100_000
_AXIS = 220  # pixels, so that a chart fits beside its table


def query_record(question: PageRequest, grammar: Grammar, world: World | None) -> Json:
    if not world:
        raise SemparseError("there are no tables to ask")
    answer = grammar.ask(question.text, world)
    if not (result := answer.table):  # it has a word of the user's own, which only a formula can use
        record = value_record(answer.verdict.value) | {"formula": spelt(answer.reading), "notes": [answer.reason]}
        return record | _support(world, answer, question.whole)
    record = {"sql": result.sql(pretty=True), "confidence": result.confidence, "notes": result.notes}
    record["gloss"] = result.gloss
    if isinstance(result.value, bool):
        return record | value_record(result.value) | _support(world, answer, question.whole)
    record["table"] = _table(result.columns, result.rows, MOST_ROWS)
    if len(result.rows) <= MOST_EXPORTED:
        record["csv"] = csv_text(result.columns, result.rows) + "\r\n"
    with suppress(SemparseError):  # only labels with numbers make a chart
        record |= {"chart": chart_svg(result.columns, result.rows, _AXIS)} if len(result.rows) > 1 else {}
    return record | _support(world, answer, question.whole)


def _support(world: World, answer: Answer, whole: bool) -> Json:
    """To number the rows, each table is read through, so a large one waits until the `whole` is asked for."""
    queries = blocks(answer.table.candidate.query) if answer.table else ()
    if not whole and any(node.table.large for query in queries for node in query.nodes):
        return {"deferred": True}
    try:
        records = world.support(answer)
    except SemparseError as error:
        return {"unsupported": str(error)}
    tables = []
    for name, group in groupby(records, lambda each: each.table):
        rows = list(group)
        cells = [[each.number, *each.cells.values()] for each in rows]
        tables.append(_table(["row", *rows[0].cells], cells, MOST_SUPPORTING) | {"name": name})
    return {"support": tables}


def _table(columns: list[str], rows: Rows, most: int) -> Json:
    shown = rows[:most]
    numeric = [any(type(row[at]) in (int, float) for row in shown) for at in range(len(columns))]
    return {
        "columns": columns,
        "numeric": numeric,
        "rows": [[*map(cell_text, row)] for row in shown],
        "size": len(rows),
    }
