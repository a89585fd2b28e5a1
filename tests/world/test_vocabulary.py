"""English questions of worlds that supply their own words. The answers were worked out from the rows by hand."""

import json
import re
from functools import cache

import pyarrow as pa
import pytest

import cli
import semparse
from semparse import SemparseError
from semparse.grammar.lexicon.sources import name_words
from semparse.world.tables import spellings
from tests.world.generate import database

ENGLISH = semparse.load_grammar("english")

COMPANY = """
create table departments(id integer primary key, name text, location text, budget int);
create table employees(id integer primary key, first_name text, last_name text, job_title text, salary int,
    hire_date text, department_id int references departments(id), manager_id int references employees(id), age int);
create table projects(id integer primary key, title text, budget int, department_id int references departments(id));
create table assignments(employee_id int references employees(id), project_id int references projects(id));
insert into departments values (1,'Research','London',900), (2,'Sales','Paris',400), (3,'IT','London',300),
    (4,'Legal','New York',100);
insert into employees values (1,'Ann','Lee','Director',120,'2001-03-01',1,null,55),
    (2,'Bob','O''Brien','Engineer',80,'2010-07-15',1,1,41), (3,'Cy','Diaz','Engineer',80,'2019-01-10',1,1,29),
    (4,'Di','Wu','Clerk',80,'2019-11-02',2,1,23), (5,'Ed','Müller','Analyst',60,'2022-05-05',3,2,35);
insert into projects values (1,'Apollo',50,1), (2,'Zeus',70,1), (3,'Go To Market',20,2);
insert into assignments values (1,1), (2,1), (3,1), (2,2), (4,3);
"""
FILES = {
    "shop/Customers.csv": 'CustomerID,CompanyName,City\n1,"Smith & Sons, Ltd.",Leeds\n2,AT&T,St. Louis\n3,Idle,Leeds',
    "shop/Suppliers.csv": "SupplierID,Name,City\n1,Acme,Berlin\n2,Globex,Paris",
    "shop/Products.csv": "ProductID,ProductName,UnitPrice,Units In Stock,SupplierID\n"
    "1,Widget,2.5,100,1\n2,Gadget 3000,19,0,2\n3,C++ Primer,40,7,2",
    "shop/Orders.csv": "OrderID,CustomerID,ProductID,Quantity,OrderDate,Status\n"
    "10,1,1,5,2023-01-05,shipped\n11,1,2,1,2023-03-20,pending\n12,2,1,5,2024-02-01,shipped",
    "export/products.csv": "Product;Price (€);Stock;Weight (kg);avg_rating;num_parts\n"
    "Table;1.249,50;3;42,5;4;9\nChair;89,90;40;6;3;5\nLamp;35,00;0;1,2;5;4\nRug;20,00;;2;5;2",
    "export/orders.csv": "Order No;Customer;Product;Total\n1;Jansen;Chair;10\n2;Rossi;Table;10\n3;Jansen;Table;5",
    "work/staff.csv": "staff_id,name,pay,desk_number,is_nurse\n1,Ann,$10,7,1\n2,Bob,$20,8,0",
    "work/shifts.csv": "shift_id,staff_id,hours,place\n1,1,5,Hull\n2,1,5,Hull\n3,2,8,Hull",
    "flights.csv": "flight_no,origin,destination\nBA12,London,Oslo\nSK7,Oslo,Rome\nBA99,LONDON,Rome",
    "films.csv": "title,year,director,grade\nIt,2017,Andy,A\nAll,2009,Pete,A-\n1984,1984,Mike,B\n"
    "Dune: Part Two,2024,Denis,A\nMamma Mia!,2008,Phyllida,B\nAlien (1979),1979,Jean-Émile,A\n"
    "Ender’s Game,2013,Gavin,B",
    "town.val": """
        john => j
        new_york => ny
        poodle => {fifi}
        police_dog => {rex}
        cat => {tom}
        idea => {justice}
        colorless => {justice}
        sleep => {rex}
        happy => {rex}
        stolen => {fifi}
        visit => {(e1, j, ny)}
        age => {(rex, 7), (tom, 3), (fifi, 2)}
        father => {(j, tom)}
        %kinds animal: dog, cat
        %kinds dog: poodle, police_dog
        %sort sleep: animal
        %time e1: 1993-05-04
        %holds believe(john, happy(tom) & all x.(cat(x) -> sleep(x)))
    """,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worlds")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n", "utf-8")
    database(folder / "company.sqlite", COMPANY)
    return folder


@cache
def load(folder, name):
    return semparse.load_world(folder / name if (folder / name).exists() else name)


def values(world, question):
    """Those of every reading that the world answers, so that a junk reading fails a test too."""
    found = [answer.verdict.value for answer in world.answers(ENGLISH.parse(question, world=world).readings())]
    return [value for at, value in enumerate(found) if value not in found[:at]]


