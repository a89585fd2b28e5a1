"""Loads a grammar file: goes through its lines, follows its imports and obeys its directives."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from pathlib import Path

from semparse.errors import SemparseError, SourceError, suggest
from semparse.files import find, read_text
from semparse.grammar.categories import is_function, name_of
from semparse.grammar.ccg_reader import ARROW, COMBINATORS, CcgReader, read_combinators
from semparse.grammar.cfg_reader import CfgReader, read_gr
from semparse.grammar.draft import Draft, read_argument
from semparse.grammar.factors import read_factor, resolved
from semparse.grammar.families import Families
from semparse.grammar.feature_reader import IDENTIFIER, FeatureReader
from semparse.grammar.features import Value
from semparse.grammar.labels import Labels
from semparse.grammar.meanings import MeaningReader, check_placeholders
from semparse.grammar.normal_form import MOST_WORDS, as_struct, normal_form, with_factors
from semparse.grammar.rules import Directive, Rule
from semparse.grammar.ruleset import RuleSet
from semparse.limits import IMPORTS, nesting_limit
from semparse.logic import Term, Type, read_type
from semparse.logic.spelling import TO_COMMENT
from semparse.source import Cursor, Place, Source

SUFFIXES = (".ccg", ".cfg", ".pcfg", ".fcfg", ".gr")
MAX_FAULTS = 1_000

# A line goes on after a final backslash, and on a line that begins with a bar.
_LINE = re.compile(r"^[^\S\n]*+(?![#\n]).+(?:(?<=\\)\n.*|(?<=\\ )\n.*|\n[ \t]*\|(?!\s*[-=]+>).*)*", re.MULTILINE)
DIRECTIVE = re.compile(rf"%[ \t]*([a-z]++)(?!\s*(?:{ARROW.pattern}))")
_TESTS = ("test", "reject")
_FOR_LAYERS = ("scale", "convention", "anaphor")
BLOCKS = ("factors", "paradigm", "family", "words", *_TESTS, *_FOR_LAYERS)


def read_rules(name: str | Path, faults: list[SourceError] | None = None) -> RuleSet:
    """A grammar by path or bundled name. Given `faults`, it lists every bad line there before it raises the first."""
    path = find(name, "grammar", SUFFIXES)
    return read_rules_text(read_text(path), path, faults)


@nesting_limit("the grammar")
def read_rules_text(text: str, path: Path, faults: list[SourceError] | None = None) -> RuleSet:
    """`path` gives the notation, by its extension, and the folder that imports start from."""
    source = Source(text, str(path))
    loader = Loader(is_ccg(source, path), faults)
    loader.read(source, path)
    if faults:
        raise faults[0]
    return loader.finish(source)


def read_category(text: str, grammar: RuleSet) -> Value:
    """One of a grammar's categories, as a user names it."""
    features, cursor = FeatureReader(MeaningReader()), Cursor(Source(text, "category"))
    features.declared |= grammar.declared
    if grammar.ccg:
        reader = CcgReader(features)
        reader.names |= grammar.category_names
        category = reader.category(cursor)
    else:
        names = {name for category in grammar.made if (name := name_of(category))}
        if grammar.ground and text in names:
            return text
        category = as_struct(CfgReader(features).category(cursor))
        if grammar.ground or name_of(category) not in names:
            raise SemparseError(f"the grammar has no category '{text}'{suggest(text, names)}")
    cursor.finish("the end of the category")
    return category


def is_ccg(source: Source, path: Path) -> bool:
    return path.suffix.lower() == ".ccg" or bool(re.search(r"^[ \t]*:-", source.text[:20_000], re.MULTILINE))


