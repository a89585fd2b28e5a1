"""Names with an identity of their own. Each prints as its text, so it can stand in a formula or a reason."""

from __future__ import annotations

import re
from collections.abc import Hashable
from datetime import UTC, datetime, timedelta
from typing import Self

Entity = str | int | float

DAY = 86_400
ISO_DATE = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?)?"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def plain(number: float) -> int | float:
    """A number as it is shown: 2, not 2.0."""
    return int(number) if abs(number) < 2**53 and number == int(number) else number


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


class Row(Tagged):
    """A row of a table, under its name. The tag is its code."""

    tag: int
    label: Entity
    """The name as a value: a number, if rows go by their numbers."""


class Date(Tagged):
    """A day or a moment, in ISO spelling. The tag is its seconds since 1970."""

    tag: int


BLANK = Tagged("∅")
"""What an empty cell matches in a formula that asks nothing of it. It is no entity of the world."""


def date_at(seconds: float) -> Date:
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


def magnitude(entity: Entity) -> float:
    """What an entity counts as in order and arithmetic: a date is its days since 1970, and a name is NaN."""
    if isinstance(entity, Date):
        return entity.tag / DAY
    return float("nan") if isinstance(entity, str) else entity


def shown(value: object) -> object:
    """A value, list or witness as users get it, with ordinary strings."""
    if type(value) in (str, int, float):
        return value
    if isinstance(value, Tagged):
        return shown(value.label) if isinstance(value, Row) else None if value == BLANK else str(value)
    if isinstance(value, list | tuple):
        return type(value)(map(shown, value))
    return {key: shown(item) for key, item in value.items()} if isinstance(value, dict) else value
