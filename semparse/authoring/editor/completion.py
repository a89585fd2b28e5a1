"""The names that may be typed at a position: the notation's own, the grammar's, and those of files."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.occurrences import NameOccurrence, SymbolKind
from semparse.authoring.editor.roots import importable_suffixes
from semparse.authoring.editor.symbols import SymbolTable
from semparse.errors import SemparseError
from semparse.files import BUNDLED, find
from semparse.grammar.ccg_reader import COMBINATORS, GROUPS
from semparse.grammar.lexicon.paradigms import CLASSES
from semparse.logic import BUILTINS
from semparse.logic.operators import names
from semparse.logic.sorts import show_type
from semparse.world.reader import WORLD_SUFFIXES, find_world

DIRECTIVES = {
    "start": "the start category",
    "import": "a bundled grammar, or a path from this file",
    "axioms": "a file of background knowledge for the prover",
    "override": "a rule that replaces what other files say of its word or left side",
    "drop": "removes words, a rule or an entry",
    "feature": "a feature and its values: num = sg | pl",
    "type": "the types of categories: NP = e, N = <e,t>",
    "define": "a name that stands for a term in every meaning",
    "paradigm": "the forms of a word class, with their features and spelling rules",
    "family": "categories and meanings for the forms of a paradigm",
    "words": "the words of a family",
    "also": "more words of a family, which keep their open entries",
    "harmony": "how a letter of a suffix is spelt, by the letters before it",
    "compose": "leaves meanings to the types: application, modification, abstraction, intension, raising",
    "shift": "a type shift that composition may use",
    "open": "the families for a class of words that are not listed",
    "ending": "how the unlisted words of a class end",
    "quoted": "what a constant becomes inside quotation marks",
    "repair": "corrects typos in sentences",
    "guess": "an unknown word takes the entries of a stand-in",
    "loose": "a file of rules that apply only under the scorer",
    "scorer": "the file of a learnt scorer, or none",
    "questions": "the grammar that reads sentences whose world has tables",
    "tagger": "an unknown word takes the entries of its tag's stand-in",
    "ngrams": "the ARPA file of a language model, which ranks next words, repairs and realisations",
    "usage": "the file of how often text uses each entry and rule, which ranks realisations",
    "marked": "words that a realisation has only if it must",
    "sandhi": "how a word is written before or after others: a: an before a e i o u",
    "odds": "how much less likely than the best a reading may be",
    "factors": "weights that `learn answers` found",
    "hide": "trees leave out the categories that begin with a mark",
    "trim": "trees cut labels at a mark",
    "label": "a category's label in trees",
    "test": "a sentence that must parse, and what it must mean",
    "reject": "a sentence that must not parse",
    "scale": "alternatives, for implicature",
    "anaphor": "a word that refers back, for discourse",
    "convention": "a convention of speech acts",
}
_CCG_DIRECTIVES = {
    "rule": "changes one category into another",
    "combinators": "the combinators that are allowed",
    "raise": "a function that arguments are raised over",
}


def built_in(kind: SymbolKind, ccg: bool) -> Mapping[str, str]:
    """The notation's own names of a kind, each with what there is to say of it."""
    match kind:
        case "directive":
            return DIRECTIVES | _CCG_DIRECTIVES if ccg else DIRECTIVES
        case "predicate":
            marks = dict.fromkeys(names("mark"), "a mark that steers scope, events or speech acts")
            return {name: show_type(found) for name, found in BUILTINS.items()} | marks
        case "combinator":
            return dict.fromkeys(COMBINATORS, "a combinator") | GROUPS
        case "class":
            return dict.fromkeys(CLASSES, "a class of words")
    return {}


def candidates(
    occurrence: NameOccurrence, typed: str, document: Document, tables: list[SymbolTable], ccg: bool
) -> dict[str, tuple[SymbolKind, str]]:
    """The names that begin as `typed` does, in either case, each with its kind and a note."""
    found: dict[str, tuple[SymbolKind, str]] = {}
    beginning = typed.casefold()
    for kind in occurrence.kinds[:1] if occurrence.feature else occurrence.kinds:
        if kind in ("import", "axioms"):
            notes = dict(_files(document.path.parent, typed, _suffixes(kind, document)))
        else:
            notes = {name: kind for table in tables for name in table.names(kind, occurrence.feature)}
            notes |= built_in(kind, ccg)
        for name in sorted(name for name in notes if name.casefold().startswith(beginning)):
            found.setdefault(name, (kind, notes[name]))
    return found


def imported(occurrence: NameOccurrence, document: Document) -> Path | None:
    """The file that an `%import` or `%axioms` names."""
    with suppress(SemparseError):
        if document.suffix == WORLD:
            return find_world(occurrence.name, document.path.parent)
        return find(occurrence.name, "file", _suffixes(occurrence.kinds[0], document), document.path.parent)
    return None


def _suffixes(kind: SymbolKind, document: Document) -> tuple[str, ...]:
    if kind == "axioms":
        return (AXIOMS,)
    return WORLD_SUFFIXES if document.suffix == WORLD else importable_suffixes(document.suffix)


def _files(folder: Path, typed: str, suffixes: tuple[str, ...]) -> Iterable[tuple[str, str]]:
    yield from ((path.name, "bundled") for path in BUNDLED.iterdir() if path.suffix in suffixes)
    inside = typed[: typed.rfind("/") + 1]
    with suppress(OSError, ValueError):
        for path in (folder / inside).iterdir():
            if path.name[0] != "." and (path.is_dir() or path.suffix.lower() in suffixes):
                yield (f"{inside}{path.name}/", "folder") if path.is_dir() else (inside + path.name, "file")
