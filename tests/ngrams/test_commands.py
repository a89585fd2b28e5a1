import math
from importlib.util import find_spec
from pathlib import Path

import pytest
from pytest import approx

from semparse import load_grammar
from semparse.authoring.generate import next_words
from tests.commands.conftest import semparse  # noqa: F401

needs_scores = pytest.mark.skipif(not all(map(find_spec, ["jiwer", "sacrebleu"])), reason="needs the scores extra")
AGREEMENT = """
S -> N[n=?n] V[n=?n]
N[n=sg] -> 'dog' {dog} | 'cat' {cat}
N[n=pl] -> 'dogs' {dog}
V[n=sg] -> 'barks' {bark} | 'sleeps' {sleep}
V[n=pl] -> 'bark' {bark}
"""


@pytest.fixture
def run(semparse):  # noqa: F811
    def with_files(*arguments, **files):
        for name, text in files.items():
            Path(name.replace("_", ".")).write_text(text, "utf-8")
        return semparse(*arguments)

    return with_files


def test_perplexity_counts_the_ends(run):
    assert (
        run("learn", "ngrams", "a.txt", "--order", 2, "--smoothing", "laplace", "-o", "m", a_txt="a b\nb\n").status == 0
    )
    (record,) = run("score", "--lm", "m", "b.txt", "--json", b_txt="a zebra").records
    chances = [2 / 6, 1 / 5, 1 / 4]  # among a, b, <unk> and </s>
    assert (record["perplexity"], record["unknown"]) == (approx(math.prod(chances) ** (-1 / 3)), 1)
    (record,) = run("score", "--lm", "m", "b.txt", "--json", "--surprisal").records
    assert record["surprisals"] == approx([-math.log2(each) for each in chances])


def test_each_kind_of_text_gives_the_same_model(run):
    conllu = "".join(f"{at}\t{word}" + "\t_" * 8 + "\n" for at, word in enumerate(["Café", ",", "<unk>", "!"], 1))
    texts = {"a_txt": "Café, <unk>!", "b_txt": "<s> Café , <unk> ! </s>", "c_jsonl": '{"sentence": "Café, <unk>!"}'}
    models = set()
    for name, text in {**texts, "d_conllu": conllu}.items():
        tokens = ["--tokens"] if name == "b_txt" else []
        assert run("learn", "ngrams", name.replace("_", "."), *tokens, "-o", "m", **{name: text}).status == 0
        models.add(Path("m").read_text("utf-8"))
    assert len(models) == 1


@pytest.mark.parametrize(
    ("text", "first", "repair"), [("dog sleeps\ndog barks", "dog", "dog"), ("dogs bark", "dogs", "bark")]
)
def test_a_model_ranks_words_repairs_and_samples(run, text, first, repair):
    run("learn", "ngrams", "a.txt", "-o", "m.arpa", a_txt=text, g_fcfg=AGREEMENT + "%ngrams m.arpa")
    grammar = load_grammar("g.fcfg")
    assert next_words(grammar, []).words[0] == first
    assert grammar.parse("dogs barks").diagnosis.repair.words == (repair,)
    assert run("generate", "g.fcfg", "--lm", "m.arpa", "--top-k", 1, "-n", 1).out.strip() in text.splitlines()


def test_a_grammar_says_where_a_sentence_became_impossible(run):
    ran = run("score", "-g", "g.cfg", "a.txt", "--surprisal", "--json", g_cfg="S -> 'a' 'b' [1]", a_txt="A b.\na a")
    assert [each["surprisals"] for each in ran.records] == [[0, 0, 0], [0, "infinite", "infinite"]] and ran.status == 1
    assert "a.txt:2: unknown word 'c'" in run("score", "-g", "g.cfg", "a.txt", "--surprisal", a_txt="a b\nc").err


@needs_scores
def test_bleu_and_word_error_rate(run):
    files = {"r_txt": "a b c d e\nf g\n\n", "t_txt": "a b c d x\n\n", "s_txt": "a b c d x\nh\n"}
    (record,) = run("score", "--bleu", "--wer", "r.txt", "t.txt", "--json", **files).records
    assert record["bleu"] == approx(100 * math.exp(1 - 7 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)
    assert (record["wer"], record["deletions"], record["sentences"]) == (approx(3 / 7), 2, 2)
    assert "precisions 100.0/100.0" in run("score", "--bleu", "r.txt", "s.txt", "t.txt").out
    assert "no words" in run("score", "--wer", "e.txt", "t.txt", e_txt="\n\n").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "--bleu", "one.txt", "two.txt"], "'one.txt' has 1 line, but another file has 2"),
        (["score", "--wer", "two.txt", "two.txt", "two.txt"], "--wer REFERENCES TEXT"),
        (["score", "--lm", "one.txt", "-g", "english", "two.txt"], "--lm FILE.arpa TEXT"),
        (["score", "--lm", "one.txt", "two.txt"], "not an ARPA file"),
        (["score", "--lm", "none.arpa", "two.txt"], "cannot read 'none.arpa'"),
        (["learn", "ngrams", "one.txt", "-o", "m", "--order", 99], "from 1 to 20"),
        (["learn", "ngrams", "one.txt", "-o", "one.txt"], "one of the files to learn from"),
        (["learn", "tagger", "one.txt", "-o", "m", "--order", 2], "an option of 'learn ngrams'"),
    ],
)
def test_bad_usage(run, arguments, message):
    ran = run(*arguments, one_txt="a", two_txt="a\nb")
    assert ran.status == 2 and message in ran.err


@needs_scores
def test_bleu_of_a_script_without_spaces_counts_characters():
    from semparse.learn.overlap import bleu

    assert bleu([["那只猫在睡觉"]], ["那只猫在睡觉"]).bleu == approx(100)
