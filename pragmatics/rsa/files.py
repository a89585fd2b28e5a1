"""A game as a JSON file: its keys are the arguments of `Game`, or those of `Game.from_grammar`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from pragmatics.rsa.game import Game
from semparse import SemparseError, World, load_grammar, load_world
from semparse.errors import suggest
from semparse.files import read_text
from semparse.json_text import read_json
from semparse.source import Source

_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_NUMBER = (int, float, str)
_KEYS: dict[str, tuple[Any, Any, str]] = {  # the value's type, its members' type, and both in words
    "meanings": (dict, list, "an object that gives each utterance a list of states"),
    "states": (list, str, "a list of names"),
    "grammar": (str, None, "a path or a bundled name"),
    "sentences": (list, str, "a list of strings"),
    "worlds": (dict, (str, dict), "an object that gives each state a world's path, or its facts"),
    "any_reading": (bool, None, "true or false"),
    "prior": (dict, _NUMBER, "an object that gives each state a number"),
    "costs": (dict, _NUMBER, "an object that gives utterances a number"),
    "rationality": (_NUMBER, None, "a number"),
    "literal_prior": (bool, None, "true or false"),
}
_OF_SENTENCES = {"grammar", "sentences", "worlds", "any_reading"}


def load_game(path: str | Path, **changes: Any) -> Game:
    """`changes` take the place of the file's own values. Paths in the file are taken from its folder."""
    fields = _read(Path(path)) | changes
    if "meanings" in fields and not fields.keys() & _OF_SENTENCES:
        return Game(**fields)
    if not fields.keys() >= {"sentences", "worlds"} or fields.keys() & {"meanings", "states"}:
        raise SemparseError(f'\'{path}\': a game has either "meanings", or "sentences" and "worlds"')

    def beside(name: str) -> str | Path:
        return near if (near := Path(path).parent / name).is_file() else name

    fields["grammar"] = load_grammar(changes.get("grammar") or beside(fields.get("grammar", "english")))
    fields["worlds"] = {
        state: load_world(beside(world)) if isinstance(world, str) else World.from_dict(world)
        for state, world in fields["worlds"].items()
    }
    return Game.from_grammar(**fields)


def _read(path: Path) -> dict[str, Any]:
    fields = read_json(Source(_COMMENT.sub("", read_text(path)), str(path)))
    if not isinstance(fields, dict):
        raise SemparseError(f"'{path}': a game is one JSON object")
    for key, value in fields.items():
        if key not in _KEYS:
            raise SemparseError(f"'{path}': a game has no \"{key}\"{suggest(key, _KEYS)}")
        kind, inner, wanted = _KEYS[key]
        members = value.values() if isinstance(value, dict) else value
        if not isinstance(value, kind) or (inner and not all(isinstance(member, inner) for member in members)):
            raise SemparseError(f"'{path}': \"{key}\" should be {wanted}")
    for utterance, states in fields.get("meanings", {}).items():
        if not all(isinstance(state, str) for state in states):
            raise SemparseError(f"'{path}': the states of \"{utterance}\" should be names in quotes")
        states[:] = map(str.strip, states)  # or a stray space would make another state
    return fields
