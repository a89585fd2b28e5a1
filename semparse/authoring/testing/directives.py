"""From the syntax trees of `%test` and `%reject`, with their indented expectations, to test cases."""

from __future__ import annotations

import math
import re

from semparse.authoring.testing import expectations as expect
from semparse.authoring.testing.cases import Case, Expectation
from semparse.authoring.testing.values import read_value
from semparse.authoring.testing.worlds import Worlds
from semparse.errors import suggest
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import Statement
from semparse.grammar.rules import unquoted
from semparse.limits import nesting_limit
from semparse.logic import read_formula

_VERDICTS = {"entails": "entailment", "contradicts": "contradiction", "leaves": "neutral"}
_KEYWORDS = ("parses", "readings", "means", *_VERDICTS, "presupposes", "act", "in", "answer", "root", "known failure")


@nesting_limit("a test")
def read_directive(directive: Statement, worlds: Worlds | None) -> Case:
    """Without `worlds`, values in named worlds are read and then left out."""
    head, *lines = directive.parse()
    name, sentence = head.children
    rejects = name.text.endswith("reject")
    outcome = expect.rejected() if rejects else expect.accepted()
    case = Case(_sentence(sentence), head.source.name, head.place.line, [outcome])
    meanings = []
    for line in lines:
        match line.kind, line.children:
            case "unknown", [keyword, *_]:
                hint = suggest(keyword.text, _KEYWORDS)
                raise line.error(f"unknown '{keyword.text}'{hint}: expected {', '.join(_KEYWORDS)}")
            case "known_failure", _:
                case = case._replace(known_failure=True)
            case "root", [category]:
                case = case._replace(root=category.text.strip())
            case _ if rejects:
                raise line.error(f"'{line.text.split()[0]}' needs a parse, so it goes under %test, not %reject")
            case "means", [formula]:
                meanings.append(read_formula(formula))
            case "in_world", [name, written]:
                value = read_value(written)
                if worlds:
                    world = worlds.named(unquoted(name.text), line.place)
                    case.expectations.append(expect.answer(value, world, f"in {unquoted(name.text)}"))
                    if world.has_tables or world.words.has_attributes:  # which supply words
                        case = case._replace(world=case.world or world)
            case _:
                case.expectations.append(_expectation(line))
    if meanings:
        case.expectations.insert(1, expect.means(meanings))
    return case


def _expectation(line: SyntaxNode) -> Expectation:
    match line.kind, line.children:
        case "parses", [count]:
            if not count.text.strip("0"):
                raise count.error("%test expects a parse; for a sentence that has none, write %reject")
            return expect.parses(math.inf if count.kind == "INFINITE" else int(count.text))
        case "readings", [count]:
            return expect.readings(int(count.text))
        case "presupposes", formula:
            return expect.presupposes(read_formula(formula[0]) if formula else None)
        case "act", [name]:
            return expect.act(name.text)
        case "answer", [value]:
            return expect.answer(read_value(value))
    return expect.verdict(_sentence(line.children[0]), _VERDICTS[line.kind])


def _sentence(token: SyntaxNode) -> str:
    return re.sub(r"""\\(["'\\])""", r"\1", token.text[1:-1])
