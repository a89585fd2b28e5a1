"""Breaks a formula or a category into lines, at its widest joints first."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

_JOINTS = (
    r"(?<=[∧∨→↔] )|(?<=\.)(?!\d)",  # after a connective or a binder
    r"(?<=[ ,])(?![ ∧∨→↔])|(?<=[])])(?=[/\\])",  # between arguments or features; before a slash
    r"(?<=[ (\[])",
)


def wrap(text: str, room: int, measure: Callable[[str], int], *, cut: bool = False) -> list[str]:
    """Lines that fit `room`, except that a name is left whole unless `cut` is set."""
    lines = [""]
    for piece in _pieces(text, room, measure, (*_JOINTS, "") if cut else _JOINTS):
        if lines[-1] and measure((lines[-1] + piece).strip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]


def _pieces(text: str, room: int, measure: Callable[[str], int], joints: tuple[str, ...]) -> Iterator[str]:
    if not joints or measure(text.strip()) <= room:
        yield text
    else:
        for piece in re.split(joints[0], text):
            yield from _pieces(piece, room, measure, joints[1:])
