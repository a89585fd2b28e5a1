"""Writes a countermodel as a world file. What that cannot say, such as a name read de dicto, goes in comments."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, product

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, REAL, THING, WORLD, FolSymbol
from semparse.inference.signature import PredicateKey
from semparse.inference.structure import Row, Structure, Undecided, Value
from semparse.logic import Const, show
from semparse.logic.numbers import exact, numeral

MAX_FACTS = 20_000  # past this, things that are alike are written once, and a comment gives their number

_MAX_FUNCTION_ROWS = 1_000_000
_UNLISTED = ("fixed", "numeral", "access", "rank", "member", "instance", "index")  # kinds that are no line's symbol
_EVENT, _HOLDS = FolSymbol("event", (THING,), BOOL), FolSymbol("holds", (THING,), WORLD)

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
        if symbol.kind == "member":
            kept.append(symbol)
        elif symbol.kind in ("", "degree", "standard", "rank") and (
            drop_event or word in words or symbol.result != BOOL
        ):
            kept.append(new := symbol._replace(args=symbol.args[modal + drop_event :]))
            rows = model.tables[symbol].items()
            found.tables[new] = {
                row[modal + drop_event :]: value for row, value in rows if not modal or row[0] == actual
            }
    return found, list(dict.fromkeys(kept))


class _Writer:
    def __init__(self, model: Structure, symbols: Sequence[FolSymbol], sparse: bool) -> None:
        self.sparse = sparse
        self.model, self.symbols = model, [each for each in symbols if each.kind not in _UNLISTED]
        self.symbols += [_HOLDS] if fol.STATE in symbols else []
        self.fixed = [each for each in symbols if each.kind in _UNLISTED]
        model.tables[_HOLDS] = model.tables[fol.STATE]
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
        self.names, self.worlds = self.entities(), self.possible_worlds()

    def weight(self, sort: str, value: Value) -> int:
        return self.model.weights.get(value, 1) if sort == THING else 1

    def entities(self) -> dict[Value, list[str]]:
        """A number is called by its value, and a thing by its first name if it has one."""
        names: dict[Value, list[str]] = {}
        for row in self.model.tables[fol.NUMERIC]:
            names[row[0]] = [numeral(exact(self.model.tables[fol.VALUE].get(row, 0)))]
        atoms: dict[Value, list[Value]] = defaultdict(list)
        for atom, whole in sorted(self.model.tables[fol.MEMBER]):
            atoms[whole] += [atom] if atom != whole else []
        sums = {whole: some for whole, some in atoms.items() if some}
        for constant in self.constants:
            if (thing := self.model.value(constant(), {})) not in sums:
                names.setdefault(thing, [_quoted(constant.name)])
        unused = (name for number in count(1) if (name := f"d{number}") not in self.taken)
        things: Iterable[Value] = range(self.model.sizes[THING])
        if self.sparse and all(each.result == BOOL or not each.args for each in self.symbols):
            things = sorted({cell for each in self.symbols for row in self.rows(each) for cell in row})
        for thing in chain(things, *sums.values()):
            if thing not in names and thing not in sums:
                names[thing] = [next(unused) for _ in range(1 if self.abridged else self.weight(THING, thing))]
        return names | {whole: ["⊕".join(names[atom][0] for atom in some)] for whole, some in sums.items()}

    def possible_worlds(self) -> dict[Value, str]:
        """The actual one comes first. There are none if the formulas speak of no other."""
        if not any(WORLD in (*each.args, each.result) for each in (*self.symbols, *self.fixed)):
            return {}
        unused = (name for number in count() if (name := f"w{number}") not in self.taken)
        named = {self.model.value(each(), {}): _quoted(each.name) for each in self.fixed if each.kind == "index"}
        worlds = sorted(range(self.model.sizes[WORLD]), key=lambda each: each != self.actual)
        self.taken.update(named.values())
        return {each: named.get(each) or next(unused) for each in worlds}

    def rows(self, symbol: FolSymbol) -> Iterable[Row]:
        """A function of the user's is total. Of a form, only what was chosen is worth showing."""
        if symbol.result == BOOL or symbol.kind == "form":
            return sorted(self.model.tables[symbol])
        sizes = [self.model.sizes[sort] for sort in symbol.args]
        if math.prod(sizes) > _MAX_FUNCTION_ROWS:
            raise Undecided
        return product(*map(range, sizes))

    def cells(self, sort: str, value: Value) -> list[str]:
        if sort == WORLD:
            return [self.worlds[value]]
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
        relations = [each for each in self.symbols if each not in self.constants and each.kind != "reported"]
        relations.sort(key=lambda each: each.kind not in ("content", "knowledge"))  # an attitude keeps its own name
        varying = [each for each in relations if each.args[:1] == (WORLD,)]
        yield from self.frame()
        keys = [self.key(name, arity) for name, arity, _ in self.relations(varying, self.actual)]
        blocks = {world: list(self.relations(varying, world)) for world in self.worlds}
        self.written.update(*[row for block in blocks.values() for _, _, rows in block for row in rows])
        for name, arity, rows in self.relations([each for each in relations if each not in varying], self.actual):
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
        yield from self.comments()
        for world, block in blocks.items():
            said = zip(keys, block, strict=True)
            lines = [f"{key} => {_extension(n, rows)}" for key, (_, n, rows) in said if rows or world == self.actual]
            lines += self.exceptions(world)
            yield from [f"%at {self.worlds[world]}", *lines] if lines else []
        yield from () if self.worlds else self.exceptions()

    def comments(self) -> Iterator[str]:
        if self.model.approximate:
            yield "# Irrational numbers are only approximated here."
        for thing, weight in self.model.weights.items() if self.abridged and not self.sparse else ():
            yield f"# {self.names[thing][0]} stands for {weight:,} things that are alike"
        for each in self.symbols:
            if each.kind == "reported":
                yield f"# in a report, {_quoted(each.name)} stands for {self.names[self.model.value(each(), {})][0]}"

    def frame(self) -> Iterator[str]:
        worlds, tables = self.worlds, self.model.tables
        yield from [f"%worlds {', '.join(worlds.values())}"] if worlds else []
        for access in [each for each in self.fixed if each.kind == "access"]:
            for here, name in worlds.items():
                reached = [each for each in worlds if (here, each) in tables[access]]
                yield f"%access {name}: {', '.join(map(worlds.__getitem__, reached))}".rstrip()
                distances = {worlds[it]: tables[fol.DISTANCE].get((here, it), 0) for it in reached if it != here}
                if len(tiers := _tiers(distances)) > 1:
                    yield f"%closest {name}: {' < '.join(tiers)}"
        earlier = tables[fol.EARLIER]
        for first in [each for each in worlds if not any(later == each for _, later in earlier)]:
            if after := [later for each, later in earlier if each == first]:
                line = sorted([first, *after], key=lambda each: sum(later == each for _, later in earlier))
                yield f"%history {' < '.join(map(worlds.__getitem__, line))}"

    def exceptions(self, *world: Value) -> list[str]:
        ranks = [self.model.tables[each] for each in self.fixed if each.kind == "rank"]
        things = {
            name: table.get((*world, it), 0) for table in ranks for it, some in self.names.items() for name in some
        }
        return [f"%abnormal {' < '.join(tiers)}"] if (tiers := _tiers(things)[1:]) else []


def _tiers(ranks: dict[str, Value]) -> list[str]:
    """The names of each rank, lowest first."""
    return [", ".join(name for name in ranks if ranks[name] == rank) for rank in sorted(set(ranks.values()))]


def _extension(arity: int, rows: Sequence[tuple[str, ...]]) -> str:
    if not arity:
        return str(bool(rows))
    return "{" + ", ".join(row[0] if arity == 1 and row[0][0] != "(" else f"({', '.join(row)})" for row in rows) + "}"
