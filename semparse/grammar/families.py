"""Families: one template that is inflected for each word that joins it.

A paradigm lists a word class's forms, each with its features and its spelling rules, so the engine
knows no language's morphology.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from semparse.errors import suggest
from semparse.grammar.ccg_reader import read_ending
from semparse.grammar.cfg_reader import word
from semparse.grammar.feature_reader import IDENTIFIER, FeatureReader
from semparse.grammar.features import Value
from semparse.grammar.rules import Rule
from semparse.logic import Const, Free, Num, Term, substitute
from semparse.source import Cursor, Place

_SPELLING = re.compile(r"([^\s,>+#]*)[>+]([^\s,>+#]*)")
_FORM_NAMES = re.compile(r"(\w+(?:[\s,]+\w+)*)\s*:")
_WORD = re.compile(r""""([^"\n]+)"|([^\s,()="#]+)""")
_LEMMA = Free("$lemma")


class Form(NamedTuple):
    features: dict[str, Value]
    endings: dict[str, str]  # what replaces each ending; the longest that a word has is used

    def spell(self, lemma: str) -> str:
        """Of several words, the last is inflected, or the one that ends in `*`."""
        head, _, rest = lemma.partition("*")
        ending = max((old for old in self.endings if head.endswith(old)), key=len, default="")
        return head.removesuffix(ending) + self.endings.get(ending, "") + rest


Paradigm = dict[str, Form]
_UNINFLECTED: Paradigm = {"word": Form({}, {})}


class Template(NamedTuple):
    form: str
    category: Value
    meaning: Term | None
    weight: float | None
    place: Place


class Family(NamedTuple):
    paradigm: Paradigm
    templates: list[Template]


class Families:
    def __init__(self, features: FeatureReader, read_category: Callable[[Cursor], Value]) -> None:
        self.features, self.read_category = features, read_category
        self.paradigms: dict[str, Paradigm] = {}
        self.families: dict[str, Family] = {}

    def paradigm(self, cursor: Cursor, block: list[Cursor]) -> None:
        """`%paradigm noun`, then lines such as `plural [num=pl] +s, y>ies`."""
        forms = self.paradigms[_name(cursor, "the paradigm's name")] = {}
        _need_block(cursor, block, "its forms")
        for line in block:
            name = _name(line, "the name of a form")
            forms[name] = Form(self.features.features(line) if line.take("[") else {}, {})
            while not line.done:
                old, new = line.expect(_SPELLING, "a spelling rule, such as +s or y>ies").groups()
                forms[name].endings[old] = new
                line.take(",")

    def family(self, cursor: Cursor, block: list[Cursor]) -> None:
        """`%family Name(paradigm)`, then lines of `forms: category {meaning} [weight]`."""
        name, paradigm = _name(cursor, "the family's name"), _UNINFLECTED
        if cursor.take("("):
            paradigm = self.paradigms[_known(cursor.place, _name(cursor, "a paradigm"), "paradigm", self.paradigms)]
            cursor.require(")")
        _need_block(cursor, block, "its categories")
        self.families[name] = Family(paradigm, [t for line in block for t in self.templates(line, paradigm)])

    def templates(self, line: Cursor, paradigm: Paradigm) -> Iterator[Template]:
        place, chosen = line.place, line.match(_FORM_NAMES)
        start = line.at
        for form in re.findall(r"\w+", chosen[1]) if chosen else paradigm:
            line.move(start)
            self.features.form = paradigm[_known(place, form, "form", paradigm)].features
            category = self.read_category(line)
            self.features.form = None
            yield Template(form, category, *read_ending(line, self.features, [_LEMMA.name]), place)

    def words(self, cursor: Cursor) -> Iterator[Rule]:
        """`%words Name: walk, bite(past=bit), "look* at"(lemma=watch)`"""
        family = self.families[_known(cursor.place, _name(cursor, "a family"), "family", self.families)]
        cursor.require(":")
        while not cursor.done:
            place, lemma = cursor.place, _word(cursor)
            given = {}
            if cursor.take("("):
                while not cursor.take(")"):
                    key = _known(cursor.place, _name(cursor, "a form or ')'"), "form", [*family.paradigm, "lemma"])
                    cursor.require("=")
                    given[key] = _word(cursor)
                    cursor.take(",")
            cursor.take(",")
            name = given.get("lemma", "_".join(lemma.replace("*", "").split()))
            predicate = Num(int(name)) if name.isdecimal() else Const(name)
            for form, category, meaning, weight, template in family.templates:
                spelt = word(given.get(form) or family.paradigm[form].spell(lemma))
                own = meaning and substitute(meaning, {_LEMMA: predicate})
                yield Rule(category, (spelt,), place, weight, own, template=template)


def _name(cursor: Cursor, what: str) -> str:
    return cursor.expect(IDENTIFIER, what)[0]


def _word(cursor: Cursor) -> str:
    found = cursor.expect(_WORD, "a word")
    return found[1] or found[2]


def _known(place: Place, name: str, kind: str, known: Collection[str]) -> str:
    if name not in known:
        raise place.error(f"no {kind} '{name}' is declared before this line{suggest(name, known)}")
    return name


def _need_block(cursor: Cursor, block: list[Cursor], what: str) -> None:
    cursor.finish()
    if not block:
        raise cursor.expected(f"indented lines with {what}")
