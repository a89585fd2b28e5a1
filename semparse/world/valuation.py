"""Reads a valuation (`formats/valuation.lark`) into its entries and directives."""

from __future__ import annotations

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field

from semparse.formats import FileLanguage, SyntaxNode
from semparse.logic import App, Const, Free, read_formula
from semparse.logic.spelling import FORMULAS, read_name, read_number
from semparse.source import Place, Source
from semparse.world.generics import ABNORMAL, abnormality
from semparse.world.model import Attitude, Entry
from semparse.world.names import Entity, as_number, read_date, sum_of
from semparse.world.possible_worlds import Frame
from semparse.world.times import Period, calendar_period

VALUATIONS = FileLanguage("valuation", "statement", "members")

_Row = tuple[Entity, ...]
_TRUTH = {"True": True, "true": True, "TRUE": True, "False": False, "false": False, "FALSE": False}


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
    frame: Frame = field(default_factory=Frame)
    has_sums: bool = False

    def add(self, statement: SyntaxNode) -> None:
        block = self.frame.blocks[-1].entries if self.frame.blocks else self.entries
        self.has_sums |= statement.kind in ("assignment", "abnormal") and "⊕" in statement.text
        match statement:
            case SyntaxNode("assignment", [symbol, value, *excess]):
                name, entry = _new_name(symbol, block), _entry(value, excess)
                if self.frame.blocks and not isinstance(entry, bool | list):
                    advice = f"put it before any %at, or write {name} => {{{value.text}}} and use iota x.{name}(x)"
                    raise value.error(f"a name stands for one thing in all worlds: {advice}")
                block[name] = entry
            case SyntaxNode("abnormal", tiers):
                if ABNORMAL in block:
                    raise statement.error("'%abnormal' is given twice: expected one line, such as a, b < c")
                block |= abnormality([list(map(_entity, tier.children)) for tier in tiers])
            case SyntaxNode("worlds" | "times" | "at" | "access" | "closest" | "history"):
                self.frame.add(statement)
            case SyntaxNode("import", [path]):  # a file's name keeps its own apostrophes
                quoted = VALUATIONS.pattern("QUOTED").match(path.text)
                self.imports.append((path.place, read_name(path.text) if quoted else path.text))
            case SyntaxNode("define", [symbol, formula]):
                name = _new_name(symbol, self.entries)
                self.entries[name], self.places[name] = read_formula(formula), symbol.place
            case SyntaxNode("kinds", [kind, *subkinds]):
                self.kinds += [(read_name(kind.text), read_name(each.text)) for each in subkinds]
                self.places.setdefault(read_name(kind.text), kind.place)
            case SyntaxNode("sort", [first, *_]):
                names = [read_name(each.text) for each in statement.find_all("SORT_NAME")]
                declared = first.place, [None if name == "_" else name for name in names]
                self.sorts |= {_new_name(each, self.sorts): declared for each in statement.find_all("PREDICATE")}
            case SyntaxNode("time", [event, period]):
                self.periods[_new_name(event, self.periods)] = _period(period)
            case SyntaxNode("now", [period]):
                if self.frame.now:
                    raise period.error("'%now' is given twice: expected each symbol once")
                self.frame.now, self.now = period, _period(period) if period.children else None
            case SyntaxNode("holds", [formula]):
                if self.frame.blocks:
                    advice = "put it before the first %at, or list the worlds, as in believe => {(john, w1)}"
                    raise statement.error(f"%holds speaks of all worlds: {advice}")
                self.attitudes.append(_attitude(formula))
            case SyntaxNode("UNKNOWN_DIRECTIVE"):
                known = "%define or %import, or %kinds, %sort, %time, %now, %holds, %abnormal, or for possible worlds "
                known += "%worlds, %times, %at, %access, %closest or %history"
                raise VALUATIONS.expected(known, statement, statement.start)


def parse_valuation(source: Source) -> Valuation:
    found = Valuation()
    for statement in VALUATIONS.split(source):
        found.add(VALUATIONS.parse(statement))
    return found


