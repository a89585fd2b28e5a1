"""Reads axiom files (`formats/axioms.lark`): a formula a line, and directives for taxonomies and definitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError, suggest
from semparse.files import find, read_text
from semparse.formats import FileLanguage, SyntaxNode
from semparse.inference.wordnet import WordNet
from semparse.limits import nesting_limit
from semparse.logic import App, Free, Term, read_formula, show, subterms
from semparse.logic.printer import Notation
from semparse.logic.spelling import read_name
from semparse.source import Place, Source

AXIOM_SUFFIXES = (".ax",)
AXIOM_FILES = FileLanguage("axioms", "statement")

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_DIRECTIVES = ("kinds", "named", "presume", "same", "disjoint", "opposite", "define", "closed", "import")


class Axiom(NamedTuple):
    """A background formula, and the lines that it comes from. A law of degrees comes from none."""

    formula: Term
    places: tuple[Place, ...] = ()
    directive: str = ""  # how it is written, if that is not as a formula

    def __str__(self) -> str:
        return self.text("unicode") + (f" ({', '.join(self.lines)})" if self.places else "")

    def text(self, style: Notation) -> str:
        return self.directive or show(self.formula, style)

    @property
    def lines(self) -> list[str]:
        return list(
            dict.fromkeys(f"{it.source.name}:{it.line}" if it.source.text else it.source.name for it in self.places)
        )


class TaxonomyLink(NamedTuple):
    word: str
    place: Place


@dataclass
class Axioms:
    """What some axiom files say. Each table is keyed by word."""

    formulas: list[Axiom] = field(default_factory=list)
    definitions: dict[str, Axiom] = field(default_factory=dict)
    named: dict[str, list[TaxonomyLink]] = field(default_factory=lambda: defaultdict(list))  # its bearer's kinds
    closed: dict[str, Place] = field(default_factory=dict)
    implied: dict[str, list[TaxonomyLink]] = field(default_factory=lambda: defaultdict(list))
    same: dict[str, list[TaxonomyLink]] = field(default_factory=lambda: defaultdict(list))
    opposite: dict[str, list[TaxonomyLink]] = field(default_factory=lambda: defaultdict(list))
    disjoint: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))  # a line stands for its group
    presumed: dict[str, list[str]] = field(default_factory=dict)  # a kind that a name is of, unless it is of those
    wordnet: WordNet | None = None
    encoder: str | None = None  # a pretrained model, which may vouch for a link between rare senses
    grammar_files: set[str] | None = None  # None if these axioms are for formulas, not for sentences
    files: dict[Path, str] = field(default_factory=dict)  # those that have been read, with their names as given

    def is_grammars(self, axiom: Axiom) -> bool:
        return any(place.source.name in (self.grammar_files or ()) for place in axiom.places)

    @nesting_limit("the axiom file")
    def add_file(self, name: str | Path, folder: Path = Path()) -> None:
        if (named := str(name).partition(":"))[0] == "embeddings" and not (folder / name).exists():
            from semparse.chart.scoring.encoder import pretrained

            self.encoder, self.wordnet = named[2] or _ENCODER, self.wordnet or WordNet.installed()
            pretrained(self.encoder)  # so that a fault shows now
            return
        if wordnet := _wordnet(name, folder):
            self.wordnet = wordnet
            return
        path = find(name, "axiom file", AXIOM_SUFFIXES, folder)
        if path.resolve() not in self.files:  # axioms only add up, so a circle of imports does no harm
            self.files[path.resolve()] = str(path)
            source = Source(read_text(path), str(path))
            if not source.text.strip():
                raise source.error(0, "expected an axiom or a comment, but the file is empty")
            self.add_source(source, path.parent)

    def add_source(self, source: Source, folder: Path) -> None:
        for statement in map(AXIOM_FILES.parse, axiom_statements(source)):
            self.add(statement)
            if statement.kind == "import":
                path = statement.children[0]
                quoted = AXIOM_FILES.pattern("QUOTED").match(path.text)  # a backslash in a path is no escape
                with path.place.blamed():
                    self.add_file(path.inside().text if quoted else path.text, folder)

    def add(self, statement: SyntaxNode) -> None:
        """Take in what a statement says, unless it is an import."""
        place = statement.place
        match statement:
            case SyntaxNode("axiom", [formula]):
                self.formulas.append(_axiom(formula, place))
            case SyntaxNode("kinds" | "named", [kind, names]):
                table = self.implied if statement.kind == "kinds" else self.named
                for word in _names(names):
                    table[word].append(TaxonomyLink(read_name(kind.text), place))
            case SyntaxNode("presume", [kind, names]):
                self.presumed.setdefault(read_name(kind.text), []).extend(_names(names))
            case SyntaxNode("same", [names]):
                first, *others = _names(names, least=2)
                for word, table in product(others, (self.same, self.implied)):
                    table[first].append(TaxonomyLink(word, place))
                    table[word].append(TaxonomyLink(first, place))
            case SyntaxNode("disjoint", [names]):
                for word in _names(names, least=2):
                    self.disjoint[word].append(place)
            case SyntaxNode("opposite", [names]):
                if len(words := _names(names, least=2)) > 2:
                    raise place.error(f"expected two opposites, found {len(words)}")
                for word, other in words, words[::-1]:
                    self.opposite[word].append(TaxonomyLink(other, place))
                    self.disjoint[word].append(place)
            case SyntaxNode("closed", [names]):
                self.closed |= dict.fromkeys(_names(names), place)
            case SyntaxNode("define", [symbol, formula]):
                name, new = read_name(symbol.text), _axiom(formula, place)
                if (old := self.definitions.setdefault(name, new)).formula != new.formula:
                    raise place.error(f"'{name}' has another definition at {old.lines[0]}")
            case SyntaxNode("unknown", [directive, *_]):
                name = directive.text[1:].strip()
                raise place.error(f"no directive '%{name}'{suggest(name, _DIRECTIVES)}")


def _wordnet(name: str | Path, folder: Path) -> WordNet | None:
    """The one in a folder of that name, or else for `wordnet` the installed one, unless a file is so called."""
    with suppress(SemparseError):
        path = find(name, "WordNet", (), folder, (".noun",))
        return WordNet.at(path)
    return WordNet.installed() if str(name) == "wordnet" else None


def read_axioms(names: Iterable[str | Path], grammars: Iterable[str | Path] | None = None) -> Axioms:
    """The axioms of some files, by path or bundled name. For sentences, `grammars` are the grammar's own files."""
    axioms = Axioms()
    for name in grammars or ():
        axioms.add_file(name)
    axioms.grammar_files = None if grammars is None else set(axioms.files.values())
    for name in names:
        axioms.add_file(name)
    return axioms


