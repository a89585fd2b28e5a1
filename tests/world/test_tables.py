"""Questions of tables: rows as entities, references, dates, and the schema."""

import pickle
from random import Random

import pytest

from semparse import World, load_world
from semparse.errors import SemparseError
from semparse.logic import subterms
from tests.world.generate import ARITIES, Formulas, database

SHOP = load_world("bookshop")


def folder(path, **tables):
    for name, text in tables.items():
        (path / f"{name}.csv").write_text(text.replace(" / ", "\n"), "utf-8")
    return load_world(path)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("count(books)", 6),
        ("author(Dune)", "Frank Herbert"),
        ("price(x) < 10", ["Dune", "Night Ferry"]),
        ("city(publisher(Dune))", "London"),
        (r"\x.(publishers(x) & -exists y.publisher(y,x))", ["Foxglove"]),
        (r"\x.(books(x) & -in_print(x))", ["A Winter Atlas", "Night Ferry"]),
        ("-books(Dune) | -publishers(Orbit) | books(Orbit)", False),
        (r"count(\x.(books(x) | -books(x))) = count(\x.(x = x)) + 1", True),
        (r"\x.(-books(x) & x = Dune)", []),
        # Two rows with one name
        ("author('Night Ferry', y)", ["Mara Quill", "Tomas Reyes"]),
        (r"count(\x.(books(x) & x = 'Night Ferry'))", 2),
        ("price('Night Ferry')", None),
        # An empty cell
        ("price('Small Engines')", None),
        (r"count(\p.exists t a r d i u.books(t,a,p,r,d,i,u))", 5),
        ("exists a p r d i u.books('Small Engines',a,p,r,d,i,u)", True),
        ("exists a p r d i u.(books('Small Engines',a,p,r,d,i,u) & p = p)", False),
        (
            r"\t.exists a p r d i u c f.(books(t,a,p,r,d,i,u) & publishers(u,c,f) & f > 1990 & rating(t) < 3.6)",
            ["A Winter Atlas"],
        ),
        (r"average(\x.publisher(x, Orbit), price)", pytest.approx(11.245)),
        ("argmin(books, price, 'Night Ferry')", True),
        (r"argmax(publishers, \y.count(\z.publisher(z, y)), x)", ["Orbit"]),
        # Dates
        ("maximum(books, published)", "2021-01-12"),
        ("published(Dune) + 31", "1965-09-01"),
        ("published(Dune) - '1965-07-01'", 31),
        ("published(x) > '2016-10-01'", ["Night Ferry", "Small Engines"]),
        ("published(x) > 2016", ["Small Engines"]),
        ("published(x, 2016)", ["Night Ferry"]),
        ("published(x) = '1965-07-31' + 1", ["Dune"]),
        ("published(x, '1965-08-02' - 1)", ["Dune"]),
    ],
)
def test_the_bookshop(formula, expected):
    assert SHOP.evaluate(formula) == expected


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("price(dune)", "did you mean 'Dune'"),
        ("prise(x, y)", "did you mean 'price'"),
        ("books(x, y)", "takes 1 or 7 arguments"),
        ("sum(books, published)", "dates cannot be added"),
        ("sum(books, author)", "'author' of 'books'"),
        ("author(x) > 3", "'author' of 'books'"),
        ("published(x) > price(x)", "only with a year or another date"),
    ],
)
def test_questions_that_are_refused(formula, message):
    with pytest.raises(SemparseError, match=message):
        SHOP.evaluate(formula)


def test_the_schema():
    schema = SHOP.model.schema
    books = schema.tables["books"]
    assert [column.kind for column in books.columns] == ["text", "text", "number", "number", "date", "flag", "text"]
    assert books.label.name == "title" and books.columns[-1].refers is schema.tables["publishers"]
    found = [(each.text, each.column.name, len(each.rows)) for each in schema.lookup("ORBIT")]
    assert found == [("Orbit", "publisher", 0), ("Orbit", "name", 1)]
    assert len(schema.lookup("night ferry")[0].rows) == 2 and not schema.lookup("ferry")


def test_the_rows_that_support_an_answer():
    def rows(formula):
        return [(record.table, record.number) for record in SHOP.support(formula)]

    assert rows("city(publisher(Dune))") == [("books", 1), ("publishers", 1)]
    assert rows(r"count(\x.(price(x) > 13))") == [("books", 4), ("books", 6)]
    assert rows("all x.(publishers(x) -> founded(x) < 2000)") == [("publishers", 4)]
    assert rows("maximum(books, price)") == [("books", 6)]
    assert SHOP.support("rating('Small Engines')")[0].cells["price"] is None


