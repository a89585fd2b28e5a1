"""From what is said to its likeliest readings. A short reply is heard as what it comes to."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from pragmatics.acts import Conventions
from pragmatics.conversation.answers import is_polar
from pragmatics.conversation.gaps import completions, lacking
from pragmatics.conversation.knowledge import Knowledge, words_of
from pragmatics.conversation.turns import Gap, State
from semparse import Context, Grammar, Layer, Parse, Reading, SemparseError, Term
from semparse.api.grammar import NoParseError
from semparse.grammar.tokens import STOPS
from semparse.logic import Const, Op, substitute
from semparse.logic.shapes import leading_lambdas
from semparse.semantics import LogicalForm

MAX_READINGS, ODDS = 3, 3
"""A reading is a rival to the best if it is among so many, and at most so many times less likely."""

_ASKED = Const("asked")
_MAX_FITTED = 50  # the readings that are tried against tables
_TRAILING = 3  # how many idle words may follow the place of a missing part


class Heard(NamedTuple):
    """A whole sentence, and its readings, best first."""

    said: str
    readings: list[Reading]


class Hearer:
    def __init__(self, grammar: Grammar, layers: Sequence[Layer], knowledge: Knowledge, declared: Conventions) -> None:
        self.grammar, self.layers, self.knowledge, self.declared = grammar, layers, knowledge, declared

    def hear(self, said: str, state: State) -> Heard:
        parse = self._parse(said)
        heard = Heard(said, self._likeliest(parse, state))
        if not heard.readings or (len(said.split()) == 1 and heard.readings[0].force == "command"):  # or is it a noun?
            heard = self._completed(said, parse.tokens, state) or self._fragment(said, state) or heard
        if not heard.readings and not parse:
            if self.declared.fragments and self._parse(said, self.declared.fragments):
                raise SemparseError("this is a short answer, but no question is waiting for one")
            raise NoParseError(parse)
        if not heard.readings:
            raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")
        if not heard.readings[0].illocution:
            raise SemparseError("a conversation needs the layer `speech_act`")
        self.knowledge.notes += filter(None, [parse.liberties])
        return self._polar(said, heard.readings[0], state) or heard

    def _parse(self, sentence: str | Sequence[str], root: str | None = None) -> Parse:
        return self.grammar.parse(sentence, root=root, world=self.knowledge.world)

    def _likeliest(self, parse: Parse, state: State) -> list[Reading]:
        knowledge = self.knowledge
        if (bare := next(parse.readings(), None)) is None:
            return []
        knowledge.poser.meet(bare)
        ground, links = (
            tuple(each.formula for each in knowledge.near(state.ground, bare.eventful)),
            knowledge.linker.either,
        )
        asked = (each.eventful for each in state.questions if is_polar(each.eventful))
        questions = tuple(each for each in asked if links(each).meet(links(bare.eventful)))
        context = Context(prover=knowledge.prover, ground=ground, questions=questions, earlier=state.earlier)
        readings = parse.readings(self.layers, knowledge.world, context)
        found = list(islice(readings, MAX_READINGS))
        if found and (fitted := self._fitted(found[0], chain(found, readings), state)):
            return [fitted]
        return [each for each in found if _rivals(each, found[0])]

    def _fitted(self, best: Reading, readings: Iterable[Reading], state: State) -> Reading | None:
        """The reading that tables answer, as for `ask`, unless it has a word that only the talk has given a use."""
        world = self.knowledge.world
        if not world or world.model.schema is None or best.act not in ("question", "statement"):
            return None
        foreign = {name for name in words_of(best.formula) if not world.model.knows(name)}
        if any(name in foreign for each in state.ground for name, _ in each.words.predicates):
            return None
        try:
            reading = next(world.answers(islice(readings, _MAX_FITTED))).reading
        except SemparseError:
            return None
        act = reading.illocution
        return (
            replace(reading, illocution=act._replace(content=reading.formula))
            if act and reading.act == best.act
            else None
        )

    def _completed(self, said: str, reply: tuple[str, ...], state: State) -> Heard | None:
        """A noun phrase is first tried with a joining word. The reply's capital may be only that of its place."""
        if not (gap := state.gap) or not (part := tuple(each for each in reply if each not in STOPS)):
            return None
        lower = (part[0].lower(), *part[1:])
        nominal, end = bool(self.declared.fragments and self._parse(said, self.declared.fragments)), self._end(gap)
        for each in dict.fromkeys([lower, part] if self.grammar.vocabulary.lists(lower[0]) else [part, lower]):
            for tokens in completions(gap, each, end, nominal):
                readings = self._likeliest(self._parse(tokens), state)
                left = readings and lacking(readings[0], self.grammar.rules)
                if readings and (gap.words or not left or left.asks != gap.asks):
                    whole = re.sub(r" (?=[^\w\s])", "", " ".join(tokens))
                    self.knowledge.notes.append(f'taken as "{whole}"')
                    return Heard(whole, readings)
        return None

    def _end(self, gap: Gap) -> int:
        """Where the words end that add to the meaning, as a final "please" does not."""
        meanings = (next(self._parse(gap.tokens[:at]).readings(), None) for at in range(len(gap.tokens), 0, -1))
        whole, end = next(meanings), len(gap.tokens)
        for at, each in enumerate(islice(meanings, _TRAILING), 1):
            end = len(gap.tokens) - at if whole and each and each.formula == whole.formula else end
        return end

    def _fragment(self, said: str, state: State) -> Heard | None:
        """A phrase as the answer to a wh-question that has just been left open."""
        asked = next((each for each in state.questions if each.pressing and leading_lambdas(each.eventful) == 1), None)
        if asked and self.declared.fragments:
            for reading in self._likeliest(self._parse(said, self.declared.fragments), state):
                plain = substitute(reading.formula, {_ASKED: asked.plain})
                eventful = substitute(reading.eventful, {_ASKED: asked.eventful})
                return Heard(f"{asked.said} {said}", [_statement(reading, plain, eventful)])
        return None

    def _polar(self, said: str, reading: Reading, state: State) -> Heard | None:
        """Agreement or denial as the answer to a question that has just been left open."""
        for asked in state.questions[-1:] if reading.act in ("agreement", "denial") and not state.gap else ():
            if asked.pressing and is_polar(asked.eventful):
                forms = [
                    Op("not", (each,)) if reading.act == "denial" else each for each in (asked.plain, asked.eventful)
                ]
                return Heard(f"{asked.said} {said}", [_statement(reading, *forms)])
        return None


def _statement(reading: Reading, plain: Term, eventful: Term) -> Reading:
    assert reading.illocution
    act = reading.illocution._replace(kind="assertive", content=plain, eventful=eventful, felicity=())
    reading = replace(reading, form=LogicalForm.of(plain, eventful), implicatures=())
    return replace(reading, force="statement", act="statement", illocution=act)


def _rivals(other: Reading, best: Reading) -> bool:
    """An antecedent that is further back than the best one is no rival."""
    close = best.logprob is None or other.logprob is None or best.logprob - other.logprob <= math.log(ODDS)
    far, near = (max((each.back for each in reading.resolutions), default=0) for reading in (other, best))
    return close and far <= near and other.act == best.act
