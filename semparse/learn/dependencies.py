"""Treebanks in CoNLL-U: their dependency trees, or the tags in one column."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_dict_value, parse_id_value

from semparse.errors import SemparseError
from semparse.files import text_lines
from semparse.limits import WORDS
from semparse.source import NOT_UTF8, has_undecoded

_VALENCY = ("obj", "iobj", "ccomp", "xcomp", "compound:prt", "aux:pass")


class WordLine(NamedTuple):
    line: int
    form: str
    cells: list[str]
    columns: Mapping[str, int]  # the place of each among the cells, by its name in lower case

    def cell(self, name: str) -> str:
        """By a column's name or number, or else by a key in MISC. It is empty where the file has `_` or nothing."""
        name = name.lower()
        at = self.columns.get(name, int(name) - 1 if name.isdecimal() else -1)
        if 0 <= at < len(self.cells):
            value = self.cells[at].strip()
        else:
            misc = ("misc" in self.columns and parse_dict_value(self.cell("misc"))) or {}
            value = next((misc[key] or "" for key in misc if key.lower() == name), "")
        return "" if value == "_" else value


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
        if len(rows) > WORDS.most:
            raise WORDS.error(f"{path}:{rows[0].line}: the sentence has {len(rows):,} words")
        tags = [row.cell("xpos") or row.cell("upos") or "_" for row in rows]
        joined = {at for at, row in enumerate(rows, 1) if row.cell("SpaceAfter") == "No"}
        hyphens = {at for at, row in enumerate(rows) if row.form == "-" and {at, at + 1} <= joined}
        words, relations = (row.form for row in rows), (row.cell("deprel") for row in rows)
        tree = DependencyTree(tuple(words), tuple(tags), _heads(rows, path), tuple(relations))
        yield tree.without(hyphens.__contains__)


def _heads(rows: Sequence[WordLine], path: Path) -> tuple[int, ...]:
    """Counted from 0. Each word's heads lead to the root."""
    numbers = {str(at + 1): at for at in range(-1, len(rows))}
    for row in rows:
        if (head := row.cell("head")) not in numbers:
            reason = f"the column 'head' has {head or '_'!r}, not a number from 0 to {len(rows)}"
            raise SemparseError(f"{path}:{row.line}: this word has no head in its sentence: {reason}")
        if not row.cell("deprel"):
            raise SemparseError(f"{path}:{row.line}: this word has no relation")
    heads = tuple(numbers[row.cell("head")] for row in rows)
    try:
        TopologicalSorter({at: [head] for at, head in enumerate(heads)}).prepare()
    except CycleError as error:
        row = rows[min(error.args[1])]
        raise SemparseError(f"{path}:{row.line}: the heads of '{row.form}' run in a circle") from None
    return heads


def read_tagged(path: str | Path, column: str = "upos") -> list[list[tuple[str, str]]]:
    """Each sentence's words and tags. `column` is a name or number, or else a key in MISC, whose default is `O`."""
    sentences = [[(row.form, row.cell(column), row.line) for row in rows] for rows in read_conllu(Path(path))]
    words = [word for sentence in sentences for word in sentence]
    if not any(tag for _, tag, _ in words):
        raise SemparseError(f"no word in '{path}' has a tag in a column or MISC key '{column}'")
    for form, tag, line in words if column.lower() in ("upos", "xpos", "4", "5") else ():
        if not tag:
            raise SemparseError(f"{path}:{line}: '{form}' has no tag in the column '{column}'")
    return [[(form, tag or "O") for form, tag, _ in sentence] for sentence in sentences]


def read_conllu(path: Path) -> Iterator[list[WordLine]]:
    """Each sentence's words, without multiword tokens and empty nodes. A `.gz` file is unpacked."""
    columns = {name: at for at, name in enumerate(DEFAULT_FIELDS)}
    rows: list[WordLine] = []
    for number, line in enumerate(chain(map(str.strip, text_lines(path)), [""]), 1):
        if not line:
            if rows:
                yield rows
            rows = []
        elif line[0] != "#":
            try:
                rows += _word(line, number, columns, len(rows) + 1)
            except (ParseException, ValueError) as error:
                raise SemparseError(f"{path}:{number}: {error}") from None
        elif declared := re.match(r"#\s*global\.columns\s*=(.*)", line):  # CoNLL-U Plus
            columns = {name: at for at, name in enumerate(declared[1].lower().split())}
            if "form" not in columns or len(columns) < len(declared[1].split()):
                raise SemparseError(f"{path}:{number}: expected each column's name once, and FORM among them")


def _word(line: str, number: int, columns: Mapping[str, int], expected: int) -> list[WordLine]:
    """The word on a line, if it has one."""
    cells = line.split("\t") if "\t" in line else re.split(" {2,}", line)
    if has_undecoded(line):
        raise ValueError(NOT_UTF8)
    if len(cells) < len(columns):
        raise ValueError(f"expected {len(columns)} columns with tabs between, but this line has {len(cells)}")
    if "id" in columns and (given := cells[columns["id"]].strip()) != str(expected):
        if isinstance(parse_id_value(given), tuple):  # a multiword token, or an empty node
            return []
        raise ValueError(f"expected word {expected} of a sentence, found {given!r}; a blank line ends each sentence")
    if not (form := cells[columns["form"]].strip()):
        raise ValueError("this word has no FORM")
    return [WordLine(number, form, cells, columns)]
