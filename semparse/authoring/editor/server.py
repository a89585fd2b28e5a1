"""The Language Server Protocol: its messages, URIs and positions, to and from the workspace's terms."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from semparse.authoring.check import Finding
from semparse.authoring.check.facts import AXIOMS, WORLD
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.requests import Request, TextRange, range_from, range_of
from semparse.authoring.editor.worker import Workers
from semparse.authoring.editor.workspace import Workspace
from semparse.files import real
from semparse.grammar.loader import SUFFIXES
from semparse.render import printable

MOST_FINDINGS = 1_000  # in one file
MOST_COMPLETIONS = 200  # the editor asks again as more is typed
PATIENCE = 5.0  # seconds that a request waits for its grammar to be read

_NOTATIONS = (*SUFFIXES, AXIOMS, WORLD)
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
_ICONS = {  # by their names in both of the protocol's lists
    "category": "Class",
    "family": "Interface",
    "paradigm": "Enum",
    "feature": "Property",
    "rule": "Operator",
    "definition": "Constant",
    "predicate": "Function",
    "directive": "Keyword",
    "import": "File",
    "axioms": "File",
}


class GrammarServer(LanguageServer):
    def __init__(self, world: str | None, seconds: float) -> None:
        # pygls applies a partial change by Python's lines, which also end at a form feed or U+2028.
        super().__init__("semparse", "", lsp.TextDocumentSyncKind.Full)
        self.projects = Workspace(Workers(seconds), world, self.publish)
        self.uris: dict[Path, str] = {}  # as the editor spells them
        self.published: dict[Path, object] = {}
        self.ended_well = False
        triggers = lsp.CompletionOptions(trigger_characters=list("%[=/"))
        self.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(GrammarServer.completion)
        handlers: dict[str, Callable[..., object]] = {
            lsp.INITIALIZED: GrammarServer.on_initialized,
            lsp.SHUTDOWN: GrammarServer.on_shutdown,
            lsp.TEXT_DOCUMENT_DID_OPEN: GrammarServer.did_change,
            lsp.TEXT_DOCUMENT_DID_CHANGE: GrammarServer.did_change,
            lsp.TEXT_DOCUMENT_DID_CLOSE: GrammarServer.did_close,
            lsp.TEXT_DOCUMENT_HOVER: GrammarServer.hover,
            lsp.TEXT_DOCUMENT_DEFINITION: GrammarServer.definition,
            lsp.TEXT_DOCUMENT_REFERENCES: GrammarServer.references,
            lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: GrammarServer.document_symbols,
        }
        for method, handler in handlers.items():
            self.feature(method)(handler)

    # pygls passes the server to a handler's parameter named `ls`.
    def on_initialized(ls, params: lsp.InitializedParams) -> None:
        uris = [folder.uri for folder in ls.workspace.folders.values()] or [ls.workspace.root_uri or ""]
        ls.projects.folders = [real(path) for path in map(to_fs_path, uris) if path]
        ls._keeping_up = asyncio.create_task(ls.projects.keep_up())

    def on_shutdown(ls, params: None) -> None:
        ls.ended_well = True

    def path(self, uri: str) -> Path:
        """A document that has no file is taken to be in the workspace, so that it can import."""
        path = to_fs_path(uri)
        return real(path or next(iter(self.projects.folders), Path()) / quote(uri, safe=""))

    def did_change(ls, params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        path, document = ls.path(uri), ls.workspace.get_text_document(uri)
        suffixes = path.suffix.lower(), "." + (document.language_id or "").rpartition("-")[2]
        content = document.source.encode(errors="replace").decode()  # a document can hold half of a surrogate pair
        ls.uris[path] = uri
        ls.projects.edit(path, Document(path, content, next((s for s in suffixes if s in _NOTATIONS), ".cfg")))

    def did_close(ls, params: lsp.DidCloseTextDocumentParams) -> None:
        ls.projects.edit(ls.path(params.text_document.uri), None)

    def locations(self, spans: Iterable[TextRange]) -> list[lsp.Location]:
        read, measure = cache(self.projects.document), self.workspace.position_codec.client_num_units
        return [
            lsp.Location(
                self.uris.get(path) or path.as_uri(),
                lsp.Range(*[lsp.Position(line, read(path).units(line, column, measure)) for column in columns]),
            )
            for path, line, *columns in spans
        ]

    def publish(self) -> None:
        """Send what has changed. A document that was edited gets its findings again, as the editor has moved them."""
        projects, findings = self.projects, self.projects.findings()
        for path in dict.fromkeys([*self.published, *findings, *projects.project_of]):
            project, text = projects.project_of.get(path), projects.documents.get(path)
            if project and text and project.checked.get(path) is not text:
                continue
            own = sorted(dict.fromkeys(findings.get(path, ())), key=lambda each: each.severity)[:MOST_FINDINGS]
            blocking_fault = project.blocking_fault(path) if project else None
            if self.published.get(path, ([], None, None)) != (state := (own, blocking_fault, text)):
                self.published[path] = state
                uri = self.uris.get(path) or path.as_uri()
                diagnostics = self.diagnostics(path, own) + ([_waiting(blocking_fault)] if blocking_fault else [])
                version = self.workspace.get_text_document(uri).version if text else None
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, version))

    def diagnostics(self, path: Path, findings: list[Finding]) -> list[lsp.Diagnostic]:
        spans = (range_from(path, each.line - 1, each.column - 1, each.source, each.subject) for each in findings)
        return [
            lsp.Diagnostic(
                location.range,
                printable(each.message) + (f"\nfix: {printable(each.fix)}" if each.fix else ""),
                _SEVERITIES[each.severity],
                each.kind,
                source="semparse",
            )
            for each, location in zip(findings, self.locations(spans), strict=True)
        ]

    async def request(self, document: lsp.TextDocumentIdentifier, at: lsp.Position, fresh: bool = False) -> Request:
        text = self.projects.document(self.path(document.uri))
        project = await self.projects.project(text.path, PATIENCE, fresh)
        line = min(at.line, len(text.lines) - 1)
        column = text.column(line, at.character, self.workspace.position_codec.client_num_units)
        return Request(text, line, column, project)

    async def hover(ls, params: lsp.HoverParams) -> lsp.Hover | None:
        request = await ls.request(params.text_document, params.position)
        if not (found := await asyncio.to_thread(request.hover)):
            return None
        abilities = ls.client_capabilities.text_document
        formats = abilities and abilities.hover and abilities.hover.content_format
        shown, kind = "\n".join(map(printable, found[0])), lsp.MarkupKind.PlainText
        if lsp.MarkupKind.Markdown in (formats or ()):
            fence = max(["``", *re.findall("`+", shown)], key=len) + "`"  # which nothing inside can close
            shown, kind = f"{fence}text\n{shown}\n{fence}", lsp.MarkupKind.Markdown
        return lsp.Hover(lsp.MarkupContent(kind, shown), ls.locations([found[1]])[0].range)

    async def definition(ls, params: lsp.DefinitionParams) -> list[lsp.Location]:
        request = await ls.request(params.text_document, params.position, fresh=True)
        return await asyncio.to_thread(lambda: ls.locations(request.definitions()))

    async def references(ls, params: lsp.ReferenceParams) -> list[lsp.Location]:
        request = await ls.request(params.text_document, params.position, fresh=True)

        def find() -> list[lsp.Location]:
            unwanted = set() if params.context.include_declaration else set(request.definitions())
            return ls.locations(span for span in request.references(ls.projects.document) if span not in unwanted)

        return await asyncio.to_thread(find)

    async def completion(ls, params: lsp.CompletionParams) -> lsp.CompletionList:
        request = await ls.request(params.text_document, params.position)
        found, span = await asyncio.to_thread(request.completions)
        replaced = ls.locations([span])[0].range
        items = [
            lsp.CompletionItem(
                name,
                kind=lsp.CompletionItemKind[_ICONS.get(kind, "EnumMember")],
                detail=note,
                text_edit=lsp.TextEdit(replaced, name),
            )
            for name, (kind, note) in islice(found.items(), MOST_COMPLETIONS)
            if name.isprintable()
        ]
        return lsp.CompletionList(is_incomplete=len(found) > MOST_COMPLETIONS, items=items)

    async def document_symbols(ls, params: lsp.DocumentSymbolParams) -> list[lsp.SymbolInformation]:
        path = ls.path(params.text_document.uri)
        symbols, resolve = (await ls.projects.project(path, PATIENCE, fresh=True)).symbols, cache(real)

        def find() -> list[lsp.SymbolInformation]:
            outline = symbols.outline(lambda file: resolve(file) == path) if symbols else ()
            found = sorted((range_of(place, name, resolve), name, kind) for kind, name, place in outline)
            return [
                lsp.SymbolInformation(location, printable(name), lsp.SymbolKind[_ICONS[kind]])
                for (_, name, kind), location in zip(found, ls.locations(each[0] for each in found), strict=True)
            ]

        return await asyncio.to_thread(find)


def _waiting(fault: Finding) -> lsp.Diagnostic:
    message = printable(f"not checked until {Path(fault.file).name}:{fault.line} is mended: {fault.message}")
    start = lsp.Position(0, 0)
    return lsp.Diagnostic(lsp.Range(start, start), message, lsp.DiagnosticSeverity.Information, source="semparse")
