import pytest

import pragmatics
from semparse import Reasoner, SemparseError, load_grammar

ENGLISH = load_grammar()
REASONER = Reasoner(ENGLISH, layers=pragmatics.LAYERS)


def last(*sentences):
    conversation = pragmatics.Conversation(ENGLISH)
    return [conversation.say(each) for each in sentences][-1]


@pytest.mark.parametrize(
    ("premises", "hypothesis", "verdict"),
    [
        ("Bill didn't laugh. Then he laughed.", "Bill laughed", "entailment"),
        ("Bill didn't laugh. Then he laughed.", "Bill never laughed", "neutral"),
        ("A girl didn't laugh. Then she laughed.", "A girl laughed", "entailment"),
        ("Bill didn't laugh. Then Sue sang.", "Bill didn't laugh", "entailment"),
        ("Sue didn't sing. Bill didn't laugh. Then he laughed.", "Sue sang", "contradiction"),
    ],
)
def test_then_confines_a_denial_to_the_time_before(premises, hypothesis, verdict):
    assert REASONER.entail(premises, hypothesis).verdict == verdict


def test_a_denial_with_no_sequel_is_of_all_the_past():
    with pytest.raises(SemparseError, match="inconsistent"):
        REASONER.entail("Bill didn't laugh. He laughed.", "Sue sang")


@pytest.mark.parametrize("date", ["at 9 am", "on Friday", "in 1987", "two days ago", "last week"])
def test_when_is_answered_in_the_words_that_were_said(date):
    turn = last(f"Bill sang {date}", "Sue sang in 1950", "When did Bill sing?")
    assert turn.reply == f"{date[0].upper()}{date[1:]}."


def test_a_denied_date_is_no_answer():
    assert last("Bill didn't sing on Friday", "When did Bill sing?").answer is None


def test_a_gerund_that_is_a_noun_too_keeps_its_presupposition():
    assert last("Sue has never danced", "Has Sue stopped dancing?").outcome == "corrected"
    assert last("Sue has never smoked", "Has Sue stopped smoking?").outcome == "corrected"
    assert (
        next(ENGLISH.parse("Sue is a nurse, and she quit smoking", partial=True).readings()).formula.args[1].name
        == "presup"
    )


@pytest.mark.parametrize(
    ("told", "answer"),
    [
        (("Ann didn't sing", "Then she sang", "Did Ann sing?"), True),
        (("The dog didn't bark", "Then it barked", "Did the dog bark?"), True),
        (("Ann didn't sing", "Then Bill danced", "Did Ann sing?"), False),
    ],
)
def test_then_confines_a_denial_in_talk_too(told, answer):
    assert last(*told).answer is answer


@pytest.mark.parametrize(
    ("premises", "hypothesis", "verdict"),
    [
        ("Ann will build a house.", "There is a house", "neutral"),
        ("Two houses will be built.", "There is a house", "neutral"),
        ("Ann is going to have a baby. It will be happy.", "There is a baby", "neutral"),
        ("There is no house.", "Ann will build a house", "neutral"),
        ("There is no house. Ann will build a house.", "Ann will build a building", "entailment"),
        ("There is no house. Ann won't build a house.", "Ann will build a house", "contradiction"),
        ("Ann built a house.", "There is a house", "entailment"),
        ("A man who sang will dance.", "There is a man", "entailment"),
        ("Every baker is a pilot. A baker will sing.", "A pilot will sing", "entailment"),
    ],
)
def test_what_is_only_in_future_events_need_not_exist_yet(premises, hypothesis, verdict):
    assert REASONER.entail(premises, hypothesis).verdict == verdict
