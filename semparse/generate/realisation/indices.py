"""Index types: which entities of a formula a phrase is about (Kanazawa 2007).

They are simple types whose atoms are the entities themselves, so `λy x.chase(x,y)` in `chase(rex,tom)` has the type
`tom → rex → _`, and phrases combine by unification. They only rule derivations out, so wherever they would be wrong,
as with a function that is used as an entity, they agree.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

Index: TypeAlias = "int | tuple[Index, Index] | None"
"""A set of entities as bits; a variable, which is negative; an argument and a result; or None for anything."""

Typing = tuple[Index, ...]  # of a meaning, and then of each of its `$1`, `$2`…
Bindings = dict[int, Index]

_DEEPEST = 12  # a meaning with no simple type, such as `λx.x(x)`, would have no end
_APART = 1_000  # more variables than one typing has


def function(arguments: Sequence[Index], result: Index = None) -> Index:
    for argument in reversed(arguments):
        result = argument, result
    return result


def unify(a: Index, b: Index, bindings: Bindings, depth: int = 0) -> bool:
    while type(a) is int and a in bindings:
        a = bindings[a]
    while type(b) is int and b in bindings:
        b = bindings[b]
    if a is None or b is None or a == b or depth > _DEEPEST:
        return True
    if type(a) is int and a < 0:
        bindings[a] = b
    elif type(b) is int and b < 0:
        bindings[b] = a
    elif type(a) is tuple and type(b) is tuple:
        return unify(a[0], b[0], bindings, depth + 1) and unify(a[1], b[1], bindings, depth + 1)
    else:
        return type(a) is not type(b)
    return True


def resolved(index: Index, bindings: Bindings, depth: int = 0) -> Index:
    while type(index) is int and index in bindings:
        index = bindings[index]
    if type(index) is not tuple:
        return index
    if depth > _DEEPEST:
        return None
    return resolved(index[0], bindings, depth + 1), resolved(index[1], bindings, depth + 1)


def atoms(index: Index) -> Iterator[int]:
    """Its sets of entities and its variables, from left to right."""
    if type(index) is tuple:
        yield from atoms(index[0])
        yield from atoms(index[1])
    elif type(index) is int:
        yield index


def canonical(indices: Sequence[Index], bindings: Bindings) -> Typing:
    """With variables numbered in order, and None for one that stands only once."""
    whole = [resolved(each, bindings) for each in indices]
    seen: set[int] = set()
    numbers: Bindings = {}
    for atom in (atom for each in whole for atom in atoms(each) if atom < 0):
        if atom in seen:
            numbers.setdefault(atom, ~len(numbers))
        seen.add(atom)

    def renamed(index: Index) -> Index:
        if type(index) is tuple:
            pair = renamed(index[0]), renamed(index[1])
            return None if pair == (None, None) else pair
        return numbers.get(index) if type(index) is int and index < 0 else index

    return tuple(map(renamed, whole))


def entities(index: Index) -> int:
    found = 0
    for atom in atoms(index):
        found |= max(atom, 0)
    return found


def is_reflexive(index: Index) -> bool:
    """Whether some relation in it has one entity twice running."""
    if type(index) is not tuple:
        return False
    first, rest = index
    return (type(first) is int and type(rest) is tuple and rest[0] == first) or any(map(is_reflexive, index))


def union(a: Index, b: Index) -> Index:
    """For a meaning that is copied, as a verb's is in "Rex and Tom sleep": it is about the entities of both copies."""
    if type(a) is tuple and type(b) is tuple:
        return union(a[0], b[0]), union(a[1], b[1])
    return a | b if type(a) is int and type(b) is int and min(a, b) > 0 else a if a == b else None


@lru_cache(1 << 17)
def applied(typing: Typing, children: tuple[Index, ...]) -> tuple[Index, int] | None:
    """The index of a step's result, and the entities that two parts shared and it has lost. None if they clash."""
    bindings: Bindings = {}
    seen, shared = entities(typing[0]), 0
    for at, (slot, child) in enumerate(zip(typing[1:], children, strict=False), 1):
        if not unify(slot, _apart(child, at * _APART), bindings):
            return None
        own = entities(child)
        shared |= own & (seen | entities(slot))
        seen |= own
    (result,) = canonical(typing[:1], bindings)
    return result, shared & ~entities(result)


def _apart(index: Index, by: int) -> Index:
    if type(index) is tuple:
        return _apart(index[0], by), _apart(index[1], by)
    return index - by if type(index) is int and index < 0 else index
