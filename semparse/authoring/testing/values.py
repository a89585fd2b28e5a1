"""A value in a world, as a test writes it: `true`, `undefined`, `2`, `rex`, `{rex, fido}` or `{(rex, tom)}`."""

from __future__ import annotations

import re
from collections.abc import Hashable

from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import TESTS

_SPECIAL = {"true": True, "false": False, "undefined": None}
_NUMBER = re.compile(r"[-+]?[0-9]{1,4000}(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def read_value(node: SyntaxNode) -> object:
    if node.kind == "values":
        return [read_value(child) for child in node.children]
    if node.kind == "QUOTED_VALUE":
        return node.text[1:-1]
    if number := _NUMBER.fullmatch(node.text):
        return float(node.text) if number.lastindex else int(node.text)
    return _SPECIAL.get(node.text, node.text)


def show_value(value: object, brackets: str = "{}") -> str:
    if isinstance(value, list | tuple):
        return brackets[0] + ", ".join(show_value(item, "()") for item in value) + brackets[1]
    if isinstance(value, str):
        plain = TESTS.pattern("BARE_VALUE").fullmatch(value) and not _NUMBER.fullmatch(value) and value not in _SPECIAL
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
