"""Reads JSON worlds: each key maps to an entity, a truth value, a list of entities or a list of tuples."""

from __future__ import annotations

import re
from fractions import Fraction

from semparse.errors import SemparseError
from semparse.source import NOT_UTF8
from semparse.source import plain as plain_text
from semparse.world.model import Entry, Model, build_model
from semparse.world.names import Entity, as_number

_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS = {dict: "an object", list: "a list", bool: "a truth value", type(None): "null", str: "a string"}


def model_from_json(data: object, name: str = "world") -> Model:
    """The world that an already decoded JSON object describes."""
    return build_model(name, json_entries(data, name))


def json_entries(data: object, name: str) -> dict[str, Entry]:
    if not isinstance(data, dict):
        raise SemparseError(f'{name}: expected an object such as {{"dog": ["rex"]}}, found {_kind(data)}')
    entries = {}
    for key, value in data.items():
        try:
            symbol = str(_entity(key))
            if symbol in entries:
                raise SemparseError("it is given twice")
            entries[symbol] = _entry(value)
        except SemparseError as error:
            raise SemparseError(f"{name}: at the key {key!r}: {error}") from None
    return entries


def _kind(value: object) -> str:
    return _KINDS.get(type(value), "a number" if isinstance(value, int | float) else type(value).__name__)


def _entry(value: object) -> Entry:
    if isinstance(value, bool):
        return value
    if not isinstance(value, list | tuple):
        return _entity(value, "a name, a number, a truth value or a list")
    rows = [tuple(map(_entity, row)) if isinstance(row, list | tuple) else (_entity(row),) for row in value]
    for number, row in enumerate(rows, 1):
        if not row:
            raise SemparseError(f"item {number} is empty")
        if len(row) != len(rows[0]):
            raise SemparseError(f"item {number} has length {len(row)}, but item 1 has length {len(rows[0])}")
    return rows


def _entity(value: object, wanted: str = "a name or a number") -> Entity:
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise SemparseError(NOT_UTF8)
        return plain_text(value).strip()
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
        raise SemparseError(f"expected {wanted}, found {_kind(value)}")
    return as_number(value)
