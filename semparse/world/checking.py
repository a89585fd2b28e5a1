"""Checks a whole formula against a world before any of it is evaluated, and puts it in core form.

A name is looked up by where it stands, so `bone` can be both a predicate and an entity. In core form
every set is a lambda, a relation used as a function is an `iota`, a division presupposes its divisor,
a sum, average or extreme is `iota n.(n = …)` since it may have no value, open variables are lambdas,
and no binder has the name of one around it.
"""

from __future__ import annotations

from itertools import chain, count

import numpy as np

from semparse.errors import SemparseError, UnknownNameError, suggest
from semparse.logic import (
    BUILTINS,
    FALSE,
    TRUE,
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Term,
    Var,
    abstract,
    apply,
    free_variables,
    shift,
    substitute,
)
from semparse.logic.partiality import COUNTING, MEASURING, is_lambda
from semparse.logic.terms import ARITHMETIC, COMPARISONS, CONNECTIVES
from semparse.world.inquiry import filled, head
from semparse.world.model import Model, Relation

_Names = tuple[str, ...]  # of the enclosing binders, outermost first
_NUMERIC = ("count", "sum", "average", "maximum", "minimum")


def check(model: Model, term: Term) -> tuple[Term, bool]:
    """The core form of a term, and whether it stands for an entity and not a truth value or a list."""
    term = substitute(term, model.expansions)
    free = free_variables(term)
    checker = _Checker(model, {variable.name for variable in free})
    unknown = [variable for variable in free if not model.knows(variable.name)]
    if not checker.is_entity(term):
        return checker.question(term, unknown, ()), False
    if unknown:
        raise checker.unknown(unknown[0].name, "name")
    return checker.entity(term, ()), True


def quotient(dividend: Term, divisor: Term) -> Term:
    """A division under its presupposition. That is no equation, which would give a variable the value 0."""
    division = Op("/", (dividend, divisor))
    if type(divisor) is Num and divisor.value:
        return division
    return Op("presup", (Op("or", (Op("<", (divisor, Num(0))), Op(">", (divisor, Num(0))))), division))


def _arguments(number: int) -> str:
    return f"{number} argument{'s' * (number != 1)}"


