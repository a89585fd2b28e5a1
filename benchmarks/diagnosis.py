"""How often a failed parse points at the damage, and what it costs: `python benchmarks/diagnosis.py [SEED]`.

Each sentence drawn from a bundled grammar is damaged once, at a random word, and kept if it then fails.
"""

import statistics
import sys
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

import semparse
from semparse.authoring.generate import samples
from semparse.grammar import Word

GRAMMARS = ["english", "textbook.cfg", "textbook.ccg"]
CASES, SHORTEST, LONGEST, TARGET = 300, 3, 10, 0.9
LISTED_APART = [{"is", "are"}, {"does", "do"}]  # the forms that the textbook grammars give no family


def inflections(grammar):
    """Each word's other forms. A family's forms are all written in one place."""
    lemmas, forms = defaultdict(set), defaultdict(set)
    for rule in grammar.rules.rules:
        if len(rule.rhs) == 1 and type(rule.rhs[0]) is Word and " " not in rule.rhs[0].text:
            lemmas[rule.place].add(rule.rhs[0].text)
    for words in [*lemmas.values(), *LISTED_APART]:
        for word in words:
            forms[word] |= words - {word}
    return forms


# Each damage gives the words, and the positions that count as "that word or its neighbour".
def deleted(words, at, forms, random):
    return words[:at] + words[at + 1 :], {at - 1, at}


def swapped(words, at, forms, random):
    return words[:at] + words[at : at + 2][::-1] + words[at + 2 :], {at - 1, at, at + 1, at + 2}


def inflected(words, at, forms, random):
    return [*words[:at], random.choice(sorted(forms[words[at]]) or [words[at]]), *words[at + 1 :]], {at - 1, at, at + 1}


def failures(grammar, damage, seed):
    random, forms, seen = Random(seed), inflections(grammar), set()
    for sentence in samples(grammar, seed=seed, max_length=LONGEST):
        words = list(sentence)
        if len(words) >= SHORTEST:
            damaged, near = damage(words, random.randrange(len(words)), forms, random)
            if tuple(damaged) not in seen and not (parse := grammar.parse(damaged)):
                seen.add(tuple(damaged))
                yield parse, near


def measure(name, damage, seed):
    hits, times, lengths = 0, [], []
    for parse, near in islice(failures(semparse.load_grammar(name), damage, seed), CASES):
        start = time.perf_counter()
        hits += parse.diagnosis.position in near
        times.append(1000 * (time.perf_counter() - start))
        lengths.append(len(parse.tokens))
    print(
        f"{name:13}{damage.__name__:10}{hits / CASES:7.1%} ({'met' if hits / CASES >= TARGET else 'MISSED'})"
        f"  {statistics.mean(lengths):.1f} words, mean {statistics.mean(times):.1f} ms, most {max(times):.0f} ms",
        flush=True,
    )


if __name__ == "__main__":
    for name in GRAMMARS:
        for damage in deleted, swapped, inflected:
            measure(name, damage, int(sys.argv[1]) if sys.argv[1:] else 2)
