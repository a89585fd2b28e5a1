"""The incremental model finder: keeps a model as formulas are added, by repairing those that each new one makes false.

Each formula remembers what was looked up to find it true, as in a truth maintenance system (Doyle 1979), so only
those that a change touches are evaluated again.

Invariant: between calls, every asserted formula is true in the model. Failure to add one shows nothing.
Cost: for each formula added, a few builds of each that it touches, and one set operation for each of the rest.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from time import process_time

from semparse.inference import expressions as fol
from semparse.inference.chase import Chase, RepairLevel
from semparse.inference.expressions import BOOL, REAL, Expression, FolSymbol
from semparse.inference.structure import Row, Structure, Undecided

_BUILDS = 4  # of one formula, while another is added
_MERGERS = 4  # the pairs of things that are tried as one
_RETRIES = 4  # how often a premise goes before those that block it, in one call


@dataclass(eq=False)
class _Assertion:
    formula: Expression
    mark: int  # the length of the trail before it was added
    monotone: bool  # it is existential and positive, so it stays true until a fact is retracted
    reads: set[Hashable] = field(default_factory=set)
    owner: object = None  # identifies the dependencies that its latest build set up


class IncrementalModelFinder:
    """Its model is the same whatever was asked before. Premises that begin as the last ones did are built only once."""

    def __init__(self) -> None:
        self.deadline = math.inf
        self.reset()

    def reset(self) -> None:
        self.chase, self.asserted = Chase(self.is_protected), list[_Assertion]()
        self.blamed: list[Expression] = []  # the last formula, and what it ran into

    def find(
        self, premises: Sequence[Expression], extra: Sequence[Expression], merge: bool = True, seconds: float = math.inf
    ) -> Structure | None:
        """A model of them all, which is good until the next call. `merge` lets the extra formulas merge things.

        It gives up after `seconds` of processor time.
        """
        try:
            self.deadline = process_time() + seconds
            return self.chase.model if self.assume(premises) and all(self.add(each, merge) for each in extra) else None
        except BaseException:  # Ctrl-C may leave a formula asserted but not yet true
            self.reset()
            raise

    def assume(self, premises: Sequence[Expression]) -> bool:
        """Assert these and no others."""
        same = [old.formula == new for old, new in zip(self.asserted, premises, strict=False)]
        kept = [*same, False].index(False)
        if not kept:
            self.chase.trail.clear()  # it refers to the chase, which would then wait for the garbage collector
            self.reset()
        elif kept < len(self.asserted):
            self.chase.undo(self.asserted[kept].mark)
        return all(map(self.add, premises[kept:]))

    def add(self, formula: Expression, merge: bool = True) -> bool:
        """Assert one more formula. The model is unchanged if that fails."""
        chase, self.blamed = self.chase, [formula]
        self.asserted.append(new := _Assertion(formula, len(chase.trail), _is_monotone(formula)))
        chase.trail.append(self.asserted.pop)
        chase.deadline = self.deadline
        chase.wanted_equal.clear()
        chase.enforced.clear()
        try:
            if chase.add_names(formula) and (self.repair_or_merge(new) if merge else self.repair([new])):
                return True
        except (Undecided, RecursionError):
            pass
        chase.undo(new.mark)
        self.blamed += [each.formula for each in self.asserted if each.owner in chase.enforced]
        return False

    def repair_or_merge(self, new: _Assertion) -> bool:
        """Where an equation stood in the way, the names of one of its things are given to the other."""
        chase = self.chase
        mark, things, changed = len(chase.trail), chase.model.sizes[fol.THING], set(chase.changed)
        if self.repair([new]):
            return True
        for pair in [each for each in chase.wanted_equal if max(each) < things][:_MERGERS]:
            for old, other in pair, pair[::-1]:
                chase.undo(mark)
                chase.changed = set(changed)
                if chase.rename(old, other) and self.repair([*self.falsified(self.asserted[:-1]), new]):
                    return True
        return False

    def repair(self, false: list[_Assertion]) -> bool:
        """Rebuild each false assertion, and then those that the rebuilding makes false."""
        builds = Counter[_Assertion]()
        self.chase.retracted.clear()
        while false:
            assertion = false.pop(0)
            builds[assertion] += 1
            self.blamed.append(assertion.formula)
            reuse = assertion is not self.asserted[-1] or builds[assertion] > 1
            if builds[assertion] > _BUILDS or not self.build(assertion, reuse):
                return False
            if not self.holds(assertion):
                false.append(assertion)
            at_risk = [each for each in self.asserted if not each.monotone and each not in false]
            false += self.falsified(at_risk, assertion)
        return True

    def build(self, assertion: _Assertion, reuse: bool) -> bool:
        chase, owner = self.chase, object()
        if assertion.owner:
            chase.release(assertion.owner)
        self.set_undoably(assertion, "owner", owner)
        return chase.try_each(RepairLevel, partial(chase.build, assertion.formula, owner, reuse))

    def falsified(self, some: Sequence[_Assertion], checked: _Assertion | None = None) -> list[_Assertion]:
        """Those that the changes since the last call have made false."""
        changed, self.chase.changed = self.chase.changed, set()
        touched = [each for each in some if each is not checked and not changed.isdisjoint(each.reads)]
        return [each for each in touched if not self.holds(each)]

    def holds(self, assertion: _Assertion) -> bool:
        true, reads = self.chase.model.traced(assertion.formula)
        self.set_undoably(assertion, "reads", reads if true else set())
        return true

    def set_undoably(self, assertion: _Assertion, name: str, value: object) -> None:
        self.chase.trail.append(partial(setattr, assertion, name, getattr(assertion, name)))
        setattr(assertion, name, value)

    def is_protected(self, symbol: FolSymbol, row: Row) -> bool:
        """Whether a monotone assertion needs a fact."""
        fact = symbol, row
        needing = next((each for each in self.asserted if each.monotone and fact in each.reads), None)
        self.blamed += [needing.formula] if needing else []
        return needing is not None


class PersistentModelFinder(IncrementalModelFinder):
    """For many premises that change a little, anywhere among them. Facts built for a premise outlast it."""

    def assume(self, premises: Sequence[Expression]) -> bool:
        self.chase.undo(0)
        missing = {id(each): each for each in premises}  # hashing a formula walks it, and most are the same objects
        kept = {each for each in self.asserted if missing.pop(id(each.formula), None) is not None}
        rest = {each.formula: each for each in self.asserted if each not in kept}
        new = list[Expression]()
        for formula in missing.values():
            if twin := rest.pop(formula, None):
                twin.formula = formula
                kept.add(twin)
            else:
                new.append(formula)
        self._keep(kept)
        retries, blamed = _RETRIES, list[Expression]()
        seconds, self.deadline = self.deadline - process_time(), math.inf  # later questions will need this work too
        while new:
            if self.add(new[0]):
                del new[0]
                continue
            blamed += self.blamed
            blocking = set(map(id, self.blamed))
            if not retries or not (blockers := [each for each in self.asserted if id(each.formula) in blocking]):
                break
            self._keep(set(self.asserted).difference(blockers))  # they are built again after it
            new, retries = [*new, *[each.formula for each in blockers]], retries - 1
        self.blamed, self.deadline = blamed, process_time() + seconds
        self.chase.trail.clear()
        return not new

    def _keep(self, kept: set[_Assertion]) -> None:
        self.chase.trail.clear()
        self.asserted[:] = [each for each in self.asserted if each in kept]
        self.chase.forget(self.chase.owners - {each.owner for each in kept})


def _is_monotone(formula: Expression) -> bool:
    """Whether it has only `and`, `exists`, predicates and names."""
    return all(
        head in ("and", "exists") if isinstance(head, str) else head.result == BOOL or not (args or head.result == REAL)
        for head, args in fol.nodes(formula)
    )
