"""A feature grammar in binary steps.

A partly matched rule keeps only the values of the variables that it will need again. All the rules that
have matched the same children make one state, so a state is one chart item, and two rules that build the
same tree give it once. Most unifications that would fail are ruled out by one test on bit masks (the
"quick check" of Kiefer et al. 1999).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from operator import invert
from typing import NamedTuple

from semparse.chart.steps import HIDDEN, LazyCombiner, Memo, Results, Seed, Step, bounded, rule_steps
from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.categories import name_of
from semparse.grammar.features import Bindings, FeaturePath, Struct, Value, atoms, canonical, rename, unify, variables
from semparse.logic.operations import declared_types

_QUICK_DEPTH = 2  # how far into nested structures the quick check looks


class _Slot:
    """One item of a rule's right side."""

    def __init__(self, rule: Rule, step: Step, dot: int, following: _Slot | None) -> None:
        self.pattern, self.lhs, self.step, self.following = rule.rhs[dot], rule.lhs, step, following
        self.key = self.pattern if isinstance(self.pattern, Word) else name_of(self.pattern)
        self.clashes = 0
        known = dict.fromkeys(_variables(rule.rhs[:dot]))
        needed = set(_variables((rule.lhs, *rule.rhs[dot:]))) if known else set()
        self.carried = tuple(variable for variable in known if variable in needed)


class _Partial(NamedTuple):
    slot: _Slot
    values: tuple[Value, ...]  # of the slot's carried variables


_State = tuple[_Partial, ...]
_Index = dict[Word | str | None, list[_Partial]]  # by what each wants next; None takes any category


def _variables(items: tuple[Value | Word, ...]) -> Iterator[int]:
    return (variable for item in items if not isinstance(item, Word) for variable in variables(item))


def _alike(a: Step, b: Step) -> bool:
    """Whether two rules that make one category of the same children make the same tree."""
    assert a.rule and b.rule
    bindings: Bindings = {}
    same = (a.meaning, a.score) == (b.meaning, b.score) and declared_types(a.meaning) == declared_types(b.meaning)
    return same and all(
        x.features.keys() == y.features.keys() and unify(x, rename(y, invert), bindings) is not None
        for x, y in zip(a.rule.rhs, b.rule.rhs, strict=True)
        if type(x) is Struct and type(y) is Struct
    )


def _index(state: _State) -> _Index:
    index: _Index = {}
    for each in state:
        index.setdefault(each.slot.key, []).append(each)
    return index


class FeatureCombiner(LazyCombiner):
    def __init__(self, grammar: RuleSet) -> None:
        super().__init__(grammar)
        self._first_fresh = len(grammar.variables)
        self._states: dict[int, _State] = {}
        slots, starts = [], []
        self._lexical: dict[int, list[Step]] = {}  # there may be very many, so each gets its slot when its word is met
        for rule, step in rule_steps(grammar):
            if word := rule.word:
                self._lexical.setdefault(self.symbol(word, word), []).append(step)
                continue
            slot = None
            for dot in reversed(range(len(rule.rhs))):
                slots.append(slot := _Slot(rule, step, dot, slot))
                if isinstance(slot.pattern, Word):
                    self.symbol(slot.pattern, slot.pattern)
            if slot:
                starts.append(_Partial(slot, ()))
            else:
                self.empty.append((self._category(rule.lhs, {}), step))
        self._starts = _index(tuple(starts))
        self._set_masks(slots)
        self._masks = Memo(self._mask)
        self._opened = Memo(self._open)

    def _set_masks(self, slots: list[_Slot]) -> None:
        """One bit for each value that a slot asks for at a path, and one for any other value there."""
        self._bits: dict[tuple[FeaturePath, str | None], int] = {}
        everything: dict[FeaturePath, int] = defaultdict(int)
        wanted = [(slot, list(atoms(slot.pattern, _QUICK_DEPTH))) for slot in slots]
        for _, asked in wanted:
            for path, atom in asked:
                if (path, atom) not in self._bits:
                    for key in (path, atom), (path, None):
                        everything[path] |= self._bits.setdefault(key, 1 << len(self._bits))
        for slot, asked in wanted:
            for path, atom in asked:
                slot.clashes |= everything[path] ^ self._bits[path, atom]

    def _mask(self, symbol: int) -> int:
        bits, own = self._bits, atoms(self.categories[symbol], _QUICK_DEPTH)
        return sum(bits.get(atom) or bits.get((atom[0], None), 0) for atom in own)

    def _category(self, lhs: Value, bindings: Bindings) -> int:
        category = bounded(canonical([lhs], bindings)[0])
        return self.symbol(category, category)

    def _open(self, symbol: int) -> tuple[list[tuple[int, Step]], _State]:
        if symbol in self.entries:
            return [(self._category(step.rule.lhs, {}), step) for step in self.entries[symbol] if step.rule], ()
        parents, state = self._advance(self._starts, symbol)
        if steps := self._lexical.get(symbol):
            entries = tuple([_Partial(_Slot(step.rule, step, 0, None), ()) for step in steps if step.rule])
            parents = self._advance(_index(entries), symbol)[0]
        return parents, state

    def _advance(self, index: _Index, child: int) -> tuple[list[tuple[int, Step]], _State]:
        """Give a child to each waiting rule: the parents of those that it completes, and the rest."""
        category, mask = self.categories[child], self._masks[child]
        if category is None or child in self.entries:
            waiting = []
        elif isinstance(category, Word):
            waiting = index.get(category, [])
        elif name := name_of(category):
            waiting = index.get(name, []) + index.get(None, [])
        else:
            waiting = [each for key, some in index.items() if type(key) is not Word for each in some]
        parents: list[tuple[int, Step]] = []
        state = []
        for slot, values in waiting:
            if slot.clashes & mask:
                continue
            bindings: Bindings = {}
            for variable, value in zip(slot.carried, values, strict=True):
                unify(variable, value, bindings)
            if not isinstance(category, Word) and unify(slot.pattern, category, bindings) is None:  # type: ignore[arg-type]
                continue
            if slot.following:
                state.append(
                    _Partial(slot.following, canonical(slot.following.carried, bindings, self._first_fresh, 1))
                )
            else:
                parent = self._category(slot.lhs, bindings)
                if not any(other == parent and _alike(step, slot.step) for other, step in parents):
                    parents.append((parent, slot.step))
        return parents, tuple(state)

    def unary(self, seeds: list[Seed]) -> Callable[[int], Results]:
        return lambda symbol: self._opened[symbol][0]

    def _state(self, left: int) -> _State:
        return self._states[left] if left in self._states else self._opened[left][1]

    def wanted(self, left: int) -> list[Word | str | None]:
        """The words, and the names of the categories, that a symbol may take on its right. None is any name."""
        return list(_index(self._state(left)))

    def combiner_for(self, left: int) -> Callable[[int], Results] | None:
        return partial(self._combine, _index(state)) if (state := self._state(left)) else None

    def _combine(self, index: _Index, right: int) -> Results:
        results, state = self._advance(index, right)
        if state:
            symbol = self.symbol(state, None)
            self._states[symbol] = state
            results.append((symbol, HIDDEN))
        return results

    def is_root(self, symbol: int, root: Value) -> bool:
        category = self.categories[symbol]
        return type(category) is Struct and unify(root, category, {}) is not None
