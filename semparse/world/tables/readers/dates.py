"""Reads a column of dates, with the day first or the month first as far as each fits it."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from semparse.world.names import ISO_DATE, date_at
from semparse.world.tables.arrays import Array, among, every, matches, some
from semparse.world.tables.headers import WORDS
from semparse.world.tables.raw import Cells, Readings

_CLOCK = r"(?:,? (?P<H>\d\d?):(?P<M>\d\d)(?::(?P<S>\d\d))?(?: ?(?P<half>[AaPp])[Mm])?)?"
_OFFSET = r"[-+]\d\d:?\d\d"
_DATES = [
    ("", r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)"),
    ("d", r"(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.](?P<y>\d{4})"),
    ("m", r"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/](?P<y>\d{4})"),
    ("", r"(?P<d>\d\d?)[- ](?P<m>[A-Za-z]{3,9})\.?[- ](?P<y>\d{4})"),
    ("", r"(?P<m>[A-Za-z]{3,9})\.? (?P<d>\d\d?),? (?P<y>\d{4})"),
]
DATE_LIKE = r"\d{1,4}[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d{1,4}(?:[T, ].*)?|[A-Za-z]{3,9}\.? \d\d?,? \d{4}.*"


def read_dates(cells: Cells, sample: Array) -> Readings:
    readings = {}
    for way, pattern in [("", ISO_DATE), *[(way, pattern + _CLOCK) for way, pattern in _DATES]]:
        if every(matches(sample, pattern)) and every(matches(cells.values, pattern)):
            try:
                iso = cells.values if pattern is ISO_DATE else _as_iso(cells.values, pattern)
                seconds = _seconds(iso)
                for extreme in filter(None, pc.min_max(seconds).as_py().values()):
                    date_at(extreme)  # Arrow has years that Python lacks, such as 0
            except (pa.ArrowInvalid, OverflowError):  # no such day
                continue
            readings[way] = Cells("date", seconds, cells.at, local=_local(iso))
            if not way:
                break
    return readings


def _as_iso(values: Array, pattern: str) -> Array:
    parts = pc.extract_regex(values, f"^{pattern}$")
    y, m, d, hour, minute, second, half = (pc.struct_field(parts, name) for name in (*"ymdHMS", "half"))
    if not every(pc.ascii_is_decimal(m)):
        spellings = [month[:length] for length in (3, 4, 9) for month in WORDS["months"]]
        numbers = pa.array([str(at % 12 + 1) for at in range(len(spellings))])
        m = pc.coalesce(numbers.take(pc.index_in(pc.utf8_lower(m), pa.array(spellings))), m)
    hour = pc.utf8_lpad(hour, 1, "0").cast(pa.int64())
    hour = pc.if_else(pc.and_(pc.not_equal(half, ""), pc.equal(hour, 12)), 0, hour)
    hour = pc.if_else(among(half, ["p"]), pc.add(hour, 12), hour).cast(pa.string())
    m, d, *clock = (pc.utf8_lpad(part, 2, "0") for part in (m, d, hour, minute, second))
    join = pc.binary_join_element_wise
    return join(join(y, m, d, "-"), join(*clock, ":"), " ")


def _local(iso: Array) -> Array | None:
    if pc.max(pc.binary_length(iso)).as_py() <= len("0000-00-00 00:00:00") or not some(matches(iso, f".*:.*{_OFFSET}")):
        return None
    return _seconds(pc.replace_substring_regex(iso, f"(?:Z|{_OFFSET})$", ""))


def _seconds(iso: Array) -> Array:
    if pc.max(pc.binary_length(iso)).as_py() > len("0000-00-00 00:00"):
        iso = pc.replace_substring_regex(iso, r"\.\d+", "")
    try:
        return iso.cast(pa.timestamp("s")).cast(pa.int64())
    except pa.ArrowInvalid:
        return iso.cast(pa.timestamp("s", "UTC")).cast(pa.int64())
