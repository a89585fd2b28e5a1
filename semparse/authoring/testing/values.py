"""A value in a world, as a test writes it: `true`, `undefined`, `2`, `rex`, `{rex, fido}` or `{(rex, tom)}`."""

from __future__ import annotations

import re
from collections.abc import Hashable

from semparse.grammar.cfg_reader import TERMINAL
from semparse.source import Cursor

_SPECIAL = {"true": True, "false": False, "undefined": None}
_NUMBER = re.compile(r"[-+]?[0-9]{1,4000}(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_BARE = re.compile(r"""[^\s,(){}"'#][^\s,(){}"#]*""")
_ATOM = re.compile(rf"{TERMINAL.pattern}|{_BARE.pattern}")


def read_value(cursor: Cursor) -> object:
    for opening, closing in "{}", "()":
        if cursor.take(opening):
            items: list[object] = []
            while not cursor.take(closing):
                if items:
                    cursor.require(",", f"',' or '{closing}'")
                items.append(read_value(cursor))
            return items
    found = cursor.expect(_ATOM, "a value: true, false, undefined, a number, a name or {a, b}")
    if found.lastindex:
        return found[found.lastindex]
    if number := _NUMBER.fullmatch(found[0]):
        return float(found[0]) if number.lastindex else int(found[0])
    return _SPECIAL.get(found[0], found[0])


def show_value(value: object, brackets: str = "{}") -> str:
    if isinstance(value, list | tuple):
        return brackets[0] + ", ".join(show_value(item, "()") for item in value) + brackets[1]
    if isinstance(value, str):
        plain = _BARE.fullmatch(value) and not _NUMBER.fullmatch(value) and value not in _SPECIAL
        return value if plain else f'"{value}"'
    return next((name for name, special in _SPECIAL.items() if value is special), str(value))


def same_value(a: object, b: object) -> bool:
    """A list is a set of entities or of rows, and a single value is a set of one."""
    first, second = (set(map(_key, each if isinstance(each, list) else [each])) for each in (a, b))
    return first == second


def _key(value: object) -> Hashable:
    if isinstance(value, list | tuple):
        return tuple(map(_key, value))
    if isinstance(value, float) and not value.is_integer():
        return float(f"{value:.12g}")  # a sum's last digits depend on its order
    return value if type(value) in (int, float) else repr(value)  # true is not 1
