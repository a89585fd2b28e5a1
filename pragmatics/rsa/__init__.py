"""Rational Speech Acts: listeners and speakers who reason about each other."""

from pragmatics.rsa.agent import Agent
from pragmatics.rsa.files import load_game
from pragmatics.rsa.game import Game

__all__ = ["Agent", "Game", "load_game"]
