"""Worlds: their data, their readers, and the value of a formula in one."""

from semparse.world.answering import Verdict, evaluate, support
from semparse.world.failure import Failure
from semparse.world.json_reader import model_from_json
from semparse.world.model import Model
from semparse.world.reader import WORLD_SUFFIXES, find_world, read_valuation, read_world
from semparse.world.schema import Schema, TableRecord

__all__ = [
    "WORLD_SUFFIXES",
    "Failure",
    "Model",
    "Schema",
    "TableRecord",
    "Verdict",
    "evaluate",
    "find_world",
    "model_from_json",
    "read_valuation",
    "read_world",
    "support",
]
