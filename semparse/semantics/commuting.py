"""Like quantifiers commute: "a dog chased a cat" has one reading, whichever takes scope first.

Variables are named after the words that bound them, and each run of ∃ and ∧, or of ∀ and →, becomes a set.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import count

from semparse.logic import App, Bind, Op, Term, Var, mentions, operator, parts, unbind
from semparse.semantics.form import HOLDS


def is_existential(term: Term) -> bool:
    """Whether a term only says that there are things, so that the scope of its marks makes no difference."""
    if type(term) is App and term.function != HOLDS:
        return all(not parts(arg) or (operator(arg) == "scope" and is_existential(arg)) for arg in parts(term))
    if operator(term) in (None, "and", "exists", "event", "lambda", "scope", "detail", "outscopes"):
        return all(map(is_existential, parts(term)))
    return operator(term) == "island"


def is_universal(quantifier: Term) -> bool:
    """Whether a quantifier is `\\P.all x.(… -> P(x))`, perhaps with a presupposition."""
    match quantifier:
        case Bind("lambda", Op("presup", (_, body))):
            return is_universal(Bind("lambda", body))
        case Bind("lambda", Bind("all", Op("implies", (restrictor, App(Var(1), (Var(0),)))))):
            return not mentions(restrictor, 1)
    return False


def up_to_commuting(term: Term) -> Hashable:
    """A key that is equal for scopings that differ only in the order of like quantifiers."""
    serial = count()

    def opened(binder: Bind) -> tuple[Term, Term]:
        return unbind(binder, (binder.origin or next(serial), binder.hint))

    def conjuncts(part: Term) -> Iterator[Hashable]:
        if type(part) is Bind and part.kind == "exists":
            variable, body = opened(part)
            yield variable
            yield from conjuncts(body)
        elif type(part) is Op and part.name in ("and", "presup"):
            for each in part.args[1:] if part.name == "presup" else part.args:
                yield from conjuncts(each)
        else:
            yield frozenset(cases(part))

    def cases(part: Term) -> Iterator[Hashable]:
        if type(part) is Bind and part.kind == "all":
            variable, body = opened(part)
            yield variable
            yield from cases(body)
        elif type(part) is Op and part.name in ("implies", "presup"):
            yield from (("if", each) for each in conjuncts(part.args[0]) if part.name == "implies")
            yield from cases(part.args[1])
        elif operator(part) in ("and", "exists"):
            yield frozenset(conjuncts(part))
        elif type(part) is Bind:
            yield part.kind, frozenset(conjuncts(opened(part)[1]))
        else:
            below = tuple(frozenset(conjuncts(each)) for each in parts(part))
            yield (part.name if type(part) is Op else "", below) if below else part

    return frozenset(conjuncts(term))
