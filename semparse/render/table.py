"""An answer's rows under their headers: as aligned text, as CSV, or as a chart in SVG."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from html import escape

from semparse.errors import SemparseError
from semparse.render.terminal import columns, padded, printable

Rows = Sequence[Sequence[object]]

_MOST_BARS = 100
_WIDTH, _HEIGHT, _MARGIN, _BAR, _LETTER = 480, 260, 20, 22, 7.5
_COLOUR = "#3b6fb6"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def cell_text(value: object) -> str:
    """A fraction has 6 significant digits, or 2 decimals if that is more."""
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 10_000 else f"{value:.2f}".rstrip("0").rstrip(".")
    return "" if value is None else printable(str(value))


def text_lines(headers: Sequence[str], rows: Rows) -> list[str]:
    """Numbers are set to the right."""
    grid = [list(map(cell_text, row)) for row in (headers, *rows)]
    widths = [max(map(columns, column)) for column in zip(*grid, strict=True)]
    numeric = [any(_is_number(row[at]) for row in rows) for at in range(len(headers))]
    return ["  ".join(map(padded, row, widths, numeric)).rstrip() for row in grid]


def csv_text(headers: Sequence[str], rows: Rows) -> str:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it."""

    def inert(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", value) else value

    csv.writer(text := io.StringIO(), lineterminator="\r\n").writerows(map(inert, row) for row in (headers, *rows))
    return text.getvalue().removesuffix("\r\n")


def chart_svg(headers: Sequence[str], rows: Rows, length: int = _WIDTH) -> str:
    """A line where the labels are dates or numbers in rising order, and otherwise bars. `length` is the axis's."""
    points = [(row[0], row[-1]) for row in rows if row[-1] is not None]
    if len(headers) != 2 or not points or not all(_is_number(figure) for _, figure in points):
        raise SemparseError("a chart needs an answer with one column of labels and one of numbers")
    labels, figures = [cell_text(label) for label, _ in points], [float(str(figure)) for _, figure in points]
    places = [_place(label) for label, _ in points]
    rising = [each for each in places if each is not None]
    if len(rising) == len(points) > 2 and rising == sorted(set(rising)):
        width, height, shapes = _line(labels, rising, figures, length)
    elif len(points) <= _MOST_BARS:
        width, height, shapes = _bars(labels, figures, length)
    else:
        raise SemparseError(f"a chart has at most {_MOST_BARS} bars, not {len(points):,}: ask for the top 20")
    title = _text(_MARGIN, _MARGIN, f"{cell_text(headers[1])} by {cell_text(headers[0])}")
    size = f'width="{width:.0f}" height="{height:.0f}" font-family="sans-serif" font-size="12"'
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', paper, title, *shapes, "</svg>"])


def _place(label: object) -> float | None:
    """Along an axis: a number, or a day or a month in years."""
    if found := re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", str(label)):
        return int(found[1]) + (int(found[2]) - 1) / 12 + int(found[3] or 0) / 372
    return float(str(label)) if _is_number(label) else None


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _scaled(values: Sequence[float], length: float) -> list[float]:
    least, most = min(values), max(values)
    return [(each - least) / ((most - least) or 1) * length for each in values]


def _number(figure: float) -> str:
    return cell_text(int(figure) if figure.is_integer() else figure)


def _bars(labels: list[str], figures: list[float], length: int) -> tuple[float, float, list[str]]:
    left = 2 * _MARGIN + _LETTER * max(map(columns, labels))
    zero, *ends = (left + each for each in _scaled([0, *figures], length))
    shapes = []
    for at, (label, figure, end) in enumerate(zip(labels, figures, ends, strict=True)):
        top = 2 * _MARGIN + at * _BAR
        box = f'x="{min(zero, end):.1f}" y="{top}" width="{abs(end - zero):.1f}" height="{_BAR - 6}"'
        shapes += [_text(left - 8, top + 12, label, "end"), f'<rect {box} fill="{_COLOUR}"/>']
        shapes.append(_text(max(zero, end) + 6, top + 12, _number(figure)))
    return left + length + 6 * _MARGIN, 3 * _MARGIN + len(labels) * _BAR, shapes


def _line(labels: list[str], places: list[float], figures: list[float], length: int) -> tuple[float, float, list[str]]:
    least, most = min(0.0, *figures), max(0.0, *figures)
    left, bottom = 2 * _MARGIN + _LETTER * max(len(_number(least)), len(_number(most))), 2 * _MARGIN + _HEIGHT
    xs, ys = _scaled(places, length), _scaled([least, most, *figures], _HEIGHT)[2:]
    points = " ".join(f"{left + x:.1f},{bottom - y:.1f}" for x, y in zip(xs, ys, strict=True))
    shapes = [
        f'<path d="M{left} {2 * _MARGIN}V{bottom}h{length}" fill="none" stroke="gray"/>',
        f'<polyline points="{points}" fill="none" stroke="{_COLOUR}" stroke-width="2"/>',
        _text(left - 8, 2 * _MARGIN + 4, _number(most), "end"),
        _text(left - 8, bottom + 4, _number(least), "end"),
    ]
    shapes += [_text(left + xs[at], bottom + 18, labels[at], "middle") for at in (0, len(xs) // 2, -1)]
    return left + length + 3 * _MARGIN, bottom + 2 * _MARGIN, shapes