def test_a_world_can_be_sent_to_another_process():
    SHOP.evaluate("price(Dune)")
    assert pickle.loads(pickle.dumps(SHOP)).evaluate("price(Dune)") == 9.99


def test_keys_links_and_extensions(tmp_path):
    world = folder(
        tmp_path,
        people="id,First Name,Last Name,manager_id,city_id,room_id / 1,Ann,Lee,,7,1 / 2,Bo,Lee,1,7,2 / 3,Bo,Lee,1,8,3",
        cities="id,name,people / 7,Oslo,1 / 8,Rome,2",
        projects="code,title / P1,Moon / P2,Mars",
        assignments="person_id,project_code / 1,P1 / 2,P1 / 2,P2",
        badges="person_id,colour,level / 1,red,3 / 3,blue,1",
    )
    references = {(t.name, c.name) for t in world.model.schema.tables.values() for c in t.columns if c.refers}
    assert ("people", "room_id") not in references and ("cities", "people") not in references
    assert world.evaluate("manager(x, 'Ann Lee')") == ["Bo Lee", "Bo Lee"]
    assert world.evaluate("city('Ann Lee')") == "Oslo" and world.evaluate("city_id('Ann Lee')") == 7
    assert world.evaluate("person(Moon, x)") == ["Ann Lee", "Bo Lee"]
    assert world.evaluate("projects(x) & assignments('Ann Lee', x)") == ["Moon"]
    assert world.evaluate("assignments(1, x)") == ["P1"]
    assert world.evaluate("city(x, Rome) & colour(x, c)") == [("Bo Lee", "blue")]


def test_one_name_in_two_tables(tmp_path):
    world = folder(
        tmp_path,
        region="name,area,seat / Jordan,90,Amman / Niger,1200,Niamey / Chad,1280,Faya",
        stream="name,length / Jordan,251 / Niger,4180 / Nile,6650",
        town="name,people / Amman,4 / Niamey,1 / Oslo,2",
    )
    assert world.evaluate("area(Niger) + length(Niger)") == 5380
    assert world.evaluate("exists x.(region(x) & stream(x))") is False
    assert world.evaluate("people(seat(Jordan))") == 4


def test_a_column_called_as_a_table_is(tmp_path):
    world = folder(
        tmp_path,
        artist="id,name / 1,Queen / 2,Abba",
        album="title,artist_id,count / Queen,1,4 / Gold,2,9",
        weather="day,rain / 2020-01-01,0 / 2020-01-02,5",
    )
    assert world.evaluate("artist(i, n)") == [(1, "Queen"), (2, "Abba")]
    assert world.evaluate("artist(Gold, x)") == ["Abba"] and world.evaluate("artist(Gold) = Abba") is True
    assert world.evaluate("album(x) & artist(x, Queen)") == ["Queen"]
    assert world.evaluate("count(Gold) + count(album)") == 11
    assert world.evaluate("rain(x) > 1") == ["2020-01-02"] and world.evaluate("rain('2020-01-02')") == 5


def test_a_reference_to_codes_is_text_too(tmp_path):
    world = folder(tmp_path, agents="id,name / 007,Bond / 12,Cole", jobs="title,agent_id,days / Cairo,12,12")
    assert world.evaluate("agent(Cairo) = Cole & days(Cairo) = 12") is True


def test_lists_share_their_names_and_count_their_repeats(tmp_path):
    world = folder(tmp_path, dog="name / rex / rex / fido", pet="name / rex / tom / tom")
    assert world.evaluate("count(dog)") == 3 and world.evaluate("dog(x) & pet(x)") == ["rex"]


def test_a_valuation_adds_to_tables(tmp_path):
    (tmp_path / "more.val").write_text(
        "%import bookshop\n%define cheap = \\x.(price(x) < limit)\nlimit => 10\nclassic => Dune\n"
        "read => {(Dune, 2020-01-31), ('The Salt Road', 2010-01-01)}\n%kinds thing: books, publishers"
    )
    world = load_world(tmp_path / "more.val")
    assert world.evaluate("cheap(classic) & count(thing) = 10") is True
    assert world.evaluate("read(x) > published(x)") == ["Dune"]


