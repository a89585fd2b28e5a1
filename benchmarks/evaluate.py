"""Times formulas through `World.evaluate`: beside NLTK at 100 entities, and beside SQL at a million facts.

Run from the root of a checkout: python -m benchmarks.evaluate [small] [scenes] [large] [joins] [memory]
"""

import resource
import sqlite3
from functools import partial
from threading import Timer

import numpy as np

from benchmarks.common import cpu, main, report
from semparse.api import World
from semparse.logic import read_formula

# Each formula has the SQL that looks for what would settle it, in one or more spellings. The best spelling counts.
PATTERNS = {
    "∀∃": (
        "all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))",
        "not exists(select 1 from dog where not exists(select 1 from chase c, cat where c.a=dog.a and c.b=cat.a))",
        "not exists(select 1 from dog where a not in (select a from chase where b in (select a from cat)))",
    ),
    "∀∃∃": (
        "all x.(dog(x) -> exists y z.(chase(x,y) & see(y,z) & dog(z)))",
        "not exists(select 1 from dog d where not exists"
        "(select 1 from chase c cross join see s cross join dog e where c.a=d.a and s.a=c.b and e.a=s.b))",
        "not exists(select 1 from dog where a not in"
        "(select a from chase where b in (select a from see where b in (select a from dog))))",
    ),
    "∃∀": (
        "exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))",
        "exists(select 1 from chase where a in (select a from dog) and b in (select a from cat)"
        " group by b having count(*) = (select count(*) from dog))",
        "exists(select 1 from cat where not exists"
        "(select 1 from dog where not exists(select 1 from chase c where c.a=dog.a and c.b=cat.a)))",
    ),
    "∀∀∀": (
        "all x y z.((chase(x,y) & see(y,z)) -> -fear(x,z))",
        "not exists(select 1 from chase c, see s, fear f where c.b=s.a and f.a=c.a and f.b=s.b)",
    ),
}
JOINS = {
    "triangles": r"count(\x.exists y z.(chase(x,y) & see(y,z) & chase(z,x)))",
    "4-cycles": r"count(\x.exists y z w.(chase(x,y) & see(y,z) & chase(z,w) & see(w,x)))",
    "inequality": "all x.(dog(x) -> exists y.(cat(y) & age(x) <= age(y)))",
    "rank": r"count(\x.(dog(x) & count(\y.(cat(y) & age(y) > age(x))) < 100))",
    "negation": "all x.(dog(x) -> exists y.(cat(y) & -chase(x,y) & -see(y,x)))",
    "disjunction": "all x.(dog(x) -> exists y.(chase(x,y) | see(y,x)))",
    "superlative": r"argmax(cat, \y.count(\x.(dog(x) & chase(x,y))))",
    "averages": r"maximum(dog, \x.average(\y.chase(x,y), age))",
}


def make_world(size, degree, skewed=False, holds=True, seed=0):
    """Random graphs over entities that are dogs or cats. If `holds`, no quantifier of the patterns can stop early."""
    random = np.random.default_rng(seed)
    is_dog = random.random(size) < 0.5
    dogs, cats, everyone = is_dog.nonzero()[0], (~is_dog).nonzero()[0], np.arange(size)

    def links():
        targets = random.permutation(size)[(size * random.random(size * degree) ** (3 if skewed else 1)).astype(int)]
        return np.column_stack([random.integers(size, size=size * degree), targets])

    chase, see, fear = links(), links(), links()
    if holds:
        chase = np.vstack([chase, np.column_stack([dogs, random.choice(cats, len(dogs))])])
        see = np.vstack([see, np.column_stack([cats, random.choice(dogs, len(cats))])])
        chased, seen = ([set() for _ in everyone] for _ in range(2))
        for sets, pairs in (chased, chase), (seen, see):
            for a, b in pairs.tolist():
                sets[a].add(b)
        fear = fear[[not any(z in seen[y] for y in chased[x]) for x, z in fear.tolist()]]
    else:
        chase = np.vstack([chase, np.column_stack([dogs, np.full(len(dogs), random.choice(cats))])])
        chase = chase if skewed else chase[chase[:, 0] != random.choice(dogs)]
    facts = {"dog": dogs[:, None], "cat": cats[:, None], "chase": chase, "see": see, "fear": fear}
    return {name: np.unique(rows, axis=0) for name, rows in facts.items()}


def as_world(facts):
    return World.from_dict({name: rows.tolist() for name, rows in facts.items()})


