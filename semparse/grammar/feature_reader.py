"""Reads categories with features, in NLTK's notation: `NP[NUM=?n, +WH, AGR=[PER=3]]/NP`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache

from semparse.errors import suggest
from semparse.grammar.features import GAP, LIST, NAME, SET, TAGS, TUPLE, Compound, Struct, Value, compound
from semparse.grammar.meanings import MeaningReader, check_placeholders
from semparse.logic import App, Const, Free, Term, bind, free_variables, rebuild
from semparse.logic.spelling import LETTER, QUOTED, read_name
from semparse.source import Cursor, Place, Source

WEIGHT = re.compile(r"\[\s*([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)(?:\s*/\s*([0-9]+))?\s*\]")
IDENTIFIER = re.compile(rf"{LETTER}+")

_WORD = rf"{LETTER}(?:{LETTER}|[-.](?!>))*+"
_PREFIX = re.compile(rf"\?{LETTER}+|{LETTER}(?:{LETTER}|-(?!>))*")
_CATEGORY_VALUE = re.compile(
    rf"\??{_WORD}[\[/]|\[(?=\s*(?:\]|[-+–−$]\s*\D|{LETTER}+\s*(?:=|->|→)))|\([0-9]+\)\s*\??\w*\["
)
_SIMPLE = re.compile(rf"(?:([-+])({LETTER}+)|({LETTER}+)=(\??[a-z]\w*|\?\w+|[1-9]))\s*(?:,|(?=\]))")
_ATOM = re.compile(rf"[?$]?-?{_WORD}|{QUOTED}")
_OPEN = re.compile(r"\[")
_SIGN, _LABEL = re.compile(r"[-+–−]"), re.compile(r"\([0-9]+\)")
# What may be a whole category, and means the same wherever it stands: it has no formula and no label.
_WHOLE = re.compile(r"(?:[^\s<(\[]++|\((?![0-9])|\[[^\]<(\n#]*+\])++(?!\S|\s*+[/\\])")
_FORMULA = re.compile(r"<(.*?)(?<!-)>", re.DOTALL)
_BRACKETS = {"(": TUPLE, "{": SET, "[": LIST}
_WHOLE_FORM = "$"  # the feature that holds the place of `$form`
_BOOLEANS = {"True": "+", "False": "-"}


class FeatureReader:
    """Holds what categories share across a grammar: its variables' numbers and its declared features."""

    def __init__(self, meanings: MeaningReader) -> None:
        self.meanings = meanings
        self.variables: dict[str, int] = {}
        self.declared: dict[str, list[str]] = {}
        self.declarations: list[tuple[str, str, Place]] = []  # the kind and name of each, for editors
        self.in_template = False
        self.labels: dict[str, Struct] = {}
        self.known: dict[tuple[str, bool], Value] = {}  # by text; whoever changes what a text means clears this

    def variable(self, name: str) -> int:
        return self.variables.setdefault(name, len(self.variables))

    def declare(self, kind: str, cursor: Cursor, what: str) -> str:
        """Read the name that is being declared, and note its place."""
        place, name = cursor.place, cursor.expect(IDENTIFIER, what)[0]
        self.declarations.append((kind, name, place))
        self.known.clear()
        return name

    @contextmanager
    def template(self) -> Iterator[None]:
        """Meanwhile `$form` and `$num` may be written, and are kept for `for_form` to fill in."""
        self.in_template = True
        try:
            yield
        finally:
            self.in_template = False

    def once(self, cursor: Cursor, read: Callable[[Cursor], Value]) -> Value:
        """A category, by `read` if its text is new. A large lexicon repeats a few categories many times."""
        if not (whole := cursor.peek(_WHOLE)):
            return read(cursor)
        if (key := (whole[0], self.in_template)) in self.known:
            cursor.move(whole.end())
            return self.known[key]
        category = read(cursor)
        if cursor.at == Cursor(cursor.source, whole.end(), cursor.end).at:
            self.known[key] = category
        return category

    def category(self, cursor: Cursor) -> Value:
        return self.once(cursor, self._outermost)

    def _outermost(self, cursor: Cursor) -> Struct:
        self.labels = {}
        return self._category(cursor)

    def _category(self, cursor: Cursor) -> Struct:
        place, label = cursor.place, cursor.match(_LABEL)
        features: dict[str, Value] = {}
        prefix = cursor.match(_PREFIX)
        if prefix:
            features[NAME] = self.variable(prefix[0]) if prefix[0][0] == "?" else prefix[0]
        if not prefix or (prefix.end() == cursor.at and not cursor.peek(WEIGHT) and cursor.peek(_OPEN)):
            cursor.require("[", "a category")
            features |= self.features(cursor)
        if cursor.take("/"):
            features[GAP] = self._category(cursor)
        if not label:
            return Struct(features)
        self.labels[label[0]] = Struct(features, self.variable(f"{label[0]}{place.offset}"))
        return self.labels[label[0]]

    def features(self, cursor: Cursor, tags: bool = False) -> dict[str, Value]:
        """What follows a `[`, through its `]`. With `tags`, a bare word that no feature declares is a tag."""
        features: dict[str, Value] = {}
        bare = set()
        while not cursor.take("]"):
            at = cursor.at
            if simple := cursor.match(_SIMPLE):
                sign, flag, name, spelt = simple.groups()
                found: Mapping[str, Value] = {flag: sign} if sign else {name: self._atom(spelt)}
            else:
                found = self._feature(cursor, tags)
                if not cursor.take(",") and not cursor.text.startswith("]", cursor.at, cursor.end):
                    raise cursor.expected("',' or ']'")
            for name, value in found.items():
                if name == TAGS:
                    bare.add(str(value))
                elif name in features:
                    raise Place(cursor.source, at).error(f"the feature '{name}' is given twice")
                else:
                    features[name] = value
                    if name in self.declared and type(value) is str and value[0] != "$":
                        self._check(name, value, Place(cursor.source, at))
        return features | {TAGS: frozenset(bare)} if tags else features

    def _check(self, name: str, value: str, place: Place) -> None:
        if value not in (values := self.declared[name]):
            raise place.error(f"expected {name} = {' | '.join(values)}, found '{value}'{suggest(value, values)}")

    def _feature(self, cursor: Cursor, tags: bool) -> Mapping[str, Value]:
        if self.in_template and cursor.take("$form"):
            return {_WHOLE_FORM: "+"}
        place, sign = cursor.place, cursor.match(_SIGN)
        name = cursor.expect(IDENTIFIER, "a feature or ']'")[0]
        if sign:
            return {name: "+" if sign[0] == "+" else "-"}
        if cursor.take("->") or cursor.take("→"):
            place, label = cursor.place, cursor.expect(_LABEL, "a label such as (1)")[0]
            if label not in self.labels:
                raise place.error(f"no earlier structure in this category is labelled {label}")
            return {name: self.labels[label]}
        if cursor.take("="):
            value = self._value(cursor)
            if type(value) is str and value[0] == "$" and not self.in_template:
                raise place.error(f"{value} has a value only inside a %family")
            return {name: value}
        owners = [feature for feature, values in self.declared.items() if name in values]
        if len(owners) > 1:
            raise place.error(f"expected {' or '.join(f'{owner}={name}' for owner in owners)}")
        if not owners and not tags:
            raise cursor.expected(f"'=' and a value for '{name}'")
        return {owners[0] if owners else TAGS: name}

    def _value(self, cursor: Cursor) -> Value:
        if cursor.peek(_CATEGORY_VALUE):
            return self._category(cursor)
        if found := cursor.match(_FORMULA):
            term = self.meanings.between(cursor.source, *found.span(1), _has_marks(cursor.source))
            if "$" in found[1]:
                check_placeholders(term, [], Place(cursor.source, found.start()))
            return self._formula(term)
        for opening, kind in _BRACKETS.items():
            if cursor.take(opening):
                return self._sequence(cursor, kind)
        return self._atom(cursor.expect(_ATOM, "a value")[0])

    def _atom(self, spelt: str) -> Value:
        if spelt[0] == "?":
            return self.variable(spelt)
        if spelt[0] in "'\"‘“":
            text = read_name(spelt)
            return text if re.fullmatch(_WORD, text) and not text.isdigit() else repr(text)
        return _BOOLEANS.get(spelt, spelt)

    def _sequence(self, cursor: Cursor, kind: str) -> Value:
        items, joined = [], False
        cursor.take("/")
        while not cursor.take(kind[1]):
            items.append(self._value(cursor))
            if cursor.take("+"):
                joined = True
            elif not cursor.take(",") and not cursor.text.startswith(kind[1], cursor.at, cursor.end):
                raise cursor.expected(f"',', '+' or '{kind[1]}'")
        return compound(f"{kind[0]}+{kind[1]}" if joined else kind, items)

    def _formula(self, term: Term) -> Value:
        holes = [free for free in free_variables(term) if free.name[0] in "?@"]
        term = _applications(term)
        for hole in reversed(holes):
            term = bind("lambda", hole, term)
        return compound(term, [self.variable(hole.name) for hole in holes])