ANSWERS = {
    "bookshop": {
        "How many books are there?": 6,
        "How many publishers are in London?": 2,
        "Which publisher has the most books?": ["Orbit"],
        "Which publishers have no books?": ["Foxglove"],
        "Is every publisher in London?": False,
        "What is the average price of the books of Orbit?": [pytest.approx(11.245)],
        "What are the names of the books of Harbour?": ["Night Ferry"],
        "How many books do the publishers in London have?": 4,
        "Which books are published by every publisher?": [],
        "Who wrote Dune?": ["Frank Herbert"],
        "Which publishers were founded after 1990?": ["Foxglove", "Lantern"],
    },
    "company.sqlite": {
        "Which department has the most employees?": ["Research"],
        "Which departments have no projects?": ["IT", "Legal"],
        "Which project has the most employees?": ["Apollo"],
        "Which manager has the most employees?": ["Ann Lee"],
        "Who works in Sales?": ["Di Wu"],
        "How many people work in London?": 4,
        "who is the manager of bob o'brien": ["Ann Lee"],
        "What is the total salary of the engineers?": [160],
        "What is the total salary of the Research department?": [280],
        "What are the salaries of the engineers in Sales?": [],
        "Which departments have only clerks?": ["Sales"],
        "Who was hired in January 2019?": ["Cy Diaz"],
        "Which employees are older than 41?": ["Ann Lee"],
        "Where does Di Wu work?": ["Paris"],
        "What is the age of Ed Müller's manager?": [41],
        "What is the average salary of the departments in London?": [85],
        "What is the sum of the salaries?": [420],
        "Who has the second highest salary?": ["Bob O'Brien", "Cy Diaz", "Di Wu"],
        "Who has the third highest salary?": ["Ed Müller"],
        "Who is older than 41?": ["Ann Lee"],
        "Who is the second oldest employee?": ["Bob O'Brien"],
    },
    "export": {
        "Which product has the lowest rating?": ["Chair"],
        "What is the average number of parts?": [5],
        "Which orders have a total over 5?": [1, 2],
        "What is the total of the orders?": [25],
        "What is the total of order 3?": [5],
        "Who ordered the Chair?": ["Jansen"],
        "What did Rossi order?": ["Table"],
        "How many products are in stock?": 2,
        "How many products are out of stock?": 1,
        "How much stock does Chair have?": [40],
        "Which products cost more than €50?": ["Chair", "Table"],
        "Which products are heavier than 10 kg?": ["Table"],
        "Which products have a weight over 5000 grams?": ["Chair", "Table"],
    },
    "work": {
        "Which staff has the most hours?": ["Ann"],
        "Which staff has more than 9 hours?": ["Ann"],
        "Which staff has a pay over $15?": ["Bob"],
        "What is the total number of hours?": [18],
        "How many nurses are there?": 1,
    },
    "shop": {
        "What is the unit price of Gadget 3000?": [19],
        "What is the price of C++ Primer?": [40],
        "How many orders does Smith & Sons, Ltd. have?": 2,
        "Which customers are in St. Louis?": ["AT&T"],
        "Which customers are in Berlin?": [],
        "Which products did AT&T order?": ["Widget"],
        "How many orders are shipped?": 2,
        "What is the quantity of Gadget 3000 for AT&T?": [],
        "How many units in stock do the products of Globex have?": 7,
        "How many units in stock does Widget have?": 100,
        "Which products have fewer than 10 units in stock?": ["C++ Primer", "Gadget 3000"],
    },
    "flights.csv": {"List the flights from London to Rome": ["BA99"], "How many flights go to London?": 0},
    "films.csv": {
        "Who directed It?": ["Andy"],
        "What is the year of All?": [2009],
        "Who is the director of 1984?": ["Mike"],
        "Who directed dune part two?": ["Denis"],
        "Is Mamma Mia! by Phyllida?": True,
        "Who directed Alien (1979)?": ["Jean-Émile"],
        "What is Ender's Game's year?": [2013],
    },
    "town.val": {
        "Colorless ideas sleep": None,
        "Is Fifi an animal?": True,
        "How many stolen dogs are there?": 1,
        "Which police dogs sleep?": ["rex"],
        "What is the average age of the dogs?": [4.5],
        "did john visit new york in May 1993?": True,
        "Did John visit New York after 4 May 1993?": False,
        "Will John visit New York?": False,
        "Who believes that Tom is happy?": ["j"],
        "Does John believe that Rex is happy?": False,
        "Does John believe that every cat sleeps?": True,
    },
}


@pytest.mark.parametrize(
    ("name", "question", "expected"), [(name, *each) for name, some in ANSWERS.items() for each in some.items()]
)
def test_a_question_has_one_answer(folder, name, question, expected):
    assert values(load(folder, name), question) == [expected]


