"""A logical form in square brackets, as a grammar that has this one tree: `[[every dog] [1 [Rex [chased t1]]]]`.

Its words have the entries of another grammar, whose syntax plays no part. An index binds the traces and pronouns
of its sister.
"""

from __future__ import annotations

import re
from itertools import count
from unicodedata import normalize

from semparse.errors import UnknownWordError, suggest
from semparse.formats import FileLanguage, SyntaxNode
from semparse.grammar.categories import name_of
from semparse.grammar.labels import Labels
from semparse.grammar.rules import Rule, Word
from semparse.grammar.ruleset import RuleSet
from semparse.limits import nesting_limit
from semparse.logic import App, Const, Free, Term, substitute
from semparse.logic.operations import declared_types
from semparse.source import Place, Source

_BRACKETS = FileLanguage("bracketed", "phrase", unit="logical form")
_INDEXED = re.compile(r"(.*?)_?([0-9]*)")
_UNLABELLED, _HIDDEN = "•", "hidden"


@nesting_limit("the logical form")
def bracketed_grammar(grammar: RuleSet, text: str) -> tuple[RuleSet, list[str]]:
    """The grammar, and the words to parse with it. Nothing is raised in it but what is written so."""
    builder = _RuleBuilder(grammar)
    start = builder.phrase(_BRACKETS.parse(SyntaxNode.whole(Source(text, "logical form"))))
    rules = RuleSet(
        builder.rules, start, ground=True, types=grammar.types, shifts=grammar.shifts, labels=builder.labels
    )
    rules.axioms, rules.declarations, rules.path = grammar.axioms, grammar.declarations, grammar.path
    rules.composition = tuple([each for each in grammar.composition if each != "raising"])
    return rules, builder.words


class _RuleBuilder:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self.rules, self.words = grammar, list[Rule](), list[str]()
        self.labels, self._numbers = Labels(hidden=(_HIDDEN,)), count()
        self.categories = {name_of(rule.lhs) for rule in grammar.rules}
        self.terminals = set(grammar.terminals)

    def category(self, label: str) -> str:
        name = f"{'' if label else _HIDDEN}{next(self._numbers)}"
        self.labels.renamed[name] = label
        return name

    def phrase(self, node: SyntaxNode) -> str:
        first, *rest = items = [each for each in node.children if each.kind != "INDEX"]
        label = first.text.lstrip("._") if first.kind == "WORD" else ""
        if rest and label and (label != first.text or (label in self.categories and label not in self.terminals)):
            return self.branch(label, rest, node.place)
        return self.branch(_UNLABELLED, items, node.place)

    def branch(self, label: str, items: list[SyntaxNode], place: Place) -> str:
        first, *rest = items
        index = first.find("INDEX")
        if len(items) == 1 and first.kind == "WORD" and label != _UNLABELLED:
            return self.word(first.text, first.place, label)
        if index and rest:  # `[every dog]1 S` is `[every dog] [1 S]`
            daughters = [self.phrase(first), self.branch(label, [index, *rest], place)]
        else:
            daughters = [self.phrase(it) if it.children else self.word(it.text, it.place) for it in items]
        self.rules.append(Rule(name := self.category(label), tuple(daughters), place))
        return name

    def word(self, text: str, place: Place, label: str = "") -> str:
        self.words.append(text)
        whole = self.category("")
        for own, meaning in self.entries(text):
            self.rules.append(Rule(entry := self.category(label or own), (Word(text),), place, meaning=meaning))
            self.rules.append(Rule(whole, (entry,), place))
        return whole

    def entries(self, text: str) -> list[tuple[str, Term | None]]:
        """The label and meaning of each."""
        found = _INDEXED.fullmatch(normalize("NFKC", text))
        assert found
        stem, variable = found[1], Free(f"x{found[2]}")
        binder = App(Const("abstraction"), (variable,))
        if found[2] and stem in ("", "λ", "t"):
            return [("trace", variable)] if stem == "t" else [("index", binder)]
        values: dict[Term, Term] = {Const("trace"): variable, Const("pronoun"): variable, Const("abstraction"): binder}
        for spelling in text.replace("_", " "), text.lower(), stem, stem.lower():
            if spelling in self.terminals:
                rules = [rule for rule in self.grammar.rules if rule.word == Word(spelling)]
                indexed = values if found[2] and spelling in (stem, stem.lower()) else {}
                entries = [(name_of(it.lhs) or "", it.meaning and substitute(it.meaning, indexed)) for it in rules]
                return list({(*it, declared_types(it[1])): it for it in entries}.values()) or [(_UNLABELLED, None)]
        raise UnknownWordError(f"the grammar has no word '{text}'{suggest(text, self.terminals)}", (text,))
