import csv
import json
import os
import sys
from itertools import pairwise, product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import cli
from pragmatics.commands.acts import _labelled
from pragmatics.tagging import METHODS, Tagger, Turn, hold_out, load_tagger, read_turns, score, train
from pragmatics.tagging.features import features, tokens
from semparse import SemparseError

HEADER = "conversation\tspeaker\ttext\tlabel\n"
TURNS = [
    Turn("1", "A", '"Well, I said', "quote"),
    Turn("1", "B", '"Oh"', 'o_"_x'),
    Turn("1", "B", "", "%"),
    Turn("2", "A", "Ça va; oui, non?", "ask"),
]
PLAIN = HEADER + "".join("\t".join(turn) + "\n" for turn in TURNS)


def talk(seed, size):
    """Only the turn before tells whether "ja" answers or acknowledges."""
    random, turns = Random(seed), []
    for conversation, _ in product(range(size), range(4)):
        first, second = random.sample("AB", 2)
        thing = random.choice(["hund", "katze", "haus", "baum"])
        text, label, reply = random.choice([(f"hast du {thing}?", "ask", "yes"), (f"ich habe {thing}.", "say", "nod")])
        turns += [Turn(str(conversation), first, text, label), Turn(str(conversation), second, "ja", reply)]
    return turns


def by_hand():
    random = np.random.default_rng(0)
    rows = {"1 a": 0, "1 b": 1, "-1 other first a": 2}
    return Tagger("crf", ["x", "y", "z"], rows, *(random.normal(size=size) for size in [(3, 3), 3, (3, 3)]))


@pytest.fixture
def extra():
    pytest.importorskip("sklearn")


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="t.tsv", encoding="utf-8"):
        Path(name).write_bytes(text.encode(encoding))
        return name

    return write


@pytest.fixture
def acts(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["semparse", "acts", *arguments])
        return cli.main(), *capsys.readouterr()

    return run


def test_plain_tables_keep_their_quotes(table):
    retitled = PLAIN.replace(HEADER, "Talk\n\n Conversation\tSPEAKER \ttext\tlabel\t\n")
    for text in PLAIN, "\ufeff" + PLAIN.replace("\n", "\r\n"), PLAIN.replace("\n", "\r"), retitled + "\t\t\n" + HEADER:
        assert read_turns(table(text)) == TURNS
    assert read_turns(table(HEADER + '1\tA\t"Oh"\tx'))[0].text == '"Oh"'


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", "\t,;")
def test_tables_as_spreadsheets_save_them(separator, quoting, tmp_path):
    turns = [*TURNS, Turn("2", "B", "two\nlines", "say")]
    with open(tmp_path / "t", "w", encoding="utf-8", newline="") as file:
        rows = [("note", *Turn._fields[::-1]), *[("", *turn[::-1]) for turn in turns]]
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert read_turns(tmp_path / "t") == turns


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header"),
        (PLAIN.replace("speaker", "speakers"), "t.tsv:1: there is no column 'speaker'.*'speakers'"),
        (PLAIN.replace("label", "label\ttext"), "two columns are named 'text'"),
        (PLAIN + "2\tA\thi\tthere\tgreet\n", "t.tsv:6:1: expected 4 cells"),
        (PLAIN + "2\tA\thi\n", "t.tsv:6:1: expected 4 cells"),
        (PLAIN + "2\tA\thi\t\n", "t.tsv:6:1: this row has no label"),
        (PLAIN + "\tA\thi\tx\n", "no conversation"),
        ('conversation,speaker,text,label\n1,A,"hi,x\n1,B,ho,y\n', "t.tsv:2:1: .*quotes"),
    ],
)
def test_bad_tables(text, message, table):
    with pytest.raises(SemparseError, match=message):
        read_turns(table(text))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings_are_named(encoding, table):
    with pytest.raises(SemparseError, match="save the file as UTF-8"):
        read_turns(table(PLAIN, encoding=encoding))


def test_tokens_of_any_script():
    assert tokens("Uh-huh, don’t!") == ["uh-huh", ",", "don't", "!"]
    assert tokens("你好吗？") == ["你", "好", "吗", "?"]
    assert tokens("क्या हुआ?") == ["क्या", "हुआ", "?"]


def test_probabilities_against_every_sequence_of_labels():
    tagger = by_hand()
    turns = [Turn("1", speaker, text) for speaker, text in zip("ABBAB", ["a", "b", "a b", "", "c"], strict=True)]
    rows = [[tagger.features[name] for name in names if name in tagger.features] for names in features(turns)]
    expected = np.zeros((5, 3))
    for path in product(range(3), repeat=5):
        own = sum(tagger.weights[row, label].sum() + tagger.bias[label] for row, label in zip(rows, path, strict=True))
        expected[range(5), path] += np.exp(own + sum(tagger.transitions[step] for step in pairwise(path)))
    assert np.allclose(tagger.probabilities(turns), expected / expected[0].sum())
    mixed = [each for turn in turns for each in (turn, Turn("2", "A", "a"))]
    assert tagger.tag(mixed)[::2] == tagger.tag(turns)


def test_scores():
    scores = score(list("aaaabbbc"), list("aaabbbad"))
    assert (scores.accuracy, scores.kappa) == (5 / 8, pytest.approx(15 / 39))
    assert [each.f1 for each in scores.labels.values()] == [3 / 4, 2 / 3, 0, 0]
    assert score("aa", "aa").kappa is None


