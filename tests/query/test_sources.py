"""Each source of tables, what is done to keep it safe, and the forms that an answer takes."""

import csv
import io
import json
import pickle
import sqlite3
from datetime import date, datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas
import polars
import pyarrow as pa
import pyarrow.parquet
import pytest
import sqlglot

from pragmatics import Conversation
from semparse import SemparseError, World, load_grammar, load_world
from tests.commands.conftest import semparse  # noqa: F401
from tests.query.conftest import made
from tests.query.test_everyday import ENGLISH
from tests.world.generate import database

SALES = {
    "city": ["Leeds", "York", "Leeds"],
    "amount": [1.5, 2.0, None],
    "sold": [date(2020, 1, 31), date(2021, 6, 1), date(2021, 7, 1)],
}
ROWS = list(zip(*SALES.values(), strict=True))


def ask(question, world):
    return ENGLISH.ask(question, world if isinstance(world, World) else load_world(world)).verdict.value


def workbook(path):
    book = openpyxl.Workbook()
    for row in [["Sales by city"], [], list(SALES), *ROWS, ["Total", 3.5]]:
        book.active.append(row)
    book.save(path)


WRITERS = {
    "xlsx": workbook,
    "parquet": lambda path: pyarrow.parquet.write_table(pa.table(SALES), path),
    "json": lambda path: path.write_text(json.dumps([dict(zip(SALES, r, strict=True)) for r in ROWS], default=str)),
}


@pytest.mark.parametrize("kind", [*WRITERS, pandas.DataFrame, polars.DataFrame, pa.table])
def test_each_source_gives_the_same_table(kind, tmp_path):
    if kind in WRITERS:
        WRITERS[kind](path := tmp_path / f"sales.{kind}")
    world = load_world(path) if kind in WRITERS else World.from_frames(sales=kind(SALES))
    for each in world, pickle.loads(pickle.dumps(world)):
        assert ask("total amount by city", each) == [("Leeds", 1.5), ("York", 2)]
        assert ask("How many sales were there in 2021?", each) == 2
        assert each.evaluate("count(sales)") == 3


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.duckdb", "a.sqlite"])
def test_a_damaged_file_is_named(name, tmp_path):
    (path := tmp_path / name).write_bytes(b"no such thing" * 99)
    with pytest.raises(SemparseError, match="cannot read"):
        ask("How many rows are there?", path)


ODD = """create table "my ""things"" 5%" ("na""me" text, "size; drop" integer);
insert into "my ""things"" 5%" values ('O''Hara"; drop table x; --', 1), ('50%_off', 2), ('50 off', 4)"""


@pytest.mark.parametrize("kind", ["sqlite", "duckdb", "postgres"])
def test_names_are_quoted_and_values_bound_and_nothing_can_be_written(kind, tmp_path, request):
    world = load_world(made(kind, ODD, tmp_path, request))
    assert ask("What is the total size of O'Hara drop table x?", world) == [1]
    assert ask("total size of the things containing '%_'", world) == [2]
    with pytest.raises(SemparseError, match=r"read.?only"):
        world.index.database.fetch('delete from "my ""things"" 5%"')


def test_no_message_or_transcript_has_the_password(postgres, tmp_path):
    url, connection = postgres
    connection.execute("create table pets(name text); insert into pets values ('Rex')")
    talk = Conversation(ENGLISH, load_world(f"{url}&password=hunter2"))
    assert talk.say("How many pets are there?").answer == 1
    talk.save(tmp_path / "talk.json")
    assert "hunter2" not in (tmp_path / "talk.json").read_text()
    with pytest.raises(SemparseError, match="does not exist") as raised:
        load_world(f"{url}&password=hunter2&dbname=no_such")
    assert "hunter2" not in str(raised.value)


def test_a_batch_repeats_no_password(postgres, semparse):  # noqa: F811
    url, connection = postgres
    connection.execute("create table pets(name text)")
    worlds = [f"{url}&password=hunter2", f"{url}&password=hunter2&dbname=no_such"]
    Path("q.jsonl").write_text("\n".join(json.dumps({"sentence": "How many pets?", "world": each}) for each in worlds))
    ran = semparse("ask", "-i", "q.jsonl", "--json")
    assert [each["status"] for each in ran.records] == ["ok", "error"] and "hunter2" not in ran.out + ran.err


@pytest.mark.parametrize("password", ["hunter@2", "hunter/2", "hunter%zz"])
@pytest.mark.parametrize("scheme", ["postgresql", "mysql", "jdbc:postgresql"])
def test_a_bad_url_is_refused_before_connecting_and_not_repeated(scheme, password, monkeypatch):
    monkeypatch.setattr("psycopg.connect", pytest.fail)
    with pytest.raises(SemparseError) as raised:
        load_world(f"{scheme}://ann:{password}@example.invalid/shop")
    assert "hunter" not in str(raised.value)


