"""Runs a job past each limit, under caps on memory and time. Each should be refused in 20 s, and name its option.

`quantifiers` is a long sentence within the limits, which should get a reading in 5 s.
"""

import gzip
import json
import sqlite3
import sys
from contextlib import closing
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import against, cost
from semparse.limits import LIMITS

SECONDS, SOONER = 20, {"chart": 2}
QUANTIFIED = (
    "Every man gave a book to each woman in some city with no dog near every park after a party for most children from "
    "several schools in every town of a country with two rivers and three lakes near some mountain on every day "
    "of a week."
)


def cases(folder):
    def file(name, *lines):
        (folder / name).write_text("\n".join(lines) + "\n")
        return name

    def nested(outer, inner, times):
        before, after = outer.split("_")
        return before * times + inner + after * times

    def parse(name, words, *rules):
        return ["parse", "-i", file(name + ".txt", words), "--json", "-g", file(name, *rules)]

    def evaluate(name, formula, world="pets"):
        return ["eval", "-i", file(name, formula), "-w", world]

    with closing(sqlite3.connect(folder / "view.sqlite")) as database:
        endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select i from n"
        database.executescript(f"create table t(a); insert into t values (1); create view v as {endless}")
    for number in range(60):
        file(f"{number}.cfg", f"%import {number + 1}.cfg")
    (folder / "endless.gz").write_bytes(gzip.compress(b"a" * 2**24) * 100)
    with (folder / "large.json").open("wb") as large:
        large.truncate(2**31)
    many = [f"A{n} -> A{n} A{n} | A{n + 1}" for n in range(2000)]
    nodes = file("nodes.json", json.dumps({"node": list(range(100_000))}))
    forty = file("forty.json", json.dumps({"node": [f"n{n}" for n in range(40)]}))
    twelve = f"S -> {'Q ' * 12}{{r({','.join(f'${n}' for n in range(1, 13))})}}", r"Q -> 'q' {scope(\P.all x.P(x))}"
    truths = file("true.cfg", "S -> S S {$1 & $2} | 'a' {dog(rex)} | 'b' {cat(tom)}")
    turns = file("acts.tsv", "conversation\tspeaker\ttext\tlabel", *[f"1\tA\thi\tl{n}" for n in range(9999)])
    growing = "S -> A[f=?x] 'x' A[f=?x]", *[f"A[f=[{g}=?x]] -> A[f=?x] 'a'" for g in "ghijk"], "A -> 'a'"
    game = {"meanings": {"u": ["a", "b"], "v": ["b", "c"]}, "prior": {"a": "p", "b": "q", "c": 2}, "rationality": 3}
    return [
        ("words", ["parse", "-i", file("long.txt", "Rex barks and " * 300_000)]),
        ("question", ["ask", "-i", file("question.txt", "books by authors of " * 200), "-w", "bookshop"]),
        ("nesting", evaluate("deep.txt", nested("-(_)", "dog(rex)", 100_000))),
        ("nesting", evaluate("omega.txt", r"(\x.x(x))(\x.x(x))")),
        ("steps", evaluate("doubling.txt", nested(r"(\x.(x -> x))(_)", "dog(rex)", 60))),
        ("steps", parse("doubling.cfg", "a " * 60, "S -> S 'a' {f($1,$1)} | 'a' {a}")),
        ("growth", evaluate("partial.txt", nested("(exists x.(presup(dog(x), _) <-> bark(x)))", "dog(rex)", 40))),
        ("features", parse("grow.fcfg", "a", "S -> A", "A[f=[g=?x, h=?x]] -> A[f=?x]", "A[f=z] -> 'a'")),
        ("arguments", parse("many.ccg", "a f", ":- S, N", "a => N", "f => " + nested("(_\\N)", "S", 200))),
        ("categories", parse("wide.fcfg", "a", "S -> A", *[f"A[f=[{g}=?x]] -> A[f=?x]" for g in "gh"], "A -> 'a'")),
        ("edges", parse("full.fcfg", "a " * 1000, "S[f=?x] -> S[f=?x] S[f=?x] | 'a'")),
        ("chart", parse("large.cfg", "a " * 1000, *many, "A2000 -> 'a'")),
        ("chart", parse("shorter.cfg", "a " * 700, *many, "A2000 -> 'a'")),
        ("derivations", [*parse("same.cfg", "a " * 150, "S -> S S {$1 & $2} | 'a' {p}"), "-n", 2]),
        ("scopings", [*parse("scope.cfg", "q " * 12, *twelve), "-n", 2]),
        ("readings", ["test", file("t.cfg", "S -> S S {f($1,$2)} | 'a' {a}", f'%test "{"a " * 30}"', "  readings 2")]),
        ("imports", ["parse", "a", "-g", "0.cfg"]),
        ("rows", evaluate("pairs.txt", "node(x) & node(y)", nodes)),
        ("sums", evaluate("sums.txt", "all X.(*node(X) -> exists Y.(*node(Y) & Y ⊑ X & Y != X))", forty)),
        ("grounding", evaluate("sets.txt", "exists P.all x y.((node(x) & node(y) & P(x)) -> (P(y) | x = y))", nodes)),
        ("clauses", ["reduce", " | ".join(f"(p{n} & q{n})" for n in range(40)), "--to", "cnf"]),
        ("view", evaluate("view.txt", "v(1)", "view.sqlite")),
        ("unfolding", ["generate", "--all", "-n", 10**9, file("open.fcfg", *growing)]),
        ("export", ["export", file("units.cfg", *many, "A2000 -> 'a'"), "--to", "cnf"]),
        ("search", ["generate", truths, "-w", "pets", "--false"]),
        (
            "phrases",
            ["realise", " & ".join(f"chase({a},{b})" for a, b in permutations(["rex", "tom", "ann", "bill"], 2))],
        ),
        ("tree", ["learn", "treebank", file("deep.mrg", nested("(S _)", "a", 100_000)), "-o", "out.pcfg"]),
        ("labels", ["acts", "train", turns, "-o", "m.json"]),
        ("ngrams", ["score", "--lm", file("m.arpa", "\\data\\", "ngram 1=900000000"), file("a.txt", "a")]),
        ("letters", ["learn", "ngrams", file("word.txt", "ab" * 500_000), "--bpe", 1000, "-o", "out.arpa"]),
        ("alignment", ["score", "--wer", *[file("line.txt", "a b " * 500_000)] * 2]),
        ("text", ["learn", "ngrams", "endless.gz", "-o", "out.arpa"]),
        ("model", ["tag", "large.json", "a"]),
        ("depth", ["rsa", "Some dogs bark", "All dogs bark", "-w", "pets", "--depth", 10**9]),
        ("symbolic", ["rsa", "--game", file("game.json", json.dumps(game)), "--depth", 50]),
    ]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        found = cases(Path(folder))
        for name in LIMITS.keys() - {name for name, _ in found}:
            print(f"{name}: MISSED, there is no job for it")
        for name, arguments in found:
            if name in sys.argv[1:] or len(sys.argv) == 1:
                ran = cost(arguments, folder, seconds=3 * SECONDS, gigabytes=6)
                met = f"--limit {name}=N" in ran.said and ran.seconds <= SOONER.get(name, SECONDS)
                verdict = "met" if met else f"MISSED, status {ran.status}: {ran.said[-300:]}"
                print(f"{name}: {ran.seconds:.1f} s, {ran.megabytes:.0f} MB ({verdict})", flush=True)
        if "quantifiers" in sys.argv[1:] or len(sys.argv) == 1:
            ran = cost(["parse", QUANTIFIED, "--json", "-n", 1], folder, seconds=3 * SECONDS, gigabytes=6)
            print(f"quantifiers: {ran.seconds:.1f} s {against('5 s', ran.seconds <= 5 and '--limit' not in ran.said)}")
