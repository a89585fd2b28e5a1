"""Instances of universals over small terms (Herbrand 1930), for proofs that need a term which no formula mentions.

A solver instantiates with the terms at hand, so it never thinks of the inverse of an inverse.

Invariant: the new formulas have a model just if the old ones do. Cost: at most `MAX_INSTANCES` of each formula.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, product

from semparse.inference import expressions as fol
from semparse.inference.expressions import THING, Expression, FolNode, FolSymbol, FolVar

MAX_INSTANCES, MAX_TERMS = 1000, 10


def with_herbrand_instances(formulas: Sequence[Expression]) -> list[Expression]:
    numbers = count()
    named = [_skolemized(each, True, numbers) for each in formulas]
    functions = [each for each in fol.symbols(*named) if each.result == THING and set(each.args) <= {THING}]
    terms: list[Expression] = [each() for each in functions if not each.args]
    for term in terms:
        terms += [each(term) for each in functions if len(each.args) == 1 and len(terms) < MAX_TERMS]
    return [*named, *[instance for each in named for instance in _instances(each, terms)]]


def _skolemized(node: Expression, positive: bool, numbers: Iterator[int]) -> Expression:
    """With a function for each existential that is not under a biconditional (Skolem 1920)."""
    if not isinstance(node, FolNode) or node.head not in ("not", "and", "or", "exists", "forall"):
        return node
    if node.head == ("exists" if positive else "forall"):
        (variable, body), free = fol.bound(node), fol.free(node)
        witness = FolSymbol(str(next(numbers)), tuple(each.sort for each in free), variable.sort, "witness")
        return _skolemized(fol.replaced(body, variable, witness(*free)), positive, numbers)
    return node.map(lambda each: _skolemized(each, positive != (node.head == "not"), numbers))


def _instances(node: Expression, terms: list[Expression]) -> Iterator[Expression]:
    variables: list[FolVar] = []
    while isinstance(node, FolNode) and node.head == "forall" and fol.sort_of(node.args[0]) == THING:
        variable, node = fol.bound(node)
        variables.append(variable)
    if variables:
        for values in product(terms[: round(MAX_INSTANCES ** (1 / len(variables)) - 0.4)], repeat=len(variables)):
            yield fol.instantiated(node, dict(zip(variables, values, strict=True)))
    elif isinstance(node, FolNode) and node.head == "and":
        yield from (instance for each in node.args for instance in _instances(each, terms))
