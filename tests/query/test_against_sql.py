"""On random tables with nulls, ties, namesakes and repeats, each back end answers as hand-written SQL does."""

import csv
import sqlite3
from random import Random

import duckdb
import pytest

import semparse
from semparse.query.databases import base, profiling
from tests.query.test_everyday import ENGLISH, comparable

SCHEMA = """
create table teams(id integer primary key, name text, city text, budget integer);
create table players(id integer primary key, name text, position text, age integer, salary integer,
    team_id integer references teams(id));
create table goals(id integer primary key, player_id integer references players(id), distance integer, match_date date);
"""
OF_TEAM = "from players p where p.team_id = t.id"
SIZE, PAY = f"(select count(*) {OF_TEAM})", f"(select sum(salary) {OF_TEAM})"
GOALS = "(select count(*) from goals g where g.player_id = p.id)"
ANN = "from players where id = 1"
KEEPER, STRIKER = (f"exists (select * {OF_TEAM} and position = '{each}')" for each in ("keeper", "striker"))
IN_LEEDS = "team_id in (select id from teams where city = 'Leeds')"
QUESTIONS = {
    "Which players are older than {age}?": "select name from players where age > {age}",
    "Which players are younger than Ann?": f"select name from players where age < (select age {ANN})",
    "Which players earn more than Ann?": f"select name from players where salary > (select salary {ANN})",
    "How many players have an age of at least {age}?": "select count(*) from players where age >= {age}",
    "How many players have an age of at most {age}?": "select count(*) from players where age <= {age}",
    "How many players are not older than {age}?": "select count(*) from players where age <= {age}",
    "How many players have an age between 21 and {age}?": "select count(*) from players where age between 21 and {age}",
    "Who is the youngest player?": "select name from players where age = (select min(age) from players)",
    "Which player has the second highest salary?": """select name from players where salary =
        (select max(salary) from players where salary < (select max(salary) from players))""",
    "Who is the oldest player in Leeds?": f"""select name from players where {IN_LEEDS}
        and age = (select max(age) from players where {IN_LEEDS})""",
    "What are the 3 lowest salaries?": "select salary from players where salary not null order by 1 limit 3",
    "Which players have no salary?": "select name from players where salary is null",
    "Which players have a salary above the average salary?": """select name from players
        where salary > (select avg(salary) from players)""",
    "Which teams have no players?": f"select name from teams t where {SIZE} = 0",
    "Which teams have fewer than {few} players?": f"select name from teams t where {SIZE} < {{few}}",
    "Which team has the most players?": f"select name from teams t where {SIZE} = (select max({SIZE}) from teams t)",
    "Which team has the fewest players?": f"select name from teams t where {SIZE} = (select min({SIZE}) from teams t)",
    "Which team has the lowest total salary?": f"""select name from teams t
        where {PAY} = (select min({PAY}) from teams t)""",
    "How many players does each team have?": f"select name, {SIZE} from teams t",
    "What is the total budget of the teams that have a player older than {age}?": f"""select sum(budget) from teams t
        where exists (select * {OF_TEAM} and age > {{age}})""",
    "Which teams have no player older than {age}?": f"""select name from teams t
        where not exists (select * {OF_TEAM} and age > {{age}})""",
    "Which teams have both a keeper and a striker?": f"select name from teams t where {KEEPER} and {STRIKER}",
    "Which teams have a keeper but no striker?": f"select name from teams t where {KEEPER} and not {STRIKER}",
    "How many teams are in Leeds or have a budget over 30?": """select count(*) from teams
        where city = 'Leeds' or budget > 30""",
    "How many players have more than {few} goals?": f"select count(*) from players p where {GOALS} > {{few}}",
    "What is the average age of the players with at least {few} goals?": f"""select avg(age) from players p
        where {GOALS} >= {{few}}""",
    "How many different positions are there?": "select count(distinct position) from players",
    "minimum and maximum salary by position": "select position, min(salary), max(salary) from players group by 1",
    "total distance by city": """select city, sum(distance) from goals join players p on p.id = player_id
        join teams t on t.id = team_id group by 1""",
    "Which positions have more than {few} players?": """select position from players where position not null
        group by 1 having count(*) > {few}""",
    "How many goals were there before 2021?": "select count(*) from goals where match_date < '2021-01-01'",
    "How many goals were there after 2021?": "select count(*) from goals where match_date >= '2022-01-01'",
    "number of goals by year": "select cast(strftime('%Y', match_date) as int), count(*) from goals group by 1",
    "List the ages of the players in descending order": "select age from players where age not null order by 1 desc",
    "Which players have a name containing 'n'?": "select name from players where name like '%n%'",
    "What percentage of the players are older than {age}?": "select 100 * avg(coalesce(age > {age}, 0)) from players",
    "What is the median age?": """select avg(age) from (select age, row_number() over (order by age) as at,
        count(*) over () as size from players where age not null) where 2 * at between size and size + 2""",
    "the 2 oldest players in each position": """select position, name from players p
        where position not null and age not null
        and (select count(*) from players where position = p.position and age > p.age) < 2""",
    "What is the second highest salary for each position?": """select distinct position, salary from players p
        where (select count(distinct salary) from players where position = p.position and salary > p.salary) = 1""",
    "What is the most common position in each city?": """with n as (select city, position, count(*) as size from players
        join teams t on t.id = team_id where city not null and position not null group by 1, 2)
        select city, position from n where size = (select max(size) from n m where m.city = n.city)""",
    "What is the 100th percentile of age?": "select max(age) from players",
    "Is every player older than {age}?": "select min(coalesce(age > {age}, 0)) from players",
}


