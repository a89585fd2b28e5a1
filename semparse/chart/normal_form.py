"""Which CCG derivations are spurious (Eisner 1996; Hockenmaier and Bisk 2010).

A chart item remembers how it was made. A step is refused only if the same meaning has another bracketing
that the grammar's combinators license, and each refusal moves towards application and right (or left)
branching, so one derivation of every meaning is left.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from semparse.chart.combinators import Combination, shape
from semparse.chart.steps import Memo
from semparse.grammar.categories import is_function, spine
from semparse.grammar.features import Value
from semparse.logic import Term


class Origin(NamedTuple):
    """How an item was made, where that matters."""

    raised: bool = False
    composed: Combination | None = None
    early: tuple[Combination, str] | None = None  # how a raised argument composed into it, and the slash that it filled
    conjunct: bool = False  # by giving a raised argument to a conjunction
    coordinator: Term | str | None = None  # of a `conj`, or of the coordination that it makes
    edge: Literal["", "word", "comma", "opened", "stop"] = ""  # which says what punctuation may attach


PLAIN, RAISED, RAISED_CONJUNCT = Origin(), Origin(raised=True), Origin(conjunct=True)


class NormalForm:
    def __init__(self, combinators: Mapping[str, int]) -> None:
        self.combinators = combinators
        self._licensed: Memo[Combination, bool] = Memo(lambda use: use.licensed(combinators))

    def origin(
        self, use: Combination, function: Value, primary: Origin, other: Value, secondary: Origin
    ) -> Origin | None:
        """The origin of what a function makes of another category, or None if the step is unlicensed or spurious."""
        if not self._licensed[use]:
            return None
        assert is_function(function)
        result, slot = function.items
        if self._rotates(use, primary.composed) or self._rotates_in_part(use, primary.composed, secondary.composed):
            return None
        if use.substitution:
            return PLAIN
        if not use.passed:
            # A raised X applied to F is F applied to X; so is X composed with F, once that has its last argument.
            undone = primary.raised or (primary.early and len(primary.early[0].passed) == 1)
            if undone and {">", "<"} <= self.combinators.keys():
                return None
            if primary.conjunct and secondary.raised:  # two raised conjuncts are their conjunction, raised
                return None
            joins = type(slot) is int and is_function(result) and result.items == (slot, slot)
            return RAISED_CONJUNCT if joins and secondary.raised else PLAIN
        if primary.raised:
            layers = spine(other)[1][len(use.passed) :]
            return Origin(composed=use, early=(use, layers[0].kind) if layers and "x" not in use.name else None)
        if secondary.early and self._overtakes(use, *secondary.early):
            # (X ∘ F) ∘ M is X ∘ (F ∘ M), but only a modifier M leaves a shape that X is sure to be raised over.
            if shape(result) == shape(slot) and secondary.composed == secondary.early[0]:
                return None
            return Origin(composed=use, early=(Combination(secondary.early[0].slash, use.passed), secondary.early[1]))
        return Origin(composed=use)

    def _rotates(self, use: Combination, first: Combination | None) -> bool:
        """(A ∘ B) C is A (B C), and likewise where the second step composes or substitutes."""
        if not first or first.direction != use.direction or len(first.passed) <= use.substitution:
            return False
        return self._licensed[Combination(first.slash, use.passed + first.passed[1 + use.substitution :])]

    def _rotates_in_part(self, use: Combination, first: Combination | None, second: Combination | None) -> bool:
        """(A ∘ B) ∘ (C ∘ D) is (A ∘ (B ∘ C)) ∘ D, where A cannot compose with all three."""
        if not second or second.direction != use.direction or use.substitution or len(use.passed) < len(second.passed):
            return False
        without_last = Combination(use.slash, (second.slash, *use.passed[len(second.passed) :]))
        return self._licensed[without_last] and self._rotates(without_last, first)

    def _overtakes(self, use: Combination, raising: Combination, filled: str) -> bool:
        """Whether a function could have composed with F before a raised argument did."""
        return (
            raising.direction != use.direction
            and len(use.passed) >= len(raising.passed)
            and self._licensed[Combination(use.slash, (*use.passed, filled))]
            and self._licensed[Combination(raising.slash, use.passed)]
        )
