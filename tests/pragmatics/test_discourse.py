import random
from itertools import islice

import pytest

import semparse
from pragmatics.discourse import anaphora, standalone
from semparse import Context, Grammar, Reasoner
from semparse.errors import SourceError
from semparse.inference import InconsistentError
from semparse.logic import Bind, free_variables, read_formula, rebuild
from semparse.semantics.contribution import without_uniqueness

HE = "iota x.(mentioned(x) & male(x))"
IT = "iota x.(mentioned(x) & neuter(x))"


@pytest.fixture(scope="module")
def english():
    return semparse.load_grammar("english")


@pytest.fixture(scope="module")
def reasoner(english):
    return Reasoner(english, layers=[anaphora])


def discourse(grammar, text):
    """The best reading of each sentence but the last, and the readings of that."""
    *sentences, last = text.split(" | ")
    earlier = ()
    for sentence in sentences:
        earlier += (next(grammar.parse(sentence).readings([anaphora], context=Context(earlier=earlier))),)
    return earlier, grammar.parse(last).readings([anaphora], context=Context(earlier=earlier))


def best(grammar, text):
    return next(discourse(grammar, text)[1])


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("If a farmer owns a donkey, he feeds it", "all x y.(farmer(x) & donkey(y) & own(x,y) -> feed(x,y))"),
        ("A man walks and he sings", "exists x.(man(x) & walk(x) & sing(x))"),
        ("No girl said that she left", "-exists x.(girl(x) & say(x,leave(x)))"),
        ("Ann met Bill | He thanked her", "thank(bill,ann)"),
        ("Ann and Bill sang | They left", "leave(ann) & leave(bill)"),
        ("Ann met Bill | They left", "leave(ann) & leave(bill)"),
        ("Ann fed three cats | They sleep", "all x.(cat(x) & feed(ann,x) -> sleep(x))"),
        ("Ann fed three cats | None of them sleeps", "-exists x.(cat(x) & feed(ann,x) & sleep(x))"),
        (
            "Every club has a leader | She loves it",
            "all x.(club(x) -> all y.(leader(y) & have(x,y) -> love(y,x)))",
        ),
        (
            "Every girl has a cat | They feed them",
            "all x.(girl(x) -> all y.(cat(y) & have(x,y) -> feed(x,y)))",
        ),
        ("Ann bought a cat and fed it | Bill did too", "exists x.(cat(x) & buy(bill,x) & feed(bill,x))"),
        ("Ann wanted to sing, and she did", "want(ann,sing(ann)) & sing(ann)"),
        ("Ann gave a bone to Rex | And to Fido", "exists x.(bone(x) & give(ann,x,fido))"),
        ("Does Rex bark? | Fido doesn't", "-bark(fido)"),
        # Out of reach, or of the wrong kind
        ("Bill saw him", f"see(bill, {HE})"),
        ("Two cats fed them", "atleast(2, \\x.cat(x), \\x.feed(x, iota y.(mentioned(y) & plural(y))))"),
        ("Ann sang | He left", f"leave({HE})"),
        ("Ann doesn't own a car | It fell", f"fall({IT})"),
        ("Every boy sang | He left", f"leave({HE})"),
        ("Does Ann own a car? | It fell", f"fall({IT})"),
        ("A man sang | It fell", f"fall({IT})"),
        ("A white dog barks | The black dog sleeps", "sleep(iota x.(black(x) & dog(x)))"),
    ],
)
def test_best_reading(english, text, formula):
    assert best(english, text).assertion == read_formula(formula)


def test_each_candidate_is_a_reading_that_names_it(english):
    readings = list(discourse(english, "Bill met John | Ann sang | He left")[1])
    assert [str(each) for each in readings] == ["leave(bill)", "leave(john)"]
    assert [each.resolutions[0][:3] for each in readings] == [("he", "Bill", 2), ("he", "John", 2)]


def test_a_name_keeps_the_gender_that_it_was_given(english):
    assert str(best(english, "Kim met Pat | She sang | He left")) == "leave(pat)"
    assert str(best(english, "Kim is a woman | Kim met Pat | He left")) == "leave(pat)"


def test_a_pronoun_in_a_copy_follows_the_original(english):
    readings = islice(discourse(english, "Bill met Sue | He said she saw him | John did too")[1], 2)
    assert [str(each) for each in readings] == ["say(john,see(sue,john))", "say(john,see(sue,bill))"]


def test_the_antecedent_may_be_round_the_gap(english):
    found = {each.assertion for each in discourse(english, "Rex chased every cat that Fido did")[1]}
    assert read_formula("all x.(cat(x) & chase(fido,x) -> chase(rex,x))") in found


@pytest.mark.parametrize(
    ("premises", "hypothesis", "verdict"),
    [
        ("A man walks | He sings | He is bald", "A bald man walks and sings", "entailment"),
        ("A man walks | A man sings", "A man walks and sings", "neutral"),
        ("His cat saw them with two dogs", "His cat saw them", "entailment"),
        ("A girl fed a poodle", "The child didn't feed the dog", "contradiction"),
        ("Kim fed Kim's dog", "Kim is female", "neutral"),
        ("Kim fed Kim's dog", "Kim fed her dog", "entailment"),
        ("The dog barks | Rex is a dog", "Rex barks", "entailment"),
        ("The boy is waving to another boy", "There are two boys", "entailment"),
        ("Two girls are singing", "The girl is running", "neutral"),
        ("The girl is running", "Two girls are singing", "neutral"),
        ("The girl is running", "No girl is running", "contradiction"),
        ("Ann's dog barks", "Ann has two dogs", "contradiction"),
        ("Ann left by car | Bill by train.", "Bill left by train", "entailment"),
        ("Ann left by car | Bill by train.", "Bill left by car", "neutral"),
    ],
)
def test_premises_are_a_discourse(reasoner, premises, hypothesis, verdict):
    assert reasoner.entail(premises.split(" | "), hypothesis).verdict == verdict


