"""Reasoning from text: WordNet, readings that agree, partial verdicts, explanations and the knowledge base."""

import pickle
import zipfile
from random import Random

import numpy as np
import pytest

import pragmatics
from semparse import KnowledgeBase, Reasoner, SemparseError, load_grammar
from semparse.chart.scoring import encoder
from semparse.inference import InconsistentError, wordnet
from semparse.inference.wordnet import WordNet
from semparse.semantics import agreement

ENGLISH = load_grammar("english")
# A synset's words, and its pointers to others by their first word. The first synset of a word is its first sense.
SYNSETS = {
    "noun": [
        ("person", ""), ("canine", ""), ("hound", "@canine"), ("mastiff", "@hound"), ("rascal hound", "@person"),
        ("settee divan", ""), ("juggler", "@person +juggle"),
    ],
    "verb": [("sleep", ""), ("snore", "*sleep"), ("juggle", ""), ("clean", ""), ("scrub", "@clean")],
    "adj": [("opaque", "!limpid"), ("limpid", "!opaque"), ("murky", "&opaque")],
    "adv": [("seldom", "")],
}  # fmt: skip


def write_wordnet(folder):
    rows = [(file, words.split(), pointers.split()) for file, some in SYNSETS.items() for words, pointers in some]
    letters = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
    places = {words[0]: (letters[file], 200 * at) for at, (file, words, _) in enumerate(rows)}
    for name, pos in letters.items():
        data, index = "", {}
        for file, words, pointers in rows:
            links = [f"{it[0]} {places[it[1:]][1]:08} {places[it[1:]][0]} 0000" for it in pointers]
            kind = "s" if pointers[:1] == ["&opaque"] else pos
            line = (
                f"{len(data):08} 00 {kind} {len(words):02x} {' 0 '.join(words)} 0 {len(links):03} {' '.join(links)} |"
            )
            for word in words if file == name else ():
                index.setdefault(word, []).append(f"{len(data):08}")
            data += line.ljust(199) + "\n"
        (folder / f"data.{name}").write_text(data, newline="\n")
        lines = [f"{word} {pos} {len(at)} 0 {len(at)} 0 {' '.join(at)}\n" for word, at in sorted(index.items())]
        (folder / f"index.{name}").write_text("  1 A licence.\n" + "".join(lines), newline="\n")
    (folder / "cntlist.rev").write_text("hound%1:05:00:: 1 40\n", newline="\n")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_wordnet(tmp_path_factory.mktemp("wordnet"))


@pytest.fixture(scope="module")
def reasoner(folder):
    return Reasoner(ENGLISH, folder, layers=pragmatics.LAYERS)


