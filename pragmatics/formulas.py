"""Small operations on formulas that the layers share."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

from semparse.logic import Bind, Op, Term, rebuild
from semparse.logic.terms import Span

Path = tuple[int, ...]
"""Which of a term's `parts` to take at each step down."""


def changed(term: Term, changes: dict[Path, Callable[[Term], Term]], path: Path = ()) -> Term:
    """With the parts at some paths changed, innermost first."""
    if any(len(each) > len(path) and each[: len(path)] == path for each in changes):
        indices = count()
        term = rebuild(term, lambda part: changed(part, changes, (*path, next(indices))))
    return changes[path](term) if path in changes else term


def origin_of(term: Term) -> Span | None:
    return term.origin if isinstance(term, Bind | Op) else None


def negated(formula: Term) -> Term:
    return Op("not", (formula,))
