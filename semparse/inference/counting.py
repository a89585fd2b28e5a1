"""Cardinality constraints: removes counts from formulas, one way for proofs and another for models. Sets are finite.

For proofs a count is an integer function of its free variables, under laws that are true of all finite sets:
inclusion orders counts, and the regions of a Venn diagram add up (Kuncak, Nguyen and Rinard 2006). A model of
the laws may still miscount. Cost: quadratic in the sets, and exponential in the few that share a diagram.

For models all that is counted lies in a few slots, and a slot stands for any number of things that no predicate
tells apart. Counts are then exact, and a hundred books cost no more than two. Only an equation could tell two
things of a slot apart, so each is read in the way that is harder to satisfy. Cost: the slots, to the power of how
deeply counts nest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import NamedTuple

from semparse.inference import expressions as fol
from semparse.inference.expressions import INT, THING, Expression, FolNode, FolSymbol, FolVar, both, implies, relate
from semparse.inference.grounding import elements

MAX_DIAGRAM = 6  # sets in one Venn diagram
MAX_SPELT = 5  # the greatest count that is also stated as so many different things

ZERO, ONE = Fraction(0), Fraction(1)
_MEMBER = FolVar("m", THING)


class _Set(NamedTuple):
    size: FolSymbol
    body: Expression  # about `_MEMBER`, and the variables p0, p1…

    def at(self, prefix: str) -> tuple[list[FolVar], FolNode]:
        variables = fol.variables(prefix, self.size.args)
        return variables, self.size(*variables)

    def has(self, member: Expression, prefix: str = "p") -> Expression:
        values: dict[FolVar, Expression] = dict(zip(self.at("p")[0], self.at(prefix)[0], strict=True))
        return fol.instantiated(self.body, values | {_MEMBER: member})


class CardinalityLaws:
    """Replaces counts by functions, and then gives the laws of those."""

    def __init__(self) -> None:
        self.sets: dict[Expression, _Set] = {}
        self.numerals = {Fraction(2)}

    def replaced(self, expression: Expression) -> Expression:
        if not isinstance(expression, FolNode):
            self.numerals |= {expression} if isinstance(expression, Fraction) else set()
            return expression
        node = expression.map(self.replaced)
        if node.head != "count":
            return node
        (member, body), free = fol.bound(node), fol.free(node)
        sorts = tuple(each.sort for each in free)
        body = fol.instantiated(body, dict(zip([member, *free], [_MEMBER, *fol.variables("p", sorts)], strict=True)))
        return self.sets.setdefault(body, _Set(FolSymbol(str(len(self.sets)), sorts, INT, "count"), body)).size(*free)

    def laws(self, level: int) -> Iterator[Expression]:
        """Inclusion; from level 2, diagrams; at 3, small counts as so many things, which swamps a solver's sums."""
        sets, thorough = list(self.sets.values()), level > 1
        spelt = int(max(each for each in self.numerals if each <= MAX_SPELT)) + 1 if level > 2 else 2
        for each in sets:
            variables, size = each.at("p")
            laws = [relate("<=", ZERO, size), *[_at_least(each, number) for number in range(1, spelt + 1)]]
            yield from (fol.quantified("forall", variables, law) for law in laws)
        for one, other in [*permutations(sets, 2), *[(each, each) for each in sets if each.size.args and thorough]]:
            yield _inclusion(one, other)
        for number, group in enumerate(_diagrams(sets) if thorough else ()):
            yield _diagram(group, str(number))


def _at_least(counted: _Set, number: int) -> Expression:
    members = fol.variables("m", [THING] * number)
    apart = [fol.negation(relate("=", *pair)) for pair in combinations(members, 2)]
    there = fol.quantified("exists", members, both(*map(counted.has, members), *apart))
    return relate("iff", relate("<=", Fraction(number), counted.at("p")[1]), there)


def _inclusion(one: _Set, other: _Set) -> Expression:
    """A set with nothing that another lacks is no larger, and is smaller if it lacks something."""
    (variables, size), (others, other_size) = one.at("p"), other.at("q")
    first, second = one.has(_MEMBER), other.has(_MEMBER, "q")
    more = relate("exists", _MEMBER, both(first, fol.negation(second)))
    fewer = relate("exists", _MEMBER, both(second, fol.negation(first)))
    order = both(relate("<=", size, other_size), implies(fewer, relate("<", size, other_size)))
    return fol.quantified("forall", variables + others, relate("or", more, order))


