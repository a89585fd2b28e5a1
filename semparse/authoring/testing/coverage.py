"""Which rules a sentence uses."""

from __future__ import annotations

from semparse.api import Parse
from semparse.chart import Forest
from semparse.errors import SemparseError
from semparse.grammar import Rule


def rules_used(parse: Parse) -> set[Rule]:
    """Those of every whole derivation."""
    try:
        return set(parse.rule_counts())  # compiled, where the forest is large
    except SemparseError:  # a cycle makes the total infinite, so there are no expected counts
        return _walk(parse._forest)


def _walk(forest: Forest) -> set[Rule]:
    rules = set()
    stack = [forest.root] if forest.root else []
    seen = set(stack)
    while stack:
        for step, children in forest.edges(stack.pop()):
            if step.rule:
                rules.add(step.rule)
            stack += set(children) - seen
            seen.update(children)
    return rules
