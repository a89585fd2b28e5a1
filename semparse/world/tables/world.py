"""A world made of tables, and of whatever a valuation adds to them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semparse.errors import SemparseError, UnknownNameError, suggest
from semparse.world.arithmetic import Numbers
from semparse.world.index import Codes
from semparse.world.model import Entry, Model, Relation, listed, sort_entries
from semparse.world.names import Date, Entity
from semparse.world.schema import Schema, Table, TableColumn
from semparse.world.tables.arrays import among
from semparse.world.tables.cache import LruCache
from semparse.world.tables.entities import Decoded, Entities, as_cells, encode
from semparse.world.tables.headers import WORDS
from semparse.world.tables.raw import Cells, RawTable, keep_codes_as_text
from semparse.world.tables.references import connect
from semparse.world.tables.symbols import ArgumentPlace, ArgumentUse, Symbol, build, table_symbols


class _Relations(Mapping[str, Relation]):
    """Each symbol at its first arity, for those who look through a world."""

    def __init__(self, symbols: Mapping[str, Symbol]) -> None:
        self._symbols, self._built = symbols, LruCache[Relation]()

    def variant(self, name: str, uses: tuple[ArgumentUse, ...]) -> Relation:
        """A relation as some formula uses it."""
        parts = self._symbols[name].get(len(uses))
        if not parts:
            return Relation([])
        uses = tuple(_needed(use, places) for use, places in zip(uses, zip(*parts, strict=True), strict=True))
        return self._built.fetch((name, uses), lambda: build(parts, uses))

    def __getitem__(self, name: str) -> Relation:
        return self.variant(name, (ArgumentUse(),) * next(iter(self._symbols[name]), 0))

    def __contains__(self, name: object) -> bool:
        return name in self._symbols

    def __iter__(self) -> Iterator[str]:
        return iter(self._symbols)

    def __len__(self) -> int:
        return len(self._symbols)


def _needed(use: ArgumentUse, places: Sequence[ArgumentPlace]) -> ArgumentUse:
    """Without what would change nothing, so that more formulas share one relation."""
    use = use._replace(tables=frozenset()) if all(place.holds for place in places) else use
    return use._replace(blank=0) if use.blank and all(place.codes.all() for place in places) else use


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TableModel(Model):
    store: Entities
    symbols: Mapping[str, Symbol]
    variants: _Relations
    sources: Sequence[RawTable]
    ranges: LruCache[Relation] = field(default_factory=LruCache)
    faults: Mapping[str, str] = field(default_factory=dict)
    """Why each view that could not be read is missing."""

    @cached_property
    def entities(self) -> Sequence[Entity]:
        return Decoded(self.store)

    @cached_property
    def domain(self) -> Relation:
        """The values. A formula adds the rows that it speaks of."""
        return Relation([np.arange(1, self.store.first_row)])

    @cached_property
    def magnitudes(self) -> Numbers:
        return self.store.magnitudes

    def denotation(self, name: str) -> Entity | None:
        return name if isinstance(name, Date) else super().denotation(name)

    def arities(self, name: str) -> list[int]:
        return list(self.symbols[name]) if name in self.symbols else super().arities(name)

    def entity(self, name: str) -> Entity:
        """As `denotation`, but an unknown name is an error."""
        if (entity := self.denotation(name)) is None:
            raise UnknownNameError(f"'{self.name}' has no name '{name}'{self.nearest(name)}")
        return entity

    def nearest(self, name: str, symbols: Iterable[str] = ()) -> str:
        """A suggestion for a misspelt name, from the world's texts and these symbols."""
        spaced = name.replace("_", " ")
        return suggest(spaced, [*map(str, symbols), *self.names, *self.store.spellings.near(spaced)])

    def refuse(self, name: str, given: int) -> None:
        """Says what is wrong with an application that no relation fits, where the evaluator would say less."""
        if name in self.faults:
            raise SemparseError(self.faults[name])
        if given and len(self.symbols.get(name, ())) > 1:
            arities = " or ".join(map(str, sorted(self.arities(name))))
            raise UnknownNameError(f"'{name}' takes {arities} arguments, not {given}")
        if name and not self.knows(name) and given:
            hint = suggest(name, [*self.symbols, *self.definitions])
            raise UnknownNameError(f"'{self.name}' has no predicate '{name}'{hint}")


