"""CCGbank's rules for coordination and punctuation (Hockenmaier and Steedman 2007), which are not combinators.

    conj X ⇒ X[conj]      X X[conj] ⇒ X      X , ⇒ X      LRB X ⇒ X      X . ⇒ X

Invariant: they add no spurious ambiguity. A list with one conjunction branches to the right, a punctuation mark
attaches to the word beside it, and a full stop to the whole sentence. An item's `Origin` holds what that takes.
"""

from __future__ import annotations

from collections.abc import Iterator

from semparse.chart.combinators import merged
from semparse.chart.normal_form import PLAIN, Origin
from semparse.chart.steps import QUANTUM, Step
from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.categories import CLOSING, COMMAS, CONJ, CONJUNCT, MARKS, OPENING, STOP, atoms_of, fits, name_of
from semparse.grammar.features import Bindings, Compound, Value, resolve
from semparse.logic import App, Bind, Free, Op, Term, Var, apply

_LEFT, _RIGHT = Free("$1"), Free("$2")
_AND = Bind("lambda", Bind("lambda", Op("and", (Var(0), Var(1))), "p"), "q")
_BARE_COMMA = ","  # the coordinator of a list that has no conjunction


def grammar_marks(grammar: RuleSet) -> frozenset[str]:
    """The `MARKS` that a grammar has. One that some other category or a rule takes is an ordinary atom instead."""
    made = set(grammar.made)
    marks = MARKS.intersection(map(name_of, made))
    for head, *others in (map(name_of, atoms_of(each)) for each in made if marks):
        marks -= set(others) - {head}
    return marks and marks - {name_of(rule.rhs[0]) for rule in grammar.rules if not isinstance(rule.rhs[0], Word)}


def is_punctuation(rule: Rule) -> bool:
    """Whether it is an entry that needs no meaning: one with a category for punctuation, or a comma as a `conj`."""
    name = name_of(rule.lhs)
    return bool(rule.word and name in MARKS and (name != CONJ or rule.word.text in COMMAS))


def entry_origin(rule: Rule, marks: frozenset[str]) -> Origin:
    """The origin of a lexical entry. A conjunction is known by its meaning, or else by its word."""
    if not marks or not rule.word:
        return PLAIN
    name, word = name_of(rule.lhs), rule.word.text.lower()
    if name not in marks or name not in (CONJ, *COMMAS):
        return Origin(edge="word")
    if is_punctuation(rule):
        return Origin(edge="comma", coordinator=rule.meaning or _BARE_COMMA)
    return Origin(edge="word", coordinator=rule.meaning or word)


def ccgbank_steps(
    left: Value, first: Origin, right: Value, second: Origin, marks: frozenset[str]
) -> Iterator[tuple[Value, Origin, Step]]:
    """What two adjacent categories make, given their origins. They must have no variable in common."""
    before, after = (name if (name := name_of(each)) in marks else None for each in (left, right))
    if before in (None, CONJ) and not is_conjunct(left):
        if after == STOP or (after in CLOSING and first.edge == "stop"):
            yield left, Origin(edge="stop"), _step("punct", _LEFT)
        elif after in CLOSING and first.edge == "word":
            yield left, first, _step("punct", _LEFT)
    if "stop" in (first.edge, second.edge) or after not in (None, CONJ):
        return
    serial_comma = before == after == CONJ and first.edge == "comma"
    if second.edge in ("word", "opened") and (before in OPENING or serial_comma):
        yield right, second._replace(edge="opened"), _step("punct", _RIGHT)
    elif is_conjunct(right):
        yield from _coordination(left, first, right, second) if not before else ()
    elif before in (CONJ, *COMMAS) and not after:
        yield from _conjunct(first.coordinator or CONJ, right, second)


def is_conjunct(category: Value) -> bool:
    return type(category) is Compound and category.kind == CONJUNCT


def _conjunct(coordinator: Term | str, category: Value, origin: Origin) -> Iterator[tuple[Value, Origin, Step]]:
    """`conj X ⇒ X[conj]`. A comma with no meaning stands for the list's conjunction: "a, b or c" is a disjunction."""
    meaning: Term = App(_LEFT, (_RIGHT,))
    if coordinator == _BARE_COMMA:
        coordinator = origin.coordinator or _BARE_COMMA
        meaning = apply(coordinator if isinstance(coordinator, Term) else _AND, _RIGHT)
    elif origin.coordinator == _BARE_COMMA:
        return
    made = Origin(conjunct=origin.raised, coordinator=coordinator)
    yield Compound(CONJUNCT, (category,)), made, _step("conj", meaning)


def _coordination(left: Value, first: Origin, right: Value, second: Origin) -> Iterator[tuple[Value, Origin, Step]]:
    """`X X[conj] ⇒ X`. Either may have extra tags: `NP[nb]` and `NP` make an `NP`."""
    assert type(right) is Compound
    if first.coordinator in (second.coordinator, _BARE_COMMA) or (first.raised and second.conjunct):
        return
    for slot, filler in (right.items[0], left), (left, right.items[0]):
        if not is_conjunct(left) and fits(slot, filler, bindings := Bindings()):
            category = resolve(merged(slot, filler, bindings, given=True), bindings)
            yield category, Origin(coordinator=second.coordinator), _step("<", App(_RIGHT, (_LEFT,)))
            return


def _step(name: str, meaning: Term) -> Step:
    return Step(None, name, meaning, score=-QUANTUM)
