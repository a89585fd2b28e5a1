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
from semparse.playground.examples import examples
from semparse.playground.handler import RequestHandler
from semparse.playground.requests import PageRequest, read_request
from semparse.playground.views import readings as analysing
from semparse.playground.views.wording import value_record
from semparse.query.databases.declaration import SAMPLE

BUNDLED = examples(None, None)
HANDLER = RequestHandler(pragmatics.LAYERS, pragmatics.Conversation)


def texts(answer):
    return [each.text for each in ElementTree.fromstring(answer["figure"]["svg"]).iterfind(".//{*}text")]


def line(finding):
    return finding["range"]["startLineNumber"]


def example(title):
    return next(each for each in BUNDLED if title in each.title)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(analysing, "_TIME_SLICE", math.inf)


@pytest.fixture
def own(tmp_path):
    (tmp_path / "main.cfg").write_text('S -> N V {$2($1)}\n%import words.cfg\n%test "rex barks"\n')
    (tmp_path / "words.cfg").write_text("N -> 'rex' {rex}\nV -> 'barks' {\\x.bark(x)}\n")
    (tmp_path / "main.val").write_text("bark => {rex}\n")
    return examples(tmp_path / "main.cfg", tmp_path / "main.val")[0]


def test_the_examples_work_in_every_view():
    failed = []
    for each in BUNDLED:
        assert not HANDLER.open(PageRequest(each))["faults"]
        for sentence in each.sentences:
            answer = HANDLER.read(PageRequest(each, text=sentence))
            analysis = json.loads(json.dumps(answer))["analysis"]
            failed += [sentence] if analysis["problem"] else []
            assert texts(answer) and not analysis["notes"], sentence
        for view in ("chart", "world")[: 1 + (each.world.name != "empty.val")]:
            assert texts(HANDLER.read(PageRequest(each, text=each.sentences[0], view=view)))
        if inputs := each.inputs:
            argument = PageRequest(each, text=inputs["hypothesis"], lines=inputs["premises"])
            assert HANDLER.entail(argument)["verdict"] in ("entailment", "neutral")
    assert failed == ["Every dogs bark", "Der Katze schläft."]  # as they are meant to


def test_readings_have_values_witnesses_and_what_they_convey():
    cards = HANDLER.read(PageRequest(BUNDLED[0], text="Every dog chased a cat"))["analysis"]["cards"]
    assert [card["truth"] for card in cards] == ["true", "false"]
    answer = HANDLER.read(PageRequest(BUNDLED[0], text="Every cat is happy", view="world"))
    assert answer["analysis"]["cards"][0]["witnesses"]["rows"] == ["¬happy(tom)", "¬happy(pepper)"]
    assert answer["figure"]["svg"].count("#fff1c2") == 2
    (card,) = HANDLER.read(PageRequest(BUNDLED[0], text="The king sleeps"))["analysis"]["cards"]
    assert (card["truth"], card["conveyed"][0]["trigger"]) == ("undefined", "the king")


def test_edits_count_and_files_stay_as_they_are(own):
    words = own.grammar.with_name("words.cfg")
    before = HANDLER.read(PageRequest(own, text="rex barks"))
    opened = HANDLER.open(PageRequest(own))
    assert [file["name"] for file in opened["files"]["grammar"]] == ["main.cfg", "words.cfg"]
    assert opened["sentences"] == ["rex barks"]
    edits = {str(words): words.read_text().replace("barks", "yaps"), str(own.world): "bark => {}\ndog => {rex}"}
    assert HANDLER.read(PageRequest(own, edits, "rex yaps"))["analysis"]["cards"][0]["truth"] == "false"
    assert HANDLER.suggest(PageRequest(own, edits, "rex "))["words"] == ["yaps"]
    assert HANDLER.read(PageRequest(own, text="rex barks")) == before


def test_a_change_on_disk_is_followed_and_only_it_can_add_a_file(own):
    own.grammar.with_name("more.cfg").write_text("N -> 'fido' {fido}")
    text = own.grammar.read_text() + "%import more.cfg\n"
    (fault,) = HANDLER.open(PageRequest(own, {str(own.grammar): text}))["faults"]
    assert (line(fault), "started with" in fault["message"], "is saved" in fault["fix"]) == (4, True, True)
    own.grammar.write_text(text)
    os.utime(own.grammar, (1, 1))
    assert not HANDLER.read(PageRequest(own, {str(own.grammar): text + "\n"}, "fido barks"))["analysis"]["problem"]


