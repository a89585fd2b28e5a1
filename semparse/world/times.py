"""What follows from when events happened: their tense, their years and their order."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from fractions import Fraction

from semparse.errors import SemparseError
from semparse.logic import App, Const, Free, Num, Term, apply, read_formula, rebuild, substitute
from semparse.logic.numbers import Number
from semparse.world.model import Entry, Model
from semparse.world.names import Entity, Tagged, as_number

Period = tuple[Number, Number]
"""From a start up to an end, in years, so that a bare year can be compared with either."""

TENSES = ("past", "present", "future")

_DAYS = 12 * 31  # months of one length keep the order of days, which is all that counts here
_START, _END = Tagged("start"), Tagged("end")
_BEFORE = r"""\a b.(exists s t.($end(a,s) & $start(b,t) & s <= t)
    | exists s y.($end(a,s) & y = b & s <= y) | exists t y.($start(b,t) & y = a & y + 1 <= t))"""
_AGAINST_PERIOD = {
    "in": r"\e a b.exists s t.($start(e,s) & $end(e,t) & s < b & t > a)",
    "before": r"\e a b.exists t.($end(e,t) & t <= a)",
    "after": r"\e a b.exists s.($start(e,s) & s >= b)",
}
_HIDDEN: dict[Term, Term] = {Free("$start"): Const(_START), Free("$end"): Const(_END)}


def calendar_period(*parts: int) -> Period:
    """A year, a month or a day: `calendar_period(1993, 5)`. Raises ValueError if there is none such."""
    return _period(date(*(*parts, 1, 1)[:3]), (_DAYS, 31, 1)[len(parts) - 1])


def _period(day: date, length: int) -> Period:
    start = day.year * _DAYS + (day.month - 1) * 31 + day.day - 1
    return as_number(Fraction(start, _DAYS)), as_number(Fraction(start + length, _DAYS))


def time_entries(events: list[Entity], periods: Mapping[Entity, Period], now: Period | None) -> dict[str, Entry]:
    """An event without a time is in every tense, as a fact without an event is."""
    first, last = now or _period(date.today(), 1)
    tenses: dict[str, list[tuple[Entity]]] = {tense: [(e,) for e in events if e not in periods] for tense in TENSES}
    for event, (start, end) in periods.items():
        tenses[TENSES[0 if end <= first else 2 if start >= last else 1]].append((event,))
    if not periods:
        return {**tenses}
    before = substitute(read_formula(_BEFORE), _HIDDEN)
    return {
        **tenses,
        "event": [(event,) for event in periods],
        "in": [(e, year) for e, (start, end) in periods.items() for year in range(int(start), -int(-end // 1))],
        "before": before,
        "after": substitute(read_formula(r"\a b.before(b,a)"), {Const("before"): before}),
        _START: [(event, start) for event, (start, _) in periods.items()],
        _END: [(event, end) for event, (_, end) in periods.items()],
    }


def without_dates(model: Model, term: Term) -> Term:
    """In a world with times, `in(e, date(1993,5))` and its kin as comparisons of when the event starts and ends."""
    match term:
        case _ if _START not in model.relations or model.knows("date"):
            return term
        case App(Const(name), (event, App(Const("date"), parts))) if name in _AGAINST_PERIOD and len(parts) <= 3:
            try:
                period = calendar_period(*[int(part.value) if type(part) is Num else 0 for part in parts])
            except (ValueError, OverflowError):
                raise SemparseError(f"there is no such day as {term.args[1]}") from None
            return apply(substitute(read_formula(_AGAINST_PERIOD[name]), _HIDDEN), event, *map(Num, period))
    return rebuild(term, lambda part: without_dates(model, part))
