"""Punctuation marks, and which of a sentence's may be dropped if the grammar has no use for them."""

from __future__ import annotations

import re

STOPS = ".?!。？！…"
WIDE_MARKS = "。？！、，；：「」『』"  # these part words as a space does
PUNCTUATION = STOPS + WIDE_MARKS + "()[],;:\"'¿¡«»„“”‘’—–"

_SUSPECT = re.compile(r"[\d()\[\]'!–]")  # each alternative of _SIGNIFICANT needs one of these
_QUOTATION = re.compile(r"""(?<![\w)])(["'])(?=\S)(.*?)\1(?!\w)""")
_SIGNIFICANT = re.compile(
    r"""
      (?<=\d) (?![,;]\s) [\s.,:;?]++ (?=\d)     # 1 : 2
    | (?<![\w)\].]) (?:[,:;…]|\.++\s*+) (?=\d)  # .5
    | [–—] (?=\s*+[^\w\s]{0,3}\d)               # –3
    | (?<=[\d)]) \s*+ (?:[!！]++|…|\.{2,}+|–)     # 3!, 0.3…
    | (?<=\d) "                                 # 5"
    | (?<=\w) '++ (?!\w) | (?<!\w) ' (?=\d)     # 5', f', '90
    | (?<![\w!]) (?:!++|–) (?=[\w(])            # !p, –x
    | [()\[\]]                                  # these group words
    """,
    re.VERBOSE,
)


def significant(sentence: str) -> set[int]:
    """The offsets of the marks that may change a value: a sign, a decimal point, a factorial, a prime, a bracket."""
    if not _SUSPECT.search(sentence):
        return set()
    unquoted = _QUOTATION.sub(r" \2 ", sentence)
    return {at for found in _SIGNIFICANT.finditer(unquoted) for at in range(*found.span())}


def is_optional(stop: str, before: str) -> bool:
    """Whether a last token is a stop that may be left out or supplied. After a number, `!` may be a factorial."""
    return stop in STOPS and not (stop in "!！…" and re.search(r"[\d)]$", before))
