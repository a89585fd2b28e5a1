import pytest

import pragmatics
from semparse import Grammar, Reasoner, load_grammar

ENGLISH = load_grammar("english")


def objections(sentence):
    return next(ENGLISH.parse(sentence).readings([pragmatics.licensing])).objections


@pytest.mark.parametrize(
    "sentence",
    [
        "Bill has not ever sung",
        "Has Bill ever sung?",
        "Nobody in the town ever sang",
        "Only Bill would ever sing",
        "If Bill ever sings, Ann will leave",
        "Ann doubts that Bill ever sang",
        "This is the best film that I have ever seen",
        "Few dogs bark at all",
        "Ann did not see anyone",
        "Any dog barks",
        "Anyone who sings dances",
        "Ann lacks any talent",
        "An honest man bought a used ukulele",
        "Ann has an MBA",
        "Bill won't sing",
        "Ann hurt herself",
        "Zorg hurt herself",
        "Ann and I hurt ourselves",
        "Everyone hurt themselves",
        "Wash yourself!",
        "Ann knows the boy who hurt himself",
        "Ann persuaded Bill to wash himself",
        "The mother of Bill talks to herself",
    ],
)
def test_no_objection(sentence):
    assert not objections(sentence)


@pytest.mark.parametrize(
    ("sentence", "objection"),
    [
        ("Bill has ever sung", '"ever" needs a negation'),
        ("The boys who did not sing have ever danced", '"ever" needs a negation'),
        ("Every boy has ever sung", '"ever" needs a negation'),
        ("Bill sings anymore", '"anymore" needs a negation'),
        ("Ann likes any dog", '"any" needs a negation'),
        ("Ann ate a apple", '"a" is written "an" before "apple"'),
        ("An unanimous jury sang", '"an" is written "a" before "unanimous"'),
        ("Ann hurt himself", '"himself" does not agree with "Ann"'),
        ("They hurt myself", '"myself" does not agree with "they"'),
        ("I hurt themselves", '"themselves" does not agree with "I"'),
        ("The woman hurt itself", '"itself" does not agree with "the woman"'),
        ("The dogs did not hurt itself", '"itself" does not agree with "the dogs"'),
        ("Ann thinks that Bill hurt herself", '"herself" does not agree with "Bill"'),
    ],
)
def test_objection(sentence, objection):
    (found,) = objections(sentence)
    assert found.startswith(objection)


def test_a_verdict_on_a_sentence_with_an_objection_is_partial():
    reasoner = Reasoner(ENGLISH, layers=pragmatics.LAYERS)
    assert reasoner.entail("Ann likes a dog", "Ann likes any dog").partial
    assert not reasoner.entail("Ann likes no dog", "Ann does not like any dog").partial


def test_a_name_that_is_spelt_like_an_article_is_left_alone():
    grammar = Grammar.from_text("%sandhi a: an before e\nS -> N 'eats' {eat} | D 'eel' {eel}\nN -> 'A'\nD -> 'a'")
    found = [next(grammar.parse(each).readings([pragmatics.licensing])).objections for each in ("A eats", "A eel")]
    assert found == [(), ('"a" is written "an" before "eel"',)]
