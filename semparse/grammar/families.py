"""Reads paradigms, families, their words, and the classes of words that a grammar leaves open.

A paradigm lists a word class's forms, each with its features and its spelling rules, so the engine
knows no language's morphology.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from semparse.errors import suggest
from semparse.grammar.ccg_reader import read_ending
from semparse.grammar.cfg_reader import word
from semparse.grammar.feature_reader import IDENTIFIER, WEIGHT, FeatureReader, read_weight
from semparse.grammar.features import Value
from semparse.grammar.lexicon.dictionary import BASE_TAGS
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import (
    CLASSES,
    FORM,
    LEMMA,
    TAGS,
    UNINFLECTED,
    Family,
    Form,
    Line,
    Listing,
    Opening,
    Paradigm,
    product,
)
from semparse.grammar.meanings import check_placeholders
from semparse.logic import free_variables
from semparse.source import Cursor, Place

_SPELLING = re.compile(r"([^\s,>+#]*)[>+]([^\s,>+#]*)")
_FORM_NAMES = re.compile(r"(\w+(?:[\s,]+\w+)*)\s*:")
_WORD = re.compile(r"""["“]((?=[\s*]*+[^"”])[^"”\n]*+)["”]|((?:[^\s,()="#\[]|\[(?![0-9.]))++)""")
_AS, _INCLUDE = re.compile(r"as\s+(?=\w)"), re.compile(r"include\s+(?=\w)")
_LENGTH = re.compile(r"[1-9][0-9]?\b")
_COLUMN = re.compile(r"\w+\.\w+")


class Families:
    def __init__(self, features: FeatureReader, read_category: Callable[[Cursor], Value]) -> None:
        self.features, self.read_category = features, read_category
        self.paradigms: dict[str, Paradigm] = {}
        self.families: dict[str, Family] = {}
        self.lexicon = Lexicon()

    def paradigm(self, cursor: Cursor, block: list[Cursor]) -> None:
        """`%paradigm noun`, then lines such as `plural [num=pl] {meaning} [0.9] as NNS +s, y>ies`."""
        forms = self.paradigms[self.features.declare("paradigm", cursor, "the paradigm's name")] = {}
        _need_block(cursor, block, "its forms")
        for line in block:
            form = Form(self.features.declare("form", line, "the name of a form"))
            forms[form.name] = form
            self.lexicon.forms.append(form)
            if not line.peek(WEIGHT) and line.take("["):
                form.features = self.features.features(line)
            form.weight, place, form.meaning = read_weight(line), line.place, self.features.meanings.braced(line)
            if form.meaning:
                check_placeholders(form.meaning, [], place)
            form.weight = read_weight(line) if form.weight is None else form.weight
            if line.match(_AS):
                form.tag = _one_of(line, "a tag", TAGS)
            while not line.done:
                old, new = line.expect(_SPELLING, "a spelling rule, such as +s or y>ies").groups()
                form.endings[old] = new
                line.take(",")

    def family(self, cursor: Cursor, block: list[Cursor]) -> None:
        """`%family Name(paradigm)`, then lines of `forms: category {meaning} [weight]` or `include Name [weight]`."""
        name, paradigm = self.features.declare("family", cursor, "the family's name"), UNINFLECTED
        if cursor.take("("):
            paradigm = self.paradigms[_known(cursor.place, _name(cursor, "a paradigm"), "paradigm", self.paradigms)]
            cursor.require(")")
        _need_block(cursor, block, "its categories")
        self.families[name] = Family(name, paradigm, [each for line in block for each in self._lines(line, paradigm)])

    def _lines(self, line: Cursor, paradigm: Paradigm) -> list[Line]:
        place, chosen = line.place, line.match(_FORM_NAMES)
        names = re.findall(r"\w+", chosen[1]) if chosen else paradigm
        forms = [paradigm[_known(place, name, "form", paradigm)] for name in names]
        if line.match(_INCLUDE):
            other, weight = self._family(line), read_weight(line)
            line.finish("a [weight] or the end of the line")
            if other.paradigm is not paradigm:
                raise place.error(f"the family '{other.name}' cannot be included, since it has another paradigm")
            return [
                replace(each, forms=[f for f in each.forms if f in forms], weight=product(each.weight, weight))
                for each in other.lines
            ]
        with self.features.template():
            category = self.read_category(line)
        meaning, weight = read_ending(line, self.features, [LEMMA.name, FORM.name])
        lacking = [form.name for form in forms if not form.meaning]
        if meaning and lacking and FORM in free_variables(meaning):
            raise place.error(f"$form stands for nothing here: the paradigm gives '{lacking[0]}' no {{meaning}}")
        return [Line(forms, category, meaning, weight, place)]

    def _family(self, cursor: Cursor) -> Family:
        return self.families[_known(cursor.place, _name(cursor, "a family"), "family", self.families)]

    def words(self, cursor: Cursor) -> Iterator[Listing]:
        """`%words Name: walk, saw [0.1], bite(past=bit), "look* at"(lemma=watch)`"""
        family = self._family(cursor)
        cursor.require(":")
        while not cursor.done:
            place, lemma = cursor.place, _word(cursor)
            given, weight = ({}, None) if cursor.take(",") else (_given(cursor, family), read_weight(cursor))
            cursor.take(",")
            listing = Listing(family, *_around_head(lemma), given, weight, place)
            self.lexicon.add(listing)
            yield listing

    def open(self, cursor: Cursor) -> None:
        """`%open noun: Count, Mass [0.5]`, or `%open table.column: …` for the values of one column"""
        column = cursor.match(_COLUMN)
        kind = column[0] if column else _one_of(cursor, "a class of words", CLASSES)
        cursor.require(":")
        openings = self.lexicon.open[kind] = []
        while not cursor.done:
            place, family, weight = cursor.place, self._family(cursor), read_weight(cursor)
            if kind in BASE_TAGS and kind not in family.kinds:
                example = f"as {BASE_TAGS[kind][0]}"
                raise place.error(f"'{family.name}' needs a paradigm whose forms have this class's tags: '{example}'…")
            openings.append(Opening(family, 1.0 if weight is None else weight, place))
            cursor.take(",")

    def ending(self, cursor: Cursor) -> None:
        """`%ending adverb: ly`"""
        kind = _one_of(cursor, "a class of words", [*BASE_TAGS, "ordinal"])
        cursor.require(":")
        endings: list[str] = []
        while not endings or not cursor.done:
            endings.append(_word(cursor))
            cursor.take(",")
        self.lexicon.endings[kind] = tuple(endings)

    def allow_repairs(self, cursor: Cursor) -> None:
        """`%repair`, or `%repair 8` for long words only"""
        length = cursor.match(_LENGTH)
        self.lexicon.repairs, self.lexicon.long_word = True, int(length[0]) if length else 0

    def finish(self) -> Lexicon:
        if "ordinal" not in self.lexicon.endings:
            for opening in self.lexicon.open.get("ordinal", ()):
                raise opening.place.error("ordinals need a line '%ending ordinal: …' with what may follow their digits")
        return self.lexicon


def _name(cursor: Cursor, what: str) -> str:
    return cursor.expect(IDENTIFIER, what)[0]


def _word(cursor: Cursor) -> str:
    found = cursor.expect(_WORD, "a word")
    return word(found[1] or found[2]).text


def _given(cursor: Cursor, family: Family) -> dict[str, str]:
    """`(past=bit, lemma=bite)`, if that comes next."""
    given: dict[str, str] = {}
    if cursor.take("("):
        while not cursor.take(")"):
            key = _known(cursor.place, _name(cursor, "a form or ')'"), "form", [*family.paradigm, "lemma"])
            cursor.require("=")
            given[key] = _word(cursor)
            cursor.take(",")
    return given


def _around_head(lemma: str) -> tuple[str, str, str]:
    """The word that is inflected, between what comes before and after it."""
    start, _, after = lemma.partition("*")
    before, space, head = start.rpartition(" ")
    return (before + space, head, after) if head else ("", lemma, "")


def _one_of(cursor: Cursor, what: str, known: Collection[str]) -> str:
    place, name = cursor.place, _name(cursor, what)
    if name not in known:
        raise place.error(f"expected {what} ({', '.join(known)}), found '{name}'")
    return name


def _known(place: Place, name: str, kind: str, known: Collection[str]) -> str:
    if name not in known:
        raise place.error(f"no {kind} '{name}' is declared before this line{suggest(name, known)}")
    return name


def _need_block(cursor: Cursor, block: list[Cursor], what: str) -> None:
    cursor.finish()
    if not block:
        raise cursor.expected(f"indented lines with {what}")
