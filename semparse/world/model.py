"""A world's data: entities as dense integer codes, and relations as columns of them."""

from __future__ import annotations

from collections import ChainMap, defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, repeat
from typing import Any, NamedTuple, Self

import numpy as np

from semparse.logic import Const, Free, Term
from semparse.world.arithmetic import NO_NUMBER, Numbers
from semparse.world.budget import check_values
from semparse.world.index import Codes, Floats, RowIndex, group_rows
from semparse.world.names import DAY, Date, Entity, Point, Tagged, as_number
from semparse.world.schema import Schema

Entry = bool | Entity | Sequence[Sequence[Entity]] | Term
"""What a symbol stands for: a truth value, an entity, rows of one length, or a definition."""

NOTHING = 0
"""The code of no entity. It is in no relation and equals nothing."""

_FEW = 16  # numbers, which are quicker to look up one by one than to sift


class Attitude(NamedTuple):
    """That someone believes something, or has whatever attitude the verb names."""

    verb: str
    holder: str
    content: Term


def listed(symbol: str) -> Tagged:
    """The name under which a symbol's own facts are kept, once a definition has taken its place."""
    return Tagged(symbol, "listed")


class Relation:
    """Distinct rows of codes, by column. An empty relation from a file has no columns."""

    def __init__(self, columns: Sequence[Codes]) -> None:
        self.columns = columns
        self.arity = len(columns)
        self.size = len(columns[0]) if columns else 0
        self._indexes: dict[tuple[int, ...], RowIndex] = {}

    @classmethod
    def distinct(cls, columns: Sequence[Codes]) -> Relation:
        chosen, _ = group_rows(columns)
        return cls([column[chosen] for column in columns])

    def index(self, positions: tuple[int, ...]) -> RowIndex:
        if positions not in self._indexes:
            self._indexes[positions] = RowIndex([self.columns[at] for at in positions])
        return self._indexes[positions]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A closed world. `codes` numbers its entities from 1, in order."""

    name: str
    codes: Mapping[Entity, int]
    names: Mapping[str, Entity]
    relations: Mapping[str, Relation]
    propositions: Mapping[str, bool] = field(default_factory=dict)
    definitions: Mapping[str, Term] = field(default_factory=dict)
    schema: Schema | None = None
    """The tables that it came from, if any."""
    kinds: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The taxonomy: the kinds directly under each kind."""
    sorts: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    """What each argument of a predicate must be for it to make sense."""
    attitudes: Sequence[Attitude] = ()
    intensional: Model | None = None
    """If the file has possible worlds or times, a model of them all. This one is the actual world at present."""
    points: Sequence[Point] = ()
    """In that model, the worlds at their times, the actual one first."""

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.codes)} entities, {len(self.relations)} relations>"

    @cached_property
    def entities(self) -> Sequence[Entity]:
        """The entity with code `n` is at `n - 1`."""
        return list(self.codes)

    @cached_property
    def domain(self) -> Relation:
        codes = np.arange(1, len(self.codes) + 1)
        return Relation([np.delete(codes, [self.codes[each] - 1 for each in self.points])])

    @cached_property
    def magnitudes(self) -> Numbers:
        """The number that each code counts as in order and arithmetic. A date counts as its days since 1970."""
        numbers: list[Any] = [None if isinstance(entity, str) else entity for entity in self.codes]
        return Numbers.of([None, *numbers])

    @property
    def numbers(self) -> Floats:
        """The nearest floats to `magnitudes`, and NaN for what is no number."""
        return self.magnitudes.floats

    @cached_property
    def expansions(self) -> dict[Term, Term]:
        """The substitution that spells out the definitions."""
        return {kind(name): body for name, body in self.definitions.items() for kind in (Const, Free)}

    def extended(self, relations: dict[str, Relation], domain: Relation | None = None) -> Self:
        """With more relations over the same entities, for one evaluation. It shares what has been worked out."""
        _ = self.entities, self.domain, self.magnitudes, self.expansions
        view = copy(self)
        vars(view)["relations"] = ChainMap(relations, self.relations)  # type: ignore[arg-type]
        vars(view)["domain"] = domain or self.domain
        return view

    def with_facts(self, relations: Mapping[str, Facts]) -> Self:
        """With more relations, and any new entities that they mention."""
        codes: dict[Entity, int] = defaultdict(count(len(self.codes) + 1).__next__, self.codes)
        added = {symbol: _relation(rows, codes) for symbol, rows in relations.items()}
        return replace(self, codes=dict(codes), relations={**self.relations, **added})

    def facts(self, name: str) -> list[tuple[Entity, ...]]:
        columns = [column.tolist() for column in self.relations[name].columns]
        return [tuple([self.entities[code - 1] for code in row]) for row in zip(*columns, strict=True)]

    def denotation(self, name: str) -> Entity | None:
        """The entity that a name stands for. A declared name comes before an entity's own."""
        for spelling in _spellings(name):
            if spelling in self.names or spelling in self.codes:
                return self.names.get(spelling, spelling)
        return None

    def knows(self, name: str) -> bool:
        tables = (self.relations, self.propositions, self.definitions)
        known = any(name in table for table in tables) or self.denotation(name) is not None
        return known or any(name == each.verb for each in self.attitudes)

    def arities(self, name: str) -> list[int]:
        """How many arguments a relation may take, the usual number first. Only tables give more than one."""
        return [self.relations[name].arity] if name in self.relations and self.relations[name].arity else []


