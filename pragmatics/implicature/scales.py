"""Reads a grammar's `%scale` lines: meanings in order of strength (Horn 1972). docs/pragmatics.md has their form."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from pragmatics.relevance import cached_per_grammar
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import LAYERS
from semparse.grammar import RuleSet
from semparse.grammar.meanings import MeaningReader
from semparse.logic import App, Bind, Const, Term, Var, is_lambda, operator


class Member(NamedTuple):
    """A meaning on a scale. If it has words, it is on the scale only where one of them brings it."""

    meaning: Term
    words: frozenset[str] = frozenset()
    weakest: Term | None = None  # of those below it on the first scale that has any
    stronger: Term | None = None  # the next one up
    counts: bool = False  # its first argument is a number, and the next number makes it stronger


def head(term: Term) -> str | None:
    """The predicate, connective or quantifier that a meaning applies."""
    while is_lambda(term):
        term = term.body
    term = term.function if type(term) is App else term
    return term.name if type(term) is Const else operator(term)


@cached_per_grammar
def scales(grammar: RuleSet) -> dict[str | None, list[Member]]:
    """The members of all its scales, by their heads."""
    found: dict[str | None, list[Member]] = defaultdict(list)
    meanings = MeaningReader()
    for directive in grammar.declarations:
        if directive.name == "scale":
            for member in _scale(directive.parse()[0], meanings):
                mates = found[head(member.meaning)]
                reversed_already = any(each.weakest and each.meaning == member.meaning for each in mates)
                mates.append(member._replace(weakest=None) if reversed_already else member)
    found.pop(None, None)  # such a meaning is only ever an alternative
    return dict(found)


def _scale(tree: SyntaxNode, meanings: MeaningReader) -> list[Member]:
    rungs = [_rung(node, meanings) for node in tree.find_all("rung")]
    if tree.find("COUNTING"):
        return [each._replace(counts=True) for each in rungs[0]]
    terms: list[Term | None] = [*[rung[0].meaning for rung in rungs], None]
    return [
        each._replace(weakest=terms[0] if at else None, stronger=terms[at + 1])
        for at, rung in enumerate(rungs)
        for each in rung
    ]


def _rung(node: SyntaxNode, meanings: MeaningReader) -> list[Member]:
    """A `{meaning}`, perhaps after its words; or the names of one-place predicates that are equally strong."""
    words = [token.text for token in node.find_all("MEMBER")]
    if meaning := meanings.braced(node):
        return [Member(meaning, frozenset(map(str.casefold, words)))]
    if not all(map(LAYERS.pattern("NAME").fullmatch, words)):
        raise node.error("expected a {meaning}, since these words are not all names")
    return [Member(Bind("lambda", App(Const(each), (Var(0),)))) for each in words]
