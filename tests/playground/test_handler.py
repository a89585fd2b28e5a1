import json
import math
import os
import sqlite3
from contextlib import closing
from itertools import count
from xml.etree import ElementTree

import pytest

import pragmatics
from semparse import SemparseError
from semparse.playground import analysis as analysing
from semparse.playground.handler import RequestHandler
from semparse.playground.requests import PageRequest, examples, read_request

BUNDLED = examples(None, None)
HANDLER = RequestHandler(pragmatics.LAYERS)


def texts(answer):
    return [each.text for each in ElementTree.fromstring(answer["figure"]["svg"]).iterfind(".//{*}text")]


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(analysing, "_WHILE", math.inf)


@pytest.fixture
def own(tmp_path):
    (tmp_path / "main.cfg").write_text('S -> N V {$2($1)}\n%import words.cfg\n%test "rex barks"\n')
    (tmp_path / "words.cfg").write_text("N -> 'rex' {rex}\nV -> 'barks' {\\x.bark(x)}\n")
    (tmp_path / "main.val").write_text("bark => {rex}\n")
    return examples(tmp_path / "main.cfg", tmp_path / "main.val")[0]


def test_the_examples_work_in_every_view():
    failed = []
    for example in BUNDLED:
        for sentence in example.sentences:
            answer = HANDLER.read(PageRequest(example, text=sentence))
            analysis = json.loads(json.dumps(answer))["analysis"]
            failed += [sentence] * bool(analysis["problem"])
            assert texts(answer) and not answer["faults"] and not analysis["notes"], sentence
        for view in ("chart", "world")[: 1 + (example.world.name != "empty.val")]:
            assert texts(HANDLER.read(PageRequest(example, text=example.sentences[0], view=view)))
    assert failed == ["Every dogs bark", "Der Katze schläft."]  # as they are meant to


def test_readings_have_values_witnesses_and_what_they_convey():
    cards = HANDLER.read(PageRequest(BUNDLED[0], text="Every dog chased a cat"))["analysis"]["cards"]
    assert [card["truth"] for card in cards] == ["true", "false"]
    answer = HANDLER.read(PageRequest(BUNDLED[0], text="Every cat is happy", view="world"))
    assert answer["analysis"]["cards"][0]["witnesses"]["rows"] == [{"x": "tom"}, {"x": "pepper"}]
    assert answer["figure"]["svg"].count("#fff1c2") == 2
    (card,) = HANDLER.read(PageRequest(BUNDLED[0], text="The king sleeps"))["analysis"]["cards"]
    assert (card["truth"], card["conveyed"][0]["trigger"]) == ("undefined", "the king")


def test_edits_count_and_files_stay_as_they_are(own):
    words = own.grammar.with_name("words.cfg")
    before = HANDLER.read(PageRequest(own, text="rex barks"))
    assert [file["name"] for file in before["files"]["grammar"]] == ["main.cfg", "words.cfg"]
    assert before["sentences"] == ["rex barks"]
    edits = {str(words): words.read_text().replace("barks", "yaps"), str(own.world): "bark => {}\ndog => {rex}"}
    assert HANDLER.read(PageRequest(own, edits, "rex yaps"))["analysis"]["cards"][0]["truth"] == "false"
    assert HANDLER.suggest(PageRequest(own, edits, "rex "))["words"] == ["yaps"]
    assert HANDLER.read(PageRequest(own, text="rex barks")) == before


def test_a_change_on_disk_is_followed_and_only_it_can_add_a_file(own):
    own.grammar.with_name("more.cfg").write_text("N -> 'fido' {fido}")
    text = own.grammar.read_text() + "%import more.cfg\n"
    (fault,) = HANDLER.read(PageRequest(own, {str(own.grammar): text}))["faults"]
    assert (fault["line"], "started with" in fault["message"]) == (4, True)
    own.grammar.write_text(text)
    os.utime(own.grammar, (1, 1))
    assert not HANDLER.read(PageRequest(own, {str(own.grammar): text + "\n"}, "fido barks"))["analysis"]["problem"]


def test_a_grammar_that_is_broken_at_the_start_can_be_mended(own):
    good = own.grammar.read_text()
    own.grammar.write_text("S -> -> \n" + good + "N -> [\n")
    assert [fault["line"] for fault in HANDLER.read(PageRequest(own))["faults"]] == [1, 5]
    assert (
        HANDLER.read(PageRequest(own, {str(own.grammar): good}, "rex barks"))["analysis"]["cards"][0]["truth"] == "true"
    )


