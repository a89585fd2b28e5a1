"""What a world file teaches: `%define revenue = \\x.(price(x) * quantity(x))` becomes a computed attribute.

A definition is said of each table that has all its columns. One that only renames a table or a column is a synonym.
One with a quantifier, or with a fact that no table holds, is left to the evaluator of formulas.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from semparse.logic import App, Bind, Const, Num, Op, Term, Var, eta_reduce
from semparse.query.algebra import Call, Cell, Constant, Expression, Node, holds, typed
from semparse.query.catalog import Attribute, BaseTable, Catalog
from semparse.world.tables.headers import symbol, symbols

_TESTS = ("and", "or", "not", "=", "<", ">", "<=", ">=")
_ARITHMETIC = ("+", "-", "*", "/")


class _Untranslatable(Exception):
    pass


def define(catalog: Catalog, definitions: Mapping[str, Term]) -> None:
    for name, term in definitions.items():
        for table in catalog.tables:
            if type(renamed := eta_reduce(term)) is Const:
                for each in _called(renamed.name, table):
                    catalog.synonyms.append((name, each))
            elif type(term) is Bind and term.kind == "lambda":
                with suppress(_Untranslatable):
                    table.computed.append(_attribute(name, table, _translated(term.body, Node(table))))


def _called(name: str, table: BaseTable) -> list[Attribute | BaseTable]:
    names = symbols([each.header for each in table.columns])
    named: list[Attribute | BaseTable] = [
        c for c, own in zip(table.columns, names, strict=True) if name in (own, c.header)
    ]
    return [table] if name in (table.name, symbol(table.name)) else named


def _attribute(name: str, table: BaseTable, body: Expression) -> Attribute:
    if isinstance(body, Cell) and not body.attribute.truths:
        return Attribute(table, name, body.attribute.domain, body, sample=body.attribute.sample)
    if isinstance(body, Call) and body.operator in _ARITHMETIC:
        return Attribute(table, name, "number", body)
    return Attribute(table, name, "number", Call("indicator", (_condition(body),)), truths=(1,))


def _condition(expression: Expression) -> Expression:
    if isinstance(expression, Cell) and expression.attribute.truths:
        return holds(expression)
    if isinstance(expression, Call) and expression.operator in (*_TESTS, "in"):
        return expression
    raise _Untranslatable


def _moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text) if "-" in text else None
    except ValueError:
        return None


def _translated(term: Term, root: Node) -> Expression:
    match term:
        case Num(value):
            return Constant(value if isinstance(value, int) else float(value))
        case Const(name):
            return Constant(_moment(name) or name)
        case Op("!=", args):
            return _translated(Op("not", (Op("=", args),)), root)
        case Op("and" | "or" | "not" as name, args):
            return Call(name, tuple(_condition(_translated(each, root)) for each in args))
        case Op(name, (_, _) as args) if name in (*_TESTS, *_ARITHMETIC):
            left, right = (typed(_translated(each, root)) for each in args)
            return Call(name, (left, right))
        case App(Const(name), (Var(0), value)):
            return _translated(Op("=", (App(Const(name), (Var(0),)), value)), root)
        case App(Const(name), (Var(0),)):
            for each in _called(name, root.table):
                return Cell(root, each) if isinstance(each, Attribute) else Call("=", (Constant(1), Constant(1)))
    raise _Untranslatable
