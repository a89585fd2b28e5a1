"""Paradigms, families and the words that join them, as data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import chain
from typing import NamedTuple, cast

from semparse.formats import SyntaxNode
from semparse.grammar.features import Compound, Struct, Value
from semparse.grammar.lexicon import dictionary
from semparse.grammar.meanings import MeaningReader
from semparse.logic import App, Bind, Const, Free, Num, Term, Var, apply
from semparse.source import Place

MAX_LETTERS = 100  # of a number, or of a word that is guessed or repaired

LEMMA, FORM = Free("$lemma"), Free("$form")
WHOLE_FORM = "$"  # the feature that holds the place of `$form` in a category
ONE, OTHER_NUMBERS, FRACTION = "ONE", "CD", "FRACTION"
TAGS = (*dictionary.CLASS_OF, ONE, OTHER_NUMBERS, FRACTION)
SHAPE_CLASSES = ("name", "number", "ordinal", "year", "dial", "clock", "code")
WORLD_CLASSES = ("table", "column", "reference", "role", "flag", "value", "category")
QUESTION_CLASSES = ("action", "date", "unit")  # only a grammar that `%questions` names has such words
CLASSES = (*dictionary.BASE_TAGS, *SHAPE_CLASSES, "mass", *WORLD_CLASSES, *QUESTION_CLASSES)


class Alternation(NamedTuple):
    """How an archiphoneme, such as `A` in `+lAr`, is spelt: by the nearest letter before it that `after` has.

    If there is a spelling for `otherwise`, only the letter just before it counts.
    """

    after: Mapping[str, str]
    otherwise: str | None

    def spelling(self, before: str) -> str:
        if self.otherwise is not None:
            return self.after.get(before[-1:].lower(), self.otherwise)
        nearest = (self.after[letter] for letter in reversed(before.lower()) if letter in self.after)
        return next(chain(nearest, self.after.values()))


@dataclass(eq=False)
class Form:
    name: str
    features: Mapping[str, Value] = field(default_factory=dict)
    meaning: Term | None = None
    weight: float | None = None
    tag: str = ""
    endings: dict[str, str] = field(default_factory=dict)  # what replaces each; the longest that a word has is used
    harmony: Mapping[str, Alternation] = field(default_factory=dict)
    slots: tuple[Form, ...] = ()  # the forms that it chains, innermost first

    @property
    def kind(self) -> str | None:
        """The dictionary's class for this form's tag."""
        return dictionary.CLASS_OF.get(self.tag)

    def by_rule(self, lemma: str) -> str:
        if self.slots:
            return reduce(lambda stem, slot: slot.by_rule(stem), self.slots, lemma)
        ending = ""
        for old in self.endings:
            if len(old) > len(ending) and lemma.endswith(old):
                ending = old
        word, suffix = lemma.removesuffix(ending), self.endings.get(ending, "")
        if not self.harmony:
            return word + suffix
        for letter in suffix:
            word += self.harmony[letter].spelling(word) if letter in self.harmony else letter
        return word

    def stems(self, spelling: str) -> Iterator[str]:
        """The spelling rules, run backwards. Not each stem gives the spelling again."""
        if self.slots or self.harmony:
            tried = (spelling[:end] + old for end in range(len(spelling) + 1) for old in {"": "", **self.endings})
            return (stem for stem in tried if stem and self.by_rule(stem) == spelling)
        return (spelling.removesuffix(new) + old for old, new in self.endings.items() if spelling.endswith(new))

    def spellings(self, lemma: str) -> tuple[str, ...]:
        """By the dictionary, if it has the lemma in this form's class, and else by rule."""
        known = dictionary.inflections(lemma, self.kind) if self.kind else None
        if known is None:
            return (self.by_rule(lemma),)
        # A verb with a regular past has that participle too ("has mowed"), which the tables may leave out.
        regular = [self.by_rule(lemma)] if self.tag == "VBN" and self.by_rule(lemma) in known["VBD"] else []
        return tuple(dict.fromkeys([*known.get(self.tag, ()), *regular]))


def chained(slots: Sequence[Form]) -> Form:
    """It has the features and weights of them all, and each one's meaning applies to that of the one before."""
    features = {name: value for slot in slots for name, value in slot.features.items()}
    meanings = [slot.meaning for slot in slots if slot.meaning]
    meaning = Bind("lambda", reduce(lambda inner, outer: apply(outer, inner), meanings, cast(Term, Var(0))), "p")
    first = next((slot.endings for slot in slots if slot.endings), {})  # those that meet the stem
    weight, leaves = product(*[slot.weight for slot in slots]), [it for slot in slots for it in slot.slots or [slot]]
    return Form("_".join(slot.name for slot in slots), features, meaning, weight, "", first, slots=tuple(leaves))


Paradigm = dict[str, Form]
UNINFLECTED: Paradigm = {"word": Form("word")}


@dataclass(eq=False)
class FamilyLine:
    """A line of a family. Its category and meaning still have their `$` placeholders."""

    forms: list[Form]
    category: Value
    written: SyntaxNode | None  # its meaning
    weight: float | None
    place: Place

    @cached_property
    def meaning(self) -> Term | None:
        """Read on demand, since a sentence uses few of a large grammar's families."""
        return MeaningReader().formula(self.written.inside()) if self.written else None


@dataclass(eq=False)
class Family:
    name: str
    paradigm: Paradigm
    lines: list[FamilyLine]

    @property
    def kinds(self) -> set[str]:
        """The dictionary's classes that inflect it."""
        return {form.kind for form in self.paradigm.values() if form.kind}


@dataclass(eq=False, slots=True)
class Listing:
    """A word in `%words`. Of several words only `head` is inflected."""

    family: Family
    before: str
    head: str
    after: str
    given: Mapping[str, str]  # its irregular forms, and `lemma`
    weight: float | None
    place: Place
    additional: bool = False  # in `%also`, so that it takes none of the word's open entries away

    @property
    def predicate(self) -> Term:
        name = self.given.get("lemma") or "_".join((self.before + self.head + self.after).split())
        return Num(int(name)) if name.isdecimal() and len(name) <= MAX_LETTERS else Const(name)

    def spellings(self, form: Form) -> list[str]:
        if form.name in self.given:
            return [self.given[form.name]]
        return [self.before + each + self.after for each in form.spellings(self.head)]


class Opening(NamedTuple):
    """A family that `%open` gives to a class of words."""

    family: Family
    weight: float
    place: Place


def for_form(value: Value, form: Mapping[str, Value]) -> Value:
    """A family's category with a form's features. What the form lacks is left open, and what is written stays."""
    if type(value) is Compound:
        return Compound(value.kind, tuple([for_form(item, form) for item in value.items]))
    if type(value) is not Struct:
        return value
    features: dict[str, Value] = {}
    for name, inner in value.features.items():
        if name == WHOLE_FORM:
            features = {**form, **features}
        elif type(inner) is not str or inner[:1] != "$":
            features[name] = for_form(inner, form)
        elif inner[1:] in form:
            features[name] = form[inner[1:]]
    return Struct(features, value.tag)


def product(*weights: float | None) -> float | None:
    """None only if no weight was written."""
    result = None
    for weight in weights:
        if weight is not None:
            result = weight if result is None else result * weight
    return result


def time_lemma(hours: int, minutes: int) -> Term:
    """A pair: `\\K.K(8,30)`."""
    return Bind("lambda", App(Var(0), (Num(hours), Num(minutes))), "K")
