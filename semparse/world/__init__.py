"""Worlds: their data, their readers, and the value of a formula in one."""

from semparse.world.evaluation import Verdict, evaluate
from semparse.world.failure import Failure
from semparse.world.json_reader import model_from_json
from semparse.world.model import Model
from semparse.world.reader import WORLD_SUFFIXES, read_valuation, read_world

__all__ = [
    "WORLD_SUFFIXES",
    "Failure",
    "Model",
    "Verdict",
    "evaluate",
    "model_from_json",
    "read_valuation",
    "read_world",
]
