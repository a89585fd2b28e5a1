"""Polarity filtering (Gardent and Kow 2007): which entries and rules can be in any derivation of a root together.

Each gives an atomic category and needs others. It is useless if nothing gives what it needs, or nothing needs what it
gives: without a comparative among the words, "than" is.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from semparse.grammar import Rule, Word
from semparse.grammar.categories import MARKS, X, is_function, name_of
from semparse.grammar.features import TAGS, Struct, Value

_ANY = -1

Shape = tuple[Value, ...]  # a rule's categories, from its left side on


class _Atom(NamedTuple):
    """What is certain of one."""

    features: frozenset[tuple[str, str]]
    tags: frozenset[str] | None  # None if it may come to have any

    def meets(self, need: _Atom) -> bool:
        own = dict(self.features)
        tagged = self.tags is None or need.tags is None or need.tags <= self.tags
        return tagged and all(own.get(name, value) == value for name, value in need.features)


class Polarity(NamedTuple):
    """Sets of the atoms that the grammar needs anywhere, as bits."""

    head: int  # those that its result meets
    gives: int  # with those that its gaps meet
    needs: int
    swallows: bool  # whether it takes a phrase of any category, and does not pass that on


class PolarityCounter:
    def __init__(self, shapes: Iterable[Shape]) -> None:
        """`shapes` has all that will be asked about. What a later one needs besides is taken to be there."""
        self._bits: dict[str | None, dict[_Atom, int]] = defaultdict(dict)
        needed = (atom for shape in dict.fromkeys(shapes) for atom, given in _atoms(shape) if not given)
        for at, (name, atom) in enumerate(dict.fromkeys((name_of(each), _certain(each)) for each in needed)):
            if name is not None:
                self._bits[name][atom] = 1 << at
        self._met = cache(self._met_by)
        self.of = cache(self._of)

    def _met_by(self, name: str | None, atom: _Atom) -> int:
        if name is None or name in MARKS:  # a variable, or what a combinator may take
            return _ANY
        return sum([bit for need, bit in self._bits[name].items() if atom.meets(need)])

    def _of(self, shape: Shape) -> Polarity:
        atoms = list(_atoms(shape))
        needed, given = [each for each, given in atoms if not given], [each for each, given in atoms if given]
        passed = set(map(name_of, needed))  # a modifier may pass on its argument's tags
        met = [self._met(name_of(each), _certain(each, name_of(each) in passed)) for each in given]
        needs = {self._bits[name_of(each)].get(_certain(each), 0) for each in needed}
        swallows = any(name_of(each) is None and each not in given for each in needed)
        return Polarity(met[0], reduce(or_, [each for each in met if each != _ANY], 0), sum(needs), swallows)


def usable(root: Polarity, candidates: Iterable[Polarity]) -> set[Polarity]:
    left, productive = set(candidates), set[Polarity]()
    given = reduce(or_, [each.gives & ~each.head for each in left], 0)
    while found := {each for each in left if not each.needs & ~given}:
        left, productive, given = left - found, productive | found, reduce(or_, [each.gives for each in found], given)
    reached, needed = set[Polarity](), root.needs or _ANY
    while found := {each for each in productive if each.head & needed}:
        productive, reached = productive - found, reached | found
        needed = reduce(or_, [_ANY if each.swallows else each.needs for each in found], needed)
    return reached


def shape_of(rule: Rule) -> Shape:
    return rule.lhs, *[item for item in rule.rhs if not isinstance(item, Word)]


def _atoms(shape: Shape) -> Iterator[tuple[Value, bool]]:
    return (atom for at, category in enumerate(shape) for atom in _signed(category, not at))


def _certain(atom: Value, passing: bool = False) -> _Atom:
    features = atom.features if type(atom) is Struct else {}
    tags = features.get(TAGS, frozenset())
    is_open = type(tags) is not frozenset or X in tags or (passing and not tags)
    simple = frozenset((name, value) for name, value in features.items() if type(value) is str)
    return _Atom(simple, None if is_open or type(tags) is not frozenset else tags)


def _signed(category: Value, positive: bool) -> Iterator[tuple[Value, bool]]:
    """Its atoms from the left, each with whether it is given or needed."""
    if is_function(category):
        yield from _signed(category.items[0], positive)
        yield from _signed(category.items[1], not positive)
    else:
        yield category, positive
