import pytest

from semparse import Grammar, UnknownWordError
from semparse.grammar.orthography import Sandhi, with_sandhi


def grammar_of(*sentences):
    return Grammar.from_text("\n".join("S -> " + " ".join(f'"{w}"' for w in each.split()) for each in sentences))


@pytest.mark.parametrize(
    "listed",
    [
        "the dog isn't here",
        "the dog is n't here .",
        "The dog is not here",
        "THE dog isn’t here .",
        "the dog isn't here.",
    ],
)
@pytest.mark.parametrize("typed", ["The dog isn't here.", "“the\u00a0dog isn’t here.”"])
def test_people_type_as_they_like(listed, typed):
    assert " ".join(grammar_of(listed).parse(typed).tokens) == listed


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("at six p.m. , go", "At six p.m., go!"),
        ("l' homme", "L'homme"),
        ("it has gone", "It's gone"),
        ("we will not", "We won't"),
        ("café .", "Cafe\u0301"),
        ("¿ qué ?", "¿Qué?"),
    ],
)
def test_punctuation_and_clitics(listed, typed):
    parse = grammar_of(listed, "is").parse(typed)
    assert parse and " ".join(parse.tokens) == listed


def test_a_first_capital_is_tried_both_ways_and_counts_once():
    grammar = grammar_of("Pepper sleeps", "pepper burns", "pepper sleeps")
    assert (grammar.parse("Pepper sleeps").count, grammar.parse("Pepper burns").count) == (1, 1)


def test_tokens_are_left_alone():
    with pytest.raises(UnknownWordError, match=r"'Dogs' \(did you mean 'dogs'\?\), 'bark\.'") as caught:
        grammar_of("dogs bark").parse(["Dogs", "bark."])
    assert caught.value.words == ("Dogs", "bark.")


def test_listed_punctuation_and_brackets_are_never_dropped():
    assert not Grammar.from_text("S -> '(' S ')' | 'a'").parse("((a)")
    assert not grammar_of("a a", "b , b").parse("a, a")
    with pytest.raises(UnknownWordError, match=r"'\('"):
        grammar_of("a a").parse("a (a)")


def test_sandhi_undoes_only_the_forms_that_depend_on_the_next_word():
    rules = [Sandhi("a", "an", "before", "o"), Sandhi("n't", "not", "after", "am")]
    assert with_sandhi(["is", "not", "an", "cat"], rules) == ("is", "not", "a", "cat")
