"""Hides the insides of what a count is about, where the same thing is said elsewhere too.

"The one vase that most people like" is one vase, whatever it takes to be liked by most. A recurring quantified part of
a counted set becomes a new predicate of the names and variables in it, so a solver need not prove it equal to itself.

Invariant: a model of the formulas gives one of the result, so a refutation of the result is one of the formulas.
Cost: quadratic in how deeply quantifiers nest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, THING, WORLD, Expression, Node, Symbol, Variable

_COMPARISONS = ("=", "<", "<=")


def abstracted(formulas: Sequence[Expression], aside: bool = False) -> list[Expression]:
    """If `aside`, only the parts that do not mention what is counted, such as the conditions of a report."""
    counted = [fol.bound(node) for node in fol.nodes(*formulas) if node.head == "count"]
    uses = Counter(_outline(node)[0] for node in fol.nodes(*formulas) if _is_compound(node))
    hidden = dict.fromkeys(
        outline for member, body in counted for outline in _recurring(body, uses, member if aside else None)
    )
    names = {outline: str(number) for number, outline in enumerate(hidden)}

    def hide(part: Expression) -> Expression:
        if not isinstance(part, Node):
            return part
        outline, terms = _outline(part) if _is_compound(part) else (None, [])
        if outline in names:
            return Symbol(names[outline], tuple(map(fol.sort_of, terms)), BOOL, "hidden")(*terms)
        return Node(part.head, tuple(map(hide, part.args)))

    return list(map(hide, formulas)) if names else list(formulas)


def _is_compound(node: Node) -> bool:
    """A quantified formula, or a comparison of counts."""
    if node.head in _COMPARISONS:
        return any(each.head == "count" for each in fol.nodes(node))
    return node.head in ("exists", "forall")


def _recurring(part: Expression, uses: Counter[Expression], shown: Variable | None) -> Iterator[Expression]:
    if isinstance(part, Node):
        if _is_compound(part) and shown not in fol.free(part) and uses[outline := _outline(part)[0]] > 1:
            yield outline
        else:
            for arg in part.args:
                yield from _recurring(arg, uses, shown)


def _outline(formula: Node) -> tuple[Expression, list[Expression]]:
    """A formula with a hole for each occurrence of a name or free variable, and what stood in the holes."""
    terms: list[Expression] = []

    def open_up(part: Expression, bound: dict[Variable, Variable], depth: int) -> Expression:
        if isinstance(part, Variable) and part in bound:
            return bound[part]
        if isinstance(part, Variable) or _is_name(part):
            terms.append(part)
            return Variable("", fol.sort_of(part))
        if not isinstance(part, Node):
            return part
        if part.head in fol.BINDERS:
            variable = fol.bound(part)[0]
            bound, depth = {**bound, variable: Variable(str(depth), variable.sort)}, depth + 1
        return Node(part.head, tuple([open_up(arg, bound, depth) for arg in part.args]))

    return open_up(formula, {}, 0), terms


def _is_name(part: Expression) -> bool:
    return (
        isinstance(part, Node)
        and isinstance(part.head, Symbol)
        and not part.args
        and part.head.result in (THING, WORLD)
    )
