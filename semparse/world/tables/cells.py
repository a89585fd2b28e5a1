"""Finds the numbers, dates and flags among columns of text.

A column has one kind, and one way of writing it. Where it can be read two ways (`1,234`, `03/04/2020`), the file's
other columns settle it. Otherwise it stays text with a doubt, which is raised if a formula calculates with it.

Cost: a sample rules most kinds out, and a column that repeats itself is examined by its distinct values.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semparse.source import plain
from semparse.world.names import ISO_DATE
from semparse.world.tables.headers import WORDS, ends_in
from semparse.world.tables.sheets import Array, Cells

Readings = dict[str, Cells]
"""The ways to read a column, each under the convention that it takes: a decimal mark, or the first part of a date."""

_SAMPLE = 200
# Given a bare Python value, Arrow searches the disk for optional modules to infer its type. That dwarfs a short column.
_text = partial(pa.scalar, type=pa.string())
_GROUPING = {".": "[, '’]", ",": "[. '’]"}
_UNIT = re.compile(r"[-+−]?((?:[A-Z]{0,2}[$€£¥₹] ?)?)[-+−]?[\d.,'’ ]*\d( ?[$€£¥₹%]| [^\d\s]{1,5}|)")
_CLOCK = r"(?:,? (?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d))?(?: ?(?P<half>[AaPp])[Mm])?)?"
_DATES = [
    ("", r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)"),
    ("d", r"(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.](?P<y>\d{4})"),
    ("m", r"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/](?P<y>\d{4})"),
    ("", r"(?P<d>\d\d?)[- ](?P<m>[A-Za-z]{3,9})\.?[- ](?P<y>\d{4})"),
    ("", r"(?P<m>[A-Za-z]{3,9})\.? (?P<d>\d\d?),? (?P<y>\d{4})"),
]
_DATE_LIKE = r"\d{1,4}[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d{1,4}(?:[T, ].*)?|[A-Za-z]{3,9}\.? \d\d?,? \d{4}.*"
_MONEY = "[A-Z]{0,2}[$€£¥₹]"
_NUMBER_LIKE = (
    rf"[-+−(]?(?:{_MONEY} *)?[-−(]?[.,]?\d[\d.,'’ ]*(?:[eE][-+]?\d+)?\)? ?[^\d\s]{{0,5}}|{_MONEY} *-|- +{_MONEY}"
)
# A spreadsheet's accounting format has a loss in brackets, a dash for 0, and spaces after the currency's sign.
_ACCOUNTING = [
    (rf"^({_MONEY}|) *\(([^()]+)\)$", r"-\1\2"),
    (rf"^({_MONEY}) *-$", r"\10"),
    (rf"^- +({_MONEY})$", r"0 \1"),
    (rf"({_MONEY}) +", r"\1"),
]
_FLAG_LIKE = f"(?i:{'|'.join(WORDS['yes'] + WORDS['no'])})"
_CODE = r"-?0\d.*|\d{16,}"  # a leading zero, or more digits than a double keeps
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
    if not _all(pc.string_is_ascii(values)):
        values = _plain_texts(values)
    if _some(pc.starts_with(values[:_SAMPLE], '="')):  # which keeps a spreadsheet from dropping leading zeros
        values = pc.replace_substring_regex(values, '^="([^"]*)"$', r"\1")
    values = pc.utf8_trim_whitespace(values)
    return Cells("text", _without(values, pc.equal(values, _text(""))), at)


def looks_like_value(cell: str) -> bool:
    """Whether one cell might be a number or a date."""
    return bool(_matcher(f"{_NUMBER_LIKE}|{_DATE_LIKE}")(cell))


def _matcher(pattern: str) -> Callable[[str], object]:
    """As `_matches`, for a few short cells: Arrow compiles a pattern anew each time."""
    return re.compile(f"(?=.{{0,80}}$)(?:{pattern})", re.ASCII).fullmatch


def _plain_texts(values: Array) -> Array:
    """Arrow's own NFC leaves accents apart, so Python mends the few values that have a mark or an odd space."""
    odd = pc.fill_null(pc.match_substring_regex(values, r"[\pM\p{Cf}\x{1100}-\x{11ff}]|[^\PZ ]"), False)
    mended = list(map(plain, values.filter(odd).to_pylist()))
    return pc.replace_with_mask(values, odd, pa.array(mended, values.type)) if mended else values


def _all(mask: Array) -> bool:
    return bool(pc.all(mask, min_count=0).as_py())


