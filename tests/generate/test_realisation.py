import json
from collections import Counter
from itertools import islice

import pytest

import pragmatics
from semparse import Grammar, SemparseError, load_grammar, load_world, with_limits
from semparse.authoring import generate
from semparse.errors import LimitError
from semparse.generate.realisation import NoSentenceError
from semparse.generate.realisation.equivalence import is_variant
from semparse.generate.realisation.indices import unify
from semparse.generate.realisation.usage import Usage
from semparse.grammar.orthography import Sandhi, as_sentence, with_sandhi
from semparse.learn.usage import learn_usage
from semparse.logic import read_formula

PETS = r"""
S -> NP VP {$2($1)}
VP -> V NP {$1($2)} | 'is' V2 'by' NP {\y.$2(y,$4)} | 'barks' {\x.bark(x)} | 'yaps' {\x.bark(x)}
V -> 'sees' {\y x.see(x,y)}
V2 -> 'seen' {\y x.see(x,y)}
NP -> 'Rex' {rex} | 'Tom' {tom}
"""


@pytest.fixture(scope="module")
def english():
    return load_grammar("english")


def said(grammar, meaning, **options):
    return grammar.realise(meaning, layers=pragmatics.LAYERS, **options)[0]


@pytest.mark.parametrize("name", ["textbook.cfg", "textbook.ccg", "german"])
def test_every_meaning_of_a_sentence_is_realised_and_parses_back(name):
    grammar, tried = load_grammar(name), 0
    for tokens in islice(generate.samples(grammar, seed=5, max_length=8), 40):
        for reading in grammar.parse(tokens).readings():
            back = grammar.parse(grammar.realise(reading)[0]).readings()
            assert any(is_variant(each.formula, reading.formula) and each.force == reading.force for each in back)
            tried += 1
    assert tried >= 40


def test_all_paraphrases_are_found_as_by_listing():
    grammar, by_meaning = Grammar.from_text(PETS), {}
    for tokens in generate.sentences(grammar):
        by_meaning.setdefault(next(grammar.parse(tokens).readings()).formula, set()).add(" ".join(tokens) + ".")
    assert len(by_meaning) == 6
    for formula, sentences in by_meaning.items():
        assert sorted(grammar.realise(formula, 10)) == sorted(sentences)


def test_a_sentence_is_translated_by_its_meaning_and_force():
    reading = next(load_grammar("textbook.cfg").parse("Does every dog see a cat?").readings())
    assert load_grammar("german").realise(reading) == ["Sieht jeder Hund eine Katze?"]


def test_meanings_in_features_are_realised():
    text = r"""
    S[SEM=<?v(?n)>] -> NP[SEM=?n] VP[SEM=?v]
    VP[SEM=<?v(?n)>] -> V[SEM=?v] NP[SEM=?n]
    V[SEM=<\y x.see(x,y)>] -> 'sees'
    NP[SEM=<rex>] -> 'Rex'
    NP[SEM=<tom>] -> 'Tom'
    """
    assert Grammar.from_text(text.replace("\n    ", "\n"), "fcfg").realise("see(tom,rex)", 5) == ["Tom sees Rex."]


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("heim_kratzer", "Ann introduces Kaline to Jan."),
        ("ptq", "John seeks a unicorn."),
        ("turkish", "Köpeğim gelmedi."),
        ("link", "The boys sing."),
    ],
)
def test_a_course_grammar_says_its_own_meaning(name, sentence):
    grammar = load_grammar(name)
    assert grammar.realise(next(grammar.parse(sentence).readings())) == [sentence]


def test_a_failure_names_its_part():
    textbook = load_grammar("textbook.cfg")
    with pytest.raises(NoSentenceError, match=r"no words for sing\(x\)"):
        textbook.realise("exists x.(dog(x) & sing(x))")
    with pytest.raises(NoSentenceError, match=r"no words for bark\(rex,tom\)"):
        textbook.realise("bark(rex,tom)")
    with pytest.raises(NoSentenceError, match="no way to say"):
        Grammar.from_text(PETS).realise("bark(rex) & see(rex,tom)")
    with pytest.raises(NoSentenceError, match=r"no force 'questoin'.*question"):
        textbook.realise("bark(rex)", force="questoin")
    with pytest.raises(LimitError, match="'bark' more than 32 times"):
        textbook.realise(" & ".join(f"bark(d{at})" for at in range(40)))
    with pytest.raises(SemparseError, match="has no meanings"):
        Grammar.from_text("S -> 'a'").realise("p")
    with pytest.raises(LimitError, match="--limit phrases=N"), with_limits(phrases=5):
        textbook.realise("all x.(dog(x) -> bark(x))")


