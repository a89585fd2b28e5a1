"""Reads world files: NLTK's valuations, with `%define` and `%import`, and by their suffix JSON."""

from __future__ import annotations

import math
import re
from pathlib import Path

from semparse.errors import SemparseError, SourceError, nesting_limit
from semparse.logic import Const, Free, Term, free_variables, read_formula_at, substitute, subterms
from semparse.logic.spelling import NAME, NUMBER, QUOTED
from semparse.source import Cursor, Place, Source, find, read_text
from semparse.world.json_reader import read_json_entries
from semparse.world.model import Entity, Entry, Model, build_model, plain

WORLD_SUFFIXES = (".val", ".json")

_OPAQUE = rf"(?<![\w'’])(?:{QUOTED})"  # a quote that follows a letter is an apostrophe
_SET = rf"\{{(?:{_OPAQUE}|#.*|(?!=>)[^{{}}])*+\}}"
_STATEMENT = re.compile(rf"(?:{_OPAQUE}|#.*|{_SET}|\\[ \t]*\n|.)++")  # a line, or more while a set is open
_FORMULA = re.compile(rf"(?:{_OPAQUE}|[^#])*+")
_WORD = r"""(?!['"“‘])(?:(?!=+>)[^\s,(){}#])++"""
_BARE, _PHRASE = re.compile(_WORD), re.compile(rf"{_WORD}(?: +{_WORD})*")
_QUOTED, _NUMBER, _NAME = re.compile(QUOTED), re.compile(NUMBER), re.compile(NAME)
_ARROW, _DIRECTIVE = re.compile("=+>"), re.compile(r"%\s*(define|import)\b")
_TRUTH = {"True": True, "true": True, "False": False, "false": False}


def read_world(path: Path) -> Model:
    """The world in a `.json` file, or in a valuation of any other name."""
    reader = _Reader()
    return reader.model(path.stem, reader.file(path))


def read_valuation(text: str, name: str = "world") -> Model:
    """The world that a valuation describes. Its imports are found from the current folder."""
    reader = _Reader()
    return reader.model(name, reader.valuation(Source(text.removeprefix("\ufeff"), name), Path()))


class _Reader:
    def __init__(self) -> None:
        self.files: dict[Path, dict[str, Entry] | None] = {}  # None while a file is being read
        self.places: dict[int, tuple[Place, Term]] = {}  # of the definitions, by identity

    @nesting_limit("the world")
    def file(self, path: Path) -> dict[str, Entry]:
        key = path.resolve()
        if key not in self.files:
            self.files[key] = None
            source = Source(read_text(path), str(path))
            is_json = path.suffix.lower() == ".json"
            self.files[key] = read_json_entries(source) if is_json else self.valuation(source, path.parent)
        entries = self.files[key]
        if entries is None:
            raise SemparseError(f"'{path}' imports itself")
        return entries

    def valuation(self, source: Source, folder: Path) -> dict[str, Entry]:
        own: dict[str, Entry] = {}
        imports = []
        for cursor in source.spans(_STATEMENT):
            if cursor.done:
                continue
            directive = cursor.match(_DIRECTIVE)
            place = cursor.place
            if directive and directive[1] == "import":
                imports.append((place, self.imported(cursor, folder)))
                continue
            symbol, entry = self.definition(cursor) if directive else _assignment(cursor)
            if symbol in own:
                raise place.error(f"'{symbol}' is given twice: expected each symbol once")
            own[symbol] = entry
        entries: dict[str, Entry] = {}
        for place, imported in imports:
            for symbol, entry in imported.items():
                if symbol not in own and entries.setdefault(symbol, entry) != entry:
                    raise place.error(f"an earlier import has another '{symbol}': give it in this file")
        return entries | own

    def imported(self, cursor: Cursor, folder: Path) -> dict[str, Entry]:
        place, (name, _) = cursor.place, _text(cursor, _PHRASE, "a file or the name of a bundled world")
        cursor.finish()
        try:
            return self.file(find(name, "world", WORLD_SUFFIXES, folder))
        except SourceError:
            raise
        except SemparseError as error:
            raise place.error(str(error)) from None

    def definition(self, cursor: Cursor) -> tuple[str, Term]:
        place, (symbol, _) = cursor.place, _text(cursor, _NAME, "a name to define")
        cursor.require("=")
        term = read_formula_at(cursor.source, *cursor.expect(_FORMULA, "a formula").span())
        self.places[id(term)] = place, term
        return symbol, term

    @nesting_limit("a definition")
    def model(self, name: str, entries: dict[str, Entry]) -> Model:
        """Each definition is spelt out here in terms of the data, so that one substitution applies it."""
        expanded: dict[str, Term] = {}

        def expand(symbol: str, within: tuple[str, ...]) -> Term:
            term = written[symbol]
            if symbol in within:
                raise self.places[id(term)][0].error(f"'{symbol}' is defined in terms of itself")
            if symbol not in expanded:
                used = [t for t in subterms(term) if isinstance(t, Const | Free) and t.name in written]
                expanded[symbol] = substitute(term, {t: expand(t.name, (*within, symbol)) for t in used})
            return expanded[symbol]

        written = {symbol: entry for symbol, entry in entries.items() if isinstance(entry, Term)}
        model = build_model(name, entries | {symbol: expand(symbol, ()) for symbol in written})
        for term in written.values():
            for variable in free_variables(term):
                if not model.knows(variable.name):
                    raise self.places[id(term)][0].error(f"nothing binds '{variable}' in this definition")
        return model


