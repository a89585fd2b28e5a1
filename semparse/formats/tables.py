"""Has lark compile a `.lark` file into LALR(1) tables, and caches them as JSON.

Importing lark and compiling would double a short run. The cache is kept beside the bytecode, or else in the user's
cache folder. It opens with a checksum of the grammar and the tables together, so a stale or damaged one is made again.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from semparse.errors import SemparseError
from semparse.files import write_whole

FOLDER = Path(__file__).parent
END = "$END"
DROP, KEEP, SPLICE = range(3)  # what a node does with a child
_VERSION = 2  # of the layout of `ParseTables`


class ParseTables(NamedTuple):
    starts: dict[str, tuple[int, int]]  # for each start symbol, the first and the last state
    actions: list[dict[str, int]]  # by state and symbol: the next state, or `~n` to reduce by rule n
    rules: list[tuple[str, str, bool, list[int]]]  # left side, kind of node, is it a `?rule`, each child's fate
    lexers: list[list[tuple[str, dict[str, str]]]]  # terminals in the order to try them, each with its keywords
    lexer_of: list[int]  # by state
    patterns: dict[str, str]  # by terminal
    literals: dict[str, str]  # of the terminals that are plain strings
    ignored: str  # a pattern for all that may stand between tokens
    phrases: list[tuple[str, str, str]]  # from the comments `// expected TERMINAL… at /pattern/: phrase`


def load_tables(name: str, starts: Sequence[str]) -> ParseTables:
    text = _with_imports(name)
    key = crc32(f"{_VERSION}{starts}{text}".encode())
    for folder in _cache_folders():
        with suppress(OSError):
            checksum, _, saved = (folder / f"{name}.json").read_bytes().partition(b"\n")
            if checksum == b"%d" % crc32(saved, key):
                return ParseTables(*json.loads(saved))
    tables = _compile(name, starts, text)
    data = json.dumps(tables, separators=(",", ":"))
    for folder in _cache_folders():
        with suppress(OSError, SemparseError):
            folder.mkdir(parents=True, exist_ok=True)
            write_whole(folder / f"{name}.json", f"{crc32(data.encode(), key)}\n{data}")
            break
    return tables


def _cache_folders() -> Iterator[Path]:
    yield FOLDER / "__pycache__"
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    if os.path.isabs(cache):
        yield Path(cache, "semparse")


def _with_imports(name: str) -> str:
    text = (FOLDER / f"{name}.lark").read_text(encoding="utf-8")
    return "\n".join([text, *map(_with_imports, dict.fromkeys(re.findall(r"\n%import \.(\w+)", text)))])


def open_lark(name: str, starts: Sequence[str]) -> Any:
    """Lark's own parser for a language."""
    from lark import Lark

    return Lark.open(str(FOLDER / f"{name}.lark"), parser="lalr", start=list(starts), maybe_placeholders=False)


def _compile(name: str, starts: Sequence[str], text: str) -> ParseTables:
    lark = open_lark(name, starts)
    table = lark.parse_interactive("", starts[0]).parser_state.parse_conf.parse_table
    numbers = {rule: ~number for number, rule in enumerate(lark.rules)}
    states = range(len(table.states))
    lexers = [lark.parser.lexer.lexers[state] for state in states]
    distinct = list(dict.fromkeys(lexers))
    terminals = [*lark.grammar.compile(list(starts), "*")[0], *lark.terminals]  # also those that no rule uses
    patterns = {terminal.name: terminal.pattern.to_regexp() for terminal in terminals}
    return ParseTables(
        {start: (table.start_states[start], table.end_states[start]) for start in starts},
        [{symbol: numbers.get(to, to) for symbol, (_, to) in table.states[state].items()} for state in states],
        [_shape(rule) for rule in lark.rules],
        [_terminals_of(lexer) for lexer in distinct],
        [distinct.index(lexer) for lexer in lexers],
        patterns,
        {terminal.name: terminal.pattern.value for terminal in terminals if terminal.pattern.type == "str"},
        f"(?:{'|'.join(patterns[ignored] for ignored in lark.ignore_tokens)})*+",
        re.findall(r"(?m)^// expected ([A-Z_$0-9 ]+?)(?: at /(.+?)/)?: +(.+)", text),
    )


def _shape(rule: Any) -> tuple[str, str, bool, list[int]]:
    """How lark shapes a rule's node: punctuation is dropped, and the children of a `_rule` are spliced in."""

    def fate(symbol: Any) -> int:
        if symbol.is_term:
            return DROP if symbol.filter_out and not rule.options.keep_all_tokens else KEEP
        return SPLICE if symbol.name.startswith("_") else KEEP

    kind = str(rule.alias or rule.options.template_source or rule.origin.name)
    collapses = bool(rule.options.expand1 and not rule.alias)
    return str(rule.origin.name), kind.rpartition("__")[2], collapses, [fate(symbol) for symbol in rule.expansion]


def _terminals_of(lexer: Any) -> list[tuple[str, dict[str, str]]]:
    terminals = [terminal.name for terminal in lexer.scanner.terminals if terminal.name not in lexer.ignore_types]
    keywords = {
        name: {keyword.pattern.value: keyword.name for keyword in unless.scanner.terminals}
        for name, unless in lexer.callback.items()
    }
    return [(name, keywords.get(name, {})) for name in terminals]
