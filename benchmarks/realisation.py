"""From formulas to sentences, through the command line, against the targets.

Run from the root of a checkout, with SEMPARSE_CORPORA set: python -m benchmarks.realisation [NAME...]
"""

import json
import sys
import time
from itertools import islice

import sacrebleu

from benchmarks.common import PROGRAM, against, cpu, json_lines, main, output
from benchmarks.prose import is_held_out
from semparse import SemparseError, load_grammar
from semparse.authoring import generate
from semparse.generate.realisation.equivalence import is_variant
from semparse.logic import read_formula


def batch(command, inputs, *options):
    lines = "".join(json.dumps(each) + "\n" for each in inputs)
    text = output(*PROGRAM, command, "--json", "-i", "-", *options, input=lines, check=False)
    return [json.loads(line) for line in text.split("\n")[:-1]]


def readings():
    """Each everyday sentence whose status is `ok`, with its best reading."""
    sentences = [{"sentence": each["sentence"]} for each in json_lines("links/everyday.jsonl")]
    records = batch("parse", sentences, "--full")
    return [(each["sentence"], each["readings"][0]) for each in records if each["status"] == "ok" and each["readings"]]


def everyday():
    pairs = readings()
    seconds, found = cpu(lambda: batch("realise", [{"formula": reading["formula"]} for _, reading in pairs]))
    parsed = batch("parse", [{"sentence": each.get("sentence", "")} for each in found], "-n", "24")
    places = []  # of the formula among the readings
    for (_, reading), back in zip(pairs, parsed, strict=True):
        formulas = [read_formula(each["formula"]) for each in back["readings"] if back["status"] == "ok"]
        same = [at for at, each in enumerate(formulas) if is_variant(each, read_formula(reading["formula"]))]
        places.append(same[0] if same else None)
    for name, held in ("held out", True), ("in view", False):
        some = [at for (sentence, _), at in zip(pairs, places, strict=True) if is_held_out(sentence) == held]
        share, best = 1 - some.count(None) / len(some), some.count(0) / len(some)
        print(f"{name}: {share:.1%} of {len(some)} parse back {against('92%', share >= 0.92)}, {best:.1%} as the best")
    print(f"{len(pairs) / seconds:.1f} a second, with start-up {against(15, len(pairs) / seconds >= 15)}")


def bleu():
    """A formula with no sentence counts as an empty one."""
    pairs = [each for each in readings() if is_held_out(each[0])]
    found = batch("realise", [{"formula": each["full_formula"], "force": each["force"]} for _, each in pairs])
    ours, theirs = [each.get("sentence", "") for each in found], [sentence for sentence, _ in pairs]
    score, same = sacrebleu.corpus_bleu(ours, [theirs]).score, sum(map(str.__eq__, ours, theirs))
    print(f"held out: BLEU {score:.1f} {against(75, score >= 75)}; of {len(pairs)}, {ours.count('')} have no sentence")
    print(f"{same} are the original to the letter")


def small(samples=1500):
    """Every meaning of some sentences of up to 8 words, drawn at random: there are millions."""
    for name in "textbook.cfg", "textbook.ccg", "german":
        grammar, start, tried, missed = load_grammar(name), time.process_time(), set(), []
        for tokens in islice(generate.samples(grammar, seed=1, max_length=8), samples):
            for reading in grammar.parse(tokens).readings():
                if (key := (reading.formula, reading.force)) not in tried:
                    tried.add(key)
                    try:
                        grammar.realise(reading)
                    except SemparseError:
                        missed.append(f"{' '.join(tokens)}: {reading}")
        rate = len(tried) / (time.process_time() - start)
        print(f"{name}: {len(missed)} of {len(tried):,} missed {against(0, not missed)}, at {rate:.0f} a second")
        sys.stdout.writelines(f"    {each}\n" for each in missed[:8])


def user(goals=150):
    for world in "pets", "farm", "house", "village":
        summary = output(*PROGRAM, "talk", "-w", world, "--simulate", str(goals), "--seed", "7", check=False)
        print(f"{world}: {summary.splitlines()[-1]}", flush=True)


if __name__ == "__main__":
    main(everyday, bleu, small, user)
