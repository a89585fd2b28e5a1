"""A chart as a CKY triangle in SVG: the words along the base, and each span above the middle of its words."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from semparse.render.canvas import MARKED, PLAIN, box, document, measure, text, titled
from semparse.render.terminal import clipped

_LINES, _LETTERS = 3, 18  # in a cell
_LINE, _PAD, _GAP, _BASE = 20, 12, 5, 34
_EMPTY = 'fill="none" stroke="#dde2ea"'

Span = tuple[int, int]


def triangle_svg(
    tokens: Sequence[str],
    cells: Mapping[Span, Sequence[str]],
    used: Mapping[Span, Collection[str]],
    brief: Callable[[str], str] = str,
) -> str:
    """The spans in `used` are marked, with those categories first. A cell's title has its categories in full."""
    lines = {span: _lines(found, used.get(span, ()), brief) for span, found in cells.items()}
    words = [clipped(token, _LETTERS) for token in tokens]
    widths = [measure("label", line) for each in lines.values() for line in each] + [measure("word", w) for w in words]
    step, size = max(60, *widths) + _PAD + _GAP, len(tokens)
    parts, top = [], 0
    for width in range(size, 0, -1):
        spans = [(start, start + width) for start in range(size - width + 1)]
        height = _LINE * max(1, *(len(lines.get(span, ())) for span in spans)) + _PAD
        for start, end in spans:
            x, y = (start + end) * step / 2, top + height / 2
            if found := cells.get((start, end)):
                frame = box(x, y, step - _GAP, height, MARKED if (start, end) in used else PLAIN)
                title = f'{start}–{end} "{" ".join(tokens[start:end])}": {",  ".join(found)}'
                parts.append(titled(title, [frame, *_texts(lines[start, end], x, y)]))
            else:
                parts.append(box(x, y, step - _GAP, height, _EMPTY))
        top += height + _GAP
    parts += [text(word, "word", (at + 0.5) * step, top + _BASE / 2) for at, word in enumerate(words)]
    return document(" ".join(tokens), size * step, top + _BASE, parts)


def _lines(found: Sequence[str], used: Collection[str], brief: Callable[[str], str]) -> list[str]:
    wanted = set(map(brief, used))
    names = sorted(dict.fromkeys(map(brief, found)), key=lambda name: name not in wanted)
    if len(names) > _LINES:
        names[_LINES - 1 :] = [f"+{len(names) - _LINES + 1:,}"]
    return [clipped(name, _LETTERS) for name in names]


def _texts(lines: Sequence[str], x: float, y: float) -> Iterator[str]:
    for at, line in enumerate(lines):
        role = "faint" if line[0] == "+" and line[1:2].isdigit() else "label"
        yield text(line, role, x, y + (at - (len(lines) - 1) / 2) * _LINE)
