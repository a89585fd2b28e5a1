"""What an utterance lacks, and the ways in which a short reply may complete it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pragmatics.acts import conventions_of
from pragmatics.acts.conventions import Pattern
from pragmatics.acts.layer import spoken
from pragmatics.conversation.turns import Gap
from pragmatics.discourse.declarations import declarations
from pragmatics.relevance import Oracle
from semparse import Context, Reading
from semparse.grammar import RuleSet
from semparse.logic import Bind, subterms
from semparse.semantics import trigger_words


def lacking(reading: Reading, rules: RuleSet) -> Gap | None:
    """The first part that the grammar says a request needs, and this one lacks."""
    act, declared = reading.illocution, conventions_of(rules)
    if act and act.kind == "directive" and reading.act != "question":

        def follows(proviso: Pattern) -> bool:
            condition = declared.strict.rewritten(act.eventful, proviso.formula, proviso.template)
            return bool(condition and Oracle(Context(grammar=rules)).entails([act.eventful], condition))

        for need in declared.lacks:
            suits = need.heard_in(spoken(reading.tokens)) and need.suits(act.eventful, declared.strict)
            if suits and all(map(follows, need.patterns["provided"])):
                return Gap(reading.tokens, need.outcome, joins=tuple(need.joins))
    return None


def unresolved(reading: Reading, rules: RuleSet) -> str | None:
    """The first pronoun that nothing was found for."""
    anaphors = declarations(rules).anaphors
    for part in subterms(reading.formula):
        if type(part) is Bind and part.origin and part in anaphors:
            return trigger_words(reading, part.origin)
    return None


def completions(gap: Gap, part: Sequence[str], end: int, joined: bool) -> Iterator[tuple[str, ...]]:
    """The utterance with a part in it: in place of the unclear words, or else at `end`."""
    tokens = gap.tokens
    if size := len(gap.words):
        at = next(at for at in range(len(tokens)) if tokens[at : at + size] == gap.words)
        yield (*tokens[:at], *part, *tokens[at + size :])
        return
    for join in (*gap.joins, "") if joined else ("", *gap.joins):
        yield (*tokens[:end], *join.split(), *part, *tokens[end:])