def test_a_question_reads_no_more_of_another_table_than_its_sample(tmp_path):
    endless = "create view log as with recursive n(at) as (select 1 union all select at + 1 from n) select at from n"
    database(path := tmp_path / "d.sqlite", f"create table pets(name); insert into pets values ('Rex'); {endless}")
    assert ask("How many pets are there?", path) == 1


@pytest.mark.parametrize(
    ("key", "kept", "referring"),
    [
        ("blob", "x'01'", "x'01'"),
        ("text collate nocase", "'XYZ'", "'xyz'"),
        ("integer", "7", "'007'"),
        ("text", "'3.1'", "'3.1'"),
    ],
)
def test_sqlite_matches_its_own_foreign_keys(key, kept, referring, tmp_path):
    other = "8" if key == "integer" else "'3.10'"
    script = f"""create table teams(id {key} primary key, name text);
        create table players(name text, team_id text references teams(id));
        insert into teams values ({kept}, 'Full'), ({other}, 'Bare'); insert into players values ('Ann', {referring})"""
    database(path := tmp_path / "d.sqlite", script)
    assert ask("Which teams have no players?", path) == ["Bare"]
    assert load_world(path).evaluate("teams(x) & -exists y.team(y,x)") == ["Bare"]


def test_decimal_keys_and_versions_are_text_in_a_csv_file(tmp_path):
    (path := tmp_path / "rules.csv").write_text("rule_id,version,price\n3.1,1.1,1.5\n3.10,1.10,1.50\n")
    assert [ask(f"How many different {each} are there?", path) for each in ("rule ids", "versions", "prices")] == [
        2,
        2,
        1,
    ]


def test_a_table_that_sqlite_does_not_trust_hides_no_other(tmp_path):
    script = """create table pets(name); insert into pets values ('Rex'); create virtual table notes using fts5(body);
        create view found as select * from notes where notes match 'a'; create table logs(raw, kind as (raw ->> 'k'))"""
    database(path := tmp_path / "d.sqlite", script)
    assert ask("How many pets are there?", path) == load_world(path).evaluate("count(pets)") == 1


TYPED = """create table events(id uuid primary key, cost numeric(8,2), paid boolean, start_time timestamp, tags int[]);
insert into events values (gen_random_uuid(), 1.10, true, '2024-01-07 23:30', null),
    (gen_random_uuid(), 2.25, false, '2019-05-01 10:00', null)"""


@pytest.mark.parametrize("kind", ["duckdb", "postgres"])
def test_declared_types_and_the_parts_of_a_date(kind, tmp_path, request):
    world = load_world(made(kind, TYPED, tmp_path, request))
    assert (ask("median cost", world), ask("How many events are paid?", world)) == ([1.675], 1)
    parts = {"decade": [2010, 2020], "quarter": ["2019-Q2", "2024-Q1"], "week": ["2019-04-29", "2024-01-01"]}
    for part, labels in (parts | {"weekday": ["Sunday", "Wednesday"], "hour": [10, 23]}).items():
        assert ask(f"number of events by {part}", world) == [(label, 1) for label in labels]
    with pytest.raises(SemparseError, match="tags is not a column of numbers"):
        ask("average tags", world)


@pytest.mark.parametrize("stored", ["unixepoch('{}')", "julianday('{}')", "'{}T08:30'"])
def test_sqlite_dates_in_each_of_its_forms(stored, tmp_path):
    rows = f"('Old', {stored.format('2020-05-01')}), ('New', {stored.format('2022-05-01')})"
    database(
        path := tmp_path / "d.sqlite", f"create table posts(title, created datetime); insert into posts values {rows}"
    )
    assert (
        ask("Which posts were created after 2021?", path) == load_world(path).evaluate("created(x) > 2021") == ["New"]
    )
    assert ask("number of posts by week", path) == [("2020-04-27", 1), ("2022-04-25", 1)]


def test_relative_dates():
    today = datetime.now().date()
    days = [today, today - timedelta(6), today - timedelta(7), date(today.year - 1, 1, 1), date(today.year - 2, 12, 31)]
    world = World.from_frames(orders=pa.table({"order_date": days}))
    assert ask("How many orders were there in the last 7 days?", world) == 2
    assert ask("How many orders were placed last year?", world) == sum(day.year == today.year - 1 for day in days)


def test_a_world_file_teaches_synonyms_and_definitions(tmp_path):
    lines = ["%import bookshop", "%define novels = books", "%define tariff = price"]
    lines += ["%define bargain = \\x.(price(x) < 10)"]
    (path := tmp_path / "shop.val").write_text(
        "\n".join([*lines, "%define worth = \\x.(price(x) * rating(x))", "bark => {Dune}"])
    )
    assert ask("What is the highest tariff of the novels?", path) == [22]
    assert ask("How many bargains are there?", path) == 2
    assert ask("Which book has the highest worth?", path) == ["A Winter Atlas"]
    assert ask("Which books bark?", path) == ["Dune"]


