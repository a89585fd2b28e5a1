"""`semparse serve`: the playground, on a local port."""

from __future__ import annotations

import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.commands.options import between, positive, seconds
from semparse.commands.program import complain
from semparse.playground.startup import MEGABYTES, PORT, SECONDS, Playground
from semparse.playground.views.conversation import Converse
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-g", "--grammar", help="a grammar to open, by path or bundled name")
    add("-w", "--world", help="a world to open, by path or bundled name")
    port = between(0, 65_535, int)
    add("--port", type=port, metavar="N", help=f"0 is any free one (default: the first free one from {PORT})")
    add("--no-browser", action="store_true", help="only print the address")
    add("--timeout", type=seconds, default=SECONDS, metavar="SECONDS", help=f"to load or answer (default {SECONDS})")
    add("--memory", type=positive, default=MEGABYTES, metavar="MB", help=f"for each worker (default {MEGABYTES})")


def main(options: Namespace, layers: Sequence[Layer], converse: Converse | None = None) -> int:
    limits = {"seconds": options.timeout, "megabytes": options.memory}
    playground = Playground(options.grammar, options.world, layers, port=options.port, converse=converse, **limits)
    if options.port is None and playground.port != PORT:
        complain(f"port {PORT} is in use, so this is on {playground.port}")
    print(playground.address, flush=True)
    complain("the playground is at that address, until Ctrl-C")
    if not options.no_browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[playground.address_for_once], daemon=True).start()
    playground.run()
    return 0
