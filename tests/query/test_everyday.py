"""Everyday questions give what their SQL gives."""

from functools import cache

import duckdb
import pytest

import semparse
from pragmatics import Conversation
from semparse.query.answering import plain_value
from tests.query import analysts

ENGLISH = semparse.load_grammar("english")
load = cache(semparse.load_world)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    analysts.write(folder := tmp_path_factory.mktemp("analysts"))
    return folder


@cache
def oracle(folder):
    connection = duckdb.connect()
    for path in folder.iterdir():
        connection.read_csv(str(path)).create(path.stem)
    return connection


def comparable(rows, ordered):
    rows = [tuple(float(f"{v:.9g}") if isinstance(v, float) else v for v in map(plain_value, row)) for row in rows]
    return rows if ordered else sorted(rows, key=repr)


@pytest.mark.parametrize(("world", "question", "sql"), list(analysts.questions()), ids=lambda text: text[:50])
def test_a_question_gives_the_rows_of_its_sql(folder, world, question, sql):
    if not sql:
        with pytest.raises(semparse.SemparseError):
            ENGLISH.ask(question, load(folder / world))
        return
    table, ordered = ENGLISH.ask(question, load(folder / world)).table, "order by" in sql
    expected = oracle(folder / world).execute(sql).fetchall()
    assert comparable(table.rows, ordered) == comparable(expected, ordered), table.sql()


@pytest.mark.parametrize(
    ("turns", "alone"),
    [
        (["total sales by region in 2023", "What about profit?"], "total profit by region in 2023"),
        (["total sales in March 2024", "What about April?"], "total sales in April 2024"),
        (["total sales in France", "in 2023"], "total sales in France in 2023"),
        (["total sales in France", "Which products are in the East?"], "Which products are in the East?"),
    ],
)
def test_a_follow_up_is_answered_as_the_whole_question_is(folder, turns, alone):
    world = load(folder / "store")
    conversation = Conversation(ENGLISH, world)
    assert [conversation.say(turn).answer for turn in turns][-1] == ENGLISH.ask(alone, world).table.value