@pytest.mark.parametrize(
    ("premises", "hypothesis", "verdict"),
    [
        ("Rex is a mastiff", "Rex is a canine", "entailment"),
        ("No canine purrs", "No mastiff purrs", "entailment"),
        ("Rex is a canine", "Rex is a mastiff", "neutral"),
        ("A hound barked", "A person barked", "neutral"),  # by a rare sense only
        ("Ann bought a divan", "Ann bought a settee", "entailment"),
        ("Ann scrubbed the floor", "Ann cleaned the floor", "entailment"),
        ("Rex was snoring", "Rex was sleeping", "entailment"),
        ("The pond is murky", "The pond is limpid", "contradiction"),
        ("An opaque and limpid gem fell", "A gem fell", "entailment"),
        ("Ann is a juggler", "Ann juggles", "entailment"),
        ("Ann juggles", "Ann is a juggler", "neutral"),
        # defaults
        ("Everyone sings", "Priyanka sings", "entailment"),
        ("Everyone sings. Zembla is a country.", "Zembla sings", "neutral"),
        ("Donald Quill is a poet", "Quill is a poet", "entailment"),
        ("Donald Quill is a poet. Mary Quill is a spy.", "Quill is a poet", "neutral"),
        ("Ann emptied a bucket made of plastic", "Ann emptied a plastic bucket", "entailment"),
        ("Ann bought baby oil", "Ann bought oil made from babies", "neutral"),
        ("Ann drank a glass of wine", "Ann drank a wine glass", "neutral"),
        ("A man with a woman entered", "A man has a woman", "neutral"),
        ("George Quill is a poet. Quill is a city.", "George Quill is a city", "neutral"),
        ("Bill Quill met Quill", "Bill Quill met himself", "neutral"),
        ("Ann emptied a plastic bucket", "Ann emptied a bucket made of tin", "neutral"),
        ("Ann saw a mastiff show", "Ann saw a hound show", "entailment"),
        ("Ann saw a hound show", "Ann saw a mastiff show", "neutral"),
        ("Ann owns a guard dog", "Ann owns a dog that bit a guard", "neutral"),
        ("Everyone is asleep", "Paris is asleep", "neutral"),
        ("Victoria Station is big", "Victoria is big", "neutral"),
        ("Ann ran a company", "Ann moved a company", "neutral"),
        ("Most old pilots are Danish", "There are old pilots who are Danish", "entailment"),
        ("Ann has no dog", "Ann has no dog in her garden", "entailment"),
        ("Ann has a dog", "Ann has a dog in her garden", "neutral"),
        ("Ann met Clay. Clay is a singer.", "Ann met a singer", "entailment"),
        ("A big green ball rolled", "A ball that is big rolled", "entailment"),
        ("Jumbo is a small elephant", "Jumbo is small", "neutral"),
        ("Every plane with a bar is old. Bo is a plane. Bo has a bar.", "Bo is old", "entailment"),
        ("Ann has a dog", "Ann is with a dog", "neutral"),
        ("Ann was a poet who sang in Rome", "Ann sang in Rome", "entailment"),
        ("Ann was a pilot. Ann won a race.", "A pilot won a race", "neutral"),
        ("Ann was a pilot. Ann sings.", "A pilot sings", "neutral"),
        ("Ann was a pilot", "There is a pilot", "neutral"),
        ("If a horse trips, it falls. Rex is a horse. Rex tripped.", "Rex fell", "entailment"),
        ("Everyone who applies will win. Ann applied.", "Ann won", "neutral"),
        ("Everyone who lives here is happy. Ann lived here.", "Ann is happy", "neutral"),
        ("If you smoke, then you cough. Ann smokes.", "Ann coughs", "entailment"),
        (
            "All buildings in Kent are old. All buildings that Ann owns are in Kent. Ann owns Zembla.",
            "Zembla is old",
            "entailment",
        ),
        ("All animals that bark bite. All animals that bite growl. Ann barks.", "Ann growls", "neutral"),
        (
            "All animals that bark bite. All animals that bite growl. Zip is a vixen. Zip barks.",
            "Zip growls",
            "neutral",
        ),
        ("All animals that bark bite. Zip barks.", "Zip bites", "neutral"),
        ("All members in Kent pay. All members in Essex vote. Zip is in Kent.", "Zip pays", "neutral"),
        # hyphens
        ("Ann sells gluten-free bread", "Ann sells free bread", "neutral"),
        ("Ann has a two-year-old son", "Ann has an old son", "neutral"),
        ("Ann took a short-distance flight", "Ann took a short flight", "neutral"),
        ("Ann has a dark-blue car", "Ann has a blue car", "entailment"),
        # monotonicity
        ("Ann rarely eats fish", "Ann rarely eats raw fish", "entailment"),
        ("Ann often eats raw fish", "Ann often eats fish", "entailment"),
        ("Ann often eats fish", "Ann often eats raw fish", "neutral"),
        ("Ann often sings and Ann often dances", "Ann often sings and dances", "neutral"),
        ("Ann left without a coat", "Ann left without a warm coat", "entailment"),
        ("If Ann owns any canine, she is happy", "If Ann owns a mastiff, she is happy", "entailment"),
        ("Ann is taller than any canine", "Ann is taller than any mastiff", "entailment"),
        ("Ann is taller than any mastiff", "Ann is taller than any canine", "neutral"),
        # generics
        ("Birds fly. Penguins are birds. Penguins don't fly. Opus is a penguin.", "Opus flies", "contradiction"),
        ("Monks are poets. Sailors are not poets. Bo is a monk. Bo is a sailor.", "Bo is a poet", "neutral"),
        ("Dogs that bark bite. Rex is a dog. Rex barks.", "Rex bites", "entailment"),
        # words of unknown class
        ("Ann burnished a vase", "There is a vase", "unknown"),
        ("Ann burnished a red vase", "Ann burnished a vase", "entailment"),
        ("Ann bought and burnished a vase", "There is a vase", "entailment"),
        ("Ann is a zorbish doctor", "Ann is a doctor", "unknown"),
    ],
)
def test_verdicts(reasoner, premises, hypothesis, verdict):
    assert reasoner.entail(premises, hypothesis).verdict == verdict


