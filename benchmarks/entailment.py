"""Measures `entail` on FraCaS, SICK, MED, FOLIO and textbook inferences, against the targets.

Run from the root of a checkout: python -m benchmarks.entailment [PART...] [--wordnet] [--limit N] [--misses]

A fifth of each corpus is held out, by a hash of each problem. It has a column of its own and is never listed.
"""

import json
import math
import statistics
import sys
import tempfile
import time
import zlib
from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

import pragmatics
from benchmarks.common import PROGRAM, against, corpora, cpu, json_lines, output
from semparse import Reasoner, SemparseError, load_grammar
from semparse.logic import BUILTINS, App, Const, T, builtin, free_variables, infer_type, rebuild

SIX = ("quantifiers", "plurals", "adjectives", "comparatives", "verbs", "attitudes")
DECIDED = ("entailment", "contradiction")


def held_out(problem):
    return zlib.crc32(" ".join(filter(None, [*problem["premises"], problem["hypothesis"]])).encode()) % 5 == 0


def load(name, options):
    path = corpora() / name / ("pairs.jsonl" if name in ("sick", "med") else "problems.jsonl")
    problems = [each for each in json_lines(path) if not options.section or each.get("section") in options.section]
    return [each | {"held": name != "folio" and held_out(each)} for each in spread(problems, options)]


