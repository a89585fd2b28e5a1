"""`check` beside loading, on the largest grammars: python -m benchmarks.check

The time of `check` includes its own load, and is to be at most twice that of a load alone.
"""

from itertools import islice, product
from pathlib import Path

from benchmarks.common import corpora, cpu, main, report, timed
from benchmarks.lexicons import NOTATIONS, SYLLABLES, long_rule
from semparse import load_grammar
from semparse.authoring.check import check, examine
from semparse.authoring.check.findings import grouped
from semparse.commands.program import prepare_process
from semparse.grammar import read_rules_text


def compare(name):
    path = corpora() / "nltk/large_grammars" / name
    load, _ = timed(lambda: load_grammar(path), runs=5)
    whole, findings = timed(lambda: check(path), runs=5)
    report(f"check {name} ({len(findings)} findings)", whole, load, "loading", 0.5)


def published():
    compare("commandtalk.cfg")
    compare("alvey.fcfg")


def scaling():
    """CPU seconds to load, and then to check. Ten times the words are to take little more than ten times as long."""
    shapes = {name: NOTATIONS[name] for name in ("plain.cfg", "meanings.fcfg", "entries.ccg", "family.ccg")} | {
        "own_values.fcfg": ("S -> N[lex=?l] N[lex=?l]\n", "N[lex={0}] -> '{0}'"),
        "undefined.cfg": ("S -> 'a'\n", "S -> {0}"),
    }
    for name, (rules, entry) in shapes.items():
        for size in 50_000, 500_000:
            words = map("".join, islice(product(SYLLABLES, repeat=4), size))
            seconds(f"{name}, {size:,} words", name, rules + "\n".join(map(entry.format, words)))
    for name in NOTATIONS:
        if text := long_rule(name)[0]:
            seconds(f"{name}, 200 children", name, text)


def seconds(title, name, text):
    loading, rules = cpu(lambda: read_rules_text(text, Path(name)))
    checking, _ = cpu(lambda: grouped(examine(rules).findings))
    print(f"{title}: load {loading:.2f} s, check {checking:.2f} s", flush=True)


if __name__ == "__main__":
    prepare_process()
    main(published, scaling)
