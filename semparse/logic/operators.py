"""The one table of the names that have a fixed meaning: each with its family, its type, its signs and its monotonicity.

The evaluator and the prover treat an operator by its family. The engine matches no name that is not here.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from semparse.logic.sorts import DEGREE, EVENT, WORLD, E, Function, T, Type, function_type, unsorted_type

Family = Literal[
    # Written with signs. Each is a `Bind` or an `Op`.
    "binder",
    "connective",
    "comparison",
    "arithmetic",
    # Written as names, and read as an `Op`.
    "partial",  # presup(condition, body)
    "mark",  # steers scope, events and force, and is gone from a finished formula
    "macro",  # worked out as a grammar's meaning is reduced
    # Constants that are known by their arguments, so that a world may have its own `count(x,y)`.
    "truth",
    "counting",  # takes sets
    "measuring",  # takes a set and then a measure
    "modal",  # its last argument is taken in other worlds
    "plug",  # stops presuppositions from projecting
    # Constants that are written with signs, so that no word can be one.
    "plural",
    "intensional",
    # Ordinary words, which some stage also knows. A grammar may give them any type.
    "gradable",  # the prover's degrees, of the predicate that is the first argument
    "calendar",  # worked out by the prover, where the arguments are numerals
    "default",  # `entail` may grant it
    "attitude",  # is closed under consequence, though no file says so
    "mereological",  # has its fixed meaning only where there are sums
    "indexed",  # stands for a variable in type-driven composition, or for its binder
    "eventive",  # said of events: by a world that gives their times, and by axioms after event-argument insertion
    "world",  # known to the evaluator
    "discourse",  # known to the pragmatic layers
    "force",  # the first operand of `speech_act`
    "nltk",  # NLTK's spelling, in a feature's formula
]


class Operator(NamedTuple):
    name: str
    family: Family
    operands: tuple[Type, ...]  # a negative number is a type variable
    result: Type
    upward: int = 0  # in how many of its last operands it is upward monotone
    signs: tuple[str, str, str] | None = None  # in ASCII, Unicode and LaTeX, unless its name serves for all
    downward: int = 0  # in how many of its first operands it is downward monotone
    plugs: bool = False  # whether its last operand is false where it has no value, so that nothing projects from it

    @property
    def type(self) -> Type:
        return function_type(*self.operands, self.result)


_A, _B = -1, -2
_SET, _MEASURE = Function(E, T), Function(E, DEGREE)


def _table() -> Iterator[Operator]:
    yield Operator("lambda", "binder", (_B,), Function(_A, _B), 1, ("\\", "λ", r"\lambda "))
    yield Operator("all", "binder", (T,), T, 1, ("all ", "∀", r"\forall "))
    yield Operator("exists", "binder", (T,), T, 1, ("exists ", "∃", r"\exists "))
    yield Operator("iota", "binder", (T,), E, 0, ("iota ", "ι", r"\iota "))

    # A connective applies pointwise, so it takes any type that ends in `t`.
    yield Operator("not", "connective", (_A,), _A, 0, ("-", "¬", r"\neg "), downward=1)
    yield Operator("and", "connective", (_A, _A), _A, 2, ("&", "∧", r"\land"))
    yield Operator("or", "connective", (_A, _A), _A, 2, ("|", "∨", r"\lor"))
    yield Operator("implies", "connective", (_A, _A), _A, 1, ("->", "→", r"\to"), downward=1)
    yield Operator("iff", "connective", (_A, _A), _A, 0, ("<->", "↔", r"\leftrightarrow"))
    yield Operator("=", "comparison", (_A, _A), T)
    yield Operator("<", "comparison", (DEGREE, DEGREE), T)
    yield Operator("<=", "comparison", (DEGREE, DEGREE), T, 0, ("<=", "≤", r"\leq"))
    yield Operator(">", "comparison", (DEGREE, DEGREE), T)
    yield Operator(">=", "comparison", (DEGREE, DEGREE), T, 0, (">=", "≥", r"\geq"))
    for name in "+-*/":
        yield Operator(name, "arithmetic", (DEGREE, DEGREE), DEGREE, 0, ("*", "×", r"\times") if name == "*" else None)

    yield Operator("presup", "partial", (T, _A), _A, 1)
    yield Operator("scope", "mark", (Function(_SET, T),), E)
    yield Operator("island", "mark", (_A,), _A, 1)
    yield Operator("clause", "mark", (T,), T, 1)  # an argument that is known to be a formula
    yield Operator("outscopes", "mark", (E, T), T, 1)
    yield Operator("event", "mark", (Function(EVENT, T),), T, 1)
    yield Operator("detail", "mark", (T, T), T, 2)
    yield Operator("implicature", "mark", (T,), T, 1)  # a conjunct that is meant, though not said
    yield Operator("let", "mark", (_B, _B, _A), _A, 1)
    yield Operator("speech_act", "mark", (_B, _A), T, 1)
    yield Operator("joined", "macro", (-3, _B), _A)
    yield Operator("computed", "macro", (DEGREE,), DEGREE)

    yield Operator("true", "truth", (), T)
    yield Operator("false", "truth", (), T)
    yield Operator("count", "counting", (_SET,), DEGREE)
    yield Operator("most", "counting", (_SET, _SET), T, 1)
    yield Operator("atleast", "counting", (DEGREE, _SET, _SET), T, 2)
    yield Operator("atmost", "counting", (DEGREE, _SET, _SET), T)
    yield Operator("exactly", "counting", (DEGREE, _SET, _SET), T)
    yield Operator("GEN", "counting", (_SET, _SET), T, 1)
    for name in "sum", "average", "maximum", "minimum":
        yield Operator(name, "measuring", (_SET, _MEASURE), DEGREE)
    for name in "argmax", "argmin":
        yield Operator(name, "measuring", (_SET, _MEASURE, E), T)
    yield Operator("possibly", "modal", (T,), T, 1)
    yield Operator("necessarily", "modal", (T,), T, 1)
    yield Operator("holds", "modal", (EVENT, T), T, 1)
    yield Operator("counterfactual", "modal", (T, T), T, 1, plugs=True)
    yield Operator("PAST", "modal", (T,), T, 1, plugs=True)
    yield Operator("FUT", "modal", (T,), T, 1, plugs=True)
    yield Operator("accommodated", "plug", (T,), T, 1, plugs=True)
    yield Operator("^", "intensional", (_A,), Function(WORLD, _A), 0, ("^", "^", r"{}^{\wedge}"), plugs=True)
    yield Operator("ˇ", "intensional", (Function(WORLD, _A),), _A, 0, ("`", "ˇ", r"{}^{\vee}"))
    yield Operator("*", "plural", (_A,), _A, 1, ("*", "*", "{}^{*}"))
    yield Operator("σ", "plural", (_SET,), E, 0, ("sigma ", "σ", r"\sigma "))
    yield Operator("⊕", "plural", (E, E), E, 0, ("(+)", "⊕", r"\oplus"))
    yield Operator("⊑", "plural", (E, E), T, 0, ("<:", "⊑", r"\sqsubseteq"))

    yield Operator("degree", "gradable", (_SET, E), DEGREE)
    yield Operator("standard", "gradable", (_SET,), DEGREE)
    yield Operator("standard", "gradable", (_SET, _SET), DEGREE)  # within a comparison class
    yield Operator("calendar_time", "calendar", (DEGREE, DEGREE, DEGREE), DEGREE)
    yield Operator("calendar_end", "calendar", (DEGREE, DEGREE), DEGREE)
    yield Operator("dial_time", "calendar", (DEGREE,), DEGREE)
    yield Operator("≺", "default", (E, E), T)  # the first is the more normal, which is what `GEN` goes by
    yield Operator("presumed", "default", (_A, T), T)
    yield Operator("stipulated", "default", (T,), T)
    yield Operator("believe", "attitude", (E, T), T, 1)
    yield Operator("know", "attitude", (E, T), T, 1)
    yield Operator("member", "mereological", (E, E), T)  # the first is an atom of the second
    yield Operator("atom", "mereological", (E,), T)
    for name in "trace", "pronoun", "abstraction":
        yield Operator(name, "indexed", (), _A)
    for name in "event", "past", "present", "future", "complete":
        yield Operator(name, "eventive", (EVENT,), T)
    yield Operator("sequel", "eventive", (EVENT, EVENT, T), T)  # the first follows the second, which is denied
    yield Operator("compounding", "default", (E, E), T)  # the axioms put under it what a compound may leave unsaid
    yield Operator("possessing", "default", (E, E), T)  # and under this, the ways to say that one thing has another
    yield Operator("sortal", "world", (T, T), T)  # a detail: an answer is of the first kind, or else of the second
    yield Operator("literal", "world", (E,), E)
    yield Operator("amount", "world", (DEGREE, E), DEGREE)  # amount(5, kilogram)
    yield Operator("date", "world", (DEGREE, DEGREE, DEGREE), E)
    for name in "in", "before", "after":
        yield Operator(name, "world", (E, E), T)
    yield Operator("fragment", "discourse", (_A,), T)  # in a partial reading, a phrase that was set aside
    yield Operator("anaphor", "discourse", (E, _SET), T)  # in a DRS, it is some accessible referent of this kind
    yield Operator("fixed", "discourse", (), _A)  # scope(Q, fixed) keeps to the order of the words
    yield Operator("over_negation", "discourse", (), _A)  # scope(Q, over_negation) goes above a negation first
    yield Operator("instead", "discourse", (T,), T)  # beside a gap, displaces its like in the copy
    yield Operator("asked", "discourse", (), _SET)  # in a short answer, the open question
    yield Operator("etc", "discourse", (), _A)  # in a convention's pattern, any further arguments
    for name in "statement", "question", "command":
        yield Operator(name, "force", (), _A)
    yield Operator("app", "nltk", (Function(_A, _B), _A), _B)  # app(?f,?a) is ?f(?a)


TABLE = tuple(_table())
_SYNTAX = ("binder", "connective", "comparison", "arithmetic", "partial", "mark", "macro")

OPERATORS = {each.name: each for each in TABLE if each.family in _SYNTAX}
"""By the name of an `Op`, or the kind of a `Bind`."""

CONSTANTS = {(each.name, len(each.operands)): each for each in TABLE if each.family not in _SYNTAX}
"""By name and number of arguments."""


def names(*families: Family) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in TABLE if each.family in families))


LOGICAL: tuple[Family, ...] = ("truth", "counting", "measuring", "modal", "plug", "plural", "intensional")
BUILTINS: Mapping[str, Type] = {each.name: unsorted_type(each.type) for each in TABLE if each.family in LOGICAL}
"""The logical constants, with their types."""

SIGNED = {each.name: each for each in TABLE if each.family in ("plural", "intensional")}
"""By name. What one gives may be applied further: `*dog(x)` is `*` said of `dog` and `x`."""

CONNECTIVES, COMPARISONS, ARITHMETIC = names("connective"), names("comparison"), names("arithmetic")
