"""How a question's word may be related to a word of a header: `pop` and "population", `director` and "directed"."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from functools import cache, lru_cache

from semparse.grammar.lexicon import dictionary
from semparse.world.tables.headers import WORDS, singulars, symbol

_KEPT = 1 << 14
_LONGEST = 40  # letters, of a word that is taken apart or compared letter by letter


@lru_cache(_KEPT)
def header_words(header: str) -> tuple[str, ...]:
    """`("cust", "id")` for `custid`, and `("life", "exp")` for `lifeExp`."""
    return tuple(word for part in re.findall(r"\d+|[^\d_]+", symbol(header)) for word in _segmented(part))


def table_words(name: str) -> tuple[str, ...]:
    """`("customer",)` for `dim_customer`."""
    words = header_words(name)
    return words[1:] if len(words) > 1 and words[0] in WORDS["table_prefixes"] else words


def is_word(word: str) -> bool:
    return dictionary.is_word(word) or word in _synonyms()


@lru_cache(_KEPT)
def _segmented(part: str) -> tuple[str, ...]:
    """Into words, with at most one piece that is none."""

    def is_piece(word: str) -> bool:
        return is_word(word) if len(word) > 2 else word in WORDS["short_words"]

    def quality(pieces: tuple[str, ...]) -> float:
        return sum(len(each) - 1.5 if is_piece(each) else -1 for each in pieces) + 2 * (pieces[-1] in WORDS["key"])

    if is_word(part) or not 3 <= len(part) <= _LONGEST:
        return (part,)
    splits = [(part[:at], *_segmented(part[at:])) for at in range(2, len(part) - 1) if is_piece(part[:at])]
    splits += [(part[:at], part[at:]) for at in range(1, len(part) - 1) if is_piece(part[at:])]
    return max([each for each in splits if quality(each) > 1], key=quality, default=(part,))


@lru_cache(_KEPT)
def nouns(word: str) -> frozenset[str]:
    """The word, and what it may be the plural of."""
    known = [
        each for each in dictionary.lemmas(word) if word in (dictionary.inflections(each, "noun") or {}).get("NNS", ())
    ]
    return frozenset([word, *known, *[each for each in singulars(word) if len(each) > 1 and not word.endswith("ss")]])


@lru_cache(_KEPT)
def lemmas(word: str) -> frozenset[str]:
    return nouns(word).union(dictionary.lemmas(word)).difference(graded(word))


@lru_cache(_KEPT)
def graded(word: str) -> tuple[str, ...]:
    """The adjectives that it is the comparative or the superlative of."""
    forms = {each: dictionary.inflections(each, "adjective") or {} for each in dictionary.lemmas(word) if each != word}
    return tuple(each for each, own in forms.items() if word in (*own.get("JJR", ()), *own.get("JJS", ())))


@lru_cache(_KEPT)
def _stems(word: str) -> frozenset[str]:
    cut = [each.removesuffix(ending) for each in lemmas(word) for ending in WORDS["suffixes"] if each.endswith(ending)]
    return frozenset(re.sub(r"(.)\1$", r"\1", each) for each in (*cut, *lemmas(word)) if len(each) > 3)


@cache
def _synonyms() -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for number, group in enumerate(WORDS["synonyms"]):
        for word in group:
            found.setdefault(word, set()).add(number)
    return found


@lru_cache(_KEPT)
def _senses(word: str) -> frozenset[int]:
    return frozenset(number for each in lemmas(word) for number in _synonyms().get(each, ()))


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    if short[0] != word[0] or not 1 < len(short) < len(word) or not short.isalpha() or is_word(short):
        return False
    return word.startswith(short) or (len(short) > 2 and all(letter in letters for letter in short))


def _is_typo(typed: str, word: str) -> bool:
    if not 4 < len(typed) <= _LONGEST or abs(len(typed) - len(word)) > 2 or typed[0] != word[0] or is_word(typed):
        return False
    return SequenceMatcher(None, typed, word).ratio() > 0.82


@lru_cache(_KEPT)
def _american(word: str) -> str:
    return word[:3] + word[3:].replace("our", "or").replace("isation", "ization")


def relation(word: str, part: str) -> str | None:
    """How a question's word is related to a header's, if it is."""
    if nouns(word) & nouns(part):
        return "same"
    if lemmas(word) & lemmas(part) or nouns(_american(word)) & nouns(_american(part)):
        return "inflected"
    if _senses(word) & _senses(part):
        letters = iter(word)
        return "shortened" if len(part) < len(word) and all(each in letters for each in part) else "synonym"
    if any(not lemmas(word).isdisjoint(WORDS["implied"].get(each, ())) for each in nouns(part)):
        return "implied"
    if _stems(word) & _stems(part):
        return "derived"
    if _abbreviates(part, word) or (len(word) > 2 and _abbreviates(word, part) and part.startswith(word)):
        return "abbreviated"
    if _is_typo(word, part) or _is_typo(part, word):
        return "misspelt"
    return "initial" if part.isalpha() and len(part) < 5 and word.startswith(part) else None
