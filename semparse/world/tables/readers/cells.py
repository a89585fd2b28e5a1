"""Finds the numbers, dates and flags among columns of text.

A column has one kind, and one way of writing it. Where it can be read two ways (`1,234`, `03/04/2020`), the file's
other columns settle it. Otherwise it stays text with a doubt, which is raised if a formula calculates with it.

Cost: a sample rules most kinds out, and a column that repeats itself is examined by its distinct values.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semparse.source import plain
from semparse.world.tables.arrays import SAMPLE, Array, among, every, matches, some, text_scalar, without
from semparse.world.tables.headers import WORDS, ends_in
from semparse.world.tables.raw import Cells, Readings
from semparse.world.tables.readers.dates import DATE_LIKE, read_dates
from semparse.world.tables.readers.numbers import NUMBER_LIKE, read_accounts, read_numbers

_FLAG_LIKE = f"(?i:{'|'.join(WORDS['yes'] + WORDS['no'])})"
_CODE = r"-?0\d.*"
_RIVALS = {".": ",", ",": ".", "d": "m", "m": "d"}


def read_columns(names: Sequence[str], columns: Sequence[Cells], mark: str) -> list[Cells]:
    """Text columns with their kinds found. `mark` is the decimal mark to assume in `1.234`, or "" for none."""
    readings = [_readings(name, cells) for name, cells in zip(names, columns, strict=True)]
    seen = {way for ways in readings if len(ways) == 1 for way in ways}
    settled = {way for way in seen if _RIVALS.get(way) not in seen}
    return [_choose(ways, cells, settled, mark) for ways, cells in zip(readings, columns, strict=True)]


def text_cells(column: Array) -> Cells:
    """Strings without stray spaces, and without the differences that do not show."""
    at, sample = None, column.slice(0, 10_000)
    if len(pc.unique(sample)) < 0.97 * len(sample):
        column = pc.dictionary_encode(column)
    values = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_dictionary(values.type):
        values, at = values.dictionary, values.indices
    if not every(pc.string_is_ascii(values)):
        values = _plain_texts(values)
    if some(pc.starts_with(values[:SAMPLE], '="')):  # which keeps a spreadsheet from dropping leading zeros
        values = pc.replace_substring_regex(values, '^="([^"]*)"$', r"\1")
    values = pc.utf8_trim_whitespace(values)
    return Cells("text", without(values, pc.equal(values, text_scalar(""))), at)


def looks_like_value(cell: str) -> bool:
    """Whether one cell might be a number or a date."""
    return bool(_matcher(f"{NUMBER_LIKE}|{DATE_LIKE}")(cell))


def _matcher(pattern: str) -> Callable[[str], object]:
    """As `matches`, for a few short cells: Arrow compiles a pattern anew each time."""
    return re.compile(f"(?=.{{0,80}}$)(?:{pattern})", re.ASCII).fullmatch


def _plain_texts(values: Array) -> Array:
    """Arrow's own NFC leaves accents apart, so Python mends the few values that have a mark or an odd space."""
    odd = pc.fill_null(pc.match_substring_regex(values, r"[\pM\p{Cf}\x{1100}-\x{11ff}]|[^\PZ ]"), False)
    mended = list(map(plain, values.filter(odd).to_pylist()))
    return pc.replace_with_mask(values, odd, pa.array(mended, values.type)) if mended else values