def _some(mask: Array) -> bool:
    return bool(pc.any(mask).as_py())


def _matches(values: Array, pattern: str) -> Array:
    return pc.match_substring_regex(values, f"^(?:{pattern})$")


def _among(values: Array, words: list[str]) -> Array:
    return pc.is_in(pc.utf8_lower(values), pa.array(words, pa.string()))


def _without(values: Array, unwanted: Array) -> Array:
    return pc.if_else(unwanted, _text(None), values) if _some(unwanted) else values


def _sample(values: Array) -> Array:
    present = values.drop_null()
    return present.take(np.arange(0, len(present), len(present) // _SAMPLE + 1))


def _readings(name: str, cells: Cells) -> Readings:
    if cells.kind != "text":
        return {"": cells}
    if cells.values.null_count == len(cells.values):
        return {"": cells._replace(kind="empty")}
    if ends_in(name, WORDS["digits"]):
        return {}
    sample = _sample(cells.values)
    sample = sample.filter(pc.invert(_among(sample, WORDS["missing"])))
    texts = sample.to_pylist()
    for likely, read in (_FLAG_LIKE, _flags), (_DATE_LIKE, _dates), (_NUMBER_LIKE, _numbers), (_NUMBER_LIKE, _accounts):
        if (
            texts
            and all(map(_matcher(likely), texts))
            and (found := read(cells, sample) or read(_present(cells), sample))
        ):
            return {"": _day_numbers(cells)} if ends_in(name, WORDS["dates"]) and _are_days(found) else found
    return {}


def _are_days(readings: Readings) -> bool:
    """Whether they may be a spreadsheet's dates, from 1954 to 2064, that have lost their format."""
    cells = next(iter(readings.values()))
    return cells.kind == "number" and _all(pc.and_(pc.greater(cells.values, 20_000), pc.less(cells.values, 60_000)))


def _day_numbers(cells: Cells) -> Cells:
    first = _first(cells, cells.values.is_valid())
    return cells._replace(doubt=f"{first}, a spreadsheet's number for a day: format the column as dates")


def _present(cells: Cells) -> Cells:
    return cells._replace(values=_without(cells.values, _among(cells.values, WORDS["missing"])))


def _flags(cells: Cells, sample: Array) -> Readings:
    words = pc.unique(pc.utf8_lower(cells.values)).drop_null().to_pylist()
    lone_letter = len(words) == 1 and len(words[0]) == 1  # a column of F alone is no answer to a question
    return {"": cells._replace(kind="flag")} if {*words} <= {*WORDS["yes"], *WORDS["no"]} and not lone_letter else {}


def _numbers(cells: Cells, sample: Array) -> Readings:
    values = cells.values
    units = {found.groups() if (found := _UNIT.fullmatch(text)) else ("", "") for text in sample.to_pylist()}
    if len(units - {("", "")}) > 1:
        return {}
    for unit in filter(None, max(units)):
        values = pc.replace_substring(values, unit, "", max_replacements=1)
    readings, shared = {}, "".join(max(units)).strip()
    for mark, grouping in _GROUPING.items():
        number = rf"(?:(?:0|[1-9]\d{{0,14}})(?:\{mark}\d*)?|\{mark}\d+)(?:[eE][-+]?\d\d?)?"
        grouped = rf"[1-9]\d{{0,2}}(?:{grouping}\d\d)*(?:{grouping}\d{{3}}){{1,4}}(?:\{mark}\d+)?"
        pattern = f"[-+−]?(?:{number}|{grouped})"
        if not _all(_matches(values.slice(0, _SAMPLE), pattern)):
            continue
        numbers = _plain_numbers(values) if mark == "." else None
        if numbers is not None and not _some(pc.match_substring(values, ".")):
            return {"": Cells("number", numbers, cells.at, unit=shared)}
        if numbers is None and _all(_matches(values, pattern)):
            digits = pc.replace_substring_regex(values, rf"{grouping}|^\+", "")
            numbers = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-").cast(pa.float64())
        if numbers is not None:
            readings[mark] = Cells("number", numbers, cells.at, unit=shared)
    return _unless_alike(readings)


def _accounts(cells: Cells, sample: Array) -> Readings:
    values = cells.values
    if _all(pc.starts_with(values, "(")) and not _some(pc.match_substring_regex(values, _MONEY)):
        return {}  # as years and footnotes may be
    for pattern, usual in _ACCOUNTING:
        values, sample = (pc.replace_substring_regex(each, pattern, usual) for each in (values, sample))
    return _numbers(cells._replace(values=values), sample)


def _plain_numbers(values: Array) -> Array | None:
    """The commonest case, without a pattern: Arrow reads them all, and none has a leading zero or too many digits."""
    try:
        numbers = values.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    padded = _some(pc.and_(pc.greater_equal(values, _text("00")), pc.less(values, _text("0:"))))  # ":" follows "9"
    return numbers if not padded and _all(pc.less(pc.abs(numbers), pa.scalar(1e15, pa.float64()))) else None


def _dates(cells: Cells, sample: Array) -> Readings:
    readings = {}
    for way, pattern in [("", ISO_DATE), *[(way, pattern + _CLOCK) for way, pattern in _DATES]]:
        if _all(_matches(sample, pattern)) and _all(_matches(cells.values, pattern)):
            try:
                iso = cells.values if pattern is ISO_DATE else _as_iso(cells.values, pattern)
                readings[way] = Cells("date", _seconds(iso), cells.at)
            except pa.ArrowInvalid:  # no such day
                continue
            if not way:
                break
    return _unless_alike(readings)


def _as_iso(values: Array, pattern: str) -> Array:
    parts = pc.extract_regex(values, f"^{pattern}$")
    y, m, d, hour, minute, second, half = (pc.struct_field(parts, name) for name in (*"ymdHMS", "half"))
    if not _all(pc.ascii_is_decimal(m)):
        spellings = [month[:length] for length in (3, 4, 9) for month in WORDS["months"]]
        numbers = pa.array([str(at % 12 + 1) for at in range(len(spellings))])
        m = pc.coalesce(numbers.take(pc.index_in(pc.utf8_lower(m), pa.array(spellings))), m)
    hour = pc.utf8_lpad(hour, 1, "0").cast(pa.int64())
    hour = pc.if_else(pc.and_(pc.not_equal(half, ""), pc.equal(hour, 12)), 0, hour)
    hour = pc.if_else(_among(half, ["p"]), pc.add(hour, 12), hour).cast(pa.string())
    m, d, *clock = (pc.utf8_lpad(part, 2, "0") for part in (m, d, hour, minute, second))
    join = pc.binary_join_element_wise
    return join(join(y, m, d, "-"), join(*clock, ":"), " ")


def _seconds(iso: Array) -> Array:
    if pc.max(pc.binary_length(iso)).as_py() > len("0000-00-00 00:00"):
        iso = pc.replace_substring_regex(iso, r"\.\d+", "")
    try:
        return iso.cast(pa.timestamp("s")).cast(pa.int64())
    except pa.ArrowInvalid:
        return iso.cast(pa.timestamp("s", "UTC")).cast(pa.int64())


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
    if mark in readings and not _some(pc.match_substring(cells.values, _RIVALS[mark])):
        return readings[mark]
    first, second = readings.values()
    cell = _first(cells, pc.not_equal(first.values, second.values))
    if first.kind == "date":
        return cells._replace(doubt=f"{cell}, which may be day first or month first: write dates as 2020-12-31")
    return cells._replace(doubt=f"{cell}, where the mark may be for decimals or thousands: leave out that of thousands")


def _first(cells: Cells, among: Array) -> str:
    row = pc.index(cells.spread(among), True).as_py()
    return f"row {row + 1} has {cells.spread(cells.values)[row].as_py()!r}"


def _stray(cells: Cells) -> str:
    """What keeps a column that is largely numbers or dates from being read so, or "" if it is plain text."""
    sample = _sample(cells.values).to_pylist()
    for pattern, kind in (_DATE_LIKE, "date"), (_NUMBER_LIKE, "number"):
        if 2 * len(list(filter(_matcher(pattern), sample))) >= len(sample):
            values = _present(cells).values
            if (odd := pc.invert(_matches(values, pattern))).true_count:
                return f"{_first(cells, odd)}, which is not a {kind}: correct it, or leave it empty"
            if kind == "date":
                return f"its dates are impossible, short of a century or mixed in form ({_forms(cells, values)})"
            if (code := _matches(values, _CODE)).true_count:
                return f"{_first(cells, code)}, which is a code and not a quantity"
            return f"its numbers are codes, or are not all written in one way ({_forms(cells, values)})"
    return ""


def _forms(cells: Cells, values: Array) -> str:
    """The first cell of each of the first few shapes."""
    shapes = pc.replace_substring_regex(values, r"\d+", "0")
    return "; ".join(_first(cells, pc.equal(shapes, shape)) for shape in pc.unique(shapes).drop_null()[:3])