def test_the_grounds_name_the_senses(reasoner):
    (axiom,) = pickle.loads(pickle.dumps(reasoner)).entail("Rex is a mastiff", "Rex is a canine").grounds.axioms
    assert axiom.lines == ["WordNet: mastiff.n.1 ⊑ canine.n.1"]


def test_wordnet_is_found_in_nltk_s_archive_or_the_message_says_how_to_get_it(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(wordnet, "_usual_places", lambda: [tmp_path / "wordnet.zip"])
    with pytest.raises(SemparseError, match="wordnet-base"):
        Reasoner(axioms="wordnet")
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"wordnet/{path.name}")
    assert Reasoner(axioms="wordnet").entails("mastiff(rex)", "canine(rex)")


def test_the_search_of_a_sorted_file_agrees_with_a_scan():
    random = Random(0)
    for _ in range(300):
        lines = sorted(bytes(random.choices(b"ab ", k=random.randint(1, 4))) for _ in range(random.randint(0, 9)))
        prefix, text = bytes(random.choices(b"ab", k=random.randint(1, 2))), b"".join(it + b"\n" for it in lines)
        assert list(wordnet._lines(text, prefix)) == [each for each in lines if each.startswith(prefix)]


def test_the_installed_wordnet():
    if not any(map(WordNet.at, wordnet._usual_places())):
        pytest.skip("no WordNet is installed")
    english = Reasoner(ENGLISH, "wordnet", grammar_axioms=False)
    assert english.entail("A sparrow trudged", "A bird walked").verdict == "entailment"
    assert english.entail("Ann ran a firm", "Ann moved a firm").verdict == "neutral"
    assert english.entail([], "Lyon is in Europe").verdict == "entailment"
    assert english.entail("Ann lives in Paris, Texas", "Paris is in Europe").verdict == "neutral"
    assert english.entail("Florence sings", "Florence is in Italy").verdict == "neutral"
    assert english.entail("A dog barked", "A woman barked").verdict == "neutral"


def test_embeddings_vouch_for_a_rare_sense(folder, monkeypatch):
    vectors = {"hound": [1.0, 0.0], "person": [0.9, 0.1]}
    monkeypatch.setattr(
        encoder, "pretrained", lambda _: lambda words: np.array([vectors.get(words[0], [0, 1]), [0, 0]])
    )
    judgement = Reasoner(ENGLISH, [folder, "embeddings:near"]).entail("A hound barked", "A person barked")
    assert [each.lines for each in judgement.grounds.axioms] == [["WordNet and embeddings: hound.n.2 ⊑ person.n.1"]]
    vectors["person"] = [0.1, 0.9]
    assert (
        Reasoner(ENGLISH, [folder, "embeddings:far"]).entail("A hound barked", "A person barked").verdict == "neutral"
    )


