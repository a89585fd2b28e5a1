import random
from datetime import date, timedelta

import pytest

from semparse import Reasoner, SemparseError
from semparse.inference.calendar import with_calendar
from semparse.logic import read_formula


def seconds(text):
    return with_calendar(read_formula(text)).value


def test_days_are_as_far_apart_as_the_calendar_has_them():
    draw, origin = random.Random(0), seconds("calendar_time(1,1,1)")
    for _ in range(200):
        day = date.min + timedelta(draw.randrange(3_000_000))
        assert seconds(f"calendar_time({day.year},{day.month},{day.day})") - origin == (day - date.min).total_seconds()


@pytest.mark.parametrize(
    "claim",
    [
        "calendar_end(1999,12) = calendar_time(2000,1,1)",
        "calendar_end(2000,2) = calendar_time(2000,2,29) + 86400",
        "calendar_time(0,1,1) < calendar_time(20000,1,1)",
        "dial_time(12) < dial_time(1)",
    ],
)
def test_the_prover_knows_the_calendar(claim):
    assert Reasoner().entails([], claim)


def test_a_day_that_never_was():
    with pytest.raises(SemparseError, match="month 2 has no day 29"):
        seconds("calendar_time(1900,2,29)")
