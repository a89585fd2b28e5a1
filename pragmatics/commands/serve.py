"""`semparse serve`: the engine's playground, with a conversation."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pragmatics
from semparse import Grammar, Layer, World
from semparse.commands import serve

if TYPE_CHECKING:
    from pragmatics.conversation import Conversation

add_options = serve.add_options


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    return serve.main(options, layers, _converse)


def _converse(grammar: Grammar, world: World | None, *, layers: Sequence[Layer]) -> Conversation:
    """So that only a worker that is asked to converse loads the prover."""
    return pragmatics.Conversation(grammar, world, layers=layers)
