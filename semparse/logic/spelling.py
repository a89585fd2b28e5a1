"""How names and numbers are spelt. The patterns are the terminals of `formats/formula.lark`."""

import math
import re

from semparse.formats import FileLanguage
from semparse.logic.numbers import Number, exact
from semparse.source import straight

# Any letter of any script, with its marks: everything outside ASCII that is not a space, a symbol or a quote.
LETTER = r"[\w\u0300-\u036f\u0900-\u167f]"

FORMULAS = FileLanguage("formula", "formula", unit="formula")
VARIABLE = re.compile(r"[A-Za-z][0-9]*'*|[?@$].+")
"""A name that is a variable even where nothing binds it."""

_MOST_DIGITS = 1_000


def read_name(spelt: str) -> str:
    """The name that a `NAME` or a `QUOTED` spells. Only straight quotes keep the curly ones inside them."""
    name = re.sub(r"\\(.)", r"\1", spelt[1:-1]) if spelt[0] in "'\"‘“" else spelt
    return name if spelt[0] in "'\"" else straight(name)


def read_number(spelt: str) -> Number:
    """The exact value of a `NUMBER`. Raises OverflowError, with the reason, before `1e999999` is worked out."""
    spelt = spelt.replace("−", "-").replace("–", "-")
    if not math.isfinite(float(spelt)) or len(spelt) > _MOST_DIGITS:
        raise OverflowError("this number is too large")
    if abs(int(spelt.lower().partition("e")[2] or 0)) > _MOST_DIGITS:
        raise OverflowError("this number has too many digits")
    return int(spelt) if spelt.isdigit() else exact(spelt)


def needs_quotes(name: str) -> bool:
    """Whether a constant of this name would read as something else if written bare."""
    if name == "presup" or VARIABLE.fullmatch(name) or straight(name) != name:
        return True
    return not FORMULAS.pattern("NAME").fullmatch(name) or bool(FORMULAS.pattern("NUMBER").match(name))
