"""A conversation's turns as a JSON file."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from semparse import SemparseError, read_formula
from semparse.files import read_text, write_whole
from semparse.json_text import NotJson, decode_json

FORMAT, VERSION = "semparse transcript", 1


class SavedTurn(NamedTuple):
    """A turn as a transcript has it. `outcome` and `formula` are empty if it does not give them."""

    said: str
    outcome: str
    reply: str
    formula: str

    def change(self, now: SavedTurn) -> str:
        """How the turn fares differently when it is said again, if it does."""
        if self.outcome not in ("", now.outcome):
            return f'this was {self.outcome} when it was saved ("{self.reply}"), and is now {now.outcome}'
        with suppress(SemparseError):  # a formula that cannot be read tells nothing
            if self.formula not in ("", now.formula) and read_formula(self.formula) != read_formula(now.formula):
                return f"this meant {self.formula} when it was saved, and now means {now.formula}"
        return f'the reply was "{self.reply}" when this was saved' if self.reply != now.reply else ""


def write_transcript(path: Path, turns: Iterable[SavedTurn], world: str | None) -> None:
    """The file is replaced whole, or not at all. Only a transcript is written over."""
    stored_turns(path)
    saved = {"format": FORMAT, "version": VERSION, "world": world, "turns": [each._asdict() for each in turns]}
    write_whole(path, json.dumps(saved, ensure_ascii=False, indent=1) + "\n")


def stored_turns(path: Path) -> list[SavedTurn]:
    """What writing to a path would replace. It is an error if that is anything but a transcript."""
    try:
        return _read(path)[1] if os.path.isfile(path) and os.path.getsize(path) else []
    except SemparseError as error:
        raise SemparseError(f"{error}; it was not written over") from None


def read_transcript(path: Path, world: str | None) -> list[SavedTurn]:
    """It must have been held in a world of this name."""
    held, turns = _read(path)
    if held != world:
        then, now = (f"the world '{each}'" if each else "no world" for each in (held, world))
        raise SemparseError(f"{path}: this conversation was held in {then}, and the present one has {now}")
    return turns


def _read(path: Path) -> tuple[object, list[SavedTurn]]:
    """The world's name, and the turns."""
    text = read_text(path)
    try:
        saved = decode_json(text)
    except NotJson as error:
        line = text.count("\n", 0, error.offset or 0) + 1
        raise SemparseError(f"{path}:{line}: this is not a transcript: {error}") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT or not isinstance(saved.get("turns"), list):
        raise SemparseError(f'{path}: this is not a transcript: expected "format": "{FORMAT}" and a list of "turns"')
    if saved.get("version") != VERSION:
        raise SemparseError(f"{path}: this transcript has version {saved.get('version')!r}, and only {VERSION} is read")
    for number, turn in enumerate(saved["turns"], 1):
        if not isinstance(turn, dict) or not all(isinstance(turn.get(key), str) for key in ("said", "reply")):
            raise SemparseError(f'{path}: turn {number} needs text under "said" and "reply"')
    turns = [SavedTurn(*[str(turn.get(key) or "") for key in SavedTurn._fields]) for turn in saved["turns"]]
    return saved.get("world"), turns
