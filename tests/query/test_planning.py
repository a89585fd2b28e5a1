"""On random schemas with nulls, ties and repeated rows, a planned frame gives what loops over the rows give."""

import operator
import statistics
from collections import defaultdict
from itertools import pairwise
from random import Random

import pytest

import semparse
from semparse.query.algebra import Aggregate, Cell, Constant, Row, SortKey, call
from semparse.query.frames import QueryFrame, Superlative
from semparse.query.planning import PlanningError, closed, plan
from tests.query.conftest import made
from tests.query.test_everyday import comparable

RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">": operator.gt, ">=": operator.ge}
FUNCTIONS = {"sum": sum, "average": statistics.mean, "minimum": min, "maximum": max, "median": statistics.median}


def random_tables(random):
    """A tree of tables, each but the first with a foreign key `up` to an earlier one. Also their script."""

    def maybe(most):
        return None if random.random() < 0.2 else random.randint(1, most)

    tables, script = {}, ""
    for number in range(random.randint(2, 5)):
        name, parent = f"t{number}", random.choice([*tables] or [None])
        up = f"integer references {parent}(id)" if parent else "integer"
        rows = range(1, random.randint(3, 9))
        tables[name] = [
            {"id": at, "up": parent and maybe(len(tables[parent])), "a": maybe(3), "b": maybe(5)} for at in rows
        ]
        values = ", ".join(str(tuple(row.values())).replace("None", "null") for row in tables[name])
        script += f"create table {name}(id integer primary key, up {up}, a integer, b integer);"
        script += f"insert into {name} values {values};"
    return tables, script


class Trial:
    """Makes random parts of a frame about one table, each with the function of a row that it should amount to."""

    def __init__(self, random, tables, index):
        self.random, self.tables, self.catalog = random, tables, index.catalog
        self.root = random.choice(list(index.roots.values()))
        self.rows = tables[self.root.table.name]

    def other(self):
        """Another table, with the rows of it that go with a row."""
        table = self.random.choice([each for each in self.catalog.tables if each is not self.root.table])
        node = self.root
        for join in self.catalog.routes(node.table, table)[0]:
            node = node.child(join)

        def related(row):
            rows = [row]
            for here, there in pairwise(self.root.path(node)):
                (source,), (target,), _ = here.join_to(there)
                keys = {each[source.header] for each in rows} - {None}
                rows = [each for each in self.tables[there.table.name] if each[target.header] in keys]
            return rows

        return node, related

    def test(self, value):
        relation, bound = self.random.choice(list(RELATIONS)), self.random.randint(0, 4)
        return call(
            relation, value, Constant(bound)
        ), lambda found: found is not None and RELATIONS[relation](found, bound)

    def condition(self):
        node, related = self.other()
        kind = self.random.choice(["own", "some", "none", "count"])
        if kind == "own":
            condition, holds = self.test(cell(self.root, "a"))
            return condition, lambda row: holds(row["a"])
        if kind == "count" and self.root.reaches_many(node):
            condition, holds = self.test(call("per", Row(self.root), Aggregate("count", (Row(node),))))
            return closed([condition], self.root), lambda row: holds(len(related(row)))
        condition, holds = self.test(cell(node, "b"))
        some = closed([condition], self.root)
        if kind == "none":
            return call("not", some), lambda row: not any(holds(each["b"]) for each in related(row))
        return some, lambda row: any(holds(each["b"]) for each in related(row))

    def question(self):
        """A frame, its rows, and whether they are in order."""
        random, root = self.random, self.root
        conditions, tests = zip(*[self.condition() for _ in range(random.randint(1, 2))], strict=True)
        conditions, connective = random.choice([(conditions, all), ((call("or", *conditions),), any)])
        rows = [row for row in self.rows if connective(test(row) for test in tests)]
        frame, descending = QueryFrame((cell(root, "id"),), (Row(root),), conditions), random.random() < 0.5
        key, known = SortKey(cell(root, "b"), descending), [row["b"] for row in rows if row["b"] is not None]
        match random.choice(["best", "first", "groups"]):
            case "best":
                rank = random.randint(1, 2)
                best = sorted(set(known), reverse=descending)[rank - 1 : rank]
                return (
                    frame._replace(superlative=Superlative(key, rank)),
                    [(r["id"],) for r in rows if r["b"] in best],
                    False,
                )
            case "first":
                values = [*sorted(known, reverse=descending), *[None] * (len(rows) - len(known))]
                return frame._replace(items=(key.value,), order=(key,), limit=3), [(v,) for v in values[:3]], True
        name, groups = random.choice(list(FUNCTIONS)), defaultdict(list)
        for row in rows:
            groups[row["a"]] += [row["b"]] if row["b"] is not None else []
        expected = [(group, FUNCTIONS[name](values) if values else None) for group, values in groups.items()]
        return frame._replace(items=(Aggregate(name, (key.value,)),), groups=(cell(root, "a"),)), expected, False


def cell(node, header):
    return Cell(node, node.table.column(header))


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(["sqlite"] * 8 + ["duckdb", "postgres"] * 3)))
def test_a_plan_gives_the_rows_that_loops_give(seed, kind, tmp_path, request):
    tables, script = random_tables(random := Random(seed))
    index = semparse.load_world(made(kind, script, tmp_path, request)).index
    for _ in range(30):
        frame, expected, ordered = Trial(random, tables, index).question()
        assert comparable(index.database.run(plan(frame)), ordered) == comparable(expected, ordered), frame


def test_a_total_is_refused_where_a_join_would_repeat_its_rows():
    index = semparse.load_world("bookshop").index
    publishers = next(node for table, node in index.roots.items() if table.name == "publishers")
    books = publishers.child(index.catalog.joins[publishers.table][0])
    totals = [
        Aggregate("sum", (Cell(node, node.table.column(name)),))
        for node, name in [(publishers, "founded"), (books, "price")]
    ]
    with pytest.raises(PlanningError, match="the rows of publishers would be counted twice"):
        plan(QueryFrame(tuple(totals), (Row(publishers),)))
