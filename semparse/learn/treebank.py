"""Reads trees in the Penn Treebank's brackets, laid out in any way: a treebank, or a parser's output to be scored.

Other dialects of brackets are refused. A parser's output may also be the JSON Lines of `semparse parse --json`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError, SourceError
from semparse.files import read_text
from semparse.limits import TREE
from semparse.source import NOT_UTF8, UNDECODED, Place, Source
from semparse.tree import Tree

TRACE = "-NONE-"

ParserOutput = Sequence[Tree] | Tree | None
"""A parser's tree; or its fragments, of which a blank line has none; or None if it failed."""

_TOKEN = re.compile(r"\(\s*([^\s()]*)|\)|[^\s()]+")
_COMMENT = re.compile(r"(?:#|\*x\*).*")  # the second is how the Penn Treebank's own files begin
_LABEL = r"\(\s*[^\s()]++"
_WORD = r"(?<=[\s)])(?<!\(\s)[^\s()]++"
# What would be misread as Penn brackets, and how each shows itself.
_DIALECTS = {
    "CCGbank's AUTO format": r"\(<[TL] ",
    "a word in brackets of its own": rf"{_LABEL}\s*{_LABEL}\s*\)\s*\)",
    "an ID or metadata node": r"\((?:ID|CODE) [^\s()]*[\d_<{][^\s()]*\)|\(METADATA\s*\(",
    f"a trace that is not under {TRACE}": rf"\((?!{TRACE})[^\s()]++\s+\*(?:[A-Z]*\*?-\d+|(?:T|PRO|pro|con|exp)\*)\s*\)",
    "a comment inside a tree": r"(?<=[^\s(]\s)\s*+(?:#|;;|%%|//|/\*)[^\S\n]*\w[^\n()]*\n",
    "numbered words, as in a discontinuous tree": r"\s0=[^\s()]+\s*\)",
    "a bracket in a word, where -LRB- or -RRB- belongs": rf"\s\(\s*\)|{_WORD}\([^\s()]*\)|\([^\s()]*\)[^\s()]",
    "labels in quotes": r"""\A\(\s*['"]\w+['"]""",
    "CoNLL's parse column": r"\(\w+\*[\s)]",
    "an AMR graph": rf"{_LABEL}\s+/\s+\w",
}
# What is a dialect only if it is the rule, since a word may be `AC/DC`, `'n'` or `F-16`: the candidates, and a test.
_CONVENTIONS: dict[str, tuple[str, Callable[[str], object]]] = {
    "words with their tags attached": (_WORD, re.compile(r".+[/_|][A-Z.,:$][A-Z\d$+-]*").fullmatch),
    "words in quotes": (_WORD, re.compile(r"""['"‘“].*\w.*['"’”]""").fullmatch),
    "numbered words": (_WORD, re.compile(r".*[^\d*][-_/:@#]\d+|\d+[=:_]\D.*").fullmatch),
    "a lemma beside its word": (rf"{_WORD}\s+{_WORD}[^()]*", lambda words: _is_lemma(*words.casefold().split()[:2])),
}
_LINE = re.compile(r"\S.*")


class LocatedTree(NamedTuple):
    """A tree, and the offsets of its text."""

    tree: Tree
    start: int
    end: int


def read_treebank(path: str | Path) -> list[Tree]:
    """A file's trees as they are written, with their traces and function tags. An unlabelled root has the label ''."""
    trees = read_trees(read_text(Path(path)), str(path))
    if not trees:
        raise SemparseError(f"'{path}' has no trees")
    return trees


def read_trees(text: str, name: str = "trees") -> list[Tree]:
    source = Source(text, name)
    found = list(entries(source))
    for offset, dialect in _other_dialects(source.text, found):
        raise source.error(offset, f"expected Penn Treebank brackets, found {dialect}")
    return [entry.tree for entry in found]