@pytest.mark.skipif(os.name != "posix", reason="only an inode has a time of change")
def test_a_change_that_keeps_the_files_time_is_followed(own):
    def value():
        return HANDLER.read(PageRequest(own, text="rex barks"))["analysis"]["cards"][0]["truth"]

    before = own.world.stat()
    assert value() == "true"
    while own.world.stat().st_ctime_ns == before.st_ctime_ns:  # its clock is coarse
        own.world.write_text("bark => {}\ndog => {rex}")
        os.utime(own.world, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert value() == "false"


def test_a_grammar_that_is_broken_at_the_start_can_be_mended(own):
    good = own.grammar.read_text()
    own.grammar.write_text("S -> -> \n" + good + "N -> [\n")
    assert [line(fault) for fault in HANDLER.open(PageRequest(own))["faults"]] == [1, 5]
    assert (
        HANDLER.read(PageRequest(own, {str(own.grammar): good}, "rex barks"))["analysis"]["cards"][0]["truth"] == "true"
    )


def test_findings_are_placed_and_a_broken_world_leaves_the_readings(own):
    edits = {
        str(own.grammar): own.grammar.read_text() + "S -> Missing {$1}\n",
        str(own.world): "bark = {rex}\ncat = tom",
    }
    finding = HANDLER.check(PageRequest(own, edits))["findings"][0]
    assert (finding["path"], line(finding), "Missing" in finding["message"]) == (str(own.grammar), 4, True)
    answer = HANDLER.read(PageRequest(own, edits, "rex barks"))
    assert [each["side"] for each in HANDLER.open(PageRequest(own, edits))["faults"]] == ["world", "world"]
    assert answer["analysis"]["cards"][0]["formula"] == "bark(rex)"
    assert "world cannot be read" in HANDLER.talk(PageRequest(own, edits, lines=["rex barks"]))["error"]["message"]


@pytest.mark.parametrize("facts", ["r => true", "p => true\nr => false", "z => true", ""])
def test_readings_that_come_a_few_at_a_time_end_the_same(own, facts, monkeypatch):
    edits = {str(own.grammar): "S -> 'a' {p} | 'a' {q} | 'a' {r}", str(own.world): facts}
    question, handler, clock = PageRequest(own, edits, "a"), RequestHandler(pragmatics.LAYERS), count()
    whole = HANDLER.read(question)["analysis"]
    monkeypatch.setattr(analysing, "_TIME_SLICE", 0)
    monkeypatch.setattr(analysing, "process_time", lambda: next(clock))
    steps = [handler.read(question)["analysis"] for _ in range(4)]
    assert steps[0]["unfinished"] and steps[0]["cards"] and not whole["unfinished"]
    assert steps[-1] == whole


def test_samples_are_whole_sentences_and_notes_name_files_shortly(own):
    tests = '%test "a"\n  root N\n%test "b"\n  known failure\n%test "a b"\n  parses 1\n'
    question = PageRequest(own, {str(own.grammar): "S -> N 'b'\nN -> 'a' {a}\n" + tests}, "a b")
    assert HANDLER.open(question)["sentences"] == ["a b"]
    assert HANDLER.read(question)["analysis"]["notes"][0].endswith("(main.cfg:1)")
    assert examples(None, own.world)[0].sentences == ()


def test_facts_beside_tables_are_drawn_on_their_rows(own):
    own.world.with_name("dogs.csv").write_text("name,age\nrex,3\nfido,4\n")
    own.world.write_text("%import dogs.csv\nbark => {rex}\nchase => {(rex, fido), (fido, tom)}\n")
    answer = RequestHandler(()).read(PageRequest(own, text="rex barks", view="world", whole=True))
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
        b'{"example": "e", "span": ["1"]}',
        b'{"example": "e", "other": 1}',
        b'{"example": "e", "edits": {"a": 1}}',
    ],
)
def test_a_malformed_question_is_refused(body):
    with pytest.raises(SemparseError):
        read_request(body, {"e": BUNDLED[0]})


def test_suggestions_follow_the_world(own):
    edits = {
        str(own.grammar.with_name("words.cfg")): "N -> 'rex' {rex} | 'tom' {tom}\nV -> 'barks' {bark} | 'flies' {fly}"
    }
    offered = [HANDLER.suggest(PageRequest(own, edits, typed))["words"] for typed in ("", "rex ", "rex f", "tom ")]
    assert offered == [["rex"], ["barks"], ["flies"], ["barks", "flies"]]
    assert HANDLER.suggest(PageRequest(example("tables"), text="Who wrote D"))["words"] == ["Dune", "Dublin"]


def test_beginnings_that_pruning_lost_go_on_as_in_the_samples_and_tests():
    def offered(typed):
        return HANDLER.suggest(PageRequest(example("speech acts"), text=typed))

    assert "close" in (words := offered("Can you ")["words"]) and "swim" not in words  # which the world lacks
    assert offered("can  you Cl") == {"begun": "Cl", "words": ["close"]}


