"""Link's (1983) logic of plurals, put in terms of `member(a,x)`: that `a` is one of the atoms of `x`.

Things form a lattice: each has some atoms, no two have the same, and any things have a sum. The evaluator and the
prover share this translation, and differ only in how they come by the lattice.

The lattice is exponential, but most formulas need little of it. A quantifier that a plain predicate restricts, as in
`∃x.meet(x)`, is settled by the sums that facts mention. `sums_needed` says what the others need.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from semparse.logic.operations import (
    apply,
    bind,
    bind_all,
    connect,
    mentions,
    new_variable,
    opening,
    operator,
    parts,
    subterms,
    unbind,
)
from semparse.logic.operators import COMPARISONS
from semparse.logic.partiality import is_partial
from semparse.logic.shapes import builtin, formula_operands
from semparse.logic.sorts import WORLD, is_relation
from semparse.logic.terms import PART, SIGMA, STAR, SUM, TRUE, App, Bind, Const, Op, Term, Var

MEMBER, ATOM = Const("member"), Const("atom")
EVERYTHING = Bind("lambda", TRUE)

_Needs = frozenset[Term]  # predicates, of whose things all sums are needed


def is_plural(term: Term) -> bool:
    return any(builtin(part, "plural") for part in subterms(term))


def is_fusion(term: Term) -> bool:
    """`a ⊕ b`, or `σx.P(x)`."""
    return type(term) is App and term.function in (SUM, SIGMA)


def is_collective(term: Term) -> bool:
    """Whether a predicate without a star is said of a sum: of a fusion, or of a variable that has members."""

    def said_of_sum(part: Term, sums: frozenset[Term]) -> bool:
        if type(part) is Bind:
            variable, body = unbind(part)
            inside = (each.args[1] for each in subterms(body) if type(each) is App and each.function == MEMBER)
            return said_of_sum(body, sums | {variable} if variable in inside else sums)
        is_plain = type(part) is App and type(part.function) is Const and not builtin(part)
        if is_plain and any(is_fusion(each) or each in sums for each in parts(part)):
            return True
        return any(said_of_sum(each, sums) for each in parts(part))

    return is_plural(term) and said_of_sum(term, frozenset())


def among(atom: Term, whole: Term) -> Term:
    """That an atom is one of a thing's. Neither may have loose variables."""
    if type(whole) is App and whole.function == SUM:
        return connect("or", *[among(atom, each) for each in whole.args])
    if type(whole) is App and whole.function == SIGMA:
        each = new_variable("y")
        return bind("exists", each, connect("and", by_membership(apply(whole.args[0], each)), among(atom, each)))
    return App(MEMBER, (atom, by_membership(whole)))


def presupposing(terms: Iterable[Term], formula: Term) -> Term:
    """A formula that has a value only if some things exist. `σx.P(x)` does if there is a `P`."""
    for term in terms:
        if type(term) is App and term.function == SUM:
            formula = presupposing(term.args, formula)
        elif type(term) is App and term.function == SIGMA:
            each = new_variable("x")
            some = bind("exists", each, by_membership(apply(term.args[0], each)))
            formula = Op("presup", (some, formula), getattr(term.args[0], "origin", None))
        elif is_partial(term):
            formula = Op("presup", (by_membership(Op("=", (term, term))), formula))
    return formula


def by_membership(term: Term) -> Term:
    """Without `⊕`, `σ`, `*`, `⊑` and `atom`. The term may have no loose variables."""
    match term:
        case App(function, (lesser, greater)) if function == PART:
            return presupposing(term.args, _compared("implies", lesser, greater))
        case App(function, (predicate, *things)) if function == STAR and things:
            return presupposing(things, _cumulative(predicate, things))
        case App(function, (thing,)) if function == ATOM:
            return by_membership(App(MEMBER, (thing, thing)))
        case App(function, (atom, whole)) if function == MEMBER and is_fusion(whole) and not is_fusion(atom):
            return presupposing([whole], among(by_membership(atom), whole))
        case Op("=", sides) if any(map(is_fusion, sides)):
            return presupposing(sides, _compared("iff", *sides))
    if (type(term) is App or operator(term) in COMPARISONS) and (fusion := next(_fusions(term), None)):
        whole = new_variable("z")
        said = by_membership(_replaced(term, fusion, whole))
        return presupposing([fusion], bind("exists", whole, connect("and", said, _compared("iff", whole, fusion))))
    return opening(term, by_membership)


def _fusions(atom: Term) -> Iterator[Term]:
    """Among an atom's arguments, and those of a function that it compares."""
    for part in parts(atom):
        if is_fusion(part):
            yield part
        elif type(part) is App and type(atom) is Op:
            yield from _fusions(part)


def _replaced(atom: Term, old: Term, new: Term) -> Term:
    return new if atom == old else opening(atom, lambda part: _replaced(part, old, new))


def _compared(connective: str, one: Term, other: Term) -> Term:
    atom = new_variable("z")
    return bind("all", atom, Op(connective, (among(atom, one), among(atom, other))))


