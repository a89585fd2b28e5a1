"""Reads an installed WordNet (Miller 1995) in its own format, `wndb(5)`, one word at a time.

NLTK's reader cannot open Debian's copy, and takes seconds to index any other.
"""

from __future__ import annotations

import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_IN_SENSE_KEY = {"n": b"1", "v": b"2", "a": b"35", "r": b"4"}
_KEPT = 50_000  # words, or synsets


class Pointer(NamedTuple):
    symbol: str  # such as `@` for a hypernym, or `!` for an antonym
    pos: str
    offset: int


class Synset(NamedTuple):
    pos: str
    offset: int
    words: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    is_satellite: bool  # an adjective that is a shade of another: "huge", of "large"
    frames: frozenset[int]  # of a verb, by their numbers in `wninput(5)`


class Sense(NamedTuple):
    name: str  # `dog.n.1`
    synset: Synset
    weight: float  # how often it was met in tagged text, smoothed by its rank


@dataclass(frozen=True)
class WordNet:
    """`place` is a folder with `data.noun` and the rest, or NLTK's `wordnet.zip`."""

    place: Path

    @classmethod
    def at(cls, place: Path) -> WordNet | None:
        found = (place / "data.noun").is_file() or (place.name == "wordnet.zip" and place.is_file())
        return cls(place) if found else None

    @classmethod
    def installed(cls) -> WordNet:
        if found := next(filter(None, map(cls.at, _usual_places())), None):
            return found
        raise SemparseError(
            "no WordNet is installed: run `apt install wordnet-base` or `python -m nltk.downloader wordnet`, "
            "or name the folder that has its data.noun"
        )

    def senses(self, lemma: str, pos: str) -> tuple[Sense, ...]:
        """The commonest first."""
        return _senses(self, lemma, pos)

    def related(self, synset: Synset, *symbols: str) -> list[Synset]:
        return [_synset(self, each.pos, each.offset) for each in synset.pointers if each.symbol in symbols]


def _usual_places() -> Iterator[Path]:
    yield from map(Path, filter(None, [os.environ.get("WNSEARCHDIR")]))
    yield from map(Path, ("/usr/share/wordnet", "/usr/local/WordNet-3.0/dict"))
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    for folder in (*named, os.path.expanduser("~/nltk_data"), "/usr/share/nltk_data", "/usr/local/share/nltk_data"):
        yield from (Path(folder, "corpora", name) for name in ("wordnet", "wordnet.zip"))


@cache
def _file(wordnet: WordNet, name: str) -> bytes:
    try:
        folder = zipfile.Path(wordnet.place, "wordnet/") if wordnet.place.is_file() else wordnet.place
        return (folder / name).read_bytes()
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise SemparseError(f"cannot read '{name}' of the WordNet at '{wordnet.place}': {error}") from None


def _lines(text: bytes, prefix: bytes) -> Iterator[bytes]:
    """Those that begin so, in a sorted file."""
    low, high = 0, len(text)
    while low < high:
        start = text.rfind(b"\n", 0, middle := (low + high) // 2) + 1
        low, high = (middle + 1, high) if text[start : start + len(prefix)] < prefix else (low, middle)
    while text.startswith(prefix, low):
        yield (line := text[low : text.find(b"\n", low) % (len(text) + 1)])
        low += len(line) + 1


@lru_cache(_KEPT)
def _senses(wordnet: WordNet, lemma: str, pos: str) -> tuple[Sense, ...]:
    key = lemma.encode()
    entry = next(_lines(_file(wordnet, f"index.{_FILES[pos]}"), key + b" "), None) if lemma.strip() else None
    if not entry:
        return ()
    fields, tagged = entry.split(), map(bytes.split, _lines(_file(wordnet, "cntlist.rev"), key + b"%"))
    counts = {int(rank): int(count) for sense, rank, count in tagged if sense[len(key) + 1] in _IN_SENSE_KEY[pos]}
    return tuple(
        Sense(f"{lemma}.{pos}.{rank}", _synset(wordnet, pos, int(offset)), counts.get(rank, 0) + 1 / rank)
        for rank, offset in enumerate(fields[-int(fields[2]) :], 1)
    )


@lru_cache(_KEPT)
def _synset(wordnet: WordNet, pos: str, offset: int) -> Synset:
    text = _file(wordnet, f"data.{_FILES[pos]}")
    fields = text[offset : text.find(b"|", offset)].decode("latin-1").split()
    if not fields or fields[0] != f"{offset:08}":
        raise SemparseError(f"the WordNet at '{wordnet.place}' is damaged: data.{_FILES[pos]} has no synset {offset}")
    end = 4 + 2 * int(fields[3], 16)
    words = tuple(re.sub(r"\(\w+\)$", "", each).lower() for each in fields[4:end:2])
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    pointers = (Pointer(fields[at], fields[at + 2].replace("s", "a"), int(fields[at + 1])) for at in starts)
    frames = frozenset(map(int, fields[starts.stop + 2 :: 3]))
    return Synset(pos, offset, words, tuple(pointers), fields[2] == "s", frames)
