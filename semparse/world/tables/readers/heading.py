"""Finds a CSV file's separator, and the line that names its columns, from its first lines."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.source import plain
from semparse.world.names import ISO_DATE
from semparse.world.tables.headers import WORDS, symbol
from semparse.world.tables.readers.cells import looks_like_value

_SEPARATORS = "\t;,|"
_LEAST_LINES, _BYTES, _MOST_ROWS = 10, 2**17, 100
_DECLARED = re.compile(r'"?sep=([ !#-~\t])', re.IGNORECASE)
_VALUE = re.compile(rf"-?\d+(?:[.,]\d+)?|{ISO_DATE}")
_SPACED = rf"(?=[^\n]*?\S  ++\S)[^\n{_SEPARATORS}]++"  # a line with a wide gap and no separator
_MISTAKES = {
    r"(?i)\s*<(?:!doctype|html|\?xml)": "this is a web page or XML: save the table as CSV",
    r'\s*(?:\[\s*)?\{\s*"': "this is JSON: end its name in .json",
    rf"\s*+(?:\S[^\n]*\n *-+ +-[- ]*\r?\n|{_SPACED}\n{_SPACED}(?:\n|$))": (
        "the columns are lined up with spaces: save the table as CSV"
    ),
    r"['‘“][^\n,;]*['’”][,;] ?['‘“]": 'the cells have the wrong quotes: use straight double ones (")',
    r'(?:"[^"\n,;]+[,;]\S[^\n"]*"\r?\n){3}': "each line is one quoted cell: split the text into columns",
}


class Heading(NamedTuple):
    separator: str
    names: list[str]
    line: int
    """The number of its last line, as a quoted cell may take several."""
    start: int
    """The offset of the first byte below it."""


class _Line(NamedTuple):
    end: int
    cells: list[str]
    block: int
    """How many blank rows are above it."""
    filled: int


def find_heading(path: Path, data: bytes) -> Heading:
    first_lines = _first_lines(data)
    head = b"".join(first_lines).decode(errors="replace")
    for pattern, cause in _MISTAKES.items():
        if re.match(pattern, head):
            raise SemparseError(f"{path}: {cause}")
    separator = _separator(head)
    header = _header(path, _lines(head, separator))
    if values := _values(header):
        raise SemparseError(f"{path}:{header.end}: expected a name for each column, found the value '{values[0]}'")
    return Heading(separator, header.cells, header.end, sum(map(len, first_lines[: header.end])))


def _first_lines(data: bytes) -> list[bytes]:
    size = _BYTES
    while size < len(data) and len(data[:size].splitlines()) <= _LEAST_LINES:
        size *= 4
    return data[:size].splitlines(keepends=True)[: None if size >= len(data) else -1]


def _lines(text: str, separator: str) -> list[_Line]:
    """The first few that are not blank, nor a `sep=` line, nor the `#TYPE` of PowerShell."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines: list[_Line] = []
    blanks = 0
    for row in takewhile(lambda _: len(lines) < _MOST_ROWS, reader):
        cells = [" ".join(plain(cell).split()) for cell in row]
        if any(cells) and (lines or not cells[0].lower().startswith(("sep=", "#type "))):
            lines.append(_Line(reader.line_num, cells, blanks, sum(map(bool, cells))))
        else:
            blanks += 1
    return lines


def _separator(head: str) -> str:
    """The one that cuts most lines alike. `csv.Sniffer` is misled by a title, and by decimal commas."""
    if declared := _DECLARED.match(head):
        return declared[1]
    cut = {separator: _lines(head, separator) for separator in _SEPARATORS if separator in head}

    def agreement(separator: str) -> tuple[int, int]:
        widths = Counter(len(line.cells) for line in cut[separator])
        cuts = [(times, width) for width, times in widths.items() if width > 1 and 2 * times > widths[1]]
        return max(cuts, default=(0, 0))

    if not cut or not agreement(best := max(cut, key=agreement))[0]:
        return ","
    # A list of names, some with a semicolon, under a header that has none
    return "," if len(cut[best][0].cells) == len(cut[best][-1].cells) == 1 else best


def _header(path: Path, lines: list[_Line]) -> _Line:
    """The first line that is about as full as any, unless it has a rival. What stands above it is a title."""
    if not lines:
        raise SemparseError(f"{path}: the file is empty: expected a line of column names")
    width = Counter(len(line.cells) for line in lines).most_common(1)[0][0]
    fullest = max(line.filled for line in lines if len(line.cells) == width)
    at = next(at for at, line in enumerate(lines) if line.filled + (fullest > 3 or not line.cells[0]) >= fullest)
    full, below = lines[at], lines[at + 1 :]
    if below and below[0].block > full.block:  # it may be a title that is as wide as the table
        second = _evidence(below[0], below[1:]) > _evidence(full, below) and below[0].filled >= full.filled
        return below[0] if second else full
    # A header that leaves columns unnamed is less full than a row may be.
    widths = (width, width - 1) if _values(full) else (width,)
    rivals = [n for n in range(at) if lines[n].block == full.block and _may_head(lines[n], widths)]
    if not rivals:
        return full
    first = max(rivals, key=lambda n: _evidence(lines[n], lines[n + 1 :]))
    rival, own, theirs = lines[first], _evidence(full, below), _evidence(lines[first], lines[first + 1 :])
    if own != theirs:
        return full if own > theirs else rival
    usual = [n for n in range(width) if 2 * sum(any(line.cells[n : n + 1]) for line in below) > len(below)]
    if all(any(rival.cells[n : n + 1]) for n in usual):
        return rival
    if 2 * rival.filled <= full.filled:
        return full
    fix = "give each column a name, or delete the title"
    raise SemparseError(f"{path}: cannot tell whether line {rival.end} or {full.end} names the columns: {fix}")


def _may_head(line: _Line, widths: Sequence[int]) -> bool:
    return len(line.cells) in widths and line.filled > 1 and not _values(line) and not line.cells[0].endswith(":")


def _values(line: _Line) -> list[str]:
    """The cells that cannot be names of columns. A rising series can: there may be a column for each year."""
    values = [cell for cell in line.cells if _VALUE.fullmatch(cell)]
    series = 1 < len(values) < line.filled and all((len(a), a) < (len(b), b) for a, b in pairwise(values))
    return [] if series else values


def _evidence(line: _Line, below: list[_Line]) -> int:
    """For its being the header: it stands over values, and has a word such as `name`. A value counts against it."""
    if _values(line):
        return -1
    known = any(symbol(cell) in WORDS["label"] or symbol(cell) == WORDS["key"][0] for cell in line.cells)
    return known + stands_over_values(line.cells, [each.cells for each in below])


def stands_over_values(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row has no number or date, but has a word above a column that has nothing else."""
    for at, cell in enumerate(() if any(map(looks_like_value, row)) else row):
        under = (each[at] for each in below if at < len(each) and each[at] and each[at].lower() not in WORDS["missing"])
        if cell and cell.lower() not in WORDS["missing"] and {*map(looks_like_value, islice(under, 20))} == {True}:
            return True
    return False
