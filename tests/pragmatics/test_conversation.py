import json
import random

import pytest

import pragmatics
from pragmatics.commands import COMMANDS
from pragmatics.conversation.answers import AtLeast
from semparse import Reasoner, SemparseError, load_grammar, load_world
from semparse.api.axioms import load_axioms
from semparse.commands import run
from semparse.inference import BeliefBase, Judgement, Prover

ENGLISH, PETS, HOUSE = load_grammar(), load_world("pets"), load_world("house")


@pytest.fixture(autouse=True, scope="module")
def shared_axioms():
    """To read the grammar's own axioms takes longer than most of these conversations do."""
    own = load_axioms(ENGLISH, ())

    def load(grammar, files):
        return own if grammar is ENGLISH and not files else load_axioms(grammar, files)

    with pytest.MonkeyPatch.context() as patched:
        patched.setattr("pragmatics.conversation.conversation.load_axioms", load)
        yield


def talk(text, world=None, grammar=ENGLISH):
    conversation = pragmatics.Conversation(grammar, world)
    for sentence in conversation.grammar.sentences(text):
        conversation.say(sentence)
    return conversation


def last(text, world=None):
    return talk(text, world).turns[-1]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Rex is a dog. Every dog barks. Does Rex bark?", True),
        ("Rex is a poodle. Is Rex a cat?", False),
        ("Rex barks. Does Fido bark?", None),
        ("Only Ann sings. Does Mary sing?", False),
        ("Rex barks. Fido does too. Tom purrs. Who barks?", ["rex", "fido"]),
        ("Ann owns a car. It is red. What is red?", ["a car"]),
        ("Ann has two sisters. What does Ann have?", ["two sisters"]),
        ("Ann left in 1993. When did Ann leave?", ["in 1993"]),
        ("Nothing barks. What barks?", []),
        ("Nobody sang. Who sang?", ["nobody"]),
        ("Rex barked. Did Rex bark again?", None),
        ("Ann has two sisters. How many sisters does Ann have?", AtLeast(2)),
        ("Ann has exactly two sisters. How many sisters does Ann have?", 2),
        ("Every farmer who owns a donkey feeds it. Bill is a farmer. He owns a donkey. Does he feed a donkey?", True),
        ("Where is Tom? In the garden. Where is Tom?", ["the garden"]),
        ("Who sings? Ann and Bill. Does Bill sing?", True),
        ("Does Tom purr? No. Does Tom purr?", False),
        ("Who owns Tom? Mary. Can you tell me who owns Tom?", ["mary"]),
        ("The big window is open. The small window isn't open. Is the big window open?", True),
    ],
)
def test_answers_from_the_ground(text, answer):
    assert last(text).answer == answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Has Rex stopped barking?", False),
        ("Who barks?", ["fido", "rex"]),
        ("Every dog is friendly. Who is friendly?", ["fido", "rex"]),
        ("Rex is friendly. Fido is friendly. Is every dog friendly?", True),
        ("A dog is friendly. Rex isn't friendly. Is Fido friendly?", True),
        ("Mary owns a cat. Is it black?", True),
        ("Zog is a dog. How many dogs are there?", AtLeast(3)),
        ("Mary owns a brown horse. Does Mary own a horse?", True),
        ("Every person is wise. Paul sings. Who is wise?", ["john", "mary", "paul"]),
        ("Will Tom bark?", None),
        ("Ann loves Bill. Does she like him?", True),  # though those who love in this world are not listed as liking
    ],
)
def test_answers_with_a_world(text, answer):
    assert last(text, PETS).answer == answer


