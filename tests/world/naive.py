"""The oracle: three-valued evaluation straight from the definitions, one assignment at a time.

A world is a JSON-style dictionary. Sets must be written as lambdas. `None` is "no value", and NaN is
the result of calculating with what is not a number.
"""

import itertools
import math
import operator
from fractions import Fraction

from semparse.logic import (
    FALSE,
    TRUE,
    App,
    Bind,
    Const,
    Free,
    Num,
    Op,
    Var,
    free_variables,
    mentions,
    parts,
    rebuild,
    shift,
    subterms,
)
from semparse.logic import operator as operator_of
from semparse.logic.operators import CONNECTIVES

ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
MEASURES = {"sum": sum, "average": lambda values: sum(values) / len(values), "maximum": max, "minimum": min}
SUPERLATIVES = {"argmax": max, "argmin": min}


def negation(value):
    return None if value is None else not value


def may_be_missing(term):
    """A function's value, a measure, or a division by what has one."""
    if type(term) is App:
        return str(term.function) in MEASURES or (term.function == Const("age") and len(term.args) == 1)
    return operator_of(term) == "/" and any(map(may_be_missing, subterms(term.args[1])))


def settled(values):
    """The value that all of these agree on."""
    values = set(values)
    return values.pop() if len(values) == 1 else None


def some(values):
    values = list(values)
    return True if True in values else None if None in values else False


def number(value):
    return math.nan if isinstance(value, str) or value != value else Fraction(value)


def exactly(value):
    if isinstance(value, list):
        return list(map(exactly, value))
    return Fraction(str(value)) if type(value) is float else value


def rounded(value):
    """As answers have it."""
    if isinstance(value, set | tuple):
        return type(value)(map(rounded, value))
    return value if type(value) is not Fraction else int(value) if value.denominator == 1 else float(value)


