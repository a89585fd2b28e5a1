"""Writes a PCFG as a grammar file."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from semparse.api import Grammar
from semparse.errors import SemparseError
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar import RuleSet, Word
from semparse.grammar.labels import Labels
from semparse.grammar.rules import quoted, written_word
from semparse.logic import show

_SIGN = re.compile(r"[^\w$-]")


@cache
def as_symbol(text: str) -> str:
    """With each sign that a category's name cannot hold, or that is a mark in one, put into words: `_comma`."""

    def name(sign: re.Match[str]) -> str:
        if unicodedata.category(sign[0])[0] == "M" and GRAMMAR.pattern("BARE_SYMBOL").fullmatch(sign[0]):
            return sign[0]
        return "_" + re.sub(r"\W", "_", unicodedata.name(sign[0], f"u{ord(sign[0]):x}").lower())

    return _SIGN.sub(name, text)


def directive_lines(start: str, guesses: bool, labels: Labels, span_scorer: str) -> list[str]:
    return [
        f"%start {start}",
        *(["%guess"] if guesses else []),
        *([f"%scorer spans {quoted(span_scorer)}"] if span_scorer else []),
        *[f"%hide {quoted(mark)}" for mark in labels.hidden],
        *[f"%trim {quoted(mark)}" for mark in labels.trimmed],
        *[f"%label {quoted(name)} {quoted(label)}" for name, label in sorted(labels.renamed.items())],
    ]


def rule_block(lhs: str, alternatives: Iterable[tuple[str, float]], digits: int) -> str:
    """A left side, then a line for each right side and its weight."""
    return f"{lhs} -> " + "\n    | ".join(f"{rhs} [{weight:.{digits}g}]".lstrip() for rhs, weight in alternatives)


def require_plain(rules: RuleSet) -> None:
    if not rules.ground:
        kind = "is a CCG" if rules.ccg else "has features"
        raise SemparseError(f"this needs a context-free grammar without features, and the grammar {kind}")


def grammar_text(grammar: Grammar) -> str:
    """A grammar without features as one `.pcfg` file, in the order of its rules, with its imports worked in."""
    rules = grammar.rules
    require_plain(rules)
    renamed = dict(rules.labels.renamed)

    def written(item: object) -> str:
        if isinstance(item, Word):
            return written_word(item.text)
        category = str(item)
        if GRAMMAR.pattern("BARE_SYMBOL").fullmatch(category):
            return category
        renamed[as_symbol(category)] = category  # a `.gr` file can call a category anything
        return as_symbol(category)

    blocks = defaultdict(list)
    for rule in rules.rules:
        meaning = [] if rule.meaning is None else ["{" + show(rule.meaning, "ascii") + "}"]
        weight = 1.0 if rule.weight is None else rule.weight
        blocks[written(rule.lhs)].append((" ".join([*map(written, rule.rhs), *meaning]), weight))
    labels = Labels(rules.labels.hidden, rules.labels.trimmed, renamed)
    head = directive_lines(written(rules.start), rules.guesses, labels, str(rules.span_scorer or ""))
    head += _other_directives(rules)
    return "\n\n".join(["\n".join(head), *[rule_block(*block, digits=10) for block in blocks.items()]]) + "\n"


def _other_directives(rules: RuleSet) -> Iterator[str]:
    """Those that name files, types and spellings."""
    for name, paths in ("tagger", [rules.tagger]), ("ngrams", [rules.ngrams]), ("usage", [rules.usage, rules.fluency]):
        if paths[0]:
            yield " ".join([f"%{name}", *[quoted(str(path)) for path in paths if path]])
    yield from (f"%axioms {quoted(str(path))}" for path in rules.axioms)
    yield from (f"%type {name} = {kind}" for name, kind in rules.types.items())
    yield from (f"%marked {quoted(word)}" for word in sorted(rules.marked))
    for word, form, side, context in rules.sandhi:
        yield f"%sandhi {quoted(word)}: {quoted(form)} {side} {quoted(context)}"
