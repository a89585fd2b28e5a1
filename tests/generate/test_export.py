"""Exports, as other tools read them, against our own parser on every short string."""

import math
import re
from itertools import islice, product
from pathlib import Path
from random import Random

import lark
import networkx as nx
import nltk
import pytest
from pytest import approx

from semparse import Grammar, SemparseError, load_grammar
from semparse.authoring.generate import export, samples
from semparse.grammar import Word
from tests.commands.conftest import semparse  # noqa: F401
from tests.generate.grammars import COUNTING, llguidance_tokenizer, random_ccg, random_cfg, random_feature_grammar


def by_lark(grammar):
    parser = lark.Lark(export(grammar, "lark").text, ambiguity="forest")

    def accepts(text):
        try:
            parser.parse(text)
        except lark.UnexpectedInput:
            return False
        return True

    return accepts


def by_llguidance(grammar, notation="lark"):
    tokenizer = llguidance_tokenizer([bytes([at]) for at in range(256)])
    import llguidance

    start = llguidance.LLMatcher(tokenizer, llguidance.grammar_from(notation, export(grammar, notation).text))
    assert not start.is_error(), start.get_error()

    def accepts(text):
        matcher, tokens = start.deep_copy(), list(text.encode())
        return matcher.try_consume_tokens(tokens) == len(tokens) and matcher.is_accepting()

    return accepts


def by_gbnf(grammar):
    return by_llguidance(grammar, "gbnf")


def by_cnf(grammar):
    normal = Grammar.from_text(export(grammar, "cnf").text)
    for rule in normal.rules.rules:
        kinds = [type(each) for each in rule.rhs]
        assert kinds in ([Word], [str, str]) or (not kinds and rule.lhs == "START")
        assert "START" not in rule.rhs
    return lambda text: (
        text == " ".join(words := text.split()) and normal.vocabulary.words >= set(words) and bool(normal.parse(words))
    )


READERS = [by_lark, by_llguidance, by_gbnf, by_cnf]


def random_grammars(make, count):
    random = Random(3)
    grammars = (make(random) for _ in range(count))
    return [each for each in grammars if not each.language().shortfalls and each.language().binary.ways]


@pytest.fixture(scope="module")
def cases():
    found = []
    for grammar in [
        *random_grammars(random_cfg, 20),
        *random_grammars(random_feature_grammar, 20),
        *random_grammars(random_ccg, 15),
    ]:
        strings = (each for size in range(5) for each in product(sorted(grammar.vocabulary.words)[:3], repeat=size))
        found.append((grammar, {" ".join(words): bool(grammar.parse(words)) for words in islice(strings, 40)}))
    assert len(found) > 30 and sum(sum(each.values()) for _, each in found) > 150
    return found


@pytest.mark.parametrize("reader", READERS)
def test_the_same_strings(reader, cases):
    for grammar, expected in cases:
        accepts = reader(grammar)
        assert {text: accepts(text) for text in expected} == expected
        for text in [text for text in expected if expected[text] and " " in text][:1]:
            assert not any(map(accepts, [text.replace(" ", ""), text.replace(" ", "  "), text + " ", " " + text]))


@pytest.mark.parametrize("reader", READERS)
def test_words_stay_words_and_categories_stay_apart(reader):
    words = [
        '"',
        "'",
        "\\",
        "\\\\",
        '\\"',
        "a\\n",
        "a/b\\[x]",
        "#",
        "//",
        "|",
        "<s>",
        "%import",
        "ε",
        "猫",
        "😀",
        "\x01",
    ]
    words += ["dog", "Dog", "dogs", "i", "a.c", "\\u0041", "\\'"]
    words += [] if reader is by_gbnf else ["\x7f"]  # llguidance's converter writes that in a way that it cannot read
    names = ["start", "Start", "root", "START", "N_P", "N-P", "名詞", "動詞", "3rd", "x"]
    lines = [f"{names[at % len(names)]} -> “{word}”" for at, word in enumerate(words)]
    accepts = reader(Grammar.from_text("\n".join([*[f"S -> {name} 'w{at}'" for at, name in enumerate(names)], *lines])))
    for (at, word), other in product(enumerate(words), range(len(names))):
        assert accepts(f"{word} w{other}") == (other == at % len(names)), word
    assert not accepts("abc w0") and not accepts("A w1")


