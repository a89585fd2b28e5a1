"""The act that a sentence performs, its content, and whether it is in order.

The literal force comes from the derivation. An indirect act is a convention of usage (Morgan 1978): it hangs on
the words and on the meaning alike. Classes and felicity conditions are Searle's (1969, 1975).

Cost: one regular expression for each convention of the sentence's force, and a match for each that is heard in it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pragmatics.acts.conventions import CONTENT, RESULT, Convention, Conventions, conventions_of
from pragmatics.acts.patterns import filled
from semparse import Context, Reading, Term, UnknownNameError
from semparse.grammar.tokens import STOPS
from semparse.logic import App, Const, operator
from semparse.semantics.reading import Felicity, Illocution

if TYPE_CHECKING:
    from semparse.world import Model

_Content = tuple[Term, Term]  # plain and eventful


def speech_act(reading: Reading, context: Context) -> Iterator[Reading]:
    """Unmarked, a lambda asks what satisfies it, and the rest state. The first convention that fits overrules that."""
    declared = conventions_of(context.grammar) if context.grammar else Conventions()
    force = reading.force or ("question" if operator(reading.assertion) == "lambda" else "statement")
    act, content, words = force, (reading.formula, reading.eventful), spoken(reading.tokens)
    for convention in declared.by_force.get(force, ()):
        if convention.heard_in(words) and (found := _content(convention, content, declared, context)):
            act, content = convention.outcome, found
            break
    felicity = tuple(_felicity(act, content, declared, context.world))
    yield replace(reading, act=act, illocution=Illocution(force, declared.classes.get(act), *content, felicity))


def spoken(tokens: Sequence[str]) -> str:
    """The words as a convention hears them: in lower case, without commas or a final stop."""
    return " ".join([token for token in tokens if token != ","]).lower().rstrip(STOPS + " ")


def value_in(world: Model | None, formula: Term) -> bool | None:
    """None if the world does not have the formula's words, or gives it no truth value."""
    if world is None:
        return None
    match formula:
        case App(Const(name)) if not world.knows(name):  # the usual case, which needs no evaluator
            return None
    from semparse.world import evaluate

    try:
        value = evaluate(world, formula).value
    except UnknownNameError:
        return None
    return value if isinstance(value, bool) else None


def _content(convention: Convention, meaning: _Content, declared: Conventions, context: Context) -> _Content | None:
    means = convention.patterns["means"]
    found = declared.rewritten(means, *meaning) if means else meaning
    if not found or not convention.suits(found[1], declared.strict):
        return None
    for given in convention.patterns["given"]:
        plain, eventful = (filled(given.formula, {CONTENT: each}) for each in found)
        prover, ground = context.prover, context.ground
        if not (value_in(context.world, plain) or (prover and ground and prover.entails(ground, eventful))):
            return None
    return found


def _felicity(act: str, content: _Content, declared: Conventions, world: Model | None) -> Iterator[Felicity]:
    requirements = declared.felicity.get(act, ())
    known = {CONTENT: content}
    if any(RESULT in each.holes for each in requirements) and (
        result := declared.rewritten(declared.results, *content)
    ):
        known[RESULT] = result
    for each in requirements:
        if all(hole in known for hole in each.holes):
            forms = each.pattern.formula, each.pattern.template or each.pattern.formula
            plain, eventful = (filled(forms[at], {hole: known[hole][at] for hole in each.holes}) for at in (0, 1))
            yield Felicity(each.kind, each.gloss, plain, eventful, value_in(world, plain))
