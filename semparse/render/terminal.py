"""Text on a terminal: its colours, its width, and the characters that must not get there."""

from __future__ import annotations

import json
import re
from functools import cache

# The basic colours only, so that they follow the user's light or dark theme.
_CODES = {
    "label": "1;34",
    "word": "1",
    "meaning": "36",
    "combinator": "35",
    "note": "35",
    "faint": "2",
    "true": "1;32",
    "false": "1;31",
    "undefined": "1;33",
    "warning": "33",
    "error": "1;31",
}

# Controls, overrides of direction, undecodable bytes, and the two more that XML forbids.
# Joiners stay: Persian and the Indic scripts spell with them.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def paint(text: str, role: str, colour: bool) -> str:
    """Text in the ANSI style of its role, or as it is when `colour` is false."""
    code = _CODES[role]
    return f"\x1b[{code}m{text}\x1b[0m" if colour and text else text


def printable(text: str) -> str:
    """Text on one line, with `?` for each character that could steer a terminal or spoil a document."""
    return text if text.isprintable() else re.sub(_UNSAFE, "?", re.sub(r"\s", " ", text))


def json_line(record: object) -> str:
    """JSON with escapes for all that could steer a terminal, or that some reader takes for the end of a line."""
    text = json.dumps(record, ensure_ascii=False, allow_nan=False)
    return text if text.isprintable() else re.sub(rf"{_UNSAFE}|[\u2028\u2029]", lambda c: json.dumps(c[0])[1:-1], text)


def columns(text: str) -> int:
    """How wide printable text is on a terminal."""
    return len(text) if text.isascii() else sum(map(_columns, text))


@cache
def _columns(character: str) -> int:
    import unicodedata  # wcwidth knows emoji sequences too, but takes 40 ms to import

    joins_syllable = "\u1160" <= character <= "\u11ff"  # the vowels and finals of decomposed Hangul
    if joins_syllable or unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def clipped(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def item_text(item: object) -> str:
    """An item of an answer: `rex`, or `(East, null)` for a row with an empty cell."""
    if isinstance(item, tuple):
        return f"({', '.join(map(item_text, item))})"
    return "null" if item is None else str(item)


def padded(text: str, width: int, right: bool = False) -> str:
    """Printable text that fills so many columns, set to the left or the `right`."""
    space = " " * (width - columns(text))
    return space + text if right else text + space
