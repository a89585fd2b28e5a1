"""CSV files as people save them give the same answers, or a message that names the cause."""

import pytest

from semparse import load_world
from semparse.errors import SemparseError


def world(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_world(tmp_path / "t.csv")


def column(tmp_path, cells, separator=",", other=("a", "b")):
    rows = [("name", "v", "w"), *zip("pq", cells, other, strict=True)]
    return world(tmp_path, "\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows))


@pytest.mark.parametrize(
    "text",
    [
        'Name,Unit Price,Day\n"Café, Le",1234.5,2020-01-31\nBo,7,2020-03-04\n',
        "\ufeffName;Unit Price;Day\r\nCafé, Le;1.234,50;31.01.2020\r\nBo;7;04.03.2020",
        "sep=;\nName;UnitPrice (€);Day\rCafe\u0301, Le;1\u00a0234,5 €;31/1/2020\rBo;7 €;4/3/2020\r",
        'Sales,,\n,,\nName,Unit Price,Day\n"Café, Le","$1,234.50",1/31/2020\n,,\nBo,$7,3/4/2020\nTotal,"$1,241.50",\n',
        'Sales\nMade,now\n\n name , unit_price, day\n "Café, Le", 1234.5, 31 Jan 2020\n  \n Bo , 7, 4 March 2020',
        "NAME\tUNIT PRICE\tDAY\t\nCafé,\u00a0Le\t1.2345e3\tJan 31, 2020\t\nBo\t7.0\tMar 4, 2020 12:00 AM\t\n\n",
    ],
)
def test_one_table_saved_in_many_ways(tmp_path, text):
    found = world(tmp_path, text)
    assert found.evaluate("t") == [("Bo", 7, "2020-03-04"), ("Café, Le", 1234.5, "2020-01-31")]
    assert found.evaluate("unit_price(x) > 9 & day(x) < '2020-02-01'") == ["Café, Le"]
    assert found.evaluate("count(t)") == 2


ROWS = "name,qty\nAl,1\nBo,2\nCy,6\n"


@pytest.mark.parametrize(
    "text",
    [
        "Report,2024\n\n" + ROWS,
        "#TYPE System.Object\n" + ROWS + "\x1a",
        "| name | qty |\n|---|--:|\n| Al | 1 |\n| Bo | 2 |\n| Cy | 6 |",
        ROWS.replace("Bo", "\ufeffname,qty\nBo"),
        ROWS + ",\nSource: a survey,\nof three people,",
        ROWS + "\n(3 rows affected)",
        ROWS + ",\n,9",
        ROWS + "Total (3 items),9\nAverage,3\n* in thousands,",
        ROWS.replace("Al", "Total,9\nAl"),
        "name,qty\nAl,1\nBo,2\nNorth Total,3\nCy,6\nSouth Total,6\nGrand Total,9",
        "name,qty,,\nAl,1,see,this\nBo,2,,\nCy,6,,",
        "name,day,qty\n--,--,--\nAl,,1\nBo,,2\nCy,x,6\nTotal,,9",
        "name,,qty\nAl,x,1\nBo,y,2\nCy,z,6",
        "name,city,qty\nAl,X,1\nBo,Y,2\nCy,Z,6\nTotal,-,9",
    ],
)
def test_what_is_around_the_data_is_passed_over(tmp_path, text):
    found = world(tmp_path, text)
    assert found.evaluate("qty") == [("Al", 1), ("Bo", 2), ("Cy", 6)] and found.evaluate("count(t)") == 3


@pytest.mark.parametrize("rows", ["Total Recall,8", "Total,5\nBP,2", "Average,4", ",4", "Di,", "Max,6"])
def test_rows_that_only_look_like_totals_or_notes_are_data(tmp_path, rows):
    assert world(tmp_path, ROWS + rows).evaluate("count(t)") == 4 + rows.count("\n")


def test_a_long_header_and_a_long_cell(tmp_path):
    name, text = "n" * 140_000, "two\nlines" * 20_000
    assert world(tmp_path, f'name,{name},qty\nAl,"{text}",1\nBo,x,2').evaluate("qty") == [("Al", 1), ("Bo", 2)]


@pytest.mark.parametrize(
    "formula",
    [
        "price(x) > 20 | rating(x) > 4",
        "rating(x) > 4 | price(x) > 20",
        "price(x) <= 20 -> rating(x) > 4",
        "-(price(x) <= 20 & rating(x) <= 4)",
        "100 / price(x) < 5 | rating(x) > 4",
        "exists p r.(t(x, p, r) & (p > 20 | r = 4.5))",
    ],
)
def test_an_empty_cell_hides_no_row(tmp_path, formula):
    found = world(tmp_path, "name,price,rating\nOdes,,4.5\nKim,25,\nEmma,5,3\nNil,,\nZed,,1")
    assert found.evaluate(formula) == ["Kim", "Odes"]


@pytest.mark.parametrize("cell", ['"Big" Al', r'"say \"hi\""'])
def test_quotes_are_not_dropped(tmp_path, cell):
    with pytest.raises(SemparseError, match=":3: a quoted cell does not end as it should"):
        world(tmp_path, f'name,qty\n"Bo ""B"" Li",1\n{cell},2')


def test_a_name_is_found_with_either_apostrophe(tmp_path):
    found = world(tmp_path, "name,qty\nO’Hara,1\nD'Arcy,2")
    assert found.evaluate("""qty("O'Hara") + qty("D’Arcy")""") == 3


def test_dates_that_lost_their_format_are_not_taken_for_years(tmp_path):
    with pytest.raises(SemparseError, match="format the column as dates"):
        world(tmp_path, "name,hire date\nAl,43861").evaluate("hire_date(x) > 2021")


@pytest.mark.parametrize(
    ("cells", "separator", "other", "expected"),
    [
        (("007", "12"), ",", "ab", ["007", "12"]),
        (("1234567890123456789", "1"), ",", "ab", ["1", "1234567890123456789"]),
        (("1.234", "2.500"), ",", "ab", [1.234, 2.5]),
        (("1,234", "2"), ",", ("1.5", "2"), [2, 1234]),
        (("1,234", "2"), ";", ("1,5", "2"), [1.234, 2]),
        (("1.234", "2"), ";", ("1,5", "2"), [2, 1234]),
        (("03/04/2020", ""), ",", ("13/04/2020", ""), ["2020-04-03"]),
        (("03/04/2020", ""), ",", ("04/13/2020", ""), ["2020-03-04"]),
        (("n/a", "-0"), ",", "ab", [0]),
        (("NA", "SE"), ",", "ab", ["NA", "SE"]),
        ((" $1,200.50 ", " $(3.50)"), ",", "ab", [-3.5, 1200.5]),
        (("($4.00)", " $-   "), ",", "ab", [-4, 0]),
        (("(1995)", "(2001)"), ",", "ab", ["(1995)", "(2001)"]),
        (('=""007""', '=""12""'), ",", "ab", ["007", "12"]),
        (("\u200e5", "6\u200b"), ",", "ab", [5, 6]),
        (("two\r\nlines", ""), ",", "ab", ["two\nlines"]),
        (("12%", "−3.5%"), ",", "ab", [-3.5, 12]),
        (("2020-01-01T23:30:00-01:00", "2020-01-01T00:00:00.5Z"), ",", "ab", ["2020-01-01", "2020-01-02 00:30:00"]),
    ],
)
def test_values(tmp_path, cells, separator, other, expected):
    assert column(tmp_path, cells, separator, other).evaluate(r"\y.exists x.'v'(x,y)") == expected


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (("1,234", "2"), ",", "row 1 has '1,234', where the mark may be"),
        (("2", "1.234"), ";", "row 2 has '1.234', where the mark may be"),
        (("03/04/2020", ""), ",", "day first or month first"),
        (("31/02/2020", "30/01/2020"), ",", "impossible"),
        (("0000-01-01", "2020-01-01"), ",", "impossible"),
        (("3", "about 4"), ",", "row 2 has 'about 4', which is not a number"),
        (("$3", "€4"), ",", "not all written in one way"),
        (("007", "12"), ",", "a code"),
    ],
)
def test_doubtful_columns_are_refused_when_calculated_with(tmp_path, cells, separator, message):
    found = column(tmp_path, cells, separator)
    assert found.evaluate("count(t)") == 2
    for formula in "'v'(x) > 2000", "'v'(x, 1234)":
        with pytest.raises(SemparseError, match=message):
            found.evaluate(formula)


