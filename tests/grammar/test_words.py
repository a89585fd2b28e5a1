import json
import math
import pickle
import random
from pathlib import Path

import pytest

from semparse import Grammar, SourceError, UnknownWordError, load_grammar
from semparse.authoring.check import check
from semparse.authoring.generate import next_words, samples
from semparse.authoring.testing import Suite
from semparse.chart import general, parser
from semparse.commands import COMMANDS, run
from semparse.grammar import loader
from semparse.grammar.lexicon import dictionary
from semparse.logic import Const

PATH = Path(__file__).with_name("open.ccg")
TEXT = PATH.read_text()
OPEN = load_grammar(PATH)


def extended(lines):
    return Grammar.from_text(f"{TEXT}\n{lines}", "ccg")


REPAIRING = extended("%repair")


def best(sentence, grammar=OPEN, **options):
    return str(next(grammar.parse(sentence, **options).readings()))


def weight(sentence, root):
    return math.exp(OPEN.parse(sentence, root=root).best.logprob)


@pytest.fixture
def charts(monkeypatch):
    made, make = [], general.GeneralForest
    monkeypatch.setattr(parser, "GeneralForest", lambda *given: made.append(given) or make(*given))
    return made


@pytest.mark.parametrize(
    ("sentence", "formula"),
    [
        ("Children went.", "before(go(group(λx.child(x))))"),
        ("Mark dreamt", "before(dream(mark))"),
        ("Mark dreamed loudly", "loudly(before(dream(mark)))"),
        ("Smith gave up PC-6082", "before(give_up(smith,pc_6082))"),
        ("St. John saw O'Brien", "before(see(saint_john,o'brien))"),
        ("The sheep bark", "bark(the(λx.sheep(x)))"),
        ("The clothes stink", "stink(the(λx.clothes(x)))"),
        ("The can can sing", "possibly(sing(the(λx.can(x))))"),
        ("Bigger Europeans sing", "sing(group(λx.(more(big,x) ∧ european(x))))"),
        ("Jones' dog sings", "sing(the(λx.(dog(x) ∧ have(jones,x))))"),
        ("At least 1,000 dogs sing", "sing(group(1000,λx.dog(x)))"),
        ("-2.5 dogs sing", "sing(group(-2.5,λx.dog(x)))"),
        ("The 21st dog sings", "sing(the(λx.(nth(21,x) ∧ dog(x))))"),
        ("The fire-engine fell", "before(fall(the(λx.fire_engine(x))))"),
        ("THE DOG SINGS", "sing(the(λx.dog(x)))"),
        ("Rex counts", "count_(rex)"),
    ],
)
def test_words_that_need_no_guess(sentence, formula):
    assert (best(sentence), OPEN.parse(sentence).guesses) == (formula, {})


@pytest.mark.parametrize(
    "sentence", ["The water sing", "The dog devours", "1 dogs sing", "2 dog sings", "Dogs can Tom", "The sings", ""]
)
def test_agreement_and_listing_are_enforced(sentence):
    assert not OPEN.parse(sentence)


@pytest.mark.parametrize(
    ("word", "hint"), [("goed", "goes"), ("childs", "children"), ("beautifuler", ""), ("despite", ""), ("4xy%", "")]
)
def test_mistakes_and_real_words_are_not_guessed(word, hint):
    with pytest.raises(UnknownWordError, match=f"'{word}'.*{hint}"):
        OPEN.parse(f"Rex {word}")


