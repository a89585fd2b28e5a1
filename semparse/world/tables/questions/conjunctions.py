"""Tidies a conjunction over columns, in named form: phrases about one amount get one row, and repeats are left out."""

from __future__ import annotations

from collections.abc import Sequence

from semparse.logic import App, Bind, Const, Free, Op, Term, conjuncts, connect
from semparse.world.tables.questions.joins import JoinGraph, is_amount
from semparse.world.tables.questions.named import binder, opened


def merged(joins: JoinGraph, operands: Sequence[Term]) -> list[Term]:
    """Merges the rows that have one amount: "Ann's grade in Optics" is from one row, with both Ann and Optics."""
    kept: list[Term] = []
    rows: dict[tuple[str, Term], int] = {}
    for conjunct in operands:
        match conjunct:
            case App(Bind("exists", said), (row,)) if key := amount_of(joins, said, row):
                if (at := rows.setdefault(key, len(kept))) < len(kept):
                    both = connect("and", opened(kept[at], row), said)
                    kept[at] = binder("exists", row, without_repeats(both))
                    continue
        kept.append(conjunct)
    return kept


def amount_of(joins: JoinGraph, said: Term, row: Term) -> tuple[str, Term] | None:
    for conjunct in conjuncts(said):
        match conjunct:
            case App(Const(name), (owner, Free() as value)) if owner == row and name in joins.by_relation:
                if all(is_amount(edge.target) for edge in joins.by_relation[name]):
                    return name, value
    return None


def _says(term: Term, column: Term, value: Term) -> bool:
    """Whether a formula is true only if the value is in the column."""
    match term:
        case App(Bind("exists", body)) | Op("presup", (_, body)):
            return _says(body, column, value)
        case Op("and", operands):
            return any(_says(each, column, value) for each in operands)
    return type(term) is App and term.function == column and term.args[1:] == (value,)


def without_repeats(term: Term) -> Term:
    """Drops repeated conjuncts, and `exists x.price(x, y)` beside `price(a, y)`, which implies it."""
    kept = list(dict.fromkeys(conjuncts(term)))
    for conjunct in list(kept):
        match conjunct:
            case App(Bind("exists", App(column, (owner, value))), (variable,)) if owner == variable:
                if any(other is not conjunct and _says(other, column, value) for other in kept):
                    kept.remove(conjunct)
    return connect("and", *kept)
