"""`GEN(P,Q)` in a world: the most normal `P` are `Q` (Kraus, Lehmann and Magidor 1990).

`%abnormal` ranks the exceptions. Whatever it does not list is as normal as can be.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product

from semparse.logic import App, Const, Free, Term, apply, read_formula, rebuild, substitute
from semparse.world.model import Entry, Model
from semparse.world.names import Entity, Tagged

ABNORMAL, _LESS = Tagged("abnormal"), Tagged("less_abnormal")
_UNIVERSAL = r"\P Q.all x.(P(x) -> Q(x))"
_OF_THE_NORMAL = r"\P Q.all x.(P(x) & (-$odd(x) | -exists y.(P(y) & (-$odd(y) | $less(y,x)))) -> Q(x))"


def abnormality(tiers: Sequence[Sequence[Entity]]) -> dict[str, Entry]:
    """Of some exceptions, the mildest first."""
    pairs = [pair for milder, worse in combinations(tiers, 2) for pair in product(milder, worse)]
    return {ABNORMAL: [(each,) for tier in tiers for each in tier], _LESS: pairs}


def without_generics(model: Model, term: Term) -> Term:
    term = rebuild(term, lambda part: without_generics(model, part))
    if type(term) is not App or term.function != Const("GEN") or len(term.args) != 2 or model.knows("GEN"):
        return term
    meaning = read_formula(_OF_THE_NORMAL if ABNORMAL in model.relations else _UNIVERSAL)
    return apply(substitute(meaning, {Free("$odd"): Const(ABNORMAL), Free("$less"): Const(_LESS)}), *term.args)
