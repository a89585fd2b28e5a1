"""Puts a formula about other worlds and times in first-order terms, by the standard translation (van Benthem 1976).

`□rain` becomes `∀w.(accessible(w0,w) → rain(w))`, so the world that decides is a witness like any other. An attitude
is true of what holds in all the worlds that its relation lists (Hintikka 1962), and a counterfactual of what holds in
the closest worlds where its antecedent does (Lewis 1973). The world itself is the closest of all.
"""

from __future__ import annotations

from collections.abc import Callable

from semparse.logic import App, Bind, Const, Free, Op, Term, apply, bind, connect, is_lambda, parts, subterms, unbind
from semparse.logic.operations import bind_all, new_variable, opening, sort_of
from semparse.logic.partiality import accommodated, conditions, is_partial
from semparse.logic.shapes import builtin, is_formula, is_plug
from semparse.logic.sorts import WORLD, Function
from semparse.logic.steps import ATTITUDES
from semparse.logic.terms import EXTENSION, FALSE, INTENSION, STAR, TRUE
from semparse.world.evaluator import as_term
from semparse.world.model import Model
from semparse.world.names import Point
from semparse.world.possible_worlds import ACCESSIBLE, CLOSER, EARLIER, POINT, at_point
from semparse.world.signature import builtin_in, head, is_entity_in, missing_arguments


def is_intensional(model: Model, term: Term) -> bool:
    """Whether a formula speaks of any world but the actual one. `model` has them all."""
    return any(
        builtin(part, "modal", "intensional")
        or (type(part) is Bind and part.sort == WORLD)
        or type(model.denotation(name := head(part)[0])) is Point
        or ends_in_worlds(model, name)
        or _is_empty_attitude(model, part)
        for part in subterms(term)
    )


def ends_in_worlds(model: Model, name: str) -> bool:
    """As an attitude's relation does, or a proposition that is given as a set of worlds."""
    relation = model.relations.get(at_point(name)) or model.relations.get(name)
    wide = relation and relation.arity > (at_point(name) in model.relations)
    return bool(relation and wide and type(model.entities[relation.columns[-1][0] - 1]) is Point)


def _is_empty_attitude(model: Model, term: Term) -> bool:
    name, args = head(term)
    is_empty = name in model.relations and not model.relations[name].size and at_point(name) not in model.relations
    return bool(is_empty and args and (name in ATTITUDES or is_formula(args[-1])))


def extensional(model: Model, term: Term) -> Term:
    """An intension by itself becomes the list of its values at all points."""
    if type(term) is App and term.function == INTENSION and len(term.args) == 1:
        world, value = new_variable("w", WORLD), new_variable("x")
        args = [new_variable("x") for _ in range(missing_arguments(model, term.args[0]))]
        body = apply(term, world, *args)
        if not args and _is_entity(model, term.args[0]):
            args, body = [value], Op("=", (value, body))
        term = bind_all("lambda", [world, *args], body)
    return _StandardTranslation(model).at(as_term(model.points[0]), term)


def guarded(variable: Free, kind: str, body: Term) -> Term:
    """A binder's body, with the condition that confines a variable for a world."""
    if sort_of(variable) != WORLD:
        return body
    if is_lambda(body):
        return opening(body, lambda inner: guarded(variable, kind, inner))
    return connect("implies" if kind == "all" else "and", App(Const(POINT), (variable,)), body)


def _is_entity(model: Model, term: Term) -> bool:
    return is_entity_in(model, term) and not builtin(term, "modal") and not ends_in_worlds(model, head(term)[0])


