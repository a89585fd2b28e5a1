"""`semparse mark`: for each answer in a table, whether it is equivalent to the model answer, or else what is wrong."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from semparse.api.entailment import TIMEOUT
from semparse.authoring.marking import Mark, Marker, Submission, read_answers, read_exercises
from semparse.commands.options import seconds
from semparse.render import json_line, printable
from semparse.render.table import csv_text
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exercises", metavar="EXERCISES", help="a file of exercises and their model answers")
    add("answers", metavar="ANSWERS", help="a CSV file or a workbook")
    add("--timeout", type=seconds, default=TIMEOUT, metavar="SECONDS", help=f"for each proof (default {TIMEOUT:g})")
    output = parser.add_mutually_exclusive_group().add_argument
    output("--format", choices=("text", "csv"), default="text", help="csv has a row for each answer")
    output("--json", action="store_true", help="one JSON object for each answer")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    exercises = read_exercises(Path(options.exercises))
    submissions, marker = read_answers(Path(options.answers), exercises.answers), Marker(exercises, options.timeout)
    marked = ((each, marker.mark(each.exercise, each.answer)) for each in submissions)
    if options.json:
        for submission, mark in marked:
            print(json_line(submission._asdict() | mark._asdict()))
    elif options.format == "csv":
        print(csv_text([*Submission._fields, *Mark._fields], [(*submission, *mark) for submission, mark in marked]))
    else:
        students = list(dict.fromkeys(each.student for each in submissions))
        for student, rows in groupby(
            sorted(marked, key=lambda row: students.index(row[0].student)), lambda row: row[0].student
        ):
            print("\n".join(map(printable, _report(student, list(rows)))))
    return 0


def _report(student: str, marked: list[tuple[Submission, Mark]]) -> list[str]:
    verdicts = Counter(mark.verdict for _, mark in marked)
    undecided = f", and {verdicts['unknown']} to mark yourself" if verdicts["unknown"] else ""
    lines = [f"{student}: {verdicts['equivalent']} of {len(marked)} equivalent{undecided}"]
    for submission, mark in marked:
        if mark.verdict != "equivalent":
            lines.append(f"  {submission.exercise}. {': '.join(filter(None, [mark.verdict, submission.answer]))}")
            lines += [f"     {each}" for each in (mark.note, *(mark.world or "").split("\n")) if each]
    return lines
