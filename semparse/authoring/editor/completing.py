"""The names that may be typed at a spot: the notation's own, the grammar's, and those of files."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.index import Index
from semparse.authoring.editor.parts import kindred
from semparse.authoring.editor.spots import Kind, Spot
from semparse.authoring.editor.text import Text
from semparse.errors import SemparseError
from semparse.files import BUNDLED, find
from semparse.grammar.ccg_reader import COMBINATORS, GROUPS
from semparse.grammar.lexicon.paradigms import CLASSES
from semparse.logic import BUILTINS
from semparse.logic.terms import MARKS
from semparse.logic.types import show_type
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
    "open": "the families for a class of words that are not listed",
    "ending": "how the unlisted words of a class end",
    "repair": "mends typing slips in sentences",
    "guess": "an unknown word takes the entries of a stand-in",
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


def built_in(kind: Kind, ccg: bool) -> Mapping[str, str]:
    """The notation's own names of a kind, each with what there is to say of it."""
    match kind:
        case "directive":
            return DIRECTIVES | _CCG_DIRECTIVES if ccg else DIRECTIVES
        case "predicate":
            marks = dict.fromkeys(MARKS, "a mark that steers scope, events or speech acts")
            return {name: show_type(found) for name, found in BUILTINS.items()} | marks
        case "combinator":
            return dict.fromkeys(COMBINATORS, "a combinator") | GROUPS
        case "class":
            return dict.fromkeys(CLASSES, "a class of words")
    return {}


def candidates(spot: Spot, typed: str, text: Text, indexes: list[Index]) -> dict[str, tuple[Kind, str]]:
    """The names that begin as `typed` does, in either case, each with its kind and a note."""
    found: dict[str, tuple[Kind, str]] = {}
    beginning = typed.casefold()
    for kind in spot.kinds[:1] if spot.feature else spot.kinds:
        if kind in ("import", "axioms"):
            notes = dict(_files(text.path.parent, typed, _suffixes(kind, text)))
        else:
            notes = {name: kind for index in indexes for name in index.names(kind, spot.feature)}
            notes |= built_in(kind, is_ccg(text, indexes))
        for name in sorted(name for name in notes if name.casefold().startswith(beginning)):
            found.setdefault(name, (kind, notes[name]))
    return found


def is_ccg(text: Text, indexes: list[Index]) -> bool:
    return indexes[0].ccg if indexes else text.suffix == ".ccg"


def imported(spot: Spot, text: Text) -> Path | None:
    """The file that an `%import` or `%axioms` names."""
    with suppress(SemparseError):
        if text.suffix == WORLD:
            return find_world(spot.name, text.path.parent)
        return find(spot.name, "file", _suffixes(spot.kinds[0], text), text.path.parent)
    return None


def _suffixes(kind: Kind, text: Text) -> tuple[str, ...]:
    return (AXIOMS,) if kind == "axioms" else WORLD_SUFFIXES if text.suffix == WORLD else kindred(text.suffix)


def _files(folder: Path, typed: str, suffixes: tuple[str, ...]) -> Iterable[tuple[str, str]]:
    yield from ((path.name, "bundled") for path in BUNDLED.iterdir() if path.suffix in suffixes)
    inside = typed[: typed.rfind("/") + 1]
    with suppress(OSError, ValueError):
        for path in (folder / inside).iterdir():
            if path.name[0] != "." and (path.is_dir() or path.suffix.lower() in suffixes):
                yield (f"{inside}{path.name}/", "folder") if path.is_dir() else (inside + path.name, "file")
