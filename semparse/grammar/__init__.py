"""Grammars as data: rules, categories, features and the vocabulary, and the readers of their files."""

from semparse.grammar.categories import show_category
from semparse.grammar.loader import read_category, read_rules, read_rules_text
from semparse.grammar.normal_form import spelt_out
from semparse.grammar.rules import Rule, Word
from semparse.grammar.ruleset import RuleSet
from semparse.grammar.tokens import Vocabulary

__all__ = [
    "Rule",
    "RuleSet",
    "Vocabulary",
    "Word",
    "read_category",
    "read_rules",
    "read_rules_text",
    "show_category",
    "spelt_out",
]
