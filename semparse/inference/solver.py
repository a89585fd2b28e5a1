"""One call to Z3. Problems go in as text, which it reads many times faster than Python can build its terms."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, THING, WORLD, Expression, Symbol
from semparse.inference.notation import label
from semparse.inference.structure import Row, Structure, Value

Outcome = tuple[bool | None, Any]

_WIDEST = 5  # the most arguments of a table that is read whole
_THREAD = threading.local()


def solve(text: str, effort: int, seconds: float, seed: int, hasty: bool, eliminating: bool) -> Outcome:
    """Whether some assertions are satisfiable, and Z3's model if so.

    `effort` is in Z3's own steps, which are the same on any machine. If `eliminating`, quantifiers over numbers are
    solved first. A new context costs more than most hasty proofs, so those share one. A model is never taken from it,
    as it would depend on earlier problems.
    """
    import z3

    if hasty:
        if not hasattr(_THREAD, "context"):
            _THREAD.context = z3.Context()
        if not (found := _check(_THREAD.context, text, effort, seconds, seed, hasty, eliminating)[0]):
            return found, None
    return _check(z3.Context(), text, effort, seconds, seed, hasty, eliminating)


def core(text: str, number: int, effort: int, seconds: float, hasty: bool) -> list[int] | None:
    """Which of the first assertions a refutation uses, if one is found."""
    import z3

    solver = z3.SimpleSolver(ctx=(context := z3.Context()))
    _limit(solver, effort, seconds, 0, hasty)
    switches = [z3.Bool(f"switch {at}", context) for at in range(number)]
    for at, each in enumerate(z3.parse_smt2_string(text, ctx=context)):
        solver.add(z3.Implies(switches[at], each) if at < number else each)
    if solver.check(*switches) != z3.unsat:
        return None
    used = {each.get_id() for each in solver.unsat_core()}
    return [at for at, each in enumerate(switches) if each.get_id() in used]


def _limit(solver: Any, effort: int, seconds: float, seed: int, hasty: bool) -> None:
    limits = {"rlimit": effort, "timeout": max(1, int(1000 * min(seconds, 1e6)))}
    solver.set(**{name: min(value, 2**31) for name, value in limits.items()}, random_seed=seed, mbqi=not hasty)
    if hasty:  # Z3 gives up on a chain of 20 instances; each later try follows a longer one
        solver.set("qi.lazy_threshold", 20.0 * 8**seed)


def _check(context: Any, text: str, effort: int, seconds: float, seed: int, hasty: bool, eliminating: bool) -> Outcome:
    import z3

    solver = z3.Then("qe", "smt", ctx=context).solver() if eliminating else z3.SimpleSolver(ctx=context)
    _limit(solver, effort, seconds, seed, hasty)
    solver.from_string(text)
    result = solver.check()
    if result == z3.unknown and "keyboard" in solver.reason_unknown():
        raise KeyboardInterrupt
    return (True, solver.model()) if result == z3.sat else (False if result == z3.unsat else None, None)


def read_model(model: Any, formulas: Sequence[Expression]) -> Structure:
    """Z3's model as tables. A symbol that it leaves out may be anything."""
    import z3

    found, declared = Structure(), {each.name(): each for each in model.decls()}
    universes = {sort.name(): list(model.get_universe(sort)) for sort in model.sorts()}
    for sort in THING, WORLD:
        anything = z3.Const(sort, z3.DeclareSort(sort, model.ctx))
        found.sizes[sort] = len(universes.setdefault(sort, [model.eval(anything, True)]))
    numbers = {each.get_id(): at for universe in universes.values() for at, each in enumerate(universe)}

    def plain(value: Any, sort: str) -> Value:
        if sort in universes:
            return numbers.get(value.get_id(), 0)
        if sort == BOOL:
            return bool(z3.is_true(value))
        return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())

    def read(symbol: Symbol, function: Any, row: Row, args: list[Any]) -> None:
        """Fixes the arguments from left to right, and stops once a predicate is false whatever the rest are."""
        # Not by recursion: a closure that called itself would keep Z3's context until the next garbage collection.
        stack = [(row, args)]
        while stack:
            row, args = stack.pop()
            if (at := len(row)) < len(args):
                if not (at and z3.is_false(model.eval(function(*args)))):
                    choices = reversed(list(enumerate(universes[symbol.args[at]])))
                    stack += [((*row, number), [*args[:at], each, *args[at + 1 :]]) for number, each in choices]
            elif (value := plain(model.eval(function(*args), True), symbol.result)) or symbol.result != BOOL:
                found.put(symbol, row, value)

    functions = {
        symbol: declared[label(symbol)]
        for symbol in fol.symbols(*formulas)
        if label(symbol) in declared and set(symbol.args) <= universes.keys()
    }
    for symbol, function in functions.items():
        if len(symbol.args) <= _WIDEST:
            read(symbol, function, (), [z3.FreshConst(function.domain(at)) for at in range(len(symbol.args))])
    # A wider table has too many rows, but the formulas can ask for only a few. Inner terms are read first.
    for node in dict.fromkeys(reversed(list(fol.nodes(*formulas)))):
        if isinstance(wide := node.head, Symbol) and wide in functions and len(wide.args) > _WIDEST:
            variables = fol.free(node)
            for values in product(*[range(found.sizes.get(each.sort, 1)) for each in variables]):
                row = tuple(int(found.value(arg, dict(zip(variables, values, strict=True)))) for arg in node.args)
                read(wide, functions[wide], row, [universes[sort][at] for sort, at in zip(wide.args, row, strict=True)])
    return found
