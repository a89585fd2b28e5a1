"""Finds the join path that relates two terms, where a sentence has only "of", "has", "in" or a verb.

Each method gives a formula over columns, in named form, or raises an error that names the word. A tie between
paths is an error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from semparse.errors import SemparseError
from semparse.logic import Const, Free, Num, Op, Term, connect
from semparse.world.schema import Table, TableColumn
from semparse.world.tables.headers import WORDS, singulars
from semparse.world.tables.questions import scales
from semparse.world.tables.questions.amounts import is_measured
from semparse.world.tables.questions.joins import (
    JoinEdge,
    JoinGraph,
    JoinPath,
    JoinStep,
    LinkingError,
    Sort,
    Sorts,
    is_amount,
    is_people,
    only,
    shortest,
    turns,
)
from semparse.world.tables.questions.named import atom, binder, new_variable
from semparse.world.tables.questions.sort_inference import SortInference


class ColumnLinker:
    def __init__(self, joins: JoinGraph, inference: SortInference) -> None:
        self._model, self._joins, self._inference, self._sorts = joins.model, joins, inference, inference.sorts
        self._single: dict[Term, tuple[Term, JoinPath]] = {}  # the links that leave a row only one choice

    def join(self, word: str, first: Term, second: Term, personal: bool = False) -> Term:
        """`word` is one of the `joins` or of the `times`. If `personal`, the first is a person."""
        if word in WORDS["times"]["order"] and self.is_time(second, word):
            return self.timed(word, first, second)
        if word not in WORDS["joins"]:
            raise LinkingError(f"cannot ground '{word}': {self.say(second)} is not a date")
        use = WORDS["joins"][word]
        owned, owner = (second, first) if use.get("owner") else (first, second)
        parts, wholes, prefer = self._sorts(owned), self._sorts(owner), use.get("prefer", [])
        lacking = f"no column links {self.say(first)} with {self.say(second)}"
        if use.get("same") and parts and _are_values(parts) and (type(owner) is Num or parts & wholes):
            return Op("=", (owned, owner))
        parts, wholes = (
            self._joins.twins(self._sorts(t), prefer) if _is_name(t) else self._sorts(t) for t in (owned, owner)
        )
        guard = []
        if not parts and _is_name(owner):  # who is in it
            parts = frozenset(edge.source for edge in self._joins.edges if edge.target in wholes)
            parts = frozenset(filter(is_people, parts) if personal else ()) or parts
            if len(parts) > 1:
                raise SemparseError(f"'{word}' is ambiguous here: say whether {self._joins.describe(parts)} are meant")
            guard = [atom(sort.name, owned) for sort in parts if isinstance(sort, Table)]
        if not wholes:  # where it is
            wholes = frozenset(edge.target for edge in self._joins.edges if edge.is_called(prefer))
        paths = self._between(parts, wholes, bool(use.get("place")))
        paths = [path for path in paths if not any(step.edge.is_called(use.get("never", [])) for step in path)]
        roles, others = self._inference.roles(owned), self._inference.roles(owner)
        found = _preferring(
            shortest(paths),
            lambda path: path[0].edge in roles and not path[0].forward,
            lambda path: path[-1].edge in others and path[-1].forward,
            lambda path: path[0].forward or path[0].start is not path[0].end,  # within a table, the owned refers
            lambda path: any(step.edge.is_called(prefer) for step in path),
        )
        if not found and use.get("same") and _is_name(owner) and parts & wholes and not roles:
            return Op("=", (owned, owner))
        path = only(word, found, lacking)
        link = connect("and", *guard, self._along(path, owned, owner))
        if type(owned) is Free and _is_name(owner) and all(s.forward and not s.edge.is_link for s in path):
            self._single[link] = owned, path
        return link

    def require_single_values(self, conjuncts: Iterable[Term]) -> None:
        """Refuses two values of one column, as in "publishers in London and Paris", which no row could have."""
        links = [self._single[each] for each in set(conjuncts) if each in self._single]
        if twice := [path for owned, path in links if links.count((owned, path)) > 1]:
            raise SemparseError(f"a row has only one {twice[0][-1].edge.relation}: ask for either, or for each in turn")

    def _between(self, starts: Sorts, ends: Sorts, place: bool) -> list[JoinPath]:
        paths = [*self._joins.paths(starts, ends)] or [*self._joins.paths(*map(self._joins.named, (starts, ends)))]
        return [path for path in paths if _is_telling(path, place)]

    def column(self, name: str, owner: Term, value: Term) -> Term:
        """A column said of what has it, or of what is linked to that: the authors of a publisher."""
        edges, owners = self._joins.by_relation.get(name, []), self._sorts(owner)
        if name == WORDS["label"][0] and owners and not any(edge.source in owners for edge in edges):
            labels = [edge for edge in self._joins.from_sorts(owners) if edge.column is edge.table.label]
            if labels or _are_rows(owners):
                return atom(self._edge(name, labels, f"{self.say(owner)} have none").relation, owner, value)
            return Op("=", (value, owner))  # a value is its own name
        if not edges:
            raise LinkingError(f"cannot ground '{name}': say whose it is")
        sources, targets = frozenset(e.source for e in edges), frozenset(e.target for e in edges)
        if not _are_values(targets) and _is_name(value) and (own := self._sorts(value)) and not own & targets:
            among = self._joins.describe(targets)
            raise LinkingError(f"cannot ground '{name}': {self.say(value)} is not among {among}")
        if owners & sources or not (owners or type(owner) is Num):
            return atom(name, owner, value)
        if _are_rows(targets) and all(str(name) in singulars(table.name) for table in targets):
            guard = [atom(table.name, value) for table in targets]  # it is the table's noun as much as the column's
            return connect("and", *guard, self.join(WORDS["belonging"], value, owner))
        if len(named := self._joins.named(owners) & sources) == 1:
            return connect("and", atom(next(iter(named)).name, owner), atom(name, owner, value))
        paths = [
            (*path, JoinStep(edge, True))
            for path in self._joins.paths(owners, sources)
            for edge in edges
            if edge.source is path[-1].end and _lends(path, edge)
            if all(step.edge.column is not edge.column for step in path) and edge.column not in edge.table.naming[1:]
        ]
        return self._along(only(name, shortest(paths), f"it is no column of {self.say(owner)}"), owner, value)

    def has(self, name: str, owner: Term) -> bool:
        """Whether a column is a term's own, for all that is known of the term."""
        own = self._joins.named(self._sorts(owner))
        return not own or any(edge.source in own for edge in self._joins.by_relation[name])

    def require_column(self, name: str, owner: Term) -> None:
        if not self.has(name, owner):
            raise LinkingError(f"cannot ground '{name}': it is no column of {self.say(owner)}")

    def refuse_borrowed(self, name: str, owner: Term) -> None:
        """The total price of some orders is not that of their products, whatever another reading makes of it."""
        path = next(self._joins.paths(self._sorts(owner), {edge.source for edge in self._joins.by_relation[name]}), ())
        if path and all(step.forward and not step.edge.is_link for step in path):
            raise SemparseError(f"cannot ground '{name}': it is a column of {path[-1].end.name}, not {self.say(owner)}")

    def same(self, left: Term, right: Term) -> Term:
        """An equation. Between a row and a value it means a column: "the car is a Ford" is `make(car, Ford)`."""
        for row, other in (left, right), (right, left):
            rows, others = self._sorts(row), self._sorts(other)
            if rows and _are_rows(rows) and (others or type(other) is Num) and not rows & self._joins.named(others):
                edges = [e for e in self._joins.from_sorts(rows) if e.target in others and _is_name(other)]
                if not edges:
                    raise LinkingError(f"{self.say(other)} is not among {self._joins.describe(rows)}")
                return atom(self._edge(str(other), edges, "").relation, row, other)
        return Op("=", (left, right))

    def verb(self, verb: str, subject: Term, object_: Term) -> Term | None:
        """By a column for its doer or its amount, or a table that records it."""
        edges = self._joins.edges
        if doers := scales.of_doers(verb, edges):
            own = [edge for edge in doers if edge.source in self._sorts(object_)] or doers
            return self.column(self._edge(verb, own, "").relation, object_, subject)
        if amounts := verb in WORDS["verbs"] and [e for e in scales.of_verb(verb, edges) if e.column.kind == "number"]:
            own = [edge for edge in amounts if edge.source in self._sorts(subject)] or amounts
            return self.column(self._edge(verb, own, "").relation, subject, object_)
        if records := [table for table in self._joins.tables if verb in singulars(table.name)]:
            # "Who ordered it" asks for the people that the record has, and "what did she order" for its other rows.
            ends = {e.target: is_people(e.target) or e.relation in WORDS["people"] for e in edges if e.table in records}
            doing = self._sorts(subject) or {end for end, person in ends.items() if person}
            done = self._sorts(object_) or {end for end, person in ends.items() if _are_rows([end]) and not person}
            paths = self._joins.paths(doing, done)
            through = shortest(path for path in paths if turns(path) or path[0].edge.is_link)
            found = [path for path in through if any(step.edge.table in records for step in path)]
            lacking = f"'{records[0].name}' does not link {self.say(subject)} with {self.say(object_)}"
            return self._along(only(verb, found, lacking), subject, object_)
        return None

    def circumstance(self, verb: str, word: str, topic: Term, other: Term) -> Term:
        """When or where a verb's event was: published before 2000, works in Research."""
        edges = self._joins.from_sorts(self._sorts(topic)) or self._joins.edges
        own = scales.of_verb(verb, edges)
        lacking = f"no column of {self.say(topic)} is called after it"
        if word in WORDS["times"]["order"] and self.is_time(other, word):
            dated = [edge for edge in own if scales.is_time(edge.column, self._model.numbers)]
            if not dated and any(verb in singulars(sort.name) for sort in self._sorts(topic)):
                return self.timed(word, topic, other)
            return self._dated(self._edge(verb, dated, lacking), word, topic, other)
        wanted = self._joins.twins(self._sorts(other), [])
        own = [e for e in own if e.target in wanted or (not wanted and e.column.kind == "text")]
        if not own and verb in WORDS["light"]:
            return self.join(word, topic, other, verb in WORDS["personal"])
        return atom(self._edge(verb, own, f"{lacking} and has {self.say(other)}").relation, topic, other)

    def is_time(self, term: Term, word: str) -> bool:
        if scales.period(term):
            return True
        if sorts := self._sorts(term):
            return word not in WORDS["joins"] and self._are_times(sorts)
        return bool(word == WORDS["times"]["when"])

    def _are_times(self, sorts: Iterable[Sort]) -> bool:
        return all(isinstance(sort, TableColumn) and scales.is_time(sort, self._model.numbers) for sort in sorts)

    def timed(self, word: str, thing: Term, time: Term) -> Term:
        if (sorts := self._sorts(thing)) and self._are_times(sorts):
            return scales.compared(WORDS["times"]["order"][word], thing, time)
        if len(own := [edge for edge in self._joins.edges if edge.target in sorts and is_amount(edge.target)]) == 1:
            row = new_variable("z")  # an amount is of the time of its row
            dated = [e for e in self._joins.from_sorts(frozenset([own[0].source])) if self._are_times({e.target})]
            when = self._dated(self._edge(word, dated, f"{own[0]} has no date beside it"), word, row, time)
            return binder("exists", row, connect("and", atom(own[0].relation, row, thing), when))
        dated = [e for e in self._joins.from_sorts(sorts) if scales.is_time(e.column, self._model.numbers)]
        return self._dated(self._edge(word, dated, f"no column of {self.say(thing)} has dates"), word, thing, time)

    def _dated(self, edge: JoinEdge, word: str, thing: Term, time: Term) -> Term:
        order, value = WORDS["times"]["order"][word], new_variable("d")
        if type(time) is Free and order == "=":
            return atom(edge.relation, thing, time)
        if edge.column.kind != "date" and type(time) is not Num and scales.period(time):
            raise LinkingError(f"cannot ground '{word}': {edge} has only years")
        test = scales.compared(order, value, time)
        return binder("exists", value, connect("and", atom(edge.relation, thing, value), test))

    def is_comparable(self, measure: Term, number: Term) -> bool:
        """Whether a term is a number on a measure's scale: in "older than 30", 30 is not compared with a date."""
        if type(number) is not Num:
            return is_measured(number)
        return not self._are_times(self._sorts(measure)) or bool(scales.period(number))

    def degree(self, adjective: str, thing: Term) -> tuple[Term, int]:
        """What measures a thing on an adjective's scale, and in which direction."""
        sorts = self._sorts(thing)
        sign = scales.dating(adjective) if self._are_times(sorts) else scales.direction(adjective)
        if sign and sorts and all(isinstance(sort, TableColumn) and sort.kind != "text" for sort in sorts):
            return thing, sign
        edges = self._joins.from_sorts(self._joins.named(sorts)) if sorts or _is_name(thing) else self._joins.edges
        signs = scales.on_scale(adjective, edges, self._model.numbers)
        edge = self._edge(adjective, list(signs), f"no column of {self.say(thing)} is known to measure it")
        return atom(edge.relation, thing), signs[edge]

    def _edge(self, word: str, edges: list[JoinEdge], lacking: str) -> JoinEdge:
        return only(word, [(JoinStep(edge, True),) for edge in edges], lacking)[0].edge

    def _along(self, path: JoinPath, start: Term, end: Term) -> Term:
        (edge, forward), *rest = path
        if not rest:
            return atom(edge.relation, *((start, end) if forward else (end, start)))
        via = new_variable("z")
        shared = any(len(self._joins.by_relation[step.edge.relation]) > 1 for step in path[:2])
        guard = [atom(path[0].end.name, via)] if shared else []
        links = self._along(path[:1], start, via), self._along(path[1:], via, end)
        return binder("exists", via, connect("and", *guard, *links))

    def say(self, term: Term) -> str:
        if type(term) is Const:
            return f"'{term.name}'"
        return str(term) if type(term) is Num else self._joins.describe(self._sorts(term))


