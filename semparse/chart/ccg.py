"""A CCG in binary steps. A symbol is a category together with how it was made."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial, reduce
from itertools import takewhile
from operator import or_
from typing import Any, NamedTuple

from semparse.chart.ccgbank import ccgbank_steps, entry_origin, grammar_marks, is_conjunct
from semparse.chart.combinators import Combination, combinations, raised, shape, step_for
from semparse.chart.normal_form import PLAIN, RAISED, NormalForm, Origin
from semparse.chart.steps import LazyCombiner, Memo, Results, Seed, Step, bounded, rule_steps
from semparse.grammar import RuleSet, Word
from semparse.grammar.categories import (
    BACKWARD,
    FORWARD,
    NO_COMPOSING,
    atoms_of,
    fits,
    is_function,
    name_of,
    spine,
    with_feature_variables,
)
from semparse.grammar.features import TAGS, Bindings, Struct, Value, canonical, rename
from semparse.limits import ARGUMENTS

# The slashes on the way to a category's last result, that result's name, and the name of its first argument.
# Each is None where a variable leaves it open.
_Build = tuple[str | None, str | None, str | None]

_OUTLINES = 128  # past so many, they share their bits
_ANY = int("01" * _OUTLINES, 2)


class _Item(NamedTuple):
    category: Value
    apart: Value  # the category with variables that no chart category has
    origin: Origin
    inert: bool  # no combinator or unary rule applies to an `X[conj]`, or after a full stop
    takes: dict[str, int]  # in each direction, a bit for each outline that it might take
    gives: int  # and for each outline that it has, with or without some arguments


class CcgCombiner(LazyCombiner):
    def __init__(self, grammar: RuleSet) -> None:
        super().__init__(grammar)
        self._normal_form = NormalForm(grammar.combinators)
        self._marks = grammar_marks(grammar)
        # Variables are slow, and a grammar with no tags has none to pass on.
        atoms = (atom for category in set(grammar.made) for atom in atoms_of(category))
        self._has_tags = any(type(atom) is Struct and atom.features.get(TAGS) for atom in atoms)
        self._items: dict[int, _Item] = {}
        self._bits: Memo[tuple[str | None, str | None], int] = Memo(lambda _: 1 << 2 * (len(self._bits) % _OUTLINES))
        # A pair may combine only if the one's bits as a left child meet the other's as a right child.
        self._as_left: dict[int, int] = defaultdict(int)
        self._as_right: dict[int, int] = defaultdict(int)
        self._rules: list[tuple[Step, _Build]] = []
        for rule, step in rule_steps(grammar):
            child = rule.rhs[0]
            if isinstance(child, Word):
                self.entries.setdefault(self.symbol(child, child), []).append(step)
            else:
                self._rules.append((step, _build(child)))
        self._rules_for, self._changed = Memo(self._rules_on), Memo(self._change)
        self._raised: Memo[tuple[int, Value], tuple[int, Step]] = Memo(self._raise)
        self._targets = Memo(self._targets_of)

    def _item(self, category: Value, origin: Origin = PLAIN) -> int:
        symbol = self.symbol((bounded(category), origin), category)
        if symbol not in self._items:
            layers, combinators = spine(category)[1], self.grammar.combinators
            takes = {FORWARD: 0, BACKWARD: 0}
            for layer in layers[:1]:
                takes[layer.kind[0]] = self._outline(layer.items[1])
            for layer in layers[1:2] if any("S" in name for name in combinators) else ():
                takes[layer.kind[0]] = _ANY
            composing = takewhile(lambda layer: NO_COMPOSING not in layer.kind, layers)
            gives = reduce(or_, [self._outline(layer.items[0]) for layer in composing], self._outline(category))
            inert = is_conjunct(category) or origin.edge == "stop"
            self._items[symbol] = _Item(category, rename(category, lambda v: -v), origin, inert, takes, gives)
            self._as_left[symbol] = -1 if self._marks else takes[FORWARD] | gives << 1
            self._as_right[symbol] = -1 if self._marks else gives | takes[BACKWARD] << 1
        return symbol

    def _outline(self, category: Value) -> int:
        """A bit for its last result's name and the slashes on the way there. A variable may be anything."""
        slashes, head, _ = _build(category)
        return self._bits[slashes, head] if head else _ANY

    def pairs(self, lefts: Collection[int], rights: Mapping[int, object]) -> Iterator[tuple[int, int, Results]]:
        as_left, as_right = self._as_left, self._as_right
        offered = reduce(or_, map(as_right.__getitem__, rights), 0)
        for left in lefts:
            if (bits := as_left[left] & offered) and (row := self._rows[left]) is not None:
                for right in rights:
                    if as_right[right] & bits and (results := row[right]):
                        yield left, right, results

    def _rules_on(self, build: _Build) -> list[Step]:
        """The unary rules that may take a category so built."""
        slashes, head, argument = build
        return [
            step
            for step, (own_slashes, own_head, own_argument) in self._rules
            if (own_head == head or None in (own_head, head))
            and (own_slashes == slashes or None in (own_slashes, slashes))
            and (own_argument == argument or None in (own_argument, argument))
        ]

    def _change(self, symbol: int) -> list[tuple[int, Step]]:
        """A word's entries, or what the grammar's unary rules make of a category."""
        results, item = [], self._items.get(symbol)
        for step in self._rules_for[_build(item.category)] if item else self.entries[symbol]:
            assert step.rule
            rule, bindings = step.rule, Bindings()
            written: tuple[Any, ...] = (rule.lhs, *rule.rhs) if item else (rule.lhs,)
            lhs, *child = with_feature_variables(*written) if self._has_tags else written
            if not item or fits(child[0], item.category, bindings):
                results.append((self._item(canonical([lhs], bindings)[0], entry_origin(rule, self._marks)), step))
        return results

    def _raise(self, key: tuple[int, Value]) -> tuple[int, Step]:
        atom = self._items[key[0]].category
        assert type(atom) is Struct
        step, category = raised(atom, key[1], _raiser(key[1]) + "x" in self.grammar.combinators)
        return self._item(category, RAISED), step

    def _targets_of(self, word: int) -> list[Value]:
        """The shapes among a word's entries that their arguments may be raised over."""
        goal = name_of(spine(self.grammar.start)[0])
        return [
            target
            for parent, _ in self._changed[word]
            for each in _raisable(self._items[parent].category, goal)
            if (target := shape(each))
        ]

    def unary(self, seeds: list[Seed]) -> Callable[[int], Results]:
        if self.grammar.raising is None:
            shapes = [target for word, _, _ in seeds for target in self._targets[word]]
        else:
            shapes = list(filter(None, map(shape, self.grammar.raising)))
        targets = defaultdict(list)
        for target in dict.fromkeys(shapes):
            assert is_function(target)
            if {_raiser(target), _raiser(target) + "x"} & self.grammar.combinators.keys():
                ARGUMENTS.check(
                    len(spine(target)[1]), "without %raise or %combinators, a category has too many arguments"
                )
                targets[target.items[1]].append(target)

        def results(symbol: int) -> Results:
            if (item := self._items.get(symbol)) and item.inert:
                return ()
            name = name_of(item.category) if item else None
            return self._changed[symbol] + [self._raised[symbol, target] for target in targets.get(name or "", ())]

        return Memo(results).__getitem__

    def combiner_for(self, left: int) -> Callable[[int], Results] | None:
        return partial(self._combine, self._items[left]) if left in self._items else None

    def _combine(self, left: _Item, symbol: int) -> Results:
        right = self._items.get(symbol)
        if right is None:
            return ()
        results = []
        if self._marks:
            for made, how, step in ccgbank_steps(left.apart, left.origin, right.category, right.origin, self._marks):
                results.append((self._item(canonical([made], {})[0], how), step))
            if left.inert or right.inert:
                return results or ()
        for primary, secondary, direction in (left, right, FORWARD), (right, left, BACKWARD):
            if primary.takes[direction] & secondary.gives:
                origin = partial(self._origin, primary, secondary)
                for use, category in combinations(primary.apart, secondary.category, direction, origin):
                    results.append((self._item(category, origin(use) or PLAIN), step_for(use.name, len(use.passed))))
        return results or ()  # most pairs make nothing, and all are remembered

    def _origin(self, primary: _Item, secondary: _Item, use: Combination) -> Origin | None:
        """None for a step that the grammar lacks, or that is spurious."""
        return self._normal_form.origin(use, primary.category, primary.origin, secondary.category, secondary.origin)

    def is_root(self, symbol: int, root: Value) -> bool:
        return symbol in self._items and fits(root, self._items[symbol].category, {})


def _build(category: Value) -> _Build:
    head, layers = spine(category)
    slashes = "".join(layer.kind[0] for layer in layers) if name_of(head) else None
    return slashes, name_of(head), name_of(spine(layers[0].items[1])[0]) if layers else None if slashes is None else ""


def _raiser(target: Value) -> str:
    return "<T" if is_function(target) and target.kind == FORWARD else ">T"


def _raisable(category: Value, goal: str | None) -> Iterator[Value]:
    """Functions of an atom: those on the way to a sentence, and the last of a word with several arguments."""
    head, layers = spine(category)
    for layer in layers:
        if name_of(layer.items[1]) and (name_of(head) == goal or (layer is layers[-1] and len(layers) > 1)):
            yield layer
        yield from _raisable(layer.items[1], goal)
