"""Breaks a formula or a category into lines, at its widest joints first."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

_JOINTS = (
    r"(?<=[∧∨→↔] )|(?<=\.)(?!\d)",  # after a connective or a binder
    r"(?<=[ ,])(?![ ∧∨→↔])|(?<=[])])(?=[/\\])",  # between arguments or features; before a slash
    r"(?<=[ (\[])",
)


def wrap(text: str, room: int, measure: Callable[[str], int], *, cut: bool = False) -> list[str]:
    """Lines that fit `room`, except that a name is left whole unless `cut` is set."""
    if measure(text) <= room:
        return [text] if text else []
    joints = (*_JOINTS, "") if cut else _JOINTS
    pieces = [(p, measure(p.rstrip()), measure(p)) for p in _pieces(text, room, measure, joints)]

    def fill(limit: int) -> list[str]:
        lines, used = [""], 0
        for piece, ink, advance in pieces:
            if used and used + ink > limit:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += advance
        return [line.strip() for line in lines if line.strip()]

    # The least room that needs no more lines evens them out, so that no scrap is left for the last.
    fewest = len(fill(room))
    return fill(bisect_left(range(room), True, key=lambda limit: len(fill(limit)) <= fewest))


def _pieces(text: str, room: int, measure: Callable[[str], int], joints: tuple[str, ...]) -> Iterator[str]:
    if not joints or measure(text.strip()) <= room:
        yield text
    else:
        for piece in re.split(joints[0], text):
            yield from _pieces(piece, room, measure, joints[1:])
