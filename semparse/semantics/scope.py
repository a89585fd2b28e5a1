"""Quantifier scope, after Hobbs and Shieber (1987).

A grammar writes `scope(Q)` where an entity would stand. Each such mark lands at some formula around it,
inside the nearest `island(…)` and inside any binder that it depends on. It lands only where that can change
the meaning: at the lowest formula that holds all its copies, or above a negation, a conditional, another
quantifier or a clause-taking predicate. The order of the words comes first. There can be factorially many
scopings, so they are made one at a time.

`scope(Q, fixed)` keeps to the order of the words, and `scope(Q, over_negation)` goes above a negation first.
`outscopes(x, p)` is `p`, but the marks in `x` land outside it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from semparse.limits import SCOPINGS
from semparse.logic import (
    App,
    Bind,
    Const,
    Free,
    Op,
    Term,
    abstract,
    apply,
    bind,
    eta_reduce,
    fresh,
    instantiate,
    is_entity,
    parts,
    rebuild,
    subterms,
    unbind,
)
from semparse.logic.terms import FREE, MARK, Span
from semparse.semantics.commuting import is_existential, is_universal, up_to_commuting
from semparse.semantics.sites import (
    bears_scope,
    focus_marks,
    is_any,
    is_predication,
    is_site,
    lowest_marks,
    marks_in,
)

Landings = dict[tuple[Term, ...], Term]
"""By the numbers that tell a mark from its look-alikes, the formula that its quantifier came to head."""

_NUCLEUS = Free("%nucleus")  # stands for a quantifier's scope while its restrictor is worked on
_SCOPE = Bind("lambda", _NUCLEUS)
_THOROUGH = 500  # landings for one reading, up to which every scoping of a presupposition is tried
_HINTS = "xyzwuv"
_FIXED, _OVER_NEGATION = Const("fixed"), Const("over_negation")


def scopings(term: Term, predicates: Collection[Term] = (), landed: Landings | None = None) -> Iterator[Term]:
    """Each way for a meaning's marks to take scope, once. `predicates` are known to make formulas.

    As each is given, `landed` says where its marks went.
    """
    if not term.holds & MARK:
        yield term
        return
    raising = _QuantifierRaising(variable_names(term), {} if landed is None else landed)
    found = raising.resolve(_with_clauses(term, predicates), 0, site=not is_entity(term))
    if (first := next(found, None)) is None:
        return
    yield first  # often all that is wanted, so it gets its key later
    seen, raising.landings = {up_to_commuting(eta_reduce(first))}, 0
    for each in found:
        if (key := up_to_commuting(eta_reduce(each))) not in seen:
            seen.add(key)
            raising.landings = 0
            yield each


def variable_names(meaning: Term) -> dict[Span, str]:
    """For each quantifier, by its words. So its variable is the same in every reading."""
    marks = sorted({_position(t) for t in subterms(meaning) if type(t) is Op and t.name == "scope"})
    return {span: _HINTS[i % len(_HINTS)] for i, span in enumerate(marks)}


def quantified(mark: Op, scope: Term, name: str) -> Term:
    """A mark's quantifier, said of a lambda."""
    return instantiate(abstract(_with_hint(apply(mark.args[0], _NUCLEUS), mark, name), _NUCLEUS), scope)


def _with_clauses(term: Term, predicates: Collection[Term]) -> Term:
    """With an operator round each argument that is a formula, so that its shape shows it."""
    if not term.holds & MARK or not predicates:
        return term
    term = rebuild(term, lambda part: _with_clauses(part, predicates))
    if type(term) is not App:
        return term
    clauses = [type(arg) is App and arg.holds & MARK and arg.function in predicates for arg in term.args]
    return App(
        term.function, tuple(Op("clause", (a,)) if is_one else a for a, is_one in zip(term.args, clauses, strict=True))
    )


def _replace(term: Term, old: Term, new: Term) -> Term:
    if not term.holds & MARK or term.size < old.size:
        return term
    return new if type(term) is Op and term == old else rebuild(term, lambda part: _replace(part, old, new))


