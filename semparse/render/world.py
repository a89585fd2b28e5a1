"""A world as an HTML table, for notebooks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from semparse.world import Model, Schema

_MOST_SYMBOLS, _MOST_ROWS = 100, 20


def world_html(model: Model) -> str:
    if model.schema and model.schema.tables:
        return _tables_html(model.schema)
    symbols = _symbols(model)
    rows = list(islice(symbols, _MOST_SYMBOLS)) + ([("…", "")] if any(symbols) else [])
    cell = '<td style="text-align: left">{}</td>'
    body = "".join(f"<tr><th>{escape(name)}</th>{cell.format(escape(value))}</tr>" for name, value in rows)
    return f"<table><caption>{escape(model.name)}: {len(model.codes):,} entities</caption>{body}</table>"


def _tables_html(schema: Schema) -> str:
    def row(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{'' if c is None else escape(str(c))}</{tag}>" for c in cells) + "</tr>"

    shown = []
    for table in islice(schema.tables.values(), _MOST_SYMBOLS):
        heads = [column.name + (f" → {column.refers.name}" if column.refers else "") for column in table.columns]
        rows = [row("td", each.cells.values()) for each in schema.records_at(table, [*range(table.size)[:_MOST_ROWS]])]
        caption = f"<caption>{escape(table.name)}: {table.size:,} rows</caption>"
        shown.append(f"<table>{caption}{row('th', heads)}{''.join(rows)}</table>")
    return "".join(shown)


def _symbols(model: Model) -> Iterator[tuple[str, str]]:
    for name, relation in model.relations.items():
        rows = zip(*[column[:_MOST_ROWS].tolist() for column in relation.columns], strict=True)
        facts = [", ".join(str(model.entities[code - 1]) for code in row) for row in rows]
        facts = [f"({fact})" if relation.arity > 1 else fact for fact in facts]
        if relation.size > _MOST_ROWS:
            facts.append(f"… {relation.size:,} in all")
        yield name, "{" + ", ".join(facts) + "}"
    for table in (model.names, model.propositions, model.definitions):
        yield from ((name, str(value)) for name, value in table.items())
