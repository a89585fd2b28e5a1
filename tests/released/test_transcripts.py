"""A stored transcript opens whole when the grammar has changed, and saving never loses one."""

import json
import shutil
from pathlib import Path

import pytest

from pragmatics import Conversation
from semparse import Grammar, load_grammar
from tests.commands.conftest import semparse  # noqa: F401

STORY = Path(__file__).with_name("files") / "story.json"


def replayed(more, path=STORY):
    conversation = Conversation(Grammar.from_text(f"%import english\n{more}", "ccg"))
    conversation.replay(path)
    return conversation


def saved_turns(path):
    return [(each["said"], each["outcome"], each["reply"]) for each in json.loads(Path(path).read_text())["turns"]]


def test_reworded_replies_keep_the_turns_and_the_ground():
    before, after = replayed(""), replayed('%convention replies\n  accepted "Noted."\n  unknown "No idea."')
    assert [each.formula for each in after.ground] == [each.formula for each in before.ground]
    assert (after.turns[5].reply, after.turns[5].notes) == (
        "No idea.",
        ('the reply was "I don\'t know." when this was saved',),
    )
    assert not any("saved" in note for turn in before.turns for note in turn.notes)


def test_a_turn_that_cannot_be_read_is_kept_and_saved_again(tmp_path):
    conversation = replayed("%drop please\n%open verb:\n%open adverb:")
    assert "can no longer be read" in conversation.turns[-1].notes[0]
    conversation.save(tmp_path / "again.json")
    assert saved_turns(tmp_path / "again.json") == saved_turns(STORY)


def test_what_was_rejected_stays_out_of_the_ground(tmp_path):
    (tmp_path / "t.json").write_text(STORY.read_text().replace("Bill is not a farmer", "Bill is not a poet"))
    conversation = replayed("", tmp_path / "t.json")
    assert "is now accepted" in conversation.turns[4].notes[0] and 5 not in [each.turn for each in conversation.ground]


def test_a_change_of_meaning_is_told(tmp_path):
    conversation = Conversation(load_grammar())
    conversation.say("Rex barks.")
    conversation.save(tmp_path / "t.json")
    assert "now means woof(rex)" in replayed(r"%define bark = \e x.woof(e,x)", tmp_path / "t.json").turns[0].notes[0]


@pytest.mark.parametrize("saving", [["--save", "c.json"], [":save c.json"]])
@pytest.mark.parametrize(
    "text", [STORY.read_text(), 'My notes on the "semparse transcript" format'], ids=["talk", "notes"]
)
def test_saving_destroys_nothing(semparse, saving, text):  # noqa: F811
    Path("c.json").write_text(text)
    assert semparse("talk", "Ann sings.", *saving).status and Path("c.json").read_text() == text


def test_a_replayed_transcript_is_continued(semparse):  # noqa: F811
    shutil.copy(STORY, "c.json")
    assert not semparse("talk", "--replay", "c.json", "--save", "c.json", ":undo", "Rex barks.", ":save c.json").status
    assert saved_turns("c.json") == [*saved_turns(STORY)[:-1], ("Rex barks.", "accepted", "OK.")]
