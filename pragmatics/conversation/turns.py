"""A turn, and the information state after it. Neither is changed once made, so to undo is to go back."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pragmatics.conversation.common_ground import GroundEntry
from pragmatics.conversation.transcript import SavedTurn
from semparse import Reading, show
from semparse.semantics import LogicalForm


class Flag(NamedTuple):
    """A breach of one of Grice's maxims, or an act that is out of order."""

    maxim: str  # quality, quantity, relation or manner; or else presupposition or felicity
    reason: str


@dataclass(frozen=True)
class ConversationTurn:
    """`answer` is True, False, a number, a list, or None where there is no question or the answer is not known."""

    number: int
    said: str
    outcome: str  # accepted, answered, incomplete, corrected, rejected or refused
    reply: str
    reading: Reading | None = field(repr=False)  # None for a replayed turn that can no longer be read
    answer: object = None
    flags: tuple[Flag, ...] = ()
    basis: tuple[str, ...] = ()  # what the answer rests on
    notes: tuple[str, ...] = ()  # what was guessed, filled in, or left undecided
    replayed: SavedTurn | None = field(default=None, repr=False)

    @property
    def act(self) -> str | None:
        return self.reading.act if self.reading else None

    @property
    def saved(self) -> SavedTurn:
        """As a transcript has it. A replayed turn stays as it first went."""
        formula = show(self.reading.formula, "ascii") if self.reading else ""
        return self.replayed or SavedTurn(self.said, self.outcome, self.reply, formula)

    def __str__(self) -> str:
        return self.reply


class OpenQuestion(NamedTuple):
    """A question under discussion."""

    said: str
    form: LogicalForm
    immediate: bool = True  # no statement has come since

    def repeats(self, other: OpenQuestion) -> bool:
        return (self.form.plain, self.form.eventful) == (other.form.plain, other.form.eventful)


class Clarification(NamedTuple):
    """A clarification request. The reply goes in place of some words of the utterance, or after one of `joins`."""

    tokens: tuple[str, ...]
    asks: str
    words: tuple[str, ...] = ()
    joins: tuple[str, ...] = ()


class InformationState(NamedTuple):
    ground: tuple[GroundEntry, ...] = ()
    earlier: tuple[Reading, ...] = ()
    questions: tuple[OpenQuestion, ...] = ()  # those that are open, the latest last
    clarification: Clarification | None = None
    query: Reading | None = None  # the last question that tables answered


def as_said(tokens: str, said: str) -> str:
    """Some tokens, with only the spaces between them that the sentence had."""
    found = re.search(" ?".join(f"({re.escape(each)})" for each in tokens.split()), said, re.IGNORECASE)
    if not found or not tokens:
        return tokens
    first, *rest = tokens.split()
    return first + "".join(said[found.end(at) : found.start(at + 1)] + each for at, each in enumerate(rest, 1))