def test_digits_that_are_text_can_be_asked_for_as_numbers(tmp_path):
    found = world(tmp_path, "title,zip\n1984,10001\nEmma,94110")
    assert found.evaluate("zip(1984)") == "10001" and found.evaluate("zip(x, 94110)") == ["Emma"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "the file is empty"),
        (b"a,b\nx,y\ncaf\xe9,z", "t.csv:3: this is not UTF-8"),
        ("a,b\nx,y".encode("utf-16"), "t.csv:1: this is not UTF-8"),
        ("a,b\nx,y\nu,v\nx,y,z", "t.csv:4: expected 2 cells, as on line 1, found 3"),
        ('a,b\nx,"y\nu,v', "t.csv:2: a quoted cell does not end"),
        ('a,b\nx,"y\nu,"v\nw,z', "t.csv:2: a quoted cell does not end"),
        ("Dune,9.99\nEmma,5", "expected a name for each column, found the value '9.99'"),
        ("price,price\n1,2", "both called 'price'"),
        ("name,mass\n,kg\na,1\nb,2", "row of units"),
        ("name,mass\na,1\nb,2\nTotal,9", "t.csv:4: this row is called 'Total' but is not the sum"),
        ("name,mass\na,1\nb,2\nTotal,3\nTax,1", "t.csv:5: this row is below a total"),
        ("name,mass\na,1\nb,2\n\ncity,size\nc,3", "t.csv:5: this looks like the header of another table"),
        ("name,mass\na,1\nb,2\n,\nAsk Ann,", "t.csv:5: 'Ask Ann' may be a note or a row"),
        ("who,,where\na,b,c\nd,e,f", "cannot tell whether line 1 or 2 names the columns"),
        ("<!DOCTYPE html>\n<html>", "web page"),
        ("\r\nname mass\r\n---- ----\r\na       1", "lined up with spaces"),
        ("name   mass\nann    1", "lined up with spaces"),
        ("'name','mass'\n'a','1'", "wrong quotes"),
        ('"name,mass"\n"a,1"\n"b,2"\n', "each line is one quoted cell"),
    ],
)
def test_faults(tmp_path, text, message):
    with pytest.raises(SemparseError, match=message):
        world(tmp_path, text)
