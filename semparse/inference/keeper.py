"""Keeps a model of some formulas as more are added, by mending those that each new one makes false.

Each formula remembers what was looked up to find it true, as in a truth maintenance system (Doyle 1979), so only
those that a change touches are evaluated again.

Invariant: between calls, every formula that is held is true in the model. Failure to add one shows nothing.
Cost: for each formula added, a few builds of each that it touches, and one set operation for each of the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial

from semparse.inference import expressions as fol
from semparse.inference.chase import Chase, Licence
from semparse.inference.expressions import BOOL, REAL, Expression, Symbol
from semparse.inference.structure import Row, Structure, Undecided

_ASKING = ("and", "exists")
_BUILDS = 4  # of one formula, while another is added
_MERGERS = 4  # the pairs of things that are tried as one


@dataclass(eq=False)
class _Held:
    formula: Expression
    mark: int  # the length of the trail before it was added
    firm: bool  # it only asks for things and facts, so it stays true while none of those is taken back
    reads: set[Hashable] = field(default_factory=set)
    promiser: object = None  # what its latest build made promises as


class Keeper:
    """Its model is the same whatever was asked before. Premises that begin as the last ones did are built only once."""

    def __init__(self) -> None:
        self.chase, self.held = Chase(self.is_firm), list[_Held]()
        self.blamed: list[Expression] = []  # what the last formula ran into, and itself

    def find(
        self, premises: Sequence[Expression], others: Sequence[Expression], hasty: bool = False
    ) -> Structure | None:
        """A model of them all, which is good until the next call. If `hasty`, no things are merged for the others."""
        return self.chase.model if self.assume(premises) and all(self.add(each, hasty) for each in others) else None

    def assume(self, premises: Sequence[Expression]) -> bool:
        """Hold these and no others."""
        same = [old.formula == new for old, new in zip(self.held, premises, strict=False)]
        kept = [*same, False].index(False)
        if not kept:
            self.chase.trail.clear()  # it refers to the chase, which would then wait for the garbage collector
            self.chase, self.held = Chase(self.is_firm), []
        elif kept < len(self.held):
            self.chase.undo(self.held[kept].mark)
        return all(map(self.add, premises[kept:]))

    def add(self, formula: Expression, hasty: bool = False) -> bool:
        """Leaves no trace if it fails."""
        chase, self.blamed = self.chase, [formula]
        self.held.append(new := _Held(formula, len(chase.trail), _is_firm(formula)))
        chase.trail.append(self.held.pop)
        chase.unequal.clear()
        try:
            if chase.name(formula) and (self.mend([new]) if hasty else self.settle(new)):
                return True
        except (Undecided, RecursionError):
            pass
        chase.undo(new.mark)
        return False

    def settle(self, new: _Held) -> bool:
        """Where an equation stood in the way, the names of one of its things are given to the other."""
        chase = self.chase
        mark, things, changed = len(chase.trail), chase.model.sizes[fol.THING], set(chase.changed)
        if self.mend([new]):
            return True
        for pair in [each for each in chase.unequal if max(each) < things][:_MERGERS]:
            for old, other in pair, pair[::-1]:
                chase.undo(mark)
                chase.changed = set(changed)
                if chase.rename(old, other) and self.mend([*self.falsified(self.held[:-1]), new]):
                    return True
        return False

    def mend(self, false: list[_Held]) -> bool:
        builds = Counter[_Held]()
        self.chase.withdrawn.clear()
        while false:
            held = false.pop(0)
            builds[held] += 1
            self.blamed.append(held.formula)
            if builds[held] > _BUILDS or not self.build(held, late=held is not self.held[-1] or builds[held] > 1):
                return False
            false += [held] * (not self.holds(held))
            false += self.falsified([each for each in self.held if not each.firm and each not in false], held)
        return True

    def build(self, held: _Held, late: bool) -> bool:
        chase, promiser = self.chase, object()
        if held.promiser:
            chase.release(held.promiser)
        self.note(held, "promiser", promiser)
        return chase.first(partial(chase.build, held.formula, promiser, late, each) for each in Licence)

    def falsified(self, some: Sequence[_Held], checked: _Held | None = None) -> list[_Held]:
        """Those that the changes since the last call have made false."""
        changed, self.chase.changed = self.chase.changed, set()
        touched = [each for each in some if each is not checked and not changed.isdisjoint(each.reads)]
        return [each for each in touched if not self.holds(each)]

    def holds(self, held: _Held) -> bool:
        true, reads = self.chase.model.traced(held.formula)
        self.note(held, "reads", reads if true else set())
        return true

    def note(self, held: _Held, name: str, value: object) -> None:
        self.chase.trail.append(partial(setattr, held, name, getattr(held, name)))
        setattr(held, name, value)

    def is_firm(self, symbol: Symbol, row: Row) -> bool:
        fact = symbol, row
        needing = next((each for each in self.held if each.firm and fact in each.reads), None)
        self.blamed += [needing.formula] if needing else []
        return needing is not None


class RunningKeeper(Keeper):
    """For many premises that change a little, anywhere among them. What was built for one stays when it goes."""

    def assume(self, premises: Sequence[Expression]) -> bool:
        self.chase.undo(0)
        missing = {id(each): each for each in premises}  # hashing a formula walks it, and most are the same objects
        kept = {each for each in self.held if missing.pop(id(each.formula), None) is not None}
        rest = {each.formula: each for each in self.held if each not in kept}
        new = list[Expression]()
        for formula in missing.values():
            if twin := rest.pop(formula, None):
                twin.formula = formula
                kept.add(twin)
            else:
                new.append(formula)
        self.held[:] = [each for each in self.held if each in kept]
        self.chase.forget(self.chase.promisers - {each.promiser for each in kept})
        done = all(map(self.add, new))
        self.chase.trail.clear()
        return done


def _is_firm(formula: Expression) -> bool:
    return all(
        (head.result == BOOL or (not args and head.result != REAL)) if isinstance(head, Symbol) else head in _ASKING
        for head, args in fol.nodes(formula)
    )
