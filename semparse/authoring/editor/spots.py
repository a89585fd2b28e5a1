"""What kind of name may stand at a place in a grammar.

This goes by the directive, quotes and open brackets before the place, and by nothing after it, so it works on a line
that is still being typed. What the names mean is the loader's business.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.parts import IMPORT
from semparse.authoring.editor.text import Text
from semparse.grammar.ccg_reader import ARROW, HEAD
from semparse.grammar.loader import BLOCKS, DIRECTIVE
from semparse.logic.spelling import LETTER

Kind = Literal[
    "directive", "import", "axioms", "category", "word", "feature", "value", "tag", "family", "paradigm", "form",
    "class", "rule", "combinator", "definition", "predicate",
]  # fmt: skip
Kinds = tuple[Kind, ...]

_MEANING: Kinds = ("definition", "predicate")
_NAME = re.compile(rf"{LETTER}+")
_SYMBOL = re.compile(rf"(?:{LETTER}|[/$@]|-(?!-*>))(?:{LETTER}|[/^<>$@.]|-(?!-*>))*")
_PREDICATE = re.compile(rf"[?@$]?{LETTER}+(?:-{LETTER}+)*")
_SPOKEN = re.compile(rf"{LETTER}+(?:(?:['’-]|(?<=\d)[.,](?=\d)){LETTER}+)*")
_LISTED = re.compile(r'"([^"]*)"|[^\s,()="\[\]#:]+')
_UNSPACED, _COMBINATOR = re.compile(r"\S+"), re.compile(r"[^\s,=]+")
_PIECE = re.compile(r"""#.*|(?<!\w)(?:'[^'\n]*'?|‘[^’\n]*’?)|"[^"\n]*"?|“[^”\n]*”?|<[-=]+>|[-=]+>|(?<==)<|[][{}()>]""")
_CLOSING = {"[": "]", "{": "}", "(": ")", "<": ">", "'": "'", '"': '"', "‘": "’", "“": "”"}


class Spot(NamedTuple):
    """`name` may be empty, where one is about to be typed. Columns are the readers'."""

    kinds: Kinds  # likeliest first
    name: str
    start: int
    end: int
    feature: str = ""  # whose value it is


def spot_at(text: Text, line: int, column: int, ccg: bool) -> Spot | None:
    """None in a comment, and wherever else no name belongs."""
    return _Scene(text, line, column, ccg).spot()


