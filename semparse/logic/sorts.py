"""Types and sorts, as data: `e`, `t` and functions such as `<e,t>`; and events, times, worlds and degrees."""

from __future__ import annotations

import re
from typing import NamedTuple


class Function(NamedTuple):
    argument: Type
    result: Type

    def __str__(self) -> str:
        return "<" + ",".join(f"?{part}" if type(part) is int else str(part) for part in self) + ">"


Type = str | int | Function  # a basic type, a type variable, or a function


class Sort(str):
    """A subtype of `e`: an event fits wherever an entity does, but not where a time is needed."""

    __slots__ = ()


E, T = "e", "t"
EVENT, TIME, WORLD, DEGREE = map(Sort, "visd")
SORTS = {str(sort): sort for sort in (EVENT, TIME, WORLD, DEGREE)}
_EVENT_NAME, _ENTITY_NAME = re.compile(r"e\d*'*|ev|event"), re.compile(r"[xyz]\d*'*")


def conventional_sort(kind: str, name: str) -> Type | None:
    """What the reader gives a quantifier that declares no sort: `e` and `e1` are events; `x`, `y` and `z` entities."""
    if kind == "lambda":
        return None
    return EVENT if _EVENT_NAME.fullmatch(name) else E if _ENTITY_NAME.fullmatch(name) else None


def function_type(*types: Type) -> Type:
    """The curried type of some arguments and then a result: `function_type(E, E, T)` is `<e,<e,t>>`."""
    return Function(types[0], function_type(*types[1:])) if len(types) > 1 else types[0]


def is_relation(found: Type | None) -> bool:
    """Whether it is a function's type or `t`, and so no entity's."""
    return found == T or isinstance(found, Function)


def argument_types(found: Type) -> list[Type]:
    """`[e, e]` for `<e,<e,t>>`."""
    return [found.argument, *argument_types(found.result)] if isinstance(found, Function) else []


def last_result(found: Type) -> Type:
    """What a function gives once it has all its arguments: `t` for `<e,<e,t>>`."""
    while isinstance(found, Function):
        found = found.result
    return found


def sorted_type(found: Type) -> Type:
    """A type as a binder declares it, where the letters `v`, `i`, `s` and `d` are the sorts."""
    if isinstance(found, Function):
        return Function(*map(sorted_type, found))
    return SORTS.get(found, found) if isinstance(found, str) else found


def unsorted_type(found: Type) -> Type:
    """With `e` for each sort."""
    if isinstance(found, Function):
        return Function(*map(unsorted_type, found))
    return E if type(found) is Sort else found


def show_type(found: Type) -> str:
    """With `?` for each type variable."""
    return re.sub(r"\??[0-9]+", "?", str(found))


def lettered_type(found: Type) -> str:
    """With a letter for each type variable: `<a,<b,a>>`."""
    letters: dict[str, str] = {}

    def letter(variable: re.Match[str]) -> str:
        return letters.setdefault(variable[0].lstrip("?"), "abcfghjklmnopqruwxyz"[len(letters) % 20])

    return re.sub(r"\??[0-9]+", letter, str(found))
