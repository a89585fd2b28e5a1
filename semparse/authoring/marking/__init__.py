"""Marks answers to exercises in logic, by what they mean and not by how they are written."""

from semparse.authoring.marking.answers import Submission, read_answers
from semparse.authoring.marking.exercises import Exercises, read_exercises
from semparse.authoring.marking.marker import Mark, Marker

__all__ = ["Exercises", "Mark", "Marker", "Submission", "read_answers", "read_exercises"]
