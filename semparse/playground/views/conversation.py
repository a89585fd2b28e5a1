"""A conversation. The page sends all its lines each time, so that one outlasts its worker and follows each edit."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, Protocol

from semparse.api import Grammar, World
from semparse.errors import SemparseError
from semparse.playground.requests import Json
from semparse.playground.views.wording import spelt
from semparse.semantics import Layer


class Interlocutor(Protocol):
    """What the page needs of `pragmatics.Conversation`, which the engine cannot import."""

    @property
    def ground(self) -> Sequence[Any]: ...
    @property
    def questions(self) -> Sequence[str]: ...
    def say(self, sentence: str) -> Any: ...
    def undo(self) -> object: ...


class Converse(Hashable, Protocol):
    def __call__(self, grammar: Grammar, world: World | None, *, layers: Sequence[Layer]) -> Interlocutor: ...


class Transcript:
    def __init__(self, converse: Converse, grammar: Grammar, world: World | None, layers: Sequence[Layer]) -> None:
        self._grammar, self._conversation = grammar, converse(grammar, world, layers=layers)
        self._turns: list[Json] = []

    def record(self, lines: Sequence[str]) -> Json:
        """Takes back the turns that are no longer there, and says the new ones."""
        conversation, turns = self._conversation, self._turns
        said = [each for line in lines for each in self._grammar.sentences(line) or [line]]
        while [turn["said"] for turn in turns] != said[: len(turns)]:
            if "error" not in turns.pop():
                conversation.undo()
        for sentence in said[len(turns) :]:
            turns.append({"said": sentence} | self._turn(sentence))
        ground = [
            {"turn": each.turn, "text": spelt(each.shown.removeprefix(each.said).strip())}
            for each in conversation.ground
        ]
        return {"turns": list(turns), "ground": ground, "questions": list(conversation.questions)}

    def _turn(self, sentence: str) -> Json:
        try:
            turn = self._conversation.say(sentence)
        except SemparseError as error:
            return {"error": str(error)}
        flags = [f"{each.maxim}: {each.reason}" for each in turn.flags if each.reason not in turn.reply]
        fields = {name: getattr(turn, name) for name in ("number", "act", "outcome", "reply", "basis", "notes")}
        return fields | {"formula": "" if turn.reading.question else spelt(turn.reading), "flags": flags}