@pytest.mark.parametrize(
    ("formula", "sentence"),
    [
        ("exists x.(owl(x) & see(mary,x))", "Mary sees an owl."),
        ("exists x.(unicorn(x) & see(mary,x))", "Mary sees a unicorn."),
        ("-exists x.(dog(x) & happy(x))", "No dog is happy."),
        ("exists e.(sleep(e,rex) & past(e))", "Rex slept."),
        ("contradict(tom,tom)", "Tom contradicts himself."),
        ("sell(mary,iota x.(house(x) & have(mary,x)))", "Mary sells her house."),
        ("happy(ada_lovelace)", "Ada Lovelace is happy."),
        ("say(hearer,hungry(tom))", "You say Tom is hungry."),
        ("atleast(3,\\x.person(x),\\x.sing(x))", "Three people sing."),
        ("exists x.(violence(x) & condemn(ann,x))", "Ann condemns violence."),
        ("exists x.(milk(x) & drink(tom,x))", "Tom drinks milk."),
        ("exists e.(holds(e,tired(speaker)) & past(e))", "I was tired."),
        ("exists x.bite(x,tom)", "Tom is bitten."),
        ("-all x.(cat(x) -> black(x))", "Not every cat is black."),
        ("exists e.(rain(e) & past(e))", "It rained."),
        ("-exists x.unicorn(x)", "There is no unicorn."),
    ],
)
def test_english(english, formula, sentence):
    assert said(english, formula) == sentence


@pytest.mark.parametrize(
    "sentence",
    ["Tom is painting the door.", "Did the guests leave?", "She picked up my keys.", "Rex was not asleep."],
)
def test_a_full_formula_keeps_tense_aspect_and_force(english, sentence):
    reading = next(english.parse(sentence).readings(pragmatics.LAYERS))
    back = next(english.parse(said(english, reading)).readings(pragmatics.LAYERS))
    assert (back.force, back.eventful) == (reading.force, reading.eventful)


@pytest.mark.parametrize("sentence", ["Ann tried to open the door.", "Bill was ill again.", "Ann is singing too."])
def test_a_presupposition_is_neither_added_nor_lost(english, sentence):
    reading = next(english.parse(sentence).readings(pragmatics.LAYERS))
    assert next(english.parse(said(english, reading)).readings(pragmatics.LAYERS)).form.full == reading.form.full


def test_no_sentence_comes_twice(english):
    sentences = english.realise("-happy(speaker)", 6)
    assert len(set(sentences)) == len(sentences) > 1


def test_a_meaning_with_no_simple_type_ends_the_unification():
    assert unify(-1, -2, {-1: (-1, None), -2: (-2, None)})


def test_a_bound_variable_is_a_pronoun(english):
    formula = "all x.(girl(x) -> love(x,iota y.(mother(y) & have(x,y))))"
    assert said(english, formula).endswith(" her mother.")


def test_a_message_has_only_a_sentence_whose_best_reading_is_the_formula():
    textbook = load_grammar("textbook.cfg")
    inverse = read_formula("exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))")
    assert textbook.realise(inverse) and textbook.say(inverse) is None
    assert textbook.say(read_formula("-bark(rex)")) == "Rex does not bark."


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("exists x y.(p(x) & r(x,y))", "exists y.exists x.(r(x,y) & p(x))", True),
        ("exists x y.(p(x) & r(x,y))", "exists x y.(p(y) & r(x,y))", False),
        ("all x.exists y.r(x,y)", "exists y.all x.r(x,y)", False),
        ("a -> b", "b -> a", False),
        ("-(p(a) | q(a))", "-(q(a) | p(a))", True),
        ("p(a) & p(a)", "p(a)", False),
    ],
)
def test_variants(a, b, same):
    assert is_variant(read_formula(a), read_formula(b)) == same


def test_orthography():
    rules = [Sandhi("a", "an", "before", "u"), Sandhi("a", "a", "before", "uni"), Sandhi("n't", "not", "after", "am")]
    assert with_sandhi(["a", "urn", "an", "union", "am", "n't"], rules) == ("an", "urn", "a", "union", "am", "not")
    assert (
        as_sentence(["is", "n't", "Tom", "'s", "dog", ",", "(", "Rex", ")", "in"], True) == "Isn't Tom's dog, (Rex) in?"
    )
    assert as_sentence(["猫", "が", "寝る"], False) == "猫が寝る"
    assert as_sentence(["at", "ten", "o'clock"], False) == "At ten o'clock."
    assert as_sentence(["¿", "quién", "duerme", "?"], True) == "¿Quién duerme?"


def test_usage_chooses_the_plainer_word(tmp_path):
    for word in "yaps", "barks":
        usage = learn_usage(Grammar.from_text(PETS), [["Rex", word]] * 20)
        (tmp_path / "counts.json").write_text(usage.to_json())
        assert Usage.read(tmp_path / "counts.json") == usage
        (tmp_path / "pets.cfg").write_text(PETS + "%usage counts.json\n")
        assert load_grammar(tmp_path / "pets.cfg").realise("bark(tom)") == [f"Tom {word}."]


