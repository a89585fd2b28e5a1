"""A `KnowledgeBase` that is told a text in several parts."""

import pytest

import pragmatics
from semparse import KnowledgeBase, Reasoner, SemparseError, load_grammar
from semparse.api.interpretation import DiscourseInterpreter

REASONER, UNREAD = Reasoner(load_grammar(), layers=pragmatics.LAYERS), "The of barks the."


def test_an_unread_sentence_takes_no_earlier_one_in_its_words_with_it():
    known = KnowledgeBase(REASONER)
    assert known.tell("Ann is a doctor. She sings.") == []
    assert known.tell(f"{UNREAD} She sings.") == [UNREAD, "She sings."]
    assert known.statements == ("Ann is a doctor.", "She sings.")
    assert known.ask("Ann sings").verdict == "entailment"


def test_a_gap_outlasts_the_call_and_a_retraction():
    known = KnowledgeBase(REASONER)
    known.tell(f"Rex barks. Ann is a doctor. {UNREAD}")
    assert known.tell("She sings.") == ["She sings."]
    known.retract("Rex barks.")
    with pytest.raises(SemparseError, match="a sentence that was left out"):
        known.ask("She is a doctor")
    assert known.tell("Mary dances. She smiles.") == []
    assert known.ask("Mary smiles").verdict == "entailment"


def test_each_sentence_is_read_once(monkeypatch):
    known, read, readings = KnowledgeBase(REASONER), [], DiscourseInterpreter._readings

    def counted(self, parse, earlier):
        read.extend(parse.tokens[:1] if parse else ())
        return readings(self, parse, earlier)

    monkeypatch.setattr(DiscourseInterpreter, "_readings", counted)
    known.tell(f"Rex barks. {UNREAD} Ann sings.")
    known.tell("Tom purrs.")
    known.ask("Fido sleeps")
    assert read == ["Rex", "Ann", "Tom", "Fido"]
