"""Infers which table's rows, or which column's values, each term of a question stands for.

Variables that are equated, or that stand for the members of one set, share what is known. A noun is the best evidence,
then being a column's value, and last having a column.
"""

from __future__ import annotations

from collections import defaultdict

from semparse.logic import BUILTINS, App, Bind, Const, Free, Num, Op, Term, apply, parts
from semparse.world.names import as_number
from semparse.world.tables.questions.joins import NUMBERS, JoinEdge, JoinGraph, Sort, Sorts
from semparse.world.tables.questions.named import is_set, variable_of, with_names

NOUN, VALUE, NAME, OWNER = range(4)


class SortInference:
    """The sorts in one term in named form: `x` is a row of books in `price(x, y)`."""

    def __init__(self, joins: JoinGraph, term: Term) -> None:
        self._model, self._joins = joins.model, joins
        self._same: dict[Term, set[Term]] = {}
        self._evidence: dict[Term, list[tuple[int, Sorts]]] = defaultdict(list)
        self._values: dict[Term, list[tuple[str, Term]]] = defaultdict(list)  # the columns and owners that give each
        self._roles: dict[Term, list[JoinEdge]] = defaultdict(list)
        self._walk(term)

    def sorts(self, term: Term, ranks: tuple[int, ...] = (NOUN, VALUE, NAME, OWNER)) -> Sorts:
        """Empty if the formula does not say."""
        match term:
            case Num(value):
                return self._joins.sorts(as_number(value))
            case Const(name):
                return self._joins.sorts(self._model.entity(name))
            case App(Bind("iota"), (variable,)):
                return self.sorts(variable, ranks)
            case Op("presup" | "island", (*_, body)):
                return self.sorts(body, ranks)
            case App(Const("maximum" | "minimum"), (_, App(Bind(_, measure), _))):
                return self.sorts(measure) or frozenset([NUMBERS])
            case App(Const("count" | "sum" | "average"), (members, *_)) if is_set(members):
                return frozenset([NUMBERS])
            case App(Const(name), (owner,)):
                return self._targets(name, owner)
        group = self._same.get(term, {term})
        for rank in ranks:
            found = [sorts for each in group for level, sorts in self._evidence.get(each, ()) if level == rank]
            if rank == VALUE:
                found += [self._targets(*given) for each in group for given in self._values.get(each, ())]
            if found := list(filter(None, found)):
                return (rank in (VALUE, OWNER) and frozenset.intersection(*found)) or frozenset().union(*found)
        return frozenset()

    def roles(self, term: Term) -> list[JoinEdge]:
        """The columns that it is called after, as a manager is."""
        term = _head(term)
        return [edge for each in self._same.get(term, {term}) for edge in self._roles.get(each, ())]

    def _targets(self, relation: str, owner: Term) -> Sorts:
        edges, owners = self._joins.by_relation.get(relation, []), self.sorts(owner, (NOUN,))
        return frozenset(edge.target for edge in [e for e in edges if e.source in owners] or edges)

    def _unite(self, *terms: Term) -> None:
        group = set().union(*[self._same.get(term, {term}) for term in terms])
        self._same |= dict.fromkeys(group, group)

    def _walk(self, term: Term) -> None:
        match term:
            case App(Bind("exists", App(Const(name), (owner, value))), (variable,)) if owner == variable:
                self._roles[value] += self._joins.by_relation.get(name, [])
            case App(Const(name), args) if name in self._model.definitions:
                self._walk(with_names(apply(self._model.definitions[name], *map(_head, args))))
            case App(Const(name), args) if name in BUILTINS and (sets := [a for a in args if is_set(a)]):
                self._unite(*map(variable_of, sets), *[_head(a) for a in args[2:] if type(_head(a)) is Free])
            case App(Const(name), (member,)):
                places = [place for (place,) in self._model.symbols.get(name, {}).get(1, ()) if place.holds]
                noun = any(place.table and name in (place.table.name, place.table.title) for place in places)
                columns = self._joins.by_relation.get(name, ())
                owners: list[Sort] = [place.holds for place in places if place.holds] or [e.source for e in columns]
                self._evidence[_head(member)].append((NOUN if noun else OWNER, frozenset(owners)))
            case Op("=", (left, right)):
                if all(type(_head(side)) is Free for side in (left, right)):
                    self._unite(_head(left), _head(right))
                for one, other in (left, right), (right, left):
                    if type(other) is Const and self._model.denotation(other.name) is not None:
                        self._evidence[_head(one)].append((NAME, self.sorts(other)))
                    elif type(other) is App and type(other.function) is Const:
                        self._evidence[_head(one)].append((VALUE, self.sorts(other, (NOUN,))))
        match term:
            case App(Const(name), (owner, value)) if edges := self._joins.by_relation.get(name):
                self._evidence[_head(owner)].append((OWNER, frozenset(edge.source for edge in edges)))
                self._values[_head(value)].append((name, owner))
        for part in parts(term):
            self._walk(part)


def _head(term: Term) -> Term:
    """A description is known by its variable."""
    match term:
        case App(Bind("iota"), (variable,)):
            return variable
    return term
