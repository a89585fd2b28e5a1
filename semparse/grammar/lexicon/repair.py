"""What a mistyped token may have been meant for, each with the chance of that typo (Kernighan, Church and Gale 1990).

This is the channel of a noisy-channel model, and the grammar is its source: the parser adds the weight of the best
derivation. A typo is a letter dropped, added, changed or swapped with the next, or a space left out. Two typos are
looked for only in a long word that one does not explain.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from semparse.grammar.tokens import Tokens

MAX_CANDIDATES = 12
_SHORTEST, _TWO_TYPOS = 3, range(6, 17)  # lengths: of a dictionary's word that may be meant, and of a token
_SHORTEST_NAME = 7  # shorter names are too often one letter apart
_SWAPPED, _DROPPED, _DOUBLED, _JOINED, _ADDED, _CHANGED = 0.01, 0.01, 0.01, 0.005, 0.002, 0.002
COMMON_TYPO = min(_SWAPPED, _DROPPED, _DOUBLED)
_UNLISTED = 0.02  # the prior of a word that only the dictionary has, against one of the grammar's or the world's
_FIRST_LETTER = 0.2  # people seldom get it wrong


def candidates(
    token: str, listed: Callable[[str], bool], others: Collection[str], letters: str
) -> list[tuple[Tokens, float]]:
    """Likeliest first."""

    def prior(word: str) -> float:
        return 1.0 if listed(word) else _UNLISTED if word in others and len(word) >= _SHORTEST else 0.0

    found: dict[Tokens, float] = {}

    def add(words: Tokens, chance: float) -> None:
        if chance > found.get(words, 0):
            found[words] = chance

    near = list(_edits(token, letters))
    for word, chance in near:
        add((word,), chance * prior(word))
    for at in range(1, len(token)):
        add((token[:at], token[at:]), _JOINED * prior(token[:at]) * prior(token[at:]))
    if len(token) in _TWO_TYPOS and not any(all(map(listed, words)) for words in found):
        for edited, chance in near:
            for word, again in _edits(edited, letters):
                if listed(word):
                    add((word,), chance * again)
    return sorted(found.items(), key=lambda each: (-each[1], each[0]))[:MAX_CANDIDATES]


def name_candidates(token: str, named: Callable[[str], bool], letters: str) -> list[tuple[Tokens, float]]:
    """For a word with a capital, which may be a real name that is just not known: one typo, and only in a long word."""
    near = _edits(token, letters) if len(token) >= _SHORTEST_NAME else ()
    found = sorted((-chance, word) for word, chance in near if named(word))
    return [((word.title(),), -cost) for cost, word in found[:1]]


def near_misses(token: str, listed: Callable[[str], bool], letters: str) -> list[tuple[Tokens, float]]:
    """Only the listed words that one typo explains, for a grammar in which most unknown words are new ones."""
    near = sorted((chance, word) for word, chance in _edits(token, letters) if listed(word))
    found: dict[Tokens, float] = {(word,): chance for chance, word in near}
    return sorted(found.items(), key=lambda each: (-each[1], each[0]))[:MAX_CANDIDATES]


def _edits(typed: str, letters: str) -> Iterator[tuple[str, float]]:
    """Each string that one typo turns into what was typed."""
    for at in range(len(typed) + 1):
        head, tail, place = typed[:at], typed[at:], 1 if at else _FIRST_LETTER
        if tail:
            yield head + tail[1:], place * (_DOUBLED if head[-1:] == tail[0] else _ADDED)
        if len(tail) > 1:
            yield head + tail[1] + tail[0] + tail[2:], place * _SWAPPED
        for letter in letters:
            yield head + letter + tail, place * _DROPPED
            if tail:
                yield head + letter + tail[1:], place * _CHANGED