class Naive:
    def __init__(self, world):
        world = {k: exactly(v) for k, v in world.items()}
        self.names = {k: v for k, v in world.items() if not isinstance(v, list)}
        self.relations = {
            k: {tuple(row) if isinstance(row, list) else (row,) for row in v}
            for k, v in world.items()
            if isinstance(v, list)
        }
        mentioned = [cell for rows in self.relations.values() for row in rows for cell in row]
        self.domain = list(dict.fromkeys(mentioned + [v for v in self.names.values() if type(v) is not bool]))
        self.open = {}

    def evaluate(self, term):
        """As `semparse.world.evaluate`, but a list comes as a set of tuples."""
        unknown = [v.name for v in free_variables(term) if v.name not in {*self.names, *self.domain}]
        body, lambdas = term, 0
        while type(body) is Bind and body.kind == "lambda":
            body, lambdas = body.body, lambdas + 1
        if not lambdas and not unknown:
            return rounded(self.value(term, ()))
        values = {}
        for row in itertools.product(self.domain, repeat=lambdas + len(unknown)):
            self.open = dict(zip(unknown, row[lambdas:], strict=True))
            values[row] = self.value(body, row[:lambdas])
        return rounded(self.members(values, self.triggers(body, lambdas, unknown), ()))

    def triggers(self, term, depth, unknown=(), written=False):
        """Those that depend on none of `depth` binders and on no open variable."""
        found = None
        if written and may_be_missing(term):
            pass
        elif operator_of(term) == "iota" or (type(term) is App and may_be_missing(term)):
            found = term
        elif type(term) is Op and term.name == "presup":
            found = Op("presup", (term.args[0], Const("true")))
        elif type(term) is Op and term.name == "/":
            found = Op("/", (Num(1), term.args[1]))
        inner = parts(term)
        if found is not None:
            is_open = any(v.name in unknown for v in free_variables(found))
            if not is_open and not any(mentions(found, index) for index in range(depth)):
                yield shift(found, -depth)
                inner = () if found is term else inner[:1] if term.name == "/" else inner[1:]
        for part in inner:
            yield from self.triggers(part, depth + (type(term) is Bind), unknown, written)

    def members(self, values, triggers, env):
        if some(values.values()) is None and any(self.value(each, env) is None for each in triggers):
            return None
        return {row for row, value in values.items() if value}

    def cases(self, body, env):
        """The body's value for each entity; or for the one value that a leading equation gives."""
        match body:
            case Op("and" | "implies", (Op("=", (Var(0), Op("+") as given)), *_)):
                if not mentions(given) and (found := self.value(given, (*env, None))) is not None:
                    return {x: self.value(body, (*env, x)) for x in [*self.domain, found] if x == x}
        return {x: self.value(body, (*env, x)) for x in self.domain}

    def value(self, term, env):
        match term:
            case Var(index):
                return env[~index]
            case Num(value):
                return exactly(value)
            case Const("true" | "false" as name):
                return name == "true"
            case Const(name) | Free(name):
                return self.open.get(name, self.names.get(name, name))
            case Bind("exists", body):
                return some(self.cases(body, env).values())
            case Bind("all", body):
                return negation(some(map(negation, self.cases(body, env).values())))
            case Bind("iota", body):
                found = [x for x, value in self.cases(body, env).items() if value]
                return found[0] if len(found) == 1 else None
            case Op("completed", (atom,)):
                written = self.triggers(atom, 0, written=True)
                return None if any(self.value(each, env) is None for each in written) else self.value(atom, env) is True
            case App(Const("age"), (owner,)):
                return self.value(Bind("iota", App(Const("age"), (shift(owner, 1), Var(0)))), env)
            case App(Const("count"), (Bind("lambda", body),)):
                found = self.members(self.cases(body, env), self.triggers(body, 1), env)
                return None if found is None else len(found)
            case App(Const(name), (members, measure, *candidate)) if name in MEASURES | SUPERLATIVES:
                return self.measuring(name, members.body, measure.body, [self.value(c, env) for c in candidate], env)
            case App(Const(name), (*given, Bind("lambda", restrictor), Bind("lambda", scope))):
                return self.counting(name, [self.value(n, env) for n in given], restrictor, scope, env)
            case App(Const(name), args):
                row = tuple(self.value(arg, env) for arg in args)
                return None if None in row else row in self.relations[name]
        if term.name in ("and", "or", "implies"):
            return self.connective(term, env)
        return self.operator(term.name, [self.value(arg, env) for arg in term.args])

    def connective(self, term, env):
        """From left to right, until an operand settles it or a written presupposition fails."""
        result = term.name == "and"
        for at, operand in enumerate(term.args):
            value = self.value(operand, env)
            if value is (term.name == "or" or (term.name == "implies" and at == 1)):
                return term.name != "and"
            if value is None and self.value(self.completed(operand), env) is None:
                return None
            result = None if value is None else result
        return result

    def completed(self, term):
        """With each atom false where it only lacks a value."""
        if not any(map(may_be_missing, subterms(term))):
            return term
        if operator_of(term) in (*CONNECTIVES, "all", "exists", "presup"):
            return rebuild(term, self.completed)
        return Op("completed", (term,))

    def measuring(self, name, members, measure, candidate, env):
        triggers = [*self.triggers(members, 1), *self.triggers(measure, 1)]
        if None in candidate or any(self.value(each, env) is None for each in triggers):
            return None
        values = {x: self.value(measure, (*env, x)) for x, inside in self.cases(members, env).items() if inside}
        numbers = {x: value for x, value in values.items() if value is not None and type(number(value)) is Fraction}
        if candidate:
            return candidate[0] in numbers and numbers[candidate[0]] == SUPERLATIVES[name](numbers.values())
        if not numbers:
            return 0 if name == "sum" and not values else None
        return MEASURES[name](list(map(number, numbers.values())))

    def counting(self, name, given, restrictor, scope, env):
        """Try each way to settle the cases that have no value."""
        if None in given:
            return None
        outcomes = {(0, 0)}  # how many of the restrictor are in the scope, and how many are not
        for x in self.domain:
            inside, holds = self.value(restrictor, (*env, x)), self.value(scope, (*env, x))
            steps = [(1, 0)] * (holds is not False) + [(0, 1)] * (holds is not True)
            either = steps if scope in (TRUE, FALSE) else [(1, 0), (0, 1)]  # a constant scope needs no member
            steps = {True: steps, False: [(0, 0)], None: [(0, 0), *either]}[inside]
            outcomes = {(yes + a, no + b) for yes, no in outcomes for a, b in steps}
        if name == "most":
            return settled(yes > no for yes, no in outcomes)
        n, counts = number(given[0]), [yes for yes, _ in outcomes]
        if name == "exactly" and min(counts) < n < max(counts):
            return None  # even for a fraction, which no settling would meet
        test = {"atleast": operator.ge, "atmost": operator.le, "exactly": operator.eq}[name]
        return settled(test(yes, n) for yes in counts)

    def operator(self, name, values):
        match name:
            case "not":
                return negation(values[0])
            case "presup":
                return values[1] if values[0] else None
        if None in values or (name == "/" and not abs(number(values[1])) > 0):
            return None
        if name in ("=", "iff"):
            return values[0] == values[1]
        return (ORDER | ARITHMETIC)[name](*map(number, values))