def _other_dialects(text: str, trees: Sequence[LocatedTree]) -> Iterator[tuple[int, str]]:
    """Each with its offset. A convention counts if it holds of a whole tree, or of over a third of the file."""
    for dialect, pattern in _DIALECTS.items():
        search = re.compile(pattern).search
        yield from ((start + sign.start(), dialect) for _, start, end in trees if (sign := search(text[start:end])))
    for dialect, (pattern, follows) in _CONVENTIONS.items():
        find, total, offsets = re.compile(pattern).finditer, 0, []
        for _, start, end in trees:
            candidates = list(find(text, start, end))
            signs = [each.start() for each in candidates if follows(each[0])]
            if len(signs) == len(candidates) > 1:
                yield signs[0], dialect
            total += len(candidates)
            offsets += signs
        if 3 * len(offsets) > total:
            yield offsets[0], dialect


def _is_lemma(word: str, lemma: str) -> bool:
    """By spelling alone: `hund` is that of `hunde`, and `run` of `ran`."""
    return word[0] == lemma[0] and len(lemma) <= len(word) + 1 and SequenceMatcher(None, word, lemma).ratio() >= 0.6


def entries(source: Source) -> Iterator[LocatedTree]:
    text, at, deepest = source.text, 0, TREE.most
    if stray := UNDECODED.search(text):
        raise source.error(stray.start(), NOT_UTF8)
    unclosed: list[tuple[str, list[Tree | str], int]] = []
    while token := _TOKEN.search(text, at):
        start, at = token.span()
        if token[1] is not None:
            if len(unclosed) == deepest:
                raise source.error(unclosed[0][2], str(TREE.error("this tree lacks a ')', or is too deep")))
            unclosed.append((token[1], [], start))
        elif not unclosed:
            if not (comment := _COMMENT.match(text, start)):
                raise source.error(start, f"expected '(' to open a tree, found '{token[0][:20]}'")
            at = comment.end()
        elif token[0] != ")":
            unclosed[-1][1].append(token[0])
        else:
            label, children, start = unclosed.pop()
            tree = Tree(label, tuple(children))
            if unclosed:
                unclosed[-1][1].append(tree)
            else:
                yield LocatedTree(tree, start, at)
    if unclosed:
        raise source.error(unclosed[0][2], "this tree lacks a ')'")


def is_tag(tree: Tree) -> bool:
    """Whether this is a part of speech over its word."""
    return len(tree.children) == 1 and isinstance(tree.children[0], str)


@lru_cache(4096)
def bare_label(label: str) -> str:
    """Without function tags and indices: `NP-SBJ-1` gives `NP`. A label that begins with a dash is left whole."""
    return label if label.startswith("-") else label[:1] + re.split("[-=]", label[1:])[0]


def read_parses(path: str | Path, expected: int) -> list[ParserOutput]:
    """If the file has a line for each of the `expected` sentences, a line may be blank or hold several fragments."""
    source = Source(read_text(Path(path)), str(path))
    if source.text.lstrip().startswith("{"):
        return [_best(source, line) for line in _LINE.finditer(source.text)]
    found = list(entries(source))
    lines = source.text.removesuffix("\n").split("\n")
    fits = len(lines) >= expected and not any(map(str.strip, lines[expected:]))
    if not fits or any("\n" in source.text[start:end] for _, start, end in found):
        return [tree for tree, _, _ in found]
    by_line: list[list[Tree]] = [[] for _ in range(expected)]
    for tree, start, _ in found:
        by_line[Place(source, start).line - 1].append(tree)
    return [*by_line]


def _best(source: Source, line: re.Match[str]) -> ParserOutput:
    try:
        parses = json.loads(line[0])["parses"]
        return [each.tree for each in entries(Source(parses[0]["tree"], ""))] if parses else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, SourceError):
        raise source.error(line.start(), "expected a line of 'semparse parse --json', with its \"parses\"") from None