def small():
    """Both sides are given the formula already read."""
    import nltk

    facts = make_world(100, 2)
    named = {name: [tuple(f"e{n}" for n in row) for row in rows] for name, rows in facts.items()}
    valuation = nltk.Valuation([(name, set(rows)) for name, rows in named.items()])
    peer, world = nltk.Model(valuation.domain, valuation), World.from_dict(named)
    for shape, (text, *_) in PATTERNS.items():
        ours, value = cpu(partial(world.evaluate, read_formula(text)), 50)
        formula = nltk.sem.Expression.fromstring(text)
        satisfy = partial(peer.satisfy, formula, nltk.Assignment(valuation.domain))
        theirs, expected = cpu(satisfy, 5 if len(shape) < 3 else 1)
        assert value is expected, text
        report(f"{shape}, 100 entities", ours, theirs, "NLTK", 10)


def scenes():
    """Each run has a new world, so reading the formula and building indexes are counted."""
    for size in 30, 1000:
        facts = make_world(size, 2) | {"age": np.column_stack([np.arange(size), np.arange(size) % 17])}
        nested = r"exactly(2, dog, \x.atleast(2, cat, \y.(chase(x,y) & count(\z.see(y,z)) > 1)))"
        for text in nested, JOINS["superlative"], JOINS["averages"], r"age(iota x.argmax(argmin(dog, age), \y.y, x))":
            seconds = min(cpu(partial(as_world(facts).evaluate, text))[0] for _ in range(10))
            print(f"{size} entities: {1000 * seconds:.2f} ms  {text}")


def databases(facts):
    import duckdb
    import pyarrow as pa

    duck, lite = duckdb.connect(config={"threads": 1}), sqlite3.connect(":memory:")
    for name, rows in facts.items():
        columns = ",".join("ab"[: rows.shape[1]])
        duck.from_arrow(pa.table(dict(zip("ab", rows.T.astype(np.int32), strict=False)))).create(name)
        typed = columns.replace(",", " integer,") + " integer"
        lite.execute(f"create table {name}({typed}, primary key({columns})) without rowid")
        lite.executemany(f"insert into {name} values({','.join('?' * rows.shape[1])})", rows.tolist())
        if rows.shape[1] > 1:
            lite.execute(f"create index {name}_back on {name}(b,a)")
    lite.execute("analyze")
    return {"DuckDB": duck, "SQLite": lite}


def best_peer(peers, queries, expected):
    """A query is stopped once it is far slower than the best so far."""
    import duckdb

    times = []
    for name, peer in peers.items():
        for query in queries:
            timer = Timer(0.2 + 10 * min(times)[0] if times else 60, peer.interrupt)
            timer.start()
            try:
                seconds, row = cpu(lambda peer=peer, query=query: peer.execute("select " + query).fetchall(), 3)
                assert bool(row[0][0]) is expected, query
                times.append((seconds, name))
            except (sqlite3.OperationalError, duckdb.InterruptException):
                if timer.is_alive() and not timer.finished.wait(0.1):
                    raise
            finally:
                timer.cancel()
    return min(times)


def large():
    """The databases' loading and indexes are not timed. Our indexes are built in a first run, which is shown apart."""
    for seed, (skewed, holds) in enumerate([(False, True), (True, True), (False, False), (True, False)]):
        facts = make_world(40_000, 8, skewed, holds, seed)
        world, peers = as_world(facts), databases(facts)
        print(f"{sum(map(len, facts.values())):,} facts, {'skewed' if skewed else 'uniform'}")
        for shape, (text, *queries) in PATTERNS.items():
            first, value = cpu(partial(world.evaluate, text))
            ours, _ = cpu(partial(world.evaluate, text), 3)
            report(f"  {shape} {value} (first run {first:.3f} s)", ours, *best_peer(peers, queries, value), 2)


def joins():
    ages = np.column_stack([np.arange(50_000), np.random.default_rng(0).integers(10**5, size=50_000)])
    world = as_world(make_world(50_000, 9) | {"age": ages})
    for name, text in JOINS.items():
        seconds, value = cpu(partial(world.evaluate, text))
        print(f"{name}: {seconds:.3f} s, {value}", flush=True)


def memory():
    """Run it alone, as the peak is the process's. The world is built from arrays, so no reader is counted."""
    from semparse.world.model import Model, Relation

    random, size = np.random.default_rng(0), 400_000
    relations = {name: Relation([np.arange(at + 1, size + 1, 2)]) for at, name in enumerate(["dog", "cat"])}
    for name in "chase", "see", "fear":
        relations[name] = Relation.distinct(list(random.integers(1, size + 1, (2, 8 * size))))
    world = World(Model("large", {f"e{n}": n for n in range(1, size + 1)}, {}, relations))
    for text in [text for text, *_ in PATTERNS.values()] + [JOINS["triangles"], JOINS["superlative"]]:
        world.evaluate(text)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{sum(r.size for r in relations.values()):,} facts: peak {peak:.2f} GB (target 2)")


if __name__ == "__main__":
    main(memory, small, scenes, large, joins)