def test_each_reading_has_its_own_tree_and_marks_its_own_witnesses():
    question = PageRequest(BUNDLED[0], text="Every dog chased a cat")
    assert 'scope of "a cat", then "every dog"' in texts(HANDLER.read(question._replace(card=1)))
    assert 'scope of "every dog"' in texts(HANDLER.read(question))
    wide, narrow = (HANDLER.read(question._replace(view="world", card=at)) for at in (0, 1))
    assert [card["witnesses"]["rows"] for card in wide["analysis"]["cards"]] == [
        ["chase(rex,pepper)", "chase(fido,tom)"],
        ["¬chase(rex,tom)", "¬chase(fido,pepper)"],
    ]
    assert (wide["figure"]["svg"].count('stroke-width="4"'), texts(wide).count("¬chase")) == (2, 0)
    assert (narrow["figure"]["svg"].count("dasharray"), texts(narrow).count("¬chase")) == (2, 2)
    assert "john" not in texts(wide) and "john" in texts(HANDLER.read(question._replace(view="world", whole=True)))


def test_a_cell_has_its_scores_and_its_ways_in_the_grammars_own_rules(tmp_path):
    (grammar := tmp_path / "g.pcfg").write_text("S -> S 'and' S [0.4] | 'a' [0.5] | 'b' [0.1]")
    question = PageRequest(examples(grammar, None)[0], text="a and a and b", span=[0, 5])
    (found,) = HANDLER.cell(question)["categories"]
    assert found["scores"] == ["best 0.004", "inside 0.008", "2 derivations"]  # 0.4² × 0.5² × 0.1, twice
    assert sorted([(*part["span"], part["label"]) for part in way["parts"]] for way in found["ways"]) == [
        [(0, 1, "S"), (1, 2, "'and'"), (2, 5, "S")],
        [(0, 3, "S"), (3, 4, "'and'"), (4, 5, "S")],
    ]
    assert [card["weight"] for card in HANDLER.read(question)["analysis"]["cards"]] == ["p = 0.004 (50%)"] * 2
    assert HANDLER.read(question._replace(text="b"))["analysis"]["cards"][0]["weight"] == "p = 0.1"
    assert HANDLER.cell(question._replace(span=[3, 9])) == {"categories": []}


def test_a_requests_presupposition_is_held_to_the_world():
    def failed(sentence):
        card = HANDLER.read(PageRequest(example("speech acts"), text=sentence))["analysis"]["cards"][0]
        return [each["trigger"] for each in card["conveyed"] if each["fails"]]

    assert (failed("Close the window."), failed("Close the door.")) == (["the window"], [])


def test_a_partial_reading_says_so_with_its_confidence():
    prose = example("open")
    whole, partial = (HANDLER.read(PageRequest(prose, text=each))["analysis"] for each in prose.sentences)
    assert (whole["partial"], partial["partial"]) == ("", 'could not fit in "¶"')
    assert whole["cards"][0]["weight"].startswith("weight ")  # a CCG's are no probabilities
    assert 0 < whole["confidence"] <= 1 and "write(ann" in partial["cards"][0]["formula"]


def test_steps_boxes_and_possible_worlds(own):
    (phrase,) = HANDLER.read(PageRequest(own, text="rex barks", view="steps"))["figure"]["phrases"]
    assert phrase["steps"] == [{"rule": "", "term": "«(λx.bark(x))(rex)»"}, {"rule": "β", "term": "bark(rex)"}]
    question = PageRequest(example("Montague"), text="John seeks a unicorn")
    assert HANDLER.read(question._replace(view="steps"))["figure"]["phrases"][0]["words"] == "a unicorn"
    drawn = texts(HANDLER.read(question._replace(view="world")))
    assert [each for each in drawn if "@" in each] == ["w0@t1", "w1@t1"] and "unicorn: {una}" in drawn
    donkey = PageRequest(example("Kamp"), text="Every farmer who owns a donkey beats it", view="boxes")
    assert {"⇒", "own(x,y)"} <= set(texts(HANDLER.read(donkey)))
    assert HANDLER.check(question) == HANDLER.check(donkey) == {"findings": []}


def test_steps_show_bookkeeping_only_with_features():
    question = PageRequest(example("presupposition"), text="Every dog barked.", view="steps")
    plain, full = (str(HANDLER.read(question._replace(features=each))["figure"]) for each in (False, True))
    assert [(mark in plain, mark in full) for mark in ("let(", "detail(", "presup(")] == [(False, True)] * 3


def test_a_missing_number_is_not_pythons_none():
    assert value_record([("East", None), ("West", 5)])["items"] == ["(East, null)", "(West, 5)"]


