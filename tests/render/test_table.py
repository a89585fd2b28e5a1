from semparse.render.table import text_lines


def test_columns_line_up_on_a_terminal():
    assert text_lines(["city", "n"], [("東京", 5), ("Osaka", 120), ("Rome", None)]) == [
        "city     n",
        "東京     5",
        "Osaka  120",
        "Rome",
    ]