@pytest.mark.parametrize(
    ("name", "question", "message"),
    [
        ("bookshop", "Who is the author of Nigt Ferry?", "did you mean 'Night Ferry'"),
        ("bookshop", "Which publishers are in londn?", "did you mean 'London'"),
        ("bookshop", "What is the colour of Dune?", "no table, column or value 'colour'"),
        ("bookshop", "Which authors are in London?", "no column says where books.author is"),
        ("bookshop", "Which publishers are in London and Leeds?", "only one city"),
        (
            "company.sqlite",
            "What is the total budget?",
            "the total budget of departments, or the total budget of projects",
        ),
        ("company.sqlite", "What is the budget of Ann Lee?", "budget is a column of"),
        ("shop", "What is the unit price of order 10?", "UnitPrice is a column of Products, not Orders"),
        ("company.sqlite", "Which employees live in London?", "no column says where things live"),
        ("shop", "Which orders are over 11?", "Orders are not numbers"),
        ("flights.csv", "What are the flights of Oslo?", "origin of flights, or destination of flights"),
        ("bookshop", "What is the average colour?", "no table, column or value 'colour'"),
        ("export", "Which products cost more than $50?", "in euro, which cannot be compared with dollar"),
        ("export", "Which products have a weight over 5 metres?", "in kilogram, which cannot be compared with metre"),
        ("work", "Which staff has a pay over €15?", "staff.pay is in dollar"),
        ("export", "What is the total price of the orders?", "a column of products, not orders"),
        ("town.val", "Who is the father of Tom?", "'father'"),
    ],
)
def test_what_cannot_be_grounded_is_named(folder, name, question, message):
    with pytest.raises(SemparseError, match=re.escape(message)):
        values(load(folder, name), question)


def test_of_values_with_the_same_words_the_one_typed_comes_first(folder):
    films = load(folder, "films.csv")
    assert [values(films, f"How many films have the grade {grade}?")[0] for grade in ("A", "A-")] == [3, 1]


def test_a_name_that_rows_share_gets_a_note(folder, capsys, monkeypatch):
    for name, noted in ("Night Ferry", True), ("Dune", False):
        monkeypatch.setattr("sys.argv", ["semparse", "ask", f"What is {name}'s price?", "-w", "bookshop"])
        assert cli.main() == 0
        assert ("names several rows of books" in capsys.readouterr().err) == noted


def test_a_reason_about_an_extreme_shows_no_guard(folder):
    reason = load(folder, "bookshop").explain(r"exists x.(argmax(\y.books(y), \y.price(y), x) & x = x)").reason
    assert "A Winter Atlas" in reason and "alias" not in reason


@pytest.mark.parametrize("scans", [0, 100])
def test_texts_are_found_alike_by_scanning_and_by_searching(scans, monkeypatch):
    monkeypatch.setattr(spellings, "SCANS", scans)
    texts = ["Night Ferry", "night-ferry!", "NIGHT FERRY", "ΟΔΟΣ", "İzmir", "O’Hara, Zoë", " a ", "?", "Ferry"]
    found = spellings.Spellings(pa.array(texts))
    for text in [*texts, "no such", "ferr"]:
        words = name_words(text)
        assert found.texts(words) == [each for each in texts if name_words(each) == words]
        assert all(found.has_word(word) == any(word in name_words(each) for each in texts) for word in words)
        assert found.exact.places(text) == [at for at, each in enumerate(texts) if each == text]
    assert found.in_any_case("night ferry") == [0, 2]


def test_ask_shows_the_query_the_rows_and_any_guess(folder, capsys, monkeypatch):
    def ask(*options):
        monkeypatch.setattr("sys.argv", ["semparse", "ask", "-i", str(folder / "asked.jsonl"), "--rows", *options])
        assert cli.main() == 0
        return capsys.readouterr()

    lines = [{"sentence": "What is the city of AT&T?", "world": "shop"}]
    lines += [{"sentence": "Who zorbs?", "world": {"zorb": ["rex"]}}]
    (folder / "asked.jsonl").write_text("\n".join(map(json.dumps, lines)))
    city, zorbing = map(json.loads, ask("--json").out.splitlines())
    assert city["sql"] == """SELECT "City" FROM "Customers" WHERE "CompanyName" = 'AT&T\'"""
    (row,) = city["rows"]
    assert (row["table"], row["number"], row["cells"]["City"]) == ("customers", 2, "St. Louis")
    assert zorbing["answer"] == ["rex"] and "zorbs" in zorbing["message"]
    printed = ask()
    assert "customers 2: CustomerID=2, CompanyName=AT&T, City=St. Louis" in printed.out and "zorbs" in printed.err