@pytest.mark.parametrize(
    ("text", "world", "outcome", "maxim", "reason"),
    [
        ("Tom didn't dance. Why did Tom dance?", None, "corrected", "presupposition", 'turn 1 "Tom didn'),
        ("Which king sleeps?", PETS, "corrected", "presupposition", "false in the world"),
        ("Rex purrs.", PETS, "rejected", "quality", "false in the world"),
        ("Rex barks. Tom purrs. No dog purrs. Rex doesn't bark.", None, "rejected", "quality", 'turn 1 "Rex barks"'),
        ("Rex is a poodle. Rex is a dog.", None, "accepted", "quantity", "follows from turn 1"),
        ("Some dogs bark.", PETS, "accepted", "quantity", "too weak"),
        ("Does Rex bark? Rex barks or Tom purrs.", None, "accepted", "quantity", "too weak to settle"),
        ("Who barks? Tom purrs.", None, "accepted", "relation", "Who barks?"),
        ("Every dog chased a cat.", PETS, "accepted", "manner", "which is false"),
        ("Is the king wise?", PETS, "corrected", "presupposition", "there is none"),
        ("There is no king. Is the king bald?", None, "corrected", "presupposition", "turn 1"),
        ("Can you open the door?", HOUSE, "refused", "felicity", "not so already"),
        ("The door is open. Open the door.", None, "refused", "felicity", "turn 1"),
        ("I don't want you to sing. Please sing.", None, "refused", "felicity", "the speaker wants it"),
    ],
)
def test_flags(text, world, outcome, maxim, reason):
    turn = last(text, world)
    assert (turn.outcome, [each.maxim for each in turn.flags]) == (outcome, [maxim])
    assert reason in turn.flags[0].reason


def test_plain_turns_have_no_flags():
    turns = talk("Hello. Rex barks. Who is wise? Mary is wise. Can you feed Rex? Thanks.", PETS).turns
    assert [each.flags for each in turns] == [()] * 6


@pytest.mark.parametrize(
    ("text", "world", "asks", "content"),
    [
        ("Give the bone, please. Rex.", None, "To whom?", "give(hearer,ιx.bone(x),rex)"),
        ("Can you put the key? On the table.", HOUSE, "Where?", "on(e,ιx.table(x))"),
        ("Close the window. The big one.", HOUSE, "'the window'", "close(hearer,ιx.(big(x) ∧ window(x)))"),
        ("Give the boy. A cake.", None, "What?", "give(hearer,x,ιy.boy(y))"),
        ("Give Tom. The book.", None, "To whom?", "give(hearer,ιx.book(x),tom)"),
        ("Feed him. Rex.", None, "'him'", "feed(hearer,rex)"),
    ],
)
def test_a_short_reply_fills_what_is_lacking(text, world, asks, content):
    first, second = talk(text, world).turns
    assert (first.outcome, second.outcome, second.act) == ("incomplete", "accepted", first.act)
    assert asks in first.reply and content in str(second.reading.illocution.content)


def test_rejection_and_undo_leave_the_ground_as_it_was():
    conversation = talk("Rex barks. Does Tom purr?")
    before = conversation.ground, conversation.questions
    assert conversation.say("Rex doesn't bark and Tom purrs").outcome == "rejected"
    with pytest.raises(SemparseError, match="no parse"):
        conversation.say("Tom the the")
    assert conversation.say("Tom purrs").outcome == "accepted" and not conversation.questions
    assert conversation.undo().said == "Tom purrs"
    assert (conversation.ground, conversation.questions) == before
    assert conversation.say("Tom doesn't purr").outcome == "accepted"
    with pytest.raises(SemparseError, match="no turn"):
        talk("").undo()


def test_a_grammar_without_conventions():
    turns = talk("Rex barks. Does Rex bark? Who barks? Does Tom purr?", grammar=load_grammar("textbook.cfg")).turns
    assert [each.reply for each in turns] == ["accepted", "yes", "Rex", "unknown"]


def test_against_the_prover_on_all_that_was_said():
    draw, reasoner, conversation, told = random.Random(5), Reasoner(ENGLISH), talk(""), []
    words = {
        "ab": ["Rex", "Tom", "Fido"],
        "nm": ["dog", "poodle", "cat", "pet", "star"],
        "vw": ["bark", "sleep", "smile", "snore"],
    }
    forms = "{a} {v}s|{a} doesn't {v}|{a} is a {n}|No {n} {v}s|If {a} {v}s, {b} {w}s|Everything that {v}s is a {m}"
    for _ in range(45):
        chosen = {
            key: word for keys, some in words.items() for key, word in zip(keys, draw.sample(some, 2), strict=True)
        }
        turn = conversation.say(draw.choice(forms.split("|")).format(**chosen))
        verdict = reasoner.prover.judge(told, turn.reading.eventful).verdict
        expected = {"entailment": ["quantity"], "contradiction": ["quality"], "neutral": []}[verdict]
        assert [each.maxim for each in turn.flags if each.maxim != "manner"] == expected, turn
        told += [turn.reading.eventful] * (verdict == "neutral")
    assert len(told) > 12