def read_axioms_text(text: str, name: str = "axioms") -> Axioms:
    axioms = Axioms()
    axioms.add_source(Source(text, name), Path())
    return axioms


def axiom_statements(source: Source) -> Iterator[SyntaxNode]:
    """Not yet parsed, and with spaces for the comments. A backslash before one still continues its line."""

    def blanked(text: str) -> str:
        return text if text[0] not in "#\\" else text[0].strip("#").rjust(len(text))

    text = AXIOM_FILES.pattern("QUOTATION_OR_COMMENT").sub(lambda found: blanked(found[0]), source.text)
    return AXIOM_FILES.split(Source(text, source.name))


def _axiom(text: SyntaxNode, place: Place) -> Axiom:
    formula = read_formula(text)
    for part in subterms(formula):
        for each in part.args if type(part) is App else ():
            if type(each) is Free:  # as a constant, it would make a rule about everything into a fact about one thing
                raise place.error(f"nothing binds '{each}': write all {each}.(…), or quote it if it is a name")
    return Axiom(formula, (place,))


def _names(tree: SyntaxNode, least: int = 1) -> list[str]:
    names = list(dict.fromkeys([read_name(name.text) for name in tree.children]))
    if len(names) < least:
        raise AXIOM_FILES.expected("another name", tree, tree.end)
    return names