@pytest.mark.parametrize("name", ["textbook.ccg", "german"])
def test_bundled_grammars(name):
    grammar, random = load_grammar(name), Random(1)
    readers = [reader(grammar) for reader in READERS]
    for words in map(list, islice(samples(grammar, seed=1, max_length=6), 8)):
        changed = [*words[:-1], random.choice(sorted(grammar.vocabulary.words))]
        for each in words, changed:
            assert {accepts(" ".join(each)) for accepts in readers} == {bool(grammar.parse(each))}


def test_gbnf_has_no_left_recursion(cases):
    """llama.cpp refuses it, even behind a rule that can be empty."""
    for grammar, _ in cases:
        lines = re.findall(r"^(\S+) ::= (.*)", export(grammar, "gbnf").text.replace("|\n", "|"), re.MULTILINE)
        rules = [(name, side.split()) for name, sides in lines for side in sides.split("|")]
        empty = {'""'}
        for _ in lines:
            empty |= {name for name, side in rules if empty.issuperset(side)}
        corners = [(name, each) for name, side in rules for at, each in enumerate(side) if empty.issuperset(side[:at])]
        assert nx.is_directed_acyclic_graph(nx.DiGraph(corners))


def factor(pattern, notes):
    return float(found[1]) if (found := re.search(pattern + r" ([\d.e+-]+)", "; ".join(notes))) else 1.0


def test_chomsky_normal_form_keeps_the_weights(cases):
    scored = Grammar.from_text("S[f=x] -> S[f=x] S[f=x] [3] | 'a' [2] | A[f=x] 'b'\nA[f=x] -> [0.5] | S[f=x]")
    compared = 0
    for grammar, expected in [*cases, (scored, dict.fromkeys(["a", "b", "a b", "b a b"], True))]:
        if grammar.rules.weighted:
            text, _, notes = export(grammar, "cnf")
            normal, total, per_word = Grammar.from_text(text), factor("divided by", notes), factor("them by", notes)
            assert nltk.PCFG.fromstring(text)
            for words in [sentence.split() for sentence in expected if expected[sentence]]:
                kept = normal.parse(words).total_logprob + math.log(total / per_word ** len(words))
                assert kept == approx(grammar.parse(words).total_logprob, abs=1e-6)
                compared += 1
    assert compared > 50


def test_a_pcfg_that_loses_mass_keeps_its_own_weights():
    assert "S -> S S [0.6]\n" in export(Grammar.from_text("S -> S S [0.6] | 'a' [0.4]"), "cnf").text


def test_it_says_what_it_cannot_keep(semparse):  # noqa: F811
    Path("counting.fcfg").write_text(COUNTING)
    ran = semparse("export", "counting.fcfg", "--to", "lark")
    assert ran.status == 1 and re.search(r"keep growing \([ABC] has \d+ forms\)", ran.err)
    assert lark.Lark(ran.out).parse("a a b b c c")
    Path("g.cfg").write_text("S -> 'a' {a} [1]")
    assert semparse("export", "g.cfg", "--to", "gbnf")[::2] == (
        0,
        "semparse: meanings are left out; weights are left out\n",
    )
    raising = Grammar.from_text(":- S, NP\nida => NP\nsang => S\\NP", "ccg")
    assert "%raise" in export(raising, "cnf").losses[0]
    assert "not guessed" in export(Grammar.from_text("S -> '<unk>'\n%guess"), "lark").losses[0]
    with pytest.raises(SemparseError, match="no sentence to export"):
        export(Grammar.from_text("S -> S 'a'"), "lark")
    with pytest.raises(SemparseError, match="did you mean 'gbnf'"):
        export(raising, "ebnf")
