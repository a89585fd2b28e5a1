"""From tokens to a sentence as people write it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from semparse.grammar.segmentation import is_unspaced
from semparse.source import straight

_CLOSING, _OPENING = ",.;:!?%", ("Ps", "Pi", "Sc")  # marks, and Unicode's classes of them
_INVERTED = "¿¡"
_CLITIC = re.compile(r"'|\w'\w$")  # 's and n't, but not o'clock


class Sandhi(NamedTuple):
    """`word` is written as `form` before one that begins with `context`, or after one that ends with it."""

    word: str
    form: str
    side: str
    context: str


def with_sandhi(tokens: Sequence[str], rules: Sequence[Sandhi]) -> tuple[str, ...]:
    """The longest context decides. Where none does, any form of the word is written as the word."""
    words = {rule.form: rule.word for rule in rules if rule.side == "before"}
    written = list(tokens)
    for at in reversed(range(len(written))):
        word = words.get(written[at], written[at])
        before, after = (straight("".join(each)).lower() for each in (written[:at][-1:], written[at + 1 :][:1]))
        fits = {"before": after.startswith, "after": before.endswith}
        found = [rule for rule in rules if rule.word == word and fits[rule.side](rule.context)]
        written[at] = max(found, key=lambda rule: len(rule.context)).form if found else word
    return tuple(written)


def joined(tokens: Sequence[str]) -> str:
    """With no space before a clitic or a comma, inside brackets, or in a script that has none."""
    text = last = ""
    for token in tokens:
        clings = token in _CLOSING or _CLITIC.match(token) or unicodedata.category(token[0]) in ("Pe", "Pf")
        opened = not last or last in _INVERTED or (len(last) == 1 and unicodedata.category(last) in _OPENING)
        clings = clings and not token[0].isupper()
        text += token if clings or opened or (is_unspaced(last) and is_unspaced(token)) else " " + token
        last = token
    return text


def as_sentence(tokens: Sequence[str], asks: bool) -> str:
    """With a capital and a stop, if it opens with a letter that has cases."""
    text = joined(tokens)
    if not any(each.isupper() or each.islower() for each in text):
        return text
    capital = 2 if text[0] in _INVERTED else 1
    return text[:capital].upper() + text[capital:] + ("" if text[-1] in ".?!" else "?" if asks else ".")
