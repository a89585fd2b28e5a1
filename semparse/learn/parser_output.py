"""Reads a parser's output to be scored: trees in brackets, or the JSON Lines of `semparse parse --json`."""

from __future__ import annotations

import json
import re
from pathlib import Path

from semparse.errors import SourceError
from semparse.files import read_text
from semparse.learn.parseval import ParserOutput
from semparse.learn.treebank import entries
from semparse.source import Place, Source
from semparse.tree import Tree

_LINE = re.compile(r"\S.*")


def read_parses(path: str | Path, expected: int) -> list[ParserOutput]:
    """If the file has a line for each of the `expected` sentences, a line may be blank or hold several fragments."""
    source = Source(read_text(Path(path)), str(path))
    if source.text.lstrip().startswith("{"):
        return [_best(source, line) for line in _LINE.finditer(source.text)]
    found = list(entries(source))
    lines = source.text.removesuffix("\n").split("\n")
    fits = len(lines) >= expected and not any(map(str.strip, lines[expected:]))
    if not fits or any("\n" in source.text[start:end] for _, start, end in found):
        return [tree for tree, _, _ in found]
    by_line: list[list[Tree]] = [[] for _ in range(expected)]
    for tree, start, _ in found:
        by_line[Place(source, start).line - 1].append(tree)
    return [*by_line]


def _best(source: Source, line: re.Match[str]) -> ParserOutput:
    try:
        parses = json.loads(line[0])["parses"]
        return [each.tree for each in entries(Source(parses[0]["tree"], ""))] if parses else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, SourceError):
        raise source.error(line.start(), "expected a line of 'semparse parse --json', with its \"parses\"") from None
