"""Splits running text into sentences."""

from __future__ import annotations

import re
from collections.abc import Callable

from semparse.grammar.punctuation import STOPS
from semparse.source import plain

_UNSPACED_STOP = re.compile(r"(?<=[。？！])(?=\w)")
_INITIALS = re.compile(r"(?:[A-Z]\.)+|(?:[a-z]\.){2,}")
_CLOSING, _OPENING = "\"'”’)]", "\"'“‘(["


def split_sentences(text: str, lists: Callable[[str], bool]) -> list[str]:
    """A stop ends a sentence, unless it belongs to a word that the grammar `lists`, such as "Dr.".

    After initials, or inside closing marks, it does so only before a capital: "in the U.S. She", but not "J. Smith",
    where the grammar has no word "smith".
    """
    words, found = _UNSPACED_STOP.sub(" ", plain(text)).split(), [""]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        found[-1] += " " + word
        bare, following = word.rstrip(_CLOSING), following.lstrip(_OPENING)
        if not bare.endswith(tuple(STOPS)) or (bare not in STOPS and lists(bare)):
            continue
        if _INITIALS.fullmatch(bare):
            ends = following.istitle() and lists(following.lower())
        else:
            ends = bare == word or following[:1].isupper()
        if ends:
            found.append("")
    return [each.strip() for each in found if each]
