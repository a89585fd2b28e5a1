"""What is said beside an answer, or in place of one: notes, refusals and ambiguities. Model-labelled."""

import pyarrow
import pytest

import semparse
from pragmatics import Conversation
from semparse.errors import AmbiguityError

ENGLISH = semparse.load_grammar("english")
SHOP = {
    "customers": "name,city\nAmes,Leeds\nBirch,York\nCorvid,Leeds\nDunlin,Bath",
    "products": "name,supplier,price,weight_kg\nDesk,Oakum,240,30\nChair,Oakum,85,5\nShelf,Pyne,120,12\nLamp,Pyne,20,1",
    "orders": """order_id,customer,product,quantity,unit_price,ordered
1,Ames,Desk,2,240,2023-01-12
2,Birch,Chair,6,85,2023-02-03
3,Ames,Chair,4,85,2023-07-21
4,Corvid,Shelf,3,120,2024-01-15
5,Birch,Desk,1,250,2024-03-09
6,Corvid,Chair,10,80,2025-05-30""",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for name, text in SHOP.items():
        (folder / f"{name}.csv").write_text(text)
    return semparse.load_world(folder)


def last_turn(world, turns):
    conversation = Conversation(ENGLISH, world)
    return [conversation.say(turn) for turn in turns][-1]


@pytest.mark.parametrize(
    "question",
    [
        "Which customers sold a Desk?",
        "Which products did Corvid sell?",
        "Which products were sold by Corvid?",
        "Did Corvid manufacture a Shelf?",
        "Which suppliers bought a Desk?",
    ],
)
def test_a_verb_is_refused_of_those_on_its_other_side(shop, question):
    with pytest.raises(semparse.SemparseError, match="no table or column says what"):
        ENGLISH.ask(question, shop)


@pytest.mark.parametrize(
    ("question", "answer", "verb"),
    [
        ("Which customers bought a Desk?", ["Ames", "Birch"], "buy"),
        ("Which customers designed a Shelf?", ["Corvid"], "design"),
        ("Which products were sold to Corvid?", ["Chair", "Shelf"], "sell"),
        ("Which suppliers sell a Desk?", ["Oakum"], "sell"),
        ("total quantity sold by customer", [("Ames", 6), ("Birch", 7), ("Corvid", 13)], "sell"),
        ("Which customers ordered a Desk?", ["Ames", "Birch"], None),
        ("Which customers placed an order?", ["Ames", "Birch", "Corvid"], None),
        ("Which customers live in York?", ["Birch"], None),
    ],
)
def test_a_verb_that_the_tables_lack_has_a_note(shop, question, answer, verb):
    table = ENGLISH.ask(question, shop).table
    assert table.value == answer
    assert [each.split('"')[1] for each in table.notes if "do not say" in each] == ([verb] if verb else [])


@pytest.mark.parametrize(
    ("turns", "notes"),
    [
        (["How many orders are in Leeds?", "What about York?"], ["read \"York\" as 'York' in customers.city"]),
        (["How many clients are in Leeds?", "What about York?"], ['read "clients" as customers']),
        (["average cost of products", "What about weight?"], []),
        (["List the products sorted by cost", "sorted by weight"], []),
        (["top 2 customers by quantity", "What about unit price?"], ["took the total of orders.unit_price"]),
    ],
)
def test_a_follow_up_keeps_only_the_notes_that_still_apply(shop, turns, notes):
    assert list(last_turn(shop, turns).notes) == notes


@pytest.mark.parametrize(
    ("turns", "answer"),
    [
        (["products heavier than 10 kg", "What about 2 kg?"], ["Chair", "Desk", "Shelf"]),
        (["products heavier than 10 kg", "What about 2 kg?", "What about 20 kg?"], ["Desk"]),
        (["products with a price above 100", "What about 200?"], ["Desk"]),
        (["orders before 2025", "What about 2024?"], [1, 2, 3]),
        (["orders after 2023", "What about 2024?"], [6]),
        (["orders in 2023", "What about 2024?", "What about 2025?"], [6]),
        (["Which orders have a quantity above 3?", "What about 2023?"], [2, 3]),
    ],
)
def test_a_bare_amount_takes_the_place_of_a_bound_of_its_kind(shop, turns, answer):
    assert last_turn(shop, turns).answer == answer


@pytest.mark.parametrize(("number", "is_cut"), [(2, False), (3, False), (4, True), (6, False)])
def test_a_tie_at_the_limit_has_a_note(shop, number, is_cut):
    table = ENGLISH.ask(f"top {number} orders by unit price", shop).table
    assert (len(table.rows), any("ties" in each for each in table.notes)) == (number, is_cut)


def test_an_ambiguity_is_put_in_words(shop):
    with pytest.raises(AmbiguityError, match=r"do you mean price of products, or unit_price of orders\?"):
        ENGLISH.ask("Which city has the highest price?", shop)


def test_a_question_of_yes_or_no_is_glossed_in_words(shop):
    assert ENGLISH.ask("Is every customer in Leeds?", shop).table.gloss == (
        "whether city is 'Leeds' in every row, from customers"
    )


@pytest.mark.parametrize(
    ("sentence", "words"), [("Does only Tom bark?", "does only Tom bark?"), ("Who bit John's king?", "John's king")]
)
def test_a_failed_presupposition_quotes_its_words_as_they_are_written(sentence, words):
    assert ENGLISH.ask(sentence, semparse.load_world("pets")).reason.startswith(f'"{words}" presupposes')


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which products are heavier than the products of Pyne?", ["Desk"]),
        ("Which products are lighter than the products of Oakum?", ["Lamp"]),
    ],
)
def test_to_exceed_several_things_is_to_exceed_them_all(shop, question, answer):
    assert ENGLISH.ask(question, shop).table.value == answer


def test_readings_that_differ_only_in_their_order_do_not_agree():
    tables = {"name": ["a", "b", "c"], "list_price": [1, 2, 3], "sale_price": [3, 2, 1]}
    with pytest.raises(AmbiguityError):
        ENGLISH.ask("names sorted by price", semparse.World.from_frames(items=pyarrow.table(tables)))
