"""`semparse lsp`: serve an editor."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import load_world
from semparse.commands.options import seconds
from semparse.errors import require_extra
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="speak over standard input and output, as is the default")
    parser.add_argument("-w", "--world", help="also compare the meanings with this world")
    parser.add_argument(
        "--timeout", type=seconds, default=60, metavar="SECONDS", help="to load, and again to check (default: 60)"
    )


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    require_extra("the editor server", "lsp", "pygls")
    from semparse.authoring.editor.server import GrammarServer

    if options.world:
        load_world(options.world)  # a wrong name is told at once
    server = GrammarServer(options.world, options.timeout)
    protocol, sys.stdout = sys.stdout, sys.stderr  # so that no stray print can break a message
    server.start_io(sys.stdin.buffer, protocol.buffer)
    return int(not server.ended_well)
