"""Reads a grammar's `%anaphor` blocks: what is an anaphor, and what it can pick up. See docs/pragmatics.md."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pragmatics.relevance import cached_per_grammar
from semparse.chart.steps import Memo
from semparse.errors import SemparseError, suggest
from semparse.formats import SyntaxNode
from semparse.grammar import RuleSet, read_category
from semparse.grammar.categories import fits
from semparse.grammar.features import Value
from semparse.grammar.meanings import MeaningReader
from semparse.logic import TRUE, App, Bind, Const, Term, Var, operator, subterms

if TYPE_CHECKING:
    from semparse.inference import Axioms

_PHRASE_LINES = ("singular", "plural", "clause", "definite", "oblique", "preposed", "reflexive")
_TAKEN = ("subject", "object", "indefinite", "any")
_LINES = {
    "phrases": (*_PHRASE_LINES, "never", "pointing", "dated", "lasting"),
    "pronoun": ("is", "implies", "prefers", "never", "names", "self"),
    "plural": ("member", "sum", "prefers", "self"),
    "person": ("is", "self"),
    "polarity": ("words", "after", "clause", "except"),
    "bridge": ("wholes", "parts"),
    "other": (),
    "reciprocal": (),
    "copy": ("from", "else", "except", "whole", "oblique", "resets", "takes"),
}


class CategoryPattern(NamedTuple):
    line: str
    category: Value
    adapter: Term | None  # makes the phrase's meaning into what a copy needs


class Anaphor:
    """One block: its kind, the term that marks it in a meaning, and its lines of names and of categories."""

    def __init__(self, kind: str, term: Term) -> None:
        self.kind, self.term = kind, term
        self.names: dict[str, frozenset[str]] = defaultdict(frozenset)
        self.patterns: list[CategoryPattern] = []
        self.matching: Memo[Value, list[CategoryPattern]] = Memo(
            lambda category: [each for each in self.patterns if fits(each.category, category, {})]
        )

    def lines(self, category: Value, *keywords: str) -> list[CategoryPattern]:
        return [each for each in self.matching[category] if each.line in keywords]

    @property
    def gender(self) -> frozenset[str]:
        return self.names["is"] | self.names["implies"]


class Declarations:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self.phrases = grammar, Anaphor("phrases", TRUE)
        self.polarity, self.persons = Anaphor("polarity", TRUE), list[Anaphor]()
        self.anaphors: dict[Term, Anaphor] = {}
        self.bridges: list[Anaphor] = []  # their terms are ordinary relations, which mark nothing
        for directive in grammar.declarations:
            if directive.name == "anaphor":
                self._read(*directive.parse())
        self.genders = frozenset[str]().union(*[each.gender for each in self.anaphors.values()])
        self.reflexives = [each for each in (*self.anaphors.values(), *self.persons) if each.names["self"]]
        words = self.polarity.names["words"].union(*[each.names["self"] for each in self.reflexives])
        self.dependent_words = {word.rpartition("_")[2] for word in words}  # no sentence without one needs licensing
        self.inside: Memo[Term, list[Anaphor]] = Memo(
            lambda meaning: [self.anaphors[each] for each in dict.fromkeys(subterms(meaning)) if each in self.anaphors]
        )

    @cached_property
    def axioms(self) -> Axioms:
        """For a caller that has no prover. The solver itself is not loaded."""
        from semparse.inference import read_axioms

        return read_axioms(self.grammar.axioms)

    def is_membership(self, term: Term) -> bool:
        """Whether a term says that something is one of a plural pronoun's members."""
        match term:
            case App(Const(name), (Var(), Bind("iota") as group)) if group in self.anaphors:
                return name in self.anaphors[group].names["member"]
        return False

    def _read(self, head: SyntaxNode, *lines: SyntaxNode) -> None:
        kind, term = _keyword(head.children[0], _LINES, "kind of anaphor"), MeaningReader().braced(head)
        described = kind in ("pronoun", "plural")
        if kind in ("phrases", "polarity", "person") and term:
            raise head.children[1].error("expected the end of the line")
        if kind == "person":
            self.persons.append(anaphor := Anaphor(kind, TRUE))
        elif kind in ("phrases", "polarity"):
            anaphor = self.phrases if kind == "phrases" else self.polarity
        elif term is None or not (operator(term) == "iota" if described else type(term) is Const):
            raise head.children[-1].error(f"expected {'{iota x.…}' if described else '{a_name}'} to mark this anaphor")
        elif kind == "bridge":
            self.bridges.append(anaphor := Anaphor(kind, term))
        else:
            anaphor = self.anaphors.setdefault(term, Anaphor(kind, term))
        for line in lines:
            keyword = _keyword(line.children[0], _LINES[kind], f"line for '{kind}'")
            if category := line.find("CATEGORY_TEXT"):
                pattern = CategoryPattern(keyword, self._category(category), MeaningReader().braced(line))
                anaphor.patterns.append(pattern)
            else:
                anaphor.names[keyword] |= {name.text for name in line.children[1:]}
        if unknown := sorted(anaphor.names["takes"].difference(_TAKEN)):
            raise head.error(f"a copy cannot take '{unknown[0]}', only {', '.join(_TAKEN)}")
        if kind == "plural" and len(anaphor.names["member"]) != 1:
            raise head.error("expected one line 'member NAME' below this")

    def _category(self, written: SyntaxNode) -> Value:
        try:
            return read_category(written.text, self.grammar)
        except SemparseError as error:
            raise written.error(str(getattr(error, "reason", error))) from None


def _keyword(keyword: SyntaxNode, known: Iterable[str], what: str) -> str:
    if keyword.text not in known:
        raise keyword.error(f"no {what} '{keyword.text}'{suggest(keyword.text, known)}")
    return keyword.text


declarations = cached_per_grammar(Declarations)
