"""Walking, substituting and reducing terms.

Substitution is hereditary (Watkins et al. 2002): it reduces each redex that it makes, so normal terms
give a normal term in one pass, and a subterm that does not mention the variable is shared, not copied.

Connectives apply pointwise (Partee and Rooth 1983): `(P & Q)(a)` is `P(a) & Q(a)`. That lets one
entry for a conjunction join constituents of any type that ends in a truth value. `ˇ^a` is `a` (Montague 1973).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from semparse.limits import STEPS
from semparse.logic.numbers import Number, exact, numeral
from semparse.logic.operators import CONNECTIVES
from semparse.logic.sorts import Type
from semparse.logic.terms import (
    EXTENSION,
    FREE,
    INTENSION,
    LAMBDA,
    TRUE,
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Span,
    Term,
    Var,
)

_GUARDS = ("presup", "island")  # wrap their last operand, whatever its type
_TRIFLE = 100  # so few steps are not worth looking up the limit for
_MOST_BITS = 1_024  # of a number that reduction works out
_SERIAL = count()
_Steps = list[int]  # one number: the parts of all the bodies that a reduction has filled so far


def parts(term: Term) -> tuple[Term, ...]:
    """The immediate subterms."""
    if type(term) is App:
        return (term.function, *term.args)
    if type(term) is Op:
        return term.args
    return (term.body,) if type(term) is Bind else ()


def operator(term: Term) -> str | None:
    """The name of an operator, or the kind of a binder."""
    return term.name if type(term) is Op else term.kind if type(term) is Bind else None


def subterms(term: Term) -> Iterator[Term]:
    """The term and all inside it, outermost first, left to right."""
    stack = [term]
    while stack:
        term = stack.pop()
        yield term
        if type(term) is App:  # as `parts`, which would double the time
            stack += term.args[::-1]
            stack.append(term.function)
        elif type(term) is Op:
            stack += term.args[::-1]
        elif type(term) is Bind:
            stack.append(term.body)


def constants(term: Term) -> set[str]:
    return {each.name for each in subterms(term) if type(each) is Const}


def free_variables(term: Term) -> list[Free]:
    """In order of first occurrence."""
    return list(dict.fromkeys(t for t in subterms(term) if type(t) is Free)) if term.holds & FREE else []


def declared_types(term: Term | None) -> tuple[Type | None, ...]:
    """Of its binders. They are no part of a term's identity, but tell two entries of a word apart."""
    return tuple([part.sort for part in subterms(term) if type(part) is Bind]) if term else ()


