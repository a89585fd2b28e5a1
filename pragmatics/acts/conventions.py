"""Reads a grammar's `%convention` blocks, which docs/speech-acts.md describes.

A formula or an expression in them is read when it is first needed, so a sentence pays only for those that it reaches.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from pragmatics.acts.patterns import Matcher
from pragmatics.relevance import remembered
from semparse.errors import suggest
from semparse.grammar import RuleSet
from semparse.logic import Free, Term, free_variables, read_formula_at
from semparse.source import Cursor, Place

CLASSES = ("assertive", "directive", "commissive", "expressive", "declaration")
KINDS = ("content", "preparatory", "sincerity", "essential")
CONTENT, RESULT = Free("P"), Free("R")

_NAME, _TEXT = re.compile(r"\w+(?:-\w+)*"), re.compile(r'"([^"\n]*)"|“([^”\n]*)”')
_FORMULA = re.compile(r"(?:<=>|(?!=>)[^#])++")
_HEADS = ("class", "words", "felicity", "results", "asks", "lack", "replies", "fragments", "unlisted")


class Pattern:
    """`pattern` or `pattern => template`."""

    def __init__(self, line: Cursor, rewrites: bool = False) -> None:
        self.place, self._spans = line.place, [line.expect(_FORMULA, "a formula").span()]
        if rewrites and line.take("=>"):
            self._spans.append(line.expect(_FORMULA, "a formula").span())

    @cached_property
    def formula(self) -> Term:
        return read_formula_at(self.place.source, *self._spans[0])

    @cached_property
    def template(self) -> Term | None:
        for span in self._spans[1:]:
            template = read_formula_at(self.place.source, *span)
            for hole in free_variables(template):
                if hole not in free_variables(self.formula):
                    raise self.place.error(f"'{hole.name}' is on the right of '=>', but not on its left")
            return template
        return None


@dataclass
class Cue:
    """A regular expression for whole words."""

    text: str
    place: Place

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
    patterns: dict[str, list[Pattern]] = field(default_factory=lambda: defaultdict(list))  # by keyword

    def heard_in(self, words: str) -> bool:
        return all(cue.expression.search(words) for cue in self.says) and not any(
            cue.expression.search(words) for cue in self.omits
        )

    def suits(self, content: Term, matcher: Matcher) -> bool:
        def found(keyword: str) -> bool:
            return any(matcher.rewritten(content, each.formula, None) for each in self.patterns[keyword])

        return (not self.patterns["if"] or found("if")) and not found("unless")


@dataclass
class Requirement:
    """A felicity condition, as declared. Its template, if it has one, is the form with events that the prover needs."""

    kind: str
    gloss: str
    pattern: Pattern

    @cached_property
    def holes(self) -> list[Free]:
        holes = free_variables(self.pattern.formula)
        for hole in holes:
            if hole not in (CONTENT, RESULT):
                raise self.pattern.place.error(f"expected only P, the content, and R, its result; found '{hole.name}'")
        return holes


class Conventions:
    """All that a grammar declares of acts and of conversation."""

    def __init__(self, blocks: Sequence[Sequence[Cursor]] = ()) -> None:
        self.classes: dict[str, str] = {"statement": "assertive", "question": "directive", "command": "directive"}
        self.lists: dict[str, frozenset[str]] = {}
        self.by_force: dict[str, list[Convention]] = defaultdict(list)
        self.felicity: dict[str, list[Requirement]] = defaultdict(list)
        self.results: list[Pattern] = []
        self.asks: list[Pattern] = []
        self.lacks: list[Convention] = []
        self.replies: dict[str, str] = {}
        self.unlisted: set[str] = set()
        self.fragments: str | None = None
        self.strict, self.lenient = Matcher(self.lists), Matcher(self.lists, lenient=True)
        self._acts: dict[str, Place] = {}
        for block in blocks:
            head, *lines = map(copy, block)  # reading moves a cursor
            self._read(head, lines)
            for line in (head, *lines):
                line.finish()
        for act, place in self._acts.items():
            if act not in self.classes:
                raise place.error(f"no '%convention class' lists the act '{act}'{suggest(act, self.classes)}")

    def rewritten(self, patterns: Sequence[Pattern], plain: Term, eventful: Term) -> tuple[Term, Term] | None:
        """Both forms of a meaning, as the first pattern that matches rewrites them."""
        for each in patterns:
            if full := self.strict.rewritten(eventful, each.formula, each.template):
                return self.lenient.rewritten(plain, each.formula, each.template) or full, full
        return None

    def _read(self, head: Cursor, lines: list[Cursor]) -> None:
        place, names = head.place, _names(head)
        if head.take("=>"):
            convention = _convention(self._act(head), place, lines, ("says", "omits", "means", "if", "unless", "given"))
            for force in names:
                _add(self.by_force[force], convention)
            return
        match ", ".join(names):
            case "class":
                kind = _keyword(head, CLASSES)
                self.classes |= dict.fromkeys(_listed(head, lines), kind)
            case "words":
                name = head.expect(_NAME, "the name of the list")[0]
                self.lists[name] = self.lists.get(name, frozenset()).union(_listed(head, lines))
            case "felicity":
                acts, requirements = list(self._listed_acts(head)), list(map(_requirement, lines))
                for act in acts:
                    self.felicity[act] += requirements
            case "results":
                self.results[:0] = [Pattern(line, rewrites=True) for line in lines]
            case "asks":
                self.asks[:0] = [Pattern(line, rewrites=True) for line in lines]
            case "lack":
                keywords = ("says", "omits", "if", "unless", "provided", "joins")
                _add(self.lacks, _convention(_text(head), place, lines, keywords))
            case "replies":
                self.replies |= {line.expect(_NAME, "what the reply is to")[0]: _text(line) for line in lines}
            case "fragments":
                self.fragments = head.expect(_NAME, "a category")[0]
            case "unlisted":
                self.unlisted.update(_listed(head, lines))
            case name:
                expected = f"FORCE => ACT, or one of {', '.join(_HEADS)}"
                raise place.error(f"unknown convention '{name}'{suggest(name, _HEADS)}: expected {expected}")

    def _act(self, line: Cursor) -> str:
        place, act = line.place, line.expect(_NAME, "the name of an act")[0]
        self._acts.setdefault(act, place)
        return act

    def _listed_acts(self, line: Cursor) -> Iterator[str]:
        yield self._act(line)
        while line.take(","):
            yield self._act(line)


@remembered
def conventions_of(grammar: RuleSet) -> Conventions:
    return Conventions([(each.line, *each.block) for each in grammar.declarations if each.name == "convention"])


def _add(conventions: list[Convention], new: Convention) -> None:
    """A file's own are tried in order, and before those of the files that it has imported."""
    conventions.insert(sum(each.place.source is new.place.source for each in conventions), new)


