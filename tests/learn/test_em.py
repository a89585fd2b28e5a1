import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse import Grammar, SemparseError, load_grammar
from semparse.learn import grammar_text, learn_sentences, likelihood
from semparse.learn.usage import learn_usage


def weights(grammar):
    return [rule.weight for rule in grammar.rules.rules]


def test_likelihood_sums_derivations_and_lists_what_it_leaves_out():
    result = likelihood(Grammar.from_text("S -> S S [0.5] | 'a' [0.5] | 'b' 'b' [0]"), ["a a a", "c", "b"])
    assert result.logprob == pytest.approx(math.log(2 / 32))
    assert result.perplexity == pytest.approx(16 ** (1 / 3))
    assert (result.sentences, list(result.unparsed)) == (3, [1, 2])


def test_likelihood_needs_weights():
    with pytest.raises(SemparseError, match="no weights"):
        likelihood(Grammar.from_text("S -> 'a'"), ["a"])


def test_unambiguous_sentences_give_relative_frequencies():
    grammar = Grammar.from_text("S -> 'a' S | 'b' | U\nU -> 'c' | 'd'")
    first, last = learn_sentences(grammar, ["a a a b", "b"], iterations=1)
    assert weights(first.grammar) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0.5, 0.5])
    assert weights(last.grammar) == pytest.approx([0.6, 0.4, 0, 0.5, 0.5])


def test_a_seed_breaks_a_tie_and_repeats():
    grammar = Grammar.from_text("S -> A A | B B\nA -> 'a' | 'b'\nB -> 'a' | 'b'")
    tied, broken, again = (list(learn_sentences(grammar, ["a a", "b b"], 30, seed))[-1] for seed in (None, 1, 1))
    assert tied.likelihood.logprob == pytest.approx(2 * math.log(1 / 4))
    assert broken.likelihood.logprob == pytest.approx(2 * math.log(1 / 2))
    assert weights(broken.grammar) == weights(again.grammar)


RIGHT_SIDES = st.lists(st.sampled_from(["S", "A", "B", "'a'", "'b'"]), max_size=3).map(" ".join)
RULES = st.lists(st.builds("{} -> {}".format, st.sampled_from("SAB"), RIGHT_SIDES), max_size=6)
SENTENCES = st.lists(st.lists(st.sampled_from("ab"), min_size=1, max_size=4), min_size=1, max_size=3)


@settings(max_examples=40)
@given(RULES, st.sampled_from(["", "A ->", "A -> S\nB -> A", "B -> | B B | S"]), SENTENCES, st.integers(0, 9))
def test_the_likelihood_never_falls(rules, awkward, sentences, seed):
    grammar = Grammar.from_text("\n".join(["S -> A | B S\nA -> 'a' | 'b'\nB -> 'a' | 'b'", awkward, *rules]))
    results = [each.likelihood for each in learn_sentences(grammar, sentences, 4, seed)]
    assert not any(each.unparsed for each in results)
    assert all(before.logprob <= after.logprob + 1e-9 for before, after in pairwise(results))


def test_what_is_written_keeps_meanings_and_directives():
    text = """
        %start S^top
        %guess
        %hide @
        %trim ^
        %label N "''"
        %type N = e
        N -> 'rex' {rex} | '<unk>' {someone}
        S^top -> N @V {$2($1)}
        @V -> "isn't" 'here' {\\x.-here(x)} |
    """
    *_, (learnt, _) = learn_sentences(Grammar.from_text(text), ["rex isn't here", "tom isn't here", "rex"], 2)
    reread = Grammar.from_text(grammar_text(learnt))
    parse = reread.parse("fido isn't here")
    assert str(parse.best) == "(S ('' fido) isn't here)"
    assert [str(reading) for reading in parse.readings()] == ["¬here(someone)"]
    assert weights(reread) == pytest.approx(weights(learnt))
    assert reread.rules.types == learnt.rules.types


def test_any_category_of_a_gr_file_can_be_written():
    grammar = Grammar.from_text("1\tROOT\tN' ,\n1\tN'\tit\n1\t,\tso", "gr")
    assert str(Grammar.from_text(grammar_text(grammar)).parse("it so").best) == "(ROOT (N' it) (, so))"


@pytest.mark.parametrize(("text", "why"), [(":- S\na => S", "is a CCG"), ("S[n=1] -> 'a'", "has features")])
def test_other_kinds_of_grammar_are_refused(text, why):
    with pytest.raises(SemparseError, match=why):
        next(learn_sentences(Grammar.from_text(text), ["a"]))


def test_a_written_grammar_keeps_how_it_is_realised(tmp_path):
    for name in "u.json", "m.arpa", "k.ax":
        (tmp_path / name).touch()
    directives = "%usage u.json m.arpa\n%axioms k.ax\n%marked 'an owl'\n%sandhi a: an before o n't, a after 'before'\n"
    (tmp_path / "g.cfg").write_text("S -> 'a' | 'an' 'owl'\n" + directives)
    grammar = load_grammar(tmp_path / "g.cfg")
    again = Grammar.from_text(grammar_text(grammar))
    for name in "usage", "fluency", "axioms", "marked", "sandhi":
        assert getattr(again.rules, name) == getattr(grammar.rules, name) and getattr(again.rules, name)


def test_usage_is_counted_in_short_sentences_only():
    grammar = Grammar.from_text("S -> 'a' S {$2} | 'a' {p}")
    assert learn_usage(grammar, [["a"] * 14, ["a"] * 15]).sentences == 1
