import pickle

import pytest

from semparse import Grammar, SourceError, UnknownWordError, files, load_grammar


def meanings(grammar, sentence):
    return [str(reading) for reading in grammar.parse(sentence).readings()]


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_a_bundled_import_is_parsed_once_unless_it_changes(write, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BUNDLED", tmp_path / "bundled")
    write("bundled/base.cfg", "S -> 'a' {p(a)}")
    first, second = (Grammar.from_text("%import base") for _ in range(2))
    assert first.rules.written[0].meaning is second.rules.written[0].meaning
    assert meanings(pickle.loads(pickle.dumps(second)), "a") == ["p(a)"]
    write("bundled/base.cfg", "S -> 'a' {q(a)}")
    assert meanings(Grammar.from_text("%import base"), "a") == ["q(a)"]


def test_a_grammar_extends_english():
    grammar = Grammar.from_text(
        r"""
%import english
%words Noun: city, "fire engine"
%words Transitive: "look* at"(lemma=watch)
%words Adjective: major
%define major = \x.(population(x) > 150000)
"New York" => Name {nyc} [0.9]
%family Rueful(verb)
  Verb/That {\p x F.presup(p, $lemma(x,p))}
%words Rueful: rue
%override Rex => Name {the_rex}
%drop Fido
%drop rule bare
""",
        "ccg",
    )
    assert meanings(grammar, "New York is a major city")[0] == "population(nyc) > 150000 ∧ city(nyc)"
    assert meanings(grammar, "Every fire engine looks at Rex")[0] == "∀x.(fire_engine(x) → watch(x,the_rex))"
    assert meanings(grammar, "Mary rued that a dog barks")[0] == "rue(mary,∃x.(dog(x) ∧ bark(x)))"
    assert not grammar.parse("Mary rue that Rex barks")
    with pytest.raises(UnknownWordError):
        grammar.parse("Fido barks")


def test_imports_are_relative_and_read_once(write):
    write("parts/words.cfg", "A -> 'a' [1]")
    write("parts/more.cfg", "%import words.cfg\nA -> 'b' [1]")
    grammar = load_grammar(write("g.cfg", "S -> A [1]\n%import parts/words.cfg\n%import 'parts/more.cfg'"))
    assert [rule.weight for rule in grammar.rules.rules] == [1, 0.5, 0.5]


def test_a_cfg_overrides_a_left_side_and_drops_a_rule(write):
    write("base.cfg", "S -> A B | B\nA -> B B | 'a'\nB -> 'b'")
    grammar = load_grammar(write("g.cfg", "%import base.cfg\n%override A -> B\n%drop S -> B"))
    assert list(map(str, grammar.rules.rules)) == ["S -> A B", "A -> 'a'", "B -> 'b'", "A -> B"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("%import g.cfg", "circle"),
        ("%import nowhere.cfg", "no grammar"),
        ("%import english", "cannot import"),
        ("%override A -> 'a'", "no imported rule"),
        ("%drop tea", "no word 'tea'"),
    ],
)
def test_directives_that_do_nothing_are_faults(write, line, said):
    with pytest.raises(SourceError, match=said):
        load_grammar(write("g.cfg", f"S -> 'a'\n{line}"))


def test_marks_are_ordinary_predicates_of_an_entity():
    grammar = Grammar.from_text(r"S -> 'it' {exists x.(island(x) & scope(x) & event(x) & island(hawaii))}")
    assert meanings(grammar, "it") == ["∃x.(island(x) ∧ scope(x) ∧ event(x) ∧ island(hawaii))"]


def test_guesses_and_labels():
    grammar = Grammar.from_text(
        "%guess\n%hide @\n%trim ^\n%label COMMA ','\nS -> N^S @S\n@S -> COMMA 'go'\nN^S -> '<unk>'\nCOMMA -> ','"
    )
    parse = grammar.parse("Zorg, go")
    assert (str(parse.best), parse.guesses) == ("(S (N Zorg) (, ,) go)", {"Zorg": "<unk>"})


def test_a_file_for_nltk_has_no_marks():
    assert meanings(Grammar.from_text("S[SEM=<island(?n)>] -> N[SEM=?n]\nN[SEM=<cuba>] -> 'it'"), "it") == [
        "island(cuba)"
    ]


def test_a_sem_feature_that_is_left_open_is_still_a_reading():
    grammar = Grammar.from_text("S[SEM=<?v(?o)>] -> V[SEM=?v, OBJECT=?o] V[SEM=?v]\nV[SEM=<\\x.see(x)>] -> 'it'")
    assert meanings(grammar, "it it") == ["see(?v1)"]


def test_an_import_finds_a_name_whose_accents_are_stored_apart(tmp_path):
    (tmp_path / "cafe\u0301.cfg").write_text("S -> 'a'")
    (tmp_path / "main.cfg").write_text("%import cafe\u0301.cfg", "utf-8")
    assert load_grammar(tmp_path / "main.cfg").parse("a")


NOUNS = "%paradigm noun\n  one\n  more ch>ches, h>hen, +s\n%family Noun(noun)\n  S {$lemma}\n"


def test_the_longest_ending_is_used_whatever_the_order():
    assert meanings(Grammar.from_text(NOUNS + "%words Noun: finch"), "finches") == ["finch"]


def test_a_word_that_is_listed_after_a_drop_can_be_dropped_too():
    grammar = Grammar.from_text(NOUNS + "%words Noun: owl\n%drop owls\n%words Noun: cat\n%drop cats")
    assert grammar.vocabulary.words == {"owl", "cat"}


def test_an_indented_directive_takes_only_the_lines_that_are_indented_further():
    grammar = Grammar.from_text("  %family Name\n    N {$lemma}\n  S -> N 'sings' {sing($1)}\n  %words Name: ann")
    assert meanings(grammar, "ann sings") == ["sing(ann)"]
