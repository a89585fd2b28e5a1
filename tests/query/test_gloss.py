import pytest

from semparse import load_grammar, load_world
from semparse.files import BUNDLED


@pytest.mark.parametrize(
    ("question", "gloss"),
    [
        ("Which books have a price above 10?", "title, from books where price is more than 10"),
        ("What is the average price of the books?", "the average price, from books"),
        (
            "What is the title of the most expensive book?",
            "title, from books where price is the highest (price, from books where price is given)",
        ),
        (
            "How many books does each publisher have?",
            "name and (the number of books, from books, with this name as publisher), from publishers",
        ),
    ],
)
def test_a_query_is_put_in_words(question, gloss):
    assert load_grammar("english").ask(question, load_world(BUNDLED / "bookshop")).table.gloss == gloss
