"""The dictionary: lemminflect's tables of lemmas and their inflections, by Penn Treebank tag.

Importing lemminflect is slow and its guesser unpickles models, so only its tables are read. They are sorted text,
and are searched by bisection as they lie: nothing is indexed, and the first word costs one decompression.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from semparse.errors import SemparseError
from semparse.files import BUNDLED, read_text

# For each class, the tags that are spelt as the lemma is, and those of the table's columns.
BASE_TAGS = {"noun": ("NN",), "verb": ("VB", "VBP"), "adjective": ("JJ",), "adverb": ("RB",)}
_COLUMNS = {"noun": ("NNS",), "verb": ("VBD", "VBN", "VBG", "VBZ"), "adjective": ("JJR", "JJS"), "adverb": ()}
CLASS_OF = {tag: kind for table in (BASE_TAGS, _COLUMNS) for kind, tags in table.items() for tag in tags}
_CODES = {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}
_INFLECTIONS, _LEMMAS = "infl_lu.csv.gz", "lemma_lu.csv.gz"


@cache
def _table(name: str) -> bytes:
    import gzip

    package = find_spec("lemminflect")
    if not package or not package.origin:
        raise SemparseError("this grammar needs the dictionary of the package lemminflect, which is not installed")
    data = (Path(package.origin).parent / "resources" / name).read_bytes()
    return gzip.decompress(data) if name.endswith(".gz") else data


def _rows(name: str, word: str) -> Iterator[list[str]]:
    """The other fields of each line that begins with a word."""
    data, wanted = _table(name), word.encode(errors="replace")

    def word_at(offset: int) -> bytes:
        start = data.rfind(b"\n", 0, offset) + 1
        return data[start : data.index(b",", start)]

    at = bisect_left(range(len(data)), wanted, key=word_at)
    while at < len(data) and word_at(at) == wanted:
        end = data.index(b"\n", at)
        yield data[at:end].decode().split(",")[1:]
        at = end + 1


@cache
def _overrides() -> dict[tuple[str, str], str]:
    rows = (line.split(",") for line in _table("infl_overrides.csv").decode().split())
    return {(lemma, tag): spelling for lemma, tag, spelling in rows}


@lru_cache(maxsize=1 << 14)
def inflections(lemma: str, kind: str) -> Mapping[str, tuple[str, ...]] | None:
    """The spellings of each tag, or None if the lemma is not in this class."""
    row = next((row[1:] for row in _rows(_INFLECTIONS, lemma) if row[0] == _CODES[kind]), None)
    if row is None:
        return None
    forms: dict[str, tuple[str, ...]] = dict.fromkeys(BASE_TAGS[kind], (lemma,))
    for tag, cell in zip(_COLUMNS[kind], row, strict=False):
        listed = cell.split("/") if cell else forms["VBD"] if tag == "VBN" else ()  # a blank there means "the same"
        spellings = dict.fromkeys([*listed, _overrides().get((lemma, tag), "")])
        # The tables also mark a mass use by giving the singular as a plural, so they cannot say which are true ones.
        forms[tag] = tuple(each for each in spellings if each and (each != lemma or tag in ("VBD", "VBN")))
    if kind == "noun" and has_zero_plural(lemma):
        forms["NNS"] += (lemma,)
    return forms


@lru_cache(maxsize=1 << 14)
def lemmas(spelling: str) -> tuple[str, ...]:
    """Those, in any class, that a spelling may be a form of."""
    return tuple(dict.fromkeys(lemma for _, cell in _rows(_LEMMAS, spelling) for lemma in cell.split("/")))


def is_mass(lemma: str) -> bool:
    return any(row[0] == _CODES["noun"] and lemma in row[1].split("/") for row in _rows(_INFLECTIONS, lemma))


def is_word(spelling: str) -> bool:
    return bool(lemmas(spelling)) or is_function_word(spelling)


def is_function_word(spelling: str) -> bool:
    return spelling in _word_list("function_words.txt")


def is_derived(spelling: str) -> bool:
    """Whether it is a regular noun that the tables may lack: a doer ("processors") or a compound ("warship")."""
    word = spelling.removesuffix("s")
    doer = re.fullmatch(r"(\w{3,})(?:[eo]r|ee)", word)
    if doer and any(inflections(stem, "verb") for stem in (doer[1], f"{doer[1]}e")):
        return True
    return any(inflections(word[:at], "noun") and inflections(word[at:], "noun") for at in range(3, len(word) - 3))


def has_zero_plural(noun: str) -> bool:
    """Whether its plural may be spelt as it is: "salmon", "spacecraft"."""
    listed = _word_list("zero_plurals.txt")
    return noun in listed or any(f"*{noun[at:]}" in listed for at in range(len(noun)))


@cache
def _word_list(name: str) -> frozenset[str]:
    lines = read_text(BUNDLED / name).splitlines()
    return frozenset(word for line in lines for word in line.partition("#")[0].split())


@lru_cache(maxsize=1 << 12)
def analogies(ending: str, kind: str) -> Counter[str]:
    """What the spellings of a class that have this ending have in its place in their lemmas, and how often."""
    data, found = _table(_LEMMAS), Counter[str]()
    for row in re.finditer(re.escape(f"{ending},{_CODES[kind]},".encode(errors="replace")) + rb"([^/\n]+)", data):
        start = data[data.rfind(b"\n", 0, row.start()) + 1 : row.start()]
        if row[1].startswith(start):
            found[row[1].removeprefix(start).decode()] += 1
    return found


@cache
def spellings() -> frozenset[str]:
    """Every form of every word."""
    return frozenset(line.partition(",")[0] for line in _table(_LEMMAS).decode().splitlines())
