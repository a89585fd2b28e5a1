"""Works out the functions that put dates and clock times on one line of seconds, where they are said of numerals.

`calendar_time(y, m, d)` is when that day of the Gregorian calendar begins, and `calendar_end(y, m)` when that month
ends. `dial_time(h)` is how long after noon or midnight a twelve-hour dial shows the hour `h`.

Cost: linear.
"""

from __future__ import annotations

from datetime import date

from semparse.errors import SemparseError
from semparse.logic import App, Const, Num, Term, rebuild
from semparse.logic.numbers import exact

_HOUR, _DAY = 3600, 86_400
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097  # after which the calendar repeats, so that any year will do


def with_calendar(term: Term) -> Term:
    match term:
        case App(Const("calendar_time"), (Num(int(year)), Num(int(month)), Num(int(day)))):
            return _midnight(year, month, day)
        case App(Const("calendar_end"), (Num(int(year)), Num(int(month)))):
            return _midnight(year + month // 12, month % 12 + 1, 1)
        case App(Const("dial_time"), (Num(hour),)):
            return Num(exact(hour % 12 * _HOUR))
    return rebuild(term, with_calendar)


def _midnight(year: int, month: int, day: int) -> Num:
    cycles, rest = divmod(year - 1, _CYCLE_YEARS)
    try:
        return Num((cycles * _CYCLE_DAYS + date(rest + 1, month, day).toordinal()) * _DAY)
    except (ValueError, OverflowError):
        raise SemparseError(f"there is no such date: month {month} has no day {day}") from None
