"""From algebra to SQL, through sqlglot. Every name is quoted, and every value is a parameter."""

from __future__ import annotations

import calendar
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import reduce
from typing import Any

from sqlglot import exp
from sqlglot.dialects import DIALECTS

from semparse.errors import SemparseError, suggest
from semparse.query.algebra import (
    Aggregate,
    Call,
    Cell,
    Constant,
    Expression,
    Lookup,
    Node,
    Row,
    Select,
    SemiJoin,
    SortKey,
    parts,
)

Tree = Any  # one of sqlglot's expressions

ESCAPE = "!"  # in the pattern of a `like`
_A_MONDAY = datetime(1900, 1, 1)
_QUARTERS = {f"{month:02}": str((month + 2) // 3) for month in range(1, 13)}


def _binary(kind: type[Tree]) -> Callable[..., Tree]:
    return lambda *args: reduce(lambda left, right: kind(this=left, expression=right), map(_wrapped, args))


def _wrapped(tree: Tree) -> Tree:
    return exp.Paren(this=tree) if isinstance(tree, exp.Binary | exp.Not | exp.In) else tree


def _connective(kind: type[Tree]) -> Callable[..., Tree]:
    def joined(*args: Tree) -> Tree:
        operands = [exp.Paren(this=each) if isinstance(each, exp.Connector) else each for each in args]
        return reduce(lambda left, right: kind(this=left, expression=right), operands)

    return joined


def _name(text: str) -> Tree:
    return exp.to_identifier(text, quoted=True)


def _cast(tree: Tree, to: str) -> Tree:
    return exp.Cast(this=tree, to=exp.DataType.build(to))


def _function(name: str, *args: Tree) -> Tree:
    return exp.Anonymous(this=name, expressions=list(args))


def _formatted(pattern: str) -> Callable[[Tree], Tree]:
    return lambda date: exp.TimeToStr(this=date, format=exp.Literal.string(pattern))


def _named(code: Tree, names: Mapping[Any, str]) -> Tree:
    return exp.Case(this=code, ifs=[exp.If(this=exp.convert(key), true=exp.convert(names[key])) for key in names])


def _tens(number: Tree) -> Tree:
    """Rounded down to ten."""
    return exp.Paren(this=_binary(exp.Sub)(number, _binary(exp.Mod)(_cast(number.copy(), "int"), exp.convert(10))))


def _from_text(text: Tree) -> Tree:
    """SQLite would make 0 of a text with no digits."""
    digits = exp.Glob(this=text, expression=exp.Literal.string("*[0-9]*"))
    return exp.Case(ifs=[exp.If(this=digits, true=_cast(text.copy(), "double"))])


_OPERATORS: dict[str, Callable[..., Tree]] = {
    "and": _connective(exp.And),
    "or": _connective(exp.Or),
    "not": lambda condition: exp.Not(this=_wrapped(condition)),
    "=": _binary(exp.EQ),
    "<": _binary(exp.LT),
    ">": _binary(exp.GT),
    "<=": _binary(exp.LTE),
    ">=": _binary(exp.GTE),
    "+": _binary(exp.Add),
    "-": _binary(exp.Sub),
    "*": _binary(exp.Mul),
    "/": lambda a, b: exp.Div(this=_cast(a, "double"), expression=exp.Nullif(this=b, expression=exp.convert(0))),
    "abs": lambda number: exp.Abs(this=number),
    "in": lambda value, *options: exp.In(this=_wrapped(value), expressions=list(options)),
    "known": lambda value: exp.Not(this=exp.Is(this=_wrapped(value), expression=exp.Null())),
    "like": lambda text, pattern: exp.Escape(
        this=exp.Like(this=exp.Lower(this=_cast(text, "text")), expression=exp.Lower(this=pattern)),
        expression=exp.Literal.string(ESCAPE),
    ),
    "indicator": lambda condition: exp.Case(
        ifs=[
            exp.If(this=condition, true=exp.convert(1)),
            exp.If(this=exp.Not(this=_wrapped(condition.copy())), true=exp.convert(0)),
        ]
    ),
    "when": lambda condition, value: exp.Case(ifs=[exp.If(this=condition, true=value)]),
    "coalesce": lambda value, *others: exp.Coalesce(this=value, expressions=list(others)),
    "as_text": lambda value: _cast(value, "text"),
    "lower": lambda text: exp.Lower(this=text),
    "spaced": lambda *texts: exp.Trim(
        this=reduce(
            lambda left, right: _binary(exp.DPipe)(left, exp.Literal.string(" "), right),
            [exp.Coalesce(this=each, expressions=[exp.Literal.string("")]) for each in texts],
        )
    ),
    "tens": _tens,
    "decade": lambda date: _tens(_cast(_formatted("%Y")(date), "int")),
    "year": lambda date: _cast(_formatted("%Y")(date), "int"),
    "month_of_year": lambda date: _cast(_formatted("%m")(date), "int"),
    "quarter": lambda date: _binary(exp.DPipe)(
        _formatted("%Y")(date), exp.Literal.string("-Q"), _named(_formatted("%m")(date.copy()), _QUARTERS)
    ),
    "hour": lambda date: _cast(_formatted("%H")(date), "int"),
    "month": _formatted("%Y-%m"),
    "day": _formatted("%Y-%m-%d"),
    "from_text": _from_text,
    "from_float": lambda number: exp.Nullif(this=number, expression=_cast(exp.Literal.string("NaN"), "double")),
    "from_iso_text": lambda text: _function("DATETIME", text),
    "from_unix_time": lambda seconds: _function("DATETIME", seconds, exp.Literal.string("unixepoch")),
    "from_julian_day": lambda days: _function("DATETIME", days),
}
_TYPED: dict[str, Callable[[Tree], Tree]] = {  # SQLite's conversions, in other dialects
    "from_text": lambda text: _cast(text, "double"),
    "from_iso_text": lambda text: _cast(text, "timestamp"),
    "from_unix_time": lambda seconds: exp.UnixToTime(this=seconds),
}
_AGGREGATES: dict[str, type[Tree]] = {
    "count": exp.Count,
    "sum": exp.Sum,
    "average": exp.Avg,
    "minimum": exp.Min,
    "maximum": exp.Max,
    "median": exp.Median,
    "deviation": exp.StddevSamp,
    "variance": exp.Variance,
    "correlation": exp.Corr,
}


def checked_dialect(name: str) -> str:
    known = sorted(each.lower() for each in DIALECTS)
    name = "postgres" if name.lower() == "postgresql" else name.lower()
    if name not in known:
        raise SemparseError(f"no SQL dialect '{name}'{suggest(name, known)}: they are {', '.join(known)}")
    return name


def statement(query: Select, dialect: str) -> tuple[str, list[object]]:
    """The SQL to run, and its numbered parameters."""
    writer = _SqlWriter(dialect, bound=True)
    return writer.select(query).sql(dialect, copy=False), writer.parameters


def printed(query: Select, dialect: str, pretty: bool = False) -> str:
    """The SQL for people, with its values written out."""
    return str(_SqlWriter(dialect, bound=False).select(query).sql(dialect, copy=False, pretty=pretty))


class _SqlWriter:
    def __init__(self, dialect: str, bound: bool) -> None:
        self.dialect, self.bound = dialect, bound
        self.parameters: list[object] = []
        self.aliases: dict[Node | Lookup, str] = {}  # in the block that is being written

    def select(self, query: Select, numbered: bool = False) -> Tree:
        lookups = list(dict.fromkeys(e for e in parts(*query.expressions) if isinstance(e, Lookup) and e.args))
        outer, self.aliases = self.aliases, {}
        sources: list[Node | Lookup] = [*query.nodes, *lookups]
        for each in sources:
            name = each.table.name if isinstance(each, Node) else "figures"
            taken = {alias.lower() for alias in self.aliases.values()}
            numbers = (f"{name}_{number}" for number in range(2, len(taken) + 3))
            self.aliases[each] = next(alias for alias in (name, *numbers) if alias.lower() not in taken)
        if len(sources) == 1 and not numbered and not self.bound:  # people need not be told whose columns they are
            self.aliases[sources[0]] = ""
        outputs = list(map(self.value, query.outputs))
        if numbered:
            outputs = [exp.Alias(this=each, alias=_name(f"c{at}")) for at, each in enumerate(outputs)]
        tree = exp.Select(expressions=outputs).from_(self.table(query.nodes[0]), copy=False)
        joins = [self.join(node, query.nodes[:at]) for at, node in enumerate(query.nodes) if at]
        tree.set("joins", [*joins, *map(self.outer_join, lookups)])
        if query.where:
            tree.set("where", exp.Where(this=self.value(Call("and", query.where))))
        if query.groups:
            tree.set("group", exp.Group(expressions=list(map(self.value, query.groups))))
        if query.having:
            tree.set("having", exp.Having(this=self.value(Call("and", query.having))))
        if query.order:
            tree.set("order", exp.Order(expressions=list(map(self.ordered, query.order))))
        if query.limit is not None:
            tree.set("limit", exp.Limit(expression=exp.convert(query.limit)))
        if query.offset:
            tree.set("offset", exp.Offset(expression=exp.convert(query.offset)))
        self.aliases = outer
        return tree

    def table(self, node: Node) -> Tree:
        table, alias = node.table, self.aliases[node]
        renamed = exp.TableAlias(this=_name(alias)) if alias not in ("", table.name) else None
        namespace = _name(table.namespace) if table.namespace else None
        return exp.Table(this=_name(table.name), db=namespace, alias=renamed)

    def join(self, node: Node, earlier: tuple[Node, ...]) -> Tree:
        other = next(each for each in earlier if node.parent is each or each.parent is node)
        join = other.join_to(node)
        pairs = [(Cell(other, a), Cell(node, b)) for a, b in zip(join.source, join.target, strict=True)]
        # SQLite compares by the collation of the left column, and a foreign key by that of the one referred to.
        equal = tuple(Call("=", pair[::-1] if join.forward else pair) for pair in pairs)
        return exp.Join(this=self.table(node), on=self.value(Call("and", equal)))

    def outer_join(self, lookup: Lookup) -> Tree:
        alias = self.aliases[lookup]
        equal = [_OPERATORS["="](self.value(key), self.column(alias, f"c{at}")) for at, key in enumerate(lookup.args)]
        inner = exp.Subquery(this=self.select(lookup.query, True), alias=exp.TableAlias(this=_name(alias)))
        return exp.Join(this=inner, side="LEFT", on=_OPERATORS["and"](*equal))

    def column(self, alias: str, header: str) -> Tree:
        return exp.Column(this=_name(header), table=_name(alias) if alias else None)

    def value(self, expression: Expression) -> Tree:
        match expression:
            case Cell(node, attribute):
                return self.column(self.aliases[node], attribute.header)
            case Row():
                return _OPERATORS["="](exp.convert(1), exp.convert(1))
            case Constant(value):
                return self.constant(value)
            case Call("weekday", (date,)):
                return self.weekday(self.value(date))
            case Call("week", (date,)):
                return _formatted("%Y-%m-%d")(self.monday(self.value(date)))
            case Call(operator, (value,)) if operator in _TYPED and self.dialect != "sqlite":
                return _TYPED[operator](self.value(value))
            case Call("days", (later, earlier)):
                return self.days(self.value(later), self.value(earlier))
            case Call("rank" | "dense_rank" as way, (Constant(descending), ties, value, *groups)):
                return self.rank(way, ties, SortKey(value, bool(descending)), groups)
            case Call("not", (SemiJoin() as member,)) if self.dialect == "postgres":
                return self.anti_join(member)
            case Call("not", (SemiJoin(args) as member,)):
                nulls = [exp.Is(this=_wrapped(self.value(each)), expression=exp.Null()) for each in args]
                return _OPERATORS["or"](_OPERATORS["not"](self.value(member)), *nulls)
            case Call(operator, args):
                return _OPERATORS[operator](*map(self.value, args))
            case Aggregate(_, (Row(),)):
                return exp.Count(this=exp.Star())
            case Aggregate("percentile", (value, Constant(share))):
                return self.percentile(_cast(self.value(value), "double"), exp.convert(share))
            case Aggregate(function, args, distinct):
                first, *others = map(self.value, args)
                first = _cast(first, "double") if function == "median" else first  # or DuckDB cuts a decimal short
                first = exp.Distinct(expressions=[first]) if distinct else first
                return _AGGREGATES[function](this=first, expression=others[0] if others else None)
            case SemiJoin(args, query):
                keys = list(map(self.value, args))
                key = _wrapped(keys[0]) if len(keys) == 1 else exp.Tuple(expressions=keys)
                return exp.In(this=key, query=exp.Subquery(this=self.select(query)))
            case Lookup(args, query) if args:
                return self.column(self.aliases[expression], f"c{len(args)}")
            case Lookup(_, query):
                return exp.Subquery(this=self.select(query))

    def rank(self, way: str, ties: Expression, key: SortKey, groups: list[Expression]) -> Tree:
        """The place of a row of a grouped query. `ties`, if it is a figure, is how many it stands for."""

        def over(function: Tree) -> Tree:
            order = exp.Order(expressions=[self.ordered(key)])
            return exp.Window(this=function, partition_by=list(map(self.value, groups)), order=order)

        if way == "dense_rank" or isinstance(ties, Constant):
            return over(_function(way.upper()))
        ahead = exp.Sub(this=over(exp.Sum(this=self.value(ties))), expression=self.value(ties))
        return exp.Add(this=ahead, expression=exp.convert(1))

    def ordered(self, key: SortKey) -> Tree:
        return exp.Ordered(this=self.value(key.value), desc=key.descending or None, nulls_first=False)

    def percentile(self, value: Tree, share: Tree) -> Tree:
        if self.dialect == "sqlite":
            return _function("PERCENTILE_CONT", value, share)
        order = exp.Order(expressions=[exp.Ordered(this=value, nulls_first=False)])
        return exp.WithinGroup(this=exp.PercentileCont(this=share), expression=order)

    def anti_join(self, member: SemiJoin) -> Tree:
        """PostgreSQL's NOT IN is quadratic once its rows outgrow the working memory."""
        keys = [
            _OPERATORS["="](self.value(key), self.column("~others", f"c{at}")) for at, key in enumerate(member.args)
        ]
        rows = exp.Subquery(this=self.select(member.query, True), alias=exp.TableAlias(this=_name("~others")))
        found = exp.Select(expressions=[exp.convert(1)]).from_(rows, copy=False).where(*keys, copy=False)
        return exp.Not(this=exp.Exists(this=found))

    def constant(self, value: object) -> Tree:
        if isinstance(value, datetime):
            text = self.constant(value.isoformat(" "))
            return text if self.dialect == "sqlite" else _cast(text, "timestamp")
        if not self.bound:
            return exp.convert(value)
        # One number for each value, so that an expression is the same in SELECT and in GROUP BY.
        known = (at for at, other in enumerate(self.parameters) if other == value and type(other) is type(value))
        if (at := next(known, len(self.parameters))) == len(self.parameters):
            self.parameters.append(value)
        return exp.Var(this=f"{'?' if self.dialect == 'sqlite' else '$'}{at + 1}")

    def monday(self, date: Tree) -> Tree:
        if self.dialect == "sqlite":
            return _function("DATE", date, exp.convert("-6 days"), exp.convert("weekday 1"))
        return exp.TimestampTrunc(this=date, unit=exp.var("ISOWEEK" if self.dialect == "bigquery" else "WEEK"))

    def weekday(self, date: Tree) -> Tree:
        """By its name. Dialects number the days differently, so they are counted from a Monday."""
        days = exp.Floor(this=self.days(date, self.constant(_A_MONDAY)))
        days = _cast(days.this if self.dialect == "sqlite" else days, "int")
        return _named(exp.Mod(this=days, expression=exp.convert(7)), dict(enumerate(calendar.day_name)))

    def days(self, later: Tree, earlier: Tree) -> Tree:
        if self.dialect == "sqlite":
            return exp.Sub(this=_function("JULIANDAY", later), expression=_function("JULIANDAY", earlier))
        seconds = exp.Sub(this=exp.TimeToUnix(this=later), expression=exp.TimeToUnix(this=earlier))
        return _OPERATORS["/"](seconds, exp.convert(86_400))
