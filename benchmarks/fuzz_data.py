"""The readers of worlds, batches, treebanks, act tables, games and transcripts, for `benchmarks.fuzz`.

What loads is then used.
"""

import json
import sqlite3
from argparse import Namespace
from contextlib import closing, suppress
from functools import cache
from itertools import islice

import semparse
from pragmatics import Conversation
from pragmatics.rsa import load_game
from pragmatics.tagging import Turn, load_tagger, read_turns
from semparse import Grammar, SemparseError, learn, load_world
from semparse.commands.evaluate import EvalJob
from semparse.commands.inputs import read_lines
from semparse.files import BUNDLED, read_text
from semparse.limits import nesting_limit

VALUATIONS = [
    "j => rex # c\nrain => True\nn => -3.5e2\ndog => {rex, 'a b',\n o'x}\nage => {(rex, 5), (b, 2.5)}\ncat => {}\n",
    "dog => {a}\n%define old = \\x.(age(x) > 3)\nage => {(a,5)}\n%kinds animal: dog, cat\n%sort age: animal, _\n",
    "bite => {(e1, a, b)}\n%time e1: 1993-05 .. 1995\n%now 2024-01-01\n%holds believe(a, dog(b) & -cat(a))\n",
    "%import bookshop\nage => {(Dune, 2020-01-31)}\ndog => {Dune}\n%kinds animal: books, dog\n",
]
JSON = ['{"j": "rex", "rain": false, "n": 1e3, "dog": ["rex", "\\u00e9"], "age": [["rex", 5], ["b", 2.5]], "cat": []}']
FORMULAS = [
    "all x.(dog(x) -> exists y.age(x,y))",
    "age(iota x.animal(x)) + n",
    "sum(dog, age) > 1 | rain",
    "exists e x y.(bite(e,x,y) & past(e) & in(e, 1993))",
    "believe(a, exists x.dog(x))",
]
CSV = [
    'name,price,day,ok\nAl,1.5,2020-01-31,yes\n"B, ""o""",,2020-03-04T08:30:00Z,no\nCy,n/a,,y\n',
    "sep=;\nTitle;;\n\nid;price (€);day\n1;1.234,5 €;31.01.2020\n2;(7 €);4/3/2020 8:30 PM\nTotal;1.227,5 €;\nSource: x",
    'first name\tlast name\tmanager\tprice\nA\tB\t\t$1\nC\tD\tA B\t$2\nAverage\t\t\t$1.5\n"x\ny"\t="07"\t\t$-\n',
    "name,day,2020,2021\n---,---,---,---\nAl,31 Jan 2020,1,2\nBo,4 March 2020,3,4\nSubtotal,,4,6\n,,4,6\n",
]
SCHEMA = """pragma page_size = 512;
    create table t(id integer primary key, name text, price real, ok boolean, day);
    create table u(t_id references t, n, primary key (t_id, n), foreign key (t_id, n) references t(id, name));
    create view v as select name, price * 2 as twice from t;
    insert into t values (1, 'Al', 1.5, 1, '2020-01-31'), (2, 'Bo', null, 0, x'00');
    insert into u values (1, 'Al'), (2, 3)"""
QUESTIONS = [
    "Which publishers have no books?",
    "What is the average price of the books of each publisher in London?",
    "How many books were published before March 2011 by Mara Quill?",
    "Who wrote the second cheapest book with a rating between 4 and 5?",
    "List the title and price of the books that cost less than $10 and are in print.",
    "What percentage of Orbit's books have a higher price than Dune?",
    "Does every publisher have at least 2 authors?",
    "When was the oldest publisher in each city founded?",
]
TABLE_FORMULAS = [
    "books(x) & price(x) < 10 & -in_print(x) | city(publisher(x)) = London",
    "exists a p r d i.(books('Night Ferry',a,p,r,d,i,u) & city(u, c) & d > 2000)",
    r"argmax(books, \x.(published(x) + 30 - '2020-01-31'), y) & sum(\z.publisher(z,Orbit), price) / count(books) = n",
    "most(books, in_print) -> presup(all x.(publishers(x) <-> founded(x) >= 1974), author(iota x.rating(x,4.3)) != x)",
]
BATCHES = [
    '{"formula": "dog(rex)", "world": "pets"}\n{"formula": "f(x,y)", "world": {"f": [["a", 1]], "p": true}}\n',
    '\ufeff{"formula": "p", "world": null, "id": [1.5, {}]}\r\n\r\n',
]
TREES = [
    "# c\n( (S (NP-SBJ-1 (DT The) (NN dog))\n (VP (VBD ran) (NP (-NONE- *-1))) (. .)))\n(ROOT (X (-LRB- '\") a))\n"
]
PARSES = [*TREES, "(S (A a)) (B b)\n\n", '{"parses": [{"tree": "(S (A a) (B b))"}]}\n{"parses": []}\n']
PARAMETERS = ["# c\nLABELED 0\nCUTOFF_LEN 40\nDELETE_LABEL A\nQUOTE_LABEL ''\nEQ_LABEL A B # c\nEQ_WORD a b\n"]
ANSWERS = ['{"sentence": "a b", "answer": [["x", 1.5], true, null]}', '{"sentence": "a a b", "answer": true}']
TURNS = [
    'conversation\tspeaker\ttext\tlabel\n1\tA\tSay "hi"?\tq\n1\tB\t\ta\n',
    'Title\n\nLabel;Text;Speaker;Conversation;\nq;"a;\n""b""";A;1;\n',
]
MODEL = {"format": "semparse-acts", "version": 1, "method": "crf", "labels": ["a", "b"], "bias": [0.5, -1]}
MODEL |= {"transitions": [[0, 1], [2, 0]], "usual": [0, 0], "weights": {"all yes": [[1], [2.5]]}}
GAMES = [
    '# c\n{"meanings": {"a": ["x", "y"], "b": ["y"]}, "states": ["y", "x"], "prior": {"x": 1, "y": "1/3"},\n'
    '"costs": {"a": "ln(2)", "b": 0.5}, "rationality": 2, "literal_prior": false}',
    '{"sentences": ["Rex barks"], "worlds": {"x": "pets", "y": {"bark": ["rex"]}}, "any_reading": true}',
]
TRANSCRIPT = {
    "format": "semparse transcript",
    "version": 1,
    "world": None,
    "turns": [{"said": "a b", "reply": "accepted"}],
}
TOY = "S -> A B {$2($1)} | A S {$2}\nA -> 'a' {rex} | 'a' {tom}\nB -> 'b' {\\x.bark(x)}"

