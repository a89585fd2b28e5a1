"""Word segmentation by the vocabulary, for text without spaces: `猫が寝る`, `(1+2)+12`.

The words that cover the most of the text form a lattice, which the chart parses whole (Chappelier et al. 1999), so the
grammar chooses among segmentations. The text is cut wherever one of those words begins or ends, and a word may span
several of the pieces. The cost is linear in the text.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

from semparse.limits import WORDS

# Thai, Lao, Tibetan, Burmese, Khmer and the scripts of East Asia. In any other, a run of letters is one atom.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_LONGEST = 24  # atoms in a word


class Piece(str):
    """A token that was cut from a text. `words` are the longer words that begin with it, by their number of pieces."""

    words: dict[int, str]


def is_unspaced(text: str) -> bool:
    """Whether it has a letter of a script that is written without spaces."""
    return not text.isascii() and bool(re.search(f"(?=\\w)[{_UNSPACED}]", text))


def segment(text: str, lookup: Callable[[str], str | None], indivisible: str) -> tuple[Piece, ...]:
    """`lookup` gives the vocabulary's spelling of a word. A match of `indivisible`, such as a numeral, is one atom."""
    atoms = _atoms(text, indivisible)
    if len(atoms) > 4 * WORDS.most:
        raise WORDS.error(f"the sentence has {len(text):,} characters without a space")
    size = len(atoms)
    spans = [(start, end) for start in range(size) for end in range(start + 1, min(start + _LONGEST, size) + 1)]
    words = {span: word for span in spans if (word := lookup("".join(atoms[slice(*span)])))}
    # An edge costs nothing if it is a word, and 1 if it passes over an atom. Only the cheapest paths are kept.
    edges = sorted([*[((at, at + 1), 1) for at in range(size)], *[(span, 0) for span in words]])
    before, after = list(range(size + 1)), list(range(size, -1, -1))
    for (start, end), cost in edges:
        before[end] = min(before[end], before[start] + cost)
    for (start, end), cost in reversed(edges):
        after[start] = min(after[start], after[end] + cost)
    words = {(start, end): word for (start, end), word in words.items() if before[start] + after[end] == after[0]}
    cuts = {at: i for i, at in enumerate(sorted({0, size}.union(*words)))}
    pieces = tuple(Piece(words.get(span) or "".join(atoms[slice(*span)])) for span in pairwise(cuts))
    for piece in pieces:
        piece.words = {}
    for (start, end), word in words.items():
        if (length := cuts[end] - cuts[start]) > 1:
            pieces[cuts[start]].words[length] = word
    return pieces


def _atoms(text: str, indivisible: str) -> list[str]:
    """The stretches that no word ends within. A combining mark stays with its letter."""
    marks = re.escape("".join({each for each in text if unicodedata.category(each)[0] == "M"} | {"\u200c", "\u200d"}))
    return re.findall(rf"(?:{indivisible}|[^\W{_UNSPACED}](?:[^\W{_UNSPACED}]|[{marks}])*|.)[{marks}]*", text)


def long_words(tokens: Sequence[str]) -> list[tuple[int, int, str]]:
    """The start, end and spelling of each word that spans several pieces."""
    pieces = [(at, token) for at, token in enumerate(tokens) if isinstance(token, Piece)]
    return [(at, at + length, word) for at, piece in pieces for length, word in piece.words.items()]


def spelling(tokens: Sequence[str], start: int, end: int) -> str:
    """Of a stretch of tokens: with spaces between them, unless they are the pieces of one word."""
    first = tokens[start]
    return (isinstance(first, Piece) and first.words.get(end - start)) or " ".join(tokens[start:end])


def leaf(terminal: str, tokens: Sequence[str], start: int) -> tuple[str, int]:
    """The text that a terminal covers from a position, as it was typed, and where that ends."""
    lengths = (end for _, end, word in long_words(tokens[start : start + 1]) if word == terminal)
    end = start + next(lengths, 1 + terminal.count(" "))
    return spelling(tokens, start, end), end


def fewest_words(tokens: Sequence[str], is_word: Callable[[str], object]) -> tuple[str, ...]:
    """The segmentation with the fewest unknown words, and then the fewest words."""
    edges = sorted([*long_words(tokens), *[(at, at + 1, str(token)) for at, token in enumerate(tokens)]])
    best: dict[int, tuple[int, int, tuple[str, ...]]] = {0: (0, 0, ())}
    for start, end, word in edges:
        unknown, count, words = best[start]
        path = unknown + (not is_word(word)), count + 1, (*words, word)
        best[end] = min(best.get(end, path), path)
    return best[len(tokens)][2]
