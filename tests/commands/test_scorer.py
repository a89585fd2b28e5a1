"""Open text through the command line: confidence, partial readings, running text, and learning a scorer."""

from dataclasses import replace
from pathlib import Path

import pytest

from semparse import Grammar, Reasoner, SemparseError, load_grammar
from semparse.chart.scoring.model import read_scorer

LONG = "The committee that the mayor appointed has published a long report on the state of the roads in the city"
ROWS = ["dogs NNS 2 nsubj", "chase VBP 0 root", "cats NNS 2 obj"], ["cats NNS 2 nsubj", "sleep VBP 0 root"]
TREEBANK = "".join(
    "".join("{}\t{}\t_\t_\t{}\t_\t{}\t{}\t_\t_\n".format(at, *row.split()) for at, row in enumerate(rows, 1)) + "\n"
    for rows in ROWS * 100
)
GRAMMARS = {
    "g.cfg": "S -> N VP {$2($1)}\nVP -> V N {$1($2)} | 'sleep' {sleep}\nV -> 'chase' {\\y x.chase(x,y)}\n"
    "N -> 'dogs' {dogs} | 'cats' {cats}\n",
    "g.ccg": ":- S, N\ndogs => N {dogs}\ncats => N {cats}\nsleep => S\\N {sleep}\n"
    "chase => (S\\N)/N {\\y x.chase(x,y)}\n",
}


@pytest.mark.parametrize(
    ("sentence", "status", "said"),
    [
        ("Every dog barks", "ok", "bark(x)"),
        ("A small dog barks loudly", "ok", "loudly(e)"),
        ("Evry dog barks", "ok", "all x.(dog(x) -> bark(x))"),
        (LONG, "ok", "appoint("),
        ("Ann wrote a letter ¶ ¶ to the bank", "partial", "write("),
        ("The dogs barks", "no-parse", ""),
        ("The old dogs in the garden barks loudly", "no-parse", ""),
    ],
)
def test_statuses(semparse, sentence, status, said):
    ran = semparse("parse", "--json", sentence)
    (record,) = ran.records
    assert (record["status"], ran.status) == (status, int(status != "ok"))
    assert said in "".join(each["formula"] for each in record["readings"])
    assert 0 < record["confidence"] < 1 if said else "confidence" not in record


def test_nothing_else_rests_on_a_partial_reading(semparse):
    sentence = "Ann wrote a letter ) to the bank ("
    assert semparse("parse", "--json", sentence).records[0]["fragments"]
    assert semparse("parse", "--json", "--count", sentence).records[0]["status"] in ("no-parse", "unknown-word")
    with pytest.raises(SemparseError):
        Reasoner(load_grammar("english")).entail([sentence], "Ann wrote a letter")


def test_a_count_is_exact_under_a_scorer():
    scored = load_grammar("english")
    plain = Grammar(replace(scored.rules, scorer=None))
    longer = f"{LONG} where my old friend lives today"
    assert scored.parse(longer).count == plain.parse(longer).count > 1


def test_running_text_has_a_record_for_each_sentence_and_its_pronouns_resolved(semparse):
    Path("text").write_text('Ann met Bill in the U.S. He\nthanked her. "Rex barks!"\n\nHe left.\n')
    records = semparse("parse", "--json", "--text", "-i", "text").records
    assert [each["sentence"] for each in records] == [
        "Ann met Bill in the U.S.",
        "He thanked her.",
        '"Rex barks!"',
        "He left.",
    ]
    assert [each["readings"][0]["formula"] for each in records[1::2]] == [
        "thank(bill,ann)",
        "leave(iota x.(mentioned(x) & male(x)))",
    ]