def rebuild(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each immediate subterm changed. Nothing is reduced."""
    if type(term) is App:
        return App(change(term.function), tuple([change(arg) for arg in term.args]))
    if type(term) is Op:
        return Op(term.name, tuple([change(arg) for arg in term.args]), term.origin)
    if type(term) is Bind:
        return Bind(term.kind, change(term.body), term.hint, term.origin, term.sort)
    return term


def shift(term: Term, by: int, depth: int = 0) -> Term:
    """The term as seen from under `by` more binders."""
    if term.loose <= depth or not by:
        return term
    if type(term) is Var:
        return Var(term.index + by)
    inner = depth + (type(term) is Bind)
    return rebuild(term, lambda part: shift(part, by, inner))


def abstract(term: Term, old: Term, depth: int = 0) -> Term:
    """The body of a binder whose variable stands wherever `old` stood. Neither may have loose variables."""
    if old.holds & ~term.holds:
        return term
    if type(term) is type(old) and term == old:
        return Var(depth)
    inner = depth + (type(term) is Bind)
    return rebuild(term, lambda part: abstract(part, old, inner))


def fresh(binder: Bind, label: object = None) -> Free:
    """A variable to stand for a binder's own. It equals only those with its label, and by default no other."""
    return Free(f"%{next(_SERIAL)}" if label is None else f"%:{label}", binder)


def new_variable(hint: str, sort: Type | None = None) -> Free:
    return fresh(Bind("exists", TRUE, hint, sort=sort))


def sort_of(variable: Term) -> Type | None:
    """Of a `fresh` variable."""
    return variable.binder.sort if type(variable) is Free and variable.binder else None


def unbind(binder: Bind, label: object = None) -> tuple[Free, Term]:
    """Opens a binder: a `fresh` variable, and the body with that in it. `bind` closes it again."""
    variable = fresh(binder, label)
    return variable, instantiate(binder.body, variable)


def bind(kind: str, variable: Free, body: Term) -> Bind:
    """Binds a free variable. A `fresh` one gets back its binder's spelling, origin and sort."""
    old = variable.binder or Bind(kind, TRUE, variable.name)
    return Bind(kind, abstract(body, variable), old.hint, old.origin, old.sort)


def bind_all(kind: str, variables: Sequence[Free], body: Term) -> Term:
    """Outermost first."""
    for variable in reversed(variables):
        body = bind(kind, variable, body)
    return body


def opening(term: Term, change: Callable[[Term], Term]) -> Term:
    """As `rebuild`, but a binder's body is changed with a `fresh` variable in it, and so has no loose ones."""
    if type(term) is not Bind:
        return rebuild(term, change)
    variable, body = unbind(term)
    return bind(term.kind, variable, change(body))


def named(term: Term, variables: Sequence[Term], depth: int = 0) -> Term:
    """A term from under some binders, with these for their variables, outermost first. Nothing is reduced."""
    if term.loose <= depth:
        return term
    if type(term) is Var:
        return variables[depth - term.index - 1]
    return rebuild(term, lambda part: named(part, variables, depth + (type(term) is Bind)))


def conjuncts(term: Term) -> tuple[Term, ...]:
    """Of a conjunction. Anything else is its own only conjunct."""
    return term.args if type(term) is Op and term.name == "and" else (term,)


def instantiate(body: Term, value: Term) -> Term:
    """A binder's body with a value for its variable."""
    return _bounded(_fill(body, 0, (value,), [0]))


def apply(function: Term, *args: Term) -> Term:
    """The normal form of a normal function applied to normal arguments."""
    return _bounded(_apply(function, args, [0]))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """The normal form of a term once its free variables or constants have these (normal) values."""
    return _bounded(_substitute(term, values, [0]))


def _bounded(result: Term) -> Term:
    """Sharing lets a few steps make a term that nothing could walk."""
    if result.size > _TRIFLE:
        STEPS.check(result.size, "a formula has grown too large")
    return result


def _fill(term: Term, depth: int, values: tuple[Term, ...], steps: _Steps) -> Term:
    """Give values to the variables of the binders just outside `depth`, outermost first."""
    if term.loose <= depth:
        return term
    if type(term) is Var:
        index = term.index - depth
        if index >= len(values):
            return Var(term.index - len(values))
        return shift(values[~index], depth) if depth else values[~index]
    if type(term) is App:
        args = tuple([_fill(a, depth, values, steps) if a.loose > depth else a for a in term.args])
        if type(function := term.function) is Const and function.name not in "^ˇ":
            return App(function, args)
        return _apply(_fill(function, depth, values, steps), args, steps)
    if type(term) is Bind:
        return Bind(term.kind, _fill(term.body, depth + 1, values, steps), term.hint, term.origin, term.sort)
    assert type(term) is Op
    return connect(term.name, *[_fill(a, depth, values, steps) for a in term.args], origin=term.origin)


def _apply(function: Term, args: tuple[Term, ...], steps: _Steps) -> Term:
    taken = 0
    while taken < len(args) and type(function) is Bind and function.kind == "lambda":
        function, taken = function.body, taken + 1
    if taken:
        steps[0] += function.size
        if steps[0] > _TRIFLE:
            STEPS.check(steps[0], "a formula takes too long to reduce")
        result = _bounded(_fill(function, 0, args[:taken], steps))
        return _apply(result, args[taken:], steps) if taken < len(args) else result
    if not args:
        return function
    if type(function) is Op:
        if function.name in CONNECTIVES:
            operands = [_apply(operand, args, steps) for operand in function.args]
            return connect(function.name, *operands, origin=function.origin)
        if function.name in _GUARDS:
            return Op(function.name, (*function.args[:-1], _apply(function.args[-1], args, steps)), function.origin)
    found = App(function, args)
    return _cancelled(found, steps) if type(found.function) is Const and found.function.name in "^ˇ" else found


def _cancelled(term: App, steps: _Steps) -> Term:
    """`ˇ^a` is `a`, and `(^f)(w,x)` is `(^f(x))(w)`."""
    first, *rest = term.args
    if term.function == EXTENSION and type(first) is App and first.function == INTENSION and not first.args[1:]:
        return _apply(first.args[0], tuple(rest), steps)
    if term.function == INTENSION and rest[1:]:
        return App(INTENSION, (_apply(first, tuple(rest[1:]), steps), rest[0]))
    return term


def _substitute(term: Term, values: Mapping[Term, Term], steps: _Steps) -> Term:
    if type(term) is App:
        function = _substitute(term.function, values, steps)
        return _apply(function, tuple([_substitute(a, values, steps) for a in term.args]), steps)
    if type(term) is Op:
        return connect(term.name, *[_substitute(a, values, steps) for a in term.args], origin=term.origin)
    if type(term) is Bind:
        return Bind(term.kind, _substitute(term.body, values, steps), term.hint, term.origin, term.sort)
    return values.get(term, term)


def connect(name: str, *operands: Term, origin: Span | None = None) -> Term:
    """The normal form of an operator over normal operands. A conjunction or an antecedent drops `true`.

    Two are for grammars: `joined(pick, up)` is the name `pick_up`, and `computed(2 * 100)` is the number 200.
    """
    if name in CONNECTIVES:
        lambdas = [each for each in operands if type(each) is Bind and each.kind == "lambda"]
        if lambdas and len(lambdas) == sum(bool(parts(each)) for each in operands):  # the rest are bare names
            body = connect(name, *[apply(shift(each, 1), Var(0)) for each in operands], origin=origin)
            return lambdas[0].recast("lambda", body)
        if name == "and":
            operands = tuple([each for each in operands if each != TRUE]) or (TRUE,)
        if (len(operands) == 1 and name != "not") or (name == "implies" and operands[0] == TRUE):
            return operands[-1]
    elif name == "joined" and all(type(each) in (Const, Num) for each in operands):
        return Const("_".join(each.name if type(each) is Const else numeral(_value(each) or 0) for each in operands))
    elif name == "computed" and (value := _value(operands[0])) is not None:
        return Num(exact(value))
    elif name == "island" and _is_sealed(operands[0]):
        return operands[0]
    return Op(name, operands, origin)


def _is_sealed(term: Term) -> bool:
    """Whether an island round it would add nothing. Without one, all bracketings of "p and q and r" are one term."""
    if type(term) is Op and term.name in ("and", "or"):
        return all(operator(each) == "island" for each in term.args)
    return term == TRUE


def _value(term: Term) -> Number | None:
    """Of a number, or of sums and products of numbers that are not huge."""
    if type(term) is Op and term.name in ("+", "*"):
        values: list[Number] = [value for part in term.args if (value := _value(part)) is not None]
        if len(values) < len(term.args) or sum(int(each).bit_length() for each in values) > _MOST_BITS:
            return None
        return sum(values) if term.name == "+" else math.prod(values)
    return term.value if type(term) is Num else None


def reduce(term: Term) -> Term:
    """The beta-normal form."""
    return substitute(term, {})


def mentions(term: Term, index: int = 0) -> bool:
    """Whether a term uses the variable of an enclosing binder."""
    if term.loose <= index + 1:
        return term.loose == index + 1
    return any(mentions(part, index + (type(term) is Bind)) for part in parts(term))


def eta_reduce(term: Term) -> Term:
    """With `\\x.f(x)` written as `f`: the form in which two meanings are compared."""
    if not term.holds & LAMBDA:
        return term
    term = rebuild(term, eta_reduce)
    if type(term) is Bind and term.kind == "lambda" and type(term.body) is App:
        *others, last = term.body.args
        function = App(term.body.function, tuple(others)) if others else term.body.function
        if last == Var(0) and not mentions(function):
            return shift(function, -1)
    return term