def test_a_word_that_a_grammar_adds_keeps_its_meaning_over_tables(tmp_path):
    (path := tmp_path / "own.ccg").write_text(
        "%import english\n%words Intransitive: glow\n%define glow = \\x.in_print(x)"
    )
    assert load_grammar(path).ask("How many books are there?", load_world("bookshop")).verdict.value == 6


def test_talk_refines_the_last_question_and_checks_a_claim():
    talk = Conversation(ENGLISH, load_world("bookshop"))
    said = ["How many books does Orbit have?", "What about Lantern?", "only those after 2010", "Orbit is in Leeds."]
    turns = list(map(talk.say, said))
    assert [turn.answer for turn in turns] == [3, 2, 1, None] and turns[-1].outcome == "rejected"


def test_talk_regroups_sorts_and_cuts_the_last_answer():
    rows = {"city": ["Leeds", "York", "York"], "shop": ["Alpha", "Alpha", "Beta"], "sales": [1, 2, 4]}
    talk = Conversation(ENGLISH, World.from_frames(takings=pa.table(rows)))
    said = ["sales by shop", "by city", "sorted by sales descending", "top 1"]
    by_city = [("Leeds", 1), ("York", 6)]
    assert [talk.say(each).answer for each in said] == [
        [("Alpha", 3), ("Beta", 4)],
        by_city,
        by_city[::-1],
        by_city[1:],
    ]


def test_what_was_assumed_is_said(semparse):  # noqa: F811
    def message(question):
        return semparse("ask", question, "-w", "bookshop", "--json").records[0].get("message", "")

    assert "rows with no price are left out" in message("What is the average price?")
    assert 'read "writer" as books.author' in message("Who is the writer of Dune?")
    assert not message("What is the average rating?")


def test_lookalike_groups_are_noted_and_a_year_needs_a_column_of_times():
    rows = {"city": ["Leeds", "Leeds.", "York", "York"], "amount": [1, 2, 4, 8], "sold": [44270, 43861, 44531, 43669]}
    world = World.from_frames(sales=pa.table(rows))
    assert "kept 'Leeds' and 'Leeds.' apart" in ENGLISH.ask("total amount by city", world).table.notes[0]
    with pytest.raises(SemparseError, match="no column of dates or years"):
        ask("total amount in 2021", world)


def test_json_has_the_columns_and_sql_that_runs(semparse):  # noqa: F811
    database(Path("d.sqlite"), "create table pets(name, age); insert into pets values ('Rex', 3), ('Tom', 5)")
    (record,) = semparse("ask", "name and age of the pets, oldest first", "-w", "d.sqlite", "--json").records
    assert (record["columns"], record["answer"]) == (["name", "age"], [["Tom", 5], ["Rex", 3]])
    assert sqlite3.connect("d.sqlite").execute(record["sql"]).fetchall() == [("Tom", 5), ("Rex", 3)]


@pytest.mark.parametrize("dialect", ["spark", "trino", "bigquery"])
def test_sql_in_another_dialect(dialect, semparse):  # noqa: F811
    ran = semparse("ask", "number of books by year since 2000", "-w", "bookshop", "--sql", dialect)
    assert sqlglot.parse_one(ran.out, dialect).args["group"]
    assert "no SQL dialect 'sprak'" in semparse("ask", "List the books", "-w", "bookshop", "--sql", "sprak").err


def test_csv_cannot_run_as_a_formula_and_a_chart_is_inert(semparse):  # noqa: F811
    Path("t.csv").write_text("name,size\n=1+1,-2\n@A1,3\n<b>&,4\n")
    ran = semparse("ask", "name and size", "-w", "t.csv", "--format", "csv")
    assert list(csv.reader(io.StringIO(ran.out))) == [["name", "size"], ["<b>&", "4"], ["'=1+1", "-2"], ["'@A1", "3"]]
    bars = ElementTree.fromstring(semparse("ask", "name and size", "-w", "t.csv", "--format", "svg").out)
    assert "<b>&" in bars.itertext() and len(bars.findall("{*}rect")) == 4
    line = semparse("ask", "number of books by year", "-w", "bookshop", "--format", "svg").out
    assert ElementTree.fromstring(line).find("{*}polyline") is not None
    assert "one column of labels" in semparse("ask", "List the names", "-w", "t.csv", "--format", "svg").err


@pytest.mark.parametrize("suffix", ["parquet", "json"])
def test_nan_is_an_empty_cell(tmp_path, suffix):
    frame = polars.DataFrame({"city": ["Leeds", "Leeds", "York"], "price": [1.5, float("nan"), 3.5]})
    path = tmp_path / f"sales.{suffix}"
    frame.write_parquet(path) if suffix == "parquet" else path.write_text(json.dumps(frame.to_dicts()))
    world = load_world(path)
    assert ENGLISH.ask("average price by city", world).table.rows == [("Leeds", 1.5), ("York", 3.5)]
    assert ENGLISH.ask("How many sales have a price above 2?", world).table.rows == [(1,)]
    assert ENGLISH.ask("How many sales have no price?", world).table.rows == [(1,)]