def test_a_database(tmp_path):
    path = database(
        tmp_path / "a b?#%.data",
        '''create table "Dept ""X""" (no integer primary key autoincrement, title text, open boolean);
        create table Staff (name text, "Unit Pay" real, works int references "dept ""x""", photo blob, since text,
            site text, room int, foreign key (site, room) references Rooms);
        create table Rooms (site text, room int, seats int, primary key (site, room)) without rowid;
        create table "select" (x, y);
        insert into "Dept ""X""" values (1, 'Research', 1), (2, 'Sales', 0);
        insert into Rooms values ('north', 1, 4), ('south', 1, 9);
        insert into Staff values ('Ann', 10.5, 1, x'00', '2020-01-01 08:30:00', 'south', 1),
            ('Bo', null, 1, null, '2021-01-01', null, null), ('Cy', 3, 5, null, null, 'north', 1);
        create view Rich as select name, "Unit Pay" from Staff where "Unit Pay" > 5;
        create view Broken as select * from Gone;''',
    )
    before, world = path.read_bytes(), load_world(path)
    assert world.evaluate("works(x, Research)") == ["Ann", "Bo"]
    assert world.evaluate("works(Cy)") == 5
    assert world.evaluate("open") == ["Research"]
    assert world.evaluate("unit_pay(x) > 5") == world.evaluate("staff(x) & rich(x)") == ["Ann"]
    assert world.evaluate("seats(rooms(Ann))") == 9
    assert world.evaluate("since(x) < '2020-01-01 09:00'") == ["Ann"]
    assert world.evaluate("count(select) + count(Staff)") == 3
    with pytest.raises(SemparseError, match="cannot read the view 'Broken'"):
        world.evaluate("Broken(x)")
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_files_that_are_not_worlds(tmp_path):
    with pytest.raises(SemparseError, match=r"folder with no \.csv"):
        load_world(tmp_path)
    messages = {"x.db": "as a SQLite database", "x.xlsx": "as a workbook", "x.numbers": "each of its sheets as CSV"}
    for name, message in messages.items():
        (tmp_path / name).write_text("something else entirely, and long enough")
        with pytest.raises(SemparseError, match=message):
            load_world(tmp_path / name)


@pytest.mark.parametrize("as_rows", [False, True])
def test_tables_answer_as_the_same_facts_in_json_do(tmp_path, as_rows):
    """With `as_rows`, ages are a column of a table of things, so that rows meet the other tables' names."""
    random, compared = Random(as_rows), 0
    for trial in range(12):
        things = ["ann", "bob", "dee", "eve"][: random.randint(1, 4)]
        facts = {
            name: [*{tuple(random.choices(things, k=k)) for _ in range(random.randint(0, 5))}]
            for name, k in ARITIES.items()
        }
        facts = {name: sorted(rows) for name, rows in facts.items()}
        ages = [(thing, random.choice([0, 1, 2, ""])) for thing in things]
        tables = {name: [[f"{name}{at}" for at in range(ARITIES[name])], *rows] for name, rows in facts.items()}
        tables["things" if as_rows else "age"] = [("name", "age"), *ages]
        (path := tmp_path / str(trial)).mkdir()
        for name, rows in tables.items():
            (path / f"{name}.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
        (path / "all.val").write_text("%import .\nboss => ann\nrain => True")
        facts |= {"age": [row for row in ages if row[1] != ""], "thing": things, "boss": "ann", "rain": True}
        ours, theirs = load_world(path / "all.val"), World.from_dict(facts)
        for _ in range(18):
            term = Formulas(random, open_variables=random.choice([(), ("x",)])).formula(2)
            if len(list(subterms(term))) > 60 or any(age == "" for _, age in ages if not as_rows):
                continue
            try:
                value = ours.evaluate(term)
            except SemparseError as error:
                assert "has no numbers" in str(error), f"{term} in {facts}"
            else:
                assert value == theirs.evaluate(term), f"{term} in {facts}"
                compared += 1
    assert compared > 60


@pytest.mark.parametrize(("teams", "refers"), [("1 2 8 9", True), ("1 7 8 9", False)])
def test_a_header_makes_a_reference_only_if_half_its_values_are_there(tmp_path, teams, refers):
    rows = " / ".join(f"{name},{team}" for name, team in zip("abcd", teams.split(), strict=True))
    world = folder(tmp_path, teams="id,name / 1,Reds / 2,Blues", players=f"name,team_id / {rows}")
    assert bool(world.model.schema.tables["players"].columns[1].refers) is refers


@pytest.mark.parametrize(("order", "names"), [("<", "a"), ("<=", "abc"), ("=", "bc"), (">=", "bcd"), (">", "d")])
def test_a_year_stands_for_all_its_days(tmp_path, order, names):
    world = folder(tmp_path, t="name,day / a,2019-12-31 / b,2020-01-01 / c,2020-12-31 / d,2021-01-01")
    assert world.evaluate(f"day(x) {order} 2020") == list(names)