def test_weights_multiply():
    assert weight("saw", "N") == pytest.approx(0.1)
    assert weight("ate", "(S\\NP)/NP") == pytest.approx(0.5 * 0.5 * 0.5)  # the class, the inclusion and the form
    assert weight("dogs", "S\\NP") == pytest.approx(0.5 * 0.1)  # listed, but as a noun
    assert (weight("Mark", "NP[sg]"), weight("Zork", "NP[sg]")) == pytest.approx((0.05, 1))
    assert weight("the Dog", "NP") == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("word", "lemma"),
    [("zorbs", "zorb"), ("zorbed", "zorb"), ("wugged", "wug"), ("glorbated", "glorbate"), ("snorified", "snorify")],
)
def test_a_guess_finds_the_lemma(word, lemma):
    assert OPEN.parse(f"Rex {word}").guesses == {word: f"verb {lemma}"}
    assert f"{lemma}(rex)" in best(f"Rex {word}")


def test_guesses_keep_their_form_and_class():
    assert not OPEN.parse("The wugs sings") and not OPEN.parse("Rex sings snark")
    assert best("The wug sings snarkly") == "snarkly(sing(the(λx.wug(x))))"
    assert OPEN.parse("The four-legged dog sings").guesses == {"four-legged": "adjective four-legged"}
    assert OPEN.parse("Zorg sees the Blorks").guesses == {"Blorks": "noun blork"}


def test_a_guess_is_in_the_message(capsys):
    run(["parse", "-g", str(PATH), "--json", "Rex zorbs"], COMMANDS, ())
    record = json.loads(capsys.readouterr().out)
    assert record["guesses"] == {"zorbs": "verb zorb"} and "zorbs" in record["message"]
    run(["parse", "-g", str(PATH), "Rex zorbs"], COMMANDS, ())
    assert "guessed from their shape: zorbs" in capsys.readouterr().err


@pytest.mark.parametrize("sentence", ["Mark sings", "Mark sings.", "Mark the", "Mark the.", "The dog-house the dog's."])
def test_one_chart_serves_every_spelling(sentence, charts):
    OPEN.parse(sentence)
    assert len(charts) == 1


def test_a_stop_is_added_or_dropped_as_the_grammar_needs():
    grammar = extended(":- Q\n? => Q\\S {\\p.p}")
    assert grammar.parse("Rex sings", root="Q").tokens == ("Rex", "sings", "?")
    assert grammar.parse("Rex sings?").tokens == ("Rex", "sings")


@pytest.mark.parametrize(
    ("sentence", "repairs"),
    [
        ("The traingle sings", {"traingle": "triangle"}),
        ("The trangel sings", {"trangel": "triangle"}),
        ("atleast 2 dogs sing", {"atleast": "at least"}),
        ("Teh dog devuors Zorg", {"Teh": "the", "devuors": "devours"}),
        ("Dogs devourz Rex", {"devourz": "devour"}),
        ("Rex devourz Tom", {"devourz": "devours"}),
        ("The dig sings", {}),
        ("The xqzzy sings", {}),
    ],
)
def test_repairs(sentence, repairs):
    parse = REPAIRING.parse(sentence)
    assert parse and parse.repairs == repairs and not set(parse.tokens) & set(repairs)
    assert not OPEN.parse(sentence).repairs


def test_a_length_keeps_repair_to_long_words_with_one_slip():
    cautious = extended("%repair 8")
    found = [cautious.parse(f"The {word} sings").repairs for word in ("traingle", "traingel", "dgo")]
    assert found == [{"traingle": "triangle"}, {}, {}]


def test_one_real_word_is_repaired_on_request_where_nothing_parses():
    bold = extended("%repair real")
    assert bold.parse("The dog sings").repairs == {}
    assert bold.parse("Thee dog sings").repairs == {"Thee": "the"}
    assert bold.parse("Thee traingle sings").repairs == {"Thee": "the", "traingle": "triangle"}
    with pytest.raises(UnknownWordError):  # a changed letter more likely makes another word
        bold.parse("thy dog sings")


def test_a_real_word_is_not_repaired_unasked():
    with pytest.raises(UnknownWordError):
        REPAIRING.parse("thy dog sings")


