"""Schema linking: from a meaning with a question's words in it to frames over a catalog's tables, best first."""

from semparse.query.linking import calculations, clauses, comparisons, conditions, connectives, figures, nouns, whole
from semparse.query.linking.linker import LinkContext, Linker

__all__ = [
    "LinkContext",
    "Linker",
    "calculations",
    "clauses",
    "comparisons",
    "conditions",
    "connectives",
    "figures",
    "nouns",
    "whole",
]
