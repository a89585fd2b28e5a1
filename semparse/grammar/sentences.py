"""Splits running text into sentences."""

from __future__ import annotations

import re
from collections.abc import Callable

from semparse.grammar.lexicon.dictionary import is_function_word
from semparse.grammar.punctuation import STOPS
from semparse.source import plain

_UNSPACED_STOP = re.compile(r"(?<=[。？！])(?=\w)")
_WORD = re.compile(r"""["“](?=\S)[^"“”]{1,200}(?<=\S)["”]\S*|\S+""")  # or a short quotation
_INITIALS = re.compile(r"(?:[A-Z]\.)+|(?:[a-z]\.){2,}")
_FIRST_NAME = re.compile(r"[A-Z]\w+ [A-Z]\.$")  # with a middle initial
_CAPITALISED = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w*)*")
_CLOSING, _OPENING = "\"'”’)]", "\"'“‘(["


def split_sentences(text: str, lists: Callable[[str], bool]) -> list[str]:
    """A stop ends a sentence, unless it belongs to a word that the grammar `lists`, such as "Dr.".

    After initials, or inside closing marks, it does so only before a capital: "in the U.S. She", but not "J. Smith",
    where the grammar has no word "smith", nor "Ann J. Land". A short quotation stays whole, with its speaker.
    """
    words, found = _WORD.findall(_UNSPACED_STOP.sub(" ", plain(text))), [""]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        found[-1] += " " + " ".join(word.split())
        bare, following = word.rstrip(_CLOSING), following.lstrip(_OPENING).partition(" ")[0] or following
        if not following or not bare.endswith(tuple(STOPS)) or (bare not in STOPS and lists(bare)):
            continue
        if _INITIALS.fullmatch(bare):
            is_middle = _FIRST_NAME.search(found[-1]) and not is_function_word(following.lower())
            ends = following.istitle() and lists(following.lower()) and not is_middle
        else:
            ends = bare == word or following[:1].isupper()
        if ends:
            found.append("")
    return [each.strip() for each in found if each]


def inner_names(sentence: str) -> list[str]:
    """The runs of words with capitals, other than one that opens the sentence."""
    return [found[0] for found in _CAPITALISED.finditer(sentence) if any(map(str.isalnum, sentence[: found.start()]))]


def opening_name(sentence: str) -> str | None:
    """The run of words with capitals that opens a sentence, which may or may not be a name."""
    return found[0] if (found := _CAPITALISED.match(sentence)) else None
