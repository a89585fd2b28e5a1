"""Categories: how CCG's are built and matched, and how any category is shown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeGuard

from semparse.grammar.features import (
    GAP,
    JOINS,
    NAME,
    TAGS,
    Bindings,
    Compound,
    Struct,
    Value,
    current,
    open_formula,
    unify,
)
from semparse.logic import Free, show

FORWARD, BACKWARD = "/", "\\"
NO_CROSSING, NO_COMPOSING = ".", ","  # restrictions, written after a slash
ACTUAL = ""  # a tag on the atom inside a raised category: it is a constituent, never a slot

# CCGbank's conventions: its feature variable, its conjunction, and its categories for punctuation.
X, CONJ, STOP = "X", "conj", "."
COMMAS, OPENING, CLOSING = (",", ";"), ("LRB", "LQU"), (",", ";", ":", "RRB", "RQU")
MARKS = frozenset({CONJ, STOP, *OPENING, *CLOSING})
CONJUNCT = "[conj]"  # the kind of the compound that a conjunction makes with the category on its right
_SHOWN_X = "#X"  # a feature that holds the variable of `S[X]` again, only so that it is shown
_PASSED = "#passed"  # a feature that marks the tags which a featureless modifier passes on
_X_VARIABLE = 1 << 30  # above those of any rule


class Slash(Compound):
    """Only for type checkers: a compound of a result and an argument, whose kind is a slash."""

    kind: str


def is_function(category: Value) -> TypeGuard[Slash]:
    return type(category) is Compound and type(category.kind) is str and category.kind[0] in "/\\"


def function(result: Value, slash: str, argument: Value) -> Compound:
    return Compound(slash, (result, argument))


def spine(category: Value) -> tuple[Value, list[Slash]]:
    """A category's last result, and the functions on the way to it, outermost first."""
    functions = []
    while is_function(category):
        functions.append(category)
        category = category.items[0]
    return category, functions


def name_of(category: Value) -> str | None:
    """The name of an atomic category."""
    name = category.features.get(NAME) if type(category) is Struct else category
    return name if type(name) is str else None


def atoms_of(category: Value) -> list[Value]:
    """The atoms and variables of a CCG category, from the left: `S`, `NP`, `NP` for `(S\\NP)/NP`."""
    return [atom for item in category.items for atom in atoms_of(item)] if is_function(category) else [category]


@lru_cache(1 << 12)
def with_feature_variables(*categories: Value) -> tuple[Value, ...]:
    """A rule's left side, and its child if any, with variables where CCGbank passes features on.

    The tag `X` is one if it occurs twice. So are the tags of a featureless modifier: `S/S` is `S[X]/S[X]`.
    """
    atoms = [atom for category in categories for atom in atoms_of(category)]
    tagged = [atom for atom in atoms if type(atom) is Struct and atom.features.get(TAGS) == {X}]
    variable: dict[str, Value] = {TAGS: _X_VARIABLE, _SHOWN_X: _X_VARIABLE}
    opened: dict[Value, Value] = {a: Struct(a.features | variable, _X_VARIABLE + n) for n, a in enumerate(tagged, 1)}
    lhs, *rest = [_replaced(each, opened) for each in categories] if len(tagged) > 1 else categories
    head, layers = spine(lhs)
    modifiers = [each for each in layers if each.items[0] == each.items[1] and NO_COMPOSING not in each.kind]
    if modifiers and type(head) is Struct and len(head.features) == 2 and head.features.get(TAGS) == frozenset():
        modified = _with_head(
            modifiers[-1].items[0], head, Struct(head.features | {TAGS: _X_VARIABLE - 1, _PASSED: "+"})
        )
        lhs = _with_head(lhs, modifiers[-1], function(modified, modifiers[-1].kind, modified))
    return lhs, *rest


def _replaced(category: Value, atoms: Mapping[Value, Value]) -> Value:
    if is_function(category):
        return Compound(category.kind, tuple(_replaced(item, atoms) for item in category.items))
    return atoms.get(category, category)


