"""Spells out a textbook's `(Adj)`, `(A | B)`, `?`, `*` and `+` as plain rules.

Options and choices are multiplied out. A repeat becomes a helper category, `H -> X | X H`, which trees leave out.
Invariant: a row of children has one derivation from a left side, so no tree is counted twice. Where the rules that are
written overlap, as in `A* A*`, the subset construction (Rabin and Scott 1959) makes them deterministic. Both steps
can be exponential in the length of a rule, and stop at `MOST_RULES`.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product
from typing import Literal

from semparse.formats import SyntaxNode
from semparse.grammar.categories import name_of
from semparse.grammar.features import NAME, Struct, Value, variables
from semparse.grammar.labels import HELPER
from semparse.grammar.meanings import check_placeholders
from semparse.grammar.rules import Rule, Word, is_helper
from semparse.logic import App, Bind, Free, Term, Var, free_variables, substitute, subterms
from semparse.source import Place

MOST_RULES = 10_000
Run = tuple[Value | Word, ...]  # a stretch of a right side
Side = Literal["before", "after"]  # where a modifier stands, as seen from its head


class Abbreviations:
    def __init__(self, read_item: Callable[[SyntaxNode], Run]) -> None:
        self.read_item = read_item
        self.helpers: dict[object, Value] = {}  # by what they stand for
        self.names = Counter[str]()
        self.helper_rules: list[Rule] = []  # those made for the rule that is being expanded

    def expand(self, rule: Rule, items: Sequence[SyntaxNode]) -> list[Rule]:
        """The rules that have the runs of `items` for right sides. They share the weight equally."""
        meaning, self.helper_rules = rule.meaning, []
        used = free_variables(meaning) if meaning else []
        choices = {
            Free(f"${n}"): self._runs(item, _side(meaning, n, items) if meaning and Free(f"${n}") in used else None)
            for n, item in enumerate(items, 1)
        }
        ways = _combinations(list(choices.values()), rule.place)
        if rule.weight is not None and any(map(is_helper, chain(*chain(*choices.values())))):
            raise rule.place.error("a weight cannot say how often '*' or '+' repeats: write a recursive rule instead")
        if meaning:
            meant = {hole: runs for hole, runs in choices.items() if any(map(_holes, runs))}
            check_placeholders(meaning, [hole.name for hole in meant], rule.place)
            for hole, runs in meant.items():
                if hole in used and (() in map(_holes, runs) or any(map(is_helper, chain(*runs)))):
                    _require_modifier(meaning, hole, rule.place)
        rules = []
        for way in ways:
            rhs: Run = ()
            values: dict[Term, Term] = {}
            for hole, run in zip(choices, way, strict=True):
                if hole in used and (holes := _holes(run, len(rhs))) != (hole,):
                    values[hole] = _composition(holes)
                rhs += run
            own = substitute(meaning, values) if meaning and values else meaning
            rules.append(Rule(rule.lhs, rhs, rule.place, rule.weight and rule.weight / len(ways), own))
        return rules + self.helper_rules

    def _runs(self, item: SyntaxNode, side: Side | None) -> list[Run]:
        """All that an item can be. It has a `side` if the rule's meaning uses it."""
        if item.kind not in ("group", "repeat"):
            return [self.read_item(item)]
        unit, operator = item, "?" if len(item.children) == 1 else ""  # brackets with no bar are optional
        if item.kind == "repeat":
            unit, operator = item.children[0], item.children[1].text.replace("∗", "*")
        runs = [
            tuple(chain(*way))
            for parts in ([each.children for each in unit.children] if unit.kind == "group" else [[unit]])
            for way in _combinations([self._runs(part, side) for part in parts], item.place)
        ]
        if side and any(len(_holes(run)) > 1 for run in runs):
            raise item.error("the meaning uses this group, which has several categories in a row: give it a rule")
        optional, runs = operator in ("?", "*") or () in runs, list(dict.fromkeys(filter(None, runs)))
        if runs and operator in ("*", "+"):
            runs = [(self._repeated(runs, side, unit),)]
        return [*runs, ()] if optional else runs

    def _repeated(self, runs: list[Run], side: Side | None, unit: SyntaxNode) -> Value:
        """The category of one or more of these runs. Its meaning applies theirs, the nearest to the head first."""
        key = frozenset(runs), side
        if key not in self.helpers:
            helper = self._helper(key, unit.text, runs)
            for rhs in [*runs, *[(*run, helper) for run in runs]]:
                outermost_first = _holes(rhs) if side == "before" else _holes(rhs)[::-1]
                meaning = _composition(outermost_first) if side else None
                self.helper_rules.append(Rule(helper, rhs, unit.place, None, meaning))
        return self.helpers[key]

    def _helper(self, key: object, text: str, runs: Iterable[Run]) -> Value:
        """It has a feature for each variable of the runs, so that a variable is one throughout a rule."""
        name = HELPER + " ".join(text.split()).replace("/", "∕")  # a slash would be a gap
        self.names[name] += 1
        if self.names[name] > 1:
            name += f".{self.names[name]}"
        shared = {f"v{v}": v for item in chain(*runs) if not isinstance(item, Word) for v in variables(item)}
        self.helpers[key] = Struct({NAME: name, **shared}) if shared else name
        return self.helpers[key]

    def unambiguous(self, rules: list[Rule]) -> list[Rule]:
        """A whole grammar's rules, with those that overlap through a repeat made deterministic."""
        repeats, groups = defaultdict[object, list[Rule]](list), defaultdict[object, list[Rule]](list)
        made = {rule.lhs for rule in rules}
        for rule in rules:
            if all(item in made for item in rule.rhs if is_helper(item)):  # or `%drop` has emptied a repeat
                (repeats[rule.lhs] if is_helper(rule.lhs) else groups[rule.lhs, rule.meaning]).append(rule)
        kept = list(chain(*[self._determinised(group, repeats) for group in groups.values()]))
        for rule in kept:  # it grows by the helpers that are still in use
            kept += [each for item in rule.rhs for each in repeats.pop(item, ())]
        return kept

    def _determinised(self, group: list[Rule], repeats: dict[object, list[Rule]]) -> list[Rule]:
        """A state is the set of the runs that may still come. Two derivations meet where a step gives a run twice."""
        if not (first := next((rule for rule in group if any(map(is_helper, rule.rhs))), None)):
            return group
        start, place, ambiguous = dict.fromkeys(rule.rhs for rule in group), first.place, False
        rules, states = [rule for rule in group if not rule.rhs], [(first.lhs, [run for run in start if run])]
        for category, runs in states:  # it grows
            steps = defaultdict(list)
            for run in _unrolled(runs, repeats):
                steps[run[0]].append(run[1:])
            for item, rests in steps.items():
                ambiguous |= len(set(rests)) < len(rests)
                if () in rests:
                    rules.append(Rule(category, (item,), place))
                if rests := list(dict.fromkeys(filter(None, rests))):
                    if (key := (frozenset(rests), first.lhs, first.meaning)) not in self.helpers:
                        states.append((self._helper(key, f"{name_of(first.lhs)}…", rests), rests))
                    rules.append(Rule(category, (item, self.helpers[key]), place))
            _limit(len(rules), place)
        if ambiguous and any(rule.meaning or rule.weight is not None for rule in group):
            raise place.error("this rule overlaps itself or another, so a meaning or weight would apply in two ways")
        return rules if ambiguous else group


