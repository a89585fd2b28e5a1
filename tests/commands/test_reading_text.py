"""`entail` and `talk` on text that they can read only in part."""


def test_a_premise_with_no_parse_leaves_only_a_proof_standing(semparse):
    premises = ["-p", "Every dog barks", "The of barks the.", "Rex is a dog"]
    (proved,) = semparse("entail", "--json", *premises, "Rex barks").records
    assert (proved["status"], proved["verdict"]) == ("partial", "entailment") and "premise 2" in proved["message"]
    (left,) = semparse("entail", "--json", *premises, "Rex bites").records
    assert (left["status"], left["verdict"]) == ("no-parse", None)


def test_talk_answers_from_a_text(semparse, tmp_path):
    (tmp_path / "story.txt").write_text(
        "Doctors work. Ann is a\ndoctor.\n\nThe of barks the. Bill is a doctor. He doesn't work."
    )
    ran = semparse("talk", "--json", "--text", str(tmp_path / "story.txt"), "Does Ann work?", "Who works?")
    assert [each["answer"] for each in ran.records] == [True, ["ann"]] and "was left out" in ran.err


def test_no_pronoun_looks_past_a_sentence_that_was_not_read(semparse, tmp_path):
    (tmp_path / "story.txt").write_text(text := "Ann sings. The of Sue the. She dances. Bill runs. He swims.")
    ran = semparse("entail", "--json", "-p", text, "--", "Ann dances", "Bill swims")
    assert [each["verdict"] for each in ran.records] == [None, "entailment"]
    ran = semparse("talk", "--json", "--text", str(tmp_path / "story.txt"), "Does Ann dance?", "Does Bill swim?")
    assert [each["answer"] for each in ran.records] == [None, True]
