"""The syntax of valuations: NLTK's, with directives."""

from __future__ import annotations

import math
import re
from collections.abc import Container
from dataclasses import dataclass, field
from functools import lru_cache

from semparse.logic import App, Const, Free, Term, read_formula_at
from semparse.logic.spelling import NAME, NUMBER, QUOTATION, QUOTED, read_name
from semparse.source import Cursor, Place, Source
from semparse.world.model import Attitude, Entry
from semparse.world.names import Entity, plain, read_date
from semparse.world.times import Period, read_period

_SET = rf"\{{(?:[\w\s,()]++|{QUOTATION}|#.*|(?!=>)[^{{}}])*+\}}"
_STATEMENT = re.compile(rf"(?:{QUOTATION}|#.*|{_SET}|\\[ \t]*\n|.)++")  # a line, or more while a set is open
_FORMULA = re.compile(rf"(?:{QUOTATION}|[^#])*+")
_WORD = r"""(?!['"“‘[]|//)(?:(?!=+>)[^\s,;(){}#\0])++"""
_BARE, _PHRASE = re.compile(_WORD), re.compile(rf"{_WORD}(?: +{_WORD})*")
_QUOTED, _NUMBER, _NAME = re.compile(QUOTED), re.compile(NUMBER), re.compile(NAME)
_ARROW, _DIRECTIVE = re.compile("=+>|⇒"), re.compile(r"%\s*(define|import|kinds|sort|time|now|holds)\b")
_TRUTH = {"True": True, "true": True, "TRUE": True, "False": False, "false": False, "FALSE": False}
_SIMPLE = r"[\w.-]++"  # a member that needs none of the care of `_entity`, once `_THOUSANDS` is ruled out
_FIRST_TUPLE = re.compile(r"\([^()]*\)")
_THOUSANDS = re.compile(r"(?<=\d,)0\d\d\b")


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
            bare = cursor.match(_PHRASE)  # a file's name keeps its own apostrophes
            what = "a file, a folder or the name of a bundled world"
            found.imports.append((place, bare[0] if bare else _text(cursor, _PHRASE, what)[0]))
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
    rows = _simple_rows(cursor)
    while not cursor.take("}"):
        start = cursor.at
        row = _tuple(cursor) if cursor.take("(") else (_entity(cursor, "a name, a number, '(' or '}'"),)
        if rows and len(row) != len(rows[0]):
            wanted = f"a tuple of {len(rows[0])}" if len(rows[0]) > 1 else "a single entity"
            raise cursor.source.error(start, f"expected {wanted}, like the first member of this set")
        rows.append(row)
        _separator(cursor, "}")
    return rows


def _simple_rows(cursor: Cursor) -> list[tuple[Entity, ...]]:
    """A set's first members, for as long as they are plain words or like tuples of them. A large set is mostly so."""
    first = cursor.peek(_FIRST_TUPLE)
    width = first[0].count(",") + 1 if first else 1
    run = cursor.peek(_run(width if first else 0))
    if not run or _THOUSANDS.search(run[0]):
        return []
    words = re.findall(_SIMPLE, run[0])
    values = {word: _value(word) for word in set(words)}
    if math.inf in values.values():
        return []
    cursor.move(run.end())
    return list(zip(*[map(values.__getitem__, words)] * width, strict=True))


@lru_cache(16)
def _run(width: int) -> re.Pattern[str]:
    member = rf"\(\s*+{_SIMPLE}(?:\s*+,\s*+{_SIMPLE}){{{width - 1}}}\s*+\)" if width else _SIMPLE
    return re.compile(rf"(?:{member}\s*+(?:,\s*+|(?=\}})))++")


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
    quoted = cursor.match(_QUOTED)
    return read_name((quoted or cursor.expect(bare, what))[0]), bool(quoted)


def _entity(cursor: Cursor, what: str, bare: re.Pattern[str] = _BARE) -> Entity:
    start = cursor.at
    text, quoted = _text(cursor, bare, what)
    if quoted:
        return text
    if _THOUSANDS.match(cursor.text, start):
        raise cursor.source.error(start, "a comma parts members: write a number without one, or put a space after it")
    if (value := _value(text)) == math.inf:
        raise cursor.source.error(start, "this number is too large")
    return value


def _value(word: str) -> Entity:
    """What an unquoted word stands for. A number that is too large, of either sign, gives infinity."""
    if not _NUMBER.fullmatch(number := word.replace("−", "-").replace("–", "-")):
        return (word[0].isdigit() and read_date(word)) or word
    if not math.isfinite(float(number)):
        return math.inf
    return int(number) if len(number) < 400 and number.lstrip("-").isdigit() else plain(float(number))
