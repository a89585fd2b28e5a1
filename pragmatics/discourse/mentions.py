"""Mentions: each noun phrase's words, number and grammatical role, which a derivation shows and a formula does not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pragmatics.discourse.declarations import Anaphor, Declarations
from semparse.chart import Derivation
from semparse.logic import Const, Op, Term, apply, operator
from semparse.logic.terms import Span

PRONOUNS = ("pronoun", "plural")


class Mention(NamedTuple):
    span: Span
    words: str
    meaning: Term
    plural: bool = False
    subject: bool = False
    definite: bool = False
    oblique: bool = False
    preposed: Span | None = None  # the clause that it is in, if that is put before its main clause
    reflexive: bool = False


class SyntaxIndex:
    """The noun phrases and clauses of one sentence, and the nodes that bring its anaphors."""

    def __init__(self, derivation: Derivation, tokens: Sequence[str], declared: Declarations) -> None:
        self.derivation, self.tokens = derivation, tokens
        self.sites: list[tuple[Derivation, Anaphor]] = []
        spans: dict[str, set[Span]] = defaultdict(set, clause={span_of(derivation)})
        found: dict[Span, Mention] = {}
        for node in derivation.nodes():
            span, meaning = (node.start, node.end), node.meaning
            patterns = declared.phrases.matching[node.category]
            if lines := [each.line for each in patterns]:
                if meaning and (adapter := next((each.adapter for each in patterns if each.adapter), None)):
                    meaning = apply(adapter, meaning)
                for line in lines:
                    spans[line].add(span)
                if meaning and ("singular" in lines or "plural" in lines):
                    found = {at: each for at, each in found.items() if each.meaning != meaning or not covers(at, span)}
                    found[span] = Mention(span, self.words(span), meaning, "singular" not in lines)
            if node.step.rule and node.step.meaning:
                self.sites += [(node, anaphor) for anaphor in declared.inside[node.step.meaning]]
        for node, anaphor in self.sites:
            if anaphor.kind in PRONOUNS:
                span = span_of(node)
                found[span] = Mention(span, self.words(span), anaphor.term, anaphor.kind == "plural")
        self.clauses, phrases = spans["clause"], sorted(found, key=lambda span: (span[0], -span[1]))
        subjects = {next((span for span in phrases if covers(clause, span)), None) for clause in self.clauses}
        self.phrases = [
            found[span]._replace(
                subject=span in subjects,
                definite=span in spans["definite"],
                oblique=any(covers(each, span) for each in spans["oblique"]),
                preposed=max((each for each in spans["preposed"] if covers(each, span)), default=None),
                reflexive=any(covers(each, span) for each in spans["reflexive"]),
            )
            for span in phrases
        ]
        self.names = {each.meaning for each in self.phrases if type(each.meaning) is Const}
        never = set(map(Const, declared.phrases.names["never"]))
        self.mentions = [each for each in self.phrases if each.meaning not in never]

    def words(self, span: Span) -> str:
        return " ".join(self.tokens[slice(*span)]).strip(" ,")

    def within(self, span: Span) -> Iterator[Mention]:
        return (each for each in self.mentions if covers(span, each.span))

    def subject_of(self, span: Span) -> Mention | None:
        """The subject of the smallest clause round a span."""
        clause = min((each for each in self.clauses if covers(each, span)), key=lambda each: each[1] - each[0])
        return next((each for each in self.phrases if covers(clause, each.span)), None)

    def in_subject(self, span: Span) -> bool:
        return any(each.subject and covers(each.span, span) for each in self.phrases)


def span_of(node: Derivation) -> Span:
    return node.start, node.end


def covers(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def outermost(mentions: Sequence[Mention]) -> list[Mention]:
    return [each for each in mentions if sum(covers(other.span, each.span) for other in mentions) == 1]


def is_list(mention: Mention) -> bool:
    """Whether it is phrases joined by a conjunction."""
    mark = mention.meaning
    return mention.plural and type(mark) is Op and operator(getattr(mark.args[0], "body", mark)) == "and"
