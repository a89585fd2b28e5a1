"""What follows from when events happened: their tense, their years and their order."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date

from semparse.logic import Const, Term, read_formula, substitute
from semparse.source import Cursor
from semparse.world.model import Entry
from semparse.world.names import Entity, Tagged

Period = tuple[float, float]
"""From a start up to an end, in years, so that a bare year can be compared with either."""

TENSES = ("past", "present", "future")

_TIME = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?![\d-])")
_DAYS = 12 * 31  # months of one length keep the order of days, which is all that counts here
_START, _END = Tagged("start"), Tagged("end")
_BEFORE = r"""\a b.(exists s t.(end(a,s) & start(b,t) & s <= t)
    | exists s y.(end(a,s) & y = b & s <= y) | exists t y.(start(b,t) & y = a & y + 1 <= t))"""


def read_period(cursor: Cursor) -> Period:
    """A year, month or day, or two with `..` between."""
    place, (start, end) = cursor.place, _time(cursor)
    if cursor.take(".."):
        _, end = _time(cursor)
    if end <= start:
        raise place.error("this period ends before it starts")
    return start, end


def _time(cursor: Cursor) -> Period:
    place, parts = cursor.place, cursor.expect(_TIME, "a time, such as 1993, 1993-05 or 1993-05-31").groups()
    try:
        day = date(*[int(part or 1) for part in parts])
    except ValueError:
        raise place.error("there is no such day") from None
    return _period(day, 1 if parts[2] else 31 if parts[1] else _DAYS)


def _period(day: date, length: int) -> Period:
    start = day.year * _DAYS + (day.month - 1) * 31 + day.day - 1
    return start / _DAYS, (start + length) / _DAYS


def time_entries(events: list[Entity], periods: Mapping[Entity, Period], now: Period | None) -> dict[str, Entry]:
    """An event without a time is in every tense, as a fact without an event is."""
    first, last = now or _period(date.today(), 1)
    tenses: dict[str, list[tuple[Entity]]] = {tense: [(e,) for e in events if e not in periods] for tense in TENSES}
    for event, (start, end) in periods.items():
        tenses[TENSES[0 if end <= first else 2 if start >= last else 1]].append((event,))
    if not periods:
        return {**tenses}
    hidden: dict[Term, Term] = {Const("start"): Const(_START), Const("end"): Const(_END)}
    before = substitute(read_formula(_BEFORE), hidden)
    return {
        **tenses,
        "event": [(event,) for event in periods],
        "in": [(e, year) for e, (start, end) in periods.items() for year in range(int(start), -int(-end // 1))],
        "before": before,
        "after": substitute(read_formula(r"\a b.before(b,a)"), {Const("before"): before}),
        _START: [(event, start) for event, (start, _) in periods.items()],
        _END: [(event, end) for event, (_, end) in periods.items()],
    }
