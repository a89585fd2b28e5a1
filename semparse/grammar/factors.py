"""`%factors`: numbers that multiply the weights of rules which were written elsewhere.

A factor names its rule by the rule's own text, less weight, comment and layout, so no edit to another line disturbs it.
A bundled rule may be reworded in a later release, where the user cannot help it. Its factor then follows it, as a
fuzzy patch does, and a warning says where it went or that it has gone.
"""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from semparse.errors import SemparseError, SemparseWarning
from semparse.files import is_bundled
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar.rules import Rule
from semparse.logic import Term, read_formula, show
from semparse.source import Place

Factors = Mapping[str, float]

_STATEMENT = re.compile(r"""(?:"[^"\n]*"|\{[^}]*\}|\\ ?\n|[^#\n])*""")
_FAMILY = re.compile(r"^[ \t]*%[ \t]*family\s+(\w+)", re.MULTILINE)
_ONE_WORD = re.compile(r'^".*?" in (?=\w+: )')
_PARTS = re.compile(r"(.+?(?=\[| ?(?:[-=]+>|[→⇒]|$)|: ))(.*?)(?:\{([^{}]*)\})?")
_FEATURES = re.compile(r"(?<=\[)[^][]*(?=\])")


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


def resolved(
    given: Mapping[str, tuple[float, Place]], rules: Iterable[Rule], lines: Iterable[Place], ccg: bool
) -> Factors:
    """The factors under their rules' present names. `lines` are those of the grammar's families."""
    known = {names(rule, ccg)[0]: rule.template or rule.place for rule in rules} | {_line_name(p): p for p in lines}
    factors = {name: factor for name, (factor, _) in given.items() if _ONE_WORD.sub("", name) in known}
    if len(factors) == len(given):
        return factors
    bundled = {source for source in {place.source for place in known.values()} if is_bundled(source.name)}
    outlines = [_outline(name, place.source in bundled) for name, place in known.items()]
    for name, (factor, place) in given.items():
        if (line := _ONE_WORD.sub("", name)) in known:
            continue
        old = _outline(line)
        new = _successor(old, outlines)
        same = new and (new.head, new.category, new.meaning) == (old.head, old.category, old.meaning)
        if not same and not (new.bundled if new else bundled and not _is_typo(old, outlines)):
            raise place.error("the grammar has no such rule; if it was changed or removed, delete this line")
        note = "the bundled grammar has no such rule now, so this factor is not applied"
        if new and (renamed := name.removesuffix(line) + new.name) not in factors:
            factors[renamed] = factor
            note = "" if same else f"the bundled rule has been reworded, and this factor now applies to: {new.name}"
        if note:
            warnings.warn(f"{place.source.name}:{place.line}: {note}", SemparseWarning, stacklevel=1)
    return factors


class _Outline(NamedTuple):
    """A factor's name in parts: `the => NP/N {\\P.P}` has the head `the`, the category `=>NP/N`, and a meaning."""

    name: str
    head: str  # the word, the family, the left side's name, or `rule NAME`
    category: str
    meaning: Term | str | None
    bundled: bool

    @property
    def backbone(self) -> str:
        """The category without features or marks on slashes."""
        return re.sub(r"\[[^]]*\]+|[,.]", "", self.category)


def _outline(name: str, bundled: bool = False) -> _Outline:
    parts = _PARTS.fullmatch(name)
    assert parts
    head, category, meaning = parts.groups()
    with suppress(SemparseError):
        meaning = meaning and read_formula(meaning)
    category = _FEATURES.sub(lambda found: ",".join(sorted(found[0].split(","))), category.replace(" ", ""))
    return _Outline(name, head, category, meaning, bundled)


def _successor(old: _Outline, rules: list[_Outline]) -> _Outline | None:
    """The rule that a name has become, by the first of these signs that only one rule shows."""
    from difflib import SequenceMatcher

    kin = [rule for rule in rules if rule.head == old.head]
    twins = [rule for rule in kin if rule.category == old.category]
    if twins:
        return max(twins, key=lambda r: (r.meaning == old.meaning, SequenceMatcher(None, r.name, old.name).ratio()))
    alike = [rule for rule in kin if rule.backbone == old.backbone]
    renamed = [rule for rule in rules if rule.category[:1] == ":" and rule[2:4] == old[2:4] and not kin]  # a family
    signs = [[rule for rule in alike if rule.meaning == old.meaning], alike, kin, renamed]
    return next((found[0] for found in signs if len(found) == 1), None)


def _is_typo(old: _Outline, rules: list[_Outline]) -> bool:
    """Whether a name is most like one of the user's own rules."""
    from difflib import get_close_matches

    bundled = {rule.name.removeprefix("rule "): rule.bundled for rule in rules}
    return not all(map(bundled.get, get_close_matches(old.name.removeprefix("rule "), bundled, 1, 0.7)))


@lru_cache(1 << 14)
def _text(place: Place) -> str:
    found = _STATEMENT.match(place.source.text, place.offset)
    assert found
    return " ".join(GRAMMAR.pattern("WEIGHT").sub("", re.sub(r"\\ ?\n", " ", found[0])).split())


@lru_cache(1 << 14)
def _line_name(place: Place) -> str:
    return f"{_FAMILY.findall(place.source.text, 0, place.offset)[-1]}: {_text(place)}"
