"""Pragmatic layers over semparse's readings: what a speaker takes for granted, and does."""

from typing import TYPE_CHECKING

from pragmatics.acts import speech_act
from pragmatics.discourse import anaphora, licensing
from pragmatics.implicature import implicatures
from pragmatics.presupposition import presuppositions
from semparse import Layer

if TYPE_CHECKING:
    from pragmatics.conversation import Conversation

LAYERS: tuple[Layer, ...] = (licensing, anaphora, presuppositions, implicatures, speech_act)
"""The layers that the command line uses, in order."""

__all__ = ["LAYERS", "Conversation", "anaphora", "implicatures", "licensing", "presuppositions", "speech_act"]


def __getattr__(name: str) -> object:
    """A conversation needs the prover, which `parse` should not wait for."""
    if name != "Conversation":
        raise AttributeError(f"module 'pragmatics' has no attribute '{name}'")
    from pragmatics.conversation import Conversation

    return Conversation
