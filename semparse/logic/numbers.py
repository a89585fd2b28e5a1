"""Exact numbers. A numeral is the rational number that it spells, so `0.1 + 0.2 = 0.3`."""

from __future__ import annotations

from decimal import Context, Decimal
from fractions import Fraction

Number = int | Fraction


def exact(number: Number | float | Decimal | str) -> Number:
    """An `int` wherever it is whole. A float, which must be finite, stands for its shortest decimal: 0.1 is 1/10."""
    if type(number) is int:
        return number
    value = Fraction(str(number) if isinstance(number, float) else number)
    return value.numerator if value.denominator == 1 else value


def numeral(number: Number) -> str:
    """In decimal if that is exact, as `0.25` and `1e-30` are, and otherwise as `(1/3)`."""
    top, bottom = number.as_integer_ratio()
    if bottom == 1:
        return str(top)
    decimal = Context(prec=top.bit_length() + bottom.bit_length()).divide(top, bottom)
    return str(decimal).lower() if decimal == number else f"({top}/{bottom})"