def _cumulative(predicate: Term, things: Sequence[Term]) -> Term:
    """Each atom of each thing is in some parts of them that the predicate is true of (Krifka 1986)."""
    claims = []
    for at, thing in enumerate(things):
        atom, pieces = new_variable("z"), [new_variable("y") for _ in things]
        within = [_compared("implies", piece, whole) for piece, whole in zip(pieces, things, strict=True)]
        some = connect("and", by_membership(apply(predicate, *pieces)), among(atom, pieces[at]), *within)
        claims.append(bind("all", atom, Op("implies", (among(atom, thing), bind_all("exists", pieces, some)))))
    return connect("and", *claims)


def sums_needed(term: Term) -> _Needs:
    """The predicates whose things' sums a quantifier may range over, besides the sums that facts mention.

    `{boy}` for `∃x.(*boy(x) ∧ …)`, and `{EVERYTHING}` for `∃x.¬boy(x)`.
    """
    inner, needs = parts(term), _Needs()
    if builtin(term, "counting", "measuring"):  # the first set confines the others
        first = next(each for each in inner if type(each) is Bind)
        inner = tuple(each if each is first or type(each) is not Bind else each.body for each in inner)
    elif type(term) is Bind and not is_relation(term.sort) and term.sort != WORLD:
        needs = _confined(term.body, term.kind != "all", 0)
    return needs.union(*map(sums_needed, inner))


def _confined(formula: Term, value: bool, index: int) -> _Needs:
    """What a variable must be a sum of for a formula to have this value."""
    variable, everything = Var(index), _Needs([EVERYTHING])
    match formula:
        case Op("not", (body,)):
            return _confined(body, not value, index)
        case Op("implies", (condition, result)):
            return _confined(Op("or", (Op("not", (condition,)), result)), value, index)
        case Op("and" | "or" as name, operands):
            found = [_confined(each, value, index) for each in operands]
            if value == (name == "and"):
                return min(found, key=lambda each: (EVERYTHING in each, len(each)))
            return _Needs().union(*found)
        case Op("iff", sides) if not value:
            return _confined(Op("or", sides), True, index)
        case Op("presup", (_, body)) | App(Const("accommodated" | "possibly" | "holds"), (*_, body)):
            return _confined(body, value, index)
        case Bind(_, body):
            return _confined(body, value, index + 1)
        case _ if not value or formula_operands(formula):
            return everything
        case App(function, (predicate, thing)) if function == STAR and thing == variable and not predicate.loose:
            return _Needs([predicate])
        case Op("=", sides) if variable in sides and _is_outer(other := sides[sides[0] == variable], index):
            return _summed(other)
        case App(function, (thing, other)) if function == PART and thing == variable and is_fusion(other):
            return _summed(other) if _is_outer(other, index) else everything
        case App(Const() as function, args) if function not in (STAR, PART):
            return _Needs() if variable in args[: 1 if function == MEMBER else None] else everything
    return everything


def _is_outer(term: Term, index: int) -> bool:
    return not any(mentions(term, each) for each in range(index + 1))


def _summed(term: Term) -> _Needs:
    """What a thing is made of, if it may be a sum that no fact mentions."""
    if not is_fusion(term):
        return _Needs()
    if term.loose:
        return _Needs([EVERYTHING])
    atom = new_variable("x")
    return _Needs([bind("lambda", atom, among(atom, term))])


def lattice_laws(formulas: Sequence[Term]) -> Iterator[Term]:
    """What a prover must know of `member` for these formulas. A finite model of the laws extends to a whole lattice."""
    x, y, z = (new_variable(hint) for hint in "xyz")
    yield bind("all", x, Op("or", (bind("exists", y, among(y, x)), among(x, x))))  # a model finder tries the last first
    yield bind_all("all", [x, y], Op("implies", (among(y, x), bind("all", z, Op("iff", (among(z, y), _same(z, y)))))))
    yield bind_all("all", [x, y], Op("implies", (_compared("iff", x, y), _same(x, y))))
    if any(map(sums_needed, formulas)):
        yield bind_all("all", [x, y], bind("exists", z, _compared("iff", z, App(SUM, (x, y)))))
        for each in dict.fromkeys(part for formula in formulas for part in subterms(formula)):
            if type(each) is App and each.function == SIGMA and not each.loose:
                yield Op("implies", (bind("exists", y, among(y, each)), bind("exists", z, _compared("iff", z, each))))


def atomic_names(formulas: Sequence[Term]) -> Iterator[Term]:
    """That each name in a sum, as in `ann ⊕ bill`, is of an atom."""
    sums = (part for each in formulas for part in subterms(each) if type(part) is App and part.function == SUM)
    for name in dict.fromkeys(each for part in sums for each in part.args if type(each) is Const):
        yield among(name, name)


def _same(one: Term, other: Term) -> Term:
    return Op("=", (one, other))
