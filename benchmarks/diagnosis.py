"""How often a failed parse points at the damage, and what it costs: python -m benchmarks.diagnosis [NAME...]

Each sentence is damaged once, at a random word, and kept if it then fails. In the environment, SEED changes the draws,
CASES their number, and MISSES=1 shows each miss.
"""

import os
import re
import statistics
import time
import warnings
from collections import defaultdict
from itertools import islice
from pathlib import Path
from random import Random

import semparse
from benchmarks.common import json_lines, main
from semparse.authoring.generate import PartialSamples, samples
from semparse.grammar.lexicon import dictionary

SEED = int(os.environ.get("SEED", 2))
CASES, TARGET = int(os.environ.get("CASES", 300)), 0.9
LISTED_APART = [{"is", "are"}, {"was", "were"}, {"does", "do"}, {"has", "have"}]


def inflections(grammar):
    """A function from a word to its other forms: those of its lemma in the class of its heaviest entry."""
    families = defaultdict(set)
    for rule in grammar.closed.rules.rules:
        if rule.word and " " not in rule.word.text:
            families[rule.place].add(rule.word.text)

    def forms(word):
        if apart := [words for words in LISTED_APART if word in words]:
            return apart[0]
        if not grammar.rules.lexicon:
            return set().union(*[words for words in families.values() if word in words])
        if grammar.vocabulary.chain.is_closed(word):
            return set()
        tables = [dictionary.inflections(lemma, kind) for lemma in dictionary.lemmas(word) for kind in ("noun", "verb")]
        entries = grammar.vocabulary.chain.entries
        kin = {form for table in tables for some in (table or {}).values() for form in some if entries(form, False)}
        return {form for form in kin if usual_place(entries(form, False)) == usual_place(entries(word, False))}

    return lambda word: sorted(forms(word) - {word})


def usual_place(entries):
    return max(entries, key=lambda rule: rule.weight or 1).place if entries else None


# Each damage gives the words, and the positions that count as "that word or its neighbour".
def deleted(words, at, forms, random):
    return words[:at] + words[at + 1 :], {at - 1, at}


def swapped(words, at, forms, random):
    return words[:at] + words[at : at + 2][::-1] + words[at + 2 :], {at - 1, at, at + 1, at + 2}


def inflected(words, at, forms, random):
    return [*words[:at], random.choice(forms(words[at]) or [words[at]]), *words[at + 1 :]], {at - 1, at, at + 1}


def failures(grammar, sentences, damage):
    random, forms, seen = Random(SEED), inflections(grammar), set()
    for words in map(list, sentences):
        damaged, near = damage(words, random.randrange(len(words)), forms, random)
        if damaged != words and tuple(damaged) not in seen:
            seen.add(tuple(damaged))
            try:
                if not (parse := grammar.parse(damaged)) and grammar.parse(words):
                    yield parse, near
            except semparse.UnknownWordError:
                continue


def measure(name, cases):
    hits, times, lengths = [], [], []
    for parse, near in islice(cases, CASES):
        start = time.process_time()
        hits.append(parse.diagnosis.position in near)
        times.append(1000 * (time.process_time() - start))
        lengths.append(len(parse.tokens))
        if os.environ.get("MISSES") and not hits[-1]:
            print("   ", *parse.tokens, sorted(near), parse.diagnosis.position, parse.diagnosis.miss)
    rate = statistics.mean(hits)
    verdict = f"{rate:.1%} of {len(hits)} ({'met' if rate >= TARGET else 'MISSED'})"
    cost = f"median {statistics.median(times):.0f} ms, mean {statistics.mean(times):.0f}, most {max(times):.0f}"
    print(f"{name:24}{verdict}, {statistics.mean(lengths):.1f} words, {cost}", flush=True)


def damaged(label, name, sentences):
    for damage in deleted, swapped, inflected:
        grammar = semparse.load_grammar(name)
        measure(f"{label} {damage.__name__}", failures(grammar, sentences(grammar), damage))


def drawn(shortest, longest):
    warnings.simplefilter("ignore", PartialSamples)
    return lambda grammar: (words for words in samples(grammar, SEED, max_length=longest) if len(words) >= shortest)


def textbook():
    for name in "textbook.cfg", "textbook.ccg":
        damaged(name, name, drawn(3, 10))


def english():
    damaged("english", "english", drawn(6, 14))


def captions():
    """Sentences that people wrote, which the grammar's tests and weights know nothing of."""
    texts = sorted({pair["hypothesis"] for pair in json_lines("sick/pairs.jsonl")})
    Random(SEED).shuffle(texts)
    damaged("captions", "english", lambda _: ((text[0].lower() + text[1:]).split() for text in texts))


def learners():
    grammar, cases = semparse.load_grammar(), []
    for line in Path(__file__).with_name("learner_errors.txt").read_text().splitlines()[1:]:
        before, error, after = re.split(r"[][]", line)
        if not (parse := grammar.parse(before + error + after)):
            at = len(before.split())
            cases.append((parse, range(at - 1, at + 1 + bool(error))))
    measure("learners' errors", cases)


if __name__ == "__main__":
    main(textbook, english, captions, learners)
