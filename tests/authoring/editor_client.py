"""An editor, as far as tests and benchmarks need one: pygls's client, talking to `semparse lsp` in a subprocess."""

import asyncio
import sys
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

CLI = Path(__file__).parents[2] / "cli.py"


class Editor:
    def __init__(self, folder, *options):
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("test", "1")
        self.published, self.texts, self.versions = {}, {}, {}
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda sent: self.published.update({sent.uri: sent}))
        self.run(self.client.start_io(sys.executable, str(CLI), "lsp", "--stdio", *options, cwd=folder))
        hover = lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown])
        abilities = lsp.ClientCapabilities(text_document=lsp.TextDocumentClientCapabilities(hover=hover))
        self.request("initialize", lsp.InitializeParams(abilities, root_uri=folder.as_uri()))
        self.notify("initialized", lsp.InitializedParams())

    def run(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 100))

    def request(self, method, params):
        async def ask():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(ask())

    def notify(self, method, params):
        async def tell():
            self.client.protocol.notify(method, params)
            await asyncio.sleep(0)  # for the task that writes it

        self.run(tell())

    def until(self, condition):
        async def wait():
            while not condition():
                await asyncio.sleep(0.005)

        self.run(wait())

    def write(self, uri, text, language=""):
        """Open a buffer, or change it."""
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if uri in self.texts:
            document = lsp.VersionedTextDocumentIdentifier(version, uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.notify("textDocument/didChange", lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            item = lsp.TextDocumentItem(uri, language, version, text)
            self.notify("textDocument/didOpen", lsp.DidOpenTextDocumentParams(item))
        self.texts[uri] = text

    def close(self, uri):
        del self.texts[uri]
        self.notify("textDocument/didClose", lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri)))

    def findings(self, uri):
        """Those of a buffer's latest text."""
        self.until(lambda: uri in self.published and self.published[uri].version == self.versions[uri])
        return list(self.published[uri].diagnostics)

    def ask(self, method, uri, marked, **more):
        """`marked` is a piece of the buffer, with `‸` at the cursor."""
        text = self.texts[uri]
        before = text[: text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        position = lsp.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        params = lsp.METHOD_TO_TYPES[f"textDocument/{method}"][2]
        document = lsp.TextDocumentIdentifier(uri)
        return self.request(f"textDocument/{method}", params(text_document=document, position=position, **more))

    def quit(self):
        """The server's exit status, and what it wrote to its log."""
        self.request("shutdown", None)
        self.notify("exit", None)
        self.run(self.client.stop())
        log = self.run(self.client._server.stderr.read())
        self.loop.close()
        return self.client._server.returncode, log.decode()
