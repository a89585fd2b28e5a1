"""Listing and next words, against the parser on every short string."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice, product
from random import Random

import pytest

from semparse import Grammar, LimitError, SemparseError, UnknownWordError, limits, load_grammar
from semparse.authoring.generate import PartialSamples, next_words, samples, sentences
from semparse.chart.diagnosis import usage
from semparse.generate import pruning, unfolding
from semparse.generate.continuation import completions
from semparse.generate.idle_features import without_idle_features
from semparse.generate.partners import PartnerIndex
from tests.generate.grammars import (
    CONJUNCTION,
    COUNTING,
    FEATURE_VALUES,
    brute_force,
    from_rules,
    random_ccg,
    random_cfg,
    random_feature_grammar,
    spelt_rules,
)


def text(found):
    return [" ".join(words) for words in found]


@pytest.mark.parametrize(("make", "longest"), [(random_cfg, 5), (random_feature_grammar, 4), (random_ccg, 4)])
def test_listing_matches_brute_force(make, longest):
    random, total = Random(1), 0
    for _ in range(40):
        grammar = make(random)
        listed, expected = list(sentences(grammar, max_length=longest)), brute_force(grammar, longest)
        assert sorted(listed) == sorted(expected)
        assert list(map(len, listed)) == list(map(len, expected))
        if expected:
            assert set(islice(samples(grammar, seed=0, max_length=longest), 10)) <= set(expected)
        total += len(expected)
    assert total > 40


def beginnings(rules):
    """Rules whose `BeginS` derives the beginnings of what `S` does. `GoneS` is `S` with its words erased."""
    for lhs, rhs in rules:
        yield lhs, rhs
        gone = ["" if item[0] == "'" else "Gone" + item for item in rhs]
        yield "Gone" + lhs, gone
        for at, item in enumerate(rhs):
            yield "Begin" + lhs, [*rhs[:at], item if item[0] == "'" else "Begin" + item, *gone[at + 1 :]]


@pytest.mark.parametrize("values", [[], FEATURE_VALUES])
def test_next_words_match_a_grammar_of_beginnings(values):
    random, compared = Random(2), 0
    for _ in range(40):
        rules = spelt_rules(random, values)
        grammar, oracle = from_rules("S", rules), from_rules("BeginS", beginnings(rules))
        for prefix in (each for size in range(4) for each in product("ab", repeat=size)):
            expected = tuple(word for word in "ab" if oracle.parse([*prefix, word]))
            assert next_words(grammar, prefix) == (expected, bool(grammar.parse(prefix)), True)
            compared += bool(expected)
    assert compared > 100


@pytest.mark.parametrize("make", [random_cfg, random_feature_grammar])
def test_a_bounded_prefix_matches_brute_force(make):
    random, compared = Random(6), 0
    for _ in range(30):
        grammar = make(random)
        known, agenda = set(brute_force(grammar, 4)), [((), grammar.language().recogniser.up_to(4))]
        for words, prefix in agenda:
            expected = {each[len(words)] for each in known - {words} if each[: len(words)] == words}
            assert (set(prefix.words), prefix.may_end) == (expected, words in known)
            agenda += [((*words, word), prefix.after(word)) for word in expected]
        compared += len(agenda)
    assert compared > 150


def test_idle_features_decide_no_sentence():
    values = ["x", "?v", "?v", "?w", "[g=?v]", "[g=?w, h=?v]", "x, s=?u", "y, s=[g=?u]", "?v, s=[g=?v]"]
    random, changed = Random(7), 0
    for _ in range(150):
        rules = []
        for lhs, rhs in spelt_rules(random, []):
            below = [each if each[0] == "'" else f"{each}[s=?s{at}]" for at, each in enumerate(rhs)]
            if rhs and rhs[0][0] != "'" and random.random() < 0.3:
                below[0] = f"{rhs[0]}[f={random.choice(values)}]"
            built = random.choice(["[g=?s0]", "[g=?s0, h=?s1]", "?s0", "z", "[g=?s0], f=?s1", "?u, f=x"])
            rules += [(f"{lhs}[s={built}]", below)] if any(each[0] == "'" for each in rhs) or len(rhs) > 1 else []
        grammar = from_rules("S", [*rules, ("S", ["'a'", "'b'"])])
        simpler = without_idle_features(grammar.rules, grammar.category())
        if simpler is not grammar.rules:
            changed += 1
            for words in product("ab", repeat=3):
                assert bool(Grammar(simpler).parse(words)) == bool(grammar.parse(words))
    assert changed > 30


def test_a_feature_that_only_gathers_parts_does_not_stop_exactness():
    grammar = Grammar.from_text("S[q=(?a + and + ?b)] -> S[q=?a] 'and' S[q=?b]\nS[q=one] -> 'x'\nS[q=two] -> 'y'")
    assert next_words(grammar, ["x", "and"] * 25) == (("x", "y"), False, True)
    assert next_words(grammar, [], root="S[r=z]").exhaustive
    assert list(sentences(grammar, root="S[q=two]", max_length=3)) == [("y",)]


def test_a_wide_feature_grammar_is_exact_if_it_unfolds():
    lines = [f"N[k=k{at}] -> 'n{at}'\nV[k=k{at}] -> 'v{at}'" for at in range(usage.MOST_CATEGORIES // 2 + 1)]
    grammar = Grammar.from_text("\n".join(["S -> N[k=?k] V[k=?k]", *lines]))
    assert next_words(grammar, ["n77"]) == (("v77",), False, True)


def test_next_words_of_a_ccg_match_the_listing():
    grammar = load_grammar("textbook.ccg")
    following = defaultdict(set)
    for words in sentences(grammar, max_length=3):
        for size in range(len(words)):
            following[words[:size]].add(words[size])
    for prefix in list(following)[:30]:
        assert following[prefix] <= set(next_words(grammar, prefix).words)
    finite = Grammar.from_text(CONJUNCTION.partition("and")[0], "ccg")
    assert [next_words(finite, prefix.split()).words for prefix in ("", "ida", "ida saw", "ida saw ida")] == [
        ("ida",),
        ("sang", "saw"),
        ("ida",),
        (),
    ]


def test_raising_is_over_the_words_of_the_sentence_only():
    """`q` wants `a` raised, which only `z` licenses."""
    entries = [":- S, A, B, X", "q => S/,(X/(X\\A))", "a => A", "z => (S\\,S)/,((X\\A)/B)", "c => (X\\A)/B"]
    grammar = Grammar.from_text("\n".join(entries), "ccg")
    assert text(sentences(grammar, max_length=4)) == text(brute_force(grammar, 4)) == ["q a z c"]
    assert text(islice(samples(grammar, seed=0, max_length=4), 5)) == ["q a z c"] * 5
    assert next_words(grammar, ["q", "a"])[:2] == (("z",), False)


def test_a_finite_language_ends_and_has_no_repeats():
    grammar = Grammar.from_text("S -> A A | 'x y' | S | Never\nA -> 'x' | 'y' |\nNever -> Never 'z'")
    assert sorted(text(sentences(grammar))) == ["", "x", "x x", "x y", "y", "y x", "y y"]
    assert list(sentences(Grammar.from_text("S -> S 'a' | S"))) == []


def test_gaps_between_lengths_do_not_end_the_list():
    rules = [f"A{i + 1} -> A{i} A{i}" for i in range(6)]
    grammar = Grammar.from_text("\n".join(["S -> 'b' | A6", "A0 -> 'a'", *rules]))
    assert list(map(len, sentences(grammar))) == [1, 64]


def test_recursion_does_not_overflow():
    grammar = Grammar.from_text("S -> S 'a' | 'b'")
    assert len(next(islice(sentences(grammar), 99, None))) == 100


def test_features_beyond_context_free():
    grammar = Grammar.from_text(COUNTING)
    assert text(islice(sentences(grammar), 3)) == ["a b c", "a a b b c c", "a a a b b b c c c"]
    assert next_words(grammar, ["a", "a", "b"]) == (("b",), False, False)


def test_a_conjunction_of_any_category():
    grammar = Grammar.from_text(CONJUNCTION, "ccg")
    assert sorted(sentences(grammar, max_length=4)) == sorted(brute_force(grammar, 4))
    drawn = list(islice(samples(grammar, seed=0), 30))
    assert all(map(grammar.parse, drawn)) and max(map(len, drawn)) == 10


def test_past_the_budget(monkeypatch):
    monkeypatch.setattr(unfolding, "_PAIRS_A_CATEGORY", 400 / limits.UNFOLDING.default)
    grammar = Grammar.from_text(CONJUNCTION.replace("var\\.,var/.,var", "(S\\S)/S"), "ccg")
    with pytest.raises(LimitError, match="too many categories"):
        list(sentences(grammar))
    with pytest.warns(PartialSamples, match="commonest"):
        drawn = list(islice(samples(grammar, seed=0), 10))
    assert all(map(grammar.parse, drawn)) and max(map(len, drawn)) > 6
    following = next_words(grammar, ["ida", "sang"])
    assert "and" in following.words and following[1:] == (True, False)
    for word in following.words:  # with raising and crossed composition, any word can come next
        rests = (rest for size in range(5) for rest in product(["and", "ida", "sang"], repeat=size))
        assert any(grammar.parse(["ida", "sang", word, *rest]) for rest in rests)


def test_completions_of_a_text_without_spaces():
    grammar = Grammar.from_text("S -> N 'が' '寝る'\nN -> '猫' | '子猫' | '子'")
    assert completions(grammar.language(), "子猫が ") == ("", ["寝る"])


def test_a_long_rule_with_features_is_exact():
    assert next_words(Grammar.from_text("S[f=x] -> " + "'a' " * 30 + "'b'"), ["a"] * 30) == (("b",), False, True)


def test_next_words_inside_a_multiword_terminal():
    grammar = Grammar.from_text("S -> 'New York' | 'New' N\nN -> 'Delhi'")
    assert next_words(grammar, ["New"]).words == ("Delhi", "York")
    assert next_words(grammar, [], root="N").words == ("Delhi",)
    assert next_words(grammar, ["York"]).words == ()
    with pytest.raises(UnknownWordError):
        next_words(grammar, ["Old"])


@pytest.mark.parametrize("name", ["textbook.ccg", "textbook.cfg"])
def test_sentences_of_the_bundled_grammars_parse(name):
    grammar = load_grammar(name)
    for words in [*islice(sentences(grammar), 0, 3000, 100), *islice(samples(grammar, seed=0, max_length=4), 30)]:
        assert grammar.parse(words), words


@pytest.mark.filterwarnings("ignore::semparse.authoring.generate.PartialSamples")
def test_english():
    grammar = load_grammar("english")
    drawn = list(islice(samples(grammar, seed=0, max_length=12), 15))
    assert all(map(grammar.parse, drawn))
    assert max(map(len, drawn)) > 9 and len({word for words in drawn for word in words}) > 30
    assert all(words[-1] in next_words(grammar, words[:-1]).words for words in drawn[:4])
    following = next_words(grammar, ["Every", "aardvark"])
    assert following.words.index("barks") < following.words.index("dogs") and not following.exhaustive


@pytest.mark.filterwarnings("ignore::semparse.authoring.generate.PartialSamples")
@pytest.mark.parametrize("make", [random_feature_grammar, random_ccg])
def test_a_pruned_grammar_has_only_sentences(make, monkeypatch):
    monkeypatch.setattr(usage, "MOST_CATEGORIES", 0)
    monkeypatch.setattr(unfolding.UnfoldedGrammar, "reaches", lambda *_: False)
    monkeypatch.setattr(pruning, "WORK", 300)
    random, total = Random(4), 0
    for _ in range(25):
        grammar = make(random)
        with suppress(SemparseError):
            drawn = list(islice(samples(grammar, seed=0, max_length=5), 5))
            assert all(map(grammar.parse, drawn))
            total += 1
    assert total > 10


def test_a_word_that_is_a_name_only_in_mid_sentence_opens_no_sample():
    families = "%paradigm noun\n  singular as NN\n%family Noun(noun)\n  N\n%family Name\n  NP\n%words Noun: night"
    text = f':- S, NP, N\n{families}\n%open name: Name\nsaw => (S\\NP)/NP\n%test "Ann saw Night"\n%test "Bo saw Ann"'
    grammar = Grammar.from_text(text, "ccg")
    assert grammar.parse(["Ann", "saw", "Night"]) and not grammar.parse(["Night", "saw", "Ann"])
    assert all(map(grammar.parse, islice(samples(grammar, seed=0), 30)))


def test_the_index_keeps_every_pair_that_combines():
    random, total = Random(5), 0
    texts = [
        CONJUNCTION,
        CONJUNCTION + "%combinators application, composition, substitution\nx => ((S\\S)\\S)/NP\ny => S/NP",
    ]
    grammars = [Grammar.from_text(text, "ccg") for text in texts] + [random_ccg(random) for _ in range(60)]
    grammars += [random_feature_grammar(random) for _ in range(20)]
    for grammar in [*grammars, Grammar.from_text("S -> A [f=x] | [f=y] A 'b'\nA[f=x] -> 'a'\n[f=y] -> 'c' | A A")]:
        whole = unfolding.UnfoldedGrammar(grammar.rules)
        whole.reach(2)
        symbols, index = [each for layer in whole.layers for each in layer.lefts][:60], PartnerIndex(whole.partners)
        for symbol in symbols:
            index.add(symbol, whole.partners.as_right[symbol])
        rights = {each: None for each in symbols if whole.combiner.categories[each] is not None}
        for left, right, _ in whole.combiner.pairs(symbols, rights):
            assert right in index.matching(whole.partners.as_left[left])
            total += 1
    assert total > 200


@pytest.mark.parametrize("name", ["nltk/large_grammars/atis.cfg", "nltk/large_grammars/commandtalk.cfg"])
def test_large_grammars(corpora, name):
    grammar = load_grammar(corpora / name)
    for words in [*islice(sentences(grammar), 0, 2000, 100), *islice(samples(grammar, seed=0, max_length=6), 5)]:
        assert grammar.parse(words, engine="general")
        assert words[-1] in next_words(grammar, words[:-1]).words
