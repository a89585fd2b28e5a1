"""Damaged models and corpora are read, or refused with a message: a quick seeded run of the fuzzers' readers."""

import gzip
import io
import json
import os
import re
from random import Random

import numpy as np
import pytest

from benchmarks.fuzz import ODD, encoded
from benchmarks.fuzz_models import PIECES, READERS, TAGGER, TOY
from semparse import Grammar, LimitError, SemparseError, with_limits
from semparse.chart.scoring.model import read_scorer
from semparse.commands.texts import read_words
from semparse.errors import SemparseWarning
from semparse.ngrams import learn_ngrams

USAGE = {"format": "semparse usage", "version": 1, "sentences": 2, "counts": {"N": {"owl": 2}}}


@pytest.fixture
def read(tmp_path):
    def run(reader, data):
        function, name, _ = READERS[reader]
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        (folder / name).write_bytes(encoded(data))
        function(folder / name)

    return run


def mutated(data, random):
    tokens = re.findall(rb"\w+|\W", data)
    for _ in range(random.randint(1, 2)):
        at, new = random.randrange(len(tokens)), random.choice([tokens, [*map(encoded, ODD), b"-", b"\xff", b"", b""]])
        tokens[at : at + random.randint(0, 1)] = [random.choice(new)]
    return b"".join(tokens)


def attempt(read, reader, data):
    try:
        read(reader, data)
    except SemparseError:
        return False
    return True


@pytest.mark.filterwarnings("ignore::semparse.errors.SemparseWarning")
@pytest.mark.parametrize("reader", READERS)
def test_a_mutated_file_raises_only_our_errors(read, reader):
    random, seeds = Random(0), list(map(encoded, READERS[reader][2]))
    for seed in seeds:
        read(reader, seed)
    assert not all([attempt(read, reader, mutated(random.choice(seeds), random)) for _ in range(60)])  # noqa: C419


@pytest.mark.parametrize("reader", ["scorer", "span-scorer"])
def test_a_scorer_with_one_wrong_array(read, reader):
    arrays = dict(np.load(io.BytesIO(READERS[reader][2][0])))
    for name in [name for name in arrays if not re.search("[12]$|_bias|scales/[^e]|encoder", name)]:
        whole = np.atleast_1d(arrays[name])
        for wrong, refused in (None, True), (np.array([np.nan]), True), (whole[:0], False), (np.tile(whole, 3), False):
            changed = {key: each for key, each in (arrays | {name: wrong}).items() if each is not None}
            np.savez(file := io.BytesIO(), **changed)
            assert not (attempt(read, reader, file.getvalue()) and refused), name


@pytest.mark.parametrize(
    ("reader", "data", "message"),
    [
        ("arpa", PIECES.replace("# semparse", "semparse"), r"m.arpa:2: expected the line '# semparse"),
        ("arpa", PIECES.replace("merge ▁a b", "merge ▁ab"), "m.arpa:3: expected '# merge' and two pieces"),
        ("conllu", "# global.columns = ID WORD\n", "t.conllu:1: .* FORM among them"),
        ("conllu", "1\ta\t_\tX\t_\t_\t1\tdep\t_\t_\n", "t.conllu:1: the heads of 'a' run in a circle"),
        ("word-tagger", json.dumps(TAGGER | {"method": "HMM"}), '"method" is not hmm, memm or crf'),
        ("word-tagger", json.dumps(TAGGER | {"weights": {"f": [[-1], [1]]}}), "the feature 'f'"),
        ("word-tagger", json.dumps(TAGGER | {"weights": {"f": [[0, 1], [1]]}}), "the feature 'f'"),
        ("word-tagger", json.dumps(TAGGER).replace("bias", "b"), "it has no 'bias'"),
        ("usage", json.dumps(USAGE).replace(": 2}", ": -9}"), "the counts of 'N' are not whole numbers"),
        ("usage", json.dumps(USAGE | {"sentences": 0}), '"sentences" is not'),
        ("usage", json.dumps(USAGE)[:-1] + ",\n}", "line [12], column .*: the last item takes no comma"),
        ("orthography", TOY + "%sandhi a: an before o a before eu", "5:26: expected .* a comma before the next form"),
        ("orthography", TOY + "%marked ' '", "5:9: expected a word between the quotes"),
    ],
)
def test_a_fault_is_named(read, reader, data, message):
    with pytest.raises(SemparseError, match=message):
        read(reader, data)


@pytest.mark.parametrize(
    ("reader", "data", "message"),
    [
        ("arpa", PIECES.encode().replace(b" b", b" \xe9"), "not UTF-8, so no text has them; the first is 1-gram 4"),
        ("orthography", TOY + "%sandhi a: ann before o", "5:12: no rule has the word 'ann'"),
        ("orthography", TOY + "%marked hoot", "5:9: no rule has the word 'hoot' .did you mean 'hoots'"),
    ],
)
def test_a_word_that_can_never_match_is_warned_of(read, reader, data, message):
    with pytest.warns(SemparseWarning, match=message):
        attempt(read, reader, data)


@pytest.mark.parametrize(("marked", "verb"), [("'calls out'", "hoots"), ("“hoots”", "calls out")])
def test_directives_may_have_quotes_and_capitals(marked, verb):
    grammar = Grammar.from_text(f"{TOY}%marked {marked}\n%sandhi 'a': \"an\" before A 'O'")
    assert grammar.realise("hoot(owl)") == [f"An owl {verb}."]


def test_a_packed_text_is_read_and_counts_at_its_full_size(tmp_path):
    (path := tmp_path / "t.txt.gz").write_bytes(gzip.compress(b"a b\n" + b"c" * 2**20))
    assert read_words([str(path)], tokens=True)[0] == ["a", "b"]
    with with_limits(text=1), pytest.raises(LimitError, match=r"t.txt.gz' is too large .* --limit text=N"):
        read_words([str(path)], tokens=True)


def test_the_limits_on_models(read):
    np.savez_compressed(file := io.BytesIO(), version=np.zeros(2**21, np.int8))
    labels = {"labels": ["a"] * 200, "bias": [0] * 200, "usual": [0] * 200, "transitions": [[0] * 200] * 200}
    wide = json.dumps(TAGGER | labels | {"weights": dict.fromkeys(range(2_000), ((), ()))})
    for reader, data in ("scorer", file.getvalue()), ("word-tagger", wide), ("arpa-gz", gzip.compress(b" " * 2**21)):
        with with_limits(model=1), pytest.raises(LimitError, match="--limit model=N"):
            read(reader, data)
    with with_limits(ngrams=6), pytest.raises(LimitError, match="at least 8 different n-grams"):
        learn_ngrams([["a", "b"]])
    with pytest.raises(LimitError, match="has 1,001 letters"):
        learn_ngrams([["a" * 1_001]], bpe=9)


def test_a_scorer_that_is_written_again_is_read_again(tmp_path):
    (path := tmp_path / "s.npz").write_bytes(READERS["scorer"][2][0])
    model = read_scorer(path)
    path.write_bytes(model._replace(tables=model.tables._replace(rates=-model.tables.rates)).to_bytes())
    os.utime(path, (1, 1))
    with pytest.raises(SemparseError, match="a negative probability"):
        read_scorer(path)
