"""From syntax trees to the rules of `.cfg`, `.pcfg` and `.fcfg` files; and whole `.gr` files."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from warnings import warn

from semparse.errors import SemparseWarning
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar.abbreviations import Abbreviations, Run
from semparse.grammar.categories import name_of
from semparse.grammar.feature_reader import FeatureReader, category_name
from semparse.grammar.features import Value
from semparse.grammar.meanings import checked_weight, weight_of
from semparse.grammar.rules import Rule, Word, word
from semparse.logic import Const, Free, Op
from semparse.source import Place, Source


class CfgReader:
    def __init__(self, features: FeatureReader) -> None:
        self.features, self.abbreviations = features, Abbreviations(self._run)
        self.epsilons = {"ε", "ϵ", "∅"}  # those that stand for nothing: the loader takes out any that has a rule

    def category(self, node: SyntaxNode) -> Value:
        return category_name(node.text) if node.kind in ("HEAD", "SYMBOL") else self.features.structure(node)

    def rules(self, tree: SyntaxNode) -> list[Rule]:
        """`LHS -> item item {meaning} [weight] | …`"""
        head, *alternatives = tree.children
        self.features.labels = {}
        lhs, labels, rules = self.category(head), self.features.labels, []
        for alternative in alternatives:
            for kind in "WEIGHT", "MEANING":
                for second in alternative.find_all(kind)[1:]:
                    raise second.error(f"expected '|' before a second {kind.lower()}")
            self.features.labels = labels.copy()
            items = [child for child in alternative.children if child.kind not in ("WEIGHT", "MEANING")]
            meaning = self.features.meanings.braced(alternative)
            rules += self.abbreviations.expand(Rule(lhs, (), alternative.place, weight_of(alternative), meaning), items)
        return rules

    def _run(self, item: SyntaxNode) -> Run:
        """What a word or a category adds to a right side: itself, or nothing for `''` and `ε`."""
        text = item.text
        name = text[1:-1].strip() if text[0] == "[" else ""
        if name.isidentifier() and not any(name in values for values in self.features.declared.values()):
            raise item.error(f"expected '=' and a value for '{name}'; or write ({name}) for an optional item")
        if item.kind not in ("WORD", "ESCAPED_WORD"):
            return () if text in self.epsilons else (self.category(item),)
        text = text[1:-1] if item.kind == "WORD" else re.sub(r"""\\(['"\\])""", r"\1", text[1:-1])
        return (word(text),) if text.strip() else ()


def warn_of_braces(rules: Sequence[Rule], defined: Container[str]) -> None:
    """Some textbooks write `Det {Adj} N` for a repeat and `{Det | Adj} N` for a choice. Here those are meanings."""
    named = [rule for rule in rules if type(rule.meaning) in (Const, Free, Op)]
    suspects = {rule.place: rule for rule in named if not rule.word or _opens_with_brace(rule)}
    categories = {name_of(rule.lhs) for rule in rules} if suspects else set()
    for place, rule in suspects.items():
        terms = rule.meaning.args if type(rule.meaning) is Op and rule.meaning.name == "or" else [rule.meaning]
        names = [term.name for term in terms if isinstance(term, Const | Free) and term.name not in defined]
        if len(names) == len(terms) and categories.issuperset(names):
            text = " | ".join(names)
            instead = f"({text}) for a choice" if names[1:] else f"{text}* for a repeat, or ({text}) for an option"
            warn(str(place.error(f"{{{text}}} is taken as a meaning: write {instead}")), SemparseWarning, stacklevel=1)


def _opens_with_brace(rule: Rule) -> bool:
    return rule.place.source.text.startswith("{", rule.place.offset)


def read_gr(source: Source) -> list[Rule]:
    """Lines of weight, left side and right side. A symbol with no rule is a word."""
    lines, pattern = [], GRAMMAR.pattern("GR_RULE")
    for line in GRAMMAR.pattern("GR_LINE").finditer(source.text):
        place = Place(source, line.start(1))
        if not (found := pattern.match(line[1])) or source.is_undecoded(line[1]):
            whole = SyntaxNode("", source, *line.span())
            raise GRAMMAR.expected("a weight, a left side and a right side", whole, place.offset)
        weight, lhs, rhs = found.groups()
        if "->" in (lhs, *rhs.split()[:1]):
            raise place.error("expected a weight, a left side and a right side, with no arrow")
        lines.append((lhs, rhs.split(), place, checked_weight(place, weight)))
    defined = {lhs for lhs, *_ in lines}
    return [
        Rule(lhs, tuple([s if s in defined else Word(s) for s in rhs]), place, weight)
        for lhs, rhs, place, weight in lines
    ]
