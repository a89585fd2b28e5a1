"""The entities of a world: names and exact numbers. A tagged name prints as its text, but has its own identity."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Iterable
from datetime import UTC, datetime, timedelta
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Self

from semparse.errors import SemparseError
from semparse.json_text import Rounded
from semparse.logic.numbers import Number, numeral

Entity = str | Number

MOST_DIGITS = 4_000  # Python prints no integer of many more
DAY = 86_400
ISO_DATE = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class _Rational(Fraction):
    """A fraction that prints as an answer does: 3.5, and not 7/2."""

    __slots__ = ()

    def __str__(self) -> str:
        return str(as_float(self))


def as_number(number: str | float | Fraction) -> Number:
    """A numeral or a number as an entity. A float means its shortest decimal, so 0.1 is a tenth, and 3.0 is 3."""
    if type(number) is int:
        return number
    if isinstance(number, float):
        number = number.exact if isinstance(number, Rounded) else float.__repr__(number)
    if isinstance(number, str):
        number = Fraction(number) if "/" in number else _Rational(*_decimal(number).as_integer_ratio())
    if number.denominator == 1:
        return int(number.numerator)
    return number if type(number) is _Rational else _Rational(number)


def _decimal(text: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:  # an exponent of 19 digits
        number = Decimal("inf")
    if not number.is_finite() or len(text) + abs(number.adjusted()) > MOST_DIGITS:
        raise SemparseError("a number is too large, has too many digits, or is NaN")
    return number


def nearest_float(number: Number, divisor: int = 1) -> float:
    try:
        return number.numerator / (number.denominator * divisor)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def is_short(number: Number) -> bool:
    """Whether a number is the shortest decimal of a float, as 0.1 is, and 1/3 and 2**53 + 1 are not."""
    nearest = nearest_float(number)
    return math.isfinite(nearest) and Decimal(repr(nearest)).as_integer_ratio() == number.as_integer_ratio()


def as_float(number: Fraction) -> float:
    """A fraction as an answer. If no float stands for it, it is a `Rounded`, which prints a decimal in full."""
    if math.isinf(nearest := nearest_float(number)):
        return round(number)
    return nearest if is_short(number) else Rounded(nearest, numeral(number).strip("()"))


class Tagged(str):
    """Equal only to a name of the same class, text and tag."""

    tag: Hashable

    def __new__(cls, text: str, tag: Hashable = None) -> Self:
        name = super().__new__(cls, text)
        name.tag = tag
        return name

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.tag == other.tag and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return str.__hash__(self) ^ hash(self.tag)


class RowEntity(Tagged):
    """A row of a table, under its name. The tag is its code."""

    tag: int
    label: Entity
    """The name as a value: a number, if rows go by their numbers."""


class Date(Tagged):
    """A day or a moment, in ISO spelling. The tag is its seconds since 1970."""

    tag: int


class Point(Tagged):
    """A possible world at a time: `w1`, or `w1@t2`. No variable for an entity ranges over it."""


class Sum(Tagged):
    """Two or more atoms as one entity: `ann⊕bill`. The tag has them."""

    tag: frozenset[Entity]


def atoms_of(entity: Entity) -> frozenset[Entity]:
    return entity.tag if type(entity) is Sum else frozenset([entity])


def sum_of(entities: Iterable[Entity]) -> Entity:
    atoms = frozenset[Entity]().union(*map(atoms_of, entities))
    return Sum("⊕".join(sorted(map(str, atoms))), atoms) if len(atoms) > 1 else next(iter(atoms))


BLANK = Tagged("∅")
"""What an empty cell matches in a formula that asks nothing of it. It is no entity of the world."""


def date_at(seconds: Number) -> Date:
    """Raises OverflowError outside the years 1 to 9999."""
    moment = (_EPOCH + timedelta(seconds=round(seconds))).replace(tzinfo=None)
    return Date(moment.isoformat(" ").removesuffix(" 00:00:00"), round(seconds))


def read_date(text: str) -> Date | None:
    """The date that a text spells in ISO form. A time with an offset is moved to UTC."""
    if not re.fullmatch(ISO_DATE, text):
        return None
    try:
        moment = datetime.fromisoformat(text)
        return date_at((moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(seconds=1))
    except (ValueError, OverflowError):
        return None


def shown(value: object) -> object:
    """A value, list or witness as users get it, with ordinary strings and floats."""
    if type(value) in (str, int):
        return value
    if type(value) is _Rational:
        return as_float(value)
    if isinstance(value, Tagged):
        return shown(value.label) if isinstance(value, RowEntity) else None if value == BLANK else str(value)
    if isinstance(value, list | tuple):
        return type(value)(map(shown, value))
    return {key: shown(item) for key, item in value.items()} if isinstance(value, dict) else value
