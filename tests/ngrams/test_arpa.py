import math

import pytest
from pytest import approx

from semparse import LimitError, SemparseError, with_limits
from semparse.ngrams import read_arpa

# Pruned, so `b a` is only a context; with no `<unk>`; and spaced as no two tools space it.
FOREIGN = """Made by another tool.

\\data\\
ngram  1 = 4
ngram 2=2
ngram 3=1

\\1-grams:
-0.5 </s>
-99\t<s>\t-0.25
-0.75   a   -0.125
-1 b -0.5

\\2-grams:
-0.1\ta b
-0.2\t<s> a\t-0.3

\\3-grams:
-0.05 b a </s>

\\end\\
"""


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "m.arpa").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_arpa(tmp_path / "m.arpa")

    return run


@pytest.mark.parametrize("text", [FOREIGN, "\ufeff" + FOREIGN.replace("\n", " \r\n")])
def test_backing_off(read, text):
    logs = [each / math.log(10) for each in read(text).logprobs([["a", "b", "a"], []])]
    assert logs == approx([-0.2 + (-0.3 - 0.1) + (-0.5 - 0.75) - 0.05, -0.25 - 0.5])


def test_without_unk_an_unknown_word_is_skipped(read):
    score = read(FOREIGN).score([["zebra", "a"]])
    assert (score.unknown, score.perplexity) == (1, approx(10 ** ((0.75 + 0.125 + 0.5) / 2)))


def test_a_word_may_hold_a_space_that_is_not_ascii(read):
    assert "10\u00a0000" in read(FOREIGN.replace(" b", " 10\u00a0000")).words


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "", "is not an ARPA file"),
        ("ngram 2=2", "ngram 2=3", "m.arpa:18: .* promises 3 2-grams, but they end after 2"),
        ("ngram 2=2", "ngram 2=1", "m.arpa:16: expected .3-grams: after the 1 2-grams"),
        ("ngram 2=2\n", "", "m.arpa:5: expected ngram 2=COUNT"),
        ("\\end\\", "", "found the end of the file"),
        ("-0.1\t", "-0,1\t", "m.arpa:15: expected a number such as -1.5, found '-0,1'"),
        ("-0.1\t", "0.1\t", "at most 0"),
        ("-0.1\t", "nan\t", "at most 0"),
        ("\ta b", "\ta", "m.arpa:15: expected a log probability, a 2-gram"),
        ("\ta b", "\ta c", "the word 'c' is not among the 1-grams"),
        ("<s> a", "a b", "'a b' is listed twice"),
        ("</s>", "stop", "no word </s>"),
    ],
)
def test_faults(read, old, new, message):
    with pytest.raises(SemparseError, match=message):
        read(FOREIGN.replace(old, new))


def test_other_encodings_and_the_limit(read):
    with pytest.raises(SemparseError, match="UTF-8"):
        read(FOREIGN.encode("utf-16"))
    with with_limits(ngrams=6), pytest.raises(LimitError, match="has 7 n-grams"):
        read(FOREIGN)


def test_unk_may_be_in_capitals(read):
    assert read(FOREIGN.replace(" b", " <UNK>")).logprobs([["zebra"]]) == read(FOREIGN).logprobs([["b"]])
