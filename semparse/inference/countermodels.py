"""Writes a countermodel as a world file. What that cannot say, such as other possible worlds, goes in comments."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, product

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, REAL, THING, WORLD, FolSymbol
from semparse.inference.signature import PredicateKey
from semparse.inference.structure import Row, Structure, Undecided, Value
from semparse.logic import Const, show
from semparse.logic.numbers import exact, numeral

MAX_FACTS = 20_000  # past this, things that are alike are written once, and a comment gives their number

_MAX_FUNCTION_ROWS = 1_000_000
_COMMENTED = ("content", "attitude", "reported")  # the kinds of symbol that go in comments
_EVENT = FolSymbol("event", (THING,), BOOL)

View = tuple[Structure, Sequence[FolSymbol]]  # a model, and the symbols of it to show


def world_text(model: Structure, symbols: Sequence[FolSymbol], sparse: bool = False) -> str:
    """If `sparse`, without the nameless things of which nothing is said."""
    return "\n".join(_Writer(model, symbols, sparse).lines())


def _quoted(name: str) -> str:
    """A world reads a bare `x` as a name, but a bare `True` as a truth value."""
    return show(Const(name, quoted=True)) if name.lower() in ("true", "false") or not name.isidentifier() else name


def _arity(symbol: FolSymbol) -> int:
    return symbol.args.count(THING)


def with_events(model: Structure, symbols: Sequence[FolSymbol], verbs: Collection[PredicateKey]) -> View:
    """A world is asked about events only if it says which things they are."""
    used = [each for each in symbols if not each.kind and (each.name, _arity(each)) in verbs]
    events = {row[each.args.index(THING)] for each in used for row in model.tables[each]}
    if not events or any(each.name == _EVENT.name for each in symbols):
        return model, symbols
    listed = model.copy()
    for event in events:
        listed.put(_EVENT, (event,))
    return listed, [*symbols, _EVENT]


def restricted(
    model: Structure, symbols: Sequence[FolSymbol], verbs: Collection[PredicateKey], words: Collection[PredicateKey]
) -> View:
    """The actual world in these words, where a verb may lack its event. It need not be a model of anything."""
    found, actual = model.copy(), model.value(fol.ACTUAL(), {})
    found.sizes[WORLD], found.tables[fol.ACTUAL], kept = 1, {}, []
    for symbol in symbols:
        word, modal = (symbol.name, _arity(symbol)), symbol.args[:1] == (WORLD,)
        drop_event = word in verbs and word not in words and (symbol.name, word[1] - 1) in words
        if symbol.kind in ("", "degree", "standard") and (drop_event or word in words or symbol.result != BOOL):
            kept.append(new := symbol._replace(args=symbol.args[modal + drop_event :]))
            rows = model.tables[symbol].items()
            found.tables[new] = {
                row[modal + drop_event :]: value for row, value in rows if not modal or row[0] == actual
            }
    return found, list(dict.fromkeys(kept))


class _Writer:
    def __init__(self, model: Structure, symbols: Sequence[FolSymbol], sparse: bool) -> None:
        self.sparse = sparse
        self.model, self.symbols = model, [each for each in symbols if each.kind not in ("fixed", "numeral")]
        self.fixed = [each for each in (fol.POSSIBLE, fol.STATE) if each in symbols]
        self.constants = dict.fromkeys(each for each in self.symbols if each == FolSymbol(each.name, (), THING))
        self.taken = {each.name for each in self.symbols}
        self.actual = model.value(fol.ACTUAL(), {})
        self.written: set[str] = set()  # the entities mentioned so far
        self.keys: set[str] = set()
        sizes = [
            math.prod(self.weight(sort, cell) for sort, cell in zip(each.args, row, strict=True))
            for each in self.symbols
            for row in self.rows(each)
        ]
        self.abridged = sum(sizes) + sum(model.weights.values()) > MAX_FACTS
        self.names = self.entities()

    def weight(self, sort: str, value: Value) -> int:
        return self.model.weights.get(value, 1) if sort == THING else 1

    def entities(self) -> dict[Value, list[str]]:
        """A number is called by its value, and a thing by its first name if it has one."""
        names: dict[Value, list[str]] = {}
        for row in self.model.tables[fol.NUMERIC]:
            names[row[0]] = [numeral(exact(self.model.tables[fol.VALUE].get(row, 0)))]
        for constant in self.constants:
            names.setdefault(self.model.value(constant(), {}), [_quoted(constant.name)])
        unused = (name for number in count(1) if (name := f"d{number}") not in self.taken)
        things: Iterable[Value] = range(self.model.sizes[THING])
        if self.sparse and all(each.result == BOOL or not each.args for each in self.symbols):
            things = sorted({cell for each in self.symbols for row in self.rows(each) for cell in row})
        for thing in things:
            if thing not in names:
                names[thing] = [next(unused) for _ in range(1 if self.abridged else self.weight(THING, thing))]
        return names

    def rows(self, symbol: FolSymbol) -> Iterable[Row]:
        """A function of the user's is total. Of a form or a state, only what was chosen is worth showing."""
        if symbol.result == BOOL or symbol.kind in ("form", "fixed"):
            return sorted(self.model.tables[symbol])
        sizes = [self.model.sizes[sort] for sort in symbol.args]
        if math.prod(sizes) > _MAX_FUNCTION_ROWS:
            raise Undecided
        return product(*map(range, sizes))

    def cells(self, sort: str, value: Value) -> list[str]:
        if sort == WORLD:
            return ["actual" if value == self.actual else f"world{value + (value < self.actual)}"]
        return [numeral(exact(value))] if sort == REAL else self.names[value]

    def tuples(self, symbol: FolSymbol, world: Value) -> Iterator[tuple[str, ...]]:
        start = int(symbol.args[:1] == (WORLD,))
        for row in self.rows(symbol):
            if not start or row[0] == world:
                cells = [self.cells(sort, cell) for sort, cell in zip(symbol.args[start:], row[start:], strict=True)]
                if symbol.result != BOOL:
                    cells.append(self.cells(symbol.result, self.model.tables[symbol].get(row, 0)))
                yield from product([_quoted(symbol.name)], *cells) if symbol.result == REAL else product(*cells)

    def relations(self, symbols: Iterable[FolSymbol], world: Value) -> Iterator[tuple[str, int, list[tuple[str, ...]]]]:
        """The name, arity and tuples of each. The degrees of all scales are one relation."""
        found: dict[tuple[str, int, bool], list[tuple[str, ...]]] = {}
        for symbol in symbols:
            name = symbol.kind if symbol.result == REAL else symbol.name
            name = f"{name} {symbol.kind}" if symbol.kind in _COMMENTED else name
            arity = len(symbol.args) - (symbol.args[:1] == (WORLD,)) + {BOOL: 0, REAL: 2}.get(symbol.result, 1)
            found.setdefault((name, arity, symbol.result == BOOL), []).extend(self.tuples(symbol, world))
        return ((name, arity, rows) for (name, arity, _), rows in found.items())

    def key(self, name: str, arity: int) -> str:
        """A world has one symbol of each name, so a second one is told apart by its arity."""
        while name in self.keys:
            name = f"{name}/{arity}"
        self.keys.add(name)
        return _quoted(name)

    def lines(self) -> Iterator[str]:
        relations = [each for each in self.symbols if each not in self.constants]
        modal = [each for each in relations if each.kind in _COMMENTED] + self.fixed
        plain = [each for each in relations if each.kind not in _COMMENTED]
        for name, arity, rows in self.relations(plain, self.actual):
            self.written.update(*rows)
            yield f"{self.key(name, arity)} => {_extension(arity, rows)}"
        for constant in self.constants:
            (entity,) = self.names[self.model.value(constant(), {})]
            if entity != _quoted(constant.name):
                self.written.add(entity)
                yield f"{self.key(constant.name, 0)} => {entity}"
        if rest := [(name,) for names in self.names.values() for name in names if name not in self.written]:
            self.keys |= self.taken
            yield f"{self.key('entity', 1)} => {_extension(1, rest)}"
        if self.model.approximate:
            yield "# Irrational numbers are only approximated here."
        for thing, weight in self.model.weights.items() if self.abridged and not self.sparse else ():
            yield f"# {self.names[thing][0]} stands for {weight:,} things that are alike"
        for world in sorted(range(self.model.sizes[WORLD]), key=lambda each: each != self.actual):
            varying = [each for each in relations + self.fixed if each.args[:1] == (WORLD,)]
            for name, arity, rows in self.relations(modal if world == self.actual else varying, world):
                if rows:
                    yield f"# {self.cells(WORLD, world)[0]}: {_quoted(name)} => {_extension(arity, rows)}"


def _extension(arity: int, rows: Sequence[tuple[str, ...]]) -> str:
    if not arity:
        return str(bool(rows))
    return "{" + ", ".join(row[0] if arity == 1 and row[0][0] != "(" else f"({', '.join(row)})" for row in rows) + "}"
