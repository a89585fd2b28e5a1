"""The names in a document's syntax tree, and the kinds of symbol that each may be, by the terminal that it was read as.

Where a half-typed line has no name at the cursor, the line is cut there and parsed again with a dummy letter, and with
each of the marks that might close it. So `dog => N {\\x.` gives the start of a predicate.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.document import Document
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import GRAMMAR, Statement
from semparse.logic.spelling import FORMULAS
from semparse.source import Source

SymbolKind = Literal[
    "directive", "import", "axioms", "category", "word", "feature", "value", "tag", "family", "paradigm", "form",
    "class", "rule", "combinator", "definition", "predicate",
]  # fmt: skip
Kinds = tuple[SymbolKind, ...]

_TERMINALS: dict[Kinds, str] = {
    ("import",): "GRAMMAR_PATH PATH",
    ("axioms",): "AXIOM_PATH",
    ("category",): "HEAD SYMBOL CATEGORY_PREFIX NESTED_CATEGORY CATEGORY PRIMITIVE ALIAS TYPED_CATEGORY "
    "LABELLED_CATEGORY",
    ("category", "word"): "GR_FIELD",
    ("word",): "WORD ESCAPED_WORD PHRASE ENTRY_WORD LISTED_WORD DROPPED_WORD MARKED_WORD",
    ("feature",): "FEATURE FLAG NEW_FEATURE",
    ("feature", "value", "tag"): "VALUE_OR_TAG",
    ("value",): "NEW_VALUE",
    ("value", "category"): "VALUE",
    ("family",): "FAMILY NEW_FAMILY",
    ("paradigm",): "PARADIGM NEW_PARADIGM",
    ("form",): "FORM NEW_FORM CHOSEN_FORM",
    ("class",): "WORD_CLASS",
    ("rule",): "RULE_NAME DROPPED_RULE",
    ("combinator",): "COMBINATOR",
    ("definition",): "DEFINITION",
    ("definition", "predicate"): "NAME",
}
_KINDS = {terminal: kinds for kinds, terminals in _TERMINALS.items() for terminal in terminals.split()}
_CLOSERS = ("", "}", ">", '"', "'", "”", "’", " =", ":")
_GR_FIELD, _SPOKEN_WORD = re.compile(r"\S+"), re.compile(r"[\w\u0300-\u167f]+(?:(?:['’-]|(?<=\d)[.,](?=\d))\w+)*")


class NameOccurrence(NamedTuple):
    """A name at an offset of a document. It is empty where one is about to be typed."""

    kinds: Kinds  # likeliest first
    name: str
    start: int
    feature: str = ""  # whose value it is

    @property
    def end(self) -> int:
        return self.start + len(self.name)

    def parts(self) -> Iterator[NameOccurrence]:
        """Itself, and then for a category with a gap, as `VP/NP`, what the slashes part."""
        yield self
        start = self.start
        for name in self.name.split("/") if self.kinds[0] == "category" and "/" in self.name else ():
            yield self._replace(name=name, start=start)
            start += len(name) + 1


def occurrence_at(document: Document, offset: int, ccg: bool) -> NameOccurrence | None:
    """None in a comment, and wherever else no name belongs."""
    text, (start, end) = document.source.text, document.excerpt(offset)
    found = _touching(document, text[start:end], offset - start, ccg)
    if found and found.name != "%":  # alone, a CCG reads it as a word
        return found._replace(start=start + found.start)
    end = rest.end() if (rest := GRAMMAR.pattern("IDENTIFIER").match(text, offset)) else offset
    for closer in _CLOSERS:
        if found := _touching(document, f"{text[start:end]}x{closer}", end - start + 1, ccg):
            return found._replace(name=text[start + found.start : end], start=start + found.start)
    return None


def _touching(document: Document, excerpt: str, offset: int, ccg: bool) -> NameOccurrence | None:
    for statement in reversed(document.statements(Source(excerpt, ""))):
        if statement.line.start <= offset:
            own = statement._replace(block=[line for line in statement.block if line.start <= offset][-1:])
            return next((each for each in occurrences(document, own, ccg) if each.start <= offset <= each.end), None)
    return None


def occurrences(document: Document, statement: Statement, ccg: bool) -> Iterator[NameOccurrence]:
    """Those of a statement, in order. A faulty line has the ones before its fault."""
    line = statement.line
    if document.suffix == ".gr":
        trees = _pieces(line, _GR_FIELD, "GR_FIELD")[1:]
    elif document.suffix in (AXIOMS, WORLD):
        trees = [document.language.attempt(line)]
    else:
        trees = statement.attempt("ccg" if ccg else "cfg", document.language)
        if statement.name:
            yield NameOccurrence(("directive",), statement.name, line.start + line.text.index(statement.name))
    feature, previous = "", line
    for token in (token for tree in trees for token in _tokens(tree, ccg)):
        kinds, name, start = _KINDS[token.kind], token.text, token.start
        if token.kind in ("FEATURE", "NEW_FEATURE"):
            feature = name
        elif token.kind == "VALUE" and name[0] == "$":
            kinds, name, start = ("feature",), name[1:], start + 1
        elif previous.kind == "FORM" and previous.text == "lemma":
            kinds = _KINDS["NAME"]
        elif statement.name == "family" and kinds == ("category",) and start in [x.start for x in statement.block]:
            kinds = ("category", "form")  # the colon may be yet to come
        if len(name) > 2 and name[0] + name[-1] in ("''", '""', "“”", "‘’"):
            name, start = name[1:-1], start + 1
        if not name.startswith("?"):
            yield NameOccurrence(kinds, name, start, feature if kinds[0] == "value" else "")
        previous = token


def _tokens(tree: SyntaxNode, ccg: bool) -> Iterator[SyntaxNode]:
    """The tokens that are names, with those inside formulas, sentences and the categories of other languages."""
    for node in tree.walk():
        match node.kind:
            case "MEANING" | "FORMULA_VALUE":
                yield from _tokens(FORMULAS.attempt(node.inside()), ccg)
            case "FORMULA" | "PATTERN":
                yield from _tokens(FORMULAS.attempt(node), ccg)
            case "ROOT" | "CATEGORY_TEXT":
                yield from _tokens(GRAMMAR.attempt(node, "ccg_category" if ccg else "cfg_category"), ccg)
            case "SENTENCE" | "LETTERS":
                yield from _pieces(node, _SPOKEN_WORD, "WORD" if node.kind == "SENTENCE" else "NAME")
            case kind if kind in _KINDS:
                yield node


def _pieces(token: SyntaxNode, pattern: re.Pattern[str], kind: str) -> list[SyntaxNode]:
    found = pattern.finditer(token.source.text, token.start, token.end)
    return [SyntaxNode(kind, token.source, *piece.span()) for piece in found]
