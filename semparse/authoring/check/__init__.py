"""What is wrong or doubtful in a grammar: one module for each kind of finding.

An error is certain to be a fault. A warning rests on a guess at what the author meant, or does no harm.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from semparse.api import Grammar, World
from semparse.authoring.check import (
    category_types,
    combining,
    cycles,
    matching,
    meanings,
    misspellings,
    symbols,
    variables,
    weights,
    worlds,
)
from semparse.authoring.check.backbone import Backbone
from semparse.authoring.check.findings import Finding, grouped, unreadable
from semparse.authoring.testing.directives import read_directive
from semparse.errors import SourceError
from semparse.files import BUNDLED
from semparse.grammar import RuleSet, read_rules, spelt_out
from semparse.limits import nesting_limit
from semparse.logic import Type

__all__ = ["Finding", "Report", "check", "examine"]


class Report(NamedTuple):
    findings: list[Finding]  # not yet grouped
    types: dict[str, Type]  # of the categories, as inferred from the meanings


def check(grammar: Grammar | str | Path, world: World | None = None) -> list[Finding]:
    """Errors first, then by place. Given a path or a bundled name, lines that cannot be read are findings too."""
    faults: list[SourceError] = []
    try:
        rules = grammar.rules if isinstance(grammar, Grammar) else read_rules(grammar, faults)
        rules = rules.read_loose(faults) if rules.read_loose else rules
    except SourceError as fault:
        return grouped(map(unreadable, faults or [fault]))
    return grouped(examine(rules, world).findings)


@nesting_limit("the grammar")
def examine(grammar: RuleSet, world: World | None = None) -> Report:
    rules = spelt_out(grammar)
    backbone, typing, model = Backbone(rules), category_types.Typing(rules), world.model if world else None
    findings = [
        *_unreadable_tests(grammar),
        *(combining.find(rules) if rules.ccg else symbols.find(backbone)),
        *matching.find(rules),
        *cycles.find(backbone),
        *misspellings.find(rules),
        *variables.unbound(rules),
        *meanings.find(backbone, model),
        *(() if rules.composition else category_types.find(typing)),  # a category may then have several
        *variables.duplicates(rules),
        *weights.find(rules),
        *(worlds.find(rules, model) if model else ()),
    ]
    return Report([each for each in dict.fromkeys(findings) if not _is_left_over(each, rules.path)], typing.by_name())


def _unreadable_tests(grammar: RuleSet) -> Iterator[Finding]:
    for test in grammar.tests:
        try:
            read_directive(test, None)
        except SourceError as fault:
            yield unreadable(fault)._replace(fix="correct the test")


def _is_left_over(finding: Finding, grammar: Path) -> bool:
    """Whether it only says that a line of an imported bundled grammar is unused, as after a `%drop`."""
    if finding.severity == "error" or finding.kind not in ("combination", "weight"):
        return False
    file, grammar = Path(finding.file).resolve(), grammar.resolve()
    return BUNDLED.resolve() in file.parents and file != grammar and grammar.with_suffix("") not in file.parents