def _is_name(term: Term) -> bool:
    return type(term) in (Const, Num)


def _are_values(sorts: Iterable[Sort]) -> bool:
    return all(isinstance(sort, TableColumn) for sort in sorts)


def _are_rows(sorts: Iterable[Sort]) -> bool:
    return all(isinstance(sort, Table) for sort in sorts)


def _is_telling(path: JoinPath, place: bool) -> bool:
    """Whether a path is a plausible meaning. One through a third table to a value is not:
    a customer is not in the city that an order went to."""
    first, last = isinstance(path[0].start, TableColumn), isinstance(path[-1].end, TableColumn)
    if not turns(path):
        back = tuple(JoinStep(edge, not forward) for edge, forward in path[:0:-1])
        return not (first and back) or _lends(back, path[0].edge)
    if is_amount(path[0].start) and any(step.edge.is_link for step in path):
        return False
    return not (first or last) or (len(path) == 2 and (is_amount(path[0].start) or not (place and last)))


def _lends(path: JoinPath, edge: JoinEdge) -> bool:
    """Whether a column is inherited along a path: a publisher has its books' authors, but a book only its city."""
    if all(step.forward for step in path) and not path[0].edge.is_link:
        return edge.column.kind == "text" and edge.is_called(WORDS["joins"][WORDS["placing"]]["prefer"])
    return len(path) == 1 and not (path[0].edge.is_link and is_amount(edge.target))


def _preferring(paths: list[JoinPath], *tests: Callable[[JoinPath], bool]) -> list[JoinPath]:
    for test in tests:
        paths = list(filter(test, paths)) or paths
    return paths
