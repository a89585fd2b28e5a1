"""How headers become names, and the words that `grammars/tables.toml` gives a meaning."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import Any

from semparse.files import BUNDLED
from semparse.logic.spelling import LETTER

WORDS: dict[str, Any] = tomllib.loads((BUNDLED / "tables.toml").read_text("utf-8"))
_MOST_WORDS = 12  # that a header's ending is taken to have


def symbol(header: str) -> str:
    """`unit_price` for "Unit Price", "unitPrice" or "UNIT-PRICE"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", unicodedata.normalize("NFC", header))
    return "_".join(re.findall(f"{LETTER}+", spaced.replace("_", " ").lower())) or header


def symbols(headers: list[str]) -> list[str]:
    """A unit in brackets is left out, and a header respelt, unless that makes two columns alike."""
    names = [symbol(re.sub(r"(?<=\S)\s*[(\[].*[)\]]$", "", header)) for header in headers]
    for fuller in map(symbol, headers), headers:
        uses = Counter(names)
        names = [name if uses[name] == 1 else other for name, other in zip(names, fuller, strict=True)]
    return names


@lru_cache(4096)
def endings(name: str) -> frozenset[str]:
    """A name, and what is left of it without its first words."""
    words = name.split("_")[-_MOST_WORDS:]
    return frozenset([name, *["_".join(words[at:]) for at in range(len(words))]])


def ends_in(name: str, words: list[str]) -> bool:
    return not endings(name).isdisjoint(words)


@lru_cache(4096)
def stem(name: str) -> str:
    """`publisher` for `publisher_id` or `publisher_name`."""
    first, _, last = name.rpartition("_")
    return first if first and last in (*WORDS["key"], *WORDS["label"]) else name


@lru_cache(4096)
def singulars(name: str) -> list[str]:
    """What one row of a table of this name may be called."""
    return [name, *[name.removesuffix(many) + one for one, many in WORDS["plurals"] if name.endswith(many)]]
