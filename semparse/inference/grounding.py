"""Writes formulas for a domain of at most a few things, with no quantifiers over them (McCune 2003).

Each quantifier's body becomes a macro of its free variables, so the text stays linear and Z3 shares the instances.
Cost, in Z3: each body times the domain's size to the power of its free variables.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from semparse.inference import expressions as fol
from semparse.inference.export import label, smt, smt_declarations
from semparse.inference.expressions import BOOL, RELATION, Expression, FolNode, FolSymbol

MAX_INSTANCES = 200_000  # Z3 spells macros out as it reads, which no time limit interrupts


def elements(sort: str, size: int) -> list[FolNode]:
    """They need not differ."""
    return [FolSymbol(f"{sort}{at}", (), sort, "element")() for at in range(size)]


def grounded(formulas: Sequence[Expression], size: int) -> str | None:
    """SMT-LIB declarations and assertions, or None if they would be too many."""
    over_relations = any(fol.sort_of(node.args[0]) == RELATION for node in fol.nodes(*formulas) if node.args)
    domains = {sort: elements(sort, size) for sort in fol.DOMAINS if sort != RELATION or over_relations}
    macros, instances = list[str](), 0

    def spelt(node: Expression) -> Expression:
        nonlocal instances
        if not isinstance(node, FolNode):
            return node
        node = node.map(spelt)
        if node.head not in fol.BINDERS or fol.sort_of(node.args[0]) not in domains:
            return node
        (variable, body), free = fol.bound(node), fol.free(node)
        macro = FolSymbol(str(len(macros)), tuple(each.sort for each in (*free, variable)), BOOL, "macro")
        parameters = " ".join(f"({each.name} {each.sort})" for each in (*free, variable))
        macros.append(f"(define-fun |{label(macro)}| ({parameters}) Bool {smt(body)})")
        instances += size ** len(macro.args)
        return fol.joined("or" if node.head == "exists" else "and", [macro(*free, e) for e in domains[variable.sort]])

    symbols = dict.fromkeys(fol.symbols(*chain(*domains.values()), *formulas))
    closures = []
    for symbol in symbols:
        if symbol.result in domains and symbol.kind != "element":
            args = fol.variables("x", symbol.args)
            within = fol.joined("or", [fol.relate("=", symbol(*args), each) for each in domains[symbol.result]])
            closures.append(fol.quantified("forall", args, within))
    assertions = [f"(assert {smt(spelt(each))})" for each in (*formulas, *closures)]
    return "\n".join(smt_declarations(symbols) + macros + assertions) if instances <= MAX_INSTANCES else None
