"""The term type. Terms are never changed once made.

Bound variables are de Bruijn indices, so alphabetic variants are equal and hash alike. How a variable
or name was spelt, and which words a term came from, ride along outside identity.
"""

from __future__ import annotations

from dataclasses import dataclass, field

Span = tuple[int, int]

CONNECTIVES = ("not", "and", "or", "implies", "iff")
COMPARISONS = ("=", "<", "<=", ">", ">=")
ARITHMETIC = ("+", "-", "*", "/")


class Term:
    """`loose` is how many enclosing binders the term refers to: 0 if it can stand alone."""

    __slots__ = ()
    loose: int = 0

    def __str__(self) -> str:
        from semparse.logic.printer import show

        return show(self)

    def __repr__(self) -> str:
        return f"<Term {self}>"


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Const(Term):
    """A name or predicate."""

    name: str
    quoted: bool = field(default=False, compare=False)


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Num(Term):
    value: int | float


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Free(Term):
    """A variable that nothing binds (`x`, `P1`), or a grammar's placeholder (`$1`, `?subj`)."""

    name: str


@dataclass(slots=True, unsafe_hash=True, repr=False, init=False)
class Var(Term):
    """A bound variable: 0 is that of the nearest binder."""

    index: int
    loose: int = field(compare=False)

    def __init__(self, index: int) -> None:
        self.index, self.loose = index, index + 1


@dataclass(slots=True, unsafe_hash=True, repr=False, init=False)
class App(Term):
    """An application. `f(a)(b)` is `f(a,b)`, so the function is never itself an application."""

    function: Term
    args: tuple[Term, ...]
    loose: int = field(compare=False)

    def __init__(self, function: Term, args: tuple[Term, ...]) -> None:
        if type(function) is App:
            args = function.args + args
            function = function.function
        loose = function.loose
        for arg in args:
            if arg.loose > loose:
                loose = arg.loose
        self.function, self.args, self.loose = function, args, loose


@dataclass(slots=True, unsafe_hash=True, repr=False, init=False)
class Bind(Term):
    """A binder: `lambda`, `all`, `exists` or `iota`. `origin` is the tokens that introduced it."""

    kind: str
    body: Term
    hint: str = field(compare=False)
    origin: Span | None = field(compare=False)
    loose: int = field(compare=False)

    def __init__(self, kind: str, body: Term, hint: str = "x", origin: Span | None = None) -> None:
        self.kind, self.body, self.hint, self.origin = kind, body, hint, origin
        self.loose = body.loose and body.loose - 1


@dataclass(slots=True, unsafe_hash=True, repr=False, init=False)
class Op(Term):
    """A connective, comparison, arithmetic operator, `presup`, or one of a grammar's marks.

    `and` and `or` take any number of operands and never nest directly, so their grouping is no part
    of identity. Their order is, since presuppositions are filtered from left to right.
    """

    name: str
    args: tuple[Term, ...]
    origin: Span | None = field(compare=False)
    loose: int = field(compare=False)

    def __init__(self, name: str, args: tuple[Term, ...], origin: Span | None = None) -> None:
        if name == "and" or name == "or":
            flat: list[Term] = []
            for arg in args:
                if type(arg) is Op and arg.name == name:
                    flat += arg.args
                else:
                    flat.append(arg)
            args = tuple(flat)
        self.name, self.args, self.origin = name, args, origin
        self.loose = max([arg.loose for arg in args])


TRUE, FALSE = Const("true"), Const("false")
