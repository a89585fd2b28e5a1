import gzip
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

from semparse import SemparseError
from semparse.learn.dependencies import read_dependencies, read_tagged
from semparse.learn.tagger import learn_tagger
from semparse.tagging import WordTagger
from semparse.tagging.crf import encode, fit_crf
from semparse.tagging.linear_chain import viterbi
from semparse.tagging.words import window_features

MODELS = ["hmm", "memm", "crf"]
TAGGED = [
    [tuple(word.split("/")) for word in sentence.split()]
    for sentence in ["the/D dog/N barks/V ./P", "the/D barks/N do/V n't/A stop/V", "a/D cat/N walks/V ./P"] * 3
]


def line(number, word="w", tag="X", head=0, misc="_"):
    return f"{number}\t{word}\t_\t{tag}\t{tag.lower()}\t_\t{head}\tdep\t_\t{misc}\n"


@pytest.fixture
def treebank(semparse):
    text = "\n".join("".join(line(at, *word) for at, word in enumerate(each, 1)) for each in TAGGED)
    Path("t.conllu").write_text(text)
    return "t.conllu"


@pytest.mark.parametrize("local", [False, True])
def test_viterbi_against_every_sequence(local):
    def total(path):
        steps = [transitions[before] + row for before, row in zip(path, scores[1:], strict=False)]
        norm = sum(np.log(np.exp(step).sum()) for step in steps) if local else 0
        return scores[range(len(path)), path].sum() + sum(transitions[pair] for pair in pairwise(path)) - norm

    random = np.random.default_rng(0)
    for length in [1, 2, 3, 4] * 5:
        scores, transitions = random.normal(size=(length, 3)), 2 * random.normal(size=(3, 3))
        assert tuple(viterbi(scores, transitions, local)) == max(product(range(3), repeat=length), key=total)


@pytest.mark.parametrize("model", MODELS)
def test_learn_then_tag(model, treebank, semparse):
    assert semparse("learn", "tagger", treebank, "--model", model, "-o", "m").status == 0
    ran = semparse("tag", "m", "The zorb barks.", "the barks don’t stop", "", "--json")
    assert [each["tags"] for each in ran.records] == [list("DNVP"), list("DNVAV"), []]
    Path("in.jsonl").write_text('{"sentence": "a dog."}\n{}\n')
    ran = semparse("tag", "m", "-i", "in.jsonl", "--tokens", "--json")
    assert [(each["status"], each["tokens"]) for each in ran.records] == [("ok", ["a", "dog."]), ("error", [])]
    assert semparse("tag", "m", "a dog walks").out == "a/D dog/N walks/V\n"
    assert "'acts train'" in semparse("acts", "tag", "m", "m").err


@pytest.mark.parametrize("model", MODELS)
def test_a_name_never_begins_inside(model):
    tagger = learn_tagger([[("in", "O"), ("New", "B-LOC"), ("York", "I-LOC")]] * 20, model)
    for words in product(["in", "New", "York"], repeat=3):
        assert ("O", "I-LOC") not in pairwise(["O", *tagger.tag(words)])


def test_the_features_that_model_files_name():
    """If this fails, stored models no longer fit: raise the version."""
    names = "form Dogs,word dogs,word dog,shape Xxx,tags NNS VBZ,suffix s,suffix gs,suffix ogs,prefix do,prefix dog,<s>"
    assert (WordTagger.VERSION, next(window_features(["Dogs"]))[:11]) == (1, names.split(","))


@pytest.mark.parametrize(
    ("column", "tags"), [("upos", "X Y"), ("XPOS", "x y"), ("5", "x y"), ("ner", "B-PER O"), ("11", "O B-LOC")]
)
def test_columns(column, tags, tmp_path):
    rows = [line("1-2"), line(1, misc="A=b|NER=B-PER\t_"), line("1.1"), line(2, tag="Y", misc="_\tB-LOC")]
    (path := tmp_path / "t.gz").write_bytes(gzip.compress("".join(["# text = w w\n", *rows]).encode()))
    assert read_tagged(path, column) == [[("w", tag) for tag in tags.split()]]


