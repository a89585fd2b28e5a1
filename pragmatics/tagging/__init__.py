"""Dialogue acts in free talk, learnt from a table of labelled turns. scikit-learn is in the `acts` extra."""

from pragmatics.tagging.model import Tag, Tagger, load_tagger
from pragmatics.tagging.scores import LabelScore, TaggingScores, score
from pragmatics.tagging.table import Turn, read_turns
from pragmatics.tagging.training import METHODS, hold_out, train

__all__ = [
    "METHODS",
    "LabelScore",
    "Tag",
    "Tagger",
    "TaggingScores",
    "Turn",
    "hold_out",
    "load_tagger",
    "read_turns",
    "score",
    "train",
]
