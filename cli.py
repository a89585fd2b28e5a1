"""The `semparse` program: the engine's commands, joined to the pragmatic layers."""

import sys

import pragmatics
import pragmatics.commands
from semparse.commands import COMMANDS, run


def main() -> int:
    return run(sys.argv[1:], COMMANDS | pragmatics.commands.COMMANDS, pragmatics.LAYERS)


if __name__ == "__main__":
    sys.exit(main())
