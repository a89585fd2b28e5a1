"""Inputs of a usual size and of ten times that, for the commands that read data. `benchmarks.scaling` times them."""

import csv
import json
import sqlite3
from contextlib import closing
from itertools import product
from random import Random

SYLLABLES = [c + v for c, v in product("bdfgklmnprstvz", "aeiou")]


def word(number):
    """A different made-up word for each number."""
    return "".join(SYLLABLES[number // len(SYLLABLES) ** at % len(SYLLABLES)] for at in range(3)) + "x"


def saved(path, lines):
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return str(path)


def facts(entities):
    random, names = Random(0), list(map(word, range(entities)))
    return {
        "dog": names[::2],
        "cat": names[1::2],
        "bark": names[::3],
        "chase": [[name, random.choice(names)] for name in names * 3],
        "age": [[name, random.randrange(20)] for name in names],
    }


def predicates(number):
    random = Random(0)
    return facts(100) | {word(1000 + n): [word(random.randrange(100)) for _ in range(5)] for n in range(number)}


def valuation(folder, world, *directives):
    def member(item):
        return f"({', '.join(map(str, item))})" if isinstance(item, list) else item

    lines = [f"{symbol} => {{{', '.join(map(member, items))}}}" for symbol, items in world.items()]
    return saved(folder / "world.val", [*lines, *directives])


def large_valuation(folder, size):
    return valuation(folder, facts(10_000 * size))


def large_json(folder, size):
    return saved(folder / "world.json", [json.dumps(facts(10_000 * size))])


def many_predicates(folder, size):
    return valuation(folder, predicates(2_000 * size))


def many_definitions(folder, size):
    number = 300 * size
    kinds = [f"%kinds {word(1000 + n // 4)}: {word(1001 + n)}" for n in range(number - 1)]
    definitions = [rf"%define {word(50_000 + n)} = \x.({word(1000 + n)}(x) & dog(x))" for n in range(number)]
    return valuation(folder, predicates(number), *kinds, f"%kinds dog: {word(1000 + number - 1)}", *definitions)


def staff(rows, more=0):
    random = Random(0)
    yield ["name", "city", "salary", "hired", "note", *map(word, range(more))]
    for n in range(rows):
        name, city = f"{word(n)} {word(n // 7)}".title(), word(9000 + n % 40).title()
        day = f"{random.randrange(1990, 2020)}-{random.randrange(1, 13):02}-{random.randrange(1, 29):02}"
        cells = [random.randrange(500) if at % 2 else word(random.randrange(500)) for at in range(more)]
        yield [name, city, random.randrange(20_000, 90_000), day, "two\nlines" if n % 50 == 7 else "", *cells]


def long_table(folder, size):
    return table(folder / "employees.csv", staff(30_000 * size))


def wide_table(folder, size):
    return table(folder / "employees.csv", staff(100, 200 * size))


def linked(tables):
    """Each refers to an earlier one, and the first to the employees."""
    random = Random(0)
    yield "employees", list(staff(100))
    for n in range(tables):
        parent = f"{word(n // 3 - 1)}_id" if n > 2 else "employee"
        rows = [[i, f"{word(n)} {word(i)}", f"{word(i)} {word(i // 7)}".title() if n < 3 else i] for i in range(50)]
        more = [[random.randrange(99), word(random.randrange(9))] for _ in rows]
        yield f"{word(n)}s", [["id", "name", parent, "weight", "status"], *map(list.__add__, rows, more)]


def many_files(folder, size):
    (folder / "firm").mkdir(exist_ok=True)
    for name, rows in linked(30 * size):
        table(folder / "firm" / f"{name}.csv", rows)
    return str(folder / "firm")


def database(folder, tables):
    (path := folder / "firm.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        for name, (header, *rows) in tables:
            connection.execute(f"create table {name} ({', '.join(header)})")
            connection.executemany(f"insert into {name} values ({','.join('?' * len(header))})", rows)
    return str(path)


def long_database(folder, size):
    return database(folder, [("employees", staff(30_000 * size))])


def many_tables(folder, size):
    return database(folder, linked(30 * size))


def on(world, *command):
    return lambda folder, size: [*command, "-w", world(folder, size)]


def own_worlds(command, key, text):
    def case(folder, size):
        lines = (json.dumps({key: text, "world": facts(10 + n % 20)}) for n in range(200 * size))
        return [command, "--json", "-i", saved(folder / "batch.jsonl", lines)]

    return case


def many_names(world, question):
    """A batch that asks about a different name each time, of a world that grows with it."""

    def case(folder, size):
        lines = (question.format(word(n), f"{word(n)} {word(n // 7)}".title()) for n in range(50 * size))
        return ["ask", "-w", world(folder, size), "-i", saved(folder / "questions.txt", lines)]

    return case


def tree(random, words, depth=0):
    label = random.choice(["S", "NP", "VP", "PP", "ADJP", "SBAR"]) if depth else "S"
    if depth > 1 and random.random() < depth / 6:
        number = int(words ** random.random())  # as in Zipf's law
        return f"(T{number % 30} {word(number)})"
    return f"({label} {' '.join(tree(random, words, depth + 1) for _ in range(random.choice([1, 2, 2, 3])))})"


def treebank(path, trees, seed=0):
    random = Random(seed)
    return saved(path, (tree(random, 5 * trees) for _ in range(trees)))


def learn_treebank(folder, size):
    return ["learn", "treebank", treebank(folder / "bank.mrg", 500 * size), "-o", str(folder / "out.pcfg")]


def score_trees(folder, size):
    return ["score", *[treebank(folder / name, 1_000 * size) for name in ("gold.mrg", "test.mrg")]]


def text_and_grammar(folder, size):
    random, nouns = Random(0), list(map(word, range(200 * size)))
    rules = ["S -> NP VP [1]", "NP -> N [0.7] | NP PP [0.3]", "VP -> 'v' NP [0.6] | VP PP [0.4]", "PP -> 'p' NP [1]"]
    grammar = saved(folder / "toy.pcfg", [*rules, *[f"N -> '{noun}' [1]" for noun in nouns]])
    lines = (f"{random.choice(nouns)} v {' p '.join(random.choices(nouns, k=1 + n % 5))}" for n in range(300 * size))
    return [saved(folder / "text.txt", lines), "-g", grammar, "--tokens"]


def learn_sentences(folder, size):
    return ["learn", "sentences", *text_and_grammar(folder, size), "--iterations", "3", "-o", str(folder / "out.pcfg")]


def learn_answers(folder, size):
    examples = []
    for name in map(word, range(4, 4 + 20 * size)):
        world = facts(4) | {"chase": [[name, word(1)]]}
        examples.append({"sentence": f"Does {name} chase a cat?", "answer": True, "world": world})
    questions = saved(folder / "answers.jsonl", map(json.dumps, examples))
    return ["learn", "answers", questions, "-g", "english", "-o", str(folder / "out.weights")]


def acts_tag(folder, size):
    """One long conversation. The model is written directly, so that nothing need be installed to train it."""
    import numpy as np

    from pragmatics.tagging import Tagger, Turn
    from pragmatics.tagging.features import features

    random, numbers = Random(0), np.random.default_rng(0)
    texts = (" ".join(word(int(5000 ** random.random())) for _ in range(1 + n % 15)) for n in range(2_000 * size))
    turns = [Turn("1", "AB"[n % 2], text) for n, text in enumerate(texts)]
    names = dict.fromkeys(name for each in features(turns[: 200 * size]) for name in each)
    weights, bias, transitions = (numbers.normal(size=shape).round(3) for shape in ((len(names), 20), 20, (20, 20)))
    rows = {name: row for row, name in enumerate(names)}
    Tagger("crf", list(map(word, range(20))), rows, weights, bias, transitions).save(folder / "model.json")
    talk = saved(folder / "talk.tsv", ["conversation\tspeaker\ttext", *["\t".join(turn[:3]) for turn in turns]])
    return ["acts", "tag", str(folder / "model.json"), talk]


FORMULA, SENTENCE = "all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))", "Every dog chased a cat."
ON_TABLES = r"count(\x.(employees(x) & salary(x) > 50000))"
QUESTIONS = f"How many employees are in {word(9001).title()}?", "Which employee has the highest salary?"
FACTS = large_valuation, large_json, many_predicates, many_definitions
TABLES = long_table, wide_table, many_files, long_database, many_tables

CASES = {
    **{f"eval, {world.__name__}": on(world, "eval", FORMULA) for world in FACTS},
    **{f"eval, {world.__name__}": on(world, "eval", ON_TABLES) for world in TABLES},
    "eval, a long answer": on(large_json, "eval", "chase(x,y)"),
    "eval, many rows shown": on(long_table, "eval", ON_TABLES, "--rows"),
    "eval, own worlds": own_worlds("eval", "formula", FORMULA),
    **{f"ask, {world.__name__}": on(world, "ask", SENTENCE) for world in FACTS},
    **{f"ask, {world.__name__}": on(world, "ask", *QUESTIONS) for world in TABLES},
    "ask, own worlds": own_worlds("ask", "sentence", SENTENCE),
    "ask, many names of facts": many_names(large_json, "Does {0} bark?"),
    "ask, many names of rows": many_names(long_table, "What is the salary of {1}?"),
    "learn treebank": learn_treebank,
    "learn sentences": learn_sentences,
    "learn answers": learn_answers,
    "score, trees": score_trees,
    "score, text": lambda folder, size: ["score", *text_and_grammar(folder, size)],
    "acts tag": acts_tag,
}