load_grammar, toy = cache(semparse.load_grammar), cache(lambda: Grammar.from_text(TOY))
bundled_world = cache(lambda name: load_world(BUNDLED / name))


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SCHEMA)
        return connection.serialize()


def evaluate(world, *formulas):
    for formula in formulas:
        with suppress(SemparseError):
            verdict = world.explain(formula)
            json.dumps([verdict.value, verdict.witness, verdict.reason, world.support(formula)], allow_nan=False)


def ask(world, question):
    with nesting_limit("the question"):
        readings = load_grammar("english").parse(question, world=world).readings()
        for answer in world.answers(islice(readings, 10)):
            json.dumps([answer.verdict.value, answer.reason, str(answer.reading)], allow_nan=False)


def facts(path):
    world = load_world(path)
    evaluate(world, *FORMULAS, *[semparse.logic.Const(name) for name in islice(world.model.relations, 4)])
    world.has_word("dog")


def tables(path):
    world = load_world(path)
    evaluate(world, "t", "sum(t, price)", "day(x) + 1 > 2000", "ok(x)", "maximum(t, day)", "manager(x, y)", "u", "v")
    world.has_word("price")


def batch(path):
    job = EvalJob(Namespace(input=str(path), texts=[], world=None, json=True, rows=False), ())
    list(map(job, read_lines(str(path))))


def treebank(path):
    trees = learn.read_treebank(path)
    learn.parseval(trees, trees).all  # noqa: B018
    try:
        text = learn.learn_treebank(trees)
    except SemparseError:
        return
    try:
        Grammar.from_text(text)
    except SemparseError as error:
        raise AssertionError(f"what was learnt cannot be read: {error}") from None


def scored(test, parameters=None):
    learn.parseval(learn.read_trees("(S (A a) (B b)) (S (A '') (. .))"), test, parameters).all  # noqa: B018


def answers(path):
    lines = [given._replace(is_json=True).fields("sentence") for given in read_lines(str(path))]
    examples = [learn.Example(each["sentence"], each.get("answer"), bundled_world("pets.val")) for each in lines]
    list(learn.learn_answers(toy(), examples, rounds=1))


def sentences(path):
    list(learn.learn_sentences(toy(), [given.fields("sentence")["sentence"] for given in read_lines(str(path))], 1))


def tagger(path):
    json.dumps(load_tagger(path).tag([Turn("1", "A", "yes"), Turn("1", "B", "no")]), allow_nan=False)


def game(path):
    loaded = load_game(path)
    loaded.listener(2).draw()
    loaded.speaker().draw()


READERS = {
    "valuation": (facts, "w.val", VALUATIONS),
    "json": (facts, "w.json", JSON),
    "csv": (tables, "t.csv", CSV),
    "csv-question": (lambda path: ask(load_world(path), "What is the highest price?"), "t.csv", CSV),
    "sqlite": (tables, "t.db", [database()]),
    "table-question": (lambda path: ask(bundled_world("bookshop"), read_text(path)), "q.txt", QUESTIONS),
    "table-formula": (lambda path: evaluate(bundled_world("bookshop"), read_text(path)), "f.txt", TABLE_FORMULAS),
    "batch": (batch, "b.jsonl", BATCHES),
    "treebank": (treebank, "t.mrg", TREES),
    "parses": (lambda path: scored(learn.read_parses(path, 2)), "t.tst", PARSES),
    "parameters": (
        lambda path: scored(learn.read_trees("(A a)(B b)"), learn.read_parameters(path)),
        "p.prm",
        PARAMETERS,
    ),
    "answers": (answers, "a.jsonl", ANSWERS),
    "sentences": (sentences, "s.txt", ["a b\nA a b.\n\nb\n"]),
    "turns": (read_turns, "t.tsv", TURNS),
    "tagger": (tagger, "m.json", [json.dumps(MODEL)]),
    "game": (game, "g.json", GAMES),
    "transcript": (lambda path: Conversation(toy()).replay(path), "t.json", [json.dumps(TRANSCRIPT)]),
}