def test_transcripts(tmp_path):
    path, first = tmp_path / "talk.json", talk("Every dog is friendly. Rex purrs. Is Rex friendly?", PETS)
    first.save(path)
    again = talk("", PETS)
    assert [each.reply for each in again.replay(path)] == [each.reply for each in first.turns]
    assert [each.formula for each in again.ground] == [each.formula for each in first.ground]
    with pytest.raises(SemparseError, match="held in the world 'pets'"):
        talk("").replay(path)
    other = talk("Fido isn't friendly.", PETS)
    assert "is now rejected" in other.replay(path)[0].notes[-1] and len(other.turns) == 4
    path.write_text(path.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(SemparseError, match="version 2"):
        again.replay(path)
    path.write_text("my notes")
    with pytest.raises(SemparseError, match="not written over"):
        again.save(path)
    assert path.read_text() == "my notes"


def test_command(tmp_path, capsys):
    (tmp_path / "turns.txt").write_text("Zog is a wug. Is Zog happy?\nthe the\n:undo\n:grund\n")
    (tmp_path / "wugs.ax").write_text("all x.(wug(x) -> happy(x))\n")
    files = {"-i": "turns.txt", "--axioms": "wugs.ax", "--save": "saved.json"}
    options = [each for option, name in files.items() for each in (option, str(tmp_path / name))]
    assert run(["talk", "--json", *options], COMMANDS, pragmatics.LAYERS) == 1
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [each["status"] for each in records] == ["ok", "ok", "no-parse", "ok", "error"]
    assert (records[1]["answer"], records[3]["undone"]) == (True, 2)
    assert [each["said"] for each in json.loads((tmp_path / "saved.json").read_text())["turns"]] == ["Zog is a wug."]


def test_tables_answer_as_they_do_in_ask():
    turns = talk("Who wrote Dune? Ann likes Dune. Who likes Dune?", load_world("bookshop")).turns
    assert [each.answer for each in turns] == [["Frank Herbert"], None, ["ann"]]


def test_a_turn_that_could_not_be_checked_is_left_out_of_long_cases_with_a_note(monkeypatch):
    conversation = talk("Every dog barks.")
    with monkeypatch.context() as patched:
        patched.setattr(Prover, "judge", lambda *_: Judgement("unknown"))
        conversation.say("Ann sings.")
    names = "Rex Bob Bill Tom Kim Sue Mary John Paul Lucy Mark Fido Dan Eve Jack Kate Sam"
    for name in names.split():
        conversation.say(f"{name} is a dog.")
    turn = conversation.say("Does Rex bark?")
    assert (turn.answer, turn.notes) == (True, ('turn 2 "Ann sings" was left aside, as it could not be checked',))
    assert conversation.say("Does anything sing?").answer is True


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("The door is open. The door is closed.", "rejected"),
        ("Bill has never smoked. Has Bill stopped smoking?", "corrected"),
        ("Sue did not smoke. Sue has stopped smoking.", "rejected"),
    ],
)
def test_a_reading_with_a_strange_word_is_no_way_out(text, outcome):
    assert last(text).outcome == outcome


@pytest.mark.parametrize(
    ("text", "hints"),
    [
        ("Some students passed. Did all students pass?", ["No."]),
        ("Sue has three children. How many children does Sue have?", ["3."]),
        ("Sue has three children. Sue has four children. How many children does Sue have?", ["4."]),
        ("Some students passed. Did all teachers pass?", []),
    ],
)
def test_an_implicature_is_mentioned_where_it_would_answer(text, hints):
    assert [each.partition(" suggests: ")[2] for each in last(text).notes] == hints


def test_words_are_quoted_as_they_were_said():
    assert last("Bob's dog barks. Who barks?").answer == ["Bob's dog"]


def test_a_short_answer_needs_a_question():
    with pytest.raises(SemparseError, match="no question is waiting"):
        talk("Rex barks. Mary.")


def long_talk(text):
    """With no time limit in reach. The text's sentences come first."""
    conversation = pragmatics.Conversation(ENGLISH, timeout=600)
    names, verbs = ["Ann", "Bill", "Sue", "Tom", "Kim", "John"], ["sing", "dance", "smile", "laugh", "work", "travel"]
    for sentence in [*ENGLISH.sentences(text), *[f"{name} {verb}s." for name in names for verb in verbs]]:
        conversation.say(sentence)
    return conversation


