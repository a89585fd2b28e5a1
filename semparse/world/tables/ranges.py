"""What a variable ranges over, where no fact confines it.

A row and its name are two codes for what a user sees as one thing. A variable that meets a table's rows ranges over
them in place of their names, and any other over values alone. The evaluator has one domain, so it gets all of these,
and each variable that could run over it is kept from its aliases.
"""

from __future__ import annotations

import numpy as np

from semparse.logic import BUILTINS, App, Bind, Const, Op, Term, Var, shift
from semparse.logic.operators import COMPARISONS
from semparse.logic.partiality import is_partial
from semparse.logic.shapes import is_lambda
from semparse.world.model import Relation
from semparse.world.names import Tagged
from semparse.world.schema import Table
from semparse.world.tables.world import TableModel


class Ranges:
    def __init__(self, model: TableModel, tables: frozenset[Table], relations: dict[str, Relation]) -> None:
        """`tables` are those whose rows the formula speaks of. The aliases are added to `relations`."""
        self._cache, self._tables, self._relations = model.ranges, tables, relations
        values = model.domain.columns[0]
        rows = sorted((table.rows for table in tables if table.size), key=lambda rows: rows[0])
        self.domain = model.domain
        if tables:
            self.domain = self._cache.fetch(tables, lambda: Relation([np.concatenate([values, *rows])]))

    def guarded(self, kind: str, body: Term, variable: Term, own: frozenset[Table]) -> Term:
        """The body of a binder whose variable meets the rows of the tables `own`."""
        if is_lambda(body):
            return Bind("lambda", self.guarded(kind, body.body, shift(variable, 1), own), body.hint, body.origin)
        if not self._tables or _confines(body, variable, kind != "all"):
            return body
        aliases = self._cache.fetch((self._tables, own), lambda: self._aliases(own))
        self._relations[name := Tagged("alias", aliases)] = aliases
        guard = Op("not", (App(Const(name), (variable,)),))
        return Op("implies" if kind == "all" else "and", (guard, body))

    def _aliases(self, own: frozenset[Table]) -> Relation:
        names = [column.codes for table in own for column in table.naming]
        codes = np.concatenate([[0], *names, *[table.rows for table in self._tables - own]]).astype(np.intp)
        return Relation([np.flatnonzero(np.bincount(codes))[1:]])


def _confines(term: Term, variable: Term, truth: bool) -> bool:
    """Whether a formula can have this truth value only if the variable is in some fact."""
    match term:
        case App(Const("argmax" | "argmin"), (Bind("lambda", members), _, member)) if member == variable:
            return truth and _confines(members, Var(0), True)
        case App(Const(name), args):
            return truth and variable in args and name not in BUILTINS and not is_partial(term)
        case Bind("exists" | "all" as kind, body):
            return truth == (kind == "exists") and _confines(body, shift(variable, 1), truth)
        case Op("not", (body,)):
            return _confines(body, variable, not truth)
        case Op("presup" | "island", (*conditions, body)):
            return _confines(body, variable, truth) and not any(each.loose for each in conditions)
        case Op("and" | "or" | "implies" as name, operands):
            signs = [truth != (name == "implies" and at == 0) for at in range(len(operands))]
            found = [_confines(operand, variable, sign) for operand, sign in zip(operands, signs, strict=True)]
            if truth != (name == "and"):
                return all(found)
            # An operand before it might leave an alias without a value, and so the whole.
            return any(found) and not any(map(is_partial, operands[: found.index(True)]))
        case Op(name, sides) if name in COMPARISONS and truth:
            named = name == "=" and variable in sides and any(type(side) is Const for side in sides)
            return named or any(type(side) is App and _confines(side, variable, True) for side in sides)
    return False
