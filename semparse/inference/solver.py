"""Calls to Z3. Problems go in as SMT-LIB text, which it reads many times faster than Python can build its terms."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from semparse.inference import expressions as fol
from semparse.inference.export import label
from semparse.inference.expressions import BOOL, Expression, FolSymbol
from semparse.inference.structure import Row, Structure, Undecided, Value
from semparse.world.names import MOST_DIGITS

Outcome = tuple[bool | None, Any]  # whether the assertions are satisfiable, and Z3's model if so
Result = TypeVar("Result")

_WIDEST = 5  # the most arguments of a table that is read whole
_POLL = 0.05  # seconds
_THREAD = threading.local()


class SolverOptions(NamedTuple):
    effort: int  # in Z3's own steps, which are the same on any machine
    seconds: float
    seed: int = 0
    ematching: bool = False  # instantiate quantifiers by E-matching alone
    eliminate: bool = False  # first eliminate quantifiers over numbers


def solve(text: str, options: SolverOptions) -> Outcome:
    """Checks some assertions.

    A new context costs more than most proofs by E-matching, so those share one. A model is never taken from it,
    as it would depend on earlier problems.
    """
    import z3

    def check(context: Any) -> Outcome:
        solver = _solver(context, options)
        solver.from_string(text)
        result = solver.check()
        return (True, solver.model()) if result == z3.sat else (False if result == z3.unsat else None, None)

    if options.ematching:
        shared = vars(_THREAD).pop("context", None) or z3.Context()  # not put back if it is interrupted
        found, _ = _interruptibly(check, shared)
        _THREAD.context = shared
        if not found:
            return found, None
    return _interruptibly(check)


def unsat_core(text: str, number: int, options: SolverOptions) -> list[int] | None:
    """Which of the first `number` assertions a refutation uses, if one is found."""
    import z3

    def check(context: Any) -> list[int] | None:
        solver, switches = _solver(context, options), [z3.Bool(f"switch {at}", context) for at in range(number)]
        for at, each in enumerate(z3.parse_smt2_string(text, ctx=context)):
            solver.add(z3.Implies(switches[at], each) if at < number else each)
        if solver.check(*switches) != z3.unsat:
            return None
        used = {each.get_id() for each in solver.unsat_core()}
        return [at for at, each in enumerate(switches) if each.get_id() in used]

    return _interruptibly(check)


def _solver(context: Any, options: SolverOptions) -> Any:
    import z3

    solver = z3.Then("qe", "smt", ctx=context).solver() if options.eliminate else z3.SimpleSolver(ctx=context)
    solver.set(rlimit=min(options.effort, 2**31), timeout=max(1, int(1000 * min(options.seconds, 1e6))))
    solver.set(random_seed=options.seed, mbqi=not options.ematching, ctrl_c=False)
    if options.ematching:  # Z3 gives up on a chain of 20 instances; each later try follows a longer one
        solver.set("qi.lazy_threshold", 20.0 * 8**options.seed)
    return solver


def _interruptibly(work: Callable[[Any], Result], context: Any = None, deadline: float = math.inf) -> Result:
    """Runs `work` on a Z3 context, by default a new one, in another thread, so that Ctrl-C is raised at once here.

    Z3's own handler would report Ctrl-C as `unknown`, and its Python wrappers lose one that is raised inside them.
    """
    import z3

    contexts, results, errors, done = list[Any](), list[Result](), list[Exception](), threading.Event()

    def run() -> None:
        try:
            contexts.append(context or z3.Context())
            results.append(work(contexts[0]))
        except Exception as error:
            errors.append(error)
        finally:
            contexts.clear()
            done.set()

    threading.Thread(target=run, daemon=True).start()
    try:
        while not done.wait(_POLL):  # on Windows, no signal ends a wait
            if monotonic() > deadline:
                raise Undecided
    finally:
        while not done.is_set():  # again and again, as Z3 forgets an interrupt that comes before a check
            for each in contexts[:]:
                each.interrupt()
            done.wait(_POLL)
    if errors:
        raise errors.pop()
    return results.pop()


def read_model(model: Any, formulas: Sequence[Expression], deadline: float) -> Structure:
    """Z3's model as tables, or `Undecided` if it is too large. A symbol that it leaves out may be anything."""
    return _interruptibly(lambda _: _read_model(model, formulas), model.ctx, deadline)


def _read_model(model: Any, formulas: Sequence[Expression]) -> Structure:
    import z3

    found, declared = Structure(), {each.name(): each for each in model.decls()}
    universes = {sort.name(): list(model.get_universe(sort)) for sort in model.sorts()}
    for sort in fol.DOMAINS:
        anything = z3.Const(sort, z3.DeclareSort(sort, model.ctx))
        found.sizes[sort] = len(universes.setdefault(sort, [model.eval(anything, True)]))
    numbers = {each.get_id(): at for universe in universes.values() for at, each in enumerate(universe)}

    def plain(value: Any, sort: str) -> Value:
        if sort in universes:
            return numbers.get(value.get_id(), 0)
        if sort == BOOL:
            return bool(z3.is_true(value))
        if z3.is_algebraic_value(value):
            value, found.approximate = value.approx(20), True
        if len(text := value.as_string()) > MOST_DIGITS:
            raise Undecided
        return Fraction(text)

    def read(symbol: FolSymbol, function: Any, row: Row, args: list[Any]) -> None:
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
        if isinstance(wide := node.head, FolSymbol) and wide in functions and len(wide.args) > _WIDEST:
            variables = fol.free(node)
            for values in product(*[range(found.sizes.get(each.sort, 1)) for each in variables]):
                row = tuple(int(found.value(arg, dict(zip(variables, values, strict=True)))) for arg in node.args)
                read(wide, functions[wide], row, [universes[sort][at] for sort, at in zip(wide.args, row, strict=True)])
    return found
