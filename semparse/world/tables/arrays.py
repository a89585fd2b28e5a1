"""Tests and changes of whole Arrow arrays of text."""

from __future__ import annotations

from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

Array = Any  # pyarrow has no type stubs

SAMPLE = 200
# Given a bare Python value, Arrow searches the disk for optional modules to infer its type. That dwarfs a short column.
text_scalar = partial(pa.scalar, type=pa.string())


def every(mask: Array) -> bool:
    return bool(pc.all(mask, min_count=0).as_py())


def some(mask: Array) -> bool:
    return bool(pc.any(mask).as_py())


def matches(values: Array, pattern: str) -> Array:
    return pc.match_substring_regex(values, f"^(?:{pattern})$")


def among(values: Array, words: list[str]) -> Array:
    return pc.is_in(pc.utf8_lower(values), pa.array(words, pa.string()))


def without(values: Array, unwanted: Array) -> Array:
    return pc.if_else(unwanted, text_scalar(None), values) if some(unwanted) else values