def _new_name(symbol: SyntaxNode, given: Container[str]) -> str:
    if (name := read_name(symbol.text)) in given:
        raise symbol.error(f"'{name}' is given twice: expected each symbol once")
    return name


def _attitude(formula: SyntaxNode) -> Attitude:
    match read_formula(formula):
        case App(Const(verb), (Const(holder) | Free(holder), content)):
            return Attitude(verb, holder, content)
    raise formula.error("expected a verb, a name and a formula, as in %holds believe(john, bark(rex))")


def _period(tree: SyntaxNode) -> Period:
    """A year, month or day, or from one to another."""
    (start, _), (_, end) = _date(tree.children[0]), _date(tree.children[-1])
    if end <= start:
        raise tree.error("this period ends before it starts")
    return start, end


def _date(token: SyntaxNode) -> Period:
    try:
        return calendar_period(*map(int, token.text.split("-")))
    except ValueError:
        raise token.error("there is no such day") from None


def _entry(value: SyntaxNode, excess: list[SyntaxNode]) -> Entry:
    if value.kind == "set":
        return _rows(value, [])
    entry = _TRUTH[value.text] if value.text in _TRUTH else _entity(value)
    for rest in excess:
        hint = " (a set needs braces)" if isinstance(entry, str) else ""
        raise VALUATIONS.expected(f"the end of the line{hint}", rest, rest.start)
    return entry


def _rows(members: SyntaxNode, rows: list[_Row]) -> list[_Row]:
    """The rows so far, with those of a set's members."""
    for member in members.children:
        if member.kind != "RUN":
            rows.append(tuple(map(_entity, member.children)) if member.kind == "tuple" else (_entity(member),))
        elif (run := _run(member.text)) and len(run[0]) == len((rows or run)[0]):
            rows += run
        else:
            _rows(VALUATIONS.parse(member, "members"), rows)
        if len(rows[-1]) != len(rows[0]):
            wanted = f"a tuple of {len(rows[0])}" if len(rows[0]) > 1 else "a single entity"
            raise member.error(f"expected {wanted}, like the first member of this set")
    return rows


def _run(text: str) -> list[_Row] | None:
    """The rows of a `RUN`, with no node for each member. None if it may have a fault."""
    words, width = VALUATIONS.pattern("ITEM_OR_BRACKET").findall(text), 1
    if text[0] == "(":
        width, count = words.index(")"), words.count(")")
        del words[width :: width + 1]
        if ")" in words or len(words) != width * count:
            return None
    if not (",0" in text and VALUATIONS.pattern("THOUSANDS").search(text)):
        with suppress(OverflowError):
            values = {word: _value(word) for word in set(words)}
            return list(zip(*[map(values.__getitem__, words)] * width, strict=True))
    return None


def _entity(node: SyntaxNode) -> Entity:
    match node.kind:
        case "FRACTION":
            if not int(node.inside().text.partition("/")[2]):
                raise node.error("this fraction divides by zero")
            return as_number(node.inside().text)
        case "SUM":
            return sum_of(map(_value, VALUATIONS.pattern("ITEM_OR_BRACKET").findall(node.text)))
        case "THOUSANDS":
            raise node.error("a comma parts members: write a number without one, or put a space after it")
        case "spaced":
            raise VALUATIONS.expected("',' (a name with spaces needs quotes)", node, node.children[1].start)
    try:
        return _value(node.text)
    except OverflowError as fault:
        raise node.error(str(fault)) from None


def _value(word: str) -> Entity:
    """A number, a date, or else a name, as any quoted word is."""
    if word[0] not in "-−–0123456789":
        return read_name(word)
    if len(word) < 300 and word.isascii() and word.replace(".", "", 1).isdigit() and word[-1] != ".":  # for speed
        return as_number(word) if "." in word else int(word)
    if FORMULAS.pattern("NUMBER").fullmatch(word):
        return as_number(read_number(word))
    return read_date(word) or read_name(word)
