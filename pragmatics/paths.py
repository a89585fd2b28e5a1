"""Places in a formula, and a reading whose formula has been rewritten."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from semparse import Reading, Term
from semparse.logic import rebuild
from semparse.semantics.events import with_events, without_idle_events

Path = tuple[int, ...]
"""Which of a term's `parts` to take at each step down."""


def changed(term: Term, changes: dict[Path, Callable[[Term], Term]], path: Path = ()) -> Term:
    """With the parts at some paths changed, innermost first."""
    if any(len(each) > len(path) and each[: len(path)] == path for each in changes):
        indices = count()
        term = rebuild(term, lambda part: changed(part, changes, (*path, next(indices))))
    return changes[path](term) if path in changes else term


def marked(reading: Reading) -> Term:
    return reading.marked or reading.eventful


def rewritten(reading: Reading, term: Term) -> Reading:
    """`term` has its events and details still as marks."""
    return replace(reading, formula=without_idle_events(term), eventful=with_events(term), marked=term)