def test_findings_are_placed_and_a_broken_world_leaves_the_readings(own):
    edits = {
        str(own.grammar): own.grammar.read_text() + "S -> Missing {$1}\n",
        str(own.world): "bark = {rex}\ncat = tom",
    }
    finding = HANDLER.check(PageRequest(own, edits))["findings"][0]
    assert (finding["path"], finding["line"], "Missing" in finding["message"]) == (str(own.grammar), 4, True)
    answer = HANDLER.read(PageRequest(own, edits, "rex barks"))
    assert [each["side"] for each in answer["faults"]] == ["world", "world"]
    assert answer["analysis"]["cards"][0]["formula"] == "bark(rex)"


@pytest.mark.parametrize("facts", ["r => true", "p => true\nr => false", "z => true", ""])
def test_readings_that_come_a_few_at_a_time_end_the_same(own, facts, monkeypatch):
    edits = {str(own.grammar): "S -> 'a' {p} | 'a' {q} | 'a' {r}", str(own.world): facts}
    question, handler, clock = PageRequest(own, edits, "a"), RequestHandler(pragmatics.LAYERS), count()
    whole = HANDLER.read(question)["analysis"]
    monkeypatch.setattr(analysing, "_WHILE", 0)
    monkeypatch.setattr(analysing, "process_time", lambda: next(clock))
    steps = [handler.read(question)["analysis"] for _ in range(4)]
    assert steps[0]["unfinished"] and steps[0]["cards"] and not whole["unfinished"]
    assert steps[-1] == whole


def test_samples_are_whole_sentences_and_notes_name_files_shortly(own):
    tests = '%test "a"\n  root N\n%test "b"\n  known failure\n%test "a b"\n  parses 1\n'
    answer = HANDLER.read(PageRequest(own, {str(own.grammar): "S -> N 'b'\nN -> 'a' {a}\n" + tests}, "a b"))
    assert answer["sentences"] == ["a b"] and answer["analysis"]["notes"][0].endswith("(main.cfg:1)")
    assert examples(None, own.world)[0].sentences == ()


def test_facts_beside_tables_are_drawn_on_their_rows(own):
    own.world.with_name("dogs.csv").write_text("name,age\nrex,3\nfido,4\n")
    own.world.write_text("%import dogs.csv\nbark => {rex}\nchase => {(rex, fido), (fido, tom)}\n")
    answer = RequestHandler(()).read(PageRequest(own, text="rex barks", view="world"))
    drawn = texts(answer)
    assert [drawn.count(each) for each in ("rex", "fido", "tom", "chase")] == [1, 1, 1, 2]
    assert any("bark" in each for each in drawn) and any("age: 3" in each for each in drawn)


def test_features_and_meanings_can_be_left_out(tmp_path):
    (grammar := tmp_path / "g.fcfg").write_text("S[agr=[num=sg]] -> 'a' {p}")
    question = PageRequest(examples(grammar, None)[0], text="a")
    assert texts(HANDLER.read(question)) == ["S", "p", "a"]
    assert texts(HANDLER.read(question._replace(features=True, meanings=False))) == ["S[agr=[num=sg]]", "a"]


def test_what_is_too_large_is_cut_and_said_to_be(tmp_path):
    (grammar := tmp_path / "g.cfg").write_text("S -> S S | 'a'")
    with closing(sqlite3.connect(world := tmp_path / "w.db")) as database, database:
        database.execute("create table people(id integer primary key, name, boss references people(id))")
        database.executemany("insert into people values (?, ?, ?)", [(n, f"<b>{n}", n // 2) for n in range(2_000)])
    question = PageRequest(examples(grammar, world)[0], text="a " * 40)
    answer = HANDLER.read(question._replace(view="chart"))
    assert (len(answer["analysis"]["cards"]), answer["analysis"]["more"]) == (8, True)
    assert "first 30 of 40 words" in answer["figure"]["note"] and texts(answer).count("a") == 30
    answer = HANDLER.read(question._replace(view="world"))
    assert "all but 24 entities" in answer["figure"]["note"] and {"<b>1", "boss"} <= set(texts(answer))
    assert "&lt;b&gt;1" in HANDLER.tables(question)["html"]


@pytest.mark.parametrize(
    ("typed", "begun", "words"),
    [
        ("Every d", "d", ["dog"]),
        ("Rex is not ", "", ["brown", "clever", "happy"]),
        ("Rex is\u00a0not", "", ["brown", "clever", "happy"]),
        ("do", "do", ["do", "does"]),
        ("Every zebra ", "", []),
    ],
)
def test_suggestions(typed, begun, words):
    assert HANDLER.suggest(PageRequest(BUNDLED[0], text=typed)) == {"begun": begun, "words": words}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"\xff",
        b"[" * 10**5,
        b"{}",
        b'{"example": "e", "card": "1"}',
        b'{"example": "e", "edits": {"a": 1}}',
    ],
)
def test_a_malformed_question_is_refused(body):
    with pytest.raises(SemparseError):
        read_request(body, {"e": BUNDLED[0]})
