"""Which CCG derivations are spurious (Eisner 1996; Hockenmaier and Bisk 2010).

A chart item remembers how it was made. A step is refused only if the same meaning has another bracketing
that the grammar's combinators license, and each refusal moves towards application and right (or left)
branching, so one derivation of every meaning is left.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from semparse.chart.combinators import Use


class Origin(NamedTuple):
    """How an item was made, where that matters."""

    raised: bool = False  # by type-raising, or by composing a function that was
    composed: Use | None = None
    consumed: str = ""  # the secondary's slash that a raised function took
    conjunct: bool = False  # by giving a raised argument to a conjunction


PLAIN, RAISED, RAISED_CONJUNCT = Origin(), Origin(raised=True), Origin(conjunct=True)


def is_spurious(use: Use, primary: Origin, secondary: Origin, modifier: bool, combinators: Mapping[str, int]) -> bool:
    """`modifier` says that the primary's result has the shape of its argument."""
    if not use.passed:
        # X raised and applied to a function is that function applied to X.
        if primary == RAISED:
            return ("<" if use.name == ">" else ">") in combinators
        # Two raised conjuncts are their conjunction, raised.
        if primary == RAISED_CONJUNCT and secondary == RAISED:
            return True

    # (A ∘ B) C is A (B C), and likewise where the second step composes or substitutes.
    first = primary.composed
    if first and first.direction == use.direction and len(first.passed) > use.substitution:
        rest = first.passed[1 + use.substitution :]
        if Use(first.slash, use.passed + rest).licensed(combinators):
            return True

    # A modifier composes with a function before a raised argument does: (X ∘ F) ∘ M is X ∘ (F ∘ M).
    inner = secondary.composed
    if inner and secondary.raised and modifier and inner.direction != use.direction and not use.substitution:
        return (
            len(use.passed) >= len(inner.passed)
            and Use(use.slash, (*use.passed, secondary.consumed)).licensed(combinators)
            and Use(inner.slash, use.passed).licensed(combinators)
        )
    return False
