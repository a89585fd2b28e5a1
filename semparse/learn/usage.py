"""How often plain text uses each entry and rule of a grammar, by its best parses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from semparse.api import Grammar
from semparse.chart import Derivation
from semparse.chart.diagnosis.usage import tested_sentences
from semparse.chart.search import SHORT
from semparse.errors import SemparseError
from semparse.generate.realisation.usage import Usage


def learn_usage(grammar: Grammar, sentences: Iterable[Sequence[str]]) -> Usage:
    """From those that are short, and so likely to be parsed rightly, and from the grammar's own tests."""
    rules = grammar.rules
    if not (rules.meaning_feature or rules.lexicon or any(rule.meaning for rule in rules.rules)):
        raise SemparseError("this grammar has no meanings, and usage only ranks the sentences for a formula")
    short = (words for words in sentences if len(words) <= SHORT)
    usage = Usage.of(_derivations(grammar, chain(tested_sentences(grammar.rules, grammar.vocabulary), short)))
    if not usage.sentences:
        raise SemparseError(f"the grammar reads no sentence of up to {SHORT} words, so there is nothing to learn from")
    return usage


def _derivations(grammar: Grammar, sentences: Iterable[Sequence[str]]) -> Iterator[Derivation]:
    for words in sentences:
        with suppress(SemparseError):
            parse = grammar.parse(" ".join(words), partial=True)
            if not parse.partial and (reading := next(parse.readings(), None)) and reading.derivation:
                yield reading.derivation
