"""Inputs of a usual size and of ten times that, for the commands that read sentences and grammars."""

import json
from itertools import islice
from random import Random

from benchmarks.scaling_data import saved, word
from benchmarks.talk import sentences

ATTACHMENT = [
    "S -> NP VP [1] {$2($1)}",
    r"VP -> 'saw' NP [0.6] {\x.see(x,$2)} | VP PP [0.4] {\x.($1(x) & $2(x))}",
    r"PP -> 'near' NP [1] {\x.near(x,$2)}",
    "NP -> NP PP [0.2] {one($1,$2)} | 'Ann' [0.8] {ann}",
]


def english(folder, number, statements=0.75):
    return saved(folder / "said.txt", islice(sentences(7, statements), number))


def attachment(*options):
    def case(folder, size):
        sentence = "Ann saw Ann" + " near Ann" * 6 * size
        return ["parse", sentence, "-g", saved(folder / "g.cfg", ATTACHMENT), *options]

    return case


def feature_grammar(folder, size):
    """With 100 phrase rules, 1,000 words and 100 tests for each unit of size."""
    kinds, lines = 50 * size, ["%start S"]
    for n in range(kinds):
        lines += [f"S -> NP{n}[num=?n] V[num=?n] {{$2($1)}}", f"NP{n}[num=?n] -> 'the' N{n}[num=?n] {{iota x.$2(x)}}"]
    for n in range(500 * size):
        number = ("sg", "pl")[n % 2]
        lines += [f"N{n % kinds}[num={number}] -> '{word(n)}' {{{word(n)}}}"]
        lines += [f"V[num={number}] -> '{word(n)}es' {{{word(n)}es}}"]
    lines += [f'%test "the {word(n)} {word(n + 2)}es"' for n in range(100 * size)]
    return saved(folder / "g.fcfg", lines)


def arguments(folder, size):
    said = sentences(11, 1)
    problems = [{"premises": [next(said), next(said)], "hypothesis": next(said)} for _ in range(30 * size)]
    return ["entail", "--json", "-i", saved(folder / "problems.jsonl", map(json.dumps, problems))]


def premises(follows):
    def case(folder, size):
        chain = [f"Every {word(n)} is a {word(n + 1)}." for n in range(10 * size)]
        conclusion = f"Rex is a {word(10 * size + (not follows))}."
        return ["entail", "-p", f"Rex is a {word(0)}.", *chain, conclusion]

    return case


def formulas(follows):
    def case(folder, size):
        chain = [f"all x.(p{n}(x) -> exists y.(r(x,y) & p{n + 1}(y)))" for n in range(10 * size)]
        return ["entail", "--logic", "-p", "p0(a)", *chain, f"exists x.p{10 * size + (not follows)}(x)"]

    return case


def axioms(folder, size):
    lines = [f"all x.({word(n)}(x) -> {word(n // 3)}(x))" for n in range(1, 1000 * size)]
    known = saved(folder / "known.ax", lines)
    return ["entail", "--logic", "--axioms", known, "-p", f"{word(1000 * size - 1)}(a)", f"{word(0)}(a)"]


def game(folder, size):
    random, nouns = Random(0), ["dog", "cat", "horse", "student", "farmer"]
    said = [f"{some} {noun}s {verb}" for noun in nouns for some in ("Some", "All", "No") for verb in ("bark", "sleep")]
    worlds = []
    for number in range(10 * size):
        facts = {noun: [f"{noun}{n}" for n in range(3)] for noun in nouns}
        facts |= {
            verb: [f"{noun}{n}" for noun in nouns for n in range(random.randrange(4))] for verb in ("bark", "sleep")
        }
        worlds += ["-w", saved(folder / f"w{number}.json", [json.dumps(facts)])]
    return ["rsa", *said, *worlds]


CASES = {
    "parse, a batch": lambda folder, size: ["parse", "--json", "-i", english(folder, 100 * size)],
    "parse, a batch drawn": lambda folder, size: ["parse", "-i", english(folder, 100 * size)],
    "parse, a long sentence": attachment("--count"),
    "parse, a long sentence's spans": attachment("--spans", "--rule-counts", "--recall"),
    "parse, a long sentence's samples": attachment("--sample", "--seed", "1", "-n", "10", "--format", "svg"),
    "parse, a long sentence traced": attachment("--trace"),
    "parse, many trees": lambda folder, size: [*attachment("--json")(folder, 2), "-n", str(200 * size)],
    "parse, many clauses": lambda _, size: ["parse", " and ".join(["a dog barks", "Rex sleeps"] * size)],
    "ask, a batch": lambda folder, size: ["ask", "-w", "pets", "--json", "-i", english(folder, 100 * size)],
    "entail, a batch": arguments,
    "entail, many premises": premises(follows=True),
    "entail, many premises in vain": premises(follows=False),
    "entail, many formulas": formulas(follows=True),
    "entail, many formulas in vain": formulas(follows=False),
    "entail, many axioms": axioms,
    "talk": lambda folder, size: ["talk", "--json", "-i", english(folder, 30 * size)],
    "talk, saved": lambda folder, size: ["talk", "-w", "pets", "--save", "t.jsonl", "-i", english(folder, 30 * size)],
    "rsa": game,
    "check": lambda folder, size: ["check", feature_grammar(folder, size)],
    "test": lambda folder, size: ["test", feature_grammar(folder, size)],
    "generate": lambda folder, size: ["generate", feature_grammar(folder, size), "-n", str(1000 * size)],
    "generate, samples": lambda _, size: ["generate", "--seed", "1", "--meanings", "-n", str(10 * size)],
    "generate, truths": lambda _, size: ["generate", "textbook.cfg", "-w", "pets", "--true", "-n", str(100 * size)],
}
