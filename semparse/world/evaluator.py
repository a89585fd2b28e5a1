"""The three-valued evaluator of terms in core form: it compiles their classical conditions, and solves those."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.logic import App, Bind, Const, Free, Num, Op, Term, Var, mentions, named, shift, substitute, subterms
from semparse.logic.operations import rebuild
from semparse.logic.partiality import conditions, definedness
from semparse.logic.shapes import builtin
from semparse.logic.spelling import VARIABLE
from semparse.world.bindings import UNIT
from semparse.world.budget import check_values
from semparse.world.calculus import GroundValue, Subgoal, conjuncts
from semparse.world.compiler import Compiler
from semparse.world.index import Codes
from semparse.world.model import Codebook, Model
from semparse.world.names import Entity, Sum, Tagged, as_number
from semparse.world.solver import Solver

Values = tuple[Entity, ...]  # of the enclosing binders' variables, outermost first


class Solved(Tagged):
    """The name of a relation that was worked out beforehand. Its tag is the lambda that it stands for."""

    tag: Term


def binders(term: Term, kind: str) -> tuple[list[str], Term]:
    """The names that a run of binders of one kind binds, and its body."""
    names = []
    while type(term) is Bind and term.kind == kind:
        names.append(term.hint)
        term = term.body
    return names, term


def as_term(entity: Entity | float) -> Term:
    """An entity as it is written in a formula."""
    if isinstance(entity, str):
        return Free(entity) if VARIABLE.fullmatch(entity) or type(entity) is Sum else Const(entity)
    return Num(as_number(entity))


def filled(term: Term, values: Values) -> Term:
    """A term with the values of its loose variables written in, for showing."""
    term = _as_written(named(term, list(map(as_term, values))))
    solved: dict[Term, Term] = {
        it: it.name.tag for it in subterms(term) if type(it) is Const and type(it.name) is Solved
    }
    return substitute(term, solved) if solved else term


def measured(term: Term) -> App | None:
    """The sum, average or extreme that a term is the core form of."""
    match term:
        case Bind("iota", Op("=", (Var(0), App() as inner))) if builtin(inner, "measuring") and not mentions(inner):
            return App(inner.function, tuple([shift(arg, -1) for arg in inner.args]))
    return None


def _as_written(term: Term) -> Term:
    return rebuild(measured(term) or term, _as_written) if term.holds else term


class Evaluator:
    """Each method takes the values of its term's loose variables. `width` more are left to be found."""

    def __init__(self, model: Model) -> None:
        self._codebook = Codebook(model)
        self._compiler, self._solver = Compiler(self._codebook), Solver(self._codebook)

    def truth(self, formula: Term, values: Values = ()) -> bool | None:
        found = conditions(formula)
        if self._holds(found.true, values):
            return True
        return False if found.true is formula or self._holds(found.false, values) else None

    def defined(self, term: Term, values: Values = ()) -> bool:
        return self._holds(definedness(term), values)

    def entity(self, term: Term, values: Values = ()) -> Entity | None:
        found = self.rows(Op("=", (Var(0), shift(term, 1))), 1, values)
        return found[0][0] if found else None

    def count(self, formula: Term, width: int, values: Values = ()) -> int:
        """Of how many assignments a formula is true."""
        goal, variables = self._goal(conditions(formula).true, width, values)
        return int(self._solver.count(goal, frozenset(variables), UNIT)[0])

    def rows(self, formula: Term, width: int, values: Values = ()) -> list[Values]:
        """The assignments of which a formula is true, in no order."""
        columns = self._columns(conditions(formula).true, width, values)
        check_values(len(columns[0]) * width, "lists")
        return list(zip(*[map(self._codebook.decode, column.tolist()) for column in columns], strict=True))

    def examples(self, formula: Term, width: int, values: Values = ()) -> Iterator[Values]:
        """As `rows`, in the world's order, and a variable at a time so that the first few come cheaply."""
        return self._examples(conditions(formula).true, width, values)

    def _examples(self, classical: Term, width: int, values: Values) -> Iterator[Values]:
        if not width:
            yield ()
            return
        some = classical
        for _ in range(width - 1):
            some = Bind("exists", some)
        (codes,) = self._columns(some, 1, values)
        for code in codes[codes.argsort()]:
            entity = self._codebook.decode(int(code))
            yield from ((entity, *rest) for rest in self._examples(classical, width - 1, (*values, entity)))

    def _holds(self, classical: Term, values: Values) -> bool:
        return bool(self._solver.test(self._goal(classical, 0, values)[0], UNIT)[0])

    def _columns(self, classical: Term, width: int, values: Values) -> list[Codes]:
        goal, variables = self._goal(classical, width, values)
        table = self._solver.solve(conjuncts(goal), UNIT, frozenset(variables))
        return [table.columns[variable] for variable in variables]

    def _goal(self, classical: Term, width: int, values: Values) -> tuple[Subgoal, list[int]]:
        sought = [self._compiler.variable() for _ in range(width)]
        scope = (*[GroundValue(self._codebook.encode(entity)) for entity in values], *sought)
        return self._compiler.goal(classical, scope), [each.variable for each in sought]
