import math

import pytest

from semparse import Grammar, SourceError, load_grammar


def rules(text, notation="cfg"):
    return [str(rule) for rule in Grammar.from_text(text, notation).rules.rules]


@pytest.mark.parametrize(
    "text",
    [
        "S -> A 'b' | 'c'",
        "S->A'b'|\"c\"  # a comment",
        "\t S → A ‘b’\n    | 'c'\n",
        "# a comment \\\nS --> A \\\n 'b' '' | 'c' \\",
        "S -> A 'b'\r\n\r\nS -> 'c'\r\nS -> 'c'",
    ],
)
def test_ways_to_write_the_same_rules(text):
    assert rules(text) == ["S -> A 'b'", "S -> 'c'"]


def test_odd_names_and_words():
    assert rules("NP/<DT-JJ>^<S> -> PRP$ -LRB- é '#' \"'s\" |") == [
        "NP/<DT-JJ>^<S> -> PRP$ -LRB- é '#' \"'s\"",
        "NP/<DT-JJ>^<S> ->",
    ]


def test_a_feature_may_begin_with_a_digit():
    assert rules("S[a=(1)[3sg=yes]] -> A[+3sg] [0.5]") == ["S[a=[3sg=yes]] -> A[+3sg]"]


def test_ccgbanks_primitives_need_no_declaration():
    assert rules(":- S, ., ;\n, => ,\n; => ; [2]\nand => conj", "ccg") == [", -> ','", "; -> ';'", "conj -> 'and'"]


def test_a_pcfg_is_normalised_and_its_duplicates_add():
    grammar = Grammar.from_text("S -> 'a' [1e0] | [ 1/2 ] 'b' | 'a' [.5] | 'c' [0]")
    assert grammar.parse("a").best.logprob == pytest.approx(math.log(0.75))
    assert not grammar.parse("c")


def test_scores_among_features_are_not_rescaled():
    assert Grammar.from_text("S[f=a] -> 'a' [0.2] | 'b'").parse("a").best.logprob == pytest.approx(math.log(0.2))


def test_gr():
    grammar = Grammar.from_text("# toy\n1 S  N ran # x\n2\tROOT\tS .\t7\n3 N it\n1\tN\tthe one\n", "gr")
    assert str(grammar.parse("It ran.").best) == "(ROOT (S (N it) ran) .)"
    assert grammar.parse("it ran").best.logprob == pytest.approx(math.log(0.75))


def test_sem_is_lifted_out_only_where_it_constrains_nothing():
    text = "S[SEM=<app(?v,?n)>] -> N[SEM=?n] V[SEM=?v]\nN[SEM=<ida>] -> 'ida'\nV[SEM=<\\x.run(x)>] -> 'runs'\n"
    free, bound = (
        Grammar.from_text(text),
        Grammar.from_text(text + "S[SEM=?n] -> N[SEM=?n] N[SEM=?n]\nN[SEM=<max>] -> 'max'"),
    )
    assert (free.rules.ground, bound.rules.ground) == (True, False)
    assert [str(r) for grammar in (free, bound) for r in grammar.parse("ida runs").readings()] == ["run(ida)"] * 2
    assert (bound.parse("ida ida").count, bound.parse("ida max").count) == (1, 0)


@pytest.mark.parametrize(
    ("notation", "text", "line", "column", "said"),
    [
        ("cfg", "S -> A\nA => 'a'", 2, 3, "'->'"),
        ("cfg", "S -> 'a", 1, 6, "matching quotes"),
        ("cfg", "S -> A!", 1, 7, "a category, a quoted word"),
        ("cfg", "S -> (A B", 1, 10, "a category, a quoted word"),
        ("cfg", "# nothing", 1, 1, "at least one rule"),
        ("cfg", "%strat S\nS -> 'a'", 1, 1, "did you mean 'start'"),
        ("cfg", "S -> 'a' [0.5] 'b' [0.5]", 1, 20, "'|'"),
        ("cfg", "S -> 'a' [-1]", 1, 10, "not negative"),
        ("cfg", "S -> A 'b' {$2}", 1, 6, "expected $1"),
        ("cfg", "S -> A {f($1}", 1, 13, "')'"),
        ("cfg", "S -> A {f($1)", 1, 8, "'}'"),
        ("cfg", "S -> 'caf\udce9'", 1, 6, "UTF-8"),
        ("fcfg", "S[a=1, a=2] -> 'a'", 1, 8, "twice"),
        ("fcfg", "S[a] -> 'a'", 1, 4, "'='"),
        ("fcfg", "S[a=1 -> 'a'", 1, 7, "',' or ']'"),
        ("fcfg", "%feature num = sg | pl\nS[num=sgl] -> 'a'", 2, 3, "did you mean 'sg'"),
        ("gr", "1 S a\nS a b", 2, 1, "a weight"),
        ("ccg", ":- S, NP\nida => Np", 2, 8, "did you mean 'NP'"),
        ("ccg", ":- S\nran => (S\\S", 2, 12, "')'"),
        ("ccg", ":- S\nran => S/*S", 2, 10, "a category"),
        ("ccg", ":- S\nNew York => S", 2, 5, "quotes"),
        ("ccg", ":- S\nran => S | S", 2, 10, "the end of the line"),
        ("ccg", ":- S\n%combinators magic", 2, 14, "application"),
        ("ccg", ":- S\n%words Verb: run", 2, 8, "no family 'Verb'"),
        ("ccg", ":- S\n%family Verb\nran => S", 2, 13, "indented"),
        ("ccg", ":- S\n%define aa = p\n%define aa = q\nran => S", 3, 9, "already defined, at line 2"),
        ("ccg", ":- S\n%define aa = bb\n%define bb = aa\nran => S", 2, 9, "circle"),
    ],
)
def test_faults_have_a_place(notation, text, line, column, said):
    with pytest.raises(SourceError) as caught:
        Grammar.from_text(text, notation)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert said in caught.value.reason


def test_a_byte_order_mark_and_a_stray_byte_in_a_comment_do_no_harm(tmp_path):
    (tmp_path / "g.cfg").write_bytes(b"\xef\xbb\xbfS -> 'a' # caf\xe9\r\n")
    assert load_grammar(tmp_path / "g.cfg").parse("a")


def test_an_extension_may_be_in_capitals(tmp_path):
    (tmp_path / "G.GR").write_text("1 ROOT a")
    assert load_grammar(tmp_path / "G.GR").parse("a")


def test_utf16_is_refused_with_the_cure(tmp_path):
    (tmp_path / "g.cfg").write_text("S -> 'a'\n", "utf-16")
    with pytest.raises(SourceError, match="save the file as UTF-8"):
        load_grammar(tmp_path / "g.cfg")


def test_a_rule_shows_which_of_its_variables_are_the_same():
    (rule,) = Grammar.from_text("S[f=?x] -> A[f=?y] 'and' B[f=?x]").rules.written
    assert str(rule) == "S[f=?a] -> A[f=?b] 'and' B[f=?a]"
