"""Large lexicons, long rules and long sentences, in every notation: python -m benchmarks.lexicons

Each figure is a whole process's CPU seconds and peak megabytes.
"""

import os
import subprocess
import tempfile
from itertools import islice, product
from pathlib import Path

from benchmarks.common import PROGRAM, main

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


def cost(*arguments):
    process = subprocess.Popen([*PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    complaint = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert "Traceback" not in complaint and "the limit is" not in complaint and status >> 8 < 2, complaint
    return f"{usage.ru_utime + usage.ru_stime:.1f} s {usage.ru_maxrss >> 10} MB"


def lexicon(name, size):
    """A grammar's text, and its last word."""
    rules, entry = NOTATIONS[name]
    words = list(map("".join, islice(product(SYLLABLES, repeat=4), 0, 7 * size, 7)))
    lines = [entry.format(word, 1 + number % 9) for number, word in enumerate(words)]
    return rules + "\n".join(lines) + f'\n%test "the {words[-1]} runs"\n' * (not name.endswith(".gr")), words[-1]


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
    yield "parse", cost("parse", sentence, "-g", path, "--count", "-n", "10")
    yield "no parse", cost("parse", sentence.rpartition(" ")[0], "-g", path)
    yield "unknown word", cost("parse", typo, "-g", path)
    yield "generate", cost("generate", "-g", path, "-n", "3")
    path.with_suffix(".test").write_text(f'%test "{sentence}"\n')
    yield "test", cost("test", path)


def run(title, name, text, sentence, typo):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_text(text, "utf-8")
        print(f"{name}, {title}:", "; ".join(map(" ".join, jobs(path, sentence, typo))), flush=True)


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
        "right.fcfg": "S -> A[n=?n] S {$1($2)} | 'b' {rain}\nA[n=sg] -> 'a' {\\p.said(p)}",
        "right.ccg": ":- S\na => S/S {\\p.said(p)}\nb => S {rain}",
    }
    for size, (name, text) in product((100, 999), grammars.items()):
        run(f"a sentence of {size}", name, text, "a " * (size - 1) + "b", "a " * (size - 1) + "bb")


if __name__ == "__main__":
    main(sizes, rules, sentences)
