"""Reads the meanings and the weights in a grammar file."""

from __future__ import annotations

from collections.abc import Collection

from semparse.formats import SyntaxNode
from semparse.grammar.templates import Templates
from semparse.logic import Term, free_variables, read_formula, reduce
from semparse.logic.marks import marked
from semparse.source import Place

_MANY = 2_000  # distinct meanings, beyond which it pays to look for those of one shape


def _with_marks(term: Term) -> Term:
    return reduce(marked(term))


class MeaningReader:
    """Reads each distinct text once, and in a large lexicon each shape of text."""

    def __init__(self) -> None:
        self.seen: dict[tuple[str, bool], Term] = {}
        self._templates: dict[bool, Templates] = {}

    def formula(self, text: SyntaxNode, marks: bool = True) -> Term:
        key = text.text, marks
        if known := self.seen.get(key) or (self._templates and self._templates[marks].formula(key[0])):
            return known
        self.seen[key] = text.source.part(key, lambda: (_with_marks if marks else reduce)(read_formula(text)))
        if len(self.seen) == _MANY:
            self._templates = {True: Templates(_with_marks), False: Templates(reduce)}
        return self.seen[key]

    def braced(self, line: SyntaxNode, placeholders: Collection[str] | None = None) -> Term | None:
        """A line's `{meaning}`, if it has one. `placeholders` are the only `$` names that it may have."""
        if not (token := line.find("MEANING")):
            return None
        meaning = self.formula(token.inside())
        if placeholders is not None and "$" in token.text:
            check_placeholders(meaning, placeholders, token.place)
        return meaning


def check_placeholders(meaning: Term, allowed: Collection[str], place: Place) -> None:
    for free in free_variables(meaning):
        if free.name[0] == "$" and free.name not in allowed:
            raise place.error(f"{free.name} stands for nothing here: expected {' or '.join(allowed) or 'no $'}")


def weight_of(line: SyntaxNode) -> float | None:
    """A line's `[weight]`, if it has one."""
    token = line.find("WEIGHT")
    return checked_weight(token.place, *token.text[1:-1].split("/")) if token else None


def checked_weight(place: Place, numerator: str, denominator: str = "1") -> float:
    try:
        weight = float(numerator) / float(denominator)
    except (ValueError, ZeroDivisionError):
        weight = -1
    if not 0 <= weight <= 1e300:  # so that any number of them have a sum
        raise place.error("expected a weight: a number that is not negative, and at most 1e300")
    return weight
