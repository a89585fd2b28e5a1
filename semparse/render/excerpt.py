"""As much of a world as one picture can show: some entities, what is true of each, and the links between them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from semparse.world import Model, Schema
from semparse.world.index import Codes
from semparse.world.model import Relation

MOST_ENTITIES, MOST_LINKS, MOST_SYMBOLS = 24, 60, 200
_FEW_LINKS = 14  # where no relation is asked for, so many are shown
_SAMPLE = 1_000  # rows of each relation, to find entities in


class SymbolRows(NamedTuple):
    """A relation's rows. `links` says that a second column holds other entities, and not their attributes."""

    name: str
    columns: Sequence[Codes]
    links: bool = False


class Entity(NamedTuple):
    name: str
    facts: list[str]
    marked: bool


class Excerpt(NamedTuple):
    entities: list[Entity]
    links: dict[tuple[int, int], list[str]]  # by places in `entities`
    relations: dict[str, bool]  # each that could be drawn, and whether it is
    omitted: list[str]  # in words
    evidence: Mapping[tuple[int, int], bool] = {}  # the links that a value rests on, and whether each is in the world


def excerpt(
    model: Model, relations: Collection[str] | None = None, topics: Collection[str] = (), marked: Sequence[int] = ()
) -> Excerpt:
    """Draws these `relations`, or else those among the `topics`, or else a few. `marked` codes are sure of a place."""
    every = list(islice(_facts(model), MOST_SYMBOLS + 1))
    drawable = sorted((each for each in every if len(each.columns) < 3), key=lambda each: each.name not in topics)
    linking = [each for each in every if each.links]
    if relations is None:
        kinds = {each.name for each in every if len(each.columns) == 1}  # a column may be named after a table
        relations = {each.name for each in linking if each.name in topics} - kinds
        few = _few(linking)  # which would only crowd out what a reading is about, unless they are all there is
        relations = relations or (few if not topics or model.schema or len(few) == len(linking) else ())
    drawn = [each for each in linking if each.name in relations]
    codes, more = _chosen(model, drawn, drawable, marked)
    places = {code: at for at, code in enumerate(codes)}
    entities = [Entity(str(model.entities[code - 1]), [], code in marked) for code in codes]
    for name, columns, _ in (each for each in drawable if not each.links):
        for code, *value in _rows(columns, np.isin(columns[0], codes)):
            entities[places[code]].facts.append(f"{name}: {model.entities[value[0] - 1]}" if value else name)
    links = defaultdict(list)
    for name, columns, _ in drawn:
        for a, b in dict.fromkeys(_rows(columns, np.isin(columns[0], codes) & np.isin(columns[1], codes))):
            links[places[a], places[b]].append(name)
    wide = ", ".join(each.name for each in every if len(each.columns) > 2)
    notes = {
        f"all but {len(codes)} entities": more,
        f"all but {MOST_LINKS} arrows": len(links) > MOST_LINKS,
        f"all but {MOST_SYMBOLS} symbols": len(every) > MOST_SYMBOLS,
        f"relations of three or more places ({wide})": wide,
    }
    offered = {each.name: each.name in relations for each in linking}
    return Excerpt(entities, dict(islice(links.items(), MOST_LINKS)), offered, [note for note in notes if notes[note]])


def _facts(model: Model) -> Iterator[SymbolRows]:
    if not model.schema or not model.schema.tables:
        yield from _symbols(model, model.relations.items())
        return
    stated = dict(_beside_tables(model))
    yield from _symbols(model, stated.items())
    yield from (each for each in _tables(model.schema) if each.name not in stated)


def _beside_tables(model: Model) -> Iterator[tuple[str, Relation]]:
    """What a valuation adds. Where it names a row, it speaks of that row."""
    from semparse.world.tables import TableModel
    from semparse.world.tables.symbols import ArgumentUse

    assert isinstance(model, TableModel) and model.schema
    as_rows = ArgumentUse(frozenset(table for table in model.schema.tables.values() if table.role == "things"))
    for name, symbol in model.symbols.items():
        for arity, parts in symbol.items():
            if all(place.table is None for places in parts for place in places):
                yield name, model.variants.variant(name, (as_rows,) * arity)


def _symbols(model: Model, named: Iterable[tuple[str, Relation]]) -> Iterator[SymbolRows]:
    relations = list(islice(((name, it) for name, it in named if it.size), MOST_SYMBOLS + 1))
    is_subject = np.zeros(len(model.entities) + 1, bool)
    for _, relation in relations:
        is_subject[relation.columns[0]] = True

    def is_attribute(owners: Codes, values: Codes) -> bool:
        """Numbers, or one value each from a few that nothing is said of, as colours are."""
        if not np.isnan(model.numbers[values]).any():
            return True
        return not is_subject[values].any() and np.bincount(owners).max() == 1 < np.bincount(values).max()

    for name, relation in relations:
        yield SymbolRows(str(name), relation.columns, relation.arity == 2 and not is_attribute(*relation.columns))


def _tables(schema: Schema) -> Iterator[SymbolRows]:
    for table in schema.tables.values():
        ends = [column.codes if column.referents is None else column.referents for column in table.columns]
        if table.role == "link":
            yield SymbolRows(table.name, ends, len(ends) == 2)
            continue
        if table.role == "things":
            yield SymbolRows(table.name, [table.rows])
        for column, end in zip(table.columns, ends, strict=True):
            if column is not table.label:
                yield SymbolRows(str(column.relation or column.name), [table.rows, end], column.refers is not None)


def _few(linking: list[SymbolRows]) -> set[str]:
    totals = np.cumsum([len(each.columns[0]) for each in linking])
    return {each.name for at, each in enumerate(linking) if not at or totals[at] <= _FEW_LINKS}


def _chosen(
    model: Model, drawn: list[SymbolRows], rest: list[SymbolRows], marked: Sequence[int]
) -> tuple[list[int], bool]:
    """The marked entities, their neighbours, those that have links, and then any. Also whether there are more."""
    beside = (_rows(ends, np.isin(ends[0], marked) | np.isin(ends[1], marked)) for _, ends, _ in drawn)
    linked = (_rows(ends, np.ones(len(ends[0]), bool)) for _, ends, _ in drawn)
    others = (column[:_SAMPLE].tolist() for _, columns, links in rest for column in columns[: 1 + links])
    named = (model.codes.get(name, 0) for name in islice(model.names.values(), _SAMPLE))
    found = chain(marked, chain.from_iterable(chain(*beside, *linked, others)), named)
    codes = [code for code in dict.fromkeys(found) if code]
    return codes[:MOST_ENTITIES], len(codes) > MOST_ENTITIES


def _rows(columns: Sequence[Codes], wanted: np.typing.NDArray[np.bool_]) -> Iterator[tuple[int, ...]]:
    """Without those that have an empty cell."""
    at = np.flatnonzero(wanted & (columns[0] != 0) & (columns[-1] != 0))[:_SAMPLE]
    return zip(*[column[at].tolist() for column in columns], strict=True)