def _with_head(category: Value, old: Value, new: Value) -> Value:
    """With `new` for one of the results on the way to the last."""
    if category is old or not is_function(category):
        return new
    return function(_with_head(category.items[0], old, new), category.kind, category.items[1])


@lru_cache(1 << 12)
def _without_passed_tags(category: Value) -> Value:
    """A `var` makes a slot of its filler, and that should ask only for the tags that some entry has written."""
    passed = [atom for atom in atoms_of(category) if type(atom) is Struct and _PASSED in atom.features]
    bare: dict[Value, Value] = {atom: Struct(atom.features | {TAGS: frozenset()}, atom.tag) for atom in passed}
    return _replaced(category, bare) if bare else category


def tags_of(atom: Struct, bindings: Bindings) -> frozenset[str] | None:
    """None if they are still open."""
    tags = atom.features.get(TAGS)
    tags = current(tags, bindings) if type(tags) is int else tags
    return tags if type(tags) is frozenset else None


def fits(slot: Value, filler: Value, bindings: Bindings, inverted: bool = False) -> bool:
    """Unify a CCG category with one that fills it.

    Features unify both ways, but the slot's tags must all be on the filler. Inside an argument the roles
    swap, so there either may have the extra tags. A function that cannot compose only fills a slot that says so.
    """
    slot, filler = current(slot, bindings), current(filler, bindings)
    if is_function(slot) and is_function(filler):
        return (
            slot.kind[0] == filler.kind[0]
            and (NO_COMPOSING in slot.kind or NO_COMPOSING not in filler.kind)
            and fits(slot.items[0], filler.items[0], bindings, inverted)
            and fits(slot.items[1], filler.items[1], bindings, not inverted)
        )
    if type(slot) is Struct and type(filler) is Struct:
        wanted, given = tags_of(slot, bindings), tags_of(filler, bindings)
        if wanted is not None and given is not None:
            swapped = (inverted or ACTUAL in wanted) and ACTUAL not in given
            if not (wanted <= given or (swapped and given <= wanted)):
                return False
    return unify(slot, _without_passed_tags(filler) if type(slot) is int else filler, bindings) is not None


def show_category(category: Value, names: Sequence[str] = ()) -> str:
    """As a grammar file would spell it. Variables have these `names`, by number, or are lettered in order."""
    return category if type(category) is str else _show(category, dict(enumerate(names)) if names else {})


def show_together(categories: Iterable[Value]) -> list[str]:
    """Categories that share their variables, as those of one rule do."""
    letters: dict[int, str] = {}
    return [_show(category, letters) for category in categories]


def _show(value: Value, letters: dict[int, str]) -> str:
    if type(value) is int:
        number = len(letters)
        return letters.setdefault(value, f"?{chr(97 + number % 26)}{number // 26 or ''}")
    if is_function(value):
        result, argument = (f"({_show(v, letters)})" if is_function(v) else _show(v, letters) for v in value.items)
        return result + value.kind + argument
    if type(value) is Compound:
        if term := open_formula(value, lambda hole: Free(_show(hole, letters))):
            return f"<{show(term, 'ascii')}>"
        assert isinstance(value.kind, str)
        items = [_show(item, letters) for item in value.items]
        if value.kind == CONJUNCT:
            return items[0] + CONJUNCT
        return value.kind[0] + ("+" if value.kind in JOINS else ",").join(items) + value.kind[-1]
    if type(value) is not Struct:
        return str(value)
    features = dict(value.features)
    name, gap, tags = _show(features.pop(NAME, ""), letters), features.pop(GAP, None), features.pop(TAGS, None)
    inside = sorted(tags - {ACTUAL}) if isinstance(tags, frozenset) else []
    features.pop(_PASSED, None)
    if type(features.pop(_SHOWN_X, None)) is int:
        inside.append(X)
    inside += [f"{v}{k}" if v in ("+", "-") else f"{k}={_show(v, letters)}" for k, v in sorted(features.items())]
    shown = f"{name}[{','.join(inside)}]" if inside or not name else name
    return shown if gap is None else f"{shown}/{_show(gap, letters)}"
