"""What an utterance lacks, and the ways in which a short reply may complete it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pragmatics.acts import Conventions
from pragmatics.acts.layer import spoken
from pragmatics.conversation.turns import Gap
from pragmatics.discourse.declarations import declarations
from semparse import Reading
from semparse.grammar import RuleSet
from semparse.logic import Bind, subterms
from semparse.semantics import trigger_words


def lacking(reading: Reading, declared: Conventions) -> Gap | None:
    """The first part that the grammar says a request needs, and this one lacks."""
    if reading.illocution and reading.illocution.kind == "directive" and reading.act != "question":
        for need in declared.lacks:
            if need.heard_in(spoken(reading.tokens)) and need.suits(reading.illocution.eventful, declared.strict):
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