def test_a_long_talk_that_runs_out_of_time_says_so(monkeypatch):
    conversation = long_talk("Rex is a dog. Every dog barks.")
    assert conversation.say("Who barks?").answer == ["rex"]
    monkeypatch.setattr(BeliefBase, "has_time", False)
    for question in "Who barks?", "Does Rex bark?":
        turn = conversation.say(question)
        assert (turn.answer, turn.notes) == (None, ("the time ran out, so something may have been missed",))


def test_a_turn_that_runs_out_of_time_still_rejects_a_contradiction(monkeypatch):
    conversation = long_talk("Rex is a dog. Every dog barks.")
    monkeypatch.setattr("pragmatics.conversation.conversation._TURN_SHARE", 0)
    assert conversation.say("Does Rex bark?").answer is None
    assert conversation.say("Rex doesn't bark.").outcome == "rejected"
    assert conversation.say("Rex doesn't sing.").outcome == "accepted"


def test_generics_answer_a_wh_question_in_a_long_talk():
    conversation = long_talk("Birds fly. Rex is a bird. Fido is a bird. Fido doesn't fly.")
    assert conversation.say("What flies?").answer == ["rex"]


def test_a_world_overrules_an_axiom_of_the_grammar():
    turn = last("Tom is in the garden or Zog sings. Does Zog sing?", PETS)  # its `in` is not transitive
    assert (turn.answer, turn.notes) == (True, ())


@pytest.mark.parametrize(
    ("text", "world", "reply"),
    [
        ("Is Tom a dog or a cat?", PETS, 'Yes: "Tom is a cat".'),
        ("Does Rex or Fido bark?", PETS, 'Yes: "Rex barks" and "Fido barks".'),
        ("Is John a dog or a cat?", PETS, "No."),
        ("Does every dog bark or purr?", PETS, "Yes."),
        ("Sue drank tea. Did Sue drink tea or coffee?", None, 'Yes: "Sue drank tea".'),
        ("Ann is rich or happy. Is Ann rich or happy?", None, "Yes, but I don't know which."),
    ],
)
def test_a_question_with_or_is_told_which(text, world, reply):
    assert last(text, world).reply == reply


def test_they_may_have_done_it_together_or_each():
    told = "Ann met Bill. They lifted a piano. It was red. "
    asked = "Did Ann lift a piano? Did Ann and Bill lift a piano? Was a piano red?"
    assert [turn.answer for turn in talk(told + asked).turns[3:]] == [None, True, True]
    assert last("John and Mary are people. They own a pet.", PETS).outcome == "accepted"


def test_only_the_last_five_questions_stay_open():
    asked = [f"Does Rex {verb}?" for verb in ("bark", "sleep", "swim", "run", "sing", "dance")]
    assert talk(" ".join(asked)).questions == asked[1:]


def test_names_differ_unless_the_talk_equates_them():
    assert last("Only Cicero sings. Does Tully sing?").answer is False
    assert last("Cicero is Tully. Only Cicero sings. Does Tully sing?").answer is True


def test_a_world_does_not_settle_how_something_was_done():
    assert [last(f"Does {name} bark loudly?", PETS).answer for name in ("Rex", "Tom")] == [None, False]


def test_another_conversation_is_not_saved_over(tmp_path, capsys):
    talk("Rex barks.").save(saved := tmp_path / "saved.json")
    before = saved.read_text()
    assert run(["talk", "Tom purrs.", f":save {saved}"], COMMANDS, pragmatics.LAYERS) == 1
    assert "holds another conversation" in capsys.readouterr().err
    assert saved.read_text() == before


def test_a_phrase_over_tables_is_a_request_though_it_could_be_a_statement():
    conversation = pragmatics.Conversation(ENGLISH, load_world("bookshop"))
    assert conversation.say("books sorted by rating").answer[0] == "A Winter Atlas"
    assert "Dune" not in conversation.say("Books published after 2000.").answer
    assert conversation.say("Mara Quill wrote Dune").outcome == "rejected"
    with pytest.raises(SemparseError, match=r"colour.*end it with a full stop"):
        conversation.say("books sorted by colour")
    assert not conversation.ground
    assert conversation.say("A man walked by the river.").outcome == "accepted"


def test_an_undeclared_reply_is_set_off_from_its_particulars():
    conversation = pragmatics.Conversation(load_grammar("textbook.cfg"), PETS)
    assert conversation.say("Rex barks").reply == "accepted"
    assert conversation.say("Tom barks").reply.startswith("rejected: it is false")
