"""Pragmatic layers over semparse's readings: what a speaker takes for granted, and does."""

from pragmatics.acts import speech_act
from pragmatics.discourse import anaphora
from pragmatics.implicature import implicatures
from pragmatics.presupposition import presuppositions
from semparse import Layer

LAYERS: tuple[Layer, ...] = (anaphora, presuppositions, implicatures, speech_act)
"""The layers that the command line uses, in order."""

__all__ = ["LAYERS", "anaphora", "implicatures", "presuppositions", "speech_act"]
