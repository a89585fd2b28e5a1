"""The laws of the prover's own symbols: numerals, accessibility, time, attitudes and sets.

Invariant: each finite model of the laws is a standard one, so a countermodel is a real one. In particular it has every
set, since it has the empty one and can add a tuple to any.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, RELATION, THING, WORLD, Expression, FolSymbol
from semparse.logic import (
    App,
    Bind,
    Const,
    Free,
    Op,
    Term,
    apply,
    bind,
    builtin,
    free_variables,
    parts,
    subterms,
    unbind,
)
from semparse.logic.operations import bind_all, new_variable, operator, sort_of, substitute
from semparse.logic.operators import COMPARISONS, CONNECTIVES
from semparse.logic.sorts import E, argument_types, is_relation
from semparse.logic.terms import INTENSION

MODAL_LOGICS = {
    "K": (),
    "D": ("serial",),
    "T": ("reflexive",),
    "B": ("reflexive", "symmetric"),
    "S4": ("reflexive", "transitive"),
    "S5": ("reflexive", "symmetric", "transitive"),
}
_MOST_INSTANCES = 60  # of comprehension


def theory_axioms(symbols: Sequence[FolSymbol]) -> list[Expression]:
    laws: list[Expression] = []
    for each in symbols:
        if each.kind == "numeral":
            laws.append(fol.both(fol.NUMERIC(each()), fol.relate("=", fol.VALUE(each()), Fraction(each.name))))
        elif each.kind in ("content", "knowledge"):
            laws += _attitude_laws(each, symbols)
        elif each.kind == "access" or each == fol.EARLIER:
            names = MODAL_LOGICS.get(each.name, ("irreflexive", "transitive", "one past", "one future"))
            laws += [_frame_law(name, each) for name in names]
        elif each.kind == "instance":
            laws += _set_laws(each)
    if fol.NUMERIC in symbols or any(each.kind == "numeral" for each in symbols):
        x, y = fol.variables("x", (THING, THING))
        alike = fol.both(fol.NUMERIC(x), fol.NUMERIC(y), fol.relate("=", fol.VALUE(x), fol.VALUE(y)))
        laws.append(_universal(fol.implies(alike, fol.relate("=", x, y))))
    return laws


def _universal(formula: Expression) -> Expression:
    return fol.quantified("forall", fol.free(formula), formula)


def _frame_law(name: str, relation: FolSymbol) -> Expression:
    x, y, z = fol.variables("x", (WORLD,) * 3)
    comparable = fol.joined("or", [relation(y, z), relation(z, y), fol.relate("=", y, z)])
    laws = {
        "serial": fol.relate("exists", y, relation(x, y)),
        "reflexive": relation(x, x),
        "irreflexive": fol.negation(relation(x, x)),
        "symmetric": fol.implies(relation(x, y), relation(y, x)),
        "transitive": fol.implies(fol.both(relation(x, y), relation(y, z)), relation(x, z)),
        "one past": fol.implies(fol.both(relation(y, x), relation(z, x)), comparable),
        "one future": fol.implies(fol.both(relation(x, y), relation(x, z)), comparable),
    }
    return _universal(laws[name])


def _attitude_laws(content: FolSymbol, symbols: Sequence[FolSymbol]) -> Iterator[Expression]:
    """An attitude to a formula is one to something. What is known is so, and is believed."""
    *holder, world = fol.variables("x", content.args)
    held, (said, other) = content(*holder, world), fol.variables("y", (THING, WORLD))
    if (plain := FolSymbol(content.name, (*content.args[:-1], THING), BOOL)) in symbols:
        yield _universal(fol.implies(held, fol.relate("exists", said, plain(*holder, said))))
    if content.kind == "knowledge":
        yield _universal(fol.implies(held, content(*holder, holder[0])))
        if (belief := content._replace(name="believe", kind="content")) in symbols:
            yield _universal(fol.implies(held, fol.relate("exists", other, belief(*holder, other))))
            yield _universal(fol.implies(fol.both(held, belief(*holder, other)), content(*holder, other)))


def _set_laws(has: FolSymbol) -> Iterator[Expression]:
    old, new = fol.variables("r", (RELATION, RELATION))
    added, cells = fol.variables("x", has.args[1:]), fol.variables("y", has.args[1:])
    yield fol.relate("exists", old, fol.quantified("forall", cells, fol.negation(has(old, *cells))))
    same = fol.both(*[fol.relate("=", *pair) for pair in zip(cells, added, strict=True)])
    grown = fol.relate("iff", has(new, *cells), fol.joined("or", [has(old, *cells), same]))
    yield _universal(fol.relate("exists", new, fol.quantified("forall", cells, grown)))


def comprehension(formulas: Sequence[Term]) -> list[Term]:
    """That the sets which the formulas' own parts define exist: `∃P.∀x.(P(x) ↔ ¬dog(x))`. Proofs need them."""
    sorts = dict.fromkeys(
        it.sort for each in formulas for it in subterms(each) if type(it) is Bind and is_relation(it.sort)
    )
    conditions = sorted(dict.fromkeys(part for each in formulas for part in _conditions(each)), key=lambda it: it.size)
    laws: dict[Term, None] = {}
    for condition in conditions:
        for sort in filter(None, sorts):
            relation, cells = new_variable("P", sort), [new_variable("x", each) for each in argument_types(sort)]
            for defined in _abstractions(condition, cells):
                for side in defined, Op("not", (defined,)):
                    same = bind_all("all", cells, Op("iff", (apply(relation, *cells), side)))
                    law = bind("exists", relation, same)
                    laws[bind_all("all", free_variables(law), law)] = None
    return list(laws)[:_MOST_INSTANCES]


def _conditions(formula: Term) -> Iterator[Term]:
    """The subformulas with no quantifier over sets in them, with `fresh` variables for those of outer binders."""
    if not any(type(part) is Bind and is_relation(part.sort) for part in subterms(formula)):
        yield formula
    if type(formula) is Bind:
        yield from _conditions(unbind(formula)[1])
    elif operator(formula) in CONNECTIVES or builtin(formula, "modal"):
        for part in parts(formula)[type(formula) is App :]:
            yield from _conditions(part)


def _abstractions(condition: Term, cells: list[Free]) -> Iterator[Term]:
    """The condition, said of the cells in place of its variables or names: `see(x,a)` and `see(b,x)` of `see(b,a)`."""
    if cells and sort_of(cells[0]) != E:  # a property or a proposition: its first cell is a world
        yield from (App(INTENSION, (each, cells[0])) for each in _abstractions(condition, cells[1:]))
        return
    atoms = [it for it in subterms(condition) if type(it) is App or operator(it) in COMPARISONS]
    things = [it for atom in atoms if not builtin(atom) for it in parts(atom)[type(atom) is App :]]
    named = dict.fromkeys(it for it in things if type(it) in (Const, Free) and sort_of(it) in (None, E))
    for chosen in permutations(named, len(cells)):
        yield substitute(condition, dict(zip(chosen, cells, strict=True)))
