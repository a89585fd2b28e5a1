"""Formulas and each file language as a `.lark` grammar, read into one kind of syntax tree with positions."""

from semparse.formats.language import FileLanguage
from semparse.formats.syntax import ErrorNode, SyntaxNode

__all__ = ["ErrorNode", "FileLanguage", "SyntaxNode"]