def _assignment(cursor: Cursor) -> tuple[str, Entry]:
    if cursor.text.startswith("%", cursor.at):
        raise cursor.expected("%define or %import")
    symbol, _ = _text(cursor, _BARE, "a symbol, as in dog => {rex}")
    cursor.expect(_ARROW, "'=>'")
    entry: Entry
    if cursor.take("{"):
        entry = _rows(cursor)
    elif (word := cursor.peek(_PHRASE)) and word[0] in _TRUTH:
        entry = _TRUTH[cursor.expect(_PHRASE, "")[0]]
    else:
        entry = _entity(cursor, "a name, a number, True, False or '{'", _PHRASE)
    cursor.finish("the end of the line" + (" (a set needs braces)" if isinstance(entry, str) else ""))
    return symbol, entry


def _rows(cursor: Cursor) -> list[tuple[Entity, ...]]:
    rows: list[tuple[Entity, ...]] = []
    while not cursor.take("}"):
        start = cursor.at
        row = _tuple(cursor) if cursor.take("(") else (_entity(cursor, "a name, a number, '(' or '}'"),)
        if rows and len(row) != len(rows[0]):
            wanted = f"a tuple of {len(rows[0])}" if len(rows[0]) > 1 else "a single entity"
            raise cursor.source.error(start, f"expected {wanted}, like the first member of this set")
        rows.append(row)
        _separator(cursor, "}")
    return rows


def _tuple(cursor: Cursor) -> tuple[Entity, ...]:
    row: list[Entity] = []
    while not (row and cursor.take(")")):
        row.append(_entity(cursor, "a name or a number"))
        _separator(cursor, ")")
    return tuple(row)


def _separator(cursor: Cursor, closing: str) -> None:
    if not cursor.take(",") and not cursor.text.startswith(closing, cursor.at, cursor.end):
        hint = " (a name with spaces needs quotes)" if cursor.peek(_BARE) else ""
        raise cursor.expected(f"',' or '{closing}'{hint}")


def _text(cursor: Cursor, bare: re.Pattern[str], what: str) -> tuple[str, bool]:
    """A name, and whether it was quoted."""
    if quoted := cursor.match(_QUOTED):
        return re.sub(r"\\(.)", r"\1", quoted[0][1:-1]), True
    return cursor.expect(bare, what)[0], False


def _entity(cursor: Cursor, what: str, bare: re.Pattern[str] = _BARE) -> Entity:
    start = cursor.at
    text, quoted = _text(cursor, bare, what)
    if quoted or not _NUMBER.fullmatch(text):
        return text
    text = text.replace("−", "-")
    if not math.isfinite(float(text)):
        raise cursor.source.error(start, "this number is too large")
    return int(text) if text.lstrip("-").isdigit() else plain(float(text))
