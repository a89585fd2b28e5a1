"""Numbers with their units, and periods of time, and the conditions that they put on a column."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.logic import App, Const, Num, Term
from semparse.logic.numbers import Number
from semparse.query.algebra import Cell, Constant, Expression, call, typed
from semparse.query.catalog import Attribute
from semparse.query.columns import attribute_of, is_months, is_years
from semparse.query.frames import Objection, domain_of
from semparse.query.linking.linker import applied
from semparse.query.spelling import header_words
from semparse.world.tables.headers import WORDS

LITERALS = ("numeral", "scaled", "amount", "day", "month", "quarter", "year", "decade", "ago", "past")
_YEARS = range(1000, 2200)
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_DAYS = {"day": 1, "week": 7}

Conditions = Iterator[tuple[Expression, tuple[str, ...], tuple[str, ...]]]  # each with its features and its notes
_LEAST_UNSTATED = 10  # "2 hours" could well be meant of a column of minutes, and "15 minutes" hardly of one of hours


def factor(unit: str, other: str) -> Fraction | None:
    """How many of the other unit there are in the first, if they measure the same."""
    sizes = next((each for each in WORDS["measures"] if unit in each and other in each), None)
    return Fraction(sizes[unit]) / Fraction(sizes[other]) if sizes else Fraction(1) if unit == other else None


def unit_named(word: str) -> str:
    return str(next(each[0] for each in (*WORDS["units"], *WORDS["currencies"]) if word in each))


def is_measure(unit: str) -> bool:
    """Whether it can be converted."""
    return any(unit in each for each in WORDS["measures"])


def unit_of(attribute: Attribute, like: str) -> str:
    """The unit that a column's header or cells have, of money if `like` is a currency, or ""."""
    is_money = any(like in each for each in WORDS["currencies"])
    words = {attribute.unit.lower(), *header_words(attribute.header), *re.findall(r"[^\w\s()\[\]]", attribute.header)}
    found = [each for each in WORDS["currencies" if is_money else "units"] if not words.isdisjoint(each)]
    return next((each[0] for each in found if like in each), found[0][0] if found else "")


class Amount(NamedTuple):
    value: Number
    unit: str = ""
    spelt_out: bool = False
    """Whether it has a word such as "million"."""

    @property
    def year(self) -> Period | None:
        if self.unit or self.spelt_out or self.value not in _YEARS:
            return None
        return _years(int(self.value), int(self.value) + 1)

    def conditions(self, target: Expression, relation: str, faults: list[str]) -> Conditions:
        attribute, value = attribute_of(target), Fraction(self.value)
        features: list[str] = []
        notes: list[str] = []
        if domain_of(target) == "date" and self.year:
            yield from self.year.conditions(target, relation, faults)
        if domain_of(target) != "number":
            faults.append(
                f"{attribute} cannot be compared with a number: {(attribute and attribute.doubt) or 'it has none'}"
            )
            return
        if attribute and attribute.truths and value not in (0, 1):
            return
        if attribute and self.unit:
            own, is_unstated = (
                unit_of(attribute, self.unit),
                is_measure(self.unit) and not unit_of(attribute, self.unit),
            )
            if own and not factor(self.unit, own):
                notes.append(Objection(f"{attribute} is in {own}, which cannot be compared with {self.unit}"))
            if is_unstated and (value < _LEAST_UNSTATED or _fit(attribute, ">", float(value)) == "far"):
                notes.append(Objection(f"{attribute} does not say what unit it is in: give a plain number"))
            value *= factor(self.unit, own) or 1
            features.append("objection" if notes else "unit:stated" if own else "unit:unstated")
            notes += [f"took the unit of {attribute} to be the {self.unit}"] if is_unstated else []
        for word in header_words(attribute.header) if attribute else ():
            if word in WORDS["magnitudes"] and (self.spelt_out or value >= 100 * WORDS["magnitudes"][word]):
                value /= WORDS["magnitudes"][word]
        number = int(value) if value.denominator == 1 and abs(value) < 2**63 else float(value)
        if attribute and relation == "=" and self.year and not is_years(attribute) and number not in attribute.sample:
            features.append("number:year_absent")
        if attribute and not attribute.table.large:
            features.append(f"number:{_fit(attribute, relation, number)}")
        yield call(relation, typed(target), Constant(number)), tuple(features), tuple(notes)


def _fit(attribute: Attribute, relation: str, number: float) -> str:
    """Whether a number is of the size of a column's."""
    values = [
        float(each)
        for each in attribute.sample[:200]
        if re.fullmatch(r"-?[\d.]+", str(each)) and str(each).count(".") < 2
    ]
    if relation == "=" and number in values:
        return "present"
    within = not values or min(values) - abs(min(values)) * 0.9 <= number <= max(values) + abs(max(values)) * 9
    return ("absent" if relation == "=" else "near") if within else "far"


