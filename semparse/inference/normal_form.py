"""Checks a formula's types, and puts it in the prover's normal form: reduced, with its definitions unfolded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from semparse.inference.axioms import Axiom
from semparse.logic.higher_order import is_higher_order, second_order
from semparse.logic.mereology import by_membership
from semparse.logic.operations import apply, bind, connect, new_variable, parts, rebuild, shift, subterms
from semparse.logic.operators import CONNECTIVES, CONSTANTS, SIGNED
from semparse.logic.partiality import generic_condition, quotient
from semparse.logic.shapes import builtin, head_operator, is_entity, is_formula, is_lambda, is_number, leading_lambdas
from semparse.logic.sorts import DEGREE, E, Function, T, Type, last_result, unsorted_type
from semparse.logic.terms import INTENSION, App, Bind, Const, Free, Num, Op, Term, Var
from semparse.logic.types import Inference, Solution

_TRUTH_VALUES = {"true": T, "false": T}


def check_types(formula: Term) -> None:
    """Refuses a formula such as `P(3 & q)`, naming the part at fault. Each use of a name may have its own type."""
    inference = _TypeCheck(formula, Solution(), _TRUTH_VALUES, overloaded=True)
    found = inference.infer(formula)
    if not is_lambda(formula):
        inference.joined.append((found, formula))
    for joined, where in inference.joined:
        inference.unify(last_result(inference.solution.resolve(joined)), T, where)


def common_arity(first: Term, second: Term) -> int | None:
    """The number of arguments in the type that both terms can have, if any: 1 for `dog` and `λx.dog(x)`."""
    solution = Solution()
    one, other = (_TypeCheck(each, solution, _TRUTH_VALUES, overloaded=True).infer(each) for each in (first, second))
    if solution.clash(one, other):
        return None
    arity, common = 0, solution.resolve(one)
    while isinstance(common, Function):
        arity, common = arity + 1, common.result
    return arity


class _TypeCheck(Inference):
    """A built-in is known by its arguments, so `count(a)` is the user's own. A measure may be a relation."""

    def infer(self, term: Term, bound: Sequence[tuple[str, Type]] = ()) -> Type:
        if not (builtin(term) and (row := head_operator(term))) or row.name in SIGNED:
            return super().infer(term, bound)
        for arg, operand in zip(parts(term)[1:], row.operands, strict=True):
            wanted = Function(E, self.fresh()) if operand == Function(E, DEGREE) else unsorted_type(operand)
            self.unify(self.infer(arg, bound), wanted, term, bound)
        return unsorted_type(row.result)