def test_declared_columns(tmp_path):
    (path := tmp_path / "t").write_text("# global.columns = FORM NE\nRex\tB-PER\n")
    assert read_tagged(path, "NE") == [[("Rex", "B-PER")]]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_tagged, "", "no word in .* has a tag"),
        (read_tagged, line(1) + "2\tw\n", "t:2: expected 10 columns"),
        (read_tagged, line(1) + line(1), "t:2: expected word 2"),
        (read_tagged, line("one"), "t:1: .*'one'"),
        (read_tagged, line(1) + line(2, tag="_"), "t:2: 'w' has no tag"),
        (read_tagged, line(1, "é"), "t:1: .*UTF-8"),
        (read_dependencies, line(1, head="x"), "t:1: .*'head'"),
        (read_dependencies, line(1) + line(2, head=3), "t:2: this word has no head"),
    ],
)
def test_bad_treebanks(read, text, message, tmp_path):
    (tmp_path / "t").write_text(text, "latin-1")
    with pytest.raises(SemparseError, match=message):
        list(read(tmp_path / "t"))


def test_bad_usage(treebank, semparse):
    Path("cut.gz").write_bytes(gzip.compress(Path(treebank).read_bytes())[:-20])
    for arguments, message in [
        (["learn", "tagger", "cut.gz", "-o", "m"], "not a whole gzip file"),
        (["learn", "tagger", treebank, "-o", "m", "--column", "NER"], "MISC key 'NER'"),
        (["learn", "tagger", treebank, "-o", "m", "--column", "deprel"], "two different tags"),
        (["learn", "treebank", treebank, "-o", "m", "--model", "hmm"], "option of 'learn tagger'"),
        (["tag", treebank, "a dog"], "not a whole model file"),
    ]:
        ran = semparse(*arguments)
        assert ran.status == 2 and message in ran.err


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("g.cfg", "S -> 'the' N V\nN -> '<N>'\nV -> '<V>' | 'walks'"),
        ("g.ccg", ":- S, NP, N\nthe => NP/N\n<N> => N\n<V> => S\\NP\nwalks => S\\NP\n%repair"),
    ],
)
def test_a_grammar_opens_its_vocabulary_by_a_tagger(name, rules, treebank, semparse):
    semparse("learn", "tagger", treebank, "-o", "m")
    Path(name).write_text(f"{rules}\n%tagger m\n")
    ran = semparse("parse", "the cat barks", "the dog walks", "a dog walks", "-g", name, "--json")
    assert [each.get("guesses") for each in ran.records] == [{"cat": "<N>", "barks": "<V>"}, {"dog": "<N>"}, None]
    assert [each["status"] for each in ran.records] == ["ok", "ok", "unknown-word"]


@pytest.mark.parametrize(("misc", "words"), [("SpaceAfter=No", ("x", "y")), ("_", ("x", "-", "y"))])
def test_a_hyphen_is_dropped_only_inside_a_word(misc, words, tmp_path):
    rows = line(1, "x", head=3, misc="SpaceAfter=No"), line(2, "-", head=3, misc=misc), line(3, "y")
    (tmp_path / "t").write_text("".join(rows))
    assert next(read_dependencies(tmp_path / "t")).words == words


@pytest.mark.parametrize(("method", "first"), [("crf", "A"), ("memm", "B")])
def test_only_a_memm_normalises_each_step(method, first):
    transitions = np.array([[9.0, 9.0], [0.0, 0.0]])
    tagger = WordTagger(method, "AB", {}, np.zeros((0, 2)), np.array([0.0, 1.0]), transitions)
    assert tagger.tag(["x", "y"])[0] == first


def test_a_crf_learns_the_shares_of_labels_from_its_common_features():
    items = [[["common"]]] * 399 + [[["common", "once"]]]
    examples = encode(items, [0] * 100 + [1] * 300, least=2)
    weights, bias, _ = fit_crf(examples, 0.001, 50)
    assert examples.names == ["common"]
    assert np.diff(weights[0] + bias)[0] == pytest.approx(np.log(3), abs=0.01)
