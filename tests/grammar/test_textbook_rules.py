"""Options, choices, repeats and the other ways in which textbooks write rules. The values are model-labelled."""

import math
import random
import re
from itertools import product

import pytest

from semparse import Grammar, SourceError, load_grammar
from semparse.authoring.check import check
from semparse.errors import SemparseWarning
from semparse.learn.writer import grammar_text

WORDS = "A -> 'a'\nB -> 'b'\n"
MODIFIERS = "Adj -> 'big' {\\P x.(big(x) & P(x))} | 'old' {\\P x.(old(x) & P(x))}\nN -> 'owl' {owl}\n"


def random_item(rng, depth):
    """As a rule has it, and as a regular expression."""
    if not depth or rng.random() < 0.5:
        written, pattern, default = (letter := rng.choice("AB")), letter.lower(), ""
    else:
        choices = [random_sequence(rng, depth - 1) for _ in range(rng.randint(1, 2))]
        written, pattern = (f"({'|'.join(each)})" for each in zip(*choices, strict=True))
        default = "?" if len(choices) == 1 else ""
    operator = rng.choice(["", "", "?", "*", "+"])
    return written + operator, pattern + (operator or default)


def random_sequence(rng, depth):
    written, patterns = zip(*[random_item(rng, depth) for _ in range(rng.randint(1, 2))], strict=True)
    return " ".join(written), "".join(patterns)


@pytest.mark.parametrize("features", ["", "[f=?x]"])
def test_a_row_of_children_has_one_flat_tree_just_if_the_regular_expression_matches(features):
    rng = random.Random(0)
    for _ in range(60):
        sides = [random_sequence(rng, 2) for _ in range(2)]
        grammar = Grammar.from_text(
            "".join(f"S -> {written}\n".replace("A", "A" + features) for written, _ in sides) + WORDS
        )
        for words in (each for size in range(1, 5) for each in product("ab", repeat=size)):
            parse = grammar.parse(list(words))
            assert parse.count == any(re.fullmatch(pattern, "".join(words)) for _, pattern in sides), sides
            assert not parse or [child.label.lower() for child in parse.best.tree.children] == list(words)


@pytest.mark.parametrize(
    ("text", "sentence", "tree"),
    [
        ("S -> 'go' P\nP -> 'home' | ε", "go", "(S go (P ))"),
        ("S -> 'go'∗ P\nP -> 'home' | ∅", "go go", "(S go go (P ))"),
        ("S -> 'go' ε\nε -> 'on'", "go on", "(S go (ε on))"),
        (
            "<s> ::= <noun phrase> 'go'+\n<noun phrase>::=<n><n>\n<n> ::= 'a'",
            "a a go",
            "(s (noun_phrase (n a) (n a)) go)",
        ),
        ("V'' -> V' 'up' | V'\nV’->V' V'|V\nV -> 'go'", "go up", "(V'' (V' (V go)) up)"),
        ("S -> V'[n=a]/V'\nV'[n=a]/V' -> 'go'", "go", "(S (V'[n=a]/V' go))"),
        ("E -> E'+'T | T\nT -> 'a'", "a + a", "(E (E (T a)) + (T a))"),
        (r"""S -> 'baker\'s' "\"x\"" '\' 'a'""", 'baker\'s "x" \\ a', '(S baker\'s "x" \\  a)'),
        ("S -> A (',' A)* ('and' A)\nA -> 'a'", "a , a , a", "(S (A a) , (A a) , (A a))"),
        ("S -> VP/NP+\nVP/NP[f=v] -> 'a'", "a a", "(S (VP/NP[f=v] a) (VP/NP[f=v] a))"),
    ],
)
def test_trees_show_the_authors_rules(text, sentence, tree):
    parse = Grammar.from_text(text).parse(sentence.split())
    assert (parse.count, str(parse.best)) == (1, tree)


@pytest.mark.parametrize("rule", ["A[n=?n]* B[n=?n]", "A[n=?n]* A[n=?n]* B[n=?n]", "A[g=(1)[]]+ B[g->(1)]"])
def test_a_variable_or_a_label_is_one_throughout_its_rule(rule):
    words = "".join(f"{c}[n={n}, g=[n={n}]] -> '{c.lower()}{n}'\n" for c in "AB" for n in "12")
    grammar = Grammar.from_text(f"S -> {rule}\n{words}")
    assert [grammar.parse(each).count for each in ("a1 a1 b1", "a2 a2 b2", "a1 a2 b2", "a1 a1 b2")] == [1, 1, 0, 0]


def test_a_labelled_structure_constrains_both_items_and_is_passed_up():
    grammar = Grammar.from_text(
        "S[A=(1)[]] -> N[A->(1)] V[A->(1)]\nN[A=[NUM=pl]] -> 'we'\nV[A=[PER=1]] -> 'sing'\nV[A=[NUM=sg]] -> 'sings'"
    )
    assert grammar.parse("we sing").best.tree.label == "S[A=[NUM=pl,PER=1]]"
    assert not grammar.parse("we sings")


