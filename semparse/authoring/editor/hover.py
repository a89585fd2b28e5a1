"""What is shown of a name: its category, type and meaning, in the grammar's own notation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from semparse.authoring.check.backbone import label
from semparse.authoring.check.category_types import BoundedSolution
from semparse.authoring.check.findings import line_text, listed, spelt
from semparse.authoring.editor.occurrences import NameOccurrence
from semparse.authoring.editor.symbols import SymbolTable
from semparse.errors import LimitError
from semparse.grammar import Rule, show_category
from semparse.grammar.categories import is_function
from semparse.grammar.features import GAP, Struct, Value
from semparse.logic import Function, Term, Type, TypeClash, show
from semparse.logic.sorts import show_type
from semparse.logic.types import infer_type
from semparse.render.terminal import clipped
from semparse.source import Place

MOST_SHOWN = 12
_LONGEST = 300
_TYPING_STEPS = 10_000


class HoverText:
    """`inferred` has the types of categories that declare none."""

    def __init__(self, table: SymbolTable, inferred: Mapping[str, Type]) -> None:
        self.table, self.types = table, {**inferred, **table.types}

    def describe(self, symbol: NameOccurrence) -> list[str]:
        """The lines for a resolved name."""
        return [clipped(line, _LONGEST) for line in self.lines(symbol)]

    def lines(self, symbol: NameOccurrence) -> Iterator[str]:
        table, name = self.table, symbol.name
        match symbol.kinds[0]:
            case "word":
                yield from self.rules(table.entries(name))
            case "rule":
                yield from self.rules([rule for rule in table.rules if rule.name == name], f"%rule {name}: ")
            case "category":
                category = table.aliases.get(name, name)
                spelt_out = "" if show_category(category) == name else f" :: {self.template(category)}"
                yield name + spelt_out + self.typed(category)
                yield from self.rules(table.by_head.get(name, []), typed=False)
                yield from _some(self.in_families(name))
            case "family":
                family = table.families.get(name)
                yield _written(table.places(symbol)[-1])
                for line in family.lines[:MOST_SHOWN] if family else ():
                    every = family and len(line.forms) == len(family.paradigm)
                    forms = "" if every else ", ".join(form.name for form in line.forms) + ": "
                    yield f"  {forms}{self.template(line.category)}{self.typed(line.category)}"
                    yield from _meaning(line.meaning, line.weight)
                words = [
                    each.before + each.head + each.after for each in table.lexicon.listings if each.family is family
                ]
                yield f"words: {listed(words) or 'none listed'}"
            case "paradigm":
                yield f"%paradigm {name}: {', '.join(table.paradigms[name])}"
            case "form":
                yield from _some(table.places(symbol))
            case "definition":
                term = table.definitions[name][0]
                yield name + _of_type(_inferred(term))
                yield from _meaning(term)
            case "feature" | "value":
                for feature in [name] if symbol.kinds[0] == "feature" else table.owners(symbol):
                    values = listed(table.values(feature), 30).replace(", ", " | ")
                    heading = f"%feature {feature}" if feature in table.declared else f"feature {feature}"
                    yield f"{heading} = {values}" if values else heading
            case kind:
                yield f"{kind} {name}"
                yield from (f"first used in: {_written(place)}" for place in table.places(symbol))

    def template(self, category: Value) -> str:
        return show_category(category, self.table.variables).replace("+$", "$form")

    def in_families(self, name: str) -> list[Place]:
        families = () if self.table.ccg else self.table.families.values()
        return [line.place for family in families for line in family.lines if self.table.name_of(line.category) == name]

    def rules(self, rules: list[Rule], heading: str = "", typed: bool = True) -> Iterator[str]:
        for rule in sorted(rules, key=lambda rule: -(1 if rule.weight is None else rule.weight))[:MOST_SHOWN]:
            shown = spelt(rule, self.table.ccg, self.table.variables)
            shown += self.typed(rule.lhs, rule.meaning if rule.word else None) if typed else ""
            yield heading + shown + self.origin(rule)
            yield from _meaning(rule.meaning, rule.weight)
        yield from _rest(len(rules))

    def origin(self, rule: Rule) -> str:
        for family in self.table.families.values() if rule.template else ():
            if any(line.place == rule.template for line in family.lines):
                opened = any(each.place == rule.place for some in self.table.lexicon.open.values() for each in some)
                return f"  # {family.name}" + (", guessed" if rule.guess else ", by %open" if opened else "")
        return ""

    def typed(self, category: Value, meaning: Term | None = None) -> str:
        """The category's type, or else the meaning's, if that says more."""
        known = [self.type_of(category), *([_inferred(meaning)] if meaning else [])]
        return _of_type(min(known, key=lambda each: (type(each) is int, "?" in show_type(each))))

    def type_of(self, category: Value) -> Type:
        if is_function(category):
            return Function(self.type_of(category.items[1]), self.type_of(category.items[0]))
        return 0 if type(category) is Struct and GAP in category.features else self.types.get(label(category), 0)


def _inferred(term: Term) -> Type:
    try:
        return infer_type(term, solution=BoundedSolution(_TYPING_STEPS))
    except (TypeClash, LimitError):
        return 0


def _of_type(found: Type) -> str:
    return "" if type(found) is int else f" : {show_type(found)}"


def _meaning(meaning: Term | None, weight: float | None = None) -> Iterator[str]:
    ending = ([f"{{{show(meaning)}}}"] if meaning else []) + ([] if weight in (None, 1) else [f"[{weight:.3g}]"])
    if ending:
        yield "    " + " ".join(ending)


def _written(place: Place) -> str:
    return line_text(place.source, place.line).strip()


def _some(places: list[Place]) -> list[str]:
    return [*map(_written, places[:MOST_SHOWN]), *_rest(len(places))]


def _rest(count: int) -> list[str]:
    return [f"… and {count - MOST_SHOWN:,} more"] if count > MOST_SHOWN else []
