"""`%factors`: numbers that multiply the weights of rules which were written elsewhere.

A factor names its rule by the rule's own text, less weight, comment and layout, so no edit to another line disturbs it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from semparse.grammar.feature_reader import WEIGHT
from semparse.grammar.rules import Rule
from semparse.logic import show
from semparse.source import Cursor, Place

Factors = Mapping[str, float]

_STATEMENT = re.compile(r"""(?:"[^"\n]*"|\{[^}]*\}|\\ ?\n|[^#\n])*""")
_FAMILY = re.compile(r"^[ \t]*%[ \t]*family\s+(\w+)", re.MULTILINE)
_ONE_WORD = re.compile(r'^".*?" in (?=\w+: )')
_NUMBER, _NAME = re.compile(r"(?:[0-9]*+\.)?[0-9]++(?:[eE][-+]?[0-9]+)?(?=\s)"), re.compile(r".+")


def names(rule: Rule, ccg: bool) -> tuple[str, ...]:
    """Those of the factors that apply to a rule. An entry from a family has its line's, and its word's in that line."""
    if rule.template and rule.word:
        line = _line_name(rule.template)
        return line, f'"{rule.word.text.casefold()}" in {line}'
    if ccg:
        return (f"rule {rule.name}" if rule.name else _text(rule.place),)
    return (f"{rule} {{{show(rule.meaning, 'ascii')}}}" if rule.meaning else str(rule),)


def scaled(rule: Rule, factors: Factors, ccg: bool) -> Rule:
    factor = math.prod([factors.get(name, 1.0) for name in names(rule, ccg)]) if factors else 1
    return rule if factor == 1 else rule._replace(weight=factor * (1.0 if rule.weight is None else rule.weight))


def read_factor(line: Cursor) -> tuple[str, tuple[float, Place]]:
    place, factor = line.place, float(line.expect(_NUMBER, "a factor, and then its rule")[0])
    if not 0 < factor < math.inf:
        raise place.error("expected a factor that is above 0 and finite")
    return " ".join(line.expect(_NAME, "the rule that it is for")[0].split()), (factor, place)


def require_known(places: Mapping[str, Place], rules: Iterable[Rule], lines: Iterable[Place], ccg: bool) -> None:
    known = {names(rule, ccg)[0] for rule in rules} | set(map(_line_name, lines))
    for name, place in places.items():
        if _ONE_WORD.sub("", name, 1) not in known:
            raise place.error("the grammar has no such rule; if it was changed or removed, delete this line")


@lru_cache(1 << 14)
def _text(place: Place) -> str:
    found = _STATEMENT.match(place.source.text, place.offset)
    assert found
    return " ".join(WEIGHT.sub("", re.sub(r"\\ ?\n", " ", found[0])).split())


@lru_cache(1 << 14)
def _line_name(place: Place) -> str:
    return f"{_FAMILY.findall(place.source.text, 0, place.offset)[-1]}: {_text(place)}"
