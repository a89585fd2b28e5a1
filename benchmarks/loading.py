"""Loading tables: time beside DuckDB on one thread, and the memory that 10^7 facts take. Needs `duckdb`."""

import csv
import sqlite3
import sys
import tempfile
from pathlib import Path

import numpy as np

import semparse
from benchmarks.common import against, cpu, main, output, report

ROWS = 10**6
# The peak of the process itself: `ru_maxrss` would include that of its parent.
MEMORY = """import sys, semparse
semparse.load_world(sys.argv[1]).evaluate(sys.argv[2])
print(next(line for line in open("/proc/self/status") if "VmHWM" in line))"""


def named(prefix, numbers):
    return (f"{prefix}{number}" for number in numbers.tolist())


def books(rows, random):
    """Every title differs, and there is a column of each kind."""
    return {
        "title": named("Book number ", random.permutation(rows)),
        "author": named("Author ", random.integers(0, rows // 20, rows)),
        "price": (random.integers(100, 9999, rows) / 100).tolist(),
        "pages": random.integers(40, 900, rows).tolist(),
        "published": (np.datetime64("1990-01-01") + random.integers(0, 9999, rows)).astype(str).tolist(),
        "publisher": named("Press ", random.integers(0, 500, rows)),
    }


def pairs(rows, random):
    return {end: named("p", random.integers(0, rows // 10, rows)) for end in ("follower", "followed")}


def readings(rows, random):
    return {"id": range(rows), "sensor": random.integers(0, 999, rows).tolist(), "level": random.random(rows).round(6)}


QUESTIONS = {
    books: ("count(\\x.(price(x) < 10))", "price < 10"),
    pairs: ("count(\\x.follower(x, p7))", "follower = 'p7'"),
    readings: ("count(\\x.(level(x) < 0.25))", "level < 0.25"),
}


def write(folder, shape, rows):
    columns, path = shape(rows, np.random.default_rng(0)), Path(folder) / f"{shape.__name__}.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
    return path


def cpu_time(work, *args):
    return cpu(lambda: work(*args), runs=3)


def ours(path, formula=None):
    world = semparse.load_world(path)
    return formula and world.evaluate(formula)


def theirs(path, condition=None):
    import duckdb

    database = duckdb.connect(config={"threads": 1})
    database.execute("create table t as select * from read_csv(?, header = true)", [str(path)])
    return condition and database.execute(f"select count(*) from t where {condition}").fetchone()[0]


def speed():
    """To load; and to load and answer a question, where nothing is gained by putting work off."""
    with tempfile.TemporaryDirectory() as folder:
        for shape, (formula, condition) in QUESTIONS.items():
            path = write(folder, shape, ROWS)
            (our_time, _), (their_time, _) = cpu_time(ours, path), cpu_time(theirs, path)
            report(f"{ROWS:,} rows of {shape.__name__}", our_time, their_time, "DuckDB", 0.5)
            (our_time, answer), (their_time, check) = cpu_time(ours, path, formula), cpu_time(theirs, path, condition)
            assert answer == check, (answer, check)
            report("  with a question", our_time, their_time, "DuckDB", 0.5)


def database():
    with tempfile.TemporaryDirectory() as folder:
        path, columns = Path(folder) / "books.db", books(ROWS, np.random.default_rng(0))
        with sqlite3.connect(path) as connection:
            connection.execute(f"create table books ({', '.join(columns)})")
            connection.executemany("insert into books values (?,?,?,?,?,?)", zip(*columns.values(), strict=True))
        print(f"{ROWS:,} rows of books from SQLite: {cpu_time(ours, path, QUESTIONS[books][0])[0]:.3g} s")


def memory():
    """Of a whole process: 10^7 rows of two cells, and 10^7 cells of six columns."""
    with tempfile.TemporaryDirectory() as folder:
        for shape, rows in (pairs, 10**7), (books, 10**7 // 6 + 1):
            command = sys.executable, "-c", MEMORY, write(folder, shape, rows), QUESTIONS[shape][0]
            peak = int(output(*command, cwd=Path(__file__).parents[1]).split()[1]) / 2**20
            print(f"{rows:,} rows of {shape.__name__}: {peak:.2f} GB {against(2, peak <= 2)}")


if __name__ == "__main__":
    main(speed, database, memory)