def _convention(outcome: str, place: Place, lines: list[Cursor], keywords: Sequence[str]) -> Convention:
    found = Convention(outcome, place)
    for line in lines:
        keyword, place = _keyword(line, keywords), line.place
        if keyword in ("says", "omits"):
            (found.says if keyword == "says" else found.omits).append(Cue(_text(line), place))
        elif keyword == "joins":
            found.joins.append(_text(line))
            while line.take(","):
                found.joins.append(_text(line))
        else:
            found.patterns[keyword].append(Pattern(line, rewrites=keyword in ("means", "provided")))
    return found


def _requirement(line: Cursor) -> Requirement:
    kind, gloss = _keyword(line, KINDS), _text(line)
    line.require(":", "':' and a formula")
    return Requirement(kind, gloss, Pattern(line, rewrites=True))


def _keyword(line: Cursor, known: Sequence[str]) -> str:
    place, word = line.place, line.expect(_NAME, f"one of {', '.join(known)}")[0]
    if word not in known:
        raise place.error(f"unknown '{word}'{suggest(word, known)}: expected {', '.join(known)}")
    return word


def _text(line: Cursor) -> str:
    found = line.expect(_TEXT, "text in double quotes")
    return found[found.lastindex or 0]


def _names(line: Cursor) -> list[str]:
    names = [line.expect(_NAME, "a name")[0]]
    while line.take(",") and not line.done:
        names.append(line.expect(_NAME, "a name")[0])
    return names


def _listed(head: Cursor, lines: list[Cursor]) -> list[str]:
    """The names after a colon, and on the lines below."""
    head.require(":")
    return [name for line in [head] * (not head.done or not lines) + lines for name in _names(line)]
