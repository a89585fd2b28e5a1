"""Checks a reduced formula against a world's names before any of it is evaluated, and puts it in core form.

Each part is checked against the type that its place needs, which settles an overloaded name. In core form every set
is a lambda, a division presupposes its divisor, open variables are lambdas, and no binder has the name of one around
it. A function's value, a sum, an average or an extreme is an `iota` whose origin is `IMPLICIT`, as it may be missing.
"""

from __future__ import annotations

from itertools import chain, count

import numpy as np

from semparse.errors import SemparseError, UnknownNameError, suggest
from semparse.logic import App, Bind, Const, Free, Num, Op, Term, Var, abstract, apply, free_variables, shift
from semparse.logic.operators import ARITHMETIC, BUILTINS, COMPARISONS, CONNECTIVES, Operator
from semparse.logic.partiality import IMPLICIT, quotient
from semparse.logic.shapes import is_lambda
from semparse.logic.sorts import DEGREE, SORTS, WORLD, E, Function, T, Type
from semparse.world.evaluator import filled
from semparse.world.index import Floats
from semparse.world.model import Model
from semparse.world.signature import builtin_in, head, is_entity_in, is_formula_in, missing_arguments

_Names = tuple[str, ...]  # of the enclosing binders, outermost first


def check(model: Model, term: Term) -> tuple[Term, bool]:
    """The core form of a term, and whether it stands for an entity and not a truth value or a list."""
    free = free_variables(term)
    checker = _Checker(model, {variable.name for variable in free})
    unknown = [variable for variable in free if not model.knows(variable.name)]
    # `see(ida)` alone is more likely a mistake than a question, so there a function must give numbers.
    if not is_entity_in(model, term) or np.isnan(checker.values(term)).any():
        return checker.question(term, unknown, (), missing_arguments(model, term)), False
    if unknown:
        raise checker.unknown(unknown[0].name, "name")
    return checker.entity(term, ()), True


def _arguments(number: int) -> str:
    return "1 argument" if number == 1 else f"{number} arguments"


