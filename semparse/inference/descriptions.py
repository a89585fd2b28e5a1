"""Russell's descriptions, `∃x.(∀y.(P(y) ↔ y = x) ∧ rest)`, which are far quicker to reason with once recognised.

For a solver, `x` becomes a term that is a `P` if anything is (Hilbert's ε), the same wherever `P` is described.
Invariant: the models of the new formulas are those of the old, with values for the new symbols. Cost: linear.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, THING, Expression, FolNode, FolSymbol, FolVar


class Description(NamedTuple):
    variable: FolVar
    members: FolNode  # ∃y.P(y)
    alone: FolNode  # ∀y.(P(y) → y = x)
    rest: Expression


def description(node: FolNode) -> Description | None:
    if node.head != "exists":
        return None
    variable, body = fol.bound(node)
    first, *rest = fol.operands("and", body) or (body,)
    match first:
        case FolNode("forall", (FolVar() as member, FolNode("iff", (kind, FolNode("=", pair) as same)))):
            if pair == (member, variable) and variable.sort == THING and variable not in fol.free(kind):
                alone = fol.relate("forall", member, fol.implies(kind, same))
                return Description(variable, fol.relate("exists", member, kind), alone, fol.both(*rest))
    return None


def with_epsilon_terms(formulas: Sequence[Expression]) -> list[Expression]:
    """The formulas with a term for each description, and then what those terms mean."""
    chosen: dict[Expression, tuple[FolSymbol, FolSymbol]] = {}
    laws: list[Expression] = []
    member = FolVar("m", THING)

    def rewritten(node: Expression) -> Expression:
        if not isinstance(node, FolNode):
            return node
        if not (found := description(node)):
            return node.map(rewritten)
        (old, kind), free = fol.bound(found.members), fol.free(found.members)
        sorts = tuple(each.sort for each in free)
        variables = fol.variables("p", sorts)
        kind = fol.instantiated(rewritten(kind), dict(zip([old, *free], [member, *variables], strict=True)))
        if kind not in chosen:
            name = str(len(chosen))
            unique, choice = chosen[kind] = FolSymbol(name, sorts, BOOL, "unique"), FolSymbol(name, sorts, THING, "the")
            fits = fol.replaced(kind, member, choice(*variables))
            alone = fol.relate("forall", member, fol.implies(kind, fol.relate("=", member, choice(*variables))))
            laws.append(fol.quantified("forall", [*variables, member], fol.implies(kind, fits)))
            uniqueness = fol.relate("iff", unique(*variables), fol.both(fits, alone))
            laws.append(fol.quantified("forall", variables, uniqueness))
        unique, choice = chosen[kind]
        return fol.both(unique(*free), fol.replaced(rewritten(found.rest), found.variable, choice(*free)))

    return [*map(rewritten, formulas), *laws]
