"""The term type. Terms are never changed once made.

Bound variables are de Bruijn indices, so alphabetic variants are equal and hash alike. How a variable
or name was spelt, a variable's sort, and which words a term came from, ride along outside identity.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar

from semparse.logic.numbers import Number
from semparse.logic.operators import names
from semparse.logic.sorts import Type

Span = tuple[int, int]

LAMBDA, MARK, TRIGGER, PLUG, ANAPHORIC, FREE = 1, 2, 4, 8, 16, 32
_CALLS = {"accommodated": (1, PLUG), "anaphor": (2, ANAPHORIC)}  # with how many arguments each has its bit
_BITS = {"lambda": LAMBDA, "iota": TRIGGER, "presup": TRIGGER} | dict.fromkeys(names("mark"), MARK)


class Term:
    """Summaries let a walk pass over what cannot concern it.

    `loose` is how many enclosing binders the term refers to: 0 if it can stand alone.
    `holds` has a bit for each of these that is in it: a LAMBDA; a grammar's MARK; a TRIGGER, which is `iota` or
    `presup`; a PLUG, which is `accommodated(p)`; what is ANAPHORIC, `anaphor(x,P)`; and a FREE variable.
    `size` is how many parts it has when written out, however many of them are shared.
    """

    __slots__ = ()
    size: int = 1
    loose: int = 0
    holds: int = 0


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Const(Term):
    """A name or predicate."""

    name: str
    quoted: bool = field(default=False, compare=False)


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Num(Term):
    value: Number


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Free(Term):
    """A variable that nothing binds (`x`, `P1`), or a grammar's placeholder (`$1`, `?subj`).

    One that stands for the variable of an opened binder remembers that `binder`.
    """

    name: str
    binder: Bind | None = field(default=None, compare=False)
    holds = FREE


@dataclass(slots=True, unsafe_hash=True, repr=False, init=False)
class Var(Term):
    """A bound variable: 0 is that of the nearest binder."""

    index: int
    loose: int = field(compare=False)

    def __init__(self, index: int) -> None:
        self.index, self.loose = index, index + 1


class _Branch(Term):
    """A term with parts. It remembers its hash, so a term made of known ones is hashed in one step."""

    __slots__ = ("_hash", "holds", "loose", "size")
    __match_args__: ClassVar[tuple[str, ...]]
    _hash: int

    def _identity(self) -> tuple[object, object]:
        """What is compared: hints and origins are not."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._identity() == other._identity()

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(self._identity())
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)  # hashes differ by process


class App(_Branch):
    """An application. `f(a)(b)` is `f(a,b)`, so the function is never itself an application."""

    __slots__ = ("args", "function")
    __match_args__ = ("function", "args")

    def __init__(self, function: Term, args: tuple[Term, ...]) -> None:
        if type(function) is App:
            args = function.args + args
            function = function.function
        loose, holds, size = function.loose, function.holds, function.size + 1
        if type(function) is Const and function.name in _CALLS and len(args) == _CALLS[function.name][0]:
            holds = _CALLS[function.name][1]
        for arg in args:
            size += arg.size
            holds |= arg.holds
            if arg.loose > loose:
                loose = arg.loose
        self.function: Term = function
        self.args: tuple[Term, ...] = args
        self.loose, self.holds, self.size, self._hash = loose, holds, size, 0

    def _identity(self) -> tuple[object, object]:
        return self.function, self.args


class Bind(_Branch):
    """A binder: `lambda`, `all`, `exists` or `iota`.

    `hint` is how to spell its variable, and means nothing. `sort` is the variable's sort or type, if that is known.
    `origin` is the tokens that introduced it.
    """

    __slots__ = ("body", "hint", "kind", "origin", "sort")
    __match_args__ = ("kind", "body", "hint", "origin", "sort")

    def __init__(
        self, kind: str, body: Term, hint: str = "x", origin: Span | None = None, sort: Type | None = None
    ) -> None:
        self.kind, self.body, self.hint, self.origin, self.sort = kind, body, hint, origin, sort
        self.loose, self.holds = body.loose and body.loose - 1, body.holds | _BITS.get(kind, 0)
        self.size, self._hash = body.size + 1, 0

    def _identity(self) -> tuple[object, object]:
        return self.kind, self.body

    def over(self, body: Term) -> Bind:
        """The same binder, over another body."""
        return Bind(self.kind, body, self.hint, self.origin, self.sort)

    def at(self, origin: Span | None) -> Bind:
        """The same, as introduced by other words."""
        return Bind(self.kind, self.body, self.hint, origin, self.sort)

    def recast(self, kind: str, body: Term | None = None) -> Bind:
        """A new binder of the same variable, which no words introduced: `∃x.dog(x)` from `λx.dog(x)`."""
        return Bind(kind, body or self.body, self.hint, None, self.sort)


class Op(_Branch):
    """A connective, comparison, arithmetic operator, `presup`, or one of a grammar's marks.

    `and` and `or` take any number of operands and never nest directly, so their grouping is no part
    of identity. Their order is, since presuppositions are filtered from left to right.
    """

    __slots__ = ("args", "name", "origin")
    __match_args__ = ("name", "args", "origin")

    def __init__(self, name: str, args: tuple[Term, ...], origin: Span | None = None) -> None:
        self.name: str = name
        flat: list[Term] = []
        loose, holds, size = 0, _BITS.get(name, 0), 1
        for arg in args:
            size += arg.size
            holds |= arg.holds
            if arg.loose > loose:
                loose = arg.loose
            if type(arg) is Op and arg.name == name and name in ("and", "or"):
                flat += arg.args
                size -= 1
            else:
                flat.append(arg)
        self.origin = origin
        self.args: tuple[Term, ...] = tuple(flat)
        self.loose, self.holds, self.size, self._hash = loose, holds, size, 0

    def _identity(self) -> tuple[object, object]:
        return self.name, self.args


TRUE, FALSE = Const("true"), Const("false")
INTENSION, EXTENSION, STAR, SIGMA, SUM, PART = map(Const, "^ˇ*σ⊕⊑")