def build_table_model(
    name: str, sources: Sequence[RawTable], entries: Mapping[str, Entry], faults: Mapping[str, str]
) -> TableModel:
    """An entry replaces a table's symbol of the same name, unless it is an empty set."""
    names, facts, propositions, definitions = sort_entries(entries)
    mentioned = list(dict.fromkeys(chain(names.values(), *chain.from_iterable(facts.values()))))
    keep_codes_as_text(sources)
    own = [[*source.columns, *_joined_label(source)] for source in sources]
    store, codes = encode([*as_cells(mentioned), *chain.from_iterable(own)])
    stream = iter(codes)
    code_of = dict(zip(mentioned, np.sum(list(islice(stream, 3)), axis=0).tolist(), strict=True))
    tables = {_table(s, list(islice(stream, len(cells)))): s for s, cells in zip(sources, own, strict=True)}
    store.long_codes = [c.codes[c.codes > 0] for table in tables for c in table.columns if c.long_digits]
    connect(tables, store)
    symbols = table_symbols(tables)
    symbols |= {listed(symbol): symbols[symbol] for symbol in definitions if symbol in symbols}
    for symbol in (*names, *propositions, *definitions):
        symbols.pop(symbol, None)
    for symbol, rows in facts.items():
        columns = [np.array([code_of[entity] for entity in column], np.intp) for column in zip(*rows, strict=True)]
        if columns or symbol not in symbols:
            places = tuple(ArgumentPlace(column, dated=store.has_dates(column)) for column in columns)
            symbols[symbol] = {len(places): [places]} if places else {}
    relations, schema = _Relations(symbols), Schema({table.name: table for table in tables}, store)
    parts = name, store, names, relations, propositions, definitions, schema
    return TableModel(*parts, store=store, symbols=symbols, variants=relations, sources=sources, faults=faults)


def _joined_label(source: RawTable) -> list[Cells]:
    """A first name and a last name as one, if the table has them."""
    texts = {name: cells for name, cells in zip(source.names, source.columns, strict=True) if cells.kind == "text"}
    for names in WORDS["label_parts"] if WORDS["label"][0] not in source.names else ():
        if all(name in texts for name in names):
            parts = [texts[name].spread(texts[name].values) for name in names]
            return [Cells("text", pc.coalesce(pc.binary_join_element_wise(*parts, " "), *parts))]
    return []


def _table(source: RawTable, codes: list[Codes]) -> Table:
    columns = list(map(_column, source.names, source.headers, source.columns, codes))
    table = Table(source.name, source.title, source.file, source.size, columns)
    if len(codes) > len(columns):
        name = WORDS["label"][0]
        table.label = TableColumn(name, name, "text", codes[-1], relation=name)
    return table


def _column(name: str, header: str, cells: Cells, codes: Codes) -> TableColumn:
    column = TableColumn(name, header, cells.kind, codes, cells.doubt, unit=cells.unit, long_digits=cells.long_digits)
    binary = cells.kind == "number" and name.partition("_")[0] in WORDS["flag"]
    if cells.kind == "flag" or (binary and set(pc.unique(cells.values).to_pylist()) <= {0, 1, None}):
        worded = pa.types.is_string(cells.values.type)
        yes = among(cells.values, WORDS["yes"]) if worded else pc.not_equal(cells.values, 0)
        column.kind = "flag"
        column.truths = pc.fill_null(cells.spread(yes), False).to_numpy(zero_copy_only=False)
    return column
