"""A conversation's turns as a JSON file."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pragmatics.conversation.turns import Turn
from semparse import SemparseError
from semparse.files import read_text, write_whole
from semparse.json_text import NotJson, decode_json

FORMAT, VERSION = "semparse transcript", 1


class Line(NamedTuple):
    said: str
    reply: str


def write_transcript(path: Path, turns: Iterable[Turn], world: str | None) -> None:
    """The file is replaced whole, or not at all. Only a transcript is written over."""
    if path.is_file() and path.stat().st_size and f'"{FORMAT}"' not in read_text(path):
        raise SemparseError(f"'{path}' is not a transcript, so it was not written over")
    lines = [{"said": each.said, "outcome": each.outcome, "reply": each.reply} for each in turns]
    text = json.dumps(
        {"format": FORMAT, "version": VERSION, "world": world, "turns": lines}, ensure_ascii=False, indent=1
    )
    write_whole(path, text + "\n")


def read_transcript(path: Path, world: str | None) -> list[Line]:
    """It must have been held in a world of this name."""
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
    if (held := saved.get("world")) != world:
        then, now = (f"the world '{each}'" if each else "no world" for each in (held, world))
        raise SemparseError(f"{path}: this conversation was held in {then}, and the present one has {now}")
    for number, turn in enumerate(saved["turns"], 1):
        if not isinstance(turn, dict) or not all(isinstance(turn.get(key), str) for key in Line._fields):
            raise SemparseError(f'{path}: turn {number} needs text under "said" and "reply"')
    return [Line(turn["said"], turn["reply"]) for turn in saved["turns"]]
