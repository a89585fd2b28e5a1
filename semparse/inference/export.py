"""Writes formulas without counts in SMT-LIB 2 and in TPTP.

A name is quoted, with `%` escapes for what a quote cannot hold. After it come a `/`, its kind and its number of
arguments, so it can be neither a word of the notation nor another symbol.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from urllib.parse import quote

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, INT, REAL, RELATION, THING, WORLD, Expression, FolSymbol, FolVar

_TPTP_SORTS = {THING: "$i", WORLD: "world", RELATION: "relation", REAL: "$real", INT: "$int", BOOL: "$o"}
_TPTP_INFIXES = {"and": " & ", "or": " | ", "iff": " <=> ", "=": " = "}
_TPTP_FUNCTIONS = {"<": "$less", "<=": "$lesseq", "+": "$sum", "-": "$difference", "*": "$product", "/": "$quotient"}


@lru_cache(maxsize=1024)
def label(symbol: FolSymbol) -> str:
    kind = symbol.kind or ("" if symbol.result == BOOL else "f")
    return f"{quote(symbol.name, safe=' (),&<>=', errors='surrogatepass')}/{kind}{len(symbol.args)}"


def smt_declarations(symbols: Iterable[FolSymbol]) -> list[str]:
    lines = [f"(declare-fun |{label(each)}| ({' '.join(each.args)}) {each.result})" for each in symbols]
    return [*[f"(declare-sort {sort} 0)" for sort in fol.DOMAINS], *lines]


def smt_assertions(formulas: Sequence[Expression]) -> str:
    return "\n".join(smt_declarations(fol.symbols(*formulas)) + [f"(assert {smt(each)})" for each in formulas])


def smt(expression: Expression) -> str:
    if isinstance(expression, FolVar):
        return expression.name
    if isinstance(expression, Fraction):
        above, below = abs(expression).as_integer_ratio()
        size = f"{above}.0" if below == 1 else f"(/ {above}.0 {below}.0)"
        return f"(- {size})" if expression < 0 else size
    head, args = expression
    if isinstance(head, FolSymbol):
        text = f"(|{label(head)}| {' '.join(map(smt, args))})" if args else f"|{label(head)}|"
        return f"(to_real {text})" if head.result == INT else text
    if head in fol.BINDERS:
        variable, body = fol.bound(expression)
        return f"({head} (({variable.name} {variable.sort})) {smt(body)})"
    if not args:
        return "true" if head == "and" else "false"
    return f"({'=' if head == 'iff' else head} {' '.join(map(smt, args))})"


def smtlib_problem(given: Sequence[tuple[str, Expression]], goal: Expression) -> list[str]:
    """Unsatisfiable if the goal follows from the named formulas."""
    named = [*given, ("denied_hypothesis", fol.negation(goal))]
    declarations = smt_declarations(fol.symbols(*[formula for _, formula in named]))
    assertions = [f"(assert (! {smt(formula)} :named {name}))" for name, formula in named]
    return ["(set-logic ALL)", *declarations, *assertions, "(check-sat)"]


def tptp_problem(given: Sequence[tuple[str, Expression]], goal: Expression) -> list[str]:
    """In FOF, or in TFF if there are numbers or worlds."""
    formulas = [*[formula for _, formula in given], goal]
    symbols = fol.symbols(*formulas)
    leaves = [arg for node in fol.nodes(*formulas) for arg in node.args if not isinstance(arg, fol.FolNode)]
    sorts = {*map(fol.sort_of, leaves), *[sort for each in symbols for sort in (*each.args, each.result)]}
    typed = not sorts <= {THING, BOOL}
    types = [f"{_TPTP_SORTS[sort]}: $tType" for sort in (WORLD, RELATION) if sort in sorts]
    types += [f"'{label(each)}': {_tptp_type(each)}" for each in symbols]
    lines = [f"tff(type_{number}, type, {each})." for number, each in enumerate(types, 1) if typed]
    roles = [*[(name, "axiom", formula) for name, formula in given], ("hypothesis", "conjecture", goal)]
    return lines + [f"{'tff' if typed else 'fof'}({name}, {role}, {_tptp(each, typed)})." for name, role, each in roles]


def _tptp_type(symbol: FolSymbol) -> str:
    args = " * ".join(_TPTP_SORTS[each] for each in symbol.args)
    return (f"({args}) > " if len(symbol.args) > 1 else f"{args} > " if args else "") + _TPTP_SORTS[symbol.result]


def _tptp(expression: Expression, typed: bool) -> str:
    if isinstance(expression, FolVar):
        return expression.name.upper()
    if isinstance(expression, Fraction):
        above, below = expression.as_integer_ratio()
        return f"{above}.0" if below == 1 else f"$quotient({above}.0,{below}.0)"
    head, args = expression.head, [_tptp(each, typed) for each in expression.args]
    if isinstance(head, FolSymbol):
        text = f"'{label(head)}'" + (f"({','.join(args)})" if args else "")
        return f"$to_real({text})" if head.result == INT else text
    if head in fol.BINDERS:
        sort = f": {_TPTP_SORTS[fol.sort_of(expression.args[0])]}" if typed else ""
        return f"({'?' if head == 'exists' else '!'} [{args[0]}{sort}] : {args[1]})"
    if head == "not":
        return f"(~ {args[0]})"
    if head in _TPTP_INFIXES:
        return f"({_TPTP_INFIXES[head].join(args)})" if args else "$true" if head == "and" else "$false"
    return f"{_TPTP_FUNCTIONS[head]}(" * (len(args) - 1) + args[0] + "".join(f",{each})" for each in args[1:])