def _has_nucleus(term: Term) -> bool:
    if type(term) is Free:
        return term == _NUCLEUS
    return any(_has_nucleus(part) for part in parts(term) if part.holds & FREE)


def _position(term: Op | Bind) -> tuple[int, int]:
    return term.origin or (0, 0)


def _can_land(mark: Op, term: Term) -> bool:
    """Not while a mark in its restrictor has a copy outside it: that one must land first."""
    inside = set(marks_in(mark.args[0], islands=False))
    if inside and any(focus_marks(mark)):
        return False
    return not inside or inside.isdisjoint(marks_in(_replace(term, mark, _NUCLEUS), islands=True))


def _in_order(mark: Op, term: Term, lowest: set[Term], turn: tuple[int, int]) -> bool:
    """Whether a mark would land no higher than it must, and after all that come before it in the sentence."""
    if mark not in lowest:
        return _position(mark) < turn and (not is_any(term, "not") or _is_outermost(mark, term))
    earlier = (other for other in lowest if type(other) is Op and _position(other) < _position(mark))
    return not any(_can_land(other, term) and other not in subterms(mark) for other in earlier)


def _is_outermost(mark: Op, term: Term) -> bool:
    """Whether a mark stands somewhere outside every other mark and description."""
    if not term.holds & MARK or is_any(term, "scope") or (type(term) is Bind and _is_earlier(term, mark)):
        return term == mark
    return any(_is_outermost(mark, part) for part in parts(term))


def _is_earlier(description: Bind, mark: Op) -> bool:
    """Whether a description begins before a mark inside it, as one that has the mark for its owner does not."""
    return description.kind == "iota" and _position(description) < _position(mark)


def _commutes_with(mark: Op, previous: Op, variable: Free) -> bool:
    """Whether a mark that comes earlier in the sentence would have meant the same had it landed first."""
    if _position(mark) >= _position(previous):
        return False
    universal = is_universal(mark.args[0]) and is_universal(previous.args[0]) and variable not in subterms(mark)
    return universal or (is_existential(mark) and is_existential(previous))