def _spellings(name: str) -> tuple[str, ...]:
    """As it was typed, and then with each kind of apostrophe: a world keeps its own, which people cannot tell apart."""
    return (name, name.replace("’", "'"), name.replace("'", "’")) if "'" in name or "’" in name else (name,)


Facts = Sequence[Sequence[Entity]]


def sort_entries(
    entries: Mapping[str, Entry],
) -> tuple[dict[str, Entity], dict[str, Facts], dict[str, bool], dict[str, Term]]:
    """The names, relations, propositions and definitions."""
    names: dict[str, Entity] = {}
    relations, propositions, definitions = {}, {}, {}
    for symbol, entry in entries.items():
        if isinstance(entry, bool):
            propositions[symbol] = entry
        elif isinstance(entry, Term):
            definitions[symbol] = entry
        elif isinstance(entry, Entity):
            names[symbol] = entry
        else:
            relations[symbol] = entry
    return names, relations, propositions, definitions


def build_model(name: str, entries: Mapping[str, Entry]) -> Model:
    """The world of some symbols. Its entities are whatever they mention."""
    codes: dict[Entity, int] = defaultdict(count(1).__next__)
    names, facts, propositions, definitions = sort_entries(entries)
    relations = {}
    for symbol in entries:
        if symbol in names:
            _ = codes[names[symbol]]  # to look an entity up is to number it
        elif symbol in facts:
            relations[symbol] = _relation(facts[symbol], codes)
    return Model(name, dict(codes), names, relations, propositions, definitions)


def _relation(rows: Facts, codes: Mapping[Entity, int]) -> Relation:
    cells = np.fromiter(map(codes.__getitem__, chain.from_iterable(rows)), np.intp)
    return Relation.distinct(list(cells.reshape(len(rows), -1).T)) if rows else Relation([])


class Codebook:
    """A world's codes, and further ones for the names and numbers that one evaluation meets outside it."""

    def __init__(self, model: Model) -> None:
        self.model, self._last = model, len(model.codes)
        self._codes: dict[str | tuple[int, int], int] = {}  # a number goes by its ratio, which is quick to hash
        self._extra: list[str | tuple[int, int]] = []
        self._magnitudes: Numbers | None = None  # of the codes that there were when it was last needed

    def encode(self, entity: Entity) -> int:
        code = self.model.codes.get(entity)
        return code or self._add(entity if isinstance(entity, str) else entity.as_integer_ratio())

    def _add(self, key: str | tuple[int, int]) -> int:
        code = self._codes.setdefault(key, fresh := self._last + len(self._extra) + 1)
        if code == fresh:
            self._extra.append(key)
        return code

    def decode(self, code: int) -> Entity:
        if code <= self._last:
            return self.model.entities[code - 1]
        key = self._extra[code - 1 - self._last]
        return key if isinstance(key, str) else _number(*key)

    def encode_numbers(self, numbers: Numbers) -> Codes:
        if len(numbers.floats) == 1 and numbers.valid[0]:  # a formula's own value, which needs no sort
            return np.array([self.encode(as_number(Fraction(*[part.item() for part in numbers.ratios()])))])
        _, rows, back = np.unique(numbers.ranks(), return_index=True, return_inverse=True)
        check_values(max(len(rows), len(self._extra)), "calculates")
        distinct = numbers.take(rows[numbers.valid[rows]])  # NaN is sorted last
        shared = np.gcd(*(ratios := distinct.ratios()))
        pairs = zip(*[(part // shared).tolist() for part in ratios], strict=True)
        likely = np.isin(distinct.floats, self.model.numbers).tolist() if len(rows) > _FEW else repeat(True)
        codes = [self.encode(_number(*p)) if known else self._add(p) for p, known in zip(pairs, likely, strict=False)]
        return np.array([*codes, NOTHING], np.intp)[back]

    def numbers(self, codes: Codes) -> Numbers:
        known = self._magnitudes or self.model.magnitudes
        if fresh := self._extra[len(known.floats) - self._last - 1 :]:
            added = Numbers.of_pairs([key if isinstance(key, tuple) else _ratio(key) for key in fresh])
            known = self._magnitudes = Numbers.concatenate(known, added)
        return known.take(codes)


def _ratio(name: str) -> tuple[int, int]:
    return (name.tag, DAY) if isinstance(name, Date) else NO_NUMBER


def _number(numerator: int, denominator: int) -> Entity:
    return numerator if denominator == 1 else as_number(Fraction(numerator, denominator))
