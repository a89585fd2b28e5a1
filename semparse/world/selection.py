"""Selectional restrictions (`%sort`): `sleep(justice)` is a category mistake, so it is neither true nor false.

An argument is of the wrong sort if it is a name outside the sort, or ranges over a kind of thing that has nothing in
common with the sort. This is settled before evaluation, so it holds under negation and with no examples.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from semparse.errors import SemparseError
from semparse.logic import App, Bind, Const, Free, Num, Op, Term, Var, parts, shift
from semparse.logic.shapes import is_lambda
from semparse.world.evaluator import filled
from semparse.world.failure import Failure
from semparse.world.model import Model

_Scope = tuple[tuple[str, list[str]], ...]  # each enclosing variable's name, and the predicates that restrict it


def _restrictions(formula: Term, variable: int = 0) -> Iterator[str]:
    """The predicates that a formula plainly requires of a variable."""
    match formula:
        case App(Const(name), (Var(index),)) if index == variable:
            yield name
        case Op("and" | "presup" | "island", operands):
            for operand in operands[formula.name == "presup" :]:
                yield from _restrictions(operand, variable)
        case Bind("exists", body):
            yield from _restrictions(body, variable + 1)


def _range(binder: Bind) -> list[str]:
    """The predicates that restrict a binder's variable: `dog` in `all x.(dog(x) -> bark(x))`."""
    body, variable = binder.body, 0
    if binder.kind != "all":
        return list(_restrictions(body))
    while (type(body) is Bind and body.kind == "all") or (type(body) is Op and body.name == "presup"):
        body, variable = parts(body)[-1], variable + (type(body) is Bind)
    return list(_restrictions(body.args[0], variable)) if type(body) is Op and body.name == "implies" else []


class SelectionChecker:
    def __init__(self, model: Model, value: Callable[[Term], object]) -> None:
        self._model, self._value = model, value
        sorts = {sort for sorts in model.sorts.values() for sort in sorts if sort}
        self._declared = sorts.union(model.kinds, *model.kinds.values())

    def violation(self, term: Term, scope: _Scope = ()) -> Failure | None:
        if type(term) is Bind:
            return self.violation(term.body, (*scope, (term.hint, _range(term))))
        inner = parts(term)
        if type(term) is App and isinstance(term.function, Const | Free):
            sorts = self._model.sorts.get(term.function.name, ())
            # An event may come first, and a function lacks its last argument.
            for arg, sort in zip(term.args[max(0, len(term.args) - len(sorts)) :], sorts, strict=False):
                if sort and (cause := self._clash(arg, sort, scope)):
                    said = filled(term, tuple(name for name, _ in scope))
                    return Failure(said, None, f"is senseless: '{term.function}' needs the sort '{sort}', and {cause}")
            if len(term.args) > 1 and is_lambda(last := _as_lambda(term.args[-1], self._model)):
                restrictor = _as_lambda(term.args[-2], self._model, any_name=True)
                if is_lambda(restrictor):  # as in most(P, Q), where Q is said of the P
                    inner = (*inner[:-1], Bind("lambda", Op("and", (restrictor.body, last.body)), last.hint))
        return next(filter(None, (self.violation(part, scope) for part in inner)), None)

    def _clash(self, arg: Term, sort: str, scope: _Scope) -> str:
        if isinstance(arg, Const | Free | Num):
            return f"{arg} is not of it" if self._holds(App(Const(sort), (arg,))) is False else ""
        kinds = scope[~arg.index][1] if type(arg) is Var else _range(arg) if type(arg) is Bind else []
        return next((f"no '{kind}' is of it" for kind in kinds if self._excludes(kind, sort)), "")

    def _excludes(self, kind: str, sort: str) -> bool:
        if kind == sort or self._share(kind, sort) is not False:
            return False
        if kind in self._declared:
            return not self._below(kind) & self._below(sort)
        # Brown things may all happen to be tables, so a predicate outside the taxonomy counts only if its things are.
        widest = sorted(self._declared.difference(*self._model.kinds.values()))
        return bool(self._share(kind, kind)) and not any(self._share(kind, other) for other in widest)

    def _below(self, kind: str) -> set[str]:
        import networkx

        taxonomy = networkx.from_dict_of_lists({kind: [], **self._model.kinds}, networkx.DiGraph)
        return {kind, *networkx.descendants(taxonomy, kind)}

    def _share(self, *kinds: str) -> object:
        return self._holds(Bind("exists", Op("and", tuple(App(Const(kind), (Var(0),)) for kind in kinds))))

    def _holds(self, formula: Term) -> object:
        try:
            return self._value(formula)
        except SemparseError:  # the formula's own evaluation reports it
            return None


def _as_lambda(term: Term, model: Model, any_name: bool = False) -> Term:
    named = type(term) is Const and (term.name in model.sorts or any_name) and model.denotation(term.name) is None
    return Bind("lambda", App(shift(term, 1), (Var(0),))) if named else term
