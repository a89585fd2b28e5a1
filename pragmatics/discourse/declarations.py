"""Reads a grammar's `%anaphor` blocks: what is an anaphor, and what it can pick up. See docs/discourse.md."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from semparse.chart.steps import Memo
from semparse.errors import SemparseError, suggest
from semparse.grammar import RuleSet, read_category
from semparse.grammar.categories import fits
from semparse.grammar.features import Value
from semparse.grammar.meanings import MeaningReader
from semparse.grammar.rules import Directive
from semparse.logic import App, Bind, Const, Term, Var, operator, subterms
from semparse.logic.spelling import NAME
from semparse.source import Cursor

if TYPE_CHECKING:
    from semparse.inference import Axioms

_NAME, _CATEGORY = re.compile(NAME), re.compile(r"[^{#\n]*[^{#\s]")
_PHRASE_LINES = ("singular", "plural", "clause", "definite", "oblique", "preposed", "reflexive")
_CATEGORY_LINES = (*_PHRASE_LINES, "from", "else", "except", "whole")
_TAKEN = ("subject", "object", "indefinite", "any")
_LINES = {
    "phrases": (*_PHRASE_LINES, "never"),
    "pronoun": ("is", "implies", "prefers", "never", "names"),
    "plural": ("member",),
    "bridge": ("wholes", "parts"),
    "other": (),
    "reciprocal": (),
    "copy": ("from", "else", "except", "whole", "oblique", "resets", "takes"),
}


class Pattern(NamedTuple):
    line: str
    category: Value
    adapter: Term | None  # makes the phrase's meaning into what a copy needs


class Anaphor:
    """One block: its kind, the term that marks it in a meaning, and its lines of names and of categories."""

    def __init__(self, kind: str, term: Term) -> None:
        self.kind, self.term = kind, term
        self.names: dict[str, frozenset[str]] = defaultdict(frozenset)
        self.patterns: list[Pattern] = []
        self.matching: Memo[Value, list[Pattern]] = Memo(
            lambda category: [each for each in self.patterns if fits(each.category, category, {})]
        )

    def lines(self, category: Value, *keywords: str) -> list[Pattern]:
        return [each for each in self.matching[category] if each.line in keywords]

    @property
    def gender(self) -> frozenset[str]:
        return self.names["is"] | self.names["implies"]


class Declarations:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self.phrases = grammar, Anaphor("phrases", Const("phrases"))
        self.anaphors: dict[Term, Anaphor] = {}
        self.bridges: list[Anaphor] = []  # their terms are ordinary relations, which mark nothing
        for directive in grammar.declarations:
            if directive.name == "anaphor":
                self._read(directive)
        self.genders = frozenset[str]().union(*[each.gender for each in self.anaphors.values()])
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

    def _read(self, directive: Directive) -> None:
        cursor = _afresh(directive.line)
        kind = _keyword(cursor, _LINES, "kind of anaphor")
        if kind == "phrases":
            anaphor = self.phrases
        else:
            place, term = cursor.place, MeaningReader().braced(cursor)
            described = kind in ("pronoun", "plural")
            if term is None or not (operator(term) == "iota" if described else type(term) is Const):
                raise place.error(f"expected {'{iota x.…}' if described else '{a_name}'} to mark this anaphor")
            if kind == "bridge":
                self.bridges.append(anaphor := Anaphor(kind, term))
            else:
                anaphor = self.anaphors.setdefault(term, Anaphor(kind, term))
        cursor.finish()
        for line in map(_afresh, directive.block):
            keyword = _keyword(line, _LINES[kind], f"line for '{kind}'")
            if keyword in _CATEGORY_LINES:
                anaphor.patterns.append(Pattern(keyword, self._category(line), MeaningReader().braced(line)))
            else:
                anaphor.names[keyword] |= {line.expect(_NAME, "a name")[0]}
                while line.take(",") and not line.done:
                    anaphor.names[keyword] |= {line.expect(_NAME, "a name")[0]}
            line.finish()
        if unknown := sorted(anaphor.names["takes"].difference(_TAKEN)):
            raise directive.line.place.error(f"a copy cannot take '{unknown[0]}', only {', '.join(_TAKEN)}")
        if kind == "plural" and len(anaphor.names["member"]) != 1:
            raise directive.line.place.error("expected one line 'member NAME' below this")

    def _category(self, line: Cursor) -> Value:
        place, text = line.place, line.expect(_CATEGORY, "a category")[0]
        try:
            return read_category(text, self.grammar)
        except SemparseError as error:
            raise place.error(str(getattr(error, "reason", error))) from None


def _afresh(cursor: Cursor) -> Cursor:
    return Cursor(cursor.source, cursor.at, cursor.end)


def _keyword(cursor: Cursor, known: Iterable[str], what: str) -> str:
    place, word = cursor.place, cursor.expect(_NAME, f"a {what}")[0]
    if word not in known:
        raise place.error(f"no {what} '{word}'{suggest(word, known)}")
    return word


_latest: list[Declarations] = []


def declarations(grammar: RuleSet) -> Declarations:
    """Those of the latest grammar are kept."""
    if not _latest or _latest[0].grammar is not grammar:
        _latest[:] = [Declarations(grammar)]
    return _latest[0]
