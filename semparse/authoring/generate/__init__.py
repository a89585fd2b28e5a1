"""From a grammar to its sentences: all of them in order, some at random, or a word at a time."""

from semparse.authoring.generate.continuation import next_words
from semparse.authoring.generate.listing import sentences
from semparse.authoring.generate.meanings import statements, with_value
from semparse.authoring.generate.sampling import PartialSamples, samples
from semparse.chart.diagnosis.usage import is_wide

__all__ = ["PartialSamples", "is_wide", "next_words", "samples", "sentences", "statements", "with_value"]
