"""The syntax of a grammar file: its statements, and the trees of each one's lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from semparse.formats.language import FileLanguage
from semparse.formats.syntax import ErrorNode, SyntaxNode
from semparse.source import Source

_STARTS = ["one_feature", "factor_line", "form_line"] + [
    f"{notation}_{start}" for notation in ("cfg", "ccg") for start in ("statement", "category", "family_line")
]
GRAMMAR, WITH_PRIMES = FileLanguage("grammar", *_STARTS, without="PRIME"), FileLanguage("grammar", *_STARTS)
TESTS = FileLanguage("tests", "test", "test_line", "counted")
LAYERS = FileLanguage(
    "layers", "scale", "anaphor", "convention", "anaphor_line", "condition_line", "names", "felicity_line", "rewrite",
    "reply_line",
)  # fmt: skip

TEST_DIRECTIVES, LAYER_DIRECTIVES = ("test", "reject"), ("scale", "convention", "anaphor")
BLOCKS = ("factors", "paradigm", "family", "words", "also", *TEST_DIRECTIVES, *LAYER_DIRECTIVES)
DIRECTIVES = (
    "start", "import", "axioms", "odds", "override", "drop", "feature", "type", "define", "guess", "hide", "trim",
    "label", "open", "scorer", "loose", "tagger", "ngrams", "questions", "ending", "quoted", "repair", "compose",
    "shift", "harmony", "usage", "sandhi", "marked", *BLOCKS,
)  # fmt: skip
CCG_DIRECTIVES = ("rule", "combinators", "raise")
_RUN_ON = ("words", "also", "scale")  # their blocks only continue their first line
_LINE_STARTS = {  # by directive, or by kind of convention
    "factors": "factor_line",
    "paradigm": "form_line",
    "family": "{}_family_line",
    "anaphor": "anaphor_line",
    "felicity": "felicity_line",
    "replies": "reply_line",
    **dict.fromkeys(TEST_DIRECTIVES, "test_line"),
    **dict.fromkeys(["force", "lack"], "condition_line"),
    **dict.fromkeys(["class", "words", "unlisted"], "names"),
    **dict.fromkeys(["results", "asks"], "rewrite"),
}


class Statement(NamedTuple):
    """A rule or a directive, not yet parsed. `name` is the directive's, and `block` has the lines indented below it."""

    name: str
    line: SyntaxNode
    block: list[SyntaxNode]

    @property
    def lines(self) -> list[str]:
        return [line.text for line in (self.line, *self.block)]

    def attempt(self, notation: str = "cfg", language: FileLanguage = GRAMMAR) -> list[SyntaxNode]:
        """The trees of its first line and of the lines of its block, with an `ErrorNode` for each faulty one."""
        name, line, block = self
        start = f"{notation}_statement"
        if name in TEST_DIRECTIVES:
            language, start = TESTS, "test"
        elif name in LAYER_DIRECTIVES:
            language, start = LAYERS, name
        if block and name in _RUN_ON:
            line, block = SyntaxNode(line.kind, line.source, line.start, block[-1].end), []
        head = language.attempt(line, start)
        if head.kind == "unknown":  # its reader will say so
            return [head]
        start = _LINE_STARTS.get(head.kind if name == "convention" else name, "").format(notation)
        return [head, *[language.attempt(each, start) if start else _misplaced(each) for each in block]]

    def parse(self, notation: str = "cfg", language: FileLanguage = GRAMMAR) -> list[SyntaxNode]:
        trees = self.line.source.part((self.line.start, notation, language), lambda: self.attempt(notation, language))
        for tree in trees:
            if type(tree) is ErrorNode:
                raise tree.fault
        return trees


def _misplaced(line: SyntaxNode) -> ErrorNode:
    return ErrorNode(line, [], line.error("this line is indented below a directive that takes no lines"), set())


def statements(source: Source) -> Iterator[Statement]:
    text, percent = source.text, GRAMMAR.pattern("_PERCENT")
    above, depth = None, 0  # the directive whose block is being read, and its indentation
    for found in GRAMMAR.pattern("STATEMENT").finditer(text):
        start, end = found.span(1)
        line = SyntaxNode("STATEMENT", source, start, end)
        if above:
            if start - found.start() > depth:
                above.block.append(line)
                continue
            yield above
            above = None
        name = directive[1] if text[start] == "%" and (directive := percent.match(text, start, end)) else ""
        if name in BLOCKS:
            above, depth = Statement(name, line, []), start - found.start()
        else:
            yield Statement(name, line, [])
    if above:
        yield above


def notation_of(source: Source, path: Path) -> str:
    """`ccg` by the extension or by a line that declares primitives, and otherwise `cfg`."""
    return "ccg" if path.suffix.lower() == ".ccg" or re.search(r"(?m)^[ \t]*:-", source.text[:20_000]) else "cfg"


def language_of(source: Source) -> FileLanguage:
    """A quote after a name is a prime only where some left side has one, as in `V' -> V NP`."""
    return WITH_PRIMES if GRAMMAR.pattern("PRIMED_HEAD").search("\n" + source.text) else GRAMMAR
