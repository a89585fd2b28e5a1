"""`english` on open text, through the command line: python -m benchmarks.prose [links] [grammaticality]

Half of each set, by checksum, is held out: its sentences were never read, and no setting was chosen by it.
"""

import json
import os
import resource
import subprocess
import zlib

from benchmarks.common import PROGRAM, json_lines, main
from benchmarks.score_links import score

TARGETS = {"everyday": "95, 97, 96, 300", "prose": "87, 75, 91, 60", "web": "88, 75, 92, 80"}


def is_held_out(sentence):
    return zlib.crc32(sentence.encode()) % 2 == 1


def parsed(sentences):
    """The records, and the sentences a processor second of the whole process."""
    lines = "".join(json.dumps({"sentence": each}) + "\n" for each in sentences)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command, one_thread = [*PROGRAM, "parse", "--json", "-i", "-"], os.environ | {"OMP_NUM_THREADS": "1"}
    ran = subprocess.run(command, input=lines, stdout=subprocess.PIPE, encoding="utf-8", env=one_thread)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return [json.loads(line) for line in ran.stdout.split("\n")[:-1]], len(sentences) / seconds


def links():
    bins = {}
    for name, targets in TARGETS.items():
        golds = json_lines(f"links/{name}.jsonl")
        records, rate = parsed([each["sentence"] for each in golds])
        held = [pair for pair in zip(golds, records, strict=True) if is_held_out(pair[0]["sentence"])]
        print(f"{name}: {rate:.0f} sentences a second (targets for F1, ok, F1 of ok and speed: {targets})")
        for part, figures in ("all", score(golds, records)), ("held out", score(*zip(*held, strict=True))):
            print(f"  {part:9}", "  ".join(f"{key} {value:.1f}" for key, value in figures.items()))
        for gold, record in held:
            if "confidence" in record:
                right = score([gold], [record | {"status": "ok"}])["exact_of_ok"] / 100
                bins.setdefault(min(int(5 * record["confidence"]), 4), []).append((record["confidence"], right))
    for _, cases in sorted(bins.items()):
        confidence, right = (sum(column) / len(cases) for column in zip(*cases, strict=True))
        print(f"confidence {confidence:.2f}: all links right in {right:.2f} of {len(cases)} held-out sentences")


def grammaticality():
    def shares(values, sentences):
        held = [value for value, each in zip(values, sentences, strict=True) if is_held_out(each)]
        return f"{sum(values) / len(values):.1%}, held out {sum(held) / len(held):.1%}"

    def accepted(sentences):
        return [record["status"] == "ok" for record in parsed(sentences)[0]]

    good, bad = ([pair[key] for pair in json_lines("blimp/pairs.jsonl")] for key in ("good", "bad"))
    scores = [(1 + one - other) / 2 for one, other in zip(accepted(good), accepted(bad), strict=True)]
    print(f"BLiMP: {shares(scores, good)} (target 84%)")
    for grammatical, target in (True, "93%"), (False, "at most 28%"):
        some = [each["sentence"] for each in json_lines("csli/sentences.jsonl") if each["grammatical"] == grammatical]
        print(f"CSLI, ok of the {'good' if grammatical else 'bad'}: {shares(accepted(some), some)} (target {target})")


if __name__ == "__main__":
    main(links, grammaticality)
