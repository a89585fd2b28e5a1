"""Reads a grammar's `%convention` blocks, which docs/pragmatics.md describes.

A formula or an expression in them is read when it is first needed, so a sentence pays only for those that it reaches.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pragmatics.acts.patterns import Matcher
from pragmatics.relevance import cached_per_grammar
from semparse.errors import suggest
from semparse.formats import SyntaxNode
from semparse.grammar import RuleSet
from semparse.logic import Free, Term, free_variables, read_formula
from semparse.source import Place

CLASSES = ("assertive", "directive", "commissive", "expressive", "declaration")
KINDS = ("content", "preparatory", "sincerity", "essential")
CONTENT, RESULT = Free("P"), Free("R")

_HEADS = ("class", "words", "felicity", "results", "asks", "lack", "replies", "fragments", "unlisted")


class Rewrite:
    """`pattern` or `pattern => template`."""

    def __init__(self, node: SyntaxNode) -> None:
        self.place, self._sides = node.place, node.children

    @cached_property
    def formula(self) -> Term:
        return read_formula(self._sides[0])

    @cached_property
    def template(self) -> Term | None:
        for side in self._sides[1:]:
            template = read_formula(side)
            for hole in free_variables(template):
                if hole not in free_variables(self.formula):
                    raise self.place.error(f"'{hole.name}' is on the right of '=>', but not on its left")
            return template
        return None


class Cue:
    """A regular expression for whole words."""

    def __init__(self, quoted: SyntaxNode) -> None:
        self.text, self.place = quoted.inside().text, quoted.place

    @cached_property
    def expression(self) -> re.Pattern[str]:
        try:
            return re.compile(rf"(?<!\S)(?:{self.text})(?!\S)")
        except re.error as error:
            raise self.place.error(f"this is not a regular expression: {error.msg}") from None


@dataclass
class Convention:
    """When a sentence counts as an act; or when a request lacks a part, and `outcome` is the question back."""

    outcome: str
    place: Place
    says: list[Cue] = field(default_factory=list)
    omits: list[Cue] = field(default_factory=list)
    joins: list[str] = field(default_factory=list)
    patterns: dict[str, list[Rewrite]] = field(default_factory=lambda: defaultdict(list))  # by keyword

    def heard_in(self, words: str) -> bool:
        return all(cue.expression.search(words) for cue in self.says) and not any(
            cue.expression.search(words) for cue in self.omits
        )

    def suits(self, content: Term, matcher: Matcher) -> bool:
        def found(keyword: str) -> bool:
            return any(matcher.rewritten(content, each.formula, None) for each in self.patterns[keyword])

        return (not self.patterns["if"] or found("if")) and not found("unless")


class Requirement:
    """A felicity condition, as declared. Its template, if it has one, is the form with events that the prover needs."""

    def __init__(self, kind: SyntaxNode, gloss: SyntaxNode, pattern: SyntaxNode) -> None:
        self.kind, self.gloss, self.pattern = _keyword(kind, KINDS), gloss.text[1:-1], Rewrite(pattern)

    @cached_property
    def holes(self) -> list[Free]:
        holes = free_variables(self.pattern.formula)
        for hole in holes:
            if hole not in (CONTENT, RESULT):
                raise self.pattern.place.error(f"expected only P, the content, and R, its result; found '{hole.name}'")
        return holes


class Conventions:
    """All that a grammar declares of acts and of conversation."""

    def __init__(self, blocks: Sequence[Sequence[SyntaxNode]] = ()) -> None:
        self.classes: dict[str, str] = {"statement": "assertive", "question": "directive", "command": "directive"}
        self.lists: dict[str, frozenset[str]] = {}
        self.by_force: dict[str, list[Convention]] = defaultdict(list)
        self.felicity: dict[str, list[Requirement]] = defaultdict(list)
        self.results: list[Rewrite] = []
        self.asks: list[Rewrite] = []
        self.lacks: list[Convention] = []
        self.replies: dict[str, str] = {}
        self.unlisted: set[str] = set()
        self.fragments: str | None = None
        self.strict, self.lenient = Matcher(self.lists), Matcher(self.lists, lenient=True)
        self._acts: dict[str, Place] = {}
        for head, *lines in blocks:
            self._read(head, lines)
        for act, place in self._acts.items():
            if act not in self.classes:
                raise place.error(f"no '%convention class' lists the act '{act}'{suggest(act, self.classes)}")

    def _read(self, head: SyntaxNode, lines: list[SyntaxNode]) -> None:
        listed = [token.text for line in (head, *lines) for token in line.walk() if token.kind == "LISTED"]
        acts = head.find_all("ACT")
        self._acts = {act.text: act.place for act in acts} | self._acts
        match head.kind, head.children:
            case "force", [forces, act]:
                convention = _convention(act.text, head, lines, ("says", "omits", "means", "if", "unless", "given"))
                for force in forces.children:
                    _add(self.by_force[force.text], convention)
            case "class", [kind, *_]:
                self.classes |= dict.fromkeys(listed, _keyword(kind, CLASSES))
            case "words", [name, *_]:
                self.lists[name.text] = self.lists.get(name.text, frozenset()).union(listed)
            case "felicity", _:
                requirements = [Requirement(*line.children) for line in lines]
                for act in acts:
                    self.felicity[act.text] += requirements
            case "results", _:
                self.results[:0] = map(Rewrite, lines)
            case "asks", _:
                self.asks[:0] = map(Rewrite, lines)
            case "lack", [question]:
                keywords = ("says", "omits", "if", "unless", "provided", "joins")
                _add(self.lacks, _convention(question.text[1:-1], head, lines, keywords))
            case "replies", _:
                self.replies |= {line.children[0].text: line.children[1].text[1:-1] for line in lines}
            case "fragments", [category]:
                self.fragments = category.text
            case "unlisted", _:
                self.unlisted.update(listed)
            case _, [name, *_]:
                expected = f"FORCE => ACT, or one of {', '.join(_HEADS)}"
                raise name.error(f"unknown convention '{name.text}'{suggest(name.text, _HEADS)}: expected {expected}")


@cached_per_grammar
def conventions_of(grammar: RuleSet) -> Conventions:
    return Conventions([each.parse() for each in grammar.declarations if each.name == "convention"])


def _add(conventions: list[Convention], new: Convention) -> None:
    """A file's own are tried in order, and before those of the files that it has imported."""
    conventions.insert(sum(each.place.source is new.place.source for each in conventions), new)


def _convention(outcome: str, head: SyntaxNode, lines: list[SyntaxNode], keywords: Sequence[str]) -> Convention:
    found = Convention(outcome, head.place)
    for line in lines:
        keyword, parts = _keyword(line.children[0], keywords), line.children[1:]
        if keyword in ("says", "omits"):
            (found.says if keyword == "says" else found.omits).append(Cue(parts[0]))
        elif keyword == "joins":
            found.joins += [part.text[1:-1] for part in parts]
        else:
            found.patterns[keyword].append(Rewrite(parts[0]))
    return found


def _keyword(word: SyntaxNode, known: Sequence[str]) -> str:
    if word.text not in known:
        raise word.error(f"unknown '{word.text}'{suggest(word.text, known)}: expected {', '.join(known)}")
    return word.text
