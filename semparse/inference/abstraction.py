"""Abstracts the recurring quantified subformulas of counted sets to new predicates.

"The one vase that most people like" is one vase, whatever it takes to be liked by most. A recurring quantified part of
a counted set becomes a new predicate of the names and variables in it, so a solver need not prove it equal to itself.

Invariant: a model of the formulas gives one of the result, so a refutation of the result is one of the formulas.
Cost: quadratic in how deeply quantifiers nest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, THING, WORLD, Expression, FolNode, FolSymbol, FolVar

_COMPARISONS = ("=", "<", "<=")


def abstracted(formulas: Sequence[Expression], only_independent: bool = False) -> list[Expression]:
    """If `only_independent`, just the parts that do not mention what is counted, such as a report's conditions."""
    counted = [fol.bound(node) for node in fol.nodes(*formulas) if node.head == "count"]
    uses = Counter(_skeleton(node)[0] for node in fol.nodes(*formulas) if _is_compound(node))
    hidden = (each for member, body in counted for each in _recurring(body, uses, member if only_independent else None))
    names = {skeleton: str(number) for number, skeleton in enumerate(dict.fromkeys(hidden))}

    def hide(part: Expression) -> Expression:
        if not isinstance(part, FolNode):
            return part
        skeleton, terms = _skeleton(part) if _is_compound(part) else (None, [])
        if skeleton in names:
            return FolSymbol(names[skeleton], tuple(map(fol.sort_of, terms)), BOOL, "hidden")(*terms)
        return part.map(hide)

    return list(map(hide, formulas)) if names else list(formulas)


def _is_compound(node: FolNode) -> bool:
    """A quantified formula, or a comparison of counts."""
    if node.head in _COMPARISONS:
        return any(each.head == "count" for each in fol.nodes(node))
    return node.head in ("exists", "forall")


def _recurring(part: Expression, uses: Counter[Expression], shown: FolVar | None) -> Iterator[Expression]:
    if isinstance(part, FolNode):
        if _is_compound(part) and shown not in fol.free(part) and uses[skeleton := _skeleton(part)[0]] > 1:
            yield skeleton
        else:
            for arg in part.args:
                yield from _recurring(arg, uses, shown)


def _skeleton(formula: FolNode) -> tuple[Expression, list[Expression]]:
    """A formula with a hole for each occurrence of a name or free variable, and what stood in the holes."""
    terms: list[Expression] = []

    def open_up(part: Expression, bound: dict[FolVar, FolVar], depth: int) -> Expression:
        if isinstance(part, FolVar) and part in bound:
            return bound[part]
        if isinstance(part, FolVar) or _is_name(part):
            terms.append(part)
            return FolVar("", fol.sort_of(part))
        if not isinstance(part, FolNode):
            return part
        if part.head in fol.BINDERS:
            variable = fol.bound(part)[0]
            bound, depth = {**bound, variable: FolVar(str(depth), variable.sort)}, depth + 1
        return FolNode(part.head, tuple([open_up(arg, bound, depth) for arg in part.args]))

    return open_up(formula, {}, 0), terms


def _is_name(part: Expression) -> bool:
    head = part.head if isinstance(part, FolNode) else None
    return isinstance(head, FolSymbol) and not head.args and head.result in (THING, WORLD)