class _Checker:
    def __init__(self, model: Model, taken: set[str]) -> None:
        self.model, self.taken = model, taken

    def question(self, term: Term, unknown: list[Free], names: _Names, owed: int = 0) -> Term:
        """A formula under its own lambdas, and then one for each open variable."""
        if owed := owed or self.missing(term):
            hint, body = self.opened(term, names)
            return Bind("lambda", self.question(body, unknown, (*names, hint), owed - 1), hint)
        # Checked while they are still names, so that one in a predicate's place is reported as unknown.
        term = self.formula(term, names)
        for variable in unknown:
            term = abstract(shift(term, 1), variable)
        for variable in reversed(unknown):
            term = Bind("lambda", term, variable.name)
        return term

    def missing(self, term: Term) -> int:
        """How many arguments a lambda, a bare predicate, or a combination of them plainly lacks."""
        if type(term) is Op and term.name in (*CONNECTIVES, "presup", "island"):
            return min(map(self.missing, term.args[term.name == "presup" :]))
        name, args = head(term)
        if name in self.model.relations and not args:
            return self.model.relations[name].arity or 1
        return int(is_lambda(term) or (MEASURING.get(name) == len(args) + 1 == 3 and self.is_builtin(name, args)))

    def is_entity(self, term: Term) -> bool:
        """By its shape. A relation short of one argument is a function here only if it gives numbers."""
        if type(term) is Op:
            guard = term.name in ("presup", "island")
            return self.is_entity(term.args[-1]) if guard else term.name in ARITHMETIC
        if type(term) is Bind:
            return term.kind == "iota"
        name, args = head(term)
        if self.is_builtin(name, args):
            return name in _NUMERIC
        if args:
            relation = self.model.relations.get(name)
            return relation is not None and relation.arity == len(args) + 1 and self.measures(relation)
        return not self.is_formula(term) and name not in self.model.relations

    def measures(self, relation: Relation) -> bool:
        return not np.isnan(self.model.numbers[relation.columns[-1]]).any()

    def is_formula(self, term: Term) -> bool:
        """By its shape, and only if it could not be an entity."""
        if type(term) is Op:
            return term.name in CONNECTIVES or term.name in COMPARISONS
        if type(term) is Bind:
            return term.kind in ("all", "exists")
        name, args = head(term)
        if args:
            return name in self.model.relations and self.model.relations[name].arity == len(args)
        return term in (TRUE, FALSE) or name in self.model.propositions

    def is_builtin(self, name: str, args: tuple[Term, ...]) -> bool:
        """A world's own relation of the same name takes entities, where the built-in takes sets."""
        if not args or not (name in COUNTING or (name in MEASURING and 2 <= len(args) <= MEASURING[name])):
            return False
        members = args[-1 if name in COUNTING else 0]
        last, given = head(members)
        short = last in self.model.relations and self.model.relations[last].fits(len(given) + 1)
        if short or self.missing(members) > 0:
            return True
        # A name that the world lacks is reported as a predicate; but an entity is no set, so `count(x,y)` is unknown.
        entity = type(members) in (Var, Num) or (not given and self.model.denotation(last) is not None)
        return name not in self.model.relations and not entity

    def formula(self, term: Term, names: _Names) -> Term:
        match term:
            case Bind("all" | "exists"):
                return self.binder(term, names)
            case Op("island", (body,)):
                return self.formula(body, names)
            case Op(name, args) if name in CONNECTIVES or name == "presup":
                return Op(name, tuple([self.formula(arg, names) for arg in args]), term.origin)
            case Op("=", args) if any(map(self.is_formula, args)):
                return self.formula(Op("iff", args), names)
            case Op(name, args) if name in COMPARISONS:
                side = self.entity if name == "=" else self.number
                return Op(name, tuple([side(arg, names) for arg in args]))
        name, args = head(term)
        if term in (TRUE, FALSE) or (name in self.model.propositions and not args):
            return term
        if name not in _NUMERIC and self.is_builtin(name, args):
            return self.builtin(name, args, names)
        if not name or self.is_builtin(name, args) or (not args and self.model.denotation(name) is not None):
            raise self.misplaced(term, "a truth value", names)
        if name == "accommodated" and len(args) == 1 and name not in self.model.relations:
            return App(Const(name), (self.formula(args[0], names),))
        self.relation(name, len(args))
        return self.atom(term, names)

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
        if name in _NUMERIC and self.is_builtin(name, args):
            return self.builtin(name, args, names)
        if name and not args and not self.model.knows(name) and name not in BUILTINS:
            if type(term) is Free:
                return term
            raise self.unknown(name, "name")
        if name in self.model.relations and not args:
            raise UnknownNameError(f"'{name}' is a predicate in '{self.model.name}', not an entity")
        if not name or not args or self.is_formula(term) or self.is_builtin(name, args):
            raise self.misplaced(term, "an entity", names)
        self.relation(name, len(args) + 1, given=len(args))
        gives = App(shift(self.atom(term, names), 1), (Var(0),))
        return Bind("iota", gives, self.fresh("x", names))

    def number(self, term: Term, names: _Names) -> Term:
        name, args = head(term)
        if name and not args and type(self.model.denotation(name)) is str:
            raise SemparseError(f"'{name}' is not a number, so it cannot be ordered or calculated with")
        function = self.model.relations.get(name)
        if args and function and function.arity == len(args) + 1 and function.size and not self.is_builtin(name, args):
            given = function.columns[-1]
            if all(np.isnan(self.model.numbers.take(codes, mode="clip")).all() for codes in (given[:1], given)):
                example = f"it gives names, such as '{self.model.entities[given[0] - 1]}'"
                raise SemparseError(f"'{name}' gives no numbers to order or calculate with: {example}")
        return self.entity(term, names)

    def atom(self, term: Term, names: _Names) -> Term:
        if type(term) is not App:
            return term
        return App(term.function, tuple([self.entity(arg, names) for arg in term.args]))

    def builtin(self, name: str, args: tuple[Term, ...], names: _Names) -> Term:
        if name in MEASURING:
            return self.measuring(name, args, names)
        if len(args) != COUNTING[name]:
            raise UnknownNameError(f"'{name}' takes {_arguments(COUNTING[name])}, not {len(args)}")
        checked = [self.number(arg, names) for arg in args[:-2]]
        return App(Const(name), (*checked, *[self.members(predicate, names) for predicate in args[-2:]]))

    def members(self, predicate: Term, names: _Names) -> Term:
        hint, body = self.opened(predicate, names)
        return Bind("lambda", self.formula(body, (*names, hint)), hint)

    def measuring(self, name: str, args: tuple[Term, ...], names: _Names) -> Term:
        if len(args) != MEASURING[name]:
            raise self.misplaced(App(Const(name), args), "a truth value", names)
        hint, body = self.opened(args[1], names)
        members, measure = self.members(args[0], names), Bind("lambda", self.number(body, (*names, hint)), hint)
        term = App(Const(name), (members, measure, *[self.entity(arg, names) for arg in args[2:]]))
        return Bind("iota", Op("=", (Var(0), shift(term, 1))), "n") if name in _NUMERIC else term

    def binder(self, term: Bind, names: _Names) -> Term:
        hint = self.fresh(term.hint, names)
        return Bind(term.kind, self.formula(term.body, (*names, hint)), hint, term.origin)

    def opened(self, predicate: Term, names: _Names) -> tuple[str, Term]:
        """A name for a predicate's next argument, and the predicate applied to it."""
        if is_lambda(predicate):
            return self.fresh(predicate.hint, names), predicate.body
        return self.fresh("x", names), apply(shift(predicate, 1), Var(0))

    def fresh(self, hint: str, names: _Names) -> str:
        choices, taken = chain([hint], "xyzwuv", (f"x{n}" for n in count(1))), self.taken.union(names)
        return next(name for name in choices if name not in taken)

    def relation(self, name: str, arity: int, given: int | None = None) -> None:
        """Insist on a relation of this arity."""
        relation, given = self.model.relations.get(name), arity if given is None else given
        if relation is None and name in self.model.propositions:
            raise UnknownNameError(f"'{name}' is a proposition: it takes no arguments, not {given}")
        if relation is None:
            raise self.unknown(name, "predicate" if arity else "proposition")
        if not relation.fits(arity):
            raise UnknownNameError(f"'{name}' takes {_arguments(relation.arity)}, not {given}")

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
        if type(term) is App and type(term.function) is Var:
            return SemparseError(f"{shown} is higher-order: a variable can stand only for an entity")
        return SemparseError(f"{shown} stands where {wanted} is needed")