@pytest.mark.parametrize("name", GRAMMARS)
@pytest.mark.parametrize("network", [["--network", "english"], ["--epochs", 2]], ids=["kept", "trained"])
def test_a_scorer_is_learnt_for_any_grammar(semparse, name, network):
    if "--epochs" in network:
        pytest.importorskip("torch")
    Path(name).write_text(GRAMMARS[name])
    Path("t.conllu").write_text(TREEBANK)
    assert semparse("learn", "scorer", "t.conllu", "-g", name, "-o", "s.npz", *network).status == 0
    Path(name).write_text(GRAMMARS[name] + "%scorer s.npz\n")
    whole, broken = semparse(
        "parse", "--json", "-g", name, "dogs chase cats", "dogs chase cats cats sleep dogs"
    ).records
    assert (whole["status"], whole["readings"][0]["formula"]) == ("ok", "chase(dogs,cats)")
    assert broken["status"] == "partial"


def test_loose_rules_apply_only_under_a_scorer(semparse):
    Path("t.conllu").write_text(TREEBANK)
    Path("more.cfg").write_text("S -> N N V {$3($1)($2)}\n")
    Path("g.cfg").write_text(GRAMMARS["g.cfg"] + "%loose more.cfg\n")
    assert not load_grammar("g.cfg").parse("cats dogs chase")
    assert load_grammar("g.cfg").loose.parse("cats dogs chase")
    assert semparse("learn", "scorer", "t.conllu", "-g", "g.cfg", "-o", "s.npz", "--network", "english").status == 0
    Path("g.cfg").write_text(GRAMMARS["g.cfg"] + "%loose more.cfg\n%scorer s.npz\n")
    (record,) = semparse("parse", "--json", "-g", "g.cfg", "cats dogs chase").records
    assert (record["readings"][0]["formula"], record.get("fragments", [])) == ("chase(dogs,cats)", [])


@pytest.mark.parametrize("code", ["ann@example.org", "https://example.org/a?b=1", "notes.txt", "#linguistics"])
def test_an_address_is_one_name(semparse, code):
    (record,) = semparse("parse", "--json", f"The students copied {code} yesterday.").records
    assert f"'{code}'" in record["readings"][0]["formula"]


def test_a_phrase_is_said_to_be_no_sentence(semparse):
    (record,) = semparse("parse", "--json", "A great place.").records
    assert (record["status"], record["message"]) == ("partial", "partial: this is a phrase, not a sentence")


def test_a_file_that_is_no_scorer_is_named(semparse):
    Path("s.npz").write_text("PK")
    Path("g.cfg").write_text("S -> 'a'\n%scorer s.npz")
    assert "s.npz is not a scorer" in semparse("parse", "--json", "-g", "g.cfg", "a").out


def test_a_scorer_reads_an_encoder_from_a_folder(semparse):
    transformers = pytest.importorskip("transformers")
    Path("tiny").mkdir()
    Path("tiny/vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ndog\ncat\n##s\nchase\nsleep\n")
    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 1, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=10, **sizes)).save_pretrained("tiny")
    Path("g.cfg").write_text(GRAMMARS["g.cfg"])
    Path("t.conllu").write_text(TREEBANK)
    learn = "learn", "scorer", "t.conllu", "-g", "g.cfg", "-o", "s.npz", "--epochs", 2, "--encoder"
    assert "cannot load the encoder" in semparse(*learn, Path.cwd()).err
    assert semparse(*learn, "tiny").status == 0
    assert read_scorer(Path("s.npz").resolve()).weights["input0"].shape[1] == 128 + 8
    Path("g.cfg").write_text(GRAMMARS["g.cfg"] + "%scorer s.npz\n")
    assert semparse("parse", "--json", "-g", "g.cfg", "dogs chase cats").records[0]["confidence"] > 0


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ('Ann said "I sing"', "say(ann,sing(quoted_speaker))"),
        ("Ann said “you see me”", "say(ann,see(quoted_hearer,quoted_speaker))"),
        ("I said 'we don't sing'", "say(speaker,-sing(quoted_speakers))"),
        ('I love you," Ann told me.', "tell(ann,speaker,love(quoted_speaker,quoted_hearer))"),
        ('Ann asked, "Who sings?"', r"ask(ann,\x.sing(x))"),
        ('"I sing."', "sing(speaker)"),
        ('I like the "best" and you like me', "like(hearer,speaker)"),
        ("Ann saw Bill,Sue and me", "see(ann,sue) & see(ann,speaker)"),
        ("Almost half of the children sang", r"almost(((2 * count(\y.(child(y) & sing(y))))"),
    ],
)
def test_marks_as_people_type_them(semparse, sentence, formula):
    assert formula in semparse("parse", "--json", sentence).records[0]["readings"][0]["formula"]