def test_an_argument_has_a_proof_or_countermodels(own):
    question = PageRequest(
        own, text="r(ann)", lines=["p(ann)", "s(bo)", "all x.(p(x) -> q(x))", "all x.(q(x) -> r(x))"]
    )
    proved = HANDLER.entail(question := question._replace(logic=True))
    assert [each["used"] for each in proved["premises"]] == [True, False, True, True]
    assert (proved["verdict"], proved["steps"][0]["formula"]) == ("entailment", "q(ann)")
    assert ["svg" in each for each in HANDLER.entail(question._replace(text="r(bo)"))["countermodels"]] == [True, True]
    modal = question._replace(text="p", lines=["□p"])
    assert [HANDLER.entail(modal._replace(modal=it))["verdict"] for it in "DT"] == ["neutral", "entailment"]
    assert "error" in HANDLER.entail(modal._replace(modal="Z"))


def test_a_conversation_follows_its_lines_back_and_forth():
    def talk(*lines):
        return HANDLER.talk(PageRequest(example("open"), lines=lines))

    said = talk("Ann sings. Bill dances.", "sings the of", "Who sings?")
    assert [turn.get("reply") for turn in said["turns"]] == ["OK.", "OK.", None, "Ann."]
    assert [each["text"] for each in said["ground"]] == ["sing(ann)", "dance(bill)"]
    assert [turn["reply"] for turn in talk("Bill sings.", "Who sings?")["turns"]] == ["OK.", "Bill."]


def test_a_formula_is_reduced_valued_and_put_into_words():
    question = PageRequest(BUNDLED[0], text="(\\P.P(rex))(bark)")
    found = HANDLER.formula(question)
    assert (found["normal"], found["truth"], len(found["steps"])) == ("bark(rex)", "true", 2)
    assert "Rex barks." in HANDLER.realise(question)["sentences"]
    assert "fly" in HANDLER.realise(question._replace(text="fly(rex)"))["error"]["message"]
    assert "no normal form" in str(HANDLER.formula(question._replace(text="(\\P.P(P))(\\P.P(P))")))


def test_a_query_has_its_table_chart_sql_and_rows():
    question = PageRequest(example("tables"), text="How many books does each publisher have?")
    found = HANDLER.query(question)
    assert HANDLER.open(question)["queries"] and not HANDLER.open(PageRequest(BUNDLED[0]))["queries"]
    assert found["table"]["rows"][-1] == ["Orbit", "3"] and found["csv"].endswith("Orbit,3\r\n")
    assert found["chart"].startswith("<svg") and "COUNT(*)" in found["sql"] and "books" in found["gloss"]
    (books,) = HANDLER.query(question._replace(text="Who is the author of Dune?"))["support"]
    assert [row[:2] for row in books["rows"]] == [["1", "Dune"]]
    assert "zorb" in HANDLER.query(question._replace(text="Which zorb has the most books?"))["error"]["message"]


def test_the_editor_is_told_of_names_and_of_no_other_file(own):
    own.grammar.with_name("textual.cfg").write_text("")
    path, text = str(own.grammar), own.grammar.read_text() + "%import text\n# 😀\nS -> "

    def completions(line, column):
        found = HANDLER.complete(PageRequest(own, {path: text}, text, path=path, line=line, column=column))
        return [each["name"] for each in found["items"]]

    assert completions(5, 5) == ["N", "S", "V"] and completions(3, 12) == ["textbook.ccg", "textbook.cfg"]
    hovered = HANDLER.hover(PageRequest(BUNDLED[1], text="VP -> V", path=str(BUNDLED[1].grammar)))
    assert hovered["lines"][0] == "VP : <e,t>" and hovered["range"]["endColumn"] == 3
    assert HANDLER.hover(PageRequest(own, text="%import textual.cfg", path=path, column=10)) == {}


def test_a_finding_that_two_files_share_is_at_each(own):
    words = own.grammar.with_name("words.cfg")
    edits = {str(path): path.read_text() + f"V -> '{path.stem}' {{fly}}\n" for path in (own.grammar, words)}
    found = [each for each in HANDLER.check(PageRequest(own, edits))["findings"] if "fly" in each["message"]]
    assert [(each["path"], line(each)) for each in found] == [(str(own.grammar), 4), (str(words), 3)]


def test_a_large_tables_rows_are_listed_only_on_request(tmp_path):
    with closing(sqlite3.connect(world := tmp_path / "w.db")) as database, database:
        database.execute("create table orders(id integer primary key, city text)")
        database.executemany(
            "insert into orders values (?, ?)", [(n, "Oslo" if n < 2 else "Rome") for n in range(SAMPLE + 1)]
        )
    question = PageRequest(examples(None, world)[0], text="How many orders are from Oslo?")
    assert HANDLER.query(question)["deferred"]
    assert HANDLER.query(question._replace(whole=True))["support"][0]["size"] == 2