@pytest.mark.parametrize(
    ("rule", "sentence", "meaning"),
    [
        ("'the' Adj* N {$2($3)(it)}", "the owl", "owl(it)"),
        ("'the' Adj* N {$2($3)(it)}", "the big old big owl", "big(it) ∧ old(it) ∧ big(it) ∧ owl(it)"),
        ("('the') (Adj) N {$2($3)(it)}", "old owl", "old(it) ∧ owl(it)"),
        ("(Adj ',' | 'so')+ N {$1($2)(it)}", "old , so big , owl", "old(it) ∧ big(it) ∧ owl(it)"),
        ("Adj* ('one' N | N) {$2(it)}", "big one owl", "owl(it)"),
    ],
)
def test_an_absent_or_repeated_item_modifies_so_many_times(rule, sentence, meaning):
    assert [str(each) for each in Grammar.from_text(f"S -> {rule}\n{MODIFIERS}").parse(sentence).readings()] == [
        meaning
    ]


@pytest.mark.parametrize(
    ("rule", "sentence", "meaning"),
    [
        ("H M* {$2($1)}", "h f g k", "k(g(f(it)))"),
        ("M* H M* {$3($1($2))}", "f g h f g", "g(f(f(g(it))))"),
        ("M+ ',' M+ H {$3($1($4))}", "f g , f k h", "f(k(f(g(it))))"),
        ("H M+ H {$2($1($3))}", "h f g h", "g(f(it(it)))"),
        ("H (M+ ',')* {$2($1)}", "h f g , k ,", "k(g(f(it)))"),
    ],
)
def test_the_modifier_nearest_the_head_applies_first(rule, sentence, meaning):
    words = "H -> 'h' {it}\n" + "".join(f"M -> '{each}' {{'{each}'}}\n" for each in "fgk")
    (reading,) = Grammar.from_text(f"S -> {rule}\n{words}").parse(sentence).readings()
    assert str(reading).replace("'", "") == meaning


@pytest.mark.parametrize(
    ("rule", "said"), [("A {B} A", r"B\*"), ("{A | B} A", r"\(A \| B\)"), ("A {B}", r"B\*"), ("{B} 'a'", r"B\*")]
)
def test_a_textbooks_braces_get_a_warning(rule, said):
    with pytest.warns(SemparseWarning, match=f"cfg:1:.*taken as a meaning: write {said}"):
        Grammar.from_text(f"S -> {rule}\n{WORDS}")


@pytest.mark.filterwarnings("error")
def test_a_meaning_may_be_named_like_a_category():
    Grammar.from_text(f"S -> 'b' {{B}} | A A {{A}}\n%define A = rain\n{WORDS}")


def test_a_missing_meaning_is_reported_of_the_rule_as_written():
    grammar = Grammar.from_text("S -> A B+\nA -> 'a' {a}\nB -> 'b' {b}")
    assert "S -> A B+ has no meaning" in grammar.parse("a b").missing_meaning


def test_options_share_their_rules_weight():
    grammar = Grammar.from_text("S -> 'a'? 'a'? 'b' [0.8] | 'c' [0.2]")
    assert [math.exp(grammar.parse(each).best.logprob) for each in ("b", "a b", "c")] == pytest.approx([0.2, 0.4, 0.2])


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("A* [0.5]", "write a recursive rule"),
        ("A (B) {$1($2)}", r"\$2 may be absent or repeated"),
        ("A+ B {\\x.($1(x) & $2(x))}", r"\$1 may be absent or repeated"),
        ("(A B) A {$1($2)}", "several categories"),
        ("('a') B {$1($2)}", r"\$1 stands for nothing"),
        ("A* A* B {$3}", "in two ways"),
        ("(A [0.5])", "the whole alternative's"),
        ("A [B] A", r"write \(B\) for an optional"),
        ("A [B A]", "round brackets"),
        ("(A) " * 40, "over 10,000"),
        ("(A | B)* A" + " (A | B)" * 13, "over 10,000"),
    ],
)
def test_what_has_no_plain_reading_is_refused(rule, said):
    with pytest.raises(SourceError, match=f"cfg:1:.*{said}"):
        Grammar.from_text(f"S -> {rule}\n{WORDS}")


def test_directives_checks_and_the_writer_go_by_the_authors_rules(tmp_path):
    (tmp_path / "base.cfg").write_text("S -> A* B | B A+ | B+ B\n" + WORDS)
    (tmp_path / "drop.cfg").write_text("%import base.cfg\n%drop S -> A* B\n%drop S -> B+ B")
    (tmp_path / "override.cfg").write_text("%import base.cfg\n%start S\n%override S -> B A+")
    for grammar in map(load_grammar, [tmp_path / "drop.cfg", tmp_path / "override.cfg"]):
        assert [grammar.parse(each).count for each in ("b a a", "a b", "b b")] == [1, 0, 0]
        assert not check(grammar)
        assert str(Grammar.from_text(grammar_text(grammar)).parse("b a a").best) == "(S (B b) (A a) (A a))"
