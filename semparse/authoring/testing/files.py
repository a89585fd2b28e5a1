"""Suite files: directives, `N : sentence` lines, or JSON Lines."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from semparse.api import World
from semparse.authoring.testing import expectations as expect
from semparse.authoring.testing.cases import Case, Expectation
from semparse.authoring.testing.directives import read_directive
from semparse.authoring.testing.worlds import Worlds
from semparse.errors import SemparseError, SourceError
from semparse.files import read_text
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import TESTS, Statement
from semparse.limits import nesting_limit
from semparse.logic import read_formula
from semparse.source import NOT_UTF8, Source

_BESIDE = (".test", ".jsonl", "_sentences.txt")


def suites_beside(grammar: Path) -> list[Path]:
    return [path for ending in _BESIDE if (path := grammar.with_name(grammar.stem + ending)).is_file()]


def read_suite(path: Path, worlds: Worlds) -> list[Case]:
    """The first line that is no comment tells the kind of file."""
    source = Source(read_text(path), str(path))
    lines = list(TESTS.split(source, "LINE"))
    if not lines:
        raise source.error(0, "expected a test, but the file has none")
    if lines[0].text[0] == "%":
        return [read_directive(directive, worlds) for directive in _directives(source)]
    if path.suffix.lower() == ".jsonl" or lines[0].text[0] == "{":
        return [_json_case(line, worlds) for line in lines]
    return list(map(_counted_case, lines))


def _directives(source: Source) -> list[Statement]:
    """Here each indented line belongs to the directive above it, however far that is indented."""
    directives: list[Statement] = []
    for line in TESTS.split(source):
        if directives and line.text[0] != "%" and source.text[line.start - 1] != "\n":
            directives[-1].block.append(line)
        else:
            directives.append(Statement("test", line, []))
    return directives


def _counted_case(line: SyntaxNode) -> Case:
    count, sentence = (token.text for token in TESTS.parse(line, "counted").children)
    expectation = expect.parses(math.inf if count == "infinite" else int(count))
    return Case(sentence[1:].strip(), line.source.name, line.place.line, [expectation], tokenised=True)


@nesting_limit("a test")
def _json_case(line: SyntaxNode, worlds: Worlds) -> Case:
    place, text = line.place, line.text
    if line.source.is_undecoded(text):
        raise line.error(NOT_UTF8)
    try:
        fields = json.loads(text)
        if not isinstance(fields, dict) or not isinstance(fields.get("sentence"), str):
            raise SemparseError('expected an object with a string under "sentence"')
        expectations, own = list(_json_expectations(fields)), fields.get("world")
        world = None if own is None or isinstance(own, str) else World.from_dict(own)
    except json.JSONDecodeError as error:
        raise line.source.error(place.offset + error.pos, f"this is not JSON: {error.msg.lower()}") from None
    except ValueError:
        raise place.error("this line has a number that is too long") from None
    except SourceError as error:
        raise place.error(f"in the formula, {error.reason}") from None
    except SemparseError as error:
        raise place.error(str(error)) from None
    if isinstance(own, str):
        world = worlds.named(own, place)
    return Case(fields["sentence"], line.source.name, place.line, expectations, world=world)


def _json_expectations(fields: dict[str, Any]) -> Iterator[Expectation]:
    status, count, formula = map(fields.get, ("status", "count", "formula"))
    if status is not None:
        if status not in expect.STATUSES:
            raise SemparseError(f'expected one of {", ".join(expect.STATUSES)} under "status"')
        yield expect.status(status)
    elif count is None:
        yield expect.accepted()
    if count is not None:
        if count != "infinite" and (type(count) not in (int, float) or count < 0 or count % 1):
            raise SemparseError('expected a whole number or "infinite" under "count"')
        yield expect.parses(math.inf if count == "infinite" else int(count))
    if formula is not None:
        if not isinstance(formula, str):
            raise SemparseError('expected a string under "formula"')
        yield expect.means([read_formula(formula)])
    if "answer" in fields:  # null is an answer: neither true nor false
        yield expect.answer(fields["answer"])