def test_parse_does_not_stand_by_a_reading_that_is_objected_to(semparse):
    ran = semparse("parse", "--json", "Ann hurt himself")
    assert (ran.status, ran.records[0]["status"]) == (1, "partial")
    assert ran.records[0]["message"] == 'partial: "himself" does not agree with "Ann"'


def test_an_abbreviation_or_a_stop_in_a_quotation_ends_no_sentence_but_an_item_of_a_list_does(semparse):
    Path("text").write_text('Ann left on Jan. 5. "I sang. It rained," she said. We need:\n- two eggs\n2. no milk\n')
    records = semparse("parse", "--json", "--text", "-i", "text").records
    assert [each["sentence"] for each in records] == [
        "Ann left on Jan. 5.",
        '"I sang. It rained," she said.',
        "We need:",
        "two eggs",
        "no milk",
    ]
    assert records[1]["readings"][0]["formula"].startswith("say(ann,(sing(quoted_speaker) & rain(")


def test_the_second_sentence_of_a_quotation_is_not_asserted(semparse):
    record = semparse("parse", "--json", 'Ann wrote: "The house is cold. Nothing works."').records[0]
    assert record["readings"][0]["formula"] == "write(ann,(cold(iota x.house(x)) & -exists x.work(x)))"


def test_a_sentence_of_guessed_words_alone_is_not_ok(semparse):
    assert semparse("parse", "--json", "这是一个句子。").records[0]["status"] != "ok"


def test_it_is_sooner_a_thing_than_someone_of_unknown_name(semparse):
    records = semparse("parse", "--json", "Smith bought a laptop. It broke.").records
    assert records[1]["readings"][0]["resolutions"][0]["antecedent"] == "a laptop"


def test_clauses_side_by_side_keep_their_order_for_pronouns(semparse):
    record = semparse("parse", "--json", "Ann bought a car, she loves it very much.").records[0]
    assert [each["antecedent"] for each in record["readings"][0]["resolutions"]] == ["Ann", "a car"]


@pytest.mark.parametrize("network", ["english", "none"])
def test_a_treebank_grammar_names_its_scorer_which_sees_what_the_rules_cannot(semparse, network):
    pytest.importorskip("torch")
    high = "(S (NP (N we)) (VP (V eat) (NP (N rice)) (PP (P with) (NP (N forks)))))"
    low = "(S (NP (N we)) (VP (V eat) (NP (NP (N rice)) (PP (P with) (NP (N beans))))))"
    Path("bank").write_text(f"{high}\n{low}\n" * 20)
    learnt = semparse("learn", "treebank", "bank", "--scorer", "--network", network, "--epochs", 120, "-o", "g.pcfg")
    assert learnt.status == 0 and "%scorer spans 'g.npz'" in Path("g.pcfg").read_text()
    records = semparse("parse", "--json", "-g", "g.pcfg", "we eat rice with forks", "we eat rice with beans").records
    assert [each["parses"][0]["tree"] for each in records] == [high, low]


def test_a_whole_parse_has_no_later_reading_with_fragments(semparse):
    record = semparse("parse", "--json", "-n", "8", "What barks seen by the Mary?").records[0]
    assert record["status"] == "ok" and len(record["readings"]) > 1
    assert not [each for each in record["readings"] if "fragment" in each["formula"]]
