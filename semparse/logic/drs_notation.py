"""Reads NLTK's notation for DRSs as the formulas that they stand for (Kamp and Reyle 1993).

A referent binds the rest of its box, whatever is merged after that, and the consequent of a conditional that the box
begins. So `DRS([x],[]) + P(x)` is `∃x.P(x)`, reduction captures nothing, and a DRS is a term like any other.
"""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic.operations import rebuild
from semparse.logic.terms import TRUE, Bind, Op, Term

BOX, MERGE = "box", "merge"  # operators that last only while a formula is read. A box has its referents, then its body


def without_boxes(term: Term) -> Term:
    """The term still has names for its bound variables."""
    match term:
        case Op(name) if name in (BOX, MERGE):
            return _quantified("exists", list(_boxes(term)), TRUE)
        case Op("implies", (Op(name) as antecedent, consequent)) if name in (BOX, MERGE):
            return _quantified("all", list(_boxes(antecedent)), without_boxes(consequent))
    return rebuild(term, without_boxes)


def _boxes(term: Term) -> Iterator[tuple[list[str], Term]]:
    """The referents and the body of each box of a merge."""
    if type(term) is Op and term.name == MERGE:
        for each in term.args:
            yield from _boxes(each)
    elif type(term) is Op and term.name == BOX:
        yield [str(each) for each in term.args[:-1]], without_boxes(term.args[-1])
    else:
        yield [], without_boxes(term)


def _quantified(kind: str, boxes: list[tuple[list[str], Term]], scope: Term) -> Term:
    """A referent that is introduced again is another one, and its box begins a quantifier of its own."""
    referents: list[str] = []
    conditions: list[Term] = []
    for at, (new, body) in enumerate(boxes):
        if set(new) & set(referents):
            scope = _quantified(kind, boxes[at:], scope)
            break
        referents += new
        conditions.append(body)
    if kind == "exists":
        found = _conjunction([*conditions, scope])
    else:
        found = scope if (antecedent := _conjunction(conditions)) == TRUE else Op("implies", (antecedent, scope))
    for name in reversed(referents):
        found = Bind(kind, found, name)
    return found


def _conjunction(terms: list[Term]) -> Term:
    kept = tuple([each for each in terms if each != TRUE])
    return Op("and", kept) if kept[1:] else (*kept, TRUE)[0]
