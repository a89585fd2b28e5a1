"""CCG's combinators (Steedman 2000), with slash restrictions after Baldridge (2002), and their meanings.

Application is composition of degree 0. A rule is crossed if any argument that it passes on looks the other
way from the function that composes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from semparse.chart.steps import QUANTUM, Step
from semparse.grammar.categories import (
    ACTUAL,
    BACKWARD,
    FORWARD,
    NO_COMPOSING,
    NO_CROSSING,
    fits,
    function,
    is_function,
    name_of,
    spine,
    tags_of,
)
from semparse.grammar.features import NAME, TAGS, Bindings, Struct, Value, canonical, current, unify
from semparse.logic import App, Bind, Free, Term, Var

_SIGNS = {FORWARD: ">", BACKWARD: "<"}


class Combination(NamedTuple):
    """How a primary function took a secondary category."""

    slash: str  # the primary's, with its restrictions
    passed: tuple[str, ...] = ()  # the slashes of the arguments passed on to the result, outermost first
    substitution: bool = False

    @property
    def direction(self) -> str:
        return self.slash[0]

    @property
    def name(self) -> str:
        letter = "S" if self.substitution else "B" if self.passed else ""
        crossed = any(slash[0] != self.direction for slash in self.passed)
        return _SIGNS[self.direction] + letter + ("x" if crossed else "")

    def licensed(self, combinators: Mapping[str, int]) -> bool:
        name, marks = self.name, self.slash + "".join(self.passed)
        if name not in combinators or len(self.passed) > combinators[name]:
            return False
        return not self.passed or not (NO_COMPOSING in marks or ("x" in name and NO_CROSSING in marks))


@cache
def step_for(name: str, degree: int) -> Step:
    """The step of a combinator, with its meaning over those of its children."""
    primary, secondary = (Free("$1"), Free("$2")) if name[0] == ">" else (Free("$2"), Free("$1"))
    passed = tuple(Var(i) for i in reversed(range(degree)))
    meaning: Term
    if "T" in name:
        meaning = Bind("lambda", App(Var(0), (Free("$1"),)), "P")
    else:
        argument = App(secondary, passed) if passed else secondary
        meaning = App(primary, (*passed, argument) if "S" in name else (argument,))
        for _ in passed:
            meaning = Bind("lambda", meaning)
    return Step(None, f"{name}{degree}" if degree > 1 else name, meaning, score=-QUANTUM)


def combinations(
    primary: Value, secondary: Value, direction: str, allowed: Callable[[Combination], object]
) -> Iterator[tuple[Combination, Value]]:
    """Each allowed way for a function to take the category that stands in a direction from it.

    The two must have no variable in common.
    """
    if not is_function(primary):
        return
    head, layers = spine(secondary)
    result, slot = primary.items
    if primary.kind[0] == direction:
        for degree in _degrees(slot, head, len(layers)):
            passed = layers[:degree]
            use, bindings = Combination(primary.kind, tuple([layer.kind for layer in passed])), Bindings()
            if allowed(use) and fits(slot, passed[-1].items[0] if passed else secondary, bindings):
                built = result
                for layer in reversed(passed):
                    built = function(built, layer.kind, layer.items[1])
                yield use, canonical([built], bindings)[0]
    if is_function(result) and result.kind[0] == direction and layers and layers[0].kind == primary.kind:
        use, bindings = Combination(result.kind, (primary.kind,), substitution=True), Bindings()
        inner, shared = layers[0].items
        if (
            name_of(slot)
            and name_of(slot) == name_of(shared)
            and fits(result.items[1], inner, bindings)
            and fits(slot, shared, bindings, inverted=True)
            and allowed(use)
        ):
            both = merged(slot, shared, bindings, given=False)
            yield use, canonical([function(result.items[0], primary.kind, both)], bindings)[0]


def merged(a: Value, b: Value, bindings: Bindings, given: bool) -> Value:
    """One category for two that fit: an atom that is `given` has the tags that both have, and a slot wants all."""
    a, b = current(a, bindings), current(b, bindings)
    if is_function(a) and is_function(b):
        result = merged(a.items[0], b.items[0], bindings, given)
        return function(result, a.kind, merged(a.items[1], b.items[1], bindings, not given))
    if type(a) is not Struct or type(b) is not Struct or a is b:
        return a
    tags = [each for each in (tags_of(a, bindings), tags_of(b, bindings)) if each is not None]
    both = unify(a, b, bindings)
    assert type(both) is Struct
    return (
        Struct(both.features | {TAGS: min(tags, key=len) if given else max(tags, key=len)}, both.tag) if tags else both
    )


def _degrees(slot: Value, head: Value, arity: int) -> Sequence[int]:
    """How many arguments a secondary could pass on. Unless a variable heads either, only one number fits."""
    slot_head, layers = spine(slot)
    if type(slot_head) is int or type(head) is int:
        return range(arity + 1)
    return [arity - len(layers)] if arity >= len(layers) and name_of(slot_head) == name_of(head) else []


def shape(category: Value) -> Value | None:
    """A category without features, tags or restrictions. One with a category variable has no shape."""
    if not is_function(category):
        return name_of(category)
    result, argument = map(shape, category.items)
    return None if result is None or argument is None else function(result, category.kind[0], argument)


def raised(atom: Struct, over: Value, crossing: bool) -> tuple[Step, Value]:
    """An atom X as `T/(T\\X)`, given the shape `T\\X`. The two T share whatever features they come to have.

    If the new function may cross, an argument can change places with its neighbour, so that takes `crossing`.
    """
    assert is_function(over)
    tags = count().__next__

    def open_copy(part: Value) -> Value:
        if is_function(part):
            return function(open_copy(part.items[0]), part.kind, open_copy(part.items[1]))
        return Struct({NAME: part}, tags())

    result = open_copy(over.items[0])
    actual = Struct(atom.features | {TAGS: (tags_of(atom, {}) or frozenset()) | {ACTUAL}}, atom.tag)
    direction = BACKWARD if over.kind == FORWARD else FORWARD
    category = function(result, direction if crossing else direction + NO_CROSSING, function(result, over.kind, actual))
    return step_for(_SIGNS[direction] + ("Tx" if crossing else "T"), 0), canonical([category], {})[0]
