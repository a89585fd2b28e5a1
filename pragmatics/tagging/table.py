"""Turns of talk, and the table that holds them: plain tab-separated text, or what a spreadsheet saves."""

from __future__ import annotations

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError, SourceError, suggest
from semparse.files import read_text
from semparse.source import NOT_UTF8, UNDECODED, Source

_SEPARATORS = "\t,;|"
_PREAMBLE = 20  # how many lines are searched for the header
_QUOTED = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')  # a whole cell


class Turn(NamedTuple):
    conversation: str
    speaker: str
    text: str
    label: str | None = None


def conversations(turns: Sequence[Turn]) -> list[list[int]]:
    """The positions of each conversation's turns. They need not be next to each other."""
    positions = defaultdict(list)
    for at, turn in enumerate(turns):
        positions[turn.conversation].append(at)
    return list(positions.values())


def read_turns(path: str | Path, *, labelled: bool = True) -> list[Turn]:
    """A table's rows, in order. Unless `labelled`, the label column is not read, and need not be there."""
    source = Source(read_text(Path(path)), str(path))
    if stray := UNDECODED.search(source.text):
        raise source.error(stray.start(), NOT_UTF8)
    lines, wanted = source.text.split("\n"), Turn._fields if labelled else Turn._fields[:-1]

    def fault(number: int, reason: str) -> SourceError:
        return source.error(source.line_starts[number], reason)

    top, separator, header = _header(lines, wanted, str(path))
    for name in wanted:
        if header.count(name) > 1:
            raise fault(top, f"two columns are named '{name}'")
    places = [header.index(name) for name in wanted]
    turns = []
    for number, cells in _rows(source, lines, top + 1, separator):
        if not any(cells) or {*wanted} <= {*map(str.casefold, cells)}:  # a header again: tables were joined
            continue
        if len(cells) <= max(places) or any(cells[len(header) :]):
            raise fault(number, f"expected {len(header)} cells, as in the header, but this row has {len(cells)}")
        values = [cells[place] for place in places]
        for name, value in zip(wanted, values, strict=True):
            if not value and name != "text":
                raise fault(number, f"this row has no {name}")
        turns.append(Turn(*values))
    return turns


def _header(lines: list[str], wanted: Sequence[str], name: str) -> tuple[int, str, list[str]]:
    """Its line, which may follow a title; the separator that makes it name the columns; and its names."""
    candidates = [
        (number, separator, [cell.strip().strip('"').strip().casefold() for cell in line.split(separator)])
        for number, line in enumerate(lines[:_PREAMBLE])
        for separator in _SEPARATORS
    ]
    best = max(candidates, key=lambda candidate: len(set(wanted) & set(candidate[2])))
    missing = [column for column in wanted if column not in best[2]]
    if len(missing) == len(wanted):
        raise SemparseError(f"'{name}' needs a header that names its columns, with tabs between: {', '.join(wanted)}")
    if missing:
        hint = suggest(missing[0], set(best[2]) - {*Turn._fields, ""})
        raise SemparseError(f"{name}:{best[0] + 1}: there is no column '{missing[0]}'{hint}")
    return best


def _rows(source: Source, lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The line where each row begins, from 0, and its cells."""
    if separator == "\t" and not _from_spreadsheet("\n".join(lines[start - 1 :])):
        for number, line in enumerate(lines[start:], start):
            yield number, [cell.strip() for cell in line.split("\t")]
        return
    reader = csv.reader(
        (line + "\n" for line in lines[start:]), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = start
    try:
        for row in reader:
            yield number, [cell.strip() for cell in row]
            number = start + reader.line_num
    except csv.Error as error:
        raise source.error(source.line_starts[number], f"this row's quotes do not pair up: {error}") from None


def _from_spreadsheet(table: str) -> bool:
    """Between tabs a quote is a character like any other, unless all of them stand as a spreadsheet puts them."""
    bare, quoted = _QUOTED.sub("", table), _QUOTED.findall(table)
    if '"' in bare:
        return False
    for_commas = bool(quoted) and "," not in bare and all("," in cell for cell in quoted)
    return for_commas or table.startswith('"') or any('""' in cell or "\n" in cell for cell in quoted)