class Period(NamedTuple):
    """From its start up to its end. One of no year is a `month` of any."""

    start: datetime
    end: datetime
    month: int = 0

    def conditions(self, target: Expression, relation: str, faults: list[str]) -> Conditions:
        attribute, date = attribute_of(target), typed(target)
        if domain_of(target) == "date" and self.month:
            yield call(relation, call("month_of_year", date), Constant(self.month)), (), ()
        elif domain_of(target) == "date":
            yield within(date, relation, self.start, self.end), (), ()
        elif attribute and is_months(attribute) and self.month:
            yield call(relation, date, Constant(self.month)), (), ()
        elif isinstance(target, Cell) and is_months(target.attribute) and self == _span(self.start, "month"):
            for years in filter(is_years, target.node.table.columns):
                months = call("+", call("*", typed(Cell(target.node, years)), Constant(100)), date)
                yield call(relation, months, Constant(100 * self.start.year + self.start.month)), (), ()
        elif attribute and is_years(attribute) and self == Amount(self.start.year).year:
            yield call(relation, date, Constant(self.start.year)), (), ()
        elif attribute and is_years(attribute) and self == _years(self.start.year, self.end.year):
            yield within(date, relation, self.start.year, self.end.year), (), ()
        elif (
            attribute
            and is_years(attribute)
            and self.start == _moved(self.end, self.start.year - self.end.year, "year")
        ):
            first, last = self.start.year + 1, self.end.year  # the past ten years
            yield within(date, relation, first, last + 1), (), (f"took the years to be {first} to {last}",)
        else:
            faults.append(
                f"{attribute} cannot be compared with a date: {(attribute and attribute.doubt) or 'it has none'}"
            )


def within(value: Expression, relation: str, start: object, end: object) -> Expression:
    since, until = call(">=", value, Constant(start)), call("<", value, Constant(end))
    before, after = call("<", value, Constant(start)), call(">=", value, Constant(end))
    return {">=": since, "<=": until, "<": before, ">": after, "=": call("and", since, until)}[relation]


def _years(first: int, end: int) -> Period:
    return Period(datetime(first, 1, 1), datetime(end, 1, 1))


def in_year_of(first: Term, second: Term) -> Term:
    """January is in 2026 too, in "January and February 2026"."""
    match first, second:
        case App(Const("related"), (word, month)), App(Const("related"), (_, other)):
            return applied("related", word, in_year_of(month, other))
        case App(Const("month"), (month,)), App(Const("month"), (year, _)):
            return applied("month", year, month)
    return first


def literal(term: Term, now: datetime) -> Amount | Period | None:
    try:
        return _literal(term, now.replace(hour=0, minute=0, second=0, microsecond=0))
    except (ValueError, OverflowError) as error:
        raise SemparseError(f"there is no such date: {error}") from None


def _literal(term: Term, today: datetime) -> Amount | Period | None:
    match term:
        case Num(value):
            return Amount(value)
        case App(Const("scaled"), (Num(value), Num(magnitude))):
            return Amount(value * magnitude, spelt_out=True)
        case App(Const("amount"), (number, Const(unit))) if isinstance(found := _literal(number, today), Amount):
            return found._replace(unit=unit_named(unit))
        case App(Const("year"), (Num(year),)):
            return Amount(year).year or Amount(year)
        case App(Const("decade"), (Num(year),)):
            if year not in _YEARS[::10]:
                raise ValueError(f"write the {year}s with their century, as in the 1990s")
            return _years(int(year), int(year) + 10)
        case App(Const("quarter"), (Num(year), Num(quarter))):
            return _span(datetime(int(year), 3 * int(quarter) - 2, 1), "quarter")
        case App(Const("month"), (Num(month),)):
            return Period(today, today, int(month))
        case App(Const("month"), (Num(year), Num(month))):
            return (
                _span(datetime(int(year), int(month), 1), "month") if year in _YEARS else Amount(year, spelt_out=True)
            )
        case App(Const("day"), (Num(year), Num(month), Num(day))):
            return _span(datetime(int(year), int(month), int(day)), "day")
        case App(Const("day"), (Const(text),)):
            return _written(text)
        case App(Const("ago"), (Num(number), Const(unit))):
            return _span(_moved(_start(today, unit), -int(number), unit), unit)
        case App(Const("past"), (Num(number), Const(unit))):
            return Period(_moved(today + timedelta(1), -int(number), unit), today + timedelta(1))
    return None


def _written(text: str) -> Period:
    numbers = list(map(int, re.findall(r"\d+", text)))
    if numbers[0] < 100:  # the year is last
        first, second, year = numbers
        if first != second and max(first, second) <= 12:
            raise SemparseError(f"'{text}' may be day first or month first: write a date as 2020-12-31")
        numbers = [year, min(first, second), max(first, second)]
    year, month, day, hour, minute, second = (*numbers, 0, 0, 0)[:6]
    start = datetime(year, month, day, hour, minute, second)
    return Period(start, start + timedelta(seconds={3: 86_400, 5: 60, 6: 1}[len(numbers)]))


def _start(day: datetime, unit: str) -> datetime:
    """Of the calendar's day, week, month, quarter or year that has a day."""
    if unit in _DAYS:
        return day - timedelta(day.weekday() % _DAYS[unit])
    return day.replace(month=day.month - (day.month - 1) % _MONTHS[unit], day=1)


def _moved(day: datetime, number: int, unit: str) -> datetime:
    if unit in _DAYS:
        return day + timedelta(number * _DAYS[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + number * _MONTHS[unit], 12)
    return datetime(year, month + 1, 1) + timedelta(day.day - 1)


def _span(start: datetime, unit: str) -> Period:
    return Period(start, _moved(start, 1, unit))
