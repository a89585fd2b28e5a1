"""The few objects that users hold. They parse, evaluate and draw themselves."""

from semparse.api.entailment import Reasoner
from semparse.api.grammar import Grammar, Parse, ParseTree, load_grammar
from semparse.api.knowledge import KnowledgeBase
from semparse.api.world import Answer, World, load_world

__all__ = [
    "Answer",
    "Grammar",
    "KnowledgeBase",
    "Parse",
    "ParseTree",
    "Reasoner",
    "World",
    "load_grammar",
    "load_world",
]
