"""`semparse score`: parses against gold trees, or a weighted grammar against a text."""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import load_grammar
from semparse.commands.inputs import read_all
from semparse.commands.program import complain
from semparse.errors import SemparseError
from semparse.learn import (
    Likelihood,
    Sentence,
    Summary,
    likelihood,
    parseval,
    read_parameters,
    read_parses,
    read_treebank,
)
from semparse.render import json_line
from semparse.semantics import Layer

# EVALB's own headings, since people's scripts search for them.
_HEADINGS = {
    "sentences": "Number of sentence",
    "errors": "Number of Error sentence",
    "skipped": "Number of Skip  sentence",
    "valid": "Number of Valid sentence",
    "failed": "Number of Failed parse",
    "recall": "Bracketing Recall",
    "precision": "Bracketing Precision",
    "f1": "Bracketing FMeasure",
    "complete_match": "Complete match",
    "average_crossing": "Average crossing",
    "no_crossing": "No crossing",
    "two_or_less_crossing": "2 or less crossing",
    "tagging_accuracy": "Tagging accuracy",
}


def add_options(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s GOLD TEST [--parameters FILE.prm] [--json]\n       %(prog)s -g GRAMMAR TEXT [--tokens] [--json]"
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="TEST has brackets, or the output of parse --json")
    parser.add_argument("--parameters", metavar="FILE.prm", help="score as EVALB does with this parameter file")
    parser.add_argument("-g", "--grammar", help="give this grammar's likelihood for TEXT, one sentence a line")
    parser.add_argument("--tokens", action="store_true", help="split TEXT at spaces and change nothing")
    parser.add_argument("--json", action="store_true", help="one JSON object")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    if options.grammar is None and len(options.files) == 2 and not options.tokens:
        return _score_trees(options)
    if options.grammar is not None and len(options.files) == 1 and options.parameters is None:
        return _score_text(options)
    raise SemparseError("give GOLD TEST [--parameters FILE.prm], or -g GRAMMAR TEXT [--tokens]")


def _score_trees(options: Namespace) -> int:
    parameters = None if options.parameters is None else read_parameters(options.parameters)
    gold = read_treebank(options.files[0])
    test = read_parses(options.files[1], len(gold))
    if len(gold) != len(test):
        hint = "; 'parse --json' keeps a line for a failed parse" if len(test) < len(gold) else ""
        raise SemparseError(
            f"'{options.files[0]}' has {len(gold):,} trees but '{options.files[1]}' has {len(test):,}{hint}"
        )
    scores = parseval(gold, test, parameters)
    faults = [(number, each) for number, each in enumerate(scores.sentences, 1) if each.status != "ok"]
    if options.json:
        problems = [{"sentence": number, "status": each.status, "message": each.message} for number, each in faults]
        record = {"all": scores.all._asdict(), "cutoff": scores.cutoff, "short": scores.short._asdict()}
        print(json_line({"status": "ok", **record, "problems": problems}))
    else:
        for number, each in faults:
            complain(f"sentence {number}: {each.message}")
        print("=== Summary ===", _block("All", scores.all), _block(f"len<={scores.cutoff}", scores.short), sep="\n\n")
    return 0


def _block(title: str, summary: Summary) -> str:
    lines = [
        f"{_HEADINGS[name]:<26}= {value:{'6' if isinstance(value, int) else '6.2f'}}"
        for name, value in summary._asdict().items()
        if value or name != "failed"
    ]
    return "\n".join([f"-- {title} --", *lines])


def _score_text(options: Namespace) -> int:
    grammar = load_grammar(options.grammar)
    places, sentences = read_sentences(options.files, options.tokens)
    result = likelihood(grammar, sentences)
    if options.json:
        record = {
            "status": "no-parse" if result.unparsed else "ok",
            **({"message": unparsed_note(result)} if result.unparsed else {}),
            "sentences": result.sentences,
            "parsed": result.parsed,
            "words": result.words,
            "guessed": result.guessed,
            "logprob": result.logprob if result.parsed else None,
            "perplexity": "infinite" if result.perplexity == math.inf else result.perplexity,
            "unparsed": [{"place": places[index], "message": why} for index, why in result.unparsed.items()],
        }
        print(json_line(record))
    else:
        report_unparsed(result, places)
        print(f"sentences {result.sentences:,}, with no parse {len(result.unparsed):,}")
        if result.parsed:
            guessed = f", guessed from their shape {result.guessed:,}" if result.guessed else ""
            print(f"words {result.words:,}{guessed}")
            print(figures(result))
    return int(bool(result.unparsed))


def read_sentences(files: Sequence[str], tokens: bool) -> tuple[list[str], list[Sentence]]:
    """Where each sentence is, and what it says."""
    places, texts = read_all(files, "sentences", lambda given: given.fields("sentence")["sentence"])
    return places, [text.split() if tokens else text for text in texts]


def figures(result: Likelihood) -> str:
    perplexity = "" if result.perplexity is None else f", perplexity {result.perplexity:.6g}"
    return f"log-likelihood {result.logprob:.6f}{perplexity}"


def unparsed_note(result: Likelihood) -> str:
    return f"left out for want of a parse: {len(result.unparsed):,} of {result.sentences:,} sentences"


def report_unparsed(result: Likelihood, places: Sequence[str]) -> None:
    for index, why in result.unparsed.items():
        complain(f"{places[index]}: {why}")
    if result.unparsed:
        complain(unparsed_note(result))
