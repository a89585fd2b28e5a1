"""Parses text by the LALR(1) tables that lark makes of a `.lark` file, and words the syntax errors.

The loop is the usual shift-reduce one, with lark's contextual lexing: only the terminals that the state can take are
tried. It is linear in the text. It gives the trees that lark's own loop does, which the tests check, but spares each
run the import of lark, and compiles a terminal's pattern only when it is first tried.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from semparse.errors import SourceError
from semparse.formats.syntax import ErrorNode, SyntaxNode
from semparse.formats.tables import END, KEEP, SPLICE, ParseTables, load_tables
from semparse.source import NOT_UTF8, Source

Stack = tuple[int, Any, int, Any]  # a state, the node that led to it, where its text starts, and the stack below
Lexer = list[tuple[Callable[[str, int, int], re.Match[str] | None], str, dict[str, str]]]


class FileLanguage:
    """The language of `formats/NAME.lark`, with its start symbols. `unit` is what messages say has ended too soon.

    A message says what was expected in the words of the file's first comment `// expected TERMINAL…: phrase` whose
    terminals could all have come next. `// expected TERMINAL… at /pattern/: phrase` is for a known mistake: the pattern
    must match the text that came instead. The terminal `without`, if any, matches nothing, even inside others.
    """

    def __init__(self, name: str, *starts: str, unit: str = "line", without: str = "") -> None:
        self.name, self.starts, self.unit, self.without = name, starts, unit, without
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._lexers: dict[int, Lexer] = {}

    @cached_property
    def tables(self) -> ParseTables:
        return load_tables(self.name, self.starts)

    def pattern(self, terminal: str) -> re.Pattern[str]:
        if terminal not in self._patterns:
            text, absent = self.tables.patterns[terminal], self.tables.patterns.get(self.without)
            self._patterns[terminal] = re.compile(text.replace(absent, "(?!)") if absent else text)
        return self._patterns[terminal]

    def split(self, source: Source, terminal: str = "STATEMENT") -> Iterator[SyntaxNode]:
        """A file's statements, not yet parsed. Each is parsed apart, so a fault in one spoils no other.

        A statement is what the terminal matches, or its group `text` if it has one.
        """
        for found in self.pattern(terminal).finditer(source.text):
            yield SyntaxNode(terminal, source, *found.span("text" if "text" in found.re.groupindex else 0))

    def parse(self, text: SyntaxNode, start: str = "") -> SyntaxNode:
        """The tree of a node's text, as the start symbol given or else the first."""
        tree = self.attempt(text, start)
        if type(tree) is ErrorNode:
            raise tree.fault
        return tree

    def attempt(self, text: SyntaxNode, start: str = "") -> SyntaxNode:
        """Like `parse`, but a fault gives an `ErrorNode`."""
        source, at, end = text.source, text.start, text.end
        string, skip, actions, rules = source.text, self._skip, self.tables.actions, self.tables.rules
        state, last = self.tables.starts[start or self.starts[0]]
        stack: Stack = (state, None, at, None)
        while True:
            shifted, read_to, at = stack, at, skip(string, at, end).end()
            terminal, token_end = END, at
            if at < end:
                for match, terminal, keywords in self._lexers.get(state) or self._lexer(state):  # noqa: B007
                    if found := match(string, at, end):
                        token_end = found.end()
                        break
                else:
                    return self._failure(text, shifted, at)
                if keywords:
                    terminal = keywords.get(found[0], terminal)
                if source.undecoded and source.is_undecoded(found[0]):
                    return self._failure(text, shifted, at, source.error(at, NOT_UTF8))
            while (action := actions[state].get(terminal)) is not None and action < 0:
                symbol, kind, collapses, fates = rules[~action]
                children: list[SyntaxNode] = []
                begins = read_to
                for fate in reversed(fates):
                    _, child, begins, stack = stack
                    if fate == KEEP:
                        children.insert(0, child)
                    elif fate == SPLICE:
                        child.children += children  # in place, or a long list would take quadratic time
                        children = child.children
                if collapses and len(children) == 1:
                    node = children[0]
                else:
                    node = SyntaxNode(kind, source, begins, read_to, children)
                state = actions[stack[0]][symbol]
                if state == last and terminal == END:
                    return node
                stack = (state, node, begins, stack)
            if action is None:
                return self._failure(text, shifted, at, read=stack)
            state, stack, at = action, (action, SyntaxNode(terminal, source, at, token_end), at, stack), token_end

    @cached_property
    def _skip(self) -> Any:
        return re.compile(self.tables.ignored).match

    def _lexer(self, state: int) -> Lexer:
        terminals = self.tables.lexers[self.tables.lexer_of[state]]
        self._lexers[state] = [(self.pattern(name).match, name, keywords) for name, keywords in terminals]
        return self._lexers[state]

    def _failure(
        self, text: SyntaxNode, stack: Stack, at: int, fault: SourceError | None = None, read: Stack | None = None
    ) -> ErrorNode:
        expected = {terminal for terminal in self.tables.actions[stack[0]] if self._accepts(stack, terminal)}
        nodes: list[SyntaxNode] = []
        stack = read or stack
        while stack[1]:
            _, node, _, stack = stack
            nodes.append(node)
        fault = fault or self.expected(self._phrase(expected, text.source.text[at : text.end]), text, at)
        return ErrorNode(text, nodes[::-1], fault, expected)

    def _accepts(self, stack: Stack, terminal: str) -> bool:
        """Whether a terminal could be shifted. A state's row has more, since LALR merges states."""
        actions = self.tables.actions
        if terminal != END and terminal not in self.tables.patterns:
            return False
        while (action := actions[stack[0]].get(terminal)) is not None and action < 0:
            symbol, _, _, fates = self.tables.rules[~action]
            for _ in fates:
                stack = stack[3]
            stack = (actions[stack[0]][symbol], None, 0, stack)
            if terminal == END and any(stack[0] == last for _, last in self.tables.starts.values()):
                return True
        return action is not None

    def _phrase(self, expected: set[str], found: str) -> str:
        for terminals, mistake, phrase in self.tables.phrases:
            if expected.issuperset(terminals.split()) and re.match(mistake, found):
                return phrase
        literals = self.tables.literals
        names = [
            f"'{literals[name]}'" if name in literals else "a " + name.strip("_").lower().replace("_", " ")
            for name in sorted(expected - {END})
        ]
        *others, final = [*names, f"the end of the {self.unit}"] if END in expected else names
        return f"{', '.join(others)} or {final}" if others else final

    def expected(self, what: str, text: SyntaxNode, at: int) -> SourceError:
        """The error "expected …, found …" for an offset in a node's text."""
        source = text.source
        if rest := source.text[at : text.end].split(maxsplit=1):
            return source.error(at, f"expected {what}, found '{rest[0][:20]}'")
        return source.error(text.start + len(text.text.rstrip()), f"expected {what}, but the {self.unit} ends")
