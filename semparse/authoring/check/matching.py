"""Categories of a feature grammar whose values clash with every rule that could make or use them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import permutations

from semparse.authoring.check.backbone import ANY, categories, label
from semparse.authoring.check.findings import Finding, listed, warning, written_at
from semparse.grammar import Rule, RuleSet, show_category
from semparse.grammar.features import GAP, NAME, FeaturePath, Struct, Value, atoms
from semparse.render.terminal import clipped
from semparse.source import Place

_KEPT = 1_024  # masks


class FeatureIndex:
    """Categories indexed by their values, to find those that may unify with another. A set of them is a bit mask.

    A mask is made on demand: a lexicon may have as many values as categories, and all would take quadratic room.
    """

    def __init__(self, categories: Sequence[Value]) -> None:
        self.categories, self.all = categories, (1 << len(categories)) - 1
        self.values: dict[FeaturePath, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, category in enumerate(categories):
            for path, value in atoms(category):
                self.values[path][value].append(number)
        self.lacking, self.allowing = lru_cache(_KEPT)(self._lacking), lru_cache(_KEPT)(self._allowing)

    def having(self, path: FeaturePath, values: Iterable[str]) -> int:
        own, bits = self.values[path], bytearray(len(self.categories) // 8 + 1)
        for value in values:
            for number in own.get(value, ()):
                bits[number >> 3] |= 1 << (number & 7)
        return int.from_bytes(bits, "little")

    def _lacking(self, path: FeaturePath) -> int:
        return self.all ^ self.having(path, self.values[path])

    def _allowing(self, path: FeaturePath, value: str) -> int:
        return self.lacking(path) | self.having(path, [value])

    def fitting(self, other: Value) -> int:
        """The categories with no value that clashes with one of the other's."""
        bits = self.all
        for path, value in atoms(other):
            bits &= self.allowing(path, value)
        return bits

    def among(self, bits: int) -> Iterator[int]:
        """The numbers of the categories in a set."""
        data = bits.to_bytes(len(self.categories) // 8 + 1, "little")
        for found in re.finditer(b"[^\0]", data):
            yield from (8 * found.start() + bit for bit in range(8) if found[0][0] >> bit & 1)


class _LeftSides(FeatureIndex):
    """The left sides of one name."""

    def __init__(self, made: list[Value]) -> None:
        super().__init__(made)
        self.wanted, self.used = False, 0
        self.agreeing = cache(self._agreeing)

    def _agreeing(self, path: FeaturePath, other: _LeftSides, theirs: FeaturePath) -> int:
        """Those that can share their value at a path with one of the other's."""
        if other.lacking(theirs):
            return self.all
        return self.lacking(path) | self.having(path, self.values[path].keys() & other.values[theirs].keys())

    def fix(self, slot: Value) -> str:
        for path, value in atoms(slot):
            if not self.allowing(path, value) and path[-1] not in (GAP, NAME):
                given = listed(self.values[path])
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
    left_sides = {name: _LeftSides(list(own)) for name, own in made.items()}
    sides = [([grammar.start], grammar.start_place or grammar.rules[0].place)]
    sides += [(categories(rule)[1:], rule.place) for rule in grammar.rules if not rule.word]
    for slots, place in sides:
        yield from _fill([slot for slot in slots if label(slot) in left_sides], place, left_sides)
    if not any(label(slot) == ANY for slots, _ in sides for slot in slots):
        for name, own in left_sides.items():
            yield from _unused(name, own, made[name])


def _fill(slots: list[Value], place: Place, left_sides: dict[str, _LeftSides]) -> Iterator[Finding]:
    """Note which left sides one right side can use."""
    links: dict[int, list[tuple[int, FeaturePath]]] = defaultdict(list)
    for at, slot in enumerate(slots):
        for name, value in slot.features.items() if type(slot) is Struct else ():
            if type(value) is int:
                links[value].append((at, (name,)))
    owners = [left_sides[label(slot)] for slot in slots]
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


def _unused(name: str, own: _LeftSides, rules: dict[Value, Rule]) -> Iterator[Finding]:
    for number in own.among(own.all ^ own.used) if own.wanted else ():
        shown = clipped(show_category(category := own.categories[number]))
        fix = f"compare its values with those that rules ask of {name}, and with those that it must agree with"
        yield warning("unused", written_at(rules[category]), shown, f"no rule can use {shown}", fix)
