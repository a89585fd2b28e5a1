"""Reads the lines of a CCG lexicon: primitives, category names, entries, unary rules and combinators."""

from __future__ import annotations

import re
from contextlib import nullcontext

from semparse.errors import suggest
from semparse.grammar.categories import function, is_function
from semparse.grammar.cfg_reader import word
from semparse.grammar.feature_reader import IDENTIFIER, WEIGHT, FeatureReader, for_form, read_weight
from semparse.grammar.features import NAME, TAGS, Struct, Value
from semparse.grammar.meanings import check_placeholders
from semparse.grammar.rules import Rule
from semparse.logic import Free, Term, apply
from semparse.source import Cursor

ARROW = re.compile(r"[-=]{1,20}>|[→⇒⟶⟹]")
HEAD = re.compile(
    rf"""(?:("[^"\n]+"|“[^”\n]+”|'[^'\s]++[ \t][^'\n]+'|‘[^’\s]++[ \t][^’\n]+’)|(\S+?))\s*+(::|{ARROW.pattern})"""
)
_STRAY = re.compile(r"(?<=\})[,;.)}]+")  # NLTK passes over whatever follows a meaning
_SLASH = re.compile(r"([/\\])([.,_]{0,2})")
_COMBINATOR = re.compile(r"([^\s,=]+)(?:\s*=\s*([1-9]))?")

GROUPS = {
    "application": "> <",
    "composition": ">B <B",
    "crossed": ">Bx <Bx",
    "substitution": ">S <S >Sx <Sx",
    "raising": ">T <T",
}
COMBINATORS = {name: 2 if "B" in name else 1 for names in GROUPS.values() for name in names.split()}
"""The combinators of a grammar that chooses none, with their highest degrees."""
_KNOWN = COMBINATORS | {">Tx": 1, "<Tx": 1}


class CcgReader:
    def __init__(self, features: FeatureReader) -> None:
        self.features = features
        self.names: dict[str, Value] = {}
        self.templates: dict[str, Value] = {}  # the `::` names as a family sees them, with any `$form`
        self.goal: Value | None = None
        self.usual_meanings: dict[str, Term] = {}

    def rules(self, cursor: Cursor) -> list[Rule]:
        """`:- S, NP`, or `VP :: S\\NP`, or `word => category {meaning} [weight]`."""
        place = cursor.place
        if cursor.take(":-"):
            self.primitives(cursor)
            return []
        head = cursor.match(HEAD)
        if not head:
            cursor.match(re.compile(r"\S+"))
            raise cursor.expected("'=>' after the word (several words go in quotes)")
        text, first = head[2] or head[1][1:-1], cursor.peek(IDENTIFIER)
        with self.features.template() if head[3] == "::" else nullcontext():
            category = self.category(cursor)
        meaning, weight = read_ending(cursor, self.features, [])
        if head[3] == "::":
            self.features.known.clear()
            self.features.declarations.append(("category", text, place))
            self.templates[text], self.names[text] = category, for_form(category, {})
            self.usual_meanings |= {text: meaning} if meaning else {}
            return []
        if not meaning and first and category is self.names.get(first[0]):
            meaning = self.usual_meanings.get(first[0])
        if not text.strip():
            raise place.error("expected a word between the quotes")
        return [Rule(category, (word(text),), place, weight, meaning)]

    def primitives(self, cursor: Cursor) -> None:
        while not cursor.done:
            name = self.features.declare("category", cursor, "the name of a primitive category")
            self.names.setdefault(name, Struct({NAME: name, TAGS: frozenset()}))
            self.goal = self.goal or self.names[name]
            cursor.take(",")

    def unary_rule(self, cursor: Cursor) -> Rule:
        """`name: category => category {function of the child's meaning} [weight]`"""
        place, name = cursor.place, cursor.expect(IDENTIFIER, "the rule's name")[0]
        cursor.require(":")
        child = self.category(cursor)
        cursor.expect(ARROW, "'=>'")
        parent = self.category(cursor)
        meaning, weight = read_ending(cursor, self.features, [])
        return Rule(parent, (child,), place, weight, meaning and apply(meaning, Free("$1")), name)

    def category(self, cursor: Cursor) -> Value:
        return self.features.once(cursor, self._category)

    def _category(self, cursor: Cursor) -> Value:
        category = self.unit(cursor)
        while slash := cursor.match(_SLASH):
            restrictions = "".join(sorted(set(slash[2]) - {"_"}, reverse=True))
            category = function(category, slash[1] + restrictions, self.unit(cursor))
        return category

    def unit(self, cursor: Cursor) -> Value:
        if cursor.take("("):
            category = self._category(cursor)
            cursor.require(")", "a slash or ')'")
        else:
            place, name = cursor.place, cursor.expect(IDENTIFIER, "a category or '('")[0]
            if name not in self.names and not re.fullmatch(r"var[0-9]*", name):
                raise place.error(f"the category '{name}' is not declared by ':-' or '::'{suggest(name, self.names)}")
            category = self.names[name] if name in self.names else self.features.variable(name)
            category = self.templates.get(name, category) if self.features.in_template else category
        if cursor.text[cursor.at - 1].isspace() or cursor.peek(WEIGHT) or not cursor.take("["):
            return category
        return self.featured(category, cursor)

    def featured(self, category: Value, cursor: Cursor) -> Value:
        """Features on a function go to its last result."""
        if is_function(category):
            return function(self.featured(category.items[0], cursor), category.kind, category.items[1])
        if type(category) is not Struct:
            raise cursor.place.error("a category variable cannot have features")
        features = self.features.features(cursor, tags=True)
        old, new = category.features[TAGS], features[TAGS]
        assert isinstance(old, frozenset) and isinstance(new, frozenset)
        return Struct(category.features | features | {TAGS: old | new})


def read_ending(cursor: Cursor, features: FeatureReader, allowed: list[str]) -> tuple[Term | None, float | None]:
    """The optional meaning and weight, in either order, that end a line."""
    weight = read_weight(cursor)
    place, meaning = cursor.place, features.meanings.braced(cursor)
    if meaning:
        check_placeholders(meaning, allowed, place)
    weight = read_weight(cursor) if weight is None else weight
    cursor.match(_STRAY)
    cursor.finish("a {meaning}, a [weight] or the end of the line")
    return meaning, weight


def read_combinators(cursor: Cursor) -> dict[str, int]:
    """`application, composition=1, <Bx`"""
    chosen: dict[str, int] = {}
    while not chosen or not cursor.done:
        place, (given, degree) = cursor.place, cursor.expect(_COMBINATOR, "a combinator").groups()
        for name in GROUPS.get(given, given).split():
            if name not in _KNOWN:
                raise place.error(f"expected {', '.join(GROUPS)} or one of {' '.join(_KNOWN)}, found '{given}'")
            if degree and "B" not in name:
                raise place.error("only composition has a degree")
            chosen[name] = int(degree or _KNOWN[name])
        cursor.take(",")
    return chosen