def spread(problems, options):
    return problems[:: max(1, len(problems) // options.limit)][: options.limit] if options.limit else problems


def entail(problems, options, *flags):
    """Puts the command line's record in each problem, and returns the processor seconds of the whole process."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problems.jsonl")
        path.write_text("".join(json.dumps(each) + "\n" for each in problems))
        flags += ("--timeout", options.timeout) if options.timeout else ()
        flags += ("--axioms", "wordnet") if options.wordnet else ()
        seconds, lines = cpu(lambda: output(*PROGRAM, "entail", "--json", "-i", path, *flags, check=False))
    if not lines:
        sys.exit("entail gave no results")
    for problem, line in zip(problems, lines.split("\n")[:-1], strict=True):
        problem["record"] = record = json.loads(line)
        problem["given"] = record["verdict"] or record["status"]
        problem["right"] = problem["given"] in problem["verdict"].split(" or ")
        problem["sure"] = record["status"] == "ok" and problem["given"] in DECIDED
    return seconds


def share(name, items, target=None, key="right"):
    """A row: the items to work on, those held out, and all."""
    columns = [[each[key] for each in items if each["held"] in held] for held in ([False], [True], [False, True])]
    cells = [f"{sum(each)}/{len(each)} {sum(each) / len(each):6.1%}" if each else "" for each in columns]
    met = items and target and sum(columns[2]) >= target * len(items)
    verdict = f"   {against(f'{target:.0%}', met)}" if target else ""
    print(f"  {name:22}{''.join(f'{cell:>19}' for cell in cells)}{verdict}")


def heading(name, problems, options):
    for each in problems if options.misses else ():
        if not each["right"] and not each["held"]:
            record = each["record"]
            print(f"{each.get('id', '')} {each.get('section', '')}: wanted {each['verdict']}, got {each['given']}")
            print(*[f"    P {text}" for text in each["premises"]], f"    H {each['hypothesis']}", sep="\n")
            for line in record.get("formulas", []) * options.formulas + record.get("message", "").splitlines()[:1]:
                print(f"      {line}")
    print(f"{name:24}{'open':>19}{'held out':>19}{'all':>19}")
    verdicts = Counter(each["given"] for each in problems)
    print("  " + ", ".join(f"{verdict} {number}" for verdict, number in verdicts.most_common()))


def fracas(options):
    entail(problems := load("fracas", options), options)
    heading("FraCaS", problems, options)
    for section in dict.fromkeys(each["section"] for each in problems):
        share(section, [each for each in problems if each["section"] == section])
    share("the six sections", [each for each in problems if each["section"] in SIX], 0.92)
    share("precision", [each for each in problems if each["sure"]], 0.96)
    share("all", problems, 0.92)


def med(options):
    problems = load("med", options)
    for each in problems:
        each["verdict"] = "entailment" if each["entails"] else "neutral or contradiction"
    entail(problems, options)
    heading("MED", problems, options)
    share("precision", [each for each in problems if each["sure"]], 0.93)
    share("accuracy", problems, 0.9)


def folio_text(options):
    """Problems that share their premises are held out together."""
    problems = list(json_lines(corpora() / "folio" / "text.jsonl"))
    problems = [each | {"held": held_out(each | {"hypothesis": ""})} for each in spread(problems, options)]
    seconds = entail(problems, options)
    heading("FOLIO, in English", problems, options)
    share("precision", [each for each in problems if each["sure"]], 0.88)
    share("accuracy", problems, 0.68)
    print(f"  entail --json: a mean of {seconds / len(problems):.2f} processor seconds a problem")


def sick(options):
    seconds = entail(problems := load("sick", options), options)
    heading("SICK", problems, options)
    share("precision", [each for each in problems if each["sure"]], 0.97)
    share("accuracy", problems, 0.88)
    grammar, held = load_grammar("english"), {}
    for problem in problems:
        for text in [*problem["premises"], problem["hypothesis"]]:
            held[text] = held.get(text, True) and problem["held"]
    sentences = []
    for text in held:
        spent, reading = cpu(partial(best_reading, grammar, text, pragmatics.LAYERS))
        right = bool(reading) and well_formed(reading.eventful)
        sentences.append({"text": text, "held": held[text], "seconds": spent, "right": right})
    share("closed and well typed", sentences, 0.97)
    median, rate = 1000 * statistics.median(each["seconds"] for each in sentences), len(problems) / seconds
    print(f"  a best reading: median {median:.1f} ms of processor time {against('10 ms', median <= 10)}")
    print(f"  entail --json: {rate:.1f} pairs a processor second, start included {against(80, rate >= 80)}")
    for each in sentences if options.misses else ():
        if not each["right"] and not each["held"]:
            print(f"no good reading: {each['text']}")


def best_reading(grammar, sentence, layers):
    with suppress(SemparseError):
        return next(grammar.parse(sentence).readings(layers), None)


def well_formed(formula):
    try:
        return not free_variables(formula) and infer_type(apart(formula), BUILTINS) == T
    except SemparseError:
        return False


def apart(term):
    """A name with two arities is two symbols, and a built-in's name may also be an ordinary word."""
    if type(term) is App and type(term.function) is Const:
        fixed = builtin(term, "counting", "measuring", "modal") or term.function.name == "accommodated"
        function = term.function if fixed else Const(f"{term.function.name}/{len(term.args)}")
        return App(function, tuple(map(apart, term.args)))
    return rebuild(term, apart)


def folio(options):
    seconds = entail(problems := load("folio", options), options, "--logic")
    heading("FOLIO", problems, options)
    share("with --logic", problems, 1)
    print(f"  entail --json: {len(problems) / seconds:.1f} problems a processor second, start included")


def textbook(options):
    lines = Path(__file__).with_name("textbook_inferences.txt").read_text("utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    problems = [{"premises": [said], "hypothesis": asked, "verdict": right} for right, _, said, asked in rows]
    entail(problems, options)
    outcomes = Counter(_outcome(each["given"], each["verdict"]) for each in problems)
    print(f"textbook inferences, {len(problems)}: " + ", ".join(f"{name} {n}" for name, n in outcomes.most_common()))
    print(f"  false entailments {against(3, outcomes['false entailment'] <= 3)}")


def _outcome(given, right):
    if given not in (*DECIDED, "neutral"):
        return "no verdict"
    return "right" if given[0].upper() in right else f"false {given}"


def talk(options):
    """What a turn of a conversation asks of the prover, after 200 statements drawn from a few patterns."""
    random, reasoner = Random(0), Reasoner(load_grammar("english"), layers=pragmatics.LAYERS)
    words = {
        "name": "John Mary Rex Anna Peter Susan Tom Lucy Paul Kate",
        "noun": "dog cat farmer teacher student doctor book car horse table lawyer bird house letter",
        "verb": "saw liked found followed painted visited helped pushed bought washed",
        "title": "king queen mayor bishop",
    }
    patterns = ["name verb a red noun", "a noun verb a noun in a noun"] * 3 + ["name did not meet name"]
    patterns += ["every noun verb name", "the title verb name", "name verb two dogs", "name believes that name verb me"]
    drawn = [random.choice(patterns).split() for _ in range(220)]
    turns = [" ".join(random.choice(words.get(word, word).split()) for word in each) for each in drawn]
    said, prover, times = reasoner.argument(turns, turns[0]).premises, reasoner.prover, []
    prover.consistent(said[:200])
    for turn in range(200, 220):
        start = time.process_time()
        answers = prover.entails(said[:turn], said[turn]), prover.consistent(said[: turn + 1])
        times.append(1000 * (time.process_time() - start) if None not in answers else math.inf)
    median = statistics.median(times)
    print(f"is a turn news, and consistent: median {median:.0f} ms, at most {max(times):.0f} ms", end=" ")
    print(against("200 ms", median <= 200))


def run(parser, *parts):
    """Adds the options that `benchmarks.imppres` shares, and runs the parts that the command line names, or all."""
    named = {each.__name__: each for each in parts}
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(named))
    parser.add_argument("--section", action="append", help="only this section; may be repeated")
    parser.add_argument("--misses", action="store_true", help="list the wrong verdicts that are not held out")
    parser.add_argument("--formulas", action="store_true", help="with the misses, their formulas")
    parser.add_argument("--timeout", metavar="SECONDS", help="the prover's, if not its default")
    parser.add_argument("--wordnet", action="store_true", help="with --axioms wordnet")
    options = parser.parse_args()
    for name in options.parts or named:
        named[name](options) if name in named else parser.error(f"no part '{name}'")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--limit", type=int, metavar="N", help="only so many problems of each set, evenly spread")
    run(parser, fracas, sick, med, folio, folio_text, textbook, talk)
