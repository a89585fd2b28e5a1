"""Feature structures and their unification.

Values are immutable and hashable, so a chart can intern them. Unification records what it learns in a
separate table of bindings. A structure that is reachable by two paths carries a `tag`, the variable under
which the table keeps its latest state; an untagged one has a single parent, and is merged by copying.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from semparse.logic import Const, Term, apply

NAME, GAP, TAGS = "", "/", "#"  # the features that hold a category's name, its slash and its CCG tags
TUPLE, SET, LIST = "()", "{}", "[]"
JOINS = {"(+)": TUPLE, "{+}": SET}
_FRESH = 1 << 40  # above every variable that a rule or a category can have


class Struct:
    """An open record: a feature that it lacks can have any value, except a gap."""

    __slots__ = ("features", "ground", "hash", "size", "tag")

    def __init__(self, features: dict[str, Value], tag: int | None = None) -> None:
        self.features, self.tag, self.hash = features, tag, 0
        self.ground, self.size = _measure(features.values())
        if tag is not None:
            self.ground = False

    def __hash__(self) -> int:
        if not self.hash:
            self.hash = hash((self.tag, frozenset(self.features.items())))
        return self.hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Struct and self.tag == other.tag and self.features == other.features

    def __reduce__(self) -> tuple[object, ...]:
        return Struct, (self.features, self.tag)  # strings hash differently in another process


class Compound:
    """Items of fixed number: a tuple, set, list or join, a CCG slash, or a formula over its `?variables`."""

    __slots__ = ("ground", "hash", "items", "kind", "size")

    def __init__(self, kind: str | Term, items: tuple[Value, ...] = ()) -> None:
        self.kind, self.items, self.hash = kind, items, hash((kind, items))
        self.ground, self.size = _measure(items)

    def __hash__(self) -> int:
        return self.hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Compound and self.kind == other.kind and self.items == other.items

    def __reduce__(self) -> tuple[object, ...]:
        return Compound, (self.kind, self.items)


Value = str | int | Struct | Compound | frozenset[str]  # a string is an atom as spelt; an int is a variable
Bindings = dict[int, Value]
FeaturePath = tuple[str, ...]


def _measure(values: Iterable[Value]) -> tuple[bool, int]:
    ground, size = True, 1
    for value in values:
        if type(value) is str:
            size += 1
        elif type(value) is int:
            ground = False
        elif isinstance(value, (Struct, Compound)):
            ground, size = ground and value.ground, size + value.size
    return ground, size


def atoms(value: object, depth: int = -1, path: FeaturePath = ()) -> Iterator[tuple[FeaturePath, str]]:
    """What another structure must agree with, if it says anything there. `depth` limits how far down to look."""
    if type(value) is Struct:
        yield (*path, GAP), "a gap" if GAP in value.features else "no gap"
        for name, inner in value.features.items():
            if type(inner) is str:
                yield (*path, name), inner
            elif type(inner) is Struct and len(path) != depth:
                yield from atoms(inner, depth, (*path, name))


def current(value: Value, bindings: Bindings) -> Value:
    """What the bindings say of a value itself, without looking inside it."""
    while True:
        key = value if type(value) is int else value.tag if type(value) is Struct else None
        if key not in bindings or bindings[key] is value:
            return value
        value = bindings[key]


def unify(a: Value, b: Value, bindings: Bindings) -> Value | None:
    """The value that is both, or None, after which the bindings are spoilt."""
    a, b = current(a, bindings), current(b, bindings)
    if type(a) is int:
        return a if a == b else _bind(a, b, bindings)
    if type(b) is int:
        return _bind(b, a, bindings)
    if type(a) is Struct and type(b) is Struct:
        return a if a is b else _merge(a, b, bindings)
    if type(a) is Compound and type(b) is Compound:
        a, b = resolve(a, bindings), resolve(b, bindings)
        assert type(a) is Compound and type(b) is Compound
        if a.kind != b.kind or len(a.items) != len(b.items):
            return None
        return a if all(unify(x, y, bindings) is not None for x, y in zip(a.items, b.items, strict=True)) else None
    return a if a == b or type(a) is frozenset else None  # whoever matches CCG categories compares their tags


def _merge(a: Struct, b: Struct, bindings: Bindings) -> Struct | None:
    if (GAP in a.features) != (GAP in b.features):
        return None
    features = b.features.copy()
    for name, mine in a.features.items():
        theirs = features.setdefault(name, mine)
        if theirs is not mine:
            both = unify(mine, theirs, bindings)
            if both is None:
                return None
            features[name] = both
    merged = Struct(features, b.tag if a.tag is None else a.tag)
    for tag in (a.tag, b.tag):
        if tag is not None:
            bindings[tag] = merged
    return merged


def _bind(variable: int, value: Value, bindings: Bindings) -> Value | None:
    if type(value) is Struct and value.tag is None:
        value = Struct(value.features, variable)
    elif type(value) is Compound:
        if variable in variables(resolve(value, bindings)):
            return None
        value = _shared(value, bindings)
    bindings[variable] = value
    return value


def _shared(value: Value, bindings: Bindings) -> Value:
    """A value whose structures stay one however often it is copied."""
    if type(value) is Compound:
        return Compound(value.kind, tuple([_shared(item, bindings) for item in value.items]))
    if type(value) is Struct and value.tag is None:
        tag = _FRESH + len(bindings)
        value = bindings[tag] = Struct(value.features, tag)
    return value


def resolve(value: Value, bindings: Bindings) -> Value:
    """A value with all that the bindings say filled in, and its joins and formulas worked out."""
    value = current(value, bindings)
    if type(value) is Struct and not value.ground:
        features = {k: v if type(v) is str else resolve(v, bindings) for k, v in value.features.items()}
        return Struct(features, value.tag)
    if type(value) is Compound and not value.ground:
        return compound(value.kind, [resolve(item, bindings) for item in value.items])
    return value


def compound(kind: str | Term, items: Sequence[Value]) -> Compound:
    """A compound, worked out as far as its items allow."""
    if isinstance(kind, Term):
        terms = [Const(item.strip("'\"")) if type(item) is str else formula(item) for item in items]
        if None not in terms:
            return Compound(apply(kind, *filter(None, terms)))
    elif kind in JOINS and not any(type(i) is int or (type(i) is Compound and i.kind == kind) for i in items):
        kind = JOINS[kind]
        items = [x for i in items for x in (i.items if isinstance(i, Compound) and i.kind == kind else [i])]
    return Compound(kind, tuple(sorted(set(items), key=_order) if kind == SET else items))


def _order(value: Value) -> str:
    if type(value) is Struct:
        return str([(name, _order(inner)) for name, inner in sorted(value.features.items())])
    return str((value.kind, *map(_order, value.items)) if type(value) is Compound else value)


def formula(value: Value | None) -> Term | None:
    """The term that a value is, if it is one."""
    return value.kind if type(value) is Compound and isinstance(value.kind, Term) and not value.items else None


def open_formula(value: Value | None, hole: Callable[[Value], Term]) -> Term | None:
    """The same for a formula that still waits for some of its parts, with `hole` standing in for each."""
    if type(value) is not Compound or not isinstance(value.kind, Term):
        return None
    return apply(value.kind, *[open_formula(item, hole) or hole(item) for item in value.items])


def variables(value: Value) -> Iterator[int]:
    """Each occurrence of a variable or tag, in an order that depends on the value alone."""
    if type(value) is int:
        yield value
    elif type(value) is Compound and not value.ground:
        for item in value.items:
            yield from variables(item)
    elif type(value) is Struct and not value.ground:
        if value.tag is not None:
            yield value.tag
        for name in sorted(value.features):
            if type(value.features[name]) is not str:
                yield from variables(value.features[name])


def rename(value: Value, new: Callable[[int], int], lone: frozenset[int] = frozenset()) -> Value:
    """A value with other variables. Tags and features that a `lone` variable fills say nothing, and go."""
    if type(value) is int:
        return new(value)
    if type(value) is Compound and not value.ground:
        return Compound(value.kind, tuple([rename(item, new, lone) for item in value.items]))
    if type(value) is Struct and not value.ground:
        features = {
            name: inner if type(inner) is str else rename(inner, new, lone)
            for name, inner in value.features.items()
            if not (type(inner) is int and inner in lone)
        }
        return Struct(features, None if value.tag is None or value.tag in lone else new(value.tag))
    return value


def canonical(values: Iterable[Value], bindings: Bindings, first: int = -1, step: int = -1) -> tuple[Value, ...]:
    """Resolved values, in a form that is equal for all that differ only in the numbers of their variables."""
    resolved = [resolve(value, bindings) for value in values]
    uses: dict[int, int] = {}
    for value in resolved:
        if type(value) is not str:
            for variable in variables(value):
                uses[variable] = uses.get(variable, 0) + 1
    if not uses:
        return tuple(resolved)
    lone = frozenset([variable for variable, count in uses.items() if count == 1])
    numbers = {variable: first + step * i for i, variable in enumerate(v for v in uses if v not in lone)}
    number = lambda variable: numbers.setdefault(variable, first + step * len(numbers))  # noqa: E731
    return tuple([value if type(value) is str else rename(value, number, lone) for value in resolved])
