"""A simulated user (Schatzmann et al. 2007), who has goals as formulas, and only the grammar to pursue them with.

The goals are drawn from a world, which also says what the right replies are. So a goal that is not reached shows a
fault somewhere between the words and the answer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from pragmatics.conversation.conversation import Conversation
from semparse import Layer, SemparseError, World
from semparse.logic import Const, Term, read_formula

_TRIES = 3  # wordings of one goal
_MOST_DRAWS = 200  # in a row that the grammar has no words for

# With a kind N, a property P, a relation R, and names a and b.
_QUESTIONS = (
    "{P}({a})", "{R}({a},{b})", r"\x.{P}(x)", r"\x.{R}(x,{b})", r"\x.{R}({a},x)", r"\x.({N}(x) & {P}(x))",
    r"\x.({N}(x) & {R}({a},x))", "all x.({N}(x) -> {P}(x))", "exists x.({N}(x) & {P}(x))",
    "exists x.({N}(x) & {R}({a},x))", "{P}(iota x.{N}(x))", r"count(\x.({N}(x) & {P}(x)))",
)  # fmt: skip
_CLAIMS = ("{P}({a})", "-{P}({a})", "{R}({a},{b})", "-exists x.({N}(x) & {P}(x))", "all x.({N}(x) -> {R}(x,{b}))")


class Pursuit(NamedTuple):
    goal: Term
    force: str  # a question is to be answered rightly, and a statement to be accepted only if it is true
    expected: object  # the goal's value in the world
    exchanges: list[tuple[str, str]]  # what was said, and the reply
    reached: bool


def simulate(conversation: Conversation, layers: Sequence[Layer], goals: int, seed: int = 0) -> Iterator[Pursuit]:
    """The goals are pursued one after another in the one conversation."""
    if not (world := conversation.world):
        raise SemparseError("a simulated user needs a world, to draw its goals from")
    if world.has_tables:
        raise SemparseError("a simulated user needs a world of facts, and not of tables")
    drawn, pursued, wordless = _goals(world, Random(seed)), 0, 0
    while pursued < goals and wordless < _MOST_DRAWS:
        goal, force = next(drawn)
        try:
            expected, first = world.evaluate(goal), conversation.grammar.realise(goal, force=force, layers=layers)
        except SemparseError:
            wordless += 1
            continue
        exchanges: list[tuple[str, str]] = []
        reached = _attempt(conversation, first[0], force, expected, exchanges)
        others = [] if reached else conversation.grammar.realise(goal, _TRIES, force=force, layers=layers)[1:]
        reached = reached or any(_attempt(conversation, each, force, expected, exchanges) for each in others)
        yield Pursuit(goal, force, expected, exchanges, reached)
        pursued, wordless = pursued + 1, 0
    if not pursued:
        raise SemparseError(f"the grammar has no words for any of {_MOST_DRAWS} goals drawn from this world")


def _attempt(
    conversation: Conversation, sentence: str, force: str, expected: object, exchanges: list[tuple[str, str]]
) -> bool:
    try:
        turn = conversation.say(sentence)
    except SemparseError as error:
        exchanges.append((sentence, str(error)))
        return False
    exchanges.append((sentence, turn.reply))
    if expected is None:  # a presupposition fails, and that is to be pointed out
        return turn.outcome in ("corrected", "rejected", "incomplete")
    if force == "statement":
        return turn.outcome == ("accepted" if expected else "rejected")
    return turn.outcome == "answered" and turn.answer == expected


def _goals(world: World, random: Random) -> Iterator[tuple[Term, str]]:
    model = world.model
    facts = {name: rows for name in sorted(model.relations) if (rows := model.facts(name))}
    named = {name: rows for name, rows in facts.items() if all(type(each) is str for row in rows for each in row)}
    properties, relations = ([name for name, rows in named.items() if len(rows[0]) == arity] for arity in (1, 2))
    if not properties:
        raise SemparseError(f"'{model.name}' has no property of named things, to draw goals from")
    shapes = [(each, "question") for each in _QUESTIONS] + [(each, "statement") for each in _CLAIMS]
    shapes = [(shape, force) for shape, force in shapes if relations or "{R}" not in shape]
    while True:
        (shape, force), kind, other = random.choice(shapes), random.choice(properties), random.choice(properties)
        relation = random.choice(relations) if "{R}" in shape else other
        # Names are drawn from the facts, so that many goals are true.
        a, b = (random.choice(named[random.choice([relation, kind])]) for _ in "ab")
        values = {"N": kind, "P": other, "R": relation, "a": a[0], "b": b[-1]}
        if kind != other:
            yield read_formula(shape.format_map({key: Const(str(name)) for key, name in values.items()})), force
