"""What Parseval ignores and what it takes to be equal, and the reader of EVALB's parameter files."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from semparse.errors import suggest
from semparse.files import read_text
from semparse.learn.treebank import TRACE
from semparse.source import Source

Pairs = frozenset[frozenset[str]]

_LINE = re.compile(r"^[^\S\n]*([^\s#]\S*)(.*)", re.MULTILINE)
_NUMBERS = ("CUTOFF_LEN", "LABELED", "DEBUG", "MAX_ERROR")
_VALUES = dict.fromkeys([*_NUMBERS, "DELETE_LABEL", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL"], 1)
_VALUES |= {"EQ_LABEL": 2, "EQ_WORD": 2}


@dataclass(frozen=True)
class Parameters:
    """The defaults are EVALB's customary ones, with every usual name for the root."""

    cutoff: int = 40
    labelled: bool = True
    deleted: frozenset[str] = frozenset({"", "ROOT", "TOP", "S1", TRACE, ",", ":", "``", "''", "."})
    uncounted: frozenset[str] = frozenset({TRACE})  # tags that add nothing to a sentence's length
    quotes: frozenset[str] = frozenset()  # tags under which a quotation mark may be deleted from one tree only
    equal_labels: Pairs = frozenset({frozenset({"ADVP", "PRT"})})
    equal_words: Pairs = frozenset()
    # EVALB leaves out a sentence whose parse has no word to score, or has a word mistaken for punctuation,
    # which flatters the parser. Otherwise the first is a failed parse, and gold tags say what is punctuation.
    as_evalb: bool = False


def read_parameters(path: str | Path) -> Parameters:
    """A `.prm` file: each line is a key and its values. Nothing is ignored unless the file says so."""
    source = Source(read_text(Path(path)), str(path))
    given: dict[str, list[list[str]]] = defaultdict(list)
    for line in _LINE.finditer(source.text):
        key, values = line[1], line[2].split()
        if key not in _VALUES:
            raise source.error(line.start(1), f"unknown parameter '{key[:30]}'{suggest(key, _VALUES)}")
        values, rest = values[: _VALUES[key]], values[_VALUES[key] :]
        if len(values) < _VALUES[key] or (rest and not rest[0].startswith("#")):
            raise source.error(line.start(1), f"expected {'two values' if _VALUES[key] > 1 else 'one value'} for {key}")
        if key in _NUMBERS and not values[0].isdecimal():
            raise source.error(line.start(1), f"expected a whole number for {key}")
        given[key].append(values)
    if not given:
        raise source.error(0, "expected at least one parameter, such as LABELED 1")

    def labels(key: str) -> frozenset[str]:
        return frozenset(label for (label,) in given[key])

    def number(key: str, default: int) -> int:
        return int(given[key][-1][0]) if given[key] else default

    return Parameters(
        cutoff=number("CUTOFF_LEN", Parameters.cutoff),
        labelled=bool(number("LABELED", Parameters.labelled)),
        deleted=labels("DELETE_LABEL"),
        uncounted=labels("DELETE_LABEL_FOR_LENGTH"),
        quotes=labels("QUOTE_LABEL"),
        equal_labels=frozenset(map(frozenset, given["EQ_LABEL"])),
        equal_words=frozenset(map(frozenset, given["EQ_WORD"])),
        as_evalb=True,
    )
