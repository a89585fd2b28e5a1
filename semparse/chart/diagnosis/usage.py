"""Word and n-gram counts from a grammar's tests. Its weights only rank a word's entries, and give no frequencies."""

from __future__ import annotations

import re
from collections import Counter

from semparse.grammar import RuleSet, Vocabulary
from semparse.source import straight

_QUOTED = re.compile(r'["“]([^"“”\n]+)["”]')
_TOKEN = re.compile(r"\w+(?:[-'.]\w+)*|\S")
EDGE = ""  # stands before and after each sentence
MOST_CATEGORIES = 300
_LONGEST = 4  # words in a phrase


def usage(grammar: RuleSet, vocabulary: Vocabulary) -> Counter[str]:
    """How often the sentences under `%test` have each word, and each short run of words."""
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
    counts = Counter[str]()
    for first, *rest in filter(None, sentences):
        words = [EDGE, first if first in spellings and first.lower() not in spellings else first.lower(), *rest, EDGE]
        for size in range(1, _LONGEST + 1):
            counts.update(" ".join(words[at : at + size]) for at in range(len(words) - size + 1))
    return counts


def words_of(counts: Counter[str]) -> list[str]:
    """The single words, commonest first."""
    return [text for text, _ in counts.most_common() if text and " " not in text]


def is_wide(grammar: RuleSet) -> bool:
    """Whether it is a wide-coverage grammar, such as `english`: one with too many categories to try them all."""
    return not grammar.ground and len(set(grammar.made)) > MOST_CATEGORIES