class Shop:
    names = {("books",): "table", ("unit", "price"): "column", ("new", "yrok"): "value", ("r2", "d2", "s"): "value"}  # noqa: RUF012

    def has_word(self, word):
        return any(word in name for name in self.names)

    def senses(self, words):
        return [(self.names[words], Const("_".join(["db", *words])))] if words in self.names else []


def test_a_world_supplies_words():
    shop = Shop()
    assert best("The book sees NEW yrok", world=shop) == "see(the(λx.db_books(x)),db_new_yrok)"
    assert best("Unit prices see books", world=shop) == "see(group(λx.db_unit_price(x)),group(λx.db_books(x)))"
    assert not OPEN.parse("The books sings", world=shop)
    assert "db_r2" in best("R2-D2's sings.", world=shop)
    parse = REPAIRING.parse("new yrok sings", world=shop)
    assert parse and not parse.repairs and not parse.guesses
    assert 'try "sings"' in OPEN.parse("new yrok sing", world=shop).problem
    assert "db_" not in best("The book sings")


def test_a_cfg_opens_classes_too():
    grammar = Grammar.from_text(
        r"""
S -> 'the' N[num=?n] 'at last' V[num=?n] {$4($2)}
%paradigm noun
  one  [num=sg] as NN
  many [num=pl] as NNS +s
%family Noun(noun)
  N[$form] {$lemma}
%open noun: Noun
V[num=pl] -> 'sing' {sing}
"""
    )
    assert best("The geese at last sing", grammar) == "sing(goose)"
    assert 'try "geese"' in grammar.parse("The goose at last sing").problem


def test_entries_on_demand_are_those_made_at_once(monkeypatch):
    text = (
        TEXT.partition("%open")[0] + '%words Either: dream, zorb(past="zorbed off") [0.2]\n%words Name: Rex\n%drop saws'
    )
    eager = Grammar.from_text(text, "ccg")
    monkeypatch.setattr(loader, "MOST_WORDS", 0)
    lazy = pickle.loads(pickle.dumps(Grammar.from_text(text, "ccg")))
    assert lazy.rules.lexicon and not eager.rules.lexicon and lazy.vocabulary.words == eager.vocabulary.words

    def results(grammar, words):
        return sorted((str(each), round(each.logprob, 9)) for each in grammar.parse(words).readings())

    rng, vocabulary = random.Random(0), sorted(eager.vocabulary.words)
    good = [words for words, _ in zip(samples(eager, seed=0, max_length=6), range(60), strict=False)]
    for words in good + [[*words[:-1], rng.choice(vocabulary)] for words in good]:
        assert results(lazy, words) == results(eager, words)


def test_words_are_dropped_and_overridden_and_classes_closed(tmp_path):
    (tmp_path / "more.ccg").write_text(
        f'%import "{PATH}"\n%override dog => N[sg] {{hound}}\n%drop triangles\n%open adverb:\n%define tall = \\x.big(x)'
    )
    grammar = load_grammar(tmp_path / "more.ccg")
    assert best("The dog sees tall dogs", grammar) == "see(the(hound),group(λx.(big(x) ∧ dog(x))))"
    for sentence in "triangles sing", "Rex sings loudly":
        with pytest.raises(UnknownWordError):
            grammar.parse(sentence)


def test_a_long_batch_forgets_old_entries(monkeypatch):
    monkeypatch.setattr(parser, "MAX_ENTRIES", 50)
    grammar = load_grammar(PATH)
    early = grammar.parse("The dog sing")
    assert all(grammar.parse(f"{number} dogs sing") for number in range(2, 200))
    assert len(grammar.parser.combiner.entries) < 50 and 'try "sings"' in early.problem


def test_the_tools_work_through_samples(tmp_path):
    assert not check(PATH)
    assert check(extended("%family Odd(noun)\n  N {\\x.$lemma(y)}\n%open noun: Odd"))
    following = next_words(OPEN, ["the", "geese"])
    assert "see" in following.words and not following.exhaustive
    (tmp_path / "g.ccg").write_text(TEXT + '%test "Geese sing"')
    suite = Suite(tmp_path / "g.ccg")
    assert all(result.ok for result in suite.results())
    assert {"dog", "dogs"} & {rule.word.text for rule in suite.unused() if rule.word} == {"dog"}


