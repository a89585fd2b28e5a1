"""From syntax trees to a CCG lexicon: primitives, category names, entries, unary rules and combinators."""

from __future__ import annotations

import re

from semparse.errors import suggest
from semparse.formats import SyntaxNode
from semparse.grammar.categories import function, is_function
from semparse.grammar.feature_reader import FeatureReader
from semparse.grammar.features import NAME, TAGS, Struct, Value
from semparse.grammar.lexicon.paradigms import for_form
from semparse.grammar.meanings import weight_of
from semparse.grammar.rules import Rule, word
from semparse.logic import Free, Term, apply

GROUPS = {
    "application": "> <",
    "composition": ">B <B",
    "crossed": ">Bx <Bx",
    "substitution": ">S <S >Sx <Sx",
    "raising": ">T <T",
}
COMBINATORS = {name: 2 if "B" in name else 1 for names in GROUPS.values() for name in names.split()}
"""The combinators of a grammar that chooses none, with their highest degrees."""
_KNOWN = COMBINATORS | {">Tx": 1, "<Tx": 1}
_CCGBANK = ("conj", "LRB", "RRB", "LQU", "RQU", ",", ".", ";", ":")  # primitives that need no declaration


class CcgReader:
    def __init__(self, features: FeatureReader) -> None:
        self.features = features
        self.names: dict[str, Value] = {}
        self.templates: dict[str, Value] = {}  # the `::` names as a family sees them, with any `$form`
        self.goal: Value | None = None
        self.usual_meanings: dict[str, Term] = {}

    def rules(self, tree: SyntaxNode) -> list[Rule]:
        """`:- S, NP`, or `VP :: S\\NP`, or `word => category {meaning} [weight]`."""
        if tree.kind == "primitives":
            for token in tree.find_all("PRIMITIVE"):
                primitive = self.names.setdefault(self.features.declare("category", token), _primitive(token.text))
                self.goal = self.goal or primitive
            return []
        head, written, *_ = tree.children
        self.features.in_template, self.features.labels = tree.kind == "alias", {}
        category, meaning, weight = self.category(written), self.features.meanings.braced(tree, []), weight_of(tree)
        if tree.kind == "alias":
            name = self.features.declare("category", head)
            self.templates[name], self.names[name] = category, for_form(category, {})
            self.usual_meanings |= {name: meaning} if meaning else {}
            return []
        if not (spelt := word(head.text[1:-1] if head.kind == "PHRASE" else head.text)).text:
            raise head.error("expected a word between the quotes")
        return [Rule(category, (spelt,), head.place, weight, meaning or self.usual_meanings.get(written.text))]

    def unary_rule(self, tree: SyntaxNode) -> Rule:
        """`name: category => category {function of the child's meaning} [weight]`"""
        name, child, parent, *_ = tree.children
        rhs, lhs, meaning = self.category(child), self.category(parent), self.features.meanings.braced(tree, [])
        return Rule(lhs, (rhs,), name.place, weight_of(tree), meaning and apply(meaning, Free("$1")), name.text)

    def category(self, node: SyntaxNode) -> Value:
        match node.kind, node.children:
            case "function", [result, slash, argument]:
                restrictions = "".join(sorted(set(slash.text[1:]) - {"_"}, reverse=True))
                return function(self.category(result), slash.text[0] + restrictions, self.category(argument))
            case "bracketed", [inner]:
                return self.category(inner)
            case "tagged", [inner, *features]:
                return self._featured(self.category(inner), features, node)
        if (name := node.text) in self.names:
            return self.templates.get(name, self.names[name]) if self.features.in_template else self.names[name]
        if name in _CCGBANK:
            return _primitive(name)
        if not re.fullmatch(r"var[0-9]*", name):
            raise node.error(f"the category '{name}' is not declared by ':-' or '::'{suggest(name, self.names)}")
        return self.features.variable(name)

    def _featured(self, category: Value, features: list[SyntaxNode], node: SyntaxNode) -> Value:
        """Features on a function go to its last result."""
        if is_function(category):
            return function(self._featured(category.items[0], features, node), category.kind, category.items[1])
        if type(category) is not Struct:
            raise node.error("a category variable cannot have features")
        old = category.features[TAGS]
        assert isinstance(old, frozenset)
        tags = set(old)
        return Struct(category.features | self.features.features(features, tags) | {TAGS: frozenset(tags)})


def _primitive(name: str) -> Struct:
    return Struct({NAME: name, TAGS: frozenset()})


def read_combinators(tree: SyntaxNode) -> dict[str, int]:
    """`application, composition=1, <Bx`"""
    chosen: dict[str, int] = {}
    for node in tree.children:
        given, *degree = [token.text for token in node.children]
        for name in GROUPS.get(given, given).split():
            if name not in _KNOWN:
                raise node.error(f"expected {', '.join(GROUPS)} or one of {' '.join(_KNOWN)}, found '{given}'")
            if degree and "B" not in name:
                raise node.error("only composition has a degree")
            chosen[name] = int(degree[0]) if degree else _KNOWN[name]
    return chosen
