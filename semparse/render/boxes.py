"""A DRS as nested boxes, in text, SVG and LaTeX. Each format says how to set a row of things and a box of rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from semparse.errors import SemparseError, suggest
from semparse.logic import Term, show
from semparse.logic.drs import DRS, Complex
from semparse.logic.printer import Notation
from semparse.render.canvas import document, measure, text
from semparse.render.terminal import columns, padded, printable

Set = TypeVar("Set")

_SIGNS = {"not": "¬", "or": "∨", "implies": "⇒", "iff": "⇔", "lambda": "λ{}.", "embedding": "{}:", "duplex": "⟨{}⟩"}
_LATEX = {"not": r"\neg", "or": r"\lor", "implies": r"\Rightarrow", "iff": r"\Leftrightarrow"}
_LATEX |= {"lambda": r"\lambda {}.", "embedding": "{}:", "duplex": r"\langle {} \rangle"}
_LINE, _PAD = 24, 8


def draw_boxes(box: DRS, format: str = "text") -> str:
    """As `text`, `svg` or `latex`; or as `brackets`, which is NLTK's notation."""
    match format:
        case "text":
            return "\n".join(line.rstrip() for line in _set(box, "unicode", lambda it: [printable(it)], _row, _box))
        case "brackets":
            return str(box)
        case "svg":
            figure = _set(box, "unicode", _svg_text, _svg_row, _svg_box)
            return document(str(box), figure.width, figure.height, [figure.markup], shrinks=True)
        case "latex":
            return "% Needs no package\n" + _set(box, "latex", "${}$".format, " ".join, _tabular)
    raise SemparseError(f"unknown format '{format}'{suggest(format, ['text', 'brackets', 'svg', 'latex'])}")


def _set(
    whole: DRS,
    notation: Notation,
    written: Callable[[str], Set],
    row: Callable[[list[Set]], Set],
    framed: Callable[[Set, list[Set]], Set],
) -> Set:
    signs, gap = (_LATEX, r"\ \ ") if notation == "latex" else (_SIGNS, "  ")

    def box(drs: DRS) -> Set:
        referents = gap.join(show(each, notation) for each in drs.referents)
        return framed(written(referents or gap), list(map(condition, drs.conditions)))

    def condition(part: Term | Complex) -> Set:
        if isinstance(part, Term):
            return written(show(part, notation))
        shown = [show(each, notation) for each in (part.head, *part.boxes[0].referents[: part.kind == "duplex"])]
        sign, boxes = written(signs[part.kind].format(gap[: len(gap) // 2].join(shown))), list(map(box, part.boxes))
        if part.kind in ("not", "lambda", "embedding"):
            return row([sign, *boxes])
        return row([each for inner in boxes for each in (sign, inner)][1:])

    match whole:
        case DRS((), (Complex("lambda") as function,)):
            return condition(function)
    return box(whole)


def _row(blocks: list[list[str]]) -> list[str]:
    height = max(map(len, blocks))

    def centred(block: list[str]) -> list[str]:
        blank, spare = " " * columns(block[0]), height - len(block)
        return [blank] * (spare // 2) + block + [blank] * (spare - spare // 2)

    return [" ".join(cells) for cells in zip(*map(centred, blocks), strict=True)]


def _box(referents: list[str], conditions: list[list[str]]) -> list[str]:
    lines = [*referents, *[line for block in conditions for line in block]]
    width = max(map(columns, lines))
    first, *rest = [f"│ {padded(line, width)} │" for line in lines]
    rule = "─" * (width + 2)
    return [f"┌{rule}┐", first, f"├{rule}┤", *rest, f"└{rule}┘"]


def _tabular(referents: str, conditions: list[str]) -> str:
    rows = "".join(f"{each} \\\\\n" for each in conditions)
    body = f"\\begin{{tabular}}{{|l|}}\\hline\n{referents} \\\\ \\hline\n{rows}\\hline\\end{{tabular}}"
    return f"{{\\setlength{{\\fboxrule}}{{0pt}}\\fbox{{{body}}}}}"  # the invisible frame keeps nested rules apart


class _Drawing(NamedTuple):
    width: float
    height: float
    markup: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.0f} {y:.0f})">{self.markup}</g>'


def _svg_text(words: str) -> _Drawing:
    words = words.replace("  ", "\u2003")
    return _Drawing(width := measure("meaning", words), _LINE, text(words, "meaning", width / 2, _LINE / 2))


def _svg_row(drawings: list[_Drawing]) -> _Drawing:
    height, x, parts = max(each.height for each in drawings) + _PAD, 0.0, []
    for each in drawings:
        parts.append(each.at(x, (height - each.height) / 2))
        x += each.width + _PAD
    return _Drawing(x - _PAD, height, "".join(parts))


def _svg_box(referents: _Drawing, conditions: list[_Drawing]) -> _Drawing:
    width, y, parts = max(each.width for each in (referents, *conditions)) + 2 * _PAD, 0.0, []
    for each in referents, *conditions:
        parts.append(each.at(_PAD, y))
        y += each.height + (_PAD / 2 if each is referents else 0)
    height = y + _PAD / 2
    frame = f'<path d="M0 0H{width:.0f}V{height:.0f}H0ZM0 {_LINE}H{width:.0f}" fill="none" stroke="#5c6470"/>'
    return _Drawing(width, height, frame + "".join(parts))
