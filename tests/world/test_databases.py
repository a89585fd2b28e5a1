"""SQLite files in the states that people leave them in."""

import os
import shutil
import sqlite3

import pytest

from semparse import SemparseError, load_world
from semparse.world.tables.readers import databases


@pytest.fixture
def writer(tmp_path):
    connection = sqlite3.connect(tmp_path / "d.db", isolation_level=None)
    connection.execute("pragma synchronous = off")
    yield connection
    connection.close()


FILL = "create table t(name); insert into t values ('Al');"


def test_what_is_committed_to_the_log_is_read(tmp_path, writer):
    writer.executescript(f"pragma journal_mode = wal; {FILL} begin; insert into t values ('Bo')")
    assert load_world(tmp_path / "d.db").evaluate("t") == ["Al"]
    with pytest.raises(SemparseError, match=r"copy 'copy\.db-wal' too"):
        load_world(shutil.copy(tmp_path / "d.db", tmp_path / "copy.db"))


def test_nothing_need_be_written_beside_it(tmp_path, writer, monkeypatch):
    writer.executescript(f"pragma journal_mode = wal; {FILL}")
    writer.close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not hold back the superuser
    assert load_world(tmp_path / "d.db").evaluate("t") == ["Al"]
    assert os.listdir(tmp_path) == ["d.db"]


def test_a_table_that_cannot_be_read_leaves_the_others(tmp_path, writer):
    writer.create_function("own", 1, abs, deterministic=True)
    writer.executescript(f"{FILL} create table bad(a, b as (own(a))); insert into bad values (1)")
    world = load_world(tmp_path / "d.db")
    assert world.evaluate("t") == ["Al"]
    with pytest.raises(SemparseError, match="cannot read the table 'bad'"):
        world.evaluate("bad(x)")


def test_a_lock_is_named(tmp_path, writer, monkeypatch):
    writer.executescript(f"{FILL} begin exclusive")
    monkeypatch.setattr(databases, "_PATIENCE", 0)
    with pytest.raises(SemparseError, match="another program is writing"):
        load_world(tmp_path / "d.db")


def test_a_copy_that_is_cut_short_is_refused(tmp_path, writer):
    writer.executescript(FILL)
    (tmp_path / "cut.db").write_bytes((tmp_path / "d.db").read_bytes()[:-512])
    with pytest.raises(SemparseError, match="cut short"):
        load_world(tmp_path / "cut.db")
