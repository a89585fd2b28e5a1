"""What the editor shows of a file: findings, completions and hovers, all as the language server gives them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path

from semparse.api import Grammar, World
from semparse.authoring.check import Finding, category_types, examine
from semparse.authoring.check.findings import failure, unreadable
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.requests import Request, TextRange, range_from
from semparse.authoring.editor.symbols import SymbolTable
from semparse.authoring.editor.workspace import Project
from semparse.authoring.processes import explained
from semparse.errors import SemparseError, SourceError
from semparse.files import NOT_ALLOWED, is_bundled, read_text, real
from semparse.formats.grammar_files import notation_of
from semparse.grammar import spelt_out
from semparse.grammar.loader import Loader
from semparse.logic import Type
from semparse.playground.cache import FileCache, Loaded, editing
from semparse.playground.examples import is_virtual
from semparse.playground.requests import Json, PageRequest
from semparse.source import Source

MOST_FINDINGS, MOST_COMPLETIONS = 200, 300

_UNLISTED = ("file", "folder")  # the page is told of no file that it was not started with


def faults(loaded: Loaded[Grammar] | Loaded[World | None]) -> list[Json]:
    """What keeps a grammar or a world from loading."""

    def finding(fault: SemparseError) -> Finding:
        found = unreadable(fault) if isinstance(fault, SourceError) else failure(loaded.found[0], str(fault))
        is_own = not (is_bundled(path := real(found.file)) or is_virtual(path))
        is_unsaved_import = NOT_ALLOWED in found.message and is_own and str(path) in loaded.edits
        fix = "a file of your own is imported once this edit is saved" if is_unsaved_import else ""
        return found._replace(message=explained(fault, found.message), fix=fix)

    return _records(list(map(finding, loaded.faults[:MOST_FINDINGS])))


@lru_cache(maxsize=8)
def findings(grammar: Grammar, world: World | None) -> list[Json]:
    """A grammar of open classes is meant for any world, so it is compared with none."""
    lexicon = grammar.rules.lexicon
    found = examine(grammar.rules, None if lexicon and any(lexicon.open.values()) else world).findings
    distinct = {(it.severity, it.file, it.line, it.message): it for it in reversed(found)}
    return _records([distinct[key] for key in sorted(distinct)[:MOST_FINDINGS]])


def _records(found: list[Finding]) -> list[Json]:
    document: Callable[[Path], Document] = cache(Document.on_disk)

    def record(it: Finding) -> Json:
        span = range_from(path := real(it.file), it.line - 1, it.column - 1, it.source, it.subject)
        fields = {"severity": it.severity, "message": it.message, "fix": it.fix}
        return fields | {"path": str(path), "range": _range(document(path), span)}

    return list(map(record, found))


class _Index:
    """A grammar's names, from the lines that can be read."""

    def __init__(self, path: Path, _: list[SourceError]) -> None:
        self._source, faults = Source(read_text(path), str(path)), list[SourceError]()
        self._loader = Loader(notation_of(self._source, path) == "ccg", faults)
        self._loader.read(self._source, path)
        self.symbols, self.is_sound = SymbolTable(self._loader), not faults

    @cached_property
    def types(self) -> Mapping[str, Type]:
        """Of the categories, as inferred from the meanings."""
        with suppress(SemparseError):
            typing = category_types.Typing(rules := spelt_out(self._loader.finish(self._source)))
            list(() if rules.composition else category_types.find(typing))  # which is how it learns them
            return typing.by_name()
        return {}


class Names:
    """Answers about a place in the `text` of the file at a request's `path`."""

    def __init__(self) -> None:
        self._indexes = FileCache(_Index)
        self._sound: dict[Path, _Index] = {}  # the last with no broken line, which knows the names that such lines lose

    def completions(self, question: PageRequest) -> Json:
        with self._request(question) as request:
            found, span = request.completions()
        items = [{"name": name, "kind": kind, "note": note} for name, (kind, note) in found.items()]
        items = list(islice((it for it in items if it["note"] not in _UNLISTED), MOST_COMPLETIONS))
        return {"items": items, "more": len(items) == MOST_COMPLETIONS, "range": _range(request.document, span)}

    def hover(self, question: PageRequest) -> Json:
        with self._request(question) as request:
            request.project.types = sound.types if (sound := self._sound.get(question.example.grammar)) else {}
            found = request.hover()
        return {"lines": found[0], "range": _range(request.document, found[1])} if found else {}

    @contextmanager
    def _request(self, question: PageRequest) -> Iterator[Request]:
        index = self._indexes.get(root := question.example.grammar, question.texts)
        if index.value and index.value.is_sound:
            self._sound = {root: index.value}
        now, sound = (each.symbols if each else None for each in (index.value, self._sound.get(root)))
        document = Document(Path(question.path), question.text)
        line = max(0, min(question.line, len(document.lines) - 1))
        column = document.column(line, max(0, question.column), _utf16)
        with editing(index.files, index.edits):
            yield Request(document, line, column, Project(root, symbols=now, sound=sound))


def _range(document: Document, span: TextRange) -> Json:
    """As Monaco has it: from 1, in UTF-16 units."""
    start, end = (document.units(span.line, column, _utf16) + 1 for column in (span.start, span.end))
    return {"startLineNumber": span.line + 1, "startColumn": start, "endLineNumber": span.line + 1, "endColumn": end}


def _utf16(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
