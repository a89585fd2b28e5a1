"""How often the parses of some text use each entry, rule and combinator of a grammar."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from semparse.chart import Derivation
from semparse.chart.steps import Step
from semparse.generate.realisation.polarity import Shape, shape_of
from semparse.grammar import Rule, Word
from semparse.grammar.categories import show_together
from semparse.json_text import model_fields

_FORMAT, _VERSION = "semparse usage", 1
_OTHER = ""  # stands for all the words that were seen once, and is the only word of a rule that has none


@dataclass
class Usage:
    sentences: int
    counts: dict[str, dict[str, int]]  # by categories, so that they outlast edits to meanings, and then by words

    @classmethod
    def of(cls, derivations: Iterable[Derivation]) -> Usage:
        sentences, counts = 0, defaultdict[str, Counter[str]](Counter)
        for derivation in derivations:
            sentences += 1
            for categories, words in (key_of(node.step) for node in derivation.nodes()):
                counts[categories][words] += 1
        return cls(sentences, {categories: _pooled(words) for categories, words in sorted(counts.items())})

    @classmethod
    def read(cls, path: Path) -> Usage:
        with model_fields(path, _FORMAT, _VERSION, "learn usage") as fields:
            if not _is_count(fields["sentences"]) or not fields["sentences"]:
                raise ValueError('"sentences" is not a whole number above 0')
            for categories, words in fields["counts"].items():
                if not isinstance(words, dict) or not all(map(_is_count, words.values())):
                    raise ValueError(f"the counts of {categories!r} are not whole numbers from 0")
            return cls(fields["sentences"], fields["counts"])

    def to_json(self) -> str:
        fields = {"format": _FORMAT, "version": _VERSION, "sentences": self.sentences, "counts": self.counts}
        return json.dumps(fields, ensure_ascii=False).replace("}, ", "},\n") + "\n"

    def rivals(self, step: Step) -> int:
        """The count of all that give the same atomic category, with some arguments or with none."""
        return self._by_head[_head(key_of(step)[0])]

    @cached_property
    def _by_head(self) -> Counter[str]:
        found = Counter[str]()
        for categories, counts in self.counts.items():
            found[_head(categories)] += sum(counts.values())
        return found

    def count(self, step: Step) -> tuple[int, int]:
        """Its own; and that of the words that were seen once with its categories, which says how open a class is."""
        categories, words = key_of(step)
        counts = self.counts.get(categories, {})
        return counts.get(words, 0), counts.get(_OTHER, 0) if words else 0


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def key_of(step: Step) -> tuple[str, str]:
    return (_shown(shape_of(step.rule)), words_of(step.rule)) if step.rule else (step.combinator or "", "")


def words_of(rule: Rule) -> str:
    return " ".join([item.text for item in rule.rhs if type(item) is Word])


@cache
def _shown(shape: Shape) -> str:
    return " ".join(show_together(shape))


def _head(categories: str) -> str:
    return re.split(r"[][()/\\ ]", categories.lstrip("(["))[0]


def _pooled(words: Counter[str]) -> dict[str, int]:
    once = [word for word, count in words.items() if count == 1 and word]
    kept = {word: count for word, count in words.most_common() if count > 1 or not word}
    return kept | {_OTHER: len(once)} if once else kept