class Loader:
    def __init__(self, ccg: bool, faults: list[SourceError] | None) -> None:
        self.faults = faults
        self.features = FeatureReader(MeaningReader())
        self.reader = CcgReader(self.features) if ccg else CfgReader(self.features)
        self.families = Families(self.features, self.reader.category)
        self.draft = Draft(self.reader, self.families.lexicon)
        self.start: Value | None = None
        self.start_place: Place | None = None
        self.type_places: dict[str, Place] = {}
        self.tests: list[Directive] = []
        self.declarations: list[Directive] = []
        self.axioms: list[Path] = []
        self.odds = math.inf
        self.types: dict[str, Type] = {}
        self.definitions: dict[str, tuple[Term, Place]] = {}
        self.factors: dict[str, tuple[float, Place]] = {}
        self.combinators = COMBINATORS
        self.raising: list[Value] | None = None
        self.labels, self.guesses = Labels(), False
        self.open: list[Path] = []  # the files being read, outermost first
        self.seen: set[Path] = set()
        self.latest: Cursor | None = None  # the line that is being read

    def read(self, source: Source, path: Path) -> None:
        self.seen.add(path.resolve())
        if path.suffix.lower() == ".gr":
            rules = read_gr(source)
            self.draft.rules += rules
            self.start = self.start or ("ROOT" if any(rule.lhs == "ROOT" for rule in rules) else None)
            return
        self.open.append(path)
        lines = list(source.spans(_LINE))[::-1]
        while lines:
            cursor = self.latest = lines.pop()
            try:
                if source.text.startswith("%", cursor.at) and cursor.peek(DIRECTIVE):
                    self.directive(cursor, lines)
                elif not cursor.done:
                    self.draft.rules += self.reader.rules(cursor)
            except SourceError as fault:
                if self.faults is None or len(self.faults) >= MAX_FAULTS:
                    raise
                self.faults.append(fault)
        self.open.pop()

    def directive(self, cursor: Cursor, later: list[Cursor]) -> None:
        place, indent = cursor.place, _indent(cursor)
        name = cursor.expect(DIRECTIVE, "a directive")[1]
        block = []
        while name in BLOCKS and later and _indent(later[-1]) > indent:
            block.append(later.pop())
        if name in _TESTS or name in _FOR_LAYERS:
            (self.tests if name in _TESTS else self.declarations).append(Directive(name, cursor, block))
            return
        actions: dict[str, Callable[[Cursor], None]] = {
            "start": self.set_start,
            "import": self.add_import,
            "axioms": self.add_axioms,
            "odds": self.set_odds,
            "factors": lambda _: self.factors.update(map(read_factor, block)),
            "override": self.draft.override,
            "drop": self.draft.drop,
            "feature": self.feature,
            "type": self.set_types,
            "define": self.define,
            "guess": self.allow_guesses,
            "hide": self.hide,
            "trim": self.trim,
            "label": self.label,
            "paradigm": lambda cursor: self.families.paradigm(cursor, block),
            "family": lambda cursor: self.families.family(cursor, block),
            "open": self.families.open,
            "ending": self.families.ending,
            "repair": self.families.allow_repairs,
            "words": lambda cursor: self.words(cursor, block),
        }
        if isinstance(self.reader, CcgReader):
            actions |= {
                "rule": self.draft.unary_rule,
                "combinators": self.set_combinators,
                "raise": self.set_raising,
            }
        if name not in actions:
            known = [*actions, *_TESTS, *_FOR_LAYERS]
            raise place.error(f"unknown directive %{name}{suggest(name, known)}: expected {', '.join(known)}")
        actions[name](cursor)
        cursor.finish()

    def set_start(self, cursor: Cursor) -> None:
        self.start_place, self.start = cursor.place, self.reader.category(cursor)

    def add_import(self, cursor: Cursor) -> None:
        place, name = cursor.place, read_argument(cursor, "a path or a bundled name")
        try:
            path = find(name, "grammar", SUFFIXES, self.open[-1].parent)
            source = Source(read_text(path), str(path))
        except SemparseError as error:
            raise place.error(str(error)) from None
        if path.resolve() in map(Path.resolve, self.open):
            raise place.error("imports run in a circle: " + " → ".join(p.name for p in [*self.open, path]))
        if path.suffix.lower() in SUFFIXES and is_ccg(source, path) != isinstance(self.reader, CcgReader):
            raise place.error("a CCG and a CFG cannot import each other")
        if len(self.open) >= IMPORTS.most:
            raise IMPORTS.error(f"{path} is imported too deep down")
        if path.resolve() not in self.seen:
            self.read(source, path)

    def set_odds(self, cursor: Cursor) -> None:
        self.odds = float(cursor.expect(re.compile(r"[1-9][0-9]*(?:\.[0-9]+)?"), "a number that is at least 1")[0])

    def add_axioms(self, cursor: Cursor) -> None:
        place, name = cursor.place, read_argument(cursor, "a path or a bundled name")
        try:
            path = find(name, "axiom file", (".ax",), self.open[-1].parent).resolve()
        except SemparseError as error:
            raise place.error(str(error)) from None
        self.axioms += [path] * (path not in self.axioms)

    def feature(self, cursor: Cursor) -> None:
        values = self.features.declared.setdefault(self.features.declare("feature", cursor, "a feature"), [])
        cursor.require("=")
        values.append(cursor.expect(IDENTIFIER, "a value")[0])
        while cursor.take("|"):
            values.append(cursor.expect(IDENTIFIER, "a value")[0])

    def set_types(self, cursor: Cursor) -> None:
        while True:
            place, name = cursor.place, cursor.expect(IDENTIFIER, "a category's name")[0]
            cursor.require("=")
            self.types[name], self.type_places[name] = read_type(cursor), place
            if not cursor.take(","):
                return

    def define(self, cursor: Cursor) -> None:
        place, name = cursor.place, cursor.expect(IDENTIFIER, "the name to define")[0]
        cursor.require("=")
        body = cursor.expect(TO_COMMENT, "a formula")
        term = self.features.meanings.between(cursor.source, *body.span())
        check_placeholders(term, [], place)
        if name in self.definitions and (earlier := self.definitions[name][1]).source is place.source:
            raise place.error(f"'{name}' is already defined, at line {earlier.line}")
        self.definitions[name] = term, place

    def allow_guesses(self, cursor: Cursor) -> None:
        self.guesses = True

    def hide(self, cursor: Cursor) -> None:
        self.labels.hidden += (read_argument(cursor, "how the hidden categories begin"),)

    def trim(self, cursor: Cursor) -> None:
        self.labels.trimmed += (read_argument(cursor, "the mark at which labels end"),)

    def label(self, cursor: Cursor) -> None:
        name = read_argument(cursor, "a category")
        self.labels.renamed[name] = read_argument(cursor, "its label")

    def words(self, cursor: Cursor, block: list[Cursor]) -> None:
        cursor.end = block[-1].end if block else cursor.end
        self.draft.rules += self.families.words(cursor)

    def set_combinators(self, cursor: Cursor) -> None:
        self.combinators = read_combinators(cursor)

    def set_raising(self, cursor: Cursor) -> None:
        place, category = cursor.place, self.reader.category(cursor)
        if not is_function(category) or not name_of(category.items[1]):
            raise place.error("expected a function of an atomic category, such as S\\NP")
        self.raising = [*(self.raising or []), category]

    def finish(self, source: Source) -> RuleSet:
        ccg, lexicon = isinstance(self.reader, CcgReader), self.families.finish()
        # Few words are spelt out at once, and so are a CFG's, whose weights and charts go by all its rules.
        lazy = any(lexicon.open.values()) or lexicon.repairs or (ccg and len(lexicon.listings) > MOST_WORDS)
        rules = [
            each for each in self.draft.with_entries(() if lazy else set(lexicon.listings)) if isinstance(each, Rule)
        ]
        start = self.reader.goal if self.start is None and isinstance(self.reader, CcgReader) else self.start
        if not rules and not (lazy and ccg and start is not None):
            raise source.error(0, "expected at least one rule, but the grammar has none")
        written = RuleSet(
            rules,
            name_of(rules[0].lhs) or rules[0].lhs if start is None else start,
            ccg=ccg,
            variables=list(self.features.variables),
            types=self.types,
            category_names=self.reader.names if isinstance(self.reader, CcgReader) else {},
            declared=self.features.declared,
            combinators=self.combinators,
            raising=self.raising,
            written=rules,
            start_place=self.start_place,
            type_places=self.type_places,
            tests=self.tests,
            declarations=self.declarations,
            axioms=self.axioms,
            odds=self.odds,
            labels=self.labels,
            guesses=self.guesses,
            lexicon=lexicon if lazy else None,
            path=Path(source.name),
        )
        grammar = normal_form(written, self.definitions)
        if not self.factors:
            return grammar
        return with_factors(grammar, resolved(self.factors, grammar.rules, [line.place for line in lexicon.lines], ccg))


def _indent(cursor: Cursor) -> int:
    return cursor.at - cursor.text.rfind("\n", 0, cursor.at)
