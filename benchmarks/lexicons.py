"""Large lexicons, long rules and long sentences, in every notation.

python -m benchmarks.lexicons [meanings sizes rules sentences]

Each grammar gets a process of its own, which reports the CPU seconds of each job in turn, and its peak memory.
"""

import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, product
from pathlib import Path

from benchmarks.common import against, cost, main
from semparse import LimitError, UnknownWordError
from semparse.authoring import generate
from semparse.authoring.testing import Suite
from semparse.commands.program import prepare_process
from semparse.render import FORMATS

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aiou"]
FAMILY = "%paradigm noun\n  one\n  more +s\n%family Noun(noun)\n  N {$lemma}\n"

# The rules for "the WORD runs", and the line for each word.
NOTATIONS = {
    "plain.cfg": ("S -> 'the' N V\nV -> 'runs'\n", "N -> '{0}'"),
    "weights.pcfg": ("S -> 'the' N V [1]\nV -> 'runs' [1]\n", "N -> '{0}' [{1}]"),
    "table.gr": ("1\tROOT\tthe N V\n1\tV\truns\n", "{1}\tN\t{0}"),
    "meanings.fcfg": (
        "S -> 'the' N[num=?n] V[num=?n] {$3($2)}\nV[num=sg] -> 'runs' {\\P.run(iota x.P(x))}\n",
        "N[num=sg] -> '{0}' {{\\x.{0}(x)}}",
    ),
    "nltk.fcfg": (
        "S[SEM=<?v(?s)>] -> 'the' N[NUM=?n,SEM=?s] V[NUM=?n,SEM=?v]\nV[NUM=sg,SEM=<\\P.run(iota x.P(x))>] -> 'runs'\n",
        "N[NUM=sg,SEM=<\\x.{0}(x)>] -> '{0}'",
    ),
    "entries.ccg": (
        ":- S, NP, N\nthe => NP/N {\\P.iota x.P(x)}\nruns => S\\NP {\\x.run(x)}\n",
        "{0} => N[sg] {{\\x.{0}(x)}}",
    ),
    "family.ccg": (
        ":- S, NP, N\nthe => NP/N {\\x.x}\nruns => S\\NP {\\x.run(x)}\n" + FAMILY + "%words Noun:\n",
        "  {0},",
    ),
    "family.cfg": ("S -> 'the' N V {$3($2)}\nV -> 'runs' {\\x.run(x)}\n" + FAMILY + "%words Noun:\n", "  {0},"),
}


def lexicon(name, size):
    """A grammar's text, and its last word."""
    rules, entry = NOTATIONS[name]
    words = list(map("".join, islice(product(SYLLABLES, repeat=4), 0, 7 * size, 7)))
    lines = [entry.format(word, 1 + number % 9) for number, word in enumerate(words)]
    return rules + "\n".join(lines), words[-1]


def long_rule(name, size=200):
    """A grammar whose start has so many children, and its sentence."""
    meaning = " {" + " & ".join(f"${i + 1}" for i in range(size)) + "}"
    texts = {
        "plain.cfg": "S ->" + " A" * size + "\nA -> 'a' | 'b'",
        "weights.pcfg": "S ->" + " A" * size + " [1]\nA -> 'a' [1] | 'b' [2]",
        "table.gr": "1 ROOT" + " A" * size + "\n1 A a\n2 A b",
        "meanings.fcfg": "S ->" + " A[n=?n]" * size + meaning + "\nA[n=sg] -> 'a' {rain} | 'b' {snow}",
        "entries.ccg": ":- S, A\n%combinators application\na => S" + "/A" * (size - 1) + " {\\x.x}\nb => A {snow}",
    }
    return texts.get(name), "a" + " b" * (size - 1)


def jobs(path, sentence, typo):
    """Yields the name of each when it is done."""
    suite = Suite(path)
    yield "load"
    parse = suite.grammar.parse(sentence)
    trees, _ = list(islice(parse.trees(), 10)), list(islice(parse.readings(), 10))
    assert parse.count == len(trees) == 1
    yield "parse"
    assert all(trees[0].draw(form, width=120) for form in FORMATS)
    yield "draw"
    assert suite.grammar.parse(sentence.rpartition(" ")[0]).problem
    yield "no parse"
    try:
        suite.grammar.parse(typo)
    except UnknownWordError as error:
        assert "did you mean" in str(error)
        yield "unknown word"
    assert next(generate.sentences(suite.grammar))
    yield "generate"
    assert all(result.ok for result in suite.results())
    suite.unused()
    yield "test"


def measure(path, sentence, typo):
    prepare_process()
    figures, start = [], time.process_time()
    try:
        for job in jobs(path, sentence, typo):
            figures.append(f"{job} {-start + (start := time.process_time()):.1f}")
    except LimitError as error:
        figures.append(f"after {time.process_time() - start:.1f}, {error}")
    return f"{', '.join(figures)}; {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"


def run(title, name, text, sentence, typo):
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as process:
        (path := Path(folder, name)).write_text(text, "utf-8")
        path.with_suffix(".test").write_text(f'%test "{sentence}"\n')
        print(f"{name}, {title}: {process.submit(measure, path, sentence, typo).result()}", flush=True)


def meanings():
    """Whole processes that load 500,000 words with a meaning each, and parse one sentence."""
    for name in "entries.ccg", "family.ccg", "meanings.fcfg", "nltk.fcfg", "family.cfg":
        text, word = lexicon(name, 500_000)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_text(text, "utf-8")
            ran = cost(["parse", f"the {word} runs", "-g", name], folder, gigabytes=6)
        assert ran.status == 0 and word in ran.said.splitlines()[-1], ran.said
        print(f"{name}: {ran.seconds:.1f} s, {ran.megabytes:.0f} MB {against('8 s', ran.seconds <= 8)}", flush=True)


def sizes():
    for size, name in product((50_000, 500_000), NOTATIONS):
        text, word = lexicon(name, size)
        run(f"{size:,} words", name, text, f"the {word} runs", f"the {word}e runs")


def rules():
    for name in NOTATIONS:
        text, sentence = long_rule(name)
        if text:
            run("200 children", name, text, sentence, sentence + "b")


def sentences():
    grammars = {
        "right.cfg": "S -> 'a' S | 'b'",
        "left.pcfg": "S -> T 'b' [1]\nT -> T 'a' [1] | 'a' [1]",
        "right.fcfg": "S -> A[n=?n] S {$1($2)} | 'b' {rain}\nA[n=sg] -> 'a' {\\p.p}",
        "right.ccg": ":- S\na => S/,S {\\p.p}\nb => S {rain}",
    }
    for size, (name, text) in product((100, 999), grammars.items()):
        run(f"a sentence of {size}", name, text, "a " * (size - 1) + "b", "a " * (size - 1) + "bb")


if __name__ == "__main__":
    main(meanings, sizes, rules, sentences)