def _unrolled(runs: Iterable[Run], repeats: dict[object, list[Rule]]) -> Iterator[Run]:
    """With a repeat at the start of a run replaced by its right sides."""
    for run in runs:
        if is_helper(run[0]):
            yield from _unrolled([rule.rhs + run[1:] for rule in repeats.get(run[0], ())], repeats)
        else:
            yield run


def _combinations(choices: list[list[Run]], place: Place) -> list[tuple[Run, ...]]:
    _limit(math.prod(map(len, choices)), place)
    return list(product(*choices))


def _limit(rules: int, place: Place) -> None:
    if rules > MOST_RULES:
        raise place.error(f"this stands for over {MOST_RULES:,} plain rules: give some part of it a category")


def _holes(run: Run, before: int = 0) -> tuple[Free, ...]:
    """The `$n` of a run's categories, where so many items stand before it."""
    return tuple([Free(f"${n}") for n, item in enumerate(run, before + 1) if type(item) is not Word])


def _composition(functions: Sequence[Term]) -> Term:
    """`\\x.f(g(x))` for two functions, and `\\x.x` for none."""
    body: Term = Var(0)
    for function in reversed(functions):
        body = App(function, (body,))
    return functions[0] if len(functions) == 1 else Bind("lambda", body, "x")


def _side(meaning: Term, number: int, items: Sequence[SyntaxNode]) -> Side:
    """Of the item `$number`. Its head is the first item that it is applied to, passing over other modifiers."""

    def is_modifier(n: int) -> bool:
        return items[n - 1].kind == "repeat" or (items[n - 1].kind == "group" and len(items[n - 1].children) == 1)

    for part in subterms(meaning) if items[number - 1].kind in ("group", "repeat") else ():
        if type(part) is App and part.function == Free(f"${number}"):
            numbers = {f"${n}": n for n in range(1, len(items) + 1)}
            modified = [numbers[free.name] for free in free_variables(part.args[0]) if free.name in numbers]
            return "after" if min(modified, key=is_modifier, default=number) < number else "before"
    return "before"


def _require_modifier(meaning: Term, hole: Free, place: Place) -> None:
    """Only a function of another item's meaning can be applied any number of times, or none."""
    parts = list(subterms(meaning))
    modified = [part.args[0] for part in parts if type(part) is App and part.function == hole]
    if sum(any(free.name[0] == "$" for free in free_variables(each)) for each in modified) < parts.count(hole):
        raise place.error(
            f"{hole.name} may be absent or repeated, so it can only modify another item, as in {hole.name}($n): "
            "for any other meaning, write the alternatives apart"
        )
