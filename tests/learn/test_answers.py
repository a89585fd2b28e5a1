"""Weights from answers, and the `%factors` that they are written as."""

import json
import math
from collections import Counter
from itertools import product

import pytest

from semparse import Grammar, SemparseError, World, load_grammar
from semparse.learn import Example, factors_text, learn_answers
from semparse.learn.answers import _fitted, _JudgedReading, same_answer

# The written weights prefer the wrong sense of "seals", of "near" and of a bare noun.
CCG = r"""
:- Q, N, NP
%paradigm noun
  plural [num=pl] as NNS +s
%family Noun(noun)
  N {\x.$lemma(x)}
%family Slang(noun)
  N {\x.stamp(x)}   # a comment
%words Slang: seal
%words Noun: seal [0.7]
%open noun: Noun
which => Q/N {\P.P}
near => (N\N)/NP {\y P x.(P(x) & by(y,x))}
near => (N\N)/NP \
    {\y P x.(P(x) & by(x,y))} [0.6]
Ann => NP {ann}
Bob => NP {bob}
"""
CFG = r"""
Q -> 'which' N {$2} [1]
N -> 'seals' {\x.stamp(x)} [0.6] | 'seals' {\x.seal(x)} [0.4]
"""
FACTS = {
    "seal": ["s1", "s2"],
    "stamp": ["t"],
    "dog": ["d1", "d2"],
    "cat": ["c1", "c2"],
    "by": [["s1", "ann"], ["d1", "ann"], ["ann", "d2"], ["c1", "bob"], ["bob", "c2"]],
}
WORLD = World.from_dict(FACTS)
QUESTIONS = {"which seals": ["S2", "s1"], "which dogs near Ann": "d1", "which seals near Ann": ["s1"]}
EXAMPLES = [Example(sentence, answer, WORLD) for sentence, answer in QUESTIONS.items()]


def answer(grammar, sentence):
    return next(WORLD.answers(grammar.parse(sentence).readings())).verdict.value


def weights(grammar, sentence):
    return [reading.logprob for reading in grammar.parse(sentence).readings()]


def test_answers_alone_correct_the_weights_for_new_questions_too():
    grammar = Grammar.from_text(CCG, "ccg")
    first, *_, last = learn_answers(grammar, EXAMPLES)
    assert (first.right, last.right, last.problems) == (0, 3, {})
    assert answer(grammar, "which cats near Bob") == ["c2"]
    assert answer(last.grammar, "which cats near Bob") == ["c1"]


@pytest.mark.parametrize(("text", "notation"), [(CCG, "ccg"), (CCG.replace("%open", "#"), "ccg"), (CFG, "cfg")])
def test_the_file_gives_the_fitted_weights_after_unrelated_edits(text, notation):
    *_, fit = learn_answers(Grammar.from_text(text, notation), EXAMPLES[:1] * 3)
    edited = text.replace("which =>", "Cy => NP {cy}\nwhich   =>").replace("a comment", "another")
    again = Grammar.from_text(factors_text(fit.factors) + "# moved down\n" + edited, notation)
    assert answer(again, "which seals") == ["s1", "s2"]
    assert weights(again, "which seals") == pytest.approx(weights(fit.grammar, "which seals"))


def test_learning_again_starts_from_the_written_weights():
    *_, fit = learn_answers(Grammar.from_text(CCG, "ccg"), EXAMPLES)
    *_, again = learn_answers(Grammar.from_text(CCG + factors_text(fit.factors), "ccg"), EXAMPLES)
    assert again.factors == pytest.approx(fit.factors, rel=1e-3)


def test_a_right_reading_is_brought_within_the_odds():
    first, *_, last = learn_answers(Grammar.from_text(CCG.replace("stamp", "absent") + "%odds 1.1", "ccg"), EXAMPLES)
    assert (first.right, last.right) == (0, 3)


def test_the_fit_is_the_best_of_a_grid():
    rows = [[("a", 0, True), ("bb", 0.5, False), ("", 0, False)], [("ab", -1, True), ("b", 0, True), ("", 1, False)]]

    def objective(logs):
        def total(some):
            return math.log(sum(math.exp(written + sum(map(logs.get, uses))) for uses, written, _ in some))

        return sum(total([c for c in row if c[2]]) - total(row) for row in rows) - sum(v * v for v in logs.values()) / 8

    fitted = _fitted([[_JudgedReading(Counter(uses), *rest) for uses, *rest in row] for row in rows], 2)
    grid = [{"a": a / 20, "b": b / 20} for a, b in product(range(-20, 60), repeat=2)]
    assert objective({name: math.log(factor) for name, factor in fitted.items()}) >= max(map(objective, grid)) - 1e-6


def test_answers_are_compared_as_sets():
    assert same_answer(3.1415926, [3.1416]) and same_answer([("A", 1)], [["a", 1.0]]) and same_answer(None, None)
    assert not any(same_answer(a, b) for a, b in [(True, 1), (False, []), (None, "none"), (0, []), ("1", 1)])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("2 far => N", "no such rule"),
        ('2 "seals" in Slang: N {\\x.other(x)}', "no such rule"),
        ("0 Ann => NP {ann}", "above 0"),
        ("Ann => NP {ann}", "expected a factor"),
    ],
)
def test_a_bad_factor_is_named(line, message):
    with pytest.raises(SemparseError, match=message):
        Grammar.from_text(f"{CCG}%factors\n  {line}\n", "ccg")


def test_the_command_writes_a_file_to_import_or_nothing(cli, tmp_path):
    lines = [{"sentence": s, "answer": a, "world": FACTS} for s, a in [*QUESTIONS.items(), ("which cats", 7)]]
    files = {
        "g.ccg": CCG,
        "q.jsonl": "\n".join(map(json.dumps, lines)),
        "both.ccg": "%import g.ccg\n%import g.weights",
        "bad.jsonl": '{"sentence": "which seals"}',
    }
    done = cli("learn answers q.jsonl -g g.ccg -o g.weights", files)
    assert done.returncode == 1 and "round 2: 3 of 4 right" in done.stderr and "q.jsonl:4: left out" in done.stderr
    failed = cli("learn answers bad.jsonl -g g.ccg -o g.weights")
    assert failed.returncode == 2 and 'bad.jsonl:1: expected an object with an "answer"' in failed.stderr
    assert answer(load_grammar(tmp_path / "both.ccg"), "which cats near Bob") == ["c1"]
