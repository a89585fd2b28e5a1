"""What a tagger sees of a turn: its words and its shape, and the outline of the turns around it.

Nothing here knows a language. A model file holds these features' names, so a change to them is a new `VERSION`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pragmatics.tagging.table import Turn

_SHORT = 4  # a turn of so few words is a feature as a whole
_REACH = 5  # how far to look for a speaker's last or next turn
_JOINED = re.compile(r"(?<=\w) (['-]) (?=\w)")


class _Sketch(NamedTuple):
    own: list[str]  # features for the turn itself
    outline: list[str]  # for its neighbours; the first four carry further
    kind: str  # its text if it is short, or else how it begins and ends
    ending: str
    words: frozenset[str]


@cache
def _spaced(character: str) -> str:
    """Each sign is a token, and so is each character of the wide scripts, which do not put spaces between words."""
    alone = unicodedata.category(character)[0] in "PS" or unicodedata.east_asian_width(character) == "W"
    return f" {character} " if alone else character


def tokens(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("‘’“”", "''\"\""))
    return _JOINED.sub(r"\1", "".join(map(_spaced, plain))).split()


def _sketch(text: str) -> _Sketch:
    every = tokens(text)
    words = [token for token in every if token[0].isalnum()]
    count, short = len(words), len(words) <= _SHORT
    size = count if short else _SHORT + count.bit_length()
    ending = every[-1] if every and not every[-1][0].isalnum() else ""
    capital = "^" if text.lstrip()[:1].isupper() else ""
    whole, all_words = (" ".join(every), " ".join(words)) if short else ("", "")
    first, last, opening = "".join(words[:1]), "".join(words[-1:]), " ".join(words[:2])
    outline = [f"all {whole}", f"first {first}", f"first2 {opening}", f"shape {capital}{ending}"]
    outline += [f"size {size}{ending}", f"last {last}{ending}"]
    own = [
        f"all {whole}",
        f"words {all_words}",
        f"first {first} {ending}",
        f"first2 {opening}",
        f"first3 {' '.join(words[:3])}",
        f"last2 {' '.join(every[-2:])}",
        f"last3 {' '.join(every[-3:])}",
        f"shape {capital}{size}{ending}",
        f"end {ending}",
        *[f"early {word}" for word in words[:_SHORT]],
        *[f"1 {token}" for token in every],
        *[f"2 {a} {b}" for a, b in pairwise(["<s>", *every, "</s>"])],
        *[f"3 {a} {b} {c}" for a, b, c in zip(words, words[1:], words[2:], strict=False)],
    ]
    return _Sketch(list(dict.fromkeys(own)), outline, whole or capital + ending, ending, frozenset(words))


def features(conversation: Sequence[Turn]) -> Iterator[list[str]]:
    """The distinct features of each turn of one conversation."""
    sketches = [_sketch(turn.text) for turn in conversation]
    for at, sketch in enumerate(sketches):
        yield sketch.own + _context(conversation, sketches, at)


def _context(conversation: Sequence[Turn], sketches: Sequence[_Sketch], at: int) -> list[str]:
    sketch, total = sketches[at], len(conversation)
    who = {  # by distance; speakers' names mean nothing outside their conversation
        other - at: "same" if conversation[other].speaker == conversation[at].speaker else "other"
        for other in range(max(0, at - _REACH), min(total, at + _REACH + 1))
    }
    floor = f"{who.get(-1)} {who.get(1)}"
    place = at.bit_length() if at < 16 else -(total - at).bit_length() if total - at < 32 else "middle"
    names = [f"floor {floor}", f"floor {floor} {sketch.kind}", f"place {place}"]
    for step in filter(who.__contains__, (-1, 1)):
        near, side = sketches[at + step], f"{step:+} {who[step]}"
        names += [f"{side} {name}" for name in (*near.outline, f"pair {sketch.kind} {near.ending}")]
    for step in filter(who.__contains__, (-2, 2)):
        names.append(f"{step:+} {who[step]} {sketches[at + step].kind}")
    for way, speaker in (-1, "same"), (-1, "other"), (1, "same"):
        side = f"{way:+}… {speaker}"
        step = next((step for step in range(way, way * (_REACH + 1), way) if who.get(step) == speaker), 0)
        if not step:
            names.append(side)
        elif step != way:
            names += [f"{side} {name}" for name in sketches[at + step].outline[:4]]
        if step and speaker == "other":
            echoed = len(sketch.words & sketches[at + step].words) / (len(sketch.words) or 1)
            names.append(f"echo {round(3 * echoed)} {min(len(sketch.words), _SHORT)}")
    return names
