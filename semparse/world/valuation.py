"""The syntax of valuations: NLTK's, with directives."""

from __future__ import annotations

import math
import re
from collections.abc import Container
from dataclasses import dataclass, field

from semparse.logic import App, Const, Free, Term, read_formula_at
from semparse.logic.spelling import NAME, NUMBER, QUOTED
from semparse.source import Cursor, Place, Source
from semparse.world.model import Attitude, Entry
from semparse.world.names import Entity, plain, read_date
from semparse.world.times import Period, read_period

_OPAQUE = rf"(?<![\w'’])(?:{QUOTED})"  # a quote that follows a letter is an apostrophe
_SET = rf"\{{(?:{_OPAQUE}|#.*|(?!=>)[^{{}}])*+\}}"
_STATEMENT = re.compile(rf"(?:{_OPAQUE}|#.*|{_SET}|\\[ \t]*\n|.)++")  # a line, or more while a set is open
_FORMULA = re.compile(rf"(?:{_OPAQUE}|[^#])*+")
_WORD = r"""(?!['"“‘])(?:(?!=+>)[^\s,(){}#])++"""
_BARE, _PHRASE = re.compile(_WORD), re.compile(rf"{_WORD}(?: +{_WORD})*")
_QUOTED, _NUMBER, _NAME = re.compile(QUOTED), re.compile(NUMBER), re.compile(NAME)
_ARROW, _DIRECTIVE = re.compile("=+>"), re.compile(r"%\s*(define|import|kinds|sort|time|now|holds)\b")
_TRUTH = {"True": True, "true": True, "False": False, "false": False}


@dataclass
class Valuation:
    """What one file says."""

    entries: dict[str, Entry] = field(default_factory=dict)
    imports: list[tuple[Place, str]] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    """Of each definition and each kind."""
    kinds: list[tuple[str, str]] = field(default_factory=list)
    """A kind, and one directly under it."""
    sorts: dict[str, tuple[Place, list[str | None]]] = field(default_factory=dict)
    periods: dict[str, Period] = field(default_factory=dict)
    now: Period | None = None
    attitudes: list[Attitude] = field(default_factory=list)


def parse_valuation(source: Source) -> Valuation:
    found = Valuation()
    for cursor in source.spans(_STATEMENT):
        if not cursor.done:
            directive = cursor.match(_DIRECTIVE)
            _statement(found, directive[1] if directive else "", cursor)
            cursor.finish()
    return found


def _statement(found: Valuation, directive: str, cursor: Cursor) -> None:
    place = cursor.place

    def once(symbol: str, given: Container[str]) -> str:
        if symbol in given:
            raise place.error(f"'{symbol}' is given twice: expected each symbol once")
        return symbol

    match directive:
        case "import":
            found.imports.append((place, _text(cursor, _PHRASE, "a file, a folder or the name of a bundled world")[0]))
        case "define":
            symbol = once(_heading(cursor, "a name to define", "="), found.entries)
            found.entries[symbol], found.places[symbol] = _formula(cursor), place
        case "kinds":
            kind = _heading(cursor, "a kind, as in %kinds dog: poodle, terrier", ":")
            found.kinds += [(kind, under) for under in _names(cursor, "a kind")]
            found.places.setdefault(kind, place)
        case "sort":
            predicates = _names(cursor, "a predicate, as in %sort sleep: animal")
            cursor.require(":")
            sorts = [None if sort == "_" else sort for sort in _names(cursor, "a predicate of one argument, or _")]
            found.sorts |= {once(predicate, found.sorts): (place, sorts) for predicate in predicates}
        case "time":
            event = once(_heading(cursor, "an event, as in %time e1: 1993", ":"), found.periods)
            found.periods[event] = read_period(cursor)
        case "now":
            once("%now", ["%now"] if found.now else [])
            found.now = read_period(cursor)
        case "holds":
            match _formula(cursor):
                case App(Const(verb), (Const(holder) | Free(holder), content)):
                    found.attitudes.append(Attitude(verb, holder, content))
                case _:
                    raise place.error("expected a verb, a name and a formula, as in %holds believe(john, bark(rex))")
        case _:
            symbol, entry = _assignment(cursor)
            found.entries[once(symbol, found.entries)] = entry


def _heading(cursor: Cursor, what: str, sign: str) -> str:
    name, _ = _text(cursor, _NAME, what)
    cursor.require(sign)
    return name


def _names(cursor: Cursor, what: str) -> list[str]:
    names = [_text(cursor, _NAME, what)[0]]
    while cursor.take(","):
        names.append(_text(cursor, _NAME, what)[0])
    return names


def _formula(cursor: Cursor) -> Term:
    return read_formula_at(cursor.source, *cursor.expect(_FORMULA, "a formula").span())


def _assignment(cursor: Cursor) -> tuple[str, Entry]:
    if cursor.text.startswith("%", cursor.at):
        raise cursor.expected("%define or %import, or %kinds, %sort, %time, %now or %holds")
    symbol, _ = _text(cursor, _BARE, "a symbol, as in dog => {rex}")
    cursor.expect(_ARROW, "'=>'")
    entry: Entry
    if cursor.take("{"):
        entry = _rows(cursor)
    elif (word := cursor.peek(_PHRASE)) and word[0] in _TRUTH:
        entry = _TRUTH[cursor.expect(_PHRASE, "")[0]]
    else:
        entry = _entity(cursor, "a name, a number, True, False or '{'", _PHRASE)
    cursor.finish("the end of the line" + (" (a set needs braces)" if isinstance(entry, str) else ""))
    return symbol, entry


def _rows(cursor: Cursor) -> list[tuple[Entity, ...]]:
    rows: list[tuple[Entity, ...]] = []
    while not cursor.take("}"):
        start = cursor.at
        row = _tuple(cursor) if cursor.take("(") else (_entity(cursor, "a name, a number, '(' or '}'"),)
        if rows and len(row) != len(rows[0]):
            wanted = f"a tuple of {len(rows[0])}" if len(rows[0]) > 1 else "a single entity"
            raise cursor.source.error(start, f"expected {wanted}, like the first member of this set")
        rows.append(row)
        _separator(cursor, "}")
    return rows


def _tuple(cursor: Cursor) -> tuple[Entity, ...]:
    row: list[Entity] = []
    while not (row and cursor.take(")")):
        row.append(_entity(cursor, "a name or a number"))
        _separator(cursor, ")")
    return tuple(row)


def _separator(cursor: Cursor, closing: str) -> None:
    if not cursor.take(",") and not cursor.text.startswith(closing, cursor.at, cursor.end):
        hint = " (a name with spaces needs quotes)" if cursor.peek(_BARE) else ""
        raise cursor.expected(f"',' or '{closing}'{hint}")


def _text(cursor: Cursor, bare: re.Pattern[str], what: str) -> tuple[str, bool]:
    """A name, and whether it was quoted."""
    if quoted := cursor.match(_QUOTED):
        return re.sub(r"\\(.)", r"\1", quoted[0][1:-1]), True
    return cursor.expect(bare, what)[0], False


def _entity(cursor: Cursor, what: str, bare: re.Pattern[str] = _BARE) -> Entity:
    start = cursor.at
    text, quoted = _text(cursor, bare, what)
    if quoted or not _NUMBER.fullmatch(text):
        return (not quoted and text[0].isdigit() and read_date(text)) or text
    text = text.replace("−", "-")
    if not math.isfinite(float(text)):
        raise cursor.source.error(start, "this number is too large")
    return int(text) if text.lstrip("-").isdigit() else plain(float(text))
