"""Rules and entries that are written twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from semparse.authoring.check.findings import Finding, describe, warning
from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.features import rename


def find(grammar: RuleSet) -> Iterator[Finding]:
    if not grammar.variables and len(grammar.written) == len(grammar.rules):
        return
    seen: dict[object, Rule] = {}
    for rule in grammar.written:
        first = seen.setdefault((_renumbered(rule), rule.meaning), rule)
        if first.place != rule.place:  # the forms of one word may well coincide
            shown, earlier = describe(rule, grammar), first.place
            where = f"{earlier.line}" + f" of {earlier.source.name}" * (earlier.source is not rule.place.source)
            fix = "remove one" + "; as it is, their weights add" * (grammar.ground and grammar.weighted)
            yield warning("duplicate", rule.place, shown, f"{shown} repeats line {where}", fix)


def _renumbered(rule: Rule) -> tuple[object, ...]:
    """The same for rules that differ only in the names of their variables."""
    number = defaultdict[int, int](count().__next__).__getitem__
    return tuple([item if isinstance(item, (str, Word)) else rename(item, number) for item in (rule.lhs, *rule.rhs)])
