"""Pragmatic layers over semparse's readings: what a speaker takes for granted, and does."""

from pragmatics.acts import speech_act
from pragmatics.discourse import anaphora
from pragmatics.presupposition import presuppositions
from semparse import Layer

LAYERS: tuple[Layer, ...] = (anaphora, presuppositions, speech_act)
"""The layers that the command line uses, in order."""

__all__ = ["LAYERS", "anaphora", "presuppositions", "speech_act"]