def _sample(values: Array) -> Array:
    present = values.drop_null()
    return present.take(np.arange(0, len(present), len(present) // SAMPLE + 1))


def _readings(name: str, cells: Cells) -> Readings:
    if cells.kind != "text":
        return {"": cells}
    if cells.values.null_count == len(cells.values):
        return {"": cells._replace(kind="empty")}
    if ends_in(name, WORDS["digits"]):
        return {}
    sample = _sample(cells.values)
    sample = sample.filter(pc.invert(among(sample, WORDS["missing"])))
    texts = sample.to_pylist()
    if ends_in(name, WORDS["identifiers"]) and any(map(_matcher(r"\d+\.\d*[1-9]\d*"), texts)):
        return {}  # as keys, 3.1 and 3.10 are two
    if texts and all(map(str.isdigit, texts)) and _has_long_digits(cells.values):
        return {"": cells._replace(doubt="its digits are codes", long_digits=True)}
    readers = (_FLAG_LIKE, _flags), (DATE_LIKE, read_dates), (NUMBER_LIKE, read_numbers), (NUMBER_LIKE, read_accounts)
    for likely, read in readers if texts else ():
        if all(map(_matcher(likely), texts)) and (found := read(cells, sample) or read(_present(cells), sample)):
            if read is _flags and not read(cells, sample) and _are_codes(cells):
                continue
            if ends_in(name, WORDS["dates"]) and _are_days(found):
                first = _first(cells, cells.values.is_valid())
                doubt = f"{first}, a spreadsheet's number for a day: format the column as dates"
                return {"": cells._replace(doubt=doubt)}
            return _unless_alike(found)
    return {}


def _are_codes(cells: Cells) -> bool:
    """`NA` beside `NO` alone is Namibia beside Norway."""
    return bool(pc.count_distinct(_present(cells).values).as_py() == 1 and every(matches(cells.values, "[A-Z]{2}")))


def _has_long_digits(values: Array) -> bool:
    return pc.max(pc.binary_length(values)).as_py() > 15 and every(matches(values, r"0|[1-9]\d{0,99}"))


def _are_days(readings: Readings) -> bool:
    """Whether they may be a spreadsheet's dates, from 1954 to 2064, that have lost their format."""
    cells = next(iter(readings.values()))
    return cells.kind == "number" and every(pc.and_(pc.greater(cells.values, 20_000), pc.less(cells.values, 60_000)))


def _present(cells: Cells) -> Cells:
    return cells._replace(values=without(cells.values, among(cells.values, WORDS["missing"])))


def _flags(cells: Cells, sample: Array) -> Readings:
    words = pc.unique(pc.utf8_lower(cells.values)).drop_null().to_pylist()
    lone_letter = len(words) == 1 and len(words[0]) == 1  # a column of F alone is no answer to a question
    return {"": cells._replace(kind="flag")} if {*words} <= {*WORDS["yes"], *WORDS["no"]} and not lone_letter else {}


def _unless_alike(readings: Readings) -> Readings:
    """A column that reads the same both ways says nothing of the file's conventions."""
    ways = list(readings.values())
    return {"": ways[0]} if len(ways) == 2 and ways[0].values.equals(ways[1].values) else readings


def _choose(readings: Readings, cells: Cells, settled: set[str], mark: str) -> Cells:
    if len(readings) == 1:
        return next(iter(readings.values()))
    if not readings:
        return cells._replace(doubt=_stray(cells))
    if ways := readings.keys() & settled:
        return readings[ways.pop()]
    if mark in readings and not some(pc.match_substring(cells.values, _RIVALS[mark])):
        return readings[mark]
    first, second = readings.values()
    cell = _first(cells, pc.not_equal(first.values, second.values))
    if first.kind == "date":
        return cells._replace(doubt=f"{cell}, which may be day first or month first: write dates as 2020-12-31")
    return cells._replace(doubt=f"{cell}, where the mark may be for decimals or thousands: leave out that of thousands")


def _first(cells: Cells, mask: Array) -> str:
    row = pc.index(cells.spread(mask), True).as_py()
    return f"row {row + 1} has {cells.spread(cells.values)[row].as_py()!r}"


def _stray(cells: Cells) -> str:
    """What keeps a column that is largely numbers or dates from being read so, or "" if it is plain text."""
    sample = _sample(cells.values).to_pylist()
    for pattern, kind in (DATE_LIKE, "date"), (NUMBER_LIKE, "number"):
        if 2 * len(list(filter(_matcher(pattern), sample))) >= len(sample):
            values = _present(cells).values
            if (odd := pc.invert(matches(values, pattern))).true_count:
                return f"{_first(cells, odd)}, which is not a {kind}: correct it, or leave it empty"
            if kind == "date":
                return f"its dates are impossible, short of a century or mixed in form ({_forms(cells, values)})"
            if (code := matches(values, _CODE)).true_count:
                return f"{_first(cells, code)}, which is a code and not a quantity"
            return f"its numbers are codes, or are not all written in one way ({_forms(cells, values)})"
    return ""


def _forms(cells: Cells, values: Array) -> str:
    """The first cell of each of the first few shapes."""
    shapes = pc.replace_substring_regex(values, r"\d+", "0")
    return "; ".join(_first(cells, pc.equal(shapes, shape)) for shape in pc.unique(shapes).drop_null()[:3])
