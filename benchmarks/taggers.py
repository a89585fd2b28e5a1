"""Trains each tagger on the English Web Treebank and GUM, and tags the former's development part.

Run from the root of a checkout, with SEMPARSE_CORPORA set: python -m benchmarks.taggers [MODEL...]
Tune on a slice of the training files, never on these figures.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import PROGRAM, against, corpora, cpu, output
from semparse.learn.dependencies import read_tagged

TARGETS = {"hmm": 0.91, "memm": 0.935, "crf": 0.945}


def measure(model):
    train = [corpora() / f"ud/{name}.conllu.gz" for name in ("train", "gum-train")]
    gold = read_tagged(corpora() / "ud/dev.conllu.gz")
    text = "".join(json.dumps({"sentence": " ".join(word for word, _ in each)}) + "\n" for each in gold)
    with TemporaryDirectory() as folder:
        file = Path(folder, "model.json")
        training, _ = cpu(lambda: output(*PROGRAM, "learn", "tagger", *train, "--model", model, "-o", file))
        tagging, lines = cpu(lambda: output(*PROGRAM, "tag", file, "-i", "-", "--tokens", "--json", input=text))
        size = file.stat().st_size
    found = [tag for line in lines.splitlines() for tag in json.loads(line)["tags"]]
    wanted = [tag for each in gold for _, tag in each]
    accuracy = sum(a == b for a, b in zip(found, wanted, strict=True)) / len(wanted)
    print(
        f"{model}: {accuracy:.2%} of {len(wanted):,} words {against(TARGETS[model], accuracy >= TARGETS[model])};"
        f" trains in {training:.0f} s, tags in {tagging:.1f} s; {size / 1e6:.1f} MB",
        flush=True,
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or TARGETS:
        measure(name)
