"""Meanings whose types do not fit their categories.

A rule is first tried alone against `%type`; a clash there is an error. The other categories get their types
from the rules, the commonest patterns first, so that the odd one out gets the blame; that is a warning.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from semparse.authoring.check.backbone import ANY, categories, label
from semparse.authoring.check.category_types import Typing
from semparse.authoring.check.findings import Finding, describe, error, so_too, warning, written_at
from semparse.authoring.check.meanings import children_used, meaning_of
from semparse.authoring.check.spelling import Speller
from semparse.grammar import Rule, RuleSet, Word, show_category
from semparse.logic import BUILTINS, Const, Term, rebuild, show
from semparse.render.terminal import clipped


def find(inferred: Typing) -> Iterator[Finding]:
    """`inferred` learns from the rules meanwhile."""
    grammar = inferred.grammar
    yield from _unknown_categories(grammar)
    if not any(rule.meaning for rule in grammar.rules):
        return
    declared = Typing(grammar)
    for rules in sorted(_patterns(grammar, inferred), key=lambda rules: -len(rules)):
        if len(rules) == 1:
            inferred.expect_truth()  # the usual type of a sentence outweighs one entry, but not two
        declared.forget()
        if reason := declared.misfit(rules[0]):
            yield _finding(rules, grammar, reason, certain=True)
        elif reason := inferred.misfit(rules[0], plainly=True) and inferred.misfit(rules[0]):
            yield _finding(rules, grammar, reason, certain=False)
    for rule in grammar.rules:
        if reason := inferred.misused_name(rule):
            yield _finding([rule], grammar, reason, certain=False)


def _patterns(grammar: RuleSet, typing: Typing) -> list[list[Rule]]:
    """Rules that differ only in their words, features and constants stand or fall together."""
    patterns = defaultdict(list)
    for rule in grammar.rules:
        if meaning := meaning_of(rule):
            children = tuple((hole, typing.key(child)) for hole, child in children_used(rule).items())
            patterns[typing.key(rule.lhs), children, _anonymous(meaning, {})].append(rule)
    return list(patterns.values())


def _anonymous(term: Term, names: dict[str, Term]) -> Term:
    if type(term) is Const and term.name not in BUILTINS:
        return names.setdefault(term.name, Const(str(len(names))))
    return rebuild(term, lambda part: _anonymous(part, names))


def _finding(rules: list[Rule], grammar: RuleSet, reason: str, certain: bool) -> Finding:
    rule, shown = rules[0], describe(rules[0], grammar)
    meaning = clipped(show(meaning_of(rule) or Const(""), "ascii"))
    message = f"the meaning {meaning} does not fit {shown}: {reason}{so_too(rules[1:])}"
    fix = f"give the meaning a lambda for each argument that {clipped(show_category(rule.lhs))} takes"
    fix = fix if isinstance(rule.rhs[0] if rule.rhs else None, Word) else "check what is applied to what"
    fix += ", or correct the %type" if certain and grammar.types else ", or state the types with %type"
    return (error if certain else warning)("type", written_at(rule), shown, message, fix)


def _unknown_categories(grammar: RuleSet) -> Iterator[Finding]:
    if not grammar.type_places:
        return
    names = grammar.category_names or dict.fromkeys(label(each) for rule in grammar.rules for each in categories(rule))
    speller = Speller(names)
    for name, place in grammar.type_places.items():
        if name not in names and ANY not in names:
            fix = speller.fix(name, "remove it")
            yield warning("type", place, name, f"%type names {name}, which is no category of this grammar", fix)
