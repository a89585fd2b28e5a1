"""Score answers to questions about databases against the rows of their gold SQL.

usage: semparse ask --json -i QUESTIONS.jsonl | python -m benchmarks.score_tables QUESTIONS.jsonl [--misses]

Right means the same set of rows, with columns in any order and numbers to four digits. These count too: gold rows with
a NULL left out; a row shown by its label where the gold has its key; one extra column; all ties where the gold has
LIMIT 1. Where the question asks for an order, most pairs of rows must be in the gold's order (ties may differ).
Anything but the status `ok` with an answer is a refusal.
"""

import functools
import itertools
import json
import re
import sqlite3
import sys
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path


def cell(value):
    if value is None:
        return None
    text = str(value).strip()
    with suppress(ValueError):
        return datetime.strptime(text, "%B %d, %Y").date().isoformat()
    try:
        return str(int(float(text))) if re.fullmatch(r"-?\d+(\.0+)?", text) else f"{float(text):.4g}"
    except ValueError:
        return (
            re.sub(r"[ T]00:00(:00)?$", "", text).replace("T", " ") if re.match(r"\d{4}-", text) else text
        ).casefold()


def rows(answer):
    return [
        tuple(map(cell, row if isinstance(row, list) else [row]))
        for row in (answer if isinstance(answer, list) else [answer])
    ]


def table(answer):
    return set(rows(answer))


def width(some):
    return min(map(len, some), default=0)


def contains(got, gold):
    """The columns of `got` that make `gold`, if there are any."""
    if not got or not gold:
        return got == gold
    fits = [[i for i in range(width(got)) if {r[i] for r in got} == {r[j] for r in gold}] for j in range(width(gold))]
    return next(
        (
            pick
            for pick in itertools.islice(itertools.product(*fits), 5000)
            if {tuple(r[i] for i in pick) for r in got} == gold
        ),
        (),
    )


@functools.cache
def connect(path):
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)
    connection.text_factory = lambda raw: raw.decode("utf-8", "replace")
    return connection


@functools.cache
def namings(path):
    """Maps from one way of naming a table's rows (key, name, first and last name) to another."""
    found = []
    for (name,) in connect(path).execute("select name from sqlite_master where type='table'").fetchall():
        cursor = connect(path).execute(f'select * from "{name}"')
        heads, records = [d[0].lower() for d in cursor.description], cursor.fetchall()
        ways = [
            [cell(r[i]) for r in records]
            for i, h in enumerate(heads)
            if i == 0 or re.search("name|title", h) or h == name.lower().rstrip("s")
        ]
        first, last = (
            [i for i, h in enumerate(heads) if re.search(p, h)] for p in ("first_?name|^fname", "last_?name|^lname")
        )
        if first and last:
            ways.append([cell(f"{r[first[0]]} {r[last[0]]}") for r in records])
        found += [dict(zip(a, b, strict=True)) for a, b in itertools.permutations(ways, 2)]
    return found


def relabelled(gold, path):
    yield gold
    for j in range(width(gold)):
        for naming in namings(path):
            if all(r[j] in naming for r in gold):
                yield [(*r[:j], naming[r[j]], *r[j + 1 :]) for r in gold]
        if j + 1 < width(gold):
            yield [(*r[:j], f"{r[j]} {r[j + 1]}", *r[j + 2 :]) for r in gold]


def with_ties(sql, path):
    found = re.fullmatch(
        r"select\s+(.*?)\s+from\s+(.*)order by\s+(.*?)(\s+desc|\s+asc)?\s+limit 1\s*;?\s*", sql, re.I | re.S
    )
    if found:
        columns, rest, key, way = found.groups("")
        with suppress(sqlite3.Error):
            ranked = connect(path).execute(f"select {columns}, {key} from {rest} order by {key}{way}").fetchall()
            yield rows([list(r[:-1]) for r in ranked if r[-1] == ranked[0][-1]])


def in_order(got, gold):
    places = [gold.index(row) for row in dict.fromkeys(got)]
    pairs = [a < b for a, b in itertools.combinations(places, 2)]
    return sum(pairs) >= 0.7 * len(pairs)


def verdict(question, result, folder):
    if result["status"] != "ok" or result.get("answer") is None:
        return "refused"
    path, got, gold = folder / question["world"], rows(result["answer"]), rows(question["answer"])
    for variant in (gold, [r for r in gold if None not in r], *with_ties(question["sql"], path)):
        for wanted in relabelled(variant, path):
            pick = contains(set(got), set(wanted))
            if not pick or width(got) > width(wanted) + 1 or len(set(got)) > len(wanted):
                continue
            if not question["ordered"] or not got or in_order([tuple(r[i] for i in pick) for r in got], wanted):
                return "right"
    return "wrong"


def score(path, results, show=False):
    total = Counter()
    for question, result in zip(map(json.loads, Path(path).read_bytes().splitlines()), results, strict=True):
        total[mark := verdict(question, result, Path(path).parent)] += 1
        if show and mark != "right":
            said = str(result.get("message") or result.get("answer"))[:200]
            print(f"{mark}: {question['sentence']}\n  {question['sql']}\n  {said}")
    return {
        "right": 100 * total["right"] / total.total(),
        "precision": 100 * total["right"] / max(total["right"] + total["wrong"], 1),
    }


if __name__ == "__main__":
    figures = score(sys.argv[1], map(json.loads, sys.stdin), "--misses" in sys.argv)
    print("  ".join(f"{name} {value:.1f}" for name, value in figures.items()))