class _StandardTranslation:
    """`here` is the point of evaluation: a constant, or the variable of an opened binder."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def at(self, here: Term, term: Term) -> Term:
        name, args = head(term)
        if type(term) is Bind:
            variable, body = unbind(term)
            return bind(term.kind, variable, guarded(variable, term.kind, self.at(here, body)))
        if type(term) is App and term.function == EXTENSION:
            return self.at(here, apply(args[0], here, *args[1:]))
        if type(term) is App and term.function == INTENSION and args[1:]:
            shifted = self.at(self.at(here, args[1]), args[0])
            return accommodated(shifted) if is_partial(shifted) and not _is_entity(self.model, args[0]) else shifted
        if type(term) is App and term.function == STAR:
            return App(STAR, tuple([self.at(here, each) for each in (_expanded(args[0], len(args) - 1), *args[1:])]))
        if ends_in_worlds(self.model, name):
            return self.attitude(here, term)
        if type(term) is App and builtin(term, "modal") and not self.model.knows(name) and name != "holds":
            return self.modal(here, term)
        if type(term) is App and (row := builtin_in(self.model, term)):
            sets = [isinstance(wanted, Function) for wanted in row.operands]
            return App(
                term.function, tuple([self.at(here, _expanded(*each)) for each in zip(args, sets, strict=False)])
            )
        if any(name == each.verb for each in self.model.attitudes):  # what is believed is the same at all points
            return term
        if _is_empty_attitude(self.model, term):
            return FALSE
        if name in self.model.relations or name in self.model.propositions:
            return self.atom(here, name, [self.at(here, each) for each in args]) or term
        return opening(term, lambda part: self.at(here, part))

    def is_world(self, term: Term) -> bool:
        return sort_of(term) == WORLD or (not parts(term) and type(self.model.denotation(head(term)[0])) is Point)

    def arity(self, name: str) -> int | None:
        """None if it is empty at every point."""
        if varying := self.model.relations.get(at_point(name)):
            return varying.arity - 1
        return 0 if name in self.model.propositions else self.model.relations[name].arity or None

    def atom(self, here: Term, name: str, args: list[Term]) -> Term | None:
        """None for a name that is also a predicate's. A world may be written as a first argument: `rain(w1)`."""
        arity = self.arity(name)
        if not args and arity != 0 and self.model.denotation(name) is not None:
            return None
        if args and self.is_world(args[0]) and arity == len(args) - 1:
            here, *args = args
        varies = here != as_term(self.model.points[0]) and at_point(name) in self.model.relations
        if varies and arity in (len(args), len(args) + 1):
            return App(Const(at_point(name)), (here, *args))
        return apply(Const(name), *args)

    def attitude(self, here: Term, term: Term) -> Term:
        """A relation that ends in worlds, said of a world, of a formula, or of neither and so of this world."""
        name, args = head(term)
        things = [self.at(here, each) for each in args[:-1]]

        def related(*last: Term) -> Term:
            return self.atom(here, name, [*things, *last]) or term

        if len(args) + 1 == self.arity(name):
            return related(*[self.at(here, each) for each in args[-1:]], here)
        if len(args) != self.arity(name) or self.is_world(args[-1]):
            return related(*[self.at(here, each) for each in args[-1:]])
        said, world = args[-1], new_variable("w", WORLD)
        said = said.args[0] if type(said) is App and said.function == INTENSION and not said.args[1:] else said
        some = bind("exists", world, related(world))
        return self.projecting(here, [said], lambda at: Op("and", (_all(related, lambda it: at(it, said)), some)))

    def modal(self, here: Term, term: App) -> Term:
        name, last = str(term.function), term.args[-1]
        last = accommodated(last) if is_plug(term) and is_partial(last) else last

        def reaches(world: Term) -> Term:
            relation = Const(EARLIER if name in ("PAST", "FUT") else ACCESSIBLE)
            return App(relation, (world, here) if name == "PAST" else (here, world))

        def meaning(at: Callable[[Term, Term], Term]) -> Term:
            if name == "necessarily":
                return _all(reaches, lambda world: at(world, last))
            if name != "counterfactual":
                return _some(reaches, lambda world: at(world, last))
            supposed = term.args[0]

            def is_closest(world: Term) -> Term:
                closer = _some(
                    lambda it: Op("and", (App(Const(CLOSER), (here, it, world)), reaches(it))),
                    lambda it: at(it, supposed),
                )
                has_order = self.model.relations[CLOSER].size
                return connect("and", reaches(world), at(world, supposed), Op("not", (closer,)) if has_order else TRUE)

            actual, elsewhere = at(here, supposed), _all(is_closest, lambda world: at(world, last))
            return Op("and", (Op("or", (elsewhere, actual)), Op("implies", (actual, at(here, last)))))

        return self.projecting(here, [*term.args[:-1], last], meaning)

    def projecting(
        self, here: Term, formulas: list[Term], meaning: Callable[[Callable[[Term, Term], Term]], Term]
    ) -> Term:
        """What some formulas presuppose must hold here. `meaning` is given the way to take one at another point."""
        partial = {each: found.value for each in formulas if (found := conditions(each)).defined != TRUE}
        result = meaning(lambda world, formula: self.at(world, partial.get(formula, formula)))
        for each in reversed(partial):
            result = Op("presup", (self.at(here, Op("or", (each, Op("not", (each,))))), result))
        return result


def _expanded(term: Term, arity: int) -> Term:
    args = [new_variable("x") for _ in range(0 if is_lambda(term) else arity)]
    return bind_all("lambda", args, apply(term, *args))


def _all(restrictor: Callable[[Term], Term], scope: Callable[[Term], Term]) -> Term:
    world = new_variable("w", WORLD)
    return bind("all", world, Op("implies", (restrictor(world), scope(world))))


def _some(restrictor: Callable[[Term], Term], scope: Callable[[Term], Term]) -> Term:
    world = new_variable("w", WORLD)
    return bind("exists", world, Op("and", (restrictor(world), scope(world))))
