"""Where a formula's triggers stand: each with its local context, found from left to right (Karttunen 1974).

The formula still has its marks, so that a condition can be shown plainly and proved with its tense.
Cost: linear in the formula.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pragmatics.paths import Path
from semparse.logic import (
    Bind,
    Op,
    Term,
    Var,
    apply,
    builtin,
    connect,
    is_lambda,
    mentions,
    operator,
    parts,
    shift,
)
from semparse.logic.operators import CONNECTIVES
from semparse.logic.partiality import accommodated, is_partial, uniqueness


class Given(NamedTuple):
    """Something that holds where a trigger stands."""

    formula: Term
    said: bool = True  # or else it is another trigger's condition


class Binder(NamedTuple):
    binder: Bind
    universal: bool  # by its force in the whole sentence


class Place(NamedTuple):
    path: Path = ()
    home: Path = ()  # the smallest formula round it that has no event left open
    frames: tuple[Given | Binder, ...] = ()  # outermost first
    within: str = ""  # a `plug`; a `restrictor`; or a `set`, which by itself leaves out whatever fails a condition
    negated: bool = False
    in_event: bool = False
    affirmed: bool = True  # the sentence is true only if this part is
    in_detail: bool = False  # so that the plain formula lacks it
    restrictor: Term | None = None  # of the counting quantifier whose scope this is


class Site(NamedTuple):
    trigger: Bind | Op
    place: Place

    @property
    def condition(self) -> Term:
        return uniqueness(self.trigger) if type(self.trigger) is Bind else parts(self.trigger)[0]

    @property
    def met(self) -> Term:
        """True just where the condition is. A description stays one, for the prover to recognise."""
        return Op("=", (self.trigger, self.trigger)) if type(self.trigger) is Bind else self.condition

    @property
    def needed(self) -> Term:
        """What a context must entail. One that has a king is taken to have no other."""
        trigger = self.trigger
        return trigger.recast("exists") if type(trigger) is Bind else parts(trigger)[0]

    @property
    def local(self) -> list[Term]:
        """What is said before it. What is said of a bound variable does not bear on a condition that has none."""
        given = (each.formula for each in self.place.frames if type(each) is Given and each.said)
        return list(given) if self.needed.loose else [each for each in given if not each.loose]

    @property
    def is_universal(self) -> bool:
        """Whether it is needed of all that a quantifier ranges over, even where one case settles the value."""
        return bool(self.needed.loose) and operator(self.conditional) == "all"

    def wherever(self, formula: Term) -> Term:
        """The closed formula that says that something holds whenever the local context does."""
        for frame in reversed(self.place.frames):
            if isinstance(frame, Binder):
                formula = frame.binder.recast("all", formula) if mentions(formula) else shift(formula, -1)
            elif self.needed.loose or not frame.formula.loose:
                formula = Op("implies", (accommodated(frame.formula), formula))
        return formula

    @property
    def conditional(self) -> Term:
        """The condition as far as the whole sentence needs it, of all or of some as its quantifiers say."""
        formula, given = self.condition, list[Term]()
        for frame in reversed(self.place.frames):
            if isinstance(frame, Given):
                given[:0] = [frame.formula] * frame.said
            elif mentions(formula):
                join, kind = ("implies", "all") if frame.universal else ("and", "exists")
                formula, given = frame.binder.recast(kind, connect(join, connect("and", *given), formula)), []
            else:
                formula, given = shift(formula, -1), [shift(each, -1) for each in given if not mentions(each)]
        return connect("implies", connect("and", *given), formula)


def local_context(connective: Op, index: int) -> list[Term]:
    """What the operands before one give it."""
    before = connective.args[:index]
    if connective.name == "or":
        return [
            each.args[0] if type(each) is Op and each.name == "not" else Op("not", (accommodated(each),))
            for each in before
        ]
    return list(before) if connective.name in ("and", "implies") else []


def sites(term: Term, place: Place = Place()) -> Iterator[Site]:  # noqa: B008
    """Inner triggers come before the one whose condition holds them."""
    name = operator(term)
    for index, part in enumerate(parts(term)):
        repeats = name == "detail" and index == 0 and operator(part) != "presup"  # a detail copies what is said
        if not repeats and is_partial(part):
            yield from sites(part, _below(term, index, place))
        if name in ("iota", "presup") and index == 0:
            assert isinstance(term, Bind | Op)
            yield Site(term, place)


def _below(term: Term, index: int, place: Place) -> Place:
    path, home, frames, within, negated, in_event, affirmed, in_detail, _ = place
    name, inner, now, restrictor = operator(term), parts(term), "", None
    if type(term) is Bind:
        frames += (Binder(term, name in ("all", "exists") and (name == "all") != negated),)
        frames += (Given(apply(shift(place.restrictor, 1), Var(0))),) if place.restrictor else ()
        now = "set" if name == "iota" or (name == "lambda" and not path) else ""
    elif name == "presup":
        frames += (Given(inner[0], said=False),) * index
    elif type(term) is Op:
        frames += tuple(map(Given, local_context(term, index)))
        restricts = name == "implies" and index == 0 and frames and type(frames[-1]) is Binder
        now = "restrictor" if restricts else ""
    elif builtin(term, "plug"):
        now = "plug"
    elif (counting := builtin(term, "counting")) and is_lambda(inner[index]):
        now = "set" if counting == "count" else "restrictor" if index == len(inner) - 2 else ""
        restrictor = None if now else inner[-2]
    in_event = name == "event" or (in_event and name not in ("not", "or", "implies", "iff", "all", "iota"))
    formula = name in (*CONNECTIVES, "presup") or type(term) is Bind or bool(builtin(term, "modal"))
    path, in_detail = (*path, index), in_detail or (name == "detail" and index == 0)
    within = within if within == "plug" else now or within
    affirmed &= name in ("and", "exists", "event", "presup", "detail", "iota") or in_event or not formula
    home = path if formula and not in_event else home
    return Place(path, home, frames, within, negated != (name == "not"), in_event, affirmed, in_detail, restrictor)
