"""Loads a grammar file: goes through its statements, follows its imports and obeys its directives."""

from __future__ import annotations

import gc
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from warnings import warn

from semparse.errors import SemparseError, SemparseWarning, SourceError, suggest
from semparse.files import find, is_bundled, read_text
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import (
    CCG_DIRECTIVES,
    DIRECTIVES,
    GRAMMAR,
    LAYER_DIRECTIVES,
    TEST_DIRECTIVES,
    WITH_PRIMES,
    Statement,
    language_of,
    notation_of,
    statements,
)
from semparse.grammar.categories import is_function, name_of
from semparse.grammar.ccg_reader import COMBINATORS, CcgReader, read_combinators
from semparse.grammar.cfg_reader import CfgReader, read_gr, warn_of_braces
from semparse.grammar.draft import DraftRules
from semparse.grammar.factors import resolved
from semparse.grammar.families import Families, one_of
from semparse.grammar.feature_reader import FeatureReader
from semparse.grammar.features import Value
from semparse.grammar.meanings import check_placeholders
from semparse.grammar.normal_form import MOST_WORDS, as_struct, normal_form, with_factors
from semparse.grammar.orthography import Sandhi
from semparse.grammar.plain_lines import PlainLines
from semparse.grammar.rules import Rule, Word, unquoted, word
from semparse.grammar.ruleset import COMPOSITION_RULES, RuleSet
from semparse.limits import IMPORTS, changed, nesting_limit
from semparse.logic import Const, Term, infer_type
from semparse.logic.reader import read_type
from semparse.source import KeptSource, Place, Source, straight

SUFFIXES = (".ccg", ".cfg", ".pcfg", ".fcfg", ".gr")
MAX_FAULTS = 1_000
_MANY_OBJECTS = 500_000
_KEPT_FILES = 256


def read_rules(name: str | Path, faults: list[SourceError] | None = None) -> RuleSet:
    """A grammar by path or bundled name. Given `faults`, it lists every bad line there before it raises the first."""
    path = find(name, "grammar", SUFFIXES)
    return read_rules_text(read_text(path), path, faults)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large grammar is millions of objects with no cycles. They go to the oldest generation unsearched."""
    was_enabled, young = gc.isenabled(), gc.get_count()[0]
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] - young > _MANY_OBJECTS and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


@nesting_limit("the grammar")
@_collector_paused()
def read_rules_text(text: str, path: Path, faults: list[SourceError] | None = None, loose: bool = False) -> RuleSet:
    """`path` gives the notation, by its extension, and the folder that imports start from.

    The files that `%loose` names are left out, unless `loose`.
    """
    source = Source(text, str(path))
    loader = Loader(notation_of(source, path) == "ccg", faults, loose)
    loader.read(source, path)
    if faults:
        raise faults[0]
    rules = loader.finish(source)
    if loader.has_more:
        rules.read_loose = partial(read_rules_text, text, path.absolute(), loose=True)
    return rules


@lru_cache(_KEPT_FILES)
def _kept(text: str, name: str, limits: frozenset[object]) -> Source:
    """A bundled file is imported again with the `%loose` rules, and at each edit of a grammar that builds on it.

    Under other limits it is read afresh, since it may exceed them.
    """
    return KeptSource(text, name)


def read_category(text: str, grammar: RuleSet) -> Value:
    """One of a grammar's categories, as a user names it."""
    features, written = FeatureReader(), SyntaxNode.whole(Source(text, "category"))
    features.declared |= grammar.declared
    if grammar.ccg:
        reader = CcgReader(features)
        reader.names |= grammar.category_names
        return reader.category(GRAMMAR.parse(written, "ccg_category"))
    names = {name for category in grammar.made if (name := name_of(category))}
    if grammar.ground and text in names:
        return text
    category = as_struct(CfgReader(features).category(WITH_PRIMES.parse(written, "cfg_category")))
    if grammar.ground or name_of(category) not in names:
        raise SemparseError(f"the grammar has no category '{text}'{suggest(text, names)}")
    return category


