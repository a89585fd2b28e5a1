"""Reads the rules of `.cfg`, `.pcfg` and `.fcfg` files, and whole `.gr` files."""

from __future__ import annotations

import re

from semparse.grammar.feature_reader import WEIGHT, FeatureReader, checked_weight, read_weight
from semparse.grammar.features import Value
from semparse.grammar.meanings import check_placeholders
from semparse.grammar.rules import Rule, Word
from semparse.logic import Free, Term, substitute
from semparse.logic.spelling import LETTER, QUOTES
from semparse.source import Cursor, Place, Source

_START, _INSIDE = rf"(?:{LETTER}|[/@$]|-(?!>))", rf"{LETTER[:-1]}/^<>$@.-]"
_PLAIN = rf"{_START}{_INSIDE}*+(?:(?![\[?])|(?={WEIGHT.pattern}))"
SYMBOL = re.compile(_PLAIN)
_SYMBOLS = re.compile(rf"{_PLAIN}(?:[ \t]+{_PLAIN})*")
_ARROW = re.compile(r"-+>|[→⟶]")
_PLAIN_HEAD = re.compile(rf"({_START}{_INSIDE}*+)\s*(?:{_ARROW.pattern})|({_START}{_INSIDE}*?)->")
TERMINAL = re.compile("|".join(rf"{pair[0]}([^{pair[1]}\n]*){pair[1]}" for pair in QUOTES))
_FEATURED = re.compile(rf"{LETTER}|\?|\[(?!\s*[0-9.])|\([0-9]+\)")
_GR_RULE = re.compile(r"([^\s#]+)[ \t]+([^\s#]+)[ \t]*([^\t\n#]*)[^\n]*")
_GR_LINE = re.compile(r"^[^\S\n]*[^\s#].*", re.MULTILINE)


def word(text: str) -> Word:
    return Word(" ".join(text.split()))


class CfgReader:
    def __init__(self, features: FeatureReader) -> None:
        self.features = features

    def category(self, cursor: Cursor) -> Value:
        if plain := cursor.match(SYMBOL):
            return plain[0]
        return self.features.category(cursor)

    def rules(self, cursor: Cursor) -> list[Rule]:
        """`LHS -> item item {meaning} [weight] | …`"""
        if head := cursor.match(_PLAIN_HEAD):
            lhs: Value = head[1] or head[2]
        else:
            if not cursor.peek(_FEATURED) and not cursor.peek(SYMBOL):
                raise cursor.expected("a rule, such as S -> NP VP")
            lhs = self.category(cursor)
            cursor.expect(_ARROW, "'->' after the left side")
        rules = [self.alternative(lhs, cursor)]
        while not cursor.done:
            cursor.require("|", "a category, a quoted word, a [weight], a {meaning} or '|'")
            rules.append(self.alternative(lhs, cursor))
        return rules

    def alternative(self, lhs: Value, cursor: Cursor) -> Rule:
        place = cursor.place
        rhs: list[Value | Word] = []
        weight = meaning = None
        while (at := cursor.at) < cursor.end:
            next_character = cursor.text[at]
            if next_character in "'\"‘“":
                quoted = cursor.expect(TERMINAL, "a word between matching quotes")
                rhs.append(word(quoted[quoted.lastindex or 0]))
            elif next_character == "|":
                break
            elif next_character == "[" and (given := read_weight(cursor)) is not None:
                if weight is not None:
                    raise Place(cursor.source, at).error("expected '|' before a second weight")
                weight = given
            elif symbols := cursor.match(_SYMBOLS):
                rhs += symbols[0].split()
            elif next_character == "{" and meaning is None:
                meaning = self.features.meanings.braced(cursor)
            elif cursor.peek(_FEATURED):
                rhs.append(self.features.category(cursor))
            else:
                break
        if meaning is not None:
            meaning = _renumbered(meaning, rhs, place)
        return Rule(lhs, tuple([item for item in rhs if item != _NOTHING]), place, weight, meaning)


_NOTHING = Word("")


def _renumbered(meaning: Term, rhs: list[Value | Word], place: Place) -> Term:
    """Check a meaning's `$n`, and number them as if no `''` had been written."""
    kept = [(i, item) for i, item in enumerate(rhs, 1) if item != _NOTHING]
    numbers: dict[Term, Term] = {
        Free(f"${old}"): Free(f"${new}") for new, (old, item) in enumerate(kept, 1) if type(item) is not Word
    }
    check_placeholders(meaning, [str(free) for free in numbers], place)
    return meaning if len(kept) == len(rhs) else substitute(meaning, numbers)


def read_gr(source: Source) -> list[Rule]:
    """Lines of weight, left side and right side. A symbol with no rule is a word."""
    lines = []
    for cursor in source.spans(_GR_LINE):
        place = cursor.place
        end = cursor.text.find("#", cursor.at, cursor.end)
        cursor.end = cursor.end if end < 0 else end
        weight, lhs, rhs = cursor.expect(_GR_RULE, "a weight, a left side and a right side").groups()
        if "->" in (lhs, *rhs.split()[:1]):
            raise place.error("expected a weight, a left side and a right side, with no arrow")
        lines.append((lhs, rhs.split(), place, checked_weight(weight, "1", place)))
    defined = {lhs for lhs, *_ in lines}
    return [
        Rule(lhs, tuple([s if s in defined else Word(s) for s in rhs]), place, weight)
        for lhs, rhs, place, weight in lines
    ]
