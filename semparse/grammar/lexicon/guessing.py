"""Guesses an unknown word's class and lemma, by running the open classes' spelling rules backwards.

Several lemmas may give one spelling (`zorbed` is from `zorb` or `zorbe`). The choice is by analogy with the
dictionary's words that end alike (`absorbed`, `curbed`), so that the forms of a word agree on it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from semparse.grammar.lexicon import dictionary
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import Form, Opening

UNLIKELY = 0.1  # for a word that is taken to be uninflected, though it has another class's ending
_SHORTEST = 3  # of a guessed stem


class Guess(NamedTuple):
    kind: str
    opening: Opening
    form: Form
    lemma: str
    weight: float


def guesses(lexicon: Lexicon, word: str, kinds: list[str]) -> list[Guess]:
    """None for a regular form of a word that is known to be irregular, or to lack that form: it is a mistake."""
    found = [guess for kind in kinds for each in lexicon.open.get(kind, ()) for guess in _as(lexicon, kind, each, word)]
    if any(_is_known(lexicon, each.lemma, each.kind) for each in found):
        return []
    marked = {each.kind for each in found if each.lemma != word or each.kind in lexicon.endings}
    return [each._replace(weight=UNLIKELY) if marked and each.kind not in marked else each for each in found]


def _as(lexicon: Lexicon, kind: str, opening: Opening, word: str) -> Iterator[Guess]:
    forms = [form for form in opening.family.paradigm.values() if form.kind == kind]
    stems = {form: set(_stems(form, word)) for form in forms if form.endings}
    candidates = sorted({stem for some in stems.values() for stem in some})
    known = [stem for stem in candidates if _is_known(lexicon, stem, kind)]
    candidates = known or [stem for stem in candidates if len(stem) >= _SHORTEST]
    shared = max(size for size in range(len(word) + 1) if all(each.startswith(word[:size]) for each in candidates))
    likeness = partial(_likeness, kind, word, shared)
    best = max(candidates, key=likeness, default=word)
    for lemma in [best, word] if best != word and likeness(word) > likeness(best) else [best]:
        if lemma.endswith(lexicon.endings.get(kind, () if kind == "adverb" else "")):
            for form in forms:
                if lemma in stems.get(form, [word]) or (form.tag == "NNS" and dictionary.has_zero_plural(word)):
                    yield Guess(kind, opening, form, lemma, 1.0)


def _is_known(lexicon: Lexicon, lemma: str, kind: str) -> bool:
    return kind in lexicon.kinds(lemma) or dictionary.inflections(lemma, kind) is not None


def _stems(form: Form, word: str) -> Iterator[str]:
    for stem in form.stems(word):
        if form.by_rule(stem) == word:
            yield stem
            if len(stem) > _SHORTEST and stem[-1] == stem[-2] and word.startswith(stem) and _doubles(form, word, stem):
                yield stem[:-1]


def _doubles(form: Form, word: str, stem: str) -> bool:
    """Whether any of the dictionary's words doubles this letter before this ending."""
    return bool(form.kind and dictionary.analogies(word[len(stem) - 2 :], form.kind)[stem[-1]])


def _likeness(kind: str, word: str, shared: int, lemma: str) -> float:
    """How often a word that ends so has a lemma that ends so. The more letters alike, the more that counts."""
    cuts = range(shared - 1, max(shared - 4, -1), -1)
    return sum(dictionary.analogies(word[cut:], kind)[lemma[cut:]] * 20.0 ** (shared - cut) for cut in cuts)
