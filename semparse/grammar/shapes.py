"""The terminals that may stand in for a word that a grammar lacks, if it says `%guess`.

A word's classes go by Unicode's kinds of character and by its last letters, so they suit any language:
`Zorbing` is in `<unk:Aa:bing>`, `<unk:Aa:ing>`, `<unk:Aa:ng>`, `<unk:Aa:g>`, `<unk:Aa>` and `<unk>`.
Under `%tagger`, the stand-in for its tag comes before those: `<VERB>`.
"""

from __future__ import annotations

import unicodedata

ANY_WORD = "<unk>"
MAX_SUFFIX = 4


def stand_ins(word: str, first: bool, tag: str | None = None) -> list[str]:
    """Most specific first; the parser takes the first that the grammar has. `first` is for a sentence's first word."""
    cases = [word, *lower_cases(word)] if first or word.isupper() else [word]
    spellings = [spelling for each in cases for spelling in (each, escaped(each), unescaped(each))]
    tagged = [f"<{tag}>"] if tag else []
    return [*dict.fromkeys(each for each in spellings if each != word), *tagged, *word_classes(word, first)]


def lower_cases(word: str) -> list[str]:
    """The usual one first. Turkish lowers `I` to `ı`, and German `SS` may be `ß`."""
    if "I" not in word and "İ" not in word and "SS" not in word:
        return [word.lower()]
    dotted = word.replace("İ", "i")
    return list(dict.fromkeys(each.lower() for each in (dotted, dotted.replace("I", "ı"), word.replace("SS", "ß"))))


def word_classes(word: str, first: bool) -> list[str]:
    """Each class lies within the next."""
    word = unescaped(word)
    shape = _shape(word, first)
    endings = [word[-size:].lower() for size in range(min(MAX_SUFFIX, len(word) - 2), 0, -1)]
    return [
        *[f"<unk:{shape}:{ending}>" for ending in endings if all(map(_is_letter, ending))],
        f"<unk:{shape}>",
        ANY_WORD,
    ]


def escaped(word: str) -> str:
    """As a treebank spells it."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def unescaped(word: str) -> str:
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


def _is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def _shape(word: str, first: bool) -> str:
    """The case of the letters, then `0` for a digit, `-` for a dash and `.` for any other sign.

    A capital says less at the start of a sentence, so there it is `^Aa`.
    """
    letters = "".join(filter(_is_letter, word))
    if letters.isupper():
        case = "A"
    elif letters[:1].isupper():
        case = "^Aa" if first else "Aa"
    else:
        case = "a" if letters else ""
    kinds = {unicodedata.category(character) for character in word if not _is_letter(character)}
    return case + "".join(sorted({"0" if kind[0] == "N" else "-" if kind == "Pd" else "." for kind in kinds}))
