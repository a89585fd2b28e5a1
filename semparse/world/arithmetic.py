"""Exact arithmetic on columns of rational numbers.

Each number has its nearest float. Rounding keeps order, so the floats decide a comparison unless they tie: a
floating-point filter (Fortune and Van Wyk 1993). Ties and calculations use numerators and denominators, which are
int64 while they fit and Python's integers past that.

Invariant: no result is rounded, except a sum whose common denominator would have hundreds of digits.
Cost: linear in the rows, but for a sort in `Numbers.ranks`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from operator import truediv
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semparse.errors import SemparseError
from semparse.logic.numbers import Number
from semparse.world.index import Codes, Floats, Mask
from semparse.world.names import MOST_DIGITS, nearest_float

Integers = NDArray[Any]  # int64 or object

COMPARE = {"=": np.equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
NO_NUMBER = (0, 0)
_SCALES = (1, 10**2, 10**4, 10**6, 10**9)
_SHORT = 10**15  # no two decimals of this many digits share a float
_SUM_PRECISION = 10**300


class Numbers(NamedTuple):
    """A column of numbers, with NaN among the `floats` for what is no number.

    A row is `numerators / denominators`. Without those, or if its denominator is 0, it is its float's shortest decimal.
    """

    floats: Floats
    numerators: Integers | None = None
    denominators: Integers | None = None

    @classmethod
    def of(cls, values: Sequence[Number | None]) -> Numbers:
        if {*map(type, values)} <= {int, NoneType}:
            with suppress(OverflowError):
                if not (np.abs(floats := np.array(values, float)) >= _SHORT).any():
                    return cls(floats)
        return cls.of_pairs([NO_NUMBER if value is None else value.as_integer_ratio() for value in values])

    @classmethod
    def of_pairs(cls, pairs: Sequence[tuple[int, int]]) -> Numbers:
        """From each number's numerator and denominator. Short decimals are left to their floats."""
        numerators, denominators = (_integers([pair[at] for pair in pairs]) for at in (0, 1))
        floats = cls.from_ratios(numerators, denominators, denominators != 0).floats
        long = (10**6 % np.maximum(denominators, 1) != 0) | (np.abs(floats) >= _SHORT // 10**6)
        return cls(floats, numerators, np.where(long, denominators, 0)) if long.any() else cls(floats)

    @classmethod
    def from_ratios(cls, numerators: Integers, denominators: Integers, valid: Mask) -> Numbers:
        if not valid.all():
            numerators, denominators = np.where(valid, numerators, 0), np.where(valid, denominators, 1)
        if (widest := max(_largest(numerators), _largest(denominators))) <= 2**53:
            floats = np.asarray(numerators / denominators, float)
        elif widest.bit_length() > MOST_DIGITS * math.log2(10):
            raise SemparseError(f"the formula calculates a number of more than {MOST_DIGITS:,} digits")
        else:
            divide = truediv if widest < 1e308 else nearest_float
            floats = np.array(list(map(divide, numerators.tolist(), denominators.tolist())), float)
        return cls(np.where(valid, floats, np.nan), numerators, denominators)

    @classmethod
    def concatenate(cls, *columns: Numbers) -> Numbers:
        floats = np.concatenate([column.floats for column in columns])
        if all(column.denominators is None for column in columns):
            return cls(floats)
        ratios = [[np.zeros(len(c.floats), int) if part is None else part for part in c[1:]] for c in columns]
        return cls(floats, *map(np.concatenate, zip(*ratios, strict=True)))

    @property
    def valid(self) -> Mask:
        return ~np.isnan(self.floats)

    def take(self, rows: Codes) -> Numbers:
        if self.numerators is None or self.denominators is None or not (denominators := self.denominators[rows]).any():
            return Numbers(self.floats[rows])
        return Numbers(self.floats[rows], self.numerators[rows], denominators)

    def ratios(self) -> tuple[Integers, Integers]:
        """A numerator and a positive denominator for every row, not always in lowest terms."""
        if self.numerators is None or self.denominators is None:
            return _decimals(self.floats)
        if not (plain := self.denominators == 0).any():
            return self.numerators, self.denominators
        numerators, denominators = _decimals(np.where(plain, self.floats, 0))
        return np.where(plain, numerators, self.numerators), np.where(plain, denominators, self.denominators)

    def compare(self, operator: str, other: Numbers) -> Mask:
        """False where either side is no number."""
        holds: Mask = COMPARE[operator](self.floats, other.floats)
        if self.denominators is not None or other.denominators is not None:
            ties = (self.floats == other.floats).nonzero()[0]
            (a, b), (c, d) = self.take(ties).ratios(), other.take(ties).ratios()
            holds[ties] = COMPARE[operator](_times(a, d), _times(c, b))
        return holds

    def calculate(self, operator: str, other: Numbers) -> Numbers:
        """`+`, `-`, `*` or `/`, row by row. Division by 0 gives no number."""
        (a, b), (c, d), valid = self.ratios(), other.ratios(), self.valid & other.valid
        if operator == "*":
            return Numbers.from_ratios(_times(a, c), _times(b, d), valid)
        if operator == "/":
            return Numbers.from_ratios(_times(a, np.where(c < 0, -d, d)), _times(b, abs(c)), valid & (c != 0))
        if (b != d).any():
            shared = np.gcd(b, d)
            a, c, b = _times(a, d // shared), _times(c, b // shared), _times(b, d // shared)
        elif _largest(a) + _largest(c) >= 2**62:
            a = a.astype(object)
        return Numbers.from_ratios(a + c if operator == "+" else a - c, b, valid)

    def ranks(self) -> Floats:
        """Finite floats that are ordered, and tie, just as the numbers do."""
        if self.denominators is None:
            return self.floats
        _, first, groups = np.unique(self.floats, return_index=True, return_inverse=True)
        ranks = np.where(self.valid, groups, np.nan)
        if (unequal := self.valid & ~self.compare("=", self.take(first[groups]))).any():
            tied = np.isin(groups, groups[unequal]).nonzero()[0]
            fractions = list(map(Fraction, *[part.tolist() for part in self.take(tied).ratios()]))
            ranks[tied] += np.unique(np.array(fractions, object), return_inverse=True)[1] / len(tied)
        return ranks


def aggregate(name: str, values: Numbers, groups: Codes, size: int) -> Numbers:
    """The sum, average, maximum or minimum in each of `size` groups. A group without numbers gets none."""
    if not (valid := values.valid).all():
        values, groups = values.take(valid.nonzero()[0]), groups[valid]
    if name in ("maximum", "minimum"):
        return _extremes(1 if name == "maximum" else -1, values, groups, size)
    counts = np.bincount(groups, minlength=size)
    totals, denominators = _sums(*values.ratios(), groups, size)
    return Numbers.from_ratios(totals, _times(denominators, counts) if name == "average" else denominators, counts > 0)


def _extremes(sign: int, values: Numbers, groups: Codes, size: int) -> Numbers:
    def greatest(keys: Floats, groups: Codes) -> Floats:
        best = np.full(size, -np.inf)
        np.maximum.at(best, groups, keys)
        return best

    best = greatest(keys := sign * values.floats, groups)
    if values.denominators is None:
        return Numbers(np.where(best > -np.inf, sign * best, np.nan))
    rows = np.flatnonzero(keys == best[groups])
    if np.bincount(groups[rows]).max(initial=0) > 1:  # floats that tie may stand for different numbers
        ranks = sign * values.take(rows).ranks()
        rows = rows[ranks == greatest(ranks, groups[rows])[groups[rows]]]
    chosen = np.full(size, len(rows))
    chosen[groups[rows]] = np.arange(len(rows))
    return Numbers.concatenate(values.take(rows), Numbers(np.array([np.nan]))).take(chosen)


def _sums(numerators: Integers, denominators: Integers, groups: Codes, size: int) -> tuple[Integers, Integers]:
    """Each group's total over a common denominator. Once that has grown past `_SUM_PRECISION`, terms are rounded."""
    largest = _largest(denominators) or 1
    common = np.repeat(_integers([largest]), size)
    if (denominators != largest).any():
        multiples, enough = [1] * size, largest * _SUM_PRECISION
        for group, denominator in sorted(set(zip(groups.tolist(), denominators.tolist(), strict=True))):
            if multiples[group] < enough:
                multiples[group] = math.lcm(multiples[group], denominator)
        common = _integers(multiples)
        numerators = _times(numerators, common[groups]) // denominators
    totals = np.zeros(size, int if _largest(numerators) * len(numerators) < 2**62 else object)
    np.add.at(totals, groups, numerators.astype(totals.dtype, copy=False))
    return totals, common


def _decimals(floats: Floats) -> tuple[Integers, Integers]:
    """The shortest decimal of each float as a ratio, and 0 for NaN: 1.1 and 2.25 are 110/100 and 225/100."""
    floats = np.where(np.isnan(floats), 0, floats)
    largest = float(np.abs(floats).max(initial=0))
    for scale in _SCALES:
        if largest * scale < _SHORT and ((scaled := np.rint(floats * scale)) / scale == floats).all():
            return scaled.astype(np.int64), np.full(len(floats), scale)
    import pyarrow as pa  # which prints and reads numbers many times faster than Python
    import pyarrow.compute as pc

    found = pc.extract_regex(pa.array(floats).cast(pa.string()), r"(?P<a>-?\d+)\.?(?P<b>\d*)e?\+?(?P<c>.*)")
    whole, decimals, exponent = found.flatten()
    digits = pc.binary_join_element_wise(whole, decimals, "").cast(pa.int64()).to_numpy()
    places = pc.binary_length(decimals).to_numpy() - pc.ascii_lpad(exponent, 1, "0").cast(pa.int64()).to_numpy()
    powers = _integers([10**n for n in range(np.abs(places).max() + 1)])
    return _times(digits, powers[np.maximum(-places, 0)]), powers[np.maximum(places, 0)]


def _integers(values: Sequence[int]) -> Integers:
    return np.array(values, np.int64 if max(max(values, default=0), -min(values, default=0)) < 2**62 else object)


def _largest(values: Integers) -> int:
    return int(max(values.max(initial=0), -values.min(initial=0)))


def _times(left: Integers, right: Integers) -> Integers:
    """Products that do not overflow, and leave room for one addition."""
    kind = np.int64 if (_largest(left) or 1) * (_largest(right) or 1) < 2**62 else object
    return np.asarray(left.astype(kind, copy=False) * right.astype(kind, copy=False))
