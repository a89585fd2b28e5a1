"""Predicates and names that a grammar uses and a world lacks, or has with another arity."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from semparse.authoring.check.backbone import label
from semparse.authoring.check.findings import Finding, error, pointing, warning
from semparse.authoring.check.meanings import formulas
from semparse.authoring.check.misspellings import Speller
from semparse.chart.steps import Memo
from semparse.errors import counted
from semparse.grammar import Rule, RuleSet
from semparse.grammar.categories import spine
from semparse.logic import BUILTINS, App, Bind, Const, Op, Term, Var
from semparse.logic.drs import ANAPHOR
from semparse.logic.operators import OPERATORS
from semparse.logic.shapes import leading_lambdas
from semparse.semantics.indices import ABSTRACTION, PRONOUN, TRACE

if TYPE_CHECKING:
    from semparse.world import Model

_MOST_ENTITIES = 1_000  # whose names a typo is compared with


class _Use(NamedTuple):
    name: str
    given: int  # how many arguments
    eventful: bool  # whether the first is an event, which a world need not record
    open: bool  # whether it may be short of arguments: as a function's value, or to get more later


def _uses(term: Term, events: tuple[bool, ...], open_: bool) -> Iterator[_Use]:
    """`events` says of each enclosing binder whether its variable is an event."""
    match term:
        case Const(name):
            yield _Use(name, 0, False, True)
        case App(function, args):
            if type(function) is Const:
                yield _Use(function.name, len(args), type(args[0]) is Var and events[~args[0].index], open_)
            for part in args if type(function) is Const else (function, *args):
                yield from _uses(part, events, True)
        case Op("event", (Bind(_, body),)):
            yield from _uses(body, (*events, True), False)
        case Bind(kind, body):
            yield from _uses(body, (*events, False), open_ and kind == "lambda")
        case Op(name, args):
            for part in args[1:] if name == "speech_act" else args:
                yield from _uses(part, events, OPERATORS[name].family in ("comparison", "arithmetic") or open_)


def _is_open(rule: Rule, term: Term, grammar: RuleSet) -> bool:
    """Whether what stands under a meaning's lambdas may be an entity, or a function still."""
    (head, layers), lambdas = spine(rule.lhs), leading_lambdas(term)
    return label(head) in grammar.entities or (lambdas < len(layers) if layers else not lambdas)


def find(grammar: RuleSet, model: Model) -> Iterator[Finding]:
    composed_away = {ANAPHOR, *((TRACE, PRONOUN, ABSTRACTION) if grammar.composition else ())}
    uses = [
        (rule, use)
        for rule in grammar.rules
        for term in formulas(rule)
        for use in _uses(term, (), _is_open(rule, term, grammar))
        if use.name not in BUILTINS and use.name not in model.definitions and Const(use.name) not in composed_away
    ]
    entities = [each for each in islice(model.codes, _MOST_ENTITIES) if isinstance(each, str)]
    known = Speller([*model.relations, *model.propositions, *model.definitions, *model.names, *entities])
    fixes = Memo[str, str](lambda name: known.fix(name, f"add {name} to the world, or %define it"))
    clashes = [(rule, use, _clash(use, model)) for rule, use in uses]
    # Readings that do not suit a world are passed over, so a word needs only one entry that does.
    unsuited = {(id(rule), use.name) for rule, use, clash in clashes if clash}
    served: set[tuple[object, str | None]] = {
        (rule.rhs, use.name)
        for rule, use in uses
        if (id(rule), use.name) not in unsuited and (use.given or use.name not in model.relations)
    }
    faulty = {id(rule) for rule, use, clash in clashes if clash and model.knows(use.name)}
    served |= {(rule.rhs, None) for rule, _ in uses if id(rule) not in faulty}  # by another line of its family
    for rule, (name, given, eventful, _), clash in clashes:
        if not model.knows(name):
            message = f"'{model.name}' has no {'predicate' if given else 'name'} '{name}'"
            yield warning("world", pointing(rule.place, name), name, message, fixes[name])
        elif clash and (rule.rhs, name) not in served and not (rule.template and (rule.rhs, None) in served):
            arguments = counted(given - eventful, "argument") + (" besides its event" if eventful else "")
            message = f"'{name}' is given {arguments}, but in '{model.name}' it {clash}"
            yield error("arity", pointing(rule.place, name), name, message, "change the meaning or the world")


def _clash(use: _Use, model: Model) -> str | None:
    """What a name is in the world, if that does not suit its use."""
    related, plain = use.name in model.relations, use.given - use.eventful
    if not related and use.name in model.propositions:
        return "takes none" if plain else None
    if not related:
        return "is an entity" if use.given else None
    arities = model.arities(use.name)
    with_event = model.knows("event") and use.given in arities
    suits = not arities or with_event or plain in arities or (use.open and max(arities) > use.given)
    return None if suits else f"takes {' or '.join(map(str, arities))}"
