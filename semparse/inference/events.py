"""Which predicates are verbs, with an event for their first argument: in a formula, a lexicon and an axiom."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from semparse.inference.signature import PredicateKey
from semparse.logic import EVENT, App, Bind, Const, E, Term, Type, Var, builtin, parts
from semparse.logic.types import infer_sorts


def predications(term: Term, binders: tuple[Bind, ...] = ()) -> Iterator[tuple[PredicateKey | None, Bind]]:
    """Each atom whose first argument is a bound variable: its word, unless that is modal or bound, and the binder."""
    if type(term) is App and type(first := term.args[0]) is Var:
        head = None if builtin(term, "modal") else term.function
        yield (head.name, len(term.args)) if type(head) is Const else None, binders[~first.index]
    for part in parts(term):
        if part.size > 1:
            yield from predications(part, (*binders, term) if type(term) is Bind else binders)


def verbs(*formulas: Term) -> set[PredicateKey]:
    """The first thing that is said of each event: `bark` in `∃e.(bark(e,rex) ∧ loud(e))`."""
    first: dict[int, PredicateKey | None] = {}
    for formula in formulas:
        for word, binder in predications(formula):
            if binder.sort == EVENT:
                first.setdefault(id(binder), word)
    return set(filter(None, first.values()))


def with_verb_sorts(axiom: Term, entries: Callable[[str], Iterable[Term]]) -> Term:
    """With the sorts that a lexicon's valencies leave no doubt of. `entries` gives the meanings that may have a word.

    If "bark" is only intransitive, `d` in `bark(d,x)` is its event. If "chase" is only transitive, `e` in `chase(e,f)`
    is its subject. If "eat" is both, `eat(a,b)` says nothing of `a`.
    """
    places: dict[PredicateKey, tuple[Type, ...]] = {}
    for name, arity in {word for word, _ in predications(axiom) if word and word[1] > 1}:
        uses = {(word, binder.sort == EVENT) for meaning in entries(name) for word, binder in predications(meaning)}
        with_event, as_relation = ((name, arity), True) in uses, ((name, arity), False) in uses
        if with_event != (((name, arity + 1), True) in uses) and not as_relation:
            places[name, arity] = (EVENT if with_event else E,)
    return infer_sorts(axiom, places)
