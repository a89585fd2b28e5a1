"""Reads `%test` and `%reject` with their indented expectations, in a grammar or in a file of their own."""

from __future__ import annotations

import math
import re
from copy import copy

from semparse.authoring.testing import expectations as expect
from semparse.authoring.testing.cases import Case, Expectation
from semparse.authoring.testing.values import read_value
from semparse.authoring.testing.worlds import Worlds
from semparse.errors import suggest
from semparse.grammar.rules import Directive
from semparse.limits import nesting_limit
from semparse.logic import Term, read_formula_at
from semparse.logic.spelling import TO_COMMENT
from semparse.source import Cursor, Source

_VERDICTS = {"entails": "entailment", "contradicts": "contradiction", "leaves": "neutral"}
_KEYWORDS = ("parses", "readings", "means", *_VERDICTS, "presupposes", "act", "in", "answer", "root", "known failure")

_LINE = re.compile(r"^[^\S\n]*+(?![#\n]).+(?:(?<=\\)\n.*)*", re.MULTILINE)
_DIRECTIVE = re.compile(r"%[ \t]*(test|reject)\b")
_SENTENCE = re.compile(r""""((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|“([^”\n]*)”|‘((?:’(?=\w)|[^’\n])*)’""")
_KEYWORD = re.compile(r"known\s+failure\b|\w+")
_NUMBER = re.compile(r"[0-9]{1,4000}\b")
_NAME = re.compile(r"[\w-]+")
_WORLD = re.compile(r"""["“]([^"”\n]+)["”]|[^:#\n]*[^:#\s]""")
_NOTHING = re.compile(r"nothing\s*(?:#.*)?$")


def directives_in(source: Source) -> list[Directive]:
    """Those of a file that holds nothing else."""
    directives: list[Directive] = []
    for line in source.spans(_LINE):
        if directives and not line.text.startswith("%", line.at) and line.text[line.at - 1] != "\n":
            directives[-1].block.append(line)
        elif not line.done:
            directives.append(Directive(line.expect(_DIRECTIVE, "%test, %reject or an indented line")[1], line, []))
    return directives


@nesting_limit("a test")
def read_directive(directive: Directive, worlds: Worlds | None) -> Case:
    """Without `worlds`, values in named worlds are read and then left out."""
    head = copy(directive.line)  # reading moves a cursor, and the grammar may be tested again
    where = head.place
    sentence = _sentence(head)
    head.finish("the end of the line (expectations are indented below it)")
    rejects = directive.name == "reject"
    case = Case(sentence, where.source.name, where.line, [expect.rejected() if rejects else expect.accepted()])
    meanings = []
    for line in map(copy, directive.block):
        place, keyword = line.place, " ".join(line.expect(_KEYWORD, "an expectation")[0].split())
        if keyword not in _KEYWORDS:
            raise place.error(f"unknown '{keyword}'{suggest(keyword, _KEYWORDS)}: expected {', '.join(_KEYWORDS)}")
        if keyword == "known failure":
            case = case._replace(known_failure=True)
        elif keyword == "root":
            case = case._replace(root=line.expect(TO_COMMENT, "a category")[0].strip())
        elif rejects:
            raise place.error(f"'{keyword}' needs a parse, so it goes under %test, not %reject")
        elif keyword == "means":
            meanings.append(_formula(line))
        elif keyword == "in":
            name = (found := line.expect(_WORLD, "a world"))[found.lastindex or 0]
            line.require(":", "':' and a value")
            value = read_value(line)
            if worlds:
                world = worlds.named(name, place)
                case.expectations.append(expect.answer(value, world, f"in {name}"))
                case = case._replace(world=case.world or (world if world.model.schema else None))  # tables supply words
        else:
            case.expectations.append(_expectation(keyword, line))
        line.finish()
    if meanings:
        case.expectations.insert(1, expect.means(meanings))
    return case


def _expectation(keyword: str, line: Cursor) -> Expectation:
    place = line.place
    match keyword:
        case "parses":
            count = math.inf if line.take("infinite") else int(line.expect(_NUMBER, "a number or 'infinite'")[0])
            if not count:
                raise place.error("%test expects a parse; for a sentence that has none, write %reject")
            return expect.parses(count)
        case "readings":
            return expect.readings(int(line.expect(_NUMBER, "a number")[0]))
        case "entails" | "contradicts" | "leaves":
            return expect.verdict(_sentence(line), _VERDICTS[keyword])
        case "presupposes":
            return expect.presupposes(None if line.match(_NOTHING) else _formula(line))
        case "act":
            return expect.act(line.expect(_NAME, "the name of a speech act")[0])
    return expect.answer(read_value(line))


def _sentence(line: Cursor) -> str:
    quoted = line.expect(_SENTENCE, "a sentence in quotes")
    return re.sub(r"""\\(["'\\])""", r"\1", quoted[quoted.lastindex or 0])


def _formula(line: Cursor) -> Term:
    return read_formula_at(line.source, *line.expect(TO_COMMENT, "a formula").span())
