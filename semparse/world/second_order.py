"""Evaluates quantifiers over sets and relations, as quantified Boolean formulas with a variable for each tuple.

Each outermost one becomes a relation between its free variables, so the evaluator sees only first-order logic.
Beliefs that `%holds` states are worked out in the same pass.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from semparse.errors import SemparseError
from semparse.logic import TRUE, App, Bind, Const, Free, Op, T, Term, apply, free_variables, is_lambda, subterms, unbind
from semparse.logic.operations import bind_all, opening, sort_of
from semparse.logic.partiality import conditions
from semparse.logic.sorts import argument_types, is_relation
from semparse.world.attitudes import StatedAttitudes
from semparse.world.evaluator import Solved, Values, as_term
from semparse.world.explanation import Witness
from semparse.world.model import Model, Relation
from semparse.world.names import shown
from semparse.world.plurals import Valuer
from semparse.world.propositional import Propositional, is_satisfiable

_STEPS_A_SET = 100  # a set that is listed counts as so many instances


class SetVerdict(NamedTuple):
    value: Any
    witness: Witness | None = None
    reason: str = ""


def _is_over_sets(term: Term) -> bool:
    return type(term) is Bind and is_relation(term.sort)


def _variable_atom(term: Term) -> tuple[Hashable, Sequence[Term]] | None:
    function, args = (term.function, term.args) if type(term) is App else (term, ())
    return (function, args) if is_relation(sort_of(function)) else None


def without_sets(model: Model, term: Term, value: Valuer) -> tuple[Model, Term]:
    if not model.attitudes and not any(map(_is_over_sets, subterms(term))):
        return model, term
    beliefs, facts = StatedAttitudes(model, value), dict[str, list[Values]]()

    def relation(formula: Term, variables: list[Free], rows: list[Values]) -> Term:
        facts[name := Solved("solved", bind_all("lambda", variables, formula))] = rows
        return apply(Const(name), *variables)

    def quantified(shown: Term, classical: Term) -> Term:
        writer = Propositional(model, value, _variable_atom)
        variables = writer.variables(classical)
        rows = [
            row
            for row in product(*[writer.range_of(sort_of(each)) for each in variables])
            if is_satisfiable(writer.solver(writer.formula(classical, dict(zip(variables, row, strict=True)))))
        ]
        return relation(shown, variables, rows)

    def solved(part: Term) -> Term:
        if type(part) is App and beliefs.states(part):
            return beliefs.presupposing(part, relation(part, *beliefs.rows(part)), solved)
        if type(part) is not Bind or not _is_over_sets(part):
            return opening(part, solved)
        if part.kind not in ("all", "exists"):
            raise SemparseError(f"{part.hint} is a set: it may be quantified, but not counted or described")
        found = conditions(part)
        true = quantified(part, found.true)
        return true if found.defined == TRUE else Op("presup", (quantified(found.defined, found.defined), true))

    term = solved(term)
    truths = {name: bool(rows) for name, rows in facts.items() if not _takes_arguments(name)}
    model = replace(model, propositions={**model.propositions, **truths}) if truths else model
    relations = {
        name: Relation([np.array([model.codes[cell] for cell in column]) for column in zip(*rows, strict=True)])
        for name, rows in facts.items()
        if name not in truths
    }
    return model.extended(relations), term


def _takes_arguments(name: str) -> bool:
    return type(name) is Solved and is_lambda(name.tag)


def set_verdict(model: Model, term: Term, value: Valuer) -> SetVerdict | None:
    """For a whole formula that begins with such a binder: the sets that it lists, or those that decide it."""
    if (
        type(term) is not Bind
        or not _is_over_sets(term)
        or not all(model.knows(it.name) for it in free_variables(term))
    ):
        return None
    body: Term = term
    kind, variables = term.kind, list[Free]()
    while type(body) is Bind and _is_over_sets(body) and body.kind == kind:
        variable, body = unbind(body)
        variables.append(variable)
    writer, found = Propositional(model, value, _variable_atom), conditions(body)
    if kind == "lambda" and not is_lambda(body):
        for variable in variables:  # a tuple that the formula never mentions may be in the set or out of it
            for row in product(*map(writer.range_of, argument_types(sort_of(variable) or T))):
                writer.spend()
                writer.atom(variable, row)
        listed = [tuple(each.values()) for each in _solutions(writer, writer.formula(found.true, {}), variables)]
        return SetVerdict(sorted((each if each[1:] else each[0] for each in listed), key=str))
    if kind not in ("all", "exists"):
        return None
    for example in _solutions(writer, writer.formula(found.true if kind == "exists" else found.false, {}), variables):
        witness = {"examples" if kind == "exists" else "counterexamples": [example], "more": False}
        return SetVerdict(kind == "exists", witness, ", ".join(f"{name} = {it}" for name, it in example.items()))
    names = ", ".join(each.binder.hint for each in variables if each.binder)
    reason = f"no exception for any {names}" if kind == "all" else f"there is no such {names}"
    return SetVerdict(kind == "all", None, reason) if found.defined == TRUE else None


def _solutions(writer: Propositional, assertion: str, variables: list[Free]) -> Iterator[dict[str, object]]:
    """Each variable's set, as text, in each solution."""
    import z3

    solver = writer.solver(assertion)
    atoms = {key: z3.Bool(name, solver.ctx) for key, name in writer.atoms.items()}
    while is_satisfiable(solver):
        writer.spend(_STEPS_A_SET)
        chosen = solver.model()
        truths = {key: z3.is_true(chosen.eval(atom, True)) for key, atom in atoms.items()}
        yield {
            each.binder.hint: _extension([row for (own, row), true in truths.items() if true and own == each], each)
            for each in variables
            if each.binder
        }
        solver.add(z3.Or(*[atom != truths[key] for key, atom in atoms.items()], solver.ctx))


def _extension(rows: list[Values], variable: Free) -> object:
    if not argument_types(sort_of(variable) or T):
        return bool(rows)
    cells = [", ".join(str(as_term(cell) if isinstance(cell, str) else shown(cell)) for cell in row) for row in rows]
    return "{" + ", ".join(sorted(f"({each})" if len(rows[0]) > 1 else each for each in cells)) + "}"
