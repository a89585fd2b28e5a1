"""Questions of large databases, in place. PostgreSQL is measured if `SEMPARSE_POSTGRES` has a server's URL."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb

import semparse
from benchmarks.common import against, cost, main, timed

ORDERS = 10**7
TABLES = {
    "customers": "select n as id, 'Customer ' || n as name from generate_series(1, 100000) s(n)",
    "orders": f"""select n as id, n * 7919::bigint % 100000 + 1 as customer_id, n * 104729::bigint % 997 as amount
        from generate_series(1, {ORDERS}) s(n)""",
}
QUESTION = "top 5 customers by total amount"
BY_HAND = """select name, sum(amount) from orders join customers c on c.id = customer_id
    group by c.id, name order by 2 desc limit 5"""


def beside():
    """A whole run of `ask`, about a table of 3 rows."""
    with tempfile.TemporaryDirectory() as folder:
        for others in 0, 5 * 10**6:
            with closing(sqlite3.connect(Path(folder, f"{others}.sqlite"))) as connection:
                connection.executescript(f"""
                    create table pets(name, age); insert into pets values ('Rex', 3), ('Tom', 5), ('Fido', 1);
                    create table log as with recursive n(at) as (select 1 union all select at + 1 from n)
                    select at, 'entry ' || at as message from n limit {others}""")
            asking = ["ask", "Which pets are older than Rex?", "-w", f"{others}.sqlite"]
            least = min(cost(asking, folder) for _ in range(3))
            assert least.said.startswith("Tom"), least.said
            print(f"beside {others:,} rows: {least.seconds:.2f} s, {least.megabytes:.0f} MB", flush=True)


def compare(kind, place):
    """From opening the database to the answer, with the grammar loaded."""
    english = semparse.load_grammar("english")
    ours, answer = timed(lambda: english.ask(QUESTION, semparse.load_world(place)).verdict.value, runs=3)
    database = semparse.load_world(place).index.database
    theirs, rows = timed(lambda: database.fetch(BY_HAND), runs=3)
    assert [total for _, total in answer] == [total for _, total in rows]
    print(f"{kind}: {ours:.2f} s, by hand {theirs:.2f} s {against('0.5 s more', ours - theirs <= 0.5)}", flush=True)


def joining():
    with tempfile.TemporaryDirectory() as folder:
        (files := Path(folder, "shop")).mkdir()
        with duckdb.connect(path := Path(folder, "shop.duckdb")) as connection:
            for name, rows in TABLES.items():
                connection.execute(f"create table {name} as {rows}")
                connection.table(name).write_parquet(str(files / f"{name}.parquet"))
        compare("Parquet", files)
        compare("DuckDB", path)
    if url := os.environ.get("SEMPARSE_POSTGRES"):
        import psycopg

        with psycopg.connect(url, autocommit=True) as server:
            server.execute("create schema asking")
            try:
                for name, rows in TABLES.items():
                    server.execute(f"create table asking.{name} as {rows}")
                    server.execute(f"vacuum analyze asking.{name}")
                compare("PostgreSQL", f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3Dasking")
            finally:
                server.execute("drop schema asking cascade")


if __name__ == "__main__":
    main(beside, joining)