class _QuantifierRaising:
    """Binders are opened on the way down, each with a variable that is labelled by its depth."""

    def __init__(self, hints: dict[Span, str], landed: Landings) -> None:
        self.hints, self.landed, self.landings = hints, landed, 0

    def resolve(
        self,
        term: Term,
        depth: int,
        site: bool,
        parent: Term | None = None,
        previous: Op | None = None,
        in_event: bool = False,
    ) -> Iterator[Term]:
        """`previous` is the mark that has just landed at this same formula."""
        if not term.holds & MARK:
            yield term
        elif type(term) is Op and term.name in ("island", "clause"):
            yield from self.resolve(term.args[0], depth, site=not is_entity(term.args[0]))
        elif type(term) is Op and term.name == "outscopes" and not any(marks_in(term.args[0], islands=False)):
            yield from self.resolve(term.args[1], depth, True, parent, previous)
        elif not site or in_event or is_any(term, "lambda", "detail") or _has_nucleus(term):
            yield from self.below(term, depth, in_event)
        else:
            movable = sorted(dict.fromkeys(marks_in(term, islands=False)), key=_position)
            lowest = lowest_marks(term).intersection(movable)
            if is_existential(term):  # every order means the same, so one will do
                ready = [mark for mark in movable if mark in lowest and _can_land(mark, term)]
                if ready or not lowest:
                    movable = ready[:1]
            elif not lowest and not bears_scope(term, parent):
                movable = []
            elif previous and bears_scope(term, parent):
                movable = [mark for mark in movable if not _commutes_with(mark, previous, fresh(_SCOPE, depth - 1))]
            turn = _operator_position(term) if movable else (0, 0)
            movable = [mark for mark in movable if _FIXED not in mark.args or _in_order(mark, term, lowest, turn)]
            early = [m for m in movable if _position(m) < turn or (_OVER_NEGATION in m.args and is_any(term, "not"))]
            for mark in early:
                yield from self.land(mark, term, depth, parent)
            if not lowest and not any(_FIXED in mark.args for mark in early):
                yield from self.below(term, depth)
            for mark in movable:
                if mark not in early:
                    yield from self.land(mark, term, depth, parent)

    def land(self, mark: Op, term: Term, depth: int, parent: Term | None) -> Iterator[Term]:
        self.landings += 1
        SCOPINGS.check(self.landings, "the search for another reading was given up")
        if not _can_land(mark, term):
            return
        variable = fresh(_SCOPE, depth)
        rest = _replace(term, mark, variable)
        skeleton = _with_hint(apply(mark.args[0], _NUCLEUS), mark, self.hints.get(_position(mark), "x"))
        for nucleus in self.resolve(rest, depth + 1, True, parent, mark):
            scope = bind("lambda", variable, nucleus)
            for quantifier in self.resolve(skeleton, depth + 1, True):
                self.landed[mark.args[-3:]] = landed = instantiate(abstract(quantifier, _NUCLEUS), scope)
                # A mark that the quantifier hands to its scope, as in `almost(island(Q(y)))`, has not landed yet.
                waiting = any(marks_in(quantifier, islands=True))
                yield from self.resolve(landed, depth, True) if waiting else [landed]

    def affordable(self, conditions: Iterator[Term], rank: int) -> Iterator[Term]:
        """All, unless that takes long. They come in the order of the body's scopings, so its match is early."""
        for tried, condition in enumerate(conditions, 1):
            yield condition
            if tried >= rank and self.landings > _THOROUGH:
                return

    def below(self, term: Term, depth: int, in_event: bool = False) -> Iterator[Term]:
        in_event = is_predication(term, in_event)
        if type(term) is Bind:
            variable, opened = unbind(term, depth)
            for body in self.resolve(opened, depth + 1, is_site(term.body, term), term, in_event=in_event):
                yield bind(term.kind, variable, body)
            return

        def options(part: Term) -> Iterator[Term]:
            return self.resolve(part, depth, is_site(part, term), term, in_event=in_event)

        if type(term) is Op and term.name == "presup":
            # A condition repeats material of its body, and is read as the body is.
            for rank, body in enumerate(options(term.args[1]), 1):
                condition = min(
                    self.affordable(options(term.args[0]), rank), key=partial(_novelty, set(subterms(body)))
                )
                yield Op("presup", (condition, body), term.origin)
            return
        for chosen in _product(parts(term), options):
            picks = iter(chosen)
            yield rebuild(term, lambda _: next(picks))  # noqa: B023


def _novelty(present: set[Term], term: Term) -> int:
    """How many of its subterms are not among these, which include their own."""
    return 0 if term in present else 1 + sum([_novelty(present, part) for part in parts(term)])


def _operator_position(term: Term) -> tuple[int, int]:
    """Where a formula's negation or description is. Marks to its left go above it first; the rest stay below first."""
    own = (
        [term]
        if is_any(term, "not")
        else [part for part in subterms(term) if is_any(part, "iota") and part.holds & MARK]
    )
    return max([_position(each) for each in own if isinstance(each, (Op, Bind))], default=(0, 0))


def _with_hint(skeleton: Term, mark: Op, hint: str) -> Term:
    if not skeleton.holds & FREE:
        return skeleton
    term = rebuild(skeleton, lambda part: _with_hint(part, mark, hint))
    if type(term) is Bind and term.origin == mark.origin and _has_nucleus(term):
        return Bind(term.kind, term.body, hint, term.origin, term.sort)
    return term


def _product(items: Sequence[Term], options: Callable[[Term], Iterator[Term]]) -> Iterator[tuple[Term, ...]]:
    """Like `itertools.product`, which would run each iterator to its end before giving anything."""
    if len(items) < 2:
        yield from zip(options(items[0])) if items else [()]
        return
    half = len(items) // 2
    for left in _product(items[:half], options):
        right = None
        for right in _product(items[half:], options):
            yield left + right
        if right is None:  # nor will it have any for another left
            return