def random_tables(random):
    def maybe(*values):
        return None if random.random() < 0.15 else random.choice(values)

    def player(at):
        name, position = random.choice(["Bob", "Cy", "Dan", f"Eve{at}"]), maybe("keeper", "striker", "winger")
        return at, name, position, maybe(*range(20, 26)), maybe(10, 20, 30, 40), maybe(1, 2, 3, 4)

    days = "2020-12-31", "2021-01-01", "2021-12-31", "2022-01-01"
    teams = [(at, f"Team{at}", "Leeds" if at == 1 else maybe("Leeds", "York"), maybe(20, 30, 50)) for at in range(1, 6)]
    players = [(1, "Ann", "keeper", 22, 20, 1), (2, "Bob", "striker", 23, 30, 2), *map(player, range(3, 15))]
    goals = [(at, maybe(*range(1, 11)), maybe(5, 9, 12), maybe(*days)) for at in range(1, 26)]
    return {"teams": teams, "players": players, "goals": goals}


def filled(connection, tables, mark="?"):
    for statement in filter(str.strip, SCHEMA.split(";")):
        connection.execute(statement)
    for name, rows in tables.items():
        for row in rows:
            connection.execute(
                f"insert into {name} values ({', '.join(mark * len(row) if mark == '?' else [mark] * len(row))})", row
            )
    connection.commit()
    return connection


def stored(kind, tables, folder, request):
    """Where the tables now are."""
    if kind == "postgres":
        url, connection = request.getfixturevalue("postgres")
        filled(connection, tables, "%s")
        return url
    if kind in ("sqlite", "duckdb"):
        filled((sqlite3 if kind == "sqlite" else duckdb).connect(path := folder / f"club.{kind}"), tables).close()
        return path
    connection = filled(duckdb.connect(), tables)
    for name in tables:
        if kind == "parquet":
            connection.table(name).write_parquet(str(folder / f"{name}.parquet"))
        else:
            with (folder / f"{name}.csv").open("w", newline="") as file:
                csv.writer(file).writerows([connection.table(name).columns, *tables[name]])
    return folder


def check(world, tables, random):
    oracle = filled(sqlite3.connect(":memory:"), tables)
    for question, sql in QUESTIONS.items():
        numbers = {"age": random.randint(22, 24), "few": random.randint(2, 4)}
        table, ordered = ENGLISH.ask(question.format(**numbers), world).table, "order by 1" in sql
        expected = [row for row in oracle.execute(sql.format(**numbers)) if row != (None,)]
        found = [tuple(int(each) if isinstance(each, bool) else each for each in row) for row in table.rows]
        assert comparable(found, ordered) == comparable(expected, ordered), (question, table.sql())


@pytest.mark.parametrize(
    ("kind", "seed"), list(zip([*["sqlite"] * 4, "duckdb", "parquet", "csv", "postgres"], range(8), strict=True))
)
def test_answers_are_those_of_sql(kind, seed, tmp_path, request):
    tables = random_tables(random := Random(seed))
    check(semparse.load_world(stored(kind, tables, tmp_path, request)), tables, random)


def test_a_table_beyond_its_sample_answers_alike(tmp_path, request, monkeypatch):
    tables = random_tables(random := Random(8))
    tables["players"].reverse()
    for module in base, profiling:
        monkeypatch.setattr(module, "SAMPLE", 8)
    path = stored("duckdb", tables, tmp_path, request)
    assert all(table.large for table in semparse.load_world(path).index.catalog.tables if table.name != "teams")
    check(semparse.load_world(path), tables, random)
