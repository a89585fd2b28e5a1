"""Treebanks in CoNLL-U: their dependency trees, or the tags in one column."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from semparse.errors import SemparseError
from semparse.files import text_lines
from semparse.source import NOT_UTF8, UNDECODED

_VALENCY = ("obj", "iobj", "ccomp", "xcomp", "compound:prt", "aux:pass")

Row = dict[str, Any]  # a word's fields; its `line`; and its `cells` as written, by name and by number


class DependencyTree(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]  # counted from 0; the root's is -1
    relations: tuple[str, ...]

    @property
    def supertags(self) -> list[str]:
        """Each word's tag, relation and valency: `VBZ root obj`."""
        below = set(zip(self.heads, self.relations, strict=True))
        return [
            " ".join([tag, relation, *[each for each in _VALENCY if (at, each) in below]])
            for at, (tag, relation) in enumerate(zip(self.tags, self.relations, strict=True))
        ]

    def without(self, unwanted: Callable[[int], bool]) -> DependencyTree:
        """Without some words, of those that have no dependents and are not the root."""
        kept = [at for at, head in enumerate(self.heads) if head < 0 or at in self.heads or not unwanted(at)]
        moved = {old: new for new, old in enumerate(kept)}
        rows = [(self.words[at], self.tags[at], moved.get(self.heads[at], -1), self.relations[at]) for at in kept]
        return DependencyTree(*zip(*rows, strict=True))


def read_dependencies(path: Path) -> Iterator[DependencyTree]:
    """As the tokeniser would give them, so without the hyphens inside words."""
    for rows in read_conllu(path):
        for row in rows:
            if row.get("head") not in range(len(rows) + 1) or row.get("deprel", "_") == "_":
                raise SemparseError(f"{path}:{row['line']}: this word has no head in its sentence, or no relation")
        columns = [(r["form"], r.get("xpos") or r.get("upos", "_"), r["head"] - 1, r["deprel"]) for r in rows]
        joined = {r["id"] for r in rows if (r.get("misc") or {}).get("SpaceAfter") == "No"}
        hyphens = {at for at, row in enumerate(rows) if row["form"] == "-" and {at, at + 1} <= joined}
        yield DependencyTree(*zip(*columns, strict=True)).without(hyphens.__contains__)


def read_tagged(path: str | Path, column: str = "upos") -> list[list[tuple[str, str]]]:
    """Each sentence's words and tags. `column` is a name or number, or else a key in MISC, whose default is `O`."""
    sentences = [[(row["form"], _cell(row, column), row["line"]) for row in rows] for rows in read_conllu(Path(path))]
    words = [word for sentence in sentences for word in sentence]
    if not any(tag for _, tag, _ in words):
        raise SemparseError(f"no word in '{path}' has a tag in a column or MISC key '{column}'")
    for form, tag, line in words if column.lower() in ("upos", "xpos", "4", "5") else ():
        if not tag:
            raise SemparseError(f"{path}:{line}: '{form}' has no tag in the column '{column}'")
    return [[(form, tag or "O") for form, tag, _ in sentence] for sentence in sentences]


def _cell(row: Row, column: str) -> str | None:
    cells, misc = row["cells"], row.get("misc") or {}
    value = cells.get(column.lower()) or next((misc[key] for key in misc if key.lower() == column.lower()), None)
    return None if value == "_" else value


def read_conllu(path: Path) -> Iterator[list[Row]]:
    """Each sentence's words, without multiword tokens and empty nodes. A `.gz` file is unpacked."""
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS

    fields: Sequence[str] = DEFAULT_FIELDS
    rows: list[Row] = []
    for number, line in enumerate(chain(map(str.strip, text_lines(path)), [""]), 1):
        if declared := re.match(r"#\s*global\.columns\s*=(.*)", line):  # CoNLL-U Plus
            fields = declared[1].lower().split()
        elif line and line[0] != "#":
            try:
                rows += _word(line, number, fields, len(rows) + 1)
            except (ParseException, ValueError) as error:
                raise SemparseError(f"{path}:{number}: {error}") from None
        elif not line and rows:
            yield rows
            rows = []


def _word(line: str, number: int, fields: Sequence[str], expected: int) -> list[Row]:
    """The word on a line, if it has one."""
    from conllu.parser import DEFAULT_FIELD_PARSERS, parse_line

    cells = line.split("\t") if "\t" in line else re.split(" {2,}", line)
    if UNDECODED.search(line):
        raise ValueError(NOT_UTF8)
    if len(cells) < len(fields):
        raise ValueError(f"expected {len(fields)} columns with tabs between, but this line has {len(cells)}")
    row = parse_line(line, fields, {name: DEFAULT_FIELD_PARSERS[name] for name in ("id", "xpos", "head", "misc")})
    if isinstance(row.setdefault("id", expected), tuple):
        return []
    if row["id"] != expected:
        raise ValueError(f"expected word {expected} of a sentence; a blank line ends each sentence")
    if not row.get("form"):
        raise ValueError("this word has no FORM")
    named = dict(zip(fields, cells, strict=False)) | {str(at): cell for at, cell in enumerate(cells, 1)}
    return [{**row, "line": number, "cells": named}]