@pytest.mark.parametrize("text", ["", "[]", '{"counts": 3}', json.dumps({"counts": {}, "sentences": 1, "format": 1})])
def test_a_damaged_file_of_counts_is_named(tmp_path, text):
    (tmp_path / "counts.json").write_text(text)
    with pytest.raises(SemparseError, match=r"counts\.json' is not a whole model file"):
        Usage.read(tmp_path / "counts.json")


def test_a_simulated_user_reaches_its_goals():
    from pragmatics.conversation.simulation import simulate

    conversation = pragmatics.Conversation(load_grammar("textbook.cfg"), load_world("pets"))
    pursuits = list(simulate(conversation, pragmatics.LAYERS, 20))
    assert len(pursuits) == 20 and all(each.reached for each in pursuits)
    assert min(Counter(each.force for each in pursuits).values()) > 2


def test_a_scope_that_the_active_would_hide_is_said_another_way(english):
    inverse = read_formula("exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))")
    assert english.say(inverse, pragmatics.LAYERS) == "A cat is chased by every dog."


RAISED = r"""
S -> NP VP {$1($2)} | S 'and' S {$1 & $3} | 'it' 'is' 'false' 'that' S {-$5}
NP -> Det N {$1($2)} | NP 'and' NP {\P.($1(P) & $3(P))} | 'Rex' {\P.P(rex)} | 'Tom' {\P.P(tom)} | 'who' {\P x.P(x)}
Det -> 'two' {\P Q.exists x y.(P(x) & P(y) & x != y & Q(x) & Q(y))} | 'a' {\P Q.exists x.(P(x) & Q(x))}
Det -> 'the' {\P Q.exists x.(P(x) & all y.(P(y) -> x = y) & Q(x))}
N -> 'fish' {\x.fish(x)}
VP -> 'swam' {\x.swim(x)} | 'saw' NP {\x.$2(\y.see(x,y))}
"""


@pytest.mark.parametrize("sentence", ["Two fish swam.", "The fish swam.", "Rex and Tom swam.", "Rex saw two fish."])
def test_a_function_may_be_applied_to_two_entities(sentence):
    grammar = Grammar.from_text(RAISED)
    assert grammar.realise(next(grammar.parse(sentence).readings())) == [sentence]


LOADED = r"""
S -> 'does' NP 'bark' {speech_act(question, bark($2))} | NP 'stopped' {presup(sleep($1), -sleep($1))}
S -> NP 'does' 'not' 'sleep' {-sleep($1)} | NP 'again' 'runs' {presup(before(run($1)), run($1))}
NP -> 'Rex' {rex}
"""


def test_a_message_does_not_put_a_fact_as_a_question():
    grammar = Grammar.from_text(LOADED)
    assert grammar.realise("bark(rex)") == ["Does Rex bark?"] and grammar.say(read_formula("bark(rex)")) is None


def test_an_added_presupposition_comes_last_and_is_in_no_message():
    grammar = Grammar.from_text(LOADED)
    assert grammar.realise("-sleep(rex)", 2) == ["Rex does not sleep.", "Rex stopped."]
    assert grammar.say(read_formula("run(rex)")) is None
    assert grammar.say(read_formula("presup(before(run(rex)), run(rex))")) == "Rex again runs."


def test_a_message_has_no_sentence_with_two_structures_that_are_as_likely():
    grammar = Grammar.from_text(RAISED)
    ambiguous = "It is false that Rex swam and Tom saw Rex."
    assert [grammar.say(each.formula) for each in grammar.parse(ambiguous).readings()] == [
        "Tom saw Rex and it is false that Rex swam.",
        None,
    ]


def test_a_lambda_with_no_marked_force_is_a_question():
    assert Grammar.from_text(RAISED).realise(r"\x.swim(x)") == ["Who swam?"]


def test_a_failure_keeps_variables_apart_and_names_a_free_one():
    grammar = Grammar.from_text(RAISED)
    with pytest.raises(NoSentenceError, match=r"no words for see\(x,y\)"):
        Grammar.from_text(RAISED.replace("see(", "eat(")).realise(next(grammar.parse("a fish saw a fish").readings()))
    with pytest.raises(NoSentenceError, match="free variable x"):
        grammar.realise("swim(x)")


def test_usage_says_why_there_is_nothing_to_learn():
    with pytest.raises(SemparseError, match="has no meanings"):
        learn_usage(Grammar.from_text("S -> 'a'"), [["a"]])
    with pytest.raises(SemparseError, match="no sentence of up to 14 words"):
        learn_usage(Grammar.from_text(PETS), [["Rex"]])


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [("NP 'likes' NP {like($1,$3)}", "Rex likes Rex."), ("NP NP 'likes' {like($1,$2)}", "Rex Rex likes.")],
)
def test_a_flat_rule_may_have_one_name_twice(rule, sentence):
    assert Grammar.from_text(f"S -> {rule}\nNP -> 'Rex' {{rex}}").realise("like(rex,rex)") == [sentence]
