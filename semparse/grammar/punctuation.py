"""Punctuation marks, and which of a sentence's may be dropped if the grammar has no use for them."""

from __future__ import annotations

import re

from semparse.source import straight

STOPS = ".?!。？！…"
WIDE_MARKS = "。？！、，；：「」『』"  # these part words as a space does
PUNCTUATION = STOPS + WIDE_MARKS + "()[],;:\"'¿¡«»„“”‘’—–"

_SUSPECT = re.compile(r"[\d()\[\]'!–]")  # each alternative of _SIGNIFICANT needs one of these
_QUOTATION = re.compile(r"""(?<![\w)])(["'])(?=\S)(.*?)\1(?!\w)""")
_QUOTED_STRETCH = re.compile(
    r"""
      ^ [^"]* [^\s\d"(\[] " (?=\s|$)                    # Rex barks," Ann said
    | (?<![\w.,?!]) " [^"]* (?:"|$)
    | (?<![\w.,?!]) ' (?=[^\W\d]) .*? \S ' (?!\w)       # an apostrophe is no closing mark
    """,
    re.VERBOSE,
)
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


def quoted_chunks(sentence: str) -> list[bool]:
    """For each chunk between spaces, whether it is inside quotation marks. A sentence that is all inside has none.

    A quotation may have opened in the sentence before, or close in the next.
    """
    text, chunks = straight(sentence), list(re.finditer(r"\S+", sentence))
    spans = [found.span() for found in _QUOTED_STRETCH.finditer(text)]
    inside = [any(start < each.end() and each.start() < end for start, end in spans) for each in chunks]
    words = [quoted for quoted, each in zip(inside, chunks, strict=True) if each[0].strip(PUNCTUATION)]
    return [False] * len(chunks) if all(words) else inside


def is_optional(stop: str, before: str) -> bool:
    """Whether a last token is a stop that may be left out or supplied. After a number, `!` may be a factorial."""
    return stop in STOPS and not (stop in "!！…" and re.search(r"[\d)]$", before))
