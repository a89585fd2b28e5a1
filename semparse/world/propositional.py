"""Writes a formula over a finite world as a propositional one, for Z3.

Each instance of an *open* atom is a Boolean variable, and quantifiers are spelt out. A part with no open atom in it is
settled by the evaluator, once for all values of its variables.

Cost: each open part, times the size of the domain to the power of its free variables.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any

from semparse.errors import SemparseError
from semparse.limits import GROUNDING
from semparse.logic import App, Bind, Free, Op, Term, builtin, free_variables, parts, subterms, unbind
from semparse.logic.operations import bind_all, new_variable, sort_of
from semparse.logic.operators import ARITHMETIC, COMPARISONS
from semparse.logic.partiality import as_comparison
from semparse.logic.sorts import WORLD, is_relation
from semparse.world.evaluator import Values, filled
from semparse.world.intensions import guarded
from semparse.world.model import Model
from semparse.world.names import Entity, RowEntity
from semparse.world.plurals import Valuer

Assignment = Mapping[Free, Entity]

_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "implies": "=>", "iff": "="}
_EFFORT = 100  # of Z3's steps, for each instance that the limit allows


class Propositional:
    """`pattern` says whether a term is an open atom: it gives what identifies its predicate, and its arguments."""

    def __init__(
        self, model: Model, value: Valuer, pattern: Callable[[Term], tuple[Hashable, Sequence[Term]] | None]
    ) -> None:
        self.model, self.value, self.pattern = model, value, cache(pattern)
        self.atoms: dict[tuple[Hashable, Values], str] = {}  # those that no quantifier binds
        self._instances, self._names = 0, count()
        self._entities = [model.entities[code - 1] for code in model.domain.columns[0].tolist()]
        self._opened, self._is_open = cache(self._open), cache(self._has_open_atom)
        self._table, self._values = cache(self._satisfiers), cache(self._denotations)
        self._comparison = cache(as_comparison)

    def range_of(self, sort: object) -> Sequence[Entity]:
        return self.model.points if sort == WORLD else self._entities

    def variables(self, term: Term) -> list[Free]:
        """Those that stand for entities or worlds."""
        return [it for it in free_variables(term) if not self.model.knows(it.name) and not is_relation(sort_of(it))]

    def spend(self, instances: int = 1) -> None:
        self._instances = GROUNDING.check(self._instances + instances, "the world is too large for this formula")

    def formula(self, term: Term, given: Assignment) -> str:
        self.spend()
        if not self._is_open(term):
            variables, rows = self._table(term)
            return "true" if tuple([given[each] for each in variables]) in rows else "false"
        if found := self.pattern(term):
            args = [self.entity(each, given) for each in found[1]]
            row = tuple([each for each in args if each is not None])
            return self.atom(found[0], row) if len(row) == len(args) else "false"
        if type(term) is Op and term.name in _CONNECTIVES:
            return _joined(_CONNECTIVES[term.name], (self.formula(each, given) for each in term.args))
        if type(term) is Op and term.name in COMPARISONS:
            return f"({term.name} {' '.join(self.number(each, given) for each in term.args)})"
        if type(term) is Bind and term.kind in ("all", "exists"):
            return self.quantifier(term, given)
        if builtin(term, "counting"):
            return self.formula(self._comparison(term), given)
        raise _beyond(term)

    def atom(self, predicate: Hashable, row: Values) -> str:
        if (predicate, row) not in self.atoms:
            self.atoms[predicate, row] = f"b{next(self._names)}"
        return self.atoms[predicate, row]

    def restart(self, atoms: dict[tuple[Hashable, Values], str]) -> None:
        """Forgets all but these atoms, so that formulas that differ only in the others are written alike."""
        self.atoms, self._names = dict(atoms), count(len(atoms))

    def quantifier(self, binder: Bind, given: Assignment) -> str:
        variable, body = self._opened(binder, binder.sort)
        if not is_relation(binder.sort):
            return _joined("or" if binder.kind == "exists" else "and", self._cases(variable, body, given))
        text = self.formula(body, given)
        own = " ".join(f"({self.atoms.pop(key)} Bool)" for key in list(self.atoms) if key[0] == variable)
        return f"({'exists' if binder.kind == 'exists' else 'forall'} ({own}) {text})" if own else text

    def _cases(self, variable: Free, body: Term, given: Assignment) -> Iterator[str]:
        return (self.formula(body, {**given, variable: each}) for each in self.range_of(sort_of(variable)))

    def number(self, term: Term, given: Assignment) -> str:
        if not self._is_open(term):
            if not isinstance(number := self.entity(term, given), int | Fraction):
                raise SemparseError(f"{filled(term, ())} is not a number, so it cannot be compared with a count")
            return f"(/ (- {max(number.numerator, 0)}.0 {max(-number.numerator, 0)}.0) {number.denominator}.0)"
        if type(term) is Op and term.name in ARITHMETIC:
            return f"({term.name} {' '.join(self.number(each, given) for each in term.args)})"
        members = parts(term)[-1]
        if builtin(term, "counting") != "count" or type(members) is not Bind or is_relation(members.sort):
            raise _beyond(term)
        cases = self._cases(*self._opened(members, members.sort), given)
        return f"(+ 0.0 0.0 {' '.join(f'(ite {each} 1.0 0.0)' for each in cases)})"

    def entity(self, term: Term, given: Assignment) -> Entity | None:
        if type(term) is Free and term in given:
            return given[term]
        variables, values = self._values(term)
        return values.get(tuple([given[each] for each in variables]))

    def _open(self, binder: Bind, _: object) -> tuple[Free, Term]:
        """The sort is no part of a binder's identity, so the cache is given it too."""
        return unbind(binder)

    def _has_open_atom(self, term: Term) -> bool:
        return any(self.pattern(it) or (type(it) is Bind and is_relation(it.sort)) for it in subterms(term))

    def _rows(self, variables: list[Free], formula: Term) -> set[Values]:
        for each in variables:
            formula = guarded(each, "lambda", formula)
        found: Any = self.value(self.model, bind_all("lambda", variables, formula))
        rows = [()] if found is True else [(it,) if len(variables) == 1 else it for it in found or ()]
        return {tuple([cell.label if type(cell) is RowEntity else cell for cell in row]) for row in rows}

    def _satisfiers(self, formula: Term) -> tuple[list[Free], set[Values]]:
        return (variables := self.variables(formula)), self._rows(variables, formula)

    def _denotations(self, term: Term) -> tuple[list[Free], dict[Values, Entity]]:
        variables, value = self.variables(term), new_variable("y")
        return variables, {row[:-1]: row[-1] for row in self._rows([*variables, value], Op("=", (value, term)))}

    def solver(self, *assertions: str) -> Any:
        import z3

        quantified = any("(forall" in each or "(exists" in each for each in assertions)
        solver = z3.Solver() if quantified else z3.SimpleSolver()
        solver.set(rlimit=min(_EFFORT * GROUNDING.most, 2**31))
        declarations = [f"(declare-const {name} Bool)" for name in self.atoms.values()]
        solver.from_string("".join([*declarations, *[f"(assert {each})" for each in assertions]]))
        return solver


def is_satisfiable(solver: Any) -> bool:
    if (result := str(solver.check())) == "unknown":
        if "interrupt" in solver.reason_unknown():
            raise KeyboardInterrupt
        raise GROUNDING.error("the formula's sets take too long to search")
    return result == "sat"


def _joined(connective: str, operands: Iterable[str]) -> str:
    """Stops at an operand that settles it, as a restrictor that is false does."""
    kept: list[str] = []
    unit, decisive = ("true", "false") if connective == "and" else ("false", "true")
    for each in operands:
        if connective in ("and", "or") and each == decisive:
            return each
        if connective == "=>" and not kept and each == "false":
            return "true"
        if connective not in ("and", "or") or each != unit:
            kept.append(each)
    return f"({connective} {' '.join(kept)})" if kept else unit


def _beyond(term: Term) -> SemparseError:
    head = term.function if type(term) is App else "this part of the formula"
    return SemparseError(f"{head} cannot be worked out for a variable's set, or within a belief that %holds states")
