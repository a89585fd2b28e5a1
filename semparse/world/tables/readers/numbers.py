"""Reads a column of numbers, under each decimal mark that fits it."""

from __future__ import annotations

import re

import pyarrow as pa
import pyarrow.compute as pc

from semparse.world.names import as_number, is_short
from semparse.world.tables.arrays import SAMPLE, Array, every, matches, some, text_scalar
from semparse.world.tables.raw import Cells, Readings

_GROUPING = {".": "[, '’]", ",": "[. '’]"}
_UNIT = re.compile(r"[-+−]?((?:[A-Z]{0,2}[$€£¥₹] ?)?)[-+−]?[\d.,'’ ]*\d( ?[$€£¥₹%]| [^\d\s]{1,5}|)")
_MONEY = "[A-Z]{0,2}[$€£¥₹]"
NUMBER_LIKE = (
    rf"[-+−(]?(?:{_MONEY} *)?[-−(]?[.,]?\d[\d.,'’ ]*(?:[eE][-+]?\d+)?\)? ?[^\d\s]{{0,5}}|{_MONEY} *-|- +{_MONEY}"
)
# A spreadsheet's accounting format has a loss in brackets, a dash for 0, and spaces after the currency's sign.
_ACCOUNTING = [
    (rf"^({_MONEY}|) *\(([^()]+)\)$", r"-\1\2"),
    (rf"^({_MONEY}) *-$", r"\10"),
    (rf"^- +({_MONEY})$", r"0 \1"),
    (rf"({_MONEY}) +", r"\1"),
]


def read_numbers(cells: Cells, sample: Array) -> Readings:
    values = cells.values
    units = {found.groups() if (found := _UNIT.fullmatch(text)) else ("", "") for text in sample.to_pylist()}
    if len(units - {("", "")}) > 1:
        return {}
    for unit in filter(None, max(units)):
        values = pc.replace_substring(values, unit, "", max_replacements=1)
    readings, shared = {}, "".join(max(units)).strip()
    for mark, grouping in _GROUPING.items():
        number = rf"(?:(?:0|[1-9]\d{{0,99}})(?:\{mark}\d{{0,999}})?|\{mark}\d{{1,999}})(?:[eE][-+]?\d\d?)?"
        grouped = rf"[1-9]\d{{0,2}}(?:{grouping}\d\d)*(?:{grouping}\d{{3}}){{1,20}}(?:\{mark}\d{{1,999}})?"
        pattern = f"[-+−]?(?:{number}|{grouped})"
        if not every(matches(values.slice(0, SAMPLE), pattern)):
            continue
        numbers = _plain_numbers(values) if mark == "." else None
        if numbers is not None and not some(pc.match_substring(values, ".")):
            return {"": number_cells(values, numbers)._replace(at=cells.at, unit=shared)}
        digits = values
        if numbers is None and every(matches(values, pattern)):
            digits = pc.replace_substring_regex(values, rf"{grouping}|^\+", "")
            digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
            numbers = digits.cast(pa.float64())
        if numbers is not None:
            readings[mark] = number_cells(digits, numbers)._replace(at=cells.at, unit=shared)
    return readings


def number_cells(numerals: Array, doubles: Array) -> Cells:
    """A column of numbers, from their numerals and nearest doubles. Any numeral of 15 digits is its double's."""
    places = pc.indices_nonzero(pc.greater(pc.binary_length(numerals), pa.scalar(15, pa.int32())))
    places = places.filter(pc.not_equal(numerals.take(places), doubles.take(places).cast(pa.string())))
    numbers = zip(places.to_pylist(), map(as_number, numerals.take(places).to_pylist()), strict=True)
    return Cells("number", doubles, long={at: number for at, number in numbers if not is_short(number)})


def read_accounts(cells: Cells, sample: Array) -> Readings:
    values = cells.values
    if every(pc.starts_with(values, "(")) and not some(pc.match_substring_regex(values, _MONEY)):
        return {}  # as years and footnotes may be
    for pattern, usual in _ACCOUNTING:
        values, sample = (pc.replace_substring_regex(each, pattern, usual) for each in (values, sample))
    return read_numbers(cells._replace(values=values), sample)


def _plain_numbers(values: Array) -> Array | None:
    """The commonest case, without a pattern: Arrow reads them all, and none has a leading zero or too many digits."""
    try:
        numbers = values.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    # ":" follows "9"
    padded = some(pc.and_(pc.greater_equal(values, text_scalar("00")), pc.less(values, text_scalar("0:"))))
    return numbers if not padded and every(pc.less(pc.abs(numbers), pa.scalar(1e15, pa.float64()))) else None
