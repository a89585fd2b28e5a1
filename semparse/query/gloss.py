"""A query in words, so that someone who reads no SQL can check how a question was read."""

from __future__ import annotations

from dataclasses import replace

from semparse.errors import series
from semparse.query.algebra import Aggregate, Call, Cell, Constant, Expression, Lookup, Node, Row, Select, SemiJoin
from semparse.query.sql import ESCAPE

_RELATIONS = {"=": "", "<": "less than ", ">": "more than ", "<=": "at most ", ">=": "at least "}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_FIGURES = {"sum": "total", "deviation": "standard deviation of"}
_UNSPOKEN = ("as_text", "lower", "coalesce")  # with the conversions, these only prepare their first operand


def gloss(query: Select) -> str:
    """As "the average age, of singer rows where country is 'France'"."""
    return _Gloss(query).whole()


def gloss_part(expression: Expression, query: Select) -> str:
    """A part of a query, with the table of each column: "the total quantity of orders"."""
    return _Gloss(query, qualified=True).value(expression)


class _Gloss:
    def __init__(self, query: Select, qualified: bool = False) -> None:
        self.query, self.qualified = query, qualified or len(query.nodes) > 1

    def whole(self) -> str:
        query, (first, *joined) = self.query, self.query.nodes or (None,)
        text = series([self.value(each) for each in query.outputs])
        text += f", from {first.table.name}" if first else ""
        text += f" joined to {series([self._table(each) for each in joined])}" if joined else ""
        text += f" where {self._all(query.where)}" if query.where else ""
        text += (
            f", for each {series([self.value(each).removeprefix('the ') for each in query.groups])}"
            if query.groups
            else ""
        )
        text += f" where {self._all(query.having)}" if query.having else ""
        keys = [f"{self.value(value)} ({'highest' if falls else 'lowest'} first)" for value, falls in query.order]
        text += f", by {' and then '.join(keys)}" if keys else ""
        text += f", after the first {query.offset:,}" if query.offset else ""
        return text + ("" if query.limit is None else f", the first {query.limit:,}")

    def _table(self, node: Node) -> str:
        """With the key that joins it, where a table has several that might."""
        rivals = [each for each in self.query.nodes if each.table is node.table]
        keys = [each.header for each in node.join.referring] if node.join and len(rivals) > 1 else []
        return node.table.name + (f" ({series(keys)})" if keys else "")

    def _all(self, conditions: tuple[Expression, ...], word: str = "and") -> str:
        nested = [type(each) is Call and each.operator in ("and", "or") and len(conditions) > 1 for each in conditions]
        parts = [self.condition(each) for each in conditions]
        return f" {word} ".join(f"({each})" if inner else each for each, inner in zip(parts, nested, strict=True))

    def condition(self, expression: Expression, holds: bool = True) -> str:
        is_ = "is" if holds else "is not"
        match expression:
            case Call("not", (inner,)):
                return self.condition(inner, not holds)
            case Call("=", (Call("indicator", (inner,)), Constant(1))):
                return self.condition(inner, holds)
            case Call("=", (Call("coalesce", (Aggregate("minimum" | "maximum" as way, (met,)), _)), Constant(1))) if (
                holds
            ):
                rows = "every row" if way == "minimum" else "some row"
                return f"{self.condition(Call('=', (met, Constant(1))))} in {rows}"
            case Call("=", (Call("coalesce", (Call("indicator") as met, _)), Constant(1))):
                return self.condition(met.args[0], holds)
            case Call("and" | "or" as word, args):
                return self._all(args, word) if holds else f"not ({self._all(args, word)})"
            case Call(operator, (left, right)) if operator in _RELATIONS:
                return f"{self.value(left)} {is_} {_RELATIONS[operator]}{self.value(right)}"
            case Call("in", (value, *options)):
                return f"{self.value(value)} {is_} one of {', '.join(map(self.value, options))}"
            case Call("known", (value,)):
                return f"{self.value(value)} {is_} given"
            case Call("like", (text, Constant(str(pattern)))):
                verb = {(True, True): "contain", (False, True): "begin with", (True, False): "end with"}
                kind = verb.get((pattern.startswith("%"), pattern.endswith("%")), "equal")
                letters = pattern.removeprefix("%").removesuffix("%").replace(ESCAPE * 2, "\0").replace(ESCAPE, "")
                return (
                    f"{self.value(text)} {'does' if holds else 'does not'} {kind} {letters.replace(chr(0), ESCAPE)!r}"
                )
            case SemiJoin(args, query):
                return f"{series([self.value(each) for each in args])} {is_} among ({gloss(query)})"
            case Row(node):
                return f"there is {'a' if holds else 'no'} {node.table.name}"
        return f"{self.value(expression)} {'holds' if holds else 'does not hold'}"

    def value(self, expression: Expression) -> str:
        match expression:
            case Row(node):
                return self._table(node)
            case Cell(node, attribute):
                return f"{attribute.header} of {self._table(node)}" if self.qualified else attribute.header
            case Constant(value):
                return repr(value) if isinstance(value, str) else str(value).removesuffix(" 00:00:00")
            case Aggregate("count", args, distinct):
                counted = series([self.value(each) for each in args if type(each) is not Constant])
                return f"the number of {'different ' if distinct else ''}{counted or 'rows'}"
            case Aggregate("percentile", (value, share)):
                return f"the {self.value(share)} quantile of {self.value(value)}"
            case Aggregate(function, args, distinct):
                operands = series([self.value(each) for each in args])
                return f"the {_FIGURES.get(function, function)} {'different ' if distinct else ''}{operands}"
            case Lookup((), Select(_, (output,), _, (), (), ((key, falls),), 1, 0) as query) if output == key:
                plain = replace(query, order=(), limit=None)
                return f"the {'highest' if falls else 'lowest'} ({gloss(plain)})"
            case Lookup(args, query):
                keys, own = (
                    series([*map(by.value, each)] or [""])
                    for by, each in ((_Gloss(query), query.outputs[:-1]), (self, args))
                )
                one = replace(
                    query, outputs=query.outputs[-1:], groups=() if query.groups == query.outputs[:-1] else query.groups
                )
                return f"({gloss(one)}, with this {own} as {keys})" if args else f"({gloss(query)})"
            case Call(operator, args) if operator in _UNSPOKEN or operator.startswith("from_"):
                return self.value(args[0])
            case Call(operator, args) if operator in _ARITHMETIC:
                return "(" + f" {_ARITHMETIC[operator]} ".join(map(self.value, args)) + ")"
            case Call("when", (condition, value)):
                return f"{self.value(value)} (if {self.condition(condition)})"
            case Call("indicator", (condition,)):
                return f"(1 if {self.condition(condition)}, else 0)"
            case Call(operator, args) if operator not in (*_RELATIONS, "and", "or", "not", "in", "known", "like"):
                return f"the {operator.replace('_', ' ')} of {series([self.value(each) for each in args])}"
            case Call("like", args) if type(args[1]) is not Constant:
                return f"whether {self.value(args[0])} matches {self.value(args[1])}"
        return f"whether {self.condition(expression)}"
