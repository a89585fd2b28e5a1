"""Grammars from treebanks, weights from sentences or answers, and the scores of both."""

from semparse.learn.answers import Example, factors_text, learn_answers
from semparse.learn.em import Likelihood, Sentence, learn_sentences, likelihood
from semparse.learn.induction import learn_treebank
from semparse.learn.parameters import Parameters, read_parameters
from semparse.learn.parseval import Summary, parseval
from semparse.learn.treebank import read_parses, read_treebank, read_trees
from semparse.learn.writer import grammar_text

__all__ = [
    "Example",
    "Likelihood",
    "Parameters",
    "Sentence",
    "Summary",
    "factors_text",
    "grammar_text",
    "learn_answers",
    "learn_sentences",
    "learn_treebank",
    "likelihood",
    "parseval",
    "read_parameters",
    "read_parses",
    "read_treebank",
    "read_trees",
]