class Loader:
    """`settings` gathers what the directives say, and `draft` the rules."""

    def __init__(self, ccg: bool, faults: list[SourceError] | None, loose: bool = True) -> None:
        self.loose, self.has_more = loose, False
        self.faults, self.features = faults, FeatureReader()
        self.notation, self.language = "ccg" if ccg else "cfg", GRAMMAR
        self.reader = CcgReader(self.features) if ccg else CfgReader(self.features)
        self.families = Families(self.features, self.reader.category)
        self.plain_lines = PlainLines(self.reader)
        self.draft = DraftRules(self.families.lexicon)
        self.settings = RuleSet([], "", ccg, declared=self.features.declared, combinators=COMBINATORS)
        self.types = self.settings.types
        self.definitions: dict[str, tuple[Term, Place]] = {}
        self.factors: dict[str, tuple[float, Place]] = {}
        self.mentioned: dict[str, Place] = {}  # the words of `%marked` and `%sandhi`
        self.open: list[Path] = []  # the files being read, outermost first
        self.seen: set[Path] = set()
        self._is_bundled = cache(is_bundled)
        self.latest: SyntaxNode | None = None  # the line that is being read

    def read(self, source: Source, path: Path) -> None:
        self.seen.add(path.resolve())
        if path.suffix.lower() == ".gr":
            self.draft.rules += (rules := read_gr(source))
            if self.settings.start == "" and any(rule.lhs == "ROOT" for rule in rules):
                self.settings.start = "ROOT"
            return
        if isinstance(self.reader, CfgReader):
            self.language = language_of(source) if self.language is GRAMMAR else self.language
            self.reader.epsilons.difference_update(GRAMMAR.pattern("EPSILON_HEAD").findall("\n" + source.text))
        self.open.append(path)
        for statement in statements(source):
            self.latest = statement.line
            try:
                self._obey(statement)
            except SourceError as fault:
                if self.faults is None or len(self.faults) >= MAX_FAULTS:
                    raise
                self.faults.append(fault)
        self.open.pop()

    def _obey(self, statement: Statement) -> None:
        self.features.in_template = False
        if not statement.name and (rules := self.plain_lines.rules(statement.line)):
            self.draft.rules += rules
        elif statement.name in TEST_DIRECTIVES:
            self.settings.tests.append(statement)
        elif statement.name in LAYER_DIRECTIVES:
            self.settings.declarations.append(statement)
        else:
            tree, *block = statement.parse(self.notation, self.language)
            self.features.labels = {}
            if tree.kind == "unknown":
                name, known = statement.name, [*DIRECTIVES, *(CCG_DIRECTIVES if self.settings.ccg else ())]
                raise statement.line.error(
                    f"unknown directive %{name}{suggest(name, known)}: expected {', '.join(known)}"
                )
            if statement.name:
                self._directive(tree, block)
            elif tree.children:
                self.draft.rules += self.reader.rules(tree)

    def _directive(self, tree: SyntaxNode, block: list[SyntaxNode]) -> None:
        settings, draft, families, reader = self.settings, self.draft, self.families, self.reader
        match tree.kind, tree.children:
            case "start", [category]:
                settings.start_place, settings.start = category.place, reader.category(category)
            case "loose", [name] if not self.loose:
                self.has_more = bool(self._find(name, "grammar", SUFFIXES))
            case "import" | "loose", [name]:
                self._import(name)
            case "axioms", [name]:
                if (path := self._find(name, "axiom file", [".ax"]).resolve()) not in settings.axioms:
                    settings.axioms.append(path)
            case "override", [rule]:
                draft.override(reader.rules(rule), rule.place)
            case "drop_rules", [rule]:
                for each in reader.rules(rule):
                    draft.drop_rule(each, rule.place)
            case "drop_named", names:
                for name in names:
                    draft.drop_named(unquoted(name.text), name.place)
            case "drop_words", names:
                for name in names:
                    draft.drop_word(word(unquoted(name.text)), name.place)
            case "feature", [name, *values]:
                settings.declared.setdefault(self.features.declare("feature", name), []).extend(v.text for v in values)
            case "type", typings:
                for name, spelt in (each.children for each in typings):
                    settings.types[name.text], settings.type_places[name.text] = read_type(spelt), name.place
            case "define", [name, formula]:
                self._define(name, self.features.meanings.formula(formula))
            case "compose", names:
                if settings.ccg:
                    raise tree.error("a CCG's categories say how meanings combine, so it cannot have %compose")
                settings.composition = tuple(
                    [one_of(each, "a rule of composition", COMPOSITION_RULES) for each in names]
                )
            case "shift", [name, formula]:
                if not settings.composition:
                    raise tree.error("a type shift needs a line %compose before it")
                check_placeholders(term := self.features.meanings.formula(formula), [], formula.place)
                with formula.place.blamed():
                    infer_type(term)
                settings.shifts[name.text] = term
            case "chain", _:
                families.chain(tree, block)
            case "harmony", _:
                families.harmony(tree)
            case "scorer", [name]:
                settings.scorer = None if name.text == "none" else self._find(name, "scorer", [".npz"]).resolve()
                settings.span_scorer = None
            case "span_scorer", [name]:
                settings.scorer, settings.span_scorer = None, self._find(name, "scorer", [".npz"]).resolve()
            case "tagger", [name]:
                settings.tagger, settings.guesses = self._find(name, "tagger", [".json"]).resolve(), True
            case "ngrams", [name]:
                settings.ngrams = self._find(name, "language model", [".arpa"]).resolve()
            case "usage", [name, *model]:
                settings.fluency = self._find(model[0], "language model", [".arpa"]).resolve() if model else None
                settings.usage = self._find(name, "file of counts", [".json"]).resolve()
            case "marked", names:
                settings.marked |= set(map(self._mentioned, names))
            case "sandhi", [name, *forms]:
                for form, side, *contexts in (each.children for each in forms):
                    spellings = self._mentioned(name), self._mentioned(form)
                    settings.sandhi += [
                        Sandhi(*spellings, side.text, straight(_spelling(each)).lower()) for each in contexts
                    ]
            case "questions", [name]:
                settings.questions = None if name.text == "none" else self._find(name, "grammar", SUFFIXES).resolve()
            case "odds", [number]:
                settings.odds = float(number.text)
            case "factors", _:
                for number, name in (line.children for line in block):
                    if not 0 < float(number.text) < math.inf:
                        raise number.error("expected a factor that is above 0 and finite")
                    self.factors[" ".join(name.text.split())] = float(number.text), number.place
            case "guess", _:
                settings.guesses = True
            case "hide", [mark]:
                settings.labels.hidden += (unquoted(mark.text),)
            case "trim", [mark]:
                settings.labels.trimmed += (unquoted(mark.text),)
            case "label", [name, label]:
                settings.labels.renamed[unquoted(name.text)] = unquoted(label.text)
            case "paradigm", _:
                families.paradigm(tree, block)
            case "family", _:
                families.family(tree, block, trusted=self.faults is None and self._is_bundled(tree.source.name))
            case "words" | "also", _:
                draft.rules += families.words(tree)
            case "open", _:
                families.open(tree)
            case "ending", _:
                families.ending(tree)
            case "quoted", [name, shifted]:
                families.lexicon.quoted[Const(name.text)] = Const(shifted.text)
            case "repair", given:
                option, lexicon = given[0].text if given else "0", families.lexicon
                lexicon.repairs, lexicon.real_words = True, option == "real"
                lexicon.long_word = 0 if lexicon.real_words else int(option)
            case "unary_rule", _ if isinstance(reader, CcgReader):
                draft.add_unary_rule(reader.unary_rule(tree))
            case "combinators", _:
                settings.combinators = read_combinators(tree)
            case "raise", [category]:
                if not is_function(raised := reader.category(category)) or not name_of(raised.items[1]):
                    raise category.error("expected a function of an atomic category, such as S\\NP")
                settings.raising = [*(settings.raising or []), raised]

    def _mentioned(self, name: SyntaxNode) -> str:
        """A word that the grammar should have. An importing file may drop it, so only the outermost is held to that."""
        if len(self.open) == 1:
            self.mentioned.setdefault(_spelling(name), name.place)
        return _spelling(name)

    def _find(self, name: SyntaxNode, kind: str, suffixes: Sequence[str]) -> Path:
        with name.place.blamed():
            return find(unquoted(name.text), kind, suffixes, self.open[-1].parent)

    def _import(self, name: SyntaxNode) -> None:
        path = self._find(name, "grammar", SUFFIXES)
        with name.place.blamed():
            text, file = read_text(path), str(path)
        source = _kept(text, file, frozenset(changed.get().items())) if self._is_bundled(file) else Source(text, file)
        if path.resolve() in map(Path.resolve, self.open):
            raise name.error("imports run in a circle: " + " → ".join(p.name for p in [*self.open, path]))
        if path.suffix.lower() in SUFFIXES and notation_of(source, path) != self.notation:
            raise name.error("a CCG and a CFG cannot import each other")
        if len(self.open) >= IMPORTS.most:
            raise IMPORTS.error(f"{path} is imported too deep down")
        if path.resolve() not in self.seen:
            self.read(source, path)

    def _define(self, name: SyntaxNode, term: Term) -> None:
        check_placeholders(term, [], name.place)
        if name.text in self.definitions and (earlier := self.definitions[name.text][1]).source is name.source:
            raise name.error(f"'{name.text}' is already defined, at line {earlier.line}")
        self.definitions[name.text] = term, name.place

    def finish(self, source: Source) -> RuleSet:
        grammar, reader, lexicon = self.settings, self.reader, self.families.finish()
        # Few words are spelt out at once, and so are a CFG's, whose weights and charts go by all its rules.
        lazy = any(lexicon.open.values()) or lexicon.repairs or (grammar.ccg and len(lexicon.listings) > MOST_WORDS)
        entries = self.draft.with_entries(() if lazy else set(lexicon.listings))
        rules = [each for each in entries if isinstance(each, Rule)]
        if self.mentioned and not lazy and not grammar.guesses:
            _warn_of_unknown(self.mentioned, rules)
        if isinstance(reader, CcgReader):
            grammar.category_names = reader.names
            grammar.start = reader.goal or "" if grammar.start == "" else grammar.start
        else:
            warn_of_braces(rules, self.definitions)
            rules = reader.abbreviations.unambiguous(rules) if reader.abbreviations.helpers else rules
        if not rules and not (lazy and grammar.ccg and grammar.start != ""):
            raise source.error(0, "expected at least one rule, but the grammar has none")
        if grammar.start == "":
            grammar.start = name_of(rules[0].lhs) or rules[0].lhs
        grammar.variables, grammar.path = list(self.features.variables), Path(source.name)
        grammar = replace(grammar, rules=rules, written=rules, lexicon=lexicon if lazy else None)
        grammar = normal_form(grammar, self.definitions)
        if not self.factors:
            return grammar
        lines = [line.place for line in lexicon.lines]
        return with_factors(grammar, resolved(self.factors, grammar.rules, lines, grammar.ccg))


def _spelling(name: SyntaxNode) -> str:
    if not (text := word(unquoted(name.text)).text):
        raise name.error("expected a word between the quotes")
    return text


def _warn_of_unknown(mentioned: Mapping[str, Place], rules: Sequence[Rule]) -> None:
    """A realisation must parse, so a form that only `%sandhi` knows would silently lose its sentences."""
    terminals = [[item.text for item in rule.rhs if type(item) is Word] for rule in rules]
    known = {" ".join(each) for each in terminals} | {token for each in terminals for token in " ".join(each).split()}
    for text, place in mentioned.items():
        if text not in known:
            warn(
                str(place.error(f"no rule has the word '{text}'{suggest(text, known)}")), SemparseWarning, stacklevel=1
            )
