"""A grammar and semantics engine: sentence → derivation → logical form → value in a world."""

from semparse.api import Answer, Grammar, KnowledgeBase, Parse, ParseTree, Reasoner, World, load_grammar, load_world
from semparse.errors import AmbiguityError, LimitError, SemparseError, SourceError, UnknownNameError, UnknownWordError
from semparse.limits import with_limits
from semparse.logic import Term, read_formula, show
from semparse.semantics import Annotation, Context, Layer, Reading
from semparse.tree import Tree

__all__ = [
    "AmbiguityError",
    "Annotation",
    "Answer",
    "Context",
    "Grammar",
    "KnowledgeBase",
    "Layer",
    "LimitError",
    "Parse",
    "ParseTree",
    "Reading",
    "Reasoner",
    "SemparseError",
    "SourceError",
    "Term",
    "Tree",
    "UnknownNameError",
    "UnknownWordError",
    "World",
    "load_grammar",
    "load_world",
    "read_formula",
    "show",
    "with_limits",
]
