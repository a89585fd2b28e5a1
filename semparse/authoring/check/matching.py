"""Categories of a feature grammar whose values clash with every rule that could make or use them.

Each category is a bit, and each value at each path a set of bits, so no pair is ever unified.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from semparse.authoring.check.backbone import ANY, categories, label
from semparse.authoring.check.findings import Finding, clipped, listed, warning, written_at
from semparse.grammar import Rule, RuleSet, show_category
from semparse.grammar.features import GAP, NAME, Struct, Value
from semparse.source import Place

_Path = tuple[str, ...]


def _atoms(category: Value, path: _Path = ()) -> Iterator[tuple[_Path, str]]:
    if type(category) is Struct:
        yield (*path, GAP), "a gap" if GAP in category.features else "no gap"
        for name, value in category.features.items():
            if type(value) is str:
                yield (*path, name), value
            elif type(value) is Struct:
                yield from _atoms(value, (*path, name))


class _Makers:
    """The left sides of one name."""

    def __init__(self, made: list[Value]) -> None:
        self.made, self.all = made, (1 << len(made)) - 1
        self.wanted, self.used = False, 0
        self.having: dict[tuple[_Path, str], int] = defaultdict(int)
        self.fixed: dict[_Path, int] = defaultdict(int)
        for i, category in enumerate(made):
            for atom in _atoms(category):
                self.having[atom] |= 1 << i
        for (path, _), bits in self.having.items():
            self.fixed[path] |= bits

    def clashing(self, atom: tuple[_Path, str]) -> int:
        return self.fixed.get(atom[0], 0) ^ self.having.get(atom, 0)

    def fitting(self, slot: Value) -> int:
        bits = self.all
        for atom in _atoms(slot):
            bits &= ~self.clashing(atom)
        return bits

    def agreeing(self, path: _Path, other: _Makers, theirs: _Path) -> int:
        """Those that can share their value at a path with one of the other's."""
        if other.fixed.get(theirs) != other.all:
            return self.all
        shared = [bits for (at, value), bits in self.having.items() if at == path and (theirs, value) in other.having]
        return self.all & ~self.fixed.get(path, 0) | sum(shared)

    def fix(self, slot: Value) -> str:
        for path, value in _atoms(slot):
            if self.clashing((path, value)) == self.all and path[-1] not in (GAP, NAME):
                given = listed(other for at, other in self.having if at == path)
                return f"change {'.'.join(path)}={value} to one of {given}, or add a rule that has it"
        return "change its features, or add a rule that has them"


def find(grammar: RuleSet) -> Iterator[Finding]:
    if grammar.ground or grammar.ccg:
        return
    made: dict[str, dict[Value, Rule]] = defaultdict(dict)
    for rule in grammar.rules:
        made[label(rule.lhs)].setdefault(rule.lhs, rule)
    if ANY in made:
        return
    makers = {name: _Makers(list(own)) for name, own in made.items()}
    sides = [([grammar.start], grammar.start_place or grammar.rules[0].place)]
    sides += [(categories(rule)[1:], rule.place) for rule in grammar.rules]
    for slots, place in sides:
        yield from _fill([slot for slot in slots if label(slot) in makers], place, makers)
    if not any(label(slot) == ANY for slots, _ in sides for slot in slots):
        for name, own in makers.items():
            yield from _unused(name, own, made[name])


def _fill(slots: list[Value], place: Place, makers: dict[str, _Makers]) -> Iterator[Finding]:
    """Note which left sides one right side can use."""
    links: dict[int, list[tuple[int, _Path]]] = defaultdict(list)
    for at, slot in enumerate(slots):
        for name, value in slot.features.items() if type(slot) is Struct else ():
            if type(value) is int:
                links[value].append((at, (name,)))
    owners = [makers[label(slot)] for slot in slots]
    fitting = [own.fitting(slot) for own, slot in zip(owners, slots, strict=True)]
    for own, slot, bits in zip(owners, slots, fitting, strict=True):
        if not bits:
            shown = clipped(show_category(slot))
            yield warning("unmatched", place, shown, f"no rule makes a category that fits {shown}", own.fix(slot))
    for linked in links.values():
        for (a, path), (b, theirs) in permutations(linked, 2):
            fitting[a] &= owners[a].agreeing(path, owners[b], theirs)
    for own, bits in zip(owners, fitting, strict=True):
        own.used |= bits
        own.wanted = True


def _unused(name: str, own: _Makers, rules: dict[Value, Rule]) -> Iterator[Finding]:
    for i, category in enumerate(own.made if own.wanted else ()):
        if not own.used >> i & 1:
            shown = clipped(show_category(category))
            fix = f"compare its values with those that rules ask of {name}, and with those that it must agree with"
            yield warning("unused", written_at(rules[category]), shown, f"no rule can use {shown}", fix)