def test_bisection_finds_what_a_scan_finds():
    rows = [line.split(",") for line in dictionary._table("lemma_lu.csv.gz").decode().splitlines()]
    assert [row[0].encode() for row in rows] == sorted(row[0].encode() for row in rows)
    for word, _, lemmas in [rows[0], rows[-1], *random.Random(0).sample(rows, 300)]:
        assert set(lemmas.split("/")) <= set(dictionary.lemmas(word))
    assert dictionary.lemmas("") == dictionary.lemmas("\U0010ffff") == ()


def test_axiom_files_are_found_once(tmp_path):
    (tmp_path / "facts.ax").touch()
    (tmp_path / "g.cfg").write_text("S -> 'a'\n%axioms facts.ax\n%axioms ./facts.ax")
    assert load_grammar(tmp_path / "g.cfg").rules.axioms == [(tmp_path / "facts.ax").resolve()]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("%open nouns: Noun", "expected a class of words"),
        ("%open verb: Noun", "needs a paradigm"),
        ("%paradigm p\n  past as VDB", "expected a tag"),
        ("%family F(noun)\n  include Transitive", "another paradigm"),
        ("%family F(noun)\n  N {$form}", "no {meaning}"),
        ("x => N[num=$num]", "only inside a %family"),
        ("%axioms nowhere.ax", "no axiom file"),
    ],
)
def test_faults_are_named(lines, said):
    with pytest.raises(SourceError, match=said):
        extended(lines)


@pytest.mark.parametrize(
    ("token", "meaning"),
    [("1990", "year(1990)"), ("8:30", "dial(8,30)"), ("08:05", "clock(8,5)"), ("20:30", "clock(20,30)")],
)
def test_years_and_times_are_known_by_their_shape(token, meaning):
    grammar = Grammar.from_text(
        ":- S\n%family Y\n  S {year($lemma)}\n%family D\n  S {$lemma(dial)}\n%family C\n  S {$lemma(clock)}\n"
        "%open year: Y\n%open dial: D\n%open clock: C\n",
        "ccg",
    )
    assert [str(each.formula) for each in grammar.parse(token).readings()] == [meaning]
    for other in "199", "24:30", "8:60":
        with pytest.raises(UnknownWordError):
            grammar.parse(other)


def test_zero_plurals():
    english = load_grammar("english")
    for noun in "salmon", "trout", "bison", "spacecraft", "goldfish", "rockfish", "offspring":
        formulas = [str(next(english.parse(s).readings()).formula) for s in (f"Two {noun} swim", f"A {noun} swims")]
        assert all(f"{noun}(x)" in each for each in formulas)
    assert not english.parse("Two dog are swimming")


def test_a_noun_that_english_lists_for_a_construction_is_also_a_plain_noun():
    english = load_grammar("english")
    special = [each for each in english.rules.lexicon.listings if each.family.name not in ("Noun", "Mass")]
    nouns = {each.head for each in special if "noun" in each.family.kinds and not each.before + each.after}
    parses = {noun: english.parse([noun], root="N") for noun in nouns}
    assert len(nouns) > 100 and [noun for noun, each in parses.items() if not each or each.grammar is not english] == []


def test_a_definition_replaces_a_lemma_but_not_a_worlds_value():
    class Values:
        def has_word(self, word):
            return word == "big"

        def senses(self, words):
            return [("value", Const("major", quoted=True))]

    text = "S -> N\n%family F\n  N {$lemma}\n%words F: major\n%open value: F\n%define major = large"
    grammar = Grammar.from_text(text)
    assert [best(word, grammar, world=Values()).strip("'") for word in ("major", "big")] == ["large", "major"]