def test_readings_made_apart_are_not_about_one_thing(english, reasoner):
    apart = [best(english, "A man walks"), best(english, "A man sings")]
    assert reasoner.entail([*apart, "He is bald"], "A man walks and sings").verdict == "neutral"


def test_only_a_default_uniqueness_gives_way(reasoner):
    assert reasoner.consistent(["The dog barks", "Two dogs sleep"])
    assert not reasoner.entails(["The dog barks", "Two dogs sleep"], "Ann sings")
    with pytest.raises(InconsistentError):
        reasoner.entail(["The dog barks", "No dog barks"], "Ann sings")


def test_a_world_is_asked_without_the_discourses_names(english):
    earlier, readings = discourse(english, "A girl fed a cat | Bill left | She sang | Did it sleep?")
    expected = "exists x y.(girl(x) & cat(y) & feed(x,y) & sing(x) & sleep(y))"
    assert standalone(next(readings).assertion, earlier) == read_formula(expected)


def test_any_discourse_has_closed_readings(english):
    phrases = ["Ann", "a dog", "every boy", "no girl", "two cats", "the dog", "his cat", "their dogs", "another one"]
    subjects, objects = [*phrases, "he", "it", "they"], [*phrases, "him", "it", "them", "each other"]
    frames = ["{} fed {}", "{} fed {} and {} did too", "if {} fed {}, {} left", "{} didn't say that {} left"]
    draw = random.Random(7)

    def sentence():
        frame = draw.choice(frames)
        return frame.format(
            draw.choice(subjects), draw.choice(objects if "fed" in frame else subjects), draw.choice(subjects)
        )

    for _ in range(8):
        text = " | ".join(sentence() for _ in range(3))
        for reading in islice(discourse(english, text)[1], 4):
            assert not free_variables(reading.eventful) and not reading.eventful.loose, text


OTHER = r"""
S -> NP VP {$2($1)}
NP -> 'Jan' {jan} | 'een' N {scope(\Q.exists x.($2(x) & Q(x)))} | 'hij' {iota x.hij(x)}
N -> 'man' {\x.man(x)}
VP -> 'loopt' {\x.loopt(x)} | 'zingt' {\x.zingt(x)} | 'ook' {\x.ook(x)}
%anaphor phrases
  singular NP
%anaphor pronoun {iota x.hij(x)}
%anaphor copy {ook}
  from VP
"""


def test_any_grammar_can_declare_its_anaphors():
    reasoner = Reasoner(grammar := Grammar.from_text(OTHER), layers=[anaphora])
    assert str(best(grammar, "Jan loopt | hij zingt")) == "zingt(jan)"
    assert reasoner.entails(["een man loopt", "hij zingt", "Jan ook"], "Jan zingt")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("%anaphor pronuon {iota x.p(x)}", "no kind of anaphor 'pronuon'.*pronoun"),
        ("%anaphor pronoun {he}", "expected {iota"),
        ("%anaphor copy {gap}\n  form VP", "no line for 'copy' 'form'"),
        ("%anaphor copy {gap}\n  from XP", "no category 'XP'"),
        ("%anaphor copy {gap}\n  takes verb", "cannot take 'verb'"),
        ("%anaphor plural {iota x.p(x)}", "member NAME"),
    ],
)
def test_a_bad_declaration_names_its_place(block, message):
    with pytest.raises(SourceError, match=rf"grammar.cfg:1[12]:\d+: .*{message}"):
        best(Grammar.from_text(OTHER + block), "Jan loopt")


def test_a_name_of_no_known_kind_is_guessed_at_only_while_it_is_recent(english):
    assert str(best(english, "Zorb barked | Ann fed it").formula) == "feed(ann,zorb)"
    assert not best(english, "Zorb barked | I sang | You sang | I left | Ann fed it").resolutions


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("A dog barked | Dog_1_1 slept", "sleep(dog_1_1')"),
        ("A dog barked | Dog_1_1 slept | It purred", "purr(dog_1_1')"),
        ("A dog chased Dog_1_1 | It slept", "sleep(dog_1_1_)"),
        ("Dog_2_1 slept | A dog barked | It purred", "purr(dog_2_1_)"),
    ],
)
def test_a_witness_is_no_name_of_the_users(english, text, formula):
    assert best(english, text).formula == read_formula(formula)


def test_witnesses_do_not_depend_on_spelling(english):
    reading = best(english, "A girl fed a cat")

    def respelt(term):
        term = rebuild(term, respelt)
        return Bind(term.kind, term.body, "u", term.origin) if type(term) is Bind else term

    named = read_formula("girl(girl_1_1) & cat(cat_1_2) & feed(girl_1_1,cat_1_2)")
    assert reading.contribution.witnessed(respelt(reading.formula)) == named


def test_the_one_that_is_meant_gets_a_new_name():
    formula, dog = read_formula("see(iota x.dog(x), iota_1)"), read_formula("iota x.dog(x)")
    assert without_uniqueness(formula, [dog], [formula]) == read_formula("see(iota x.(dog(x) & x = iota_1_), iota_1)")


def test_nothing_is_accessible_out_of_a_conditional(english):
    assert not best(english, "If Ann sings, a dog barks | It is black").resolutions
    _, readings = discourse(english, "If Ann sings, a dog barks; it is black")
    assert not any(free_variables(each.formula) for each in readings)


def test_a_part_is_of_neither_of_two_wholes(english):
    assert best(english, "Ann drove a car | The door was open").resolutions
    assert not best(english, "Ann drove a car to a house | The door was open").resolutions
