"""Where two grammars differ on a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from semparse.authoring.testing.expectations import normal, show_count, show_formulas
from semparse.authoring.testing.trial import Trial
from semparse.errors import LimitError
from semparse.logic import Term


class Contrast(NamedTuple):
    what: str
    this: list[str]
    other: list[str]


def contrasts(this: Trial, other: Trial) -> Iterator[Contrast]:
    if this.status != other.status:
        yield Contrast("sentence", [this.problem or "accepted"], [other.problem or "accepted"])
    elif this.status == "ok":
        if this.count != other.count:
            yield Contrast("parses", [show_count(this.count)], [show_count(other.count)])
        try:
            yield from _readings(*([each.assertion for each in trial.readings] for trial in (this, other)))
        except LimitError as error:
            yield Contrast("not compared", [str(error)], [])


def _readings(these: list[Term], others: list[Term]) -> Iterator[Contrast]:
    if normal(these) != normal(others):
        shared = normal(these) & normal(others)
        only = [show_formulas(each for each in side if not normal([each]) <= shared) for side in (these, others)]
        yield Contrast("only it means", *only)
    elif normal(these[:1]) != normal(others[:1]):
        yield Contrast("best reading", show_formulas(these[:1]), show_formulas(others[:1]))
