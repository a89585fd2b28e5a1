"""Reads a table of answers: a row for each student and a column for each exercise, or a row for each answer."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from semparse.authoring.marking.exercises import label_of
from semparse.errors import SemparseError, series, suggest
from semparse.files import read_text
from semparse.source import NOT_UTF8, Source
from semparse.world.reader import WORKBOOKS

_Row = tuple[int, list[str]]  # its line, and its cells
_LONG = ("student", "exercise", "answer")
_STUDENT = ("student", "name")


class Submission(NamedTuple):
    student: str
    exercise: str
    answer: str


def read_answers(path: Path, labels: Collection[str]) -> list[Submission]:
    """A column is an exercise's if its header is the label, or begins with it as the exercise does."""
    rows = [(line, cells) for line, cells in _rows(path) if any(map(str.strip, cells))]
    if len(rows) < 2:
        raise SemparseError(f"{path}: expected a row of headers, and then a row of answers")
    (first, headers), *rest = rows
    names = [label_of(each) if label_of(each) in labels else label_of(_first_word(each)) for each in headers]
    for line, cells in rest:
        if any(map(str.strip, cells[len(names) :])):
            raise SemparseError(f"{path}:{line}: there are more cells than headers: put a formula in double quotes")
        cells[:] = [each.strip() for each in (*cells, *[""] * len(names))][: len(names)]
    student = next((at for at, name in enumerate(names) if name in _STUDENT), 0)
    if set(_LONG[1:]) <= set(names):
        return [_submission(path, row, student, names, labels) for row in rest]
    columns = [(at, name) for at, name in enumerate(names) if name in labels and at != student]
    if lacking := [each for each in labels if each not in dict(columns).values()]:
        expected = f"a column for each exercise, or the columns {series(_LONG)}"
        raise SemparseError(f"{path}:{first}: no column is headed {series(lacking, ' or ')}: expected {expected}")
    return [Submission(cells[student], name, cells[at]) for _, cells in rest for at, name in columns]


def _first_word(header: str) -> str:
    return re.split(r"\s", header.strip())[0]


def _submission(path: Path, row: _Row, student: int, names: list[str], labels: Collection[str]) -> Submission:
    line, cells = row
    if (label := label_of(cells[names.index("exercise")])) not in labels:
        raise SemparseError(f"{path}:{line}: there is no exercise '{label}'{suggest(label, labels)}")
    return Submission(cells[student], label, cells[names.index("answer")])


def _rows(path: Path) -> Iterator[_Row]:
    if path.suffix.lower() in WORKBOOKS:
        from semparse.world.tables.readers.csv_files import sheets_of

        yield from enumerate(next(iter(sheets_of(path).values())), 1)
        return
    source = Source(read_text(path), str(path))
    header = source.text.lstrip().partition("\n")[0]
    reader = csv.reader(
        io.StringIO(source.text), delimiter=max(",;\t", key=header.count), skipinitialspace=True, strict=True
    )
    try:
        for cells in reader:
            if source.undecoded and source.is_undecoded("".join(cells)):
                raise csv.Error(NOT_UTF8)
            yield reader.line_num, cells
    except csv.Error as error:
        raise SemparseError(f"{path}:{reader.line_num}: {error}") from None
