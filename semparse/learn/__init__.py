"""Grammars from treebanks, weights from sentences or answers, and the scores of both."""

from semparse.learn.answers import Example, Fit, factors_text, learn_answers
from semparse.learn.attempts import read_parses
from semparse.learn.em import Estimate, learn_sentences
from semparse.learn.induction import learn_treebank
from semparse.learn.likelihood import Likelihood, Sentence, likelihood
from semparse.learn.parameters import Parameters, read_parameters
from semparse.learn.parseval import Scores, SentenceScore, Summary, parseval
from semparse.learn.treebank import read_treebank, read_trees
from semparse.learn.writer import grammar_text

__all__ = [
    "Estimate",
    "Example",
    "Fit",
    "Likelihood",
    "Parameters",
    "Scores",
    "Sentence",
    "SentenceScore",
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
