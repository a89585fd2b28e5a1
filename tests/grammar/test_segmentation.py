"""Text without spaces, punctuation that changes a value, and capitals outside English."""

from random import Random

import pytest

from semparse import Grammar, LimitError, UnknownWordError, load_grammar, show

SUMS = """
E -> E '+' T {$1 + $3} | E '-' T {$1 - $3} | T
T -> '(' E ')' {$2} | '-' T {0 - $2} | '1' {1} | '2' {2} | '3' {3} | '12' {12} | 'x' {x0} | T T {$1 * $2}
"""
OPEN = "\n%family Digits\n  T {$lemma}\n%open number: Digits"
ENGLISH = load_grammar("english")


def row_of(words, more=""):
    """Any row of these words, with one derivation for each segmentation."""
    return Grammar.from_text("S -> W | W S\nW -> " + " | ".join(map(repr, words.split())) + more)


@pytest.mark.parametrize("more", ["", OPEN])
@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("猫が寝る。", "猫 が 寝る"),
        ("「猫が、寝る」", "猫 が 寝る"),
        ("แมวกินน้ำ", "แมว กิน น้ำ"),
        ("REXが寝る", "Rex が 寝る"),
        ("고양이가 寝る", "고양이 가 寝る"),
    ],
)
def test_text_without_spaces(typed, words, more):
    parse = row_of(words, more).parse(typed)
    assert (parse.count, " ".join(parse.tokens)) == (1, words)


@pytest.mark.parametrize(("more", "engine"), [("", "general"), ("", "kernel"), (OPEN, "auto")])
def test_every_segmentation_is_counted(more, engine):
    def segmentations(text):
        rest = [[word, *after] for word in words if text.startswith(word) for after in segmentations(text[len(word) :])]
        return rest if text else [[]]

    random = Random(0)
    for _ in range(25):
        words = {"".join(random.choices("甲乙", k=random.randint(1, 3))) for _ in range(5)}
        text = "".join(random.choices(sorted(words), k=4))
        parse = row_of(" ".join(words), more).parse(text, engine=engine)
        assert sorted(list(each.tree.words()) for each in parse.trees()) == sorted(segmentations(text))
        assert parse.count == len(segmentations(text))


def test_the_grammar_chooses_the_segmentation():
    grammar = Grammar.from_text("S -> '研究' '生命' | '研究生' '来' | '命'")
    assert grammar.parse("研究生命").tokens == ("研究", "生命")
    assert "研究生" in grammar.parse("来研究生").problem
    with pytest.raises(UnknownWordError, match="'宇宙'"):
        grammar.parse("研究，宇宙")


def test_long_text_is_parsed_or_refused():
    assert row_of("甲 甲甲").parse("甲" * 90).count > 10**18
    with pytest.raises(LimitError):
        row_of("甲").parse("甲" * 100_000)


@pytest.mark.parametrize(
    ("words", "typed"), [("car pet", "carpet"), ("1 2 34", "12"), ("1 2 +", "12"), ("भार त", "भारत"), ("b 2 be", "b2b")]
)
def test_an_unknown_word_is_not_chopped(words, typed):
    with pytest.raises(UnknownWordError, match=typed):
        row_of(words).parse(typed)


@pytest.mark.parametrize(
    ("words", "typed"),
    [("a b", "aabb"), ("0 1", "0110"), ("b 2", "b2b"), ("α β", "αββ"), ("a A", "aAa"), ("a b + ( )", "(ab+b)a")],
)
def test_a_vocabulary_of_single_characters_is_an_alphabet(words, typed):
    parse = row_of(words).parse(typed)
    assert (parse.count, parse.tokens) == (1, tuple(typed))


@pytest.mark.parametrize(
    ("words", "typed", "message"),
    [
        ("1 2 +", "1+21", r"'21' in '1\+21' \(a numeral is not split: for its digits, write '2 1'\)"),
        ("1 12 +", "1+34+12", r"'34' in '1\+34\+12'"),
        ("sin x ( ) +", "x+sni(x)+x", r"'sni' in .* \(did you mean 'sin'"),
        ("a b", "aacb", "'c' in 'aacb'"),
    ],
)
def test_the_part_that_cannot_be_split_is_named(words, typed, message):
    with pytest.raises(UnknownWordError, match=message):
        row_of(words).parse(typed)


def meaning(grammar, sentence):
    try:
        return next((show(each.formula, "ascii") for each in grammar.parse(sentence).readings()), None)
    except UnknownWordError:
        return None


@pytest.mark.parametrize(
    ("typed", "spaced"),
    [
        ("(1+2)+12", "( 1 + 2 ) + 12"),
        ("–3", "- 3"),
        ("1 − 2", "1 - 2"),
        ("x – x", "x - x"),
        ("2x.", "2 x"),
        ('"3"', "3"),
    ],
)
def test_signs_are_read(typed, spaced):
    grammar = Grammar.from_text(SUMS)
    assert meaning(grammar, typed) == meaning(grammar, spaced) is not None


UNREAD = "1 + .2|1 + . 2|1 + ,2|3!|3 !|(1+2)!|—3|1 : 2|1. 2|1,2|3…|3...|3'|3\"|x'|!x|~3|3%|'12"


@pytest.mark.parametrize("typed", UNREAD.split("|"))
def test_a_mark_that_changes_the_value_is_not_dropped(typed):
    assert meaning(Grammar.from_text(SUMS), typed) is None


def test_a_factorial_is_neither_dropped_nor_supplied():
    assert not Grammar.from_text("S -> '3' | '!' S").parse("3!") and not Grammar.from_text("S -> '3' '!'").parse("3")


def test_english_reads_a_mark_or_refuses():
    values = {"–3": "-3", "−3": "-3", "$-3": "amount(-3,dollar)", "$–3": "amount(-3,dollar)", "3%": "amount(3,percent)"}
    values |= {"3–5": "range(3,5)", "3.5-4": "range(3.5,4)"}
    for typed, value in values.items():
        assert meaning(ENGLISH, f"Ann scored {typed}") == f"score(ann,{value})"
    for typed in "—3", "– 3", "…3", '3"', "~3", "(3)", "<3", "3/4", "±3":
        assert meaning(ENGLISH, f"Ann scored {typed}") is None


@pytest.mark.parametrize("more", ["", OPEN])
@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("inek", "İnek"),
        ("ırmak", "Irmak"),
        ("ılık", "ILIK"),
        ("İzmir", "izmir"),
        ("σκύλος", "Σκύλος"),
        ("σκύλος", "ΣΚΥΛΟΣ"),
        ("straße", "STRAẞE"),
        ("straße", "STRASSE"),
        ("ijs", "IJs"),
    ],
)
def test_capitals(listed, typed, more):
    assert row_of(listed, more).parse(typed).count == 1
    assert not Grammar.from_text("S -> 'sık' | 'sik' S").parse("sik")