def for_form(value: Value, form: Mapping[str, Value]) -> Value:
    """A family's category with a form's features. What the form lacks is left open, and what is written stays."""
    if type(value) is Compound:
        return Compound(value.kind, tuple([for_form(item, form) for item in value.items]))
    if type(value) is not Struct:
        return value
    features: dict[str, Value] = {}
    for name, inner in value.features.items():
        if name == _WHOLE_FORM:
            features = {**form, **features}
        elif type(inner) is not str or inner[:1] != "$":
            features[name] = for_form(inner, form)
        elif inner[1:] in form:
            features[name] = form[inner[1:]]
    return Struct(features, value.tag)


@lru_cache(maxsize=1)
def _has_marks(source: Source) -> bool:
    """A file written for NLTK knows nothing of marks, so its `island(?x)` is a predicate."""
    return "scope(\\" in source.text or "scope(λ" in source.text


def _applications(term: Term) -> Term:
    """NLTK also spells `?f(?a)` as `app(?f,?a)`."""
    match term:
        case App(Const("app"), (Free(name) as function, argument)) if name[0] == "?":
            return App(function, (_applications(argument),))
    return rebuild(term, _applications)


def read_weight(cursor: Cursor) -> float | None:
    """A `[weight]`, if one comes next."""
    at, found = cursor.at, cursor.match(WEIGHT)
    if not found:
        return None
    return checked_weight(found[1], found[2] or "1", Place(cursor.source, at))


def checked_weight(numerator: str, denominator: str, place: Place) -> float:
    try:
        weight = float(numerator) / float(denominator)
    except (ValueError, ZeroDivisionError):
        weight = -1
    if not 0 <= weight <= 1e300:  # so that any number of them have a sum
        raise place.error("expected a weight: a number that is not negative, and at most 1e300")
    return weight
