"""From what is said to its likeliest readings. A short reply is heard as what it comes to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from pragmatics.acts import Conventions
from pragmatics.conversation.answers import is_polar
from pragmatics.conversation.gaps import completions, lacking
from pragmatics.conversation.ground import reached
from pragmatics.conversation.knowledge import Knowledge
from pragmatics.conversation.turns import Gap, State
from semparse import Context, Grammar, Layer, Parse, Reading, SemparseError, Term
from semparse.api.entailment import NoParseError
from semparse.logic import Const, Op, substitute
from semparse.logic.partiality import is_lambda

MAX_READINGS, ODDS = 3, 3
"""A reading is a rival to the best if it is among so many, and at most so many times less likely."""

_ASKED = Const("asked")


class Hearer:
    def __init__(self, grammar: Grammar, layers: Sequence[Layer], knowledge: Knowledge, declared: Conventions) -> None:
        self.grammar, self.layers, self.knowledge, self.declared = grammar, layers, knowledge, declared

    def readings(self, said: str, state: State) -> list[Reading]:
        """At least one, best first."""
        parse = self._parse(said)
        readings = self._likeliest(parse, state)
        if not readings or (len(said.split()) == 1 and readings[0].force == "command"):  # a noun may be a verb too
            short = (state.gap and self._completed(state.gap, parse.tokens, state)) or self._fragment(said, state)
            readings = short or readings
        if not readings and not parse:
            raise NoParseError(parse.problem)
        if not readings:
            raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")
        if not readings[0].illocution:
            raise SemparseError("a conversation needs the layer `speech_act`")
        self.knowledge.notes += [f'read "{typed}" as "{meant}"' for typed, meant in parse.repairs.items()]
        return self._polar(readings[0], state) or readings

    def _parse(self, sentence: str | Sequence[str], root: str | None = None) -> Parse:
        return self.grammar.parse(sentence, root=root)

    def _likeliest(self, parse: Parse, state: State) -> list[Reading]:
        knowledge = self.knowledge
        if (bare := next(parse.readings(), None)) is None:
            return []
        knowledge.meet(bare)
        ground = tuple(each.formula for each in reached(state.ground, knowledge.linker.either(bare.eventful)))
        questions = tuple(each.eventful for each in state.questions)
        context = Context(prover=knowledge.prover, ground=ground, questions=questions, earlier=state.earlier)
        found = list(islice(parse.readings(self.layers, knowledge.world, context), MAX_READINGS))
        return [each for each in found if _rivals(each, found[0])]

    def _completed(self, gap: Gap, reply: tuple[str, ...], state: State) -> list[Reading]:
        """The reply's capital may be only that of its place."""
        lower = (reply[0].lower(), *reply[1:]) if reply else ()
        for part in dict.fromkeys([lower, reply] if lower and self.grammar.vocabulary.lists(lower[0]) else [reply]):
            for tokens in completions(gap, part):
                readings = self._likeliest(self._parse(tokens), state)
                left = readings and lacking(readings[0], self.declared)
                if readings and (gap.words or not left or left.asks != gap.asks):
                    self.knowledge.notes.append(f'taken as "{" ".join(tokens)}"')
                    return readings
        return []

    def _fragment(self, said: str, state: State) -> list[Reading]:
        """A phrase as the answer to the latest open wh-question."""
        asked = next((each for each in reversed(state.questions) if is_lambda(each.eventful)), None)
        if asked and self.declared.fragments:
            for reading in self._likeliest(self._parse(said, self.declared.fragments), state):
                plain = substitute(reading.formula, {_ASKED: asked.plain})
                return [_statement(reading, plain, substitute(reading.eventful, {_ASKED: asked.eventful}))]
        return []

    def _polar(self, reading: Reading, state: State) -> list[Reading]:
        """Agreement or denial as the answer to a question that has just been left open."""
        for asked in state.questions[-1:] if reading.act in ("agreement", "denial") and not state.gap else ():
            if asked.pressing and is_polar(asked.eventful):
                forms = (asked.plain, asked.eventful)
                return [
                    _statement(reading, *[Op("not", (each,)) if reading.act == "denial" else each for each in forms])
                ]
        return []


def _statement(reading: Reading, plain: Term, eventful: Term) -> Reading:
    assert reading.illocution
    act = reading.illocution._replace(kind="assertive", content=plain, eventful=eventful, felicity=())
    reading = replace(reading, formula=plain, eventful=eventful, marked=None, implicatures=(), strengthened=None)
    return replace(reading, force="statement", act="statement", illocution=act)


def _rivals(other: Reading, best: Reading) -> bool:
    """An antecedent that is further back than the best one is no rival."""
    close = best.logprob is None or other.logprob is None or best.logprob - other.logprob <= math.log(ODDS)
    far, near = (max((each.back for each in reading.resolutions), default=0) for reading in (other, best))
    return close and far <= near and other.act == best.act
