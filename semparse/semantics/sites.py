"""Landing sites: the formulas at which a quantifier's `scope(…)` mark can take scope."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from semparse.logic import App, Bind, Op, Term, Var, is_entity, operator, parts, subterms
from semparse.logic.operators import CONNECTIVES
from semparse.logic.terms import MARK
from semparse.semantics.commuting import is_existential
from semparse.semantics.form import HOLDS


def is_any(term: Term, *names: str) -> bool:
    return operator(term) in names


def is_site(part: Term, parent: Term) -> bool:
    """Whether a part is a formula, as far as its shape and place show."""
    if is_entity(part) or is_any(part, "lambda"):
        return False
    return (
        type(part) in (Op, Bind)
        or type(parent) is Bind
        or is_any(parent, *CONNECTIVES, "presup", "island", "outscopes", "detail")
    )


def bears_scope(term: Term, parent: Term | None) -> bool:
    """The conditional of `∀x.(… → …)` and the quantifier of `¬∃` are parts of one operator."""
    if is_any(term, "implies", "iff"):
        return parent is None or not is_any(parent, "all", "exists")
    if is_any(term, "exists"):
        return parent is None or not is_any(parent, "not")
    return not is_any(term, "and", "or", "presup")


def marks_in(term: Term, islands: bool) -> Iterator[Op]:
    """The marks in a term that depend on none of its binders."""
    if type(term) is Op and term.name == "scope" and not term.loose:
        yield term
    if term.holds & MARK and (islands or not is_any(term, "island")):
        for part in parts(term):
            if part.holds & MARK:
                yield from marks_in(part, islands)


def is_predication(term: Term, in_event: bool) -> bool:
    """An event, what is said of it and an `exists` just outside it are one predication: nothing lands between them."""
    if type(term) is App:
        return in_event and term.function == HOLDS and not _has_own_scopes(term.args[-1])
    if type(term) is Bind and term.kind == "exists" and is_any(term.body, "event"):
        return True
    return is_any(term, "event") or (in_event and is_any(term, "lambda", "and", "exists", "detail", "presup"))


def _subformulas(term: Term, in_event: bool = False) -> Iterator[tuple[Term, bool]]:
    """The largest formulas below a term (True), and the marks that are in none of them (False)."""
    in_event = is_predication(term, in_event)
    for part in parts(term):
        if not part.holds & MARK:
            continue
        if is_any(part, "scope"):
            yield part, False
            yield from ((mark, False) for mark in focus_marks(part))
        elif is_site(part, term) and not in_event:
            yield part, True
        else:
            yield from _subformulas(part, in_event)


def _has_own_scopes(state: Term) -> bool:
    """Whether a state is a conjunction, as in "is near no dog and on a mat", of which a quantifier is over one part."""
    return is_any(state, "and") and not all(map(is_existential, parts(state)))


def focus_marks(mark: Term) -> Iterator[Term]:
    """The marks that a quantifier applies its own scope to: "a dog" in "only a dog". They cannot land inside it."""
    said = (part for part in subterms(mark) if type(part) is App and type(part.function) is Var)
    return (arg for part in said for arg in part.args if is_any(arg, "scope") and not arg.loose)


def lowest_marks(term: Term) -> set[Term]:
    """The marks whose lowest landing site is this formula: those in none of its subformulas, or in several."""
    below = list(_subformulas(term))
    spread = Counter(mark for part, _ in below for mark in set(marks_in(part, islands=True)))
    return {part for part, is_formula in below if not is_formula} | {mark for mark in spread if spread[mark] > 1}
