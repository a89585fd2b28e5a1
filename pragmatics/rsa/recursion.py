"""The recursion of Rational Speech Acts (Frank and Goodman 2012; Goodman and Stuhlmüller 2013).

    L0(s | u) ∝ [u is true in s] · P(s)
    Sn(u | s) ∝ (Ln-1(s | u) · exp(-cost(u))) ^ rationality
    Ln(s | u) ∝ Sn(u | s) · P(s)

Each row of a table sums to one, or is all zero. A table holds fractions for as long as it is rational and they are
short, since their digits can multiply at each level; from then on it holds logarithms, which do not underflow.
`SymbolicTable` runs the same recursion on expressions. A level costs utterances × states operations.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_DIGITS = 1_000


@dataclass
class WeightTable:
    """An array of numbers that are at least zero: the fractions themselves if `exact`, or else their logarithms."""

    values: NDArray[Any]
    exact: bool = True

    @classmethod
    def of(cls, fractions: Sequence[Any]) -> WeightTable:
        return cls(np.array(fractions, object))

    @classmethod
    def of_logs(cls, logs: Sequence[Any]) -> WeightTable:
        return cls(np.array(logs, float), exact=False)

    @property
    def logs(self) -> NDArray[np.float64]:
        return np.vectorize(log, [float])(self.values) if self.exact else self.values

    @property
    def digits(self) -> float:
        """The length of the longest numerator or denominator."""
        return math.log10(max(max(value.as_integer_ratio()) for value in self.values.flat))

    def transposed(self) -> WeightTable:
        return type(self)(self.values.T, self.exact)

    def times(self, other: WeightTable) -> WeightTable:
        """Each column, by its own factor."""
        if self.exact and other.exact:
            return type(self)(self.values * other.values)
        return WeightTable(self.logs + other.logs, False)

    def power(self, exponent: Fraction) -> WeightTable:
        """Zero stays zero even to the power of zero: the least rational speaker still does not lie."""
        if self.exact and exponent.denominator == 1 and self.digits * exponent <= MAX_DIGITS:
            return WeightTable(np.where(self.values == 0, self.values, self.values ** int(exponent)))
        logs = self.logs
        with np.errstate(over="ignore"):  # to minus infinity, which is as near as a float gets
            return WeightTable(np.multiply(logs, float(exponent), out=logs.copy(), where=logs > -np.inf), False)

    def normalised(self) -> WeightTable:
        """Each row, over its sum."""
        if self.exact and self.digits <= MAX_DIGITS:
            rows = []
            for row in self.values:
                total = _short_sum(row)
                if total is None:
                    break
                rows.append(row / (total or 1))
            else:
                return WeightTable.of(rows)
        logs = self.logs
        # Summed in order of size, so that equals stay equal: the recursion can magnify a rounding error without bound.
        totals = np.logaddexp.reduce(np.sort(logs), axis=1, keepdims=True)
        return WeightTable(logs - np.where(totals > -np.inf, totals, 0), False)

    def rows(self) -> list[list[Fraction | float]]:
        return (self.values if self.exact else np.exp(self.values)).tolist()  # type: ignore[no-any-return]


def log(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator) if value else -math.inf


def _short_sum(row: Sequence[Fraction], longest: int = 10**MAX_DIGITS) -> Fraction | None:
    total = Fraction(0)
    for value in row:
        total += value
        if total.denominator > longest:
            return None
    return total


def speaker(listener: WeightTable, ease: WeightTable, rationality: Fraction) -> WeightTable:
    """States × utterances, from utterances × states. `ease` is exp(-cost) for each utterance."""
    return listener.transposed().times(ease).power(rationality).normalised()


def listener(speaker: WeightTable, prior: WeightTable) -> WeightTable:
    """Utterances × states, from states × utterances."""
    return speaker.transposed().times(prior).normalised()
