"""Saving, drafts and links, without a browser."""

import os

import pytest

from semparse import SemparseError
from semparse.playground.documents import Documents
from semparse.playground.drafts import Drafts, FileDraft
from semparse.playground.examples import examples
from semparse.playground.handler import RequestHandler
from semparse.playground.links import link_to, linked_example
from semparse.playground.requests import PageRequest

HANDLER = RequestHandler(())
TEXTBOOK = examples(None, None)[0]


@pytest.fixture
def own(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/main.cfg").write_text("S -> N V {$2($1)}\r\n%import ../words.cfg\r\n")
    (tmp_path / "words.cfg").write_text("N -> 'rex' {rex}\nV -> 'barks' {bark}\n")
    (tmp_path / "main.val").write_text("bark => {rex}\n")
    return examples(tmp_path / "project/main.cfg", tmp_path / "main.val")[0]


def opened(example):
    documents = Documents(example)
    documents.add(each["path"] for side in HANDLER.open(PageRequest(example))["files"].values() for each in side)
    return documents


def linked(example, edits):
    documents = opened(example)
    return link_to(PageRequest(example, edits, lines=list(documents.names)), documents)


def value(example, sentence):
    return HANDLER.read(PageRequest(example, text=sentence))["analysis"]["cards"][0].get("truth")


def test_a_save_is_refused_over_a_change_even_at_the_same_time_of_day(own):
    documents, name, before = opened(own), str(own.world), own.world.stat()
    stamp = documents.read(name)["stamp"]
    own.world.write_text("bark => {tom}\n")
    os.utime(own.world, ns=(before.st_atime_ns, before.st_mtime_ns))
    refusal = documents.save(name, "mine", stamp)
    assert (refusal["saved"], refusal["text"], own.world.read_text()) == (False, "bark => {tom}\n", "bark => {tom}\n")
    assert documents.save(name, "# caf\udce9\r\n", refusal["stamp"])["saved"]
    assert own.world.read_bytes() == b"# caf\xe9\r\n"


def test_a_save_that_fails_leaves_the_file_whole(own, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    documents, name = opened(own), str(own.world)
    with pytest.raises(SemparseError, match="surrogate"):
        documents.save(name, "\ud800", documents.read(name)["stamp"])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SemparseError, match="No space"):
        documents.save(name, "mine", documents.read(name)["stamp"])
    assert own.world.read_text() == "bark => {rex}\n" and not list(own.world.parent.glob(".*"))


def test_only_own_sources_that_are_in_use_can_be_saved(own, tmp_path):
    for name in "other.cfg", "notes.txt":
        (tmp_path / name).write_text("# notes\n")
    own.grammar.write_text("%import textbook.cfg\n%import ../notes.txt\n")
    documents, blank = opened(own), examples(own.grammar, None)[0]
    for holder, path in (
        (documents, TEXTBOOK.grammar),
        (documents, tmp_path / "notes.txt"),
        (opened(blank), blank.world),
    ):
        with pytest.raises(SemparseError, match="only your own files"):
            holder.save(str(path), "", "no stamp")
    with pytest.raises(SemparseError, match="no file of the playground"):
        documents.save(str(tmp_path / "other.cfg"), "", "no stamp")


def test_a_draft_that_another_page_wrote_meanwhile_is_kept_too(tmp_path):
    drafts, (first, second, third) = Drafts(tmp_path / "drafts"), (FileDraft("a.cfg", text, "") for text in "123")
    drafts.replace("a.cfg", first, None)
    drafts.replace("a.cfg", second, first.revision)
    assert drafts.all() == [second]
    drafts.replace("a.cfg", third, first.revision)
    (tmp_path / "drafts/damaged.json").write_text("{")
    assert [(each.name[:14], each.text) for each in drafts.all()] == [("a.cfg", "3"), ("a.cfg (version", "2")]
    drafts.replace("a.cfg", None, third.revision)
    assert [each.text for each in drafts.all()] == ["2"]


def test_a_link_holds_own_files_in_full_and_no_path(own, tmp_path):
    link = linked(own, {str(own.world): "bark => {}\ndog => {rex}"})["link"]
    assert sorted(link["files"]) == ["own/main.val", "own/project/main.cfg", "own/words.cfg"]
    assert str(tmp_path) not in str(link)
    for path in list(tmp_path.rglob("*.*")):
        path.unlink()
    received = linked_example(link, [])
    assert value(received, "rex barks") == "false"
    documents = opened(received)
    assert not any(documents.read(name)["savable"] for name in documents.names)
    assert linked(received, {})["link"]["files"] == link["files"]


def test_a_link_holds_only_the_edits_of_bundled_files_and_no_tables(own):
    link = linked(TEXTBOOK, {str(TEXTBOOK.world): "bark => {}\ndog => {rex}", str(own.world): "private"})["link"]
    assert (link["grammar"], list(link["files"])) == ("bundled/textbook.cfg", ["bundled/pets.val"])
    assert (value(linked_example(link, []), "Rex barks"), value(TEXTBOOK, "Rex barks")) == ("false", "true")
    (table := own.world.with_name("dogs.csv")).write_text("name\nrex\n")
    made = linked(examples(own.grammar, table)[0], {})
    assert (made["omitted"], made["link"]["world"]) == (["dogs.csv"], "bundled/playground/empty.val")


@pytest.mark.parametrize("name", ["{}", "own/../{}", "bundled/../cli.py", "bundled/none.cfg", "own/a.db", "own/\0", ""])
def test_a_link_names_no_file_of_the_receivers(own, name):
    name = name.format(own.world)
    with pytest.raises(SemparseError, match="this link"):
        linked_example({"title": "", "grammar": "bundled/textbook.cfg", "world": name, "files": {name: ""}}, [])


@pytest.mark.parametrize("name", ["own/a.cfg", "bundled/textbook.cfg"])
def test_a_link_imports_no_file_of_the_receivers(own, name):
    link = {"title": "", "grammar": name, "world": "bundled/pets.val", "files": {name: f"%import {own.grammar}"}}
    found = HANDLER.open(PageRequest(linked_example(link, [own])))
    assert "neither bundled nor" in found["faults"][0]["message"] and len(found["files"]["grammar"]) == 1
    assert not found["faults"][0]["fix"]  # which would be to save it


@pytest.mark.parametrize("line", ["%import {}", "%import sqlite:///{}"])
def test_a_links_world_imports_no_table_of_the_receivers(tmp_path, line):
    (table := tmp_path / "dogs.csv").write_text("name\nrex\n")
    link = {
        "title": "",
        "grammar": "bundled/textbook.cfg",
        "world": "own/a.val",
        "files": {"own/a.val": line.format(table)},
    }
    found = HANDLER.open(PageRequest(linked_example(link, [])))
    assert "neither bundled nor" in found["faults"][0]["message"]
    assert [each["name"] for each in found["files"]["world"]] == ["a.val"]


def test_a_link_without_its_own_main_file_is_refused():
    with pytest.raises(SemparseError, match="lacks its grammar or its world"):
        linked_example({"title": "", "grammar": "own/a.cfg", "world": "bundled/pets.val", "files": {}}, [])


def test_nothing_of_a_links_example_can_be_saved(own):
    """Whatever its paths are."""
    with pytest.raises(SemparseError, match="only your own files"):
        Documents(own._replace(scope="link 1 ")).save(str(own.world), "", "no stamp")


def test_a_draft_that_is_sent_twice_is_kept_once(tmp_path):
    drafts, draft = Drafts(tmp_path), FileDraft("a.cfg", "text", "")
    for _ in range(2):  # as when the first answer was lost
        drafts.replace("a.cfg", draft, None)
    assert drafts.all() == [draft]
