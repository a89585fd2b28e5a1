"""The array models, against the textbook's recursions over dictionaries."""

import math
import re
from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest
from pytest import approx

from semparse import SemparseError
from semparse.ngrams import learn_ngrams, read_arpa, write_arpa
from semparse.ngrams.pieces import BytePairs
from semparse.ngrams.smoothing import METHODS


def random_text(random, words, sentences):
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [random.choices(words, weights, k=random.randrange(7)) for _ in range(sentences)]


class Naive:
    def __init__(self, text, order, method):
        self.order, self.method = order, method
        self.words = {"</s>", "<unk>", *[word for each in text for word in each]}
        padded = [("<s>", *each, "</s>") for each in text]
        raw = Counter(s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1))
        del raw["<s>",]
        before = Counter(gram[1:] for gram in raw)
        lower = [gram for gram in raw if len(gram) < order and gram[0] != "<s>" and method == "kneser-ney"]
        self.counts = Counter({**raw, **{gram: before[gram] for gram in lower}})
        self.discounts = [self._discounts(size) for size in range(1, order + 1)]

    def _discounts(self, size):
        n = Counter(count for gram, count in self.counts.items() if len(gram) == size)
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            one, two, more = 1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]
            if 0 < one < 1 and 0 < two < 2 and 0 < more < 3:
                return 0, one, two, more
        return 0, 0.5, 1, 1.5

    def after(self, context):
        counts = {word: self.counts[(*context, word)] for word in self.words}
        total = sum(counts.values())
        if self.method == "laplace":
            return {word: (count + 1) / (total + len(counts)) for word, count in counts.items()}
        lower = self.after(context[1:]) if context else dict.fromkeys(counts, 1 / len(counts))
        if not total:
            return lower
        own = {word: (count - self.discounts[len(context)][min(count, 3)]) / total for word, count in counts.items()}
        left, unseen = 1 - sum(own.values()), sum(lower[word] for word in counts if not counts[word])
        if self.method == "backoff" and context and unseen:
            return {word: own[word] or left * lower[word] / unseen for word in counts}
        return {word: own[word] + left * lower[word] for word in counts}

    def logprob(self, sentence):
        words = ["<s>", *[word if word in self.words else "<unk>" for word in sentence], "</s>"]
        contexts = [tuple(words[max(0, at - self.order + 1) : at]) for at in range(1, len(words))]
        return sum(math.log(self.after(context)[word]) for context, word in zip(contexts, words[1:], strict=True))


@pytest.mark.parametrize(("method", "order"), list(product(METHODS, (1, 2, 3, 5))))
def test_a_model_and_its_file_match_the_recursion(method, order, tmp_path):
    random = Random(order)
    for words, size in (["a"], 1), (["a", "<unk>"], 20), (list("abcdefghijklmnopqrstuvwx"), 120):
        text, held_out = random_text(random, words, size), random_text(random, [*words[:5], "new"], 8)
        model, naive = learn_ngrams(text, order, method), Naive(text, order, method)
        expected = list(map(naive.logprob, held_out))
        write_arpa(model, tmp_path / "m.arpa")
        for each in model, read_arpa(tmp_path / "m.arpa"):
            assert each.logprobs(held_out) == approx(expected)
            assert each.score(held_out).logprob == approx(sum(expected))
            for prefix in held_out + text[:3]:
                assert sum(map(math.exp, each.following(prefix, [None, *naive.words - {"</s>"}]))) == approx(1)


@pytest.mark.parametrize("bpe", [None, 12])
def test_following_words_multiply_to_the_sentence(bpe):
    random = Random(1)
    model = learn_ngrams(random_text(random, ["low", "lower", "slow", "owl"], 30), bpe=bpe)
    for sentence in random_text(random, ["slower", "low", "owl", "żółw"], 10):
        steps = [model.following(sentence[:at], ["owl", word])[1] for at, word in enumerate([*sentence, None])]
        assert [sum(steps)] == approx(model.logprobs([sentence]))


def test_merges_match_counting_anew_each_time():
    random = Random(2)
    for _ in range(10):
        words = ["".join(random.choices("aab", k=random.randint(1, 6))) for _ in range(30)]
        spelt, merges = [" ".join("▁" + word) for word in words], []
        for _ in range(12):
            counts = Counter(pair for word in spelt for pair in pairwise(word.split()))
            merges.append(pair := min(counts, key=lambda each: (-counts[each], each)))
            spelt = [re.sub(rf"(?<!\S){pair[0]} {pair[1]}(?!\S)", "".join(pair), word) for word in spelt]
        learnt = BytePairs.learn(words, 3 + 12)
        assert learnt.merges == merges and learnt.split_all(words) == " ".join(spelt).split()


def test_pieces_are_kept_in_the_file(tmp_path):
    model = learn_ngrams([["low"] * 5, ["lowest", "newest", "widest"], ["#", "é"]], bpe=17)
    assert model.pieces.split("lowestß") == ["▁low", "est", "ß"]
    write_arpa(model, tmp_path / "m.arpa.gz")
    score = read_arpa(tmp_path / "m.arpa.gz").score([["slowest", "ß"]])
    assert score == approx(model.score([["slowest", "ß"]])) and (score.words, score.unknown) == (2, 1)


def test_words_that_look_like_markers_stay_words(tmp_path):
    odd = ["<s>", "</s>", "\\<s>", "\\end\\", "\\2-grams:", "-1.5", "#"]
    write_arpa(learn_ngrams([odd, odd[::-1]]), tmp_path / "m.arpa")
    plain = learn_ngrams([list("abcdefg"), list("gfedcba")])
    assert read_arpa(tmp_path / "m.arpa").score([odd[1:]]) == approx(plain.score([list("bcdefg")]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "expected sentences"),
        ((["a b"],), "list of words"),
        (([["a b"]],), "'a b' is no word"),
        (([["a"]], 0), "from 1 to 20"),
        (([["a"]], 2, "knesser-ney"), "did you mean 'kneser-ney'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(SemparseError, match=message):
        learn_ngrams(*arguments)
