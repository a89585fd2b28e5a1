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