def test_real_embeddings():
    pytest.importorskip("transformers", reason="the neural extra is not installed")
    try:
        english = Reasoner(ENGLISH, "embeddings")
    except SemparseError as error:
        pytest.skip(str(error))
    assert english.entail("Ann bought a ball", "Ann bought a toy").verdict == "entailment"
    assert english.entail("A pig squealed", "A person squealed").verdict == "neutral"


def test_a_phrase_that_recurs_gets_one_analysis(reasoner, monkeypatch):
    texts = "Ann fed no dog in the garden", "Ann didn't feed a dog in the garden"
    assert reasoner.entail(*texts).verdict == "entailment"
    monkeypatch.setattr(agreement, "_LINK", 0)
    assert reasoner.entail(*texts).verdict == "neutral"


def test_each_step_of_a_proof_follows_from_what_it_cites():
    logic, random, chains = Reasoner(), Random(0), 0
    for _ in range(60):
        words = random.sample(["dog", "pet", "tame", "fed", "old"], 5)
        signs = [random.choice(["", "-"]) + word for word in words]
        shapes = ["all x.({}(x) -> {}(x))", "-{}(rex) | {}(rex)", "-exists x.({}(x) & -{}(x))"]
        premises = [random.choice(shapes).format(*signs[at : at + 2]) for at in range(4)] + [f"{signs[0]}(rex)"]
        random.shuffle(premises)
        argument, judgement = logic.decide(premises, goal := f"{signs[-1]}(rex)")
        known = {f"premise {at}": each for at, each in enumerate(premises, 1)}
        for at, (formula, by, _) in enumerate(steps := logic.explain(argument, judgement).steps, 1):
            assert logic.entails([known[each] for each in by], formula or goal)
            known[f"step {at}"] = formula
        chains += len(steps) > 3
    assert chains == 60


def test_a_knowledge_base(reasoner):
    known = KnowledgeBase(reasoner)
    assert known.tell("Every canine barks. The of barks the. Rex is a mastiff.") == ["The of barks the."]
    assert known.ask("Does Rex bark?").verdict == "entailment"
    assert "step 1: canine(rex), by axiom 1 and premise 2" in known.why("Rex barks")
    assert 'All of it follows but "loudly"' in known.why("Rex barks loudly")
    with pytest.raises(InconsistentError):
        known.tell("Tom purrs. Rex doesn't bark.")
    assert len(known.statements) == 2
    known.retract("Rex is a mastiff.")
    assert "It would follow given canine(rex)" in known.why("Rex barks")
    with pytest.raises(SemparseError, match="was not told"):
        known.retract("Rex is a mastiff.")


def test_a_middle_initial_ends_no_sentence():
    sentences = ["Ann J. Land sang.", "Bill took Route B.", "It was long."]
    assert ENGLISH.sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("noun", ["processor", "warship", "bottler"])
def test_a_regular_noun_that_the_dictionary_lacks_is_not_repaired(noun):
    assert not ENGLISH.parse(f"Ann saw the {noun}s").repairs


@pytest.mark.parametrize(
    ("premises", "hypothesis"),
    [
        ("The man hit a man.", "The man hit himself."),
        ("The cat sleeps. Ann owns a black cat.", "A black cat sleeps."),
        ("Ann feeds the animal. Bill owns a dog. Tom feeds an animal.", "Tom feeds a dog."),
    ],
)
def test_a_later_indefinite_takes_away_the_uniqueness_of_a_description(premises, hypothesis):
    assert Reasoner(ENGLISH, layers=pragmatics.LAYERS).entail(premises, hypothesis).verdict == "neutral"


def test_an_entailment_says_when_it_needs_a_description_to_be_unique():
    reasoner = Reasoner(ENGLISH, layers=pragmatics.LAYERS)
    needing, plain = (reasoner.entail("The dog barks. Rex is a dog.", each) for each in ("Rex barks.", "A dog barks."))
    assert (needing.verdict, needing.defeasible) == ("entailment", True)
    assert "only one thing" in needing.note
    assert (plain.verdict, plain.defeasible, plain.note) == ("entailment", False, "")
