"""Formulas, values and numbers as the page words them."""

from __future__ import annotations

import math

from semparse.playground.requests import Json
from semparse.render.terminal import clipped, item_text

MOST_ITEMS = 30  # of an answer
_LONGEST = 2_000  # characters of a formula
_LEAST_LOG = -700  # below which a float underflows


def spelt(formula: object) -> str:
    return clipped(str(formula), _LONGEST)


def value_record(value: object) -> Json:
    if value is None or isinstance(value, bool):
        return {"truth": "undefined" if value is None else str(value).lower()}
    items = value if isinstance(value, list) else [value]
    return {"items": list(map(item_text, items[:MOST_ITEMS])), "size": len(items)}


def weight(logweight: float) -> str:
    """`0.0126`, or `e^−812.3` for what is out of range."""
    text = f"{math.exp(logweight):.3g}" if abs(logweight) < -_LEAST_LOG else f"e^{logweight:.1f}"
    return text.replace("-", "−")


def number_of(count: float, noun: str) -> str:
    number = "∞" if count == math.inf else f"{count:,}" if count < 10**15 else "over 10¹⁵"
    return f"{number} {noun}" if count == 1 else f"{number} {noun}s"
