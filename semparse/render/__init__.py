"""Draws trees and CCG derivations: as text, one-line brackets, SVG or LaTeX."""

from __future__ import annotations

from semparse.errors import SemparseError, suggest
from semparse.render.bracketed import brackets
from semparse.render.terminal import json_line, paint, printable
from semparse.tree import Tree

__all__ = ["FORMATS", "brackets", "draw", "json_line", "paint", "printable"]

FORMATS = ("text", "brackets", "svg", "latex")


def draw(tree: Tree, format: str = "text", *, colour: bool = False, width: int | None = None) -> str:
    """A tree in one of `FORMATS`, with no final newline. `colour` and `width` (in columns) are for text."""
    # Each format is imported on use, since most runs draw in one or none.
    match format:
        case "text":
            from semparse.render.text import text

            return text(tree, colour, width)
        case "brackets":
            return brackets(tree)
        case "svg":
            from semparse.render.svg import svg

            return svg(tree)
        case "latex":
            from semparse.render.latex import latex

            return latex(tree)
    raise SemparseError(f"unknown format '{format}'{suggest(format, FORMATS)}; use {', '.join(FORMATS)}")


# A notebook asks the tree itself, whose module cannot import this one.
Tree._repr_svg_ = lambda self: draw(self, "svg")  # type: ignore[attr-defined]
