"""The local context of each presupposition trigger in a formula, built from left to right (Karttunen 1974).

The formula still has its marks, so that a condition can be shown plainly and proved with its tense.
Cost: linear in the formula.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pragmatics.formulas import Path
from semparse.logic import Bind, Op, Term, Var, apply, builtin, connect, is_lambda, mentions, operator, parts, shift
from semparse.logic.operators import CONNECTIVES
from semparse.logic.partiality import accommodated, is_partial, uniqueness
from semparse.logic.shapes import is_plug
from semparse.semantics.form import denial


class ContextFormula(NamedTuple):
    """A formula of a local context: `p`, for a trigger in the `q` of `p -> q`."""

    formula: Term
    said: bool = True  # or else it is another trigger's condition


class ContextBinder(NamedTuple):
    binder: Bind
    universal: bool  # by its force in the whole sentence


class Position(NamedTuple):
    path: Path = ()
    home: Path = ()  # the smallest formula round it that has no event left open
    frames: tuple[ContextFormula | ContextBinder, ...] = ()  # outermost first
    within: str = ""  # a `plug`; a `restrictor`; or a `set`, which by itself leaves out whatever fails a condition
    negated: bool = False
    in_event: bool = False
    affirmed: bool = True  # the sentence is true only if this part is
    in_detail: bool = False  # so that the plain formula lacks it
    restrictor: Term | None = None  # of the counting quantifier whose scope this is


class TriggerSite(NamedTuple):
    trigger: Bind | Op
    position: Position

    @property
    def condition(self) -> Term:
        return uniqueness(self.trigger) if type(self.trigger) is Bind else parts(self.trigger)[0]

    @property
    def met(self) -> Term:
        """The condition as a formula that keeps a description whole, for the prover to recognise."""
        return Op("=", (self.trigger, self.trigger)) if type(self.trigger) is Bind else self.condition

    @property
    def needed(self) -> Term:
        """What a context must entail to satisfy it. For "the king" that is only that there is one."""
        trigger = self.trigger
        return trigger.recast("exists") if type(trigger) is Bind else parts(trigger)[0]

    @property
    def local(self) -> list[Term]:
        """The local context. What is said of a bound variable does not bear on a condition that has none."""
        given = (each.formula for each in self.position.frames if type(each) is ContextFormula and each.said)
        return list(given) if self.needed.loose else [each for each in given if not each.loose]

    @property
    def is_universal(self) -> bool:
        """Whether it is needed of all that a quantifier ranges over, even where one case settles the value."""
        return bool(self.needed.loose) and operator(self.conditional) == "all"

    def in_local_context(self, formula: Term) -> Term:
        """The closed formula that says that something holds whenever the local context does."""
        for frame in reversed(self.position.frames):
            if isinstance(frame, ContextBinder):
                formula = frame.binder.recast("all", formula) if mentions(formula) else shift(formula, -1)
            elif self.needed.loose or not frame.formula.loose:
                formula = Op("implies", (accommodated(frame.formula), formula))
        return formula

    @property
    def conditional(self) -> Term:
        """The condition as far as the whole sentence needs it, of all or of some as its quantifiers say."""
        formula, given = self.condition, list[Term]()
        for frame in reversed(self.position.frames):
            if isinstance(frame, ContextFormula):
                given = [frame.formula, *given] if frame.said else given
            elif mentions(formula):
                join, kind = ("implies", "all") if frame.universal else ("and", "exists")
                formula, given = frame.binder.recast(kind, connect(join, connect("and", *given), formula)), []
            else:
                formula, given = shift(formula, -1), [shift(each, -1) for each in given if not mentions(each)]
        return connect("implies", connect("and", *given), formula)


def local_context(connective: Op, index: int) -> list[Term]:
    """What the earlier operands add to an operand's context: `p` in `p & q` and `p -> q`, and `-p` in `p | q`."""
    before = connective.args[:index]
    if connective.name == "or":
        return [denial(each if operator(each) == "not" else accommodated(each)) for each in before]
    return list(before) if connective.name in ("and", "implies") else []


def trigger_sites(term: Term, position: Position = Position()) -> Iterator[TriggerSite]:  # noqa: B008
    """A formula's triggers. Inner ones come before the one whose condition holds them."""
    name = operator(term)
    for index, part in enumerate(parts(term)):
        repeats = name == "detail" and index == 0 and operator(part) != "presup"  # a detail copies what is said
        if not repeats and is_partial(part):
            yield from trigger_sites(part, _below(term, index, position))
        if name in ("iota", "presup") and index == 0:
            assert isinstance(term, Bind | Op)
            yield TriggerSite(term, position)


def _below(term: Term, index: int, position: Position) -> Position:
    """The position of a term's part, given the term's own."""
    path, home, frames, within, negated, in_event, affirmed, in_detail, _ = position
    name, inner, now, restrictor = operator(term), parts(term), "", None
    if type(term) is Bind:
        frames += (ContextBinder(term, name in ("all", "exists") and (name == "all") != negated),)
        frames += (ContextFormula(apply(shift(position.restrictor, 1), Var(0))),) if position.restrictor else ()
        now = "set" if name == "iota" or (name == "lambda" and not path) else ""
    elif name == "presup":
        frames += (ContextFormula(inner[0], said=False),) if index else ()
    elif type(term) is Op:
        frames += tuple(map(ContextFormula, local_context(term, index)))
        restricts = name == "implies" and index == 0 and frames and type(frames[-1]) is ContextBinder
        now = "restrictor" if restricts else ""
    elif is_plug(term) and index == len(inner) - 1:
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
    return Position(path, home, frames, within, negated != (name == "not"), in_event, affirmed, in_detail, restrictor)