class _Scene:
    def __init__(self, text: Text, line: int, column: int, ccg: bool) -> None:
        self.line, self.column, self.ccg, self.suffix = text.lines[line], column, ccg, text.suffix
        first = line
        while first and text.lines[first - 1].rstrip().endswith("\\") and "#" not in text.lines[first - 1]:
            first -= 1
        self.before = "\n".join([*text.lines[first:line], self.line[:column]])  # in this statement
        self.statement = self.before + self.line[column:]
        self.shift = len(self.before) - column
        own = DIRECTIVE.match(self.statement, _indent(self.statement))
        self.directive = own[1] if own else _heading(text.lines, first)
        self.in_block = bool(self.directive) and not own
        self.start = own.end() if own else 0  # of what follows the directive

    def name(self, kinds: Kinds, pattern: re.Pattern[str] = _NAME, feature: str = "") -> Spot:
        """The match that touches the column, or else an empty name."""
        for found in pattern.finditer(self.line):
            if found.start() <= self.column <= found.end():
                return Spot(kinds, found[found.lastindex or 0], *found.span(found.lastindex or 0), feature)
        return Spot(kinds, "", self.column, self.column, feature)

    def spot(self) -> Spot | None:
        path = IMPORT.fullmatch(self.line, _indent(self.line))
        if path and path.start(2) <= self.column <= path.end(2):
            return Spot(("axioms" if path[1] == "axioms" else "import",), path[2], *path.span(2))
        if self.suffix in (AXIOMS, WORLD):
            return None
        if self.suffix == ".gr":
            fields = len(re.split(r"\s+", self.before.lstrip()))
            return self.name(("category", "word"), _UNSPACED) if fields > 1 and "#" not in self.before else None
        if re.fullmatch(r"\s*%[ \t]*[a-z]*", self.before) and not (self.ccg and HEAD.match(self.line.lstrip())):
            return self.name(("directive",))
        if self.ccg and self.directive in ("", "override", "drop") and not self.before.lstrip().startswith("#"):
            head = HEAD.match(self.statement, self.start + _indent(self.statement[self.start :]))
            if head and len(self.before) <= head.start(3):
                name, start = head[2] or head[1][1:-1], head.start() + bool(head[1]) - self.shift
                return Spot(
                    ("category" if head[3] == "::" else "word",), name, max(0, start), max(0, start + len(name))
                )
            self.start = head.end() if head else self.start
        return self.enclosed()

    def enclosed(self) -> Spot | None:
        opened: list[str] = []
        for found in _PIECE.finditer(self.before, self.start):
            piece, last = found[0], found.end() == len(self.before)
            if piece[0] == "#" and last:
                return None
            if piece[0] in "'\"‘“":
                if last and (len(piece) == 1 or piece[-1] != _CLOSING[piece[0]]):
                    return self.quoted(found.start() - self.shift, opened)
            elif piece in _CLOSING:
                opened.append(piece)
            elif opened and piece == _CLOSING[opened[-1]]:
                opened.pop()
        if "<" in opened or ("{" in opened and "[" not in opened) or self.is_formula():
            return self.name(_MEANING, _PREDICATE)
        return self.among_features() if "[" in opened else self.argument("(" in opened)

    def is_formula(self) -> bool:
        if self.directive == "test":
            return self.in_block and bool(re.match(r"\s*(?:means|presupposes)\s", self.before))
        return self.directive == "convention" or (self.directive == "define" and "=" in self.before)

    def quoted(self, quote: int, opened: list[str]) -> Spot | None:
        if opened and self.directive != "words":
            return None
        if self.directive in ("test", "reject"):
            return self.name(("word",), _SPOKEN)
        if self.directive == "words":
            return self.name(("word",), _LISTED)
        inside = self.line[quote + 1 :].partition(_CLOSING[self.line[quote]])[0]
        return Spot(("word",), inside, quote + 1, quote + 1 + len(inside))

    def among_features(self) -> Spot | None:
        if re.search(r"\[\s*[0-9.][^\[]*$|\?\w*$", self.before):  # a weight or a variable
            return None
        if given := re.search(rf"({LETTER}+)\s*=\s*(\$?){LETTER}*$", self.before):
            return self.name(("feature",)) if given[2] else self.name(("value", "category"), feature=given[1])
        return self.name(("feature",) if re.search(r"[-+]\w*$", self.before) else ("feature", "value", "tag"))

    def argument(self, in_parentheses: bool) -> Spot | None:
        """Outside all quotes, features and meanings."""
        said = self.before[self.start :]
        category = self.name(("category",), _NAME if self.ccg else _SYMBOL)
        match self.directive, self.in_block:
            case "family", False:
                return self.name(("paradigm" if in_parentheses else "family",))
            case "family", True if re.search(r"\binclude\s", said):
                return self.name(("family",))
            case "family", True if re.fullmatch(r"[\w\s,]*", said):
                named = re.match(r"[\w\s,]*:", self.line)
                return self.name(("form",)) if named else category._replace(kinds=("category", "form"))
            case "paradigm", _:
                return self.name(("form" if self.in_block else "paradigm",)) if _is_first(said) else None
            case "words", False if ":" not in said:
                return self.name(("family",))
            case "words", _ if in_parentheses and re.search(r"\blemma\s*=\s*[^\s,]*$", said):
                return self.name(_MEANING, _PREDICATE)
            case "words", _:
                is_key = in_parentheses and not re.search(r"=\s*[^\s,]*$", said)
                return self.name(("form",)) if is_key else self.name(("word",), _LISTED)
            case "open" | "ending", _ if ":" not in said:
                return self.name(("class",))
            case "open", _:
                return self.name(("family",))
            case "rule", _ if ":" not in said:
                return self.name(("rule",))
            case "drop", _ if not ARROW.search(self.line):
                return self.name(("rule",)) if re.match(r"\s*rule\s", said) else self.name(("word",), _LISTED)
            case "feature", _:
                feature, equals, _ = said.partition("=")
                return self.name(("value",), feature=feature.strip()) if equals else self.name(("feature",))
            case "define", _:
                return self.name(("definition",))
            case "combinators", _:
                return self.name(("combinator",), _COMBINATOR)
            case "type", _:
                return None if re.search(r"=\s*\w*$", said) else category
            case "test" | "reject", _:
                return category if re.match(r"\s*root\s", said) else None
            case "", _ if self.ccg and not self.start and not said.lstrip().startswith(":-"):
                return self.name(("word",), _UNSPACED)
            case "" | "family" | "rule" | "drop" | "override" | "start" | "raise" | "label", _:
                return category
        return None


def _is_first(said: str) -> bool:
    return bool(re.fullmatch(r"\s*\w*", said))


def _heading(lines: list[str], line: int) -> str:
    """The directive whose block a line is in, if any."""
    depth = _indent(lines[line])
    while depth and line:
        line -= 1
        if _indent(lines[line]) < depth and lines[line].lstrip()[:1] not in ("", "#"):
            if (found := DIRECTIVE.match(lines[line].lstrip())) and found[1] in BLOCKS:
                return found[1]
            depth = _indent(lines[line])
    return ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
