"""Translates a classical term to many-sorted first-order logic with counts.

Modals and tenses take the standard translation (van Benthem 1976), with rigid names and one domain. A closed attitude
is true of what holds in all the worlds of its content (Hintikka 1962), and a counterfactual of what holds in the least
distant worlds where its antecedent does (Lewis 1973). A variable for a set is one of its own sort. Any other formula
or lambda that is an argument is a function, named by its form, of the things that it mentions. In a report, a name that
the problem equates with something is another constant (Frege 1892), unless the report is of that name's own attitude.

A thing may be a number: it is then `NUMERIC` and has a `VALUE`. A comparison of anything else is false.

Cost: linear, except that a variable which is only calculated with doubles its scope.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, REAL, RELATION, THING, WORLD, Expression, FolNode, FolSymbol, FolVar
from semparse.inference.normal_form import superlative
from semparse.inference.signature import PredicateKey, Signature, scale_of, signature
from semparse.inference.term_patterns import equated_number, is_index, is_purely_numeric, template
from semparse.logic import sorts
from semparse.logic.numbers import exact
from semparse.logic.operations import apply, eta_reduce, parts, shift
from semparse.logic.operators import ARITHMETIC, COMPARISONS
from semparse.logic.partiality import as_comparison
from semparse.logic.shapes import builtin, is_formula, is_lambda, is_number
from semparse.logic.sorts import is_relation
from semparse.logic.terms import FALSE, INTENSION, TRUE, App, Bind, Const, Num, Op, Term, Var


class TranslationMode(NamedTuple):
    """What the translation of one formula must know of the rest of its problem."""

    modal: bool = False  # whether each predicate takes a world
    closed: frozenset[str] = frozenset()  # the attitudes that are closed under consequence
    propositions: frozenset[str] = frozenset()  # the predicates of no arguments, if there is a closed attitude
    opaque: frozenset[PredicateKey] = frozenset()  # the predicates whose last argument is what someone thinks or says
    equated: frozenset[str] = frozenset()  # the names in equations, which are read de dicto in such an argument
    logic: str = "D"  # of `necessarily` and `possibly`
    plural: bool = False  # whether `member` is that of sums
    rigid: bool = True  # whether a function is the same in all worlds, as a grammar's `amount(6,foot)` is
    knowing: bool = False  # whether `know` is the factive attitude

    def agrees(self, other: TranslationMode, words: Signature) -> bool:
        """Whether the two give the same translation of a formula that has this signature."""
        if self == other or (self.modal, *self[-4:]) != (other.modal, *other[-4:]):
            return self == other
        keys, names = words.predicates.keys(), {name for name, _ in words.predicates}
        if names.isdisjoint(self.closed | other.closed) and keys.isdisjoint(self.opaque | other.opaque):
            return True
        changed = self.closed ^ other.closed | self.propositions ^ other.propositions | self.equated ^ other.equated
        return changed.isdisjoint([*names, *words.names]) and keys.isdisjoint(self.opaque ^ other.opaque)

    def is_attitude(self, atom: App) -> bool:
        """Whether an atom is a closed predicate said of a formula."""
        last = atom.args[-1]
        believed = atom.function == Const("believe") and self.modal and not self.rigid
        named = type(last) is Const and (last.name in self.propositions or believed)
        stated = type(last) is App or is_formula(last) or named
        return type(atom.function) is Const and atom.function.name in self.closed and stated and not is_number(last)


class _Scope(NamedTuple):
    world: tuple[Expression, ...]  # empty if the problem is not modal
    values: tuple[Expression, ...] = ()  # of the enclosing binders' variables, outermost first
    de_dicto: frozenset[str] | None = None  # within a report, the names that need not stand for their bearers

    def binding(self, value: Expression) -> _Scope:
        return _Scope(self.world, (*self.values, value), self.de_dicto)

    def at(self, world: Expression) -> _Scope:
        return _Scope((world,), self.values, self.de_dicto)


@lru_cache(maxsize=1024)
def translate(formula: Term, mode: TranslationMode, everywhere: bool = False) -> Expression:
    """The formula at the actual world, or at all worlds; and that the names it calculates with are numbers.

    An axiom (`everywhere`) holds of names read de dicto too, unless it has an equation or a report.
    """
    translator, world = _Translator(mode), FolVar("w", WORLD)
    scope = _Scope((world if everywhere else fol.ACTUAL(),) if mode.modal else ())
    found, words = translator.formula(formula, scope), signature(formula)
    if everywhere and not (mode.equated.isdisjoint(words.names) or words.equated or words.reports):
        found = fol.both(found, translator.formula(formula, scope._replace(de_dicto=mode.equated)))
    if everywhere and mode.modal:
        found = fol.relate("forall", world, found)
    for symbol in translator.numeric:
        args = fol.variables("x", symbol.args)
        found = fol.both(fol.quantified("forall", args, fol.NUMERIC(symbol(*args))), found)
    return found


class _Translator:
    def __init__(self, mode: TranslationMode) -> None:
        self.mode, self.numbers = mode, count()
        self.numeric: dict[FolSymbol, None] = {}
        self.side_conditions: list[Expression] = []  # that the arguments of the atom at hand are numbers
        self.stand_ins: list[FolVar] = []  # the things that stand in it for calculated numbers

    def fresh(self, sort: str) -> FolVar:
        return FolVar(f"x{next(self.numbers)}", sort)

    def formula(self, term: Term, scope: _Scope) -> Expression:
        match term:
            case Op("and" | "or" as name, args):
                return fol.joined(name, [self.formula(each, scope) for each in args])
            case Bind("all" | "exists"):
                return self.quantifier(term, scope)
            case Op("not", (body,)):
                return fol.negation(self.formula(body, scope))
            case Op("implies", (condition, result)):
                return fol.implies(self.formula(condition, scope), self.formula(result, scope))
            case Op("iff", args):
                return FolNode("iff", tuple([self.formula(each, scope) for each in args]))
            case Const() if term in (TRUE, FALSE):
                return fol.TRUE if term == TRUE else fol.FALSE
        outer, self.side_conditions, self.stand_ins = (self.side_conditions, self.stand_ins), [], []
        atom = self.atom(term, scope)
        found = fol.quantified("exists", self.stand_ins, fol.both(*self.side_conditions, atom))
        self.side_conditions, self.stand_ins = outer
        return found

    def quantifier(self, term: Bind, scope: _Scope) -> Expression:
        if (number := equated_number(term)) is not None:
            outer, self.side_conditions, self.stand_ins = (self.side_conditions, self.stand_ins), [], []
            value = self.number(number, scope)  # the equation stays in the body, and repeats its conditions there
            stand_ins, (self.side_conditions, self.stand_ins) = self.stand_ins, outer
            if not stand_ins:
                return self.formula(term.body, scope.binding(value))
        binder, connective = ("exists", "or") if term.kind == "exists" else ("forall", "and")
        if is_relation(term.sort) or (term.sort == sorts.WORLD and is_index(term.body)):
            variables = [self.fresh(RELATION if is_relation(term.sort) else WORLD)]
        else:
            variables = [self.fresh(sort) for sort in ((REAL, THING) if is_purely_numeric(term.body) else (THING,))]
        cases = [_miniscoped(binder, each, self.formula(term.body, scope.binding(each))) for each in variables]
        return fol.joined(connective, cases)

    def atom(self, term: Term, scope: _Scope) -> Expression:
        match term:
            case Const(name):
                return _applied(name, BOOL, "", *scope.world)
            case Op(name, (left, right)) if name in COMPARISONS:
                return self.comparison(name, left, right, scope)
            case Var() | App(Var()):
                return self.instance(*(parts(term) or [term]), scope=scope)
            case App(Const("ˇ"), (Var() as variable, *args)):
                return self.instance(variable, *args, scope=scope, at=scope.world)
            case App(Const("ˇ"), (Const() as intension, *args)):
                return self.formula(apply(intension, *args), scope)
            case App(Const("^"), (said, world)):
                return self.formula(said, scope.at(self.index(world, scope)))
            case App(Const("≺"), pair):
                ranks = [_applied("abnormality", REAL, "rank", *scope.world, self.thing(it, scope)) for it in pair]
                return fol.relate("<", *ranks)
            case App(Const("member"), (_, _) as pair) if self.mode.plural:
                return fol.MEMBER(*[self.thing(each, scope) for each in pair])
            case App(Const(name), args) if not is_number(term) or scale_of(term):
                if builtin(term, "counting"):
                    return self.formula(as_comparison(term), scope)
                if builtin(term, "measuring"):
                    return self.formula(superlative(term), scope)
                if builtin(term, "modal"):
                    return self.modal(name, args, scope)
                things, inner = [self.thing(each, scope) for each in args[:-1]], self.report_scope(name, args, scope)
                if self.mode.is_attitude(term):
                    return self.attitude(name, things, args[-1], inner)
                return _applied(name, BOOL, "", *scope.world, *things, self.thing(args[-1], inner))
        raise _misplaced(term, "a truth value")

    def modal(self, name: str, args: tuple[Term, ...], scope: _Scope) -> Expression:
        if name == "holds":
            return self.formula(args[1], scope.at(fol.STATE(self.thing(args[0], scope))))
        if name == "counterfactual":
            return self.counterfactual(args[0], args[1], scope)
        world, relation = (
            self.fresh(WORLD),
            fol.EARLIER if name in ("PAST", "FUT") else fol.accessibility(self.mode.logic),
        )
        reached = relation(world, *scope.world) if name == "PAST" else relation(*scope.world, world)
        body = self.formula(args[0], scope.at(world))
        if name == "necessarily":
            return FolNode("forall", (world, fol.implies(reached, body)))
        return FolNode("exists", (world, fol.both(reached, body)))

    def counterfactual(self, antecedent: Term, consequent: Term, scope: _Scope) -> Expression:
        def supposed(world: FolVar) -> Expression:
            reached = fol.accessibility(self.mode.logic)(*scope.world, world)
            return fol.both(reached, self.formula(antecedent, scope.at(world)))

        near, rival, any_ = (self.fresh(WORLD) for _ in range(3))
        as_near = fol.relate("<=", fol.DISTANCE(*scope.world, rival), fol.DISTANCE(*scope.world, near))
        throughout = fol.implies(fol.both(supposed(rival), as_near), self.formula(consequent, scope.at(rival)))
        closest = FolNode("exists", (near, fol.both(supposed(near), FolNode("forall", (rival, throughout)))))
        elsewhere = fol.implies(FolNode("exists", (any_, supposed(any_))), closest)
        actual = self.formula(antecedent, scope)
        return fol.both(fol.implies(actual, self.formula(consequent, scope)), fol.joined("or", [actual, elsewhere]))

    def instance(self, variable: Term, *args: Term, scope: _Scope, at: tuple[Expression, ...] = ()) -> Expression:
        """That a tuple is in the relation that a variable stands for."""
        assert type(variable) is Var
        if fol.sort_of(relation := scope.values[~variable.index]) != RELATION:
            raise _misplaced(variable, "a predicate or a formula")
        cells = [self.value(each, scope) if type(each) is Var else self.thing(each, scope) for each in args]
        return _applied("has", BOOL, "instance", relation, *at, *cells)

    def index(self, world: Term, scope: _Scope) -> Expression:
        if type(world) is Const:
            return _applied(world.name, WORLD, "index")
        if type(world) is Var and fol.sort_of(scope.values[~world.index]) == WORLD:
            return scope.values[~world.index]
        raise _misplaced(world, "a world")

    def report_scope(self, name: str, args: tuple[Term, ...], scope: _Scope) -> _Scope:
        """The scope of an atom's last argument."""
        if (name, len(args)) not in self.mode.opaque or scope.de_dicto is not None or type(args[-1]) is Const:
            return scope
        return scope._replace(de_dicto=self.mode.equated - {each.name for each in args if type(each) is Const})

    def attitude(self, name: str, things: list[Expression], said: Term, scope: _Scope) -> Expression:
        kind = "knowledge" if self.mode.knowing and name == "know" else "content"
        some, each = self.fresh(WORLD), self.fresh(WORLD)
        said = said.args[0] if type(said) is App and said.function == INTENSION and not said.args[1:] else said
        held, within = (_applied(name, BOOL, kind, *scope.world, *things, world) for world in (some, each))
        throughout = fol.implies(within, self.formula(said, scope.at(each)))
        return fol.both(FolNode("exists", (some, held)), FolNode("forall", (each, throughout)))

    def comparison(self, name: str, left: Term, right: Term, scope: _Scope) -> Expression:
        if name != "=":
            sides = self.number(left, scope), self.number(right, scope)
            match found := FolNode(name.replace(">", "<"), sides[::-1] if ">" in name else sides):
                case FolNode("<=", (1, FolNode("count", counted))) | FolNode("<", (0, FolNode("count", counted))):
                    return FolNode("exists", counted)
            return found
        values = [self.value(left, scope), self.value(right, scope)]
        if len({fol.sort_of(each) == WORLD for each in values}) > 1:
            values = [self.index(left, scope), self.index(right, scope)]
        if THING in map(fol.sort_of, values):
            values = [_numeral(each) if isinstance(each, Fraction) else each for each in values]
        return FolNode("=", tuple(map(self.as_number, values) if REAL in map(fol.sort_of, values) else values))

    def value(self, term: Term, scope: _Scope) -> Expression:
        """A thing or a number."""
        match term:
            case Var(index):
                return scope.values[~index]
            case Const(name):
                return _applied(name, THING, "reported" if name in (scope.de_dicto or ()) else "")
            case Num(number):
                return Fraction(exact(number))
            case Op(name, args) if name in ARITHMETIC:
                return FolNode(name, tuple([self.number(each, scope) for each in args]))
            case App(_, (members,)) if builtin(term, "counting"):
                variable = self.fresh(THING)
                body = self.formula(apply(shift(members, 1), Var(0)), scope.binding(variable))
                return FolNode("count", (variable, body))
            case App(Const(name), args) if not is_formula(term) and not builtin(term, "measuring", "intensional"):
                if scale := scale_of(term):
                    return _applied(scale, REAL, name, *scope.world, *[self.thing(each, scope) for each in args[1:]])
                world = () if self.mode.rigid else scope.world
                return _applied(name, THING, "", *world, *[self.thing(each, scope) for each in args])
            case App(Var()):
                raise _misplaced(term, "a name")
        if is_lambda(term) and not is_lambda(short := eta_reduce(term)):
            return self.value(short, scope)
        name, mentioned = template(term)
        things = [self.thing(each, scope) for each in mentioned]
        if is_number(term):
            return _applied(name, REAL, "aggregate", *scope.world, *things)
        return _applied(name, THING, "form", *things)

    def thing(self, term: Term, scope: _Scope) -> Expression:
        value = self.value(term, scope)
        if isinstance(value, Fraction):
            return _numeral(value)
        if fol.sort_of(value) == THING:
            return value
        if fol.sort_of(value) != REAL:
            raise SemparseError("a variable for a set or a world stands where an entity is needed")
        self.stand_ins.append(variable := self.fresh(THING))
        self.side_conditions.append(fol.relate("=", self.as_number(variable), value))
        return variable

    def number(self, term: Term, scope: _Scope) -> Expression:
        if is_formula(term) or is_lambda(term):
            raise _misplaced(term, "a number")
        value = self.value(term, scope)
        if isinstance(value, FolNode) and isinstance(value.head, FolSymbol) and value.head.result == THING:
            self.numeric[value.head] = None
        return self.as_number(value)

    def as_number(self, value: Expression) -> Expression:
        if fol.sort_of(value) == REAL:
            return value
        self.side_conditions.append(fol.NUMERIC(value))
        return fol.VALUE(value)


def _miniscoped(binder: str, variable: FolVar, body: Expression) -> Expression:
    """Miniscoping: a universal over each conjunct, or an existential over each disjunct, each with its own guard."""
    connective = "or" if binder == "exists" else "and"
    if not isinstance(body, FolNode) or body.head != connective:
        return FolNode(binder, (variable, body))
    cases = [FolNode(binder, (variable, each)) if variable in fol.free(each) else each for each in body.args]
    return fol.joined(connective, cases)


def _applied(name: str, result: str, kind: str, *args: Expression) -> FolNode:
    return FolNode(FolSymbol(name, tuple(map(fol.sort_of, args)), result, kind), args)


def _numeral(number: Fraction) -> FolNode:
    return _applied(str(number), THING, "numeral")


def _misplaced(term: Term, wanted: str) -> SemparseError:
    return SemparseError(f"{'a part of the formula' if term.loose else term} stands where {wanted} is needed")