def test_scores_against_scikit_learn(extra):
    from sklearn import metrics

    given, predicted = Random(0).choices("abcd", k=60), Random(1).choices("bcde", k=60)
    scores = score(given, predicted)
    assert scores.kappa == pytest.approx(metrics.cohen_kappa_score(given, predicted))
    assert scores.macro_f1 == pytest.approx(metrics.f1_score(given, predicted, average="macro"))


def test_whole_conversations_are_held_out():
    kept, held = hold_out(talk(0, 10), 0.3)
    assert (len(kept), len(held)) == (56, 24)
    assert not {turn.conversation for turn in kept} & {turn.conversation for turn in held}


@pytest.mark.parametrize("method", METHODS)
def test_each_method_learns_from_context_and_survives_its_file(method, extra, tmp_path):
    tagger, unseen = train(talk(0, 12), method), talk(1, 3)
    assert [tag.label for tag in tagger.tag(unseen)] == [turn.label for turn in unseen]
    tagger.save(tmp_path / "model")
    assert np.array_equal(load_tagger(tmp_path / "model").probabilities(unseen), tagger.probabilities(unseen))
    two = [Turn("1", "A", "hallo", "greet"), Turn("1", "B", "danke", "thank")]
    assert [tag.label for tag in train(two, method).tag(two)] == ["greet", "thank"]


def test_bad_models(table):
    by_hand().save("model")
    text = Path("model").read_text("utf-8")
    changes = [{"version": 99}, {"bias": [0]}, {"labels": 3}, {"weights": {"f": [[7], [1]]}}, {"usual": [None] * 3}]
    for bad in [text[:-20], "[]", PLAIN, *[json.dumps(json.loads(text) | change) for change in changes]]:
        with pytest.raises(SemparseError, match=r"not a whole model|train it again"):
            load_tagger(table(bad))


def test_tagging_needs_no_label_and_no_extra(table, acts, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    by_hand().save("model")
    status, out, _ = acts("tag", "model", table(PLAIN), "--json")
    records = [json.loads(line) for line in out.splitlines()]
    assert (status, [record["status"] for record in records]) == (0, ["ok"] * 4)
    for header, ending in (HEADER, "\t\n"), (HEADER.replace("\tlabel", ""), "\n"), (HEADER, "\n"):
        bare = header + "".join("\t".join(turn[:3]) + ending for turn in TURNS)
        assert acts("tag", "model", table(bare), "--json")[1] == out
    tagged = read_turns(table(acts("tag", "model", table(PLAIN))[1]))
    assert tagged == [turn._replace(label=record["label"]) for turn, record in zip(TURNS, records, strict=True)]
    status, _, err = acts("train", table(PLAIN), "-o", "new", "--method", "logistic")
    assert status == 2 and 'pip install ".[acts]"' in err and not Path("new").exists()


def test_train_then_score(table, acts, extra):
    name = table(HEADER + "".join("\t".join(turn) + "\n" for turn in talk(0, 20)))
    status, out, _ = acts("train", name, "-o", "model", "--json")
    assert (status, json.loads(out)["turns"], json.loads(out)["kappa"]) == (0, 8, 1)
    assert acts("score", "model", name)[1].startswith("accuracy 100.0%, kappa 1.000")
    acts("train", name, "-o", "again")
    assert Path("again").read_bytes() == Path("model").read_bytes()


def test_bad_usage(table, acts):
    name = table(PLAIN)
    for arguments, message in [
        (["train", name], "with -o"),
        (["train", name, "-o", name], "another name"),
        (["train", name, "-o", "no/model"], "folder"),
        (["train", table(HEADER + "1\tA\thi\tx", "one.tsv"), "-o", "model"], "two different labels"),
        (["tag", name], "a model and a table"),
        (["tag", name, name, "--method", "crf"], "option of 'acts train'"),
    ]:
        status, out, err = acts(*arguments)
        assert (status, out) == (2, "") and message in err


@pytest.mark.parametrize("kept", [None, 0.0, 0.5, 0.99])
def test_a_temporary_file_that_cannot_be_written_whole_is_an_error(monkeypatch, kept):
    import pycrfsuite

    class FullDisk(pycrfsuite.Trainer):
        def train(self, path):
            if kept is not None:
                super().train(path)
                os.truncate(path, int(os.path.getsize(path) * kept))

    monkeypatch.setattr(pycrfsuite, "Trainer", FullDisk)
    with pytest.raises(SemparseError, match="temporary file"):
        train(TURNS)


def test_a_share_is_not_rounded_down_by_floating_point_error():
    turns = [Turn(str(at), "A", "ja", "nod") for at in range(100)]
    assert len(hold_out(turns, 0.29)[1]) == 29


def test_features_say_whether_the_speaker_changed_and_not_who_spoke():
    def second(*speakers):
        return list(features([Turn("1", each, "ja") for each in speakers]))[1]

    assert second("A", "B") == second("B", "C") != second("A", "A")


def test_conversations_in_different_files_are_different(tmp_path):
    for name in "one.tsv", "two.tsv":
        (tmp_path / name).write_text(PLAIN, encoding="utf-8")
    assert len({turn.conversation for turn in _labelled([tmp_path / "one.tsv", tmp_path / "two.tsv"])}) == 4
