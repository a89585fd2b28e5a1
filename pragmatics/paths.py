"""Places in a formula."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

from semparse import Term
from semparse.logic import rebuild

Path = tuple[int, ...]
"""Which of a term's `parts` to take at each step down."""


def changed(term: Term, changes: dict[Path, Callable[[Term], Term]], path: Path = ()) -> Term:
    """With the parts at some paths changed, innermost first."""
    if any(len(each) > len(path) and each[: len(path)] == path for each in changes):
        indices = count()
        term = rebuild(term, lambda part: changed(part, changes, (*path, next(indices))))
    return changes[path](term) if path in changes else term