def _diagrams(sets: list[_Set]) -> Iterator[list[_Set]]:
    """Sets with like variables are drawn together, and with the sets that have none. Too many are drawn in runs."""
    for sorts in dict.fromkeys(each.size.args for each in sets):
        group = [each for each in sets if each.size.args in (sorts, ())]
        for start in range(0, max(1, len(group) - MAX_DIAGRAM // 2), MAX_DIAGRAM // 2):
            yield group[start : start + MAX_DIAGRAM]


def _diagram(group: list[_Set], name: str) -> Expression:
    sorts = max(each.size.args for each in group)
    variables, laws = fol.variables("p", sorts), []
    bodies = [each.has(_MEMBER) for each in group]
    regions = {
        signs: FolSymbol(f"{name}.{number}", sorts, INT, "region")(*variables)
        for number, signs in enumerate(product((True, False), repeat=len(group)))
        if any(signs)
    }
    for signs, size in regions.items():
        inside = both(*[body if sign else fol.negation(body) for body, sign in zip(bodies, signs, strict=True)])
        laws += [relate("<=", ZERO, size), relate("iff", relate("<", ZERO, size), FolNode("exists", (_MEMBER, inside)))]
    for at, each in enumerate(group):
        total = relate("+", ZERO, *[regions[signs] for signs in regions if signs[at]])
        laws.append(relate("=", each.at("p")[1], total))
    return fol.quantified("forall", variables, both(*laws))


def nesting(node: Expression) -> int:
    """How deeply counts lie within counts."""
    return (node.head == "count") + max(map(nesting, node.args), default=0) if isinstance(node, FolNode) else 0


def slots(number: int) -> list[tuple[FolNode, FolNode]]:
    """Each slot's thing, and how many things it stands for."""
    return [(thing, FolSymbol(str(at), (), INT, "weight")()) for at, thing in enumerate(elements(THING, number))]


def in_slots(formulas: Sequence[Expression], number: int) -> list[Expression]:
    """Formulas without counts. A model of them is one of the given formulas, once its slots are multiplied."""
    slotted = _Slotted(number)
    found = [slotted.exact(each, True) for each in formulas]
    for at, (thing, weight) in enumerate(slotted.slots):
        repeated = fol.joined("or", [relate("=", thing, earlier) for earlier, _ in slotted.slots[:at]])
        found.append(relate("ite", repeated, relate("=", weight, ZERO), relate("<=", ONE, weight)))
    for symbol in fol.symbols(*formulas):
        variables = fol.variables("x", symbol.args)
        if symbol.result == THING:
            found.append(fol.quantified("forall", variables, slotted.single(symbol(*variables))))
        elif symbol == fol.NUMERIC:
            found.append(fol.quantified("forall", variables, implies(symbol(*variables), slotted.single(*variables))))
    return found + list(slotted.needs)


class _Slotted:
    def __init__(self, number: int) -> None:
        self.slots = slots(number)
        self.needs: dict[Expression, None] = {}

    def single(self, thing: Expression) -> Expression:
        return both(*[implies(relate("=", thing, slot), relate("<=", weight, ONE)) for slot, weight in self.slots])

    def exact(self, node: Expression, positive: bool) -> Expression:
        """A formula that implies this one, or if not `positive` that follows from it."""
        if not isinstance(node, FolNode):
            return node
        if node.head == "count":
            return self.count(node)
        if _equates_variables(node):
            return both(node, self.single(node.args[0])) if positive else node
        if node.head == "iff" and any(map(_equates_variables, fol.nodes(node))):
            return self.exact(both(implies(*node.args), implies(*node.args[::-1])), positive)
        return node.map(lambda each: self.exact(each, positive != (node.head == "not")))

    def count(self, node: FolNode) -> Expression:
        member, body = fol.bound(node)
        surely = self.exact(body, True)
        possibly = self.exact(body, False) if any(map(_equates_variables, fol.nodes(body))) else surely
        slotted = fol.joined("or", [relate("=", member, thing) for thing, _ in self.slots])
        need = implies(possibly, slotted if possibly is surely else both(slotted, surely))
        self.needs[fol.quantified("forall", fol.free(need), need)] = None
        parts = [relate("ite", fol.replaced(surely, member, thing), weight, ZERO) for thing, weight in self.slots]
        return relate("+", ZERO, *parts)


def _equates_variables(node: FolNode) -> bool:
    return node.head == "=" and all(isinstance(each, FolVar) and each.sort == THING for each in node.args)
