"""Random small worlds, random formulas over them, and databases from SQL."""

import sqlite3
from contextlib import closing

from semparse.logic import FALSE, TRUE, App, Bind, Const, Free, Num, Op, Var, shift

ARITIES = {"dog": 1, "cat": 1, "big": 1, "see": 2, "own": 2, "give": 3}


def random_world(random):
    things = ["ann", "bob", "d1", "eve"][: random.randint(1, 4)]
    entities = things + random.sample([0, 1, 2, 2.5], random.randint(0, 2))
    world = {"thing": things, "boss": random.choice(things), "rain": random.random() < 0.5}
    for name, arity in ARITIES.items():
        size = random.choice([0, 1, 2, 3, len(entities) ** arity])
        world[name] = [random.choices(entities, k=arity) for _ in range(size)]
    world["age"] = [[thing, random.randint(0, 2)] for thing in things if random.random() < 0.8]
    return world


class Formulas:
    """A scope says of each variable whether it is a calculated number, which may lie outside the world.

    Calculations are never equated with a variable except to define it, since only then does the oracle
    know that the variable ranges beyond the world's entities.
    """

    def __init__(self, random, partial=True, open_variables=(), measures=False, functions=True):
        self.measures, self.functions = measures, functions
        self.random, self.partial, self.open_variables = random, partial, open_variables

    def formula(self, depth, scope=()):
        kinds = ["atom"] * 3 + ["equation"]
        if depth > 0:
            kinds += ["not", "and", "or", "implies", "all", "exists"] * 3 + ["iff", "order", "counting", "let"]
            kinds += ["superlative"] * 4 * self.measures
            kinds += ["presup"] * self.partial
        kind, below = self.random.choice(kinds), depth - 1
        match kind:
            case "atom":
                if self.random.random() < 0.05:
                    return self.random.choice([TRUE, FALSE, Const("rain")])
                name, arity = self.random.choice([*ARITIES.items(), ("age", 2), ("see", 2)])
                return App(Const(name), tuple(self.argument(below, scope) for _ in range(arity)))
            case "equation":
                return Op("=", (self.entity(below, scope), self.entity(below, scope)))
            case "not":
                return Op(kind, (self.formula(depth, scope),))
            case "all" | "exists":
                return Bind(kind, self.formula(depth - self.random.randint(0, len(scope) > 1), (*scope, False)))
            case "order":
                operator = self.random.choice(["<", "<=", ">", ">=", "="])
                side = self.calculation if operator == "=" else self.number
                return Op(operator, (side(below, scope), side(below, scope)))
            case "counting":
                name = self.random.choice(["most", "atleast", "atmost", "exactly"])
                given = [] if name == "most" else [self.calculation(below - 1, scope)]
                return App(Const(name), (*given, self.set(below, scope), self.set(below, scope)))
            case "superlative":
                name = self.random.choice(["argmax", "argmin"])
                return App(Const(name), (self.set(below, scope), self.measure(below, scope), self.entity(-1, scope)))
            case "let":
                equation = Op("=", (Var(0), shift(Op("+", (self.calculation(below, scope), Num(1))), 1)))
                binder, connective = self.random.choice([("exists", "and"), ("all", "implies")])
                return Bind(binder, Op(connective, (equation, self.formula(below, (*scope, True)))))
        width = self.random.choice([2, 2, 3]) if kind in ("and", "or") else 2
        return Op(kind, tuple(self.formula(below, scope) for _ in range(width)))

    def set(self, depth, scope):
        return Bind("lambda", self.formula(depth, (*scope, False)))

    def measure(self, depth, scope):
        return Bind("lambda", self.number(depth, (*scope, False)))

    def argument(self, depth, scope):
        return self.number(depth, scope) if self.random.random() < 0.1 else self.entity(depth, scope)

    def entity(self, depth, scope):
        chance = self.random.random()
        if self.partial and depth >= -1 and chance < 0.12:
            return Bind("iota", self.formula(depth, (*scope, False)))
        if self.partial and depth >= 0 and chance < 0.15:
            return Op("presup", (self.formula(depth, scope), self.entity(depth - 1, scope)))
        variables = [Var(index) for index, calculated in enumerate(reversed(scope)) if not calculated]
        variables += map(Free, self.open_variables)
        if variables and chance < 0.92:
            return self.random.choice(variables)
        return Const(self.random.choice(["ann", "boss"]))

    def number(self, depth, scope):
        chance = self.random.random()
        if scope and chance < 0.4:
            return Var(self.random.randrange(len(scope)))
        if self.partial and chance < 0.55:
            owner = self.entity(-2, scope)
            written = Bind("iota", App(Const("age"), (shift(owner, 1), Var(0))))
            return written if chance > 0.5 or not self.functions else App(Const("age"), (owner,))
        return self.calculation(depth, scope) if depth >= 0 else Num(self.random.randint(0, 3))

    def calculation(self, depth, scope):
        if self.measures and depth >= 0 and self.random.random() < 0.4:
            name = self.random.choice(["sum", "average", "maximum", "minimum"])
            return App(Const(name), (self.set(depth - 1, scope), self.measure(depth - 1, scope)))
        if depth >= 0 and self.random.random() < 0.5:
            return App(Const("count"), (self.set(depth, scope),))
        operator = self.random.choice("+-*/" if self.partial else "+-*")
        return Op(operator, (self.number(depth - 1, scope), self.number(depth - 1, scope)))


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path
