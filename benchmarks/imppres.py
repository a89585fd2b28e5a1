"""Measures presupposition and implicature on IMPPRES, and what annotating adds to the time of `parse`.

Run from the root of a checkout: python -m benchmarks.imppres [presupposition] [implicature] [annotating] [--every N]

A fifth of the paradigms is held out, by a hash of section and paradigm. It has a column of its own and is never listed.
"""

import zlib
from argparse import ArgumentParser
from functools import partial
from itertools import cycle, groupby

import pragmatics
from benchmarks.common import against, cpu, json_lines
from benchmarks.entailment import best_reading, entail, heading, run, share
from semparse import load_grammar
from semparse.commands.program import prepare_process


def load(name, options):
    problems = json_lines(f"imppres/{name}.jsonl")
    problems = [each for each in problems if not options.section or each["section"] in options.section]
    paradigms = [list(group) for _, group in groupby(problems, lambda each: (each["section"], each["paradigm"]))]
    return [
        each | {"id": each["paradigm"], "held": zlib.crc32("{section} {paradigm}".format(**each).encode()) % 5 == 0}
        for paradigm in paradigms[options.start :: options.every]
        for each in paradigm
    ]


def measure(name, problems, options, *flags):
    seconds = entail(problems, options, *flags)
    heading(name, problems, options)
    for section in dict.fromkeys(each["section"] for each in problems):
        own = [each for each in problems if each["section"] == section]
        share(section.replace("possessed_definites", "possessed"), own)
    print(f"  {len(problems) / seconds:.0f} pairs a processor second")


def presupposition(options):
    measure("presupposition", problems := load("presupposition", options), options)
    share("but change_of_state", [each for each in problems if each["section"] != "change_of_state"], 0.97)
    share("all", problems, 0.92)


def implicature(options):
    for key, flags in {"verdict": (), "pragmatic_verdict": ("--pragmatic",)}.items():
        problems = [each | {"verdict": each[key]} for each in load("implicature", options)]
        measure(key, problems, options, *flags)
        share("all", problems, 0.95)


def annotating(options):
    """Each sentence has a trigger or a scale. After a pass to warm up, the quicker of two counts, for each way."""
    prepare_process()
    grammar = load_grammar("english")
    for name in "presupposition", "implicature":
        sentences = list(dict.fromkeys(each["premises"][0] for each in load(name, options)))
        sentences = sentences[:: max(1, len(sentences) // 400)]
        seconds = dict.fromkeys([(), (pragmatics.presuppositions, pragmatics.implicatures), pragmatics.LAYERS], 0.0)
        jobs = [partial(best_reading, grammar, each, layers) for each in sentences for layers in seconds]
        passes = [[cpu(job)[0] for job in jobs] for _ in range(3)]
        for layers, times in zip(cycle(seconds), zip(*passes[1:], strict=True)):
            seconds[layers] += min(times)
        bare, own, every = seconds.values()
        print(f"{name}: a best reading takes {1000 * bare / len(sentences):.1f} ms of processor time")
        print(f"  presuppositions and implicatures add {own / bare - 1:.0%}")
        print(f"  all layers add {every / bare - 1:.0%} {against('50%', every <= 1.5 * bare)}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth paradigm")
    parser.add_argument("--start", type=int, default=0, metavar="N", help="beginning with this one")
    run(parser, presupposition, implicature, annotating)
