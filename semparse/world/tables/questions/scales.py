"""Which column a verb, an adjective or a time speaks of, by the lists in `grammars/tables.toml`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

import numpy as np

from semparse.errors import SemparseError
from semparse.grammar.lexicon import dictionary
from semparse.logic import App, Const, Num, Op, Term
from semparse.world.index import Floats
from semparse.world.schema import TableColumn
from semparse.world.tables.constants import against_period, is_year
from semparse.world.tables.headers import WORDS, ends_in, singulars
from semparse.world.tables.questions.joins import JoinEdge


def is_time(column: TableColumn, numbers: Floats) -> bool:
    """Whether it has dates or years."""
    named = set(column.name.split("_")) & {*WORDS["years"]} or column.name.endswith(tuple(WORDS["years_ending"]))
    if column.kind != "number" or not named:
        return column.kind == "date"
    values = numbers[column.codes[column.codes > 0]]
    return bool(np.all((values >= 1000) & (values < 3000) & (values % 1 == 0)))


def is_count(column: TableColumn) -> bool:
    """Whether its numbers say how many there are of what it is called: pages."""
    words = column.name.split("_")
    plural = any(one in singulars(word)[1:] for word in words for one in dictionary.lemmas(word))
    return column.kind == "number" and not column.refers and (plural or not {*words}.isdisjoint(WORDS["counts"]))


def of_doers(verb: str, edges: Iterable[JoinEdge]) -> list[JoinEdge]:
    """The columns for whoever does it."""
    names = [verb.removesuffix(old) + new for old, new in WORDS["doers"] if verb.endswith(old)]
    names += [name for name in WORDS["verbs"].get(verb, []) if name in WORDS["joins"]["by"]["prefer"]]
    return [edge for edge in edges if edge.column.kind != "flag" and ends_in(str(edge.relation), names)]


def of_verb(verb: str, edges: Iterable[JoinEdge]) -> list[JoinEdge]:
    """The columns that are called after it: `published`, `hire_date`."""
    own = {verb, *WORDS["verbs"].get(verb, [])}
    return [e for e in edges if any(own & {word, *dictionary.lemmas(word)} for word in e.column.name.split("_"))]


def direction(adjective: str) -> int:
    """1 if more of it is a greater number, -1 if a smaller, and 0 if it is on no scale."""
    return next((1 if adjective in scale["more"] else -1 for scale in _scales(adjective)), 0)


def on_scale(adjective: str, edges: list[JoinEdge], numbers: Floats) -> dict[JoinEdge, int]:
    """The columns that may measure it, each with its direction. Dates serve only where nothing else does."""
    measures, dates = {}, {}
    for scale in _scales(adjective):
        sign = 1 if adjective in scale["more"] else -1
        for edge in edges:
            if edge.column.kind == "number" and ends_in(edge.column.name, scale["columns"]):
                measures[edge] = sign
            elif "dated" in scale and is_time(edge.column, numbers):
                dates[edge] = sign * scale["dated"]
    return measures or dates


def dating(adjective: str) -> int:
    """As `direction`, of a date."""
    return direction(adjective) * next((int(scale.get("dated", 1)) for scale in _scales(adjective)), 1)


def _scales(adjective: str) -> list[dict[str, Any]]:
    return [scale for scale in WORDS["scales"] if adjective in (*scale["more"], *scale["less"])]


def period(term: Term) -> tuple[date, date] | None:
    """The first day of a year, month or day, and the one after its last. The name `2020_01_31` is a day too."""
    match term:
        case Num(year) if is_year(term):
            numbers = [int(year)]
        case App(Const(name), args) if name == WORDS["times"]["date"] and all(type(arg) is Num for arg in args):
            numbers = [int(arg.value) for arg in args if type(arg) is Num]
        case Const(name) if re.fullmatch(r"\d{4}[-_]\d\d[-_]\d\d", name):
            numbers = list(map(int, re.split("[-_]", name)))
        case _:
            return None
    try:
        match numbers:
            case [year]:
                return date(year, 1, 1), date(year + 1, 1, 1)
            case [year, month]:
                return date(year, month, 1), date(year + month // 12, month % 12 + 1, 1)
        return date(*numbers[:3]), date(*numbers[:3]) + timedelta(1)
    except (ValueError, OverflowError):
        raise SemparseError(f"there is no date {'-'.join(map(str, numbers))}") from None


def compared(order: str, value: Term, time: Term) -> Term:
    """That a date is before, after or within a period."""
    if type(time) is Num or not (days := period(time)):
        return Op(order, (value, time))
    start, end = (Const(day.isoformat(), quoted=True) for day in days)
    return against_period(order, value, start, end)
