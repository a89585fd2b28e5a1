"""Which words of a sentence a presupposition comes from."""

from __future__ import annotations

from semparse.logic import Bind, Op, Term, Var, operator, parts
from semparse.logic.terms import Span
from semparse.semantics.reading import Reading


def trigger_words(reading: Reading, origin: Span | None) -> str:
    """The smallest phrase round a trigger that says what is presupposed: "the king", not "the"."""
    if origin is None:
        return " ".join(reading.tokens)
    around = [tree for tree in reading.tree.subtrees() if tree.start <= origin[0] and origin[1] <= tree.end]
    complete = (tree for tree in reversed(around) if tree.meaning and _is_complete(tree.meaning, origin))
    phrase = next(complete, around[0])
    return " ".join(reading.tokens[phrase.start : phrase.end])


def _is_complete(term: Term, origin: Span, lambdas: tuple[bool, ...] = ()) -> bool:
    """Whether a meaning holds the trigger, and its condition waits for no argument."""
    if isinstance(term, (Bind, Op)) and term.origin == origin and operator(term) in ("iota", "presup"):
        return not _waits(term.args[0] if type(term) is Op else term, lambdas)
    inner = (*lambdas, term.kind == "lambda") if type(term) is Bind else lambdas
    return any(_is_complete(part, origin, inner) for part in parts(term))


def _waits(term: Term, lambdas: tuple[bool, ...]) -> bool:
    if type(term) is Var:
        return lambdas[~term.index]
    return any(_waits(part, (*lambdas, False) if type(term) is Bind else lambdas) for part in parts(term))