class _Checker:
    def __init__(self, model: Model, taken: set[str]) -> None:
        self.model, self.taken = model, taken

    def question(self, term: Term, unknown: list[Free], names: _Names, lambdas: int) -> Term:
        """A formula under a lambda for each argument that it lacks, and then one for each open variable."""
        if lambdas:
            hint, body = self.applied(term, names)
            return Bind("lambda", self.question(body, unknown, (*names, hint), lambdas - 1), hint)
        # Checked while they are still names, so that one in a predicate's place is reported as unknown.
        term = self.formula(term, names)
        for variable in unknown:
            term = abstract(shift(term, 1), variable)
        for variable in reversed(unknown):
            term = Bind("lambda", term, variable.name)
        return term

    def formula(self, term: Term, names: _Names) -> Term:
        match term:
            case Bind("all" | "exists"):
                return self.binder(term, names)
            case Op("island", (body,)):
                return self.formula(body, names)
            case Op(name, args) if name in CONNECTIVES or name == "presup":
                return Op(name, tuple([self.formula(arg, names) for arg in args]), term.origin)
            case Op("=", args) if any(is_formula_in(self.model, arg) for arg in args):
                return self.formula(Op("iff", args), names)
            case Op(name, args) if name in COMPARISONS:
                side = self.entity if name == "=" else self.number
                return Op(name, tuple([side(arg, names) for arg in args]))
        (name, args), operator = head(term), builtin_in(self.model, term)
        if not args and is_formula_in(self.model, term):
            return term
        if operator and operator.result == T:
            return self.builtin(operator, args, names)
        if not name or operator or (not args and self.model.denotation(name) is not None):
            raise self.misplaced(term, "a truth value", names)
        return self.atom(term, len(args), names)

    def entity(self, term: Term, names: _Names) -> Term:
        match term:
            case Var() | Num():
                return term
            case App(Const("literal"), (Const() as value,)) if not self.model.knows("literal"):
                return value  # a value that this world may happen not to mention
            case Bind("iota"):
                return self.binder(term, names)
            case Op("island", (body,)):
                return self.entity(body, names)
            case Op("presup", (condition, body)):
                return Op("presup", (self.formula(condition, names), self.entity(body, names)), term.origin)
            case Op(name, (left, right)) if name in ARITHMETIC:
                left, right = self.number(left, names), self.number(right, names)
                return quotient(left, right) if name == "/" else Op(name, (left, right))
        name, args = head(term)
        if name and not args and self.model.denotation(name) is not None:
            return term
        if not name or is_formula_in(self.model, term):
            raise self.misplaced(term, "an entity", names)
        if operator := builtin_in(self.model, term):
            return self.builtin(operator, args, names)
        if args:
            gives = App(shift(self.atom(term, len(args) + 1, names), 1), (Var(0),))
            return Bind("iota", gives, self.fresh("x", names), IMPLICIT)
        if name in self.model.relations:
            raise UnknownNameError(f"'{name}' is a predicate in '{self.model.name}', not an entity")
        if type(term) is Const:
            raise self.unknown(name, "name")
        return term

    def number(self, term: Term, names: _Names) -> Term:
        name, args = head(term)
        if name and not args and type(self.model.denotation(name)) is str:
            raise SemparseError(f"'{name}' is not a number, so it cannot be ordered or calculated with")
        if np.isnan(self.values(term, 1)).any() and np.isnan(self.values(term)).all():
            example = self.model.entities[self.model.relations[name].columns[-1][0] - 1]
            gives = f"it gives names, such as '{example}'"
            raise SemparseError(f"'{name}' gives no numbers to order or calculate with: {gives}")
        return self.entity(term, names)

    def values(self, term: Term, most: int | None = None) -> Floats:
        """If a term applies a relation as a function, the first numbers that this gives, with NaN for a name."""
        name, args = head(term)
        if not args or len(args) + 1 not in self.model.arities(name) or builtin_in(self.model, term):
            return np.empty(0)
        return self.model.numbers.take(self.model.relations[name].columns[-1][:most], mode="clip")

    def atom(self, term: Term, arity: int, names: _Names) -> Term:
        """An application of a relation that must have this arity."""
        name, args = head(term)
        if (relation := self.model.relations.get(name)) is None:
            if name in self.model.propositions:
                raise UnknownNameError(f"'{name}' is a proposition: it takes no arguments, not {len(args)}")
            raise self.unknown(name, "predicate" if arity else "proposition")
        if relation.size and relation.arity != arity:
            raise UnknownNameError(f"'{name}' takes {_arguments(relation.arity)}, not {len(args)}")
        return App(term.function, tuple([self.entity(arg, names) for arg in args])) if type(term) is App else term

    def builtin(self, operator: Operator, args: tuple[Term, ...], names: _Names) -> Term:
        if len(args) != len(operator.operands):
            raise UnknownNameError(f"'{operator.name}' takes {_arguments(len(operator.operands))}, not {len(args)}")
        typed = zip(args, operator.operands, strict=True)
        term = App(Const(operator.name), tuple([self.operand(arg, wanted, names) for arg, wanted in typed]))
        if operator.family == "measuring" and operator.result == DEGREE:
            return Bind("iota", Op("=", (Var(0), shift(term, 1))), "n", IMPLICIT)
        return term

    def operand(self, term: Term, wanted: Type, names: _Names) -> Term:
        if isinstance(wanted, Function):
            hint, body = self.applied(term, names)
            return Bind("lambda", self.operand(body, wanted.result, (*names, hint)), hint)
        return (self.formula if wanted == T else self.number if wanted == DEGREE else self.entity)(term, names)

    def binder(self, term: Bind, names: _Names) -> Term:
        hint, body = self.opened(term, names)
        return Bind(term.kind, self.formula(body, (*names, hint)), hint, term.origin, term.sort)

    def opened(self, binder: Bind, names: _Names) -> tuple[str, Term]:
        if binder.sort not in (None, E, *SORTS):
            raise SemparseError(f"{binder.hint} has the type {binder.sort}, of which the world has no values")
        return self.fresh(binder.hint, names, "wvu" if binder.sort == WORLD else "xyzwuv"), binder.body

    def applied(self, predicate: Term, names: _Names) -> tuple[str, Term]:
        """A name for a predicate's next argument, and the predicate applied to it."""
        if is_lambda(predicate):
            return self.opened(predicate, names)
        return self.fresh("x", names), apply(shift(predicate, 1), Var(0))

    def fresh(self, hint: str, names: _Names, letters: str = "xyzwuv") -> str:
        choices, taken = chain([hint], letters, (f"x{n}" for n in count(1))), self.taken.union(names)
        return next(name for name in choices if name not in taken)

    def unknown(self, name: str, kind: str) -> UnknownNameError:
        model = self.model
        if model.denotation(name) is not None:
            return UnknownNameError(f"'{name}' is an entity in '{model.name}', not a {kind}")
        known = [*model.relations, *model.propositions, *model.definitions, *(BUILTINS if kind != "name" else ())]
        entities = [*model.names, *[entity for entity in model.codes if isinstance(entity, str)]]
        hint = (kind == "name" and suggest(name, entities)) or suggest(name, [k for k in known if k != name])
        return UnknownNameError(f"'{model.name}' has no {kind} '{name}'{hint}")

    def misplaced(self, term: Term, wanted: str, names: _Names) -> SemparseError:
        shown = filled(term, names)
        return SemparseError(f"{shown} stands where {wanted} is needed")
