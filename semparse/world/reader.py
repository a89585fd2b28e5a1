"""Finds and reads world files of every kind, and joins a valuation to what it imports."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semparse.errors import SemparseError, suggest
from semparse.files import files_in, find, read_text, reading
from semparse.json_text import read_json
from semparse.limits import nesting_limit
from semparse.logic import Const, Free, Op, Term, connect, free_variables, substitute, subterms
from semparse.source import Source
from semparse.world.attitudes import believed_entities
from semparse.world.json_reader import json_entries
from semparse.world.model import Entry, Model, build_model, listed, sort_entries
from semparse.world.names import Date, Entity, read_date
from semparse.world.plurals import ATOMS, summed_atoms
from semparse.world.times import TENSES, time_entries
from semparse.world.valuation import Valuation, parse_valuation

if TYPE_CHECKING:
    from semparse.world.tables import RawTable

CSV, PARQUET, DUCKDB = (".csv", ".tsv"), ".parquet", (".duckdb", ".ddb")
_SQLITE, WORKBOOKS = (".sqlite", ".sqlite3", ".db"), (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
WORLD_SUFFIXES = (".val", ".json", *CSV, *_SQLITE, *DUCKDB, PARQUET, *WORKBOOKS)


def find_world(name: str | Path, folder: Path = Path()) -> Path:
    return find(name, "world", WORLD_SUFFIXES, folder, (*CSV, PARQUET))


def is_url(name: str | Path) -> bool:
    return isinstance(name, str) and bool(re.match(r"[A-Za-z][\w+:]+://", name))


def is_in_place(path: Path) -> bool:
    """Whether questions are put to it where it is: a database, a Parquet file, or a folder of only those."""
    if path.is_dir():
        return not files_in(path, CSV)
    return path.suffix.lower() in (PARQUET, *DUCKDB) or _is_sqlite(path)


def read_world(path: Path) -> Model:
    """The world in a folder of tables, or in a file of the kind that its suffix says: by default a valuation."""
    reader = _WorldLoader()
    return reader.model(path.resolve().name if path.is_dir() else path.stem, reader.file(path))


def read_valuation(text: str, name: str = "world") -> Model:
    """The world that a valuation describes. Its imports are found from the current folder."""
    reader = _WorldLoader()
    return reader.model(name, reader.valuation(Source(text.removeprefix("\ufeff"), name), Path()))


def _is_sqlite(path: Path) -> bool:
    if path.suffix.lower() in WORLD_SUFFIXES or not path.is_file():  # a pipe can be read only once
        return path.suffix.lower() in _SQLITE
    with reading(path), path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _flat(term: Term) -> Term:
    """A disjunction with each case once: a kind may be under another by many ways."""
    if type(term) is not Op or term.name != "or":
        return term
    return connect("or", *dict.fromkeys(term.args))


def _of_one_arity(symbol: str, rows: list[tuple[Entity, ...]]) -> Entry:
    if len(set(map(len, rows))) > 1:
        raise SemparseError(f"the world gives '{symbol}' two different numbers of arguments")
    return rows


class _WorldLoader:
    def __init__(self) -> None:
        self.files: dict[Path, dict[str, Entry] | None] = {}  # None while a file is being read
        self.sheets: dict[str, RawTable] = {}
        self.faults: dict[str, str] = {}
        self.directives = Valuation()  # of all files, of which the importer's come last

    @nesting_limit("the world")
    def file(self, path: Path) -> dict[str, Entry]:
        key = path.resolve()
        if key not in self.files:
            self.files[key] = None
            self.files[key] = self.read(path)
        entries = self.files[key]
        if entries is None:
            raise SemparseError(f"'{path}' imports itself")
        return entries

    def read(self, path: Path) -> dict[str, Entry]:
        suffix = path.suffix.lower()
        if path.is_dir():
            for member in files_in(path, (*CSV, PARQUET)):
                self.file(member)
        elif suffix == ".numbers":
            raise SemparseError(f"'{path}' is a spreadsheet: save each of its sheets as CSV")
        elif suffix in DUCKDB:
            raise SemparseError(f"'{path}' is a DuckDB database, which cannot be imported: give it as the world")
        elif suffix in (*CSV, PARQUET, *WORKBOOKS) or _is_sqlite(path):
            self.tables(path)
        else:
            source = Source(read_text(path), str(path))
            if suffix not in WORLD_SUFFIXES and not re.search(r"=>|⇒|^\s*%", source.text, re.MULTILINE):
                kinds = "a table's name ends in .csv or .tsv, and JSON's in .json"
                raise source.error(0, f"this is not a valuation, such as dog => {{rex}}: {kinds}")
            return self.json(read_json(source), path) if suffix == ".json" else self.valuation(source, path.parent)
        return {}

    def tables(self, path: Path) -> None:
        from semparse.world.tables import readers

        if (suffix := path.suffix.lower()) in WORKBOOKS:
            self.add(*readers.read_workbook(path))
        elif suffix in (*CSV, PARQUET):
            self.add(readers.read_csv(path) if suffix in CSV else readers.read_parquet(path))
        else:
            sheets, faults = readers.read_database(path)
            self.faults |= faults
            self.add(*sheets)

    def add(self, *sheets: RawTable) -> None:
        for sheet in sheets:
            if (other := self.sheets.setdefault(sheet.name, sheet)) is not sheet:
                raise SemparseError(f"{sheet.file}: '{other.file}' has a table called '{sheet.name}' too: rename one")

    def json(self, data: object, path: Path) -> dict[str, Entry]:
        """A list of objects is a table, whether it is the whole file or is under a key."""
        named: dict[str, Any] = data if isinstance(data, dict) else {path.stem: data}
        if tables := {title: rows for title, rows in named.items() if _are_records(rows)}:
            from semparse.world.tables.readers import read_objects

            self.add(*[read_objects(title, str(path), rows) for title, rows in tables.items()])
            data = {key: value for key, value in named.items() if key not in tables}
        return json_entries(data, str(path))

    def valuation(self, source: Source, folder: Path) -> dict[str, Entry]:
        own, directives = parse_valuation(source), self.directives
        entries: dict[str, Entry] = {}
        for place, name in own.imports:
            with place.blamed():
                imported = self.file(find_world(name, folder))
            for symbol, entry in imported.items():
                if symbol not in own.entries and entries.setdefault(symbol, entry) != entry:
                    raise place.error(f"an earlier import has another '{symbol}': give it in this file")
        directives.places |= own.places
        directives.kinds += own.kinds
        directives.sorts |= own.sorts
        directives.periods |= own.periods
        directives.now = own.now or directives.now
        directives.attitudes += own.attitudes
        directives.frame.update(own.frame)
        directives.has_sums |= own.has_sums
        return entries | own.entries

    @nesting_limit("a definition")
    def model(self, name: str, entries: dict[str, Entry]) -> Model:
        kinds: dict[str, list[str]] = defaultdict(list)
        for kind, under in dict.fromkeys(self.directives.kinds):
            kinds[kind].append(under)
        at_points = {point: self.derived(each, kinds) for point, each in self.directives.frame.entries(entries).items()}
        entries, indexed = self.directives.frame.indexed(at_points)
        written = {symbol: entry for symbol, entry in entries.items() if isinstance(entry, Term)}
        entries |= self.expanded(written)
        names, facts, _, _ = sort_entries(entries)
        values = (value for rows in (*facts.values(), [names.values()]) for row in rows for value in row)
        if self.sheets or Date in map(type, values):
            if indexed or self.directives.has_sums:
                raise SemparseError(f"'{name}' has tables or dates, so it cannot also have possible worlds or sums")
            from semparse.world.tables import build_table_model

            model: Model = build_table_model(name, list(self.sheets.values()), entries, self.faults)
        else:
            model = build_model(name, entries)
        self.check(model, written, [*map(str, at_points)])
        sorts = {predicate: sorts for predicate, (_, sorts) in self.directives.sorts.items()}
        model = replace(model, kinds=dict(kinds), sorts=sorts, attitudes=self.directives.attitudes)
        if indexed:
            points = list(filter(None, at_points))
            whole = replace(
                model.with_facts(indexed), points=points, names={**model.names, **{str(p): p for p in points}}
            )
            model = replace(model, intensional=whole)
        return model

    def derived(self, entries: dict[str, Entry], kinds: dict[str, list[str]]) -> dict[str, Entry]:
        """With what times, attitudes and the taxonomy add."""

        def denote(name: str) -> Entity:
            entry = entries.get(name)
            return entry if isinstance(entry, Entity) and type(entry) is not bool else read_date(name) or name

        def widen(symbol: str, *more: Term) -> None:
            entries[listed(symbol)] = entries.get(symbol, [])
            entries[symbol] = Op("or", (Const(listed(symbol)), *more))

        directives, events = self.directives, entries.get("event")
        if directives.periods or (events and not any(tense in entries for tense in TENSES)):
            known = [row[0] for row in events] if isinstance(events, list) else []
            periods = {denote(event): period for event, period in directives.periods.items()}
            for symbol, entry in time_entries(known, periods, directives.now).items():
                given = entries.setdefault(symbol, entry)
                if given is not entry and isinstance(entry, Term):
                    widen(symbol, entry)
                elif given is not entry and isinstance(entry, list) and isinstance(given, list):
                    entries[symbol] = _of_one_arity(symbol, given + entry)
        entries |= believed_entities(directives.attitudes, denote)
        if directives.has_sums:
            entries[ATOMS] = summed_atoms(entries)
        for kind, under in kinds.items():
            for each in (kind, *under):
                if isinstance(entries.setdefault(each, []), Entity):
                    raise directives.places[kind].error(f"'{each}' is not a predicate, so it cannot be a kind")
            widen(kind, *map(Const, under))
        return entries

    def expanded(self, written: dict[str, Term]) -> dict[str, Term]:
        """Each definition spelt out in terms of the data, so that one substitution applies it."""
        expanded: dict[str, Term] = {}

        def expand(symbol: str, within: tuple[str, ...]) -> Term:
            term = written[symbol]
            if symbol in within:
                raise self.directives.places[str(symbol)].error(f"'{symbol}' is defined in terms of itself")
            if symbol not in expanded:
                used = [t for t in subterms(term) if isinstance(t, Const | Free) and t.name in written]
                expanded[symbol] = _flat(substitute(term, {t: expand(t.name, (*within, symbol)) for t in used}))
            return expanded[symbol]

        return {symbol: expand(symbol, ()) for symbol in written}

    def check(self, model: Model, written: dict[str, Term], points: list[str]) -> None:
        for symbol, term in written.items():
            for variable in free_variables(term):
                if not model.knows(variable.name) and variable.name not in points:
                    raise self.directives.places[str(symbol)].error(f"nothing binds '{variable}' in this definition")
        for place, sorts in self.directives.sorts.values():
            for sort in filter(None, sorts):
                if sort not in model.relations and sort not in model.definitions:
                    hint = suggest(sort, [*model.relations, *model.definitions])
                    raise place.error(f"the world has no predicate '{sort}' to be a sort{hint}")
