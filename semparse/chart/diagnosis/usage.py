"""The sentences of a grammar's tests. Its weights only rank a word's entries, and give no frequencies."""

from __future__ import annotations

import re
from collections import Counter

from semparse.grammar import RuleSet, Vocabulary
from semparse.source import straight

_QUOTED = re.compile(r'["“]([^"“”\n]+)["”]')
_TOKEN = re.compile(r"\w+(?:[-'.]\w+)*|\S")
MOST_CATEGORIES = 300


def tested_sentences(grammar: RuleSet, vocabulary: Vocabulary) -> list[list[str]]:
    """The words of those under `%test`, without a capital that only opens the sentence."""
    lines = [line for test in grammar.tests if test.name == "test" for line in test.lines]
    texts = [text for line in lines for text in _QUOTED.findall(line)]
    # To look every word up would be slow, and only clitics need it.
    sentences = [
        [
            token
            for word in _TOKEN.findall(straight(text))
            for token in (vocabulary.choices(word)[0][0] if "'" in word else [word])
        ]
        for text in texts
    ]
    spellings = {word for words in sentences for word in words[1:]}.union(grammar.terminals)
    return [
        [first if first in spellings and first.lower() not in spellings else first.lower(), *rest]
        for first, *rest in filter(None, sentences)
    ]


def usage(grammar: RuleSet, vocabulary: Vocabulary) -> Counter[str]:
    """How often they have each word."""
    return Counter(word for sentence in tested_sentences(grammar, vocabulary) for word in sentence)


def is_wide(grammar: RuleSet) -> bool:
    """Whether it is a wide-coverage grammar, such as `english`: one with too many categories to try them all."""
    return not grammar.ground and len(set(grammar.made)) > MOST_CATEGORIES