class Normalizer:
    """Reduces terms, makes free names constants, and unfolds definitions, which it lists in `used`."""

    def __init__(self, definitions: Mapping[str, Axiom]) -> None:
        self.definitions = definitions
        self.used: dict[str, None] = {}
        self._within: list[str] = []
        self.plural: Term | None = None  # the last formula that was prepared, with its sums, if it has any

    def prepared(self, formula: Term, is_plural: bool = False) -> Term:
        """A whole formula, with no generics or sums, and with each variable for a set only applied."""
        formula = self(formula)
        families = {SIGNED[it.name].family for it in subterms(formula) if type(it) is Const and it.name in SIGNED}
        if is_higher_order(formula):
            formula = self(second_order(formula))
        if "intensional" in families:
            formula = _indexed(formula)
        self.plural = formula if "plural" in families else None
        return by_membership(formula) if self.plural or is_plural else formula

    def __call__(self, term: Term) -> Term:
        if isinstance(term, Const | Free):
            return self.unfolded(term.name, [])
        if type(term) is Bind:
            return term.over(self(term.body))
        if type(term) is Op:
            operands = [self(each) for each in term.args]
            if term.name == "island":
                return operands[0]
            if term.name not in CONNECTIVES:
                operands = [_presupposing_a_member(self.with_sets(each, DEGREE)) for each in operands]
            if term.name == "/":
                return quotient(*operands)
            name = "iff" if term.name == "=" and any(map(is_formula, operands)) else term.name
            return connect(name, *operands, origin=term.origin)
        if type(term) is App:
            args = [_presupposing_a_member(self(each)) for each in term.args]
            if isinstance(term.function, Const | Free):
                term = self.with_sets(self.unfolded(term.function.name, args), T)
                return generic_condition(term) if builtin(term, "counting") == "GEN" else term
            if type(term.function) is Var:
                return App(term.function, tuple(args))
            return self(apply(self(term.function), *args))
        return term

    def unfolded(self, name: str, args: list[Term]) -> Term:
        definition = self.definitions.get(name)
        if definition is None or leading_lambdas(definition.formula) != len(args):
            return apply(Const(name), *args)
        if name in self._within:
            raise definition.places[0].error(f"'{name}' is defined in terms of itself")
        self.used[name] = None
        self._within.append(name)
        body = self(definition.formula)
        self._within.pop()
        return self(apply(body, *args))

    def with_sets(self, term: Term, result: Type) -> Term:
        """A built-in's sets may be written `dog` or `chase(rex)`, as in a world. They become lambdas."""
        match term:
            case App(Const(name) as function, args) if found := CONSTANTS.get((name, len(args))):
                sets = [at for at, wanted in enumerate(found.operands) if type(wanted) is Function]
                fits = found.family in ("counting", "measuring") and found.result == result
                if fits and not any(isinstance(args[at], Var | Num) for at in sets):
                    expanded = [self.eta_expanded(each) if at in sets else each for at, each in enumerate(args)]
                    return App(function, tuple(expanded))
        return term

    def eta_expanded(self, predicate: Term) -> Term:
        return predicate if is_lambda(predicate) else Bind("lambda", self(apply(shift(predicate, 1), Var(0))))


def _indexed(term: Term) -> Term:
    """With only formulas taken at a world. `(^ιx.P(x))(w)` is the thing that is the `P` there."""
    match term := rebuild(term, _indexed):
        case App(function, (inner, world)) if function == INTENSION and is_entity(inner):
            equation = Op("=", (Var(0), shift(inner, 1)))
            return Bind("iota", App(INTENSION, (equation, shift(world, 1)))) if parts(inner) else inner
        case App(function, (Var() | Const() as rigid,)) if function == INTENSION:  # as an argument, it is its one value
            return rigid
        case Op("=", sides) if any(
            type(each) is App and each.function == INTENSION and each.args[1:] for each in sides
        ):
            return Op("iff", sides)
    return term


def _presupposing_a_member(term: Term) -> Term:
    """An average or an extreme presupposes a member that has a number."""
    if builtin(term, "measuring") in (None, "sum") or is_formula(term):
        return term
    member, number = (apply(shift(each, 1), Var(0)) for each in parts(term)[1:])
    measured = Bind("exists", number.body) if is_lambda(number) else Op("<=", (number, number))
    return Op("presup", (Bind("exists", Op("and", (member, measured))), term))


def superlative(term: App) -> Term:
    """`argmax(P,f,x)`, as that `x` is a `P` and no `P` has a greater `f`. `f` may be a relation to numbers."""
    order = ">" if term.function == Const("argmax") else "<"
    members, measure, best = term.args
    rival, own, other = new_variable("x"), new_variable("m"), new_variable("n")
    if leading_lambdas(measure) > 1:
        beats = Op("and", (apply(members, rival), apply(measure, rival, other), Op(order, (other, own))))
        unbeaten = Op("not", (quantify("exists", rival, quantify("exists", other, beats)),))
        greatest = quantify("exists", own, Op("and", (apply(measure, best, own), unbeaten)))
        return Op("and", (apply(members, best), greatest))
    value = apply(measure, best)
    beats = Op("and", (apply(members, rival), Op(order, (apply(measure, rival), value))))
    numeric = () if is_number(value) else (Op("<=", (value, value)),)
    return Op("and", (apply(members, best), *numeric, Op("not", (quantify("exists", rival, beats),))))


def quantify(kind: str, variable: Free, body: Term) -> Bind:
    """`bind`, for a body that may lie under other binders."""
    return bind(kind, variable, shift(body, 1))
