"""Exact Viterbi on a treebank grammar, beside plain C: python -m benchmarks.viterbi [in_process whole_process cores]"""

import json
import resource
import tempfile
from pathlib import Path

import semparse
from benchmarks.common import BASELINES, PROGRAM, corpora, cpu, main, output, report, timed

FOLDER = corpora() / "gum/pcfg"
TEXT = (FOLDER / "sentences.txt").read_text("utf-8")
SCRATCH = tempfile.TemporaryDirectory()
PARSE = [*PROGRAM, "parse", "-g", FOLDER / "gum.pcfg", "--tokens", "--json", "-i", "-"]


def in_c(text, runs):
    program = Path(SCRATCH.name) / "cky"
    output("cc", "-O3", "-march=native", "-o", program, BASELINES / "cky.c", "-lm")
    seconds, scores = cpu(lambda: output(program, FOLDER / "rules.tsv", FOLDER / "lexicon.tsv", input=text), runs)
    return seconds, list(map(float, scores.split()))


def check(ours, theirs):
    assert max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) < 1e-4


def in_process():
    grammar = semparse.load_grammar(FOLDER / "gum.pcfg")
    sentences = [line.split() for line in TEXT.splitlines()]
    assert grammar.parse(sentences[0], engine="kernel").best  # loads the kernel
    ours, trees = cpu(lambda: [grammar.parse(words).best for words in sentences], runs=5)
    theirs, scores = in_c(TEXT, runs=5)
    check([tree.logprob for tree in trees], scores)
    report("200 best trees, in process", ours, theirs - in_c("", runs=5)[0], "cky.c less its load", 5)


def whole_process():
    ours, lines = cpu(lambda: output(*PARSE, input=TEXT * 6), runs=3)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    theirs, scores = in_c(TEXT * 6, runs=2)
    check([json.loads(line)["parses"][0]["logprob"] for line in lines.splitlines()], scores)
    report("1,200 best trees, whole process", ours, theirs, "cky.c", 7)
    print(f"peak memory: {megabytes:.0f} MB (target under 500)")


def cores():
    (one, expected), (two, found) = (timed(lambda j=j: output(*PARSE, "-j", j, input=TEXT * 60)) for j in "12")
    assert found == expected
    report("12,000 best trees with -j 2", two, one, "-j 1", 1.7)


if __name__ == "__main__":
    main(in_process, whole_process, cores)
